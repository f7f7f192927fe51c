//! A rough scanner, which follows whatever conventions are being tried.
//!
//! It needs no grammar and never fails, so it can cut the examples before a lexer exists.

use super::regexes;

/// What a stretch of text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LexemeKind {
    Word,
    Number,
    Space,
    /// A regular expression between slashes, with its flags.
    Regex,
    /// One character that is nothing else.
    Mark,
    /// A string or a comment, with the length of the letters before its opening delimiter.
    Delimited(Delimiter, usize),
}

/// A stretch of an example.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lexeme<'t> {
    pub(super) kind: LexemeKind,
    pub(super) text: &'t str,
}

/// A way to mark a string or a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Delimiter {
    pub(super) open: &'static str,
    /// Empty for a comment that ends with its line.
    pub(super) close: &'static str,
    pub(super) is_comment: bool,
    pub(super) spans_lines: bool,
    /// Whether a backslash protects the next character.
    pub(super) has_escapes: bool,
    /// Whether it holds one character, so that `'a` can be a name.
    pub(super) is_character: bool,
}

/// What the scanner assumes about a language.
#[derive(Clone, Debug, Default)]
pub(super) struct Conventions {
    /// Those with the longest openers first.
    pub(super) delimiters: Vec<Delimiter>,
    pub(super) has_regexes: bool,
    /// Whether `a-b` is one name.
    pub(super) hyphenates: bool,
    /// Whether a number is only digits, as in the fields of a log.
    pub(super) is_fixed: bool,
    /// Whether letters and digits are always separate tokens, as in `2024-01-02T11:40`.
    pub(super) splits_digits: bool,
}

/// The most letters that can qualify a string, as in `rb"…"`.
const LONGEST_PREFIX: usize = 2;

impl Delimiter {
    /// The length of the string or comment that starts `text`. If it is not closed, the error says
    /// how far the search went. If `text` does not start with the opener, that is zero.
    fn length(self, text: &str) -> Result<usize, usize> {
        // Most marks open nothing, and one byte shows that sooner than a comparison of strings does.
        let is_likely = text.as_bytes().first() == self.open.as_bytes().first();
        let body = is_likely.then(|| text.strip_prefix(self.open)).flatten().ok_or(0usize)?;
        if self.close.is_empty() {
            return Ok(self.open.len() + body.find(['\r', '\n']).unwrap_or(body.len()));
        }
        let mut characters = body.char_indices().peekable();
        while let Some((at, character)) = characters.next() {
            if self.is_character && at > 0 && !body.starts_with('\\') && character != '\'' {
                return Err(at);
            } else if body[at..].starts_with(self.close) {
                return Ok(self.open.len() + at + self.close.len());
            } else if character == '\\' && self.has_escapes {
                if let Some((_, '\r')) = characters.next() {
                    characters.next_if(|&(_, next)| next == '\n');
                }
            } else if character == '\n' && !self.spans_lines {
                return Err(at);
            }
        }
        Err(text.len())
    }
}

impl<'t> Lexeme<'t> {
    /// What stands between the delimiters of a string or a comment.
    pub(super) fn content(self) -> &'t str {
        match self.kind {
            LexemeKind::Delimited(Delimiter { open, close, .. }, prefix) => {
                &self.text[prefix + open.len()..self.text.len() - close.len()]
            }
            _ => self.text,
        }
    }

    /// Whether an operand can end with it.
    pub(super) fn ends_operand(self) -> bool {
        match self.kind {
            LexemeKind::Word | LexemeKind::Number | LexemeKind::Regex => true,
            LexemeKind::Delimited(delimiter, _) => !delimiter.is_comment,
            LexemeKind::Mark => matches!(self.text, ")" | "]" | "}"),
            LexemeKind::Space => false,
        }
    }
}

/// Remembers how far a search for one closer went in vain. No opener before that point is tried
/// again, or a long line of `\"` or `<` would take quadratic time.
#[derive(Clone, Copy, Default)]
struct CloserSearch {
    failed_until: usize,
}

impl CloserSearch {
    /// The `length` of what starts at `offset`, if it is closed.
    fn run(
        &mut self,
        offset: usize,
        length: impl FnOnce() -> Result<usize, usize>,
    ) -> Option<usize> {
        if offset < self.failed_until {
            return None;
        }
        length().map_err(|searched| self.failed_until = offset + searched).ok()
    }
}

