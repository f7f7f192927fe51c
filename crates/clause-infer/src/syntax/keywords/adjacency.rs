//! What words that stand side by side show.

use std::collections::{BTreeMap, BTreeSet};

use super::MAX_KEYWORDS;
use super::words::{Feature, Words};
use crate::syntax::lexical::Family;
use crate::syntax::tally::Tallies;

/// The most keywords that rest on one pair of words each. More mean that names do stand together.
const MAX_GUESSES: usize = 80;

impl Words {
    /// A greedy vertex cover of the words that stand side by side on a line.
    pub(super) fn cover(&self) -> BTreeSet<usize> {
        let mut neighbours = BTreeMap::<usize, BTreeSet<usize>>::new();
        // How often each word has a word or a literal beside it, and how often it is the first of two.
        let mut tallies = vec![(0usize, 0usize); self.spellings.len()];
        for (_, sequence) in &self.sequences {
            for three in sequence.windows(3) {
                let Feature::Word(word) = three[1] else { continue };
                let is_operand =
                    |feature| matches!(feature, Feature::Word(_) | Feature::Literal(_));
                tallies[word].0 += usize::from(is_operand(three[0]) || is_operand(three[2]));
                tallies[word].1 += usize::from(is_operand(three[2]));
                for side in [three[0], three[2]] {
                    match side {
                        Feature::Word(other) => neighbours.entry(word).or_default().insert(other),
                        // A number is no keyword, so the word beside it must be.
                        Feature::Literal(Family::Number) => {
                            neighbours.entry(word).or_default().insert(usize::MAX)
                        }
                        _ => false,
                    };
                }
            }
        }
        let merit = |word: usize, degree: usize| {
            let share = |count: usize| count as f64 / self.counts[word].1 as f64;
            let shape = if self.is_plain(word) { 1.0 } else { 0.2 };
            degree as f64
                * shape
                * share(tallies[word].0).powi(2)
                * (1.0 + 0.1 * share(tallies[word].1))
        };
        let (mut cover, mut guesses) = (BTreeSet::new(), Vec::new());
        while cover.len() + guesses.len() < MAX_KEYWORDS {
            let merits = neighbours.iter().map(|(&word, others)| (word, merit(word, others.len())));
            let Some((word, merit)) = merits.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            if merit < 0.15 {
                break;
            }
            let others = neighbours.remove(&word).unwrap_or_default();
            if self.counts[word].0 > 1 || others.len() > 2 {
                cover.insert(word);
            } else if self.is_plain(word) {
                guesses.push(word);
            }
            for other in others {
                if let Some(theirs) = neighbours.get_mut(&other) {
                    theirs.remove(&word);
                }
            }
        }
        cover.extend(guesses.iter().filter(|_| guesses.len() <= MAX_GUESSES));
        cover
    }

    /// The words that only stand before keywords, where no word need stand, as `inline` does.
    pub(super) fn modifiers(&self, keywords: &BTreeSet<usize>) -> Vec<usize> {
        let symbols = || self.sequences.iter().map(|(_, sequence)| sequence);
        let pairs = BTreeSet::from_iter(symbols().flat_map(|sequence| sequence.windows(2)));
        let mut uses = Tallies::default();
        for three in symbols().flat_map(|sequence| sequence.windows(3)) {
            if let [before, Feature::Word(word), after] = *three {
                let is_keyword =
                    |feature| matches!(feature, Feature::Word(own) if keywords.contains(&own));
                let is_optional = matches!(before, Feature::LineBreak | Feature::Dedent)
                    || is_keyword(before) && pairs.contains(&[before, after][..]);
                uses.add(word, is_keyword(after) && is_optional);
            }
        }
        Vec::from_iter(uses.keys_with(1, 1.0))
    }

    /// In `struct stat st` two names do stand together. Odd words show which keywords take such tags.
    pub(super) fn tags(&self, keywords: &BTreeSet<usize>) -> BTreeSet<usize> {
        let threes = || {
            let windows = self.sequences.iter().flat_map(|(_, sequence)| sequence.windows(3));
            windows.filter_map(|three| match *three {
                [Feature::Word(first), Feature::Word(second), third]
                    if keywords.contains(&first) =>
                {
                    Some((first, second, third))
                }
                _ => None,
            })
        };
        let is_odd = |word: usize| !self.is_plain(word) && self.spellings[word].len() > 2;
        let odd = threes().filter(|&(_, tag, next)| {
            is_odd(tag) && matches!(next, Feature::Word(own) if !keywords.contains(&own))
        });
        let taggers = BTreeSet::from_iter(odd.map(|(tagger, ..)| tagger));
        let is_tag = |&(tagger, tag, _): &(usize, usize, Feature)| {
            taggers.contains(&tagger)
                && !taggers.contains(&tag)
                && 3 * self.counts[tag].0 < self.counts[tagger].0
        };
        let mut uses = Tallies::default();
        threes().filter(is_tag).for_each(|(_, tag, _)| uses.add(tag, true));
        uses.0
            .into_iter()
            .filter(|&(tag, own)| 4 * own.all >= self.counts[tag].1)
            .map(|(tag, _)| tag)
            .collect()
    }

    /// Whether many odd words stand before others, as types do where they are names.
    pub(super) fn has_named_types(&self) -> bool {
        let pairs = self.sequences.iter().flat_map(|(_, sequence)| sequence.windows(2));
        let is_camel = |word: usize| !self.is_plain(word) && self.spellings[word].len() > 2;
        let types = pairs.filter_map(|two| match *two {
            [Feature::Word(one), Feature::Word(next)] if is_camel(one) && is_camel(next) => {
                Some(one)
            }
            _ => None,
        });
        BTreeSet::from_iter(types).len() >= 8
    }
}
