//! Restricting the language when the hypothesis explodes, so that the rest of it can be learned.
//!
//! Each restriction changes the language that the learner sees, by rewriting or refusing queries on
//! their way to the oracle. Learning then starts afresh, and a caveat says what was given up.

use std::ops::Range;

use cfg_core::{RangeSet, Terminal};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::state::PracticalLearner;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::letters::{self, Category};
use crate::session::Session;
use crate::testers::Alphabet;
use crate::word::{self, END, Word};

/// A letter is taken for the cause of an explosion if this percentage of the nonterminals have it
/// in a context or witness. It takes more for a printable sign, which is likelier to be a feature
/// than a quirk.
const IRREGULAR_SHARE: usize = 12;
const IRREGULAR_SHARE_OF_SIGNS: usize = 40;
/// The most letters that one run leaves out.
const MOST_LEFT_OUT: u64 = 6;

/// The most letters between the ends of a range, as in ` .. `.
const LONGEST_JOINT: usize = 4;
/// The last digits that two numbers are given to see whether they must rise. One pair can seem
/// ordered by chance, as `1-2` would if only odd numbers could come first.
const RISING: [[char; 2]; 3] = [['1', '2'], ['2', '3'], ['3', '6']];
/// In how many words each joint is tried, and in how many seeds the spaces.
const TRIED_WORDS: usize = 4;
/// The most spaces of the seeds that are looked at.
const MOST_SPACES: usize = 16;

/// What has been given up so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Restrictions {
    /// Letters of no seed, which no query may have.
    left_out: RangeSet,
    /// What joins two numbers that must be in order. Queries have them sorted.
    range_joint: Option<Word>,
    spacing: Option<FixedSpacing>,
}

impl Restrictions {
    /// A letter that no seed has, and that the hypothesis is exploding around.
    ///
    /// One such letter can make a simple language far from simple: a parser that takes a record
    /// separator at any depth has to be learned at every depth.
    pub(super) fn irregular_letter(
        &self,
        learner: &PracticalLearner,
        alphabet: &Alphabet,
    ) -> Option<Terminal> {
        let is_irregular = |&(letter, count): &(Terminal, usize)| {
            let share = if Category::of(letter) == Category::Punctuation {
                IRREGULAR_SHARE_OF_SIGNS
            } else {
                IRREGULAR_SHARE
            };
            !alphabet.seen.contains(letter)
                && !letters::is_alphanumeric(letter)
                && 100 * count >= share * learner.size()
                && self.left_out.len() < MOST_LEFT_OUT
        };
        let suspects = learner.letter_usage().into_iter().filter(is_irregular);
        suspects.max_by_key(|&(_, count)| count).map(|(letter, _)| letter)
    }

    pub(super) fn leave_out(&mut self, letter: Terminal) {
        self.left_out = self.left_out.union(&RangeSet::single(letter));
    }

