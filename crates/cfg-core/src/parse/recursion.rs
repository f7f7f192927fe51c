//! How each nonterminal is left-recursive, which decides how it is parsed and how its trees are
//! ordered.

use crate::grammar::{Grammar, Nonterminal, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LeftRecursion {
    None,
    /// Only as `A → A x | y`, where no `x` is empty and nothing ends in `A`. That is `y x*`.
    List,
    /// In any other way: indirectly, behind empty symbols, or on both sides.
    General,
}

/// By nonterminal.
pub(super) fn left_recursion(grammar: &Grammar) -> Vec<LeftRecursion> {
    let nullable = grammar.nullable();

    // The nonterminals that can come first in each one's rules, but for the heads of loops.
    let mut corners = vec![Vec::new(); nullable.len()];
    for rule in grammar.rules() {
        let own = rule.left_corners(&nullable).iter().skip(rule.begins_with_head().into());
        corners[rule.head.index()].extend(own.filter_map(|symbol| symbol.as_nonterminal()));
    }
    let component = grammar.component_numbers(|n| corners[n.index()].iter().copied());
    let classify = |head: Nonterminal| {
        let rules = grammar.rules_of(head);
        let adds_nothing = |rule: &Rule| {
            rule.begins_with_head() && rule.body[1..].iter().all(|s| s.is_nullable(&nullable))
        };
        let ends_in_head = |rule: &Rule| rule.body.last() == Some(&head.into());
        if corners[head.index()].iter().any(|n| component[n.index()] == component[head.index()]) {
            LeftRecursion::General
        } else if !rules.iter().any(Rule::begins_with_head) {
            LeftRecursion::None
        } else if rules.iter().any(|rule| adds_nothing(rule) || ends_in_head(rule)) {
            LeftRecursion::General
        } else {
            LeftRecursion::List
        }
    };
    grammar.nonterminals().map(classify).collect()
}
