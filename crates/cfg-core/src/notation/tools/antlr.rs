//! ANTLR 4, for ANTLR itself and for Grammarinator.
//!
//! ANTLR's lexer picks tokens without asking the parser. So each token here is one character,
//! no two overlap, and a class is a choice of tokens.

use super::prepare::{identifier, top_down};
use crate::notation::error::WriteError;
use crate::notation::infix::{Dialect, definitions, lay_out};
use crate::notation::names::Names;
use crate::notation::spelling::{bracketed, spelled};
use crate::{Grammar, Partition, RangeSet, Terminal};

pub(in crate::notation) fn write(grammar: &Grammar, title: &str) -> Result<String, WriteError> {
    let is_legal = title.starts_with(|c: char| c.is_ascii_alphabetic())
        && title.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_legal || KEYWORDS.contains(&title) {
        return Err(WriteError::Title(title.to_owned()));
    }
    let grammar = top_down(spelled(grammar))?;
    // Rules become methods, and the underscore keeps them clear of every language's keywords.
    let names = Names::new(&grammar, &[], |name| identifier(name, "_")).map(|name| name + "_");
    let mut antlr = Antlr(Partition::new(grammar.classes()));
    let mut text = format!("grammar {title};\n\nstart : {} EOF ;\n", names[grammar.start()]);
    for rule in definitions(&grammar, &names, &mut antlr) {
        text += &lay_out(&format!("{} :", names[rule.head]), &rule.alternatives, " ;\n");
    }
    text.push('\n');
    for (index, block) in antlr.0.blocks().iter().enumerate().filter(|(_, block)| block.len() > 1) {
        text += &format!(
            "{} : {} ;\n",
            antlr.token(index),
            bracketed("", block, |c| escape(c, "-\\]"))
        );
    }
    // Without this token, the lexer would skip a stray character and the parser would accept.
    Ok(text + "UNEXPECTED : . ;\n")
}

const KEYWORDS: [&str; 13] = [
    "catch", "finally", "fragment", "grammar", "import", "lexer", "locals", "mode", "parser",
    "private", "public", "returns", "throws",
];

struct Antlr(Partition);

impl Antlr {
    fn token(&self, block: usize) -> String {
        match self.0.blocks()[block].as_single().and_then(char::from_u32) {
            Some(c) => format!("'{}'", escape(c, "'\\")),
            None => format!("CLASS_{block}"),
        }
    }
}

impl Dialect for Antlr {
    const EMPTY: &'static str = "()";

    fn literal(&mut self, run: &[Terminal]) -> Vec<String> {
        run.iter().filter_map(|&t| self.0.block_of(t)).map(|block| self.token(block)).collect()
    }

    fn class(&mut self, set: &RangeSet) -> String {
        match &Vec::from_iter(self.0.blocks_in(set).into_iter().map(|block| self.token(block)))[..]
        {
            [only] => only.clone(),
            several => format!("( {} )", several.join(" | ")),
        }
    }
}

fn escape(c: char, special: &str) -> String {
    match c {
        _ if special.contains(c) => format!("\\{c}"),
        ' '..='~' => c.into(),
        '\t' | '\n' | '\r' => c.escape_default().collect(),
        ..='\u{FFFF}' => format!("\\u{:04X}", u32::from(c)),
        _ => format!("\\u{{{:X}}}", u32::from(c)),
    }
}
