//! How much a positive counterexample is worth.
//!
//! A real parser accepts endless oddities, such as `[*a * b]`, and rules for them cost lines and
//! queries and match no real input. So what a repair may cost depends on who asks for it.

use cfg_core::Terminal;
use fixedbitset::FixedBitSet;

use super::cost::Cost;
use super::ids::{Member, SlotId};
use super::rules::SlotGrammar;

/// No slot of an expression or a type has more tokens than this, and those of field names have
/// more.
const MOST_CONSTANTS: usize = 20;

/// How new a positive counterexample is to the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Novelty {
    /// A seed needs it, whatever it costs.
    Seed,
    /// It has two neighbours that no sentence of the rules has, all values counting as alike.
    NewPair,
    /// Some sentence of the rules has each two of its neighbours.
    Familiar,
}

impl Novelty {
    /// The novelty of `word`, which is no part of a seed.
    pub(super) fn of(rules: &SlotGrammar, word: &[Terminal]) -> Self {
        let is_known = |pair: &[Terminal]| {
            let [ends, begins] = [PhraseEnd::Last, PhraseEnd::First];
            let (ends, begins) = (ends.slots(rules, pair[0]), begins.slots(rules, pair[1]));
            rules.live_rules().into_iter().any(|rule| {
                let slots = &rules[rule].slots;
                (0..slots.len()).filter(|&at| ends.contains(slots[at].index())).any(|at| {
                    leading(rules, slots[at + 1..].iter()).any(|next| begins.contains(next.index()))
                })
            })
        };
        if word.len() > 1 && word.windows(2).all(is_known) { Self::Familiar } else { Self::NewPair }
    }

    /// The most that a repair may cost: a whole statement, or an operator and a pair of brackets.
    pub(super) fn most_cost(self) -> Cost {
        match self {
            Self::Seed => Cost::MAX,
            Self::NewPair => 120,
            Self::Familiar => 36,
        }
    }
}

#[derive(Clone, Copy)]
enum PhraseEnd {
    First,
    Last,
}

impl PhraseEnd {
    /// The slots whose words can have `terminal` at this end, or any value if it is one.
    fn slots(self, rules: &SlotGrammar, terminal: Terminal) -> FixedBitSet {
        let is_value = |terminal| rules.vocabulary.is_value(terminal);
        let is_alike =
            |&other: &Terminal| other == terminal || (is_value(other) && is_value(terminal));
        let mut members =
            Vec::from_iter(rules.vocabulary.terminals().filter(is_alike).map(Member::token));
        let mut slots = FixedBitSet::with_capacity(rules.slot_ids().len());
        // A keyword that passes for the name of a field, as in `a.while`, is not yet in use.
        let is_name = |member: Member, slot: SlotId| {
            rules.as_token(member).is_some_and(|token| rules.vocabulary.is_keyword(token))
                && rules[slot].is_open
                && rules[slot].members().filter_map(|m| rules.as_token(m)).count() > MOST_CONSTANTS
        };
        while let Some(member) = members.pop() {
            for slot in rules
                .slots_taking(member)
                .filter(|&slot| !is_name(member, slot) && !slots.put(slot.index()))
            {
                let Some(rule) = rules[slot].owner else { continue };
                let row = rules[rule].slots.iter();
                let is_at_end = match self {
                    Self::First => leading(rules, row).any(|other| other == slot),
                    Self::Last => leading(rules, row.rev()).any(|other| other == slot),
                };
                members.extend(is_at_end.then(|| rules.member_of(rule)));
            }
        }
        slots
    }
}

/// Those of `slots` before which all can be empty.
fn leading<'s>(
    rules: &SlotGrammar,
    slots: impl Iterator<Item = &'s SlotId>,
) -> impl Iterator<Item = SlotId> {
    slots.scan(true, |is_open, &slot| {
        std::mem::replace(is_open, rules[slot].takes(Member::EMPTY)).then_some(slot)
    })
}
