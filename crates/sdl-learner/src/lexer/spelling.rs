//! How a word of tokens is spelt for the oracle.
//!
//! A word is in the language of tokens if it is well-formed and the oracle accepts its spelling.
//! Each value in it is spelt differently from the others, so that no two keys clash by accident.

use cfg_core::Terminal;

use super::lexicon::{Form, Lexicon};
use super::pattern::Stem;
use crate::error::Error;
use crate::general::Bracket;
use crate::session::Session;
use crate::word::Word;

const INDENT: &str = "  ";

impl Lexicon {
    /// The letters of `word` for the oracle, unless a lexer would read other tokens from them.
    pub(crate) fn spell(&self, word: &[Terminal]) -> Option<Word> {
        let unfixed = || Word::from_iter(word.iter().map(|&terminal| self.unfixed(terminal)));
        let is_in_order = self.order.as_ref().is_none_or(|order| order.admits(&unfixed(), self));
        (is_in_order && self.keeps_text_apart(word)).then_some(())?;
        let guarded = self.guarded(word)?;
        let mut letters = Word::with_capacity(4 * word.len());
        let mut push = |text: &str| letters.extend(text.chars().map(Terminal::from));
        let (mut values, mut blocks, mut depth) = (0, 0_usize, 0);
        // Whether the line's indentation is still to be written.
        let mut is_at_margin = true;
        let mut previous: Option<Terminal> = None;
        for (at, &terminal) in word.iter().enumerate() {
            let (token, before) = (self.token(terminal), previous.map(|p| &self.token(p).form));
            let is_line_start = before.is_none_or(Form::is_layout);
            let is_after_bullet = previous.is_some_and(|previous| self.is_bullet(previous));
            match (&token.form, before) {
                (Form::Newline, _) if !is_line_start && depth == 0 => {
                    push(self.order.as_ref().map_or("", |order| order.line_end(&word[at..], self)));
                    push("\n");
                    is_at_margin = true;
                }
                (Form::Indent, Some(Form::Newline)) => blocks += 1,
                (Form::Indent, _) if is_after_bullet || (at == 0 && self.order.is_some()) => {
                    blocks += 1
                }
                (Form::Dedent, Some(Form::Newline | Form::Dedent)) => {
                    blocks = blocks.checked_sub(1)?
                }
                (Form::Newline | Form::Indent | Form::Dedent, _) => return None,
                _ if is_after_bullet || (self.is_bullet(terminal) && !is_line_start) => {
                    return None;
                }
                (form, _) => {
                    if token.is_immediate {
                        self.can_touch(previous?, terminal).then_some(())?;
                    } else if std::mem::take(&mut is_at_margin) {
                        (0..blocks).for_each(|_| push(INDENT));
                    } else if !self.are_unspaced(previous?, terminal) {
                        push(" ");
                    }
                    match *form {
                        Form::Literal(ref text) => push(text),
                        Form::FixedName(class) => push(self.class(class).examples.last()?),
                        Form::Value(class) => {
                            push(self.example(class, values));
                            values += 1;
                        }
                        _ => {}
                    }
                }
            }
            if guarded.contains(&at) {
                push(self.spacing.guard.as_deref()?);
            }
            depth = (depth + self.nesting(terminal)).max(0);
            previous = Some(terminal);
        }
        let ends_line = previous.is_none_or(|last| self.token(last).form.is_layout());
        let is_comment = |open: &str| {
            open.chars().map(Terminal::from).eq(letters.iter().copied().take(open.len()))
        };
        self.shebang.is_none_or(|open| !is_comment(open)).then_some(())?;
        (blocks == 0 && (ends_line || self.spacing.lines.is_none())).then_some(letters)
    }

    /// Whether `word` is well-formed, and the oracle accepts its spelling.
    pub(super) fn passes(&self, word: &[Terminal], session: &mut Session) -> Result<bool, Error> {
        self.spell(word).map_or(Ok(false), |text| session.ask(&text))
    }

    /// Whether two tokens of an outline get no space, as in a sample. It can matter there.
    fn are_unspaced(&self, previous: Terminal, next: Terminal) -> bool {
        let is_one_of =
            |terminal, marks: &[&str]| marks.iter().any(|mark| self.is_literal(terminal, mark));
        self.order.is_some()
            && (is_one_of(previous, &["[", "{"]) || is_one_of(next, &["]", "}", ","]))
    }

    /// Whether the immediate token `next` is known not to fuse with `previous`. A bracket cannot
    /// fuse with a name, so it may follow any.
    fn can_touch(&self, previous: Terminal, next: Terminal) -> bool {
        let is_name = self.is_value(previous, Stem::Name);
        let is_bracket = self.token(next).form.literal().and_then(Bracket::of).is_some();
        (is_name && is_bracket)
            || self.attachments.contains(&(self.unfixed(previous), self.unfixed(next)))
    }

    /// Whether `word` has free text only where it can stand, and no code inside it.
    fn keeps_text_apart(&self, word: &[Terminal]) -> bool {
        let Some(free) = &self.text else { return true };
        let step = |is_in_text: bool, &terminal: &Terminal| {
            let form = &self.token(terminal).form;
            // A delimited region can interrupt free text, as a comment can.
            let is_section = self.is_value(terminal, Stem::Section);
            let stays = terminal == free.terminal || is_section;
            let fits = match is_in_text {
                true => stays || form.is_layout() || free.before.contains(&terminal),
                false => terminal != free.terminal,
            };
            fits.then(|| (is_in_text && stays) || free.after.contains(&terminal))
        };
        word.iter().try_fold(free.is_at_start, step).is_some()
    }
}
