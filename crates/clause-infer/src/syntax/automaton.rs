//! An automaton for the clauses of every pool, learnt by merging states.
//!
//! It starts as their prefix trees. States then merge in the red-blue order of Lang, Pearlmutter and
//! Price (1998), the best attested first, wherever that shortens the description. Merging only adds
//! sentences, so every example stays accepted.
//!
//! The description is that of the language and not of its frequencies, which differ from place to
//! place in real code. So a merge saves the arcs that two states share, and costs the probability
//! that each then wastes on arcs that only the other has. States of different origin need far
//! better evidence, since their merge makes sequences that were never seen.

use std::cmp::Reverse;

use cfg_core::run::{Interrupt, Meter};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::profile::{Profile, waste};
use super::treebank::{Clause, Content, Item, Label, Place, Pool, PoolId, Treebank};

/// How far ahead two states are compared.
const HORIZON: usize = 60;
/// A loss of this many bits at one pair of states is made up for by no other.
const HOPELESS: f64 = 8.0;
/// What it costs to let a clause end where it was never seen to, which is the commonest way to be wrong.
const EARLY_END: f64 = 3.0;
/// A state that this many clauses pass through has shown its common arcs.
const ATTESTED: u32 = 10;
/// With more settled states than this, the examples have no structure to be found.
pub(super) const MOST_RED: usize = 3_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct StateId(u32);

#[derive(Clone, Debug)]
pub(super) struct Arc {
    pub(super) label: Label,
    count: u32,
    /// The state after it, unless it is [`Label::End`].
    target: Option<StateId>,
    /// The expressions that it has read.
    profile: Profile,
}

/// Where a state lies. States of one origin are alike until the examples show otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Origin {
    pool: Pool,
    /// The last token or group before it that is no comma or space.
    frame: Option<Label>,
    /// The symbol that leads to it.
    entry: Option<Label>,
}

#[derive(Clone, Debug)]
struct State {
    /// Sorted by label.
    arcs: SmallVec<[Arc; 1]>,
    /// The sum of their counts.
    count: u32,
    origins: SmallVec<[Origin; 1]>,
    /// The state that it was merged into, or itself.
    representative: StateId,
    is_red: bool,
}

/// The first states are the starts of the pools, in order.
#[derive(Clone, Debug)]
pub(super) struct Automaton {
    states: Vec<State>,
    pools: usize,
}

/// The prices of a description, in bits.
#[derive(Clone, Copy)]
struct Prices {
    /// Whether they are for states of one origin.
    are_kin: bool,
    /// What a merge saves in itself.
    state: f64,
    /// What an arc that two states share saves.
    shared: f64,
    /// What an arc costs that the better attested state gains.
    novel: f64,
    /// What an arc costs that the other gains.
    lent: f64,
    /// What the wasted bits are multiplied by.
    waste: f64,
    /// The most that agreement further on can make up for.
    ahead: f64,
}

impl Prices {
    /// Two or three shared arcs pay for one that is new. The prices were set by trial on source code.
    fn for_kin(generality: f64) -> Self {
        Self {
            are_kin: true,
            state: 1.0,
            shared: 1.2 * generality,
            novel: 1.0,
            lent: 0.1,
            waste: 1.0,
            ahead: 1.0,
        }
    }

    /// Strangers merge only if they have the same arcs, and then pool what those have read.
    fn for_strangers(generality: f64) -> Self {
        Self {
            are_kin: false,
            state: 0.0,
            shared: 0.36 * generality,
            novel: HOPELESS,
            lent: HOPELESS,
            waste: 2.0,
            ahead: 0.1,
        }
    }
}

impl Automaton {
    pub(super) fn new(treebank: &Treebank) -> Self {
        let mut automaton = Self { states: Vec::new(), pools: treebank.pools.len() };
        for &pool in treebank.pools.keys() {
            // Groups in expressions start alike, whichever context those have.
            let pool = match pool {
                Pool::Inside { open, is_marked, place: Place::Suffix(_) } => {
                    Pool::Inside { open, is_marked, place: Place::Suffix(None) }
                }
                Pool::Inside { open, is_marked, place: Place::Operand(_) } => {
                    Pool::Inside { open, is_marked, place: Place::Operand(None) }
                }
                _ => pool,
            };
            automaton.add_state(Origin { pool, frame: None, entry: None });
        }
        for (start, (&pool, clauses)) in (0..).map(StateId).zip(&treebank.pools) {
            clauses.iter().for_each(|clause| automaton.add(start, pool, clause));
        }
        automaton
    }

