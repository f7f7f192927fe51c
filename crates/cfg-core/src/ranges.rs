//! Terminals, and sets of them held as ranges.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

/// A code point, a byte, or the number of a grammar's word or token.
pub type Terminal = u32;

/// Stands for the end of the input among terminals. No class contains it.
pub(crate) const END_MARKER: Terminal = Terminal::MAX;

/// Up to this many ranges, a scan is quicker than a binary search.
const MAX_SCANNED: usize = 4;

/// A set of terminals. Its cost depends on the number of ranges, not on their width.
///
/// ```
/// use cfg_core::RangeSet;
///
/// let hex = RangeSet::from('0'..='9').union(&RangeSet::from('a'..='f'));
/// assert!(hex.contains('c'.into()));
/// assert_eq!(hex.len(), 16);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RangeSet {
    /// Inclusive and sorted, with a gap between neighbours, so equal sets are equal values.
    ranges: SmallVec<[(Terminal, Terminal); 2]>,
}

impl RangeSet {
    /// The empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The set of one terminal.
    pub fn single(terminal: Terminal) -> Self {
        Self::from_ranges([terminal..=terminal])
    }

    /// The union of ranges, which may overlap and come in any order.
    pub fn from_ranges(ranges: impl IntoIterator<Item = RangeInclusive<Terminal>>) -> Self {
        let mut ranges: SmallVec<[(Terminal, Terminal); 2]> = ranges
            .into_iter()
            .filter(|range| !range.is_empty())
            .map(RangeInclusive::into_inner)
            .collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self { ranges }
    }

    /// Every Unicode scalar value.
    pub fn all_chars() -> Self {
        Self::from_ranges([0..=0xD7FF, 0xE000..=0x10_FFFF])
    }

    /// Whether the set has no member.
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// The number of members.
    pub fn len(&self) -> u64 {
        self.ranges.iter().map(|&(low, high)| u64::from(high - low) + 1).sum()
    }

    /// Whether `terminal` is a member.
    #[inline]
    pub fn contains(&self, terminal: Terminal) -> bool {
        let ranges = self.ranges.as_slice();
        if ranges.len() <= MAX_SCANNED {
            return ranges.iter().any(|&(low, high)| low <= terminal && terminal <= high);
        }
        let index = ranges.partition_point(|&(_, high)| high < terminal);
        ranges.get(index).is_some_and(|&(low, _)| low <= terminal)
    }

    /// The least member.
    pub fn first(&self) -> Option<Terminal> {
        self.ranges.first().map(|&(low, _)| low)
    }

    /// The only member, if there is exactly one.
    pub fn as_single(&self) -> Option<Terminal> {
        match self.ranges[..] {
            [(low, high)] if low == high => Some(low),
            _ => None,
        }
    }

    /// The member with `index` smaller members.
    pub fn nth(&self, mut index: u64) -> Option<Terminal> {
        for &(low, high) in &self.ranges {
            match index.checked_sub(u64::from(high - low) + 1) {
                Some(rest) => index = rest,
                None => return Some(low + index as Terminal),
            }
        }
        None
    }

    /// The maximal ranges, in order.
    pub fn ranges(&self) -> impl ExactSizeIterator<Item = RangeInclusive<Terminal>> + Clone + '_ {
        self.ranges.iter().map(|&(low, high)| low..=high)
    }

    /// The members, in order.
    pub fn iter(&self) -> impl Iterator<Item = Terminal> + Clone + '_ {
        self.ranges().flatten()
    }

    /// The terminals in either set.
    pub fn union(&self, other: &Self) -> Self {
        Self::from_ranges(self.ranges().chain(other.ranges()))
    }

    /// The terminals in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        let mut ranges = SmallVec::new();
        let (mut i, mut j) = (0, 0);
        while let (Some(a), Some(b)) = (self.ranges.get(i), other.ranges.get(j)) {
            let (low, high) = (a.0.max(b.0), a.1.min(b.1));
            if low <= high {
                ranges.push((low, high));
            }
            if a.1 < b.1 {
                i += 1;
            } else {
                j += 1;
            }
        }
        Self { ranges }
    }

    /// The terminals in this set and not in `other`.
    pub fn difference(&self, other: &Self) -> Self {
        let mut gaps = SmallVec::<[(Terminal, Terminal); 2]>::new();
        let mut next = Some(0);
        for &(low, high) in &other.ranges {
            gaps.extend(next.filter(|&from| from < low).map(|from| (from, low - 1)));
            next = high.checked_add(1);
        }
        gaps.extend(next.map(|from| (from, Terminal::MAX)));
        debug_assert!(gaps.is_sorted_by(|a, b| a.1 + 1 < b.0), "ranges neither touch nor overlap");
        self.intersection(&Self { ranges: gaps })
    }

    /// Whether the sets share no member.
    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.intersection(other).is_empty()
    }

    /// Whether every member is in `other`.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.intersection(other) == *self
    }

    /// The set with the other case of each range whose ends have one, as ANTLR and ABNF fold case.
    /// Unicode's own folding would add the Kelvin sign to `[a-z]`.
    pub(crate) fn in_either_case(&self) -> Self {
        fn only(mut chars: impl ExactSizeIterator<Item = char>) -> Option<u32> {
            chars.next().filter(|_| chars.len() == 0).map(u32::from)
        }
        let cases: [fn(char) -> Option<u32>; 2] =
            [|c| only(c.to_lowercase()), |c| only(c.to_uppercase())];
        let mut ranges = Vec::from_iter(self.ranges());
        for (range, case) in self.ranges().flat_map(|range| cases.map(|case| (range.clone(), case)))
        {
            // Neighbours such as `[_`a-z]` are one range by now, so ASCII letters are cut out of
            // it.
            let letters =
                ['a'..='z', 'A'..='Z'].map(|all| (u32::from(*all.start()), u32::from(*all.end())));
            let (low, high) = range.into_inner();
            let parts = letters
                .into_iter()
                .chain([(0x80, u32::MAX)])
                .map(|(a, z)| (low.max(a), high.min(z)));
            for (low, high) in parts.filter(|(low, high)| low <= high) {
                if let [Some(from), Some(to)] =
                    [low, high].map(|end| char::from_u32(end).and_then(case))
                    && to.checked_sub(from) == Some(high - low)
                {
                    ranges.push(from..=to);
                }
            }
        }
        Self::from_ranges(ranges)
    }
}

impl From<char> for RangeSet {
    fn from(c: char) -> Self {
        Self::single(c.into())
    }
}

impl From<RangeInclusive<char>> for RangeSet {
    fn from(range: RangeInclusive<char>) -> Self {
        let (low, high) = range.into_inner();
        Self::from_ranges([low.into()..=high.into()]).intersection(&Self::all_chars())
    }
}

impl FromIterator<Terminal> for RangeSet {
    fn from_iter<I: IntoIterator<Item = Terminal>>(terminals: I) -> Self {
        Self::from_ranges(terminals.into_iter().map(|t| t..=t))
    }
}

impl FromIterator<char> for RangeSet {
    fn from_iter<I: IntoIterator<Item = char>>(chars: I) -> Self {
        chars.into_iter().map(Terminal::from).collect()
    }
}
