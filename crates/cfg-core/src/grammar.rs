//! The one grammar type that every parser reads and every learner returns.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::conditions::Condition;
use crate::ranges::RangeSet;
use crate::terminals::Terminals;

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

impl Symbol {
    /// The nonterminal, if it is one.
    pub const fn as_nonterminal(self) -> Option<Nonterminal> {
        match self {
            Self::Class(_) => None,
            Self::Nonterminal(nonterminal) => Some(nonterminal),
        }
    }

    /// Whether it derives the empty word, given the result of [`Grammar::nullable`].
    pub(crate) fn is_nullable(self, nullable: &[bool]) -> bool {
        self.as_nonterminal().is_some_and(|n| nullable[n.index()])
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

impl Rule {
    /// The nonterminals of the body, in order.
    pub fn nonterminals(&self) -> impl DoubleEndedIterator<Item = Nonterminal> + Clone {
        self.body.iter().filter_map(|symbol| symbol.as_nonterminal())
    }

    /// The left corners of the body: the symbols that have only `nullable` ones before them.
    pub(crate) fn left_corners(&self, nullable: &[bool]) -> &[Symbol] {
        let skipped = self.body.iter().take_while(|symbol| symbol.is_nullable(nullable)).count();
        &self.body[..self.body.len().min(skipped + 1)]
    }

    /// Whether it is directly left-recursive.
    pub(crate) fn begins_with_head(&self) -> bool {
        self.body.first() == Some(&self.head.into())
    }
}

/// What an auxiliary nonterminal stands for. Its operand is a list of alternatives `x | y`.
///
/// The mark only guides printing: the nonterminal has ordinary rules, shown here. They recurse
/// to the right, so an LL(1) expression gives LL(1) rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `( x | y )`, as `G → x | y`.
    Group,
    /// `( x | y )?`, as `O → x | y | ε`.
    Optional,
    /// `( x | y )*`, as `R → x R | y R | ε`.
    Star,
    /// `( x | y )+`, as `P → x R | y R`.
    Plus,
}

impl Operator {
    /// The mark that follows its operand.
    pub(crate) fn postfix(self) -> &'static str {
        match self {
            Self::Group => "",
            Self::Optional => "?",
            Self::Star => "*",
            Self::Plus => "+",
        }
    }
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
    pub(crate) operators: FxHashMap<Nonterminal, Operator>,
    pub(crate) conditions: Vec<Condition>,
}

impl Grammar {
    /// The kind of terminal, and the way between text and terminals.
    pub fn terminals(&self) -> &Terminals {
        &self.terminals
    }

    /// The start symbol.
    pub fn start(&self) -> Nonterminal {
        self.start
    }

    /// The same rules with another of its nonterminals as the start symbol.
    #[must_use]
    pub fn with_start(&self, start: Nonterminal) -> Self {
        debug_assert!(start.index() < self.names.len(), "the start symbol is this grammar's");
        Self { start, ..self.clone() }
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

    /// The operator that `nonterminal` stands for, if it is auxiliary.
    pub fn operator(&self, nonterminal: Nonterminal) -> Option<Operator> {
        self.operators.get(&nonterminal).copied()
    }

    /// The alternatives under the operator of `nonterminal`, or its bodies if it has none.
    pub fn operand(&self, nonterminal: Nonterminal) -> impl Iterator<Item = &[Symbol]> {
        let operator = self.operator(nonterminal);
        self.rules_of(nonterminal).iter().filter_map(move |rule| match operator {
            None | Some(Operator::Group) => Some(&rule.body[..]),
            Some(Operator::Optional) => (!rule.body.is_empty()).then_some(&rule.body[..]),
            Some(Operator::Star | Operator::Plus) => rule.body.split_last().map(|(_, rest)| rest),
        })
    }

    /// The terminals of each class, in the order of the classes' numbers.
    pub fn classes(&self) -> impl ExactSizeIterator<Item = &RangeSet> + Clone {
        self.classes.iter()
    }

    /// The terminals of `class`.
    pub fn class(&self, class: Class) -> &RangeSet {
        &self.classes[class.index()]
    }

    /// The side conditions, in the order in which they were added.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// Every rule, grouped by head.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The rules whose head is `nonterminal`, in the order in which they were added.
    pub fn rules_of(&self, nonterminal: Nonterminal) -> &[Rule] {
        &self.rules[self.rule_numbers(nonterminal)]
    }

    /// Whether some rule has the start symbol in its body.
    pub(crate) fn mentions_start(&self) -> bool {
        self.rules.iter().any(|rule| rule.body.contains(&self.start.into()))
    }

    /// The positions in [`rules`](Self::rules) of the rules whose head is `nonterminal`.
    pub fn rule_numbers(&self, nonterminal: Nonterminal) -> Range<usize> {
        self.offsets[nonterminal.index()]..self.offsets[nonterminal.index() + 1]
    }
}
