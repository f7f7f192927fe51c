//! Finding each factor's nonterminal in the discrimination tree.
//!
//! A factor goes down from the root by its own model's answers. To save queries, a new one may skip
//! a test by guessing the answer. That is safe: if the guess leads to a wrong nonterminal,
//! diagnosis sends the factor back to take every test, and so does an empty leaf before a
//! nonterminal is made for it.

use cfg_core::Nonterminal;
use rustc_hash::FxHashSet;

use super::rules::{Definition, FactorId};
use super::state::PracticalLearner;
use super::tree::{DiscriminationTree, Node, NodeId};
use crate::context::Context;
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// A factor on its way down.
struct Descent {
    site: FactorId,
    context: Context,
    /// The paths to the nonterminals that already derive its piece. A new factor skips the tests
    /// that lead to none of them: most tests in the tree are about unrelated tokens.
    likely: FxHashSet<NodeId>,
}

impl PracticalLearner {
    /// Sifts the factors that the start reaches until each rests at a nonterminal.
    pub(super) fn sift_all(&mut self, session: &mut Session) -> Result<Vec<Nonterminal>, Error> {
        loop {
            let live = self.rules.live();
            let sites = live.iter().flat_map(|&head| self.rules.sites(head));
            let mut descents: Vec<Descent> = sites
                .filter(|&site| !self.is_settled(site))
                .map(|site| self.descent(site, &live))
                .collect();
            if descents.is_empty() {
                return Ok(live);
            }
            // In step, so that the oracle can answer one test for each of them at once.
            while !descents.is_empty() {
                let queries: Vec<Word> =
                    (descents.iter()).filter_map(|descent| self.next_test(descent)).collect();
                session.ask_all(&queries)?;
                for descent in &descents {
                    self.step(descent, session)?;
                }
                descents.retain(|descent| !self.is_settled(descent.site));
            }
        }
    }

    /// The paths to those of `live` that derive the factor's piece.
    pub(super) fn likely_paths(&self, site: FactorId, live: &[Nonterminal]) -> FxHashSet<NodeId> {
        let piece = self.rules.piece(site);
        let deriving = live.iter().filter(|&&nonterminal| self.rules.derives(nonterminal, piece));
        self.tree.paths_to(deriving.map(|&nonterminal| self.rules[nonterminal].leaf))
    }

    /// Sends a factor that skipped tests back to the root, to take them all.
    pub(super) fn restart(&mut self, site: FactorId) {
        let root = DiscriminationTree::root(self.rules.context(site).ends_input());
        let factor = self.rules.factor_mut(site);
        (factor.node, factor.guessed, factor.takes_every_test) = (root, false, true);
    }

    fn is_settled(&self, site: FactorId) -> bool {
        let factor = self.rules.factor(site);
        factor.target.is_some_and(|target| self.rules[target].leaf == factor.node)
    }

    fn descent(&self, site: FactorId, live: &[Nonterminal]) -> Descent {
        let is_new = self.rules.factor(site).target.is_none();
        let likely = if is_new { self.likely_paths(site, live) } else { FxHashSet::default() };
        Descent { site, context: self.rules.context(site), likely }
    }

    /// Skips what can be skipped, and returns the query that the factor needs next.
    fn next_test(&mut self, descent: &Descent) -> Option<Word> {
        let factor = self.rules.factor_mut(descent.site);
        while let Node::Test { word, children, hint } = self.tree.node(factor.node) {
            let is_likely = |answer: bool| descent.likely.contains(&children[usize::from(answer)]);
            let guess = match hint {
                _ if factor.takes_every_test => None,
                Some(hint)
                    if descent.context.left.last() != Some(&hint.letter)
                        && (is_likely(hint.otherwise) || !is_likely(!hint.otherwise)) =>
                {
                    Some(hint.otherwise)
                }
                _ => (is_likely(false) && !is_likely(true)).then_some(false),
            };
            let Some(guess) = guess else { return descent.context.query(word) };
            (factor.node, factor.guessed) = (children[usize::from(guess)], true);
        }
        None
    }

    fn step(&mut self, descent: &Descent, session: &mut Session) -> Result<(), Error> {
        let factor = self.rules.factor_mut(descent.site);
        match self.tree.node(factor.node) {
            Node::Test { word, children, .. } => {
                factor.node = children[usize::from(descent.context.contains(word, session)?)];
            }
            Node::Leaf(Some(nonterminal)) => factor.target = Some(*nonterminal),
            // A nonterminal is only made on full evidence, so that no two have the same model.
            Node::Leaf(None) if factor.guessed => self.restart(descent.site),
            Node::Leaf(None) => self.create(descent, session)?,
        }
        Ok(())
    }

    fn create(&mut self, descent: &Descent, session: &mut Session) -> Result<(), Error> {
        let leaf = self.rules.factor(descent.site).node;
        let new = self.rules.add(Definition::new(descent.context.clone(), leaf));
        let former = self.rules.factor_mut(descent.site).target.replace(new);
        self.tree.occupy(leaf, new);
        if let Some(former) = former {
            self.inherit(new, former, session)?;
        }
        let piece = self.rules.piece(descent.site).to_vec();
        if self.rules[new].rule_for(piece[0]).is_none() {
            self.add_letter(new, piece[0], &piece[1..], session)?;
        }
        Ok(())
    }

    /// Gives `new` each rule of `former` that fits it, so that a split loses little.
    fn inherit(
        &mut self,
        new: Nonterminal,
        former: Nonterminal,
        session: &mut Session,
    ) -> Result<(), Error> {
        let context = self.rules[new].context.clone();
        let rules = self.rules[former].rules.clone();
        let fits = context.admits_each(rules.iter().map(|rule| rule.word()), session)?;
        for (rule, _) in rules.into_iter().zip(fits).filter(|&(_, fits)| fits) {
            let witness =
                self.minimise(rule.witness, &context.narrow(&[rule.letter], &[]), session)?;
            self.add_rule(new, rule.letter, rule.class, witness, session)?;
        }
        Ok(())
    }
}
