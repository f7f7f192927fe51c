//! Steps that make rules fewer or more self-contained.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::delimiters::{is_balanced, is_enclosed};
use super::rules::{ChoiceBuilder, MAX_DEPTH, MAX_ITEMS, RegularRules, START};
use super::terms::{EMPTY, NAME_WIDTH, Term, TermNode, Terms};
use crate::grammar::{Nonterminal, Operator};
use crate::graph;

impl RegularRules {
    /// Writes out every rule that is not recursive. Where the learner cut a token is an accident,
    /// so its parts are put together before anything is named.
    pub(super) fn inline_tokens(&mut self) {
        let mut is_token: IndexVec<Nonterminal, bool> = index_vec![false; self.bodies.len()];
        for component in self.components(&self.live_rules()) {
            is_token[component[0]] = component.len() == 1;
        }
        self.inline(|rule| is_token[rule], Terms::factored);
    }

    /// Writes out the rules that are open-ended sequences, as a cut made them rather than a reader.
    pub(super) fn inline_fragments(&mut self) {
        let is_fragment = |&body: &Term| match &self.terms[body] {
            TermNode::Sequence(items) => {
                !is_enclosed(&self.terms, items)
                    && items.last().is_some_and(|&i| self.terms.is_text(i))
            }
            _ => false,
        };
        let is_fragment: IndexVec<Nonterminal, bool> =
            self.bodies.iter().map(is_fragment).collect();
        self.inline(|rule| is_fragment[rule], Terms::factored);
    }

    /// Writes out the rules that are used once, or are hardly longer than their names.
    pub(super) fn inline_minor(&mut self, choose: ChoiceBuilder) {
        let uses = self.uses(|_| false);
        let is_minor: IndexVec<Nonterminal, bool> = self
            .bodies
            .indices()
            .map(|rule| {
                let (name, body) = (self.terms.rule(rule), self.bodies[rule]);
                uses.get(&name) == Some(&1) || self.is_short(body)
            })
            .collect();
        self.inline(|rule| is_minor[rule], choose);
    }

    /// If the start merely renames a rule, takes that rule's place.
    pub(super) fn promote_start(&mut self) {
        if let TermNode::Rule(rule) = self.terms[self.bodies[START]]
            && !self.is_kept(rule)
            && !self.is_opaque(START)
        {
            self.bodies[START] = std::mem::replace(&mut self.bodies[rule], self.terms.rule(START));
            self.inline(|other| other == rule, Terms::choice);
        }
    }

    /// Whether `term` is short, or is one name among some literal text.
    fn is_short(&self, term: Term) -> bool {
        let items = self.terms.items(term);
        let others: Vec<Term> =
            items.into_iter().filter(|&i| self.terms.char(i).is_none()).collect();
        let widest = match others[..] {
            [] => 6 * NAME_WIDTH,
            _ if is_enclosed(&self.terms, &self.terms.items(term)) => 0,
            [only] if matches!(self.terms[only], TermNode::Rule(_)) => 4 * NAME_WIDTH,
            _ => 2 * NAME_WIDTH,
        };
        self.terms.width(term) <= widest
    }

    /// Replaces each rule that `is_wanted` by its body, unless it is kept, recursive or large.
    pub(super) fn inline(
        &mut self,
        is_wanted: impl Fn(Nonterminal) -> bool,
        choose: ChoiceBuilder,
    ) {
        let (wanted, others): (Vec<Nonterminal>, Vec<Nonterminal>) = self
            .live_rules()
            .into_iter()
            .partition(|&rule| rule != START && !self.is_kept(rule) && is_wanted(rule));
        let mut new = FxHashMap::default();
        for rule in self.components(&wanted).into_iter().flatten() {
            let body = self.substitute(self.bodies[rule], &mut new, choose);
            self.bodies[rule] = body;
            let is_small =
                self.terms.depth(body) < MAX_DEPTH && self.terms[body].parts().len() < MAX_ITEMS;
            if is_small && !self.mentioned(body).contains(&rule) {
                new.insert(self.terms.rule(rule), body);
            }
        }
        for rule in others {
            self.bodies[rule] = self.substitute(self.bodies[rule], &mut new, choose);
        }
    }

