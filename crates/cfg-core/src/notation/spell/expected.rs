//! Which tokens can come at each position of each rule, judged from the grammar alone.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::grammar::{Grammar, Symbol};

/// A rule by its number, and how many symbols of its body have been passed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Item {
    pub(super) rule: usize,
    pub(super) dot: usize,
}

/// Sets of tokens for each [`Item`].
pub(super) struct Expected {
    /// By rule and dot, what can come next in a tree that has the item: FIRST, and perhaps FOLLOW.
    ahead: Vec<Vec<SetId>>,
    /// By rule and dot, what a parser may also be ready for there, on behalf of other items.
    rivals: Vec<Vec<SetId>>,
    sets: Vec<FixedBitSet>,
}

impl Expected {
    pub(super) fn new(grammar: &Grammar) -> Self {
        let mut system =
            System { width: grammar.terminals().all().len() as usize, ..System::default() };
        let count = grammar.nonterminals().len();
        // What begins a nonterminal, follows it, is expected with it, and could make it longer.
        let [first, follow, entry, longer] =
            [(); 4].map(|()| Vec::from_iter((0..count).map(|_| system.add())));
        let nullable = grammar.nullable();
        let vanishes =
            |symbol: &Symbol| symbol.as_nonterminal().is_some_and(|n| nullable[n.index()]);
        // What can come after each beginning that some rules of one nonterminal share.
        let mut beginnings = FxHashMap::<(SetId, Symbol), SetId>::default();
        let (mut ahead, mut rivals) = (Vec::new(), Vec::new());
        for rule in grammar.rules() {
            let (head, length) = (rule.head.index(), rule.body.len());
            let [firsts, aheads, others] =
                [(); 3].map(|()| Vec::from_iter((0..=length).map(|_| system.add())));
            let solid = rule.body.iter().position(|symbol| !vanishes(symbol)).unwrap_or(length);
            let last_solid = rule.body.iter().rposition(|symbol| !vanishes(symbol));
            system.include(first[head], firsts[0]);
            let mut beginning = first[head];
            for dot in 0..=length {
                system.include(aheads[dot], firsts[dot]);
                system.include(beginning, firsts[dot]);
                system.include(others[dot], beginning);
                system.include(others[dot], aheads[dot]);
                if last_solid.is_none_or(|at| at < dot) {
                    system.include(aheads[dot], follow[head]);
                }
                if dot <= solid {
                    system.include(others[dot], entry[head]);
                }
                let Some(&symbol) = rule.body.get(dot) else { break };
                let next = *beginnings.entry((beginning, symbol)).or_insert_with(|| system.add());
                match symbol {
                    Symbol::Class(class) => {
                        system.sets[firsts[dot]]
                            .extend(grammar.class(class).iter().map(|t| t as usize));
                    }
                    Symbol::Nonterminal(inner) => {
                        system.include(firsts[dot], first[inner.index()]);
                        system.include(follow[inner.index()], aheads[dot + 1]);
                        system.include(entry[inner.index()], others[dot]);
                        system.include(next, longer[inner.index()]);
                    }
                }
                if vanishes(&symbol) {
                    system.include(firsts[dot], firsts[dot + 1]);
                    system.include(next, beginning);
                }
                beginning = next;
            }
            system.include(longer[head], beginning);
            if rule.body.first() == Some(&rule.head.into()) {
                system.include(longer[head], firsts[1]);
            }
            ahead.push(aheads);
            rivals.push(others);
        }
        Self { ahead, rivals, sets: system.solve() }
    }

    pub(super) fn ahead(&self, item: Item) -> &FixedBitSet {
        &self.sets[self.ahead[item.rule][item.dot]]
    }

    /// It includes what is [`ahead`](Self::ahead).
    pub(super) fn rivals(&self, item: Item) -> &FixedBitSet {
        &self.sets[self.rivals[item.rule][item.dot]]
    }
}

type SetId = usize;

/// Sets that must include each other.
#[derive(Default)]
struct System {
    width: usize,
    sets: Vec<FixedBitSet>,
    supersets: Vec<Vec<SetId>>,
}

impl System {
    fn add(&mut self) -> SetId {
        self.sets.push(FixedBitSet::with_capacity(self.width));
        self.supersets.push(Vec::new());
        self.sets.len() - 1
    }

    fn include(&mut self, whole: SetId, part: SetId) {
        self.supersets[part].push(whole);
    }

    fn solve(mut self) -> Vec<FixedBitSet> {
        let mut agenda = std::collections::VecDeque::from_iter(0..self.sets.len());
        let mut is_waiting = vec![true; self.sets.len()];
        while let Some(part) = agenda.pop_front() {
            is_waiting[part] = false;
            let members = self.sets[part].clone();
            for &whole in &self.supersets[part] {
                if !members.is_subset(&self.sets[whole]) {
                    self.sets[whole].union_with(&members);
                    agenda.extend(
                        (!std::mem::replace(&mut is_waiting[whole], true)).then_some(whole),
                    );
                }
            }
        }
        self.sets
    }
}
