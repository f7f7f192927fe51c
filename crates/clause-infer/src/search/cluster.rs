//! Word classes, and their number, by the description length of a class bigram model.
//!
//! Words move between classes as in Kneser and Ney's exchange algorithm, and classes merge for as
//! long as that shortens the description.

use std::cmp::Reverse;

use cfg_core::run::Meter;
use rustc_hash::FxHashMap;

use super::code::log2_gamma;
use super::lexicon::Lexicon;
use super::text::Text;

/// The classes to begin with. One more, the last, is the edge of a sentence.
const CLASSES: usize = 127;
const WIDTH: usize = CLASSES + 1;
const MAX_PASSES: usize = 6;
/// The count that every pair of classes starts with. It is small because most pairs never occur.
const PRIOR: f64 = 0.05;
/// The bits that a merge may lose for each token of the smaller class. In a large corpus even a
/// slight bias, such as dropping repeats leaves, would otherwise keep like words apart.
const TOLERANCE: f64 = 0.03;

/// Counts by class, without the zeros.
type Sparse = Vec<(usize, u32)>;

/// The classes of the text's units. A run that is told to stop gets those found so far.
pub(super) fn cluster(text: &Text, meter: &Meter) -> Lexicon {
    let mut model = Model::new(text);
    // Merging as the classes form would fix early mistakes, so words first settle.
    while meter.check().is_ok() {
        for _ in 0..MAX_PASSES {
            meter.report("clustering", model.live().count());
            if meter.check().is_err() || model.exchange() * 200 < text.counts.len() {
                break;
            }
        }
        // Words move again whenever a third of the classes have gone.
        let allowed = model.live().count().div_ceil(3);
        if (0..allowed).take_while(|_| model.merge_best()).count() == 0 {
            break;
        }
    }
    Lexicon::new(model.class_of[..text.counts.len()].iter().copied())
}

/// What a word, or a whole class, adds to the class that holds it.
struct Profile {
    before: Sparse,
    after: Sparse,
    /// How often it follows itself.
    loops: u32,
    tokens: u32,
    words: u32,
}

struct Model<'a> {
    counts: &'a [u32],
    /// The words, most frequent first.
    order: Vec<usize>,
    /// The counted words before and after each word.
    neighbours: Vec<[Vec<(u32, u32)>; 2]>,
    /// The class of each word, and then of the edge.
    class_of: Vec<usize>,
    bigrams: Vec<[u32; WIDTH]>,
    tokens: [u32; WIDTH],
    words: [u32; WIDTH],
    /// What a bigram's count saves, for the small counts that most have.
    savings: Vec<f64>,
}

impl<'a> Model<'a> {
    fn new(text: &'a Text) -> Self {
        let edge = text.counts.len();
        let mut pairs = FxHashMap::<(u32, u32), u32>::default();
        for sentence in &text.sentences {
            let firsts = std::iter::once(edge as u32).chain(sentence.iter().copied());
            for pair in firsts.zip(sentence.iter().copied().chain([edge as u32])) {
                *pairs.entry(pair).or_default() += 1;
            }
        }
        let mut order: Vec<usize> = (0..edge).collect();
        order.sort_by_key(|&word| Reverse(text.counts[word]));
        let mut model = Self {
            counts: &text.counts,
            order: Vec::new(),
            neighbours: vec![Default::default(); edge + 1],
            class_of: vec![CLASSES; edge + 1],
            bigrams: vec![[0; WIDTH]; WIDTH],
            tokens: [0; WIDTH],
            words: [0; WIDTH],
            savings: (0..1 << 14)
                .map(|n| log2_gamma(f64::from(n) + PRIOR) - log2_gamma(PRIOR))
                .collect(),
        };
        for (rank, &word) in order.iter().enumerate() {
            let class = rank.min(CLASSES - 1);
            model.class_of[word] = class;
            model.tokens[class] += text.counts[word];
            model.words[class] += 1;
        }
        for ((first, second), count) in pairs {
            model.neighbours[second as usize][0].push((first, count));
            model.neighbours[first as usize][1].push((second, count));
            model.bigrams[model.class_of[first as usize]][model.class_of[second as usize]] += count;
        }
        Self { order, ..model }
    }

    fn live(&self) -> impl Iterator<Item = usize> {
        (0..CLASSES).filter(|&class| self.words[class] > 0)
    }

    /// Moves each word to its best class, and counts those that change.
    fn exchange(&mut self) -> usize {
        let live: Vec<usize> = self.live().collect();
        let mut own_bits = [0.0; WIDTH];
        let mut moved = 0;
        let bits = |model: &Self, class: usize| {
            model.class_bits(model.tokens[class], model.words[class], live.len())
        };
        live.iter().for_each(|&class| own_bits[class] = bits(self, class));
        for rank in 0..self.order.len() {
            let word = self.order[rank];
            let (profile, old) = (self.word_profile(word), self.class_of[word]);
            self.shift(&profile, old, u32::wrapping_sub);
            own_bits[old] = bits(self, old);
            let costs =
                live.iter().map(|&to| (self.cost(&profile, to, live.len()) - own_bits[to], to));
            let new = costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(old, |(_, class)| class);
            self.shift(&profile, new, u32::wrapping_add);
            own_bits[new] = bits(self, new);
            self.class_of[word] = new;
            moved += usize::from(new != old);
        }
        moved
    }

