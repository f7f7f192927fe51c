//! Parses sums with an ambiguous grammar, and works out the value of every reading.

use std::error::Error;
use std::io::{self, Write};

use cfg_core::parse::Tree;
use cfg_core::{Grammar, Parser};

fn main() -> Result<(), Box<dyn Error>> {
    let grammar: Grammar = "sum ::= sum [+*] sum | [0-9]".parse()?;
    let parser = Parser::new(&grammar);
    let mut out = io::stdout().lock();

    let forest = parser.forest("1+2*3")?;
    writeln!(out, "{} trees", forest.count()?)?;
    for tree in forest.trees() {
        let tree = tree?;
        writeln!(out, "{} = {}", tree.to_text(&grammar), value(&tree))?;
    }
    if let Err(fault) = parser.check("1+*3") {
        writeln!(out, "{fault}")?;
    }
    Ok(())
}

/// In reverse, a tree's nodes come after their children, so this needs no recursion.
fn value(tree: &Tree) -> u32 {
    let mut values = vec![0; tree.nodes().len()];
    for node in tree.nodes().rev() {
        let children: Vec<u32> = node.children().map(|child| values[child.index()]).collect();
        values[node.index()] = match children[..] {
            [left, sign, right] if sign == u32::from('+') => left + right,
            [left, _, right] => left * right,
            [digit] => digit - u32::from('0'),
            _ => node.terminals()[0],
        };
    }
    values[0]
}
