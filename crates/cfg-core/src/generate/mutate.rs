//! Mutation and crossover on trees, after Aschermann et al., "Nautilus: fishing for deep bugs
//! with grammars" (2019).
//!
//! Each operator puts a word of some nonterminal in the place of another word of the same one, so
//! the result is a sentence. It is parsed all the same if a lexer or a condition might object.

use std::ops::Range;

use super::choices::{Choices, RandomChoices};
use super::derivation::Plan;
use super::members::running_sums;
use super::parsed::{ParsedText, Phrase};
use super::sampler::{MAX_LENGTH, SampleError, Sampler};
use crate::conditions::Condition;
use crate::grammar::Grammar;
use crate::parse::{Node, ParseError};

/// How many edits may fail, or change nothing, before a text counts as having no variation.
const ATTEMPTS: usize = 64;
/// The most terminals that a new subtree has beyond its shortest.
const MAX_GROWTH: u64 = 64;

/// Changes sentences into other sentences. It can be shared between threads, and its results
/// depend only on its arguments.
///
/// ```
/// use cfg_core::generate::Mutator;
/// use cfg_core::{Grammar, Parser};
///
/// let grammar: Grammar = "sum ::= [0-9]+ | '(' sum '+' sum ')'".parse()?;
/// let (mutator, parser) = (Mutator::new(&grammar)?, Parser::new(&grammar));
/// for text in mutator.variations(["(1+(2+3))", "(40+50)"], 7)?.take(20) {
///     assert!(parser.accepts(&text)?);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mutator {
    sampler: Sampler,
    /// The most bytes in a result.
    max_bytes: usize,
}

/// An input that should have been a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("input {index} is not a sentence: {source}")]
#[non_exhaustive]
pub struct SeedError {
    /// Its place among the inputs, from zero.
    pub index: usize,
    /// Why it has no tree.
    pub source: ParseError,
}

/// A sentence that is ready to be changed many times.
struct Parent {
    parsed: ParsedText,
    obeyed: Vec<Condition>,
    /// The running sums of its nodes' weights.
    sums: Vec<f32>,
}

/// New subtrees follow the sampler's weights.
impl From<Sampler> for Mutator {
    fn from(sampler: Sampler) -> Self {
        Self { sampler, max_bytes: usize::MAX }
    }
}

impl Mutator {
    /// A mutator of the sentences of `grammar`.
    ///
    /// # Errors
    /// As for [`Sampler::new`].
    pub fn new(grammar: &Grammar) -> Result<Self, SampleError> {
        Sampler::new(grammar, 0).map(Self::from)
    }

    /// Gives no result of more than `bytes` bytes.
    #[must_use]
    pub fn max_size(self, bytes: usize) -> Self {
        Self { max_bytes: bytes, ..self }
    }

    /// A sentence that differs from `text` in one subtree, or `None` if it finds none. The
    /// subtree is made anew, wrapped, unwrapped, nested in itself, or copied from elsewhere.
    ///
    /// # Errors
    /// If `text` is not a sentence.
    pub fn mutate(&self, text: &str, seed: u64) -> Result<Option<String>, ParseError> {
        Ok(self.vary(&self.parent(text)?, None, self.max_bytes, &mut RandomChoices::new(seed)))
    }

    /// `text` with a subtree of `donor` in the place of one of its own, or `None` if none fits.
    ///
    /// # Errors
    /// If either is not a sentence.
    pub fn crossover(
        &self,
        text: &str,
        donor: &str,
        seed: u64,
    ) -> Result<Option<String>, ParseError> {
        let (parent, donor) = (self.parent(text)?, self.sampler.generator.parse(donor.to_owned())?);
        Ok(self.vary(&parent, Some(&donor), self.max_bytes, &mut RandomChoices::new(seed)))
    }

