//! What can come after some dotted rules: as terminals, and in the words of the grammar.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use super::tables::{AfterDot, EarleyTables, SlotId};
use crate::grammar::{Class, Nonterminal, Symbol};
use crate::parse::rejection::describe_class;
use crate::quoting::{Quoted, printable};
use crate::ranges::RangeSet;
use crate::terminals::TerminalKind;

impl EarleyTables {
    /// Exactly the terminals that can begin the symbol after one of `slots`.
    pub(super) fn first_terminals(&self, slots: &[SlotId]) -> RangeSet {
        let corners = self.corners_under(slots, |_| true);
        let classes = corners.into_iter().filter_map(|slot| match self.slots[slot].next {
            AfterDot::Class(class) => Some(self.classes[class.index()].ranges()),
            _ => None,
        });
        RangeSet::from_ranges(classes.flatten())
    }

    /// What a person would say can come after `slots`: rules by their names, and the
    /// literals that begin none of those. White space is left out, unless nothing else can come.
    pub(super) fn first_names(&self, slots: &[SlotId]) -> Vec<String> {
        let grammar = &self.grammar;
        let is_helper = |n: Nonterminal| grammar.operator(n).is_some();
        let white: RangeSet = " \t\r\n".chars().collect();
        let has_white =
            matches!(grammar.terminals().kind(), TerminalKind::Chars | TerminalKind::Bytes);
        let (corners, mut names, mut white_names) =
            (self.corners_under(slots, is_helper), IndexSet::new(), IndexSet::new());
        let rule_after = |slot: SlotId| match self.slots[slot].next {
            AfterDot::Nonterminal(n) | AfterDot::Nullable(n) if !is_helper(n) => Some(n),
            _ => None,
        };
        let ruled: Vec<SlotId> =
            corners.iter().copied().filter(|&s| rule_after(s).is_some()).collect();
        let begins_rule = self.first_terminals(&ruled);
        for slot in corners {
            let named = match (rule_after(slot), self.slots[slot].next) {
                (Some(rule), _) => vec![printable(grammar.name(rule))],
                (_, AfterDot::Class(class))
                    if !self.classes[class.index()].is_subset(&begins_rule) =>
                {
                    self.describe(slot, class)
                }
                _ => continue,
            };
            let is_white = has_white && self.first_terminals(&[slot]).is_subset(&white);
            if is_white { &mut white_names } else { &mut names }.extend(named);
        }
        if names.is_empty() { white_names } else { names }.into_iter().collect()
    }

    /// For a contextual lexer: the tokens that can begin each nonterminal and, after those, the
    /// tokens of each class. They are as the grammar wrote them, without other readings.
    pub(super) fn token_sets(&self) -> Vec<FixedBitSet> {
        let Some(lexer) = self.grammar.terminals().lexer().filter(|lexer| lexer.is_contextual())
        else {
            return Vec::new();
        };
        let to_bits = |set: &RangeSet| {
            let mut bits = FixedBitSet::with_capacity(lexer.token_count());
            bits.extend(set.iter().map(|terminal| terminal as usize));
            bits
        };
        self.grammar.first().iter().chain(self.grammar.classes()).map(to_bits).collect()
    }

    /// Adds to `allowed` the tokens that can begin the symbol after `slot`.
    #[inline]
    pub(super) fn allow_first_tokens(&self, slot: SlotId, allowed: &mut FixedBitSet) {
        let index = match self.slots[slot].next {
            AfterDot::End => return,
            AfterDot::Nonterminal(n) | AfterDot::Nullable(n) => n.index(),
            AfterDot::Class(class) => self.goal.index() + class.index(),
        };
        allowed.union_with(&self.token_sets[index]);
    }

    /// `slots`, and the slots that begin the nonterminals after them for which `is_entered` holds,
    /// in the order of the grammar.
    fn corners_under(
        &self,
        slots: &[SlotId],
        is_entered: impl Fn(Nonterminal) -> bool,
    ) -> Vec<SlotId> {
        let (mut found, mut next) = (slots.to_vec(), 0);
        let mut is_seen = FixedBitSet::with_capacity(self.corners.len());
        while let Some(&slot) = found.get(next) {
            if let AfterDot::Nonterminal(n) | AfterDot::Nullable(n) = self.slots[slot].next
                && is_entered(n)
                && !is_seen.put(n.index())
            {
                found.extend(&self.corners[n.index()]);
            }
            next += 1;
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The class after `slot`, or the whole word if it begins one that is spelled out.
    fn describe(&self, slot: SlotId, class: Class) -> Vec<String> {
        let (grammar, place) = (&self.grammar, self.dotted_rules[slot]);
        let letter = |symbol: &Symbol| match (*symbol, grammar.terminals().kind()) {
            (Symbol::Class(class), TerminalKind::Chars) => {
                char::from_u32(grammar.class(class).as_single()?).filter(|c| c.is_alphanumeric())
            }
            _ => None,
        };
        let rest = &grammar.rules()[place.rule.index()].body[place.dot as usize..];
        let word: String = rest.iter().map_while(letter).collect();
        if word.chars().count() > 1 {
            return vec![Quoted(&word).to_string()];
        }
        describe_class(grammar.terminals(), grammar.class(class))
    }
}
