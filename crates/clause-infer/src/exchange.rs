//! Word classes by the exchange algorithm of Kneser and Ney (1993).
//!
//! Each word in turn moves to the class in which a class bigram model describes the text best. No
//! move makes the description longer, so the passes converge. A move changes one row and one column
//! of the bigram counts, and is scored from the word's neighbours alone. What a count is worth is
//! left to a [`Criterion`].

use std::cmp::Reverse;

use index_vec::{IndexSlice, IndexVec, define_index_type, index_vec};
use ndarray::Array2;
use rayon::prelude::*;

define_index_type! {
    /// What is put in a class: a word, or a run of terminals that is treated as one.
    pub(crate) struct Unit = u32;
}

/// The number of a class, which is also its row in the tables of bigrams.
pub(crate) type Class = u8;

/// The word that stands before and after each sentence. It is alone in class zero.
pub(crate) const BOUNDARY: Unit = Unit::from_raw_unchecked(0);

/// The counts whose worth is kept in a table.
const TABULATED: i32 = 1 << 16;

/// The length of a description, as a sum over classes and over pairs of classes.
pub(crate) trait Criterion {
    /// Whether a word may move to a class that is empty.
    const FILLS_EMPTY_CLASSES: bool;

    /// What a pair of classes that occurs `count` times saves.
    fn pair_saving(count: i32) -> f64;

    /// What a class costs, given its tokens, its distinct words and the number of classes.
    fn class_cost(tokens: i32, words: i32, classes: usize) -> f64;
}

/// Words in classes, with the counts of a class bigram model.
pub(crate) struct Exchange<C> {
    pub(crate) class_of: IndexVec<Unit, Class>,
    /// How often the text has each word.
    pub(crate) uses: IndexVec<Unit, u32>,
    /// How often it has each class.
    pub(crate) tokens: Vec<i32>,
    /// How often the column's class follows the row's.
    pub(crate) bigrams: Array2<i32>,
    transposed: Array2<i32>,
    words: Vec<i32>,
    /// The words in use, commonest first.
    order: Vec<Unit>,
    /// The counted words before each word, and after it, sorted by that word.
    neighbours: [Vec<(Unit, Unit, i32)>; 2],
    savings: Vec<f64>,
    criterion: std::marker::PhantomData<C>,
}

/// What a word, or a whole class, adds to the class that holds it.
struct Profile {
    /// The counts by class of its neighbours on each side, without the zeros.
    sides: [Vec<(usize, i32)>; 2],
    /// How often it follows itself.
    loops: i32,
    tokens: i32,
    words: i32,
}

/// Gives each of the commonest words a class, and puts all others in the last.
pub(crate) fn by_frequency(
    counts: &IndexSlice<Unit, [usize]>,
    classes: usize,
) -> IndexVec<Unit, Class> {
    let mut order: Vec<Unit> = counts.indices().skip(1).collect();
    order.sort_by_key(|&word| Reverse(counts[word]));
    let mut class_of = index_vec![0; counts.len()];
    for (rank, word) in order.into_iter().enumerate() {
        class_of[word] = (rank + 1).min(classes - 1) as Class;
    }
    class_of
}

impl<C: Criterion> Exchange<C> {
    /// `text` starts and ends with a [`BOUNDARY`].
    pub(crate) fn new(text: &[Unit], class_of: IndexVec<Unit, Class>, classes: usize) -> Self {
        debug_assert!(text.first() == Some(&BOUNDARY) && text.last() == Some(&BOUNDARY));
        debug_assert!(class_of.iter().all(|&class| usize::from(class) < classes));
        let mut pairs: Vec<u64> = text
            .windows(2)
            .map(|two| u64::from(two[0].raw()) << 32 | u64::from(two[1].raw()))
            .collect();
        pairs.par_sort_unstable();
        let counted = pairs.chunk_by(|a, b| a == b).map(|run| {
            (Unit::from_raw((run[0] >> 32) as u32), Unit::from_raw(run[0] as u32), run.len() as i32)
        });
        let after: Vec<(Unit, Unit, i32)> = counted.collect();
        drop(pairs);
        let mut before: Vec<_> =
            after.iter().map(|&(first, second, count)| (second, first, count)).collect();
        before.par_sort_unstable();

        let (mut uses, mut bigrams) =
            (index_vec![0; class_of.len()], Array2::zeros((classes, classes)));
        for &(first, second, count) in &after {
            uses[second] += count as u32;
            bigrams[[first, second].map(|word| usize::from(class_of[word]))] += count;
        }
        let (mut tokens, mut words) = (vec![0; classes], vec![0; classes]);
        for (&class, &count) in class_of.iter().zip(&uses) {
            tokens[usize::from(class)] += count as i32;
            words[usize::from(class)] += i32::from(count > 0);
        }
        let mut order: Vec<Unit> = uses.indices().skip(1).filter(|&word| uses[word] > 0).collect();
        order.sort_by_key(|&word| Reverse(uses[word]));
        Self {
            class_of,
            uses,
            tokens,
            transposed: bigrams.t().as_standard_layout().into_owned(),
            bigrams,
            words,
            order,
            neighbours: [before, after],
            savings: (0..TABULATED.min(text.len() as i32)).map(C::pair_saving).collect(),
            criterion: std::marker::PhantomData,
        }
    }

