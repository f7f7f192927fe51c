//! The spelling of names, and the marks that are part of them.

use std::collections::BTreeSet;

use cfg_core::RangeSet;
use cfg_core::lexer::LexerBuilder;

use super::ebnf::{class, grammar, literally, set_of};
use super::scan::{Conventions, Lexeme, LexemeKind, texts};
use crate::syntax::tally::Tally;

/// The marks that customarily start a name, and the tokens for such names.
pub(super) const SIGILS: [(&str, &str); 3] =
    [("$", "DOLLAR_NAME"), ("@", "AT_NAME"), ("'", "TICK_NAME")];
/// Further sigils, for languages whose names have hyphens. Those have little arithmetic, as style
/// sheets do, so these marks are seldom operators.
const MORE_SIGILS: [(&str, &str); 5] = [
    (".", "DOT_NAME"),
    ("#", "HASH_NAME"),
    ("-", "DASH_NAME"),
    (":", "COLON_NAME"),
    ("!", "BANG_NAME"),
];

/// Adds `NAME`, and a token for the names after each sigil that is in use.
pub(super) fn add_names(
    builder: &mut LexerBuilder,
    scanned: &[Vec<Lexeme>],
    conventions: &Conventions,
) {
    let seen: BTreeSet<char> = texts(scanned, LexemeKind::Word).flat_map(str::chars).collect();
    if seen.is_empty() {
        return;
    }
    // `$` is a letter where it also stands within names.
    let pairs =
        scanned.iter().flat_map(|lexemes| lexemes.windows(2)).filter(|two| two[1].text == "$");
    let has_dollars = Tally::from_iter(pairs.map(|two| two[0].kind == LexemeKind::Word)).share()
        >= 0.05
        && !conventions.is_fixed;
    // A letter outside ASCII brings in the others of its 256 code points, which are of its script.
    let pages: BTreeSet<u32> =
        seen.iter().filter(|c| !c.is_ascii()).map(|&c| u32::from(c) >> 8).collect();
    let foreign =
        pages.into_iter().flat_map(|page| page << 8..(page + 1) << 8).filter_map(char::from_u32);
    let letters = ('a'..='z').chain('A'..='Z').chain(foreign.filter(|c| c.is_alphabetic()));
    let first = set_of(letters.chain(seen.get(&'_').copied()).chain(has_dollars.then_some('$')));
    let digits =
        if conventions.splits_digits { RangeSet::new() } else { RangeSet::from('0'..='9') };
    let rest = class(&first.union(&digits));
    let parts = if conventions.hyphenates { format!("( '-' {rest}+ )*") } else { String::new() };
    // A name with an escape in it is kept as it is.
    let is_escape = |three: &&[Lexeme]| {
        three[0].kind == LexemeKind::Word && three[1].text == "\\" && three[2].text.starts_with('u')
    };
    let escaped = scanned
        .iter()
        .flat_map(|lexemes| lexemes.windows(3))
        .filter(is_escape)
        .filter(|_| !conventions.is_fixed);
    let spell = |three: &[Lexeme]| {
        format!(" | {}", literally(&String::from_iter(three.iter().map(|lexeme| lexeme.text))))
    };
    let escaped = String::from_iter(BTreeSet::from_iter(escaped.map(spell)));
    let name = if digits.is_empty() {
        format!("{rest}+ {parts}")
    } else {
        format!("{} {rest}* {parts}", class(&first))
    };
    builder.token("NAME", &grammar(&format!("name ::= {name}{escaped}")));
    if !conventions.is_fixed {
        add_sigils(builder, scanned, &name);
    }
    if !conventions.is_fixed && conventions.hyphenates {
        add_more_sigils(builder, scanned, &name);
    }
}

fn add_sigils(builder: &mut LexerBuilder, scanned: &[Vec<Lexeme>], name: &str) {
    for (sigil, token) in SIGILS {
        let pairs = scanned
            .iter()
            .flat_map(|lexemes| lexemes.windows(2))
            .filter(|two| two[0].text == sigil);
        if 2 * pairs.clone().filter(|two| two[1].kind == LexemeKind::Word).count() > pairs.count() {
            builder.token(token, &grammar(&format!("name ::= {} {name}", literally(sigil))));
        }
    }
}

fn add_more_sigils<'t>(builder: &mut LexerBuilder, scanned: &[Vec<Lexeme<'t>>], name: &str) {
    for (sigil, token) in MORE_SIGILS {
        let word = |lexemes: &[Lexeme<'t>], at: usize| {
            let is_apart = lexemes[..at].last().is_none_or(|last| !last.ends_operand());
            let is_word = |next: &&Lexeme| {
                next.kind == LexemeKind::Word || sigil == "#" && next.kind == LexemeKind::Number
            };
            let next = lexemes.get(at + 1).filter(|_| is_apart && lexemes[at].text == sigil);
            next.filter(is_word).map(|next| next.text)
        };
        let uses = scanned
            .iter()
            .flat_map(|lexemes| (0..lexemes.len()).filter_map(move |at| word(lexemes, at)));
        let uses = Vec::from_iter(uses);
        if uses.len() < 3 {
            continue;
        }
        // A colour is a value, and a name is not. The earlier token wins where both match.
        let is_colour = |word: &&str| {
            [3, 4, 6, 8].contains(&word.len()) && word.chars().all(|c| c.is_ascii_hexdigit())
        };
        if sigil == "#" && uses.iter().any(is_colour) {
            let digits = "hex hex hex ( hex ( hex hex ( hex hex )? )? )?";
            builder.token(
                "COLOUR",
                &grammar(&format!("colour ::= '#' {digits}\nhex ::= [0-9a-fA-F]")),
            );
        }
        let rest = match sigil {
            "-" => format!("'-'? {name}"),
            ":" => format!("':'? '-'? {name}"),
            // Few words follow it, as `important` does.
            "!" => format!(
                "( {} )",
                Vec::from_iter(BTreeSet::from_iter(uses.into_iter().map(literally))).join(" | ")
            ),
            _ => name.to_owned(),
        };
        builder.token(token, &grammar(&format!("name ::= '{sigil}' {rest}")));
    }
}
