//! Prolog's definite clause grammars, over character codes or, for words, over atoms.

use super::prepare::{identifier, require_nonempty, top_down};
use crate::grammar::{Grammar, Symbol};
use crate::notation::error::WriteError;
use crate::notation::loss::Losses;
use crate::notation::names::Names;
use crate::ranges::Terminal;
use crate::terminals::{TerminalKind, Terminals};

pub(in crate::notation) fn write(
    grammar: &Grammar,
    losses: &mut Losses,
) -> Result<String, WriteError> {
    let grammar = match grammar.terminals().kind() {
        TerminalKind::Words(_) => require_nonempty(grammar.without_left_recursion()?)?,
        _ => top_down(grammar, losses)?,
    };
    let terminals = grammar.terminals();
    // The underscore keeps `length//0` and the like from redefining what is built in.
    let names = Names::new(&grammar, &[], |name| identifier(name, "_")).map(|name| name + "_");
    let goal = |symbol: &Symbol| match *symbol {
        Symbol::Nonterminal(n) => names[n].clone(),
        Symbol::Class(class) => match grammar.class(class).as_single() {
            Some(terminal) => format!("[{}]", term(terminals, terminal)),
            None => format!("class_{}", class.index()),
        },
    };

    let mut text = format!("start --> {}.\n", names[grammar.start()]);
    for rules in grammar.rules().chunk_by(|a, b| a.head == b.head) {
        text.push('\n');
        for rule in rules {
            let goals = Vec::from_iter(rule.body.iter().map(goal)).join(", ");
            text += &format!(
                "{} --> {}.\n",
                names[rule.head],
                if goals.is_empty() { "[]" } else { &goals }
            );
        }
    }
    for (index, set) in grammar.classes().enumerate().filter(|(_, set)| set.len() > 1) {
        text.push('\n');
        for range in set.ranges() {
            let (low, high) = (*range.start(), *range.end());
            if low < high && terminals.word(low).is_none() {
                let (low, high) = (term(terminals, low), term(terminals, high));
                text += &format!("class_{index} --> [C], {{ between({low}, {high}, C) }}.\n");
            } else {
                text.extend(
                    range.map(|t| format!("class_{index} --> [{}].\n", term(terminals, t))),
                );
            }
        }
    }
    Ok(text)
}

/// In ASCII, so that the locale does not matter.
fn term(terminals: &Terminals, terminal: Terminal) -> String {
    let is_plain = |c: char| c.is_ascii_graphic() && !matches!(c, '\'' | '\\');
    match (terminals.word(terminal), char::from_u32(terminal)) {
        (Some(word), _) => {
            let escape =
                |c| if is_plain(c) { c.into() } else { format!("\\x{:X}\\", u32::from(c)) };
            format!("'{}'", word.chars().map(escape).collect::<String>())
        }
        (None, Some(c)) if is_plain(c) => format!("0'{c}"),
        (None, _) => terminal.to_string(),
    }
}
