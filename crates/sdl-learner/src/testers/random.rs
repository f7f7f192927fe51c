//! Random tests, for what no systematic test is aimed at.
//!
//! Words are cheap and queries are not, so many words are drawn, and only those are asked that
//! try something which no earlier answer has.

use std::collections::VecDeque;

use cfg_core::Terminal;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::atlas::Atlas;
use super::plan::Plan;
use crate::driver::Budgeted;
use crate::letters::{self, Category, blur};
use crate::{Error, Session, Word};

/// How many samples measure precision.
pub(crate) const PRECISION_SAMPLES: u64 = 200;
/// How many words are drawn for each that may be asked.
const DRAWS: usize = 8;
/// How many rules back a letter is taken to have an effect.
const WINDOW: usize = 5;
/// Longer seeds only lend pieces to mutants.
const LONGEST_MUTANT: usize = 200;

/// A word of the hypothesis that takes `steps` random rules and then the shortest way out.
fn sample(atlas: &Atlas, steps: usize, rng: &mut ChaCha8Rng) -> Word {
    let Some(home) = atlas.homes.choose(rng) else { return Word::new() };
    let start = Atlas::start();
    let from = if rng.random() { home } else { &start };
    let (mut word, mut stack) = (from.left.clone(), from.stack.clone());
    for _ in 0..steps {
        let edges = stack.last().map_or(&[][..], |&top| &atlas.edges[top as usize]);
        // The end marker sorts first, and would keep most words short.
        let edges = &edges[usize::from(edges.first().is_some_and(|edge| edge.letter.is_none()))..];
        let Some(edge) = edges.choose(rng) else { break };
        word.extend(edge.groups.choose(rng).and_then(|group| group.choose(rng)));
        stack.pop();
        stack.extend_from_slice(&edge.pushes);
    }
    word.extend(atlas.finish(&stack));
    word
}

/// Which letters of which rules have been followed closely by which other rules.
#[derive(Default)]
struct Coverage(FxHashSet<(u32, Terminal, u32)>);

impl Coverage {
    /// Takes in `word` if it has at least `wanted` new pairs.
    fn admit(&mut self, atlas: &Atlas, word: &[Terminal], wanted: usize) -> bool {
        let (mut stack, mut recent, mut new) = (Atlas::start().stack, VecDeque::new(), Vec::new());
        for &letter in word {
            let Some(edge) = stack.pop().and_then(|top| atlas.edge(top as usize, letter)) else {
                break;
            };
            stack.extend_from_slice(&edge.pushes);
            let is_wide = edge.groups.len() > 4;
            let kind = if is_wide {
                Category::of(letter) as Terminal
            } else if edge.is_numeric() {
                letter
            } else {
                blur(letter)
            };
            new.extend(
                recent
                    .iter()
                    .map(|&(id, kind)| (id, kind, edge.id))
                    .filter(|pair| !self.0.contains(pair)),
            );
            if recent.front() != Some(&(edge.id, kind)) {
                recent.push_front((edge.id, kind));
                recent.truncate(WINDOW);
            }
        }
        let is_admitted = new.len() >= wanted;
        if is_admitted {
            self.0.extend(new);
        }
        is_admitted
    }
}

/// Up to `count` words of the hypothesis that cover something new, and `blind` more for effects
/// that reach further than the window; the short ones first.
pub(crate) fn samples(
    atlas: &Atlas,
    (count, blind): (usize, usize),
    rng: &mut ChaCha8Rng,
    session: &Session,
    plan: &mut Plan,
) {
    let mut coverage = Coverage::default();
    for (word, _) in
        session.answers().filter(|&(word, answer)| answer && word.len() <= LONGEST_MUTANT)
    {
        coverage.admit(atlas, word, 0);
    }
    let mut drawn: Vec<Word> =
        (0..DRAWS * count + blind).map(|_| sample(atlas, rng.random_range(3..48), rng)).collect();
    let mut chosen = drawn.split_off(DRAWS * count);
    for wanted in [24, 6, 1] {
        let room = count + blind - chosen.len();
        chosen.extend(drawn.extract_if(.., |word| coverage.admit(atlas, word, wanted)).take(room));
    }
    chosen.sort_by_key(Vec::len);
    chosen.into_iter().for_each(|word| plan.doubt(word));
}

