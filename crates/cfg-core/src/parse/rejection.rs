//! Why an input has no parse.

use std::fmt;
use std::ops::Range;

use super::reader::InputReader;
use super::tree::Tree;
use crate::lexer::{LexError, LexErrorKind};
use crate::quoting::{Quoted, is_visible};
use crate::ranges::{RangeSet, Terminal};
use crate::run::LimitExceeded;
use crate::terminals::{TerminalKind, Terminals};

/// Why a parser returned no tree or forest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The input is not in the language.
    #[error(transparent)]
    Rejected(#[from] Rejection),
    /// The parser gave up, and the input may or may not be in the language.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

/// The first place at which an input stops being the beginning of a sentence.
///
/// ```
/// use cfg_core::parse::ParseError;
/// use cfg_core::{Grammar, Parser};
///
/// let grammar: Grammar = "list ::= value ( ',' #xA* value )*  value ::= [0-9]+ | 'nil'".parse()?;
/// let text = "1,\n2,x";
/// let Err(ParseError::Rejected(fault)) = Parser::new(&grammar).check(text) else { panic!() };
/// assert_eq!(fault.explain(text), "line 2, column 3: expected value, found 'x'");
/// assert_eq!(fault.to_string(), r"at position 5: expected '\n', '0'-'9' or 'n', found 'x'");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection(Box<RejectionDetails>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct RejectionDetails {
    kind: TerminalKind,
    position: usize,
    offset: Option<usize>,
    expected: RangeSet,
    could_end: bool,
    reason: String,
    summary: String,
}

/// What could have come at a fault.
#[derive(Debug)]
pub(super) struct Expected {
    pub(super) terminals: RangeSet,
    /// The same in the words of the grammar, if the engine knows them.
    pub(super) names: Option<Vec<String>>,
    pub(super) could_end: bool,
}

/// The most alternatives that a message lists.
const MAX_LISTED: usize = 24;
/// The most characters of a token that a message shows.
const MAX_SHOWN: usize = 40;
const THE_END: &str = "the end of the input";

impl Rejection {
    /// A fault at the position that `reader` was last asked for.
    pub(super) fn new(reader: &mut InputReader<'_>, position: usize, expected: Expected) -> Self {
        let Expected { terminals, names, could_end } = expected;
        let (found, listed) =
            (found(reader, position), describe_class(reader.terminals(), &terminals));
        let sentence = |mut choices: Vec<String>| {
            if choices.len() > MAX_LISTED {
                let rest = choices.split_off(MAX_LISTED - 1);
                choices.push(format!("{} others", rest.len()));
            }
            choices.extend(could_end.then(|| THE_END.to_owned()));
            match (&choices[..], &found) {
                (_, Err(fault)) => fault.to_string(),
                ([], _) => "the grammar's language is empty".to_owned(),
                ([only], Ok(found)) => format!("expected {only}, found {found}"),
                ([most @ .., last], Ok(found)) => {
                    format!("expected {} or {last}, found {found}", most.join(", "))
                }
            }
        };
        let reason = sentence(listed);
        Self(Box::new(RejectionDetails {
            kind: reader.terminals().kind(),
            position,
            offset: reader.span(position).map(|span| span.start),
            expected: terminals,
            could_end,
            summary: names.map_or_else(|| reason.clone(), sentence),
            reason,
        }))
    }

    /// The leaves at `found` should repeat those at `wanted`.
    pub(super) fn mismatch(
        tree: &Tree,
        kind: TerminalKind,
        wanted: Range<usize>,
        found: Range<usize>,
    ) -> Self {
        let (leaves, position) = (&tree.leaves, found.start);
        let show =
            |positions| leaves.text().map(|text| Quoted(&text[leaves.span(positions)]).to_string());
        let reason = match (show(wanted.clone()), show(found.clone())) {
            (Some(wanted), Some(found)) => format!("expected {wanted} again, found {found}"),
            _ => format!("expected the terminals from position {} again", wanted.start),
        };
        let expected = leaves.sentence[wanted].iter().copied().take(1).collect();
        let (offset, summary) = (leaves.text().map(|_| leaves.span(found).start), reason.clone());
        Self(Box::new(RejectionDetails {
            kind,
            position,
            offset,
            expected,
            could_end: false,
            reason,
            summary,
        }))
    }

