//! Tables of problems, and the accuracy of the answers to them.
//!
//! ```
//! use nli_tableau::batch::{self, Score};
//! use nli_tableau::{Table, prove};
//!
//! let rows = batch::read("Label;Premise;Hypothesis\nentailment;Ann and Bob sang.;Bob sang.\n")?;
//! let mut score = Score::default();
//! for row in rows {
//!     let item = row.item?;
//!     let answer = prove(&item.premises.join(" "), &item.hypothesis, &Table::new())?;
//!     score.record(Some(answer.label()), item.gold.unwrap());
//! }
//! assert_eq!(score.accuracy(), Some(1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod score;
mod table;

pub use score::{Gold, Score};
pub use table::{Item, Row, RowError, TableError, read};
