//! Which tokens can come at each position of each rule, judged from the grammar alone.
//!
//! These are FIRST and FOLLOW sets, as in an SLR parser, and so hold more than can come in any one
//! input. A contextual lexer is taken to let all of them compete.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::constraints::SetConstraints;
use crate::grammar::{Grammar, Symbol};

/// A rule by its number, and how many symbols of its body have been passed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RulePosition {
    pub(super) rule: usize,
    pub(super) dot: usize,
}

/// Sets of tokens for each [`RulePosition`].
pub(super) struct ExpectedTokens {
    /// By rule and dot, what can come next in a tree that has the item: FIRST, and perhaps FOLLOW.
    ahead: Vec<Vec<SetId>>,
    /// By rule and dot, what a parser may also be ready for there, on behalf of other items.
    rivals: Vec<Vec<SetId>>,
    sets: Vec<FixedBitSet>,
}

impl ExpectedTokens {
    pub(super) fn new(grammar: &Grammar) -> Self {
        let mut constraints = SetConstraints::new(
            FixedBitSet::with_capacity(grammar.terminals().all().len() as usize),
            0,
        );
        let count = grammar.nonterminals().len();
        // What begins a nonterminal, follows it, is expected with it, and could make it longer.
        let [first, follow, entry, longer] =
            [(); 4].map(|()| Vec::from_iter((0..count).map(|_| constraints.add())));
        let nullable = grammar.nullable();

        // What can come after each beginning that some rules of one nonterminal share.
        let mut beginnings = FxHashMap::<(SetId, Symbol), SetId>::default();
        let (mut ahead, mut rivals) = (Vec::new(), Vec::new());
        for rule in grammar.rules() {
            let (head, length) = (rule.head.index(), rule.body.len());
            let [firsts, aheads, others] =
                [(); 3].map(|()| Vec::from_iter((0..=length).map(|_| constraints.add())));
            let skippable =
                rule.body.iter().take_while(|symbol| symbol.is_nullable(&nullable)).count();
            let last_non_nullable =
                rule.body.iter().rposition(|symbol| !symbol.is_nullable(&nullable));
            constraints.include(first[head], firsts[0]);
            let mut beginning = first[head];
            for dot in 0..=length {
                constraints.include(aheads[dot], firsts[dot]);
                constraints.include(beginning, firsts[dot]);
                constraints.include(others[dot], beginning);
                constraints.include(others[dot], aheads[dot]);
                if last_non_nullable.is_none_or(|at| at < dot) {
                    constraints.include(aheads[dot], follow[head]);
                }
                if dot <= skippable {
                    constraints.include(others[dot], entry[head]);
                }
                let Some(&symbol) = rule.body.get(dot) else { break };
                let next =
                    *beginnings.entry((beginning, symbol)).or_insert_with(|| constraints.add());
                match symbol {
                    Symbol::Class(class) => {
                        constraints.sets[firsts[dot]]
                            .extend(grammar.class(class).iter().map(|t| t as usize));
                    }
                    Symbol::Nonterminal(inner) => {
                        constraints.include(firsts[dot], first[inner.index()]);
                        constraints.include(follow[inner.index()], aheads[dot + 1]);
                        constraints.include(entry[inner.index()], others[dot]);
                        constraints.include(next, longer[inner.index()]);
                    }
                }
                if symbol.is_nullable(&nullable) {
                    constraints.include(firsts[dot], firsts[dot + 1]);
                    constraints.include(next, beginning);
                }
                beginning = next;
            }
            constraints.include(longer[head], beginning);
            if rule.begins_with_head() {
                constraints.include(longer[head], firsts[1]);
            }
            ahead.push(aheads);
            rivals.push(others);
        }
        Self { ahead, rivals, sets: constraints.solve() }
    }

    pub(super) fn ahead(&self, item: RulePosition) -> &FixedBitSet {
        &self.sets[self.ahead[item.rule][item.dot]]
    }

    /// It includes what is [`ahead`](Self::ahead).
    pub(super) fn rivals(&self, item: RulePosition) -> &FixedBitSet {
        &self.sets[self.rivals[item.rule][item.dot]]
    }
}

/// An index into [`ExpectedTokens::sets`].
type SetId = usize;
