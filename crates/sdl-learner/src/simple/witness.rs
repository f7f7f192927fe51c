//! New rules: a minimal witness, cut wherever no evidence forbids it.
//!
//! Ishizaka's Lemma 7 makes the model of a context exact if no proper suffix of its right side
//! could follow instead. A witness from which no interval can be deleted gives every factor such a
//! context. Cutting it everywhere is the most general guess: a false cut is refuted by some word,
//! while a missing one would never show.

use std::ops::Range;

use cfg_core::{Nonterminal, RangeSet, Terminal, TerminalKind};

use super::rules::{Factor, FactorId, WitnessedRule};
use super::state::PracticalLearner;
use super::tree::DiscriminationTree;
use crate::context::Context;
use crate::error::Error;
use crate::letters::{self, Category};
use crate::session::Session;
use crate::word::{self, END, Word};

/// How many refutations of one piece are kept to try on new rules. A refutation is a word that
/// replaces the piece, and shows that a cut in it is false.
const REFUTATIONS: usize = 3;
/// The longest piece that they are kept for.
const LONGEST_PIECE: usize = 16;
/// Seeds with fewer pairs of neighbouring letters say too little about which pairs there are.
const MANY_BIGRAMS: usize = 32;

impl PracticalLearner {
    /// Gives `letter` a rule in `head`, whose context admits `letter · rest`.
    pub(super) fn add_letter(
        &mut self,
        head: Nonterminal,
        letter: Terminal,
        rest: &[Terminal],
        session: &mut Session,
    ) -> Result<(), Error> {
        if self.join_sibling(head, letter, rest, session)? {
            return Ok(());
        }
        let owner = &self.rules[head];
        let is_text = !matches!(self.rules.terminals.kind(), TerminalKind::Words(_));
        let plain = Category::of(letter)
            .plainest()
            .filter(|&plain| is_text && owner.rule_for(plain).is_none());
        let representative = match plain {
            Some(plain) if owner.context.admits(&[&[plain], rest].concat(), session)? => plain,
            _ => letter,
        };
        let after = owner.context.narrow(&[representative], &[]);
        let rest = if is_text { plainer(rest, &after, session)? } else { rest.to_vec() };
        let witness = self.minimise(rest, &after, session)?;
        self.add_rule(
            head,
            representative,
            [letter, representative].into_iter().collect(),
            witness,
            session,
        )
    }

    /// Deletes intervals from `word`, the longest first, while the context admits the result.
    ///
    /// A general shrinker would stop at a word that its own edits cannot shorten. This tries every
    /// interval, since Lemma 7 needs a word from which none can go.
    pub(super) fn minimise(
        &self,
        mut word: Word,
        context: &Context,
        session: &mut Session,
    ) -> Result<Word, Error> {
        let mut kept = 0;
        while kept < word.len() {
            let whole = [&context.left[..], &word, &context.right].concat();
            let (offset, deleted) = (context.left.len(), word.len() - kept);
            // Diagnosis needs to know whether the rule's letter is a word by itself.
            let starts = (0..=kept).filter(|at| {
                kept == 0 || !self.cuts_keyword(&whole, offset + at..offset + at + deleted)
            });
            let mut candidates: Vec<Word> =
                starts.map(|at| word::replace(&word, at..at + deleted, &[])).collect();
            match context.admits_each(&candidates, session)?.iter().position(|&admitted| admitted) {
                Some(index) => (word, kept) = (candidates.swap_remove(index), 0),
                None => kept += 1,
            }
        }
        Ok(word)
    }

