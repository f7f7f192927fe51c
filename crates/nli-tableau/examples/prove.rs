//! Proves an entailment with the default model, which is downloaded on first use.
//!
//! `cargo run -p nli-tableau --features neural --example prove`

use std::io::{Write, stdout};

use nli_tableau::neural::{DEFAULT_MODEL, Model};
use nli_tableau::prove;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::load(DEFAULT_MODEL)?;
    let answer = prove("Ann or Bob has a poodle. Ann has no dog.", "Bob has a dog.", &model)?;
    Ok(write!(stdout(), "{answer}")?)
}
