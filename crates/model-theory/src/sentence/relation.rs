//! How two sentences relate, and why two entries cannot both hold.

use std::fmt;

use super::entry::Sign;

/// What an NLI system says of a premise and a hypothesis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// The hypothesis holds wherever the premise does.
    Entailment,
    /// The premise leaves the hypothesis open.
    Neutral,
    /// The two never hold together.
    Contradiction,
}

impl Relation {
    /// The three relations.
    pub const ALL: [Self; 3] = [Self::Entailment, Self::Neutral, Self::Contradiction];

    /// The relation's name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Entailment => "entailment",
            Self::Neutral => "neutral",
            Self::Contradiction => "contradiction",
        }
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Why two entries are incompatible. The first three are the paper's closure conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ground {
    /// One sentence is both true and false.
    Identity,
    /// A true sentence entails a false one.
    Entailment,
    /// Two true sentences never hold together.
    Contradiction,
    /// Two false sentences are jointly exhaustive: the negation of one entails the other.
    Exhaustion,
}

impl Ground {
    /// The only ground on which different sentences with these signs can be incompatible.
    pub fn for_signs(first: Sign, second: Sign) -> Self {
        match (first, second) {
            (Sign::True, Sign::True) => Self::Contradiction,
            (Sign::False, Sign::False) => Self::Exhaustion,
            _ => Self::Entailment,
        }
    }
}

impl fmt::Display for Ground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Identity => "identity",
            Self::Entailment => "entailment",
            Self::Contradiction => "contradiction",
            Self::Exhaustion => "exhaustion",
        })
    }
}
