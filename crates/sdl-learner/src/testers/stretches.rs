//! Mutants of the rules themselves, for the nonterminals that the seeds show only one way.
//!
//! Such a nonterminal gets no cut of its own. It is spelled out, as a stretch of a longer rule.

use std::ops::Range;

use cfg_core::Terminal;
use rustc_hash::FxHashSet;

use super::automaton::{Automaton, Transition};
use super::edits::in_order;
use crate::letters::BRACKETS;
use crate::word::Word;

/// The most symbols of a rule that go on either side of what is kept.
const LONGEST_FLANK: usize = 3;
/// The same for an opening bracket with its keyword.
const LONGEST_OPENING: usize = 8;
/// How many stretches are crossed with each other, which takes the square of this.
const MOST_STRETCHES: usize = 400;

/// The shortest word of each symbol of `rule`.
fn parts(automaton: &Automaton, rule: &Transition) -> Vec<Word> {
    let tail = rule.pushes.iter().rev().map(|&symbol| automaton.completion(&[symbol]));
    [vec![rule.letter()]].into_iter().chain(tail).collect()
}

/// The shortest sentence `u·v·w·x·y` of each rule without `v` and `x`, the least deletions first.
///
/// A witness from which no one interval can be deleted may still hold a turn of a recursion, which
/// the pumping lemma takes out in two places. A recursion that the seeds show only so deep would be
/// learned as one long rule. In text, only brackets are worth trying.
pub(super) fn unpumped(automaton: &Automaton) -> Vec<Word> {
    let mut words = Vec::new();
    for state in &automaton.states {
        let below = automaton.completion(state.below());
        for rule in automaton.transitions(state.top()) {
            let parts = &parts(automaton, rule);
            let flanks = |longest: usize| {
                let ends = move |length| (length..=parts.len()).map(move |end| end - length..end);
                Vec::from_iter((1..=longest).flat_map(ends))
            };
            let are_brackets = |v: &Range<usize>, x: &Range<usize>| {
                let mut pairs = BRACKETS.iter().map(|pair| pair.map(|sign| [Terminal::from(sign)]));
                pairs.any(|[open, close]| {
                    parts[x.start] == close && (parts[v.start] == open || parts[v.end - 1] == open)
                })
            };
            let [lefts, rights] = match automaton.has_small_alphabet {
                true => [LONGEST_FLANK; 2].map(flanks),
                false => [LONGEST_OPENING, 1].map(flanks),
            };
            for (v, x) in lefts.iter().flat_map(|v| rights.iter().map(move |x| (v, x))) {
                if v.end < x.start && (automaton.has_small_alphabet || are_brackets(v, x)) {
                    let kept = [&parts[..v.start], &parts[v.end..x.start], &parts[x.end..]];
                    let word = [&state.prefix[..], &kept.concat().concat(), &below].concat();
                    words.push((v.len() + x.len(), word));
                }
            }
        }
    }
    in_order(words)
}

/// Up to `most` shortest sentences of rules, with a stretch that starts with a fixed letter
/// replaced by such a stretch of any rule; the shortest stretches first.
///
/// Where the seeds take one rule of a nonterminal in one place and another in the next, these are
/// two such stretches, and nothing shows where either ends.
pub(super) fn crossed(automaton: &Automaton, most: usize) -> Vec<Word> {
    let (mut holes, mut phrases) = (Vec::new(), Vec::new());
    for state in &automaton.states {
        let below = automaton.completion(state.below());
        for rule in automaton.transitions(state.top()) {
            let parts = parts(automaton, rule);
            phrases.extend((1..=parts.len()).map(|end| (end, parts[..end].concat())));
            for (start, place) in (1..).zip(automaton.places_in(state, rule)) {
                for end in (start + 1..=parts.len()).filter(|_| !automaton.has_choice(place.top()))
                {
                    phrases.push((end - start, parts[start..end].concat()));
                    let rest = [&parts[end..].concat()[..], &below].concat();
                    holes.push((end - start, place.clone(), rest));
                }
            }
        }
    }
    holes.sort_by_key(|&(symbols, ..)| symbols);
    phrases.sort_by_key(|&(symbols, _)| symbols);
    let mut seen = FxHashSet::default();
    phrases.retain(|(_, phrase)| !phrase.is_empty() && seen.insert(phrase.clone()));

    let mut pairs = Vec::new();
    for (removed, place, rest) in holes.iter().take(MOST_STRETCHES) {
        for (added, phrase) in phrases.iter().take(MOST_STRETCHES) {
            if automaton.transition(&place.stack, phrase[0]).is_none() {
                pairs.push((removed + added, [&place.prefix, phrase, rest]));
            }
        }
    }
    pairs.sort_by_key(|&(symbols, _)| symbols);
    pairs.into_iter().take(most).map(|(_, parts)| parts.map(Vec::as_slice).concat()).collect()
}
