//! Making a minimal positive counterexample parse, by the cheapest change that the oracle allows.
//!
//! Each [hole](super::holes) offers changes: a known member for a slot, a new rule, or a new
//! optional slot with either in it. They are tried in order of their description length. One
//! always passes, namely the whole word as a new rule for the start.
//!
//! A change that passes may still be an accident, which shows when other choices must be retracted
//! for its sake. So each is *tried out* on a copy of the rules, and is charged for what it breaks.

use cfg_core::Terminal;

use super::clauses::Clause;
use super::cost::{
    ALTERNATIVE, CUT_SHORT, Cost, EDGE_SLOT, FUTILITY, INVERSION, NEW_ATOM, OMISSION, RETRACTION,
    SPLIT_BLOCK, UNATTESTED, can_rotate, is_rotated, site_cost, swallows_terminator,
};
use super::derivation::SlotChoice;
use super::dots::Dots;
use super::fill::Necessity;
use super::holes::{Hole, HoleSite, holes};
use super::ids::{Member, RuleId, SlotId};
use super::learner::{GeneralLearner, Snapshot};
use super::lists::Lists;
use super::novelty::Novelty;
use super::rules::{Part, SlotGrammar};
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// How many rules of one shape a slot may have, before only a seed can ask for another.
const MOST_COPIES: usize = 3;
/// How many repairs are tried out for one word.
const MOST_TRIED: usize = 5;

/// What a repair puts into a hole: a member that there is, or a rule that is yet to be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Filler {
    Known(Member),
    New(Vec<Part>),
    Clause(Clause),
}

impl Filler {
    pub(super) fn kernel(&self, rules: &SlotGrammar) -> Word {
        match self {
            Self::Known(member) => rules.kernel(*member).to_vec(),
            Self::New(parts) | Self::Clause(Clause { head: parts, .. }) => rules.kernel_of(parts),
        }
    }
}

