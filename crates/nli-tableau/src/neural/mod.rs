//! The neural NLI system, run in-process on `candle`, and its download.
//!
//! ```no_run
//! use nli_tableau::neural::{DEFAULT_MODEL, Model};
//! use nli_tableau::{Nli, Relation};
//!
//! let model = Model::load(DEFAULT_MODEL)?;
//! let judgements = model.judge(&[("A poodle barks.", "A dog barks.")])?;
//! assert_eq!(judgements[0].relation(), Relation::Entailment);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attention;
mod client;
mod config;
mod error;
mod hub;
mod kernels;
mod model;
mod network;
mod weights;

pub use error::LoadError;
pub use hub::{Download, Hub};
pub use model::{DEFAULT_MODEL, Model};
