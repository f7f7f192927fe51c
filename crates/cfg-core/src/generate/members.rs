//! Drawing one member of a class.

use super::choices::Choices;
use super::size_hint::is_alphanumeric;
use crate::ranges::{RangeSet, Terminal};
use crate::terminals::TerminalKind;

/// A class up to this size is drawn from evenly.
const MAX_UNIFORM: u64 = 256;

/// The members of a class. A wide class of characters mostly gives printable ASCII, and one time
/// in eight the end of one of its ranges, or anything in one.
#[derive(Clone, Debug)]
pub(super) struct ClassSampler {
    /// The members that are drawn most of the time.
    common: Box<[Terminal]>,
    /// The running sum of their weights, unless all weigh the same.
    sums: Box<[f32]>,
    /// Its letters and digits, if it has enough of them to vary.
    plain: Box<[Terminal]>,
    /// Its ranges, if `common` is not all of it.
    ranges: Box<[(Terminal, Terminal)]>,
    /// How many draws in 256 go to `ranges`.
    rare: u32,
}

impl ClassSampler {
    pub(super) fn new(set: &RangeSet, kind: TerminalKind) -> Self {
        let is_wide = set.len() > MAX_UNIFORM && kind == TerminalKind::Chars;
        let common: Box<[Terminal]> = match is_wide {
            true => set.intersection(&RangeSet::from(' '..='~')).iter().collect(),
            false => set.iter().collect(),
        };
        let mut plain = Vec::from_iter(common.iter().copied().filter(|&c| is_alphanumeric(c)));
        match plain[..] {
            // One letter in either case, as in a keyword.
            [upper, lower] if set.len() == 2 && upper + 0x20 == lower => plain = vec![lower],
            _ if plain.len() < 10 => plain.clear(),
            _ => {}
        }
        let ranges = set.ranges().filter(|_| is_wide).map(|range| range.into_inner()).collect();
        let rare = if common.is_empty() { 256 } else { 32 };
        Self { common, sums: Box::default(), plain: plain.into(), ranges, rare }
    }

    /// The same class, drawn in proportion to `weight`. The `seen` members count as common.
    pub(super) fn weighted(
        self,
        seen: impl Iterator<Item = Terminal>,
        weight: impl Fn(Terminal) -> f32,
        is_fitted: bool,
    ) -> Self {
        let common: Box<[Terminal]> =
            self.common.iter().copied().chain(seen).collect::<RangeSet>().iter().collect();
        let sums = running_sums(common.iter().map(|&member| weight(member))).collect();
        let rare = if is_fitted && !common.is_empty() { 1 } else { self.rare };
        Self { common, sums, rare, ..self }
    }

    /// The members that are drawn most of the time, which are all unless they are characters.
    pub(super) fn common(&self) -> &[Terminal] {
        &self.common
    }

    #[inline]
    pub(super) fn draw(&self, choices: &mut impl Choices, is_plain: bool) -> Terminal {
        if is_plain && !self.plain.is_empty() {
            self.plain[choices.below(self.plain.len())]
        } else if !self.ranges.is_empty() && choices.below(256) as u32 + self.rare >= 256 {
            self.draw_rare(choices)
        } else if self.sums.is_empty() {
            self.common[choices.below(self.common.len())]
        } else {
            self.common[choices.weighted(&self.sums)]
        }
    }

    #[cold]
    fn draw_rare(&self, choices: &mut impl Choices) -> Terminal {
        let (low, high) = self.ranges[choices.below(self.ranges.len())];
        match choices.below(4) {
            0 => low,
            1 => high,
            // Every number of bits is as likely, so that every length in UTF-8 comes up.
            _ => {
                let bits = 1 + choices.below((high - low).max(1).ilog2() as usize + 1);
                low + choices.below((1 << bits).min((high - low) as usize + 1)) as Terminal
            }
        }
    }
}

pub(super) fn running_sums(weights: impl Iterator<Item = f32>) -> impl Iterator<Item = f32> {
    weights.scan(0.0, |sum, weight| {
        *sum += weight;
        Some(*sum)
    })
}
