//! Associations: concepts that share sentences more often than chance allows.
//!
//! If dogs go with barking, then so do poodles and, a little, all animals. Each link is put at the
//! level that explains the others: it must be stronger than what its ends inherit, and must not be
//! accounted for by the links below it.

use index_vec::index_vec;
use ndarray::Array2;

use super::hierarchy::{ConceptIndex, Hierarchy};

/// A longer sentence is taken in pieces of this many units.
const WINDOW: usize = 40;
/// How many times as often as by chance two concepts must meet.
const LIFT: f64 = 1.4;
/// The same, measured against what one of them inherits from its parent.
const LIFT_OVER_PARENT: f64 = 1.15;
/// A link must be among this many of the strongest at one of its ends.
const LINKS_PER_CONCEPT: usize = 6;

/// In how many sentences each pair of concepts meets.
pub(super) struct Cooccurrences<'a> {
    hierarchy: &'a Hierarchy,
    /// The upper triangle. The diagonal counts the sentences that have each concept.
    counts: Array2<u32>,
    sentences: f64,
}

impl<'a> Cooccurrences<'a> {
    pub(super) fn new(hierarchy: &'a Hierarchy) -> Self {
        Self { hierarchy, counts: Array2::zeros([hierarchy.len(); 2]), sentences: 0.0 }
    }

    /// Counts `copies` of a sentence, given the lowest concept of each of its units.
    pub(super) fn add(&mut self, sentence: &[Option<ConceptIndex>], copies: u32) {
        for window in sentence.chunks(WINDOW) {
            let mut present: Vec<ConceptIndex> =
                window.iter().flat_map(|&leaf| self.hierarchy.lineage(leaf)).collect();
            present.sort_unstable();
            present.dedup();
            for (index, &one) in present.iter().enumerate() {
                present[index..].iter().for_each(|&other| self.counts[cell(one, other)] += copies);
            }
            self.sentences += f64::from(copies);
        }
    }

    /// The links, weighted by normalised pointwise mutual information, best attested first.
    pub(super) fn associations(&self) -> Vec<(ConceptIndex, ConceptIndex, f64)> {
        let mut links = self.specific_links();
        links.sort_by(|&(a, b), &(c, d)| {
            self.table(c, d, None).g().total_cmp(&self.table(a, b, None).g())
        });
        let mut degrees = index_vec![0; self.hierarchy.len()];
        links.retain(|&(one, other)| {
            [one, other].into_iter().for_each(|end| degrees[end] += 1);
            degrees[one].min(degrees[other]) <= LINKS_PER_CONCEPT
        });
        // No test can tell anything of concepts that every sentence has, or of a few sentences.
        if links.is_empty() {
            let is_inseparable = |&(one, other): &(ConceptIndex, ConceptIndex)| {
                let table = self.table(one, other, None);
                table.both > 1.0 && table.both >= 0.9 * table.one.max(table.other)
            };
            links.extend(self.pairs().filter(is_inseparable));
        }
        links.into_iter().map(|(a, b)| (a, b, self.table(a, b, None).weight())).collect()
    }

    /// The pairs that meet, of which neither lies below the other.
    fn pairs(&self) -> impl Iterator<Item = (ConceptIndex, ConceptIndex)> {
        let pairs = self.counts.indexed_iter().filter(|&(_, &count)| count > 0);
        pairs.map(|((one, other), _)| (one.into(), other.into())).filter(|&(one, other)| {
            !self.hierarchy.is_within(one, other) && !self.hierarchy.is_within(other, one)
        })
    }

    fn specific_links(&self) -> Vec<(ConceptIndex, ConceptIndex)> {
        let Hierarchy { parents, members, .. } = self.hierarchy;
        // About a 5% chance of one false link among all the pairs.
        let bar = 4.0 * (parents.len() as f64).ln() + 2.0;
        let is_above_parent = |one: ConceptIndex, other: ConceptIndex| {
            parents[one].is_none_or(|parent| {
                self.hierarchy.is_within(other, parent)
                    || self.table(one, other, Some(parent)).attracts(LIFT_OVER_PARENT, bar)
            })
        };
        let mut links: Vec<(ConceptIndex, ConceptIndex)> = (self.pairs())
            .filter(|&(one, other)| self.table(one, other, None).attracts(LIFT, bar))
            .filter(|&(one, other)| is_above_parent(one, other) && is_above_parent(other, one))
            .collect();

        // From the bottom up, each link takes its surplus of meetings from the pairs above it.
        links.sort_by_key(|&(one, other)| members[one].len() + members[other].len());
        let mut explained = Array2::<f32>::zeros(self.counts.dim());
        links.retain(|&(one, other)| {
            let table = self.table(one, other, None);
            let rest =
                Contingency { both: table.both - f64::from(explained[cell(one, other)]), ..table };
            if !rest.attracts(LIFT_OVER_PARENT, bar) {
                return false;
            }
            for upper in self.hierarchy.lineage(Some(one)) {
                for across in self.hierarchy.lineage(Some(other)) {
                    explained[cell(upper, across)] += (rest.both - rest.expected()) as f32;
                }
            }
            true
        });
        links
    }

    /// The table of two concepts over all sentences, or over those with an ancestor of `one`.
    fn table(
        &self,
        one: ConceptIndex,
        other: ConceptIndex,
        ancestor: Option<ConceptIndex>,
    ) -> Contingency {
        debug_assert!(ancestor.is_none_or(|ancestor| self.hierarchy.is_within(one, ancestor)));
        let count = |a, b| f64::from(self.counts[cell(a, b)]);
        Contingency {
            both: count(one, other),
            one: count(one, one),
            other: count(ancestor.unwrap_or(other), other),
            all: ancestor.map_or(self.sentences, |ancestor| count(ancestor, ancestor)),
        }
    }
}

/// The place of a pair in an upper triangle.
fn cell(one: ConceptIndex, other: ConceptIndex) -> [usize; 2] {
    [one.min(other).index(), one.max(other).index()]
}

/// A contingency table of two events, by its margins.
#[derive(Clone, Copy)]
struct Contingency {
    both: f64,
    one: f64,
    other: f64,
    all: f64,
}

impl Contingency {
    fn expected(self) -> f64 {
        self.one * self.other / self.all
    }

    fn attracts(self, lift: f64, bar: f64) -> bool {
        self.both >= lift * self.expected() && self.g() >= bar
    }

    /// Dunning's log-likelihood ratio.
    fn g(self) -> f64 {
        let Self { both, one, other, all } = self;
        let sum = |counts: &[f64]| -> f64 { counts.iter().map(|&n| n * n.max(1e-9).ln()).sum() };
        let cells = sum(&[both, one - both, other - both, all - one - other + both, all]);
        2.0 * (cells - sum(&[one, all - one, other, all - other]))
    }

    /// From just above 0 for chance to 1 for never apart, to three places.
    fn weight(self) -> f64 {
        if self.both == self.all {
            return 1.0;
        }
        let weight = (self.both / self.expected()).ln() / (self.all / self.both).ln();
        (weight * 1e3).round().max(1.0) / 1e3
    }
}
