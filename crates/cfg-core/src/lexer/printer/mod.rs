//! From tokens to a text that is read as those tokens.
//!
//! Each token is noted with the modes and the context in which it will be read, and with any
//! skipped text that must come before it to change the mode. The [`separators`] are chosen at the
//! end.

mod separators;

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::Lexer;
use super::matcher::{ContextId, Lexeme, Matcher, ModeStack};
use super::rules::{Action, Mode, TokenKind};
use super::scanner::{Scanner, Token};
use crate::ranges::Terminal;

/// Where a [`Printer`] separates tokens, if the lexer skips anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spacing {
    /// Only where they would otherwise fuse.
    #[default]
    Tight,
    /// Wherever a space is skipped, except just inside brackets and before commas and semicolons.
    Spaced,
}

/// Takes tokens one at a time, following the lexer's modes, and then gives their text.
///
/// ```
/// use cfg_core::lexer::{Lexer, Spacing};
/// use cfg_core::Format;
///
/// let mut builder = Lexer::builder();
/// let (a, plus) = (builder.literal("a"), builder.literal("+"));
/// let name = builder.token("NAME", &Format::Ebnf.read("s ::= [a-z]+")?);
/// builder.skip("SPACE", &Format::Ebnf.read("s ::= ' '")?);
/// let lexer = builder.build()?;
///
/// let mut printer = lexer.printer().spacing(Spacing::Spaced);
/// assert!(!printer.fits(name, "a"));
/// [a, plus, name].into_iter().for_each(|token| printer.push_plain(token));
/// assert_eq!(printer.finish(), "a + b");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Printer<'l> {
    matcher: Matcher<'l>,
    spacing: Spacing,
    /// Every spelling and requested separator, end to end.
    texts: String,
    pieces: Vec<PrintedToken>,
    modes: ModeStack,
    /// The separator that was requested before the next piece.
    separator_before: Option<Range<usize>>,
    open_blocks: usize,
    is_at_line_start: bool,
}

/// A place among a printer's tokens, to which it can go back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrinterMark {
    pieces: usize,
    modes: ModeStack,
    open_blocks: usize,
    is_at_line_start: bool,
}

/// A token, or skipped text that must be there because it changes the mode.
#[derive(Clone, Debug)]
struct PrintedToken {
    terminal: Option<Terminal>,
    text: Range<usize>,
    /// The modes and the context in which it, and any separator before it, is read.
    modes: ModeStack,
    context: ContextId,
    separator_before: Option<Range<usize>>,
    /// If it begins a line, how many blocks it is in.
    depth: Option<usize>,
}

impl<'l> Printer<'l> {
    pub(super) fn new(lexer: &'l Lexer) -> Self {
        Self {
            matcher: Matcher::new(lexer),
            spacing: Spacing::default(),
            texts: String::new(),
            pieces: Vec::new(),
            modes: ModeStack::INITIAL,
            separator_before: None,
            open_blocks: 0,
            is_at_line_start: true,
        }
    }

    /// The same printer with other spacing.
    #[must_use]
    pub fn spacing(self, spacing: Spacing) -> Self {
        Self { spacing, ..self }
    }

    /// The mode in which the next token will be read.
    pub fn mode(&self) -> Mode {
        self.modes.top
    }

    /// Whether `text`, coming next and standing alone, is read as `terminal`. A soft keyword
    /// fits its other readings too.
    pub fn fits(&mut self, terminal: Terminal, text: &str) -> bool {
        let context = self.matcher.likely_context(terminal);
        self.is_supplied(terminal) || self.read_next_as(terminal, text, context).is_some()
    }

    /// Like [`fits`](Self::fits), where a parser can take the tokens `allowed`.
    pub(crate) fn fits_among(
        &mut self,
        allowed: &FixedBitSet,
        terminal: Terminal,
        text: &str,
    ) -> bool {
        let context = self.matcher.context(allowed);
        self.read_next_as(terminal, text, context).is_some()
    }

