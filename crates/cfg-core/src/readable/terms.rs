//! Regular expressions over classes and rules. They are hash-consed, and simplified as they are
//! built, so two that are written alike are compared as two integers.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::grammar::{Nonterminal, Operator};
use crate::lexer::{Action, Pattern, TokenRule};
use crate::ranges::{RangeSet, Terminal};
use crate::terminals::{TerminalKind, Terminals};

/// An expression. Equal expressions are equal terms, and a term is greater than its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(usize);

/// The empty word.
pub(super) const EMPTY: Term = Term(0);

/// The width that a rule's name is taken to have.
pub(super) const NAME_WIDTH: usize = 5;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum TermNode {
    Class(RangeSet),
    Rule(Nonterminal),
    Sequence(Vec<Term>),
    /// Sorted, and without the empty word.
    Choice(Vec<Term>),
    /// The operator is `?`, `*` or `+`.
    Repeat(Operator, Term),
}

impl TermNode {
    pub(super) fn parts(&self) -> &[Term] {
        match self {
            Self::Class(_) | Self::Rule(_) => &[],
            Self::Sequence(parts) | Self::Choice(parts) => parts,
            Self::Repeat(_, part) => std::slice::from_ref(part),
        }
    }
}

#[derive(Clone, Copy)]
struct Metrics {
    /// Roughly how many characters it takes to print.
    width: usize,
    depth: usize,
    is_paired: bool,
}

/// The start or the end of a sequence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Front,
    Back,
}

impl End {
    /// The `count` items at this end, and the others.
    pub(super) fn split(self, items: &[Term], count: usize) -> (&[Term], &[Term]) {
        match self {
            Self::Front => items.split_at(count),
            Self::Back => (&items[items.len() - count..], &items[..items.len() - count]),
        }
    }

    /// The item that has `index` others between it and this end.
    pub(super) fn item(self, items: &[Term], index: usize) -> Option<Term> {
        let from_back = || items.len().checked_sub(index + 1);
        items.get(if self == Self::Front { index } else { from_back()? }).copied()
    }

    /// `outer` at this end of `inner`.
    pub(super) fn attach(self, outer: &[Term], inner: &[Term]) -> Vec<Term> {
        if self == Self::Front { [outer, inner] } else { [inner, outer] }.concat()
    }
}

pub(super) struct Terms {
    pub(super) terminals: Terminals,
    nodes: IndexMap<TermNode, Metrics, FxBuildHasher>,
    /// The rules that a `Same` condition pairs, such as an opening and a closing tag.
    pub(super) paired: Vec<Nonterminal>,
    /// The text of each token that has one, although it goes by a name as in ANTLR's grammars.
    pub(super) texts: FxHashMap<Terminal, String>,
    /// How many parts have been handled, as a measure of time and memory.
    pub(super) work: usize,
}

impl std::ops::Index<Term> for Terms {
    type Output = TermNode;

    fn index(&self, term: Term) -> &TermNode {
        self.nodes.get_index(term.0).expect("terms are only made here").0
    }
}

impl Terms {
    pub(super) fn new(terminals: Terminals) -> Self {
        let text = |rule: &TokenRule| match (&rule.pattern, rule.action) {
            (Pattern::Literal(text), Action::Emit(terminal)) => Some((terminal, text.clone())),
            _ => None,
        };
        let texts =
            terminals.lexer().iter().flat_map(|lexer| lexer.rules()).filter_map(text).collect();
        let mut terms =
            Self { terminals, texts, nodes: IndexMap::default(), paired: Vec::new(), work: 0 };
        terms.intern(TermNode::Sequence(Vec::new()));
        terms
    }

    pub(super) fn width(&self, term: Term) -> usize {
        self.nodes[term.0].width
    }

    pub(super) fn depth(&self, term: Term) -> usize {
        self.nodes[term.0].depth
    }

    /// The character, if `term` is a single one.
    pub(super) fn char(&self, term: Term) -> Option<char> {
        match (&self[term], self.terminals.kind()) {
            (TermNode::Class(class), TerminalKind::Chars | TerminalKind::Bytes) => {
                char::from_u32(class.as_single()?)
            }
            _ => None,
        }
    }

