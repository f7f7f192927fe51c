//! Inlining the rules that have no informative name, where that saves a line.
//!
//! A name such as `expr_7` only sends a reader elsewhere. Whether its rule is worth keeping depends
//! on the room that is left in the lines that use it, so this step comes last, and measures them.

use rustc_hash::FxHashMap;

use super::emit::{RuleName, names};
use super::rules::{MAX_DEPTH, RegularRules, START};
use super::terms::{Term, TermNode, Terms};
use crate::grammar::Nonterminal;
use crate::notation::LINE_WIDTH;

/// Writing a rule out may show that another fits too.
const ROUNDS: usize = 3;
/// Among more rules than this, a reader keeps few names in mind, so any rule is tried.
const MANY_RULES: usize = 100;
/// A rule that more rules use is not tried, which keeps the step linear.
const MAX_USERS: usize = 12;

impl RegularRules {
    pub(super) fn compact(&mut self) {
        for _ in 0..ROUNDS {
            let live = self.live_rules();
            let names = names(self, &live);
            let mut users = self.users(&live);
            let is_long = live.len() > MANY_RULES;
            let mut nameless = live;
            nameless.retain(|&rule| {
                rule != START && !self.is_kept(rule) && (is_long || !names[&rule].is_informative)
            });
            nameless.sort_by_cached_key(|rule| {
                (users[rule].len() - 1) * self.terms.width(self.bodies[*rule])
            });
            nameless.retain(|&rule| {
                !is_long
                    || !names[&rule].is_informative
                    || !names[&rule].text.ends_with("statement")
            });
            for rule in nameless {
                let hosts = users[&rule].clone();
                if self.write_out_if_shorter(rule, &hosts, &names) {
                    for used in self.mentioned(self.bodies[rule]) {
                        let others = users.entry(used).or_default();
                        others.retain(|other| *other != rule && !hosts.contains(other));
                        others.extend(&hosts);
                    }
                }
            }
        }
    }

    fn write_out_if_shorter(
        &mut self,
        rule: Nonterminal,
        hosts: &[Nonterminal],
        names: &FxHashMap<Nonterminal, RuleName>,
    ) -> bool {
        if hosts.len() > MAX_USERS || hosts.contains(&rule) {
            return false;
        }
        let mut new = FxHashMap::from_iter([(self.terms.rule(rule), self.bodies[rule])]);
        let bodies: Vec<Term> = hosts
            .iter()
            .map(|&host| self.substitute(self.bodies[host], &mut new, Terms::joined))
            .collect();
        let lines = |rule: Nonterminal, body: Term| self.lines(&names[&rule].text, body, names);
        let before: usize =
            hosts.iter().chain([&rule]).map(|&rule| lines(rule, self.bodies[rule])).sum();
        let after: usize = hosts.iter().zip(&bodies).map(|(&host, &body)| lines(host, body)).sum();
        let is_shorter =
            after < before && bodies.iter().all(|&body| self.terms.depth(body) < MAX_DEPTH);
        if is_shorter {
            hosts.iter().zip(bodies).for_each(|(&host, body)| self.bodies[host] = body);
        }
        is_shorter
    }

    /// The lines of a rule. An alternative that runs over its line counts as more than it fills.
    fn lines(&self, head: &str, body: Term, names: &FxHashMap<Nonterminal, RuleName>) -> usize {
        let indent = head.len() + " ::= ".len();
        let widths = match &self.terms[body] {
            TermNode::Choice(parts) => {
                parts.iter().map(|&part| self.printed(part, names)).collect()
            }
            _ => vec![self.printed(body, names)],
        };
        let (mut lines, mut column) = (0, LINE_WIDTH);
        for width in widths {
            column += " | ".len() + width;
            if column > LINE_WIDTH {
                column = indent + width;
                lines += 1 + 2 * (column / (LINE_WIDTH + 1));
            }
        }
        lines
    }

    /// The characters of `term` as an alternative.
    fn printed(&self, term: Term, names: &FxHashMap<Nonterminal, RuleName>) -> usize {
        let is_choice = |term: Term| match &self.terms[term] {
            TermNode::Class(class) => class.len() > 1 && self.terms.has_vocabulary(),
            node => matches!(node, TermNode::Choice(_)),
        };
        let inside = |term: Term, is_grouped: bool| {
            self.printed(term, names) + if is_grouped { "(  )".len() } else { 0 }
        };
        match self.terms[term] {
            TermNode::Rule(rule) => names[&rule].text.len(),
            TermNode::Class(_) => {
                self.terms.width(term).saturating_sub(if is_choice(term) { 3 } else { 1 })
            }
            TermNode::Choice(ref parts) => {
                parts.iter().map(|&part| inside(part, false) + 3).sum::<usize>() - 3
            }
            TermNode::Sequence(ref items) => items
                .iter()
                .map(|&item| inside(item, is_choice(item)) + 1)
                .sum::<usize>()
                .saturating_sub(1),
            TermNode::Repeat(_, part) => {
                inside(part, is_choice(part) || self.terms.depth(part) > 0) + 1
            }
        }
    }
}
