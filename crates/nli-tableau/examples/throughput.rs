//! Runs a model on the pairs of a table, and prints them and their logits as JSON.
//!
//! `benches/nli_pytorch.py` times this beside PyTorch. Arguments: MODEL TABLE PAIRS_PER_CALL.

use std::io::{Write, stdout};
use std::{env, fs};

use nli_tableau::batch;
use nli_tableau::neural::Model;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, name, table, size] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: throughput MODEL TABLE PAIRS_PER_CALL".into());
    };
    let size: std::num::NonZeroUsize = size.parse()?;
    let rows = batch::read(&fs::read_to_string(table)?)?;
    let items = rows.into_iter().map(|row| row.item).collect::<Result<Vec<_>, _>>()?;
    let pairs: Vec<_> = items.iter().map(|item| (&*item.premises[0], &*item.hypothesis)).collect();
    let model = Model::load(name)?;
    model.logits(&[("Warm up.", "Warm up.")])?;

    let mut logits = Vec::new();
    for call in pairs.chunks(size.get()) {
        logits.extend(model.logits(call)?);
    }
    Ok(writeln!(stdout(), "{}", serde_json::json!({ "pairs": pairs, "logits": logits }))?)
}
