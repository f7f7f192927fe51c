//! A learner with Yokomori's two queries, which returns a simple grammar.
//!
//! Ishizaka measures his learner against one of Yokomori's that may ask for the completion of a
//! prefix, and whether two prefixes have the same completions. This algorithm is not Yokomori's
//! own: it was derived for those queries, and also makes equivalence queries.
//!
//! The *norm* of a prefix is the length of its shortest completion. In the target it is that of
//! the stack, so the nonterminal on top is finished just when the norm has fallen by its own, and
//! whatever word finished it, the same stack remains. A *cut* d is thus refuted by a word that
//! lowers the norm by d and leaves another derivative than the shortest completion does.
//!
//! The learner keeps a suffix-closed set of experiments, as L* does. The *row* of a prefix is its
//! least unrefuted cut, and the place at which each experiment reaches it. A true cut is never
//! refuted, so a row depends only on the target's top nonterminal: there are no more rows than
//! the target has nonterminals. Each row is a nonterminal of the hypothesis.

mod teacher;

use cfg_core::{
    Grammar, Lead, Nonterminal, Parser, RangeSet, SimpleGrammar, SimpleRule, Tail, Terminal,
    Terminals,
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use self::teacher::CachedTeacher;
use crate::error::Error;
use crate::protocol::{DerivativeEquivalence, Hypothesis, Learner, PrefixMembership};
use crate::session::Session;
use crate::trace::Event;
use crate::verdict::Counterexample;
use crate::word::{END, Word};

/// Learns a simple grammar from prefix-membership, derivative-equivalence and equivalence queries.
///
/// ```
/// use cfg_core::{Grammar, Parser, run::Control};
/// use sdl_learner::teacher::{Derivatives, Exact};
/// use sdl_learner::learners::DerivativeLearner;
/// use sdl_learner::{Dialogue, Session, Verdict};
///
/// let target = "s ::= 'a' s 'b' | 'c'".parse::<Grammar>()?.determinise()?.without_needless_end_marker();
/// let letters = "abc".chars().map(Into::into);
/// let learner = DerivativeLearner::new(target.terminals().clone(), letters, Derivatives::new(&target)?);
/// let mut oracle = Parser::from(&target);
/// let session = Session::new(&mut oracle, Control::new().start());
/// let end = Dialogue::new(learner, Exact::new(&target), session).run()?;
/// assert_eq!(end.verdict, Some(Verdict::Equivalent));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DerivativeLearner<T> {
    teacher: CachedTeacher<T>,
    alphabet: Word,
    experiments: IndexSet<Word, FxBuildHasher>,
    hypothesis: RowHypothesis,
}

struct RowHypothesis {
    grammar: SimpleGrammar,
    parser: Parser,
    rows: usize,
}

/// What the experiments show of the nonterminal that is on top after a prefix.
#[derive(PartialEq, Eq, Hash)]
struct Row {
    cut: usize,
    /// Whether the cut comes after the end marker, which only the last nonterminal may read.
    ends_input: bool,
    /// Where each experiment reaches the cut, unless it dies or ends before.
    hits: Vec<Option<usize>>,
}

/// The rows so far, each with the first prefix that had it.
type Rows = IndexMap<Row, Word, FxBuildHasher>;

/// Experiments that show the rows to be wrong.
struct Inconsistency(Vec<Word>);

impl<T: PrefixMembership + DerivativeEquivalence> DerivativeLearner<T> {
    /// A learner whose hypothesis is the empty language. `teacher` answers Yokomori's queries.
    pub fn new(
        terminals: impl Into<Terminals>,
        alphabet: impl IntoIterator<Item = Terminal>,
        teacher: T,
    ) -> Self {
        let empty =
            SimpleGrammar::new(terminals, vec![Vec::new()]).expect("it has no rule to be wrong");
        Self {
            alphabet: alphabet.into_iter().chain(teacher.has_end_marker().then_some(END)).collect(),
            teacher: CachedTeacher::new(teacher),
            experiments: IndexSet::default(),
            hypothesis: RowHypothesis { parser: Parser::from(&empty), grammar: empty, rows: 0 },
        }
    }

    /// How many nonterminals it has found. The hypothesis starts with a sequence of them, and its
    /// grammar has one more nonterminal for that if the sequence is longer than one.
    pub fn nonterminal_count(&self) -> usize {
        self.hypothesis.rows
    }

    /// Finds the rules of every row that the start reaches.
    fn build(
        &mut self,
        session: &mut Session,
    ) -> Result<Result<RowHypothesis, Inconsistency>, Error> {
        let mut rows = Rows::default();
        let start = match self.factor(&[], Word::new(), 0, &mut rows, session)? {
            Ok((start, _)) => start,
            Err(inconsistency) => return Ok(Err(inconsistency)),
        };
        let mut rules: Vec<Vec<SimpleRule>> = vec![Vec::new()];
        while let Some((row, prefix)) = rows.get_index(rules.len() - 1) {
            match self.rules_at(&prefix.clone(), row.cut, &mut rows, session)? {
                Ok(own) => rules.push(own),
                Err(inconsistency) => return Ok(Err(inconsistency)),
            }
        }
        if let [first, rest @ ..] = &start[..] {
            rules[0] = rules[first.index()].clone();
            rules[0].iter_mut().for_each(|rule| rule.tail.extend_from_slice(rest));
        }
        let grammar = SimpleGrammar::new(self.hypothesis.grammar.terminals().clone(), rules)
            .map_err(|_| Error::NotSimple)?
            .merged();
        Ok(Ok(RowHypothesis { parser: Parser::from(&grammar), grammar, rows: rows.len() }))
    }

