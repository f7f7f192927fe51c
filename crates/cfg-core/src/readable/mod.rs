//! Rewriting a grammar for people to read. Every step keeps the language.
//!
//! A grammar is held as [`RegularRules`](rules::RegularRules) whose bodies are shared regular
//! expressions. [`simple`] and [`general`] each give an order of steps: the first undoes the
//! Greibach form of a simple grammar, and the second takes any grammar. Both then share what is
//! repeated, split what is long, and name what is left.

mod char_names;
mod compact;
mod delimiters;
mod eliminate;
mod emit;
mod factor;
mod fold;
mod general;
mod inclusion;
mod inline;
mod lists;
mod respell;
mod roles;
mod rules;
mod sets;
mod share;
mod simple;
mod split;
mod stretches;
mod terms;
mod token_names;
mod tokens;

use crate::grammar::Grammar;

impl Grammar {
    /// The same language, written as a person might write it: with lists and optional parts, one
    /// rule for one thing, no alternative that another is seen to cover, and helpful names.
    ///
    /// The lexer and the side conditions stay, and so do the nodes of a tree that conditions can
    /// see. The other rules, and all names, are new.
    ///
    /// ```
    /// let raw: cfg_core::Grammar = "
    ///     a ::= 'x' | '(' ')' | '(' b ')' | '(' 'x' ')'
    ///     b ::= a | b ',' b"
    ///     .parse()?;
    /// let tidy = "term ::= '(' ( term ( ',' term )* )? ')' | 'x'".parse::<cfg_core::Grammar>()?;
    /// assert_eq!(raw.readable().to_string(), tidy.to_string());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn readable(&self) -> Self {
        self.readable_keeping(|_| false)
    }

    /// Like [`readable`](Self::readable), but each rule whose name `is_kept` stays, with that name
    /// and its language, as long as another rule uses it.
    #[must_use]
    pub fn readable_keeping(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        let grammar = self.trim();
        if grammar.is_empty() { grammar } else { emit::emit(&general::rewrite(&grammar, &is_kept)) }
    }
}
