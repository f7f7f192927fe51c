//! The letters that a run tries, and how the many beyond them are sampled.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use cfg_core::{RangeSet, Terminal};

use crate::error::Error;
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
const MOST_FOREIGN: usize = 400;
/// See [`Alphabet::few`].
const FEW_LETTERS: u64 = 10;
/// How many times a guess at a set is checked and corrected, and on how many letters.
const SPOT_CHECKS: (usize, u64) = (4, 8);

/// One letter from each stretch of Unicode that parsers are known to treat specially, and
/// ordinary letters between them.
const LANDMARKS: &str = "\u{80}\u{85}\u{9F}\u{A0}§²É×é\u{100}\u{301}λЖ٣\u{800}\u{2003}\u{200B}\
    \u{2028}\u{2029}€\u{3000}あ中\u{D7FF}\u{E000}\u{FEFF}\u{FFFD}\u{FFFE}\u{FFFF}\u{10000}𝄞😀\u{20000}\u{10FFFF}";

/// The character properties that parsers commonly test.
static PROPERTIES: LazyLock<Vec<RangeSet>> = LazyLock::new(|| {
    let properties: [fn(char) -> bool; 7] = [
        char::is_whitespace,
        char::is_control,
        char::is_numeric,
        char::is_lowercase,
        char::is_uppercase,
        char::is_alphabetic,
        char::is_alphanumeric,
    ];
    properties.iter().map(|has| ('\u{80}'..=char::MAX).filter(|&c| has(c)).collect()).collect()
});

/// An alphabet, split into the letters that are tried one by one and those that are sampled.
#[derive(Clone, Debug)]
pub(super) struct Alphabet {
    /// The listed letters that formats tend to take all or none of, such as `a` to `z`, in order.
    pub(super) series: Vec<Word>,
    /// The other listed letters, which formats pick one by one: white space and punctuation.
    pub(super) signs: Word,
    pub(super) sampled: RangeSet,
    /// The letters of the seeds, if they are so few that every rule can afford to try them.
    pub(super) few: Word,
}

impl Alphabet {
    /// `letters`, with those of `seen` and of their scripts listed as far as there is room.
    pub(super) fn new(letters: &RangeSet, seen: &RangeSet) -> Self {
        let all = letters.union(seen);
        let pages =
            seen.iter().filter(|&letter| letter < ALPHABETIC_SCRIPTS && case(letter).is_some());
        let pages =
            RangeSet::from_ranges(pages.map(|letter| letter / PAGE * PAGE..=letter | (PAGE - 1)));
        let scripts = pages.difference(seen).intersection(&all);
        let foreign = seen.iter().chain(scripts.iter().filter(|&letter| case(letter).is_some()));
        let foreign = foreign.filter(|&letter| letter >= ALWAYS_LISTED).take(MOST_FOREIGN);
        let listed: RangeSet = match all.len() {
            ..=MOST_LISTED => all.clone(),
            _ => all.iter().take_while(|&letter| letter < ALWAYS_LISTED).chain(foreign).collect(),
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
        }
    }

    /// Every listed letter.
    pub(super) fn listed(&self) -> impl Iterator<Item = Terminal> {
        self.series.iter().flatten().chain(&self.signs).copied()
    }

    /// The sampled letters that pass `test`, as far as a few dozen tests can tell.
    pub(super) fn fit(
        &self,
        mut test: impl FnMut(&[Terminal]) -> Result<Vec<bool>, Error>,
    ) -> Result<RangeSet, Error> {
        let landmarks = LANDMARKS.chars().map(Terminal::from).filter(|&c| self.sampled.contains(c));
        let ends = [0, self.sampled.len().saturating_sub(1)].map(|index| self.sampled.nth(index));
        let mut probes: Vec<Terminal> = landmarks.chain(ends.into_iter().flatten()).collect();
        let mut answers = BTreeMap::new();
        let mut guess = RangeSet::new();
        let (rounds, spots) = SPOT_CHECKS;
        for round in 0..=rounds {
            let passed = test(&probes)?;
            if round > 0 && !passed.contains(&false) {
                break;
            }
            answers.extend(probes.into_iter().zip(passed));
            guess = match self.by_property(&answers) {
                Some(set) => set,
                None => self.by_bisection(&mut answers, &mut test)?,
            };
            probes = (0..spots)
                .filter_map(|i| guess.nth(guess.len() * (2 * i + 1) / (2 * spots)))
                .collect();
        }
        Ok(guess)
    }

    fn by_property(&self, answers: &BTreeMap<Terminal, bool>) -> Option<RangeSet> {
        let agrees = |set: &RangeSet| answers.iter().all(|(&c, &passed)| set.contains(c) == passed);
        let trivial = [RangeSet::new(), self.sampled.clone()].into_iter().find(agrees);
        trivial.or_else(|| {
            let sets = PROPERTIES
                .iter()
                .flat_map(|p| [self.sampled.intersection(p), self.sampled.difference(p)]);
            sets.into_iter().find(agrees)
        })
    }

    /// Finds one boundary between each two neighbouring letters with different answers.
    fn by_bisection(
        &self,
        answers: &mut BTreeMap<Terminal, bool>,
        test: &mut impl FnMut(&[Terminal]) -> Result<Vec<bool>, Error>,
    ) -> Result<RangeSet, Error> {
        loop {
            let neighbours = || answers.iter().zip(answers.iter().skip(1));
            let middles: Vec<Terminal> = neighbours()
                .filter(|((_, a), (_, b))| a != b)
                .map(|((&low, _), (&high, _))| {
                    self.sampled.intersection(&RangeSet::from_ranges([low + 1..=high - 1]))
                })
                .filter_map(|between| between.nth(between.len() / 2))
                .collect();
            if middles.is_empty() {
                let stretches = neighbours()
                    .filter(|((_, a), (_, b))| **a && **b)
                    .map(|((&a, _), (&b, _))| a..=b);
                let singles = answers.iter().filter(|(_, passed)| **passed).map(|(&c, _)| c..=c);
                return Ok(
                    RangeSet::from_ranges(stretches.chain(singles)).intersection(&self.sampled)
                );
            }
            let passed = test(&middles)?;
            answers.extend(middles.into_iter().zip(passed));
        }
    }
}

/// The letters that stand for a series: its ends, and its plainest letter.
pub(super) fn scouts(series: &[Terminal]) -> Word {
    let plainest = series.iter().min_by_key(|&&letter| letters::rank(letter));
    let mut scouts: Word =
        [series.first(), plainest, series.last()].into_iter().flatten().copied().collect();
    scouts.dedup();
    scouts
}

/// Whether a letter or digit of any script is in lower case, in upper case, and a digit.
fn case(letter: Terminal) -> Option<[bool; 3]> {
    let letter = char::from_u32(letter).filter(|letter| letter.is_alphanumeric())?;
    Some([letter.is_lowercase(), letter.is_uppercase(), letter.is_numeric()])
}
