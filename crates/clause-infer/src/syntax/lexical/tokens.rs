//! A lexer for the examples, and the examples as it reads them.

use std::collections::BTreeSet;

use cfg_core::Terminal;
use cfg_core::lexer::{LexErrorKind, Lexer, LexerBuilder, TokenKind};

use super::delimiters::conventions;
use super::fixed::{add_fixed_tokens, has_letters_among_digits};
use super::free::add_free_tokens;
use super::names::add_names;
use super::scan::{Lexeme, is_letter};
use super::strings::add_strings;
use crate::syntax::white_space::WhiteSpace;

/// The customary names of values, in any case.
const CONSTANTS: [&str; 7] = ["true", "false", "null", "nil", "none", "nan", "infinity"];

/// What a terminal stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Family {
    Name,
    /// A name with a sigil, such as `$x`.
    Variable,
    /// A name that customarily stands for a value, as `true` does.
    Constant,
    Number,
    String,
    Space,
    Keyword,
    /// Punctuation, such as an operator or a bracket.
    Mark,
    /// `NEWLINE`, `INDENT` or `DEDENT`.
    Layout,
}

impl Family {
    /// Whether it is an open class, whose members are operands.
    pub(crate) fn is_open(self) -> bool {
        matches!(self, Self::Name | Self::Variable) || self.is_literal()
    }

    pub(crate) fn is_literal(self) -> bool {
        matches!(self, Self::Constant | Self::Number | Self::String)
    }
}

/// What stands before a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Nothing,
    Space,
    LineBreak,
}

/// A token of an example, with its layout.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    pub(crate) terminal: Terminal,
    /// The terminal, without any demand that no space stands before it.
    pub(crate) base: Terminal,
    pub(crate) family: Family,
    pub(crate) text: &'t str,
    pub(crate) gap: Gap,
    /// How far its line is indented.
    pub(crate) indentation: u32,
}

impl Token<'_> {
    pub(crate) fn is_assignment(self) -> bool {
        const COMPARISONS: [&str; 7] = ["==", "!=", "<=", ">=", "~=", "===", "!=="];
        self.family == Family::Mark && self.text.ends_with('=') && !COMPARISONS.contains(&self.text)
    }
}

/// A lexer, and the tokens of each example.
pub(crate) struct Tokenised<'t> {
    pub(crate) lexer: Lexer,
    pub(crate) examples: Vec<Vec<Token<'t>>>,
}

impl<'t> Tokenised<'t> {
    /// Finds the tokens of `examples`, among which there are no keywords yet.
    pub(crate) fn discover(examples: &[&'t str], white_space: WhiteSpace) -> Option<Self> {
        let mut conventions = conventions(examples, |delimiter| match white_space {
            WhiteSpace::Exact => false,
            WhiteSpace::ExactOutsideStrings => !delimiter.is_comment,
            WhiteSpace::Lines | WhiteSpace::Free => true,
        });
        conventions.is_fixed = !white_space.skips_spaces();
        conventions.splits_digits = conventions.is_fixed && has_letters_among_digits(examples);
        let scanned: Vec<Vec<Lexeme>> =
            examples.iter().map(|text| conventions.scan(text)).collect();
        let mut builder = Lexer::builder();
        add_names(&mut builder, &scanned, &conventions);
        if white_space.skips_spaces() {
            add_free_tokens(&mut builder, &scanned, &conventions);
        } else {
            add_fixed_tokens(&mut builder, &scanned, examples);
        }
        add_strings(&mut builder, &scanned);
        Self::read(builder, examples)
    }

    /// Reads `examples` with the lexer of `builder`, and a literal for any character that it lacks.
    /// Fails if they break its rules of indentation.
    pub(crate) fn read(mut builder: LexerBuilder, examples: &[&'t str]) -> Option<Self> {
        loop {
            let lexer = builder.clone().build().ok()?;
            let families: Vec<Family> =
                lexer.terminals().map(|terminal| family(&lexer, lexer.base(terminal))).collect();
            let (mut all, mut lacking) = (Vec::new(), BTreeSet::new());
            for text in examples {
                match lexer.tokens(text) {
                    Ok(tokens) => all.push(locate(&lexer, text, &tokens, &families)),
                    Err(error) if error.kind == LexErrorKind::NoToken => {
                        lacking.insert(text[error.offset..].chars().next()?);
                    }
                    Err(_) => return None,
                }
            }
            if lacking.is_empty() {
                return Some(Self { lexer, examples: all });
            }
            for character in lacking {
                let text = character.to_string();
                lexer.literal(&text).is_none().then(|| builder.literal(&text))?;
            }
        }
    }
}

/// The names that this module gives to the terminals of `lexer` say what they stand for.
fn family(lexer: &Lexer, terminal: Terminal) -> Family {
    let name = lexer.name(terminal);
    match lexer.kind(terminal) {
        kind if kind.is_literal() && name.starts_with(is_letter) => Family::Keyword,
        kind if kind.is_literal() && name == " " => Family::Space,
        kind if kind.is_literal() => Family::Mark,
        TokenKind::Named if name == "NAME" => Family::Name,
        TokenKind::Named if name.ends_with("_NAME") => Family::Variable,
        TokenKind::Named if name == "SPACES" => Family::Space,
        TokenKind::Named if name.contains("STRING") || name == "REGEX" => Family::String,
        TokenKind::Named => Family::Number,
        _ => Family::Layout,
    }
}

/// The `tokens` of `text`, with their families, the gaps before them and their indentation.
fn locate<'t>(
    lexer: &Lexer,
    text: &'t str,
    tokens: &[cfg_core::lexer::Token],
    families: &[Family],
) -> Vec<Token<'t>> {
    let indent = |line: &str| {
        line.chars()
            .map_while(|c| [(' ', 1), ('\t', 8)].iter().find(|s| s.0 == c).map(|s| s.1))
            .sum()
    };
    let (mut end, mut indentation) = (0, indent(text));
    let mut last = None;
    let located = tokens.iter().map(|token| {
        let is_constant = |word: &&str| word.eq_ignore_ascii_case(&text[token.span.clone()]);
        let family = match families[token.terminal as usize] {
            Family::Name if CONSTANTS.iter().any(is_constant) => Family::Constant,
            family => family,
        };
        let between = text.get(end..token.span.start).unwrap_or_default();
        let gap = match between.rsplit_once('\n') {
            _ if family == Family::Layout => Gap::Space,
            Some((before, _)) if before.trim_end().ends_with('\\') => Gap::Space,
            Some((_, start)) => {
                indentation = indent(start);
                Gap::LineBreak
            }
            None if end == 0 => Gap::LineBreak,
            None if between.is_empty() => Gap::Nothing,
            None => Gap::Space,
        };
        end = if family == Family::Layout { end } else { token.span.end };
        // Only the second half of a doubled mark, such as `>>`, must touch the token before it.
        let base = lexer.base(token.terminal);
        Token {
            terminal: if last.replace(base) == Some(base) && lexer.name(base) == ">" {
                token.terminal
            } else {
                base
            },
            base,
            family,
            text: &text[token.span.clone()],
            gap,
            indentation,
        }
    });
    located.collect()
}
