//! What the recogniser notes of how items arose, so that a forest can be built afterwards.

use super::items::Item;

/// Which reasons for an item are noted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Keep {
    #[default]
    Nothing,
    /// The first, which rests only on earlier items and so leads to a finite tree.
    First,
    All,
}

/// How the dot of an item came to move.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    /// This slot read the last terminal.
    Read(u32),
    /// This slot passed over a nullable symbol.
    Skip(u32),
    /// This [`Call`] returned.
    Return(u32),
}

/// A slot that waits for a nonterminal, as it was before any shortcut was taken.
#[derive(Clone, Copy, Debug)]
pub(super) struct Call {
    pub(super) slot: u32,
    pub(super) position: u32,
    pub(super) shortcut: Option<Shortcut>,
}

/// Makes a call at the end of a rule return straight to where its own caller would.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shortcut {
    /// The only call that waits for the rule's head.
    pub(super) caller: u32,
    /// The first call along the chain of callers that has no shortcut.
    pub(super) top: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    pub(super) keep: Keep,
    pub(super) calls: Vec<Call>,
    /// Those of each position are sorted by slot and block.
    links: Vec<(Item, Cause)>,
    offsets: Vec<u32>,
}

impl Trace {
    pub(super) fn reset(&mut self, keep: Keep) {
        self.keep = keep;
        self.calls.clear();
        self.links.clear();
        self.offsets.clear();
        self.offsets.push(0);
    }

    #[inline]
    pub(super) fn is_on(&self) -> bool {
        self.keep != Keep::Nothing
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.calls[..]) + size_of_val(&self.links[..]) + size_of_val(&self.offsets[..])
    }

    /// Notes a reason for `item`, of whose origins those in `new` had none before.
    pub(super) fn link(&mut self, item: Item, new: u64, cause: Cause) {
        let mask = if self.keep == Keep::All { item.mask } else { new };
        if mask != 0 {
            self.links.push((Item { mask, ..item }, cause));
        }
    }

    pub(super) fn call(&mut self, slot: u32, position: usize) -> u32 {
        self.calls.push(Call { slot, position: position as u32, shortcut: None });
        self.calls.len() as u32 - 1
    }

    pub(super) fn shortcut(&mut self, call: u32, caller: u32) {
        let top = self.calls[caller as usize].shortcut.map_or(caller, |shortcut| shortcut.top);
        self.calls[call as usize].shortcut = Some(Shortcut { caller, top });
    }

    pub(super) fn end_position(&mut self) {
        let from = self.offsets[self.offsets.len() - 1] as usize;
        self.links[from..].sort_unstable_by_key(|(item, _)| (item.slot, item.block));
        self.offsets.push(self.links.len() as u32);
    }

    /// The reasons for which `slot` spans from `start` to `end`.
    pub(super) fn causes(&self, slot: u32, start: u32, end: u32) -> impl Iterator<Item = Cause> {
        let wanted = Item::new(slot, start as usize);
        let key = |item: &Item| (item.slot, item.block);
        let (from, to) = (self.offsets[end as usize], self.offsets[end as usize + 1]);
        let links = &self.links[from as usize..to as usize];
        links[links.partition_point(|(item, _)| key(item) < key(&wanted))..]
            .iter()
            .take_while(move |(item, _)| key(item) == key(&wanted))
            .filter(move |(item, _)| item.mask & wanted.mask != 0)
            .map(|&(_, cause)| cause)
    }
}
