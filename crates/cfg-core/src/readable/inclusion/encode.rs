//! From regular expressions to the grammar in which proofs are sought.
//!
//! Every term becomes a symbol, and so does the body of each rule and each proper prefix of a
//! sequence. A class derives each class within it.

use super::Inclusion;
use super::binary::{BinaryGrammar, BinarySymbol};
use crate::grammar::{Nonterminal, Operator};
use crate::graph;
use crate::readable::rules::RegularRules;
use crate::readable::terms::{EMPTY, Term, TermNode};

/// The tables are quadratic in the symbols: at this many, they take 36 MB.
const MAX_SYMBOLS: usize = 12_000;

impl Inclusion<'_> {
    /// Fills in the grammar and what is known of its symbols, unless it has too many.
    pub(super) fn encode(
        &mut self,
        rules: &RegularRules,
        sets: &[(Nonterminal, Vec<Term>)],
    ) -> Option<()> {
        let named = self.terms.len() + sets.len();
        let mut count = named;
        let (mut units, mut pairs) = (Vec::new(), Vec::new());
        let mut empties = vec![self.symbol(EMPTY)];
        let mut classes = Vec::new();
        self.present = (0..named).map(|symbol| vec![symbol]).collect();
        for (head, &term) in self.terms.iter().enumerate() {
            let parts: Vec<BinarySymbol> =
                rules.terms[term].parts().iter().map(|&part| self.symbol(part)).collect();
            let alternatives = match rules.terms[term] {
                TermNode::Class(ref class) => {
                    classes.push((head, class));
                    Vec::new()
                }
                TermNode::Rule(rule) if rules.is_opaque(rule) => Vec::new(),
                TermNode::Rule(rule) => vec![vec![self.bodies[&rule]]],
                TermNode::Choice(_) => parts.iter().map(|&part| vec![part]).collect(),
                TermNode::Sequence(_) => {
                    let beginnings = (count..count + parts.len().saturating_sub(2)).chain([head]);
                    let lefts = parts.first().copied().into_iter().chain(beginnings.clone());
                    pairs.extend(
                        lefts
                            .zip(parts.iter().skip(1))
                            .zip(beginnings)
                            .map(|((l, &r), h)| (l, r, h)),
                    );
                    count += parts.len().saturating_sub(2);
                    vec![parts]
                }
                TermNode::Repeat(operator, _) => {
                    let mut alternatives = vec![vec![parts[0]]];
                    if operator == Operator::Optional {
                        let items = rules.terms.items(rules.terms[term].parts()[0]);
                        self.present[head] =
                            items.into_iter().map(|item| self.symbol(item)).collect();
                    } else {
                        // As the larger side, a repetition takes its words in any grouping.
                        pairs.push((head, head, head));
                        alternatives.push(vec![parts[0], head]);
                    }
                    if operator != Operator::Plus {
                        empties.push(head);
                        alternatives.push(Vec::new());
                    }
                    alternatives
                }
            };
            self.alternatives.push(alternatives);
        }
        for (_, set) in sets {
            self.alternatives.push(set.iter().map(|&term| vec![self.symbol(term)]).collect());
        }
        if count > MAX_SYMBOLS {
            return None;
        }
        for (head, alternatives) in self.alternatives.iter().enumerate() {
            units
                .extend(alternatives.iter().filter(|row| row.len() == 1).map(|row| (head, row[0])));
        }
        for &(head, class) in classes.iter().filter(|(_, class)| class.as_single().is_none()) {
            let within =
                classes.iter().filter(|(other, part)| *other != head && part.is_subset(class));
            units.extend(within.map(|&(part, _)| (head, part)));
        }
        self.spend(count * (count / 64) + units.len() * sets.len());
        self.grammar = BinaryGrammar::new(count, &empties, &units, &pairs);
        let cases = |symbol: BinarySymbol| {
            let symbol = if let [row] = &self.alternatives[symbol][..]
                && let [body] = row[..]
            {
                body
            } else {
                symbol
            };
            let splice =
                |row: &Vec<BinarySymbol>| row.iter().flat_map(|&item| self.spliced(item)).collect();
            self.alternatives[symbol].iter().map(splice).collect()
        };
        self.cases = (0..named).map(cases).collect();
        self.order = bottom_up(&self.alternatives);
        Some(())
    }
}

/// The symbols that derive a word, in the order in which that becomes known.
fn bottom_up(alternatives: &[Vec<Vec<BinarySymbol>>]) -> Vec<BinarySymbol> {
    let clauses = alternatives.iter().enumerate().flat_map(|(head, rows)| {
        let terminal = rows.is_empty().then_some(&[][..]);
        rows.iter().map(Vec::as_slice).chain(terminal).map(move |row| (head, row.iter().copied()))
    });
    let order = graph::derivable(alternatives.len(), clauses);
    debug_assert_eq!(order.len(), alternatives.len(), "the grammar is trimmed");
    order.into_iter().collect()
}
