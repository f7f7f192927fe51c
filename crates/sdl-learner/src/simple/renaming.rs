//! Names that must differ, or must match: the usual ways for a format not to be context-free.
//!
//! A learner that takes such rejections at face value memorises names without end. So queries
//! are renamed on their way to the oracle until the names in them are right, and what is learned
//! is the context-free language around the names: an over-approximation.

use std::borrow::Cow;
use std::ops::Range;

use cfg_core::{RangeSet, Terminal};
use rustc_hash::FxHashSet;

use crate::error::Error;
use crate::letters::{self, Category};
use crate::session::Session;
use crate::word::{self, Word};

/// Letters that are rarely special. The first is the plainest of its case, which tests prefer.
const FRESH: [&[u8]; 2] = [b"zqjkwyvmhg", b"ZQJKWYVMHG"];
/// How many names of the seeds are examined.
const NAMES_EXAMINED: usize = 48;
/// In a longer seed, fewer are: each query is costly to send and to keep.
const HUGE: usize = 4096;

/// What the seeds show about names.
#[derive(Clone, Debug, Default)]
pub(super) struct Renaming {
    /// The letters for fresh names, if some names must differ, as the keys of a table do.
    unique: Option<&'static [u8]>,
    matched: Option<MatchedNames>,
}

/// Names that must match, as opening and closing tags do.
#[derive(Clone, Debug)]
struct MatchedNames {
    /// The letters that such names come after.
    markers: RangeSet,
    first: RangeSet,
    rest: RangeSet,
    /// The one name that they all get.
    name: Word,
}

impl Renaming {
    /// Changes the names of `seeds`, to see whether the oracle wants any to differ or to match.
    pub(super) fn detect(seeds: &[Word], session: &mut Session) -> Result<Self, Error> {
        let mut renaming = Self::default();
        let mut unexamined = NAMES_EXAMINED;
        let mut seeds: Vec<(&Word, Vec<Range<usize>>)> =
            seeds.iter().map(|seed| (seed, names(seed))).collect();
        seeds.sort_by_key(|(seed, names)| {
            (names.len() < 2, seed.len() / 32, std::cmp::Reverse(names.len()))
        });
        for (seed, mut names) in seeds.iter().cloned() {
            names.truncate(if seed.len() > HUGE { unexamined / 4 } else { unexamined });
            unexamined -= names.len();
            let mut free = Vec::new();
            for name in &names {
                let letters = FRESH[usize::from(Category::of(seed[name.start]) == Category::Upper)];
                if session.ask(&word::replace(seed, name.clone(), &fresh(letters, 0)))? {
                    free.push(name.clone());
                } else if renaming.matched.is_none() {
                    renaming.matched = MatchedNames::detect(seed, name, &names, letters, session)?;
                }
            }
            if renaming.unique.is_none() {
                renaming.unique = unique_letters(seed, &free, session)?;
            }
        }
        let renamed: Vec<Word> = seeds.iter().map(|(seed, _)| renaming.rename(seed)).collect();
        if session.ask_all(&renamed)?.contains(&false) {
            renaming.matched = None;
        }
        Ok(renaming)
    }

    pub(super) fn is_needed(&self) -> bool {
        self.unique.is_some() || self.matched.is_some()
    }

    /// The letter that makes the name it is put in differ from all others.
    pub(super) fn wildcard(&self) -> Option<Terminal> {
        self.unique.map(|letters| letters[0].into())
    }

    /// `word` with all matched names the same, and all others that hold the wildcard different.
    pub(super) fn rename(&self, word: &[Terminal]) -> Word {
        let wildcards = word.iter().filter(|&&letter| Some(letter) == self.wildcard()).count();
        if wildcards < 2 && self.matched.is_none() {
            return word.to_vec();
        }
        let tokens = letters::tokens(word);
        let mut seen = FxHashSet::default();
        let used: FxHashSet<&[Terminal]> = tokens
            .iter()
            .map(|token| &word[token.clone()])
            .filter(|text| letters::is_alphanumeric(text[0]))
            .collect();
        let (mut renamed, mut done, mut count) = (Word::new(), 0, 0);
        for token in &tokens {
            if token.start < done {
                continue;
            }
            let mut text = Cow::from(&word[token.clone()]);
            done = token.end;
            if let Some(matched) = &self.matched
                && let Some(end) = matched.name_at(word, token.start)
            {
                text = [&matched.name, &word[end.min(token.end)..token.end]].concat().into();
                done = end.max(token.end);
            } else if let Some(letters) = self.unique
                && let Some(at) =
                    text.iter().position(|&letter| letter == Terminal::from(letters[0]))
                && !seen.insert(&word[token.clone()])
            {
                while used.contains(&text[..]) {
                    count += 1;
                    text = word::replace(&word[token.clone()], at..at + 1, &fresh(letters, count))
                        .into();
                }
            }
            renamed.extend_from_slice(&text);
        }
        renamed
    }
}

