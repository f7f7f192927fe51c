//! Which tokens may stand for "any name", "any number" and their like, in one place.
//!
//! A place that has shown variety allows the whole class. One that has not keeps to what it saw: a
//! few words where a name could stand are keywords, and two digits in a date are a field.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::lexer::{Lexer, LexerBuilder};
use cfg_core::{RangeSet, Terminal};

use crate::syntax::keywords::{could_be_fixed_word, is_fixed_word, is_plain};
use crate::syntax::lexical::{Family, Token};
use crate::syntax::tally::counts;

/// A place with more words than this takes any name.
const WIDEST_CLOSED: usize = 8;
/// The same, if no word there is rare, as with the names of the months.
const WIDEST_SATURATED: usize = 32;
/// From this many uses, it is no chance that all numbers have one width. For several widths it
/// takes the square of this.
const ENOUGH: usize = 8;

/// Where one of such a pair may stand, so may the other.
const TRUTHS: [[&str; 2]; 3] = [["true", "false"], ["True", "False"], ["TRUE", "FALSE"]];

/// Chooses the tokens of each place, and extends the lexer by the words that places are kept to.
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
                match self.is_closed(&words) {
                    true => words.keys().map(|word| self.keyword(word)).collect(),
                    false => seen,
                }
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

    /// Whether the few `words` of a place, given with their counts, are all that it allows.
    fn is_closed(&self, words: &BTreeMap<&str, usize>) -> bool {
        let all: usize = words.values().sum();
        if words.iter().any(|(word, &uses)| could_be_fixed_word(word) && is_fixed_word(uses, all)) {
            return true;
        }
        let names = words.keys().filter(|word| self.names.contains(*word)).count();
        let has_favourite = all >= ENOUGH && words.values().any(|&uses| 3 * uses >= 2 * all);
        // By Good and Turing's estimate, words that were seen once promise new ones. Each of them
        // that does not look like a keyword raises that estimate further.
        let singletons = words.iter().filter(|&(_, &uses)| uses == 1);
        let odd = singletons.clone().filter(|(word, _)| !is_plain(word)).count();
        let singletons = singletons.count();
        let expects_none = singletons == 1 && odd == 0 || 4 * (1 + odd) * singletons <= all;
        2 * names < words.len() && (has_favourite || expects_none)
    }

    /// The terminal for `word` alone, which is made a soft keyword if it has none.
    fn keyword(&mut self, word: &str) -> Terminal {
        self.lexer.literal(word).unwrap_or_else(|| self.builder.soft_keyword(word))
    }
}

/// How often each name is among `tokens`.
fn words<'t>(tokens: &[Token<'t>]) -> BTreeMap<&'t str, usize> {
    counts(tokens.iter().filter(|token| token.family == Family::Name).map(|token| token.text))
}

fn is_wide(words: &BTreeMap<&str, usize>) -> bool {
    let is_saturated = words.len() <= WIDEST_SATURATED && words.values().all(|&count| count >= 3);
    words.len() > WIDEST_CLOSED && !is_saturated
}
