//! What to do in each state on each terminal. A cell is worked out when an input first needs it.
//!
//! Only branches that cannot go on with the next terminal are left out, by FIRST and FOLLOW sets.
//! Forks and reads are looked through, so that one look-up leads to the next real move.

use rustc_hash::{FxHashMap, FxHashSet};

use super::compile::NetworkState;
use super::lookaheads::Lookaheads;
use crate::grammar::{Class, Nonterminal};
use crate::ids::RuleId;
use crate::network::StateId;
use crate::parse::alphabet::Alphabet;
use crate::parse::earley::EarleyTables;

/// The offset of a row in an [`ActionTable`]. A state has a whole row. A branch of a fork is only
/// ever looked up on one column, and has only that cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RowId(u32);

#[derive(Clone, Copy, Debug)]
pub(super) enum ParseAction {
    Unknown,
    Fail,
    Shift(RowId),
    /// A shift of a token that `class` takes only in another reading.
    ShiftAs {
        class: Class,
        next: RowId,
    },
    /// Tries one state, and on failure the other, which stands for all further branches.
    Try {
        first: RowId,
        rest: RowId,
    },
    Call {
        entry: RowId,
        next: RowId,
    },
    Enclose {
        entry: RowId,
        next: RowId,
    },
    /// A call that Earley's parser makes.
    Delegate {
        callee: Nonterminal,
        next: RowId,
    },
    Reduce {
        rule: RuleId,
        next: RowId,
    },
    ReduceAndReturn {
        rule: RuleId,
    },
    Return,
    Close,
    Accept,
}

/// The cells that inputs have needed so far.
#[derive(Debug, Default)]
pub(super) struct ActionTable {
    cells: Vec<ParseAction>,
    width: usize,
    /// The row of each state that has one.
    rows: Vec<Option<RowId>>,
    states: FxHashMap<RowId, StateId>,
}

impl ActionTable {
    /// The row in which every input starts.
    pub(super) fn start(&mut self, lookaheads: &Lookaheads, alphabet: &Alphabet) -> RowId {
        self.width = alphabet.columns();
        self.rows.resize(lookaheads.network.states.len(), None);
        self.row(lookaheads.network.start)
    }

    #[inline]
    pub(super) fn action(&self, row: RowId, column: usize) -> ParseAction {
        self.cells[row.0 as usize + column]
    }

    /// By column.
    #[inline]
    pub(super) fn actions(&self, row: RowId) -> &[ParseAction] {
        &self.cells[row.0 as usize..]
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }

    /// Works out an [`ParseAction::Unknown`] cell.
    #[cold]
    pub(super) fn fill(
        &mut self,
        lookaheads: &Lookaheads,
        tables: &EarleyTables,
        row: RowId,
        column: usize,
    ) {
        let states = &lookaheads.network.states;
        let (mut agenda, mut seen) = (vec![self.states[&row]], FxHashSet::default());
        let mut moves = Vec::new();
        while let Some(state) = agenda.pop() {
            if lookaheads.viable[state.index()].contains(column) && seen.insert(state) {
                match &states[state.index()] {
                    NetworkState::Fork(branches) => agenda.extend(branches.iter().rev()),
                    _ => moves.push(state),
                }
            }
        }
        let mut action = None;
        for state in moves.into_iter().rev() {
            let own = self.only_move(lookaheads, tables, state, column);
            action = Some(action.map_or(own, |rest| ParseAction::Try {
                first: self.lone_cell(own, column),
                rest: self.lone_cell(rest, column),
            }));
        }
        self.cells[row.0 as usize + column] = action.unwrap_or(ParseAction::Fail);
    }

    /// The action of a `state` that is no fork.
    fn only_move(
        &mut self,
        lookaheads: &Lookaheads,
        tables: &EarleyTables,
        state: StateId,
        column: usize,
    ) -> ParseAction {
        let states = &lookaheads.network.states;
        match states[state.index()] {
            NetworkState::Read { class, next } => {
                let (written, next) = (tables.grammar.class(class), self.row(next));
                let is_widened = *written != tables.classes[class.index()];
                if is_widened
                    && !tables.alphabet.terminals_where(|c| c == column).is_subset(written)
                {
                    ParseAction::ShiftAs { class, next }
                } else {
                    ParseAction::Shift(next)
                }
            }
            NetworkState::Call { callee, next, .. }
                if lookaheads.delegated[callee.index()][column] =>
            {
                ParseAction::Delegate { callee, next: self.row(next) }
            }
            NetworkState::Call { entry, next, .. } => {
                ParseAction::Call { entry: self.row(entry), next: self.row(next) }
            }
            NetworkState::Enclose { entry, next } => {
                ParseAction::Enclose { entry: self.row(entry), next: self.row(next) }
            }
            NetworkState::Reduce { rule, next } => match states[next.index()] {
                NetworkState::Return(_) => ParseAction::ReduceAndReturn { rule },
                _ => ParseAction::Reduce { rule, next: self.row(next) },
            },
            NetworkState::Return(_) => ParseAction::Return,
            NetworkState::Close => ParseAction::Close,
            NetworkState::Accept => ParseAction::Accept,
            NetworkState::Fork(_) => unreachable!("forks are looked through"),
        }
    }

    fn row(&mut self, state: StateId) -> RowId {
        *self.rows[state.index()].get_or_insert_with(|| {
            let row = RowId(self.cells.len() as u32);
            self.cells.resize(self.cells.len() + self.width, ParseAction::Unknown);
            self.states.insert(row, state);
            row
        })
    }

    /// A row that has `action` in `column`, and no other cell.
    fn lone_cell(&mut self, action: ParseAction, column: usize) -> RowId {
        self.cells.push(action);
        RowId((self.cells.len() - 1 - column) as u32)
    }
}
