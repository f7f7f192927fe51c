//! Recursion at the ends of a rule, written as repetition where a reader expects a list.
//!
//! `X ::= X s X | X p | q X | b` has the words of `u ( s u )*`, where `u` is `q* b p*`. With only
//! `p` or only `q`, that is Arden's rule. Operators are left as they are: manuals write
//! `exp ::= exp binop exp`, and the repetition would hide it.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{MAX_DEPTH, RegularRules};
use super::terms::{EMPTY, End, Term, TermNode, Terms};
use crate::grammar::{Nonterminal, Operator};

/// Marks that stand between the elements of a list, and not between operands.
const SEPARATORS: &str = ",;";
/// Unfolding may make a rule this many characters longer, which is about one line.
const MAX_COPIED: usize = 100;
/// How many names are followed in search of the recursion.
const MAX_UNFOLDINGS: usize = 3;

/// The alternatives of a rule `X`, without the `X` at their ends.
#[derive(Default)]
struct SplitRecursion {
    infixes: Vec<Term>,
    prefixes: Vec<Term>,
    suffixes: Vec<Term>,
    bases: Vec<Term>,
}

impl RegularRules {
    /// Of rules that begin with each other, the one that is used most becomes the list.
    pub(super) fn write_lists(&mut self) {
        let (mut live, uses) = (self.live_rules(), self.uses(|_| true));
        live.retain(|&rule| {
            !self.is_opaque(rule) && self.terms.depth(self.bodies[rule]) < MAX_DEPTH
        });
        let mut names: FxHashMap<Term, Term> = FxHashMap::default();
        for &rule in live.iter().rev() {
            names.insert(self.bodies[rule], self.terms.rule(rule));
        }
        live.sort_by_cached_key(|&rule| Reverse(uses.get(&self.terms.rule(rule)).copied()));
        for rule in live {
            for reach in (0..=MAX_UNFOLDINGS).rev() {
                if let Some(recursion) =
                    self.recursion(rule, reach).filter(|found| self.is_list(found))
                {
                    names.remove(&self.bodies[rule]);
                    self.bodies[rule] = self.solve(rule, recursion, &mut names);
                    break;
                }
            }
        }
    }

    /// The body of `rule` as a repetition. `names` has a name for some expressions.
    fn solve(
        &mut self,
        rule: Nonterminal,
        recursion: SplitRecursion,
        names: &mut FxHashMap<Term, Term>,
    ) -> Term {
        let name = self.terms.rule(rule);
        let SplitRecursion { infixes, prefixes, mut suffixes, bases } = recursion;
        let mut base = self.terms.choice(&bases);
        if self.terms.members(base).len() > 1 {
            base = *names.entry(base).or_insert_with(|| self.define(base));
        }
        if prefixes.is_empty() {
            // In `b ( s X | p )*`, whatever the last `X` would repeat, the loop can repeat instead.
            suffixes.extend(infixes.iter().map(|&infix| self.terms.sequence(&[infix, name])));
            suffixes.iter_mut().for_each(|suffix| *suffix = self.replace_last(*suffix, name, base));
            let again = self.any_number(&suffixes);
            return self.terms.sequence(&[base, again]);
        }
        let (before, after) = (self.any_number(&prefixes), self.any_number(&suffixes));
        let element = self.terms.sequence(&[before, base, after]);
        if infixes.is_empty() {
            return element;
        }
        let separator = self.terms.choice(&infixes);
        let next = self.terms.sequence(&[separator, element]);
        let again = self.any_number(&[next]);
        self.terms.sequence(&[element, again])
    }

    fn any_number(&mut self, alternatives: &[Term]) -> Term {
        let any = self.terms.choice(alternatives);
        self.terms.repeat(Operator::Star, any)
    }

