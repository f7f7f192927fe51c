//! Which tokens may stand for "any name", "any number" and their like, in one place.
//!
//! A place that has shown variety allows the whole class. One that has not keeps to what it saw: a
//! few words where a name could stand are keywords, and two digits in a date are a field.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::lexer::{Lexer, LexerBuilder};
use cfg_core::{RangeSet, Terminal};

use crate::syntax::keywords::{is_fixed_word, is_plain};
use crate::syntax::lexical::{Family, Token};

/// A place with more words than this takes any name.
pub(super) const WIDEST_CLOSED: usize = 8;
/// The same, if no word there is rare, as with the names of the months.
const WIDEST_SATURATED: usize = 32;
/// From this many uses, it is no chance that all numbers have one width, and from its square, a few.
const ENOUGH: usize = 8;

/// Where one of such a pair may stand, so may the other.
const TRUTHS: [[&str; 2]; 3] = [["true", "false"], ["True", "False"], ["TRUE", "FALSE"]];

pub(super) struct Fillers<'t> {
    lexer: Lexer,
    /// Takes the words that places are kept to.
    pub(super) builder: LexerBuilder,
    /// The words that stand where any name can.
    names: BTreeSet<&'t str>,
}

impl<'t> Fillers<'t> {
    /// `places` has the tokens of every place.
    pub(super) fn new<'a>(lexer: &Lexer, places: impl Iterator<Item = &'a Vec<Token<'t>>>) -> Self
    where
        't: 'a,
    {
        let is_open = |words: &BTreeMap<&str, usize>| {
            is_wide(words)
                || words.iter().filter(|&(word, &count)| count == 1 && !is_plain(word)).count() > 1
        };
        let names = places
            .map(|tokens| words(tokens))
            .filter(is_open)
            .flat_map(BTreeMap::into_keys)
            .collect();
        Self { lexer: lexer.clone(), builder: lexer.to_builder(), names }
    }

    /// What may stand where `tokens` did.
    pub(super) fn allowed(&mut self, tokens: &[Token<'t>]) -> RangeSet {
        let seen: RangeSet = tokens.iter().map(|token| token.terminal).collect();
        let has = |name| self.lexer.token(name).is_some_and(|terminal| seen.contains(terminal));
        let words = words(tokens);
        match tokens.first().map(|token| token.family) {
            Some(Family::Name) if seen.len() == 1 && !is_wide(&words) => {
                let like_names = words.keys().filter(|word| self.names.contains(*word)).count();
                // Words that are seen once promise new ones, the more so if they look like names.
                let singles = Vec::from_iter(
                    words.iter().filter(|&(_, &count)| count == 1).map(|(word, _)| is_plain(word)),
                );
                let has_favourite = tokens.len() >= ENOUGH
                    && words.values().any(|&count| 3 * count >= 2 * tokens.len());
                let is_fixed = words.iter().any(|(word, &uses)| {
                    is_plain(word) && word.len() > 2 && is_fixed_word(uses, tokens.len())
                });
                let is_closed = is_fixed
                    || 2 * like_names < words.len()
                        && (has_favourite
                            || singles == [true]
                            || (1 + singles.iter().filter(|&&is_plain| !is_plain).count())
                                * 4
                                * singles.len()
                                <= tokens.len());
                if is_closed { words.keys().map(|word| self.keyword(word)).collect() } else { seen }
            }
            Some(Family::Constant) => {
                let words = BTreeSet::from_iter(tokens.iter().map(|token| token.text));
                let truths =
                    TRUTHS.iter().filter(|pair| pair.iter().any(|own| words.contains(own)));
                words.iter().chain(truths.flatten()).map(|word| self.keyword(word)).collect()
            }
            // A run of any length is sometimes of a length that has a token of its own.
            Some(Family::Number)
                if has("NUMBER")
                    || (!has("HASH") && tokens.len() < ENOUGH.pow(seen.len().min(2) as u32)) =>
            {
                let is_digits = |&terminal: &_| {
                    matches!(self.lexer.name(terminal).split('_').next(), Some("NUMBER" | "DIGITS"))
                };
                let named = self
                    .lexer
                    .terminals()
                    .filter(|&terminal| !self.lexer.kind(terminal).is_literal());
                seen.union(&named.filter(is_digits).collect())
            }
            Some(Family::Space) if has("SPACES") => {
                seen.union(&self.lexer.literal(" ").into_iter().collect())
            }
            _ => seen,
        }
    }

    fn keyword(&mut self, word: &str) -> Terminal {
        self.lexer.literal(word).unwrap_or_else(|| self.builder.soft_keyword(word))
    }
}

/// How often each name is among `tokens`.
fn words<'t>(tokens: &[Token<'t>]) -> BTreeMap<&'t str, usize> {
    let mut words = BTreeMap::new();
    for token in tokens.iter().filter(|token| token.family == Family::Name) {
        *words.entry(token.text).or_default() += 1;
    }
    words
}

fn is_wide(words: &BTreeMap<&str, usize>) -> bool {
    let is_saturated = words.len() <= WIDEST_SATURATED && words.values().all(|&count| count >= 3);
    words.len() > WIDEST_CLOSED && !is_saturated
}
