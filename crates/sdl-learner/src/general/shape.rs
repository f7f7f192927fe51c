//! What the literals of a rule say about its slots: which are enclosed, and which belong to a list.
//!
//! Nothing here asks the oracle. The priors of the learner are stated in these terms.

use super::ids::{Member, SlotId};
use super::rules::{Part, SlotGrammar};
use super::vocabulary::{Separator, TerminalInfo};

impl SlotGrammar {
    /// Whether `slot` has a literal on each side. Nothing outside it can then bind to a part of
    /// its member, so whatever passes there is a phrase.
    pub(super) fn is_enclosed(&self, slot: SlotId) -> bool {
        let is_literal = |other: SlotId| !self[other].is_open;
        let is_between =
            |three: &[SlotId]| three[1] == slot && is_literal(three[0]) && is_literal(three[2]);
        self[slot].owner.is_none_or(|rule| match self[rule].slots[..] {
            [line, end] if line == slot && self.is_separator(end, Separator::LineEnd) => {
                self.is_enclosed(self[rule].origin)
            }
            [first, second]
                if self[first].is_open && self[second].is_open && self.ends_line(first) =>
            {
                self.is_enclosed(self[rule].origin)
            }
            ref slots => slots.windows(3).any(is_between) || self.is_in_brackets(slot),
        })
    }

    /// Whether the default of `slot` ends with a line.
    fn ends_line(&self, slot: SlotId) -> bool {
        self.kernel(self[slot].default)
            .last()
            .map(|&last| self.vocabulary.entry(last))
            .is_some_and(TerminalInfo::ends_line)
    }

    /// Whether `slot` is all that stands between two brackets, or a part of the list that does.
    pub(super) fn is_in_brackets(&self, slot: SlotId) -> bool {
        let Some(rule) = self[slot].owner else { return false };
        let is_bracket = |other| self.literal(other).is_some_and(|entry| entry.bracket.is_some());
        let angles = self.vocabulary.angles.map(|angles| angles.map(Member::token));
        let is_between = |three: &[SlotId]| {
            let sides = [three[0], three[2]];
            three[1] == slot
                && (sides.into_iter().all(is_bracket)
                    || angles == Some(sides.map(|side| self[side].default)))
        };
        match self.as_list(self.member_of(rule)) {
            Some([_, mark, _]) => {
                let is_program = self[rule].origin == SlotId::START
                    && self.is_separator(mark, Separator::Semicolon);
                self[slot].is_open && (is_program || self.is_in_brackets(self[rule].origin))
            }
            None => self[rule].slots.windows(3).any(is_between),
        }
    }

    /// The literal that `slot` was made for, unless it is open.
    pub(super) fn literal(&self, slot: SlotId) -> Option<&TerminalInfo> {
        let terminal = self.as_token(self[slot].default).filter(|_| !self[slot].is_open)?;
        Some(self.vocabulary.entry(terminal))
    }

    pub(super) fn is_keyword(&self, part: &Part) -> bool {
        matches!(*part, Part::Literal(terminal) if self.vocabulary.is_keyword(terminal))
    }

    fn is_separator(&self, slot: SlotId, separator: Separator) -> bool {
        self.literal(slot).is_some_and(|entry| entry.separator == Some(separator))
    }

    /// Whether two members are rules with the same literals in the same places.
    pub(super) fn have_one_shape(&self, a: Member, b: Member) -> bool {
        let part = |&slot: &SlotId| Some(self[slot].default).filter(|_| !self[slot].is_open);
        let [a, b] = [a, b].map(|member| self.slots_of(member));
        !a.is_empty() && a.iter().map(part).eq(b.iter().map(part))
    }

    /// The slots of the first item, the comma and the rest, if `member` is a list.
    pub(super) fn as_list(&self, member: Member) -> Option<[SlotId; 3]> {
        let slots = <[SlotId; 3]>::try_from(self.slots_of(member)).ok()?;
        let [item, comma, rest] = slots;
        let separates =
            [Separator::Comma, Separator::Semicolon].map(|s| self.is_separator(comma, s));
        (self[item].is_open && separates.contains(&true) && self[rest].is_open).then_some(slots)
    }

    /// Whether `member` can be a part of the list that `slot` belongs to, if both are lists.
    pub(super) fn nests_in_list(&self, slot: SlotId, member: Member) -> Option<bool> {
        let ([item, outer, _], [_, inner, _]) = (self.list_around(slot)?, self.as_list(member)?);
        let (outer, inner) = (self.literal(outer)?.separator, self.literal(inner)?.separator);
        Some(inner < outer || (inner == outer && slot != item))
    }

    /// The slots of the list that `slot` belongs to, if it belongs to one.
    pub(super) fn list_around(&self, slot: SlotId) -> Option<[SlotId; 3]> {
        self.as_list(self.member_of(self[slot].owner?))
    }

    /// Whether every slot of `member` holds a literal, as is so of a token.
    pub(super) fn is_literal(&self, member: Member) -> bool {
        self.slots_of(member).iter().all(|&slot| !self[slot].is_open)
    }
}
