//! Replays a proof. This shares the rules and the closure policy with the search, and no more.
//!
//! Each line is derived afresh from the assumptions, as a sentence with variables and the terms
//! that fill them, and must read as the proof has it.
//!
//! Witnesses are Henkin's constants: each serves one entry, and is numbered above the witnesses in
//! that entry. Any model can then be extended to them in order, so their use is sound.

use std::iter::successors;

use model_theory::sentence::{Entry, Ground, Sign};
use rustc_hash::{FxHashMap, FxHashSet};

use super::tableau::{Evidence, Line, Proof, Step};
use crate::calculus::Calculus;
use crate::closure::Closure;
use crate::language::Language;
use crate::nli::{Nli, NliError, judge_all};
use crate::parameter::{Parameter, fill};
use crate::problem::{Claim, Problem};
use crate::semantics::{Force, Interpretation};

/// How far a recorded probability may be from the replayed one, as on another processor.
const TOLERANCE: f32 = 1e-3;

/// Why a proof was not accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The proof is wrong.
    #[error("node {node} of the proof {flaw}")]
    Invalid {
        /// The index of the first node at fault.
        node: usize,
        /// What is wrong there.
        flaw: Flaw,
    },
    /// The NLI system could not be asked.
    #[error(transparent)]
    Nli(#[from] NliError),
}

/// A way for a node of a proof to be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The nodes are not one tree, with each parent before its children.
    #[error("has no place in the tree")]
    Shape,
    /// The root has an entry that the claim does not assume.
    #[error("assumes what the problem does not give")]
    Assumption,
    /// The step cites a line that is not on its branch.
    #[error("cites a line that is not on its branch")]
    Citation,
    /// The rule or the children differ from the language's expansion.
    #[error("is not what the rules make of its line")]
    Expansion,
    /// A witness is in the problem, or serves another line too.
    #[error("has a witness that is not new")]
    Witness,
    /// The ground or the evidence is not what the policy demands for the two lines.
    #[error("does not meet a closure condition")]
    Closure,
    /// The NLI system answers otherwise.
    #[error("has evidence that the NLI system does not confirm")]
    Evidence,
}

impl Proof {
    /// Checks every step against `problem` and the rules, and puts the evidence to `nli` again.
    ///
    /// ```
    /// use nli_tableau::english::English;
    /// use nli_tableau::{Problem, Table, prove};
    ///
    /// let (english, nli) = (English::default(), Table::new());
    /// let answer = prove("Ann and Bob sang.", "Bob sang.", &nli)?;
    /// let proof = answer.proof().unwrap();
    /// proof.check(&Problem::new(["Ann and Bob sang."], "Bob sang."), &english, &nli)?;
    /// assert!(proof.check(&Problem::new(["Ann sang."], "Bob sang."), &english, &nli).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// At the first node that is wrong, or if `nli` fails.
    pub fn check(
        &self,
        problem: &Problem,
        language: &impl Language,
        nli: &impl Nli,
    ) -> Result<(), CheckError> {
        let invalid = |node, flaw| CheckError::Invalid { node, flaw };
        let root = self.nodes.first().ok_or(invalid(0, Flaw::Shape))?;
        let calculus = Calculus::new(problem, language, self.closure);
        let assumptions =
            FxHashSet::from_iter(calculus.interpretation.problem.assumptions(self.claim));
        let Interpretation { presupposed, accommodated, .. } = &calculus.interpretation;
        let mut presupposed = FxHashSet::from_iter(presupposed);
        presupposed.retain(|sentence| {
            self.claim != Claim::Inconsistency || !accommodated.contains(sentence)
        });
        let is_given = |Line { entry, is_presupposed, .. }: &Line| match is_presupposed {
            true => entry.sign == Sign::True && presupposed.contains(&entry.sentence),
            false => assumptions.contains(entry),
        };
        if !root.lines.iter().all(is_given) {
            return Err(invalid(0, Flaw::Assumption));
        }
        let mut formulas = vec![Vec::new(); self.nodes.len()];
        let assumed = |line: &Line| Formula { schema: line.entry.clone(), bindings: Vec::new() };
        formulas[0] = root.lines.iter().map(assumed).collect();
        let mut replay =
            Replay { proof: self, calculus: &calculus, formulas, witnesses: FxHashMap::default() };
        let mut all_evidence = Vec::new();
        for (at, children) in self.children().iter().enumerate() {
            let evidence = replay.node(at, children).map_err(|flaw| invalid(at, flaw))?;
            all_evidence.extend(evidence.iter().map(|evidence| (at, evidence)));
        }

        let questions = all_evidence.iter().map(|(_, evidence)| &evidence.question);
        let pairs: Vec<_> = questions.map(|asked| (&*asked.premise, &*asked.hypothesis)).collect();
        for ((at, evidence), judgement) in all_evidence.iter().zip(judge_all(nli, &pairs)?) {
            let relation = evidence.question.relation;
            let is_close =
                (judgement.probability(relation) - evidence.probability).abs() <= TOLERANCE;
            if judgement.relation() != relation || !is_close {
                return Err(invalid(*at, Flaw::Evidence));
            }
        }
        Ok(())
    }
}

