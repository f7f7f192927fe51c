//! k-path coverage (Havrikov and Zeller, 2019): words of the hypothesis that use its rules in
//! every short combination.
//!
//! **Guarantee.** Every rule has been accepted by the oracle at every place where its head is used,
//! and with every letter of its class. A loop has been accepted with every two of its signs in a row.
//!
//! One accepted word vouches for all of its paths, so a test goes on from the path that it is for,
//! steered towards others that no accepted word has yet, and then into the next test if a way leads
//! there. That is how many letters are tried in one query wherever a place repeats.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::{Range, RangeInclusive};

use cfg_core::Terminal;
use indexmap::{IndexMap, IndexSet};
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::automaton::{Automaton, Configuration, RuleId, Stack, Transition};
use super::suite::Suite;
use crate::letters;
use crate::protocol::Hypothesis;
use crate::session::Session;
use crate::word::Word;

/// How many rules a test takes after the path that it is for. Longer tests cover more, and cost
/// more to shrink when they fail.
pub(super) const WALK: usize = 24;
/// A walk ends after this many letters that cover nothing new.
const FRUITLESS_WALK: usize = 8;
/// A test is joined by the next for as long as it is shorter than this many walks.
const JOINED_WALKS: usize = 3;
/// How many stacks are searched for a way from one test to the next.
const NEAR_STACKS: usize = 64;
/// How many of the latest faults are tried elsewhere, and how many letters before the refused one.
const MOST_FAULTS: usize = 16;
const FAULT_LETTERS: usize = 3;
/// How many moves are drawn at each step of a walk, to take the one that covers most.
const DRAWS: usize = 6;
/// Longer accepted words are not searched for paths.
const LONGEST_WORD: usize = 256;
/// How many starts of keywords are followed, and the most letters in a class of one.
const MOST_SPELLINGS: usize = 2000;
const KEYWORD_CLASS: usize = 4;
/// A literal is tried elsewhere if its length is in this range.
const LITERAL: RangeInclusive<usize> = 2..=16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Path {
    /// A rule, with one letter of its class.
    Letter(RuleId, Terminal),
    /// A rule, under a position of another.
    Child(Option<(RuleId, usize)>, RuleId),
    /// A rule that read some letter, and the rule that read the next letter.
    Successor(Move, RuleId),
    /// The first moves of two neighbouring nonterminals. At a false cut, one limits the other.
    Sibling(Move, RuleId),
    /// Three rules in a row.
    Triple(RuleId, RuleId, RuleId),
    /// A hash of the rules that spell a keyword so far, and the next rule. Where two keywords are
    /// wrongly taken to end alike, the hypothesis spells mixtures of them.
    Spelling(u64, RuleId),
}

/// A rule, and the letter that it read if that is one of its suspects.
type Move = (RuleId, Option<Terminal>);

/// How a nonterminal on the stack came to be there.
#[derive(Clone, Copy, Default)]
struct Origin {
    parent: Option<(RuleId, usize)>,
    elder_sibling: Option<Move>,
}

/// A leftmost derivation in progress.
#[derive(Clone)]
struct Derivation<'a> {
    automaton: &'a Automaton,
    word: Word,
    stack: Stack,
    origins: SmallVec<[Origin; 8]>,
    latest: [Option<Move>; 2],
    /// See [`Path::Spelling`]. It is zero before a token, and `None` inside one that is no keyword.
    spelling: Option<u64>,
}

impl<'a> Derivation<'a> {
    fn new(automaton: &'a Automaton) -> Self {
        let origins = [Origin::default()].into_iter().collect();
        Self {
            automaton,
            word: Word::new(),
            stack: Automaton::start(),
            origins,
            latest: [None; 2],
            spelling: Some(0),
        }
    }

