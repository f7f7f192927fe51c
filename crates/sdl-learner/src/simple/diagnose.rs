//! From a word that the hypothesis gets wrong to the one change that it calls for.
//!
//! The word is first narrowed to a *local counterexample*: a nonterminal, and a part of the word on
//! which its rules and its model disagree. That is then followed down the rule for its first
//! letter:
//!
//! 1. If there is no such rule, one is added.
//! 2. If the model treats the letter otherwise than the rule's own, the class is split.
//! 3. If the model does not split the rest at one of the rule's cuts, the cut is deleted.
//! 4. Otherwise some factor's model and its nonterminal's rules disagree on a shorter word. If the
//!    two models differ there, the word becomes a test of the tree, and splits the nonterminal. If
//!    not, it is a shorter local counterexample, so the search ends.

use cfg_core::parse::TreeBuilder;
use cfg_core::{Nonterminal, RangeSet, Terminal};
use model_theory::grammar::{Refutation, Strategy, diagnose};

use super::rules::{FactorId, START};
use super::state::PracticalLearner;
use crate::context::Context;
use crate::error::Error;
use crate::letters::{self, Category};
use crate::session::Session;
use crate::trace::{Change, Event};
use crate::word::Word;

/// A nonterminal, and a word on which its rules and its model disagree.
type LocalCounterexample = (Nonterminal, Word);

/// A node of a parse that is still open.
struct OpenNode {
    nonterminal: Nonterminal,
    start: usize,
    /// The stack's height under it.
    base: usize,
}

