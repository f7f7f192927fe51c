//! Sentences from a fuzzer's bytes, so that a small change in those is a small change in these.
//!
//! If choices simply read the next byte, one that changed would shift all later ones. Here each
//! node owns a slice of the bytes, whose length its parent reads first, as in a format with
//! length prefixes. A changed byte then changes only the node that owns it. A node whose slice is
//! used up takes its shortest derivation.

use super::choices::{Aim, Choices, Portion, Share, index_at};
use super::derivation::{DerivationScratch, Plan};
use super::sample::Sample;
use super::sampler::{SampleError, Sampler};

pub(super) struct Bytes<'b> {
    bytes: &'b [u8],
    portion: Portion,
    /// Set while a node is retried, since the same bytes would fail in the same way.
    noise: Option<fastrand::Rng>,
}

impl<'b> Bytes<'b> {
    pub(super) fn new(bytes: &'b [u8]) -> Self {
        Self { bytes, portion: Portion { position: 0, end: bytes.len() as i64 }, noise: None }
    }

    /// A fraction of 2³², from as many bytes as a choice among `count` needs.
    fn read(&mut self, count: usize) -> u32 {
        let width = count.saturating_sub(1).max(1).ilog2() / 8 + 1;
        let mut value = 0;
        for place in 0..width.min(self.portion.left()).min(4) {
            value |= u32::from(self.bytes[self.portion.position as usize]) << (24 - 8 * place);
            self.portion.position += 1;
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

impl Choices for Bytes<'_> {
    fn below(&mut self, count: usize) -> usize {
        if count == 1 { 0 } else { ((u64::from(self.read(count)) * count as u64) >> 32) as usize }
    }

    fn weighted(&mut self, sums: &[f32]) -> usize {
        // Weights are uneven, so each choice needs room for several values.
        index_at(sums, (self.read(sums.len() * 16) >> 8) as f32 / (1 << 24) as f32)
    }

    fn aim(&self) -> Aim {
        match self.portion.left() {
            0 if self.noise.is_some() => Aim::Budget(1),
            0..4 => Aim::Any,
            _ => Aim::Growth,
        }
    }

    fn enter(&mut self, share: &Share) -> i64 {
        let length = match share {
            Share::Nothing | Share::All => return SHARED,
            Share::Gap => (self.below(32) as i64 - 28).max(0),
            Share::Spelling => 1 + self.length(4.0),
            Share::Part(part) => 1 + self.length(if part.own.is_elastic() { 8.0 } else { 4.0 }),
        };
        let outer = self.portion.end;
        self.portion.end = outer.min(self.portion.position + length);
        outer
    }

    fn leave(&mut self, outer: i64) {
        if outer != SHARED {
            self.portion = Portion { position: self.portion.end, end: outer };
        }
    }

    fn spend(&mut self, _: i64) {}

    fn portion(&self) -> Portion {
        self.portion
    }

    fn retry(&mut self, portion: Portion, failures: u32) {
        self.portion = portion;
        self.noise =
            Some(fastrand::Rng::with_seed((portion.position as u64) << 32 | u64::from(failures)));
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
        let (mut choices, mut scratch) = (Bytes::new(bytes), DerivationScratch::default());
        let plan = Plan { wants_tree: true, ..Plan::new(self.grammar().start(), self.slack()) };
        let plan = self.model.styled(plan, &mut choices);
        match self.model.sentence(&plan, self.bound, &mut scratch, &mut choices) {
            Some(text) => Ok(self.model.sample(&scratch, text)),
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
