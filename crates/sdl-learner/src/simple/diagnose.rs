//! From a word that the hypothesis gets wrong to the one change that it calls for.

use cfg_core::{RangeSet, Terminal};

use super::rules::{START, Site};
use super::state::PracticalLearner;
use crate::context::Context;
use crate::error::Error;
use crate::letters::{self, Category};
use crate::session::Session;
use crate::trace::{Change, Event};
use crate::word::Word;

/// A nonterminal, and a word on which its rules and its model disagree.
type Dispute = (usize, Word);

/// A node of a parse that may have failed further on.
struct ParseNode {
    nonterminal: usize,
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
        let dispute =
            self.smallest_dispute(word, session)?.unwrap_or_else(|| (START, word.to_vec()));
        self.diagnose(Some(dispute), session)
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
                self.size = live.len();
                return Ok(());
            };
            let piece = self.rules.piece(site).to_vec();
            let dispute = self.blame_factor(site, piece, session)?;
            self.diagnose(dispute, session)?;
        }
    }

    fn trace(&self, change: Change, head: usize, word: &[Terminal], session: &mut Session) {
        let Context { left, right, .. } = &self.rules.nonterminals[head].context;
        session.emit(|| Event::Repair {
            change,
            context: [left.clone(), right.clone()],
            word: word.to_vec(),
        });
    }

    fn target(&self, site: Site) -> usize {
        self.rules.factor(site).target.expect("diagnosis follows sifting")
    }

    /// Searches the parse from the inside out, where words are short and queries few.
    fn smallest_dispute(
        &self,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<Option<Dispute>, Error> {
        let (mut stack, mut open, mut finished) =
            (vec![START], Vec::<ParseNode>::new(), Vec::new());
        for (at, &letter) in word.iter().enumerate() {
            let Some(nonterminal) = stack.pop() else { break };
            open.push(ParseNode { nonterminal, start: at, base: stack.len() });
            let head = &self.rules.nonterminals[nonterminal];
            let Some(rule) = head.rule_for(letter) else {
                return self.missing_word(word, &stack, &open, session);
            };
            stack.extend(head.rules[rule].tail().rev());
            while let Some(node) = open.pop_if(|node| node.base == stack.len()) {
                finished.push((node.nonterminal, &word[node.start..=at]));
            }
        }
        finished.sort_by_key(|(_, part)| part.len());
        // Two at a time, which keeps a second worker busy and rarely asks one too many.
        for pair in finished.chunks(2) {
            let context = |nonterminal: usize| &self.rules.nonterminals[nonterminal].context;
            session.ask_all(
                &pair.iter().filter_map(|&(n, part)| context(n).query(part)).collect::<Vec<_>>(),
            )?;
            for &(nonterminal, part) in pair {
                if !context(nonterminal).admits(part, session)? {
                    return Ok(Some((nonterminal, part.to_vec())));
                }
            }
        }
        Ok(None)
    }

    /// The innermost of the `open` nodes of a failed parse whose model has a word at its place.
    fn missing_word(
        &self,
        word: &[Terminal],
        stack: &[usize],
        open: &[ParseNode],
        session: &mut Session,
    ) -> Result<Option<Dispute>, Error> {
        let failure = open.last().map_or(0, |node| node.start);
        for node in open.iter().rev() {
            let context = &self.rules.nonterminals[node.nonterminal].context;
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

    /// Follows a dispute down the rules until something can be changed.
    fn diagnose(
        &mut self,
        mut dispute: Option<Dispute>,
        session: &mut Session,
    ) -> Result<(), Error> {
        while let Some((head, word)) = dispute {
            dispute = self.blame_rule(head, &word, session)?;
        }
        Ok(())
    }

    /// Changes the rule that `head` has for `word`, or passes the dispute on to a factor.
    fn blame_rule(
        &mut self,
        head: usize,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<Option<Dispute>, Error> {
        let owner = &self.rules.nonterminals[head];
        let (letter, mut rest) = (word[0], &word[1..]);
        let Some(rule) = owner.rule_for(letter) else {
            self.trace(Change::AddRule, head, word, session);
            self.place(head, letter, rest, session)?;
            return Ok(None);
        };
        let is_member = !self.rules.derives(head, word);
        let leader = owner.rules[rule].letter;
        if leader != letter
            && owner.context.contains(&[&[leader], rest].concat(), session)? != is_member
        {
            self.trace(Change::SplitClass, head, word, session);
            self.bar(head, rule, letter, rest, session)?;
            return Ok(None);
        }

        let mut site = Site { head, rule, factor: 0 };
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

    /// The factor's model and its nonterminal's rules disagree on `word`: either the two models
    /// differ, and the nonterminal splits, or the dispute is the nonterminal's own.
    fn blame_factor(
        &mut self,
        site: Site,
        word: Word,
        session: &mut Session,
    ) -> Result<Option<Dispute>, Error> {
        let target = self.target(site);
        let nonterminal = &self.rules.nonterminals[target];
        let is_member = nonterminal.context.contains(&word, session)?;
        if is_member != self.rules.derives(target, &word) {
            return Ok(Some((target, word)));
        }
        if self.rules.factor(site).guessed {
            self.restart(site);
        } else {
            self.trace(Change::SplitNonterminal, target, &word, session);
            // Only names are split by keywords.
            let is_name = nonterminal.rules.iter().any(|rule| {
                letters::is_alphabetic(rule.letter) && letters::plainest(rule.letter) == rule.letter
            });
            let before = self.rules.context(site).left.pop().filter(|_| is_name);
            let cue =
                before.filter(|&l| letters::is_spelled(l) && letters::is_alphanumeric(word[0]));
            let leaf = self.tree.split(nonterminal.leaf, &word, is_member, cue);
            self.rules.nonterminals[target].leaf = leaf;
        }
        Ok(None)
    }

    /// Takes `letter` out of a class, since `separator` tells it from the class's own letter.
    pub(super) fn bar(
        &mut self,
        head: usize,
        rule: usize,
        letter: Terminal,
        separator: &[Terminal],
        session: &mut Session,
    ) -> Result<(), Error> {
        let owner = &mut self.rules.nonterminals[head];
        let rule = &mut owner.rules[rule];
        let single = RangeSet::single(letter);
        (rule.class, rule.barred) = (rule.class.difference(&single), rule.barred.union(&single));
        // If another of its category differs too, they most likely joined together by mistake.
        let category = Category::of(letter);
        let scouts = rule
            .class
            .iter()
            .take_while(|&other| other < 0x80)
            .filter(|&other| Category::of(other) == category);
        let fellows = RangeSet::from_iter(scouts);
        if category != Category::of(rule.letter)
            && category.is_alphanumeric()
            && let Some(scout) = fellows.nth(fellows.len() / 2)
        {
            let answers = owner.context.admits_each(
                [scout, rule.letter].map(|first| [&[first], separator].concat()),
                session,
            )?;
            if answers[0] != answers[1] {
                rule.class = rule.class.difference(&fellows);
            }
        }
        let evidence = (separator.to_vec(), Category::of(letter));
        if !rule.separators.contains(&evidence) {
            rule.separators.push(evidence);
            rule.widened = false;
        }
        for rest in [rule.witness.clone(), separator.to_vec()] {
            if owner.context.admits(&[&[letter], &rest[..]].concat(), session)? {
                return self.place(head, letter, &rest, session);
            }
        }
        Ok(())
    }
}
