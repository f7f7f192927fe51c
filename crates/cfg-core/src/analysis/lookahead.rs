//! FOLLOW sets, and whether one terminal of lookahead decides every choice.

use crate::grammar::{Grammar, Symbol};
use crate::ranges::{RangeSet, Terminal};

/// Stands for the end of the input in a FOLLOW set. No class contains it.
const END: Terminal = Terminal::MAX;

impl Grammar {
    /// Whether the next terminal always determines the rule in a leftmost derivation of a word.
    pub fn is_ll1(&self) -> bool {
        let grammar = self.trim();
        let (first, nullable) = (grammar.first(), grammar.nullable());
        // What can begin `symbol` and what follows it, and whether both can vanish.
        let prepend = |symbol: Symbol, (rest, vanishes): (RangeSet, bool)| match symbol {
            Symbol::Class(class) => (grammar.class(class).clone(), false),
            Symbol::Nonterminal(n) if nullable[n.index()] => {
                (rest.union(&first[n.index()]), vanishes)
            }
            Symbol::Nonterminal(n) => (first[n.index()].clone(), false),
        };

        // A nonterminal is followed by its neighbours, and by what follows the heads that it ends.
        let (mut neighbours, mut ends) =
            (vec![Vec::new(); first.len()], vec![Vec::new(); first.len()]);
        neighbours[grammar.start().index()].push(END..=END);
        for rule in grammar.rules() {
            rule.body.iter().rfold((RangeSet::new(), true), |after, &symbol| {
                if let Symbol::Nonterminal(n) = symbol {
                    neighbours[n.index()].extend(after.0.ranges());
                    ends[n.index()].extend(after.1.then_some(rule.head));
                }
                prepend(symbol, after)
            });
        }
        let mut follow = vec![RangeSet::new(); first.len()];
        for component in grammar.components(|n| ends[n.index()].iter().copied()) {
            let inherited = component.iter().flat_map(|n| &ends[n.index()]);
            let inherited = inherited.flat_map(|head| follow[head.index()].ranges());
            let own = component.iter().flat_map(|n| neighbours[n.index()].iter().cloned());
            let union = RangeSet::from_ranges(own.chain(inherited));
            component.iter().for_each(|n| follow[n.index()] = union.clone());
        }

        grammar.nonterminals().all(|head| {
            let after = (follow[head.index()].clone(), true);
            let lookaheads: Vec<RangeSet> = (grammar.rules_of(head).iter())
                .map(|rule| rule.body.iter().rfold(after.clone(), |rest, &s| prepend(s, rest)).0)
                .collect();
            let union = RangeSet::from_ranges(lookaheads.iter().flat_map(RangeSet::ranges));
            union.len() == lookaheads.iter().map(RangeSet::len).sum::<u64>()
        })
    }
}
