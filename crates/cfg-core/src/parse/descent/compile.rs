//! From rules to a recursive transition network, in which operators and lists are loops.

use super::brackets::Brackets;
use crate::grammar::{Class, Grammar, Nonterminal, Rule, Symbol};
use crate::ids::RuleId;
use crate::network::{NetworkBuilder, StateId};
use crate::parse::earley::EarleyTables;
use crate::parse::postorder::NodeFilter;
use crate::parse::recursion::LeftRecursion;

#[derive(Clone, Debug)]
pub(super) enum NetworkState {
    Read {
        class: Class,
        next: StateId,
    },
    /// The branches are in order of preference.
    Fork(Vec<StateId>),
    Call {
        callee: Nonterminal,
        entry: StateId,
        next: StateId,
    },
    /// A call of a bracketed stretch.
    Enclose {
        entry: StateId,
        next: StateId,
    },
    /// Makes a node of all that the innermost call has read.
    Reduce {
        rule: RuleId,
        next: StateId,
    },
    /// Ends a call of this nonterminal.
    Return(Nonterminal),
    /// Ends a bracketed stretch.
    Close,
    /// The [final](StateId::FINAL) state.
    Accept,
}

#[derive(Debug)]
pub(super) struct Network {
    pub(super) states: Vec<NetworkState>,
    pub(super) start: StateId,
}

/// Operators are expanded in place until there are this many states for each slot of the grammar.
/// Past that, which only heavy sharing reaches, they are called.
const STATES_PER_SLOT: usize = 8;

impl Network {
    pub(super) fn new(tables: &EarleyTables, nodes: NodeFilter) -> Self {
        let grammar = &*tables.grammar;
        let mut compiler = NetworkCompiler {
            grammar,
            nodes,
            recursion: &tables.order().recursion,
            brackets: Brackets::new(grammar, &tables.classes, &tables.alphabet),
            most_states: STATES_PER_SLOT * tables.slots.len(),
            network: NetworkBuilder::new(NetworkState::Accept),
        };
        let start = compiler.call(grammar.start(), StateId::FINAL);
        while let Some((unit, entry)) = compiler.network.next_unit() {
            compiler.network.states[entry] = NetworkState::Fork(compiler.branches(unit));
        }
        Self { states: compiler.network.states.raw, start }
    }
}

/// Something that is compiled once, however often it is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Procedure<'g> {
    Callee(Nonterminal),
    /// An operator, with the state after it.
    Inline(Nonterminal, StateId),
    Bracketed(&'g [Symbol]),
}

struct NetworkCompiler<'g> {
    grammar: &'g Grammar,
    nodes: NodeFilter,
    recursion: &'g [LeftRecursion],
    brackets: Brackets,
    most_states: usize,
    network: NetworkBuilder<Procedure<'g>, NetworkState>,
}

impl<'g> NetworkCompiler<'g> {
    fn call(&mut self, callee: Nonterminal, next: StateId) -> StateId {
        let inline = Procedure::Inline(callee, next);
        let is_inlined = self.grammar.operator(callee).is_some()
            && !self.nodes.include(self.grammar, callee)
            && self.recursion[callee.index()] == LeftRecursion::None
            && (self.network.states.len() < self.most_states || self.network.has(inline));
        if is_inlined {
            return self.network.entry(inline);
        }
        let entry = self.network.entry(Procedure::Callee(callee));
        self.network.add(NetworkState::Call { callee, entry, next })
    }

    fn branches(&mut self, part: Procedure<'g>) -> Vec<StateId> {
        match part {
            Procedure::Inline(head, next) => {
                self.grammar.rules_of(head).iter().map(|rule| self.body(&rule.body, next)).collect()
            }
            Procedure::Bracketed(stretch) => {
                let close = self.network.add(NetworkState::Close);
                let inside = self.body(&stretch[1..], close);
                vec![self.symbol(stretch[0], inside)]
            }
            // Even one that Earley's parser is left to read needs its states, since the
            // terminals that can follow each nonterminal are found from them.
            Procedure::Callee(head) => {
                let mut next = self.network.add(NetworkState::Return(head));
                let is_list = self.recursion[head.index()] == LeftRecursion::List;
                if is_list {
                    let (done, again) = (next, self.network.reserve());
                    let mut loops = self.rules(head, again, |is_loop| is_loop.then_some(1));
                    loops.push(done);
                    self.network.states[again] = NetworkState::Fork(loops);
                    next = again;
                }
                self.rules(head, next, |is_loop| (!(is_list && is_loop)).then_some(0))
            }
        }
    }

    /// The rules of `head` for which `skip` says how many symbols to leave out.
    fn rules(
        &mut self,
        head: Nonterminal,
        next: StateId,
        skip: impl Fn(bool) -> Option<usize>,
    ) -> Vec<StateId> {
        let grammar = self.grammar;
        let first = grammar.rule_numbers(head).start;
        let compile = |(index, rule): (usize, &'g Rule)| {
            let body = &rule.body[skip(rule.begins_with_head())?..];
            let is_node = self.nodes.include(grammar, head);
            let end = if is_node {
                self.network.add(NetworkState::Reduce { rule: RuleId::new(index), next })
            } else {
                next
            };
            Some(self.body(body, end))
        };
        (first..).zip(grammar.rules_of(head)).filter_map(compile).collect()
    }

    fn body(&mut self, mut body: &'g [Symbol], next: StateId) -> StateId {
        let pieces: Vec<&[Symbol]> =
            std::iter::from_fn(|| body.split_off(..self.brackets.stretch(body).unwrap_or(1)))
                .collect();
        pieces.into_iter().rfold(next, |next, piece| match *piece {
            [symbol] => self.symbol(symbol, next),
            _ => {
                let entry = self.network.entry(Procedure::Bracketed(piece));
                self.network.add(NetworkState::Enclose { entry, next })
            }
        })
    }

    fn symbol(&mut self, symbol: Symbol, next: StateId) -> StateId {
        match symbol {
            Symbol::Class(class) => self.network.add(NetworkState::Read { class, next }),
            Symbol::Nonterminal(callee) => self.call(callee, next),
        }
    }
}
