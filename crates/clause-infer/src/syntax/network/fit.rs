//! How well one state, the *wide* one, explains what a *narrow* one has read.
//!
//! Real code uses a construct far more in one place than in another, so frequencies cannot be
//! compared as Alergia does (Carrasco and Oncina, 1994). Only what is absent counts. By the size
//! principle (Tenenbaum and Griffiths, 2001), a place that never held some arcs is the less likely
//! to allow them, the more it has held: if they have a share `p` elsewhere, `n` draws without them
//! cost `-n log₂(1 - p)` bits.
//!
//! The two states are walked in step, and the costs of the pairs on the way are added. The weights
//! were set by trial on code in eight programming languages.

use std::collections::VecDeque;

use super::states::{Binding, Network, State, StateId, StateKind};
use crate::syntax::phrases::{Label, Neighbour, Sort};

/// The most pairs of states that one comparison looks at.
const MAX_PAIRS: usize = 128;
/// Uses come in bursts, so that any number of them count for no more independent draws than this.
const MAX_DRAWS: f64 = 30.0;
/// A state that this many phrases pass through has shown its common arcs.
const ATTESTED: f64 = 20.0;
/// What an arc costs that an attested state has never taken.
const NOVEL_ARC: f64 = 4.0;
/// What it costs to let a frame end where it never did, which is the commonest way to be wrong.
const EARLY_END: f64 = 2.5;
/// The weight of what a group holds, which says less about the place of the group.
const DEEP: f64 = 0.3;

/// The sums over the pairs of states that read the same constituents.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fit {
    /// What it costs that the narrow state lacks arcs of the wide one.
    pub(super) waste: f64,
    /// What it costs that the wide state lacks arcs of the narrow one.
    pub(super) novelty: f64,
    /// The choices that both have shown.
    pub(super) shared: usize,
    /// Those of them that are in phrases of the sort compared.
    pub(super) shared_frames: usize,
    /// Whether both hold general expressions, outside groups.
    pub(super) is_general: bool,
}

impl Fit {
    /// Whether the two have shown so many of the same `choices`, or better.
    pub(super) fn shares(&self, choices: usize) -> bool {
        self.is_general || self.shared >= choices
    }
}

impl Network {
    /// The fit of `narrow` to `wide`. There is none if they or their expressions have no arc in
    /// common, or if one pair of states wastes more than `limit`.
    pub(super) fn fit(&self, wide: StateId, narrow: StateId, limit: f64) -> Option<Fit> {
        let top = &self[narrow];
        top.arcs.iter().find_map(|arc| self[wide].counterpart(arc))?;
        let (mut fit, mut seen) = (Fit::default(), vec![[wide, narrow]]);
        let mut pending = VecDeque::from([(wide, narrow, false)]);
        while let Some((wide, narrow, is_deep)) = pending.pop_front() {
            let wide_is_general = self.is_general(wide);
            if wide_is_general && self.is_general(narrow) {
                fit.is_general |= !is_deep;
                continue;
            }
            let word = self[narrow].fixed_word();
            if word.is_some() && self[wide].fixed_word() != word {
                return None;
            }
            let pair = StatePair::new(&self[wide], &self[narrow]);
            // Going from some expressions to all costs in full at any depth, except in a statement.
            let is_leap = wide_is_general && top.sort != Sort::Body && !top.is_initial;
            let waste = pair.waste()? * pair.weight(top, is_deep && !is_leap);
            if waste > limit || pair.shared == 0 && !is_deep && pair.narrow.sort.is_expression() {
                return None;
            }
            (fit.waste, fit.novelty) = (fit.waste + waste, fit.novelty + pair.novelty());
            let sort = pair.narrow.sort;
            // Parameters are as telling as anything outside their brackets, and arguments are not.
            if !is_deep || sort.is_list() && !self.has_general_items(wide) {
                fit.shared += pair.shared.saturating_sub(1);
                fit.shared_frames += pair.shared.saturating_sub(1) * usize::from(sort == top.sort);
            }
            let is_body = matches!(sort, Sort::Body | Sort::Statement);
            if is_body && pair.shared > 2 || matches!(sort, Sort::Specifiers(..)) {
                continue;
            }
            for ours in &pair.narrow.arcs {
                let Some(theirs) = pair.wide.counterpart(ours) else { continue };
                let (ours, theirs) = (self.resolve(ours), self.resolve(theirs));
                // A statement that is always a block is as telling as that block.
                let is_block = sort == Sort::Statement && pair.narrow.arcs.len() == 1;
                let enters = is_body && !is_block || ours.label.bracket().is_some();
                let insides = theirs.inside.zip(ours.inside).filter(|_| !(is_deep && enters));
                let pairs = [(insides, is_deep || enters), (theirs.next.zip(ours.next), is_deep)];
                for (pair, is_deep) in pairs {
                    if let Some((wide, narrow)) = pair
                        && wide != narrow
                        && seen.len() < MAX_PAIRS
                        && !seen.contains(&[wide, narrow])
                    {
                        seen.push([wide, narrow]);
                        pending.push_back((wide, narrow, is_deep));
                    }
                }
            }
        }
        Some(fit)
    }

