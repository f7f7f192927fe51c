//! Substitution: what can replace a phrase in one place is tried wherever else that phrase stands.
//!
//! This is Harris's distributional test, which Clark and Eyraud (2007) made a learner of. A simple
//! grammar needs a copy of a number for each thing that can follow it, and these tests carry what
//! one copy knows to the others. They find most of the words that a hypothesis lacks.
//!
//! Substitutions are far too many to ask. So each word is filed under the *gap* that it meets, the
//! rule that the hypothesis would need to read on, and only the likeliest for each gap are asked.
//! As in Yoshinaka's k,l-substitutability (2008), a word is the likelier, the more of the phrase's
//! neighbourhood it keeps.
//!
//! **Guarantee.** At each gap that a likely substitution meets, the oracle has rejected the
//! likeliest one.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::rc::Rc;

use cfg_core::{Nonterminal, Terminal};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::automaton::{Automaton, Configuration, Stack};
use super::phrases::{Neighbours, Substitutions};
use super::suite::TestSuite;
use super::{edits, families};
use crate::letters::is_alphanumeric;
use crate::protocol::Hypothesis;
use crate::word::{END, Word};

// Likelihoods are in points. On formats such as JSON, one word in 14 that replaces a phrase is
// accepted, and one in 70 that only inserts one. Each neighbour that is kept about doubles that.
/// The points for replacing a phrase. Each kept neighbour adds one. A *seam* is where the new
/// phrase meets its surroundings, and each of the two adds up to five if it is familiar from other
/// words.
const REPLACES: usize = 4;
/// What a word loses for each better one at its gap, or for cutting a token in two.
const PENALTY: usize = 3;
/// A word with these points is asked in any case.
const LIKELY: usize = 6;

/// How many swaps of keywords are asked in any case: all those of eight.
const LIKELY_SWAPS: usize = 56;
/// How many words are kept for each gap, and how many more tests buy one more.
const TRIES: usize = 3;
const TESTS_PER_TRY: usize = 32;
/// The longest stretch across a seam that counts towards its familiarity.
const LONGEST_GRAM: usize = 5;
/// How far two stacks are followed side by side.
const LOCKSTEP: usize = 8;
/// How many pairs of stacks that may meet. With recursion they grow exponentially in number.
const MOST_FOLLOWED: usize = 64;
/// Longer sentences are not searched for phrases.
const LONGEST_SENTENCE: usize = 200;
/// The most words that one way of substituting looks at, which bounds the tester's own time: in a
/// suite of likely words, and in a thorough one.
const MOST_PROPOSALS: [usize; 2] = [80_000, 800_000];
/// The longest phrase that is tried before all others.
const SHORT_PHRASE: usize = 3;

/// A rule that the hypothesis lacks. One nonterminal may stand for several of the language's, so
/// what is under it on the stack and the letter before it are part of the name.
#[derive(PartialEq, Eq, Hash)]
struct Gap {
    before: Terminal,
    top: [Option<Nonterminal>; 2],
    letter: Terminal,
    /// A hash of the phrase up to here, if it is long and its seam is familiar. Keywords that a
    /// hypothesis takes for names all fail in one place.
    keyword: Option<u64>,
}

/// The search for the likeliest words at each gap.
struct GapSearch<'a> {
    automaton: &'a Automaton,
    /// The short stretches of the hypothesis's plainest words.
    grams: FxHashSet<&'a [Terminal]>,
    /// The likeliest words for each gap, with their points, the best first.
    candidates: IndexMap<Gap, Vec<(usize, Word)>, FxBuildHasher>,
    tries: usize,
    /// The pairs of stacks that have been followed side by side.
    followed: FxHashSet<[Stack; 2]>,
    completions: FxHashMap<Stack, Rc<[Word]>>,
    /// The word at hand, between two [`END`]s.
    word: Word,
    proposals: usize,
    is_thorough: bool,
}

