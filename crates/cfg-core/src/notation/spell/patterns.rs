//! Tokens as regular expressions with lookahead, for a tool that tries each on its own.
//!
//! Such a tool takes whatever match the expression gives. Lookahead makes that the one that the
//! lexer would choose: a text that no other rule wins, before nothing that would make it longer.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::expected::{ExpectedTokens, RulePosition};
use super::guards::Guard;
use super::lexemes::{Lexemes, ScanGoal};
use crate::grammar::{Grammar, Symbol};
use crate::lexer::Lexer;
use crate::notation::automaton::Automaton;
use crate::notation::loss::Losses;
use crate::ranges::{RangeSet, Terminal};
use crate::run::LimitExceeded;

/// Some of the texts of a token: those that `matched` has and `beaten` lacks, if no text of
/// `guard` follows.
pub(in crate::notation) struct PatternBranch {
    pub(in crate::notation) matched: Automaton,
    pub(in crate::notation) beaten: Automaton,
    pub(in crate::notation) guard: Automaton,
}

/// For a lexer without modes.
pub(in crate::notation) struct Patterns<'l> {
    lexer: &'l Lexer,
    lexemes: Lexemes<'l>,
    /// By token, those that can come wherever it can.
    always_expected: Vec<Option<FixedBitSet>>,
}

impl<'l> Patterns<'l> {
    pub(in crate::notation) fn new(
        grammar: &Grammar,
        lexer: &'l Lexer,
    ) -> Result<Self, LimitExceeded> {
        let (expected, mut always_expected) =
            (ExpectedTokens::new(grammar), vec![None; lexer.token_count()]);
        for (index, rule) in grammar.rules().iter().enumerate() {
            for (dot, symbol) in rule.body.iter().enumerate() {
                let Symbol::Class(class) = *symbol else { continue };
                let rivals = expected.rivals(RulePosition { rule: index, dot });
                for token in grammar.class(class).iter() {
                    let known: &mut Option<FixedBitSet> = &mut always_expected[token as usize];
                    known.get_or_insert_with(|| rivals.clone()).intersect_with(rivals);
                }
            }
        }
        Ok(Self { lexer, lexemes: Lexemes::new(lexer, 0)?, always_expected })
    }

    pub(in crate::notation) fn blocks(&self) -> &[RangeSet] {
        &self.lexemes.table.blocks
    }

    pub(in crate::notation) fn losses(&self) -> &Losses {
        &self.lexemes.losses
    }

    /// Whether a token can begin with a space, or two have a text in common and neither is a
    /// literal. Only a parser can then tell tokens apart, however they are spaced.
    pub(in crate::notation) fn need_context(&self) -> bool {
        let (lexer, table) = (self.lexer, &self.lexemes.table);
        let tokens = |row: usize| {
            table.rows[row].matched.iter().filter_map(|&r| lexer.rules()[r].terminal())
        };
        let overlap =
            |row| tokens(row).filter(|&token| !lexer.kind(token).is_literal()).count() > 1;
        let first = &table.rows[table.starts[0]].edges;
        let space = first.iter().find(|edge| table.blocks[edge.0].contains(' '.into()));
        (0..table.rows.len()).any(overlap)
            || space.is_none_or(|edge| tokens(edge.1).next().is_some())
    }

    /// The branches of `token`, or of what is skipped.
    pub(in crate::notation) fn of(&mut self, token: Option<Terminal>) -> Vec<PatternBranch> {
        let goal = token.map_or(ScanGoal::Gap, ScanGoal::Token);
        let always_expected = token
            .and_then(|token| self.always_expected[token as usize].clone())
            .unwrap_or_default();
        let rivals = self.lexemes.rivals(goal, &always_expected);
        let useful = self.lexemes.useful(goal);
        let table = &self.lexemes.table;
        let (automaton, rows) = Automaton::explore(None, |row: &Option<usize>| {
            let edges = table.rows[row.unwrap_or(table.starts[0])].edges.iter();
            edges
                .filter(|edge| useful.contains(edge.1))
                .map(|&(block, to)| (block, Some(to)))
                .collect()
        });
        // By guard, each state in which the goal has matched, and whether it wins there.
        let mut states = IndexMap::<Guard, Vec<(usize, bool)>>::new();
        for (state, row) in
            rows.into_iter().enumerate().filter_map(|(state, row)| Some((state, row?)))
        {
            let serves = |rule: usize| self.lexemes.serves(goal, self.lexer.rules()[rule].action);
            if let Some(rank) = { self.lexemes.matched(row, rivals).position(serves) } {
                states
                    .entry(self.lexemes.against_longer(row, rivals))
                    .or_default()
                    .push((state, rank == 0));
            }
        }
        states.retain(|_, all| all.iter().any(|&(_, wins)| wins));
        let branch = |(guard, states): (Guard, Vec<(usize, bool)>)| {
            let (mut matched, mut beaten) = (automaton.clone(), automaton.clone());
            for (state, wins) in states {
                (matched.states[state].accepts, beaten.states[state].accepts) = (true, !wins);
            }
            PatternBranch {
                matched: matched.minimal(),
                beaten: beaten.minimal(),
                guard: self.lexemes.guards[guard].clone(),
            }
        };
        states.into_iter().map(branch).collect()
    }
}
