//! Building a [`Grammar`] from Rust.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::conditions::Condition;
use crate::grammar::{Body, Class, Grammar, Nonterminal, Operator, Rule, Symbol};
use crate::ranges::{RangeSet, Terminal};
use crate::terminals::{TerminalKind, Terminals};

/// Collects nonterminals and rules. See [`Grammar`] for an example.
#[derive(Clone, Debug)]
pub struct GrammarBuilder {
    terminals: Terminals,
    names: IndexSet<String>,
    classes: IndexSet<RangeSet>,
    rules: IndexSet<Rule>,
    /// The last suffix that `fresh` gave each stem, so that it need not search from 2 again.
    suffixes: FxHashMap<String, usize>,
    operators: FxHashMap<Nonterminal, Operator>,
    /// Equal expressions share one auxiliary nonterminal.
    expressions: FxHashMap<(Operator, Vec<Body>), Nonterminal>,
    has_extended_operator: bool,
    conditions: IndexSet<Condition>,
}

/// Why a builder's content is not a grammar.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A symbol came from another builder or grammar.
    #[error("a symbol belongs to another grammar")]
    ForeignSymbol,
    /// A class holds something that is not a terminal of this kind, such as byte 300.
    #[error("{0:#x} is not one of this grammar's terminals")]
    ForeignTerminal(Terminal),
    /// A rule was added to the auxiliary nonterminal of an [`Operator`].
    #[error("a rule was added to a nonterminal that stands for an operator")]
    ExtendedOperator,
    /// A [`Condition`] names the auxiliary nonterminal of an [`Operator`], which equal expressions
    /// share.
    #[error("a condition names a nonterminal that stands for an operator")]
    ConditionOnOperator,
}

impl Grammar {
    /// A builder for a grammar over characters. See [`GrammarBuilder::new`] for other terminals.
    pub fn builder() -> GrammarBuilder {
        GrammarBuilder::new(TerminalKind::Chars)
    }

    /// A builder that holds all of this grammar. Nonterminals and classes keep their numbers.
    pub fn to_builder(&self) -> GrammarBuilder {
        GrammarBuilder {
            names: self.names.clone(),
            classes: self.classes.clone(),
            rules: self.rules.iter().cloned().collect(),
            operators: self.operators.clone(),
            conditions: self.conditions.iter().cloned().collect(),
            ..GrammarBuilder::new(self.terminals.clone())
        }
    }

    /// A builder in which this grammar's symbols are valid, without rules, operators or conditions.
    pub(crate) fn to_builder_without_rules(&self) -> GrammarBuilder {
        GrammarBuilder {
            names: self.names.clone(),
            classes: self.classes.clone(),
            ..GrammarBuilder::new(self.terminals.clone())
        }
    }
}

impl GrammarBuilder {
    /// A builder over a [`TerminalKind`], a [`Lexer`](crate::lexer::Lexer), or another grammar's
    /// [`Terminals`].
    pub fn new(terminals: impl Into<Terminals>) -> Self {
        Self {
            terminals: terminals.into(),
            names: IndexSet::new(),
            classes: IndexSet::new(),
            rules: IndexSet::new(),
            suffixes: FxHashMap::default(),
            operators: FxHashMap::default(),
            expressions: FxHashMap::default(),
            has_extended_operator: false,
            conditions: IndexSet::new(),
        }
    }

    /// The nonterminal called `name`, created if it is new.
    pub fn nonterminal(&mut self, name: &str) -> Nonterminal {
        match self.names.get_index_of(name).map(Nonterminal::new) {
            Some(known) if !self.operators.contains_key(&known) => known,
            Some(auxiliary) => {
                // The caller never chose the auxiliary's name, so the auxiliary gives it up.
                let new = self.fresh(name);
                self.names.swap_indices(auxiliary.index(), new.index());
                new
            }
            None => Nonterminal::new(self.names.insert_full(name.to_owned()).0),
        }
    }

    /// A new nonterminal called `stem`, or `stem_2`, `stem_3`, … if that is taken.
    pub fn fresh(&mut self, stem: &str) -> Nonterminal {
        let mut name = stem.to_owned();
        while self.names.contains(&name) {
            let suffix = self.suffixes.entry(stem.to_owned()).or_insert(1);
            *suffix += 1;
            name = format!("{stem}_{suffix}");
        }
        self.nonterminal(&name)
    }

    /// The symbol for any one terminal of `set`. A rule that uses an empty set is dropped.
    pub fn class(&mut self, set: RangeSet) -> Symbol {
        Symbol::Class(Class::new(self.classes.insert_full(set).0))
    }