/// A line as the rules made it.
#[derive(Clone)]
struct Formula<'a> {
    schema: Entry,
    /// Each variable with its term, the innermost first.
    bindings: Vec<(&'a str, &'a str)>,
}

struct Replay<'a> {
    proof: &'a Proof,
    calculus: &'a Calculus<'a>,
    /// The lines of each node, once its parent has been checked.
    formulas: Vec<Vec<Formula<'a>>>,
    /// The entry that each witness serves, by the witness's number.
    witnesses: FxHashMap<usize, &'a Entry>,
}

impl<'a> Replay<'a> {
    /// Checks all of a node but its evidence, which it returns. Earlier nodes must be valid.
    fn node(&mut self, at: usize, children: &[usize]) -> Result<&'a [Evidence], Flaw> {
        let node = &self.proof.nodes[at];
        require(node.parent.map_or(at == 0, |parent| parent < at), Flaw::Shape)?;
        match &node.step {
            Step::Expand { line, rule } => {
                self.expansion(self.cited(at, *line)?, rule, None, children)?
            }
            Step::Instantiate { line, rule, term } => {
                self.expansion(self.cited(at, *line)?, rule, Some(term), children)?;
            }
            Step::Close { lines, ground, evidence } => {
                require(children.is_empty(), Flaw::Shape)?;
                let cited = [self.cited(at, lines[0])?, self.cited(at, lines[1])?];
                require(self.closes(cited, *ground, evidence), Flaw::Closure)?;
                return Ok(evidence);
            }
        }
        Ok(&[])
    }

    fn expansion(
        &mut self,
        (entry, formula): (&'a Entry, Formula<'a>),
        rule: &str,
        term: Option<&'a str>,
        children: &[usize],
    ) -> Result<(), Flaw> {
        let (found, variable) = self.calculus.decompose(&formula.schema).ok_or(Flaw::Expansion)?;
        let cases = found.expansion.branches;
        let fits = found.force.is_some() == term.is_some() && cases.len() == children.len();
        require(found.expansion.rule == rule && fits, Flaw::Expansion)?;
        let mut bindings = formula.bindings;
        if let Some(term) = term {
            if found.force == Some(Force::Existential) {
                self.admit_witness(term, entry)?;
            }
            bindings.insert(0, (self.calculus.variable(variable), term));
        }
        for (case, &child) in cases.into_iter().zip(children) {
            let written = self.proof.nodes[child].lines.iter().map(|line| line.entry.clone());
            let derived = case.iter().map(|schema| self.calculus.instance(schema, &bindings));
            require(derived.eq(written), Flaw::Expansion)?;
            let formula = |schema| Formula { schema, bindings: bindings.clone() };
            self.formulas[child] = case.into_iter().map(formula).collect();
        }
        Ok(())
    }

    fn admit_witness(&mut self, term: &str, entry: &'a Entry) -> Result<(), Flaw> {
        let number = Parameter::Witness.number(term).ok_or(Flaw::Witness)?;
        let is_new = number >= self.calculus.first_number
            && Parameter::Witness.find(&entry.sentence).all(|(_, earlier)| earlier < number);
        require(is_new && *self.witnesses.entry(number).or_insert(entry) == entry, Flaw::Witness)
    }

    fn closes(&self, cited: [(&Entry, Formula); 2], ground: Ground, evidence: &[Evidence]) -> bool {
        let Calculus { language, semantics, closure, .. } = *self.calculus;
        if closure == Closure::PaperExact
            && cited.iter().any(|(entry, _)| language.expand(entry).is_some())
        {
            return false;
        }
        let [(first, _), (second, _)] = cited;
        if ground == Ground::Identity {
            let [one, other] = cited.map(|(_, Formula { schema, bindings })| {
                let predication = self.calculus.predication(&schema.sentence);
                let terms =
                    predication.arguments.iter().map(|term| fill(term, &bindings).to_lowercase());
                (terms.collect::<Vec<_>>(), predication.predicate)
            });
            return first.sign != second.sign && one == other && evidence.is_empty();
        }
        let may_ask = closure.applies(first.sign, second.sign);
        let demanded = match semantics {
            Some(semantics) if first.sign == Sign::True => {
                semantics.compare(first, second).questions().map(<[_]>::to_vec)
            }
            Some(_) => None,
            None => Some(closure.questions(first, second, language)),
        };
        let asked = evidence.iter().map(|evidence| &evidence.question);
        ground == Ground::for_signs(first.sign, second.sign)
            && (may_ask || evidence.is_empty())
            && demanded.is_some_and(|demanded| asked.eq(&demanded))
    }

    /// The line with this number on the branch that ends in node `at`.
    fn cited(&self, at: usize, number: usize) -> Result<(&'a Entry, Formula<'a>), Flaw> {
        let nodes = &self.proof.nodes;
        let branch = successors(Some(at), |&node| nodes[node].parent);
        let mut lines = branch.flat_map(|node| nodes[node].lines.iter().zip(&self.formulas[node]));
        let (line, formula) =
            lines.find(|(line, _)| line.number == number).ok_or(Flaw::Citation)?;
        Ok((&line.entry, formula.clone()))
    }
}

fn require(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}
