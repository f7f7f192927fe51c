//! What both of the papers' learners do with a negative counterexample.

use cfg_core::parse::{Label, Tree};
use cfg_core::{Nonterminal, Terminal};
use model_theory::grammar::{Diagnosis, Refutation, Strategy, diagnose};

use crate::error::Error;
use crate::session::Session;
use crate::trace::Event;

/// A learner's model of its nonterminals, which it tests by asking.
pub(crate) trait QueriedModel {
    fn contains(
        &mut self,
        nonterminal: Nonterminal,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error>;

    /// What the trace calls `nonterminal`.
    fn name(&self, nonterminal: Nonterminal, session: &Session) -> String;
}

/// Finds an incorrect production in the tree of a negative counterexample, and traces it.
pub(crate) fn backtrace(
    tree: &Tree,
    model: &mut impl QueriedModel,
    strategy: Strategy,
    session: &mut Session,
) -> Result<Refutation, Error> {
    let diagnosis = session.diagnosing(|session| {
        let mut test = |nonterminal, word: &[Terminal]| model.contains(nonterminal, word, session);
        diagnose(tree, &mut test, strategy)
    });
    let Some(diagnosis) = diagnosis? else {
        return Err(Error::Contradiction { word: session.text(tree.sentence()), member: true });
    };
    if session.is_observed() {
        let event = describe(&diagnosis, model, session);
        session.emit(|| event);
    }
    Ok(diagnosis.refutation)
}

fn describe(diagnosis: &Diagnosis, model: &impl QueriedModel, session: &Session) -> Event {
    let Refutation { production, replacement } = &diagnosis.refutation;
    let name = |nonterminal| model.name(nonterminal, session);
    let body = production.body.iter().map(|&label| match label {
        Label::Terminal(terminal) => format!(" {:?}", session.text(&[terminal])),
        Label::Nonterminal(nonterminal) => format!(" {}", name(nonterminal)),
    });
    Event::Diagnosis {
        production: format!("{} →{}", name(production.head), body.collect::<String>()),
        replacement: replacement.0.iter().map(|(word, n)| (word.clone(), name(*n))).collect(),
        instance: replacement.instance(&production.body).unwrap_or_default(),
        tests: diagnosis.tests,
    }
}