    /// Whether deleting `interval` would cut through a keyword, and join letters that no seed has
    /// side by side. Most deletions from a phrase of keywords do, and none of them is worth a
    /// query.
    fn cuts_keyword(&self, word: &[Terminal], interval: Range<usize>) -> bool {
        let Some(bigrams) = self.bigrams.as_ref().filter(|known| known.len() >= MANY_BIGRAMS)
        else {
            return false;
        };
        let is_keyword_letter =
            |at: usize| word.get(at).is_some_and(|&letter| letters::is_keyword_letter(letter));
        let is_inside = |at: usize| is_keyword_letter(at - 1) && is_keyword_letter(at);
        let seam = [word[interval.start - 1], word.get(interval.end).copied().unwrap_or(END)];
        (is_inside(interval.start) || is_inside(interval.end))
            && seam[1] != END
            && !bigrams.contains(&seam)
    }

    /// Adds a rule for `class`, whose `witness` is already minimal.
    pub(super) fn add_rule(
        &mut self,
        head: Nonterminal,
        letter: Terminal,
        class: RangeSet,
        witness: Word,
        session: &mut Session,
    ) -> Result<(), Error> {
        let owner = &mut self.rules[head];
        debug_assert!(class.contains(letter) && owner.rule_for(letter).is_none());
        let factors = all_cuts(&witness);
        // A letter that left a class may still differ from others that left it.
        let former = owner.rules.iter().filter(|rule| rule.excluded.contains(letter));
        let discriminators = former.flat_map(|rule| rule.discriminators.clone()).collect();
        let excluded = RangeSet::new();
        owner.rules.push(WitnessedRule {
            letter,
            class,
            excluded,
            discriminators,
            witness,
            factors,
            widened: false,
        });
        let rule = owner.rules.len() - 1;
        self.replay_refutations(FactorId { head, rule, factor: 0 }, session)
    }

    /// Deletes the end of a piece that has a proper prefix in its model, and cuts the witness anew.
    /// The deletion was left untried because it seemed to cut through a keyword.
    pub(super) fn shorten_witness(
        &mut self,
        site: FactorId,
        session: &mut Session,
    ) -> Result<(), Error> {
        let (rule, span) = (self.rules.rule(site), self.rules.factor(site).span.clone());
        let kept = self.rules.context(site).first(self.rules.piece(site), session)?;
        let kept = kept.filter(|&kept| kept < span.len()).expect("a piece fits its own context");
        let context = rule.context_of(&self.rules[site.head].context, 0..rule.witness.len());
        let shorter = word::replace(&rule.witness, span.start + kept..span.end, &[]);
        let witness = self.minimise(shorter, &context, session)?;
        let rule = self.rules.rule_mut(site);
        (rule.factors, rule.witness, rule.widened) = (all_cuts(&witness), witness, false);
        self.replay_refutations(FactorId { factor: 0, ..site }, session)
    }

