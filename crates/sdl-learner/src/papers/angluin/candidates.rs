//! The bodies that a positive counterexample suggests, and the memory that they take.

use cfg_core::parse::Label;
use cfg_core::run::Interrupt;
use cfg_core::{Nonterminal, Terminal};

use super::productions::Set;
use crate::session::Session;

/// About what a rule takes in all its copies: this much, and this much for each symbol.
const RULE_BYTES: usize = 400;
const SYMBOL_BYTES: usize = 64;

/// For each start and then each length, the nonterminals that derive that part of a word.
pub(super) type SpanDerivers = Vec<Vec<Vec<Nonterminal>>>;

/// For each length, every way of writing that prefix of `word` with up to `k` of its parts
/// replaced by nonterminals that derive them. It stops at the last prefix that one derives.
pub(super) fn markings(
    word: &[Terminal],
    derivers: &[Vec<Vec<Nonterminal>>],
    k: usize,
    mut memory: MemoryBudget,
    session: &Session,
) -> Result<Vec<Set<Vec<Label>>>, Interrupt> {
    let Some(longest) = derivers[0].iter().rposition(|heads| !heads.is_empty()) else {
        return Ok(Vec::new());
    };
    let mut bodies = vec![Set::default(); longest + 1];
    let mut agenda = vec![(0, Vec::new(), 0)];
    while let Some((end, body, marks)) = agenda.pop() {
        if bodies[end].contains(&body) {
            continue;
        }
        memory.add_rule(body.len())?;
        session.meter().check()?;
        let followed_by = |label| [&body[..], &[label]].concat();
        if end < longest {
            agenda.push((end + 1, followed_by(Label::Terminal(word[end])), marks));
        }
        for (next, parts) in (end..=longest).zip(&derivers[end]).filter(|_| marks < k) {
            agenda.extend(
                parts.iter().map(|&n| (next, followed_by(Label::Nonterminal(n)), marks + 1)),
            );
        }
        bodies[end].insert(body);
    }
    Ok(bodies)
}

/// The bytes that the rules are estimated to need, and the most that they may.
#[derive(Clone, Copy)]
pub(super) struct MemoryBudget {
    pub(super) needed: usize,
    pub(super) limit: usize,
}

impl MemoryBudget {
    /// Counts a rule of so many `symbols`, and fails if that passes the limit.
    pub(super) fn add_rule(&mut self, symbols: usize) -> Result<(), Interrupt> {
        self.needed += RULE_BYTES + symbols * SYMBOL_BYTES;
        let Self { needed, limit } = *self;
        if needed > limit { Err(Interrupt::Memory { needed, limit }) } else { Ok(()) }
    }
}
