//! Reachability in a graph that is given by its successor function.

use std::collections::BTreeSet;

/// The `seeds`, and every node that a path leads to from one. It does not recurse.
pub(crate) fn reachable<N: Copy + Ord, I: IntoIterator<Item = N>>(
    seeds: impl IntoIterator<Item = N>,
    successors: impl Fn(N) -> I,
) -> BTreeSet<N> {
    let mut found = BTreeSet::from_iter(seeds);
    let mut pending = Vec::from_iter(found.iter().copied());
    while let Some(node) = pending.pop() {
        pending.extend(successors(node).into_iter().filter(|&next| found.insert(next)));
    }
    found
}
