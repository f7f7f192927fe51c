//! Which runs of punctuation are one operator.
//!
//! `+=` and `=-` look alike. But `-` also starts operands where no `=` is near, and `=-` clings to
//! what follows it, so it is two operators. Any other run is taken whole.

use std::collections::{BTreeMap, BTreeSet};

use super::scan::{Kind, Piece};

/// Marks that never join others.
const SINGLES: &str = "()[]{},;$\"'`\\";
/// A longer run is a ruler or a drawing.
const LONGEST: usize = 4;

#[derive(Default)]
struct Uses {
    count: usize,
    /// Those with no space after them.
    clinging: usize,
    /// Those that start what stands in brackets, after a comma or after a spaced operator.
    as_prefix: usize,
    /// Those that end it.
    as_postfix: usize,
}

/// The operators of `examples`, single marks included.
pub(super) fn operators(examples: &[Vec<Piece>]) -> BTreeSet<String> {
    let joins = |piece: &Piece| piece.kind == Kind::Mark && !SINGLES.contains(piece.text);
    let mut runs = BTreeMap::<String, Uses>::new();
    for pieces in examples {
        let mut at = 0;
        for run in pieces.chunk_by(|one, next| joins(one) && joins(next)) {
            let (before, after) = (&pieces[..at], &pieces[at + run.len()..]);
            at += run.len();
            if run[0].kind == Kind::Mark {
                let uses = runs.entry(run.iter().map(|piece| piece.text).collect()).or_default();
                let previous = before.iter().rfind(|piece| piece.kind != Kind::Space);
                let clings = after.first().is_some_and(|next| next.kind != Kind::Space);
                uses.count += 1;
                uses.clinging += usize::from(clings);
                uses.as_prefix +=
                    usize::from(clings && previous.is_none_or(|piece| !piece.ends_operand()));
                uses.as_postfix +=
                    usize::from(after.first().is_some_and(|next| ")];,".contains(next.text)));
            }
        }
    }
    let mut operators = BTreeSet::new();
    for (run, uses) in &runs {
        let mut rest = run.as_str();
        while let Some((operator, shorter)) = peel(rest, uses, &runs) {
            operators.insert(operator.to_owned());
            rest = shorter;
        }
        if rest.chars().count() <= LONGEST {
            operators.insert(rest.to_owned());
        } else {
            operators.extend(rest.chars().map(String::from));
        }
    }
    operators
}

/// A prefix operator at the end of `run`, or a postfix one at its start, and the rest.
fn peel<'r>(
    run: &'r str,
    uses: &Uses,
    runs: &BTreeMap<String, Uses>,
) -> Option<(&'r str, &'r str)> {
    let cuts = || run.char_indices().skip(1).take(2 * LONGEST).map(|(at, _)| run.split_at(at));
    // A doubled mark, such as `--` or `**`, is an operator of its own.
    let is_seam = |&(left, right): &(&str, &str)| left.chars().last() != right.chars().next();
    let is_often = |operator: &str, count: fn(&Uses) -> usize| {
        runs.get(operator).is_some_and(|uses| count(uses) > 0 && 50 * count(uses) >= uses.count)
    };
    let is_known = |operator: &str| runs.contains_key(operator) || operator.chars().count() > 2;
    let is_prefix = |operator: &str| {
        let is_single = |mark: char| is_often(mark.encode_utf8(&mut [0; 4]), |uses| uses.as_prefix);
        is_often(operator, |uses| uses.as_prefix) || operator.chars().all(is_single)
    };
    let prefix = cuts().filter(is_seam).find(|&(left, right)| {
        2 * uses.clinging > uses.count && is_known(left) && is_prefix(right)
    });
    let postfix = || {
        cuts().filter(is_seam).find(|&(left, right)| {
            left.len() > 1 && is_known(right) && is_often(left, |uses| uses.as_postfix)
        })
    };
    // The colon of `if a is ...:` ends the line's heading.
    let colon = || cuts().filter(is_seam).find(|&(left, right)| right == ":" && left.len() > 1);
    prefix.or_else(colon).map(|(left, right)| (right, left)).or_else(postfix)
}
