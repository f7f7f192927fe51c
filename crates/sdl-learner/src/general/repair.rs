//! Making a minimal positive counterexample parse, by the cheapest change that the oracle allows.
//!
//! Each [hole](super::holes) offers changes: a known member for a slot, a new rule, or a new
//! optional slot with either in it. They are tried in order of their description length. One
//! always passes, namely the whole word as a new rule for the start.
//!
//! A change that passes may still be an accident, which shows when other choices must be retracted
//! for its sake. So each is *tried out* on a copy of the rules, and is charged for what it breaks.
//!
//! The costs are in tenths of a literal. Only their order matters, and each says what it must beat.

use cfg_core::Terminal;

use super::clauses::Clause;
use super::derivation::Choice;
use super::dots::Dots;
use super::fill::Need;
use super::holes::{Hole, Site, holes};
use super::learner::{GeneralLearner, Snapshot};
use super::lists::Lists;
use super::novelty::Novelty;
use super::rules::{Member, Part, RuleId, Rules, SlotId};
use super::segment::{Cost, LITERAL};
use super::vocabulary::Separator;
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// A keyword or operator beside another in its slot.
const ALTERNATIVE: Cost = 2;
/// A slot made optional, inside its rule.
const OMISSION: Cost = 3;
/// A token that has never stood for a phrase, in an open slot.
const NEW_ATOM: Cost = 5;
/// A new optional slot between two literals, where nothing else could take its words.
const ENCLOSED_SLOT: Cost = 4;
/// An optional slot beside an open slot. It must lose to a list and to
/// a binary operator, which explain the same words and more.
const EXPOSED_SLOT: Cost = 30;
/// An optional slot at the edge of a rule. A rule of two slots says the same of more rules.
const EDGE_SLOT: Cost = 50;
/// A member at the edge of a rule that binds more tightly than it does.
const INVERSION: Cost = 16;
/// A member that is never all that stands between two literals, and so may be no phrase.
const UNATTESTED: Cost = 35;
/// A [clause](super::clauses) among the statements of a block.
const SPLIT_BLOCK: Cost = 30;
/// A rule that seems to have lost its last slots.
const CUT_SHORT: Cost = 25;

/// A retraction that loses sentences, which a copy of some rule must then bring back.
const RETRACTION: Cost = 10;
/// A repair that its own retractions undo.
const FUTILITY: Cost = 100;
/// How many rules of one shape a slot may have, before only a seed can ask for another.
const MOST_COPIES: usize = 3;
/// How many repairs are tried out for one word.
const MOST_TRIED: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Filler {
    Known(Member),
    New(Vec<Part>),
    Clause(Clause),
}

impl Filler {
    pub(super) fn kernel(&self, rules: &Rules) -> Word {
        match self {
            Self::Known(member) => rules.kernel(*member).to_vec(),
            Self::New(parts) | Self::Clause(Clause { head: parts, .. }) => rules.kernel_of(parts),
        }
    }
}

/// A way to mend the rules, at a cost that only grows as more is found out about it.
enum Candidate {
    /// Stands for all repairs with new rules, since finding those costs queries.
    NewRules,
    Untested(Site, Filler),
    Passed(Site, Filler),
}

