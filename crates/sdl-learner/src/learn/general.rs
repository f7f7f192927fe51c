//! Running the general learner over tokens or letters, and finding its side conditions.

use std::rc::Rc;

use cfg_core::{Grammar, Terminal};

use super::candidate::Candidate;
use crate::ending::{Ending, unless_stopped};
use crate::error::Error;
use crate::general::{Conditions, GeneralLearner, SearchScope, Vocabulary, find_declarations};
use crate::session::{Budgeted, Session};
use crate::verdict::Verdict;
use crate::word::Word;

/// The queries that are kept for finding side conditions, and one part in how many of the budget
/// they may be at most.
const CONDITION_QUERIES: u64 = 2_000;
const CONDITION_SHARE: u64 = 20;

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
        search: SearchScope,
        random_seed: u64,
        session: &mut Session,
    ) -> Result<Self, Error> {
        seeds.sort_by_key(Vec::len);
        let after = |prelude: Word| {
            let spelling = Rc::clone(spelling);
            move |word: &[Terminal]| spelling(&[&prelude, word].concat())
        };
        let declarations = session.with_spelling(after(Word::new()), |session| {
            find_declarations(&vocabulary, &seeds, session)
        });
        let declarations = unless_stopped(declarations)?.unwrap_or_default();
        let prelude =
            declarations.iter().flat_map(|declaration| declaration.sentence.clone()).collect();

        let mut learner = GeneralLearner::new(vocabulary, &seeds, random_seed);
        let (ending, conditions) = session.with_spelling(after(prelude), |session| {
            let left = session.queries_left();
            let reserve = CONDITION_QUERIES.min(left / CONDITION_SHARE);
            let is_complete =
                session.within(left - reserve, |session| learner.learn(search, session));
            let converged = Ending::Converged(Verdict::NoCounterexampleFound);
            let ending = Ending::of(
                is_complete.map(|done| (done == Some(true)).then_some(converged)),
                left,
            )?;
            let mut conditions = learner.name_conditions(&declarations);
            unless_stopped(learner.find_confinements(&mut conditions, session))?;
            unless_stopped(learner.find_keys(&mut conditions, session))?;
            Ok::<_, Error>((ending, conditions))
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
