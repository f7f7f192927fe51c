//! Normal forms, each of polynomial size.
//!
//! In every form, only the start symbol may have an empty rule, and then no body mentions it.

mod assembly;
mod chomsky;
mod greibach;
mod left_recursion;
mod two_standard;

use crate::grammar::{Grammar, Symbol};
use crate::run::LimitExceeded;

impl Grammar {
    /// The same language in Chomsky form: each body is one class or two nonterminals.
    ///
    /// The size is at most quadratic. In this form and the others, the start symbol has an empty
    /// rule if the language has the empty word, and then no body mentions it.
    ///
    /// ```
    /// let grammar: cfg_core::Grammar = "s ::= 'a' s 'b' | ''".parse()?;
    /// let normal = grammar.to_chomsky()?;
    /// assert!(normal.rules().iter().all(|rule| rule.body.len() <= 2));
    /// assert!(normal.words(6)?.eq(grammar.words(6)?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a stage of the conversion would make more than 3,000,000 rules.
    pub fn to_chomsky(&self) -> Result<Self, LimitExceeded> {
        let normal = self.restore_empty_word(chomsky::without_empty_word(self)?);
        debug_assert!(normal.is_chomsky());
        Ok(normal)
    }

    /// The same language in Greibach form: each body is a class and then nonterminals.
    ///
    /// A grammar whose rules all begin with a class keeps them. A simple grammar stays simple.
    ///
    /// # Errors
    /// If a stage of the conversion would make more than 3,000,000 rules.
    pub fn to_greibach(&self) -> Result<Self, LimitExceeded> {
        let grammar = self.trim();
        if grammar.leads_with_classes() {
            return Ok(greibach::name_inner_classes(&grammar));
        }
        let chomsky = chomsky::without_empty_word(&grammar)?;
        let normal = self.restore_empty_word(greibach::from_chomsky(&chomsky)?);
        debug_assert!(normal.leads_with_classes());
        Ok(normal)
    }

    /// The same language in 2-standard form: Greibach form with at most two nonterminals a body.
    ///
    /// A simple grammar stays simple.
    ///
    /// # Errors
    /// If a stage of the conversion would make more than 3,000,000 rules.
    pub fn to_two_standard(&self) -> Result<Self, LimitExceeded> {
        two_standard::from_greibach(self.to_greibach()?)
    }

    /// The same language, trimmed, with left recursion turned into repetition. Other rules, and
    /// all names, stay as they are.
    ///
    /// ```
    /// let grammar: cfg_core::Grammar = "sum ::= sum '+' term | term  term ::= [0-9]".parse()?;
    /// let rewritten = grammar.without_left_recursion()?.to_string();
    /// assert_eq!(rewritten, "sum ::= term ( \"+\" term )*\nterm ::= [0-9]\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If that would make more than 3,000,000 rules.
    pub fn without_left_recursion(&self) -> Result<Self, LimitExceeded> {
        let grammar = self.trim();
        if !grammar.is_left_recursive() {
            return Ok(grammar);
        }
        let rewritten = left_recursion::remove(&grammar)?;
        debug_assert!(!rewritten.is_left_recursive());
        Ok(rewritten)
    }

    /// Whether each body is a class or two nonterminals, but for an empty rule of the start symbol.
    pub(crate) fn is_chomsky(&self) -> bool {
        self.rules().iter().all(|rule| match rule.body[..] {
            [] => rule.head == self.start(),
            [Symbol::Class(_)] | [Symbol::Nonterminal(_), Symbol::Nonterminal(_)] => true,
            _ => false,
        })
    }

    /// Whether each rule begins with a class, but for an empty rule that the forms allow.
    fn leads_with_classes(&self) -> bool {
        self.rules().iter().all(|rule| match rule.body.first() {
            Some(symbol) => matches!(symbol, Symbol::Class(_)),
            None => rule.head == self.start() && !self.mentions_start(),
        })
    }

    /// `normal` with the empty word, if this grammar has it.
    fn restore_empty_word(&self, normal: Self) -> Self {
        if self.shortest().length(self.start()) != Some(0) {
            return normal;
        }
        let mut builder = normal.to_builder_without_rules();
        let start = if normal.mentions_start() { builder.fresh("start") } else { normal.start() };
        for rule in normal.rules() {
            builder.add(rule.head, rule.body.iter().copied());
            if rule.head == normal.start() {
                builder.add(start, rule.body.iter().copied());
            }
        }
        builder.add(start, []);
        builder.finish(start).trim()
    }
}
