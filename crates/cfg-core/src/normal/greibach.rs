//! Greibach form, by the left-corner transform (Rosenkrantz and Lewis, 1970). The textbook's way,
//! which substitutes rules into rules, is exponential.
//!
//! A left corner of `A` is a nonterminal that can begin a derivation from `A`. The new nonterminal
//! `A-B` derives what is left of `A` after its left corner `B`:
//!
//! ```text
//! S   → a S-B        for B → a
//! A-B → a C-E A-D    for D → B C and E → a, where D is a left corner of A, and E of C
//! ```
//!
//! `A-A` can also be empty, so each rule is repeated without it. All the `C-E` that follow the same
//! `a` are united in one nonterminal. The result is 2-standard, and of cubic size at most. If one
//! terminal decides every choice of rule, the corners of each nonterminal form a tree, and one
//! terminal still decides.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::assembly::{Budget, Preterminals};
use crate::builder::GrammarBuilder;
use crate::grammar::{Body, Grammar, Nonterminal, Rule, Symbol};
use crate::run::LimitExceeded;
use crate::simple::Tail;

/// The Greibach form of a grammar whose rules begin with classes already.
pub(super) fn name_inner_classes(grammar: &Grammar) -> Grammar {
    let (mut builder, mut preterminals) =
        (grammar.to_builder_without_rules(), Preterminals::default());
    for Rule { head, body } in grammar.rules() {
        let tail = body.iter().skip(1).map(|&symbol| preterminals.of(symbol, &mut builder).into());
        let body: Body = body.first().copied().into_iter().chain(tail).collect();
        builder.add(*head, body);
    }
    builder.finish(grammar.start()).trim()
}

/// The Greibach form of a grammar in Chomsky form that lacks the empty word.
pub(super) fn from_chomsky(grammar: &Grammar) -> Result<Grammar, LimitExceeded> {
    let mut transform = Transform {
        grammar,
        builder: grammar.to_builder_without_rules(),
        budget: Budget::default(),
        corners: FxHashMap::default(),
        remainders: IndexMap::default(),
    };
    let start = grammar.start();
    transform.add_rules(start, start, &[None])?;
    let mut done = 0;
    while let Some((key, &head)) = transform.remainders.get_index(done) {
        done += 1;
        let (goal, group) = key.clone();
        let corners = transform.corners_of(goal)?;
        for &(parent, sibling) in group.iter().flat_map(|corner| &corners.parents[corner]) {
            let endings = transform.remainder(goal, &corners, &[parent]);
            transform.add_rules(head, sibling, &endings)?;
        }
    }
    Ok(transform.builder.finish(start).trim())
}

/// The left corners of one nonterminal.
#[derive(Default)]
struct Corners {
    /// For each corner `B`, the `(D, C)` of each rule `D → B C` of a corner.
    parents: FxHashMap<Nonterminal, Vec<(Nonterminal, Nonterminal)>>,
    /// Each way for a word to begin: `a`, or `a` and what is left after it.
    openings: Vec<(Symbol, Option<Symbol>)>,
}

struct Transform<'g> {
    grammar: &'g Grammar,
    builder: GrammarBuilder,
    budget: Budget,
    corners: FxHashMap<Nonterminal, Rc<Corners>>,
    /// The nonterminal `A-B` of each `A` and group of corners `B` that a body mentions.
    remainders: IndexMap<(Nonterminal, Tail), Nonterminal, FxBuildHasher>,
}

impl Transform<'_> {
    /// Lets `head` derive a word of `goal` and then one of the `endings`.
    fn add_rules(
        &mut self,
        head: Nonterminal,
        goal: Nonterminal,
        endings: &[Option<Symbol>],
    ) -> Result<(), LimitExceeded> {
        for &(class, middle) in &self.corners_of(goal)?.openings {
            self.budget.spend(endings.len())?;
            for &ending in endings {
                self.builder.add(head, [Some(class), middle, ending].into_iter().flatten());
            }
        }
        Ok(())
    }

    /// The ways to write what is left of `goal` after any corner in `group`: nothing, a
    /// nonterminal, or both.
    fn remainder(
        &mut self,
        goal: Nonterminal,
        corners: &Corners,
        group: &[Nonterminal],
    ) -> Vec<Option<Symbol>> {
        let mut ways = if group.contains(&goal) { vec![None] } else { Vec::new() };
        let inner: Tail =
            group.iter().copied().filter(|n| corners.parents.contains_key(n)).collect();
        if let Some(&first) = inner.first() {
            let name = || format!("{}-{}", self.grammar.name(goal), self.grammar.name(first));
            let entry = self.remainders.entry((goal, inner));
            ways.push(Some((*entry.or_insert_with(|| self.builder.fresh(&name()))).into()));
        }
        ways
    }

    fn corners_of(&mut self, goal: Nonterminal) -> Result<Rc<Corners>, LimitExceeded> {
        if let Some(known) = self.corners.get(&goal) {
            return Ok(Rc::clone(known));
        }
        let (mut corners, mut agenda) = (Corners::default(), vec![goal]);
        let mut leaves = IndexMap::<Symbol, Tail, FxBuildHasher>::default();
        while let Some(corner) = agenda.pop() {
            self.budget.spend(self.grammar.rules_of(corner).len())?;
            for rule in self.grammar.rules_of(corner) {
                let [Symbol::Nonterminal(left), Symbol::Nonterminal(right)] = rule.body[..] else {
                    leaves.entry(rule.body[0]).or_default().push(corner);
                    continue;
                };
                let parents = corners.parents.entry(left).or_default();
                agenda.extend((parents.is_empty() && left != goal).then_some(left));
                parents.push((corner, right));
            }
        }
        for (class, group) in leaves {
            let ways = self.remainder(goal, &corners, &group);
            corners.openings.extend(ways.into_iter().map(|way| (class, way)));
        }
        Ok(Rc::clone(self.corners.entry(goal).or_insert(Rc::new(corners))))
    }
}