    /// Whether `term` is `x?` or `x*`.
    pub(super) fn is_optional(&self, term: Term) -> bool {
        matches!(self[term], TermNode::Repeat(Operator::Optional | Operator::Star, _))
    }

    /// Whether `term` names one of the [`paired`](Self::paired) rules. Such a term cannot move to a
    /// rule of its own, since the condition looks only within one rule.
    pub(super) fn is_paired(&self, term: Term) -> bool {
        self.nodes[term.0].is_paired
    }

    /// The term that names `rule`, if it has been made.
    pub(super) fn name(&self, rule: Nonterminal) -> Option<Term> {
        self.nodes.get_index_of(&TermNode::Rule(rule)).map(Term)
    }

    /// `term` as a choice, in order, with each word or token of a class as an alternative.
    pub(super) fn members(&mut self, term: Term) -> Vec<Term> {
        let mut members = Vec::new();
        for alternative in self.alternatives(term) {
            match self[alternative].clone() {
                TermNode::Class(class) if self.has_vocabulary() => {
                    members.extend(
                        class.iter().map(|terminal| self.class(RangeSet::single(terminal))),
                    );
                }
                _ => members.push(alternative),
            }
        }
        members.sort_unstable();
        members
    }

    /// Whether `term` is literal text.
    pub(super) fn is_text(&self, term: Term) -> bool {
        self.items(term).iter().all(|&item| self.char(item).is_some())
    }

    pub(super) fn is_letter(&self, term: Term) -> bool {
        self.char(term).is_some_and(char::is_alphabetic)
    }

    /// Whether the place before `items[at]` is inside a word.
    pub(super) fn splits_word(&self, items: &[Term], at: usize) -> bool {
        (1..items.len()).contains(&at) && self.is_letter(items[at - 1]) && self.is_letter(items[at])
    }

    /// `term` as a sequence.
    pub(super) fn items(&self, term: Term) -> Vec<Term> {
        if let TermNode::Sequence(items) = &self[term] { items.clone() } else { vec![term] }
    }

    /// `term` as a choice.
    pub(super) fn alternatives(&self, term: Term) -> Vec<Term> {
        match &self[term] {
            TermNode::Choice(alternatives) => alternatives.clone(),
            &TermNode::Repeat(Operator::Optional, part) => {
                [vec![EMPTY], self.alternatives(part)].concat()
            }
            _ => vec![term],
        }
    }

    pub(super) fn class(&mut self, class: RangeSet) -> Term {
        self.intern(TermNode::Class(class))
    }

    pub(super) fn rule(&mut self, rule: Nonterminal) -> Term {
        self.intern(TermNode::Rule(rule))
    }

    pub(super) fn repeat(&mut self, operator: Operator, part: Term) -> Term {
        match self[part] {
            _ if part == EMPTY => EMPTY,
            TermNode::Repeat(inner, _) if inner == operator => part,
            TermNode::Repeat(_, core) => self.repeat(Operator::Star, core),
            _ => self.intern(TermNode::Repeat(operator, part)),
        }
    }

    /// The parts in turn, with `x x*` and `x* x` as `x+`.
    pub(super) fn sequence(&mut self, parts: &[Term]) -> Term {
        let mut items: Vec<Term> = Vec::new();
        for item in parts.iter().flat_map(|&part| self.items(part)).collect::<Vec<_>>() {
            items.push(item);
            let (star, once) = match items[..] {
                [.., last] if self.starred(last).is_some() => (last, End::Front),
                [.., before, _] => (before, End::Back),
                _ => continue,
            };
            let Some(part) = self.starred(star) else { continue };
            let pattern = once.attach(&self.items(part), &[star]);
            if items.ends_with(&pattern) {
                items.truncate(items.len() - pattern.len());
                items.push(self.repeat(Operator::Plus, part));
            }
        }
        if let [only] = items[..] { only } else { self.intern(TermNode::Sequence(items)) }
    }

