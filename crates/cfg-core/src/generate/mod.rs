//! Sentences of a grammar, for testing what reads them.
//!
//! | To | Use |
//! |---|---|
//! | Draw sentences, with trees or as text | [`Sampler`], with [`Weights`] if you like |
//! | Reach every rule, or path of rules | [`Sampler::cover_paths`], [`Sampler::examples`] |
//! | Test error paths | [`Sampler::near_miss`] |
//! | Let a fuzzer steer | [`Sampler::decode`], [`Mutator`] |
//! | Make a failing input small | [`shrink()`], [`Shrinker`] |
//! | Write a property test | `sentences`, with the feature `proptest` |
//! | List every word | [`Grammar::words`](crate::Grammar::words) |

mod bytes;
mod choices;
mod cover;
mod derivation;
mod examples;
mod generator;
mod members;
mod mutate;
mod near_miss;
mod parsed;
mod sample;
mod sampler;
mod shrink;
mod size_hint;
mod spelling;
#[cfg(feature = "proptest")]
mod strategy;
mod tables;
mod weights;
mod words;

pub use cover::Cover;
pub(crate) use examples::SPECIAL;
pub use mutate::{Mutator, SeedError};
pub use near_miss::NearMiss;
pub use sample::Sample;
pub use sampler::{SampleError, Sampler};
pub use shrink::{Shrinker, shrink};
#[cfg(feature = "proptest")]
pub use strategy::{SentenceTree, Sentences, sentences};
pub use weights::{WeightError, Weights};
pub use words::Words;
