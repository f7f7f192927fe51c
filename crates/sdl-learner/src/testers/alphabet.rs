//! The letters that a run tries.

use std::collections::BTreeMap;

use cfg_core::{RangeSet, Terminal};

use crate::letters::{self, Category};
use crate::word::Word;

/// Letters below this are tried one by one even in an alphabet of any size.
const ALWAYS_LISTED: Terminal = 0x80;
/// The largest alphabet that is tried one by one throughout.
const MOST_LISTED: u64 = 256;
/// Unicode gives an alphabetic script one or two pages of this many letters, and keeps them below
/// this bound. The scripts beyond it have thousands of letters, which are sampled.
const PAGE: Terminal = 0x80;
const ALPHABETIC_SCRIPTS: Terminal = 0x3100;
/// How many letters of the seeds, and of their scripts, are listed beyond ASCII.
const MOST_NON_ASCII: usize = 400;
/// See [`Alphabet::few`].
const FEW_LETTERS: u64 = 10;
/// A class with this many letters of ASCII is free text: it is known by the letters that it lacks.
pub(crate) const FREE_TEXT: u64 = 80;

/// An alphabet, split into the letters that are tried one by one and those that are sampled.
#[derive(Clone, Debug)]
pub(crate) struct Alphabet {
    /// The listed letters that formats tend to take all or none of, such as `a` to `z`, in order.
    pub(crate) series: Vec<Word>,
    /// The other listed letters, which formats pick one by one: white space and punctuation.
    pub(crate) signs: Word,
    pub(crate) sampled: RangeSet,
    /// The letters of the seeds, if they are so few that every rule can afford to try them.
    pub(crate) few: Word,
    /// The letters of the seeds.
    pub(crate) seen: RangeSet,
    all: RangeSet,
}

impl Alphabet {
    /// `letters`, with those of `seen` and of their scripts listed as far as there is room.
    pub(crate) fn new(letters: &RangeSet, seen: &RangeSet) -> Self {
        let all = letters.union(seen);
        let pages =
            seen.iter().filter(|&letter| letter < ALPHABETIC_SCRIPTS && case(letter).is_some());
        let pages =
            RangeSet::from_ranges(pages.map(|letter| letter / PAGE * PAGE..=letter | (PAGE - 1)));
        let scripts = pages.difference(seen).intersection(&all);
        let non_ascii = seen.iter().chain(scripts.iter().filter(|&letter| case(letter).is_some()));
        let non_ascii = non_ascii.filter(|&letter| letter >= ALWAYS_LISTED).take(MOST_NON_ASCII);
        let listed: RangeSet = match all.len() {
            ..=MOST_LISTED => all.clone(),
            _ => all.iter().take_while(|&letter| letter < ALWAYS_LISTED).chain(non_ascii).collect(),
        };
        let (mut series, mut signs) = (BTreeMap::<_, Word>::new(), Word::new());
        for letter in listed.iter() {
            let is_sign = match Category::of(letter) {
                Category::Space | Category::Punctuation => true,
                Category::Control => letter == 0x7F,
                _ => case(letter).is_none() && seen.contains(letter),
            };
            let page = letter.min(ALPHABETIC_SCRIPTS) / PAGE;
            if is_sign { &mut signs } else { series.entry((page, case(letter))).or_default() }
                .push(letter);
        }
        let few = if seen.len() <= FEW_LETTERS { seen.iter().collect() } else { Word::new() };
        signs.sort_by_key(|&letter| letters::rank(letter));
        Self {
            series: series.into_values().collect(),
            signs,
            sampled: all.difference(&listed),
            few,
            seen: seen.clone(),
            all,
        }
    }

    /// Every listed letter.
    pub(crate) fn listed(&self) -> impl Iterator<Item = Terminal> {
        self.series.iter().flatten().chain(&self.signs).copied()
    }

    /// The listed letters of one category.
    pub(crate) fn of(&self, category: Category) -> impl Iterator<Item = Terminal> {
        self.listed().filter(move |&letter| Category::of(letter) == category)
    }

    /// The listed letters other than digits and control characters.
    pub(crate) fn letters_and_signs(&self) -> impl Iterator<Item = Terminal> {
        self.listed()
            .filter(|&letter| !matches!(Category::of(letter), Category::Digit | Category::Control))
    }

    /// Whether it has every letter of `word`.
    pub(crate) fn contains_all(&self, word: &[Terminal]) -> bool {
        word.iter().all(|&letter| self.all.contains(letter))
    }
}

/// The letters that stand for a series: its ends, and its plainest letter.
pub(crate) fn probes(series: &[Terminal]) -> Word {
    let plainest = series.iter().min_by_key(|&&letter| letters::rank(letter));
    let mut probes: Word =
        [series.first(), plainest, series.last()].into_iter().flatten().copied().collect();
    probes.dedup();
    probes
}

/// Whether a letter or digit of any script is in lower case, in upper case, and a digit.
fn case(letter: Terminal) -> Option<[bool; 3]> {
    let letter = char::from_u32(letter).filter(|letter| letter.is_alphanumeric())?;
    Some([letter.is_lowercase(), letter.is_uppercase(), letter.is_numeric()])
}
