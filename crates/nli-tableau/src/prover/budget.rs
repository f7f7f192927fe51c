//! What each kind of work costs, in the steps that [`Options`](super::Options) limits.

use cfg_core::run::{Interrupt, Meter};

/// Reading a sentence, or comparing two, which may take a parse.
pub(super) const STEPS_PER_SENTENCE: u64 = 2;
/// Putting a pair to the NLI system.
pub(super) const STEPS_PER_PAIR: u64 = 20;
/// Look-ups and forced moves are so cheap that this many make a step.
const TICKS_PER_STEP: usize = 32;

pub(super) struct Budget {
    pub(super) meter: Meter,
    ticks: usize,
}

impl Budget {
    pub(super) fn new(meter: Meter) -> Self {
        Self { meter, ticks: 0 }
    }

    pub(super) fn spend(&mut self, steps: u64) -> Result<(), Interrupt> {
        self.meter.spend(steps)
    }

    pub(super) fn tick(&mut self, ticks: usize) -> Result<(), Interrupt> {
        self.ticks += ticks;
        if self.ticks >= TICKS_PER_STEP {
            self.meter.spend((self.ticks / TICKS_PER_STEP) as u64)?;
            self.ticks %= TICKS_PER_STEP;
        }
        Ok(())
    }
}
