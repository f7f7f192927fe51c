//! Cutting a span of a counterexample into the slots of a new rule.
//!
//! The cheapest cut is a short description of the span: a known phrase costs less than its
//! tokens, so the rule reuses what it can. A phrase counts only if its like pass in its place.

use std::ops::Range;

use cfg_core::Terminal;
use rand::seq::SliceRandom;

use super::cost::{Cost, JUXTAPOSITION, LITERAL, LONE_BRACKET, PHRASE, RECURSION};
use super::derivation::{Derivation, SlotChoice};
use super::ids::{Member, SlotId};
use super::learner::GeneralLearner;
use super::lists::Lists;
use super::rules::{Part, SlotGrammar};
use super::vocabulary::{Bracket, Separator};
use crate::error::Error;
use crate::session::Session;
use crate::word::{self, Word};

/// The slots of a new rule, with what they cost.
type Segmentation = (Cost, Vec<Part>);

/// How many words stand in for all that a rule derives, and for all the siblings of a member.
const PROBES: usize = 10;
/// How many nonterminals of a member may vouch for it.
const TAKERS: usize = 4;

/// A word with the places in which a known phrase stands.
pub(super) struct Phrases<'w> {
    word: &'w [Terminal],
    units: Vec<Option<usize>>,
    lists: Lists,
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
        let lists = Lists::find(&rules.vocabulary, word, session)?;
        let is_live = |(span, member): &(Range<usize>, Member)| {
            live.contains(member.index()) && lists.allow(span)
        };

        let mut starting_at = vec![Vec::new(); word.len()];
        for (span, member) in tokens.chain(constituents.filter(is_live)) {
            let mut passing = |probes: Vec<Word>| -> Result<(usize, usize), Error> {
                let put = |probe: &Word| word::replace(word, span.clone(), probe);
                let answers = session.ask_all(&Vec::from_iter(probes.iter().map(put)))?;
                Ok((answers.iter().filter(|&&passes| passes).count(), answers.len()))
            };
            let token = rules.as_token(member);
            // A keyword or a bracketed group can recur by accident, so most of its siblings must
            // pass too. So can a mark between names, as `a : b` in `with a : b`, but one sibling
            // will do.
            let is_plain = token.is_some() || units[span.start] == Some(span.end);
            let is_distinctive = |&slot: &SlotId| {
                rules.literal(slot).is_some_and(|l| l.is_keyword || l.separator.is_some())
            };
            let mut is_phrase = token.is_some_and(|token| rules.vocabulary.is_value(token))
                || (!is_plain && rules.slots_of(member).iter().any(is_distinctive));
            for mut siblings in if is_phrase { Vec::new() } else { siblings(rules, member) } {
                match is_plain {
                    true => siblings.shuffle(&mut self.rng),
                    false => siblings.sort_by_key(Vec::len),
                }
                siblings.truncate(PROBES);
                let (passed, asked) = passing(siblings)?;
                is_phrase = if is_plain {
                    passed >= asked.min(2) && 2 * passed >= asked
                } else {
                    passed > 0
                };
                if is_phrase {
                    break;
                }
            }
            if let Some(rule) = rules.as_rule(member).filter(|_| is_phrase) {
                let root = SlotChoice { slot: rules[rule].origin, member };
                let variant = |_| Derivation::random(rules, root, &mut self.rng).word(rules);
                let (passed, asked) = passing((0..PROBES).map(variant).collect())?;
                is_phrase = passed == asked && passing(vec![rules.kernel(member).into()])?.0 == 1;
            }
            if is_phrase {
                let repeats = passing(vec![word[span.clone()].repeat(2)])?.0 == 1;
                starting_at[span.start].push(Phrase { end: span.end, member, repeats });
            }
        }
        Ok(Phrases { word, units, lists, starting_at })
    }
}

