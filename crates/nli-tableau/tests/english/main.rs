//! The English rules, through the public interface.

mod cases;
mod conllu;
mod laws;
mod text;

use nli_tableau::english::English;
use nli_tableau::{Entry, Rules, Sign};

/// An expansion as `A. & not B.` or `A. | B.`, with `not` before the parts whose sign flips.
fn split(english: &English, sentence: &str, sign: Sign) -> Option<String> {
    let expansion = english.expand(&Entry::new(sentence, sign))?;
    let part = |entry: &Entry| {
        format!("{}{}", if entry.sign == sign { "" } else { "not " }, entry.sentence)
    };
    let branch = |entries: &Vec<Entry>| entries.iter().map(part).collect::<Vec<_>>().join(" & ");
    Some(expansion.branches.iter().map(branch).collect::<Vec<_>>().join(" | "))
}
