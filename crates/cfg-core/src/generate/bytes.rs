//! Sentences from a fuzzer's bytes, so that a small change in those is a small change in these.
//!
//! If choices simply read the next byte, one that changed would shift all later ones. Here each
//! node owns a slice of the bytes, whose length its parent reads first, as in a format with
//! length prefixes. A changed byte then changes only the node that owns it. A node whose slice is
//! used up takes its shortest derivation.

use super::choices::{Budget, BudgetShare, Choices, SizeGoal, index_at};
use super::derivation::{DerivationScratch, Plan};
use super::sample::Sample;
use super::sampler::{SampleError, Sampler};

pub(super) struct ByteChoices<'b> {
    bytes: &'b [u8],
    budget: Budget,
    /// Set while a node is retried, since the same bytes would fail in the same way.
    noise: Option<fastrand::Rng>,
}

impl<'b> ByteChoices<'b> {
    pub(super) fn new(bytes: &'b [u8]) -> Self {
        Self { bytes, budget: Budget { position: 0, end: bytes.len() as i64 }, noise: None }
    }

    /// A fraction of 2³², from as many bytes as a choice among `count` needs.
    fn read(&mut self, count: usize) -> u32 {
        let width = count.saturating_sub(1).max(1).ilog2() / 8 + 1;
        let mut value = 0;
        for place in 0..width.min(self.budget.left()).min(4) {
            value |= u32::from(self.bytes[self.budget.position as usize]) << (24 - 8 * place);
            self.budget.position += 1;
        }
        value ^ self.noise.as_mut().map_or(0, |noise| noise.u32(..))
    }

    /// A length below 2^`bits`, with each number of bits as likely.
    fn length(&mut self, bits: f32) -> i64 {
        let exponent = self.below(256) as f32 / 256.0 * bits;
        // Linear between powers of two, which gives the same length on every platform.
        ((1 << exponent as u32) as f32 * (1.0 + exponent.fract())) as i64 - 1
    }
}

impl Choices for ByteChoices<'_> {
    fn below(&mut self, count: usize) -> usize {
        if count == 1 { 0 } else { ((u64::from(self.read(count)) * count as u64) >> 32) as usize }
    }

    fn weighted(&mut self, sums: &[f32]) -> usize {
        // Weights are uneven, so each choice needs room for several values.
        index_at(sums, (self.read(sums.len() * 16) >> 8) as f32 / (1 << 24) as f32)
    }

    fn goal(&self) -> SizeGoal {
        match self.budget.left() {
            0 if self.noise.is_some() => SizeGoal::Budget(1),
            0..4 => SizeGoal::Any,
            _ => SizeGoal::Growth,
        }
    }

    fn enter(&mut self, share: &BudgetShare) -> i64 {
        let length = match share {
            BudgetShare::Nothing | BudgetShare::All => return SHARED,
            BudgetShare::Gap => (self.below(32) as i64 - 28).max(0),
            BudgetShare::Spelling => 1 + self.length(4.0),
            BudgetShare::Part(part) => {
                1 + self.length(if part.own.has_structure() { 8.0 } else { 4.0 })
            }
        };
        let outer = self.budget.end;
        self.budget.end = outer.min(self.budget.position + length);
        outer
    }

    fn leave(&mut self, outer: i64) {
        if outer != SHARED {
            self.budget = Budget { position: self.budget.end, end: outer };
        }
    }

    fn spend(&mut self, _: i64) {}

    fn budget(&self) -> Budget {
        self.budget
    }

    fn retry(&mut self, budget: Budget, failures: u32) {
        self.budget = budget;
        self.noise =
            Some(fastrand::Rng::with_seed((budget.position as u64) << 32 | u64::from(failures)));
    }

    fn settle(&mut self) {
        self.noise = None;
    }
}

/// Stands for the parent's end when a child has no slice of its own.
const SHARED: i64 = -1;

impl Sampler {
    /// The sentence that `bytes` stand for. Changing a byte changes one subtree, and more bytes
    /// make a longer sentence, up to the bound. So a fuzzer that knows only bytes can steer it.
    ///
    /// ```
    /// let grammar: cfg_core::Grammar = "list ::= '[' ( [a-z] | list )* ']'".parse()?;
    /// let sampler = cfg_core::Sampler::new(&grammar, 0)?;
    /// assert_eq!(sampler.decode(b"")?.text(), "[]");
    /// assert!(sampler.decode(b"any bytes at all")?.text().len() > 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`sample`](Self::sample).
    pub fn decode(&self, bytes: &[u8]) -> Result<Sample, SampleError> {
        let (mut choices, mut scratch) = (ByteChoices::new(bytes), DerivationScratch::default());
        let plan = Plan { wants_tree: true, ..Plan::new(self.grammar().start(), self.slack()) };
        let plan = self.generator.styled(plan, &mut choices);
        match self.generator.sentence(&plan, self.bound, &mut scratch, &mut choices) {
            Some(text) => Ok(self.generator.sample(&scratch, text)),
            None => self.clone().reseed(bytes.len() as u64).sample(),
        }
    }

    /// The sentence that a run of bytes from `input` stands for, as in [`decode`](Self::decode).
    /// It leaves some bytes for other values; to use them all, decode `input.take_rest()`.
    ///
    /// # Errors
    /// [`IncorrectFormat`](arbitrary::Error::IncorrectFormat) if [`sample`](Self::sample) fails.
    #[cfg(feature = "arbitrary")]
    pub fn arbitrary(&self, input: &mut arbitrary::Unstructured) -> arbitrary::Result<Sample> {
        self.decode(input.arbitrary()?).map_err(|_| arbitrary::Error::IncorrectFormat)
    }
}