    /// Merges the two classes for which that pays most, if it pays for any.
    fn merge_best(&mut self) -> bool {
        let live: Vec<usize> = self.live().collect();
        let mut best = None;
        let mut least = 0.0;
        for &gone in &live {
            let profile = self.class_profile(gone);
            self.shift(&profile, gone, u32::wrapping_sub);
            let apart = self.cost(&profile, gone, live.len());
            for &kept in live.iter().filter(|&&kept| kept < gone) {
                let (tokens, words) = (self.tokens[kept], self.words[kept]);
                let together = self.cost(&profile, kept, live.len())
                    - self.class_bits(tokens, words, live.len());
                let tolerance = TOLERANCE * f64::from(tokens.min(profile.tokens));
                let change = together - apart - tolerance;
                if change < least {
                    (least, best) = (change, Some((kept, gone)));
                }
            }
            self.shift(&profile, gone, u32::wrapping_add);
        }
        let Some((kept, gone)) = best else { return false };
        let profile = self.class_profile(gone);
        self.shift(&profile, gone, u32::wrapping_sub);
        self.shift(&profile, kept, u32::wrapping_add);
        self.class_of.iter_mut().filter(|class| **class == gone).for_each(|class| *class = kept);
        true
    }

    fn word_profile(&self, word: usize) -> Profile {
        let mut loops = 0;
        let [before, after] = self.neighbours[word].each_ref().map(|neighbours| {
            let mut counts = [0; WIDTH];
            for &(other, count) in neighbours {
                if other as usize == word {
                    loops = count;
                } else {
                    counts[self.class_of[other as usize]] += count;
                }
            }
            counts.into_iter().enumerate().filter(|&(_, count)| count > 0).collect()
        });
        Profile { before, after, loops, tokens: self.counts[word], words: 1 }
    }

    fn class_profile(&self, class: usize) -> Profile {
        let is_other = |&(other, count): &(usize, u32)| other != class && count > 0;
        Profile {
            before: self
                .bigrams
                .iter()
                .map(|row| row[class])
                .enumerate()
                .filter(is_other)
                .collect(),
            after: self.bigrams[class].into_iter().enumerate().filter(is_other).collect(),
            loops: self.bigrams[class][class],
            tokens: self.tokens[class],
            words: self.words[class],
        }
    }

    /// Adds a profile to a class, or takes it away.
    fn shift(&mut self, profile: &Profile, class: usize, operation: fn(u32, u32) -> u32) {
        let change = |total: &mut u32, count| *total = operation(*total, count);
        profile
            .before
            .iter()
            .for_each(|&(other, count)| change(&mut self.bigrams[other][class], count));
        profile
            .after
            .iter()
            .for_each(|&(other, count)| change(&mut self.bigrams[class][other], count));
        change(&mut self.bigrams[class][class], profile.loops);
        change(&mut self.tokens[class], profile.tokens);
        change(&mut self.words[class], profile.words);
    }

    /// The bits of `class` with `profile` added to it, less what the new bigrams save.
    fn cost(&self, profile: &Profile, class: usize, classes: usize) -> f64 {
        let saving = |count: u32| match self.savings.get(count as usize) {
            Some(&known) => known,
            None => log2_gamma(f64::from(count) + PRIOR) - log2_gamma(PRIOR),
        };
        let (mut saved, mut loops) = (0.0, profile.loops);
        let before =
            profile.before.iter().map(|&(other, count)| (other, self.bigrams[other][class], count));
        let after =
            profile.after.iter().map(|&(other, count)| (other, self.bigrams[class][other], count));
        for (other, old, count) in before.chain(after) {
            if other == class {
                loops += count;
            } else {
                saved += saving(old + count) - saving(old);
            }
        }
        let old = self.bigrams[class][class];
        saved += saving(old + loops) - saving(old);
        self.class_bits(
            self.tokens[class] + profile.tokens,
            self.words[class] + profile.words,
            classes,
        ) - saved
    }

    /// The part of the description that depends only on a class's size: the denominators of the
    /// adaptive codes for its successors and its words, and a Chinese restaurant prior.
    fn class_bits(&self, tokens: u32, words: u32, classes: usize) -> f64 {
        if words == 0 {
            return 0.0;
        }
        let (tokens, words) = (f64::from(tokens), f64::from(words));
        let priors = (classes + 1) as f64 * PRIOR;
        log2_gamma(tokens + priors) - log2_gamma(priors) + log2_gamma(tokens + words)
            - 2.0 * log2_gamma(words)
    }
}
