//! Sentences that are broken in one place, for testing how a parser fails.
//!
//! This is the word mutation of Raselimo, Taljaard and Fischer, "Breaking parsers" (2019). The
//! parser confirms that each result is outside the language.

use std::ops::Range;

use super::choices::{Choices, RandomChoices};
use super::generator::Generator;
use super::sampler::{SampleError, Sampler};
use crate::terminals::TerminalKind;

/// Together these make the thousand tries that [`SampleError::NoNearMiss`] speaks of.
const SENTENCES: usize = 125;
const EDITS_PER_SENTENCE: usize = 8;

/// A text that the grammar rejects, one edit away from a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct NearMiss {
    /// The broken text.
    pub text: String,
    /// The sentence that it was made from.
    pub sentence: String,
    /// The bytes of the sentence that were replaced.
    pub place: Range<usize>,
}

impl Sampler {
    /// The next sentence with one terminal dropped, doubled, added, replaced or swapped with its
    /// neighbour, one character of a token changed, or its end cut off.
    ///
    /// ```
    /// let grammar: cfg_core::Grammar = "pair ::= [a-z]+ '=' [0-9]+".parse()?;
    /// let miss = cfg_core::Sampler::new(&grammar, 0)?.near_miss()?;
    /// assert!(!cfg_core::Parser::new(&grammar).accepts(&miss.text)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no sentence, or every edit seems to give another.
    pub fn near_miss(&mut self) -> Result<NearMiss, SampleError> {
        for _ in 0..SENTENCES {
            let sentence = self.text()?;
            if let Some(miss) = self.near_miss_of(&sentence) {
                return Ok(miss);
            }
        }
        Err(SampleError::NoNearMiss)
    }

    /// A near miss of `sentence`, unless a few tries all leave it in the language.
    pub fn near_miss_of(&mut self, sentence: &str) -> Option<NearMiss> {
        let (generator, random) = (&self.generator, &mut self.random);
        let spans = generator.spans(sentence).ok()?;
        (0..EDITS_PER_SENTENCE).find_map(|_| {
            let (place, pieces) = random_edit(generator, sentence, &spans, random)?;
            let mut text = sentence[..place.start].to_owned();
            for piece in pieces.iter().map(String::as_str).chain([&sentence[place.end..]]) {
                generator.append(&mut text, piece);
            }
            let is_rejected = generator.parser().accepts(&text) == Ok(false);
            is_rejected.then(|| NearMiss { text, sentence: sentence.to_owned(), place })
        })
    }
}

/// Some bytes of `text`, and what to put in their place.
fn random_edit(
    generator: &Generator,
    text: &str,
    spans: &[Range<usize>],
    random: &mut RandomChoices,
) -> Option<(Range<usize>, Vec<String>)> {
    let index = random.below(spans.len() + 1);
    let span = spans.get(index).cloned().unwrap_or(text.len()..text.len());
    let own = text[span.clone()].to_owned();
    Some(match random.below(16) {
        // Dropped, doubled, added, replaced, swapped, cut off, or changed in one character.
        0..=3 => (span, vec![]),
        4 => (span, vec![own.clone(), own]),
        5..=7 => (span.start..span.start, vec![some_terminal(generator, random)?]),
        8..=10 => (span, vec![some_terminal(generator, random)?]),
        11 | 12 => {
            let next = spans.get(index + 1).filter(|next| next.start >= span.end)?;
            let pieces = [&text[next.clone()], &text[span.end..next.start], &own];
            (span.start..next.end, pieces.map(str::to_owned).into())
        }
        13 => (span.start..text.len(), vec![]),
        _ => {
            let (at, c) = own.char_indices().nth(random.below(own.chars().count().max(1)))?;
            let stray = stray_character(generator, c, random).filter(|_| !random.one_in(3));
            let changed = [&own[..at], &String::from_iter(stray), &own[at + c.len_utf8()..]];
            (span, vec![changed.concat()])
        }
    })
}

fn some_terminal(generator: &Generator, random: &mut RandomChoices) -> Option<String> {
    let members =
        generator.tables.members.get(random.below(generator.tables.members.len().max(1)))?;
    Some(generator.text_of(members.draw(random, false)))
}

/// A character just outside one of the grammar's classes that has `letter`, or any in ASCII.
fn stray_character(
    generator: &Generator,
    letter: char,
    random: &mut RandomChoices,
) -> Option<char> {
    let grammar = &generator.grammar;
    let has_letters =
        matches!(grammar.terminals().kind(), TerminalKind::Chars | TerminalKind::Bytes);
    if !has_letters || random.one_in(2) {
        return char::from_u32(random.below(128) as u32);
    }
    let classes = Vec::from_iter(grammar.classes().filter(|class| class.contains(letter.into())));
    let mut ranges = classes.get(random.below(classes.len().max(1)))?.ranges();
    let range = ranges.nth(random.below(ranges.len()))?;
    let outside = if random.one_in(2) { range.start().checked_sub(1)? } else { range.end() + 1 };
    char::from_u32(outside).filter(|_| grammar.terminals().all().contains(outside))
}
