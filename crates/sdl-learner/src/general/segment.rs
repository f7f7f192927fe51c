//! Cutting a span of a counterexample into the slots of a new rule.
//!
//! The cheapest cut is a short description of the span: a known phrase costs less than its
//! tokens, so the rule reuses what it can. A phrase counts only if its like pass in its place.

use std::ops::Range;

use cfg_core::Terminal;
use rand::seq::IteratorRandom;

use super::derivation::{Choice, Derivation};
use super::learner::GeneralLearner;
use super::rules::{Member, Part, Rules, SlotId};
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// The length of a description, in tenths of a literal.
pub(super) type Cost = u32;

/// The slots of a new rule, with what they cost.
type Cut = (Cost, Vec<Part>);

pub(super) const LITERAL: Cost = 10;
const PHRASE: Cost = 3;
/// A phrase that the rule's own home takes. Lists and operators recur like this.
const RECURSION: Cost = 1;
/// Two open slots side by side are more often an accident than a construct.
const JUXTAPOSITION: Cost = 11;
/// Half a pair of brackets in a rule is nearly always a mistake.
const LONE_BRACKET: Cost = 50;

/// How many words stand in for all that a rule derives, and for all the mates of a member.
const PROBES: usize = 10;

/// A word with the places in which a known phrase stands.
pub(super) struct Phrases<'w> {
    word: &'w [Terminal],
    units: Vec<Option<usize>>,
    starting_at: Vec<Vec<Phrase>>,
}

#[derive(Clone, Copy, Debug)]
struct Phrase {
    end: usize,
    member: Member,
    /// Whether it also passes twice in a row, as an item of a list without separators does.
    repeats: bool,
}

impl GeneralLearner {
    /// Finds the phrases of `word`, which the oracle accepts.
    pub(super) fn phrases<'w>(
        &mut self,
        word: &'w [Terminal],
        session: &mut Session,
    ) -> Result<Phrases<'w>, Error> {
        let (rules, chart) = (&self.rules, self.chart.get_mut());
        let (units, live) = (rules.vocabulary.units(word), rules.live_members());
        chart.parse(rules, word);
        let tokens = (0..word.len()).map(|at| (at..at + 1, Member::token(word[at])));
        let constituents = chart.constituents().flat_map(|span| {
            chart.derivers(span.clone()).iter().map(move |&r| (span.clone(), rules.member_of(r)))
        });
        let is_live = |(_, member): &(Range<usize>, Member)| live.contains(member.index());

        let mut starting_at = vec![Vec::new(); word.len()];
        for (span, member) in tokens.chain(constituents.filter(is_live)) {
            let mut passing = |probes: Vec<Word>| -> Result<(usize, usize), Error> {
                let put = |probe: &Word| [&word[..span.start], probe, &word[span.end..]].concat();
                let answers = session.ask_all(&Vec::from_iter(probes.iter().map(put)))?;
                Ok((answers.iter().filter(|&&passes| passes).count(), answers.len()))
            };
            let token = rules.as_token(member);
            let mut is_phrase = token.is_some_and(|token| rules.vocabulary.entry(token).is_value);
            // A keyword or a bracketed group recurs by accident, so its mates must vouch for it.
            let needs_mates = token.is_some() || units[span.start] == Some(span.end);
            if !is_phrase && needs_mates {
                let mates = mates(rules, member).choose_multiple(&mut self.rng, PROBES);
                let (passed, asked) =
                    passing(mates.iter().map(|&m| rules.kernel(m).into()).collect())?;
                is_phrase = passed > 0 && 2 * passed >= asked;
            }
            if let Some(rule) = rules.as_rule(member).filter(|_| is_phrase || !needs_mates) {
                let root = Choice { slot: rules[rule].home, member };
                let variant = |_| Derivation::random(rules, root, &mut self.rng).word(rules);
                let (passed, asked) = passing((0..PROBES).map(variant).collect())?;
                is_phrase = passed == asked && passing(vec![rules.kernel(member).into()])?.0 == 1;
            }
            if is_phrase {
                let repeats = passing(vec![word[span.clone()].repeat(2)])?.0 == 1;
                starting_at[span.start].push(Phrase { end: span.end, member, repeats });
            }
        }
        Ok(Phrases { word, units, starting_at })
    }
}

