//! The set of definite clauses that the operators rewrite.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use cfg_core::{Grammar, GrammarBuilder, RangeSet, Symbol, Terminal, Terminals};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::{Imbalance, Pairs};
use crate::reach::reachable;

/// A predicate of some [`Clauses`]. It means the same at every level of one generalisation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Predicate(u32);

impl Predicate {
    /// `s`, which proves whole sentences.
    pub const START: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a predicate stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Exactly this part of an example. With one terminal, the predicate is a fact.
    Text(Vec<Terminal>),
    /// Any one of these terminals, as a fact from known rules.
    AnyOf(RangeSet),
    /// Whatever its clauses prove, under this name. Operators generalise only these.
    Concept(String),
}

/// An example, with the spans that its brackets mark.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Example {
    /// Its terminals.
    pub tokens: Vec<Terminal>,
    pub(super) brackets: Vec<Range<usize>>,
}

impl Example {
    /// Whether `span` crosses no bracket, so that it can be a constituent.
    pub fn allows(&self, span: &Range<usize>) -> bool {
        let crosses = |a: &Range<usize>, b: &Range<usize>| {
            a.start < b.start && b.start < a.end && a.end < b.end
        };
        !self.brackets.iter().any(|marked| crosses(marked, span) || crosses(span, marked))
    }
}

/// Clauses `head :- body`, with the examples that they came from.
///
/// [`Clauses::initial`] makes the first set. An [`Operator`](super::Operator) changes it through
/// [`concept`](Self::concept), [`add`](Self::add), [`remove`](Self::remove) and
/// [`merge`](Self::merge).
#[derive(Clone, Debug)]
pub struct Clauses {
    pub(super) terminals: Terminals,
    pub(super) examples: Vec<Example>,
    pub(super) pairs: Pairs,
    /// The texts that brackets hold somewhere.
    pub(super) marked: FxHashSet<Vec<Terminal>>,
    meanings: Vec<Meaning>,
    texts: FxHashMap<Vec<Terminal>, Predicate>,
    bodies: Vec<BTreeSet<Vec<Predicate>>>,
    discovered: usize,
}

impl Clauses {
    pub(super) fn new(terminals: Terminals) -> Self {
        let (meanings, bodies) = (vec![Meaning::Concept("s".to_owned())], vec![BTreeSet::new()]);
        Self {
            terminals,
            examples: Vec::new(),
            pairs: Pairs::default(),
            marked: FxHashSet::default(),
            meanings,
            texts: FxHashMap::default(),
            bodies,
            discovered: 0,
        }
    }

    /// The distinct examples.
    pub fn examples(&self) -> &[Example] {
        &self.examples
    }

    /// Every clause as its head and body, without the facts.
    pub fn iter(&self) -> impl Iterator<Item = (Predicate, &[Predicate])> {
        self.predicates().flat_map(|head| self.bodies(head).map(move |body| (head, body)))
    }

    /// Every predicate.
    pub fn predicates(&self) -> impl ExactSizeIterator<Item = Predicate> + use<> {
        (0..self.meanings.len() as u32).map(Predicate)
    }

    /// The concepts that have clauses, `s` first.
    pub fn concepts(&self) -> impl Iterator<Item = Predicate> {
        self.predicates().filter(|&p| self.is_concept(p) && !self.bodies[p.index()].is_empty())
    }

    /// What `predicate` stands for.
    pub fn meaning(&self, predicate: Predicate) -> &Meaning {
        &self.meanings[predicate.index()]
    }

    /// Whether `predicate` is a [`Meaning::Concept`].
    pub fn is_concept(&self, predicate: Predicate) -> bool {
        matches!(self.meaning(predicate), Meaning::Concept(_))
    }

    /// The name of a concept, or the text that another predicate stands for.
    pub fn name(&self, predicate: Predicate) -> String {
        match self.meaning(predicate) {
            Meaning::Text(tokens) => self.terminals.join(tokens),
            Meaning::AnyOf(_) => "any".to_owned(),
            Meaning::Concept(name) => name.clone(),
        }
    }

    /// The predicate for a part of an example, if it has one.
    pub fn text(&self, tokens: &[Terminal]) -> Option<Predicate> {
        self.texts.get(tokens).copied()
    }

    /// The bodies of the clauses for `head`.
    pub fn bodies(&self, head: Predicate) -> impl Iterator<Item = &[Predicate]> {
        self.bodies[head.index()].iter().map(Vec::as_slice)
    }