    pub(super) fn start(&self, pool: PoolId) -> StateId {
        self.find(StateId(pool.0 as u32))
    }

    pub(super) fn count(&self, id: StateId) -> u32 {
        self.state(id).count
    }

    /// The label and the target of each arc.
    pub(super) fn arcs(&self, id: StateId) -> impl Iterator<Item = (Label, Option<StateId>)> {
        self.state(id).arcs.iter().map(|arc| (arc.label, arc.target.map(|id| self.find(id))))
    }

    /// The states that are left, starts first.
    pub(super) fn states(&self) -> IndexSet<StateId> {
        let mut order: IndexSet<StateId> =
            (0..self.pools).map(|pool| self.start(PoolId(pool))).collect();
        let mut next = 0;
        while let Some(&id) = order.get_index(next) {
            next += 1;
            order.extend(self.arcs(id).filter_map(|(_, target)| target));
        }
        order
    }

    /// Each item of each clause, with the state that reads it.
    pub(super) fn replay<'a, 't>(
        &self,
        treebank: &'a Treebank<'t>,
    ) -> Vec<(StateId, &'a Item<'t>)> {
        let mut steps = Vec::new();
        for (pool, clauses) in treebank.pools.values().enumerate() {
            for clause in clauses {
                let mut id = self.start(PoolId(pool));
                for item in clause {
                    steps.push((id, item));
                    let arc = self.arcs(id).find(|&(label, _)| label == item.label);
                    id = arc.and_then(|(_, target)| target).expect("every clause is accepted");
                }
            }
        }
        steps
    }

    /// Merges states. If it is interrupted, the rest stay as they are.
    pub(super) fn generalise(
        &mut self,
        generality: f64,
        meter: &mut Meter,
    ) -> Result<(), Interrupt> {
        let (kin, strangers) = (Prices::for_kin(generality), Prices::for_strangers(generality));
        let mut red = Vec::new();
        self.states.iter_mut().for_each(|state| state.is_red = false);
        loop {
            let starts = (0..self.pools).map(|pool| self.start(PoolId(pool)));
            let successors =
                red.iter().flat_map(|&id| self.arcs(id)).filter_map(|(_, target)| target);
            let mut blue: Vec<StateId> =
                starts.chain(successors).filter(|&id| !self.state(id).is_red).collect();
            blue.sort_by_key(|&id| Reverse(self.count(id)));
            let Some(&first) = blue.first() else { break };
            // Counts change with each merge, but states of like weight may go in any order.
            let least = self.count(first).div_ceil(2);
            blue.truncate(blue.partition_point(|&id| self.count(id) >= least));
            for id in blue {
                meter.spend(1)?;
                let id = self.find(id);
                if self.state(id).is_red {
                    continue;
                }
                if let Some(partner) = self.best_partner(id, &red, kin) {
                    self.merge(partner, id);
                } else {
                    self.states[id.0 as usize].is_red = true;
                    red.push(id);
                }
            }
            meter.report("merging states", red.len());
            if red.len() > MOST_RED {
                return Ok(());
            }
        }
        // States that were apart for the sake of their successors may be alike by now. Strangers
        // come last, since whatever one of them gained later the other would gain too.
        for prices in [kin, kin, strangers, strangers] {
            red.retain(|&id| self.find(id) == id);
            red.sort_by_key(|&id| Reverse(self.count(id)));
            for (rank, &id) in red.iter().enumerate().rev() {
                meter.spend(1)?;
                if self.find(id) == id
                    && let Some(partner) = self.best_partner(id, &red[..rank], prices)
                {
                    self.merge(partner, id);
                }
            }
        }
        Ok(())
    }

    /// Lets an item that was only seen last in its list stand earlier too, and the reverse. This is
    /// done where the order of items seems free: one state follows every `comma` of the pool.
    pub(super) fn complete_lists(&mut self, comma: Label) {
        let mut lists = IndexMap::<Pool, Vec<StateId>>::new();
        for id in self.states() {
            let Origin { pool, entry, .. } = self.state(id).origins[0];
            if matches!(pool, Pool::Inside { .. }) && entry.is_some_and(|entry| entry != comma) {
                lists.entry(pool).or_default().push(id);
            }
        }
        for states in lists.values() {
            let arcs = |label| {
                states
                    .iter()
                    .flat_map(|&id| &self.state(id).arcs)
                    .filter(move |arc| arc.label == label)
            };
            let targets: IndexSet<StateId> =
                arcs(comma).filter_map(|arc| Some(self.find(arc.target?))).collect();
            let [commas, ends] =
                [comma, Label::End].map(|label| arcs(label).map(|arc| arc.count).sum::<u32>());
            if targets.len() != 1 || commas < ATTESTED {
                continue;
            }
            // A token that ends a list, as `...` does, may well have to.
            let all = states.iter().chain(&targets).flat_map(|&id| &self.state(id).arcs);
            if all.into_iter().any(|arc| arc.profile.has_marks()) {
                continue;
            }
            for &id in states {
                let state = &mut self.states[id.0 as usize];
                let (label, target, others) = match state.arcs[..] {
                    [Arc { label: Label::End, .. }] => (comma, Some(targets[0]), commas),
                    [Arc { label, .. }] if label == comma => (Label::End, None, ends),
                    _ => continue,
                };
                if waste(state.count, others, commas + ends) <= 2.0 * HOPELESS {
                    state.arcs.push(Arc { label, count: 0, target, profile: Profile::default() });
                    state.arcs.sort_by_key(|arc| arc.label);
                }
            }
        }
    }