/// The other members of the smallest open slot that has `member` and some others.
fn mates(rules: &Rules, member: Member) -> impl Iterator<Item = Member> {
    let others = move |slot: SlotId| {
        rules[slot].members().filter(move |&mate| mate != member && mate != Member::EMPTY)
    };
    let hosts = rules.hosts(member).filter(|&slot| rules[slot].is_open);
    let host = hosts.map(|slot| (others(slot).count(), slot)).filter(|&(count, _)| count > 0).min();
    host.into_iter().flat_map(move |(_, slot)| others(slot))
}

impl Phrases<'_> {
    /// The same word, with no phrase longer than one token.
    pub(super) fn tokens_only(&self) -> Self {
        let mut starting_at = self.starting_at.clone();
        starting_at
            .iter_mut()
            .enumerate()
            .for_each(|(start, all)| all.retain(|phrase| phrase.end == start + 1));
        Self { word: self.word, units: self.units.clone(), starting_at }
    }

    /// The cheapest rule for `span`, which `home` is to take if that slot exists already.
    pub(super) fn segment(&self, rules: &Rules, span: Range<usize>, home: Option<SlotId>) -> Cut {
        let recurs = |member: Member| home.is_some_and(|home| rules[home].takes(member));
        // For each end, the best cut whose last slot is a literal, an item of a list, or another phrase.
        let mut best: Vec<[Option<Cut>; 3]> = vec![Default::default(); span.len() + 1];
        best[0][0] = Some((0, Vec::new()));
        for start in span.clone() {
            for (last, cut) in best[start - span.start].clone().into_iter().enumerate() {
                let Some((cost, parts)) = cut else { continue };
                let mut extend = |end: usize, kind: usize, more: Cost, new: &[Part]| {
                    let cut = &mut best[end - span.start][kind];
                    if cut.as_ref().is_none_or(|(least, _)| cost + more < *least) {
                        *cut = Some((cost + more, [&parts, new].concat()));
                    }
                };
                let phrases =
                    self.starting_at[start].iter().filter(|phrase| phrase.end <= span.end);
                let mut is_literal = true;
                for &Phrase { end, member, repeats } in phrases {
                    is_literal &= rules.as_token(member).is_none();
                    let price = if recurs(member) { RECURSION } else { PHRASE };
                    let kind = if recurs(member) && repeats { 1 } else { 2 };
                    let is_clash = last == 2 || (last == 1 && !recurs(member));
                    if (start..end) != span || rules.as_token(member).is_some() {
                        let price = price + JUXTAPOSITION * Cost::from(is_clash);
                        extend(end, kind, price, &[Part::Open(member)]);
                    }
                }
                let literal = Part::Literal(self.word[start]);
                match self.units[start].filter(|&end| end <= span.end) {
                    Some(end) if end > start + 1 => {
                        let (price, inside) = self.enclosed(rules, start + 1..end - 1);
                        let group = [literal, inside, Part::Literal(self.word[end - 1])];
                        extend(end, 0, 2 * LITERAL + price, &group);
                    }
                    Some(end) if is_literal => extend(end, 0, LITERAL, &[literal]),
                    Some(_) => {}
                    None => extend(start + 1, 0, LONE_BRACKET, &[literal]),
                }
            }
        }
        let cuts = best.pop().into_iter().flatten().flatten();
        cuts.min_by_key(|(cost, _)| *cost).expect("every token can have a slot of its own")
    }

    /// What stands between brackets is one slot.
    fn enclosed(&self, rules: &Rules, span: Range<usize>) -> (Cost, Part) {
        let whole = self.starting_at[span.start].iter().find(|phrase| phrase.end == span.end);
        match (&self.word[span.clone()], whole) {
            ([], _) => (0, Part::Open(Member::EMPTY)),
            (_, Some(phrase)) => (PHRASE, Part::Open(phrase.member)),
            (&[terminal], None) => (LITERAL, Part::Open(Member::token(terminal))),
            (_, None) => {
                let (cost, parts) = self.segment(rules, span, None);
                (cost, Part::Nested(parts))
            }
        }
    }
}