impl GeneralLearner {
    /// Changes the rules so that they derive `word`, unless no change passes. With
    /// `is_last_resort`, only the start is changed, which no later evidence can undo. It gives up
    /// on a word that would cost more than its `novelty` allows.
    pub(super) fn repair(
        &mut self,
        word: &[Terminal],
        is_last_resort: bool,
        novelty: Novelty,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let most = novelty.allowance();
        self.measure_rules(session)?;
        self.derives(word);
        let mut holes = holes(&self.rules, &self.chart.borrow(), word.len());
        holes.truncate(if is_last_resort { 1 } else { holes.len() });
        // Two names that must match have to end up in one rule.
        let twins = |part: &[Terminal]| {
            part.iter().filter(|&&t| self.rules.vocabulary.entry(t).is_twin).count()
        };
        holes.retain(|hole| twins(word) != 2 || twins(&word[hole.span.clone()]) != 1);
        let lists = Lists::find(&self.rules.vocabulary, word, session)?;
        holes.retain(|hole| lists.allow(&hole.span));
        let known = self.known_fillers(word, &holes).into_iter();
        let mut queue = Vec::from_iter(
            known.map(|(cost, site, filler)| (cost, Candidate::Untested(site, filler))),
        );
        queue.push((1, Candidate::NewRules));

        let (mut best, mut tried): (Option<(Cost, Snapshot)>, usize) = (None, 0);
        while let Some(next) = (0..queue.len()).min_by_key(|&index| queue[index].0) {
            let (cost, candidate) = queue.remove(next);
            if tried == MOST_TRIED
                || cost > most
                || best.as_ref().is_some_and(|&(least, _)| least <= cost)
            {
                break;
            }
            match candidate {
                Candidate::NewRules => {
                    if let Some(choice) = self.repair_with_licence(word, &holes[1..], session)? {
                        return self.try_out(choice, &self.snapshot(), session).map(|_| true);
                    }
                    let new = self.new_fillers(word, &holes, session)?.into_iter();
                    queue.extend(
                        new.map(|(cost, site, filler)| (cost, Candidate::Untested(site, filler))),
                    );
                }
                Candidate::Untested(_, Filler::Known(_)) if tried >= MOST_TRIED / 2 => {}
                Candidate::Untested(site, filler) => {
                    if let Some(more) = self.surcharge(site, &filler, session)? {
                        let clause = match site {
                            Site::Slot(slot) if !self.is_revising => {
                                self.as_clause(slot, &filler, session)?
                            }
                            _ => None,
                        };
                        let split = SPLIT_BLOCK * Cost::from(clause.is_some());
                        queue.insert(0, (cost + more + split, Candidate::Passed(site, filler)));
                        if let Some((site, filler)) = clause {
                            queue.insert(0, (cost, Candidate::Passed(site, filler)));
                        }
                    }
                }
                Candidate::Passed(Site::Slot(slot), Filler::New(parts))
                    if self.is_needless_copy(slot, &parts, novelty) =>
                {
                    break;
                }
                Candidate::Passed(site, filler) => {
                    let before = self.snapshot();
                    let choice = self.apply(site, filler);
                    let retractions = self.try_out(choice, &before, session);
                    let cost = cost + FUTILITY * Cost::from(!self.derives(word));
                    let after = self.restore(before);
                    let cost =
                        cost + retractions? * if self.is_revising { FUTILITY } else { RETRACTION };
                    if cost <= most && best.as_ref().is_none_or(|&(least, _)| cost < least) {
                        best = Some((cost, after));
                    }
                    tried += 1;
                }
            }
        }
        Ok(best.map(|(_, after)| self.restore(after)).is_some())
    }

    /// Whether a rule of `parts` for `slot` would copy another, for a word that is not worth it.
    /// A construct that no seed uses gets lists and clauses of its own, and no other copies.
    fn is_needless_copy(&self, slot: SlotId, parts: &[Part], novelty: Novelty) -> bool {
        let rules = &self.rules;
        let copies = Vec::from_iter(copies(rules, parts).map(|(rule, _)| rule));
        let own = copies.iter().filter(|&&rule| rules[slot].takes(rule)).count();
        let is_attested = |owner: RuleId| {
            let mut trees = self.seeds.iter().filter_map(|seed| self.derivation(seed));
            trees.any(|tree| tree.0.iter().any(|choice| choice.member == rules.member_of(owner)))
        };
        match (novelty, copies.first()) {
            (Novelty::Seed, _) | (_, None) => false,
            (Novelty::Familiar, Some(&copy))
                if !parts.iter().any(|part| rules.is_keyword(part))
                    && !rules[slot].owner.is_none_or(is_attested) =>
            {
                own > 0 || (rules.as_list(copy).is_none() && rules.list_around(slot).is_none())
            }
            _ => own >= MOST_COPIES,
        }
    }

    /// The repairs that make a new rule.
    fn new_fillers(
        &mut self,
        word: &[Terminal],
        holes: &[Hole],
        session: &mut Session,
    ) -> Result<Vec<(Cost, Site, Filler)>, Error> {
        let (phrases, rules) = (self.phrases(word, session)?, &self.rules);
        let cuts = [&phrases, &phrases.tokens_only()];
        let mut repairs = Vec::new();
        // Of two rules that cost the same, the smaller is the more general.
        let mut holes = Vec::from_iter(holes.iter().filter(|hole| hole.span.len() > 1));
        holes.sort_by_key(|hole| hole.span.len());
        for Hole { site, span } in holes {
            let origin = match *site {
                Site::Slot(slot) => Some(slot),
                Site::Gap(..) => None,
            };
            for (cost, parts) in cuts.map(|phrases| phrases.segment(rules, span.clone(), origin)) {
                let is_cut_short =
                    word.get(span.end).is_some_and(|&next| is_rotated(rules, &parts, next))
                        || (phrases.has_token_at(span.end)
                            && matches!(parts.last(), Some(Part::Literal(_))));
                let cost = cost
                    + site_cost(rules, *site)
                    + CUT_SHORT * Cost::from(is_cut_short)
                    + INVERSION
                        * Cost::from(
                            can_rotate(rules, &parts) || swallows_terminator(rules, &parts),
                        );
                repairs.push((cost, *site, Filler::New(parts)));
            }
        }
        repairs.dedup();
        Ok(repairs)
    }

