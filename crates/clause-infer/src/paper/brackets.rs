//! Examples whose structure is partly marked by square brackets.

use std::ops::Range;

use cfg_core::{TerminalKind, Terminals};

use crate::corpus::{Corpus, CorpusError, lines};

/// A corpus with spans that are known to be constituents.
///
/// ```
/// use cfg_core::TerminalKind;
/// use clause_infer::paper::Bracketed;
///
/// let marked = Bracketed::from_text("i(a)[[a+a];]", TerminalKind::Chars)?;
/// assert_eq!(marked.spans(0), [4..7, 4..8]);
/// # Ok::<(), clause_infer::paper::BracketError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bracketed {
    corpus: Corpus,
    spans: Vec<Vec<Range<usize>>>,
}

/// Why text is not a bracketed corpus. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are a line and a column")]
pub enum BracketError {
    /// A `[` has no `]`.
    #[error("line {line}, column {column}: this [ is never closed")]
    Unclosed { line: usize, column: usize },
    /// A `]` has no `[`.
    #[error("line {line}, column {column}: this ] closes no bracket")]
    Unopened { line: usize, column: usize },
    /// A pair of brackets holds no token.
    #[error(r"line {line}, column {column}: these brackets are empty; write \[ and \] for text")]
    Empty { line: usize, column: usize },
    /// The text is no corpus, even without its brackets.
    #[error(transparent)]
    Corpus(#[from] CorpusError),
}

impl Bracketed {
    /// Reads one example from each line that is not blank. A bracket also ends a word, and `\[`,
    /// `\]` and `\\` stand for their second character.
    ///
    /// # Errors
    /// If brackets are unbalanced or empty, and as for [`Corpus::from_text`].
    pub fn from_text(text: &str, kind: TerminalKind) -> Result<Self, BracketError> {
        let stripped = (1..).zip(lines(text)).map(|(number, line)| strip(number, line, kind));
        let (plain, mut spans): (Vec<_>, Vec<_>) = stripped.collect::<Result<_, _>>()?;
        let corpus = Corpus::new(plain, kind)?;
        let kept = (0..corpus.sentences().len()).map(|index| corpus.line(index) - 1);
        let spans = kept.map(|line| std::mem::take(&mut spans[line])).collect();
        Ok(Self { corpus, spans })
    }

    /// The examples without their brackets.
    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    /// The tokens that each pair of brackets holds in the sentence at `index`.
    pub fn spans(&self, index: usize) -> &[Range<usize>] {
        &self.spans[index]
    }
}

fn strip(
    line: usize,
    text: &str,
    kind: TerminalKind,
) -> Result<(String, Vec<Range<usize>>), BracketError> {
    let splitter = Terminals::new(kind);
    let (mut plain, mut counted, mut tokens) = (String::new(), 0, 0);
    let (mut open, mut spans) = (Vec::new(), Vec::new());
    let mut characters = (1..).zip(text.chars()).peekable();
    while let Some((column, character)) = characters.next() {
        if character == '\\' {
            let escaped = characters.next_if(|(_, next)| matches!(next, '[' | ']' | '\\'));
            plain.push(escaped.map_or(character, |(_, next)| next));
            continue;
        }
        if !matches!(character, '[' | ']') {
            plain.push(character);
            continue;
        }
        tokens += splitter.split(&plain[counted..]).len();
        if matches!(kind, TerminalKind::Words(_)) {
            plain.push(' ');
        }
        counted = plain.len();
        if character == '[' {
            open.push((column, tokens));
            continue;
        }
        match open.pop() {
            None => return Err(BracketError::Unopened { line, column }),
            Some((column, start)) if start == tokens => {
                return Err(BracketError::Empty { line, column });
            }
            Some((_, start)) => spans.push(start..tokens),
        }
    }
    match open.pop() {
        Some((column, _)) => Err(BracketError::Unclosed { line, column }),
        None => Ok((plain, spans)),
    }
}
