//! A grammar of regular expressions, and the walks that every rewriting step needs.

use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::terms::{EMPTY, NAME_WIDTH, Term, TermNode, Terms};
use crate::conditions::Condition;
use crate::grammar::{Nonterminal, Operator};

/// Nothing deeper is put inside another expression, which bounds all recursion on terms.
pub(super) const MAX_DEPTH: usize = 24;
/// Nor is anything with more parts, which bounds what copying can add.
pub(super) const MAX_ITEMS: usize = 128;
/// No more alternatives than this are gathered from other rules.
const MAX_FORMS: usize = 400;

/// The start symbol.
pub(super) const START: Nonterminal = Nonterminal::new(0);

/// A grammar in which each nonterminal has one rule, whose body is a regular expression. A rule
/// goes by its head.
pub(super) struct RegularRules {
    pub(super) terms: Terms,
    /// A rule that is no longer used keeps its place.
    pub(super) bodies: IndexVec<Nonterminal, Term>,
    /// The rules that keep their names.
    pub(super) names: FxHashMap<Nonterminal, String>,
    /// The rules whose nodes in a tree matter to a condition. Each keeps exactly its nodes.
    pub(super) opaque: FxHashSet<Nonterminal>,
    /// In terms of these rules.
    pub(super) conditions: Vec<Condition>,
}

impl RegularRules {
    pub(super) fn new(terms: Terms, bodies: Vec<Term>) -> Self {
        let (names, opaque, conditions) = Default::default();
        Self { terms, bodies: bodies.into(), names, opaque, conditions }
    }

    pub(super) fn is_opaque(&self, rule: Nonterminal) -> bool {
        self.opaque.contains(&rule)
    }

    /// Whether `rule` must not be written out where it is used.
    pub(super) fn is_kept(&self, rule: Nonterminal) -> bool {
        self.is_opaque(rule) || self.names.contains_key(&rule)
    }

    /// The rules in use, in the order in which a reader meets them.
    pub(super) fn live_rules(&self) -> Vec<Nonterminal> {
        self.live().0
    }

    /// The terms in use, in the order in which a reader meets them.
    pub(super) fn live_terms(&self) -> IndexSet<Term, FxBuildHasher> {
        self.live().1
    }

    fn live(&self) -> (Vec<Nonterminal>, IndexSet<Term, FxBuildHasher>) {
        let mut rules: IndexSet<Nonterminal, FxBuildHasher> = [START].into_iter().collect();
        let mut terms = IndexSet::default();
        let mut next = 0;
        while let Some(&rule) = rules.get_index(next) {
            next += 1;
            let mut agenda = vec![self.bodies[rule]];
            while let Some(term) = agenda.pop() {
                if terms.insert(term) {
                    agenda.extend(self.terms[term].parts().iter().rev());
                    if let TermNode::Rule(used) = self.terms[term] {
                        rules.insert(used);
                    }
                }
            }
        }
        (rules.into_iter().collect(), terms)
    }

    /// How often each term is printed, if those that are `named` are printed once.
    pub(super) fn uses(&self, named: impl Fn(&TermNode) -> bool) -> FxHashMap<Term, usize> {
        let (rules, mut terms) = self.live();
        let mut uses: FxHashMap<Term, usize> = FxHashMap::default();
        rules.iter().for_each(|&rule| *uses.entry(self.bodies[rule]).or_default() += 1);
        terms.sort_unstable();
        for term in terms.into_iter().rev() {
            let times = if named(&self.terms[term]) { 1 } else { uses[&term].min(1 << 20) };
            self.terms[term].parts().iter().for_each(|&p| *uses.entry(p).or_default() += times);
        }
        uses
    }

    /// Roughly how many characters the grammar takes to print.
    pub(super) fn width(&self) -> usize {
        let line = |rule: Nonterminal| 2 * NAME_WIDTH + self.terms.width(self.bodies[rule]);
        self.live_rules().into_iter().map(line).sum()
    }

    /// The rules that `term` names.
    pub(super) fn mentioned(&self, term: Term) -> Vec<Nonterminal> {
        let mut seen: IndexSet<Term, FxBuildHasher> = [term].into_iter().collect();
        let (mut next, mut rules) = (0, Vec::new());
        while let Some(&term) = seen.get_index(next) {
            next += 1;
            match &self.terms[term] {
                TermNode::Rule(rule) => rules.push(*rule),
                node => seen.extend(node.parts()),
            }
        }
        rules
    }

