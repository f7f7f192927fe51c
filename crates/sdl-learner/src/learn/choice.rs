//! Choosing between the simple and the general learner, by evidence and within one budget.
//!
//! The simple learner is exact on small formats, and its hypothesis explodes on large languages.
//! The general learner scales, and promises less. They take turns, and the first good result
//! stands:
//!
//! 1. The simple learner, unless the seeds show a large language. If it is slow to finish, it
//!    pauses for a try of the general learner, which then wins only if nothing at all speaks
//!    against its grammar.
//! 2. The general learner.
//! 3. The simple learner again, with all that is left.
//!
//! The session remembers every answer, so a later turn pays nothing for what an earlier one asked.
//! Where two grammars remain, they are measured alike and the better is returned.

use cfg_core::{RangeSet, TerminalKind};

use super::candidate::{Candidate, Job};
use super::estimates::{Measured, errors, measure};
use super::{excerpts, letters, tokens};
use crate::ending::{Ending, unless_stopped};
use crate::error::Error;
use crate::lexer::{TokenSurvey, may_have_comment};
use crate::session::{Budgeted, Session};
use crate::simple::{self, Effort, Task};

/// Seeds with fewer letters in all, or fewer kinds of punctuation, show no large language. The
/// smallest of the real languages that were tried have 700 letters in 50 seeds, and 12 marks.
const AMPLE_LETTERS: usize = 600;
const AMPLE_MARKS: u64 = 10;
/// Seeds with fewer letters say nothing about recall. The simple learner's first try may then take
/// the whole budget, and stands if it is this precise.
const SCANT_LETTERS: usize = 300;
const GOOD_PRECISION: f64 = 0.9;
/// The most queries for the simple learner's first try. The costliest small format that was tried
/// needs 72,000, and the last 15% are kept for tidying.
const FIRST_TRY: u64 = 100_000;
/// If it has not ended after this many, the general learner gets so many, and wins if it agrees
/// with every answer. It needs 13,000 for a small C with a dangling `else`, which is not simple.
const BRIEF_TRY: u64 = 20_000;
const RIVAL_TRY: u64 = 40_000;
/// With a lower product of recall, precision and near misses rejected, another learner may do
/// better.
const GOOD_SCORE: f64 = 0.5;

/// The better grammar of the two learners, with its estimates.
pub(super) fn best_grammar(job: &Job, session: &mut Session) -> Result<Measured, Error> {
    let mut turns = Turns { job, surveyed: None };
    // Tokens are spelt in any characters that the oracle takes.
    if job.terminals.kind() != TerminalKind::Chars || job.alphabet != RangeSet::all_chars() {
        return measure(turns.simple(Effort::Thorough, u64::MAX, session)?, job, session);
    }
    let mut best = None;
    if !turns.shows_large_language(session)? {
        let (first, is_final) = turns.first_try(session)?;
        if is_final {
            return Ok(first);
        }
        best = Some(first);
    }
    if let Some(general) = turns.general(job.queries_left(session), session)? {
        best = Some(general.or_better(best));
    }
    if let Some(good) = best.take_if(|best| is_scant(job.seeds) || best.score() >= GOOD_SCORE) {
        return Ok(good);
    }
    let last = turns.simple(Effort::Thorough, u64::MAX, session)?;
    Ok(measure(last, job, session)?.or_better(best))
}

/// What the turns of the learners share.
struct Turns<'j> {
    job: &'j Job<'j>,
    /// Made when it is first needed.
    surveyed: Option<SurveyedSeeds>,
}

/// The excerpts of the seeds, and what they show of the language's tokens if it has any.
#[derive(Clone)]
struct SurveyedSeeds {
    excerpts: Vec<String>,
    tokens: Option<TokenSurvey>,
}

