//! What words that stand side by side show.
//!
//! Of two adjacent words, at least one is nearly always a keyword: `return x`, `int n`. So the
//! keywords cover the edges of the graph of adjacent words. A greedy cover gives the first guess.

use std::collections::{BTreeSet, BinaryHeap};

use index_vec::index_vec;
use rustc_hash::FxHashSet;

use super::MAX_KEYWORDS;
use super::words::{Feature, WordId, Words};
use crate::syntax::lexical::Family;
use crate::syntax::tally::{Tallies, counts};

/// The most keywords that are taken on the evidence of one example. If there are more, names do
/// stand together in this language, and none is taken.
const MAX_GUESSES: usize = 80;
/// The cover ends at a word of less merit. A plain word that is always beside one other has about
/// 1.
const MIN_MERIT: f64 = 0.15;

impl Words {
    /// A greedy vertex cover of the words that stand side by side on a line.
    pub(super) fn cover(&self) -> BTreeSet<WordId> {
        let mut neighbours = index_vec![BTreeSet::new(); self.all.len()];
        // How often each word has a word or a literal on either side, and how often after it.
        let mut adjacent = index_vec![(0usize, 0usize); self.all.len()];
        for [before, own, after] in self.windows() {
            let Feature::Word(word) = own else { continue };
            let is_operand = |feature| matches!(feature, Feature::Word(_) | Feature::Literal(_));
            adjacent[word].0 += usize::from(is_operand(before) || is_operand(after));
            adjacent[word].1 += usize::from(is_operand(after));
            // A number is no keyword, so the word beside it must be.
            let is_edge = |side: &Feature| {
                matches!(side, Feature::Word(_) | Feature::Literal(Family::Number))
            };
            neighbours[word].extend([before, after].into_iter().filter(is_edge));
        }
        let merit = |word: WordId, degree: usize| {
            let share = |count: usize| count as f64 / self.all[word].uses as f64;
            let shape = if self.all[word].is_plain { 1.0 } else { 0.2 };
            let (either_side, after) = adjacent[word];
            degree as f64 * shape * share(either_side).powi(2) * (1.0 + 0.1 * share(after))
        };
        // Positive floats are ordered as their bits are.
        let entry = |word: WordId, degree: usize| {
            let merit = merit(word, degree);
            (merit >= MIN_MERIT).then_some((merit.to_bits(), word, degree))
        };
        let mut queue = BinaryHeap::from_iter(
            neighbours.iter_enumerated().filter_map(|(word, others)| entry(word, others.len())),
        );
        let (mut cover, mut guesses) = (BTreeSet::new(), Vec::new());
        while cover.len() + guesses.len() < MAX_KEYWORDS
            && let Some((_, word, degree)) = queue.pop()
        {
            // Merits only fall, so an entry that is still right is the greatest of all.
            if degree != neighbours[word].len() {
                debug_assert!(neighbours[word].len() < degree);
                queue.extend(entry(word, neighbours[word].len()));
                continue;
            }
            let others = std::mem::take(&mut neighbours[word]);
            if self.all[word].examples > 1 || others.len() > 2 {
                cover.insert(word);
            } else if self.all[word].is_plain {
                guesses.push(word);
            }
            for other in others {
                if let Feature::Word(other) = other {
                    neighbours[other].remove(&Feature::Word(word));
                }
            }
        }
        cover.extend(guesses.iter().filter(|_| guesses.len() <= MAX_GUESSES));
        cover
    }

    /// The words that only stand before keywords, where no word need stand, as `inline` does.
    pub(super) fn modifiers(&self, keywords: &BTreeSet<WordId>) -> Vec<WordId> {
        let pairs = FxHashSet::from_iter(self.windows());
        let mut uses = Tallies::default();
        for [before, own, after] in self.windows() {
            if let Feature::Word(word) = own {
                let is_keyword =
                    |feature| matches!(feature, Feature::Word(own) if keywords.contains(&own));
                let is_optional = matches!(before, Feature::LineBreak | Feature::Dedent)
                    || is_keyword(before) && pairs.contains(&[before, after]);
                uses.add(word, is_keyword(after) && is_optional);
            }
        }
        Vec::from_iter(uses.keys_with(1, 1.0))
    }

    /// The `keywords` that are really tags, such as `stat` in `struct stat st`, where two names do
    /// stand together. A keyword takes tags if an odd word and a name are seen to follow it.
    pub(super) fn tags(&self, keywords: &BTreeSet<WordId>) -> BTreeSet<WordId> {
        let threes = || {
            self.windows().filter_map(|three| match three {
                [Feature::Word(first), Feature::Word(second), third]
                    if keywords.contains(&first) =>
                {
                    Some((first, second, third))
                }
                _ => None,
            })
        };

        let odd = threes().filter(|&(_, tag, next)| {
            self.all[tag].is_odd() && matches!(next, Feature::Word(own) if !keywords.contains(&own))
        });
        let taggers = BTreeSet::from_iter(odd.map(|(tagger, ..)| tagger));
        let is_tag = |&(tagger, tag, _): &(WordId, WordId, Feature)| {
            taggers.contains(&tagger)
                && !taggers.contains(&tag)
                && 3 * self.all[tag].examples < self.all[tagger].examples
        };
        let mut tags = counts(threes().filter(is_tag).map(|(_, tag, _)| tag));
        tags.retain(|&tag, &mut uses| 4 * uses >= self.all[tag].uses);
        tags.into_keys().collect()
    }

    /// Whether many odd words stand before others, as types do where they are names.
    pub(super) fn has_named_types(&self) -> bool {
        let is_odd = |word: WordId| self.all[word].is_odd();
        let types = self.windows().filter_map(|two| match two {
            [Feature::Word(one), Feature::Word(next)] if is_odd(one) && is_odd(next) => Some(one),
            _ => None,
        });
        BTreeSet::from_iter(types).len() >= 8
    }
}
