//! The mutants that chance would hardly hit on, since they differ from a sentence in several
//! places at once. They are tried in order, like the deterministic stage of the fuzzer AFL.

use std::ops::Range;

use cfg_core::Terminal;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::letters::{self, BRACKETS, Category, DIVIDERS, SEPARATORS};
use crate::word::{self, Word, word_of};

/// How many seeds are edited, and how long they may be.
const MOST_SEEDS: usize = 32;
const LONGEST_SEED: usize = 256;
/// How many words are swapped for each other, which takes the square of this.
const MOST_WORDS: usize = 64;
/// The most tokens that are repeated or deleted together.
const LONGEST_STRETCH: usize = 4;

/// The kinds of edit in turns, each on the shortest seeds first.
pub(super) fn of_seeds(seeds: &[Word]) -> impl Iterator<Item = Word> {
    let seeds =
        Vec::from_iter(seeds.iter().filter(|seed| seed.len() <= LONGEST_SEED).take(MOST_SEEDS));
    let each = |kind: fn(&[Terminal]) -> Vec<Word>| {
        Vec::from_iter(seeds.iter().flat_map(|seed| kind(seed)))
    };
    let kinds =
        [extracted, listed, recased, redivided, renamed, stretched, abridged, bracketed].map(each);
    let longest = kinds.iter().map(Vec::len).max().unwrap_or(0);
    (0..longest).flat_map(move |turn| {
        Vec::from_iter(kinds.iter().filter_map(|kind| kind.get(turn).cloned()))
    })
}

/// Each keyword of `sentences` in place of each other, first those that stand between the same
/// signs. A hypothesis may cut two keywords in different places, and then has no phrase to
/// substitute.
pub(super) fn swapped<'w>(sentences: impl Iterator<Item = &'w [Terminal]>) -> Vec<Word> {
    let mut words = IndexMap::<_, _, FxBuildHasher>::default();
    for sentence in sentences {
        let is_keyword = |token: &Range<usize>| {
            token.len() > 1
                && sentence[token.clone()].iter().copied().all(letters::is_keyword_letter)
        };
        for token in letters::tokens(sentence).into_iter().filter(is_keyword) {
            let signs = [sentence[..token.start].last(), sentence.get(token.end)];
            words.entry((&sentence[token.clone()], signs)).or_insert((sentence, token));
        }
    }
    words.truncate(MOST_WORDS);
    let mut swaps = Vec::new();
    for ((_, here), (sentence, place)) in &words {
        for (word, there) in words.keys() {
            let unlike = here.iter().zip(there).filter(|(here, there)| here != there).count();
            swaps.push((unlike, word::replace(sentence, place.clone(), word)));
        }
    }
    in_order(swaps)
}

/// What each pair of brackets or quotes in `seed` holds.
fn insides(seed: &[Terminal]) -> impl Iterator<Item = Range<usize>> {
    (0..seed.len()).filter_map(|start| {
        let mut pairs = BRACKETS.iter().map(|pair| pair.map(Terminal::from));
        let [open, close] = pairs.find(|&[open, _]| open == seed[start])?;
        let mut depth = 1;
        let is_closed = |&end: &usize| {
            depth += if seed[end] == close { -1 } else { i32::from(seed[end] == open) };
            depth == 0
        };
        Some(start + 1..(start + 1..seed.len()).find(is_closed)?)
    })
}

/// Each name, number and bracketed part of `seed`, as a whole input.
fn extracted(seed: &[Terminal]) -> Vec<Word> {
    let atoms = letters::tokens(seed)
        .into_iter()
        .filter(|token| letters::is_alphanumeric(seed[token.start]));
    let groups = insides(seed).map(|inside| inside.start - 1..inside.end + 1);
    atoms.chain(groups).map(|part| seed[part].to_vec()).collect()
}

/// `seed` as a list of two, and the same for what each of its brackets holds.
fn listed(seed: &[Terminal]) -> Vec<Word> {
    let members = insides(seed).chain(std::iter::once(0..seed.len()));
    let doubled = |member: Range<usize>| {
        SEPARATORS.map(|separator| {
            let more = [&word_of(separator), &seed[member.clone()]].concat();
            word::replace(seed, member.end..member.end, &more)
        })
    };
    members.flat_map(doubled).collect()
}

