//! Writing EBNF.

use super::tokens::{KINDS, continues_name, looks_escaped, starts_name};
use crate::notation::infix::{Dialect, Written, definitions, lay_out};
use crate::notation::names::{Names, is_visible};
use crate::notation::spelling::{char_ranges, shorter_side};
use crate::{Grammar, RangeSet, Terminal, TerminalKind, Terminals};

pub(in crate::notation) fn write(grammar: &Grammar) -> String {
    header(grammar).into_iter().chain(rules(grammar).map(|(_, text)| text)).collect()
}

/// The line that names the kind of terminal, unless it is characters.
pub(in crate::notation) fn header(grammar: &Grammar) -> Option<String> {
    let (name, _) = KINDS[1..].iter().find(|(_, kind)| *kind == grammar.terminals().kind())?;
    Some(format!("/* terminals: {name} */\n"))
}

/// Each rule with its lines.
pub(in crate::notation) fn rules(grammar: &Grammar) -> impl Iterator<Item = (Written, String)> {
    let legal = |name: &str| name.replace(|c| c == '>' || !is_visible(c), "_");
    let names = Names::new(grammar, &[], legal).map(|name| {
        let is_bare = name.starts_with(starts_name) && name.chars().all(continues_name);
        if is_bare { name } else { format!("<{name}>") }
    });
    definitions(grammar, &names, &mut Ebnf(grammar.terminals())).into_iter().map(move |rule| {
        let text = lay_out(&format!("{} ::=", names[rule.head]), &rule.alternatives, "\n");
        (rule, text)
    })
}

struct Ebnf<'g>(&'g Terminals);

impl Dialect for Ebnf<'_> {
    const EMPTY: &'static str = "\"\"";

    fn literal(&mut self, run: &[Terminal]) -> Vec<String> {
        let TerminalKind::Words(tokenizer) = self.0.kind() else {
            return self.pieces(&self.0.join(run));
        };
        let word = |&terminal: &Terminal| match self.0.word(terminal) {
            Some(word) if tokenizer.split(word) == [word] => self.word(terminal),
            // A class takes its words as they are, where a literal would be split again.
            _ => format!("[{}]", self.word(terminal)),
        };
        run.iter().map(word).collect()
    }

    fn class(&mut self, set: &RangeSet) -> String {
        if let TerminalKind::Words(_) = self.0.kind() {
            let words: Vec<String> = set.iter().map(|terminal| self.word(terminal)).collect();
            return format!("[{}]", words.join(" "));
        }
        let (caret, listed) = shorter_side(set, &self.0.all());
        // Codes come last, so that no hexadecimal digit follows one and lengthens it.
        let (mut plain, mut coded, mut hyphen) = (String::new(), String::new(), "");
        let is_plain = |c: char| self.is_plain(c) && !" #-[\\]^".contains(c);
        for (low, high) in char_ranges(&listed) {
            match (is_plain(low) && is_plain(high), low == high) {
                (true, true) => plain.push(low),
                (true, false) => plain.extend([low, '-', high]),
                (false, true) if low == '-' => hyphen = "-",
                (false, true) => coded += &code(low),
                (false, false) => coded += &format!("{}-{}", code(low), code(high)),
            }
        }
        format!("[{caret}{plain}{coded}{hyphen}]")
    }
}

impl Ebnf<'_> {
    fn word(&self, terminal: Terminal) -> String {
        let pieces = self.pieces(self.0.word(terminal).unwrap_or_default());
        if pieces.is_empty() { Self::EMPTY.to_owned() } else { pieces.concat() }
    }

    /// Quotes as much of `text` at a time as a pair of quotes can hold.
    fn pieces(&self, mut text: &str) -> Vec<String> {
        let mut pieces = Vec::new();
        while let Some(first) = text.chars().next() {
            let (mut has_double, mut has_single, mut previous) = (false, false, ' ');
            let end = text.find(|c| {
                let is_escape = std::mem::replace(&mut previous, c) == '\\' && looks_escaped(c);
                has_double |= c == '"';
                has_single |= c == '\'';
                !self.is_plain(c) || is_escape || (has_double && has_single)
            });
            let piece = &text[..end.unwrap_or(text.len())];
            pieces.push(match piece {
                "" => code(first),
                _ if piece.contains('"') => format!("'{piece}'"),
                _ => format!("\"{piece}\""),
            });
            text = &text[piece.len().max(first.len_utf8())..];
        }
        pieces
    }

    fn is_plain(&self, c: char) -> bool {
        is_visible(c) && (c.is_ascii() || self.0.kind() != TerminalKind::Bytes)
    }
}

fn code(c: char) -> String {
    format!("#x{:02X}", u32::from(c))
}
