//! The spelling of numbers: every shape that the examples have, with any digits.

use std::collections::BTreeSet;

use super::scan::run;

/// A whole number without a leading zero, in `ebnf`.
const WHOLE: &str = "whole ::= '0' | [1-9] [0-9]*";

/// A grammar, in `ebnf`, for `numbers` and their like, after one of `signs` or none.
pub(super) fn spelling<'t>(numbers: impl Iterator<Item = &'t str>, signs: &str) -> String {
    let mut shapes: BTreeSet<Vec<String>> = numbers.map(shape).collect();
    shapes.insert(shape("1"));
    // Shapes that differ only in their last letters, as `1.0` and `1.0f` do, share one line.
    let stem = |shape: &Vec<String>| {
        shape.len() - usize::from(shape.len() > 1 && is_suffix(&shape[shape.len() - 1]))
    };
    let stems: BTreeSet<&[String]> = shapes.iter().map(|shape| &shape[..stem(shape)]).collect();
    let alternative = |&own: &&[String]| {
        let longer =
            shapes.iter().filter(|shape| shape.len() > own.len() && shape[..stem(shape)] == *own);
        let suffixes: Vec<&str> = longer.map(|shape| shape[own.len()].as_str()).collect();
        let operator = if shapes.contains(own) { "?" } else { "" };
        let suffix =
            (!suffixes.is_empty()).then(|| format!(" ( {} ){operator}", suffixes.join(" | ")));
        own.join(" ") + &suffix.unwrap_or_default()
    };
    let body = Vec::from_iter(stems.iter().map(alternative)).join(" | ");
    let signs = Vec::from_iter(signs.chars().map(|sign| format!("'{sign}'"))).join(" | ");
    let body = if signs.is_empty() { body } else { format!("( {signs} )? ( {body} )") };
    format!("number ::= {body}\n{WHOLE}\nhex ::= [0-9a-fA-F]\n")
}

fn is_suffix(part: &str) -> bool {
    part.starts_with('\'') && part[1..].starts_with(char::is_alphabetic)
}

/// The parts of a number, each in `ebnf`.
fn shape(number: &str) -> Vec<String> {
    let radix = number.get(..2).filter(|_| number.len() > 2).map(str::to_ascii_lowercase);
    let (mut digits, mut is_digit): (_, fn(char) -> bool) = match radix.as_deref() {
        Some("0x") => ("hex+", |c| c.is_ascii_hexdigit()),
        Some("0o") => ("[0-7]+", |c| matches!(c, '0'..='7')),
        Some("0b") => ("[01]+", |c| matches!(c, '0' | '1')),
        _ => ("[0-9]+", |c| c.is_ascii_digit()),
    };
    let (mut parts, mut rest) = (Vec::new(), number);
    let exponent = if digits == "hex+" { ['p', 'P'] } else { ['e', 'E'] };
    if digits != "[0-9]+" {
        parts.push(format!("'{}'", &number[..2]));
        rest = &number[2..];
    }
    while !rest.is_empty() {
        let power = rest.strip_prefix(exponent).map(|power| power.trim_start_matches(['+', '-']));
        let (part, length) = match run(rest, is_digit) {
            0 if let Some(power) =
                power.filter(|power| power.starts_with(|c: char| c.is_ascii_digit())) =>
            {
                (digits, is_digit) = ("[0-9]+", |c: char| c.is_ascii_digit());
                (
                    format!("[{}] ( '+' | '-' )?", String::from_iter(exponent)),
                    rest.len() - power.len(),
                )
            }
            0 => {
                let length = run(rest, |c| {
                    c.is_ascii_alphabetic() && !is_digit(c) && !exponent.contains(&c)
                })
                .max(1);
                (format!("'{}'", &rest[..length]), length)
            }
            length if !parts.is_empty() => (digits.to_owned(), length),
            length if length == 1 || !rest.starts_with('0') => ("whole".to_owned(), length),
            // A leading zero often means octal.
            length if !rest[..length].contains(['8', '9']) => ("'0' [0-7]+".to_owned(), length),
            length => (digits.to_owned(), length),
        };
        parts.push(part);
        rest = &rest[length..];
    }
    parts
}
