//! Chooses the answers that are worth asking for twice.
//!
//! Asking at random cannot find one wrong answer in five thousand. But a wrong answer that shapes
//! a grammar is an exception, such as a hole in a class, and exceptions stand out: against words
//! of the same shape, or against the words asked just before and after, which are its variants.

use std::hash::Hasher;

use cfg_core::Terminal;
use rustc_hash::{FxHashMap, FxHasher};

use super::memory::Memory;

/// How many queries on each side of a word count as its variants.
const WINDOW: usize = 4;
/// An answer is an outlier if at least this share of the similar words have the other answer.
const THRESHOLD: f64 = 0.5;

#[derive(Debug, Default)]
pub(super) struct Outliers {
    /// The [`shape`] of each remembered word that has been looked at, in order.
    shapes: Vec<u64>,
    /// How many words of each shape were rejected, and accepted.
    counts: FxHashMap<u64, [u32; 2]>,
}

impl Outliers {
    /// The places in `memory` of up to `most` unconfirmed answers, the most surprising first.
    pub(super) fn find(&mut self, memory: &Memory, most: usize) -> Vec<usize> {
        for (word, answer) in &memory.words[self.shapes.len()..] {
            let shape = shape(word);
            self.shapes.push(shape);
            self.counts.entry(shape).or_default()[usize::from(answer.is_accepted)] += 1;
        }
        let open = (0..self.shapes.len()).filter(|&place| !memory.words[place].is_confirmed);
        let scored = open.map(|place| (self.surprise(memory, place), place));
        let mut found: Vec<_> = scored.filter(|&(surprise, _)| surprise >= THRESHOLD).collect();
        found.sort_by(|one, other| other.0.total_cmp(&one.0));
        found.into_iter().take(most).map(|(_, place)| place).collect()
    }

    /// The share of similar words that have the other answer. One more is counted as agreeing, so
    /// that a larger group weighs more.
    fn surprise(&self, memory: &Memory, place: usize) -> f64 {
        let share = |others: u32, all: u32| f64::from(others) / f64::from(all + 1);
        let [rejected, accepted] = self.counts[&self.shapes[place]];
        if memory.words[place].is_accepted {
            // A lone "yes" is what most searches look for, so its neighbours say nothing.
            return share(rejected, rejected + accepted).powi(2);
        }
        let window =
            &memory.words[place.saturating_sub(WINDOW)..memory.words.len().min(place + WINDOW + 1)];
        let nearby = window.values().filter(|answer| answer.is_accepted).count();
        share(accepted, rejected + accepted).max(share(nearby as u32, window.len() as u32))
    }
}

/// A hash of `word`, in which a run of digits, of letters of one case, of controls or of
/// characters beyond ASCII is one symbol.
fn shape(word: &[Terminal]) -> u64 {
    let (mut hasher, mut last) = (FxHasher::default(), None);
    for &letter in word {
        let class = match u8::try_from(letter) {
            Ok(b'0'..=b'9') => b'0',
            Ok(b'a'..=b'z') => b'a',
            Ok(b'A'..=b'Z') => b'A',
            Ok(sign @ (b' '..=b'~' | b'\t' | b'\n' | b'\r')) => {
                last = None;
                sign
            }
            Ok(..0x80) => 0,
            _ => 0x80,
        };
        if last.replace(class) != Some(class) {
            hasher.write_u8(class);
        }
    }
    hasher.finish()
}