    /// The `x` of `x*`.
    pub(super) fn starred(&self, term: Term) -> Option<Term> {
        if let TermNode::Repeat(Operator::Star, part) = self[term] { Some(part) } else { None }
    }

    /// Any of the parts. The language of no parts has no term, so that gives the empty word.
    pub(super) fn choice(&mut self, parts: &[Term]) -> Term {
        let mut alternatives = self.flattened(parts);
        let is_optional = alternatives.first() == Some(&EMPTY);
        let mut ranges = Vec::new();
        alternatives.retain(|&term| match &self[term] {
            TermNode::Class(class) => {
                ranges.extend(class.ranges());
                false
            }
            _ => term != EMPTY,
        });
        if !ranges.is_empty() {
            alternatives.push(self.class(RangeSet::from_ranges(ranges)));
            alternatives.sort_unstable();
        }
        // `( x+ | y )?` is `x* | y`.
        for term in &mut alternatives {
            if let (true, &TermNode::Repeat(Operator::Plus, part)) = (is_optional, &self[*term]) {
                *term = self.repeat(Operator::Star, part);
                return self.choice(&alternatives);
            }
        }
        let term = match alternatives[..] {
            [] => EMPTY,
            [only] => only,
            _ => self.intern(TermNode::Choice(alternatives)),
        };
        if is_optional { self.repeat(Operator::Optional, term) } else { term }
    }

    /// The distinct alternatives of all the parts, in order.
    pub(super) fn flattened(&mut self, parts: &[Term]) -> Vec<Term> {
        let mut all: Vec<Term> = parts.iter().flat_map(|&part| self.alternatives(part)).collect();
        all.sort_unstable();
        all.dedup();
        self.work += all.len();
        all
    }

    fn intern(&mut self, node: TermNode) -> Term {
        self.work += node.parts().len() + 1;
        if let Some(known) = self.nodes.get_index_of(&node) {
            return Term(known);
        }
        debug_assert!(
            !matches!(&node, TermNode::Choice(parts) if !parts.is_sorted_by(|a, b| a < b)),
            "equal choices must be equal terms"
        );
        let parts = node.parts().iter();
        let inside = parts.clone().map(|&part| self.width(part)).sum::<usize>();
        let width = match &node {
            TermNode::Class(class) => self.class_width(class),
            TermNode::Rule(_) => NAME_WIDTH + 1,
            TermNode::Sequence(items) => {
                // A run of characters shares one pair of quotes.
                let is_run = |pair: &&[Term]| pair.iter().all(|&item| self.char(item).is_some());
                inside - 3 * items.windows(2).filter(is_run).count()
            }
            TermNode::Choice(alternatives) => inside + 2 * alternatives.len() + 2,
            &TermNode::Repeat(_, part) if matches!(self[part], TermNode::Sequence(_)) => inside + 5,
            TermNode::Repeat(..) => inside + 1,
        };
        let depth = parts.map(|&part| self.depth(part) + 1).max().unwrap_or(0);
        let is_paired = match node {
            TermNode::Rule(rule) => self.paired.contains(&rule),
            _ => node.parts().iter().any(|&part| self.is_paired(part)),
        };
        Term(
            self.nodes.insert_full(node, Metrics { width: width.min(1 << 20), depth, is_paired }).0,
        )
    }

    fn class_width(&self, class: &RangeSet) -> usize {
        if self.has_vocabulary() {
            let gap = if self.terminals.lexer().is_some() && class.len() > 1 { 3 } else { 1 };
            let width =
                |(text, is_literal): (&str, bool)| text.len() + gap + 2 * usize::from(is_literal);
            return class.iter().map(|terminal| width(self.spelling(terminal))).sum();
        }
        let width = |set: &RangeSet| {
            let end = |terminal| if (0x21..0x7F).contains(&terminal) { 1 } else { 4 };
            let ranges = set.ranges().map(|range| range.into_inner());
            ranges.map(|(low, high)| end(low) + if low < high { 1 + end(high) } else { 0 }).sum()
        };
        match class.as_single() {
            Some(_) => 4,
            None => {
                3 + usize::min(width(class), 1 + width(&self.terminals.all().difference(class)))
            }
        }
    }
}
