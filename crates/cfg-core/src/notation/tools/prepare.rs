//! What tools ask of a grammar before they take it.

use crate::grammar::Grammar;
use crate::lexer::{Action, Lexer, Mode, TokenKind};
use crate::notation::error::WriteError;
use crate::notation::loss::{Loss, Losses};
use crate::notation::spell::{ToolKind, spelled};
use crate::ranges::RangeSet;
use crate::terminals::TerminalKind;

/// Tools refuse a nonterminal without rules, so they cannot be given the empty language.
pub(super) fn require_nonempty(trimmed: Grammar) -> Result<Grammar, WriteError> {
    if trimmed.rules().is_empty() { Err(WriteError::EmptyLanguage) } else { Ok(trimmed) }
}

/// The grammar over characters, in a form on which a top-down parser does not loop.
pub(super) fn top_down(grammar: &Grammar, losses: &mut Losses) -> Result<Grammar, WriteError> {
    // Rewriting first keeps the copies that spelling makes out of each other's recursion.
    let spelled = spelled(&grammar.without_left_recursion()?, ToolKind::TopDown, losses)?;
    require_nonempty(spelled.without_left_recursion()?)
}

/// Whether some class has a byte or a character above ASCII.
pub(super) fn exceeds_ascii(grammar: &Grammar) -> bool {
    grammar.classes().any(|set| !set.is_subset(&RangeSet::from('\0'..='\x7F')))
}

/// Refuses bytes that a tool would turn into two by encoding them as UTF-8.
pub(super) fn require_utf8(trimmed: Grammar) -> Result<Grammar, WriteError> {
    if exceeds_ascii(&trimmed) && trimmed.terminals().kind() == TerminalKind::Bytes {
        return Err(WriteError::NotText);
    }
    require_nonempty(trimmed)
}

/// Whether the lexer only cuts text into tokens and skips some, as any tool's can.
pub(super) fn is_stateless(lexer: &Lexer) -> bool {
    lexer.terminals().all(|terminal| !lexer.kind(terminal).is_supplied())
        && lexer.rules().iter().all(|rule| {
            rule.modes == [Mode::DEFAULT]
                && rule.mode_changes.is_empty()
                && rule.action != Action::More
        })
}

/// The trimmed grammar with each immediate token as its base, and none that no rule gives.
pub(super) fn with_plain_tokens(grammar: &Grammar, lexer: &Lexer, losses: &mut Losses) -> Grammar {
    let is_immediate = |token| matches!(lexer.kind(token), TokenKind::Immediate(_));
    losses.extend(
        grammar.classes().flat_map(RangeSet::iter).any(is_immediate).then_some(Loss::Immediacy),
    );
    losses.extend(lexer.is_contextual().then_some(Loss::Context));
    losses.extend(lexer.inserted().map(|_| Loss::Insertion));
    let given: RangeSet = lexer.rules().iter().filter_map(|rule| rule.terminal()).collect();
    grammar.map_classes(|class| given.intersection(&class.iter().map(|t| lexer.base(t)).collect()))
}

/// `name` in lower-case ASCII letters, digits and `separator`, beginning with a letter.
pub(super) fn identifier(name: &str, separator: &str) -> String {
    let parts = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    let joined = Vec::from_iter(parts).join(separator).to_ascii_lowercase();
    if joined.starts_with(char::is_alphabetic) { joined } else { format!("n{joined}") }
}

/// The name of a token in capitals. An operator has no letters, and is called `TOKEN`.
pub(super) fn token_identifier(name: &str) -> String {
    let has_letter = name.contains(|c: char| c.is_ascii_alphanumeric());
    identifier(if has_letter { name } else { "token" }, "_").to_ascii_uppercase()
}
