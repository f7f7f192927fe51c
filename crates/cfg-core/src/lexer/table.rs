//! A lexer's DFA worked out in full, which exports and the difference `a - b` need.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Lexer;
use super::dfa::{Dfa, DfaState, RuleIndex};
use crate::partition::Partition;
use crate::ranges::{RangeSet, Terminal};
use crate::run::LimitExceeded;

/// How often a recursive spelling may nest in itself before the table gives up on it.
const MAX_RECURSION: usize = 3;
/// The lexers of SQL's dialects have about 5,000 states.
const TOO_LARGE: LimitExceeded = LimitExceeded { what: "states of an automaton", limit: 50_000 };

pub(crate) struct FullDfa {
    /// The characters of each column.
    pub(crate) blocks: Vec<RangeSet>,
    pub(crate) rows: Vec<FullDfaRow>,
    /// The row from which each set of rules competes.
    pub(crate) starts: Vec<usize>,
    /// Whether no state had to be left out for nesting too deeply.
    pub(crate) is_whole: bool,
}

pub(crate) struct FullDfaRow {
    /// The rules that have matched, in order.
    pub(crate) matched: Vec<RuleIndex>,
    /// Pairs of a column and the next row, by column.
    pub(crate) edges: Vec<(usize, usize)>,
}

impl FullDfa {
    /// The states that are reached when the rules of one of `rivals` compete. No block has
    /// characters both inside and outside a set of `apart`.
    pub(crate) fn new(
        lexer: &Lexer,
        rivals: impl IntoIterator<Item = Vec<RuleIndex>>,
        apart: &[RangeSet],
    ) -> Result<Self, LimitExceeded> {
        let nfa = &lexer.0.nfa;
        let (mut dfa, mut states) = (Dfa::new(nfa), IndexSet::<DfaState, FxBuildHasher>::default());
        let blocks = Partition::new(nfa.partition.blocks().iter().chain(apart)).blocks().to_vec();
        let mut table = Self { blocks, rows: Vec::new(), starts: Vec::new(), is_whole: true };
        for rules in rivals {
            let start = dfa.start(nfa, rules.into_iter()).map_err(|_| TOO_LARGE)?;
            table.starts.push(states.insert_full(start).0);
        }
        while let Some(&state) = states.get_index(table.rows.len()) {
            let mut row = FullDfaRow { matched: dfa.matched(state).collect(), edges: Vec::new() };
            for (column, block) in table.blocks.iter().enumerate() {
                let Some(c) = block.first().and_then(char::from_u32) else { continue };
                let next = dfa.step(nfa, state, c).map_err(|_| TOO_LARGE)?;
                if dfa.generation() != 0 || states.len() as u64 > TOO_LARGE.limit {
                    return Err(TOO_LARGE);
                } else if !states.contains(&next) && dfa.recursion(next) > MAX_RECURSION {
                    table.is_whole = false;
                } else if next != DfaState::DEAD {
                    row.edges.push((column, states.insert_full(next).0));
                }
            }
            table.rows.push(row);
        }
        Ok(table)
    }
}

impl Lexer {
    /// The rules that compete with `token`, or with what is skipped, where a parser is ready for
    /// the tokens `expected`.
    pub(crate) fn rivals(&self, token: Option<Terminal>, expected: &FixedBitSet) -> FixedBitSet {
        let name = |keyword: Terminal| self.0.readings.0[keyword as usize].name.map(|name| name.1);
        let expected: RangeSet =
            expected.ones().map(|t| t as Terminal).chain(token).map(|t| self.base(t)).collect();
        // A keyword blocks its name, and is not read where its name is longer.
        let is_paired = |other| {
            token.is_some_and(|own| name(other) == Some(own) || name(self.base(own)) == Some(other))
        };
        let competes =
            |other| !self.is_contextual() || expected.contains(other) || is_paired(other);
        (0..self.rules().len())
            .filter(|&rule| self.rules()[rule].terminal().is_none_or(competes))
            .collect()
    }

    /// Whether a parser that is ready for `wanted` takes what a rule for `read` has matched.
    pub(crate) fn can_read_as(&self, read: Terminal, wanted: Terminal) -> bool {
        let (base, overlap) = (self.base(wanted), &self.0.readings.0[read as usize]);
        // No keyword blocks an immediate name.
        let is_unblocked = base != wanted && overlap.name.is_some_and(|name| name.1 == base);
        read == base || is_unblocked || overlap.other_readings.contains(&wanted)
    }
}
