//! The content words of each ground entry, by which pairs of entries are found and ranked.

use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::graph::Graph;
use super::ids::{EntryId, SchemaId, TermId, WordId};

/// The words of each entry's predicate and terms.
pub(super) struct Vocabulary(IndexVec<EntryId, Words>);

struct Words {
    /// Sorted, and each once.
    all: SmallVec<[WordId; 6]>,
    /// A Bloom filter of them, which refutes most inclusions at once.
    filter: u64,
}

impl Vocabulary {
    pub(super) fn of(graph: &Graph) -> Self {
        let mut ids = IndexSet::<String, FxBuildHasher>::default();
        let mut intern = |word: &str| WordId::new(ids.insert_full(word.to_lowercase()).0);
        let of_terms = graph.terms.iter().map(|term| {
            // Articles would make all descriptions look alike.
            let (first, rest) = term.text.split_once(' ').unwrap_or(("", &term.text));
            let name = first.starts_with(char::is_uppercase).then_some(first);
            rest.split(' ').chain(name).map(&mut intern).collect()
        });
        let of_terms: IndexVec<TermId, Vec<_>> = of_terms.collect();
        let of_schemata = graph.schemata.all.iter();
        let of_schemata: IndexVec<SchemaId, Vec<_>> = of_schemata
            .map(|schema| schema.words.iter().map(|word| intern(word)).collect())
            .collect();
        let of_entries = graph.entries.iter().map(|entry| {
            let of_arguments = entry.arguments.iter().flat_map(|&term| &of_terms[term]);
            let mut all: SmallVec<[WordId; 6]> =
                of_schemata[entry.schema].iter().chain(of_arguments).copied().collect();
            all.sort_unstable();
            all.dedup();
            let filter = all.iter().fold(0, |filter, word| filter | 1 << (word.raw() % u64::BITS));
            Words { all, filter }
        });
        Self(of_entries.collect())
    }

    pub(super) fn words(&self, entry: EntryId) -> &[WordId] {
        &self.0[entry].all
    }

    /// Whether `longer` has every word of `shorter`.
    pub(super) fn includes(&self, longer: EntryId, shorter: EntryId) -> bool {
        self.0[shorter].filter & !self.0[longer].filter == 0
            && self.shared(shorter, longer) == self.words(shorter).len()
    }

    /// The [`dice`] coefficient of the words of two entries.
    pub(super) fn overlap(&self, first: EntryId, second: EntryId) -> usize {
        dice(self.shared(first, second), self.words(first).len() + self.words(second).len())
    }

    fn shared(&self, first: EntryId, second: EntryId) -> usize {
        self.words(first).iter().filter(|word| self.words(second).contains(word)).count()
    }
}

/// Dice's coefficient, in thousandths, of two sets whose sizes add up to `total`.
pub(super) fn dice(shared: usize, total: usize) -> usize {
    debug_assert!(2 * shared <= total, "what is shared is in both sets");
    2000 * shared / total.max(1)
}
