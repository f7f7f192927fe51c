//! The tokens of text in which space only separates: numbers, operators, and the space itself.

use cfg_core::lexer::LexerBuilder;

use super::ebnf::{class, grammar, set_of};
use super::names::SIGILS;
use super::scan::{Conventions, Lexeme, LexemeKind, texts};
use super::{numbers, operators, regexes};

/// Adds the numbers, operators and skipped space of the `scanned` examples.
pub(super) fn add_free_tokens(
    builder: &mut LexerBuilder,
    scanned: &[Vec<Lexeme>],
    conventions: &Conventions,
) {
    add_numbers(builder, scanned, conventions);
    add_operators(builder, scanned, conventions);
    add_space(builder, scanned);
}

fn add_numbers(builder: &mut LexerBuilder, scanned: &[Vec<Lexeme>], conventions: &Conventions) {
    // A sign that is never seen to subtract belongs to its number.
    let is_sign = |sign: &&str| {
        let mut is_seen = false;
        for lexemes in scanned {
            for at in (0..lexemes.len()).filter(|&at| lexemes[at].text == *sign) {
                let previous =
                    lexemes[..at].iter().rfind(|lexeme| lexeme.kind != LexemeKind::Space);
                if previous.is_some_and(|lexeme| lexeme.ends_operand()) && !conventions.hyphenates {
                    return false;
                }
                is_seen |= lexemes.get(at + 1).is_some_and(|next| next.kind == LexemeKind::Number);
            }
        }
        is_seen
    };
    if texts(scanned, LexemeKind::Number).next().is_some() {
        let signs: String = ["+", "-"].into_iter().filter(is_sign).collect();
        // A colour such as `#0af` is a name with a sigil.
        let all = scanned
            .iter()
            .flat_map(|lexemes| (0..lexemes.len()).map(move |at| (&lexemes[..at], lexemes[at])));
        let numbers = all
            .filter(|(before, lexeme)| {
                lexeme.kind == LexemeKind::Number
                    && !(conventions.hyphenates
                        && before.last().is_some_and(|last| last.text == "#"))
            })
            .map(|(_, lexeme)| lexeme.text);
        builder.token("NUMBER", &grammar(&numbers::spelling(numbers.clone(), &signs)));
        // No rule takes this token. It keeps `1 and` from being written or read as `1and`.
        let pairs = scanned.iter().flat_map(|lexemes| lexemes.windows(2));
        let point =
            if pairs.into_iter().any(|two| two[0].kind == LexemeKind::Number && two[1].text == ".")
            {
                ""
            } else {
                "."
            };
        let number = numbers::spelling(numbers, "");
        builder.token(
            "MALFORMED_NUMBER",
            &grammar(&format!("malformed ::= number [A-Za-z_{point}]\n{number}")),
        );
    }
}

fn add_operators(builder: &mut LexerBuilder, scanned: &[Vec<Lexeme>], conventions: &Conventions) {
    let mut operators = operators::operators(scanned);
    if operators::closes_angles_twice(scanned) {
        operators.retain(|operator| operator.chars().any(|mark| mark != '>'));
        let angle = builder.literal(">");
        builder.immediate(angle);
    }
    // In a style sheet a space before parentheses can change their meaning.
    if conventions.hyphenates && operators.contains("(") {
        let open = builder.literal("(");
        builder.immediate(open);
    }
    if texts(scanned, LexemeKind::Regex).next().is_some() {
        builder.token("REGEX", &regexes::spelling(texts(scanned, LexemeKind::Regex)));
    }
    // A sigil that is also an operator is added when the lexer misses it.
    for operator in
        operators.iter().filter(|&operator| SIGILS.iter().all(|(sigil, _)| sigil != operator))
    {
        builder.literal(operator);
    }
    // Examples may have lost their comments, and `a / *p` must not start one.
    if operators.contains("/") && operators.contains("*") {
        builder.literal("/*");
    }
    // Nor must an empty string and the next one start a string in triple quotes.
    for quote in ["\"", "'"] {
        let is_quoted = |lexeme: &Lexeme| matches!(lexeme.kind, LexemeKind::Delimited(own, _) if own.open == quote);
        let is_pair = |three: &[Lexeme]| {
            is_quoted(&three[0]) && three[1].kind == LexemeKind::Space && is_quoted(&three[2])
        };
        if scanned.iter().any(|lexemes| lexemes.windows(3).any(is_pair)) {
            builder.literal(&quote.repeat(3));
        }
    }
}

fn add_space(builder: &mut LexerBuilder, scanned: &[Vec<Lexeme>]) {
    let line_break = match ['\n', '\r']
        .map(|end| texts(scanned, LexemeKind::Space).any(|space| space.contains(end)))
    {
        [_, true] => "| #xD? #xA",
        [true, _] => "| #xA",
        _ => "",
    };
    let unusual = texts(scanned, LexemeKind::Space)
        .flat_map(|space| space.split("\r\n"))
        .flat_map(str::chars);
    let blank = class(&set_of(unusual.filter(|&c| c != '\n').chain([' ', '\t'])));
    builder.skip("SPACE", &grammar(&format!("space ::= ( {blank} {line_break} )+")));
    let continues = |two: &[Lexeme]| two[0].text == "\\" && two[1].text.starts_with(['\r', '\n']);
    if scanned.iter().any(|lexemes| lexemes.windows(2).any(continues)) {
        builder.skip(
            "CONTINUATION",
            &grammar(&format!("continuation ::= #x5C {}", line_break.trim_start_matches('|'))),
        );
    }
}