impl Turns<'_> {
    fn survey(&mut self, session: &mut Session) -> Result<&SurveyedSeeds, Error> {
        let surveyed = match self.surveyed.take() {
            Some(surveyed) => surveyed,
            None => {
                let excerpts = excerpts::select(self.job.seeds, session)?;
                SurveyedSeeds { tokens: TokenSurvey::of(&excerpts, session)?, excerpts }
            }
        };
        Ok(self.surveyed.insert(surveyed))
    }

    /// The survey of the tokens, unless the language has none or the run must stop.
    fn tokens(&mut self, session: &mut Session) -> Result<Option<&TokenSurvey>, Error> {
        Ok(unless_stopped(self.survey(session))?.and_then(|surveyed| surveyed.tokens.as_ref()))
    }

    /// Whether the simple learner is not worth a first try. Small seeds cost no query here.
    fn shows_large_language(&mut self, session: &mut Session) -> Result<bool, Error> {
        let seeds = self.job.seeds;
        // The simple learner would have to learn a comment again between each two tokens.
        let may_be_large = is_ample(seeds) || seeds.iter().any(|seed| may_have_comment(seed));
        Ok(may_be_large && self.tokens(session)?.is_some_and(TokenSurvey::is_large))
    }

    /// The result of the first turn, and whether it makes the others needless.
    fn first_try(&mut self, session: &mut Session) -> Result<(Measured, bool), Error> {
        let (job, is_scant) = (self.job, is_scant(self.job.seeds));
        let (effort, most) =
            if is_scant { (Effort::Thorough, u64::MAX) } else { (Effort::WhileSmall, FIRST_TRY) };
        let left = job.queries_left(session);
        // Without tokens the general learner is no rival, and a pause would only cost queries.
        let may_pause =
            !is_scant && left > 2 * (BRIEF_TRY + RIVAL_TRY) && self.tokens(session)?.is_some();
        let mut first = match may_pause {
            true => self.simple(Effort::Brief, BRIEF_TRY, session)?,
            false => self.simple(effort, most, session)?,
        };
        if may_pause && first.ending.is_out_of_queries() {
            if let Some(rival) = self.general(RIVAL_TRY, session)?.filter(Measured::is_flawless) {
                let errors = unless_stopped(errors(&rival.candidate.readable, 1, job, session))?;
                // A run that must stop has no time for a better grammar either.
                if matches!(errors, None | Some(0)) {
                    return Ok((rival, true));
                }
            }
            first = self.simple(effort, most - BRIEF_TRY, session)?;
        }
        let first = measure(first, job, session)?;
        let is_sound = first.rejected_seeds.is_empty() && first.precision >= Some(GOOD_PRECISION);
        let is_final = match &first.candidate.ending {
            Ending::GaveUp => is_scant && is_sound,
            ending => !ending.is_out_of_queries() || left <= most,
        };
        Ok((first, is_final))
    }

    /// A turn of the simple learner, of at `most` so many queries.
    fn simple(&self, effort: Effort, most: u64, session: &mut Session) -> Result<Candidate, Error> {
        let job = self.job;
        let task = Task {
            seeds: &Vec::from_iter(job.seeds.iter().map(|seed| job.terminals.split(seed))),
            terminals: job.terminals.clone(),
            alphabet: job.alphabet.clone(),
            queries: job.queries_left(session).min(most),
            effort,
            random_seed: job.random_seed,
        };
        Ok(Candidate::of_simple(simple::learn(&task, session)?, job))
    }

    /// A turn of the general learner, over tokens if there are any. It is `None` if so many
    /// `queries` gave no grammar.
    fn general(&mut self, queries: u64, session: &mut Session) -> Result<Option<Measured>, Error> {
        let job = self.job;
        let learned = session.within(queries, |session| {
            let SurveyedSeeds { excerpts, tokens } = self.survey(session)?.clone();
            match tokens {
                Some(survey) => tokens::learn(survey, excerpts, job, session),
                None => letters::learn(&excerpts, job, session).map(Some),
            }
        });
        let candidate = unless_stopped(learned)?.flatten().flatten();
        candidate.map(|candidate| measure(candidate, job, session)).transpose()
    }
}

fn is_scant(seeds: &[String]) -> bool {
    seeds.iter().map(String::len).sum::<usize>() < SCANT_LETTERS
}

fn is_ample(seeds: &[String]) -> bool {
    let marks: RangeSet = seeds
        .iter()
        .flat_map(|seed| seed.bytes().take(AMPLE_LETTERS))
        .filter(u8::is_ascii_punctuation)
        .map(u32::from)
        .collect();
    seeds.iter().map(String::len).sum::<usize>() >= AMPLE_LETTERS && marks.len() >= AMPLE_MARKS
}
