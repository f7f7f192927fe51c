//! Learns the grammar of `serde_json` from ten documents, and prints it.

#![allow(clippy::print_stdout, reason = "the example shows its result")]

use serde::de::IgnoredAny;

const SEEDS: [&str; 10] = [
    r#"{"city": "Kyoto", "wards": 11}"#,
    r#"[0, -7, 3.25, 6e23]"#,
    r#"{"open": true, "shut": false, "owner": null}"#,
    r#"{"tags": ["a", "b"], "size": {"w": 1}}"#,
    r#""tab\tand \u00fc""#,
    "[\n  1,\n  2\n]",
    "[[], {}]",
    "{}",
    "1.5E-3",
    r#""""#,
];

fn main() -> Result<(), sdl_learner::Error> {
    // `Value` would also check the range of numbers and the depth, which are not syntax.
    let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
    let learned = sdl_learner::learn(SEEDS, is_json)?;
    println!("{}\n{}", learned.grammar, learned.summary());
    Ok(())
}
