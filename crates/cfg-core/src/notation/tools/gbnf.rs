//! GBNF, for llama.cpp and llguidance.
//!
//! llama.cpp follows the grammar a character at a time. llguidance makes a token of each literal
//! and of each rule that reaches no recursion, and matches tokens greedily. On an LL(1) grammar
//! that changes nothing. In any other, literals are split, and each rule that names no other
//! ends in `root{0}`, which is empty but counts as recursion.

use super::prepare::{identifier, textual, top_down};
use crate::notation::error::WriteError;
use crate::notation::infix::{Dialect, definitions};
use crate::notation::names::{Names, is_visible};
use crate::notation::spelling::{bracketed, shorter_side, spelled};
use crate::{Grammar, RangeSet, Terminal};

pub(in crate::notation) fn write(grammar: &Grammar) -> Result<String, WriteError> {
    let grammar = top_down(textual(spelled(grammar))?)?;
    let names = Names::with_start(&grammar, "root", &["start"], |name| identifier(name, "-"));
    let mut gbnf = Gbnf { allows_tokens: grammar.is_ll1() };
    let mut text = String::new();
    for rule in definitions(&grammar, &names, &mut gbnf) {
        let is_token = rule.mentions.is_empty() && rule.head != grammar.start();
        let guard = if is_token && !gbnf.allows_tokens { " root{0}" } else { "" };
        text += &format!("{} ::= {}{guard}\n", names[rule.head], rule.alternatives.join(" | "));
    }
    if text.contains("root{0}\n") {
        text.insert_str(
            0,
            "# root{0} is empty. It keeps llguidance from matching a rule greedily.\n",
        );
    }
    Ok(text)
}

struct Gbnf {
    allows_tokens: bool,
}

impl Dialect for Gbnf {
    const EMPTY: &'static str = "\"\"";

    fn literal(&mut self, run: &[Terminal]) -> Vec<String> {
        let quote = |token: &[Terminal]| {
            let chars = token.iter().filter_map(|&terminal| char::from_u32(terminal));
            format!("\"{}\"", String::from_iter(chars.map(|c| escape(c, "\"\\"))))
        };
        run.chunks(if self.allows_tokens { run.len() } else { 1 }).map(quote).collect()
    }

    fn class(&mut self, set: &RangeSet) -> String {
        let (caret, listed) = shorter_side(set, &RangeSet::all_chars());
        bracketed(caret, &listed, |c| match c {
            '-' | '^' => code(c),
            _ => escape(c, "[\\]"),
        })
    }
}

fn escape(c: char, special: &str) -> String {
    match c {
        _ if special.contains(c) => format!("\\{c}"),
        _ if is_visible(c) => c.into(),
        '\t' | '\n' | '\r' => c.escape_default().collect(),
        _ => code(c),
    }
}

fn code(c: char) -> String {
    match c {
        ..='\u{FF}' => format!("\\x{:02X}", u32::from(c)),
        '\u{1000}'..='\u{FFFF}' => format!("\\u{:04X}", u32::from(c)),
        // llguidance misreads `\u` and `\U` codes that begin with a zero.
        _ => c.into(),
    }
}
