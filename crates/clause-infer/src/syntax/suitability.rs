//! Quick tests of whether examples suit this method, or the search over a fixed vocabulary.

use std::collections::BTreeSet;

use cfg_core::Tokenizer;

use super::tally::Tally;
use crate::balance::Balance;

/// The lines that are read to see whether they have open classes.
const SAMPLE_LINES: usize = 1_250;

/// Whether lines of text look like code or records, whose numbers and names are open classes, and
/// not like the sentences of a language with a fixed vocabulary, which [`crate::infer`] suits. It
/// reads the first 1,250 lines that are not blank.
pub fn has_open_classes<'t>(lines: impl IntoIterator<Item = &'t str>) -> bool {
    let lines = lines.into_iter().filter(|line| !line.trim().is_empty());
    let tokens: Vec<&str> =
        lines.take(SAMPLE_LINES).flat_map(|line| Tokenizer::Unicode.split(line)).collect();
    let [numbers, words] = [char::is_numeric, char::is_alphabetic]
        .map(|test| Vec::from_iter(tokens.iter().filter(|token| token.starts_with(test))));
    let marks = tokens.len() - numbers.len() - words.len();
    let variety = |tokens: &[&&str]| BTreeSet::from_iter(tokens).len();
    let has_numbers = variety(&numbers) > 10
        && 20 * numbers.len() >= tokens.len()
        && 10 * (marks + numbers.len()) >= 3 * tokens.len();
    has_numbers || (variety(&words) > 100 && 10 * marks >= 3 * tokens.len())
}

/// Whether one in twelve of the `examples` that are not blank has brackets within brackets. Code
/// has, and prose seldom.
///
/// ```
/// use clause_infer::syntax::has_nesting;
///
/// assert!(has_nesting(&["f(g(x))", "y"]));
/// assert!(!has_nesting(&["a dog (a poodle) barks"]));
/// ```
pub fn has_nesting(examples: &[impl AsRef<str>]) -> bool {
    let texts = examples.iter().map(AsRef::as_ref).filter(|text| !text.trim().is_empty());
    let nested = Tally::from_iter(texts.map(nests));
    nested.hits > 0 && 12 * nested.hits >= nested.all
}

fn nests(text: &str) -> bool {
    Balance::of(text.chars(), &['(', '[', '{'], &[')', ']', '}']).depth >= 2
}
