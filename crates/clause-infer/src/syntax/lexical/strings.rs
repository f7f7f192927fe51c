//! The spelling of strings and comments.
//!
//! Any printable character may stand in a string, as few languages forbid one. What follows a
//! backslash, and what stands in the braces of a template, is kept to the shapes that were seen.

use std::collections::BTreeSet;

use cfg_core::RangeSet;
use cfg_core::lexer::LexerBuilder;
use indexmap::IndexMap;

use super::ebnf::{class, grammar, literally, set_of};
use super::scan::{Delimiter, Lexeme, LexemeKind, is_letter, run};

/// From this many strings, it is no chance that all have one character.
const ENOUGH: usize = 5;
/// How a field of a template starts, in `ebnf`: `{a.b`.
const PATH: &str = "'{' word ( '.' word )*";

/// Adds a token for each kind of string, and skips each kind of comment.
pub(super) fn add_strings(builder: &mut LexerBuilder, scanned: &[Vec<Lexeme>]) {
    let mut kinds = IndexMap::<(Delimiter, &str), Vec<&str>>::new();
    for lexeme in scanned.iter().flatten() {
        if let LexemeKind::Delimited(delimiter, prefix) = lexeme.kind {
            kinds.entry((delimiter, &lexeme.text[..prefix])).or_default().push(lexeme.content());
        }
    }
    kinds.sort_by_cached_key(|_, contents| std::cmp::Reverse(contents.len()));
    let is_plain = |&(&(delimiter, prefix), _): &(&(Delimiter, &str), _)| {
        delimiter.has_escapes && prefix.is_empty()
    };
    let plain: Vec<&str> = kinds
        .iter()
        .filter(is_plain)
        .flat_map(|(_, contents)| contents)
        .copied()
        .filter(|content| has_only_customary_escapes(content))
        .collect();
    for (&(delimiter, prefix), contents) in &kinds {
        if delimiter.is_comment {
            let name = if delimiter.close.is_empty() { "COMMENT" } else { "BLOCK_COMMENT" };
            builder.skip(name, &grammar(&comment(delimiter)));
            continue;
        }
        let quote = match delimiter.open {
            "\"" => "",
            "'" => "SINGLE_",
            "\"\"\"" => "TRIPLE_",
            "'''" => "TRIPLE_SINGLE_",
            "`" => "BACKTICK_",
            "<" => "ANGLE_",
            _ => "LONG_",
        };
        let letters = if prefix.is_empty() { String::new() } else { format!("_{prefix}") };
        let related = if prefix.is_empty() { &plain[..] } else { &[] };
        builder.token(
            &format!("{quote}STRING{letters}"),
            &grammar(&string(prefix, delimiter, contents, related)),
        );
    }
}

/// A grammar, in `ebnf`, for the comments that `delimiter` marks.
fn comment(Delimiter { open, close, .. }: Delimiter) -> String {
    let all_but = |text: &str| class(&RangeSet::all_chars().difference(&set_of(text.chars())));
    let body = match (close.get(..1), close.get(close.len().max(1) - 1..)) {
        (Some(first), Some(last)) => {
            let (other, mark) = (all_but(first), literally(first));
            format!("( {other} | {mark}+ {} )* {mark}*", all_but(&format!("{first}{last}")))
        }
        _ => all_but("\r\n") + "*",
    };
    format!("comment ::= {} {body} {}", literally(open), literally(close))
}

