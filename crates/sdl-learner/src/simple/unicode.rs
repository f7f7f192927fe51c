//! Which of the letters that are too many to try belong to a class.
//!
//! Parsers take all of them or none, some ranges, or those with some Unicode properties. So a few
//! dozen letters are asked, and the simplest such set that agrees with the answers is the guess.
//! The properties, categories and versions come from the tables of `regex-syntax` and of the
//! standard library.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use cfg_core::{Partition, RangeSet, Terminal};
use regex_syntax::hir::{Class, HirKind};

use crate::error::Error;

/// One letter from each stretch of Unicode that parsers are known to treat specially, and
/// ordinary letters between them.
const PROBES: &str = "\u{80}\u{85}\u{9F}\u{A0}§²É×é\u{100}\u{301}λЖ٣\u{800}\u{2003}\u{200B}\
    \u{2028}\u{2029}€\u{3000}あ中\u{D7FF}\u{E000}\u{FEFF}\u{FFFD}\u{FFFE}\u{FFFF}\u{10000}𝄞😀\u{20000}\u{10FFFF}";
/// Letters that the rules for names single out: the middle dot and the two joiners.
const NAME_PROBES: &str = "·\u{200C}\u{200D}";

/// How many times a guess is checked and corrected, and on how many letters.
const CHECKS: usize = 4;
const CHECKED_LETTERS: u64 = 8;
/// How many letters stand for a general category. With three, an odd one is outvoted.
const VOTERS: u64 = 3;
/// How many of the sets that fit best are told apart by further letters.
const RIVALS: usize = 3;

/// The general categories of the characters that are assigned.
static CATEGORIES: LazyLock<Vec<RangeSet>> = LazyLock::new(|| {
    let names =
        "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Co";
    names.split(' ').map(|name| property(&format!("gc={name}"))).collect()
});

/// The properties that parsers commonly test, and that are no unions of categories.
static PROPERTIES: LazyLock<Vec<RangeSet>> = LazyLock::new(|| {
    let of_std =
        |has: fn(char) -> bool| RangeSet::from_iter(('\0'..=char::MAX).filter(|&c| has(c)));
    let [alphabetic, numeric] = [char::is_alphabetic, char::is_numeric].map(of_std);
    let mut sets = vec![alphabetic.union(&numeric), alphabetic, numeric];
    sets.extend([char::is_lowercase, char::is_uppercase].map(of_std));
    sets.extend(["White_Space", "XID_Start", "XID_Continue"].map(property));
    sets
});

/// The characters of each version of Unicode that parsers still use, the oldest first.
static VERSIONS: LazyLock<Vec<RangeSet>> = LazyLock::new(|| {
    let names = "6.0 6.1 6.3 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 15.1 16.0";
    names.split(' ').map(|name| property(&format!("age={name}"))).collect()
});

fn property(name: &str) -> RangeSet {
    let parsed = regex_syntax::parse(&format!(r"\p{{{name}}}")).expect("Unicode has the property");
    match parsed.into_kind() {
        HirKind::Class(Class::Unicode(class)) => RangeSet::from_ranges(
            class.iter().map(|range| range.start().into()..=range.end().into()),
        ),
        HirKind::Literal(only) => String::from_utf8_lossy(&only.0).chars().collect(),
        _ => unreachable!("a property is a set of characters"),
    }
}

/// The search for one class's share of the sampled letters.
pub(super) struct ClassSearch<'a, T> {
    sampled: &'a RangeSet,
    /// Which of some letters belong.
    test: T,
    answers: BTreeMap<Terminal, bool>,
}

impl<'a, T: FnMut(&[Terminal]) -> Result<Vec<bool>, Error>> ClassSearch<'a, T> {
    pub(super) fn new(sampled: &'a RangeSet, test: T) -> Self {
        Self { sampled, test, answers: BTreeMap::new() }
    }

    /// Whether any of `letters` belongs. Every guess will agree with the answers.
    pub(super) fn ask(
        &mut self,
        letters: impl IntoIterator<Item = Terminal>,
    ) -> Result<bool, Error> {
        let letters = Vec::from_iter(letters.into_iter().filter(|&l| self.sampled.contains(l)));
        let passed = (self.test)(&letters)?;
        self.answers.extend(letters.into_iter().zip(passed.iter().copied()));
        Ok(passed.contains(&true))
    }

    /// The one of `known_classes` that the class is, if some letters that tell them apart agree.
    pub(super) fn recognise(
        &mut self,
        known_classes: &[RangeSet],
    ) -> Result<Option<RangeSet>, Error> {
        let partition = Partition::new(known_classes.iter().chain([self.sampled]));
        self.ask(partition.blocks().iter().flat_map(|block| spread(block, 2)))?;
        Ok(known_classes.iter().find(|set| self.agrees(set)).cloned())
    }

    /// The letters that belong, as far as some dozens of tests can tell.
    pub(super) fn fit(&mut self, known_classes: &[RangeSet]) -> Result<RangeSet, Error> {
        let ends = [0, self.sampled.len().saturating_sub(1)].map(|index| self.sampled.nth(index));
        self.ask(PROBES.chars().map(Terminal::from).chain(ends.into_iter().flatten()))?;
        for _ in 0..CHECKS {
            let guess = self.guess(known_classes)?;
            self.ask(spread(&guess, CHECKED_LETTERS))?;
            if self.agrees(&guess) {
                return Ok(guess);
            }
        }
        self.guess(known_classes)
    }

