//! Regular expressions between slashes, as JavaScript, Ruby and Perl have them.

use std::collections::BTreeSet;

use cfg_core::{Grammar, Parser};

use super::ebnf::{grammar, literally};
use super::scan::{Lexeme, LexemeKind, run};

/// What every dialect accepts. Spaces are left out, since `a /b + c/ d` is a quotient.
const COMMON: &str = r#"
common ::= '/' ( '^' | piece ) ( piece | [|^$] )* '/' ( 'g'? 'i'? 'm'? 's'? 'u'? 'y'? )
piece ::= atom ( ( [*+?] | '{' [0-9] ','? '}' ) '?'? )?
atom ::= [A-Za-z0-9_.,:;=<>@#%&~!"'`-] | escape | '[' '^'? member+ ']' | '(' '?:'? ( piece | '|' )* ')'
member ::= 'a-z' | 'A-Z' | '0-9' | [A-Za-z0-9_.,:;=<>@#%&~!"'`*+?$|(){}/ ] | escape
escape ::= #x5C [dDsSwWnrt.*+?^$|(){}/#x5B#x5C#x5D]
"#;

/// The length of the regular expression that starts `text`, after the lexemes `before`. If there is
/// none, the error says how far the search went.
pub(super) fn length(before: &[Lexeme], text: &str) -> Result<usize, usize> {
    let body =
        text.strip_prefix('/').filter(|body| !body.starts_with(['/', '*', ' '])).ok_or(0usize)?;
    let last = before.iter().rfind(|lexeme| lexeme.kind != LexemeKind::Space);
    let is_spaced_word = |last: &Lexeme| {
        last.kind == LexemeKind::Word
            && before.last().is_some_and(|own| own.kind == LexemeKind::Space)
    };
    if last.is_some_and(|last| last.ends_operand() && !is_spaced_word(last) || last.text == "<") {
        return Err(0);
    }
    let (mut characters, mut in_class) = (body.char_indices(), false);
    while let Some((at, character)) = characters.next() {
        match character {
            '\n' => return Err(at),
            '\\' => _ = characters.next(),
            '[' | ']' => in_class = character == '[',
            '/' if !in_class => {
                return Ok(at + 2 + run(&body[at + 1..], |c| c.is_ascii_lowercase()));
            }
            _ => {}
        }
    }
    Err(text.len())
}

/// A grammar for the common regular expressions, and any of `seen` that go beyond those.
pub(super) fn spelling<'t>(seen: impl Iterator<Item = &'t str>) -> Grammar {
    let common = grammar(COMMON);
    let parser = Parser::new(&common);
    let others = seen.filter(|&regex| parser.accepts(regex) != Ok(true));
    let others = BTreeSet::from_iter(others.map(literally));
    let others = String::from_iter(others.iter().map(|regex| format!(" | {regex}")));
    grammar(&format!("regex ::= common{others}{COMMON}"))
}
