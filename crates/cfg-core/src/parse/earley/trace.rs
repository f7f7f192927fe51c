//! What the recogniser notes of how items arose, so that a forest can be built afterwards.
//!
//! Each [`Reason`] for an item is kept as a link, which is quick to look up. A very ambiguous input
//! has cubically many, though. So once a position has many links, a completion notes only which
//! [bundle](Bundles) of waiters it returned to. That takes quadratic space, and is unpacked only
//! for the nodes that are asked for.

use std::ops::Range;

use index_vec::{IndexSlice, IndexVec};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::items::{Item, ItemSet};
use super::tables::{EarleyTables, SlotId};
use super::waiters::Waiter;
use crate::grammar::Nonterminal;
use crate::ids::id;

/// A position with more links than this is crowded. Grammars of real languages have under 100.
const CROWDED: usize = 256;

id! {
    /// A [`Call`] of a trace.
    pub(super) struct CallId
}

id! {
    /// A place in [`Bundles::all`].
    struct BundleId
}

/// Which reasons for an item are noted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum TraceLevel {
    #[default]
    Nothing,
    /// The first, which rests only on earlier items and so leads to a finite tree.
    First,
    All,
}

/// How the dot of an item came to move.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reason {
    /// This slot read the last terminal.
    Read(SlotId),
    /// This slot passed over a nullable symbol.
    Skip(SlotId),
    /// This [`Call`] returned.
    Return(CallId),
    /// [Bundled](Trace::bundled_calls) calls returned to this slot.
    Returns(SlotId),
}

/// A slot that waits for a nonterminal, as it was before any shortcut was taken.
#[derive(Clone, Copy, Debug)]
pub(super) struct Call {
    pub(super) slot: SlotId,
    pub(super) position: u32,
    pub(super) shortcut: Option<Shortcut>,
}

/// Leo's optimisation: a call at the end of a rule returns straight to where its own caller would.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shortcut {
    /// The only call that waits for the rule's head.
    pub(super) caller: CallId,
    /// The first call along the chain of callers that has no shortcut.
    pub(super) top: CallId,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    pub(super) keep: TraceLevel,
    pub(super) calls: IndexVec<CallId, Call>,
    /// Those of each position are sorted by slot and block.
    links: Vec<(Item, Reason)>,
    offsets: Vec<u32>,
    bundles: Bundles,
}

/// A bundle is the waiters for one nonterminal at one position that have several origins.
#[derive(Clone, Debug, Default)]
struct Bundles {
    /// The `members` of each, by position and nonterminal.
    all: IndexMap<(usize, Nonterminal), Range<usize>, FxBuildHasher>,
    /// The slot that each waiter returns to, with its origins, and its call. Sorted in each bundle.
    members: Vec<(Item, CallId)>,
    /// Each position, in order, with a bundle that was returned to there.
    returns: Vec<(u32, BundleId)>,
    /// The union of the members that were returned to at the position in hand.
    union: ItemSet,
}

impl Trace {
    pub(super) fn reset(&mut self, keep: TraceLevel) {
        self.keep = keep;
        self.calls.clear();
        self.links.clear();
        self.offsets.clear();
        self.offsets.push(0);
        if !self.bundles.all.is_empty() {
            self.bundles = Bundles::default();
        }
    }

    #[inline]
    pub(super) fn is_on(&self) -> bool {
        self.keep != TraceLevel::Nothing
    }

    pub(super) fn bytes(&self) -> usize {
        let Bundles { members, returns, .. } = &self.bundles;
        let bundles = size_of_val(&members[..]) + size_of_val(&returns[..]);
        let links = size_of_val(&self.links[..]) + size_of_val(&self.offsets[..]);
        size_of_val(&self.calls.raw[..]) + links + bundles
    }

    /// Notes a reason for `item`, of whose origins those in `new` had none before.
    pub(super) fn link(&mut self, item: Item, new: u64, reason: Reason) {
        let mask = if self.keep == TraceLevel::All { item.mask } else { new };
        if mask != 0 {
            self.links.push((Item { mask, ..item }, reason));
        }
    }

    #[inline]
    pub(super) fn is_crowded(&self) -> bool {
        self.keep == TraceLevel::All && self.links.len() - self.open_links() > CROWDED
    }

