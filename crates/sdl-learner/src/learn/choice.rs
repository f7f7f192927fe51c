//! Choosing between letters and tokens, by evidence and within one budget.
//!
//! The simple learner is exact on small formats and explodes on large languages; the general
//! learner scales, and promises less. Whichever suits the seeds goes first. The other gets its turn
//! only if the first falls short, and then the two are measured on the same words.

use cfg_core::run::Interrupt;
use cfg_core::{RangeSet, TerminalKind};

use super::candidate::{Candidate, Job};
use super::estimates::{Measured, errors, measure};
use super::{excerpts, letters, tokens};
use crate::driver::Budgeted;
use crate::error::Error;
use crate::lexer::{Survey, may_have_comment};
use crate::session::Session;
use crate::simple::{self, Effort, Ending, Task};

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
/// With a lower product of recall, precision and near misses rejected, another learner may do better.
const GOOD_SCORE: f64 = 0.5;

pub(super) fn best_grammar(job: &Job, session: &mut Session) -> Result<Measured, Error> {
    let by_letters = |effort: Effort, most: u64, session: &mut Session| {
        let queries = session.queries_left().saturating_sub(job.reserve).min(most);
        let seeds = Vec::from_iter(job.seeds.iter().map(|seed| job.terminals.split(seed)));
        let (terminals, alphabet, random_seed) =
            (job.terminals.clone(), job.alphabet.clone(), job.random_seed);
        let outcome = simple::learn(
            &Task { seeds: &seeds, terminals, alphabet, queries, effort, random_seed },
            session,
        )?;
        Ok::<_, Error>(Candidate::of_simple(outcome, job))
    };
    // Tokens are spelt in any characters that the oracle takes.
    if job.terminals.kind() != TerminalKind::Chars || job.alphabet != RangeSet::all_chars() {
        return measure(by_letters(Effort::Thorough, u64::MAX, session)?, job, session);
    }

    let survey = |session: &mut Session| {
        let excerpts = excerpts::select(job.seeds, session)?;
        Ok::<_, Error>((Survey::of(&excerpts, session)?, excerpts))
    };
    // The simple learner must learn a comment again between each two tokens.
    let may_be_large = is_ample(job.seeds) || job.seeds.iter().any(|seed| may_have_comment(seed));
    let early = if may_be_large { unless_stopped(survey(session))? } else { None };
    let is_scant = job.seeds.iter().map(String::len).sum::<usize>() < SCANT_LETTERS;
    let mut best = None;
    if !matches!(&early, Some((Some(survey), _)) if survey.is_large()) {
        let (effort, most) =
            if is_scant { (Effort::Thorough, u64::MAX) } else { (Effort::WhileSmall, FIRST_TRY) };
        let left = session.queries_left().saturating_sub(job.reserve);
        let is_last = left <= most;
        // Without tokens there is no rival, and a pause would only cost queries.
        let is_brief = !is_scant
            && left > 2 * (BRIEF_TRY + RIVAL_TRY)
            && matches!(unless_stopped(survey(session))?, Some((Some(_), _)));
        let mut first = match is_brief {
            true => by_letters(Effort::Brief, BRIEF_TRY, session)?,
            false => by_letters(effort, most, session)?,
        };
        if is_brief && matches!(first.ending, Ending::Interrupted(Interrupt::Steps(_))) {
            let rival = session.within(RIVAL_TRY, |session| match survey(session)? {
                (Some(survey), excerpts) => tokens::learn(survey, excerpts, job, session),
                (None, _) => Ok(None),
            });
            if let Some(rival) = unless_stopped(rival)?.flatten().flatten() {
                let rival = measure(rival, job, session)?;
                if rival.is_flawless() && errors(&rival.candidate.readable, job, session) == 0 {
                    return Ok(rival);
                }
            }
            // The answers so far are remembered, so this goes on where the first try ended.
            first = by_letters(effort, most - BRIEF_TRY, session)?;
        }
        let first = measure(first, job, session)?;
        let is_sound = first.rejected_seeds.is_empty() && first.precision >= Some(GOOD_PRECISION);
        match first.candidate.ending {
            Ending::GaveUp if !(is_scant && is_sound) => best = Some(first),
            Ending::Interrupted(Interrupt::Steps(_)) if !is_last => best = Some(first),
            _ => return Ok(first),
        }
    }

    let queries = session.queries_left().saturating_sub(job.reserve);
    let general =
        session.within(queries, |session| match early.map_or_else(|| survey(session), Ok)? {
            (Some(survey), excerpts) => tokens::learn(survey, excerpts, job, session),
            (None, excerpts) => letters::learn(&excerpts, job, session).map(Some),
        });
    let mut best = match (unless_stopped(general)?.flatten().flatten(), best) {
        (Some(general), best) => Some(measure(general, job, session)?.or_better(best)),
        (None, best) => best,
    };
    if let Some(good) = best.take_if(|best| is_scant || best.score() >= GOOD_SCORE) {
        return Ok(good);
    }
    Ok(measure(by_letters(Effort::Thorough, u64::MAX, session)?, job, session)?.or_better(best))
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

/// What some work gave, unless it was interrupted. A run that must stop still returns a grammar.
pub(super) fn unless_stopped<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::Interrupted(_)) => Ok(None),
        result => result.map(Some),
    }
}