/// The kernels of the other members, in each of the smallest nonterminals that have `member`.
fn siblings(rules: &SlotGrammar, member: Member) -> Vec<Vec<Word>> {
    let takers = rules.groups(rules.slots_taking(member).filter(|&slot| rules[slot].is_open));
    let others = takers.keys().map(|set| {
        let siblings = set.ones().map(Member::new).filter(|&sibling| sibling != member);
        Vec::from_iter(siblings.map(|sibling| rules.kernel(sibling).to_vec()))
    });
    let mut others = Vec::from_iter(others.filter(|siblings| !siblings.is_empty()));
    others.sort_by_key(Vec::len);
    others.truncate(TAKERS);
    others
}

impl Phrases<'_> {
    /// Whether the token at `at` is a phrase by itself, as a name or an empty statement is.
    pub(super) fn has_token_at(&self, at: usize) -> bool {
        self.starting_at
            .get(at)
            .is_some_and(|phrases| phrases.iter().any(|phrase| phrase.end == at + 1))
    }

    /// The same word, with no phrase longer than one token.
    pub(super) fn tokens_only(&self) -> Self {
        let mut starting_at = self.starting_at.clone();
        starting_at
            .iter_mut()
            .enumerate()
            .for_each(|(start, all)| all.retain(|phrase| phrase.end == start + 1));
        Self { word: self.word, units: self.units.clone(), lists: self.lists.clone(), starting_at }
    }

    /// The cheapest rule for `span`, which `origin` is to take if that slot exists already.
    pub(super) fn segment(
        &self,
        rules: &SlotGrammar,
        span: Range<usize>,
        origin: Option<SlotId>,
    ) -> Segmentation {
        if let Some(separator) = self.lists.first_separator(&span) {
            let [(first, item), (second, rest)] =
                [span.start..separator.start, separator.end..span.end]
                    .map(|part| self.enclosed(rules, part));
            let mark = self.word[separator].iter().map(|&terminal| Part::Literal(terminal));
            return (
                first + LITERAL + second,
                [item].into_iter().chain(mark).chain([rest]).collect(),
            );
        }
        let recurs = |member: Member| origin.is_some_and(|origin| rules[origin].takes(member));
        // For each end, the best cut whose last slot is a literal, an item of a list, or another
        // phrase.
        let mut best: Vec<[Option<Segmentation>; 3]> = vec![Default::default(); span.len() + 1];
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
                if let Some(end) = self.block_end(rules, start).filter(|&end| end <= span.end) {
                    let (price, inside) = self.enclosed(rules, start + 2..end - 1);
                    let [indent, dedent] =
                        [start + 1, end - 1].map(|at| Part::Literal(self.word[at]));
                    let block = vec![literal, indent, inside, dedent];
                    match (start..end) == span {
                        true => extend(end, 0, LITERAL + price, &block),
                        false => extend(end, 0, LITERAL + price, &[Part::Nested(block)]),
                    }
                    continue;
                }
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
        let (cost, mut parts) =
            cuts.min_by_key(|(cost, _)| *cost).expect("every token can have a slot of its own");
        debug_assert!(parts.len() <= span.len() + span.len() / 2, "only empty brackets add a slot");
        // A separator after an item begins the rest of a list, though that is empty here.
        let separator = |at: usize| rules.vocabulary.entry(*self.word.get(at)?).separator;
        if let [Part::Open(_), Part::Literal(_)] = parts[..]
            && let [Some(Separator::Comma), _]
            | [Some(Separator::Semicolon), Some(Separator::LineEnd)] =
                [span.end - 1, span.end].map(separator)
        {
            parts.push(Part::Open(Member::EMPTY));
        }
        (cost, parts)
    }

    /// The end of the indented block that the line break at `start` begins. A block is a phrase of
    /// its own, since many statements share it, and a single line can often replace it.
    fn block_end(&self, rules: &SlotGrammar, start: usize) -> Option<usize> {
        let next = rules.vocabulary.entry(*self.word.get(start + 1)?);
        self.units[start + 1]
            .filter(|&end| next.bracket == Some(Bracket::INDENT) && end > start + 2)
    }

    /// What stands between brackets is one slot.
    fn enclosed(&self, rules: &SlotGrammar, span: Range<usize>) -> (Cost, Part) {
        let whole =
            self.starting_at.get(span.start).and_then(|all| all.iter().find(|p| p.end == span.end));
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
