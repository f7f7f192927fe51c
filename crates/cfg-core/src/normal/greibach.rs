//! Greibach form, by the left-corner transform. Substituting rules into rules is exponential.
//!
//! A left corner of `A` is a nonterminal that can begin a derivation from `A`. The new
//! nonterminal `A-B` derives what is left of `A` after its left corner `B`:
//!
//! ```text
//! S   → a S-B        for B → a
//! A-B → a C-E A-D    for D → B C and E → a, where D is a left corner of A, and E of C
//! ```
//!
//! `A-A` can also be empty, so each rule is repeated without it. The result is 2-standard, and
//! of cubic size at most. If one terminal decides every choice of rule, the corners of each
//! nonterminal form a tree, and one terminal still decides.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::assembly::{Budget, StandIns, finish, same_symbols};
use crate::run::LimitExceeded;
use crate::{Body, Grammar, GrammarBuilder, Nonterminal, Rule, Symbol};

/// The Greibach form of a grammar whose rules begin with classes already.
pub(super) fn name_inner_classes(grammar: &Grammar) -> Grammar {
    let (mut builder, mut stand_ins) = (same_symbols(grammar), StandIns::default());
    for Rule { head, body } in grammar.rules() {
        let tail = body.iter().skip(1).map(|&symbol| stand_ins.of(symbol, &mut builder).into());
        let body: Body = body.first().copied().into_iter().chain(tail).collect();
        builder.add(*head, body);
    }
    finish(builder, grammar.start())
}

/// The Greibach form of a grammar in Chomsky form that lacks the empty word.
pub(super) fn from_chomsky(grammar: &Grammar) -> Result<Grammar, LimitExceeded> {
    let mut transform = Transform {
        grammar,
        builder: same_symbols(grammar),
        budget: Budget::default(),
        corners: FxHashMap::default(),
        remainders: IndexMap::default(),
    };
    let start = grammar.start();
    transform.add_rules(start, start, &[None])?;
    let mut done = 0;
    while let Some((&(goal, corner), &head)) = transform.remainders.get_index(done) {
        done += 1;
        for &(parent, sibling) in &transform.corners_of(goal)?.parents[&corner] {
            let endings = transform.remainder(goal, parent)?;
            transform.add_rules(head, sibling, &endings)?;
        }
    }
    Ok(finish(transform.builder, start))
}

/// The left corners of one nonterminal.
#[derive(Default)]
struct Corners {
    /// For each corner `B`, the `(D, C)` of each rule `D → B C` of a corner.
    parents: FxHashMap<Nonterminal, Vec<(Nonterminal, Nonterminal)>>,
    /// The rules `E → a` of the corners.
    leaves: Vec<(Nonterminal, Symbol)>,
}

struct Transform<'g> {
    grammar: &'g Grammar,
    builder: GrammarBuilder,
    budget: Budget,
    corners: FxHashMap<Nonterminal, Rc<Corners>>,
    /// The nonterminal `A-B` of each `(A, B)` that a body has mentioned.
    remainders: IndexMap<(Nonterminal, Nonterminal), Nonterminal, FxBuildHasher>,
}

impl Transform<'_> {
    /// Lets `head` derive a word of `goal` and then one of the `endings`.
    fn add_rules(
        &mut self,
        head: Nonterminal,
        goal: Nonterminal,
        endings: &[Option<Symbol>],
    ) -> Result<(), LimitExceeded> {
        for &(corner, class) in &self.corners_of(goal)?.leaves {
            for middle in self.remainder(goal, corner)? {
                self.budget.spend(endings.len())?;
                for &ending in endings {
                    self.builder.add(head, [Some(class), middle, ending].into_iter().flatten());
                }
            }
        }
        Ok(())
    }

    /// The ways to write what is left of `goal` after `corner`: nothing, a nonterminal, or both.
    fn remainder(
        &mut self,
        goal: Nonterminal,
        corner: Nonterminal,
    ) -> Result<Vec<Option<Symbol>>, LimitExceeded> {
        let mut ways = if goal == corner { vec![None] } else { Vec::new() };
        if self.corners_of(goal)?.parents.contains_key(&corner) {
            let name = || format!("{}-{}", self.grammar.name(goal), self.grammar.name(corner));
            let entry = self.remainders.entry((goal, corner));
            ways.push(Some((*entry.or_insert_with(|| self.builder.fresh(&name()))).into()));
        }
        Ok(ways)
    }

    fn corners_of(&mut self, goal: Nonterminal) -> Result<Rc<Corners>, LimitExceeded> {
        if let Some(known) = self.corners.get(&goal) {
            return Ok(Rc::clone(known));
        }
        let (mut corners, mut agenda) = (Corners::default(), vec![goal]);
        while let Some(corner) = agenda.pop() {
            self.budget.spend(self.grammar.rules_of(corner).len())?;
            for rule in self.grammar.rules_of(corner) {
                let [Symbol::Nonterminal(left), Symbol::Nonterminal(right)] = rule.body[..] else {
                    corners.leaves.push((corner, rule.body[0]));
                    continue;
                };
                let parents = corners.parents.entry(left).or_default();
                agenda.extend((parents.is_empty() && left != goal).then_some(left));
                parents.push((corner, right));
            }
        }
        Ok(Rc::clone(self.corners.entry(goal).or_insert(Rc::new(corners))))
    }
}
