//! Pairs of terminals that are balanced in every rule, as `(` and `)` or `repeat` and `until` are.
//!
//! They are then balanced in all that any nonterminal derives. So a stretch of a rule from one to
//! its partner can end at only one place in an input, however it is parsed.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::grammar::{Class, Grammar, Symbol};
use crate::parse::alphabet::Alphabet;
use crate::ranges::RangeSet;

/// The closing class of each opening class.
#[derive(Debug)]
pub(super) struct Brackets(FxHashMap<Symbol, Symbol>);

impl Brackets {
    pub(super) fn new(grammar: &Grammar, classes: &[RangeSet], alphabet: &Alphabet) -> Self {
        let mut owners = vec![0; alphabet.columns()];
        classes.iter().flat_map(|class| alphabet.columns_in(class)).for_each(|c| owners[c] += 1);
        let is_exclusive = |class: &RangeSet| alphabet.columns_in(class).all(|c| owners[c] == 1);

        // Partners occur in the same rules, equally often.
        let mut uses: IndexMap<Class, Vec<usize>> = IndexMap::new();
        for (index, rule) in grammar.rules().iter().enumerate() {
            for symbol in &rule.body {
                if let &Symbol::Class(class) = symbol {
                    uses.entry(class).or_default().push(index);
                }
            }
        }
        let mut alike: IndexMap<Vec<usize>, Vec<Symbol>> = IndexMap::new();
        for (class, rules) in uses.into_iter().filter(|(c, _)| is_exclusive(&classes[c.index()])) {
            alike.entry(rules).or_default().push(class.into());
        }
        let pair = |(mut rules, symbols): (Vec<usize>, Vec<Symbol>)| {
            let [open, .., close] = symbols[..] else { return None };
            let step = |depth: usize, &symbol: &Symbol| {
                (depth + usize::from(symbol == open)).checked_sub((symbol == close).into())
            };
            let is_balanced =
                |&rule: &usize| grammar.rules()[rule].body.iter().try_fold(0, step).is_some();
            rules.dedup();
            rules.iter().all(is_balanced).then_some((open, close))
        };
        Self(alike.into_iter().filter_map(pair).collect())
    }

    /// The length of the bracketed stretch that `body` begins with, if a nonterminal is inside.
    pub(super) fn stretch(&self, body: &[Symbol]) -> Option<usize> {
        let (open, mut depth) = (body.first()?, 0);
        let close = self.0.get(open)?;
        let last = body.iter().position(|symbol| {
            depth += i32::from(symbol == open) - i32::from(symbol == close);
            depth == 0
        })?;
        body[..last].iter().any(|symbol| symbol.as_nonterminal().is_some()).then_some(last + 1)
    }
}