    /// Notes a return to the bundle of `waiters`, which wait at `origin` for `nonterminal`.
    /// Gives the slots returned to, with those origins that no earlier bundle had here.
    pub(super) fn link_bundle<'w>(
        &mut self,
        (origin, nonterminal): (usize, Nonterminal),
        waiters: impl Iterator<Item = &'w Waiter>,
    ) -> SmallVec<[Item; 8]> {
        let Bundles { all, members, returns, union } = &mut self.bundles;
        let entry = all.entry((origin, nonterminal));
        returns.push((self.offsets.len() as u32 - 1, BundleId::new(entry.index())));
        let bundle = entry.or_insert_with(|| {
            let from = members.len();
            members.extend(waiters.map(|&Waiter { then, call, .. }| {
                (Item { slot: top(&self.calls, call).slot, ..then }, call)
            }));
            members[from..].sort_unstable_by_key(|(item, _)| item.key());
            from..members.len()
        });
        let mut new = SmallVec::new();
        for &(item, _) in &members[bundle.clone()] {
            let mask = union.insert(item);
            if mask != 0 {
                new.push(Item { mask, ..item });
            }
        }
        new
    }

    pub(super) fn call(&mut self, slot: SlotId, position: usize) -> CallId {
        self.calls.push(Call { slot, position: position as u32, shortcut: None })
    }

    pub(super) fn shortcut(&mut self, call: CallId, caller: CallId) {
        let top = self.calls[caller].shortcut.map_or(caller, |shortcut| shortcut.top);
        self.calls[call].shortcut = Some(Shortcut { caller, top });
    }

    pub(super) fn end_position(&mut self, tables: &EarleyTables) {
        let from = self.open_links();
        self.links.extend(self.bundles.union.items().iter().map(|&item| {
            let slot = tables.slots[item.slot].target;
            (Item { slot, ..item }, Reason::Returns(item.slot))
        }));
        self.bundles.union.clear();
        self.links[from..].sort_unstable_by_key(|(item, _)| item.key());
        self.offsets.push(self.links.len() as u32);
    }

    /// The reasons for which `slot` spans from `start` to `end`.
    pub(super) fn reasons(
        &self,
        slot: SlotId,
        start: u32,
        end: u32,
    ) -> impl Iterator<Item = Reason> {
        let (from, to) = (self.offsets[end as usize], self.offsets[end as usize + 1]);
        matching(&self.links[from as usize..to as usize], Item::new(slot, start as usize))
    }

    /// The calls that a [`Reason::Returns`] to `slot` stands for.
    pub(super) fn bundled_calls(
        &self,
        slot: SlotId,
        start: u32,
        end: u32,
    ) -> impl Iterator<Item = CallId> {
        let Bundles { all, members, returns, .. } = &self.bundles;
        let returns = &returns[returns.partition_point(|&(position, _)| position < end)..];
        returns.iter().take_while(move |&&(position, _)| position == end).flat_map(
            move |&(_, bundle)| {
                matching(&members[all[bundle.index()].clone()], Item::new(slot, start as usize))
            },
        )
    }

    /// The slot whose dot `reason` moves.
    pub(super) fn source(&self, reason: Reason) -> SlotId {
        match reason {
            Reason::Read(slot) | Reason::Skip(slot) | Reason::Returns(slot) => slot,
            Reason::Return(call) => top(&self.calls, call).slot,
        }
    }

    /// Where the links of the position in hand begin.
    fn open_links(&self) -> usize {
        self.offsets[self.offsets.len() - 1] as usize
    }
}

/// The call that `call` returns to in the end.
fn top(calls: &IndexSlice<CallId, [Call]>, call: CallId) -> Call {
    calls[calls[call].shortcut.map_or(call, |shortcut| shortcut.top)]
}

/// What `sorted` has for the slot and the one origin of `wanted`.
fn matching<T: Copy>(sorted: &[(Item, T)], wanted: Item) -> impl Iterator<Item = T> {
    sorted[sorted.partition_point(|(item, _)| item.key() < wanted.key())..]
        .iter()
        .take_while(move |(item, _)| item.key() == wanted.key())
        .filter(move |(item, _)| item.mask & wanted.mask != 0)
        .map(|&(_, value)| value)
}