    /// Unfolds up to `reach` rules at the front of an alternative. It is `None` if that copies
    /// much.
    fn recursion(&mut self, rule: Nonterminal, reach: usize) -> Option<SplitRecursion> {
        let name = self.terms.rule(rule);
        let (mut found, mut seen) = (SplitRecursion::default(), FxHashSet::from_iter([name]));
        let alternatives = self.terms.alternatives(self.bodies[rule]);
        let mut agenda: Vec<(Term, usize)> =
            alternatives.into_iter().map(|term| (term, reach)).collect();
        // The alternatives of other rules are shared again later, so only what is new counts.
        let (known, mut allowance) =
            (self.forms(self.bodies[rule]), MAX_COPIED + self.terms.width(self.bodies[rule]));
        while let Some((alternative, reach)) = agenda.pop() {
            if !seen.insert(alternative) {
                continue;
            }
            let mut items = self.terms.items(alternative);
            if let Some(at) = self.hidden_recursion(&items, name, reach) {
                let reach = reach - usize::from(matches!(self.terms[items[at]], TermNode::Rule(_)));
                for part in self.unfolded(items[at]) {
                    items[at] = part;
                    agenda.push((self.terms.sequence(&items), reach));
                }
                continue;
            }
            if !known.contains(&alternative) {
                allowance = allowance.checked_sub(self.terms.width(alternative))?;
            }
            let (list, rest) = match items[..] {
                [first, ref rest @ .., last] if first == name && last == name => {
                    (&mut found.infixes, rest)
                }
                [first, ref rest @ ..] if first == name => (&mut found.suffixes, rest),
                [ref rest @ .., last] if last == name => (&mut found.prefixes, rest),
                ref all => (&mut found.bases, all),
            };
            list.push(self.terms.sequence(rest));
        }
        Some(found)
    }

    /// The place of an item at an end of `items` that must be unfolded to show `name` there.
    ///
    /// At the back, only groups are opened. Nearly every kind of expression can end in any other,
    /// and that makes none of them a list.
    fn hidden_recursion(&self, items: &[Term], name: Term, reach: usize) -> Option<usize> {
        let (&first, &last) = (items.first()?, items.last()?);
        if first != name && self.has_at_end(first, name, End::Front, reach) {
            return Some(0);
        }
        let reach = if items.len() == 1 { reach } else { 0 };
        (last != name && self.has_at_end(last, name, End::Back, reach)).then_some(items.len() - 1)
    }

    fn has_at_end(&self, term: Term, name: Term, end: End, reach: usize) -> bool {
        match self.terms[term] {
            _ if term == name => true,
            TermNode::Rule(rule) => {
                reach > 0
                    && !self.is_kept(rule)
                    && self.has_at_end(self.bodies[rule], name, end, reach - 1)
            }
            TermNode::Sequence(ref items) => {
                let reach = if end == End::Back { 0 } else { reach };
                end.item(items, 0).is_some_and(|item| self.has_at_end(item, name, end, reach))
            }
            TermNode::Choice(ref parts) => {
                parts.iter().any(|&part| self.has_at_end(part, name, end, reach))
            }
            TermNode::Repeat(Operator::Optional, part) => self.has_at_end(part, name, end, reach),
            TermNode::Repeat(..) | TermNode::Class(_) => false,
        }
    }

    fn unfolded(&self, term: Term) -> Vec<Term> {
        self.terms.alternatives(if let TermNode::Rule(rule) = self.terms[term] {
            self.bodies[rule]
        } else {
            term
        })
    }

