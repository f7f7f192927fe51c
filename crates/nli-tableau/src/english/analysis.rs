//! What the rules see of a sentence: a connective over parts, any of which may be negated.

use model_theory::sentence::{Entry, Expansion, Sign};

use super::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Connective {
    And,
    Or,
    /// The two parts are both true or both false.
    Equivalent,
}

pub(super) struct Part {
    pub(super) tree: Tree,
    pub(super) negated: bool,
}

impl Part {
    pub(super) fn affirmed(tree: Tree) -> Self {
        Self { tree, negated: false }
    }

    pub(super) fn flipped(self) -> Self {
        Self { negated: !self.negated, ..self }
    }

    fn entry(&self, sign: Sign) -> Entry {
        Entry::new(self.tree.sentence(), if self.negated { !sign } else { sign })
    }
}

/// How a sentence relates to the formula of its analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    Exact,
    /// The sentence implies the formula, so it splits only when true.
    Stronger,
    /// The formula implies the sentence, so it splits only when false.
    Weaker,
}

/// A sentence as a formula with one connective.
pub(super) struct Analysis {
    pub(super) rule: &'static str,
    pub(super) connective: Connective,
    pub(super) parts: Vec<Part>,
    pub(super) fit: Fit,
}

impl Analysis {
    pub(super) fn applies(&self, sign: Sign) -> bool {
        !matches!((self.fit, sign), (Fit::Stronger, Sign::False) | (Fit::Weaker, Sign::True))
    }

    pub(super) fn expansion(&self, sign: Sign) -> Expansion {
        debug_assert!(self.applies(sign), "a rule that holds one way splits one sign");
        let entries = self.parts.iter().map(|part| part.entry(sign));
        match self.connective {
            Connective::And => conjunction(self.rule, sign, entries),
            Connective::Or => conjunction(self.rule, !sign, entries),
            Connective::Equivalent => {
                debug_assert_eq!(self.parts.len(), 2, "an equivalence has two sides");
                let case = |signs: [Sign; 2]| {
                    self.parts.iter().zip(signs).map(|(part, sign)| part.entry(sign)).collect()
                };
                let branches = vec![case([Sign::True, sign]), case([Sign::False, !sign])];
                Expansion { rule: self.rule, branches }
            }
        }
    }
}

/// The rule for a sentence of this sign that is the conjunction of `parts`.
pub(super) fn conjunction(
    rule: &'static str,
    sign: Sign,
    parts: impl IntoIterator<Item = Entry>,
) -> Expansion {
    if sign == Sign::True { Expansion::all(rule, parts) } else { Expansion::any(rule, parts) }
}

/// The rule that puts one entry in the place of another.
pub(super) fn rewrite(rule: &'static str, sentence: String, sign: Sign) -> Expansion {
    Expansion::all(rule, [Entry::new(sentence, sign)])
}
