//! Running the general learner over tokens or letters, and finding its side conditions.

use std::rc::Rc;

use cfg_core::run::Interrupt;
use cfg_core::{Grammar, Terminal};

use super::candidate::Candidate;
use super::choice::unless_stopped;
use crate::driver::Budgeted;
use crate::error::Error;
use crate::general::{Conditions, GeneralLearner, Search, Vocabulary, find_declarations};
use crate::session::Session;
use crate::simple::Ending;
use crate::verdict::Verdict;
use crate::word::Word;

/// The queries that are kept for finding side conditions, and the largest share that they may be.
const CONDITIONS: (u64, u64) = (2_000, 20);

/// The letters of a word of terminals, unless it is ill-formed.
pub(super) type Spelling = Rc<dyn Fn(&[Terminal]) -> Option<Word>>;

/// What the general learner has found.
pub(super) struct Findings {
    pub(super) learner: GeneralLearner,
    pub(super) conditions: Conditions,
    ending: Ending,
    coverage: f64,
}

impl Findings {
    /// Learns the language of `seeds`, in which each word is asked as it is spelt.
    pub(super) fn learn(
        vocabulary: Vocabulary,
        mut seeds: Vec<Word>,
        spelling: &Spelling,
        search: Search,
        random_seed: u64,
        session: &mut Session,
    ) -> Result<Self, Error> {
        seeds.sort_by_key(Vec::len);
        let after = |prelude: Word| {
            let spelling = Rc::clone(spelling);
            move |word: &[Terminal]| spelling(&[&prelude, word].concat())
        };
        let declarations = session
            .spelt(after(Word::new()), |session| find_declarations(&vocabulary, &seeds, session));
        let declarations = unless_stopped(declarations)?.unwrap_or_default();
        let prelude =
            declarations.iter().flat_map(|declaration| declaration.sentence.clone()).collect();

        let mut learner = GeneralLearner::new(vocabulary, &seeds, random_seed);
        let (ending, conditions) = session.spelt(after(prelude), |session| {
            let left = session.queries_left();
            let learned = session.within(left - CONDITIONS.0.min(left / CONDITIONS.1), |session| {
                learner.learn(search, session)
            });
            let ending = match learned {
                Ok(Some(true)) => Ending::Converged(Verdict::NoCounterexampleFound),
                Ok(_) => Ending::Interrupted(Interrupt::Steps(left)),
                Err(Error::Interrupted(interrupt)) => Ending::Interrupted(interrupt),
                Err(error) => return Err(error),
            };
            let mut conditions = learner.name_conditions(&declarations);
            unless_stopped(learner.confine(&mut conditions, session))?;
            unless_stopped(learner.find_keys(&mut conditions, session))?;
            Ok((ending, conditions))
        })?;
        let coverage = learner.coverage();
        Ok(Self { learner, conditions, ending, coverage })
    }

    pub(super) fn into_candidate(self, raw: Grammar) -> Candidate {
        Candidate {
            readable: raw.readable(),
            raw,
            simple: None,
            ending: self.ending,
            caveats: Vec::new(),
            coverage: Some(self.coverage),
        }
    }
}