    /// The paths that `rule` would complete by reading `letter` next.
    fn paths(&self, rule: &Transition, letter: Terminal) -> impl Iterator<Item = Path> + use<> {
        let Origin { parent, elder_sibling } = self.origins.last().copied().unwrap_or_default();
        let [last, before] = self.latest;
        let paths = [
            Some(Path::Letter(rule.id, letter)),
            Some(Path::Child(parent, rule.id)),
            last.map(|last| Path::Successor(last, rule.id)),
            elder_sibling.map(|elder| Path::Sibling(elder, rule.id)),
            before.zip(last).map(|(before, last)| Path::Triple(before.0, last.0, rule.id)),
            self.spelling.filter(|&hash| hash != 0).map(|hash| Path::Spelling(hash, rule.id)),
        ];
        paths.into_iter().flatten()
    }

    /// Reads as much of `word` as the rules allow, and shows `visit` each path on the way.
    fn read(&mut self, word: &[Terminal], mut visit: impl FnMut(Path)) {
        for &letter in word {
            let Some(rule) = self.automaton.step(&mut self.stack, letter) else { return };
            self.paths(rule, letter).for_each(&mut visit);
            let made = (rule.id, rule.suspects.contains(&letter).then_some(letter));
            let has_sibling =
                self.origins.pop().and_then(|origin| origin.parent).is_some_and(|(_, at)| at > 0);
            if let Some(sibling) = self.origins.last_mut().filter(|_| has_sibling) {
                sibling.elder_sibling = Some(made);
            }
            let child = |at| Origin { parent: Some((rule.id, at)), elder_sibling: None };
            self.origins.extend((0..rule.pushes.len()).map(child));
            self.latest = [Some(made), self.latest[0]];
            self.spelling = match self.spelling {
                _ if !letters::is_alphanumeric(letter) => Some(0),
                Some(hash) if spells(self.automaton, rule) => {
                    Some(FxBuildHasher.hash_one((hash, rule.id, letter)))
                }
                _ => None,
            };
            self.word.push(letter);
        }
    }
}

struct Cover<'a, R> {
    automaton: &'a Automaton,
    covered: FxHashSet<Path>,
    walk: usize,
    rng: &'a mut R,
    suite: Suite,
    /// The last test, which the next may go on from.
    open: Option<Derivation<'a>>,
    /// For a stack, the shortest ways to those near it.
    routes: FxHashMap<Stack, Routes>,
}

type Routes = IndexMap<Stack, Word, FxBuildHasher>;

/// The words that are known to cover something, kept from one suite to the next as a fuzzer keeps
/// its corpus. Searching all answers each time would cost more than the rest of the learner.
#[derive(Default)]
pub(super) struct Corpus {
    words: Vec<Word>,
    /// The wrongly accepted words that only unlikely tests have found.
    pub(super) faults: Vec<Word>,
    /// How many of the session's answers have been looked at.
    answers: usize,
}

impl Corpus {
    /// The paths of the accepted words. Those words that add none are dropped.
    fn paths(&mut self, automaton: &Automaton, session: &Session) -> FxHashSet<Path> {
        self.words.retain(|word| session.known(word) == Some(true));
        let new = session
            .answers()
            .skip(self.answers)
            .filter(|&(word, answer)| answer && word.len() <= LONGEST_WORD);
        self.words.extend(new.map(|(word, _)| word.to_vec()));
        self.answers = session.answers().len();
        let mut covered = FxHashSet::default();
        self.words.retain(|word| {
            let before = covered.len();
            Derivation::new(automaton).read(word, |path| _ = covered.insert(path));
            covered.len() > before || !automaton.accepts(word)
        });
        covered
    }
}