/// The likely words, and then up to `more` of the others.
pub(super) fn suite(automaton: &Automaton, seeds: &[Word], more: usize) -> TestSuite {
    let mut seen = FxHashSet::default();
    let is_distinct = |place: &&Configuration| {
        seen.insert((place.top(), place.below().last().copied(), last(&place.prefix)))
    };
    let mut configurations: Vec<&Configuration> =
        automaton.places.iter().filter(is_distinct).collect();
    configurations.sort_by_key(|from| is_alphanumeric(last(&from.prefix)));
    let framed =
        |place: &Configuration, rest: Word| [&[END], &place.prefix[..], &rest, &[END]].concat();
    let plainest: IndexSet<Word, FxBuildHasher> = (configurations.iter())
        .flat_map(|from| {
            automaton.completions(&from.stack).into_iter().map(|rest| framed(from, rest))
        })
        .collect();
    let mut search = GapSearch {
        automaton,
        grams: plainest
            .iter()
            .flat_map(|word| (2..=LONGEST_GRAM).flat_map(|n| word.windows(n)))
            .collect(),
        candidates: IndexMap::default(),
        tries: TRIES + more / TESTS_PER_TRY,
        followed: FxHashSet::default(),
        completions: FxHashMap::default(),
        word: Word::new(),
        proposals: 0,
        is_thorough: more > 0,
    };
    let substitutions = Substitutions::of(automaton);
    // Short phrases first, so that a large hypothesis has them tried everywhere.
    for lengths in [0..=SHORT_PHRASE, SHORT_PHRASE + 1..=usize::MAX] {
        search.each(&configurations, |search, from| {
            search.substitute(from, &substitutions, &lengths)
        });
    }
    search.nest(&substitutions);
    search.each(&configurations, |search, from| search.repeat_letter(from));
    let own = || plainest.iter().map(|word| &word[1..word.len() - 1]);
    if search.is_thorough {
        let sentences = seeds.iter().map(Vec::as_slice).chain(own());
        search.each(
            sentences.filter(|word| word.len() <= LONGEST_SENTENCE),
            GapSearch::replace_phrases,
        );
        search.each(&automaton.states, GapSearch::replace_stretches);
    }

    let ranked = search.candidates.into_values().flat_map(|best| best.into_iter().enumerate());
    let mut ranked: Vec<_> = ranked
        .map(|(rank, (points, word))| (points as isize - (PENALTY * rank) as isize, word))
        .collect();
    ranked.sort_by_key(|(points, word)| (Reverse(*points), word.len()));
    let likely = ranked.partition_point(|&(points, _)| points >= LIKELY as isize);
    let mut suite = TestSuite::default();
    ranked.into_iter().take(likely + more).for_each(|(_, word)| suite.guess(word));
    let swaps = edits::swapped(own()).into_iter().filter(|word| !automaton.accepts(word));
    swaps.take(LIKELY_SWAPS + more).for_each(|word| suite.guess(word));
    families::relatives(own()).into_iter().for_each(|word| suite.guess(word));
    suite
}

fn last(word: &[Terminal]) -> Terminal {
    word.last().copied().unwrap_or(END)
}

