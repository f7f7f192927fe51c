//! Generated JSON.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// An array of random values, of at least `bytes` bytes.
pub(crate) fn text(bytes: usize) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut text = String::from("[");
    while text.len() < bytes {
        text += &value(&mut rng, 4);
        text += ",\n ";
    }
    text + "null]"
}

fn value(rng: &mut ChaCha8Rng, depth: usize) -> String {
    let width = 0..rng.random_range(0..7);
    match rng.random_range(0..if depth == 0 { 6 } else { 10 }) {
        0 => ["true", "false", "null"][rng.random_range(0..3)].to_owned(),
        1 => rng.random_range(-1000..100_000).to_string(),
        2 => format!("{:.4}", rng.random_range(-180.0..180.0)),
        3..6 => string(rng, 24),
        6 => {
            let items: Vec<_> = width.map(|_| value(rng, depth - 1)).collect();
            format!("[{}]", items.join(", "))
        }
        _ => {
            let member = |_| format!("{}: {}", string(rng, 10), value(rng, depth - 1));
            format!("{{{}}}", width.map(member).collect::<Vec<_>>().join(", "))
        }
    }
}

fn string(rng: &mut ChaCha8Rng, longest: usize) -> String {
    let letters: Vec<char> = ('a'..='z').chain("   _AT01é\n\"".chars()).collect();
    let length = rng.random_range(2..=longest);
    format!("{:?}", (0..length).filter_map(|_| letters.choose(rng)).collect::<String>())
}