/// A way to repair the rules, at a cost that only grows as more is found out about it.
enum RepairCandidate {
    /// Stands for all repairs with new rules, since finding those costs queries.
    NewRules,
    /// The oracle has not been asked about it.
    Untested(HoleSite, Filler),
    /// Its kernel passes, and it is yet to be tried out.
    Passed(HoleSite, Filler),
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
        let most = novelty.most_cost();
        self.measure_rules(session)?;
        self.derives(word);
        let mut holes = holes(&self.rules, &self.chart.borrow(), word.len());
        holes.truncate(if is_last_resort { 1 } else { holes.len() });
        // Two names that must match have to end up in one rule.
        let fixed_names = |part: &[Terminal]| {
            part.iter().filter(|&&t| self.rules.vocabulary.entry(t).is_fixed_name).count()
        };
        holes.retain(|hole| fixed_names(word) != 2 || fixed_names(&word[hole.span.clone()]) != 1);
        let lists = Lists::find(&self.rules.vocabulary, word, session)?;
        holes.retain(|hole| lists.allow(&hole.span));
        let known = self.known_fillers(word, &holes).into_iter();
        let mut queue = Vec::from_iter(
            known.map(|(cost, site, filler)| (cost, RepairCandidate::Untested(site, filler))),
        );
        queue.push((1, RepairCandidate::NewRules));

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
                RepairCandidate::NewRules => {
                    if let Some(choice) = self.repair_with_scope(word, &holes[1..], session)? {
                        return self.try_out(choice, &self.snapshot(), session).map(|_| true);
                    }
                    let new = self.new_fillers(word, &holes, session)?.into_iter();
                    queue.extend(new.map(|(cost, site, filler)| {
                        (cost, RepairCandidate::Untested(site, filler))
                    }));
                }
                RepairCandidate::Untested(_, Filler::Known(_)) if tried >= MOST_TRIED / 2 => {}
                RepairCandidate::Untested(site, filler) => {
                    if let Some(more) = self.extra_cost(site, &filler, session)? {
                        let clause = match site {
                            HoleSite::Slot(slot) if !self.is_revising => {
                                self.as_clause(slot, &filler, session)?
                            }
                            _ => None,
                        };
                        let split = SPLIT_BLOCK * Cost::from(clause.is_some());
                        queue.insert(
                            0,
                            (cost + more + split, RepairCandidate::Passed(site, filler)),
                        );
                        if let Some((site, filler)) = clause {
                            queue.insert(0, (cost, RepairCandidate::Passed(site, filler)));
                        }
                    }
                }
                RepairCandidate::Passed(HoleSite::Slot(slot), Filler::New(parts))
                    if self.is_needless_copy(slot, &parts, novelty) =>
                {
                    break;
                }
                RepairCandidate::Passed(site, filler) => {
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
    ) -> Result<Vec<(Cost, HoleSite, Filler)>, Error> {
        let (phrases, rules) = (self.phrases(word, session)?, &self.rules);
        let cuts = [&phrases, &phrases.tokens_only()];
        let mut repairs = Vec::new();
        // Of two rules that cost the same, the smaller is the more general.
        let mut holes = Vec::from_iter(holes.iter().filter(|hole| hole.span.len() > 1));
        holes.sort_by_key(|hole| hole.span.len());
        for Hole { site, span } in holes {
            let origin = site.slot();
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

    fn apply(&mut self, site: HoleSite, filler: Filler) -> SlotChoice {
        let slot = match site {
            HoleSite::Slot(slot) => slot,
            HoleSite::Gap(rule, gap) => self.rules.insert_slot(rule, gap),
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
        SlotChoice { slot, member }
    }

    /// The repairs that need no new rule.
    fn known_fillers(&self, word: &[Terminal], holes: &[Hole]) -> Vec<(Cost, HoleSite, Filler)> {
        let (rules, chart) = (&self.rules, self.chart.borrow());
        let live = rules.live_members();
        let stands_alone = |member| rules.slots_taking(member).any(|slot| rules[slot].is_open);
        let mut repairs = Vec::new();
        for Hole { site, span } in holes {
            let mut add = |cost: Cost, member: Member| {
                if !matches!(*site, HoleSite::Slot(slot) if rules[slot].has_tested(member)) {
                    repairs.push((cost, *site, Filler::Known(member)));
                }
            };
            match (&word[span.clone()], *site) {
                ([], HoleSite::Slot(slot)) if rules.can_be_empty(slot) => {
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
                        HoleSite::Slot(slot) if !rules[slot].is_open && !entry.is_value => {
                            ALTERNATIVE
                        }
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
                    site.slot().is_some_and(|slot| self.is_inverted(SlotChoice { slot, member }));
                add(site_cost(rules, *site) + INVERSION * Cost::from(is_inverted), member);
            }
        }
        repairs.sort_by_key(|&(cost, site, _)| (cost, site));
        repairs
    }

    /// What more `filler` costs at `site` once the oracle has been asked, if it passes there.
    fn extra_cost(
        &mut self,
        site: HoleSite,
        filler: &Filler,
        session: &mut Session,
    ) -> Result<Option<Cost>, Error> {
        let rules = &self.rules;
        let mut words = vec![filler.kernel(rules)];
        let slot = match site {
            HoleSite::Slot(slot) => slot,
            HoleSite::Gap(rule, gap) => {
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
                self.test(&[(SlotChoice { slot, member }, Necessity::Needed)], session)?[0]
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

/// Each known rule of the same shape as `parts`, with those parts and its optional slots.
fn copies<'r>(
    rules: &'r SlotGrammar,
    parts: &'r [Part],
) -> impl Iterator<Item = (Member, Vec<Part>)> + 'r {
    const OPTIONAL: Part = Part::Open(Member::EMPTY);
    rules.live_rules().into_iter().filter_map(move |rule| {
        let mut nonempty = parts.iter().filter(|&part| *part != OPTIONAL);
        let part = |&slot: &SlotId| match rules[slot].default {
            Member::EMPTY => Some(OPTIONAL),
            _ => nonempty.next().cloned().filter(|part| match part {
                Part::Literal(terminal) => rules[slot].takes(Member::token(*terminal)),
                _ => rules[slot].is_open,
            }),
        };
        let copy: Vec<Part> = rules[rule].slots.iter().map(part).collect::<Option<_>>()?;
        let has_literal = copy.iter().any(|part| matches!(part, Part::Literal(_)));
        (has_literal && nonempty.next().is_none()).then(|| (rules.member_of(rule), copy))
    })
}