    /// Adds the rule `head → parts`. Text, characters, ranges and symbols can be mixed.
    pub fn rule(&mut self, head: Nonterminal, parts: &[&dyn Part]) -> &mut Self {
        let body = self.body(parts);
        self.add(head, body)
    }

    /// The symbols of `parts`, as an alternative for an operator.
    pub fn body(&mut self, parts: &[&dyn Part]) -> Body {
        let mut body = Body::new();
        for part in parts {
            part.append(self, &mut body);
        }
        body
    }

    /// The symbol for `( x | y | … )`.
    pub fn group(&mut self, alternatives: impl IntoIterator<Item = Body>) -> Symbol {
        self.apply(Operator::Group, alternatives)
    }

    /// The symbol for `( x | y | … )?`.
    pub fn optional(&mut self, alternatives: impl IntoIterator<Item = Body>) -> Symbol {
        self.apply(Operator::Optional, alternatives)
    }

    /// The symbol for `( x | y | … )*`.
    ///
    /// ```
    /// let mut builder = cfg_core::Grammar::builder();
    /// let list = builder.nonterminal("list");
    /// let more = builder.body(&[&",", &('0'..='9')]);
    /// let more = builder.star([more]);
    /// builder.rule(list, &[&('0'..='9'), &more]);
    /// assert_eq!(builder.build(list)?.to_string(), "list ::= [0-9] ( \",\" [0-9] )*\n");
    /// # Ok::<(), cfg_core::BuildError>(())
    /// ```
    pub fn star(&mut self, alternatives: impl IntoIterator<Item = Body>) -> Symbol {
        self.apply(Operator::Star, alternatives)
    }

    /// The symbol for `( x | y | … )+`.
    pub fn plus(&mut self, alternatives: impl IntoIterator<Item = Body>) -> Symbol {
        self.apply(Operator::Plus, alternatives)
    }

    /// The symbol for `operator` over `alternatives`: an auxiliary nonterminal, with its rules.
    pub fn apply(
        &mut self,
        operator: Operator,
        alternatives: impl IntoIterator<Item = Body>,
    ) -> Symbol {
        let key = (operator, Vec::from_iter(alternatives));
        if let Some(&known) = self.expressions.get(&key) {
            return known.into();
        }
        let (head, tail) = match operator {
            Operator::Group => (self.fresh("group"), None),
            Operator::Optional => (self.fresh("optional"), None),
            Operator::Star => {
                let head = self.fresh("star");
                (head, Some(head.into()))
            }
            Operator::Plus => {
                let star = self.star(key.1.clone());
                (self.fresh("plus"), Some(star))
            }
        };
        for body in &key.1 {
            self.add(head, body.iter().copied().chain(tail));
        }
        if matches!(operator, Operator::Optional | Operator::Star) {
            self.add(head, []);
        }

        self.mark(head, operator);
        self.expressions.insert(key, head);
        head.into()
    }

    /// Few symbols for any of `alternatives`: a short one as it is, or else a group or an option.
    pub(crate) fn any_of(&mut self, mut alternatives: Vec<Body>) -> Body {
        /// A sequence that is copied into several rules is put in a group beyond this length.
        const MAX_SEQUENCE: usize = 24;
        let count = alternatives.len();
        alternatives.retain(|body| !body.is_empty());
        match &alternatives[..] {
            [] if count > 0 => Body::new(),
            _ if alternatives.len() < count => Body::from_elem(self.optional(alternatives), 1),
            [only] if only.len() <= MAX_SEQUENCE => only.clone(),
            _ => Body::from_elem(self.group(alternatives), 1),
        }
    }

    /// Declares that the rules of `head`, all added by now, have the shape of `operator`.
    pub(crate) fn mark(&mut self, head: Nonterminal, operator: Operator) {
        self.operators.insert(head, operator);
    }

    /// Adds the rule `head → body`, unless it is there already.
    pub fn add(&mut self, head: Nonterminal, body: impl IntoIterator<Item = Symbol>) -> &mut Self {
        self.has_extended_operator |= self.operators.contains_key(&head);
        self.rules.insert(Rule { head, body: body.into_iter().collect() });
        self
    }

    /// Adds a side condition, unless it is there already.
    pub fn condition(&mut self, condition: Condition) -> &mut Self {
        self.conditions.insert(condition);
        self
    }

