//! The one grammar type that every parser reads and every learner returns.

use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::{GrammarBuilder, RangeSet, TerminalKind, Terminals};

/// A nonterminal of some grammar. They are numbered from zero without gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nonterminal(u32);

/// A non-empty class of terminals in some grammar. They are numbered from zero without gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class(u32);

impl Nonterminal {
    /// The nonterminal with number `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl Class {
    /// The class with number `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One symbol of a rule's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    /// Any one terminal of a class.
    Class(Class),
    /// Any word that a nonterminal derives.
    Nonterminal(Nonterminal),
}

impl From<Class> for Symbol {
    fn from(class: Class) -> Self {
        Self::Class(class)
    }
}

impl From<Nonterminal> for Symbol {
    fn from(nonterminal: Nonterminal) -> Self {
        Self::Nonterminal(nonterminal)
    }
}

/// The right-hand side of a rule.
pub type Body = SmallVec<[Symbol; 4]>;

/// A production `head → body`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rule {
    /// The left-hand side.
    pub head: Nonterminal,
    /// The right-hand side, which may be empty.
    pub body: Body,
}

/// An immutable context-free grammar. A nonterminal without rules derives nothing.
///
/// ```
/// use cfg_core::Grammar;
///
/// let mut builder = Grammar::builder();
/// let list = builder.nonterminal("list");
/// builder.rule(list, &[&"(", &list, &")", &list]);
/// builder.rule(list, &[&('a'..='z'), &list]);
/// builder.rule(list, &[]);
/// let grammar = builder.build(list)?;
/// assert_eq!(grammar.rules_of(list).len(), 3);
/// # Ok::<(), cfg_core::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grammar {
    pub(crate) terminals: Terminals,
    pub(crate) names: IndexSet<String>,
    pub(crate) classes: IndexSet<RangeSet>,
    /// Grouped by head, without duplicates.
    pub(crate) rules: Vec<Rule>,
    /// The rules of nonterminal `n` are `rules[offsets[n]..offsets[n + 1]]`.
    pub(crate) offsets: Vec<usize>,
    pub(crate) start: Nonterminal,
}

impl Grammar {
    /// A builder for a grammar over characters. See [`GrammarBuilder::new`] for other terminals.
    pub fn builder() -> GrammarBuilder {
        GrammarBuilder::new(TerminalKind::Chars)
    }

    /// The kind of terminal, and the way between text and terminals.
    pub fn terminals(&self) -> &Terminals {
        &self.terminals
    }

    /// The start symbol.
    pub fn start(&self) -> Nonterminal {
        self.start
    }

    /// Every nonterminal, in order.
    pub fn nonterminals(
        &self,
    ) -> impl ExactSizeIterator<Item = Nonterminal> + DoubleEndedIterator + Clone + use<> {
        (0..self.names.len()).map(Nonterminal::new)
    }

    /// The name of `nonterminal`, which no other has.
    pub fn name(&self, nonterminal: Nonterminal) -> &str {
        &self.names[nonterminal.index()]
    }

    /// The nonterminal called `name`.
    pub fn nonterminal(&self, name: &str) -> Option<Nonterminal> {
        self.names.get_index_of(name).map(Nonterminal::new)
    }

    /// The terminals of each class, in the order of the classes' numbers.
    pub fn classes(&self) -> impl ExactSizeIterator<Item = &RangeSet> + Clone {
        self.classes.iter()
    }

    /// The terminals of `class`.
    pub fn class(&self, class: Class) -> &RangeSet {
        &self.classes[class.index()]
    }

    /// Every rule, grouped by head.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The rules whose head is `nonterminal`, in the order in which they were added.
    pub fn rules_of(&self, nonterminal: Nonterminal) -> &[Rule] {
        &self.rules[self.offsets[nonterminal.index()]..self.offsets[nonterminal.index() + 1]]
    }
}