    /// The predicates that `concept` reaches by clauses of one predicate, itself included.
    pub fn below(&self, concept: Predicate) -> BTreeSet<Predicate> {
        reachable([concept], |head| {
            self.bodies(head).filter(|body| body.len() == 1).map(|body| body[0])
        })
    }

    /// The parts of examples that lie below `concept`.
    pub fn members(&self, concept: Predicate) -> BTreeSet<Predicate> {
        let mut members = self.below(concept);
        members.retain(|&member| matches!(self.meaning(member), Meaning::Text(_)));
        members
    }

    /// A new concept without clauses, named `q1`, `q2` and so on.
    pub fn concept(&mut self) -> Predicate {
        self.discovered += 1;
        self.declare(Meaning::Concept(format!("q{}", self.discovered)))
    }

    /// Adds `head :- body`, and says whether it is new. `P :- P` is ignored.
    pub fn add(&mut self, head: Predicate, body: &[Predicate]) -> bool {
        body != [head] && self.bodies[head.index()].insert(body.to_vec())
    }

    /// Removes `head :- body`, and says whether it was there.
    pub fn remove(&mut self, head: Predicate, body: &[Predicate]) -> bool {
        self.bodies[head.index()].remove(body)
    }

    /// Identifies the two concepts of each pair. The oldest of a group keeps its name.
    pub fn merge(&mut self, pairs: impl IntoIterator<Item = (Predicate, Predicate)>) {
        let mut groups = petgraph::unionfind::UnionFind::new(self.meanings.len());
        for (first, second) in pairs {
            groups.union(first.0, second.0);
        }
        let mut oldest = FxHashMap::default();
        let names: Vec<Predicate> =
            self.predicates().map(|p| *oldest.entry(groups.find(p.0)).or_insert(p)).collect();
        let old = std::mem::replace(&mut self.bodies, vec![BTreeSet::new(); names.len()]);
        for (&head, bodies) in names.iter().zip(old) {
            for body in bodies {
                self.add(head, &Vec::from_iter(body.iter().map(|part| names[part.index()])));
            }
        }
    }

    /// The clauses that `s` can use, as a grammar with a nonterminal for every predicate that is
    /// not a fact. `cfg_core::Format::Dcg` writes it for Prolog.
    pub fn grammar(&self) -> Grammar {
        self.grammar_of(self.iter())
    }

    pub(super) fn grammar_of<'a>(
        &self,
        clauses: impl Iterator<Item = (Predicate, &'a [Predicate])>,
    ) -> Grammar {
        let mut builder = GrammarBuilder::new(self.terminals.clone());
        let start = builder.nonterminal("s");
        let mut symbols = BTreeMap::from([(Predicate::START, Symbol::from(start))]);
        let mut symbol = |builder: &mut GrammarBuilder, predicate| {
            *symbols.entry(predicate).or_insert_with(|| match self.meaning(predicate) {
                Meaning::Text(tokens) if tokens.len() == 1 => {
                    builder.class(RangeSet::single(tokens[0]))
                }
                Meaning::AnyOf(set) => builder.class(set.clone()),
                _ => builder.fresh(&self.name(predicate)).into(),
            })
        };
        for (head, body) in clauses {
            if let Symbol::Nonterminal(head) = symbol(&mut builder, head) {
                let body: Vec<Symbol> =
                    body.iter().map(|&part| symbol(&mut builder, part)).collect();
                builder.add(head, body);
            }
        }
        builder.build(start).expect("every symbol comes from this builder and its terminals").trim()
    }

    /// What the members of a concept must agree in: the parentheses that they leave unmatched,
    /// and whether they are known to be constituents.
    pub(super) fn shape(&self, text: &[Terminal]) -> (Imbalance, bool) {
        (
            self.pairs.imbalance(text),
            self.marked.is_empty() || text.len() == 1 || self.marked.contains(text),
        )
    }

    pub(super) fn declare(&mut self, meaning: Meaning) -> Predicate {
        self.meanings.push(meaning);
        self.bodies.push(BTreeSet::new());
        Predicate(self.meanings.len() as u32 - 1)
    }

    pub(super) fn declare_text(&mut self, tokens: &[Terminal]) -> Predicate {
        self.text(tokens).unwrap_or_else(|| {
            let predicate = self.declare(Meaning::Text(tokens.to_vec()));
            self.texts.insert(tokens.to_vec(), predicate);
            predicate
        })
    }
}
