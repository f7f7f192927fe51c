//! Side conditions: what a language demands and no context-free rule can say.

use crate::grammar::Nonterminal;

/// A demand on derivation trees, in terms of a grammar's named nonterminals.
///
/// The text of a node is that of its terminals, without the space that a lexer skips. Samples obey
/// every condition, and parsing checks [`Same`](Self::Same).
///
/// ```
/// use cfg_core::{Condition, Grammar};
///
/// let mut builder = Grammar::builder();
/// let [element, open, close] = ["element", "open", "close"].map(|n| builder.nonterminal(n));
/// builder.rule(element, &[&"<", &open, &"></", &close, &">"]);
/// builder.rule(open, &[&('a'..='z')]).rule(close, &[&('a'..='z')]);
/// builder.condition(Condition::Same { first: open, second: close });
/// assert_eq!(builder.build(element)?.conditions().len(), 1);
/// # Ok::<(), cfg_core::BuildError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Condition {
    /// Tags match: a `second` has the text of the nearest earlier `first` in the same rule, if
    /// there is one. The rule includes what stands under its operators.
    Same {
        /// What sets the text.
        first: Nonterminal,
        /// What repeats it.
        second: Nonterminal,
    },
    /// Keys differ: no two `item`s with the same nearest `scope` above them have the same text.
    /// Quotes in tokens do not count, and an `item` under no `scope` is free.
    Distinct {
        /// What must not repeat.
        item: Nonterminal,
        /// Where it must not.
        scope: Nonterminal,
    },
    /// Names are declared first: a `usage` has the text of a `declaration` that ends before it.
    Declared {
        /// What refers to a name.
        usage: Nonterminal,
        /// What introduces one.
        declaration: Nonterminal,
    },
    /// `break` stands in a loop: a `subject` has an ancestor among `allowed`, with none among
    /// `forbidden` in between. Allow the start symbol to say only where it must not stand.
    Within {
        /// What is confined.
        subject: Nonterminal,
        /// What lets it stand below.
        allowed: Vec<Nonterminal>,
        /// What takes that leave away again.
        forbidden: Vec<Nonterminal>,
    },
}

impl Condition {
    /// The nonterminal whose nodes can break the condition.
    pub fn subject(&self) -> Nonterminal {
        match *self {
            Self::Same { second: subject, .. }
            | Self::Distinct { item: subject, .. }
            | Self::Declared { usage: subject, .. }
            | Self::Within { subject, .. } => subject,
        }
    }

    /// Every nonterminal that it names. A rewriting of the grammar must keep these.
    pub fn nonterminals(&self) -> impl Iterator<Item = Nonterminal> + use<> {
        let others = match self {
            Self::Same { first: other, .. }
            | Self::Distinct { scope: other, .. }
            | Self::Declared { declaration: other, .. } => vec![*other],
            Self::Within { allowed, forbidden, .. } => [&allowed[..], forbidden].concat(),
        };
        std::iter::once(self.subject()).chain(others)
    }

    /// The same demand in a copy of the grammar, or `None` if no tree there can break it.
    /// `copy` gives `None` for a nonterminal that no tree of the copy has.
    pub fn translate(&self, copy: impl Fn(Nonterminal) -> Option<Nonterminal>) -> Option<Self> {
        let subject = copy(self.subject())?;
        let copies = |list: &[Nonterminal]| list.iter().filter_map(|&n| copy(n)).collect();
        Some(match self {
            Self::Same { first, .. } => Self::Same { first: copy(*first)?, second: subject },
            Self::Distinct { scope, .. } => Self::Distinct { item: subject, scope: copy(*scope)? },
            Self::Declared { declaration, .. } => match copy(*declaration) {
                Some(declaration) => Self::Declared { usage: subject, declaration },
                // With nothing to declare it, a usage can stand nowhere.
                None => Self::Within { subject, allowed: Vec::new(), forbidden: Vec::new() },
            },
            Self::Within { allowed, forbidden, .. } => {
                Self::Within { subject, allowed: copies(allowed), forbidden: copies(forbidden) }
            }
        })
    }
}
