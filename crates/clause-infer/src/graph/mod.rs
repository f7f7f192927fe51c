//! The association graph: concepts, IS-A links without cycles, and unlabelled weighted links
//! between concepts that occur together.
//!
//! ```
//! use clause_infer::graph::{Concept, ConceptGraph};
//!
//! let mut builder = ConceptGraph::builder();
//! let animal = builder.concept(Concept::new("animal"));
//! let dog = builder.concept(Concept::new("dog").with_members(["Pochi", "Rex"]));
//! let bark = builder.concept(Concept::new("bark"));
//! builder.is_a(dog, animal).associate(dog, bark, 1.0);
//! let graph = builder.build()?;
//!
//! assert_eq!(graph.concept(animal).members, ["Pochi", "Rex"]);
//! assert_eq!(graph.to_tree(), "animal\n  dog: Pochi, Rex\nbark\n");
//! # Ok::<(), clause_infer::graph::GraphError>(())
//! ```

mod builder;
mod json;
mod model;
mod picture;

pub use builder::{GraphBuilder, GraphError};
pub use json::ReadError;
pub use model::{
    Comparison, Concept, ConceptGraph, ConceptId, Connectives, Link, Measures, Negations,
};
