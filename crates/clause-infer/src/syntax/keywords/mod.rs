//! Which words are keywords: those that stand where names do not.
//!
//! There are two signs. Two names seldom stand side by side, so the keywords are a small vertex
//! cover of the graph of adjacent words. And a keyword keeps to contexts that are closed: by Good
//! and Turing's estimate, no new word is to be expected there, since no rare one was seen.

mod adjacency;
mod contexts;
mod spelling;
mod words;

use std::collections::BTreeSet;
use std::iter::repeat_n;

use cfg_core::lexer::LexerBuilder;

use self::contexts::Evidence;
pub(super) use self::spelling::{could_be_fixed_word, is_fixed_word, is_plain};
use self::words::{Word, WordId, Words};
use super::nesting::Region;
use super::tally::Tally;

/// The most keywords of any kind.
const MAX_KEYWORDS: usize = 400;
/// A keyword that this many examples have is reserved. Any other may also be a name.
const RESERVED_FROM: usize = 4;

/// Fewer examples cannot show that a keyword is never a name.
const MANY_EXAMPLES: usize = 100;

/// Adds the keywords of `regions` to `builder`. Case is ignored if many common keywords are written
/// both in lower and in upper case.
pub(super) fn add_keywords(builder: &mut LexerBuilder, regions: &[Region]) {
    let mut words = Words::new(regions, true);
    let mut keywords = words.keywords();
    let varies = |&&word: &&WordId| {
        let Word { spelling, uses, .. } = &words.all[word];
        let is_common =
            |own: &String| words.all[word].casings.get(own).is_some_and(|n| 20 * n >= *uses);
        is_common(spelling) && is_common(&spelling.to_uppercase())
    };
    let common = keywords.iter().filter(|&&word| words.all[word].examples >= RESERVED_FROM);
    if common.clone().filter(varies).count() >= 3.max(common.count() / 3) {
        builder.caseless();
    } else {
        words = Words::new(regions, false);
        keywords = words.keywords();
    }
    let has_many = regions.iter().filter(|region| region.open.is_none()).count() >= MANY_EXAMPLES;
    for word in keywords {
        if words.all[word].examples >= RESERVED_FROM && has_many {
            builder.literal(&words.all[word].spelling);
        } else {
            builder.soft_keyword(&words.all[word].spelling);
        }
    }
}

impl Words {
    /// Starts from the vertex cover, and corrects it by the contexts of each word.
    fn keywords(&self) -> BTreeSet<WordId> {
        let (mut keywords, has_named_types) = (self.cover(), self.has_named_types());
        let is_lowercase = |word: WordId| {
            self.all[word].casings.keys().any(|own| own.chars().all(char::is_lowercase))
        };
        let common = keywords.iter().filter(|&&word| self.all[word].examples >= RESERVED_FROM);
        // By use, since the cover can have more types than keywords.
        let uses = common.flat_map(|&word| repeat_n(is_lowercase(word), self.all[word].uses));
        let lowercase = Tally::from_iter(uses).share() > 0.5;
        // Among named types, a word must look like the common keywords, or plainly act as one.
        let may_be = |word: WordId, evidence: &Evidence| {
            !has_named_types
                || self.all[word].is_plain
                    && (is_lowercase(word) || !lowercase)
                    && (self.all[word].examples >= RESERVED_FROM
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
            let found = evidence.indices().filter(|&word| {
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
