//! Names for nonterminals that are legal and distinct in some format.

use std::ops::Index;

use rustc_hash::FxHashMap;

use crate::grammar::{Grammar, Nonterminal};
use crate::quoting;

/// Hands out names that nothing has yet.
#[derive(Clone)]
pub(super) struct FreeNames {
    /// Each name in use, with the last suffix that it was given.
    taken: FxHashMap<String, usize>,
    separator: char,
    is_caseless: bool,
}

impl FreeNames {
    pub(super) fn new<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            taken: taken.into_iter().map(|name| (name.to_owned(), 1)).collect(),
            separator: '_',
            is_caseless: false,
        }
    }

    /// `stem`, or `stem` with a number.
    pub(super) fn fresh(&mut self, stem: &str) -> String {
        let is_caseless = self.is_caseless;
        let key =
            |name: &str| if is_caseless { name.to_ascii_lowercase() } else { name.to_owned() };
        let mut name = stem.to_owned();
        while self.taken.contains_key(&key(&name)) {
            let suffix = self.taken.entry(key(stem)).or_default();
            *suffix += 1;
            name = format!("{stem}{}{suffix}", self.separator);
        }
        self.taken.insert(key(&name), 1);
        name
    }
}

/// A name for each nonterminal of a grammar.
pub(super) struct Names {
    names: Vec<String>,
    free: FreeNames,
}

impl Names {
    /// Passes each name through `legal`, then numbers those that collide or are `reserved`.
    pub(super) fn new(
        grammar: &Grammar,
        reserved: &[&str],
        legal: impl Fn(&str) -> String,
    ) -> Self {
        let separator = if legal("a_b").contains('_') { '_' } else { '-' };
        let mut free = FreeNames { separator, ..FreeNames::new(reserved.iter().copied()) };
        let names = grammar.nonterminals().map(|n| free.fresh(&legal(grammar.name(n)))).collect();
        Self { names, free }
    }

    /// The same, for a tool that folds case. The start symbol has the first choice of a name.
    pub(super) fn caseless(
        grammar: &Grammar,
        reserved: &[&str],
        legal: impl Fn(&str) -> String,
    ) -> Self {
        let mut free = FreeNames { is_caseless: true, ..FreeNames::new(reserved.iter().copied()) };
        let mut fresh = |n| free.fresh(&legal(grammar.name(n)));
        let start = fresh(grammar.start());
        let names = grammar
            .nonterminals()
            .map(|n| if n == grammar.start() { start.clone() } else { fresh(n) });
        Self { names: names.collect(), free }
    }

    /// The same, with the start symbol called `start`.
    pub(super) fn with_start(
        grammar: &Grammar,
        start: &str,
        reserved: &[&str],
        legal: impl Fn(&str) -> String,
    ) -> Self {
        let mut names = Self::new(grammar, &[reserved, &[start]].concat(), legal);
        start.clone_into(&mut names.names[grammar.start().index()]);
        names
    }

    /// A name that nothing else has: `stem`, or `stem` with a number.
    pub(super) fn fresh(&mut self, stem: &str) -> String {
        self.free.fresh(stem)
    }

    /// The names of a second grammar in the same text: those that are `given`, and others that
    /// nothing has yet.
    pub(super) fn of_another(
        &mut self,
        grammar: &Grammar,
        given: impl Fn(Nonterminal) -> Option<String>,
        legal: impl Fn(&str) -> String,
    ) -> Self {
        let name = |n| given(n).unwrap_or_else(|| self.fresh(&legal(grammar.name(n))));
        let names = grammar.nonterminals().map(name).collect();
        Self { names, free: self.free.clone() }
    }

    /// The names as `decorate` shows them, which must keep them distinct.
    pub(super) fn map(self, decorate: impl Fn(String) -> String) -> Self {
        Self { names: self.names.into_iter().map(decorate).collect(), ..self }
    }
}

impl Index<Nonterminal> for Names {
    type Output = String;

    fn index(&self, nonterminal: Nonterminal) -> &String {
        &self.names[nonterminal.index()]
    }
}

/// Whether `c` can be written as itself. An accent cannot, since it would sit on the quote or
/// bracket before it.
pub(super) fn is_visible(c: char) -> bool {
    quoting::is_visible(c) && (c.is_ascii() || c.is_alphanumeric() || c.escape_debug().len() == 1)
}
