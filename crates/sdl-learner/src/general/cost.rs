//! What each change to the rules adds to the length of their description.
//!
//! Of the repairs that the oracle allows, the learner takes the shortest. A shape that is mostly an
//! accident is priced above the construct that it would be mistaken for. The costs are in tenths of
//! a literal, and only their order matters.

use cfg_core::Terminal;

use super::holes::HoleSite;
use super::ids::{Member, SlotId};
use super::rules::{Part, SlotGrammar};
use super::vocabulary::Separator;

/// The length of a description, in tenths of a literal.
pub(super) type Cost = u32;

// The parts of a new rule.

/// One keyword or operator.
pub(super) const LITERAL: Cost = 10;
/// An open slot for a known phrase.
pub(super) const PHRASE: Cost = 3;
/// A phrase that the rule's own origin takes. Lists and operators recur like this.
pub(super) const RECURSION: Cost = 1;
/// Two open slots side by side are more often an accident than a construct.
pub(super) const JUXTAPOSITION: Cost = 11;
/// Half a pair of brackets in a rule is nearly always a mistake.
pub(super) const LONE_BRACKET: Cost = 50;

// Changes to the rules that there are.

/// A keyword or operator beside another in its slot.
pub(super) const ALTERNATIVE: Cost = 2;
/// A slot made optional, inside its rule.
pub(super) const OMISSION: Cost = 3;
/// A token that has never stood for a phrase, in an open slot.
pub(super) const NEW_ATOM: Cost = 5;
/// A new optional slot between two literals, where nothing else could take its words.
const ENCLOSED_SLOT: Cost = 4;
/// An optional slot beside an open slot. It must lose to a list and to
/// a binary operator, which explain the same words and more.
const EXPOSED_SLOT: Cost = 30;
/// An optional slot at the edge of a rule. A rule of two slots says the same of more rules.
pub(super) const EDGE_SLOT: Cost = 50;
/// A member at the edge of a rule that binds more tightly than it does.
pub(super) const INVERSION: Cost = 16;
/// A member that is never all that stands between two literals, and so may be no phrase.
pub(super) const UNATTESTED: Cost = 35;
/// A [clause](super::clauses) among the statements of a block.
pub(super) const SPLIT_BLOCK: Cost = 30;
/// A rule that seems to have lost its last slots.
pub(super) const CUT_SHORT: Cost = 25;
/// A retraction that loses sentences, which a copy of some rule must then bring back.
pub(super) const RETRACTION: Cost = 10;
/// A repair that its own retractions undo.
pub(super) const FUTILITY: Cost = 100;

/// What it costs to put a phrase at `site`.
pub(super) fn site_cost(rules: &SlotGrammar, site: HoleSite) -> Cost {
    match site {
        HoleSite::Slot(slot) if rules[slot].is_open => 0,
        HoleSite::Slot(_) => LITERAL,
        HoleSite::Gap(rule, gap) => {
            let is_literal = |slot: Option<&SlotId>| slot.is_some_and(|&slot| !rules[slot].is_open);
            let (before, after) = rules[rule].slots.split_at(gap);
            let is_enclosed = is_literal(before.last()) && is_literal(after.first());
            match () {
                _ if is_enclosed => ENCLOSED_SLOT,
                _ if before.is_empty() || after.is_empty() => EDGE_SLOT,
                _ => EXPOSED_SLOT,
            }
        }
    }
}

/// Whether a rule of `parts` stops in the middle of a clause, when `next` follows it. In
/// `if a then b elseif c then d`, the clause is not `a then b elseif c`.
pub(super) fn is_rotated(rules: &SlotGrammar, parts: &[Part], next: Terminal) -> bool {
    let after = parts.iter().skip_while(|&part| *part != Part::Literal(next)).skip(1);
    after.into_iter().any(|part| rules.is_keyword(part))
}

/// Whether `parts` are a keyword and a statement with its semicolon. That binds least tightly of
/// all, so in `return a ;` it is the keyword's.
pub(super) fn swallows_terminator(rules: &SlotGrammar, parts: &[Part]) -> bool {
    let is_semicolon =
        |&last: &Terminal| rules.vocabulary.entry(last).separator == Some(Separator::Semicolon);
    let [first, Part::Open(member)] = parts else { return false };
    rules.is_keyword(first) && rules.kernel(*member).last().is_some_and(is_semicolon)
}

/// Whether `parts` are an operator with a phrase beside it whose own open end faces it. The
/// operator could as well belong inside that phrase, where it would explain more.
pub(super) fn can_rotate(rules: &SlotGrammar, parts: &[Part]) -> bool {
    let faces = |part: &Part, is_left: bool| match *part {
        Part::Open(member) => {
            let slots = rules.slots_of(member);
            let end = if is_left { slots.last() } else { slots.first() };
            end.is_some_and(|&slot| rules[slot].is_open && rules[slot].default != Member::EMPTY)
        }
        _ => false,
    };
    // A keyword after a whole statement goes on with that statement, as `else` does.
    let is_keyword = |terminal: Terminal| rules.vocabulary.is_keyword(terminal);
    if let [Part::Open(left), Part::Literal(literal), ..] = *parts
        && is_keyword(literal)
        && let [first, .., last] = *rules.kernel(left)
        && is_keyword(first)
        && !rules.vocabulary.is_value(last)
    {
        return false;
    }
    matches!(parts, [left, Part::Literal(_), .., Part::Open(_)] if faces(left, true))
        || matches!(parts, [Part::Open(_), .., Part::Literal(_), right] if faces(right, false))
}
