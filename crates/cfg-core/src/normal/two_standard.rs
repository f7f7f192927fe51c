//! From Greibach form to 2-standard form, keeping the leads of each nonterminal's rules.
//!
//! Each suffix of a tail becomes a nonterminal, and `B → b β` gives `[B γ] → b [β] [γ]`.
//! Both `β` and `γ` are such suffixes again, so the size is at most quadratic.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::assembly::Budget;
use crate::builder::GrammarBuilder;
use crate::grammar::{Grammar, Nonterminal, Symbol};
use crate::run::LimitExceeded;
use crate::simple::{SimpleGrammar, SimpleRule, Tail};

impl SimpleGrammar {
    /// The same language as a simple grammar whose tails have at most two nonterminals.
    ///
    /// # Errors
    /// If that would take more than 3,000,000 rules.
    pub fn to_two_standard(&self) -> Result<Self, LimitExceeded> {
        let tails: Vec<Vec<Tail>> = (self.nonterminals())
            .map(|n| self.rules_of(n).iter().map(|rule| rule.tail.clone()).collect())
            .collect();
        let rules =
            shorten(&tails, Self::START)?.into_iter().map(|Shortened { first_symbol, tails }| {
                let leads = self.rules_of(first_symbol).iter().map(|rule| rule.lead.clone());
                leads.zip(tails).map(|(lead, tail)| SimpleRule { lead, tail }).collect()
            });
        Ok(Self::new(self.terminals().clone(), rules.collect()).expect("the leads are as before"))
    }
}

pub(super) fn from_greibach(grammar: Grammar) -> Result<Grammar, LimitExceeded> {
    if grammar.rules().iter().all(|rule| rule.body.len() <= 3) {
        return Ok(grammar);
    }
    let tails: Vec<Vec<Tail>> = (grammar.nonterminals())
        .map(|n| grammar.rules_of(n).iter().map(|rule| rule.nonterminals().collect()).collect())
        .collect();
    let shortened = shorten(&tails, grammar.start())?;
    let mut builder = GrammarBuilder::new(grammar.terminals().clone());
    grammar.classes().for_each(|set| _ = builder.class(set.clone()));
    for Shortened { first_symbol, tails } in shortened {
        let head = builder.fresh(grammar.name(first_symbol));
        for (rule, tail) in grammar.rules_of(first_symbol).iter().zip(tails) {
            let lead = rule.body.first().copied();
            builder.add(head, lead.into_iter().chain(tail.into_iter().map(Symbol::from)));
        }
    }
    Ok(builder.finish(Nonterminal::new(0)).trim())
}

/// A new nonterminal for a suffix. Its rules have the leads of the suffix's `first_symbol`, and
/// these `tails`.
struct Shortened {
    first_symbol: Nonterminal,
    tails: Vec<Tail>,
}

/// A list of old nonterminals: the first, and the number of the rest.
type Suffix = (Nonterminal, Option<usize>);

/// The new nonterminals, the start symbol first, given the tails of each old one.
fn shorten(tails: &[Vec<Tail>], start: Nonterminal) -> Result<Vec<Shortened>, LimitExceeded> {
    let mut suffixes = IndexSet::<Suffix, FxBuildHasher>::default();
    let mut intern = |list: &[Nonterminal]| {
        list.iter().rfold(None, |rest, &first| Some(suffixes.insert_full((first, rest)).0))
    };
    let mut reached = IndexSet::<usize, FxBuildHasher>::from_iter(intern(&[start]));
    let wholes: Vec<Vec<Option<usize>>> =
        tails.iter().map(|tails| tails.iter().map(|tail| intern(tail)).collect()).collect();

    let (mut shortened, mut budget) = (Vec::new(), Budget::default());
    while let Some(&suffix) = reached.get_index(shortened.len()) {
        let (first_symbol, rest) = suffixes[suffix];
        budget.spend(wholes[first_symbol.index()].len())?;
        let tails = wholes[first_symbol.index()].iter().map(|&whole| {
            let parts = [whole, rest].into_iter().flatten();
            parts.map(|part| Nonterminal::new(reached.insert_full(part).0)).collect()
        });
        shortened.push(Shortened { first_symbol, tails: tails.collect() });
    }
    Ok(shortened)
}
