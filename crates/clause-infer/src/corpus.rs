//! Example sentences, split into terminals.

use cfg_core::{Terminal, TerminalKind, Terminals};

/// Example sentences, each with the line that it came from. There is at least one, none is
/// empty, and repeats are kept.
///
/// ```
/// use cfg_core::{TerminalKind, Tokenizer};
/// use clause_infer::Corpus;
///
/// let corpus = Corpus::from_text("dogs bark\n\ncats purr\n", TerminalKind::Words(Tokenizer::Spaces))?;
/// assert_eq!(corpus.sentences().len(), 2);
/// assert_eq!(corpus.line(1), 3);
/// assert_eq!(corpus.terminals().join(corpus.sentence(1)), "cats purr");
/// # Ok::<(), clause_infer::CorpusError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Corpus {
    terminals: Terminals,
    tokens: Vec<Terminal>,
    /// Sentence `i` is `tokens[offsets[i]..offsets[i + 1]]`.
    offsets: Vec<u32>,
    lines: Vec<usize>,
}

/// Why text is not a corpus.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CorpusError {
    /// Every line is blank.
    #[error("line 1: the corpus is empty; write one example on each line")]
    Empty,
    /// A sentence is longer than the method can take.
    #[error("line {line}: the sentence has {length} tokens, and the limit is {limit}")]
    LongSentence {
        /// The sentence's line, from 1.
        line: usize,
        /// Its length in tokens.
        length: usize,
        /// The most tokens allowed.
        limit: usize,
    },
    /// The corpus has more than [`Corpus::MAX_TOKENS`] tokens.
    #[error("line {line}: the corpus passes the limit of {} tokens", Corpus::MAX_TOKENS)]
    TooLarge {
        /// The line at which the limit is passed.
        line: usize,
    },
    /// A corpus of bytes holds a character above U+00FF.
    #[error("line {line}: {character:?} does not stand for a byte")]
    NotAByte {
        /// The character's line, from 1.
        line: usize,
        /// The character.
        character: char,
    },
}

impl Corpus {
    /// The most tokens in one sentence.
    pub const MAX_SENTENCE: usize = 10_000;
    /// The most tokens in all.
    pub const MAX_TOKENS: usize = 1_000_000_000;

    /// Reads one example from each line that is not blank. LF, CRLF and CR all end a line.
    ///
    /// # Errors
    /// If there is no example, or past [`MAX_SENTENCE`](Self::MAX_SENTENCE) or
    /// [`MAX_TOKENS`](Self::MAX_TOKENS).
    pub fn from_text(text: &str, kind: TerminalKind) -> Result<Self, CorpusError> {
        Self::new(lines(text), kind)
    }

    /// Takes each example that is not blank, and counts its position as its line.
    ///
    /// # Errors
    /// As for [`from_text`](Self::from_text).
    pub fn new(
        examples: impl IntoIterator<Item = impl AsRef<str>>,
        kind: TerminalKind,
    ) -> Result<Self, CorpusError> {
        let terminals = Terminals::new(kind);
        let mut corpus =
            Self { terminals, tokens: Vec::new(), offsets: vec![0], lines: Vec::new() };
        for (line, example) in (1..).zip(examples) {
            if !example.as_ref().trim().is_empty() {
                corpus.push(line, example.as_ref())?;
            }
        }
        if corpus.lines.is_empty() { Err(CorpusError::Empty) } else { Ok(corpus) }
    }

    /// The kind of terminal, with the vocabulary. Words are numbered from zero in order of first
    /// use; characters are their code points.
    pub fn terminals(&self) -> &Terminals {
        &self.terminals
    }

    /// Every sentence, in order.
    pub fn sentences(&self) -> impl ExactSizeIterator<Item = &[Terminal]> + Clone {
        (0..self.lines.len()).map(|index| self.sentence(index))
    }

    /// The sentence at `index`, from zero.
    pub fn sentence(&self, index: usize) -> &[Terminal] {
        &self.tokens[self.offsets[index] as usize..self.offsets[index + 1] as usize]
    }

    /// The line, from 1, of the sentence at `index`.
    pub fn line(&self, index: usize) -> usize {
        self.lines[index]
    }

    /// The tokens of all sentences, end to end.
    pub fn tokens(&self) -> &[Terminal] {
        &self.tokens
    }

    fn push(&mut self, line: usize, example: &str) -> Result<(), CorpusError> {
        let start = self.tokens.len();
        match self.terminals.kind() {
            TerminalKind::Words(tokenizer) => {
                let words = tokenizer.split(example).into_iter();
                self.tokens.extend(words.map(|word| self.terminals.intern(word)));
            }
            TerminalKind::Bytes
                if let Some(character) = example.chars().find(|&c| c > '\u{FF}') =>
            {
                return Err(CorpusError::NotAByte { line, character });
            }
            _ => self.tokens.extend(self.terminals.split(example)),
        }
        let length = self.tokens.len() - start;
        if length > Self::MAX_SENTENCE {
            return Err(CorpusError::LongSentence { line, length, limit: Self::MAX_SENTENCE });
        }
        if self.tokens.len() > Self::MAX_TOKENS {
            return Err(CorpusError::TooLarge { line });
        }
        self.offsets.push(self.tokens.len() as u32);
        self.lines.push(line);
        Ok(())
    }
}

/// The lines of `text`, without their endings or a byte order mark.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    cfg_core::files::without_byte_order_mark(text).lines().flat_map(|line| line.split('\r'))
}
