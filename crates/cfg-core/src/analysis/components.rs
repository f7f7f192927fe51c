//! FIRST sets, left recursion and finiteness: questions about the components of a graph.
//!
//! Nonterminals that reach each other share their answer. So each strongly connected component is
//! settled once, after those that it reaches, with no iteration (DeRemer and Pennello, 1982).

use std::ops::RangeInclusive;

use crate::grammar::{Grammar, Nonterminal, Rule, Symbol};
use crate::graph;
use crate::ranges::{RangeSet, Terminal};

impl Grammar {
    /// For each nonterminal, by number, the terminals that begin one of its words.
    pub fn first(&self) -> Vec<RangeSet> {
        let corners = self.left_corners();
        let corners_of = |n: Nonterminal| corners[n.index()].iter().copied();
        let class =
            |symbol| if let Symbol::Class(class) = symbol { Some(self.class(class)) } else { None };
        self.unions(
            |n| corners_of(n).filter_map(class).flat_map(RangeSet::ranges),
            |n| corners_of(n).filter_map(Symbol::as_nonterminal),
        )
    }

    /// For each nonterminal, the union of its `own` terminals and those of all that it reaches.
    pub(super) fn unions<R, I>(
        &self,
        own: impl Fn(Nonterminal) -> R,
        successors: impl Fn(Nonterminal) -> I,
    ) -> Vec<RangeSet>
    where
        R: Iterator<Item = RangeInclusive<Terminal>>,
        I: Iterator<Item = Nonterminal>,
    {
        let mut sets = vec![RangeSet::new(); self.nonterminals().len()];
        for component in self.components(&successors) {
            let reached = component.iter().flat_map(|&n| successors(n));
            let inherited = reached.flat_map(|n| sets[n.index()].ranges());
            let union =
                RangeSet::from_ranges(component.iter().flat_map(|&n| own(n)).chain(inherited));
            component.iter().for_each(|n| sets[n.index()] = union.clone());
        }
        sets
    }

    /// Whether a productive nonterminal derives a form that begins with itself, if only after
    /// nullable symbols. A top-down parser loops on such a grammar.
    pub fn is_left_recursive(&self) -> bool {
        !self.left_recursive_components().is_empty()
    }

    /// The largest sets of nonterminals that can each begin with all of the set.
    pub(crate) fn left_recursive_components(&self) -> Vec<Vec<Nonterminal>> {
        let corners = self.left_corners();
        let corners_of =
            |n: Nonterminal| corners[n.index()].iter().filter_map(|s| s.as_nonterminal());
        let mut components = self.components(corners_of);
        components.retain(|all| all.len() > 1 || corners_of(all[0]).any(|corner| corner == all[0]));
        components
    }

    /// Whether the language has finitely many words.
    pub fn is_finite(&self) -> bool {
        self.longest().is_some()
    }

    /// The length of a longest word, saturating at `u64::MAX`, or `None` if there are ever
    /// longer ones. It is 0 for the empty language.
    pub fn longest(&self) -> Option<u64> {
        let grammar = self.trim();
        // A nonterminal of the current component is still `None`.
        let mut longest: Vec<Option<u64>> = vec![None; grammar.nonterminals().len()];
        for component in grammar.components(|n| grammar.successors(n)) {
            let (mut length, mut branches) = (0, false);
            for rule in component.iter().flat_map(|&n| grammar.rules_of(n)) {
                let lengths = (rule.body.iter())
                    .map(|symbol| symbol.as_nonterminal().map_or(Some(1), |n| longest[n.index()]));
                let outside = lengths.clone().flatten().fold(0, u64::saturating_add);
                match lengths.filter(Option::is_none).count() {
                    0 => length = outside.max(length),
                    _ if outside > 0 => return None,
                    inside => branches |= inside > 1,
                }
            }
            if branches && length > 0 {
                return None;
            }
            component.iter().for_each(|n| longest[n.index()] = Some(length));
        }
        longest[grammar.start().index()]
    }

    /// For each nonterminal, the symbols that can begin the word of one of its rules.
    fn left_corners(&self) -> Vec<Vec<Symbol>> {
        let (shortest, nullable) = (self.shortest(), self.nullable());
        let mut corners = vec![Vec::new(); self.nonterminals().len()];
        for rule in self.rules().iter().filter(|rule| shortest.length_of(&rule.body).is_some()) {
            corners[rule.head.index()].extend(rule.left_corners(&nullable));
        }
        corners
    }

    /// The nonterminals in the bodies of `head`.
    pub(crate) fn successors(&self, head: Nonterminal) -> impl Iterator<Item = Nonterminal> {
        self.rules_of(head).iter().flat_map(Rule::nonterminals)
    }

    /// For each nonterminal, the position of its component in [`Self::components`].
    pub(crate) fn component_numbers<I: Iterator<Item = Nonterminal>>(
        &self,
        successors: impl Fn(Nonterminal) -> I,
    ) -> Vec<usize> {
        let mut numbers = vec![0; self.nonterminals().len()];
        for (number, component) in self.components(successors).iter().enumerate() {
            component.iter().for_each(|n| numbers[n.index()] = number);
        }
        numbers
    }

    /// The strongly connected components under `successors`, each after all that it reaches.
    pub(crate) fn components<I: Iterator<Item = Nonterminal>>(
        &self,
        successors: impl Fn(Nonterminal) -> I,
    ) -> Vec<Vec<Nonterminal>> {
        let edges = |from: Nonterminal| successors(from).map(move |to| (from.index(), to.index()));
        let components =
            graph::components(self.nonterminals().len(), self.nonterminals().flat_map(edges));
        components.into_iter().map(|all| all.into_iter().map(Nonterminal::new).collect()).collect()
    }
}
