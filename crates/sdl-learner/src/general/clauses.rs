//! Telling a clause, such as `else`, from the statements that it stands among.
//!
//! `if a then else end` parses once the block takes `else`. But then that block is unlike all
//! others, and needs its own rules for what may come before and after the `else`. So a phrase that
//! fails in the other blocks gets a slot of its own after this one, and a block of its own.

use cfg_core::Terminal;
use indexmap::IndexMap;

use super::holes::HoleSite;
use super::ids::{Member, SlotId};
use super::learner::GeneralLearner;
use super::repair::Filler;
use super::rules::{Part, SlotGrammar};
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// In how many other blocks a phrase is tried.
const BLOCKS: usize = 6;

/// A rule that is yet to be made, of a head and an optional block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Clause {
    pub(super) head: Vec<Part>,
    /// The first member of its block.
    statement: Member,
    /// Whether it can follow itself, as `elseif` can. Other clauses may then follow it too.
    repeats: bool,
}

impl Clause {
    pub(super) fn add(self, rules: &mut SlotGrammar, origin: SlotId) -> Member {
        let optional = vec![Part::Open(Member::EMPTY); 1 + usize::from(self.repeats)];
        let rule = rules.add_rule(&[&self.head[..], &optional].concat(), origin);
        let (clause, row) =
            (rules.member_of(rule), rules.row(rule, self.head.len() + optional.len()));
        for (&slot, member) in row[self.head.len()..].iter().zip([self.statement, clause]) {
            rules.decide(slot, member, true);
        }
        clause
    }
}

impl GeneralLearner {
    /// The repair that makes a clause of `filler`, which passes in `slot`, if it is one.
    pub(super) fn as_clause(
        &self,
        slot: SlotId,
        filler: &Filler,
        session: &mut Session,
    ) -> Result<Option<(HoleSite, Filler)>, Error> {
        let (rules, phrase) = (&self.rules, filler.kernel(&self.rules));
        let is_keyword = |&terminal: &Terminal| rules.vocabulary.is_keyword(terminal);
        let Some(owner) = rules[slot].owner.filter(|_| phrase.iter().take(2).any(is_keyword))
        else {
            return Ok(None);
        };
        let row = &rules[owner].slots;
        let index = row.iter().position(|&other| other == slot).expect("a rule has its slots");
        let blocks = (index.saturating_sub(1)..=index)
            .map(|at| Some((at, block_statement(rules, row[at])?)));
        let Some((at, statement)) = blocks.flatten().next_back() else {
            return Ok(None);
        };
        let (block, context) = (row[at], rules[slot].context());
        let kernel = rules.kernel(statement);
        let [before, after, twice] =
            [[kernel, &phrase], [&phrase, kernel], [&phrase; 2].map(Vec::as_slice)]
                .map(|parts| context.around(&parts.concat()));
        let [true, true, repeats] = session.ask_all(&[before, after, twice])?[..] else {
            return Ok(None);
        };

        // `break` fails in most blocks too, but not once they stand in this one.
        let opening = |slot: SlotId| rules[slot].context().left.iter().copied().find(is_keyword);
        let others = rules.live_slots().into_iter().filter(|&other| {
            block_statement(rules, other).is_some()
                && (opening(other) != opening(block) || other == SlotId::START)
        });
        let others = IndexMap::<_, _>::from_iter(others.map(|other| (opening(other), other)));
        let within = |other: SlotId, phrase: &[Terminal]| match other {
            SlotId::START => phrase.to_vec(),
            other => context.around(&rules[other].context().around(phrase)),
        };
        // A file that takes only declarations refuses all statements, and so says nothing of one.
        let plain = rules[block].members().map(|member| rules.kernel(member));
        let plain = plain.filter(|kernel| !kernel.is_empty() && !kernel.iter().any(is_keyword));
        let plain = plain.min_by_key(|kernel| kernel.len());
        let mut tests = Vec::<Word>::new();
        for &other in others.values().take(BLOCKS) {
            let in_own = |plain| rules[other].context().around(plain);
            if plain.map_or(Ok(true), |plain| session.ask(&in_own(plain)))? {
                tests.push(within(other, &phrase));
            }
        }
        let answers = session.ask_all(&tests)?;
        let passed = answers.iter().filter(|&&passes| passes).count();
        if answers.is_empty() || (passed > 0 && (repeats || 2 * passed >= answers.len())) {
            return Ok(None);
        }

        let clause = |head: Vec<Part>| Filler::Clause(Clause { head, statement, repeats });
        let filler = match (filler, &phrase[..]) {
            (Filler::Known(_), &[keyword]) => clause(vec![Part::Literal(keyword)]),
            (Filler::New(parts), _) if matches!(parts.last(), Some(Part::Literal(_))) => {
                clause(parts.clone())
            }
            _ => filler.clone(),
        };
        let next = row.get(at + 1).filter(|&&next| rules[next].default == Member::EMPTY);
        Ok(Some((next.map_or(HoleSite::Gap(owner, at + 1), |&next| HoleSite::Slot(next)), filler)))
    }
}

/// If `slot` is an optional block, its shortest member that the start takes too, and that ends so
/// that another can follow.
fn block_statement(rules: &SlotGrammar, slot: SlotId) -> Option<Member> {
    rules[slot].takes(Member::EMPTY).then_some(())?;
    let shared = rules[slot].members().filter(|&member| rules[SlotId::START].takes(member));
    let is_closed = |&member: &Member| {
        let entry = |terminal: &Terminal| rules.vocabulary.entry(*terminal);
        let kernel = rules.kernel(member);
        kernel.len() > 2 && kernel.last().map(entry).is_some_and(|last| !last.is_value)
    };
    shared.filter(is_closed).min_by_key(|&member| rules.kernel(member).len())
}
