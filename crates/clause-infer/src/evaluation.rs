//! Precision and recall of an inferred grammar, by the length of the sentences.

use cfg_core::run::LimitExceeded;
use cfg_core::{Grammar, Parser};

/// The most sentences of one grammar that are listed.
const MAX_SENTENCES: usize = 200_000;

/// How two languages compare at one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LengthScore {
    /// The number of terminals.
    pub length: usize,
    /// The sentences of the target.
    pub target: u64,
    /// The sentences of the inferred grammar.
    pub inferred: u64,
    /// The sentences of both.
    pub common: u64,
}

impl LengthScore {
    /// The share of the inferred sentences that are right, if there are any.
    pub fn precision(&self) -> Option<f64> {
        share(self.common, self.inferred)
    }

    /// The share of the target's sentences that were found, if there are any.
    pub fn recall(&self) -> Option<f64> {
        share(self.common, self.target)
    }

    /// The paper's measure L′/L. It is 1 for any language of the right size.
    pub fn size_ratio(&self) -> Option<f64> {
        share(self.inferred, self.target)
    }

    /// Whether the two languages have the same sentences of this length.
    pub fn is_exact(&self) -> bool {
        self.common == self.target && self.common == self.inferred
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// A comparison of two languages, from [`evaluate`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// A score for each length at which either language has a sentence.
    pub scores: Vec<LengthScore>,
    /// The length at which a language passed 200,000 sentences, if one did. The scores end before
    /// it.
    pub stopped_at: Option<usize>,
}

/// Compares two languages sentence by sentence, up to `max_length` terminals.
///
/// ```
/// let inferred = "s ::= 'a' | 'a' s".parse()?;
/// let target = "s ::= 'a' | 'b' | 'a' s".parse()?;
/// let last = clause_infer::evaluate(&inferred, &target, 3)?.scores[2];
/// assert_eq!((last.precision(), last.recall()), (Some(1.0), Some(0.5)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Past the limits of [`Grammar::words`] or of [`Parser`].
pub fn evaluate(
    inferred: &Grammar,
    target: &Grammar,
    max_length: usize,
) -> Result<Evaluation, LimitExceeded> {
    let blank = |length| LengthScore { length, target: 0, inferred: 0, common: 0 };
    let mut scores = std::collections::BTreeMap::new();
    let mut words = target.words(max_length)?;
    for word in words.by_ref().take(MAX_SENTENCES) {
        scores.entry(word.len()).or_insert(blank(word.len())).target += 1;
    }
    let stopped_at = words.next().map(|word| word.len());

    let judge = Parser::new(target);
    let mut words = inferred.words(stopped_at.unwrap_or(max_length))?;
    for word in words.by_ref().take(MAX_SENTENCES) {
        let score = scores.entry(word.len()).or_insert(blank(word.len()));
        score.inferred += 1;
        // The grammars number their words apart, so they meet in text.
        score.common += u64::from(judge.accepts(&inferred.terminals().join(&word))?);
    }
    let stopped_at = words.next().map(|word| word.len()).or(stopped_at);
    let scores =
        scores.into_values().filter(|score| stopped_at.is_none_or(|end| score.length < end));
    Ok(Evaluation { scores: scores.collect(), stopped_at })
}