    fn agrees(&self, set: &RangeSet) -> bool {
        self.exceptions(set).next().is_none()
    }

    /// The letters whose answers `set` gets wrong.
    fn exceptions(&self, set: &RangeSet) -> impl Iterator<Item = Terminal> {
        let is_wrong = |&(&letter, &belongs): &(&Terminal, &bool)| set.contains(letter) != belongs;
        self.answers.iter().filter(is_wrong).map(|(&letter, _)| letter)
    }

    /// How many exceptions `set` has, other than those that an older version of Unicode explains.
    fn faults(&self, set: &RangeSet) -> usize {
        self.exceptions(set)
            .filter(|&letter| !set.contains(letter) || VERSIONS[0].contains(letter))
            .count()
    }

    /// The neighbours among the letters asked that have different answers.
    fn boundaries(&self) -> impl Iterator<Item = [Terminal; 2]> {
        let neighbours = self.answers.iter().zip(self.answers.iter().skip(1));
        neighbours.filter(|((_, a), (_, b))| a != b).map(|((&low, _), (&high, _))| [low, high])
    }

    fn guess(&mut self, known_classes: &[RangeSet]) -> Result<RangeSet, Error> {
        let trivial = [RangeSet::new(), self.sampled.clone()];
        if let Some(set) = trivial.iter().chain(known_classes).find(|set| self.agrees(set)) {
            return Ok(set.clone());
        }
        let voters = Vec::from_iter(CATEGORIES.iter().map(|category| {
            Vec::from_iter(spread(
                &category.intersection(&VERSIONS[0]).intersection(self.sampled),
                VOTERS,
            ))
        }));
        self.ask(voters.concat().into_iter().chain(NAME_PROBES.chars().map(Terminal::from)))?;
        let is_elected = |voters: &[Terminal]| {
            2 * voters.iter().filter(|letter| self.answers[letter]).count() > voters.len()
        };
        let elected = CATEGORIES.iter().zip(&voters).filter(|(_, voters)| is_elected(voters));
        let elected = RangeSet::from_ranges(elected.flat_map(|(category, _)| category.ranges()));
        let unassigned = self.sampled.difference(&VERSIONS[VERSIONS.len() - 1]);
        let complements = PROPERTIES.iter().map(|property| self.sampled.difference(property));
        let sets = PROPERTIES.iter().cloned().chain([elected.clone(), elected.union(&unassigned)]);
        let mut sets = Vec::from_iter(sets.chain(complements));
        sets.sort_by_cached_key(|set| self.faults(set));
        // One range has two boundaries, and is as simple a thing as a property.
        if self.boundaries().count() <= self.faults(&sets[0]) + 2 {
            return self.bisect();
        }
        // Properties for names differ in only a few letters.
        let mut best = &sets[0];
        for rival in &sets[1..RIVALS] {
            let differences = [best.difference(rival), rival.difference(best)];
            self.ask(
                differences.iter().flat_map(|set| spread(&set.intersection(&VERSIONS[0]), VOTERS)),
            )?;
            best = if self.faults(rival) < self.faults(best) { rival } else { best };
        }
        let set = self.cut_to_version(best.intersection(self.sampled))?;
        let exceptions = RangeSet::from_iter(self.exceptions(&set));
        Ok(set.union(&exceptions).difference(&set.intersection(&exceptions)))
    }

    /// `set` without the letters that are newer than the oracle's version of Unicode.
    fn cut_to_version(&mut self, set: RangeSet) -> Result<RangeSet, Error> {
        if set.contains(char::MAX.into()) {
            return Ok(set);
        }
        let mut known = set;
        for version in VERSIONS.iter().rev() {
            let newer = known.difference(version);
            if self.ask(spread(&newer, 2))? {
                break;
            }
            known = known.intersection(version);
        }
        Ok(known)
    }

    /// Ranges, with one boundary between each two neighbours that have different answers.
    fn bisect(&mut self) -> Result<RangeSet, Error> {
        loop {
            let middles = Vec::from_iter(self.boundaries().flat_map(|[low, high]| {
                spread(&self.sampled.intersection(&RangeSet::from_ranges([low + 1..=high - 1])), 1)
            }));
            if middles.is_empty() {
                break;
            }
            self.ask(middles)?;
        }
        let answers = Vec::from_iter(&self.answers);
        let runs = answers.chunk_by(|a, b| a.1 == b.1).filter(|run| *run[0].1);
        let ranges = runs.map(|run| *run[0].0..=*run[run.len() - 1].0);
        Ok(RangeSet::from_ranges(ranges).intersection(self.sampled))
    }
}

/// The middles of `count` equal parts of `set`.
pub(super) fn spread(set: &RangeSet, count: u64) -> Vec<Terminal> {
    let size = set.len();
    (0..count).filter_map(|part| set.nth(size * (2 * part + 1) / (2 * count))).collect()
}