    /// The grammar with start symbol `start`. Nonterminals keep their numbers; classes may not.
    ///
    /// # Errors
    /// If a symbol or terminal does not belong to this builder, or an operator was given a rule
    /// or a condition.
    pub fn build(self, start: Nonterminal) -> Result<Grammar, BuildError> {
        self.check(start)?;
        let is_possible = |symbol: &Symbol| !matches!(symbol, Symbol::Class(c) if self.classes[c.index()].is_empty());
        let mut rules: Vec<Rule> =
            self.rules.into_iter().filter(|rule| rule.body.iter().all(is_possible)).collect();
        rules.sort_by_key(|rule| rule.head);

        let mut used = IndexSet::new();
        for symbol in rules.iter_mut().flat_map(|rule| &mut rule.body) {
            if let Symbol::Class(class) = symbol {
                *class = Class::new(used.insert_full(*class).0);
            }
        }
        let classes = used.iter().map(|class| self.classes[class.index()].clone()).collect();
        let offsets = (0..=self.names.len())
            .map(|n| rules.partition_point(|rule| rule.head.index() < n))
            .collect();
        let Self { terminals, names, operators, conditions, .. } = self;
        let conditions = conditions.into_iter().collect();
        Ok(Grammar { terminals, names, classes, rules, offsets, start, operators, conditions })
    }

    /// [`build`](Self::build) for this crate's own constructions, which cannot fail.
    #[track_caller]
    pub(crate) fn finish(self, start: Nonterminal) -> Grammar {
        self.build(start).expect("every symbol is the builder's own")
    }

    fn check(&self, start: Nonterminal) -> Result<(), BuildError> {
        if self.has_extended_operator {
            return Err(BuildError::ExtendedOperator);
        }
        let is_known = |symbol: Symbol| match symbol {
            Symbol::Class(class) => class.index() < self.classes.len(),
            Symbol::Nonterminal(nonterminal) => nonterminal.index() < self.names.len(),
        };
        let is_sound =
            |rule: &Rule| is_known(rule.head.into()) && rule.body.iter().copied().all(is_known);
        let named = || self.conditions.iter().flat_map(Condition::nonterminals);
        if !named().chain([start]).all(|n| is_known(n.into())) || !self.rules.iter().all(is_sound) {
            return Err(BuildError::ForeignSymbol);
        }
        if named().any(|n| self.operators.contains_key(&n)) {
            return Err(BuildError::ConditionOnOperator);
        }
        let all = self.terminals.all();
        match self.classes.iter().find_map(|set| set.difference(&all).first()) {
            Some(terminal) => Err(BuildError::ForeignTerminal(terminal)),
            None => Ok(()),
        }
    }
}

/// Something that can stand in the body given to [`GrammarBuilder::rule`].
pub trait Part {
    /// Appends its symbols to `body`.
    fn append(&self, builder: &mut GrammarBuilder, body: &mut Body);
}

impl Part for Symbol {
    fn append(&self, _: &mut GrammarBuilder, body: &mut Body) {
        body.push(*self);
    }
}

impl Part for Nonterminal {
    fn append(&self, _: &mut GrammarBuilder, body: &mut Body) {
        body.push((*self).into());
    }
}

impl Part for RangeSet {
    fn append(&self, builder: &mut GrammarBuilder, body: &mut Body) {
        body.push(builder.class(self.clone()));
    }
}

impl Part for RangeInclusive<char> {
    fn append(&self, builder: &mut GrammarBuilder, body: &mut Body) {
        RangeSet::from(self.clone()).append(builder, body);
    }
}

impl Part for char {
    fn append(&self, builder: &mut GrammarBuilder, body: &mut Body) {
        self.to_string().as_str().append(builder, body);
    }
}

/// Text is split as the grammar splits its input. Over tokens it is one literal, or else literals
/// and names of tokens with spaces between them.
impl Part for &str {
    fn append(&self, builder: &mut GrammarBuilder, body: &mut Body) {
        let terminals = match (builder.terminals.kind(), builder.terminals.lexer()) {
            (_, Some(lexer)) => match lexer.literal(self) {
                Some(literal) => vec![literal],
                None => (self.split_whitespace())
                    .map(|word| lexer.literal(word).or_else(|| lexer.token(word)))
                    .map(|terminal| terminal.unwrap_or(Terminals::UNKNOWN))
                    .collect(),
            },
            (TerminalKind::Words(tokenizer), _) => (tokenizer.split(self).into_iter())
                .map(|word| builder.terminals.intern(word))
                .collect(),
            _ => builder.terminals.split(self),
        };
        body.extend(terminals.into_iter().map(|t| builder.class(RangeSet::single(t))));
    }
}
