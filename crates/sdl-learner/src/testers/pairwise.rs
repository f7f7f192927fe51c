//! Pairwise testing (Cohen and others, 1997) of fields that have a fixed width.
//!
//! In a date or a bounded number, the letter that fits one position depends on those at others,
//! often too far away for a conformance suite to reach. Such positions have small classes that
//! overlap, and the letters of these make a *range*, such as the ten digits.
//!
//! **Guarantee.** At each such position, each letter of the range, whether or not the hypothesis
//! allows it there, has been tried with each letter at all the other positions that allow it,
//! unless that takes more than 12,000 tests.

use cfg_core::{RangeSet, Terminal};
use rustc_hash::FxHashMap;

use super::automaton::{Automaton, NAME_CLASS, SMALL_CLASS, Stack, Transition};
use super::identifiers::Identifiers;
use super::suite::TestSuite;
use crate::word::Word;

/// A date with its time takes about half as many tests. A larger suite is thinned to this.
const MOST_TESTS: usize = 12_000;
/// How many positions after the one under test get the other letter by any rule.
const LONGEST_RUN: usize = 4;

pub(super) fn suite(automaton: &Automaton) -> TestSuite {
    let mut identifiers = Identifiers::new(automaton);
    let mut suite = TestSuite::default();
    let ranges = ranges(automaton);
    let entrances = entrances(automaton, &identifiers, &ranges);
    for (stack, prefix) in identifiers.states.clone() {
        let Some(&top) = stack.last() else { continue };
        let is_name = |rule: &Transition| rule.size >= NAME_CLASS;
        for range in ranges.iter().filter(|_| !automaton.transitions(top).iter().any(is_name)) {
            let rules =
                automaton.transitions(top).iter().filter(|rule| !rule.class.is_disjoint(range));
            // Leading zeros may pad a bounded number.
            let rules = Vec::from_iter(rules.filter(|rule| rule.size > 1 || !rule.is_loop(top)));
            if rules.is_empty() || rules.iter().any(|rule| is_unbounded(automaton, &stack, rule)) {
                continue;
            }
            for (letter, other) in range.iter().flat_map(|a| range.iter().map(move |b| (a, b))) {
                // A letter without a rule is tried as if it had its neighbour's.
                let nearest = rules
                    .iter()
                    .flat_map(|rule| &rule.letters)
                    .min_by_key(|known| known.abs_diff(letter));
                let Some(mut stack) = nearest.and_then(|&known| automaton.after(&stack, &[known]))
                else {
                    continue;
                };
                let mut word = respell(automaton, Automaton::start(), &prefix, other);
                let is_boundary =
                    letter == other && nearest.is_some_and(|known| known.abs_diff(letter) == 1);
                if is_boundary {
                    let rest = [vec![letter], automaton.completion(&stack)].concat();
                    detours(automaton, &entrances, &prefix)
                        .for_each(|way| suite.push([way, rest.clone()].concat()));
                }
                word.push(letter);
                let run =
                    (0..LONGEST_RUN).take_while(|_| automaton.step(&mut stack, other).is_some());
                word.extend(run.map(|_| other));
                for suffix in identifiers.of(&stack).iter() {
                    suite.push(
                        [&word[..], &respell(automaton, stack.clone(), suffix, other)].concat(),
                    );
                }
            }
        }
    }
    suite.thin(MOST_TESTS);
    suite
}

/// For each stack, the words that reach it by different last two rules, or by different letters
/// outside the widest range, such as a number's signs.
fn entrances(
    automaton: &Automaton,
    identifiers: &Identifiers,
    ranges: &[RangeSet],
) -> FxHashMap<Stack, Vec<Word>> {
    let widest = ranges.first();
    let moves = |(stack, prefix): (Stack, Word)| {
        let rules = stack.last().map_or(&[][..], |&top| automaton.transitions(top));
        let letters = rules.iter().flat_map(|rule| {
            let choices = rule.letters[1..]
                .iter()
                .filter(|_| rule.size <= SMALL_CLASS)
                .filter(|&&letter| widest.is_some_and(|range| !range.contains(letter)));
            choices.copied().chain([rule.letter()])
        });
        let step =
            |letter| Some((automaton.after(&stack, &[letter])?, [&prefix[..], &[letter]].concat()));
        Vec::from_iter(letters.filter_map(step).filter(|(next, _)| *next != stack))
    };
    let first: Vec<(Stack, Word)> =
        identifiers.states.clone().into_iter().flat_map(moves).collect();
    let mut entrances: FxHashMap<Stack, Vec<Word>> = FxHashMap::default();
    for (stack, way) in first.clone().into_iter().flat_map(moves).chain(first) {
        entrances.entry(stack).or_default().push(way);
    }
    entrances
}

/// The words that lead where `prefix` does, and join its way at some place by another entrance.
fn detours<'a>(
    automaton: &'a Automaton,
    entrances: &'a FxHashMap<Stack, Vec<Word>>,
    prefix: &'a [Terminal],
) -> impl Iterator<Item = Word> {
    let mut stack = Automaton::start();
    (1..=prefix.len()).flat_map(move |read| {
        automaton.step(&mut stack, prefix[read - 1]);
        entrances.get(&stack).into_iter().flatten().map(move |way| [way, &prefix[read..]].concat())
    })
}

/// The small classes that no other small class contains.
fn ranges(automaton: &Automaton) -> Vec<RangeSet> {
    let small = automaton.rules().filter(|rule| (2..=SMALL_CLASS).contains(&rule.size));
    let mut classes = Vec::from_iter(small.map(|rule| &rule.class));
    classes.sort_by_key(|&class| (std::cmp::Reverse(class.len()), class));
    let mut ranges: Vec<RangeSet> = Vec::new();
    for class in classes {
        if !ranges.iter().any(|range| class.is_subset(range)) {
            ranges.push(class.clone());
        }
    }
    ranges
}

/// Whether `rule` is too wide to be part of a field, or its letter can repeat at will after it.
fn is_unbounded(automaton: &Automaton, stack: &Stack, rule: &Transition) -> bool {
    let once = automaton.after(stack, &[rule.letter()]);
    let twice = automaton.after(stack, &[rule.letter(); 2]);
    once == twice || rule.size > SMALL_CLASS
}

/// `word`, read on `stack`, with `letter` wherever the same rule takes it.
fn respell(automaton: &Automaton, mut stack: Stack, word: &[Terminal], letter: Terminal) -> Word {
    let mut respelled = word.to_vec();
    for own in &mut respelled {
        let Some(rule) = automaton.step(&mut stack, *own) else { break };
        if rule.size <= SMALL_CLASS && rule.class.contains(letter) {
            *own = letter;
        }
    }
    respelled
}