    /// `term` with each key of `new` replaced by its value. The results for its parts are added to
    /// `new`.
    pub(super) fn substitute(
        &mut self,
        term: Term,
        new: &mut FxHashMap<Term, Term>,
        choose: ChoiceBuilder,
    ) -> Term {
        if let Some(&known) = new.get(&term) {
            return known;
        }
        let mut parts = self.terms[term].parts().to_vec();
        parts.iter_mut().for_each(|part| *part = self.substitute(*part, new, choose));
        let rebuilt = self.rebuilt(term, &parts, choose);
        new.insert(term, rebuilt);
        rebuilt
    }

    /// The sets of `rules` that name each other, each after those that it names.
    fn components(&self, rules: &[Nonterminal]) -> Vec<Vec<Nonterminal>> {
        let places: FxHashMap<Nonterminal, usize> = rules.iter().copied().zip(0..).collect();
        let mut edges = Vec::new();
        for (from, &rule) in rules.iter().enumerate() {
            let used = self.mentioned(self.bodies[rule]);
            edges.extend(used.iter().filter_map(|used| Some((from, *places.get(used)?))));
        }
        let components = graph::components(rules.len(), edges).into_iter();
        components.map(|all| all.into_iter().map(|place| rules[place]).collect()).collect()
    }

    /// Arden's rule: `A ::= x A | y` becomes `A ::= x* y`.
    pub(super) fn unloop(&mut self) {
        for rule in self.live_rules() {
            let name = self.terms.rule(rule);
            let body = self.bodies[rule];
            if let (Some(again), Some(last)) =
                self.split_loop(body, name, &mut FxHashMap::default())
                && self.terms.depth(body) < MAX_DEPTH
            {
                let again = self.terms.repeat(Operator::Star, again);
                self.bodies[rule] = self.terms.sequence(&[again, last]);
            }
        }
    }

    /// The `x` and `y` for which `term` is `x name | y`.
    fn split_loop(&mut self, term: Term, name: Term, known: &mut FxHashMap<Term, Split>) -> Split {
        if let Some(&split) = known.get(&term) {
            return split;
        }
        let split = match self.terms[term].clone() {
            _ if term == name => (Some(EMPTY), None),
            TermNode::Sequence(mut items) if term != EMPTY => {
                let last = items.len() - 1;
                let (again, done) = self.split_loop(items[last], name, known);
                let mut ending = |end| {
                    items[last] = end;
                    self.terms.sequence(&items)
                };
                (again.map(&mut ending), done.map(&mut ending))
            }
            TermNode::Choice(_) | TermNode::Repeat(Operator::Optional, _) => {
                let alternatives = self.terms.alternatives(term).into_iter();
                let (again, done): (Vec<_>, Vec<_>) =
                    alternatives.map(|part| self.split_loop(part, name, known)).unzip();
                let mut any = |parts: Vec<Option<Term>>| {
                    let parts: Vec<Term> = parts.into_iter().flatten().collect();
                    (!parts.is_empty()).then(|| self.terms.factored(&parts))
                };
                any(again).map_or((None, Some(term)), |again| (Some(again), any(done)))
            }
            _ => (None, Some(term)),
        };
        known.insert(term, split);
        split
    }

    /// Moves an opening bracket that stands before every use of a rule into the rule.
    pub(super) fn absorb_openers(&mut self) {
        let mut counts: FxHashMap<(Term, Term), usize> = FxHashMap::default();
        for term in self.live_terms() {
            if let TermNode::Sequence(items) = &self.terms[term] {
                items.windows(2).for_each(|w| *counts.entry((w[0], w[1])).or_default() += 1);
            }
        }
        let uses = self.uses(|_| true);
        counts.retain(|&(opener, name), count| {
            let TermNode::Rule(rule) = self.terms[name] else { return false };
            let items = [vec![opener], self.terms.items(self.bodies[rule])].concat();
            rule != START
                && uses[&name] == *count
                && is_enclosed(&self.terms, &items)
                && is_balanced(&self.terms, &items)
        });
        self.rewrite_parts(|rules, old, parts| {
            if let TermNode::Sequence(items) = &rules.terms[old] {
                let mut is_opener = items.windows(2).map(|w| counts.contains_key(&(w[0], w[1])));
                parts.retain(|_| is_opener.next() != Some(true));
            }
        });
        let mut absorbed: Vec<(Term, Term)> = counts.into_keys().collect();
        absorbed.sort_unstable();
        for (opener, name) in absorbed {
            if let TermNode::Rule(rule) = self.terms[name] {
                self.bodies[rule] = self.terms.sequence(&[opener, self.bodies[rule]]);
            }
        }
    }
}

type Split = (Option<Term>, Option<Term>);
