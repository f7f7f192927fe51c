//! Lark, for its default Earley parser, whose lexer tries every terminal that could come next.

use super::prepare::{identifier, inhabited};
use crate::notation::error::WriteError;
use crate::notation::infix::{Dialect, definitions, lay_out};
use crate::notation::names::Names;
use crate::notation::spelling::{bracketed, shorter_side, spelled};
use crate::{Grammar, RangeSet, Terminal};

pub(in crate::notation) fn write(grammar: &Grammar) -> Result<String, WriteError> {
    let grammar = inhabited(spelled(grammar))?;
    let names = Names::with_start(&grammar, "start", &[], |name| identifier(name, "_"));
    let rules = definitions(&grammar, &names, &mut Lark).into_iter();
    Ok(rules
        .map(|rule| lay_out(&format!("{}:", names[rule.head]), &rule.alternatives, "\n"))
        .collect())
}

struct Lark;

impl Dialect for Lark {
    const EMPTY: &'static str = "()";
    const MAX_EXPANSIONS: u64 = 64;

    fn literal(&mut self, run: &[Terminal]) -> Vec<String> {
        let chars = run.iter().filter_map(|&terminal| char::from_u32(terminal));
        vec![format!("\"{}\"", String::from_iter(chars.map(|c| escape(c, "\"\\"))))]
    }

    fn class(&mut self, set: &RangeSet) -> String {
        let (caret, listed) = shorter_side(set, &RangeSet::all_chars());
        format!("/{}/", bracketed(caret, &listed, |c| escape(c, "-/[\\]^")))
    }
}

/// Lark decodes `\x5D` before it compiles a pattern, so what is `special` needs a backslash.
/// Its `use_bytes` takes only ASCII grammars.
fn escape(c: char, special: &str) -> String {
    match c {
        _ if special.contains(c) => format!("\\{c}"),
        ' '..='~' => c.into(),
        '\t' | '\n' | '\r' => c.escape_default().collect(),
        ..='\u{FF}' => format!("\\x{:02X}", u32::from(c)),
        ..='\u{FFFF}' => format!("\\u{:04X}", u32::from(c)),
        _ => format!("\\U{:08X}", u32::from(c)),
    }
}