    /// Mutations and crossovers of `seeds`, which end only if there seem to be none.
    ///
    /// # Errors
    /// If a seed is not a sentence.
    pub fn variations(
        &self,
        seeds: impl IntoIterator<Item: AsRef<str>>,
        seed: u64,
    ) -> Result<impl Iterator<Item = String>, SeedError> {
        let parent = |(index, text): (usize, &str)| {
            self.parent(text).map_err(|source| SeedError { index, source })
        };
        let parents =
            seeds.into_iter().enumerate().map(|(index, text)| parent((index, text.as_ref())));
        let (parents, mut random) =
            (parents.collect::<Result<Vec<Parent>, _>>()?, RandomChoices::new(seed));
        Ok(std::iter::from_fn(move || {
            (0..ATTEMPTS * parents.len().min(16)).find_map(|_| {
                let [parent, donor] = [(); 2].map(|()| &parents[random.below(parents.len())]);
                let donor = random.one_in(3).then_some(&donor.parsed);
                self.vary(parent, donor, self.max_bytes, &mut random)
            })
        }))
    }

    /// Mutates `data[..size]` within `max_size` bytes and returns the new size, as libFuzzer's
    /// `fuzz_mutator!` asks. What is not a sentence is replaced by a random one.
    pub fn mutate_in_place(
        &self,
        data: &mut [u8],
        size: usize,
        max_size: usize,
        seed: u32,
    ) -> usize {
        let (most, mut random) = (max_size.min(data.len()), RandomChoices::new(seed.into()));
        let parent = data.get(..size).and_then(|bytes| self.parent_of_bytes(bytes));
        let text = parent.and_then(|parent| self.vary(&parent, None, most, &mut random));
        let text = text.or_else(|| self.sampler.clone().reseed(seed.into()).text().ok());
        self.write(text, &mut data[..most]).unwrap_or(size.min(most))
    }

    /// Writes a crossover of two inputs to `out` and returns its size, as libFuzzer's
    /// `fuzz_crossover!` asks. That is 0 if there is none.
    pub fn crossover_into(&self, first: &[u8], second: &[u8], out: &mut [u8], seed: u32) -> usize {
        let text = self.parent_of_bytes(first).and_then(|parent| {
            let donor = self.parent_of_bytes(second)?.parsed;
            self.vary(&parent, Some(&donor), out.len(), &mut RandomChoices::new(seed.into()))
        });
        self.write(text, out).unwrap_or(0)
    }

    fn write(&self, text: Option<String>, out: &mut [u8]) -> Option<usize> {
        let bytes = self.sampler.grammar().terminals().kind().encode(&text?);
        out.get_mut(..bytes.len())?.copy_from_slice(&bytes);
        Some(bytes.len())
    }

    fn parent_of_bytes(&self, bytes: &[u8]) -> Option<Parent> {
        self.parent(&self.sampler.grammar().terminals().kind().decode(bytes).ok()?).ok()
    }

    /// Most nodes of a tree over characters are letters and spaces, so the more often a
    /// nonterminal occurs, the less each of its nodes weighs.
    fn parent(&self, text: &str) -> Result<Parent, ParseError> {
        let generator = &self.sampler.generator;
        let parsed = generator.parse(text.to_owned())?;
        let mut counts = vec![0.0_f32; generator.tables.heads.len()];
        parsed.tree.nodes().filter_map(Node::nonterminal).for_each(|n| counts[n.index()] += 1.0);
        let weight = |node: Node| {
            node.nonterminal().map_or(0.0, |n| {
                let scale = if generator.tables.heads[n.index()].is_spacing { 0.1 } else { 1.0 };
                scale / counts[n.index()].sqrt()
            })
        };
        let sums = running_sums(parsed.tree.nodes().map(weight)).collect();
        Ok(Parent { obeyed: parsed.obeyed(generator), parsed, sums })
    }

