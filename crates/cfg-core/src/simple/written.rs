//! Recognising a grammar that is simple as written.

use indexmap::IndexSet;

use super::{Lead, NotSimple, SimpleGrammar, SimpleRule};
use crate::grammar::{Grammar, Nonterminal, Symbol};

/// Accepts a grammar in which each rule starts with a class of its own, or is empty and so stands
/// for the end marker. This undoes [`SimpleGrammar::to_grammar`]; see [`Grammar::determinise`] for
/// other grammars.
///
/// Reachable nonterminals keep their order, after the start symbol. A class later in a rule gets
/// a new nonterminal. An error names a nonterminal of the given grammar.
impl TryFrom<&Grammar> for SimpleGrammar {
    type Error = NotSimple;

    fn try_from(grammar: &Grammar) -> Result<Self, NotSimple> {
        let mut symbols = IndexSet::from([Symbol::from(grammar.start())]);
        let mut next = 0;
        while let Some(&symbol) = symbols.get_index(next) {
            next += 1;
            let Symbol::Nonterminal(head) = symbol else { continue };
            for rule in grammar.rules_of(head) {
                if let Some(Symbol::Nonterminal(_)) = rule.body.first() {
                    return Err(NotSimple::NoLead(head));
                }
                symbols.extend(rule.body.iter().skip(1));
            }
        }
        let start = grammar.start().into();
        symbols
            .sort_by_key(|&symbol| (symbol != start, matches!(symbol, Symbol::Class(_)), symbol));

        let number = |symbol: &Symbol| symbols.get_index_of(symbol).map(Nonterminal::new);
        let convert = |body: &[Symbol]| SimpleRule {
            lead: match body.first() {
                Some(&Symbol::Class(class)) => Lead::Class(grammar.class(class).clone()),
                _ => Lead::End,
            },
            tail: body.iter().skip(1).filter_map(number).collect(),
        };
        let rules = symbols.iter().map(|&symbol| match symbol {
            Symbol::Nonterminal(head) => {
                grammar.rules_of(head).iter().map(|rule| convert(&rule.body)).collect()
            }
            class => vec![convert(&[class])],
        });
        let original = |n: Nonterminal| match symbols[n.index()] {
            Symbol::Nonterminal(original) => original,
            Symbol::Class(_) => grammar.start(),
        };
        Self::new(grammar.terminals().clone(), rules.collect()).map_err(|error| match error {
            NotSimple::Conflict(n) => NotSimple::Conflict(original(n)),
            NotSimple::MisplacedEnd(n) => NotSimple::MisplacedEnd(original(n)),
            other => other,
        })
    }
}
