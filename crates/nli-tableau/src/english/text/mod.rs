//! From plain text to a dependency tree: a lexicon, a weighted grammar and a chart parser.

mod attachment;
mod category;
mod chart;
mod gapping;
mod grammar;
mod lists;
mod readings;
mod tokens;

pub(super) use gapping::is_gapped;
pub use tokens::sentences;
pub(super) use tokens::{spell_out, words};

use super::tree::Tree;

/// Reading even a flat tree takes quadratic time, so a sentence gets none past this many words.
/// That is twice the tokens that an NLI model commonly reads.
const MAX_TAGGED_WORDS: usize = 1_000;

/// The likeliest tree of a sentence, if the grammar has one, and whether it may be relied on.
pub(super) fn parse(sentence: &str) -> Option<(Tree, bool)> {
    let (mut tree, is_plausible) = chart::parse(words(sentence))?;
    resolve_clitics(&mut tree);
    attachment::correct(&mut tree);
    let is_reliable = is_plausible && !attachment::has_unclear_negation(&tree);
    Some((tree, is_reliable))
}

/// The words of a sentence that has no tree, each with its likeliest tag and all on the first.
/// Past [`MAX_TAGGED_WORDS`] there are none.
pub(super) fn tagged(sentence: &str) -> Tree {
    let mut words = words(sentence);
    if words.len() > MAX_TAGGED_WORDS {
        words.clear();
    }
    for at in 0..words.len() {
        if let Some(reading) =
            readings::readings(&words, at).into_iter().min_by_key(|reading| reading.cost)
        {
            (words[at].tag, words[at].lemma) = (reading.tag, reading.lemma);
        }
        words[at].head = (at > 0).then_some(0);
    }
    Tree { words }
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
