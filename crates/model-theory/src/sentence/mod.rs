//! Models of sentences, after Saji, Kato and Matsubara.
//!
//! The numbers of definitions in this module are their paper's.
//!
//! A model gives each sentence a truth value. A [`ModelSet`] then says what an NLI system should
//! answer, which [`Rules`] keep the meaning, and whether a tableau can prove all that is true.
//! A [`Signature`] gives the models of quantified sentences: all finite structures of a size.
//!
//! ```
//! use model_theory::sentence::{ModelSet, Relation};
//!
//! // Three situations: a dog barks, a cat mews, all is quiet.
//! let models = ModelSet::new(3)
//!     .with("A dog barks.", |model| model == 0)
//!     .with("There is a noise.", |model| model < 2)
//!     .with("No dog barks.", |model| model > 0);
//! assert_eq!(models.relation("A dog barks.", "There is a noise.")?, Relation::Entailment);
//!
//! // The last two cannot both be false, and the paper's closure conditions cannot see that.
//! let atoms = ["There is a noise.", "No dog barks."];
//! assert!(models.paper_incompleteness(&atoms)?.is_some());
//! assert!(models.incompleteness(&atoms)?.is_none());
//! # Ok::<(), model_theory::sentence::Error>(())
//! ```

mod completeness;
mod consistency;
mod entry;
mod first_order;
mod models;
mod relation;
mod rule;

pub use completeness::Incompleteness;
pub use consistency::{Misjudgement, UnfaithfulRule};
pub use entry::{Entry, Sign};
pub use first_order::{Constant, Individual, Meaning, Predicate, Signature, Structure, Structures};
pub use models::{Error, Extension, ModelSet};
pub use relation::{Ground, Relation};
pub use rule::{Expansion, Rules};
