//! What the contexts of a word show. Names stand where rare words do, and keywords do not.
//!
//! A context is *open* if rare words, its witnesses, are seen in it. It is *closed* if it is common
//! and they make up less than a fortieth of its uses.

use std::collections::BTreeSet;

use index_vec::{IndexVec, index_vec};

use super::words::{Feature, WordId, Words};
use crate::syntax::tally::{Tallies, Tally};

/// A word in no more examples than this is rare, as names mostly are and keywords seldom.
const RARE: usize = 2;

impl Words {
    /// What the contexts of each word show, given that `keywords` are keywords.
    pub(super) fn evidence(&self, keywords: &BTreeSet<WordId>) -> IndexVec<WordId, Evidence> {
        let is_trusted = |word: WordId| keywords.contains(&word) && self.all[word].is_plain;
        let general = |feature| match feature {
            Feature::Word(word) if !is_trusted(word) => Feature::AnyName,
            Feature::Dedent => Feature::LineBreak,
            _ => feature,
        };
        // Each use has a narrow context and a wider one.
        let uses = || {
            self.windows::<4>().filter_map(|four| {
                let Feature::Word(word) = four[1] else { return None };
                let [before, after, later] = [four[0], four[2], four[3]].map(general);
                let before = if four[0] == Feature::Dedent { four[0] } else { before };
                Some((word, [(before, after, None), (before, after, Some(later))]))
            })
        };
        // Rare keywords must not vouch for each other, so a witness is odd, or is seen as an operand.
        let is_operand = |after| {
            matches!(after, Feature::Token(_, true) | Feature::Edge(Some(_)) | Feature::Relation)
        };
        let operands = BTreeSet::from_iter(
            uses().filter(|(_, [own, _])| is_operand(own.1)).map(|(word, _)| word),
        );
        let is_witness = |word: WordId| {
            self.all[word].examples <= RARE
                && !is_trusted(word)
                && (!self.all[word].is_plain || operands.contains(&word))
        };
        let mut rare = Tallies::default();
        for (word, contexts) in uses() {
            contexts.into_iter().for_each(|context| rare.add(context, is_witness(word)));
        }
        let mut evidence = index_vec![Evidence::default(); self.all.len()];
        for (word, contexts) in uses() {
            let own = if is_witness(word) { self.all[word].uses } else { 0 };
            let [narrow, wide] = contexts.map(|context| rare.get(context));
            let is_closed = |context: Tally| {
                context.all >= 6 && 40 * context.hits.saturating_sub(own) < context.all
            };
            let (before, after, _) = contexts[0];
            let evidence = &mut evidence[word];
            evidence.closed.add(is_closed(narrow) || is_closed(wide));
            evidence.open.add(narrow.hits > own && !is_closed(narrow) && !is_closed(wide));
            evidence.operand.add(matches!(after, Feature::Token(_, true) | Feature::Edge(Some(_))));
            evidence.related.add(after == Feature::Relation);
            evidence.adjoins |= after == Feature::AnyName;
            evidence.heads_block |= matches!(before, Feature::Word(_)) && after == Feature::Brace;
            let starts_line = matches!(before, Feature::LineBreak | Feature::Dedent);
            evidence.leading.add(starts_line);
        }
        evidence
    }

    /// Whether a word that the cover took is a name after all, as a common type is.
    pub(super) fn is_name(&self, word: WordId, evidence: &Evidence, has_named_types: bool) -> bool {
        let is_capitalised = self.all[word]
            .casings
            .keys()
            .all(|own| own.starts_with(char::is_uppercase) && own.ends_with(char::is_lowercase));
        match () {
            () if evidence.related.share() >= 0.2 => true,
            () if !self.all[word].is_plain => evidence.open.share() >= 0.3,
            () if is_capitalised && has_named_types => evidence.open.share() >= 0.6,
            () if evidence.leading.share() >= 0.9 || evidence.adjoins && !has_named_types => false,
            () if evidence.operand.share() >= 0.25 => evidence.open.share() >= 0.5,
            () => has_named_types && evidence.open.share() >= 0.8,
        }
    }

    /// Whether a word that the cover left is a keyword all the same, as `while` and `break` are.
    pub(super) fn is_keyword(&self, word: WordId, evidence: &Evidence) -> bool {
        let Evidence { open, closed, operand, related, leading, .. } = *evidence;
        let leads = leading.hits > 0 || evidence.heads_block;
        let looks_right = self.all[word].is_plain || leading.share() >= 0.9 && operand.hits == 0;
        let keeps_apart = closed.share() >= 0.7 || leads && open.hits + operand.hits == 0;
        // `break;` has a mark touching it, as `self.` has.
        let is_jump = leading.share() >= 0.6 && open.share() < 0.1;
        let is_operand = related.share() >= 0.2 || operand.share() >= 0.3 && !is_jump;
        looks_right && keeps_apart && !is_operand && (self.all[word].examples > 1 || leads)
    }
}

/// How often a word stands in each kind of position.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    /// Where rare words do.
    pub(super) open: Tally,
    /// Where they plainly do not.
    pub(super) closed: Tally,
    /// With a mark touching it, or last in brackets.
    operand: Tally,
    /// Before an assignment or a comparison.
    related: Tally,
    /// First on its line.
    pub(super) leading: Tally,
    /// Whether it ever stands just before a name.
    adjoins: bool,
    /// Whether it ever stands between a keyword and braces.
    heads_block: bool,
}