    /// Adds a token, whether or not it [fits](Self::fits). Layout tokens need no text.
    pub fn push(&mut self, terminal: Terminal, text: &str) {
        let context = self.matcher.likely_context(terminal);
        self.push_in(context, terminal, text);
    }

    /// Like [`push`](Self::push), where a parser can take the tokens `allowed`.
    pub(crate) fn push_among(&mut self, allowed: &FixedBitSet, terminal: Terminal, text: &str) {
        let context = self.matcher.context(allowed);
        self.push_in(context, terminal, text);
    }

    /// Adds a token in its plainest spelling, or as U+FFFD if it has none here.
    pub fn push_plain(&mut self, terminal: Terminal) {
        let text = self.plain(terminal);
        self.push(terminal, text.as_deref().unwrap_or("\u{FFFD}"));
    }

    /// A short text of ordinary characters for `terminal`, if it can come next.
    pub fn plain(&mut self, terminal: Terminal) -> Option<String> {
        if self.is_supplied(terminal) {
            return Some(String::new());
        }
        self.matcher.plain_token(terminal, self.mode()).or_else(|| {
            let mut switches = self.mode_switches().into_iter();
            switches.find_map(|(_, modes)| self.matcher.plain_token(terminal, modes.top))
        })
    }

    /// Asks for `text`, such as space or a comment, before the next token. It is printed only if
    /// the lexer skips it there.
    pub fn separate(&mut self, text: &str) {
        self.separator_before = Some(self.store(text));
    }

    pub(crate) fn mark(&self) -> PrinterMark {
        let &Self { modes, open_blocks, is_at_line_start, .. } = self;
        PrinterMark { pieces: self.pieces.len(), modes, open_blocks, is_at_line_start }
    }

    /// Takes back every token since `mark`.
    pub(crate) fn rewind(&mut self, mark: PrinterMark) {
        self.pieces.truncate(mark.pieces);
        (self.modes, self.separator_before) = (mark.modes, None);
        (self.open_blocks, self.is_at_line_start) = (mark.open_blocks, mark.is_at_line_start);
    }

    /// The text. Some sequences of tokens have none, and then this is read as other tokens.
    pub fn finish(mut self) -> String {
        self.assemble()
    }

    /// The text, if it is read as the tokens that were pushed.
    pub fn finish_checked(mut self) -> Option<String> {
        let (text, lexer) = (self.assemble(), self.matcher.lexer);
        let mut scanner = Scanner::with_matcher(self.matcher, &text);
        for piece in &self.pieces {
            let Some(terminal) = piece.terminal else { continue };
            let token = scanner.next_in(piece.context).ok()??;
            let is_same = is_read_as(lexer, Some(token.terminal), Some(terminal))
                && (lexer.kind(terminal).is_supplied()
                    || text[token.span] == self.texts[piece.text.clone()]);
            is_same.then_some(())?;
        }
        // The grammar may leave out the end and the last line's `NEWLINE`, which are supplied.
        let is_optional = |token: Token| {
            token.span.is_empty()
                && matches!(lexer.kind(token.terminal), TokenKind::End | TokenKind::Newline)
        };
        let is_over = scanner.all(|rest| rest.is_ok_and(is_optional));
        drop(scanner);
        is_over.then_some(text)
    }

