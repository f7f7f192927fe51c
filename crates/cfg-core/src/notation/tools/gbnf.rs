//! GBNF, for llama.cpp and llguidance.
//!
//! llama.cpp follows the grammar a character at a time. llguidance makes a token of each literal
//! and of each rule that reaches no recursion, and matches tokens greedily. On an LL(1) grammar
//! that changes nothing. In any other, literals are split, and each rule that names no other
//! ends in `nothing`, which is recursive but matches only the empty word.

use super::prepare::{identifier, require_utf8, top_down};
use crate::grammar::Grammar;
use crate::notation::classes::{bracketed, shorter_side};
use crate::notation::error::WriteError;
use crate::notation::infix::{Dialect, definitions};
use crate::notation::loss::Losses;
use crate::notation::names::{Names, is_visible};
use crate::ranges::{RangeSet, Terminal};

pub(in crate::notation) fn write(
    grammar: &Grammar,
    losses: &mut Losses,
) -> Result<String, WriteError> {
    let grammar = require_utf8(top_down(grammar, losses)?)?;
    let names =
        Names::with_start(&grammar, "root", &["start", "nothing"], |name| identifier(name, "-"));
    let mut gbnf = Gbnf { allows_tokens: grammar.is_ll1() };
    let (mut text, mut is_guarded) = (String::new(), false);
    for rule in definitions(&grammar, &names, &mut gbnf) {
        text += &format!("{} ::= {}", names[rule.head], rule.alternatives.join(" | "));
        if !gbnf.allows_tokens && rule.mentions.is_empty() && rule.head != grammar.start() {
            text += " nothing";
            is_guarded = true;
        }
        text.push('\n');
    }
    Ok(if is_guarded { text + NOTHING } else { text })
}

const NOTHING: &str = "\
    # This is empty. It keeps llguidance from matching a rule greedily, as one token.\n\
    nothing ::= \"\" | [^\\x00-\u{10FFFF}] nothing\n";

struct Gbnf {
    allows_tokens: bool,
}

impl Dialect for Gbnf {
    const EMPTY: &'static str = "\"\"";
    // llguidance refuses 30 levels of parentheses, and padding can double them.
    const MAX_DEPTH: usize = 12;
    // llguidance drops the parentheses of `( a+ )?`, and then cannot read it.
    const PADS_NESTED_OPERATORS: bool = true;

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
