//! What the practical learner knows. The modules beside this one are its operations.

use cfg_core::{Terminal, Terminals};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{Definition, START, WitnessedGrammar};
use super::tree::DiscriminationTree;
use crate::context::Context;
use crate::word::Word;

/// Learns a simple deterministic grammar by optimistic cuts.
///
/// A new rule comes from one shortest word, cut at every position. Each counterexample then adds
/// a rule, deletes a cut, splits a class or splits a nonterminal, so that every hypothesis is a
/// simple grammar. [`learn`](crate::learn()) drives it from seeds and an oracle alone.
#[derive(Clone, Debug)]
pub struct PracticalLearner {
    pub(super) rules: WitnessedGrammar,
    pub(super) tree: DiscriminationTree,
    /// How many nonterminals the start reaches.
    pub(super) size: usize,
    /// For the start of a witness's remainder, the replacements that refuted a cut in it.
    pub(super) refutations: FxHashMap<Word, Vec<Word>>,
    /// The signatures of the rules that the alphabet has been tried on: a rule's letter with the
    /// kinds of its neighbours. One rule is tried for each signature, and the substitution tester
    /// carries what that shows to the others.
    pub(super) tried: FxHashSet<Word>,
    /// The pairs of neighbouring letters in the seeds, if there are seeds.
    pub(super) bigrams: Option<FxHashSet<[Terminal; 2]>>,
}

impl PracticalLearner {
    /// A learner whose hypothesis is the empty language over `terminals`.
    pub fn new(terminals: impl Into<Terminals>) -> Self {
        let mut tree = DiscriminationTree::new();
        tree.occupy(DiscriminationTree::root(true), START);
        let start = Definition::new(
            Context { marked: true, ..Context::default() },
            DiscriminationTree::root(true),
        );
        Self {
            rules: WitnessedGrammar::new(terminals.into(), start),
            tree,
            size: 1,
            refutations: FxHashMap::default(),
            tried: FxHashSet::default(),
            bigrams: None,
        }
    }

    /// A learner that takes it from `seeds` which letters can meet inside a keyword.
    pub(super) fn from_seeds(terminals: Terminals, seeds: &[Word]) -> Self {
        let bigrams = seeds.iter().flat_map(|seed| seed.array_windows()).copied().collect();
        Self { bigrams: Some(bigrams), ..Self::new(terminals) }
    }
}