    /// How many terminals (characters, bytes, words or tokens) come before the fault.
    pub fn position(&self) -> usize {
        self.0.position
    }

    /// How many bytes come before the fault, if the input was text.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The line and column of the fault, both from one, given the text that was parsed.
    pub fn line_and_column(&self, text: &str) -> (usize, usize) {
        let offset = self.offset().unwrap_or_else(|| match self.0.kind {
            TerminalKind::Words(tokenizer) => (tokenizer.split(text).get(self.position()))
                .map_or(text.trim_end().len(), |word| word.as_ptr().addr() - text.as_ptr().addr()),
            _ => text.char_indices().nth(self.position()).map_or(text.len(), |(offset, _)| offset),
        });
        line_and_column(text, offset)
    }

    /// Exactly the terminals with which some sentence goes on from there.
    pub fn expected(&self) -> &RangeSet {
        &self.0.expected
    }

    /// Whether the terminals before the fault are a sentence.
    pub fn could_end(&self) -> bool {
        self.0.could_end
    }

    /// Which terminals were expected and what was found, without the position.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// What was expected, by the names of the grammar's rules, and what was found.
    pub fn summary(&self) -> &str {
        &self.0.summary
    }

    /// The [`summary`](Self::summary) with its line and column, given the text that was parsed.
    pub fn explain(&self, text: &str) -> String {
        let (line, column) = self.line_and_column(text);
        format!("line {line}, column {column}: {}", self.summary())
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at position {}: {}", self.position(), self.reason())
    }
}

impl std::error::Error for Rejection {}

/// Both count from one, and the column counts characters.
pub(super) fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, last_line.chars().count() + 1)
}

/// What stands at `position`, or else a fault of the lexer that says all there is to say.
fn found(reader: &mut InputReader<'_>, position: usize) -> Result<String, LexErrorKind> {
    let Some(terminal) = reader.get(position) else { return Ok(THE_END.to_owned()) };
    let (Some(text), Some(span), TerminalKind::Tokens) =
        (reader.text, reader.span(position), reader.terminals().kind())
    else {
        return Ok(describe(reader.terminals(), terminal));
    };
    let shown = match reader.fault.filter(|_| terminal == Terminals::UNKNOWN) {
        Some(LexError { kind: LexErrorKind::NoToken, offset }) => {
            let rest = &text[offset..];
            let word = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
            &rest[..rest.ceil_char_boundary(word.max(1))]
        }
        Some(fault) => return Err(fault.kind),
        None => &text[span],
    };
    Ok(match shown.char_indices().nth(MAX_SHOWN) {
        _ if shown.trim_end_matches(['\r', '\n']).is_empty() && terminal != Terminals::UNKNOWN => {
            describe(reader.terminals(), terminal)
        }
        Some((cut, _)) => format!("{}…", Quoted(&shown[..cut])),
        None => Quoted(shown).to_string(),
    })
}

/// The members of `class`, with neighbouring characters as ranges.
pub(super) fn describe_class(terminals: &Terminals, class: &RangeSet) -> Vec<String> {
    let has_order = matches!(terminals.kind(), TerminalKind::Chars | TerminalKind::Bytes);
    let mut choices = Vec::new();
    for range in class.ranges() {
        let (low, high) = (*range.start(), *range.end());
        if has_order && high - low > 1 {
            choices.push(format!("{}-{}", describe(terminals, low), describe(terminals, high)));
        } else {
            choices.extend(range.map(|terminal| describe(terminals, terminal)));
        }
    }
    choices
}

fn describe(terminals: &Terminals, terminal: Terminal) -> String {
    if let Some(lexer) = terminals.lexer() {
        return lexer.describe(terminal);
    }
    match (terminals.kind(), terminals.word(terminal), char::from_u32(terminal)) {
        (_, Some(word), _) => Quoted(word).to_string(),
        (TerminalKind::Words(_), None, _) => "an unknown word".to_owned(),
        (TerminalKind::Chars, _, Some(c)) if !is_visible(c) => format!("'{}'", c.escape_default()),
        (kind, _, Some(c)) if kind == TerminalKind::Chars || c.is_ascii() => format!("{c:?}"),
        _ => format!("{terminal:#x}"),
    }
}
