//! Which terminals can come in each state of a network, and which calls are delegated on them.

use fixedbitset::FixedBitSet;

use super::compile::{Network, NetworkState};
use crate::constraints::SetConstraints;
use crate::grammar::{Nonterminal, Symbol};
use crate::parse::alphabet::Alphabet;
use crate::parse::earley::EarleyTables;
use crate::parse::postorder::NodeFilter;
use crate::parse::recursion::LeftRecursion;

/// What is known of a network before any input.
#[derive(Debug)]
pub(super) struct Lookaheads {
    pub(super) network: Network,
    /// By state, the columns that can come next, in this call or after it.
    pub(super) viable: Vec<FixedBitSet>,
    /// By nonterminal, the columns on which it is left to Earley's parser.
    pub(super) delegated: Vec<FixedBitSet>,
}

/// A grammar whose table would have more cells is left to Earley's parser.
const MAX_CELLS: usize = 1 << 24;

impl Lookaheads {
    pub(super) fn new(tables: &EarleyTables, nodes: NodeFilter) -> Option<Self> {
        let (grammar, alphabet) = (&*tables.grammar, &tables.alphabet);
        let is_start_delegated =
            tables.order().recursion[grammar.start().index()] == LeftRecursion::General;
        if is_start_delegated || tables.slots.len().saturating_mul(alphabet.columns()) > MAX_CELLS {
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
        let mut constraints = SetConstraints::new(none, network.states.len() + first.len());
        for (index, state) in network.states.iter().enumerate() {
            match *state {
                NetworkState::Read { class, .. } => {
                    constraints.sets[index].clone_from(&classes[class.index()])
                }
                NetworkState::Fork(ref branches) => {
                    branches.iter().for_each(|&b| constraints.include(index, b.index()))
                }
                NetworkState::Call { callee, next, .. } => {
                    constraints.sets[index].clone_from(&first[callee.index()]);
                    constraints.include(follow(callee), next.index());
                    if tables.is_nullable(callee) {
                        constraints.include(index, next.index());
                    }
                }
                NetworkState::Enclose { entry: next, .. } | NetworkState::Reduce { next, .. } => {
                    constraints.include(index, next.index())
                }
                NetworkState::Return(head) => constraints.include(index, follow(head)),
                NetworkState::Close => constraints.sets[index].insert_range(..),
                NetworkState::Accept => constraints.sets[index].insert(Alphabet::END),
            }
        }
        Some(Self { network, viable: constraints.solve(), delegated })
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
    tables: &EarleyTables,
    classes: &[FixedBitSet],
    none: &FixedBitSet,
) -> (Vec<FixedBitSet>, Vec<FixedBitSet>) {
    let (grammar, recursion) = (&tables.grammar, &tables.order().recursion);
    let solve = |seed: &dyn Fn(usize, &mut FixedBitSet)| {
        let mut constraints = SetConstraints::new(none.clone(), recursion.len());
        for head in grammar.nonterminals() {
            seed(head.index(), &mut constraints.sets[head.index()]);
            for corner in tables.corner_symbols(head).filter_map(Symbol::as_nonterminal) {
                constraints.include(head.index(), corner.index());
            }
        }
        constraints.solve()
    };
    let first = solve(&|head, set| {
        for symbol in tables.corner_symbols(Nonterminal::new(head)) {
            if let Symbol::Class(class) = symbol {
                set.union_with(&classes[class.index()]);
            }
        }
    });
    let begins_delegated = solve(&|head, set| {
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
