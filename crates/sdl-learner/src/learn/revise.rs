//! Going on from a given grammar: test it against the oracle, and learn only where the two differ.

use std::rc::Rc;

use cfg_core::differential::{Disagreement, Judge, Options, Side, search};
use cfg_core::{Grammar, Parser};

use super::candidate::{Candidate, Job};
use super::estimates::errors;
use super::excerpts;
use crate::caveat::Caveat;
use crate::ending::Ending;
use crate::error::Error;
use crate::general::{GeneralLearner, Vocabulary};
use crate::lexer::GivenTerminals;
use crate::session::{Budgeted, Session};
use crate::verdict::{Counterexample, Verdict};

/// How many texts one round tries besides the seeds, and how many kinds of fault it repairs. With
/// 1,500 texts, a fault in one sentence of 500 is found nineteen times in twenty.
const TESTS: usize = 1_500;
const FAULTS: usize = 12;
/// Without a lexer, a fault can be one letter in one place. This many texts have room for each sort
/// of letter between each two sorts of neighbours, which for JSON is some thousands.
const LETTER_TESTS: usize = 10_000;
/// The most rounds of testing and repair.
const ROUNDS: usize = 6;
/// How many of the shortest seeds, of up to how many bytes, lend the learner their contexts.
const CONTEXT_SEEDS: usize = 50;
const CONTEXT_BYTES: usize = 600;

/// `grammar`, repaired until testing finds no fault or a round makes it no better.
pub(super) fn revise(
    grammar: &Grammar,
    job: &Job,
    session: &mut Session,
) -> Result<Candidate, Error> {
    let (mut grammar, mut caveats) = (grammar.trim(), Vec::new());
    let queries = job.queries_left(session);
    let tests = if grammar.terminals().lexer().is_some() { TESTS } else { LETTER_TESTS };
    let outcome = session.within(queries, |session| {
        // Shrinking a whole file letter by letter would take the budget.
        let is_cut = grammar.terminals().lexer().is_some() && excerpts::are_too_large(job.seeds);
        let common = is_cut.then(|| excerpts::select(job.seeds, session)).transpose()?;
        for round in 0.. {
            let texts = match &common {
                Some(common) => {
                    let failing = excerpts::around_errors(&grammar, job.seeds, session)?;
                    &[&failing[..], common].concat()
                }
                None => job.seeds,
            };
            let job = &Job { seeds: texts, ..job.clone() };
            session.announce("testing the grammar", grammar.nonterminals().len());
            let seeds = disagreements(&grammar, 0, job, session)?;
            let found = disagreements(&grammar, tests, job, session)?;
            let faults = [seeds, found];
            let Some(first) = faults.iter().flatten().next() else { break };
            let better = match round < ROUNDS {
                true => {
                    if_better(repair(&grammar, &faults, job, session)?, &grammar, job, session)?
                }
                false => None,
            };
            let Some(repaired) = better else {
                let oracle = first.accepted_by == Side::Second;
                caveats.push(Caveat::StillWrong { input: first.input.clone(), oracle });
                return Ok(Ending::GaveUp);
            };
            grammar = repaired;
        }
        Ok(Ending::Converged(Verdict::NoCounterexampleFound))
    });
    let ending = Ending::of(outcome, queries)?;
    Ok(Candidate {
        readable: grammar.clone(),
        raw: grammar,
        simple: None,
        ending,
        caveats,
        coverage: None,
    })
}

/// `new`, if it is wrong on fewer of the oracle's answers than `old` is.
fn if_better(
    new: Grammar,
    old: &Grammar,
    job: &Job,
    session: &Session,
) -> Result<Option<Grammar>, Error> {
    if new.is_empty() {
        return Ok(None);
    }
    // The old grammar is mostly the worse, and its errors are counted only until that shows.
    let remaining = errors(&new, usize::MAX, job, session)?;
    Ok((errors(old, remaining + 1, job, session)? > remaining).then_some(new))
}

/// Where `grammar` and the oracle differ on the seeds, or else on so many other `tests`, shrunk.
fn disagreements(
    grammar: &Grammar,
    tests: usize,
    job: &Job,
    session: &mut Session,
) -> Result<Vec<Disagreement>, Error> {
    let mut options = Options::default();
    (options.tests, options.most, options.seed) = (tests, FAULTS, job.random_seed);
    options.only = (tests == 0).then_some(Side::Second);
    let oracle = Judge::program(|texts: &[&str]| {
        session.ask_all(&Vec::from_iter(texts.iter().map(|text| job.terminals.split(text))))
    });
    Ok(search([Judge::grammar(grammar)?, oracle], job.seeds, &options)?.disagreements)
}

/// `grammar` after learning from the seeds that it rejects, and then from its other faults.
fn repair(
    grammar: &Grammar,
    [needed, others]: &[Vec<Disagreement>; 2],
    job: &Job,
    session: &mut Session,
) -> Result<Grammar, Error> {
    let parser = Parser::new(grammar);
    let mut old =
        Vec::from_iter(job.seeds.iter().filter(|seed| seed.len() <= CONTEXT_BYTES).cloned());
    old.retain(|seed| parser.accepts(seed.as_str()) == Ok(true));
    old.sort_by_key(String::len);
    old.truncate(CONTEXT_SEEDS);
    let new = Vec::from_iter(needed.iter().map(|fault| fault.input.clone()));
    let given = Rc::new(GivenTerminals::new(&parser, &old, &new, session)?);

    let seeds = Vec::from_iter(new.iter().chain(&old).filter_map(|text| given.read(text, &parser)));
    let counterexamples = Vec::from_iter(needed.iter().chain(others).filter_map(|fault| {
        let positive = fault.accepted_by == Side::Second;
        Some(Counterexample { word: given.read(&fault.input, &parser)?, positive })
    }));
    let mut learner =
        GeneralLearner::new(Vocabulary::new(given.entries(), &seeds), &seeds, job.random_seed);
    let speller = Rc::clone(&given);
    session.with_spelling(
        move |word| speller.spell(word),
        |session| {
            learner.revise(
                grammar,
                &given.classes,
                given.terminals.clone(),
                counterexamples,
                session,
            )
        },
    )
}
