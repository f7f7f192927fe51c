//! Learning over tokens: first a lexer, and then rules with the general learner.

use std::rc::Rc;

use cfg_core::{Parser, Terminal};

use super::candidate::{Candidate, Job};
use super::excerpts;
use super::general::{Findings, Spelling};
use crate::ending::{Ending, unless_stopped};
use crate::error::Error;
use crate::general::SearchScope;
use crate::lexer::TokenSurvey;
use crate::session::{Budgeted, Session};

/// Learns from `excerpts` of the seeds, of which `survey` was made. If they leave something out,
/// a quick first grammar shows where in the whole seeds to cut more. It is `None` if no seed
/// passes as tokens, or the budget is too small for a lexer.
pub(super) fn learn(
    survey: TokenSurvey,
    mut excerpts: Vec<String>,
    job: &Job,
    session: &mut Session,
) -> Result<Option<Candidate>, Error> {
    if job.seeds.iter().all(|seed| excerpts.contains(seed)) {
        return learn_once(survey, &excerpts, SearchScope::Thorough, job, session);
    }
    let half = session.queries_left() / 2;
    let first = session.within(half, |session| {
        learn_once(survey, &excerpts, SearchScope::SeedsOnly, job, session)
    })?;
    let Some(first) = first.flatten() else { return Ok(None) };
    let mut learn_again = || {
        excerpts.extend(excerpts::around_errors(&first.raw, job.seeds, session)?);
        excerpts.sort_by_key(String::len);
        excerpts.dedup();
        TokenSurvey::of(&excerpts, session)?.map_or(Ok(None), |survey| {
            learn_once(survey, &excerpts, SearchScope::Thorough, job, session)
        })
    };
    let second = unless_stopped(learn_again())?.flatten();
    // If it was cut short early, it has not yet learned what the first grammar has.
    let is_ahead = |second: &Candidate| {
        matches!(second.ending, Ending::Converged(_)) || second.coverage >= first.coverage
    };
    Ok(Some(second.filter(is_ahead).unwrap_or(first)))
}

fn learn_once(
    survey: TokenSurvey,
    texts: &[String],
    search: SearchScope,
    job: &Job,
    session: &mut Session,
) -> Result<Option<Candidate>, Error> {
    let most = session.queries_left() / 4 * 3;
    let lexed = session
        .within(most, |session| survey.into_lexicon(job.dictionary, job.random_seed, session))?;
    let Some((lexicon, mut words)) = lexed.filter(|(_, words)| !words.is_empty()) else {
        return Ok(None);
    };
    let (mut vocabulary, lexicon) = (lexicon.vocabulary(&words), Rc::new(lexicon));
    // Only the parser knows whether `>>` is an operator or ends two lists of types.
    let has_angles = vocabulary.angles.is_some();
    let speller = Rc::clone(&lexicon);
    let spell = move |word: &[Terminal]| speller.spell(word);
    unless_stopped(
        session.with_spelling(spell.clone(), |session| {
            vocabulary.find_token_trees(&mut words, session)
        }),
    )?;
    let trees = vocabulary.trees.clone();
    let spelling: Spelling = Rc::new(move |word| spell(&trees.expand(word)));
    let findings = Findings::learn(vocabulary, words, &spelling, search, job.random_seed, session)?;

    // A lexer that needs no help from the parser is faster, and more tools can run it.
    let groups = findings.learner.terminal_groups();
    let grammar = |is_contextual: bool| {
        let (lexer, classes) = lexicon.to_lexer(&groups, is_contextual);
        let grammar = findings.learner.to_grammar(lexer.into(), &classes, &findings.conditions);
        let parser = Parser::new(&grammar);
        (texts.iter().filter(|text| parser.accepts(text.as_str()) == Ok(true)).count(), grammar)
    };
    let plain = grammar(has_angles || lexicon.needs_context(&groups));
    let contextual =
        (plain.0 < texts.len()).then(|| grammar(true)).filter(|other| other.0 > plain.0);
    Ok(Some(findings.into_candidate(contextual.unwrap_or(plain).1)))
}