impl PracticalLearner {
    /// Makes one change towards classifying the marked `word` as the oracle does.
    pub(super) fn diagnose_word(
        &mut self,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<(), Error> {
        let local = self.localise(word, session)?.unwrap_or_else(|| (START, word.to_vec()));
        self.repair_from(Some(local), session)
    }

    /// Sifts and repairs until every factor's nonterminal derives its piece, and so some word.
    pub(crate) fn close(&mut self, session: &mut Session) -> Result<(), Error> {
        loop {
            session.meter().check()?;
            let live = self.sift_all(session)?;
            let sites = live.iter().flat_map(|&head| self.rules.sites(head));
            let underived = sites
                .filter(|&site| !self.rules.derives(self.target(site), self.rules.piece(site)));
            let Some(site) = underived.min_by_key(|&site| self.rules.piece(site).len()) else {
                debug_assert!(live.iter().all(|&head| self.rules[head].is_deterministic()));
                self.size = live.len();
                return Ok(());
            };
            let piece = self.rules.piece(site).to_vec();
            let local = self.blame_factor(site, piece, session)?;
            self.repair_from(local, session)?;
        }
    }

    fn trace(&self, change: Change, head: Nonterminal, word: &[Terminal], session: &mut Session) {
        let Context { left, right, .. } = &self.rules[head].context;
        session.emit(|| Event::Repair {
            change,
            context: [left.clone(), right.clone()],
            word: word.to_vec(),
        });
    }

    fn target(&self, site: FactorId) -> Nonterminal {
        self.rules.factor(site).target.expect("diagnosis follows sifting")
    }

    /// Parses `word`, and finds a small part of it on which rules and model disagree. If the
    /// hypothesis accepts it, that is Shapiro's contradiction backtracing.
    fn localise(
        &self,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<Option<LocalCounterexample>, Error> {
        let (mut stack, mut open) = (vec![START], Vec::<OpenNode>::new());
        let mut tree = TreeBuilder::new(START);
        for (at, &letter) in word.iter().enumerate() {
            let Some(nonterminal) = stack.pop() else { break };
            open.push(OpenNode { nonterminal, start: at, base: stack.len() });
            let head = &self.rules[nonterminal];
            let Some(rule) = head.rule_for(letter) else {
                return self.missing_word(word, &stack, &open, session);
            };
            if at > 0 {
                tree.open(nonterminal);
            }
            tree.leaf(letter);
            stack.extend(head.rules[rule].tail().rev());
            while open.pop_if(|node| node.base == stack.len()).is_some() {
                tree.close();
            }
        }
        // A part that does not fit its context is outside the model, at the cost of one query.
        let mut model = |nonterminal: Nonterminal, part: &[Terminal]| {
            self.rules[nonterminal].context.admits(part, session)
        };
        let found = diagnose(&tree.finish(), &mut model, Strategy::DivideAndQuery)?;
        Ok(found.and_then(|found| {
            let Refutation { production, replacement } = found.refutation;
            Some((production.head, replacement.instance(&production.body)?))
        }))
    }

    /// The innermost of the `open` nodes of a failed parse whose model has a word at its place.
    fn missing_word(
        &self,
        word: &[Terminal],
        stack: &[Nonterminal],
        open: &[OpenNode],
        session: &mut Session,
    ) -> Result<Option<LocalCounterexample>, Error> {
        let failure = open.last().map_or(0, |node| node.start);
        for node in open.iter().rev() {
            let context = &self.rules[node.nonterminal].context;
            let rest_parses = |&end: &usize| {
                let below = stack[..node.base].iter().copied().collect();
                self.rules.read(below, word[end..].iter().copied()) == Some(word.len() - end)
            };
            // Where the hypothesis can take over again, the node most likely ends.
            let ends = failure + 1..=word.len();
            let ends = ends.clone().find(rest_parses).map_or(ends, |end| end..=end);
            for end in ends {
                let part = &word[node.start..end];
                if context.admits(part, session)? {
                    if context.contains(part, session)? {
                        return Ok(Some((node.nonterminal, part.to_vec())));
                    }
                    break;
                }
            }
        }
        Ok(None)
    }

    /// Follows a local counterexample down the rules until something can be changed.
    fn repair_from(
        &mut self,
        mut local: Option<LocalCounterexample>,
        session: &mut Session,
    ) -> Result<(), Error> {
        while let Some((head, word)) = local {
            local = self.blame_rule(head, &word, session)?;
            debug_assert!(local.as_ref().is_none_or(|(_, part)| part.len() < word.len()));
        }
        Ok(())
    }

    /// Changes the rule that `head` has for `word`, or returns a shorter local counterexample.
    fn blame_rule(
        &mut self,
        head: Nonterminal,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<Option<LocalCounterexample>, Error> {
        let owner = &self.rules[head];
        let (letter, mut rest) = (word[0], &word[1..]);
        let Some(rule) = owner.rule_for(letter) else {
            self.trace(Change::AddRule, head, word, session);
            self.add_letter(head, letter, rest, session)?;
            return Ok(None);
        };
        let is_member = !self.rules.derives(head, word);
        let representative = owner.rules[rule].letter;
        if representative != letter
            && owner.context.contains(&[&[representative], rest].concat(), session)? != is_member
        {
            self.trace(Change::SplitClass, head, word, session);
            self.split_class(head, rule, letter, rest, session)?;
            return Ok(None);
        }

        let mut site = FactorId { head, rule, factor: 0 };
        while site.factor + 1 < self.rules.rule(site).factors.len() {
            let derived = self.rules.prefix(self.target(site), rest);
            let modelled =
                self.rules.context(site).first(&rest[..derived.unwrap_or(rest.len())], session)?;
            // Checked first: a false factor would otherwise be learned in vain.
            if self.refutes_cut(site, rest, session)? {
                self.trace(Change::DeleteCut, head, word, session);
                self.delete_cut(site, rest, session)?;
                return Ok(None);
            }
            match modelled.or(derived) {
                Some(length) if modelled == derived => rest = &rest[length..],
                Some(length) => return self.blame_factor(site, rest[..length].to_vec(), session),
                None => {
                    unreachable!("a member with no prefix in the factor's model refutes the cut")
                }
            }
            site.factor += 1;
        }
        self.blame_factor(site, rest.to_vec(), session)
    }

    /// The factor's model and its nonterminal's rules disagree on `word`. Either the two models
    /// differ, and the nonterminal splits, or `word` is a local counterexample for the nonterminal.
    fn blame_factor(
        &mut self,
        site: FactorId,
        word: Word,
        session: &mut Session,
    ) -> Result<Option<LocalCounterexample>, Error> {
        let target = self.target(site);
        let nonterminal = &self.rules[target];
        let is_member = nonterminal.context.contains(&word, session)?;
        if is_member != self.rules.derives(target, &word) {
            return Ok(Some((target, word)));
        }
        if self.rules.factor(site).guessed {
            self.restart(site);
        } else if self.rules.context(site).contains(&word, session)? == is_member {
            // No test would split two models that agree. The fault is then that the factor's model
            // lacks the factor's own piece, because the witness was not minimal.
            self.shorten_witness(site, session)?;
        } else {
            self.trace(Change::SplitNonterminal, target, &word, session);
            // A test that tells a name from the rest of a keyword matters only after the keyword's
            // previous letter, which the hint records.
            let is_name = nonterminal.rules.iter().any(|rule| {
                letters::is_alphabetic(rule.letter) && letters::plainest(rule.letter) == rule.letter
            });
            let before = self.rules.context(site).left.pop().filter(|_| is_name);
            let hint = before
                .filter(|&l| letters::is_keyword_letter(l) && letters::is_alphanumeric(word[0]));
            let leaf = self.tree.split(nonterminal.leaf, &word, is_member, hint);
            self.rules[target].leaf = leaf;
        }
        Ok(None)
    }

    /// Takes `letter` out of a class, since `discriminator` tells it from the class's own letter.
    pub(super) fn split_class(
        &mut self,
        head: Nonterminal,
        rule: usize,
        letter: Terminal,
        discriminator: &[Terminal],
        session: &mut Session,
    ) -> Result<(), Error> {
        let owner = &mut self.rules[head];
        let rule = &mut owner.rules[rule];
        let single = RangeSet::single(letter);
        (rule.class, rule.excluded) =
            (rule.class.difference(&single), rule.excluded.union(&single));
        // If another of its category differs too, they most likely joined together by mistake.
        let category = Category::of(letter);
        let probes = rule
            .class
            .iter()
            .take_while(|&other| other < 0x80)
            .filter(|&other| Category::of(other) == category);
        let fellows = RangeSet::from_iter(probes);
        if category != Category::of(rule.letter)
            && category.is_alphanumeric()
            && let Some(probe) = fellows.nth(fellows.len() / 2)
        {
            let answers = owner.context.admits_each(
                [probe, rule.letter].map(|first| [&[first], discriminator].concat()),
                session,
            )?;
            if answers[0] != answers[1] {
                rule.class = rule.class.difference(&fellows);
            }
        }
        let evidence = (discriminator.to_vec(), Category::of(letter));
        if !rule.discriminators.contains(&evidence) {
            rule.discriminators.push(evidence);
            rule.widened = false;
        }
        for rest in [rule.witness.clone(), discriminator.to_vec()] {
            if owner.context.admits(&[&[letter], &rest[..]].concat(), session)? {
                return self.add_letter(head, letter, &rest, session);
            }
        }
        Ok(())
    }
}
