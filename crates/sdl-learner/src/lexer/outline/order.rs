//! Which rows of tokens keep their meaning when they are spelt out.
//!
//! Unquoted text swallows what follows it. The oracle would accept `TEXT "[" "]"`, but only as one
//! longer text, and the rules must not learn from that.

use cfg_core::Terminal;
use rustc_hash::{FxHashMap, FxHashSet};

use super::text::TextKind;
use crate::general::Bracket;
use crate::lexer::lexicon::{Form, Lexicon};

/// What is known of which tokens of an outline can follow which.
#[derive(Clone, Debug, Default)]
pub(in crate::lexer) struct TokenOrder {
    pub(super) kinds: FxHashMap<Terminal, TextKind>,
    /// The marks that the seeds have after a phrase on its line.
    pub(super) stops: FxHashSet<Terminal>,
    /// The marks that a verbatim block follows.
    pub(super) block_marks: FxHashSet<Terminal>,
    /// The marks that are text unless they are a whole line without indentation, as `---` is.
    pub(super) rulers: FxHashSet<Terminal>,
    pub(super) can_begin_indented: bool,
    /// An empty comment, after which the next line cannot be read as a continuation.
    pub(super) line_terminator: String,
}

impl TokenOrder {
    pub(in crate::lexer) fn admits(&self, word: &[Terminal], lexicon: &Lexicon) -> bool {
        let (mut level, mut depth, mut is_same_line) = (0, 0, false);
        // The last token with a text, and the level of the verbatim block that is open.
        let (mut last, mut block) = (None, None);
        for &terminal in word {
            let form = &lexicon.token(terminal).form;
            match form {
                Form::Newline => is_same_line = false,
                Form::Indent if last.is_none() && !self.can_begin_indented => return false,
                Form::Indent => level += 1,
                Form::Dedent => (level, block) = (level - 1, block.filter(|&own| own < level)),
                _ => {
                    if !is_same_line && last.is_some_and(|last| self.block_marks.contains(&last)) {
                        block = Some(level);
                    }
                    let before = last.filter(|_| is_same_line);
                    let ends_item = matches!(lexicon.bracket(terminal), Some(Bracket::Close(_)))
                        || form.literal() == Some(",");
                    let can_follow = match before.and_then(|before| self.kinds.get(&before)) {
                        Some(TextKind::Item) => ends_item || self.stops.contains(&terminal),
                        Some(TextKind::Phrase) => self.stops.contains(&terminal),
                        Some(_) => false,
                        // A key may be missing, but no real input is like that.
                        None if self.stops.contains(&terminal) => before.is_some_and(|before| {
                            matches!(lexicon.token(before).form, Form::Value(_))
                        }),
                        None => before.is_none_or(|before| !self.rulers.contains(&before)),
                    };
                    let is_in_place = match self.kinds.get(&terminal) {
                        Some(TextKind::Verbatim) => block.is_some(),
                        Some(TextKind::Item) => depth > 0,
                        _ if self.rulers.contains(&terminal) => {
                            level == 0 && !is_same_line && block.is_none()
                        }
                        _ if self.block_marks.contains(&terminal) => block.is_none() && depth == 0,
                        _ => block.is_none() && (depth > 0 || !ends_item),
                    };
                    if !(can_follow && is_in_place) {
                        return false;
                    }
                    depth += lexicon.nesting(terminal);
                    (last, is_same_line) = (Some(terminal), true);
                }
            }
        }
        last.is_none_or(|last| !self.block_marks.contains(&last))
    }

    /// What ends a line that `rest` follows.
    pub(in crate::lexer) fn line_end(&self, rest: &[Terminal], lexicon: &Lexicon) -> &str {
        let next = rest.iter().find(|&&terminal| !lexicon.token(terminal).form.is_layout());
        match next.map(|next| self.kinds.get(next)) {
            Some(Some(TextKind::Continuation)) | None => "",
            _ => &self.line_terminator,
        }
    }
}
