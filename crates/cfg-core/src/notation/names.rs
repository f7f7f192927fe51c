//! Names for nonterminals that are legal and distinct in some format.

use std::ops::Index;

use rustc_hash::FxHashMap;

use crate::{Grammar, Nonterminal};

pub(super) struct Names {
    names: Vec<String>,
    /// Each name in use, with the last suffix that it was given.
    taken: FxHashMap<String, usize>,
    separator: char,
}

impl Names {
    /// Passes each name through `legal`, then numbers those that collide or are `reserved`.
    pub(super) fn new(
        grammar: &Grammar,
        reserved: &[&str],
        legal: impl Fn(&str) -> String,
    ) -> Self {
        let taken = reserved.iter().map(|&name| (name.to_owned(), 1)).collect();
        let separator = if legal("a_b").contains('_') { '_' } else { '-' };
        let mut names = Self { names: Vec::new(), taken, separator };
        names.names =
            grammar.nonterminals().map(|n| names.fresh(&legal(grammar.name(n)))).collect();
        names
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
        let mut name = stem.to_owned();
        while self.taken.contains_key(&name) {
            let suffix = self.taken.entry(stem.to_owned()).or_default();
            *suffix += 1;
            name = format!("{stem}{}{suffix}", self.separator);
        }
        self.taken.insert(name.clone(), 1);
        name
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

/// Whether `c` can be shown as itself: not a control, an odd space or an unassigned code.
pub(super) fn is_visible(c: char) -> bool {
    matches!(c, ' '..='~') || c.is_alphanumeric() || c.escape_debug().len() == 1
}