    /// The symbol that leads to `id`, unless it is a start.
    pub(super) fn entry(&self, id: StateId) -> Option<Label> {
        self.state(id).origins[0].entry
    }

    /// Whether `id` lies within brackets.
    pub(super) fn is_bracketed(&self, id: StateId) -> bool {
        self.state(id).origins.iter().all(|origin| matches!(origin.pool, Pool::Inside { .. }))
    }

    /// Merges all states of one origin, which is quick and crude.
    pub(super) fn merge_by_origin(&mut self) {
        let mut first = FxHashMap::default();
        for id in self.states() {
            let known = *first.entry(self.state(self.find(id)).origins[0]).or_insert(id);
            self.merge(known, id);
        }
    }

    fn best_partner(&self, id: StateId, others: &[StateId], mut prices: Prices) -> Option<StateId> {
        let own = self.state(id);
        let is_start = own.origins[0].entry.is_none();
        // The parameters of a rare definition must not spoil the arguments of every call.
        if is_start {
            (prices.novel, prices.waste) = (HOPELESS, 2.0);
        }
        let (mut best, mut seen) = (None, FxHashSet::default());
        for &other in others.iter().filter(|&&other| self.find(other) == other) {
            let theirs = self.state(other);
            // Bodies are told apart by their statements, later on.
            if shared(own, theirs).map(|(arc, _)| arc.label).all(|label| label == Label::Body)
                || [own, theirs].iter().any(|state| state.is_fixed())
            {
                continue;
            }
            seen.clear();
            let are_kin = own.origins.iter().any(|origin| theirs.origins.contains(origin));
            // A stranger needs evidence of its own, and a rare pool is no evidence for another.
            let is_attested = if prices.are_kin {
                are_kin && (!is_start || theirs.count >= ATTESTED)
            } else {
                own.count.min(theirs.count) >= ATTESTED
            };
            if !is_attested {
                continue;
            }
            let saving = self.saving(other, id, HORIZON, prices, &mut seen) + prices.state;
            if saving > best.map_or(0.0, |(most, _)| most) {
                best = Some((saving, other));
            }
        }
        best.map(|(_, other)| other)
    }

    /// The bits saved by merging two states, and with them the successors that must then merge.
    fn saving(
        &self,
        one: StateId,
        other: StateId,
        horizon: usize,
        prices: Prices,
        seen: &mut FxHashSet<[StateId; 2]>,
    ) -> f64 {
        let (one, other) = (self.find(one), self.find(other));
        if one == other || horizon == 0 || !seen.insert([one.min(other), one.max(other)]) {
            return prices.ahead;
        }
        let (one, other) = (self.state(one), self.state(other));
        let (large, small) = if one.count >= other.count { (one, other) } else { (other, one) };
        let (mut arcs, mut in_small, mut in_large, mut inside) = (0, 0, 0, 0.0);
        for (ours, theirs) in shared(small, large) {
            (arcs, in_small, in_large) = (arcs + 1, in_small + ours.count, in_large + theirs.count);
            inside += ours.profile.waste(&theirs.profile);
            // The fields of records, and the brackets of definitions, differ in ways that labels hide.
            let is_special = |arc: &Arc| arc.profile.has_access() && !arc.profile.is_general();
            if !prices.are_kin
                && (matches!(ours.label, Label::Any(_)) || is_special(ours) || is_special(theirs))
            {
                return f64::NEG_INFINITY;
            }
        }
        let total = large.count + small.count;
        let wasted = inside
            + waste(large.count, small.count - in_small, total)
            + waste(small.count, large.count - in_large, total);
        let mut saving = prices.shared * arcs as f64
            - prices.waste * wasted
            - prices.novel * (small.arcs.len() - arcs) as f64
            - prices.lent * (large.arcs.len() - arcs) as f64;
        let ends = |state: &State| state.arcs.last().is_some_and(|arc| arc.label == Label::End);
        saving -= if ends(large) && !ends(small) { EARLY_END } else { 0.0 };
        if saving < -HOPELESS {
            return f64::NEG_INFINITY;
        }
        for (ours, theirs) in shared(small, large) {
            if let (Some(ours), Some(theirs), true) =
                (ours.target, theirs.target, saving.is_finite())
            {
                saving += self.saving(ours, theirs, horizon - 1, prices, seen).min(prices.ahead);
            }
        }
        saving
    }

