//! Closure policies: what an NLI system must say for two entries to close a branch.

use model_theory::sentence::{Entry, Ground, Relation, Sign};

use crate::language::Language;
use crate::nli::Question;

/// When a branch closes. Every policy closes on identity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Closure {
    /// Logic and the forms of sentences decide what they can. The NLI system is asked about the
    /// words in which two sentences differ, and about paraphrases that their forms allow.
    ///
    /// In a language without [`Semantics`](crate::semantics::Semantics), a contradiction counts
    /// only if it stands when the second sentence is worded as an addition, and two false entries
    /// close when the negation of each entails the other.
    #[default]
    Strict,
    /// The three conditions of Saji et al., which take the system's "contradiction" at its word,
    /// with no quantifier rules. Right where premise and hypothesis describe one scene.
    ///
    /// Unlike the paper, it also closes on whole conjunctions and negations, and it wants a higher
    /// probability of pairs that are unlikely to clash.
    Paper,
    /// The calculus of Saji et al. to the letter: the three conditions, on entries that no rule
    /// expands, by the likeliest label.
    PaperExact,
    /// As [`Strict`](Self::Strict), but the NLI system is never asked.
    Logic,
}

impl Closure {
    /// The policy's name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Strict => "strict",
            Self::Paper => "paper",
            Self::PaperExact => "paper-exact",
            Self::Logic => "logic",
        }
    }

    /// Whether the policy uses a language's semantics.
    pub(crate) fn is_first_order(self) -> bool {
        matches!(self, Self::Strict | Self::Logic)
    }

    /// Whether the policy ever asks about entries with these signs, in this order.
    pub(crate) fn applies(self, first: Sign, second: Sign) -> bool {
        match self {
            Self::Strict => first == Sign::True || second == Sign::False,
            Self::Paper | Self::PaperExact => first == Sign::True,
            Self::Logic => false,
        }
    }

    /// The questions that must all be answered as they say, the one likeliest to fail first.
    /// The policy must [apply](Self::applies) to the entries.
    pub(crate) fn questions(
        self,
        first: &Entry,
        second: &Entry,
        language: &dyn Language,
    ) -> Vec<Question> {
        let ask = Question::new;
        let (a, b) = (&first.sentence, &second.sentence);
        let mut questions = match Ground::for_signs(first.sign, second.sign) {
            Ground::Contradiction if self == Self::Strict => vec![
                ask(a, Relation::Contradiction, &language.as_addition(b)),
                ask(a, Relation::Contradiction, b),
            ],
            Ground::Contradiction => vec![ask(a, Relation::Contradiction, b)],
            Ground::Exhaustion => vec![
                ask(&language.negate(a), Relation::Entailment, b),
                ask(&language.negate(b), Relation::Entailment, a),
            ],
            Ground::Entailment | Ground::Identity => vec![ask(a, Relation::Entailment, b)],
        };
        questions.dedup();
        questions
    }
}
