//! The grammar in which the concepts are nonterminals.
//!
//! A sentence becomes a rule in which each member of a concept is replaced by its lowest concept.
//! That concept derives the member, so the grammar accepts every sentence.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cfg_core::{Grammar, GrammarBuilder, RangeSet, Symbol, Terminal, Terminals};
use index_vec::{IndexVec, index_vec};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::hierarchy::{ConceptIndex, Hierarchy};
use super::segment::Segmentation;
use super::text::Text;
use super::ward::MemberId;
use crate::exchange::Unit;

/// The fewest phrases that are replaced by a rule over a concept.
const MIN_INSTANCES: usize = 3;
/// How well, by F1, the words seen in a rule's slot must match the concept that is put there.
const SLOT_FIT: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum TokenOrConcept {
    Token(Terminal),
    Concept(ConceptIndex),
}

/// Rule bodies, kept compactly until someone asks for the grammar.
#[derive(Clone, Debug)]
pub(super) struct Productions {
    terminals: Terminals,
    sentences: IndexSet<Box<[TokenOrConcept]>, FxBuildHasher>,
    concepts: IndexVec<ConceptIndex, Vec<Vec<TokenOrConcept>>>,
}

/// The concepts in terms of the text's units.
pub(super) struct Thesaurus<'a> {
    text: &'a Text<'a>,
    hierarchy: &'a Hierarchy,
    /// The unit of each member.
    units: &'a IndexVec<MemberId, Unit>,
    /// The lowest concept of each unit.
    lowest: IndexVec<Unit, Option<ConceptIndex>>,
}

impl<'a> Thesaurus<'a> {
    pub(super) fn new(
        text: &'a Text,
        hierarchy: &'a Hierarchy,
        units: &'a IndexVec<MemberId, Unit>,
    ) -> Self {
        let mut lowest = index_vec![None; text.unit_count()];
        units.iter().zip(&hierarchy.lowest).for_each(|(&unit, &leaf)| lowest[unit] = leaf);
        Self { text, hierarchy, units, lowest }
    }

    pub(super) fn lowest_concept(&self, unit: Unit) -> Option<ConceptIndex> {
        self.lowest[unit]
    }

    /// The units of a sentence: those of `cut`, joined where several make a member of a concept.
    pub(super) fn parse(&self, cut: &Segmentation, sentence: usize) -> Vec<Unit> {
        let (mut units, mut rest) = (Vec::new(), self.text.sentence(sentence));
        while !rest.is_empty() {
            let fits = |&unit: &Unit| {
                self.lowest[unit].is_some()
                    && cut.window(rest.start, self.text.length(unit)).is_some()
            };
            let unit =
                self.text.units_at(rest.start).find(fits).unwrap_or(cut.unit_over(rest.start));
            units.push(unit);
            rest.start += self.text.length(unit);
        }
        units
    }

    fn tokens(&self, span: std::ops::Range<usize>) -> impl Iterator<Item = TokenOrConcept> + use<> {
        self.text.terminals_at(span).into_iter().map(TokenOrConcept::Token)
    }

    /// Phrases that differ only in one part, which is a member of some concept, by the tokens
    /// around that part. Each phrase comes with the lowest concept of its part.
    fn frames(
        &self,
    ) -> IndexMap<[Vec<TokenOrConcept>; 2], Vec<(MemberId, ConceptIndex)>, FxBuildHasher> {
        let mut frames = IndexMap::<_, Vec<_>, _>::default();
        for (member, &unit) in self.units.iter_enumerated() {
            let span = self.text.span(unit);
            for at in span.clone().filter(|_| self.lowest[unit].is_some()) {
                for part in self.text.units_at(at).filter(|&part| part != unit) {
                    let end = at + self.text.length(part);
                    if let Some(leaf) = self.lowest[part].filter(|_| end <= span.end) {
                        let frame =
                            [span.start..at, end..span.end].map(|s| self.tokens(s).collect());
                        frames.entry(frame).or_default().push((member, leaf));
                    }
                }
            }
        }
        frames.retain(|_, instances| instances.len() >= MIN_INSTANCES);
        frames.sort_by_cached_key(|_, instances| Reverse(instances.len()));
        frames
    }

