//! What happens in a run, one event at a time.

use cfg_core::{Terminal, Terminals};
use serde_json::json;

use crate::verdict::Verdict;
use crate::word::to_text;

/// One thing that happened in a run. See [`Session::on_event`](crate::Session::on_event).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A membership query.
    Membership {
        /// The word.
        word: Vec<Terminal>,
        /// Whether it is in the language.
        answer: bool,
        /// Whether the answer was known already.
        cached: bool,
    },
    /// A question about the language of a nonterminal, which only Angluin's learner asks.
    NonterminalMembership {
        /// The nonterminal's name.
        nonterminal: String,
        /// The word.
        word: Vec<Terminal>,
        /// Whether the nonterminal derives it.
        answer: bool,
    },
    /// A prefix-membership query.
    PrefixMembership {
        /// The prefix.
        prefix: Vec<Terminal>,
        /// A shortest word that follows it, if any does.
        completion: Option<Vec<Terminal>>,
    },
    /// A derivative-equivalence query.
    DerivativeEquivalence {
        /// The two prefixes.
        prefixes: [Vec<Terminal>; 2],
        /// Whether the same words follow them.
        answer: bool,
    },
    /// An equivalence query, with its counterexample if there is one.
    Equivalence {
        /// Its number, from one.
        round: u64,
        /// The teacher's answer.
        verdict: Verdict,
    },
    /// Learning from seeds turns to other work, which the queries that follow are for.
    Phase {
        /// The work, as progress reports name it.
        name: &'static str,
    },
    /// A counterexample made the hypothesis grow to this size.
    Growth {
        /// How many nonterminals it has now.
        nonterminals: usize,
        /// How many productions it has now.
        productions: u64,
    },
    /// A negative counterexample was traced to an incorrect production, which was removed.
    Diagnosis {
        /// The production, as in `A → "a" B C`.
        production: String,
        /// For each nonterminal of the body, a word of its model, and its name.
        replacement: Vec<(Vec<Terminal>, String)>,
        /// The body with those words put in, which is outside the model of the head.
        instance: Vec<Terminal>,
        /// How many times a model was tested.
        tests: usize,
    },
    /// The simple learner traced a counterexample to a nonterminal whose rules and model disagree.
    Repair {
        /// What it does about that.
        change: Change,
        /// What stands before and after the nonterminal.
        context: [Vec<Terminal>; 2],
        /// The word that they disagree on.
        word: Vec<Terminal>,
    },
}

/// One step by which the simple learner corrects its hypothesis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Change {
    /// A letter gets a rule.
    AddRule,
    /// A letter leaves a class.
    SplitClass,
    /// Two neighbouring nonterminals of a rule become one.
    DeleteCut,
    /// A nonterminal turns out to stand for two.
    SplitNonterminal,
}

impl Event {
    /// The event as one line of JSON, without the line break. Its `event` field names the kind.
    pub fn to_json(&self, terminals: &Terminals) -> String {
        let text = |word: &[Terminal]| to_text(word, terminals);
        let value = match self {
            Self::Membership { word, answer, cached } => {
                json!({"event": "membership", "word": text(word), "answer": answer, "cached": cached})
            }
            Self::NonterminalMembership { nonterminal, word, answer } => json!({
                "event": "nonterminal-membership",
                "nonterminal": nonterminal,
                "word": text(word),
                "answer": answer,
            }),
            Self::Equivalence { round, verdict: Verdict::Counterexample(found) } => json!({
                "event": "counterexample",
                "round": round,
                "word": text(&found.word),
                "positive": found.positive,
            }),
            Self::Equivalence { round, verdict } => {
                json!({"event": "verdict", "round": round, "verdict": verdict.to_string()})
            }
            Self::PrefixMembership { prefix, completion } => json!({
                "event": "prefix-membership",
                "prefix": text(prefix),
                "completion": completion.as_deref().map(text),
            }),
            Self::DerivativeEquivalence { prefixes: [first, second], answer } => json!({
                "event": "derivative-equivalence",
                "prefixes": [text(first), text(second)],
                "answer": answer,
            }),
            Self::Repair { change, context: [left, right], word } => json!({
                "event": "repair",
                "change": change,
                "context": [text(left), text(right)],
                "word": text(word),
            }),
            Self::Phase { name } => json!({"event": "phase", "name": name}),
            Self::Growth { nonterminals, productions } => {
                json!({"event": "growth", "nonterminals": nonterminals, "productions": productions})
            }
            Self::Diagnosis { production, replacement, instance, tests } => json!({
                "event": "diagnosis",
                "production": production,
                "replacement": Vec::from_iter(replacement.iter().map(|(y, name)| (text(y), name))),
                "instance": text(instance),
                "tests": tests,
            }),
        };
        value.to_string()
    }
}
