//! Where a derivation's choices come from, and how its budget of length is handed down.
//!
//! A derivation asks a [`Choices`] for every decision, so one algorithm serves both random sampling
//! and the decoding of a fuzzer's bytes. Each node is given a [`Budget`], which is cut from its
//! parent's as the tables say: terminals to spend in the one case, and bytes to read in the other.

use super::size_hint::SizeHint;

/// How a node's budget is cut from what is left of its parent's.
#[derive(Clone, Copy, Debug)]
pub(super) enum BudgetShare {
    /// It has no use for one.
    Nothing,
    /// It is spacing, which is mostly as short as it can be.
    Gap,
    /// It is a token's spelling, which is mostly short.
    Spelling,
    /// Nothing after it has use for a budget.
    All,
    /// It divides the budget with what comes after it.
    Part(BudgetSplit),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BudgetSplit {
    /// The size that the node asks for, and the size that the symbols after it do.
    pub(super) own: SizeHint,
    pub(super) rest: SizeHint,
    /// The odds that it gets nothing, so that the rest has everything.
    pub(super) none: f32,
    /// The odds that the rest gets nothing.
    pub(super) all: f32,
}

/// The size of word that a choice of rule should lead to. Each has a row in the table of weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SizeGoal {
    /// No length in particular.
    Any,
    /// A word that can grow.
    Growth,
    /// A word longer than the shortest by a number with this many bits.
    Budget(u32),
}

impl SizeGoal {
    /// The last row serves every larger budget too.
    pub(super) const MAX_BITS: u32 = 11;

    pub(super) fn all() -> impl Iterator<Item = Self> {
        [Self::Any, Self::Growth].into_iter().chain((0..=Self::MAX_BITS).map(Self::Budget))
    }

    pub(super) fn index(self) -> usize {
        match self {
            Self::Any => 0,
            Self::Growth => 1,
            Self::Budget(bits) => 2 + bits as usize,
        }
    }
}

/// Odds that hold at a small budget, moved toward even at a large one: halfway at a budget of 32.
/// Deep in a tree the odds keep chains of precedence from using up the budget; near the root they
/// would keep lists short.
pub(super) fn flattened_odds(odds: f32, budget: f32) -> f32 {
    if odds > 1.0 { 1.0 + (odds - 1.0) * 32.0 / (32.0 + budget) } else { odds }
}

/// What a node may use of a source of choices, in terminals or bytes. It has got to `position`, and
/// should stop at `end`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Budget {
    pub(super) position: i64,
    pub(super) end: i64,
}

impl Budget {
    pub(super) fn left(self) -> u32 {
        (self.end - self.position).clamp(0, u32::MAX.into()) as u32
    }
}

/// A source of choices. For each of them, 0 is the plainest answer.
pub(super) trait Choices {
    /// A number below `count`, which is positive.
    fn below(&mut self, count: usize) -> usize;

    /// An index, drawn with the weights whose running sums are given.
    fn weighted(&mut self, sums: &[f32]) -> usize;

    /// The size that the next choice of rule should lead to.
    fn goal(&self) -> SizeGoal;

    /// Narrows the budget to a child's, and returns what [`leave`](Self::leave) needs.
    fn enter(&mut self, share: &BudgetShare) -> i64;

    /// Returns to the parent's budget.
    fn leave(&mut self, outer: i64);

    /// Notes that the sentence has become longer.
    fn spend(&mut self, length: i64);

    /// The budget of the innermost node.
    fn budget(&self) -> Budget;

    /// Goes back to `budget`, to choose otherwise after `failures` failures in a row.
    fn retry(&mut self, budget: Budget, failures: u32);

    /// Notes that what was retried has succeeded.
    fn settle(&mut self) {}

    /// Whether a chance of one in `count` comes up.
    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }
}

/// The index of the weight that holds the point `fraction` of the way along all of them.
#[inline]
pub(super) fn index_at(sums: &[f32], fraction: f32) -> usize {
    let (total, rest) = sums.split_last().expect("there is something to choose");
    rest.partition_point(|&sum| sum <= fraction * total)
}

/// Random choices. A budget is in terminals, and what a node leaves of it passes to the right.
#[derive(Clone, Debug)]
pub(super) struct RandomChoices {
    pub(super) rng: fastrand::Rng,
    budget: Budget,
}

impl RandomChoices {
    pub(super) fn new(seed: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed), budget: Budget::default() }
    }

    /// Begins a word that should be `budget` longer than the shortest.
    pub(super) fn set_budget(&mut self, budget: u64) {
        self.budget = Budget { position: 0, end: budget as i64 };
    }

    #[inline]
    fn fraction(&mut self) -> f32 {
        (self.rng.u32(..) >> 8) as f32 / (1 << 24) as f32
    }

    /// A number that is `k` or more with a chance of about `scale / k`.
    fn heavy_tailed(&mut self, scale: f32) -> i64 {
        let fraction = self.fraction();
        (scale * fraction / (1.0 - fraction)) as i64
    }

    /// How much of the budget that is `left` goes to a node, at random.
    fn part(&mut self, part: &BudgetSplit, left: f32) -> f32 {
        let (none, all) = (flattened_odds(part.none, left), flattened_odds(part.all, left));
        match self.fraction() * (none + all + 1.0) {
            point if point < none => 0.0,
            point if point < none + all => left,
            point => {
                let fraction = point - none - all;
                let own = part.own.claim(left) * fraction;
                left * own / (own + part.rest.claim(left) * (1.0 - fraction)) + 0.5
            }
        }
    }
}

impl Choices for RandomChoices {
    #[inline]
    fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.rng.u32(..)) * count as u64) >> 32) as usize
    }

    #[inline]
    fn weighted(&mut self, sums: &[f32]) -> usize {
        index_at(sums, self.fraction())
    }

    #[inline]
    fn goal(&self) -> SizeGoal {
        SizeGoal::Budget((u32::BITS - self.budget.left().leading_zeros()).min(SizeGoal::MAX_BITS))
    }

    #[inline]
    fn enter(&mut self, share: &BudgetShare) -> i64 {
        let (outer, left) = (self.budget.end, self.budget.left());
        let budget = match share {
            BudgetShare::Nothing | BudgetShare::All => return outer,
            BudgetShare::Gap => self.heavy_tailed(0.1).min(8),
            BudgetShare::Spelling => self.heavy_tailed(0.5).min(32),
            BudgetShare::Part(_) if left == 0 => 0,
            BudgetShare::Part(part) => self.part(part, left as f32) as i64,
        };
        self.budget.end = self.budget.position + budget;
        outer
    }

    #[inline]
    fn leave(&mut self, outer: i64) {
        self.budget.end = outer;
    }

    #[inline]
    fn spend(&mut self, length: i64) {
        self.budget.position += length;
    }

    fn budget(&self) -> Budget {
        self.budget
    }

    /// All that fits a small budget may be forbidden, so the budget grows.
    fn retry(&mut self, budget: Budget, failures: u32) {
        let end = budget.end.max(budget.position + i64::from(failures - 1));
        self.budget = Budget { end, ..budget };
    }
}
