//! The substitutions that a hypothesis knows: pairs of phrases that replace each other somewhere.

use cfg_core::Terminal;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::automaton::Automaton;
use crate::word::{self, END, Word};

/// The most letters before a rule that move with it: a keyword, and the clause before that.
const LEAD_IN: usize = 24;
/// With more places than this, only the nearest way to a nonterminal leads up to all of its rules.
/// The others lead up to its shortest and its longest.
const FEW_PLACES: usize = 200;

/// The letters that stood before and after a phrase. The edges of the input count as [`END`].
#[derive(Default)]
pub(super) struct Neighbours {
    pub(super) before: SmallVec<[Terminal; 4]>,
    pub(super) after: SmallVec<[Terminal; 4]>,
}

type PhraseMap<T> = IndexMap<Word, T, FxBuildHasher>;

/// For each phrase, those that replace it somewhere. The phrase may be empty.
#[derive(Default)]
pub(super) struct Substitutions(pub(super) PhraseMap<PhraseMap<Neighbours>>);

impl Substitutions {
    /// Those between the rules of each nonterminal, and those that bring a rule in together with
    /// the letters that lead up to it: if `sin(` parts from `sinh(`, all of `sin(x)` replaces `x`.
    pub(super) fn of(automaton: &Automaton) -> Self {
        let mut found = Self::default();
        let completions: Vec<Vec<Word>> =
            automaton.grammar.nonterminals().map(|head| automaton.completions(&[head])).collect();
        for state in &automaton.states {
            let (own, rest) =
                (&completions[state.top().index()], automaton.completion(state.below()));
            for (old, new) in own.iter().flat_map(|old| own.iter().map(move |new| (old, new))) {
                found.add(&state.prefix, [old, new], &rest);
            }
        }
        // Keywords that end alike share their last nonterminals, so one way there is not enough.
        for place in &automaton.places {
            let (mut stack, rest) = (Automaton::start(), automaton.completion(place.below()));
            let first = place.prefix.len().saturating_sub(LEAD_IN);
            automaton.read(&mut stack, &place.prefix[..first]);
            let mut own = Vec::from_iter(&completions[place.top().index()]);
            let is_state = automaton.state_of(place.top()).prefix == place.prefix;
            if !is_state && automaton.places.len() > FEW_PLACES && own.len() > 2 {
                own.drain(1..own.len() - 1);
            }
            for at in first..place.prefix.len() {
                let (prefix, lead_in) = place.prefix.split_at(at);
                let (&top, below) = stack.split_last().expect("a place is not at the end");
                if let Some(old) =
                    completions[top.index()].iter().find(|old| old.first() != lead_in.first())
                {
                    let old = [&old[..], &automaton.completion(below)].concat();
                    for new in own.iter().map(|own| [lead_in, &own[..], &rest].concat()) {
                        found.add(prefix, [&old, &new], &[]);
                        found.add(prefix, [&new, &old], &[]);
                    }
                }
                automaton.step(&mut stack, lead_in[0]);
            }
        }
        found
    }

    /// Notes that either phrase can stand between `prefix` and `rest`.
    fn add(&mut self, prefix: &[Terminal], [old, new]: [&Word; 2], rest: &[Terminal]) {
        let shared = word::common_suffix(old, new);
        let ((old, common), new) = (old.split_at(old.len() - shared), &new[..new.len() - shared]);
        if old != new {
            let Neighbours { before, after } = entry(entry(&mut self.0, old), new);
            for (known, letter) in
                [(before, prefix.last()), (after, common.first().or(rest.first()))]
            {
                let letter = letter.copied().unwrap_or(END);
                if !known.contains(&letter) {
                    known.push(letter);
                }
            }
        }
    }
}

fn entry<'p, T: Default>(phrases: &'p mut PhraseMap<T>, phrase: &[Terminal]) -> &'p mut T {
    let index = phrases.get_index_of(phrase);
    let index = index.unwrap_or_else(|| phrases.insert_full(phrase.to_vec(), T::default()).0);
    &mut phrases[index]
}