impl GapSearch<'_> {
    /// Does `work` on each of `items`, until it has looked at too many words.
    fn each<T>(&mut self, items: impl IntoIterator<Item = T>, mut work: impl FnMut(&mut Self, T)) {
        self.proposals = 0;
        for item in items {
            work(self, item);
            if self.proposals > MOST_PROPOSALS[usize::from(self.is_thorough)] {
                return;
            }
        }
    }

    /// [`Automaton::completions`], which many phrases need for the same few stacks.
    fn completions(&mut self, stack: &Stack) -> Rc<[Word]> {
        let new = || self.automaton.completions(stack).into();
        self.completions.entry(stack.clone()).or_insert_with(new).clone()
    }

    /// Makes each substitution whose old phrase `from` can read.
    fn substitute(
        &mut self,
        from: &Configuration,
        substitutions: &Substitutions,
        lengths: &RangeInclusive<usize>,
    ) {
        let (automaton, previous) = (self.automaton, last(&from.prefix));
        for (old, news) in &substitutions.0 {
            let Some(stack) = automaton.after(&from.stack, old) else { continue };
            let completions = self.completions(&stack);
            for (new, Neighbours { before, after }) in
                news.iter().filter(|(new, _)| lengths.contains(&new.len()))
            {
                let keeps_before = before.contains(&previous);
                let joins = |letter: Terminal| {
                    is_alphanumeric(letter)
                        && new.first().or(old.first()).is_some_and(|&first| is_alphanumeric(first))
                };
                let cuts_token = !keeps_before
                    && (joins(previous) || before.iter().all(|&letter| joins(letter)));
                if cuts_token && new.len() > 2 && !self.is_thorough {
                    continue;
                }
                let starts_with = |rest: &&Word| {
                    let rule = rest.first().map(|&first| automaton.transition(&stack, first));
                    after.iter().any(|&next| {
                        rule.flatten().map_or(next == END, |rule| rule.class.contains(next))
                    })
                };
                let continued = completions.iter().find(starts_with);
                let points = if old.is_empty() { 0 } else { REPLACES + old.len().min(12) / 4 }
                    + usize::from(keeps_before)
                    + usize::from(continued.is_some());
                let points = points.saturating_sub(PENALTY * usize::from(cuts_token));
                self.propose(from, new, continued.unwrap_or(&completions[0]), points);
                if (keeps_before || !old.is_empty())
                    && let Some(other) = automaton.after(&from.stack, new)
                {
                    self.follow(from, new, [stack.clone(), other]);
                }
            }
        }
    }

    /// Proposes, after `phrase`, whatever can follow the phrase that it replaces. The `stacks` are
    /// those after the old phrase and after the new.
    fn follow(&mut self, from: &Configuration, phrase: &[Terminal], stacks: [Stack; 2]) {
        if stacks[0] == stacks[1] || self.followed.contains(&stacks) {
            return;
        }
        let automaton = self.automaton;
        let mut queue = VecDeque::from([(Word::new(), stacks)]);
        let most = self.followed.len() + MOST_FOLLOWED;
        while let Some((path, stacks)) = queue.pop_front().filter(|_| self.followed.len() < most) {
            if stacks[0] == stacks[1]
                || path.len() > LOCKSTEP
                || !self.followed.insert(stacks.clone())
            {
                continue;
            }
            for rest in self.completions(&stacks[0]).iter() {
                self.proposals += 1;
                match stacks.each_ref().map(|stack| automaton.after(stack, rest.get(..1)?)) {
                    [Some(old), Some(new)] => {
                        queue.push_back(([&path[..], &rest[..1]].concat(), [old, new]))
                    }
                    [old, _] => {
                        // Any other letter may only lengthen the old phrase.
                        let moves_on = old.as_ref() != Some(&stacks[0])
                            && !rest.first().is_some_and(|&next| is_alphanumeric(next));
                        let points = if moves_on {
                            LIKELY
                        } else {
                            REPLACES + usize::from(!path.is_empty())
                        };
                        self.propose(from, phrase, &[&path[..], rest].concat(), points);
                    }
                }
            }
        }
    }

    /// Proposes the letter before `from` twice, if it is one of a class. Seeds may show only short
    /// names.
    fn repeat_letter(&mut self, from: &Configuration) {
        let automaton = self.automaton;
        let Some((&letter, before)) = from.prefix.split_last() else { return };
        let stack = automaton.after(&Automaton::start(), before).unwrap_or_default();
        if automaton.transition(&stack, letter).is_some_and(|rule| rule.letters.len() > 1) {
            self.propose(from, &[letter], &automaton.completion(&from.stack), 2 * LIKELY);
        }
    }

    /// Proposes a part as a whole input, and a whole input as a part. One seed may show neither.
    fn nest(&mut self, substitutions: &Substitutions) {
        let automaton = self.automaton;
        let whole = automaton.completion(&Automaton::start());
        for (part, news) in
            substitutions.0.iter().filter(|(part, news)| !part.is_empty() && news.len() > 1)
        {
            let points = REPLACES + news.len().min(8) / 2;
            self.propose(&automaton.states[0], part, &[], points);
            for from in automaton.states.iter().filter(|state| automaton.has_choice(state.top())) {
                if let Some(stack) = automaton.after(&from.stack, part) {
                    self.propose(from, &whole, &automaton.completion(&stack), points);
                }
            }
        }
    }

    /// Wherever a nonterminal with a choice derives a stretch of `sentence`, though the hypothesis
    /// parses it otherwise, proposes each of its rules instead.
    fn replace_phrases(&mut self, sentence: &[Terminal]) {
        let automaton = self.automaton;
        let mut from = automaton.states[0].clone();
        for (at, &letter) in sentence.iter().enumerate() {
            for head in automaton
                .grammar
                .nonterminals()
                .filter(|&head| head != from.top() && automaton.has_choice(head))
            {
                let mut stack = Stack::from_slice(&[head]);
                let end = at + automaton.read(&mut stack, &sentence[at..]);
                self.proposals += 1;
                if stack.is_empty() {
                    for phrase in automaton.completions(&[head]) {
                        self.propose(
                            &from,
                            &phrase,
                            &sentence[end..],
                            REPLACES - 1 + (end - at).min(8),
                        );
                    }
                }
            }
            from.prefix.push(letter);
            if automaton.step(&mut from.stack, letter).is_none() || from.stack.is_empty() {
                return;
            }
        }
    }

    /// Proposes the shortest word of each choice in place of each run of nonterminals in each rule
    /// of `state`. A long rule may have been learned from a word with a recursion that no deletion
    /// undoes.
    fn replace_stretches(&mut self, state: &Configuration) {
        let automaton = self.automaton;
        let choices = automaton.grammar.nonterminals().filter(|&head| automaton.has_choice(head));
        let phrases: IndexSet<Word, FxBuildHasher> =
            choices.map(|head| automaton.completion(&[head])).collect();
        let below = automaton.completion(state.below());
        let points = if automaton.has_small_alphabet { 2 * LIKELY } else { 0 };
        for rule in automaton.transitions(state.top()).iter().filter(|rule| rule.pushes.len() > 1) {
            for (start, from) in automaton.places_in(state, rule).enumerate() {
                for kept in 0..rule.pushes.len() - start {
                    let rest = [&automaton.completion(&rule.pushes[..kept])[..], &below].concat();
                    phrases.iter().for_each(|phrase| self.propose(&from, phrase, &rest, points));
                }
            }
        }
    }

    /// Files `phrase · rest` at `from` under the gap that it meets, unless the hypothesis accepts
    /// it.
    fn propose(
        &mut self,
        from: &Configuration,
        phrase: &[Terminal],
        rest: &[Terminal],
        points: usize,
    ) {
        self.proposals += 1;
        let mut stack = Stack::from_slice(&from.stack);
        let mut read = self.automaton.read(&mut stack, phrase);
        if read == phrase.len() {
            read += self.automaton.read(&mut stack, rest);
        }
        if read == phrase.len() + rest.len() && self.automaton.is_final(&stack) {
            return;
        }
        self.word.clear();
        for part in [&[END], &from.prefix[..], phrase, rest, &[END]] {
            self.word.extend_from_slice(part);
        }
        let seams = [read, read.max(phrase.len())].map(|read| 1 + from.prefix.len() + read);
        let [failed, resumed] = seams.map(|seam| self.familiarity(seam));
        // A phrase that fails part-way at a seam never seen was most likely misread from its start.
        let is_misread = failed == 0 && (2..phrase.len()).contains(&read);
        let points =
            (points + (failed + resumed) / 2).saturating_sub(PENALTY * usize::from(is_misread));

        let top = [1, 2].map(|depth| stack.len().checked_sub(depth).map(|at| stack[at]));
        let is_keyword = failed >= LONGEST_GRAM
            && (3..phrase.len()).contains(&read)
            && phrase[..read].iter().all(|&letter| is_alphanumeric(letter));
        let keyword = is_keyword.then(|| FxBuildHasher.hash_one(&phrase[..read]));
        let gap =
            Gap { before: self.word[seams[0] - 1], top, letter: self.word[seams[0]], keyword };
        let (best, word) =
            (self.candidates.entry(gap).or_default(), &self.word[1..self.word.len() - 1]);
        let rank = best.partition_point(|(other, known)| {
            (Reverse(*other), known.len()) <= (Reverse(points), word.len())
        });
        if rank < self.tries && best.iter().all(|(_, known)| known != word) {
            best.insert(rank, (points, word.to_vec()));
            best.truncate(self.tries);
        }
    }

    /// How many of the stretches across the seam before `at` are known from other words: up to ten.
    fn familiarity(&self, at: usize) -> usize {
        let is_known = |start: usize, end: usize| {
            self.word.get(start..end).is_some_and(|gram| self.grams.contains(gram))
        };
        let counts = (1..LONGEST_GRAM.min(at + 1)).map(|left| {
            (1..=LONGEST_GRAM - left).take_while(|right| is_known(at - left, at + right)).count()
        });
        counts.take_while(|&count| count > 0).sum()
    }
}
