//! What to do in each state on each terminal. A cell is worked out when an input first needs it.
//!
//! Only branches that cannot go on with the next terminal are left out, by FIRST and FOLLOW sets.
//! Forks and reads are looked through, so that one look-up leads to the next real move.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::compile::{Network, State, StateId};
use crate::grammar::{Class, Nonterminal, Symbol};
use crate::parse::alphabet::Alphabet;
use crate::parse::builder::Nodes;
use crate::parse::earley::Tables;
use crate::parse::flow::Flow;
use crate::parse::recursion::LeftRecursion;

/// A state, as the offset of its row in a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Row(u32);

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Unknown,
    Fail,
    Shift(Row),
    /// A shift of a token that `class` takes only in another reading.
    ShiftAs {
        class: Class,
        next: Row,
    },
    /// Tries one state, and on failure the other, which stands for all further branches.
    Try {
        first: Row,
        rest: Row,
    },
    Call {
        entry: Row,
        next: Row,
    },
    Enclose {
        entry: Row,
        next: Row,
    },
    /// A call that Earley's parser makes.
    Delegate {
        callee: Nonterminal,
        next: Row,
    },
    Reduce {
        rule: u32,
        next: Row,
    },
    ReduceAndReturn {
        rule: u32,
    },
    Return,
    Close,
    Accept,
}

/// What is known of a network before any input.
#[derive(Debug)]
pub(super) struct Lookaheads {
    network: Network,
    /// By state, the columns that can come next, in this call or after it.
    viable: Vec<FixedBitSet>,
    /// By nonterminal, the columns on which it is left to Earley's parser.
    delegated: Vec<FixedBitSet>,
}

/// A grammar whose table would have more cells is left to Earley's parser. SQL has a fifth of it.
const MAX_CELLS: usize = 1 << 24;

impl Lookaheads {
    pub(super) fn new(tables: &Tables, nodes: Nodes) -> Option<Self> {
        let (grammar, alphabet) = (&*tables.grammar, &tables.alphabet);
        let is_hopeless =
            tables.order().recursion[grammar.start().index()] == LeftRecursion::General;
        if is_hopeless || tables.slots.len().saturating_mul(alphabet.columns()) > MAX_CELLS {
            return None;
        }
        let network = Network::new(tables, nodes);
        let none = FixedBitSet::with_capacity(alphabet.columns());
        let columns = |class| {
            let mut columns = none.clone();
            columns.extend(alphabet.columns_in(class));
            columns
        };
        let classes: Vec<FixedBitSet> = tables.classes.iter().map(columns).collect();
        let (first, delegated) = first_and_delegated(tables, &classes, &none);

        // After the sets of the states come the FOLLOW sets of the nonterminals.
        let follow = |nonterminal: Nonterminal| network.states.len() + nonterminal.index();
        let mut flow = Flow::new(none, network.states.len() + first.len());
        for (index, state) in network.states.iter().enumerate() {
            match *state {
                State::Read { class, .. } => flow.sets[index].clone_from(&classes[class.index()]),
                State::Fork(ref branches) => branches.iter().for_each(|&b| flow.link(b, index)),
                State::Call { callee, next, .. } => {
                    flow.sets[index].clone_from(&first[callee.index()]);
                    flow.link(next, follow(callee));
                    if tables.is_nullable(callee) {
                        flow.link(next, index);
                    }
                }
                State::Enclose { entry: next, .. } | State::Reduce { next, .. } => {
                    flow.link(next, index)
                }
                State::Return(head) => flow.link(follow(head) as u32, index),
                State::Close => flow.sets[index].insert_range(..),
                State::Accept => flow.sets[index].insert(Alphabet::END),
            }
        }
        Some(Self { network, viable: flow.settle(), delegated })
    }

    /// Whether some call is left to Earley's parser.
    pub(super) fn delegates(&self) -> bool {
        self.delegated.iter().any(|columns| !columns.is_clear())
    }
}

