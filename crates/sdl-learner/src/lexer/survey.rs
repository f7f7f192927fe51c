//! The cheap first look at the seeds, which tells what kind of tokens a language has, if any.

use super::code::CodeSurvey;
use super::lexicon::Lexicon;
use super::outline::Outline;
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// The kind of tokens that a language has, with the seeds as far as they have been read.
#[derive(Clone)]
pub(crate) enum TokenSurvey {
    /// Names, numbers and marks with free space between them.
    Code(Box<CodeSurvey>),
    /// Indented lines of unquoted text.
    Outline(Outline),
}

impl TokenSurvey {
    /// It is `None` if the language has no tokens.
    pub(crate) fn of(texts: &[String], session: &mut Session) -> Result<Option<Self>, Error> {
        Ok(match Outline::of(texts, session)? {
            Some(outline) => Some(Self::Outline(outline)),
            None => CodeSurvey::of(texts, session)?.map(|code| Self::Code(code.into())),
        })
    }

    /// Whether the language is unlike the small formats, which the simple learner learns exactly.
    pub(crate) fn is_large(&self) -> bool {
        match self {
            Self::Code(code) => code.is_large(),
            Self::Outline(_) => true,
        }
    }

    /// Learns the tokens, and returns them with the seeds that pass when spelt in them.
    pub(crate) fn into_lexicon(
        self,
        dictionary: &[String],
        random_seed: u64,
        session: &mut Session,
    ) -> Result<(Lexicon, Vec<Word>), Error> {
        match self {
            Self::Code(code) => code.into_lexicon(dictionary, random_seed, session),
            Self::Outline(outline) => outline.into_lexicon(session),
        }
    }
}
