//! The neural model and its download. `data/generate.py` writes the fixtures.
//!
//! The tests named `real_model` download checkpoints, and run only with `--ignored`.

mod hub;
mod model;
#[path = "../problems/mod.rs"]
mod problems;
mod real_model;

use std::path::{Path, PathBuf};

use nli_tableau::neural::Model;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/neural/data").join(name)
}

fn assert_matches_pytorch(model: &Model, name: &str) {
    let all: serde_json::Value = serde_json::from_str(include_str!("data/logits.json")).unwrap();
    let rows: Vec<(String, String, [f32; 3])> = serde_json::from_value(all[name].clone()).unwrap();
    let pairs: Vec<_> =
        rows.iter().map(|(premise, hypothesis, _)| (&**premise, &**hypothesis)).collect();
    let logits = model.logits(&pairs).unwrap();
    assert_eq!(logits.len(), rows.len());
    for (found, (premise, _, expected)) in logits.iter().zip(&rows) {
        let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
        assert!(is_close, "{name} on {premise:?}: {found:?} for {expected:?}");
    }
}