/// A grammar, in `ebnf`, for strings like those with these `contents`. It also takes the escapes of
/// `related`, which are the contents of other kinds of string.
fn string(prefix: &str, delimiter: Delimiter, contents: &[&str], related: &[&str]) -> String {
    let Delimiter { open, close, has_escapes, .. } = delimiter;
    let quote = &close[..1];
    let mut plain = set_of(contents.iter().flat_map(|content| content.chars()));
    if open == "<" {
        plain = plain.union(&set_of(('a'..='z').chain('A'..='Z').chain('0'..='9')));
    } else if prefix.is_empty() || !contents.iter().all(|content| content.is_ascii()) {
        plain = plain
            .union(&RangeSet::all_chars().difference(&set_of(('\0'..' ').chain('\x7F'..'\u{A0}'))));
    } else {
        plain = plain.union(&RangeSet::from(' '..='~'));
    }
    let mut excluded = String::from(quote);
    excluded += if delimiter.spans_lines { "" } else { "\r\n" };
    let mut items = BTreeSet::new();
    if has_escapes {
        excluded.push('\\');
        let escapes = escapes(contents.iter().chain(related).copied(), quote);
        items.extend(escapes.map(|escapes| format!("#x5C ( {escapes} )")));
    }
    if let Some(fields) = fields(contents).filter(|_| !prefix.is_empty()) {
        excluded += "{}";
        items.extend(fields);
    }
    items.insert(class(&plain.difference(&set_of(excluded.chars()))));
    let mut item = format!("( {} )", Vec::from_iter(items).join(" | "));
    if close.len() > 1 {
        item = format!("( {} {item} )", format!("{}? ", literally(quote)).repeat(close.len() - 1));
    }
    let is_single = |content: &&str| {
        content.chars().count() == 1
            || (content.starts_with('\\')
                && (content.len() <= 4
                    || content[1..].starts_with(['u', 'U']) && content.len() <= 10))
    };
    let body = if delimiter.is_character
        || contents.len() >= ENOUGH && contents.iter().all(is_single)
    {
        let is_octal = |content: &&str| content.len() > 2 && content.as_bytes()[1].is_ascii_digit();
        let octal = if contents.iter().any(is_octal) { "| #x5C [0-7] [0-7] [0-7]?" } else { "" };
        format!("( {item} {octal} )")
    } else {
        item + "*"
    };
    format!(
        "string ::= {} {} {body} {}\nhex ::= [0-9a-fA-F]\nword ::= [A-Za-z_] [A-Za-z0-9_]*",
        literally(prefix),
        literally(open),
        literally(close)
    )
}

/// Whether another kind of string would take these escapes too. A raw string may hold any.
fn has_only_customary_escapes(content: &str) -> bool {
    content
        .split('\\')
        .skip(1)
        .all(|rest| rest.chars().next().is_none_or(|c| "nrtbfvxu0\"'\r\n".contains(c)))
}

/// What may follow a backslash, if anything is seen to.
fn escapes<'t>(contents: impl Iterator<Item = &'t str>, quote: &str) -> Option<String> {
    let (mut singles, mut longer) = (String::new(), BTreeSet::new());
    for mut rest in contents {
        while let Some((_, escape)) = rest.split_once('\\')
            && let Some(letter) = escape.chars().next()
        {
            rest = &escape[letter.len_utf8()..];
            let hex = run(rest, |c| c.is_ascii_hexdigit());
            match letter {
                'x' if hex >= 2 => longer.insert("'x' hex hex".to_owned()),
                'u' if hex >= 4 => longer.insert(format!("'u'{}", " hex".repeat(4))),
                'U' if hex >= 8 => longer.insert(format!("'U000'{}", " hex".repeat(5))),
                'u' if rest.starts_with('{') => longer.insert("'u{' hex+ '}'".to_owned()),
                '\r' if rest.starts_with('\n') => longer.insert("#xD #xA".to_owned()),
                _ => {
                    singles.push(letter);
                    true
                }
            };
            if letter == 'U' && !rest.starts_with("000") && hex >= 8 {
                longer.insert(format!("'U'{}", " hex".repeat(8)));
            }
        }
    }
    if singles.is_empty() && longer.is_empty() {
        return None;
    }
    longer.insert(class(&set_of(singles.chars().chain(quote.chars()).chain(['\\', 'n', 't']))));
    Some(Vec::from_iter(longer).join(" | "))
}

/// The shapes of what stands in braces, if most of `contents` are templates and all are balanced.
fn fields(contents: &[&str]) -> Option<BTreeSet<String>> {
    let mut fields = BTreeSet::from([format!("{PATH} {}", literally("}"))]);
    for mut rest in contents.iter().copied() {
        while let Some(at) = rest.find(['{', '}']) {
            rest = &rest[at..];
            let length = if rest.starts_with("{{") || rest.starts_with("}}") {
                2
            } else {
                let mut depth = 0;
                1 + rest.find(|c| {
                    depth += i32::from(c == '{') - i32::from(c == '}');
                    depth == 0
                })?
            };
            // The path at the start stands for any other, and the rest is kept as it is.
            let path = run(&rest[1..], |c| {
                c.is_ascii() && (is_letter(c) || c == '.' || c.is_ascii_digit())
            });
            let is_path = rest[1..=path].split('.').all(|word| word.starts_with(is_letter));
            fields.insert(match &rest[1 + path.min(length - 1)..length] {
                tail if is_path && length > 2 && !tail.starts_with(' ') => {
                    format!("{PATH} {}", literally(tail))
                }
                _ => literally(&rest[..length]),
            });
            rest = &rest[length..];
        }
    }
    (2 * contents.iter().filter(|content| content.contains('{')).count() > contents.len())
        .then_some(fields)
}