    /// For each rule, those of `live` that name it.
    pub(super) fn users(&self, live: &[Nonterminal]) -> FxHashMap<Nonterminal, Vec<Nonterminal>> {
        let mut users: FxHashMap<Nonterminal, Vec<Nonterminal>> = FxHashMap::default();
        for &rule in live {
            self.mentioned(self.bodies[rule])
                .into_iter()
                .for_each(|used| users.entry(used).or_default().push(rule));
        }
        users
    }

    /// The alternatives of `term`, with those of the rules that it names alone in their place.
    /// A kept rule stays, as do all past a limit.
    pub(super) fn forms(&self, term: Term) -> Vec<Term> {
        self.forms_through(term, |rule| !self.is_kept(rule))
    }

    /// Likewise, but the rules that stay are those that are not `is_open`.
    pub(super) fn forms_through(
        &self,
        term: Term,
        is_open: impl Fn(Nonterminal) -> bool,
    ) -> Vec<Term> {
        let mut seen: IndexSet<Term, FxBuildHasher> =
            self.terms.alternatives(term).into_iter().collect();
        let (mut forms, mut next) = (Vec::new(), 0);
        while let Some(&form) = seen.get_index(next) {
            next += 1;
            match self.terms[form] {
                TermNode::Rule(rule) if is_open(rule) && seen.len() < MAX_FORMS => {
                    seen.extend(self.terms.alternatives(self.bodies[rule]));
                }
                _ => forms.push(form),
            }
        }
        forms
    }

    /// A new rule for `body`, as a term. A [paired](Terms::is_paired) term must stay where it is,
    /// and is returned.
    pub(super) fn define(&mut self, body: Term) -> Term {
        if self.terms.is_paired(body) {
            return body;
        }
        self.terms.rule(self.bodies.push(body))
    }

    /// Rebuilds the rules in use from the leaves up. `step` gets each term as it was, and as it is
    /// with its parts rebuilt.
    pub(super) fn rewrite(
        &mut self,
        choose: ChoiceBuilder,
        mut step: impl FnMut(&mut Self, Term, Term) -> Term,
    ) {
        self.bottom_up(|rules, old, parts| {
            let new = rules.rebuilt(old, &parts, choose);
            step(rules, old, new)
        });
    }

    /// Likewise, but `step` edits the rebuilt parts of each term, which stand where the old did.
    pub(super) fn rewrite_parts(&mut self, mut step: impl FnMut(&mut Self, Term, &mut Vec<Term>)) {
        self.bottom_up(|rules, old, mut parts| {
            step(rules, old, &mut parts);
            rules.with_parts(old, &parts)
        });
    }

    fn bottom_up(&mut self, mut step: impl FnMut(&mut Self, Term, Vec<Term>) -> Term) {
        let (rules, mut terms) = self.live();
        terms.sort_unstable();
        let mut new: FxHashMap<Term, Term> = FxHashMap::default();
        for old in terms {
            let parts = self.terms[old].parts().iter().map(|part| new[part]).collect();
            new.insert(old, step(self, old, parts));
        }
        rules.into_iter().for_each(|rule| self.bodies[rule] = new[&self.bodies[rule]]);
    }

    pub(super) fn with_parts(&mut self, term: Term, parts: &[Term]) -> Term {
        self.rebuilt(term, parts, Terms::choice)
    }

    /// `term` with other parts. `choose` builds a choice.
    pub(super) fn rebuilt(&mut self, term: Term, parts: &[Term], choose: ChoiceBuilder) -> Term {
        match self.terms[term] {
            ref node if node.parts() == parts => term,
            TermNode::Choice(_) => choose(&mut self.terms, parts),
            TermNode::Repeat(Operator::Optional, _) => choose(&mut self.terms, &[EMPTY, parts[0]]),
            TermNode::Repeat(operator, _) => self.terms.repeat(operator, parts[0]),
            _ => self.terms.sequence(parts),
        }
    }
}

/// [`Terms::choice`] or [`Terms::factored`].
pub(super) type ChoiceBuilder = fn(&mut Terms, &[Term]) -> Term;
