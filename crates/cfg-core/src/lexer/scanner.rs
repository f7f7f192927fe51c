//! Reading a text's tokens one at a time.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::Lexer;
use super::dfa::Match;
use super::layout::{Insertion, Lines, line_break};
use super::matcher::{ContextId, MAX_EMPTY_MATCHES, Matcher, ModeStack, StartCondition};
use super::rules::Action;
use crate::ranges::{RangeSet, Terminal};

/// One token of a text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    /// Which it is. A soft keyword also has [other readings](Lexer::other_readings).
    pub terminal: Terminal,
    /// Its bytes in the text. `INDENT`, `DEDENT`, `EOF`, a supplied `NEWLINE` and an
    /// [inserted](super::LexerBuilder::inserted) token have none.
    pub span: Range<usize>,
}

/// The place at which a text stops being tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at byte {offset}: {kind}")]
#[non_exhaustive]
pub struct LexError {
    /// How many bytes come before the fault.
    pub offset: usize,
    /// What is wrong there.
    pub kind: LexErrorKind,
}

/// Why no token could be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LexErrorKind {
    /// No rule matches.
    #[error("no token begins here")]
    NoToken,
    /// A line is indented less than its block, and unlike any block around that.
    #[error("this line's indentation matches no enclosing block")]
    Indentation,
    /// A rule pops a mode where none was pushed.
    #[error("this token leaves a mode that was not entered")]
    NoModeToReturnTo,
    /// The lexer gave up, as a recursive spelling reads the text in too many ways.
    #[error("a token's spelling is too ambiguous to follow")]
    TooAmbiguous,
}

/// The tokens of one text. As an iterator it lets every token compete, and ends after an error.
#[derive(Debug)]
pub struct Scanner<'a> {
    matcher: Matcher<'a>,
    text: &'a [u8],
    place: Checkpoint<'a>,
}