/// Tests for the paths that no accepted word has, each of which goes on for up to `walk` rules.
pub(super) fn suite(
    automaton: &Automaton,
    seeds: &[Word],
    corpus: &mut Corpus,
    walk: usize,
    rng: &mut impl Rng,
    session: &Session,
) -> Suite {
    let covered = corpus.paths(automaton, session);
    let mut cover = Cover {
        automaton,
        covered,
        walk,
        rng,
        suite: Suite::default(),
        open: None,
        routes: FxHashMap::default(),
    };
    let rules_at = |place: &Configuration| automaton.transitions(place.top());
    for place in &automaton.places {
        cover.suite.sample([place.prefix.clone(), automaton.completion(&place.stack)].concat());
        cover.each(place, rules_at(place).iter().map(|rule| vec![rule.letter()]));
    }
    for state in &automaton.states {
        for rule in rules_at(state) {
            cover.each(
                state,
                rule.suspects.iter().flat_map(|&letter| sequels(automaton, state, rule, letter)),
            );
            cover.each(state, rule.letters.iter().map(|&letter| vec![letter]));
        }
    }
    for place in automaton.places.iter().filter(|place| place.stack.len() > 1) {
        for rule in rules_at(place) {
            cover.each(
                place,
                rule.representatives
                    .iter()
                    .flat_map(|&letter| sequels(automaton, place, rule, letter)),
            );
        }
    }
    cover.spellings();
    cover.close();
    let mut suite = cover.suite;
    // The session lists a renamed query under its new spelling, which may take other rules.
    corpus.words.extend(suite.words().filter(|_| session.rewriting.is_some()).cloned());
    reserved_words(automaton, seeds, &mut suite);
    loops_from_each_place(automaton, &mut suite);
    pairs_in_loops(automaton, &mut suite);
    faults_elsewhere(automaton, &corpus.faults, &mut suite);
    suite
}

/// `letter`, then the first letter of each rule that can come next, or after its phrase.
fn sequels(
    automaton: &Automaton,
    at: &Configuration,
    rule: &Transition,
    letter: Terminal,
) -> Vec<Word> {
    let phrase = [vec![letter], automaton.completion(&rule.pushes)].concat();
    let starts = [(vec![letter], rule.pushes.last()), (phrase, at.below().last())];
    let mut words = Vec::new();
    for (start, next) in starts {
        let rules = next.map_or(&[][..], |&next| automaton.transitions(next));
        words.extend(rules.iter().map(|next| [&start[..], &[next.letter()]].concat()));
    }
    words
}

impl<'a, R: Rng> Cover<'a, R> {
    /// Adds a test for each of `paths` from `place` whose last step does something new.
    fn each(&mut self, place: &Configuration, paths: impl Iterator<Item = Word>) {
        let mut from = Derivation::new(self.automaton);
        from.read(&place.prefix, |_| {});
        for path in paths {
            let (mut alone, mut new) = (from.clone(), Vec::new());
            alone.read(&path, |path| new.extend((!self.covered.contains(&path)).then_some(path)));
            if !new.is_empty() {
                let joined = self.go_on(&alone.word, place.prefix.len(), &new);
                if joined.is_none() {
                    self.close();
                }
                self.covered.extend(new);
                self.open = Some(self.walk_on(joined.unwrap_or(alone)));
            }
        }
    }

