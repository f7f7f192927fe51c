//! Finding the nonterminals of a simple grammar that derive the same words.
//!
//! Nonterminals with one language have one fingerprint, so only those in a bucket are compared. The
//! [decision procedure](super::unify) has the last word, and a collision costs only time.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::num::Wrapping;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::normed::{NormedGrammar, NormedRuleId};
use super::unify::Unifier;
use crate::grammar::Nonterminal;
use crate::ranges::RangeSet;
use crate::simple::SimpleGrammar;

type Fingerprint = Wrapping<u64>;

/// The base of the polynomial hash. It is odd, so its powers never vanish.
const BASE: Fingerprint = Wrapping(0x9E37_79B9_7F4A_7C15);

/// For each nonterminal, the first one with the same language.
pub(super) fn representatives(grammar: &SimpleGrammar) -> Vec<Nonterminal> {
    let mut normed = NormedGrammar::default();
    normed.add(grammar, RangeSet::clone);
    let mut unifier = Unifier::new(&normed);
    let mut buckets: FxHashMap<Fingerprint, Vec<usize>> = FxHashMap::default();
    let mut representatives = Vec::new();
    for (node, fingerprint) in fingerprints(&normed).into_iter().enumerate() {
        let bucket = buckets.entry(fingerprint).or_default();
        let known = bucket.iter().copied().find(|&other| {
            let is_equivalent = unifier.difference([&[other], &[node]]).is_none();
            if !is_equivalent {
                unifier = Unifier::new(&normed);
            }
            is_equivalent
        });
        if known.is_none() {
            bucket.push(node);
        }
        representatives.push(Nonterminal::new(known.unwrap_or(node)));
    }
    representatives
}

/// A hash of each node that depends on its language alone, so that few pairs need a proof.
///
/// A stack's fingerprint is the polynomial hash of the labels on top while it reads its least
/// shortest word. A node's label says how each letter changes the hash of a stack under it, in a
/// way that cancels the rest of that stack. Labels are refined until they tell no more nodes apart.
fn fingerprints(normed: &NormedGrammar) -> Vec<Fingerprint> {
    let count = normed.nodes.len();
    let mut shifts = vec![Wrapping(0); count];
    for &node in &normed.order {
        shifts[node] = normed.least_tail(node).iter().fold(BASE, |all, &next| all * shifts[next]);
    }
    let excess_shifts: IndexVec<NormedRuleId, Fingerprint> = (normed.rules.iter())
        .map(|rule| power(rule.excess.iter_u64_digits().next().unwrap_or(0)))
        .collect();
    // Differences of these add up to one weight for a range, however it is split into edges.
    let weights: Vec<Vec<Fingerprint>> = (normed.nodes.iter().map(|node| node.edges.iter()))
        .map(|edges| edges.map(|e| mix(u64::from(e.high) + 1) - mix(u64::from(e.low))).collect())
        .collect();
    let of_tail = |fingerprints: &[Fingerprint], tail: &[usize]| {
        BASE * tail.iter().rev().fold(Wrapping(0), |rest, &n| fingerprints[n] + shifts[n] * rest)
    };

    let mut labels = vec![Wrapping(0); count];
    let mut fingerprints = vec![Wrapping(0); count];
    let mut classes = 0;
    loop {
        for &node in &normed.order {
            let changes = normed.nodes[node].edges.iter().zip(&weights[node]).map(|(e, weight)| {
                let shift = excess_shifts[e.rule_id];
                let change = of_tail(&fingerprints, &normed.rules[e.rule_id].tail)
                    - shift * fingerprints[node];
                weight * mix((shift, change))
            });
            labels[node] = mix((labels[node], changes.sum::<Fingerprint>()));
        }
        for &node in &normed.order {
            fingerprints[node] = labels[node] + of_tail(&fingerprints, normed.least_tail(node));
        }
        let refined = labels.iter().collect::<FxHashSet<_>>().len();
        if refined <= std::mem::replace(&mut classes, refined) {
            return fingerprints;
        }
    }
}

fn power(exponent: u64) -> Fingerprint {
    let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
    bits.fold(Wrapping(1), |p, bit| if exponent >> bit & 1 == 1 { p * p * BASE } else { p * p })
}

fn mix(value: impl Hash) -> Fingerprint {
    Wrapping(BuildHasherDefault::<DefaultHasher>::new().hash_one(value))
}
