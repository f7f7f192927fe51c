//! Finds the rule that makes a grammar accept a word that it should not.

use std::error::Error;
use std::io::{self, Write};

use cfg_core::{Grammar, Parser};
use model_theory::grammar::{Languages, Refutation, Strategy, diagnose};

fn main() -> Result<(), Box<dyn Error>> {
    let meant: Grammar = r#"sum ::= term | term "+" sum   term ::= [0-9] | "(" sum ")""#.parse()?;
    let written: Grammar = r#"sum ::= term | term "+" sum   term ::= [0-9] | "(" sum"#.parse()?;

    let tree = Parser::new(&written).derivation("1+2+(3+4")?;
    let found = diagnose(&tree, &mut Languages::new(&meant), Strategy::DivideAndQuery)?;
    let Refutation { production, replacement } = found.ok_or("the word is fine")?.refutation;

    let mut out = io::stdout();
    let text = |word: &[_]| written.terminals().join(word);
    for (word, nonterminal) in &replacement.0 {
        writeln!(out, "{:?} is a {}", text(word), written.name(*nonterminal))?;
    }
    let instance = replacement.instance(&production.body).ok_or("incompatible replacement")?;
    writeln!(out, "but {:?} is no {}", text(&instance), written.name(production.head))?;
    Ok(())
}
