//! From plain text to a dependency tree: a lexicon, a weighted grammar and a chart parser.

mod category;
mod chart;
mod grammar;
mod lists;
mod readings;
mod tokens;

pub use tokens::sentences;
pub(super) use tokens::{spell_out, words};

use super::tree::Tree;

/// The likeliest tree of a sentence, if the grammar has one.
pub(super) fn parse(sentence: &str) -> Option<Tree> {
    let mut tree = chart::parse(words(sentence))?;
    resolve_clitics(&mut tree);
    Some(tree)
}

/// Spells out *'s* and *'d* where the tree says which verb they are.
pub(super) fn resolve_clitics(tree: &mut Tree) {
    for word in tree.words.iter_mut().filter(|word| word.tag.form().is_some()) {
        match (word.lower.as_str(), word.lemma.as_str()) {
            ("'s", "be") => word.respell("is"),
            ("'s", "have") => word.respell("has"),
            ("'d", "have") => word.respell("had"),
            ("'d", "would") => word.respell("would"),
            _ => {}
        }
    }
}