impl Conventions {
    /// Cuts all of `example` into lexemes.
    pub(super) fn scan<'t>(&self, example: &'t str) -> Vec<Lexeme<'t>> {
        let (mut lexemes, mut text) = (Vec::<Lexeme>::new(), example);
        let mut searches = vec![CloserSearch::default(); self.delimiters.len()];
        let mut regex_search = CloserSearch::default();
        while let Some(first) = text.chars().next() {
            let offset = example.len() - text.len();
            let mut delimited = |prefix: usize| {
                self.delimiters.iter().zip(&mut searches).find_map(|(&delimiter, search)| {
                    let length =
                        search.run(offset + prefix, || delimiter.length(&text[prefix..]))?;
                    Some((LexemeKind::Delimited(delimiter, prefix), prefix + length))
                })
            };
            let follows_operand = lexemes
                .last()
                .is_some_and(|last| last.ends_operand() || [".", "?"].contains(&last.text));
            let (kind, length) = if is_letter(first) {
                let length = self.word_length(text);
                let is_prefix = length <= LONGEST_PREFIX && text[length..].starts_with(['"', '\'']);
                is_prefix.then(|| delimited(length)).flatten().unwrap_or((LexemeKind::Word, length))
            } else if first.is_ascii_digit() && self.is_fixed {
                (LexemeKind::Number, run(text, |c| c.is_ascii_digit()))
            } else if first.is_ascii_digit()
                || (first == '.'
                    && !follows_operand
                    && !self.is_fixed
                    && starts_with_digit(&text[1..]))
            {
                (LexemeKind::Number, number_length(text))
            } else if self.has_regexes
                && let Some(length) = regex_search.run(offset, || regexes::length(&lexemes, text))
            {
                (LexemeKind::Regex, length)
            } else if is_space(first) {
                (LexemeKind::Space, run(text, is_space))
            } else {
                delimited(0).unwrap_or((LexemeKind::Mark, first.len_utf8()))
            };
            debug_assert!(length > 0);
            lexemes.push(Lexeme { kind, text: &text[..length] });
            text = &text[length..];
        }
        lexemes
    }

    fn word_length(&self, text: &str) -> usize {
        let continues = |c: char| is_letter(c) || (c.is_ascii_digit() && !self.splits_digits);
        let mut length = run(text, continues);
        while self.hyphenates
            && text[length..].strip_prefix('-').is_some_and(|rest| rest.starts_with(continues))
        {
            length += 1 + run(&text[length + 1..], continues);
        }
        length
    }
}

pub(super) fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

pub(super) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

/// The length of the characters at the start of `text` that pass `test`.
pub(super) fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Like C's preprocessing numbers: digits, letters, points, and the sign of an exponent.
fn number_length(text: &str) -> usize {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let exponent = if is_hex { ['p', 'P'] } else { ['e', 'E'] };
    let continues = |(at, character): (usize, char)| {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        match character {
            '.' if starts_with_digit(after) || (is_hex && !after.starts_with('.')) => true,
            '.' if before.contains('.') => false,
            '.' => match after.strip_prefix(exponent) {
                Some(power) => starts_with_digit(power.trim_start_matches(['+', '-'])),
                None => !after.starts_with(|c| is_letter(c) || c == '.' || c == '*'),
            },
            // A remainder has an operand after it, and a percentage has none.
            '%' => {
                before.ends_with(|c: char| c.is_ascii_digit())
                    && after.starts_with([';', ',', ')', ' '])
            }
            '+' | '-' => before.ends_with(exponent) && starts_with_digit(after),
            _ => character.is_ascii_alphanumeric() || character == '_',
        }
    };
    text.char_indices().find(|&place| !continues(place)).map_or(text.len(), |(at, _)| at)
}

/// The text of each lexeme of this `kind`.
pub(super) fn texts<'a, 't>(
    scanned: &'a [Vec<Lexeme<'t>>],
    kind: LexemeKind,
) -> impl Iterator<Item = &'t str> + Clone + 'a {
    scanned.iter().flatten().filter(move |lexeme| lexeme.kind == kind).map(|lexeme| lexeme.text)
}