    fn push_in(&mut self, context: ContextId, terminal: Terminal, mut text: &str) {
        let lexer = self.matcher.lexer;
        let kind = lexer.terminals().contains(&terminal).then(|| lexer.kind(terminal));
        let (mut depth, mut after) = (None, self.modes);
        match kind {
            Some(TokenKind::Newline) => (text, self.is_at_line_start) = ("\n", true),
            Some(TokenKind::Indent) => (text, self.open_blocks) = ("", self.open_blocks + 1),
            Some(TokenKind::Dedent) => {
                (text, self.open_blocks) = ("", self.open_blocks.saturating_sub(1));
            }
            Some(TokenKind::End) => text = "",
            _ => {
                // After a bullet, one space makes the column that the block's other lines have.
                let is_indent = |piece: &PrintedToken| {
                    piece.terminal.is_some_and(|t| {
                        lexer.layout().is_some_and(|(_, own)| own.indent == Some(t))
                    })
                };
                if !self.is_at_line_start && self.pieces.last().is_some_and(is_indent) {
                    self.separate(" ");
                }
                depth = std::mem::take(&mut self.is_at_line_start).then_some(self.open_blocks);
                if let Some((switch, modes)) = self.read_next_as(terminal, text, context) {
                    if let Some((skipped, between)) = switch {
                        self.add(None, &skipped, context, depth.take());
                        self.modes = between;
                    }
                    after = modes;
                }
            }
        }
        self.add(Some(terminal), text, context, depth);
        self.modes = after;
    }

    fn add(
        &mut self,
        terminal: Option<Terminal>,
        text: &str,
        context: ContextId,
        depth: Option<usize>,
    ) {
        let (text, separator_before) = (self.store(text), self.separator_before.take());
        self.pieces.push(PrintedToken {
            terminal,
            text,
            modes: self.modes,
            context,
            separator_before,
            depth,
        });
    }

    fn store(&mut self, text: &str) -> Range<usize> {
        self.texts += text;
        self.texts.len() - text.len()..self.texts.len()
    }

    fn is_supplied(&self, terminal: Terminal) -> bool {
        let lexer = self.matcher.lexer;
        lexer.terminals().contains(&terminal) && lexer.kind(terminal).is_supplied()
    }

    /// If `text` can be read next as `terminal`: the switch of mode needed, and the modes after.
    fn read_next_as(
        &mut self,
        terminal: Terminal,
        text: &str,
        context: ContextId,
    ) -> Option<(Option<ModeSwitch>, ModeStack)> {
        let context = self.context_alone(Some(terminal), context);
        let alone = |printer: &mut Self, modes| {
            let found = printer.read(text.as_bytes(), modes, context)?;
            let is_right = is_read_as(printer.matcher.lexer, found.terminal, Some(terminal));
            (is_right && found.end == text.len()).then_some(found.modes)
        };
        alone(self, self.modes).map(|after| (None, after)).or_else(|| {
            let mut switches = self.mode_switches().into_iter();
            switches.find_map(|switch| alone(self, switch.1).map(|after| (Some(switch), after)))
        })
    }

    /// `context` as it is for `terminal` if a separator is put wherever one is needed.
    fn context_alone(&mut self, terminal: Option<Terminal>, context: ContextId) -> ContextId {
        let is_immediate = terminal.is_some_and(|t| self.matcher.lexer.base(t) != t);
        if is_immediate { context } else { self.matcher.after_skip(context) }
    }

    fn read(&mut self, text: &[u8], modes: ModeStack, context: ContextId) -> Option<Lexeme> {
        self.matcher.forget_text();
        self.matcher.lexeme(text, 0, modes, context).ok()
    }

    /// Each text that is skipped here and changes the mode.
    fn mode_switches(&mut self) -> Vec<ModeSwitch> {
        let (modes, mut switches) = (self.modes, Vec::new());
        for (index, rule) in self.matcher.lexer.rules().iter().enumerate() {
            if rule.action == Action::Skip
                && !rule.mode_changes.is_empty()
                && rule.modes.contains(&modes.top)
            {
                let mut changes = rule.mode_changes.iter();
                let after = changes.try_fold(modes, |at, &change| self.matcher.change(at, change));
                let text = self.matcher.plain_match(index, modes.top, ContextId::ANY);
                switches.extend(after.map(|after| (text.unwrap_or_default(), after)));
            }
        }
        switches
    }
}

/// Skipped text, and the modes that it leads to.
type ModeSwitch = (String, ModeStack);

fn is_read_as(lexer: &Lexer, found: Option<Terminal>, wanted: Option<Terminal>) -> bool {
    found == wanted || found.zip(wanted).is_some_and(|(f, w)| lexer.other_readings(f).contains(&w))
}
