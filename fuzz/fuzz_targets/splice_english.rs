//! The rules of English cope with problems whose words were swapped, and their proofs replay.
//!
//! Random bytes seldom make a sentence that any rule reads, so this starts from the tests' problems.

#![no_main]

use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use nli_tableau::english::English;

const FILES: [&str; 4] = [
    include_str!("../../crates/nli-tableau/tests/problems/problems.txt"),
    include_str!("../../crates/nli-tableau/tests/problems/constructions.txt"),
    include_str!("../../crates/nli-tableau/tests/problems/policies.txt"),
    include_str!("../../crates/nli-tableau/tests/problems/semantics.txt"),
];

/// The words of each problem, without its label and its arrow.
static PROBLEMS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    let lines = FILES.into_iter().flat_map(str::lines);
    let problems = lines.filter(|line| line.contains(" => ") && !line.starts_with('#'));
    problems.map(|line| line.split(' ').skip(1).filter(|&word| word != "=>").collect()).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(&mut Unstructured::new(bytes)).unwrap_or(()));

fn check(input: &mut Unstructured) -> Result<()> {
    let mut words = input.choose(&PROBLEMS)?.clone();
    for _ in 0..input.int_in_range(1..=4)? {
        let donor = input.choose(&PROBLEMS)?;
        let (old, new) = (span(words.len(), input)?, span(donor.len(), input)?);
        words.splice(old, donor[new].iter().copied());
    }
    elenchus_fuzz::analyse(&English::default(), &words.join(" "));
    Ok(())
}

/// A few neighbours among `length` words.
fn span(length: usize, input: &mut Unstructured) -> Result<std::ops::Range<usize>> {
    let start = input.int_in_range(0..=length)?;
    Ok(start..length.min(start + input.int_in_range(0..=4)?))
}
