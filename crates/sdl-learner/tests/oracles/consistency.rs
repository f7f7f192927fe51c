use std::collections::HashSet;

use cfg_core::run::Control;
use sdl_learner::oracle::{Cached, Counted};
use sdl_learner::{Error, Membership, OracleError, Session};

use crate::{numbered, word};

fn ask_many(oracle: &mut dyn Membership, control: &Control) -> Result<u64, Error> {
    let mut session = Session::new(oracle, control.start());
    for input in numbered(1000).0 {
        session.ask(&word(&input))?;
    }
    Ok(session.statistics().queries)
}

#[test]
fn a_closure_that_changes_its_mind_is_reported_with_the_input() {
    for fickle in [true, false] {
        let mut seen = HashSet::new();
        let mut oracle = Cached::new(|input: &str| {
            let answer = input.contains('y');
            answer ^ (answer == fickle && !seen.insert(input.to_owned()))
        });
        match ask_many(&mut oracle, &Control::new()) {
            Err(Error::Oracle(OracleError::Inconsistent { input, first })) => {
                assert_eq!((input.contains('y'), first), (fickle, fickle));
            }
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_batch_past_the_budget_is_asked_as_far_as_it_goes() {
    let mut oracle = |_: &str| true;
    let mut session = Session::new(&mut oracle, Control::new().max_steps(7).start());
    let words: Vec<_> = numbered(100).0.iter().map(|input| word(input)).collect();
    assert!(matches!(session.ask_all(&words), Err(Error::Interrupted(_))));
    assert_eq!(session.answers().len(), 7);
}

#[test]
fn rechecks_are_few_counted_and_within_the_budget() {
    let mut oracle = Counted::new(|input: &str| input.contains('y'));
    let queries = ask_many(&mut oracle, &Control::new()).unwrap();
    assert_eq!(queries, oracle.count());
    assert!((1005..1020).contains(&queries));
    for budget in 0..30 {
        let mut oracle = Counted::new(|_: &str| true);
        ask_many(&mut oracle, &Control::new().max_steps(budget)).unwrap_err();
        assert_eq!(oracle.count(), budget);
    }
}

#[test]
fn a_word_left_without_an_outcome_is_an_error() {
    use cfg_core::Terminal;
    use sdl_learner::oracle::{CachePolicy, Membership, Outcome, Sink};

    /// Answers only the first word of each batch.
    struct Forgetful;
    impl Membership for Forgetful {
        fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
            self.ask_fresh(words)
        }

        fn consult(
            &mut self,
            _: &[&[Terminal]],
            _: CachePolicy,
            sink: Sink,
        ) -> Result<(), OracleError> {
            sink(0, Outcome::Accepted);
            Ok(())
        }
    }
    let error = sdl_learner::learn(["a", "b"], Forgetful).unwrap_err();
    assert!(matches!(error, Error::Oracle(OracleError::Miscount { questions: 2, answers: 1 })));
}
