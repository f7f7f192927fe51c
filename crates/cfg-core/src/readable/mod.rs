//! Rewriting a simple grammar for people to read.

use crate::{Grammar, SimpleGrammar};

impl SimpleGrammar {
    /// The same language, as a grammar for people to read.
    pub fn readable(&self) -> Grammar {
        self.merged().without_needless_end_marker().to_grammar()
    }
}
