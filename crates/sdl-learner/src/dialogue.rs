//! A learner and a teacher that knows the language, step by step.

use cfg_core::Grammar;
use cfg_core::run::{Interrupt, StopReason};

use crate::driver::Driver;
use crate::error::Error;
use crate::protocol::{Equivalence, Learner};
use crate::session::Session;
use crate::statistics::Statistics;
use crate::verdict::Verdict;

/// Any learner and any teacher, taking turns. It checks what the teacher says before the
/// learner hears it. An equivalence query costs one step of the session's meter.
///
/// ```
/// use cfg_core::{Grammar, Parser, run::Control};
/// use sdl_learner::teacher::{Bounded, Choice};
/// use sdl_learner::{Dialogue, Ishizaka, Session, Verdict};
///
/// let target: Grammar = r#"s ::= "a" s? "b""#.parse()?;
/// let mut oracle = Parser::new(&target);
/// let learner = Ishizaka::new(target.terminals().clone(), ['a'.into(), 'b'.into()]);
/// let teacher = Bounded::new(&target, 12, Choice::Shortest)?;
/// let session = Session::new(&mut oracle, Control::new().start());
/// let mut dialogue = Dialogue::new(learner, teacher, session);
///
/// assert!(matches!(dialogue.step()?, Verdict::Counterexample(_)));
/// assert_eq!(dialogue.run()?.verdict, Some(Verdict::AgreesUpTo(12)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Dialogue<'a, L, T> {
    /// The learner.
    pub learner: L,
    /// What answers its equivalence queries.
    pub teacher: T,
    /// What answers its membership queries.
    pub session: Session<'a>,
}

/// How a [`Dialogue`] ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conclusion {
    /// The last hypothesis, without useless rules.
    pub grammar: Grammar,
    /// What the teacher said of it, unless the run was cut short.
    pub verdict: Option<Verdict>,
    /// What the run cost.
    pub statistics: Statistics,
    /// Why it ended.
    pub stop: StopReason,
}

impl Conclusion {
    /// How the run ended and what it cost, for people.
    pub fn summary(&self) -> String {
        let Statistics { queries, rounds, nonterminal_queries, .. } = self.statistics;
        let ending = match &self.verdict {
            Some(verdict) => verdict.to_string(),
            None => format!("stopped early: {}", self.stop),
        };
        let others = [
            (nonterminal_queries, "nonterminals"),
            (self.statistics.prefix_queries, "prefixes"),
            (self.statistics.derivative_queries, "derivatives"),
        ];
        let asked = others.iter().filter(|(count, _)| *count > 0);
        let others: String =
            asked.map(|(count, topic)| format!(", {count} about {topic}")).collect();
        format!(
            "{ending}\n{queries} membership queries{others}, {rounds} equivalence queries \
             ({} positive and {} negative counterexamples)",
            self.statistics.positive_counterexamples, self.statistics.negative_counterexamples
        )
    }
}

impl<'a, L: Learner, T: Equivalence> Dialogue<'a, L, T> {
    /// A dialogue that has not begun.
    pub fn new(learner: L, teacher: T, session: Session<'a>) -> Self {
        Self { learner, teacher, session }
    }

    /// Makes one equivalence query, and has the learner learn from any counterexample.
    ///
    /// # Errors
    /// If the teacher is wrong or contradicts itself, the oracle fails, or the session must stop.
    pub fn step(&mut self) -> Result<Verdict, Error> {
        self.session.spend(1)?;
        let mut driver = Driver::new(&mut self.learner, &mut self.session);
        let verdict = driver.round(&mut self.teacher)?;
        if let Verdict::Counterexample(_) = verdict {
            return Ok(verdict);
        }
        driver.record(&verdict);
        match &verdict {
            Verdict::Equivalent => self.check_approval(usize::MAX)?,
            Verdict::AgreesUpTo(length) => self.check_approval(*length)?,
            _ => {}
        }
        Ok(verdict)
    }

    /// Takes steps until the teacher has no counterexample, or the session must stop.
    ///
    /// # Errors
    /// If the teacher is wrong or contradicts itself, or the oracle fails.
    pub fn run(&mut self) -> Result<Conclusion, Error> {
        let (verdict, stop) = loop {
            match self.step() {
                Ok(Verdict::Counterexample(_)) => {}
                Ok(verdict) => break (Some(verdict), StopReason::Completed),
                // A search inside the run names the time that was left for it.
                Err(Error::Interrupted(Interrupt::Time(left))) => {
                    let limit = self.session.meter().limits().time.unwrap_or(left);
                    break (None, Interrupt::Time(limit).into());
                }
                Err(Error::Interrupted(interrupt)) => break (None, interrupt.into()),
                Err(error) => return Err(error),
            }
        };
        let grammar = self.learner.hypothesis().grammar().trim();
        Ok(Conclusion { grammar, verdict, statistics: self.session.statistics(), stop })
    }

    /// A hypothesis that the teacher approves must agree with the teacher's other answers.
    fn check_approval(&self, length: usize) -> Result<(), Error> {
        let hypothesis = self.learner.hypothesis();
        let mut covered = self.session.answers().filter(|(word, _)| word.len() <= length);
        match covered.find(|&(word, member)| hypothesis.accepts(word) != member) {
            Some((word, member)) => {
                Err(Error::Contradiction { word: self.session.text(word), member })
            }
            None => Ok(()),
        }
    }
}
