//! Entailment between English sentences, with proofs that a person can read.
//!
//! Rules take sentences apart at their connectives and quantifiers, in a tableau. The forms of the
//! sentences that are left decide who does what to whom, and an NLI system, such as the neural
//! model of the `neural` feature, is asked about their words. The method grew from that of Saji,
//! Kato and Matsubara.
//!
//! Start with [`prove`], which returns an [`Answer`]. [`prove_with`] also takes [`Options`] and a
//! [`Language`].
//!
//! | Module | Holds |
//! |---|---|
//! | [`english`] | The rules of English, and the reading of CoNLL-U |
//! | [`proof`] | Proofs, and their checker |
//! | [`semantics`] | What another language implements to have quantifiers |
//! | [`batch`] | Tables of problems, and their scores |
//! | `neural` | The neural model and its download, with the feature of that name |

mod answer;
pub mod batch;
mod calculus;
mod closure;
mod dot;
pub mod english;
mod language;
#[cfg(feature = "neural")]
pub mod neural;
mod nli;
mod parameter;
mod problem;
pub mod proof;
mod prover;
pub mod semantics;

pub use answer::{Answer, Statistics, Verdict};
pub use closure::Closure;
pub use language::Language;
pub use model_theory::sentence::{Entry, Expansion, Ground, Relation, Rules, Sign};
pub use nli::{Judgement, Nli, NliError, Question, Table};
pub use problem::{Claim, Label, Problem};
pub use prover::{Error, Options, prove_with};

/// Decides whether English `premises`, one sentence or several, entail or contradict `hypothesis`.
///
/// ```
/// use nli_tableau::{Label, Relation, Table, prove};
///
/// // A table stands in for the neural model here.
/// let nli = Table::new().with("Rex is a poodle.", "Rex is a dog.", Relation::Entailment);
/// let answer = prove("If Rex is a dog, Rex barks. Rex is a poodle.", "Rex barks.", &nli)?;
/// assert_eq!(answer.label(), Label::Entailment);
/// println!("{answer}");
/// # Ok::<(), nli_tableau::Error>(())
/// ```
///
/// # Errors
/// As [`prove_with`].
pub fn prove(premises: &str, hypothesis: &str, nli: &impl Nli) -> Result<Answer, Error> {
    let problem = Problem::new(english::sentences(premises), hypothesis);
    prove_with(&problem, &english::English::default(), nli, &Options::default())
}

#[cfg(all(doctest, feature = "neural"))]
#[doc = include_str!("../README.md")]
struct Readme;