/// `seed` with all of it or one word in the other case, which a format may want to be consistent.
fn recased(seed: &[Terminal]) -> Vec<Word> {
    let words = letters::words(seed).filter(|word| word.len() > 1);
    let mut edited = Vec::new();
    for stretch in std::iter::once(0..seed.len()).chain(words) {
        for case in [Category::Lower, Category::Upper] {
            let recase = |&letter: &Terminal| letters::in_case(letter, case);
            let part = Word::from_iter(seed[stretch.clone()].iter().map(recase));
            edited.push(word::replace(seed, stretch.clone(), &part));
        }
    }
    edited
}

/// `seed` with a sign that it repeats left out or replaced throughout, and with no signs at all.
fn redivided(seed: &[Terminal]) -> Vec<Word> {
    let is_sign = |letter: &Terminal| letters::is_sign(*letter);
    let mut edited = vec![seed.iter().copied().filter(|letter| !is_sign(letter)).collect()];
    for sign in IndexSet::<_, FxBuildHasher>::from_iter(seed.iter().copied().filter(is_sign)) {
        let fields = Vec::from_iter(seed.split(|&letter| letter == sign));
        if fields.len() > 2 {
            edited.push(fields.concat());
            edited.extend(word_of(DIVIDERS).iter().map(|divider| fields.join(divider)));
        }
    }
    edited
}

/// `seed` with another letter throughout for a word of one letter that it repeats, such as a tag.
fn renamed(seed: &[Terminal]) -> Vec<Word> {
    let tokens = letters::tokens(seed).into_iter().filter(|token| token.len() == 1);
    let places = Vec::from_iter(tokens.map(|token| token.start));
    let repeats = |at: usize| places.iter().copied().filter(move |&other| seed[other] == seed[at]);
    let is_repeated = |&at: &usize| letters::is_alphabetic(seed[at]) && repeats(at).count() > 1;
    let Some(first) = places.iter().copied().find(is_repeated) else { return Vec::new() };
    let rename = |letter: Terminal| {
        let mut word = seed.to_vec();
        repeats(first).for_each(|at| word[at] = letter);
        word
    };
    (0..0x80)
        .filter(|&letter| Category::of(letter) == Category::of(seed[first]))
        .map(rename)
        .collect()
}

/// `seed` with a word that lacks its end or its beginning, as `Monday` and `digraph` may.
fn abridged(seed: &[Terminal]) -> Vec<Word> {
    let cuts = |word: Range<usize>| {
        (word.start + 1..word.end).flat_map(move |at| [at..word.end, word.start..at])
    };
    letters::words(seed).flat_map(cuts).map(|cut| word::replace(seed, cut, &[])).collect()
}

/// `seed` with each run of a few tokens doubled, and deleted.
fn stretched(seed: &[Terminal]) -> Vec<Word> {
    let tokens =
        word::runs(seed, |a, b| letters::is_alphanumeric(a) && Category::of(a) == Category::of(b));
    let runs = (1..=LONGEST_STRETCH).flat_map(|length| tokens.windows(length));
    let edit = |run: &[Range<usize>]| {
        let stretch = run[0].start..run[run.len() - 1].end;
        [2, 0].map(|copies| {
            word::replace(seed, stretch.clone(), &seed[stretch.clone()].repeat(copies))
        })
    };
    runs.flat_map(edit).collect()
}

fn bracketed(seed: &[Terminal]) -> Vec<Word> {
    BRACKETS.iter().map(|&[open, close]| [&[open.into()], seed, &[close.into()]].concat()).collect()
}

/// The distinct words, by their numbers.
pub(super) fn in_order(mut words: Vec<(usize, Word)>) -> Vec<Word> {
    words.sort_by_key(|&(number, _)| number);
    let distinct: IndexSet<Word, FxBuildHasher> = words.into_iter().map(|(_, word)| word).collect();
    distinct.into_iter().collect()
}