    /// Merges two states, and whatever else keeps the automaton deterministic.
    fn merge(&mut self, one: StateId, other: StateId) {
        let mut pending = vec![(one, other)];
        while let Some((one, other)) = pending.pop() {
            let (one, other) = (self.find(one), self.find(other));
            if one == other {
                continue;
            }
            let weight = |id| (self.state(id).is_red, self.count(id));
            let (kept, gone) =
                if weight(one) >= weight(other) { (one, other) } else { (other, one) };
            let gone = &mut self.states[gone.0 as usize];
            gone.representative = kept;
            let (arcs, origins, count) =
                (std::mem::take(&mut gone.arcs), std::mem::take(&mut gone.origins), gone.count);
            let kept = &mut self.states[kept.0 as usize];
            kept.count += count;
            for origin in origins {
                if !kept.origins.contains(&origin) {
                    kept.origins.push(origin);
                }
            }
            for arc in arcs {
                match kept.arcs.binary_search_by_key(&arc.label, |arc| arc.label) {
                    Ok(at) => {
                        let known = &mut kept.arcs[at];
                        known.count += arc.count;
                        known.profile.add(&arc.profile);
                        pending.extend(known.target.zip(arc.target));
                    }
                    Err(at) => kept.arcs.insert(at, arc),
                }
            }
            debug_assert_eq!(kept.count, kept.arcs.iter().map(|arc| arc.count).sum::<u32>());
        }
    }

    fn add(&mut self, mut id: StateId, pool: Pool, clause: &Clause) {
        let mut origin = Origin { pool, frame: None, entry: None };
        for item in clause.iter().map(Some).chain([None]) {
            let label = item.map_or(Label::End, |item| item.label);
            origin.entry = Some(label);
            if let Some(Item { content: Content::Token(token), .. }) = item
                && token.text != ","
                && !matches!(label, Label::Any(_))
            {
                origin.frame = Some(label);
            }
            let at = self
                .state(id)
                .arcs
                .binary_search_by_key(&label, |arc| arc.label)
                .unwrap_or_else(|at| {
                    let target = item.map(|_| self.add_state(origin));
                    self.states[id.0 as usize]
                        .arcs
                        .insert(at, Arc { label, count: 0, target, profile: Profile::default() });
                    at
                });
            let state = &mut self.states[id.0 as usize];
            state.count += 1;
            state.arcs[at].count += 1;
            if let Some(Item { content: Content::Expression(expression), .. }) = item {
                state.arcs[at].profile.add(&Profile::of(expression));
            }
            id = state.arcs[at].target.unwrap_or(id);
        }
    }

    fn add_state(&mut self, origin: Origin) -> StateId {
        let id = StateId(self.states.len() as u32);
        let origins = SmallVec::from_buf([origin]);
        self.states.push(State {
            arcs: SmallVec::new(),
            count: 0,
            origins,
            representative: id,
            is_red: false,
        });
        id
    }

    fn state(&self, id: StateId) -> &State {
        &self.states[id.0 as usize]
    }

    /// Merging by weight keeps these paths short.
    fn find(&self, mut id: StateId) -> StateId {
        while self.state(id).representative != id {
            id = self.state(id).representative;
        }
        id
    }
}

impl State {
    /// A kind of statement is defined by how it starts and ends, which a merge would undo.
    fn is_fixed(&self) -> bool {
        matches!(self.origins[0], Origin { pool, entry: None, .. } if !matches!(pool, Pool::Inside { .. }))
    }
}

/// The arcs of two states that have the same label.
fn shared<'a>(one: &'a State, other: &'a State) -> impl Iterator<Item = (&'a Arc, &'a Arc)> {
    one.arcs.iter().filter_map(|arc| {
        let at = other.arcs.binary_search_by_key(&arc.label, |arc| arc.label).ok()?;
        Some((arc, &other.arcs[at]))
    })
}
