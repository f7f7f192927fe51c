//! Numerals, in digits and in words.

use super::lexicon::among;

/// The signs that stand before an amount of money.
pub(super) const CURRENCIES: [char; 3] = ['$', '£', '€'];

const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const MULTIPLIERS: [(&str, f64); 5] =
    [("dozen", 12.0), ("hundred", 1e2), ("thousand", 1e3), ("million", 1e6), ("billion", 1e9)];

/// The value of a word such as *hundred*, which multiplies the number before it.
pub(super) fn multiplier(word: &str) -> Option<f64> {
    MULTIPLIERS.iter().find(|(name, _)| *name == word).map(|&(_, value)| value)
}

pub(super) fn is_number_word(word: &str) -> bool {
    among(word, SMALL_NUMBERS) || among(word, TENS) || multiplier(word).is_some() || word == "half"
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