/// By nonterminal, its FIRST set and the columns on which it is delegated.
///
/// General left recursion is always delegated. So is a choice between rules of which one begins
/// with a delegated call, since each attempt would run Earley's parser over the same text.
fn first_and_delegated(
    tables: &Tables,
    classes: &[FixedBitSet],
    none: &FixedBitSet,
) -> (Vec<FixedBitSet>, Vec<FixedBitSet>) {
    let (grammar, recursion) = (&tables.grammar, &tables.order().recursion);
    let settle = |seed: &dyn Fn(usize, &mut FixedBitSet)| {
        let mut flow = Flow::new(none.clone(), recursion.len());
        for head in grammar.nonterminals() {
            seed(head.index(), &mut flow.sets[head.index()]);
            for corner in tables.corner_symbols(head).filter_map(Symbol::as_nonterminal) {
                flow.link(corner.index() as u32, head.index());
            }
        }
        flow.settle()
    };
    let first = settle(&|head, set| {
        for symbol in tables.corner_symbols(Nonterminal::new(head)) {
            if let Symbol::Class(class) = symbol {
                set.union_with(&classes[class.index()]);
            }
        }
    });
    let begins_delegated = settle(&|head, set| {
        if recursion[head] == LeftRecursion::General {
            set.union_with(&first[head]);
        }
    });
    let delegated = grammar.nonterminals().map(|head| {
        let mut columns = none.clone();
        if recursion[head.index()] == LeftRecursion::General {
            columns.insert_range(..);
        } else if grammar.operator(head).is_none() && recursion[head.index()] == LeftRecursion::None
        {
            let mut seen = none.clone();
            for symbol in tables.corner_symbols(head) {
                let own = match symbol {
                    Symbol::Class(class) => &classes[class.index()],
                    Symbol::Nonterminal(corner) => &first[corner.index()],
                };
                columns.extend(own.intersection(&seen));
                seen.union_with(own);
            }
            columns.intersect_with(&begins_delegated[head.index()]);
        }
        columns
    });
    let delegated = delegated.collect();
    (first, delegated)
}

/// The cells that inputs have needed so far.
#[derive(Debug, Default)]
pub(super) struct Table {
    cells: Vec<Action>,
    width: usize,
    /// The row of each state that has one.
    rows: Vec<Option<Row>>,
    /// By row, the states that it stands for, in order of preference.
    states: Vec<Vec<StateId>>,
}

impl Table {
    /// The row in which every input starts.
    pub(super) fn start(&mut self, lookaheads: &Lookaheads, alphabet: &Alphabet) -> Row {
        self.width = alphabet.columns();
        self.rows.resize(lookaheads.network.states.len(), None);
        self.row(lookaheads.network.start)
    }

    #[inline]
    pub(super) fn action(&self, row: Row, column: usize) -> Action {
        self.cells[row.0 as usize + column]
    }

    /// By column.
    #[inline]
    pub(super) fn actions(&self, row: Row) -> &[Action] {
        &self.cells[row.0 as usize..]
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }

    /// Works out an [`Action::Unknown`] cell.
    #[cold]
    pub(super) fn fill(
        &mut self,
        lookaheads: &Lookaheads,
        tables: &Tables,
        row: Row,
        column: usize,
    ) {
        let states = &lookaheads.network.states;
        let (mut agenda, mut seen) =
            (self.states[row.0 as usize / self.width].clone(), FxHashSet::default());
        agenda.reverse();
        let mut moves = Vec::new();
        while let Some(state) = agenda.pop() {
            if lookaheads.viable[state as usize].contains(column) && seen.insert(state) {
                match &states[state as usize] {
                    State::Fork(branches) => agenda.extend(branches.iter().rev()),
                    _ => moves.push(state),
                }
            }
        }
        self.cells[row.0 as usize + column] = match moves[..] {
            [] => Action::Fail,
            [only] => self.only_move(lookaheads, tables, only, column),
            [first, second] => Action::Try { first: self.row(first), rest: self.row(second) },
            [first, ref rest @ ..] => {
                Action::Try { first: self.row(first), rest: self.add_row(rest.to_vec()) }
            }
        };
    }

    fn only_move(
        &mut self,
        lookaheads: &Lookaheads,
        tables: &Tables,
        state: StateId,
        column: usize,
    ) -> Action {
        let states = &lookaheads.network.states;
        match states[state as usize] {
            State::Read { class, next } => {
                let (written, next) = (tables.grammar.class(class), self.row(next));
                let is_widened = *written != tables.classes[class.index()];
                if is_widened
                    && !tables.alphabet.terminals_where(|c| c == column).is_subset(written)
                {
                    Action::ShiftAs { class, next }
                } else {
                    Action::Shift(next)
                }
            }
            State::Call { callee, next, .. } if lookaheads.delegated[callee.index()][column] => {
                Action::Delegate { callee, next: self.row(next) }
            }
            State::Call { entry, next, .. } => {
                Action::Call { entry: self.row(entry), next: self.row(next) }
            }
            State::Enclose { entry, next } => {
                Action::Enclose { entry: self.row(entry), next: self.row(next) }
            }
            State::Reduce { rule, next } => match states[next as usize] {
                State::Return(_) => Action::ReduceAndReturn { rule },
                _ => Action::Reduce { rule, next: self.row(next) },
            },
            State::Return(_) => Action::Return,
            State::Close => Action::Close,
            State::Accept => Action::Accept,
            State::Fork(_) => unreachable!("forks are looked through"),
        }
    }

    fn row(&mut self, state: StateId) -> Row {
        self.rows[state as usize].unwrap_or_else(|| {
            let row = self.add_row(vec![state]);
            *self.rows[state as usize].insert(row)
        })
    }

    fn add_row(&mut self, states: Vec<StateId>) -> Row {
        self.states.push(states);
        self.cells.resize(self.cells.len() + self.width, Action::Unknown);
        Row((self.cells.len() - self.width) as u32)
    }
}
