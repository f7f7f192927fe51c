//! Numerals, in digits and in words, and the units that follow them.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::lexicon::among;

/// The signs that stand before an amount of money.
pub(super) const CURRENCIES: [char; 3] = ['$', '£', '€'];

const SMALL_NUMBERS: &str =
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
     fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const MULTIPLIERS: [(&str, f64); 5] =
    [("dozen", 12.0), ("hundred", 1e2), ("thousand", 1e3), ("million", 1e6), ("billion", 1e9)];

/// Each unit's names, its dimension, and its size in the dimension's least unit. A month is no
/// whole number of days, so months and years are a dimension of their own.
const UNITS: [(&str, &str, f64); 28] = [
    ("second sec", "second", 1.0),
    ("minute min", "second", 60.0),
    ("hour hr", "second", 3_600.0),
    ("day", "second", 86_400.0),
    ("week", "second", 604_800.0),
    ("month", "month", 1.0),
    ("year", "month", 12.0),
    ("millimetre millimeter mm", "millimetre", 1.0),
    ("centimetre centimeter cm", "millimetre", 10.0),
    ("metre meter m", "millimetre", 1e3),
    ("kilometre kilometer km", "millimetre", 1e6),
    ("inch", "millimetre", 25.4),
    ("foot ft", "millimetre", 304.8),
    ("mile", "millimetre", 1_609_344.0),
    ("gram g", "gram", 1.0),
    ("kilogram kilo kg", "gram", 1e3),
    ("tonne", "gram", 1e6),
    ("millilitre milliliter ml", "millilitre", 1.0),
    ("litre liter", "millilitre", 1e3),
    ("kilobyte kb", "kilobyte", 1.0),
    ("megabyte mb", "kilobyte", 1e3),
    ("gigabyte gb", "kilobyte", 1e6),
    ("dollar $", "dollar", 1.0),
    ("euro €", "euro", 1.0),
    ("£", "sterling", 1.0),
    ("pound lb", "pound", 1.0),
    ("percent %", "percent", 1.0),
    ("degree", "degree", 1.0),
];

/// The value of a word such as *hundred*, which multiplies the number before it.
pub(super) fn multiplier(word: &str) -> Option<f64> {
    MULTIPLIERS.iter().find(|(name, _)| *name == word).map(|&(_, value)| value)
}

pub(super) fn is_number_word(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let simple = [SMALL_NUMBERS, TENS, "half"].into_iter().flat_map(str::split_whitespace);
        simple.chain(MULTIPLIERS.map(|(name, _)| name)).collect()
    });
    WORDS.contains(word)
}

/// The value of a numeral, unless it may be a code, as *007* and *1.10* are, or too long to keep.
pub(super) fn number(numeral: &str) -> Option<f64> {
    let place = |list: &str, word| {
        list.split_whitespace().position(|listed| listed == word).map(|at| at as f64)
    };
    let simple =
        |word| place(SMALL_NUMBERS, word).or_else(|| Some(20.0 + 10.0 * place(TENS, word)?));
    if !numeral.starts_with(|c: char| c.is_ascii_digit()) {
        return multiplier(numeral).or_else(|| match numeral.split_once('-') {
            Some((tens, ones)) => Some(
                simple(tens).filter(|&tens| tens >= 20.0)?
                    + simple(ones).filter(|&ones| ones < 10.0)?,
            ),
            None => simple(numeral),
        });
    }
    let (whole, fraction) = numeral.split_once('.').unwrap_or((numeral, ""));
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    let is_code = (whole.len() > 1 && whole.starts_with('0'))
        || (fraction.ends_with('0') && fraction.len() != 2)
        || numeral.len() > 15;
    let is_plain = numeral.chars().all(|c| c.is_ascii_digit() || ",.".contains(c));
    numeral.replace(',', "").parse().ok().filter(|_| is_grouped && is_plain && !is_code)
}

/// The dimension and the size of a unit.
pub(super) fn unit(name: &str) -> Option<(&'static str, f64)> {
    UNITS
        .iter()
        .find(|(names, ..)| !name.is_empty() && among(name, names))
        .map(|&(_, dimension, size)| (dimension, size))
}
