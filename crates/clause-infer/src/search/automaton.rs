//! A finite automaton over word classes, for text that no small grammar describes.
//!
//! It is a variable-order Markov chain, as in Ron, Singer and Tishby (1996). A history of classes
//! gets a state if it predicts the next class enough better than its suffix does to pay for one.
//! The examples are run through it to make the transitions, so it accepts them all.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::code::adaptive_bits;
use super::draft::{Example, SymbolId};

/// The most classes that a state remembers.
const MEMORY: usize = 3;
/// Stands for the edge of a sentence, which no class does.
const EDGE: SymbolId = SymbolId::from_raw_unchecked(u8::MAX);
/// The count that each successor of a state starts with. It is small because most never occur.
const PRIOR: f64 = 0.05;

/// The latest classes of a sentence, oldest first.
type History = SmallVec<[SymbolId; MEMORY]>;
type Counts = FxHashMap<SymbolId, f64>;

/// A variable-order Markov chain, kept to the transitions that the examples take.
pub(super) struct Automaton {
    /// For each state, the state after each class that can come next. The start is state zero.
    pub(super) transitions: Vec<BTreeMap<SymbolId, usize>>,
    pub(super) is_final: Vec<bool>,
    /// The cost of the automaton and of the examples.
    pub(super) bits: f64,
}

impl Automaton {
    pub(super) fn new(examples: &[Example], classes: usize) -> Self {
        debug_assert!(classes <= EDGE.index());
        let states = worthwhile_histories(examples, classes);
        let mut numbers = FxHashMap::from_iter([(History::from_slice(&[EDGE]), 0)]);
        let mut histories = vec![History::from_slice(&[EDGE])];
        let mut transitions = vec![BTreeMap::new()];
        let mut counts = vec![Counts::default()];
        for example in examples {
            let mut state = 0;
            for &class in &example.symbols {
                *counts[state].entry(class).or_default() += example.count;
                if let Some(&next) = transitions[state].get(&class) {
                    state = next;
                    continue;
                }
                let mut history = histories[state].clone();
                history.push(class);
                while history.len() > 1 && states.binary_search(&history).is_err() {
                    history.remove(0);
                }
                let next = *numbers.entry(history.clone()).or_insert(histories.len());
                if next == histories.len() {
                    histories.push(history);
                    transitions.push(BTreeMap::new());
                    counts.push(Counts::default());
                }
                transitions[state].insert(class, next);
                state = next;
            }
            *counts[state].entry(EDGE).or_default() += example.count;
        }
        let bits = counts.iter().map(|counts| state_bits(counts.values().copied(), classes)).sum();
        let is_final = counts.iter().map(|counts| counts.contains_key(&EDGE)).collect();
        Self { transitions, is_final, bits }
    }
}

fn state_bits(counts: impl IntoIterator<Item = f64>, classes: usize) -> f64 {
    adaptive_bits(counts, classes + 1, PRIOR) + 2.0 * (classes as f64 + 1.0).log2()
}

/// The histories that predict enough better than their suffixes to pay for a state, sorted.
fn worthwhile_histories(examples: &[Example], classes: usize) -> Vec<History> {
    let mut next = FxHashMap::<History, Counts>::default();
    for example in examples {
        let padded = [&[EDGE], &example.symbols[..], &[EDGE]].concat();
        for end in 1..padded.len() {
            for start in end.saturating_sub(MEMORY)..end {
                let counts = next.entry(padded[start..end].into()).or_default();
                *counts.entry(padded[end]).or_default() += example.count;
            }
        }
    }
    let pays = |(history, own): &(&History, &Counts)| {
        let Some(all) = next.get(&history[1..]) else { return false };
        let rest = all.iter().map(|(class, count)| count - own.get(class).unwrap_or(&0.0));
        state_bits(own.values().copied(), classes) + state_bits(rest, classes)
            < state_bits(all.values().copied(), classes)
    };
    // A state is reached through its prefixes.
    let prefixes =
        |history: &History| (2..=history.len()).map(|n| history[..n].into()).collect::<Vec<_>>();
    let mut histories: Vec<History> =
        next.iter().filter(pays).flat_map(|(history, _)| prefixes(history)).collect();
    histories.sort_unstable();
    histories
}