    /// The open test, led to where `word` is within its first `prefix` letters and then along the
    /// rest of it, if that takes all of the `new` paths.
    fn go_on(&mut self, word: &[Terminal], prefix: usize, new: &[Path]) -> Option<Derivation<'a>> {
        let automaton = self.automaton;
        let open = self.open.as_ref().filter(|open| open.word.len() < JOINED_WALKS * self.walk)?;
        let routes = (self.routes.entry(open.stack.clone()))
            .or_insert_with(|| routes(automaton, &open.stack));
        let mut stack = Automaton::start();
        let junctions = (0..=prefix).filter_map(|at| {
            let route = routes.get(&stack);
            automaton.step(&mut stack, word[at]);
            Some([&route?[..], &word[at..]].concat())
        });
        Vec::from_iter(junctions).into_iter().rev().find_map(|way| {
            let (mut joined, mut taken) = (open.clone(), Vec::new());
            joined.read(&way, |path| taken.push(path));
            new.iter().all(|path| taken.contains(path)).then(|| {
                self.covered.extend(taken);
                joined
            })
        })
    }

    /// Ends the open test.
    fn close(&mut self) {
        if let Some(Derivation { word, stack, .. }) = self.open.take() {
            self.suite.sample([word, self.automaton.completion(&stack)].concat());
        }
    }

    /// Every way of spelling a keyword, the shortest first, with each rule that can follow it.
    fn spellings(&mut self) {
        let automaton = self.automaton;
        let is_between_tokens = |state: &&Configuration| {
            !state.prefix.last().is_some_and(|&letter| letters::is_alphanumeric(letter))
        };
        let starts = automaton.states.iter().filter(is_between_tokens);
        let mut queue: VecDeque<_> =
            starts.map(|start| (start.clone(), vec![start.top()])).collect();
        for _ in 0..MOST_SPELLINGS {
            let Some((place, passed)) = queue.pop_front() else { return };
            let rules = automaton.transitions(place.top());
            self.each(&place, rules.iter().map(|rule| vec![rule.letter()]));
            // A keyword has no cycle, though its letters may share a nonterminal that has no choice.
            for &letter in
                rules.iter().filter(|rule| spells(automaton, rule)).flat_map(|rule| &rule.letters)
            {
                let stack = automaton.after(&place.stack, &[letter]).unwrap_or_default();
                if let Some(&top) =
                    stack.last().filter(|&top| !passed.contains(top) || !automaton.has_choice(*top))
                {
                    let next =
                        Configuration { prefix: [&place.prefix[..], &[letter]].concat(), stack };
                    queue.push_back((next, [&passed[..], &[top]].concat()));
                }
            }
        }
    }

    /// `derivation`, and as much of a random walk after it as covers something.
    fn walk_on(&mut self, mut derivation: Derivation<'a>) -> Derivation<'a> {
        let mut useful = derivation.clone();
        for _ in 0..self.walk {
            if derivation.word.len() > useful.word.len() + FRUITLESS_WALK {
                break;
            }
            let Some(&top) = derivation.stack.last() else { break };
            let rules = self.automaton.transitions(top);
            let moves = (0..DRAWS).filter_map(|_| {
                let rule = rules.choose(self.rng)?;
                let letter = *rule.letters.choose(self.rng)?;
                let new =
                    derivation.paths(rule, letter).filter(|path| !self.covered.contains(path));
                Some((new.count(), letter))
            });
            let Some((new, letter)) = moves.max_by_key(|&(new, _)| new) else { break };
            // With nothing new in sight, the way out of a phrase leads to other rules.
            let is_leaving = new == 0 && derivation.stack.len() > 1 && self.rng.random_ratio(2, 3);
            let step = if is_leaving { self.automaton.completion(&[top]) } else { vec![letter] };
            derivation.read(&step, |path| _ = self.covered.insert(path));
            if new > 0 {
                useful = derivation.clone();
            }
        }
        useful
    }
}

/// The shortest ways from `stack` to the nearest others, by a rule or a whole phrase at a time.
fn routes(automaton: &Automaton, stack: &Stack) -> Routes {
    let (mut routes, mut next) = (Routes::from_iter([(stack.clone(), Word::new())]), 0);
    while let Some((stack, way)) = routes.get_index(next).filter(|_| routes.len() < NEAR_STACKS) {
        let (stack, way) = (stack.clone(), way.clone());
        if let Some(&top) = stack.last() {
            let letters = automaton.transitions(top).iter().map(|rule| vec![rule.letter()]);
            for step in letters.chain([automaton.completion(&[top])]) {
                if let Some(after) = automaton.after(&stack, &step) {
                    routes.entry(after).or_insert_with(|| [&way[..], &step].concat());
                }
            }
        }
        next += 1;
    }
    routes
}