impl MatchedNames {
    /// Whether `name`, which cannot be changed alone, can be changed at will along with its
    /// repeats.
    fn detect(
        seed: &[Terminal],
        name: &Range<usize>,
        names: &[Range<usize>],
        letters: &[u8],
        session: &mut Session,
    ) -> Result<Option<Self>, Error> {
        let repeats: Vec<_> = names
            .iter()
            .filter(|&other| seed[other.clone()] == seed[name.clone()])
            .cloned()
            .collect();
        let named = |name: &[Terminal]| substitute(seed, &repeats, |_| name.to_vec());
        let long = fresh(letters, 1).repeat(5);
        if repeats.len() < 2 || repeats[0].start == 0 || !session.ask(&named(&long))? {
            return Ok(None);
        }
        let plain = Terminal::from(letters[0]);
        let mut allowed = |among: Word,
                           name: &dyn Fn(Terminal) -> Word|
         -> Result<RangeSet, Error> {
            let answers = session
                .ask_all(&among.iter().map(|&letter| named(&name(letter))).collect::<Vec<_>>())?;
            Ok(among
                .into_iter()
                .zip(answers)
                .filter(|&(_, allowed)| allowed)
                .map(|(letter, _)| letter)
                .collect())
        };
        let accented = Terminal::from('é');
        let mut rest = allowed((0x21..0x7F).chain([accented]).collect(), &|letter| {
            vec![plain, letter, plain]
        })?;
        let mut first = allowed(rest.iter().collect(), &|letter| vec![letter, plain])?;
        for set in [&mut rest, &mut first].into_iter().filter(|set| set.contains(accented)) {
            *set = set.union(&('À'..='ÿ').filter(|c| c.is_alphabetic()).collect());
        }
        let markers = repeats.iter().map(|repeat| seed[repeat.start - 1]).collect();
        Ok(Some(Self { markers, first, rest, name: vec![plain] }))
    }

    /// The end of the matched name that starts at `start`, if one does.
    fn name_at(&self, word: &[Terminal], start: usize) -> Option<usize> {
        let is_name =
            start > 0 && self.markers.contains(word[start - 1]) && self.first.contains(word[start]);
        is_name.then(|| {
            start + word[start..].iter().take_while(|&&letter| self.rest.contains(letter)).count()
        })
    }
}

/// The letters of names that the oracle takes when they differ, and refuses when they are the same.
fn unique_letters(
    seed: &[Terminal],
    free: &[Range<usize>],
    session: &mut Session,
) -> Result<Option<&'static [u8]>, Error> {
    let Some(first) = free.first() else { return Ok(None) };
    let letters = FRESH[usize::from(Category::of(seed[first.start]) == Category::Upper)];
    // A seed twice over has two names even if the seed has one.
    for copies in [1, 2] {
        let named = |name: &dyn Fn(usize) -> usize| -> Word {
            let copy = |copy| {
                substitute(seed, free, |index| fresh(letters, name(copy * free.len() + index)))
            };
            (0..copies).flat_map(copy).collect()
        };
        if !session.ask(&named(&|_| 0))?
            && session.ask(&named(&|index| index))?
            && !session.ask(&named(&|_| 1))?
        {
            return Ok(Some(letters));
        }
    }
    Ok(None)
}

fn names(word: &[Terminal]) -> Vec<Range<usize>> {
    letters::tokens(word)
        .into_iter()
        .filter(|token| Category::of(word[token.start]).is_alphabetic())
        .collect()
}

/// The name with number `index`.
fn fresh(letters: &[u8], index: usize) -> Word {
    let digits = std::iter::successors(Some(index), |rest| {
        Some(rest / letters.len()).filter(|&rest| rest > 0)
    });
    digits.map(|rest| letters[rest % letters.len()].into()).collect()
}

fn substitute(word: &[Terminal], places: &[Range<usize>], name: impl Fn(usize) -> Word) -> Word {
    let places = places.iter().cloned().enumerate().rev();
    places.fold(word.to_vec(), |word, (index, place)| word::replace(&word, place, &name(index)))
}
