//! State identifiers: for a stack, a few words that tell it from every other.
//!
//! The stack's shortest completion tells it from most. Only the *rivals* that accept this word too
//! need more, which keeps identifiers small although a hypothesis has many states.

use std::collections::VecDeque;
use std::rc::Rc;

use cfg_core::Nonterminal;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::automaton::{Automaton, Stack};
use crate::word::Word;

/// A hypothesis is taken for a finite automaton if it has at most this many stacks for each
/// nonterminal. Four addresses' worth of one number is a common case.
const STACKS_PER_NONTERMINAL: usize = 6;
/// With endless stacks, two are taken to be alike after this many pairs of their successors.
const MOST_PAIRS: usize = 200;

pub(super) struct Identifiers<'a> {
    automaton: &'a Automaton,
    /// The states to tell apart, each with a word that leads to it.
    pub(super) states: IndexMap<Stack, Word, FxBuildHasher>,
    /// Whether these are all the stacks that the hypothesis can reach.
    pub(super) is_finite: bool,
    known: FxHashMap<Stack, Rc<[Word]>>,
}

impl<'a> Identifiers<'a> {
    pub(super) fn new(automaton: &'a Automaton) -> Self {
        let mut states: IndexMap<Stack, Word, FxBuildHasher> = IndexMap::default();
        for place in automaton.states.iter().chain(&automaton.places) {
            states.entry(place.stack.clone()).or_insert_with(|| place.prefix.clone());
        }
        let (covered, most) = (states.len(), STACKS_PER_NONTERMINAL * automaton.states.len());
        let mut next = 0;
        while let Some((stack, prefix)) = states.get_index(next).filter(|_| next <= most) {
            let (stack, prefix) = (stack.clone(), prefix.clone());
            for rule in stack.last().map_or(&[][..], |&top| automaton.transitions(top)) {
                let successor =
                    stack[..stack.len() - 1].iter().chain(&rule.pushes).copied().collect();
                states.entry(successor).or_insert_with(|| [&prefix[..], &[rule.letter()]].concat());
            }
            next += 1;
        }
        let is_finite = next == states.len();
        if !is_finite {
            states.truncate(covered);
        }
        Self { automaton, states, is_finite, known: FxHashMap::default() }
    }

    /// The identifier of `stack`. Its first word is the shortest completion.
    pub(super) fn of(&mut self, stack: &Stack) -> Rc<[Word]> {
        if let Some(known) = self.known.get(stack) {
            return known.clone();
        }
        let automaton = self.automaton;
        let mut words = vec![automaton.completion(stack)];
        let mut separate = |rival: &[Nonterminal]| {
            let agrees = |word: &Word| {
                automaton.accepts_from(rival, word) == automaton.accepts_from(stack, word)
            };
            let is_alike =
                automaton.accepts_from(rival, &words[0]) && words[1..].iter().all(agrees);
            if is_alike && rival != &stack[..] {
                words.extend(self.separating_word(stack, rival));
            }
        };
        self.states.keys().for_each(|rival| separate(rival));
        // Under endless stacks, the fault to fear is the wrong nonterminal on top of this one.
        if !self.is_finite && stack.len() > 1 {
            let mut rival = stack.clone();
            for state in automaton.states.iter().filter(|state| state.stack.len() > 1) {
                rival[stack.len() - 1] = state.top();
                separate(&rival);
            }
        }
        debug_assert!(automaton.accepts_from(stack, &words[0]), "a completion empties its stack");
        self.known.entry(stack.clone()).or_insert(words.into()).clone()
    }

    /// A word that one of the stacks accepts and the other does not, by breadth-first search.
    fn separating_word(&self, first: &[Nonterminal], second: &[Nonterminal]) -> Option<Word> {
        let automaton = self.automaton;
        let mut queue = VecDeque::from([([first, second].map(Stack::from_slice), Word::new())]);
        let mut seen = FxHashSet::default();
        while let Some((pair, word)) =
            queue.pop_front().filter(|_| self.is_finite || seen.len() < MOST_PAIRS)
        {
            if automaton.is_final(&pair[0]) != automaton.is_final(&pair[1]) {
                return Some(word);
            }
            let rules = pair
                .iter()
                .filter_map(|stack| stack.last())
                .flat_map(|&top| automaton.transitions(top));
            for &letter in rules.flat_map(|rule| &rule.representatives) {
                match pair.each_ref().map(|stack| automaton.after(stack, &[letter])) {
                    [Some(a), Some(b)] if a != b && seen.insert([a.clone(), b.clone()]) => {
                        queue.push_back(([a, b], [&word[..], &[letter]].concat()));
                    }
                    [Some(only), None] | [None, Some(only)] => {
                        return Some([word, vec![letter], automaton.completion(&only)].concat());
                    }
                    _ => {}
                }
            }
        }
        None
    }
}
