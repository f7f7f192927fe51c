//! Conformance testing: the Wp method (Fujiwara and others, 1991), carried over to a stack.
//!
//! A test is a word that leads to a state, a *middle* of up to k + 1 letters, and a word that
//! identifies the state which the hypothesis then expects. Rejection is a state like any other,
//! whose identifier has a completion of every other state.
//!
//! **Guarantee.** If the hypothesis is regular and passes the suite for k, it is exact on words of
//! the tested letters, unless the language needs over k more states. With a stack, the states are
//! the stacks at each place of each rule, and the suite is evidence but no proof.
//!
//! The suite grows as the k-th power of the alphabet. So first every transition is
//! identified; then whole suites follow while a budget lasts, and what is left of it goes to
//! tests drawn at random from the larger ones, as in LearnLib's randomised Wp method.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use cfg_core::Terminal;
use indexmap::IndexSet;
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxBuildHasher;

use super::automaton::{Automaton, SMALL_ALPHABET, Stack};
use super::identifiers::Identifiers;

use super::suite::TestSuite;
use crate::guarantee::Guarantee;
use crate::letters;
use crate::protocol::Hypothesis;
use crate::session::Session;
use crate::word::Word;

/// A regular hypothesis is proved against up to this many extra states even past the budget.
const WORTHWHILE_STATES: usize = 1;
/// No more extra states are tried, even if one letter makes the suites small.
const MOST_EXTRA_STATES: usize = 8;
/// A trie of keywords makes identifiers long. A transition is followed by so many of their words:
/// the fewer, the more the transitions would exceed so many tests in all.
const IDENTIFIER: RangeInclusive<usize> = 2..=12;
const IDENTIFYING_TESTS: usize = 6_000;
/// The chance that a random middle goes on, which makes it three letters long on average.
const LONGER: f64 = 0.67;
/// Longer seeds are not cut into prefixes and suffixes.
const LONGEST_SEED: usize = 100;

type Words = IndexSet<Word, FxBuildHasher>;

/// The sets that the Wp method builds its tests from.
struct Wp<'a> {
    automaton: &'a Automaton,
    identifiers: Identifiers<'a>,
    alphabet: Word,
    /// What a rule's tail derives from each of its places on, which need not reach the end.
    phrases: Words,
    /// The shortest completions of all states.
    completions: Words,
    /// The characterising set: the words of all identifiers.
    characterising: Words,
}

/// The transitions' identifiers, and then tests for about `budget` new queries. A suite that
/// proves a regular hypothesis right may take `for_proof` instead.
pub(super) fn suite(
    automaton: &Automaton,
    seeds: &[Word],
    [mut budget, for_proof]: [usize; 2],
    rng: &mut impl Rng,
    session: &Session,
) -> TestSuite {
    let mut wp = Wp::new(automaton);
    let mut tests = wp.transitions();
    let mut guarantee = Guarantee::Transitions;
    for extra_states in 0..=MOST_EXTRA_STATES {
        let is_worth_more = extra_states <= WORTHWHILE_STATES && wp.identifiers.is_finite;
        let most = if is_worth_more { budget.max(for_proof) } else { budget };
        let is_new = |word: &Word| {
            !tests.contains(word) && session.known(word) != Some(automaton.accepts(word))
        };
        let Some(new) = wp.whole_suite(extra_states, most, is_new) else { break };
        budget = budget.saturating_sub(new.len());
        tests.extend(new);
        guarantee = match wp.identifiers.is_finite {
            true => Guarantee::Regular { extra_states },
            false => Guarantee::Pushdown { extra_states },
        };
    }
    let seeds: Vec<&Word> = seeds.iter().filter(|seed| seed.len() <= LONGEST_SEED).collect();
    tests.extend((0..budget).filter_map(|_| wp.random_test(&seeds, rng)));
    let mut suite = TestSuite::from_iter(tests);
    suite.guarantee = Some(guarantee);
    suite
}

impl<'a> Wp<'a> {
    fn new(automaton: &'a Automaton) -> Self {
        let mut alphabet: Word =
            automaton.rules().flat_map(|rule| &rule.representatives).copied().collect();
        if automaton.has_small_alphabet {
            alphabet = automaton.blocks.blocks().iter().flat_map(|block| block.iter()).collect();
        }
        alphabet.sort_by_key(|&letter| letters::rank(letter));
        alphabet.dedup();

        let mut identifiers = Identifiers::new(automaton);
        let stacks: Vec<Stack> = identifiers.states.keys().cloned().collect();
        let completions = stacks.iter().map(|stack| automaton.completion(stack)).collect();
        let characterising =
            stacks.iter().flat_map(|stack| identifiers.of(stack).to_vec()).collect();
        let tails = automaton
            .rules()
            .flat_map(|rule| (0..=rule.pushes.len()).map(|kept| &rule.pushes[..kept]));
        let phrases = tails
            .filter(|_| !identifiers.is_finite)
            .map(|tail| automaton.completion(tail))
            .collect();
        Self { automaton, identifiers, alphabet, phrases, completions, characterising }
    }