    /// Puts `letter` into the class of a rule that it cannot be told from.
    fn join_sibling(
        &mut self,
        head: Nonterminal,
        letter: Terminal,
        rest: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        let owner = &self.rules[head];
        'siblings: for (index, rule) in owner.rules.iter().enumerate() {
            let category = Category::of(letter);
            let is_likely = (category.is_alphanumeric() && category == Category::of(rule.letter))
                || self.rules.read(rule.tail().rev().collect(), rest.iter().copied())
                    == Some(rest.len())
                || rule.witness == rest;
            if !is_likely || letter == END || rule.letter == END || rule.excluded.contains(letter) {
                continue;
            }
            let discriminators = rule.discriminators.iter().map(|(word, _)| &word[..]);
            for test in [rest, &rule.witness].into_iter().chain(discriminators) {
                let pair = [letter, rule.letter].map(|first| [&[first], test].concat());
                let answers = owner.context.admits_each(pair, session)?;
                if answers[0] != answers[1] {
                    continue 'siblings;
                }
            }
            let class = rule.class.union(&RangeSet::single(letter));
            let rule = &mut self.rules[head].rules[index];
            // The letter may bring others with it.
            rule.widened = false;
            rule.class = class;
            return Ok(true);
        }
        Ok(false)
    }

    /// Whether `rest`, read from the start of the factor, shows that the cut after it is false.
    ///
    /// At a true cut, the remainder's model is the factor's followed by the next remainder's.
    pub(super) fn refutes_cut(
        &self,
        site: FactorId,
        rest: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        let (rule, span) = (self.rules.rule(site), &self.rules.factor(site).span);
        let remainder =
            |from| rule.context_of(&self.rules[site.head].context, from..rule.witness.len());
        let splits = match self.rules.context(site).first(rest, session)? {
            Some(length) => remainder(span.end).contains(&rest[length..], session)?,
            None => false,
        };
        Ok(splits != remainder(span.start).contains(rest, session)?)
    }

    /// Deletes the cut after the factor, and any further cuts that `rest` refutes as well.
    pub(super) fn delete_cut(
        &mut self,
        site: FactorId,
        rest: &[Terminal],
        session: &mut Session,
    ) -> Result<(), Error> {
        loop {
            let (rule, span) = (self.rules.rule(site), self.rules.factor(site).span.clone());
            let remainder = &rule.witness[span.start..];
            let shared = word::common_suffix(remainder, rest).min(remainder.len() - span.len());
            let (piece, replacement) =
                (&remainder[..remainder.len() - shared], &rest[..rest.len() - shared]);
            let known = self.refutations.entry(piece.to_vec()).or_default();
            if !known.iter().any(|word| word == replacement) {
                known.insert(0, replacement.to_vec());
                known.truncate(REFUTATIONS);
            }

            let rule = self.rules.rule_mut(site);
            let end = rule.factors.remove(site.factor + 1).span.end;
            rule.factors[site.factor] = new_factor(&rule.witness, span.start..end);
            debug_assert!(rule.is_factored());
            if end == rule.witness.len() || !self.refutes_cut(site, rest, session)? {
                return Ok(());
            }
        }
    }

    /// Tries what refuted cuts elsewhere on a new rule, before false factors spawn nonterminals.
    fn replay_refutations(
        &mut self,
        mut site: FactorId,
        session: &mut Session,
    ) -> Result<(), Error> {
        'factors: while site.factor + 1 < self.rules.rule(site).factors.len() {
            let span = self.rules.factor(site).span.clone();
            let remainder = self.rules.rule(site).witness[span.start..].to_vec();
            for length in span.len()..=remainder.len().min(LONGEST_PIECE) {
                let (piece, shared) = remainder.split_at(length);
                for replacement in self.refutations.get(piece).cloned().unwrap_or_default() {
                    let rest = [&replacement, shared].concat();
                    if self.refutes_cut(site, &rest, session)? {
                        self.delete_cut(site, &rest, session)?;
                        continue 'factors;
                    }
                }
            }
            site.factor += 1;
        }
        Ok(())
    }
}

fn all_cuts(witness: &[Terminal]) -> Vec<Factor> {
    (0..witness.len()).map(|at| new_factor(witness, at..at + 1)).collect()
}

fn new_factor(witness: &[Terminal], span: Range<usize>) -> Factor {
    let node = DiscriminationTree::root(witness[span.end - 1] == END);
    Factor { span, node, guessed: false, takes_every_test: false, target: None }
}

/// Replaces each name and number that the context lets go by one plain letter.
///
/// Witnesses of like rules then come out alike, and share their queries and refutations.
fn plainer(word: &[Terminal], context: &Context, session: &mut Session) -> Result<Word, Error> {
    let mut runs = word::runs(word, |a, b| Category::of(a) == Category::of(b));
    runs.retain(|run| letters::is_alphanumeric(word[run.start]));
    let replace = |word: &[Terminal], run: &Range<usize>| {
        word::replace(word, run.clone(), &[letters::plainest(word[run.start])])
    };
    let are_free = context.admits_each(runs.iter().map(|run| replace(word, run)), session)?;
    let mut word = word.to_vec();
    for (run, _) in runs.iter().zip(are_free).filter(|&(_, is_free)| is_free).rev() {
        let candidate = replace(&word, run);
        if context.admits(&candidate, session)? {
            word = candidate;
        }
    }
    Ok(word)
}
