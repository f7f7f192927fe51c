//! FOLLOW sets, and whether one terminal of lookahead decides every choice.
//!
//! A nonterminal is followed by what begins the symbols after it in a rule and, if it can end the
//! rule, by what follows the head. So its FOLLOW set is a union over a graph, as a [FIRST
//! set](super::components) is.

use crate::grammar::{Grammar, Rule, Symbol};
use crate::ranges::{END_MARKER, RangeSet};

/// FIRST and FOLLOW sets, by nonterminal.
struct FirstAndFollow<'g> {
    grammar: &'g Grammar,
    nullable: Vec<bool>,
    first: Vec<RangeSet>,
    follow: Vec<RangeSet>,
}

impl Grammar {
    /// Whether the next terminal always determines the rule in a leftmost derivation of a word.
    pub fn is_ll1(&self) -> bool {
        let grammar = self.trim();
        let sets = FirstAndFollow::new(&grammar);
        grammar.nonterminals().all(|head| {
            let rules = grammar.rules_of(head).iter();
            let lookaheads = Vec::from_iter(rules.map(|rule| sets.lookahead(rule, |_, _| ())));
            let union = RangeSet::from_ranges(lookaheads.iter().flat_map(RangeSet::ranges));
            union.len() == lookaheads.iter().map(RangeSet::len).sum::<u64>()
        })
    }

    /// For each class, by number, what can come right after it. That may be the end marker.
    pub(crate) fn class_follow(&self) -> Vec<RangeSet> {
        let (sets, mut follow) =
            (FirstAndFollow::new(self), vec![RangeSet::new(); self.classes().len()]);
        for rule in self.rules() {
            sets.lookahead(rule, |symbol, after| {
                if let Symbol::Class(class) = symbol {
                    follow[class.index()] = follow[class.index()].union(after);
                }
            });
        }
        follow
    }
}

impl<'g> FirstAndFollow<'g> {
    fn new(grammar: &'g Grammar) -> Self {
        let count = grammar.nonterminals().len();
        let follow = vec![RangeSet::new(); count];
        let mut sets =
            Self { grammar, nullable: grammar.nullable(), first: grammar.first(), follow };

        let (mut neighbours, mut ends) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        neighbours[grammar.start().index()].push(END_MARKER..=END_MARKER);
        for rule in grammar.rules() {
            let mut is_last = true;
            sets.lookahead(rule, |symbol, after| {
                if let Symbol::Nonterminal(n) = symbol {
                    neighbours[n.index()].extend(after.ranges());
                    ends[n.index()].extend(is_last.then_some(rule.head));
                }
                is_last &= symbol.is_nullable(&sets.nullable);
            });
        }
        sets.follow = grammar
            .unions(|n| neighbours[n.index()].iter().cloned(), |n| ends[n.index()].iter().copied());
        sets
    }

    /// What can come first once `rule` is chosen. From the right, `visit` is shown each symbol
    /// with what can come after it.
    fn lookahead(&self, rule: &Rule, mut visit: impl FnMut(Symbol, &RangeSet)) -> RangeSet {
        rule.body.iter().rfold(self.follow[rule.head.index()].clone(), |after, &symbol| {
            visit(symbol, &after);
            match symbol {
                Symbol::Class(class) => self.grammar.class(class).clone(),
                Symbol::Nonterminal(n) if self.nullable[n.index()] => {
                    after.union(&self.first[n.index()])
                }
                Symbol::Nonterminal(n) => self.first[n.index()].clone(),
            }
        })
    }
}
