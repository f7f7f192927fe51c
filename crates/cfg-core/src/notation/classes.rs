//! Writing classes of characters.

use crate::ranges::RangeSet;

/// `set`, or `^` and its complement in `all` if that is shorter to write.
pub(super) fn shorter_side(set: &RangeSet, all: &RangeSet) -> (&'static str, RangeSet) {
    let complement = all.difference(set);
    let cost = |set: &RangeSet| -> usize {
        let ends = set.ranges().flat_map(|range| [*range.start(), *range.end()]);
        ends.map(|end| if end < 0x7F { 1 } else { 2 }).sum()
    };
    if !complement.is_empty() && cost(&complement) < cost(set) {
        ("^", complement)
    } else {
        ("", set.clone())
    }
}

/// The ends of the ranges of a set of characters or bytes. Two neighbours make no range.
pub(super) fn char_ranges(set: &RangeSet) -> Vec<(char, char)> {
    let mut ranges = Vec::new();
    for range in set.ranges() {
        match [*range.start(), *range.end()].map(char::from_u32) {
            [Some(low), Some(high)] if range.end() - range.start() == 1 => {
                ranges.extend([(low, low), (high, high)]);
            }
            [low, high] => ranges.extend(low.zip(high)),
        }
    }
    ranges
}

/// A class as regular expressions write it.
pub(super) fn bracketed(caret: &str, set: &RangeSet, escape: impl Fn(char) -> String) -> String {
    let ranges = char_ranges(set).into_iter().map(|(low, high)| {
        if low == high { escape(low) } else { format!("{}-{}", escape(low), escape(high)) }
    });
    format!("[{caret}{}]", String::from_iter(ranges))
}
