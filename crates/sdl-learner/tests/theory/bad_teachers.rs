use cfg_core::{Parser, TerminalKind};
use sdl_learner::{
    Angluin, Counterexample, Dialogue, Equivalence, Error, Hypothesis, Ishizaka, Learner,
    PracticalLearner, Session, Verdict,
};

use crate::{AB, grammar, session, word};

const TARGET: &str = r#"s ::= "a" s? "b""#;

/// Says the same whatever it is shown.
struct Stubborn(Verdict);

impl Equivalence for Stubborn {
    fn check(&mut self, _: &dyn Hypothesis, _: &mut Session) -> Result<Verdict, Error> {
        Ok(self.0.clone())
    }
}

/// The error that each of the three learners ends with.
fn errors(verdict: &Verdict) -> [Error; 3] {
    let learners: [Box<dyn Learner>; 3] = [
        Box::new(PracticalLearner::new(TerminalKind::Chars)),
        Box::new(Ishizaka::new(TerminalKind::Chars, AB)),
        Box::new(Angluin::for_target(&grammar(TARGET))),
    ];
    learners.map(|learner| {
        let mut oracle = Parser::new(&grammar(TARGET));
        let mut session = session(&mut oracle);
        session.ask_all(&[word("ab"), word("a")]).unwrap();
        Dialogue::new(learner, Stubborn(verdict.clone()), session).run().unwrap_err()
    })
}

fn counterexample(text: &str, positive: bool) -> Verdict {
    Verdict::Counterexample(Counterexample { word: word(text), positive })
}

#[test]
fn a_counterexample_that_is_none_is_an_error() {
    for (text, positive) in [("ab", true), ("ba", false)] {
        for error in errors(&counterexample(text, positive)) {
            assert!(
                matches!(&error, Error::NotACounterexample { word, .. } if word == text),
                "{error}"
            );
        }
    }
}

#[test]
fn a_counterexample_that_the_oracle_denies_is_an_error() {
    for error in errors(&counterexample("abc", true)) {
        assert!(matches!(&error, Error::Contradiction { word, member: false } if word == "abc"));
    }
}

#[test]
fn approving_a_hypothesis_against_an_earlier_answer_is_an_error() {
    for verdict in [Verdict::Equivalent, Verdict::AgreesUpTo(2)] {
        for error in errors(&verdict) {
            assert!(matches!(error, Error::Contradiction { .. }), "{error}");
        }
    }
}