    /// The concept that best matches a set of units, given their lowest concepts, with its F1.
    fn best_match(
        &self,
        lowest: impl ExactSizeIterator<Item = Option<ConceptIndex>>,
    ) -> Option<(ConceptIndex, f32)> {
        let (size, mut shared) = (lowest.len(), BTreeMap::<ConceptIndex, usize>::new());
        for concept in lowest.flat_map(|leaf| self.hierarchy.lineage(leaf)) {
            *shared.entry(concept).or_default() += 1;
        }
        let f1 = |(concept, count): (ConceptIndex, usize)| {
            (concept, 2.0 * count as f32 / (size + self.hierarchy.members[concept].len()) as f32)
        };
        shared.into_iter().map(f1).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Productions {
    /// Each concept's rules: its children, its rules over other concepts, and its other members.
    pub(super) fn new(thesaurus: &Thesaurus) -> Self {
        let Thesaurus { text, hierarchy, units, .. } = thesaurus;
        let mut concepts = index_vec![Vec::new(); hierarchy.len()];
        for (child, parent) in hierarchy.parents.iter_enumerated() {
            parent
                .iter()
                .for_each(|&parent| concepts[parent].push(vec![TokenOrConcept::Concept(child)]));
        }
        let mut is_derived = index_vec![false; units.len()];
        for ([before, after], instances) in thesaurus.frames() {
            let filler = thesaurus.best_match(instances.iter().map(|&(_, leaf)| Some(leaf)));
            let Some((slot, SLOT_FIT..)) = filler else { continue };
            // Only its lowest concept may derive a phrase in place of listing it.
            let mut by_concept = BTreeMap::<ConceptIndex, Vec<MemberId>>::new();
            for (member, leaf) in instances {
                if let Some(head) = hierarchy.lowest[member]
                    && !is_derived[member]
                    && hierarchy.is_within(leaf, slot)
                {
                    by_concept.entry(head).or_default().push(member);
                }
            }
            for (head, points) in by_concept {
                if points.len() >= MIN_INSTANCES && !hierarchy.is_within(head, slot) {
                    concepts[head]
                        .push([&before[..], &[TokenOrConcept::Concept(slot)], &after].concat());
                    points.into_iter().for_each(|member| is_derived[member] = true);
                }
            }
        }
        for (member, &unit) in units.iter_enumerated().filter(|&(member, _)| !is_derived[member]) {
            if let Some(leaf) = hierarchy.lowest[member] {
                concepts[leaf].push(thesaurus.tokens(text.span(unit)).collect());
            }
        }
        Self { terminals: text.terminals.clone(), sentences: IndexSet::default(), concepts }
    }

    /// Adds a rule for a sentence, with each member of a concept replaced by that concept.
    pub(super) fn add_sentence(&mut self, thesaurus: &Thesaurus, units: &[Unit]) {
        let mut body = Vec::with_capacity(units.len());
        for &unit in units {
            match thesaurus.lowest_concept(unit) {
                Some(concept) => body.push(TokenOrConcept::Concept(concept)),
                None => body.extend(thesaurus.tokens(thesaurus.text.span(unit))),
            }
        }
        self.sentences.insert(body.into());
    }

    /// The grammar whose nonterminal `n + 1` is the concept with the `n`th of `names`.
    pub(super) fn grammar<'a>(&self, names: impl Iterator<Item = &'a str>) -> Grammar {
        let mut builder = GrammarBuilder::new(self.terminals.clone());
        let start = builder.nonterminal("sentence");
        let heads: IndexVec<ConceptIndex, _> = names.map(|name| builder.fresh(name)).collect();
        let sentences = self.sentences.iter().map(|body| (start, &body[..]));
        let definitions = (heads.iter().zip(&self.concepts))
            .flat_map(|(&head, bodies)| bodies.iter().map(move |body| (head, &body[..])));
        for (head, items) in sentences.chain(definitions) {
            let symbol = |&item: &TokenOrConcept| match item {
                TokenOrConcept::Token(terminal) => builder.class(RangeSet::single(terminal)),
                TokenOrConcept::Concept(concept) => heads[concept].into(),
            };
            let body: Vec<Symbol> = items.iter().map(symbol).collect();
            builder.add(head, body);
        }
        builder.build(start).expect("every symbol comes from this builder or its vocabulary")
    }
}
