//! Which words are keywords: those that stand where names do not.
//!
//! There are two signs. Two names seldom stand side by side, so the keywords are a small vertex
//! cover of the graph of adjacent words. And a keyword keeps to contexts that are closed: by Good
//! and Turing's estimate, no new word is to be expected there, since no rare one was seen.

mod adjacency;
mod contexts;
mod words;

use std::collections::BTreeSet;
use std::iter::repeat_n;

use cfg_core::lexer::LexerBuilder;

use self::contexts::Evidence;
use self::words::Words;
pub(super) use self::words::is_plain;
use super::nesting::Region;
use super::tally::Tally;

/// The most keywords of any kind.
const MAX_KEYWORDS: usize = 400;
/// A keyword that this many examples have is reserved. Any other may also be a name.
const RESERVED_FROM: usize = 4;

/// Fewer examples cannot show that a keyword is never a name.
const MANY_EXAMPLES: usize = 100;

/// Whether a word acts as a keyword in one place, though it is a name elsewhere: it has `uses` of
/// `all` there. By Laplace's rule, the next is then the same word eleven times in twelve, or more.
pub(super) fn is_fixed_word(uses: usize, all: usize) -> bool {
    12 * (uses + 1) >= 11 * (all + 2)
}

/// Adds the keywords of `regions` to `builder`.
pub(super) fn add_keywords(builder: &mut LexerBuilder, regions: &[Region]) {
    let mut words = Words::new(regions, true);
    let mut keywords = words.keywords();
    let varies = |&&word: &&usize| {
        let (spelling, (_, uses)) = (&words.spellings[word], words.counts[word]);
        let is_common = |own: &String| words.casings[word].get(own).is_some_and(|n| 20 * n >= uses);
        is_common(spelling) && is_common(&spelling.to_uppercase())
    };
    let common = keywords.iter().filter(|&&word| words.counts[word].0 >= RESERVED_FROM);
    if common.clone().filter(varies).count() >= 3.max(common.count() / 3) {
        builder.caseless();
    } else {
        words = Words::new(regions, false);
        keywords = words.keywords();
    }
    let has_many = regions.iter().filter(|region| region.open.is_none()).count() >= MANY_EXAMPLES;
    for word in keywords {
        if words.counts[word].0 >= RESERVED_FROM && has_many {
            builder.literal(&words.spellings[word]);
        } else {
            builder.soft_keyword(&words.spellings[word]);
        }
    }
}

impl Words {
    fn keywords(&self) -> BTreeSet<usize> {
        let (mut keywords, has_named_types) = (self.cover(), self.has_named_types());
        let is_lowercase =
            |word: usize| self.casings[word].keys().any(|own| own.chars().all(char::is_lowercase));
        let common = keywords.iter().filter(|&&word| self.counts[word].0 >= RESERVED_FROM);
        // By use, since the cover can have more types than keywords.
        let uses = common.flat_map(|&word| repeat_n(is_lowercase(word), self.counts[word].1));
        let lowercase = Tally::from_iter(uses).share() > 0.5;
        // Among named types, a word must look like the common keywords, or plainly act as one.
        let may_be = |word: usize, evidence: &Evidence| {
            !has_named_types
                || self.is_plain(word)
                    && (is_lowercase(word) || !lowercase)
                    && (self.counts[word].0 >= RESERVED_FROM
                        || evidence.closed.share() >= 0.5
                        || evidence.leading.share() > 0.9 && evidence.open.hits == 0)
        };
        // Keywords are part of each other's contexts.
        for round in 0..4 {
            let evidence = self.evidence(&keywords);
            keywords.retain(|&word| {
                !self.is_name(word, &evidence[word], has_named_types)
                    && may_be(word, &evidence[word])
            });
            let found = (0..evidence.len()).filter(|&word| {
                self.is_keyword(word, &evidence[word]) && may_be(word, &evidence[word])
            });
            let room = if round == 0 { 0 } else { MAX_KEYWORDS.saturating_sub(keywords.len()) };
            keywords.extend(found.take(room));
        }
        if !has_named_types {
            keywords.extend(self.modifiers(&keywords));
            keywords = &keywords - &self.tags(&keywords);
        }
        keywords
    }
}