    /// The classes that a word may move to.
    pub(crate) fn classes(&self) -> Vec<usize> {
        (1..self.words.len())
            .filter(|&class| C::FILLS_EMPTY_CLASSES || self.words[class] > 0)
            .collect()
    }

    /// Moves each word to its best class, and counts those that change.
    pub(crate) fn pass(&mut self) -> usize {
        let (classes, mut moved) = (self.classes(), 0);
        for rank in 0..self.order.len() {
            let word = self.order[rank];
            let (profile, old) = (self.word_profile(word), usize::from(self.class_of[word]));
            self.shift(&profile, old, -1);
            let costs = self.costs(&profile, &classes);
            let better =
                |best, &class: &usize| if costs[class] < costs[best] - 1e-6 { class } else { best };
            let new = classes.iter().fold(old, better);
            self.shift(&profile, new, 1);
            self.class_of[word] = new as Class;
            moved += usize::from(new != old);
        }
        debug_assert_eq!(self.bigrams.sum(), self.tokens.iter().sum::<i32>());
        moved
    }

    /// Merges the two classes for which that pays most, if it pays for any. A merge may lose
    /// `tolerance` for each token of the smaller class.
    pub(crate) fn merge_best(&mut self, tolerance: f64) -> bool {
        let (classes, mut best, mut least) = (self.classes(), None, 0.0);
        for &gone in &classes {
            let profile = self.class_profile(gone);
            self.shift(&profile, gone, -1);
            let costs = self.costs(&profile, &classes);
            for &kept in classes.iter().filter(|&&kept| kept < gone) {
                let allowance = tolerance * f64::from(self.tokens[kept].min(profile.tokens));
                let change = costs[kept] - costs[gone] - allowance;
                if change < least {
                    (least, best) = (change, Some((kept, gone)));
                }
            }
            self.shift(&profile, gone, 1);
        }
        let Some((kept, gone)) = best else { return false };
        let profile = self.class_profile(gone);
        self.shift(&profile, gone, -1);
        self.shift(&profile, kept, 1);
        self.class_of
            .iter_mut()
            .filter(|class| usize::from(**class) == gone)
            .for_each(|class| *class = kept as Class);
        true
    }

    fn word_profile(&self, word: Unit) -> Profile {
        let mut loops = 0;
        let sides = self.neighbours.each_ref().map(|side| {
            let start = side.partition_point(|&(own, ..)| own < word);
            let mut counts = vec![0; self.tokens.len()];
            for &(own, other, count) in side[start..].iter().take_while(|&&(own, ..)| own == word) {
                if own == other {
                    loops = count;
                } else {
                    counts[usize::from(self.class_of[other])] += count;
                }
            }
            counts.into_iter().enumerate().filter(|&(_, count)| count > 0).collect()
        });
        Profile { sides, loops, tokens: self.uses[word] as i32, words: 1 }
    }

    fn class_profile(&self, class: usize) -> Profile {
        let sides = [&self.transposed, &self.bigrams].map(|counts| {
            let row = counts.row(class).into_iter().copied().enumerate();
            row.filter(|&(other, count)| other != class && count > 0).collect()
        });
        Profile {
            sides,
            loops: self.bigrams[[class, class]],
            tokens: self.tokens[class],
            words: self.words[class],
        }
    }

    /// Puts a profile into `class`, or with a `sign` of -1 takes it out.
    fn shift(&mut self, profile: &Profile, class: usize, sign: i32) {
        let before = profile.sides[0].iter().map(|&(other, count)| (other, class, count));
        let after = profile.sides[1].iter().map(|&(other, count)| (class, other, count));
        for (first, second, count) in before.chain(after).chain([(class, class, profile.loops)]) {
            self.bigrams[[first, second]] += sign * count;
            self.transposed[[second, first]] += sign * count;
            debug_assert!(self.bigrams[[first, second]] >= 0);
        }
        self.tokens[class] += sign * profile.tokens;
        self.words[class] += sign * profile.words;
    }

    /// For each of `classes`, by its number, what it costs to put in a profile that is in none.
    fn costs(&self, profile: &Profile, classes: &[usize]) -> Vec<f64> {
        let saving = |count: i32| {
            self.savings.get(count as usize).copied().unwrap_or_else(|| C::pair_saving(count))
        };
        let growth = |count: i32, by: i32| saving(count + by) - saving(count);
        let mut costs = vec![0.0; self.tokens.len()];
        // A class's bigram with itself grows from both sides at once.
        let mut diagonal = vec![profile.loops; costs.len()];
        for (counts, side) in [&self.bigrams, &self.transposed].into_iter().zip(&profile.sides) {
            for &(neighbour, count) in side {
                let row = counts.row(neighbour);
                for (cost, &cell) in costs.iter_mut().zip(row.to_slice().unwrap_or_default()) {
                    *cost -= growth(cell, count);
                }
                costs[neighbour] += growth(row[neighbour], count);
                diagonal[neighbour] += count;
            }
        }
        for &class in classes {
            let (tokens, words) = (self.tokens[class], self.words[class]);
            costs[class] +=
                C::class_cost(tokens + profile.tokens, words + profile.words, classes.len())
                    - C::class_cost(tokens, words, classes.len())
                    - growth(self.bigrams[[class, class]], diagonal[class]);
        }
        costs
    }
}