    fn apply(&mut self, site: Site, filler: Filler) -> Choice {
        let slot = match site {
            Site::Slot(slot) => slot,
            Site::Gap(rule, gap) => self.rules.insert_slot(rule, gap),
        };
        let member = match filler {
            Filler::Known(member) => member,
            Filler::New(parts) => {
                let copy = copies(&self.rules, &parts)
                    .map(|(_, copy)| copy)
                    .find(|copy| copy.len() > parts.len());
                let rule = self.rules.add_rule(&copy.unwrap_or(parts), slot);
                self.rules.member_of(rule)
            }
            Filler::Clause(clause) => clause.add(&mut self.rules, slot),
        };
        if !self.rules.is_literal(member) {
            self.rules.open(slot);
        }
        self.rules.decide(slot, member, true);
        Choice { slot, member }
    }

    /// The repairs that need no new rule.
    fn known_fillers(&self, word: &[Terminal], holes: &[Hole]) -> Vec<(Cost, Site, Filler)> {
        let (rules, chart) = (&self.rules, self.chart.borrow());
        let live = rules.live_members();
        let stands_alone = |member| rules.hosts(member).any(|slot| rules[slot].is_open);
        let mut repairs = Vec::new();
        for Hole { site, span } in holes {
            let mut add = |cost: Cost, member: Member| {
                if !matches!(*site, Site::Slot(slot) if rules[slot].has_tested(member)) {
                    repairs.push((cost, *site, Filler::Known(member)));
                }
            };
            match (&word[span.clone()], *site) {
                ([], Site::Slot(slot)) if rules.can_be_empty(slot) => {
                    let siblings = rules[slot].owner.map_or(&[][..], |rule| &rules[rule].slots);
                    let is_edge = [siblings.first(), siblings.last()].contains(&Some(&slot));
                    let is_edge =
                        is_edge && rules.list_around(slot).is_none_or(|[item, ..]| item == slot);
                    add(if is_edge { EDGE_SLOT } else { OMISSION }, Member::EMPTY);
                }
                ([], _) => continue,
                (&[terminal], site) => {
                    let (member, entry) =
                        (Member::token(terminal), rules.vocabulary.entry(terminal));
                    let cost = match site {
                        Site::Slot(slot) if !rules[slot].is_open && !entry.is_value => ALTERNATIVE,
                        _ if entry.is_value || stands_alone(member) => site_cost(rules, site),
                        _ => site_cost(rules, site) + NEW_ATOM,
                    };
                    add(cost, member);
                }
                _ => {}
            }
            let members = chart.derivers(span.clone()).iter().map(|&rule| rules.member_of(rule));
            for member in members.filter(|member| live.contains(member.index())) {
                let is_inverted =
                    matches!(*site, Site::Slot(slot) if self.is_inverted(Choice { slot, member }));
                add(site_cost(rules, *site) + INVERSION * Cost::from(is_inverted), member);
            }
        }
        repairs.sort_by_key(|&(cost, site, _)| (cost, site));
        repairs
    }

    /// What more `filler` costs at `site` once the oracle has been asked, if it passes there.
    fn surcharge(
        &mut self,
        site: Site,
        filler: &Filler,
        session: &mut Session,
    ) -> Result<Option<Cost>, Error> {
        let rules = &self.rules;
        let mut words = vec![filler.kernel(rules)];
        let slot = match site {
            Site::Slot(slot) => slot,
            Site::Gap(rule, gap) => {
                if let Filler::Known(member) = *filler {
                    words.extend(
                        rules.as_rule(member).iter().flat_map(|&r| rules[r].witnesses.clone()),
                    );
                }
                let has_room = rules[rule].slots.len() < Dots::MOST_SLOTS;
                let passes = has_room
                    && !rules.gap_context(rule, gap).admits_each(words, session)?.contains(&false);
                return Ok(passes.then_some(0));
            }
        };
        let passes = match *filler {
            Filler::Known(member) => {
                self.test(&[(Choice { slot, member }, Need::Needed)], session)?[0]
            }
            _ => {
                let tests = Vec::from_iter(
                    rules[slot].contexts.iter().map(|context| context.around(&words[0])),
                );
                session.ask(&tests[0])? && !session.ask_all(&tests[1..])?.contains(&false)
            }
        };
        let rules = &self.rules;
        let (model, is_open) = (rules.kernel(rules[slot].default), rules[slot].is_open);
        let is_literal = match filler {
            Filler::Known(member) => rules.is_literal(*member),
            Filler::New(parts) => parts.iter().all(|part| matches!(part, Part::Literal(_))),
            Filler::Clause(_) => false,
        };
        let is_safe = if is_open {
            matches!(filler, Filler::Known(_)) || model.is_empty() || rules.is_enclosed(slot)
        } else {
            is_literal
        };
        if !passes || is_safe {
            return Ok(passes.then_some(0));
        }
        let enclosed = rules
            .live_slots()
            .into_iter()
            .filter(|&other| other != slot && rules[other].is_open && rules.is_enclosed(other));
        let groups = rules.groups(enclosed);
        let contexts = groups.values().map(|slots| rules[slots[0]].context());
        let stands_alone = self.seed_contexts.stands_alone(&words[0], model, contexts, session)?;
        Ok(if stands_alone { Some(0) } else { is_open.then_some(UNATTESTED) })
    }
}

