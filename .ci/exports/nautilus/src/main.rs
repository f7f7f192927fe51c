//! Prints what LibAFL's Nautilus generates from a grammar, as a JSON array of bytes on each line.
//!
//! The grammar is the file that is named, or else pairs of a head and bytes, as JSON on standard
//! input.

use libafl::generators::nautilus::{NautilusContext, NautilusGenerator};
use libafl::inputs::nautilus::NautilusInput;
use libafl_bolts::rands::StdRand;

const DEPTH: usize = 30;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let context = match std::env::args().nth(1) {
        Some(path) => NautilusContext::from_file(DEPTH, path)?,
        None => {
            let rules: Vec<(String, Vec<u8>)> = serde_json::from_reader(std::io::stdin())?;
            let rules = Vec::from_iter(rules.iter().map(|(head, body)| (&**head, &**body)));
            NautilusContext::with_rules(DEPTH, &rules).ok_or("there are no rules")?
        }
    };
    let (generator, mut random) = (NautilusGenerator::new(&context), StdRand::with_seed(1));
    let start = generator.nonterminal("START");
    for more in (0..DEPTH).cycle().take(300) {
        let (mut input, mut bytes) = (NautilusInput::empty(), Vec::new());
        let size = context.ctx.get_min_len_for_nt(start) + more;
        generator.generate_from_nonterminal(&mut random, &mut input, start, size);
        input.unparse(&context, &mut bytes);
        println!("{bytes:?}");
    }
    Ok(())
}
