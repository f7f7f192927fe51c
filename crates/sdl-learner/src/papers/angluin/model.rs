//! Questions about nonterminals, each of which is put to the teacher once.

use cfg_core::{Grammar, Nonterminal, Terminal};
use model_theory::grammar::Model;
use rustc_hash::FxHashMap;

use super::candidates::{MemoryBudget, SpanDerivers};
use crate::error::Error;
use crate::oracle::OracleError;
use crate::papers::backtrace::QueriedModel;
use crate::session::Session;
use crate::trace::Event;
use crate::word::Word;

/// The teacher's model, with its answers so far.
#[derive(Debug)]
pub(super) struct CachedModel<M> {
    model: M,
    pub(super) names: Vec<String>,
    start: Nonterminal,
    answers: FxHashMap<(Nonterminal, Word), bool>,
}

impl<M> CachedModel<M> {
    pub(super) fn new(signature: &Grammar, model: M) -> Self {
        let names = signature.nonterminals().map(|n| signature.name(n).to_owned()).collect();
        Self { model, names, start: signature.start(), answers: FxHashMap::default() }
    }
}

impl<M: Model<Error: std::error::Error + Send + Sync + 'static>> CachedModel<M> {
    /// Asks of each part of `word` which nonterminals derive it.
    pub(super) fn derivers(
        &mut self,
        word: &[Terminal],
        memory: &mut MemoryBudget,
        session: &mut Session,
    ) -> Result<SpanDerivers, Error> {
        let mut derivers = vec![Vec::new(); word.len() + 1];
        for (start, row) in derivers.iter_mut().enumerate() {
            for end in start..=word.len() {
                let mut heads = Vec::new();
                for nonterminal in (0..self.names.len()).map(Nonterminal::new) {
                    // A remembered answer is far smaller than a rule.
                    memory.needed += size_of_val(&word[start..end]);
                    if self.contains(nonterminal, &word[start..end], session)? {
                        heads.push(nonterminal);
                    }
                }
                memory.add_rule(0)?;
                row.push(heads);
            }
        }
        Ok(derivers)
    }
}

impl<M: Model<Error: std::error::Error + Send + Sync + 'static>> QueriedModel for CachedModel<M> {
    fn contains(
        &mut self,
        nonterminal: Nonterminal,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        if nonterminal == self.start {
            return session.ask(word);
        }
        let question = (nonterminal, word.to_vec());
        if let Some(&answer) = self.answers.get(&question) {
            return Ok(answer);
        }
        session.spend(1)?;
        let answer =
            self.model.contains(nonterminal, word).map_err(|e| OracleError::Other(e.into()))?;
        self.answers.insert(question, answer);
        session.statistics.nonterminal_queries += 1;
        session.emit(|| {
            let nonterminal = self.names[nonterminal.index()].clone();
            Event::NonterminalMembership { nonterminal, word: word.into(), answer }
        });
        Ok(answer)
    }

    fn name(&self, nonterminal: Nonterminal, _: &Session) -> String {
        self.names[nonterminal.index()].clone()
    }
}