/// Where and how the hypothesis rejects `word`, if it does.
fn failure(atlas: &Atlas, word: &[Terminal]) -> Option<(Option<u32>, [Option<Terminal>; 3])> {
    let mut stack = Atlas::start().stack;
    let read = atlas.read(&mut stack, word);
    let around = [read.wrapping_sub(1), read, read + 1].map(|at| word.get(at).copied().map(blur));
    (read < word.len() || !atlas.is_final(&stack)).then(|| (stack.last().copied(), around))
}

/// Up to `count` seeds and samples, each with something deleted, repeated or taken from another.
pub(crate) fn mutants(
    atlas: &Atlas,
    seeds: &[Word],
    count: usize,
    rng: &mut ChaCha8Rng,
    session: &Session,
    plan: &mut Plan,
) {
    let rejected = session.answers().filter(|&(_, answer)| !answer);
    let mut tried: FxHashSet<_> = rejected.filter_map(|(word, _)| failure(atlas, word)).collect();
    let source = |rng: &mut ChaCha8Rng, longest: usize| match seeds.choose(rng) {
        Some(seed) if seed.len() <= longest && rng.random() => seed.clone(),
        _ => sample(atlas, rng.random_range(0..12), rng),
    };
    let mutants = (0..DRAWS * count).map(|_| {
        let (host, donor) = (source(rng, LONGEST_MUTANT), source(rng, usize::MAX));
        let (place, part) = (stretch(&host, rng), stretch(&donor, rng));
        match rng.random_range(0..6) {
            0 => letters::replace(&host, place, &[]),
            1 => letters::replace(&host, place.start..place.start, &host[place]),
            2 => letters::replace(&host, place.start..place.start, &donor[part]),
            3 => letters::replace(&host, place, &source(rng, LONGEST_MUTANT)),
            _ => letters::replace(&host, place, &donor[part]),
        }
    });
    // A few are asked however like an earlier one they fail.
    let is_new = |(index, word): &(usize, Word)| {
        failure(atlas, word).is_some_and(|failure| tried.insert(failure) || *index < count / 2)
    };
    mutants.enumerate().filter(is_new).take(count).for_each(|(_, word)| plan.hope(word));
}

/// A letter, or a few neighbouring tokens.
fn stretch(word: &[Terminal], rng: &mut ChaCha8Rng) -> std::ops::Range<usize> {
    if word.is_empty() {
        return 0..0;
    }
    let at = rng.random_range(0..word.len());
    let Some(extra) = rng.random_range(0..7_usize).checked_sub(1) else { return at..at + 1 };
    let from = at.saturating_sub(LONGEST_MUTANT);
    let tokens = letters::tokens(&word[from..word.len().min(at + LONGEST_MUTANT)]);
    let first = tokens.partition_point(|token| from + token.end <= at);
    from + tokens[first].start
        ..from + tokens[(first + extra.saturating_sub(2)).min(tokens.len() - 1)].end
}

/// The share of fresh samples that the oracle accepts, unless there are none.
pub(crate) fn precision(
    atlas: &Atlas,
    rng: &mut ChaCha8Rng,
    session: &mut Session,
) -> Result<Option<f64>, Error> {
    let count = session.queries_left().min(PRECISION_SAMPLES);
    let mut samples: Vec<Word> =
        (0..count).map(|_| sample(atlas, rng.random_range(3..48), rng)).collect();
    samples.retain(|word| atlas.accepts(word));
    let accepted = session.ask_all(&samples)?.into_iter().filter(|&accepted| accepted).count();
    Ok((!samples.is_empty()).then(|| accepted as f64 / samples.len() as f64))
}

/// Whether the hypothesis accepts nearly all lines of random printable text.
pub(crate) fn accepts_noise(atlas: &Atlas, letters: &[Terminal], rng: &mut ChaCha8Rng) -> bool {
    let printable: Word =
        letters.iter().copied().filter(|letter| (0x20..0x7F).contains(letter)).collect();
    let letters = if printable.is_empty() { letters } else { &printable };
    let mut noise = || -> Word { (0..80).filter_map(|_| letters.choose(rng).copied()).collect() };
    (0..1000).filter(|_| atlas.accepts(&noise())).count() >= 990
}