/// The last letters that the hypothesis reads of each of `faults`, and the one that it has learned to
/// refuse, from each state that still reads them. Copies of a token tend to share a fault.
fn faults_elsewhere(automaton: &Automaton, faults: &[Word], suite: &mut Suite) {
    let mut grams = IndexSet::<_, FxBuildHasher>::default();
    for fault in faults.iter().rev().take(MOST_FAULTS) {
        let read = automaton.read(&mut Automaton::start(), fault);
        let starts = read.saturating_sub(FAULT_LETTERS)..read;
        grams.extend(starts.map(|start| &fault[start..fault.len().min(read + 1)]));
    }
    for state in &automaton.states {
        for &gram in &grams {
            if let Some(stack) = automaton.after(&state.stack, gram) {
                suite.sample([&state.prefix, gram, &automaton.completion(&stack)].concat());
            }
        }
    }
}

/// Whether `rule` reads a letter of a keyword. On a small alphabet every rule looks so.
fn spells(automaton: &Automaton, rule: &Transition) -> bool {
    rule.letters.len() <= KEYWORD_CLASS
        && letters::is_alphabetic(rule.letter())
        && !automaton.has_small_alphabet
}

/// Each loop with all of its suspects, after each rule that leads to it. The digits of a binary
/// number and of a decimal one look alike for as long as they are `1`.
fn loops_from_each_place(automaton: &Automaton, suite: &mut Suite) {
    for place in &automaton.places {
        let loops =
            automaton.transitions(place.top()).iter().filter(|rule| rule.is_loop(place.top()));
        for rule in loops.filter(|rule| rule.size > 1) {
            suite.sample(
                [&place.prefix[..], &rule.suspects, &automaton.completion(&place.stack)].concat(),
            );
        }
    }
}

/// For each loop, one word with every two of its signs side by side, as in a de Bruijn sequence.
/// A sign that may stand anywhere in a text can still be special twice, or before another: `--`, `*/`.
fn pairs_in_loops(automaton: &Automaton, suite: &mut Suite) {
    for state in &automaton.states {
        let loops =
            automaton.transitions(state.top()).iter().filter(|rule| rule.is_loop(state.top()));
        for rule in loops.filter(|rule| rule.letters.len() > 1) {
            let is_sign = |&letter: &Terminal| letter == rule.letter() || letters::is_sign(letter);
            let signs = Word::from_iter(rule.letters.iter().copied().filter(is_sign));
            let pairs = (0..signs.len())
                .flat_map(|first| (first..signs.len()).map(move |second| [first, second]));
            let mut word = state.prefix.clone();
            word.extend(pairs.flatten().chain([0]).map(|at| signs[at]));
            suite.sample([word, automaton.completion(&state.stack)].concat());
        }
    }
}

/// Each literal of the seeds wherever the hypothesis reads it by other rules, as it may be reserved.
fn reserved_words(automaton: &Automaton, seeds: &[Word], suite: &mut Suite) {
    let mut literals = IndexSet::new();
    for seed in seeds.iter().filter(|seed| seed.len() <= LONGEST_WORD && automaton.accepts(seed)) {
        let mut stack = Automaton::start();
        let is_fixed = |&letter: &Terminal| {
            automaton.step(&mut stack, letter).is_some_and(|rule| rule.size == 1)
        };
        let fixed: Vec<bool> = seed.iter().map(is_fixed).collect();
        let tokens = letters::tokens(seed).into_iter();
        let is_literal =
            |token: &Range<usize>| LITERAL.contains(&token.len()) && fixed[token.start];
        literals.extend(tokens.filter(is_literal).map(|token| &seed[token]));
    }
    for state in &automaton.states {
        for &literal in &literals {
            let Some(rule) = automaton.transition(&state.stack, literal[0]) else { continue };
            if let Some(stack) =
                automaton.after(&state.stack, literal).filter(|_| !rule.is_loop(state.top()))
            {
                suite.sample([&state.prefix, literal, &automaton.completion(&stack)].concat());
            }
        }
    }
}
