//! Keeping only the words that an oracle accepts.

use std::collections::HashMap;

use cfg_core::run::{Control, Interrupt, StopReason};
use indexmap::IndexSet;

use super::error::OracleError;
use super::membership::Membership;
use crate::word::Word;

/// This many rejections in a row end the search, since the source of words may never end.
const PATIENCE: u64 = 10_000;
/// How many words are asked at once, so that several workers have something to do.
const BATCH: usize = 64;

/// The result of [`sift`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sifted {
    /// The accepted words, in order.
    pub accepted: Vec<Word>,
    /// How many words were tried.
    pub tried: u64,
    /// Why the search ended.
    pub stop: StopReason,
}

/// The first `most` of `words` that `oracle` accepts, as from a [`Sampler`](cfg_core::Sampler) of
/// an approximate grammar. A step is one word. It gives up after 10,000 rejections in a row.
///
/// # Errors
/// If the oracle fails.
pub fn sift(
    words: impl IntoIterator<Item = Word>,
    most: usize,
    mut oracle: impl Membership,
    control: &Control,
) -> Result<Sifted, OracleError> {
    let mut sifted = Sifted { accepted: Vec::new(), tried: 0, stop: StopReason::Completed };
    let mut words = words.into_iter();
    // A repeat within this search is not asked again. No earlier answer is taken on trust.
    let mut known: HashMap<Word, bool> = HashMap::new();
    let (mut meter, mut rejections) = (control.start(), 0);
    while sifted.stop == StopReason::Completed {
        let batch: Vec<Word> =
            words.by_ref().take(BATCH.min(most - sifted.accepted.len())).collect();
        if batch.is_empty() {
            break;
        }
        if let Err(interrupt) = meter.spend(batch.len() as u64) {
            return Ok(Sifted { stop: interrupt.into(), ..sifted });
        }
        let new: IndexSet<&Word> = batch.iter().filter(|word| !known.contains_key(*word)).collect();
        let answers = match oracle.ask_fresh(&Vec::from_iter(new.iter().map(|word| &word[..]))) {
            Err(OracleError::Cancelled) => {
                return Ok(Sifted { stop: Interrupt::Cancelled.into(), ..sifted });
            }
            answers => answers?,
        };
        known.extend(new.into_iter().cloned().zip(answers));
        for word in batch {
            let is_accepted = known[&word];
            sifted.tried += 1;
            rejections = if is_accepted { 0 } else { rejections + 1 };
            sifted.accepted.extend(is_accepted.then_some(word));
        }
        if rejections >= PATIENCE {
            sifted.stop = Interrupt::Steps(sifted.tried).into();
        }
        meter.report("sampling", sifted.accepted.len());
    }
    Ok(sifted)
}
