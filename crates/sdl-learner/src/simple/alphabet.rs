//! The letters that a run tries, and how the many beyond them are sampled.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use cfg_core::{RangeSet, Terminal};

use crate::Error;
use crate::letters;

/// Letters below this are tried one by one even in an alphabet of any size.
const ALWAYS_LISTED: Terminal = 0x80;
/// The largest alphabet that is tried one by one throughout.
const MOST_LISTED: u64 = 256;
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
pub(crate) struct Alphabet {
    /// The plainest first.
    pub(crate) listed: Vec<Terminal>,
    pub(crate) sampled: RangeSet,
}

impl Alphabet {
    /// `letters`, with those of `seen` among the listed ones as far as there is room.
    pub(crate) fn new(letters: &RangeSet, seen: &RangeSet) -> Self {
        let all = letters.union(seen);
        let low = all.intersection(&RangeSet::from_ranges([0..=ALWAYS_LISTED - 1]));
        let listed = match all.len() {
            ..=MOST_LISTED => all.clone(),
            _ => low.union(seen).iter().take(MOST_LISTED as usize).collect(),
        };
        let sampled = all.difference(&listed);
        let mut listed: Vec<Terminal> = listed.iter().collect();
        listed.sort_by_key(|&letter| letters::rank(letter));
        Self { listed, sampled }
    }

    /// The sampled letters that pass `test`, as far as a few dozen tests can tell.
    pub(crate) fn fit(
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