    /// Each place of each rule, and each block of each class, followed by the identifier there.
    fn transitions(&mut self) -> Words {
        let (automaton, mut tests) = (self.automaton, Words::default());
        let mut prefixes =
            Words::from_iter(automaton.places.iter().map(|place| place.prefix.clone()));
        for state in &automaton.states {
            for rule in automaton.transitions(state.top()) {
                // The ends of a class are where a letter is likeliest to be in it by mistake.
                let ends = [rule.class.first(), rule.letters.last().copied()].into_iter().flatten();
                let is_wide = rule.representatives.len() > SMALL_ALPHABET;
                let blocks = rule.representatives.iter().copied().filter(|_| !is_wide);
                prefixes.extend(
                    blocks.chain(ends).map(|letter| [&state.prefix[..], &[letter]].concat()),
                );
            }
        }
        let longest =
            (IDENTIFYING_TESTS / prefixes.len()).clamp(*IDENTIFIER.start(), *IDENTIFIER.end());
        for prefix in &prefixes {
            // The start of the identifier moves on each time, so that a long one is used in turns.
            let mut words = self.identify(prefix);
            let turn = FxBuildHasher.hash_one(prefix) as usize % words.len();
            words.rotate_left(turn);
            tests.extend(words.into_iter().take(longest));
        }
        tests
    }

    /// `prefix`, followed by each word of the identifier of the state that it leads to.
    fn identify(&mut self, prefix: &[Terminal]) -> Vec<Word> {
        let mut stack = Automaton::start();
        let suffixes = match self.automaton.read(&mut stack, prefix) == prefix.len() {
            true => self.identifiers.of(&stack).to_vec(),
            false => self.rejection_identifier(&stack),
        };
        suffixes.iter().map(|suffix| [prefix, suffix].concat()).collect()
    }

    /// The identifier of rejection: how a word might go on after a letter that `stack` refuses.
    fn rejection_identifier(&self, stack: &Stack) -> Vec<Word> {
        let rests = [stack.len().saturating_sub(1), stack.len()]
            .map(|kept| self.automaton.completion(&stack[..kept]));
        let nested = self
            .phrases
            .iter()
            .flat_map(|phrase| rests.iter().map(|rest| [&phrase[..], rest].concat()));
        self.completions.iter().cloned().chain(nested).collect()
    }

    /// The tests that raise the suite to `extra_states` and are new, unless there are over `most`.
    fn whole_suite(
        &mut self,
        extra_states: usize,
        most: usize,
        is_new: impl Fn(&Word) -> bool,
    ) -> Option<Words> {
        let rejected = self.identifiers.states.iter().find_map(|(stack, prefix)| {
            let letter = self
                .alphabet
                .iter()
                .find(|&&letter| self.automaton.transition(stack, letter).is_none())?;
            Some([&prefix[..], &[*letter]].concat())
        });
        let cover: Vec<Word> = self.identifiers.states.values().cloned().chain(rejected).collect();
        let letters = self.alphabet.len();
        let middles =
            letters.checked_pow(extra_states as u32).filter(|&middles| middles <= most.max(1))?;
        let mut tests = Words::default();
        for number in 0..middles {
            let digit = |place| self.alphabet[number / letters.pow(place as u32) % letters];
            let middle: Word = (0..extra_states).map(digit).collect();
            for access in &cover {
                let prefix = [&access[..], &middle].concat();
                tests.extend(
                    self.characterising
                        .iter()
                        .map(|suffix| [&prefix[..], suffix].concat())
                        .filter(&is_new),
                );
                for letter in self.alphabet.clone() {
                    tests.extend(
                        self.identify(&[&prefix[..], &[letter]].concat())
                            .into_iter()
                            .filter(&is_new),
                    );
                }
                if tests.len() > most {
                    return None;
                }
            }
        }
        Some(tests)
    }

    /// If the seeds show every rule, their prefixes reach every state of the language, and their
    /// suffixes leave it. So they serve beside the hypothesis's own.
    fn random_test(&mut self, seeds: &[&Word], rng: &mut impl Rng) -> Option<Word> {
        let automaton = self.automaton;
        let mut word = match seeds.choose(rng).filter(|_| rng.random_ratio(1, 3)) {
            Some(seed) => seed[..rng.random_range(0..=seed.len())].to_vec(),
            None => automaton.places.choose(rng)?.prefix.clone(),
        };
        let mut stack = automaton.after(&Automaton::start(), &word)?;
        while rng.random_bool(LONGER)
            && let Some(rule) = stack.last().and_then(|&top| automaton.transitions(top).choose(rng))
        {
            let letter = *rule.letters.choose(rng)?;
            word.push(letter);
            automaton.step(&mut stack, letter);
        }
        if rng.random() {
            word.extend(self.alphabet.choose(rng));
        }
        match rng.random_range(0..4) {
            0 if !seeds.is_empty() => {
                let seed = seeds.choose(rng)?;
                word.extend(&seed[rng.random_range(0..=seed.len())..]);
            }
            1 => word.extend(&self.characterising[rng.random_range(0..self.characterising.len())]),
            _ => word = self.identify(&word).choose(rng)?.clone(),
        }
        Some(word)
    }
}
