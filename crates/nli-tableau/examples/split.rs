//! Shows what the English rules make of each sentence on standard input.
//!
//! ```sh
//! echo "Neither Ann nor Bob has left." | cargo run -p nli-tableau --example split
//! ```

use std::io::{self, Write};

use nli_tableau::english::{English, sentences};
use nli_tableau::{Entry, Language, Rules, Sign};

fn main() -> io::Result<()> {
    let english = English::default();
    let mut out = io::stdout().lock();
    for line in io::stdin().lines() {
        for sentence in sentences(&line?) {
            writeln!(out, "{sentence}")?;
            for sign in [Sign::True, Sign::False] {
                let Some(expansion) = english.expand(&Entry::new(sentence, sign)) else { continue };
                let conjunction = |entries: &Vec<Entry>| {
                    entries.iter().map(Entry::to_string).collect::<Vec<_>>().join(" & ")
                };
                let branches: Vec<String> = expansion.branches.iter().map(conjunction).collect();
                writeln!(out, "  {sign} ({}) {}", expansion.rule, branches.join(" | "))?;
            }
            writeln!(out, "  negated: {}", english.negate(sentence))?;
        }
    }
    Ok(())
}
