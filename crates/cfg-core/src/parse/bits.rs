//! Bit sets that are slices of a larger table, which `fixedbitset` cannot borrow.

/// The positions of the ones in `word`, in order.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
}

pub(super) fn contains(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

pub(super) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

pub(super) fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

pub(super) fn insert_range(set: &mut [u64], range: std::ops::Range<usize>) {
    let mut from = range.start;
    while from < range.end {
        let count = (range.end - from).min(64 - from % 64);
        set[from / 64] |= u64::MAX >> (64 - count) << (from % 64);
        from += count;
    }
}

pub(super) fn unite(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

/// The least member of both sets.
pub(super) fn first_common(set: &[u64], other: &[u64]) -> Option<usize> {
    let common = set.iter().zip(other).map(|(a, b)| a & b).enumerate().find(|&(_, word)| word != 0);
    common.map(|(index, word)| index * 64 + word.trailing_zeros() as usize)
}
