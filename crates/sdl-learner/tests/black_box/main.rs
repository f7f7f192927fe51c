//! Learning from seeds and an oracle alone.

mod bad_input;
mod beyond_simple;
mod differences;
mod exact;
mod laws;
mod outlines;
mod real_crates;
mod revising;
mod spellings;
mod token_trees;
mod tokens;
mod unseen;

use cfg_core::{Grammar, Parser};
use sdl_learner::Learned;

fn accepts(learned: &Learned, text: &str) -> bool {
    Parser::new(&learned.grammar).accepts(text).unwrap()
}

/// The grammar's own parser, as a black box.
fn oracle(grammar: &Grammar) -> impl FnMut(&str) -> bool + use<> {
    let parser = Parser::new(grammar);
    move |text: &str| parser.accepts(text).unwrap()
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

const JSON_SEEDS: [&str; 5] = [
    r#"{"id": 12, "ok": true, "next": null}"#,
    r#"[0.5, -3e8, false]"#,
    r#"{"rows": [[1], []], "meta": {}}"#,
    r#""a\"b\u0041""#,
    "7",
];
