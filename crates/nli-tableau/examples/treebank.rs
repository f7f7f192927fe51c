//! Measures the built-in parser against a treebank: each sentence, taken as true, is split once
//! from its text and once from its tree. `--show` prints the sentences where the two differ.
//!
//! ```sh
//! cargo run --release -p nli-tableau --example treebank -- en_ewt-ud-dev.conllu
//! ```

use std::error::Error;
use std::io::{self, Write};

use nli_tableau::english::English;
use nli_tableau::{Entry, Language, Rules, Sign};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: treebank FILE.conllu [--show]")?;
    let show = std::env::args().any(|argument| argument == "--show");
    let text = std::fs::read_to_string(path)?;
    let (plain, parsed) = (English::default(), English::default().with_conllu(&text)?);
    let sentences = English::conllu_sentences(&text)?;
    let mut out = io::stdout().lock();
    for (shortest, longest) in [(1, 15), (16, usize::MAX), (1, usize::MAX)] {
        let (mut from_text, mut from_tree, mut alike) = (0, 0, 0);
        for sentence in &sentences {
            if !(shortest..=longest).contains(&sentence.split_whitespace().count()) {
                continue;
            }
            let (ours, theirs) = (split(&plain, sentence), split(&parsed, sentence));
            from_text += usize::from(ours.is_some());
            from_tree += usize::from(theirs.is_some());
            alike += usize::from(ours.is_some() && ours == theirs);
            if show && ours != theirs && (shortest, longest) != (1, usize::MAX) {
                let (ours, theirs) = (ours.unwrap_or_default(), theirs.unwrap_or_default());
                writeln!(out, "{sentence}\n  text: {ours}\n  tree: {theirs}")?;
            }
        }
        let percent = |total: usize| 100.0 * alike as f64 / total as f64;
        let range = if longest == usize::MAX { "or more".into() } else { format!("to {longest}") };
        writeln!(
            out,
            "{shortest} {range} words: {from_text} splits from text, {from_tree} from trees, \
             {alike} alike; precision {:.1}%, recall {:.1}%",
            percent(from_text),
            percent(from_tree),
        )?;
    }
    Ok(())
}

/// The first split of a sentence, written without punctuation, which treebanks attach variously.
fn split(english: &English, sentence: &str) -> Option<String> {
    let expansion = english.expand(&Entry::new(sentence, Sign::True))?;
    let part = |entry: &Entry| {
        let key = english.key(&entry.sentence);
        let words = key.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        format!("{}: {}", entry.sign, words.collect::<Vec<_>>().join(" "))
    };
    let branch = |entries: &Vec<Entry>| entries.iter().map(part).collect::<Vec<_>>().join(" & ");
    Some(expansion.branches.iter().map(branch).collect::<Vec<_>>().join(" | "))
}