    /// Gives up free spacing between fields, or else the order within ranges, which costs states
    /// for each value of the lower end. It says whether the language had either.
    pub(super) fn simplify(
        &mut self,
        seeds: &[Word],
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<bool, Error> {
        if self.spacing.is_none()
            && let Some(spacing) = FixedSpacing::detect(seeds, alphabet, session)?
        {
            self.spacing = Some(spacing);
        } else if self.range_joint.is_none()
            && let Some(joint) = range_joint(session)?
        {
            self.range_joint = Some(joint);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// What to ask in place of `word`. The end marker stands for a word that is refused.
    pub(super) fn rewrite(&self, mut word: Word) -> Word {
        if self.refuses(&word) {
            return vec![END];
        }
        if let Some(wanted) = &self.range_joint {
            // A swap moves the numbers of its own pair only, so a pair that shares one is skipped.
            let mut done = 0;
            for pair in NumberPair::all(&word) {
                if pair.0[0].start >= done && pair.joint(&word) == *wanted {
                    done = pair.0[1].end;
                    let [first, second] = pair.values(&word);
                    if first > second {
                        pair.swap(&mut word);
                    }
                }
            }
        }
        word
    }

    /// Whether the oracle's answer for `word` is hidden from the learner.
    pub(super) fn hides(&self, word: &[Terminal]) -> bool {
        self.rewrite(word.to_vec()) != word
    }

    fn refuses(&self, word: &[Terminal]) -> bool {
        word.iter().any(|&letter| self.left_out.contains(letter))
            || self.spacing.as_ref().is_some_and(|spacing| !spacing.allows(word))
    }

    pub(super) fn caveats(&self, session: &Session) -> impl Iterator<Item = Caveat> + use<> {
        let letters = session.text(&Word::from_iter(self.left_out.iter()));
        let caveats = [
            (!letters.is_empty()).then_some(Caveat::LettersLeftOut { letters }),
            self.range_joint
                .as_ref()
                .map(|joint| Caveat::OrderedRanges { joint: session.text(joint) }),
            self.spacing.as_ref().map(|_| Caveat::FixedSpacing),
        ];
        caveats.into_iter().flatten()
    }
}

/// Two numbers of a word, with only a few signs between them.
struct NumberPair([Range<usize>; 2]);

impl NumberPair {
    fn all(word: &[Terminal]) -> Vec<Self> {
        let mut numbers = word::runs(word, |a, b| letters::is_digit(a) && letters::is_digit(b));
        numbers.retain(|run| letters::is_digit(word[run.start]));
        let is_joined = |[first, second]: &&[Range<usize>; 2]| {
            let between = &word[first.end..second.start];
            between.len() <= LONGEST_JOINT && !between.iter().copied().any(letters::is_alphabetic)
        };
        numbers.array_windows().filter(is_joined).cloned().map(Self).collect()
    }

    /// The signs between the numbers, without white space.
    fn joint(&self, word: &[Terminal]) -> Word {
        let between = word[self.0[0].end..self.0[1].start].iter().copied();
        between.filter(|&letter| Category::of(letter) != Category::Space).collect()
    }

    /// Keys that compare as the numbers do, however long they are.
    fn values<'w>(&self, word: &'w [Terminal]) -> [(usize, &'w [Terminal]); 2] {
        self.0.clone().map(|number| {
            let zeros =
                word[number.clone()].iter().take_while(|&&digit| digit == Terminal::from('0'));
            let digits = &word[number.start + zeros.count()..number.end];
            (digits.len(), digits)
        })
    }

    /// Exchanges the two numbers in place. The rest of the word stays where it is.
    fn swap(&self, word: &mut [Terminal]) {
        let [first, second] = &self.0;
        word[first.start..second.end].rotate_left(first.len());
        word[first.start..second.end - first.len()].rotate_right(second.len());
    }

    /// `word` with `numbers` in their places.
    fn with(&self, word: &[Terminal], numbers: [&[Terminal]; 2]) -> Word {
        let [first, second] = &self.0;
        let between = &word[first.end..second.start];
        [&word[..first.start], numbers[0], between, numbers[1], &word[second.end..]].concat()
    }

    /// Whether the oracle takes the numbers here when they rise or are equal, and not otherwise.
    fn must_rise(&self, word: &[Terminal], session: &mut Session) -> Result<bool, Error> {
        let stem = &word[self.0[0].start..self.0[0].end - 1];
        for digits in RISING {
            let [low, high] = digits.map(|digit| [stem, &[digit.into()]].concat());
            for (first, second) in [(&high, &low), (&low, &high), (&low, &low), (&high, &high)] {
                if session.ask(&self.with(word, [first, second]))? != (first <= second) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// What joins two numbers that must rise, in some word that the oracle has accepted.
fn range_joint(session: &mut Session) -> Result<Option<Word>, Error> {
    let mut examples: IndexMap<Word, Vec<(Word, NumberPair)>> = IndexMap::new();
    for (word, _) in session.answers().filter(|&(_, is_accepted)| is_accepted) {
        for pair in NumberPair::all(word) {
            let known = examples.entry(pair.joint(word)).or_default();
            // An earlier restriction may hide the word.
            if known.len() < TRIED_WORDS && session.known(word) == Some(true) {
                known.push((word.to_vec(), pair));
            }
        }
    }
    for (joint, examples) in examples.into_iter().filter(|(joint, _)| !joint.is_empty()) {
        for (word, pair) in examples {
            if pair.must_rise(&word, session)? {
                return Ok(Some(joint));
            }
        }
    }
    Ok(None)
}

/// Fields with one space between them, and none inside.
///
/// Where spaces may be left out, the end of one field and the start of the next are told apart
/// only by what they hold, and no cut between them is true.
#[derive(Clone, Debug)]
struct FixedSpacing {
    /// The signs that can be a field by themselves.
    fields: RangeSet,
    /// The neighbours in the seeds, as plain letters.
    bigrams: FxHashSet<[Terminal; 2]>,
}

impl FixedSpacing {
    /// `None` unless half the spaces of a seed stand between fields, and yet can be left out.
    fn detect(
        seeds: &[Word],
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<Option<Self>, Error> {
        let mut spaced = Vec::from_iter(seeds.iter().rev());
        spaced.retain(|seed| (1..=MOST_SPACES).contains(&spaces(seed).len()));
        spaced.sort_by_key(|seed| std::cmp::Reverse(spaces(seed).len()));
        for seed in spaced.into_iter().take(TRIED_WORDS) {
            if let Some(fields) = Self::loose_fields(seed, alphabet, session)? {
                let bigrams = seeds.iter().flat_map(|seed| bigrams(seed)).collect();
                return Ok(Some(Self { fields, bigrams }));
            }
        }
        Ok(None)
    }

    /// The signs that can be a field of `seed`, if it has such spaces.
    fn loose_fields(
        seed: &[Terminal],
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<Option<RangeSet>, Error> {
        let spaces = spaces(seed);
        let joined = Vec::from_iter(spaces.iter().map(|&at| word::replace(seed, at..at + 1, &[])));
        let are_optional = session.ask_all(&joined)?;
        let mut fields = RangeSet::new();
        let runs = word::runs(seed, |a, b| letters::is_space(a) == letters::is_space(b));
        for field in runs.into_iter().filter(|run| !letters::is_space(seed[run.start])) {
            for sign in alphabet.of(Category::Punctuation) {
                // A sign that only joins its neighbours can do that twice.
                let with = |part: &[Terminal]| word::replace(seed, field.clone(), part);
                if session.ask(&with(&[sign]))? && !session.ask(&with(&[sign, '1'.into(), sign]))? {
                    fields = fields.union(&RangeSet::single(sign));
                }
            }
        }
        let is_between_fields = |at: usize| {
            [seed[..at].last(), seed.get(at + 1)]
                .iter()
                .all(|next| next.is_some_and(|&letter| is_in_field(&fields, letter)))
        };
        let loose = spaces
            .iter()
            .zip(are_optional)
            .filter(|&(&at, is_optional)| is_optional && is_between_fields(at));
        Ok((2 * loose.count() >= spaces.len()).then_some(fields))
    }

    fn allows(&self, word: &[Terminal]) -> bool {
        let is_in_field = |letter| is_in_field(&self.fields, letter);
        bigrams(word).all(|[a, b]| match [a, b].map(Category::of) {
            _ if self.bigrams.contains(&[a, b]) => true,
            [Category::Space, _] => a == Terminal::from(' ') && is_in_field(b),
            [_, Category::Space] => b == Terminal::from(' ') && is_in_field(a),
            [first, second] if first.is_alphabetic() && second.is_alphabetic() => true,
            [Category::Digit, Category::Digit] => true,
            _ => !(is_in_field(a) && is_in_field(b)),
        })
    }
}

/// Whether `letter` can be part of a field, where those of `signs` can be one.
fn is_in_field(signs: &RangeSet, letter: Terminal) -> bool {
    letters::is_alphanumeric(letter) || signs.contains(letter)
}

fn spaces(word: &[Terminal]) -> Vec<usize> {
    (0..word.len()).filter(|&at| letters::is_space(word[at])).collect()
}

/// The neighbours in `word` as plain letters, with the end marker at both of its ends.
fn bigrams(word: &[Terminal]) -> impl Iterator<Item = [Terminal; 2]> {
    let plain = || word.iter().copied().map(letters::plainest);
    [END].into_iter().chain(plain()).zip(plain().chain([END])).map(<[Terminal; 2]>::from)
}