    /// Whether a state has read expressions so varied that any other could stand in their place.
    /// Names, targets, declarators and keys have no literals beside operators, calls or groups.
    pub(super) fn is_general(&self, id: StateId) -> bool {
        // One in fifty may be misread.
        let has = |id: StateId, test: fn(Label) -> bool| {
            let arcs = self[id].arcs.iter().filter(|arc| test(arc.label));
            50 * arcs.map(|arc| arc.count).sum::<u32>() >= self[id].count
        };
        let has_literals = |id| has(id, Label::is_literal);
        let has_groups = |id| has(id, |label| label.bracket().is_some());
        let signs = |operation: StateId| {
            let arc = self.arc(operation, Label::Operand);
            arc.and_then(|arc| arc.inside.zip(arc.next)).map_or(0, |(operands, rest)| {
                let has_operators = has(rest, |label| matches!(label, Label::Infix(_)));
                u8::from(has_literals(operands)) + u8::from(has_operators || has_groups(operands))
            })
        };
        let state = &self[id];
        match state.sort {
            _ if state.kind != StateKind::Start || state.is_bound() || state.is_initial => false,
            Sort::Operand => has_literals(id) && has_groups(id),
            Sort::Operation => signs(id) == 2,
            Sort::Value => {
                let whole = self.arc(id, Label::Operation(Neighbour::Edge));
                let is_assigned = state.binding == Binding::Assigned;
                whole.and_then(|arc| arc.inside).map_or(0, signs) + u8::from(is_assigned) >= 2
            }
            _ => false,
        }
    }

    fn has_general_items(&self, list: StateId) -> bool {
        let insides = |id| self.arcs(id).filter_map(|arc| arc.inside);
        insides(list).flat_map(insides).any(|id| self.is_general(id))
    }
}

/// Two states, and the arcs that they share.
struct StatePair<'n> {
    wide: &'n State,
    narrow: &'n State,
    shared: usize,
    /// The share of the wide state's uses that are of other arcs, and the same for the narrow one.
    lacking: f64,
    novel: f64,
    /// What the narrow state's uses are worth as independent draws.
    draws: f64,
}

impl<'n> StatePair<'n> {
    fn new(wide: &'n State, narrow: &'n State) -> Self {
        let (mut shared, mut in_wide, mut in_narrow) = (0, 0, 0);
        for arc in &narrow.arcs {
            if let Some(theirs) = wide.counterpart(arc) {
                (shared, in_narrow) = (shared + 1, in_narrow + arc.count);
                in_wide += theirs.count;
            }
        }
        debug_assert!(0 < narrow.count && in_narrow <= narrow.count && in_wide <= wide.count);
        let count = f64::from(narrow.count);
        let draws = count * MAX_DRAWS / (count + MAX_DRAWS);
        let lacking = f64::from(wide.count - in_wide) / (f64::from(wide.count) + draws);
        let novel = f64::from(narrow.count - in_narrow) / count;
        Self { wide, narrow, shared, lacking, novel, draws }
    }

    /// The bits that the arcs cost which only the wide state has. There is no fit if the arcs
    /// differ and only one of the states [is bound](State::is_bound).
    fn waste(&self) -> Option<f64> {
        let Self { wide, narrow, shared, lacking, .. } = *self;
        let extra = (wide.arcs.len() - shared) as f64;
        if wide.is_bound() != narrow.is_bound() && (extra > 0.0 || self.novel > 0.0) {
            return None;
        }
        let (bits, attested) =
            (-self.draws * (1.0 - lacking).log2(), f64::from(narrow.count).log2());
        // However rare an arc is in the examples, it is as common as any in the grammar.
        let price = extra * (0.5 + 0.15 * attested);
        let ends = |state: &State| state.position(Label::End).is_ok();
        Some(match narrow.sort {
            Sort::Specifiers(..) => 0.7 * bits + 0.3 * extra * attested,
            // Every block and list lacks some kinds of clause that it would allow.
            _ if self.is_loose()
                && narrow.kind == StateKind::Start
                && wide.arcs.len() > 3
                && wide.count >= 100 =>
            {
                bits * (1.5 * lacking.powi(3)).min(1.0)
            }
            sort if sort.is_expression() || sort == Sort::Statement => bits + price,
            _ if narrow.kind == StateKind::Rest => {
                let early_end = if ends(wide) == ends(narrow) { 0.0 } else { EARLY_END };
                let weight = if f64::from(narrow.count) < ATTESTED / 2.0 { 1.0 } else { 2.0 };
                weight * (bits + price / shared.max(1) as f64 + early_end)
            }
            _ => bits + price / shared.max(1) as f64,
        })
    }

    /// How much the waste counts, in a comparison that started at `top`.
    fn weight(&self, top: &State, is_deep: bool) -> f64 {
        let narrow = self.narrow;
        if narrow.is_bound() && narrow.sort.is_expression() && narrow.count >= 4 {
            return 1.5;
        }
        let share = (f64::from(narrow.count) / f64::from(top.count)).min(1.0);
        share.sqrt() * if is_deep { DEEP } else { 1.0 }
    }

    /// The bits that the arcs cost which only the narrow state has.
    fn novelty(&self) -> f64 {
        // From this share of the uses on, the new arcs cost in full.
        let plain = match self.narrow.sort {
            _ if self.is_loose() => 0.5,
            sort if sort.is_expression() && self.narrow.is_bound() => f64::MIN_POSITIVE,
            sort if sort.is_expression() => 0.02,
            _ => 0.2,
        };
        let surprise =
            (self.novel / plain).min(1.0) * (f64::from(self.wide.count) / ATTESTED).min(1.0);
        surprise * (NOVEL_ARC + self.novel * self.draws)
    }

    /// Whether the arcs are kinds of clause or keywords, of which each place has a chance
    /// selection. A statement that is always a block, as after `switch (…)`, is no such place, and
    /// nor is a list that always declares one kind of thing.
    fn is_loose(&self) -> bool {
        match self.narrow.sort {
            Sort::Statement => self.narrow.arcs.len() > 1,
            Sort::List(_) if self.narrow.is_bound() && self.narrow.count >= 10 => {
                self.narrow.arcs.len() > 1
            }
            sort => sort.is_sequence() || matches!(sort, Sort::Specifiers(..)),
        }
    }
}