    /// The rules of the nonterminal that starts after `prefix` and ends at `cut`.
    fn rules_at(
        &mut self,
        prefix: &[Terminal],
        cut: usize,
        rows: &mut Rows,
        session: &mut Session,
    ) -> Result<Result<Vec<SimpleRule>, Inconsistency>, Error> {
        let shortest = self.teacher.completion(prefix, session)?.cloned().unwrap_or_default();
        let (level, finished) = (shortest.len() - cut, [prefix, &shortest[..cut]].concat());
        let mut rules = Vec::new();
        for letter in self.alphabet.clone() {
            if self.teacher.norm(&[prefix, &[letter]].concat(), session)?.is_none() {
                continue;
            }
            let (tail, read) = match self.factor(prefix, vec![letter], level, rows, session)? {
                Ok(factored) => factored,
                Err(inconsistency) => return Ok(Err(inconsistency)),
            };
            if !self.teacher.are_equivalent(&[prefix, &read].concat(), &finished, session)? {
                return Ok(Err(Inconsistency(vec![read])));
            }
            let lead =
                if letter == END { Lead::End } else { Lead::Class(RangeSet::single(letter)) };
            rules.push(SimpleRule { lead, tail });
        }
        Ok(Ok(rules))
    }

    /// Follows the shortest completion of `prefix · read` from cut to cut, until the norm is
    /// `level`. Returns the nonterminals on the way, and all that was read after `prefix`.
    fn factor(
        &mut self,
        prefix: &[Terminal],
        mut read: Word,
        level: usize,
        rows: &mut Rows,
        session: &mut Session,
    ) -> Result<Result<(Tail, Word), Inconsistency>, Error> {
        let mut tail = Tail::new();
        loop {
            let whole = [prefix, &read].concat();
            let shortest = self.teacher.completion(&whole, session)?.cloned().unwrap_or_default();
            let remaining = shortest.len().saturating_sub(level);
            if remaining == 0 {
                return Ok(Ok((tail, read)));
            }
            let row = self.row(&whole, &shortest, session)?;
            if row.cut > remaining {
                // What refutes the cut at `level` here also refutes the one after `prefix`.
                let refuter =
                    self.refuter(&whole, &shortest, remaining, session)?.unwrap_or_default();
                let experiments =
                    [&refuter[..], &shortest[..remaining]].map(|rest| [&read, rest].concat());
                return Ok(Err(Inconsistency(experiments.into())));
            }
            read.extend_from_slice(&shortest[..row.cut]);
            let entry = rows.entry(row);
            tail.push(Nonterminal::new(entry.index() + 1));
            entry.or_insert(whole);
        }
    }

    fn row(
        &mut self,
        prefix: &[Terminal],
        shortest: &[Terminal],
        session: &mut Session,
    ) -> Result<Row, Error> {
        let mut cut = 1;
        while cut < shortest.len() && self.refuter(prefix, shortest, cut, session)?.is_some() {
            cut += 1;
        }
        let hit =
            |experiment: &Word| self.teacher.hit(prefix, experiment, shortest.len() - cut, session);
        let hits = self.experiments.iter().map(hit).collect::<Result<_, _>>()?;
        Ok(Row { cut, ends_input: shortest[cut - 1] == END, hits })
    }

    /// An experiment that refutes `cut` after `prefix`, whose completion is `shortest`.
    fn refuter(
        &mut self,
        prefix: &[Terminal],
        shortest: &[Terminal],
        cut: usize,
        session: &mut Session,
    ) -> Result<Option<Word>, Error> {
        let finished = [prefix, &shortest[..cut]].concat();
        for experiment in &self.experiments {
            if let Some(end) =
                self.teacher.hit(prefix, experiment, shortest.len() - cut, session)?
                && !self.teacher.are_equivalent(
                    &[prefix, &experiment[..end]].concat(),
                    &finished,
                    session,
                )?
            {
                return Ok(Some(experiment.clone()));
            }
        }
        Ok(None)
    }
}

impl<T: PrefixMembership + DerivativeEquivalence> Learner for DerivativeLearner<T> {
    fn hypothesis(&self) -> &dyn Hypothesis {
        &self.hypothesis
    }

    fn refine(
        &mut self,
        counterexample: &Counterexample,
        session: &mut Session,
    ) -> Result<(), Error> {
        let marker = self.teacher.has_end_marker().then_some(END);
        let mut words = vec![Word::from_iter(counterexample.word.iter().copied().chain(marker))];
        self.hypothesis = loop {
            let known = self.experiments.len();
            self.experiments.extend(
                words.iter().flat_map(|word| (0..word.len()).map(|start| word[start..].to_vec())),
            );
            if self.experiments.len() == known {
                let word = session.text(&counterexample.word);
                return Err(Error::Unlearnable {
                    word,
                    reason: "fits no simple grammar with the teacher's other answers",
                });
            }
            match self.build(session)? {
                Ok(hypothesis) => break hypothesis,
                Err(Inconsistency(experiments)) => words = experiments,
            }
        };
        let RowHypothesis { grammar, rows, .. } = &self.hypothesis;
        let productions =
            || grammar.nonterminals().map(|head| grammar.rules_of(head).len() as u64).sum();
        session.emit(|| Event::Growth { nonterminals: *rows, productions: productions() });
        Ok(())
    }
}

impl Hypothesis for RowHypothesis {
    fn accepts(&self, word: &[Terminal]) -> bool {
        self.parser.accepts(word) == Ok(true)
    }

    fn grammar(&self) -> Grammar {
        self.grammar.to_grammar()
    }

    fn simple(&self) -> Option<SimpleGrammar> {
        Some(self.grammar.clone())
    }

    fn size(&self) -> usize {
        self.rows
    }
}
