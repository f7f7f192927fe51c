//! What to call the rule of each state.

use cfg_core::Terminal;
use cfg_core::lexer::Lexer;

use super::rules::{Heading, Section, Standing};
use crate::syntax::lexical::Family;
use crate::syntax::network::{Network, StateId};
use crate::syntax::phrases::{Kind, Label, Lead, Neighbour, Sort};

/// The text of a token, if it can be part of a rule's name.
pub(super) fn word(lexer: &Lexer, terminal: Terminal) -> Option<String> {
    let name = lexer.name(terminal);
    (lexer.kind(terminal).is_literal() && name.chars().all(|c| c.is_ascii_alphabetic()))
        .then(|| name.to_lowercase())
}

/// The heading for a state that reads the inside of items with `label`, within a phrase of `outer`.
pub(super) fn inside(
    lexer: &Lexer,
    network: &Network,
    id: StateId,
    label: Label,
    outer: Sort,
    has_loose_forms: bool,
) -> Heading {
    let minor = |name: &str, section| Heading::new(name, section, Standing::Minor);
    let principal = |name: &str, section| Heading::new(name, section, Standing::Principal);
    match label {
        Label::Body => principal("block", Section::Blocks),
        Label::Statement => principal("statement", Section::Blocks),
        Label::List(_) => minor("list", Section::Groups),
        Label::Clause(_) if outer.is_list() => minor("item", Section::Groups),
        Label::Clause(Kind { lead, .. }) => {
            let name = match lead {
                Lead::Keyword(keyword) => word(lexer, keyword).map(|word| word + "_statement"),
                Lead::Expression(Neighbour::Token(next)) if lexer.name(next).ends_with('=') => {
                    Some("assignment".to_owned())
                }
                Lead::Specifiers | Lead::Expression(Neighbour::Phrase) => {
                    Some("declaration".to_owned())
                }
                _ => None,
            };
            minor(name.as_deref().unwrap_or("simple_statement"), Section::Statements)
        }
        Label::Specifiers(_) => minor("specifiers", Section::Groups),
        Label::Value(_) => principal("expression", Section::Expressions),
        Label::Operation(_) => principal(
            if has_loose_forms { "operation" } else { "expression" },
            Section::Expressions,
        ),
        Label::Operand => principal(operand(lexer, network, id), Section::Expressions),
        _ => {
            let open = label.bracket().map(|bracket| bracket.open);
            let is_suffix = label.is_suffix();
            let name = match open.map_or("", |open| lexer.name(open)) {
                "(" if is_suffix => "arguments",
                "[" if is_suffix => "index",
                "(" => "in_parentheses",
                "[" => "in_brackets",
                "{" => "in_braces",
                _ => {
                    let word = open.and_then(|open| word(lexer, open));
                    return minor(
                        &format!("in_{}", word.as_deref().unwrap_or("group")),
                        Section::Statements,
                    );
                }
            };
            minor(name, Section::Groups)
        }
    }
}

/// The heading for the state after an item with `label`, in the rule with the heading `outer`.
pub(super) fn after(lexer: &Lexer, label: Label, outer: &Heading) -> Heading {
    let keyword = match label.as_neighbour() {
        Neighbour::Token(terminal) => word(lexer, terminal),
        _ => None,
    };
    let name = match keyword {
        _ if label.is_suffix() => "primary".to_owned(),
        Some(keyword) => format!("after_{keyword}"),
        None if matches!(label, Label::Infix(_)) => "after_operator".to_owned(),
        None if outer.name.starts_with("after_") || outer.name.ends_with("_rest") => {
            outer.name.clone()
        }
        None => format!("{}_rest", outer.name),
    };
    Heading::new(&name, outer.section, Standing::Minor)
}

/// What to call a class of operands.
fn operand(lexer: &Lexer, network: &Network, id: StateId) -> &'static str {
    let mut labels = network.arcs(id).map(|arc| arc.label);
    let opens =
        |label: Label, text| label.bracket().is_some_and(|own| lexer.name(own.open) == text);
    if labels.clone().all(|label| label.is_suffix() && opens(label, "(")) {
        "call"
    } else if labels
        .clone()
        .any(|label| matches!(label, Label::Any(Family::Number | Family::String)))
    {
        "operand"
    } else if labels.clone().any(|label| opens(label, "<")) {
        "type"
    } else if labels.any(Label::is_suffix) {
        "variable"
    } else {
        "name"
    }
}
