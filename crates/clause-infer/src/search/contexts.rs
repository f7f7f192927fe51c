//! The terminals that can stand around each symbol of a draft.

use super::draft::{Draft, Slot, SymbolId};

/// A set of terminals, where the start symbol stands for the edge of a sentence.
#[derive(Clone, Copy, Default, PartialEq)]
struct TerminalSet([u128; 2]);

impl TerminalSet {
    fn single(symbol: SymbolId) -> Self {
        let mut set = Self::default();
        set.0[symbol.index() / 128] = 1 << (symbol.index() % 128);
        set
    }

    fn or(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    fn and(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    fn len(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones()
    }

    fn is_empty(self) -> bool {
        self == Self::default()
    }
}

/// The terminals on each side of something, or at each end of it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Context {
    before: TerminalSet,
    after: TerminalSet,
}

impl Context {
    fn or(self, other: Self) -> Self {
        Self { before: self.before.or(other.before), after: self.after.or(other.after) }
    }

    pub(super) fn meets(self, other: &Self) -> bool {
        !self.before.and(other.before).is_empty() && !self.after.and(other.after).is_empty()
    }

    /// The mean of the Jaccard indices of the two sides.
    pub(super) fn similarity(self, other: Self) -> f64 {
        let jaccard = |a: TerminalSet, b: TerminalSet| {
            f64::from(a.and(b).len()) / f64::from(a.or(b).len().max(1))
        };
        jaccard(self.before, other.before).midpoint(jaccard(self.after, other.after))
    }
}

/// The FIRST, LAST, PRECEDE and FOLLOW sets of every symbol.
pub(super) struct Contexts {
    ends: Vec<Context>,
    sides: Vec<Context>,
}

impl Contexts {
    pub(super) fn new(draft: &Draft) -> Self {
        let both = |symbol| Context {
            before: TerminalSet::single(symbol),
            after: TerminalSet::single(symbol),
        };
        let blank = vec![Context::default(); draft.symbols];
        let mut this = Self { ends: blank.clone(), sides: blank };
        (0..draft.terminals)
            .for_each(|terminal| this.ends[terminal] = both(SymbolId::new(terminal)));
        this.sides[usize::from(draft.start)] = both(draft.start);
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            let mut grow = |old: &mut Context, more| {
                is_growing |= old.or(more) != *old;
                *old = old.or(more);
            };
            for (index, rule) in draft.rules.iter_enumerated() {
                let before = this.ends[usize::from(rule.body[0])].before;
                let after = this.ends[usize::from(rule.body[rule.body.len() - 1])].after;
                grow(&mut this.ends[usize::from(rule.head)], Context { before, after });
                for (at, &symbol) in rule.body.iter().enumerate() {
                    let around = this.around(draft, Slot { rule: index, at }, 1);
                    grow(&mut this.sides[usize::from(symbol)], around);
                }
            }
        }
        this
    }

    pub(super) fn is_used(&self, symbol: SymbolId) -> bool {
        !self.of(symbol).before.is_empty()
    }

    pub(super) fn of(&self, symbol: SymbolId) -> Context {
        self.sides[usize::from(symbol)]
    }

    /// What can stand on each side of `length` symbols at a slot.
    pub(super) fn around(&self, draft: &Draft, Slot { rule, at }: Slot, length: usize) -> Context {
        let rule = &draft.rules[rule];
        let (outer, ends) =
            (self.of(rule.head), |&symbol: &SymbolId| self.ends[usize::from(symbol)]);
        Context {
            before: rule.body[..at].last().map_or(outer.before, |symbol| ends(symbol).after),
            after: rule.body.get(at + length).map_or(outer.after, |symbol| ends(symbol).before),
        }
    }
}