/// Whether a rule of `parts` stops in the middle of a clause, when `next` follows it. In
/// `if a then b elseif c then d`, the clause is not `a then b elseif c`.
fn is_rotated(rules: &Rules, parts: &[Part], next: Terminal) -> bool {
    let after = parts.iter().skip_while(|&part| *part != Part::Literal(next)).skip(1);
    after.into_iter().any(|part| rules.is_keyword(part))
}

/// Whether `parts` are a keyword and a statement with its semicolon. That binds least tightly of
/// all, so in `return a ;` it is the keyword's.
fn swallows_terminator(rules: &Rules, parts: &[Part]) -> bool {
    let is_semicolon =
        |&last: &Terminal| rules.vocabulary.entry(last).separator == Some(Separator::Semicolon);
    matches!(parts, [first, Part::Open(member)] if rules.is_keyword(first) && rules.kernel(*member).last().is_some_and(is_semicolon))
}

/// Whether `parts` are an operator with a phrase beside it whose own open end faces it. The
/// operator could as well belong inside that phrase, where it would explain more.
fn can_rotate(rules: &Rules, parts: &[Part]) -> bool {
    let faces = |part: &Part, is_left: bool| match *part {
        Part::Open(member) => {
            let slots = rules.slots_of(member);
            let end = if is_left { slots.last() } else { slots.first() };
            end.is_some_and(|&slot| rules[slot].is_open && rules[slot].default != Member::EMPTY)
        }
        _ => false,
    };
    // A keyword after a whole statement goes on with that statement, as `else` does.
    let is_keyword = |terminal: Terminal| rules.vocabulary.entry(terminal).is_keyword;
    if let [Part::Open(left), Part::Literal(literal), ..] = *parts
        && is_keyword(literal)
        && let [first, .., last] = *rules.kernel(left)
        && is_keyword(first)
        && !rules.vocabulary.entry(last).is_value
    {
        return false;
    }
    matches!(parts, [left, Part::Literal(_), .., Part::Open(_)] if faces(left, true))
        || matches!(parts, [Part::Open(_), .., Part::Literal(_), right] if faces(right, false))
}

/// Each known rule of the same shape as `parts`, with those parts and its optional slots.
fn copies<'r>(
    rules: &'r Rules,
    parts: &'r [Part],
) -> impl Iterator<Item = (Member, Vec<Part>)> + 'r {
    const OPTIONAL: Part = Part::Open(Member::EMPTY);
    rules.live_rules().into_iter().filter_map(move |rule| {
        let mut solid = parts.iter().filter(|&part| *part != OPTIONAL);
        let part = |&slot: &SlotId| match rules[slot].default {
            Member::EMPTY => Some(OPTIONAL),
            _ => solid.next().cloned().filter(|part| match part {
                Part::Literal(terminal) => rules[slot].takes(Member::token(*terminal)),
                _ => rules[slot].is_open,
            }),
        };
        let copy: Vec<Part> = rules[rule].slots.iter().map(part).collect::<Option<_>>()?;
        let has_literal = copy.iter().any(|part| matches!(part, Part::Literal(_)));
        (has_literal && solid.next().is_none()).then(|| (rules.member_of(rule), copy))
    })
}

/// What it costs to put a phrase at `site`.
fn site_cost(rules: &Rules, site: Site) -> Cost {
    match site {
        Site::Slot(slot) if rules[slot].is_open => 0,
        Site::Slot(_) => LITERAL,
        Site::Gap(rule, gap) => {
            let is_literal = |slot: Option<&SlotId>| slot.is_some_and(|&slot| !rules[slot].is_open);
            let (before, after) = rules[rule].slots.split_at(gap);
            let is_enclosed = is_literal(before.last()) && is_literal(after.first());
            match () {
                _ if is_enclosed => ENCLOSED_SLOT,
                _ if before.is_empty() || after.is_empty() => EDGE_SLOT,
                _ => EXPOSED_SLOT,
            }
        }
    }
}
