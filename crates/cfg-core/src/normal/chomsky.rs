//! Chomsky form. Bodies are cut to pairs first: removing empty rules first is exponential.
//!
//! Empty rules go next and unit rules last, which keeps the size quadratic (Lange and Leiß, "To CNF
//! or not to CNF?", 2009).

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::assembly::{Budget, Preterminals};
use crate::grammar::{Grammar, Rule, Symbol};
use crate::ranges::RangeSet;
use crate::run::LimitExceeded;

/// The Chomsky form of the non-empty words. A nonterminal has at most one rule with a class.
pub(super) fn without_empty_word(grammar: &Grammar) -> Result<Grammar, LimitExceeded> {
    let pairs = cut_to_pairs(&grammar.trim());
    let nullable = pairs.nullable();
    let mut builder = pairs.to_builder_without_rules();
    let mut budget = Budget::default();
    let mut is_needed = vec![false; nullable.len()];
    let mut agenda = vec![pairs.start()];
    while let Some(head) = agenda.pop() {
        if std::mem::replace(&mut is_needed[head.index()], true) {
            continue;
        }
        // `head` takes over the rules of all that it derives with nothing beside them.
        let mut units = IndexSet::<_, FxBuildHasher>::from_iter([head]);
        let (mut ranges, mut visited) = (Vec::new(), 0);
        while let Some(&unit) = units.get_index(visited) {
            visited += 1;
            budget.spend(pairs.rules_of(unit).len())?;
            for rule in pairs.rules_of(unit) {
                match rule.body[..] {
                    [Symbol::Class(class)] => ranges.extend(pairs.class(class).ranges()),
                    [Symbol::Nonterminal(left), Symbol::Nonterminal(right)] => {
                        builder.add(head, [left.into(), right.into()]);
                        agenda.extend([left, right].into_iter().filter(|n| !is_needed[n.index()]));
                        units.extend(nullable[right.index()].then_some(left));
                        units.extend(nullable[left.index()].then_some(right));
                    }
                    _ => units.extend(rule.nonterminals()),
                }
            }
        }
        let class = builder.class(RangeSet::from_ranges(ranges));
        builder.add(head, [class]);
    }
    Ok(builder.finish(pairs.start()).trim())
}

/// Leaves no body longer than one symbol, except pairs of nonterminals. Suffixes are shared.
fn cut_to_pairs(grammar: &Grammar) -> Grammar {
    let mut builder = grammar.to_builder_without_rules();
    let (mut preterminals, mut suffixes) = (Preterminals::default(), FxHashMap::default());
    for Rule { head, body } in grammar.rules() {
        let [first, ref middle @ .., last] = body[..] else {
            builder.add(*head, body.iter().copied());
            continue;
        };
        let first = preterminals.of(first, &mut builder);
        let mut rest = preterminals.of(last, &mut builder);
        for &symbol in middle.iter().rev() {
            let pair = [preterminals.of(symbol, &mut builder), rest];
            rest = *suffixes.entry(pair).or_insert_with(|| {
                let suffix = builder.fresh(grammar.name(*head));
                builder.add(suffix, pair.map(Symbol::from));
                suffix
            });
        }
        builder.add(*head, [first.into(), rest.into()]);
    }
    builder.finish(grammar.start()).trim()
}
