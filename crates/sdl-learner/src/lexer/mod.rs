//! Learning a lexer by queries, so that the rules can be learned over tokens.
//!
//! Every question is about a *place*: a gap in a seed, into which other text is put.
//!
//! 1. [`regions`]: comments, strings and free text are where junk passes.
//! 2. [`spacing`]: what is skipped, and whether line breaks and indentation count. Where they
//!    stand for [`semicolons`], those are written out.
//! 3. [`names`] and [`glue`]: neighbours that take no space between them are one token.
//! 4. [`keywords`]: a word is a keyword if no new name replaces it. Common ones are guessed.
//! 5. [`names`], [`numbers`] and [`bodies`] learn how each class of tokens is spelt.
//!
//! The result is a [`Lexicon`]. It spells the general learner's words for the oracle, and at the
//! end becomes the grammar's lexer. Steps 1 and 2 are a cheap [`Survey`], which tells whether the
//! language has tokens at all. Indented data with unquoted text is an [`outline`], and has steps of
//! its own.

mod ask;
mod bodies;
mod build;
mod code;
mod given;
mod glue;
mod guesses;
mod interpolation;
mod json;
mod keywords;
mod lexicon;
mod names;
mod numbers;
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

pub(crate) use given::Given;
pub(crate) use guesses::may_have_comment;
pub(crate) use survey::Survey;