    /// A random mutation of `parent`, or a crossover with `donor`, of at most `most` bytes.
    fn vary(
        &self,
        parent: &Parent,
        donor: Option<&ParsedText>,
        most: usize,
        random: &mut RandomChoices,
    ) -> Option<String> {
        let most = most.min(self.max_bytes);
        (0..ATTEMPTS).find_map(|_| {
            let parsed = &parent.parsed;
            let node = parsed.tree.node(random.weighted(&parent.sums));
            let (span, fresh);
            let phrases: Vec<Phrase> = match (donor, random.below(8)) {
                // A new subtree.
                (None, 0..=2) => {
                    fresh = self.fresh(parsed, node, random)?;
                    vec![fresh.whole()]
                }
                // The old subtree inside a new one.
                (None, 3 | 4) => {
                    fresh = self.fresh(parsed, node, random)?;
                    let (whole, hole) =
                        (fresh.whole().1, same_nonterminal_below(fresh.tree.root(), node, random)?);
                    vec![
                        (&fresh, 0..hole.start),
                        (parsed, node.positions()),
                        (&fresh, hole.end..whole.end),
                    ]
                }
                // A descendant in its place.
                (None, 5) => vec![(parsed, same_nonterminal_below(node, node, random)?)],
                // What stands around a descendant, repeated.
                (None, 6) => {
                    span = node.positions();
                    let (core, times) =
                        (same_nonterminal_below(node, node, random)?, 2 << random.below(4));
                    let sides = [span.start..core.start, core.clone(), core.end..span.end];
                    let [left, core, right] = sides.map(|leaves| (parsed, leaves));
                    (span.len() * times <= MAX_LENGTH as usize).then_some(())?;
                    [vec![left; times], vec![core], vec![right; times]].concat()
                }
                // A subtree from elsewhere.
                _ => {
                    let donor = donor.unwrap_or(parsed);
                    vec![(donor, same_nonterminal_below(donor.tree.root(), node, random)?)]
                }
            };
            self.accept(parent, &(parsed, node.positions()), &phrases, most)
        })
    }

    /// A new word for `node`, mostly about as long as its own.
    fn fresh(
        &self,
        parent: &ParsedText,
        node: Node,
        random: &mut RandomChoices,
    ) -> Option<ParsedText> {
        let generator = &self.sampler.generator;
        let is_above = |other: &Node| other.after() > node.index();
        let needs_ancestors = !generator.grammar.conditions().is_empty();
        let before = parent.tree.nodes().take(if needs_ancestors { node.index() } else { 0 });
        let ancestors = Vec::from_iter(before.filter(is_above).filter_map(Node::nonterminal));
        let usual = (parent.bytes_of(&node.positions()).len() as u64 + 8).min(MAX_GROWTH);
        let budget = random.rng.u64(0..=usual);
        random.set_budget(budget);
        let plan = Plan { ancestors: &ancestors, ..Plan::new(node.nonterminal()?, MAX_GROWTH) };
        generator.phrase(generator.styled(plan, random), random)
    }

    /// The text with `phrases` in the place of `cut`, if it is a new sentence of at most `most`
    /// bytes.
    fn accept(
        &self,
        parent: &Parent,
        cut: &Phrase,
        phrases: &[Phrase],
        most: usize,
    ) -> Option<String> {
        let generator = &self.sampler.generator;
        let is_good = |text: &String| {
            generator.grammar.terminals().kind().encode(text).len() <= most
                && (generator.is_context_free() || generator.admits(text, &parent.obeyed))
        };
        let spliced =
            Some(generator.splice(cut, phrases)).filter(|text| *text != parent.parsed.text)?;
        Some(spliced).filter(is_good).or_else(|| generator.reprint(cut, phrases).filter(is_good))
    }
}

/// The leaves of a random node below `top` that has the nonterminal of `like`.
fn same_nonterminal_below(
    top: Node,
    like: Node,
    random: &mut RandomChoices,
) -> Option<Range<usize>> {
    let mut found = top.descendants().skip(1).filter(|node| node.label() == like.label());
    let count = found.clone().count();
    found.nth(random.below(count.max(1))).map(Node::positions)
}