    fn is_list(
        &self,
        SplitRecursion { infixes, prefixes, suffixes, bases }: &SplitRecursion,
    ) -> bool {
        let terms = &self.terms;
        let is_separator = |&item: &Term| {
            let item = if let TermNode::Repeat(_, part) = terms[item] { part } else { item };
            let is_mark =
                |terminal| terms.mark_of(terminal).is_some_and(|mark| SEPARATORS.contains(mark));
            let are_marks = |form: Term| matches!(&terms[form], TermNode::Class(class) if class.iter().all(is_mark));
            self.forms(item).into_iter().all(|form| are_marks(form) || terms.is_newline(form))
        };
        let separates = |&infix: &Term| terms.items(infix).iter().all(is_separator);
        // `X ::= x X | x` is a list of `x`, and `X ::= "-" X | x` is an operator.
        let alone: FxHashSet<Term> = bases.iter().flat_map(|&base| self.forms(base)).collect();
        let is_element = |&prefix: &Term| {
            (terms.is_single(prefix) && terms.literal(prefix).is_none() && terms.has_vocabulary())
                || terms.items(prefix).last().is_some_and(is_separator)
                || self.forms(prefix).iter().any(|form| alone.contains(form))
        };
        let is_prefix_list = prefixes.is_empty() || prefixes.iter().any(is_element);
        match infixes[..] {
            _ if bases.is_empty() => false,
            [] if prefixes.is_empty() => !suffixes.is_empty(),
            [] => is_prefix_list || (bases.len() == 1 && prefixes.len() == 1),
            [only] if prefixes.is_empty() && suffixes.is_empty() => {
                separates(&only)
                    || terms.is_single(only)
                    || (bases.len() == 1 && terms.items(only).len() > 1)
            }
            _ => infixes.iter().all(separates) && is_prefix_list,
        }
    }

    /// Where a list `x* ( x | y )` is optional, writes it as `x* y?`, under a name of its own.
    pub(super) fn absorb_options(&mut self) {
        let mut lists: FxHashMap<Term, Option<Term>> = FxHashMap::default();
        // The second time reaches the new rules.
        for _ in 0..2 {
            self.rewrite(Terms::choice, |rules, _, term| {
                let mut alternatives = rules.terms.alternatives(term);
                if alternatives[0] != EMPTY {
                    return term;
                }
                for at in 1..alternatives.len() {
                    let part = alternatives[at];
                    if let Some(list) =
                        *lists.entry(part).or_insert_with(|| rules.optional_list(part))
                    {
                        alternatives[at] = list;
                        return rules.terms.choice(&alternatives[1..]);
                    }
                }
                term
            });
        }
    }

    fn optional_list(&mut self, term: Term) -> Option<Term> {
        let body = match self.terms[term] {
            TermNode::Rule(rule) if !self.is_kept(rule) => self.bodies[rule],
            _ => term,
        };
        let &[run, last] = &self.terms.items(body)[..] else { return None };
        let [elements, mut lasts] =
            [self.terms.starred(run)?, last].map(|term| self.flat_members(term));
        if !elements.iter().all(|member| lasts.contains(member)) {
            return None;
        }
        lasts.retain(|member| !elements.contains(member));
        let last = self.terms.choice(&[lasts, vec![EMPTY]].concat());
        let list = self.terms.sequence(&[run, last]);
        Some(if body == term { list } else { self.define(list) })
    }

    fn flat_members(&mut self, term: Term) -> Vec<Term> {
        self.forms(term).into_iter().flat_map(|form| self.terms.members(form)).collect()
    }

    /// `term` with `base` wherever it ends in `name`, or in a rule that has `name` as an
    /// alternative.
    fn replace_last(&mut self, term: Term, name: Term, base: Term) -> Term {
        let mut parts = self.terms[term].parts().to_vec();
        match self.terms[term] {
            _ if term == name => return base,
            TermNode::Rule(rule) if !self.is_kept(rule) => {
                let mut alternatives = self.terms.alternatives(self.bodies[rule]);
                let Some(own) = alternatives.iter_mut().find(|own| **own == name) else {
                    return term;
                };
                *own = base;
                return self.terms.choice(&alternatives);
            }
            TermNode::Sequence(_) => {
                parts
                    .last_mut()
                    .into_iter()
                    .for_each(|last| *last = self.replace_last(*last, name, base));
            }
            TermNode::Choice(_) | TermNode::Repeat(Operator::Optional, _) => {
                parts.iter_mut().for_each(|part| *part = self.replace_last(*part, name, base));
            }
            _ => {}
        }
        self.with_parts(term, &parts)
    }
}
