//! Learning a lexer by queries, so that the rules can be learned over tokens.
//!
//! Every question is about a *place*: a gap in a seed, into which other text is put. The text
//! *passes* if the oracle accepts the result. A *mark* is a character of punctuation, and a
//! *lexeme* is a piece of a seed that is, or will be part of, one token.
//!
//! 1. [`regions`]: comments, strings and free text are where junk passes.
//! 2. [`spacing`]: what is skipped, and whether line breaks and indentation count. Where they stand
//!    for [`semicolons`], those are written out.
//! 3. [`names`] and [`adjacency`]: neighbours that take no space between them are one token.
//! 4. [`keywords`]: a word is a keyword if no new name replaces it. Common ones are guessed, and so
//!    are [`operators`].
//! 5. [`names`], [`numbers`] and [`bodies`] learn how each class of tokens is spelt.
//!
//! The result is a [`Lexicon`](lexicon::Lexicon). It spells the general learner's words for the
//! oracle, and at the end becomes the grammar's lexer. Steps 1 and 2 are a cheap [`TokenSurvey`],
//! which tells whether the language has tokens at all. Indented data with unquoted text is an
//! [`outline`], and has steps of its own.

mod adjacency;
mod ask;
mod bodies;
mod build;
mod code;
mod given;
mod guesses;
mod interpolation;
mod json;
mod keywords;
mod lexicon;
mod names;
mod numbers;
mod operators;
mod outline;
mod pattern;
mod regex;
mod region;
mod regions;
mod seed;
mod semicolons;
mod spacing;
mod spelling;
mod survey;

pub(crate) use given::GivenTerminals;
pub(crate) use guesses::may_have_comment;
pub(crate) use survey::TokenSurvey;
