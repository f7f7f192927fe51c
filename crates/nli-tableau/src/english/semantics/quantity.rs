//! Numbers with their bounds and units, as intervals: *at least 18*, *under $500*, *two weeks*.

use std::ops::Range;

use crate::english::calendar::Moment;
use crate::english::lexicon::{ACTIVITIES, among};
use crate::english::numeral::{CURRENCIES, multiplier, number, unit};
use crate::english::quantifier::is_spatial;
use crate::english::tree::{Deprel, Tag, Tree};

/// The dimensions of money.
pub(super) const MONEY: &str = "dollar euro sterling";

/// How a number is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// No word says how the number is meant.
    Bare,
    Exactly,
    AtLeast,
    MoreThan,
    AtMost,
    LessThan,
}

/// The words before a number that bound it, longest first.
const BOUNDS: [(Bound, &str); 5] = [
    (Bound::AtLeast, "no less than,no fewer than,at least,a minimum of"),
    (Bound::AtMost, "no more than,no longer than,at most,up to,a maximum of,within"),
    (
        Bound::MoreThan,
        "more than,greater than,higher than,older than,longer than,heavier than,larger than,\
         bigger than,in excess of,over the age of,above the age of,over,above",
    ),
    (
        Bound::LessThan,
        "less than,fewer than,lower than,younger than,lighter than,smaller than,shorter than,\
         under the age of,below the age of,under,below",
    ),
    (Bound::Exactly, "exactly,precisely,just,only"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Quantity {
    pub(super) bound: Bound,
    pub(super) value: f64,
    /// The end of a range, as in *between 5 and 9* or *in 1994*, and otherwise the value.
    pub(super) last: f64,
    /// A unit's dimension, a kind of moment, or else empty.
    pub(super) dimension: &'static str,
    /// Whether it counts a noun. *Three cats* allows a fourth, where *three metres* is exact.
    pub(super) is_count: bool,
}

impl Quantity {
    /// The quantity that starts at a word, and its words.
    pub(super) fn read(tree: &Tree, start: usize) -> Option<(Self, Range<usize>)> {
        Self::moment(tree, start)
            .or_else(|| Self::range(tree, start))
            .or_else(|| Self::amount(tree, start))
    }

    /// *In 1994*, *before 4 July 1994*, *at 9 am*.
    fn moment(tree: &Tree, start: usize) -> Option<(Self, Range<usize>)> {
        let bound = match &*tree.words.get(start)?.lower {
            "in" | "on" | "at" => Bound::Bare,
            "before" => Bound::LessThan,
            "after" => Bound::MoreThan,
            _ => return None,
        };
        let (moment, length) = Moment::read(&tree.words, start + 1)?;
        let (value, last, dimension) = match moment {
            Moment::Days(first, last) => (first.into(), last.into(), "date"),
            Moment::DayOfYear(day) => (day.into(), day.into(), "day of year"),
            Moment::Minute(minute) => (minute.into(), minute.into(), "clock"),
        };
        // "In 1994 cases" counts, and one may look "at 2000".
        let is_time = !matches!(tree[start + 1].relation, Deprel::Determiner | Deprel::Modifier)
            && (dimension == "clock" || length > 1 || !tree[start].is("on at"));
        is_time.then_some((
            Self { bound, value, last, dimension, is_count: false },
            start..start + 1 + length,
        ))
    }

    /// *Between 5 and 9 metres*.
    fn range(tree: &Tree, start: usize) -> Option<(Self, Range<usize>)> {
        (tree.reads(start, "between") && tree.reads(start + 2, "and")).then_some(())?;
        let (low, _) = Self::amount(tree, start + 1)?;
        let (high, words) = Self::amount(tree, start + 3)
            .filter(|(high, _)| high.bound == Bound::Bare && !high.is_count)?;
        // The unit may be written once, after the second number.
        let size = high.value
            / number(tree[start + 3].lower.trim_start_matches(CURRENCIES).trim_end_matches('%'))?;
        let value = if low.dimension.is_empty() { low.value * size } else { low.value };
        (value < high.value).then_some((Self { value, ..high }, start..words.end))
    }

    /// A number, perhaps with a bound and a unit.
    fn amount(tree: &Tree, start: usize) -> Option<(Self, Range<usize>)> {
        // Whoever lived there for two years lived there for one.
        let is_duration = (1..tree.len()).contains(&start)
            && tree[start - 1].is("for")
            && tree.ancestors(start - 1).nth(2).is_some_and(|verb| {
                among(&tree[verb].lemma, "live own stay study")
                    || ACTIVITIES.contains(&tree[verb].lemma)
            });
        let is_numeral = |word: usize| {
            tree[word].tag == Tag::Number
                || ((word > start + 1 || is_duration) && tree[word].is("a an"))
        };
        let widened = |bound, dimension| match bound {
            Bound::Bare if is_duration && among(dimension, "second month") => Bound::AtLeast,
            bound => bound,
        };
        if !(start..tree.len().min(start + 5)).any(is_numeral) {
            return None;
        }
        let mut openers =
            BOUNDS.iter().flat_map(|&(bound, all)| all.split(',').map(move |words| (bound, words)));
        let opener = openers.find(|(_, words)| tree.reads(start, words));
        if is_spatial(tree, start) {
            return None;
        }
        let (mut bound, mut at) = opener.map_or((Bound::Bare, start), |(bound, words)| {
            (bound, start + words.split(' ').count())
        });
        // "More than an hour" is more than one.
        if let [article, noun, ..] = &tree.words[at..]
            && (opener.is_some() || is_duration)
            && article.is("a an")
            && let Some((dimension, value)) = unit(&noun.lower)
        {
            return Some((
                Self {
                    bound: widened(bound, dimension),
                    value,
                    last: value,
                    dimension,
                    is_count: false,
                },
                start..at + 2,
            ));
        }
        at += usize::from(
            tree.reads(at, "a")
                && tree.words.get(at + 1).is_some_and(|next| multiplier(&next.lower).is_some()),
        );
        let first = tree.words.get(at).filter(|word| word.tag == Tag::Number)?;
        let numeral = first.lower.trim_start_matches(CURRENCIES).trim_end_matches('%');
        let mut unit = unit(&first.lower.replacen(numeral, "", 1));
        let is_negative = at > 0
            && tree[at - 1].is("- − minus")
            && (!first.space_before || tree[at - 1].is("minus"));
        let mut value = number(numeral).filter(|_| !is_negative)?;
        at += 1;
        while let Some(factor) = tree.words.get(at).and_then(|next| multiplier(&next.lower)) {
            (value, at) = (value * factor, at + 1);
        }
        let is_compound =
            |word: usize| tree.words.get(word).is_some_and(|word| word.tag == Tag::Number);
        if is_compound(at) || (opener.is_none() && start > 0 && is_compound(start - 1)) {
            return None;
        }
        let mut suffix = |at: &mut usize| {
            for (found, words) in [
                (Bound::AtLeast, "more older above over higher longer"),
                (Bound::AtMost, "less fewer younger under below lower"),
            ] {
                if bound == Bound::Bare
                    && tree.reads(*at, "or")
                    && tree.words.get(*at + 1).is_some_and(|word| word.is(words))
                {
                    (bound, *at) = (found, *at + 2);
                }
            }
        };
        suffix(&mut at);
        if let Some(named) = tree
            .words
            .get(at)
            .and_then(|word| self::unit(&word.singular()))
            .filter(|_| unit.is_none())
        {
            // An age is the same with and without its "years old".
            let age = ["years old", "years of age"].iter().find(|words| tree.reads(at, words));
            (unit, at) = match age {
                Some(words) => (None, at + words.split(' ').count()),
                None if tree[start].is("older younger") && tree[at].is("years") => (None, at + 1),
                None => (Some(named), at + 1 + usize::from(tree.reads(at + 1, "old"))),
            };
        }
        suffix(&mut at);
        let (dimension, size) = unit.unwrap_or(("", 1.0));
        let is_count = unit.is_none() && tree[at - 1].tag == Tag::Number
            || tree[at - 1].is("more fewer less") && unit.is_none();
        let counts_noun = tree.words.get(at).is_some_and(|next| {
            matches!(next.tag, Tag::Noun | Tag::Plural | Tag::Adjective) || next.is("of")
        });
        let (value, is_count) = (value * size, is_count && counts_noun && value.fract() == 0.0);
        Some((
            Self { bound: widened(bound, dimension), value, last: value, dimension, is_count },
            start..at,
        ))
    }

    /// The two ends of the interval. An open end has 1 or -1 beside it, so that as a pair it compares
    /// as just above or just below its value.
    fn interval(self) -> [(f64, i8); 2] {
        debug_assert!(self.value <= self.last, "a range runs upward");
        let (at, none) = ((self.value, 0), f64::INFINITY);
        match self.bound {
            Bound::Bare if self.is_count => [at, (none, 0)],
            Bound::Bare | Bound::Exactly => [at, (self.last, 0)],
            Bound::AtLeast => [at, (none, 0)],
            Bound::AtMost => [(-none, 0), at],
            Bound::MoreThan if self.is_count => [(self.value.floor() + 1.0, 0), (none, 0)],
            Bound::LessThan if self.is_count => [(-none, 0), (self.value.ceil() - 1.0, 0)],
            Bound::MoreThan => [(self.last, 1), (none, 0)],
            Bound::LessThan => [(-none, 0), (self.value, -1)],
        }
    }

    /// Whether all that this quantity allows, `other` allows too.
    pub(super) fn implies(self, other: Self) -> bool {
        let ([low, high], [other_low, other_high]) = (self.interval(), other.interval());
        // "Three cats" is not claimed of someone who has four.
        let is_said = other.bound != Bound::Bare
            || other.value < other.last
            || (self.value == other.value && matches!(self.bound, Bound::Bare | Bound::Exactly));
        self.dimension == other.dimension && low >= other_low && high <= other_high && is_said
    }

    /// Whether no value fits both.
    pub(super) fn excludes(self, other: Self) -> bool {
        let ([low, high], [other_low, other_high]) = (self.interval(), other.interval());
        self.dimension == other.dimension && (high < other_low || other_high < low)
    }

    pub(super) fn is_moment(self) -> bool {
        matches!(self.dimension, "date" | "day of year" | "clock")
    }

    pub(super) fn is_money(self) -> bool {
        among(self.dimension, MONEY)
    }

    pub(super) fn is_positive(self) -> bool {
        self.interval()[0] > (0.0, 0)
    }

    pub(super) fn has_upper_bound(self) -> bool {
        matches!(self.bound, Bound::Exactly | Bound::AtMost | Bound::LessThan)
    }
}

/// The noun that a numeral counts, or else the numeral.
pub(super) fn counted(tree: &Tree, numeral: usize) -> usize {
    tree.ancestors(numeral)
        .find(|&word| tree[word].relation != Deprel::Determiner)
        .unwrap_or(numeral)
}
