//! k-path coverage (Havrikov and Zeller, 2019): words of the hypothesis that use its rules in
//! every short combination.
//!
//! **Guarantee.** Every rule has been accepted by the oracle at every place where its head is used,
//! and with every letter of its class. A loop has been accepted with every two of its signs in a
//! row.
//!
//! One accepted word vouches for all of its paths, so a test goes on from the path that it is for,
//! steered towards others that no accepted word has yet, and then into the next test if a way leads
//! there. That is how many letters are tried in one query wherever a place repeats.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use cfg_core::Terminal;
use indexmap::IndexMap;
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::automaton::{Automaton, Configuration, Stack, Transition, TransitionId};
use super::special_cases;
use super::suite::TestSuite;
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
/// How many moves are drawn at each step of a walk, to take the one that covers most.
const DRAWS: usize = 6;
/// Longer accepted words are not searched for paths.
const LONGEST_WORD: usize = 256;
/// How many starts of keywords are followed, and the most letters in a class of one.
const MOST_SPELLINGS: usize = 2000;
const KEYWORD_CLASS: usize = 4;

/// A short combination of rules that some accepted word should have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Path {
    /// A rule, with one letter of its class.
    Letter(TransitionId, Terminal),
    /// A rule, under a position of another.
    Child(Option<(TransitionId, usize)>, TransitionId),
    /// A rule that read some letter, and the rule that read the next letter.
    Successor(Move, TransitionId),
    /// The first moves of two neighbouring nonterminals. At a false cut, one limits the other.
    Sibling(Move, TransitionId),
    /// Three rules in a row.
    Triple(TransitionId, TransitionId, TransitionId),
    /// A hash of the rules that spell a keyword so far, and the next rule. Where two keywords are
    /// wrongly taken to end alike, the hypothesis spells mixtures of them.
    Spelling(u64, TransitionId),
}

/// A rule, and the letter that it read if that is one of its boundary letters.
type Move = (TransitionId, Option<Terminal>);

/// How a nonterminal on the stack came to be there.
#[derive(Clone, Copy, Default)]
struct Origin {
    parent: Option<(TransitionId, usize)>,
    elder_sibling: Option<Move>,
}

/// A leftmost derivation in progress.
#[derive(Clone)]
struct LeftmostDerivation<'a> {
    automaton: &'a Automaton,
    word: Word,
    stack: Stack,
    origins: SmallVec<[Origin; 8]>,
    latest: [Option<Move>; 2],
    /// See [`Path::Spelling`]. It is zero before a token, and `None` inside one that is no keyword.
    spelling: Option<u64>,
}

impl<'a> LeftmostDerivation<'a> {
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
            let made = (rule.id, rule.boundary_letters.contains(&letter).then_some(letter));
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
                Some(hash) if reads_keyword_letter(self.automaton, rule) => {
                    Some(FxBuildHasher.hash_one((hash, rule.id, letter)))
                }
                _ => None,
            };
            self.word.push(letter);
        }
    }
}

/// A suite that is being written, with the paths that it and the corpus cover so far.
struct Cover<'a, R> {
    automaton: &'a Automaton,
    covered: FxHashSet<Path>,
    walk: usize,
    rng: &'a mut R,
    suite: TestSuite,
    /// The last test, which the next may go on from.
    open: Option<LeftmostDerivation<'a>>,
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
            LeftmostDerivation::new(automaton).read(word, |path| _ = covered.insert(path));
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
) -> TestSuite {
    let covered = corpus.paths(automaton, session);
    let mut cover = Cover {
        automaton,
        covered,
        walk,
        rng,
        suite: TestSuite::default(),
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
                rule.boundary_letters
                    .iter()
                    .flat_map(|&letter| sequels(automaton, state, rule, letter)),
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
    special_cases::add(automaton, seeds, &corpus.faults, &mut suite);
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
        let mut from = LeftmostDerivation::new(self.automaton);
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
    fn go_on(
        &mut self,
        word: &[Terminal],
        prefix: usize,
        new: &[Path],
    ) -> Option<LeftmostDerivation<'a>> {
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
        if let Some(LeftmostDerivation { word, stack, .. }) = self.open.take() {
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
            // A keyword has no cycle, though its letters may share a nonterminal that has no
            // choice.
            for &letter in rules
                .iter()
                .filter(|rule| reads_keyword_letter(automaton, rule))
                .flat_map(|rule| &rule.letters)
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
    fn walk_on(&mut self, mut derivation: LeftmostDerivation<'a>) -> LeftmostDerivation<'a> {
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

/// Whether `rule` reads a letter of a keyword. On a small alphabet every rule looks so.
fn reads_keyword_letter(automaton: &Automaton, rule: &Transition) -> bool {
    rule.letters.len() <= KEYWORD_CLASS
        && letters::is_alphabetic(rule.letter())
        && !automaton.has_small_alphabet
}