/// A place between tokens, to which the [`Scanner`] that gave it can go back.
#[derive(Clone, Debug)]
pub struct Checkpoint<'a> {
    at: usize,
    modes: ModeStack,
    lines: Option<Lines<'a>>,
    /// Where the last `NEWLINE` ended. Blocks end there, not after the comments that follow.
    line_end: usize,
    /// The `EOF` token, until it is read.
    end: Option<Terminal>,
    /// How many lexemes in a row have had no text.
    empty_lexemes: usize,
    /// Where a token was last inserted. No place gets two.
    inserted_at: Option<usize>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(lexer: &'a Lexer, text: &'a str) -> Self {
        Self::with_matcher(Matcher::new(lexer), text)
    }

    pub(super) fn with_matcher(mut matcher: Matcher<'a>, text: &'a str) -> Self {
        matcher.forget_text();
        let (text, end) = (text.as_bytes(), matcher.lexer.end());
        let mut lines = matcher.lexer.layout().map(|(layout, tokens)| Lines::new(layout, tokens));
        let at = lines.as_mut().map_or(0, |lines| lines.begin_line(text));
        let modes = ModeStack::INITIAL;
        let place =
            Checkpoint { at, modes, lines, line_end: 0, end, empty_lexemes: 0, inserted_at: None };
        Self { matcher, text, place }
    }

    /// The next token, or `None` at the end of the text, where only the tokens `allowed` compete.
    /// A layout token, or a keyword that blocks a name, is returned even if it is not allowed.
    ///
    /// # Errors
    /// If no token can be read. What was skipped before the fault stays skipped.
    pub fn next_among(&mut self, allowed: &RangeSet) -> Result<Option<Token>, LexError> {
        let mut bits = FixedBitSet::with_capacity(self.matcher.lexer.token_count());
        let count = bits.len();
        bits.extend(allowed.iter().map(|t| t as usize).take_while(|&t| t < count));
        let context = self.context(&bits);
        self.next_in(context)
    }

    /// How many bytes have been read.
    pub fn offset(&self) -> usize {
        self.place.at
    }

    /// The present place.
    pub fn checkpoint(&self) -> Checkpoint<'a> {
        self.place.clone()
    }

    /// Goes back, or forward, to a place where this scanner has been.
    pub fn restore(&mut self, checkpoint: Checkpoint<'a>) {
        self.place = checkpoint;
    }

    /// Gives `emit` the next `count` tokens, or as many as there are. Every token competes.
    #[inline]
    pub(crate) fn read(
        &mut self,
        mut count: usize,
        mut emit: impl FnMut(Token),
    ) -> Result<(), LexError> {
        let (lexer, text) = (self.matcher.lexer, self.text);
        while count > 0 {
            if lexer.0.is_plain
                && let Ok(start) =
                    self.matcher.start(StartCondition::All(self.place.modes.top, ContextId::ANY))
            {
                // The short way, for as long as a match is all that there is to a token.
                let (dfa, rules, mut at) = (&self.matcher.cache.dfa, lexer.rules(), self.place.at);
                while count > 1
                    && let Some(Match { rule, end }) = dfa.longest_if_known(start, text, at)
                    && rules[rule].mode_changes.is_empty()
                    && rules[rule].action != Action::More
                {
                    if let Action::Emit(terminal) = rules[rule].action {
                        emit(Token { terminal, span: at..end });
                        count -= 1;
                    }
                    at = end;
                }
                if at > self.place.at {
                    (self.place.at, self.place.empty_lexemes) = (at, 0);
                }
            }
            let Some(token) = self.next_in(ContextId::ANY)? else { break };
            emit(token);
            count -= 1;
        }
        Ok(())
    }

    pub(crate) fn context(&mut self, allowed: &FixedBitSet) -> ContextId {
        self.matcher.context(allowed)
    }

    #[inline]
    pub(crate) fn next_in(&mut self, mut context: ContextId) -> Result<Option<Token>, LexError> {
        let Self { matcher, text, place } = self;
        let (entry, given) = (place.at, context);
        while place.at < text.len() {
            let start = place.at;
            if place.lines.is_some()
                && let Some(length) = line_break(&text[start..])
            {
                match place.pass_line_break(text, length) {
                    None => continue,
                    newline => return Ok(newline),
                }
            }
            if start > entry {
                context = matcher.after_skip(context);
            }
            let fault = |kind| LexError { offset: start, kind };
            let lexeme = matcher.lexeme(text, start, place.modes, context);
            // The parser may take other tokens once it has seen the blocks open or close.
            if let Some(lines) = &mut place.lines
                && !lexeme.is_ok_and(|lexeme| lexeme.terminal.is_none())
                && let Some(terminal) = lines.block_token(&text[..start]).map_err(fault)?
            {
                let at = if Some(terminal) == lines.tokens.dedent { place.line_end } else { start };
                return Ok(Some(Token { terminal, span: at..at }));
            }
            if let Some(&Insertion { terminal, ref closers }) = matcher.lexer.inserted()
                && !lexeme.is_ok_and(|lexeme| {
                    lexeme.terminal.is_none_or(|t| matcher.can_come(context, t))
                })
                && matcher.can_come(given, terminal)
                && (text[entry..start].contains(&b'\n')
                    || matcher
                        .lexeme(text, start, place.modes, ContextId::ANY)
                        .is_ok_and(|next| next.terminal.is_some_and(|t| closers.contains(&t))))
                && place.inserted_at.replace(start) != Some(start)
            {
                return Ok(Some(Token { terminal, span: start..start }));
            }
            let lexeme = lexeme.map_err(fault)?;
            place.empty_lexemes = if lexeme.end == start { place.empty_lexemes + 1 } else { 0 };
            if place.empty_lexemes > MAX_EMPTY_MATCHES {
                return Err(fault(LexErrorKind::NoToken));
            }
            (place.at, place.modes) = (lexeme.end, lexeme.modes);
            if let Some(terminal) = lexeme.terminal {
                place.lines.iter_mut().for_each(|lines| lines.pass(matcher.lexer.base(terminal)));
                return Ok(Some(Token { terminal, span: start..lexeme.end }));
            }
        }
        if let Some((&Insertion { terminal, .. }, end)) = matcher.lexer.inserted().zip(place.end)
            && !matcher.can_come(given, end)
            && matcher.can_come(given, terminal)
            && place.inserted_at.replace(place.at) != Some(place.at)
        {
            return Ok(Some(Token { terminal, span: place.at..place.at }));
        }
        Ok(place.closing_token())
    }
}

impl Checkpoint<'_> {
    fn pass_line_break(&mut self, text: &[u8], length: usize) -> Option<Token> {
        let span = self.at..self.at + length;
        self.at = span.end;
        let lines = self.lines.as_mut().filter(|lines| !lines.is_in_brackets())?;
        let newline = lines.has_token.then_some(Token { terminal: lines.tokens.newline, span });
        if newline.is_some() {
            self.line_end = self.at;
        }
        self.at += lines.begin_line(&text[self.at..]);
        newline
    }

    fn closing_token(&mut self) -> Option<Token> {
        if self.lines.as_ref().is_some_and(|lines| lines.has_token) {
            self.line_end = self.at;
        }
        let (terminal, at) = match self.lines.as_mut().and_then(Lines::closing_token) {
            Some(terminal) => (terminal, self.line_end),
            None => (self.end.take()?, self.at),
        };
        Some(Token { terminal, span: at..at })
    }
}

impl Iterator for Scanner<'_> {
    type Item = Result<Token, LexError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let next = self.next_in(ContextId::ANY);
        if next.is_err() {
            (self.place.at, self.place.lines, self.place.end) = (self.text.len(), None, None);
        }
        next.transpose()
    }
}
