//! Line breaks and indentation as tokens: the off-side rule, as the Python reference gives it.

use super::scanner::LexErrorKind;
use crate::ranges::Terminal;

/// How line breaks count.
///
/// A line break (LF or CRLF) between tokens is a `NEWLINE`, unless it is inside brackets or its
/// line has no token. A last line without a break gets one too, which a parser drops if it cannot
/// come, so that a rule for part of a line can be the start symbol.
/// A comment or a line continuation
/// can swallow a break; plain white space cannot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// Whether a line that is indented more than the last begins with an `INDENT`, and one that
    /// is indented less with a `DEDENT` for each block that it closes. Tabs stop every 8 columns.
    pub indentation: bool,
    /// The pairs of opening and closing tokens between which line breaks are skipped.
    pub brackets: Vec<(Terminal, Terminal)>,
    /// Tokens of one character, such as the `-` of YAML. If one begins a line, or follows one that
    /// does, the next token on that line begins with an `INDENT`, and its column is the block's.
    pub bullets: Vec<Terminal>,
}

impl Layout {
    /// A layout with significant line breaks only.
    pub fn lines() -> Self {
        Self::default()
    }

    /// A layout with significant line breaks and indentation.
    pub fn indented() -> Self {
        Self { indentation: true, ..Self::default() }
    }

    /// The same layout with these brackets.
    #[must_use]
    pub fn with_brackets(self, brackets: impl IntoIterator<Item = (Terminal, Terminal)>) -> Self {
        Self { brackets: brackets.into_iter().collect(), ..self }
    }

    /// The same layout with these bullets, which count only with indentation.
    #[must_use]
    pub fn with_bullets(self, bullets: impl IntoIterator<Item = Terminal>) -> Self {
        Self { bullets: bullets.into_iter().collect(), ..self }
    }
}

/// The tokens that a [`Layout`] supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutTokens {
    /// `NEWLINE`.
    pub newline: Terminal,
    /// `INDENT`, if indentation counts.
    pub indent: Option<Terminal>,
    /// `DEDENT`, if indentation counts.
    pub dedent: Option<Terminal>,
}

/// A token that the text may leave out, as JavaScript may a semicolon.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Insertion {
    /// The token that is supplied.
    pub terminal: Terminal,
    /// The tokens before which that needs no line break.
    pub closers: Vec<Terminal>,
}

/// As in Python.
const TAB_STOP: usize = 8;

/// The length of the line break that `text` begins with.
pub(super) fn line_break(text: &[u8]) -> Option<usize> {
    match text {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    }
}

/// The column after `text`, which begins at `column` and has no line break.
fn column_after(column: usize, text: &[u8]) -> usize {
    let step = |column: usize, &byte| match byte {
        b'\t' => (column / TAB_STOP + 1) * TAB_STOP,
        // These bytes continue a character.
        0x80..0xC0 => column,
        _ => column + 1,
    };
    text.iter().fold(column, step)
}

/// Where a scanner stands among lines, blocks and brackets.
#[derive(Clone, Debug)]
pub(super) struct Lines<'l> {
    layout: &'l Layout,
    pub(super) tokens: LayoutTokens,
    /// The columns of the open blocks, which increase. The outermost, 0, is left out.
    blocks: Vec<usize>,
    open_brackets: usize,
    /// The indentation of the logical line in hand.
    column: usize,
    /// Whether that line has had a token.
    pub(super) has_token: bool,
    /// Whether all of its tokens have been bullets.
    has_only_bullets: bool,
    /// Whether the last of them has yet to open its block.
    is_after_bullet: bool,
    /// The offset and the column of the last block that a bullet opened. The next is measured from
    /// there, so a line of many bullets is read once.
    last_bullet_block: (usize, usize),
}

impl<'l> Lines<'l> {
    pub(super) fn new(layout: &'l Layout, tokens: LayoutTokens) -> Self {
        let (blocks, open_brackets, column, has_token, is_after_bullet) = Default::default();
        Self {
            layout,
            tokens,
            blocks,
            open_brackets,
            column,
            has_token,
            has_only_bullets: true,
            is_after_bullet,
            last_bullet_block: (0, 0),
        }
    }

    /// Measures the indentation of a logical line that begins with `text`, and returns its length.
    pub(super) fn begin_line(&mut self, text: &[u8]) -> usize {
        (self.has_token, self.column) = (false, 0);
        (self.has_only_bullets, self.is_after_bullet) = (true, false);
        if !self.layout.indentation {
            return 0;
        }
        let length = text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        self.column = column_after(0, &text[..length]);
        length
    }

    pub(super) fn is_in_brackets(&self) -> bool {
        self.open_brackets > 0
    }

    /// The next `INDENT` or `DEDENT` that must precede the token after the text `before`.
    pub(super) fn block_token(&mut self, before: &[u8]) -> Result<Option<Terminal>, LexErrorKind> {
        if std::mem::take(&mut self.is_after_bullet) {
            let (offset, column) = self.last_bullet_block;
            let column = match before[offset..].iter().rposition(|&byte| byte == b'\n') {
                Some(line_break) => column_after(0, &before[offset + line_break + 1..]),
                None => column_after(column, &before[offset..]),
            };
            self.last_bullet_block = (before.len(), column);
            self.blocks.push(column);
            return Ok(self.tokens.indent);
        }
        let innermost = |blocks: &[usize]| blocks.last().copied().unwrap_or(0);
        if self.has_token || self.column == innermost(&self.blocks) {
            return Ok(None);
        } else if self.column > innermost(&self.blocks) {
            self.blocks.push(self.column);
            return Ok(self.tokens.indent);
        }
        self.blocks.pop();
        if self.column > innermost(&self.blocks) {
            return Err(LexErrorKind::Indentation);
        }
        Ok(self.tokens.dedent)
    }

    /// Notes a token that has been read.
    pub(super) fn pass(&mut self, terminal: Terminal) {
        self.has_token = true;
        self.has_only_bullets &= self.layout.indentation && self.layout.bullets.contains(&terminal);
        self.is_after_bullet = self.has_only_bullets;
        for &(open, close) in &self.layout.brackets {
            if terminal == close && self.open_brackets > 0 {
                return self.open_brackets -= 1;
            } else if terminal == open {
                return self.open_brackets += 1;
            }
        }
    }

    /// The next token that the end of the input supplies.
    pub(super) fn closing_token(&mut self) -> Option<Terminal> {
        if std::mem::take(&mut self.has_token) {
            return Some(self.tokens.newline);
        }
        self.blocks.pop().and(self.tokens.dedent)
    }
}
