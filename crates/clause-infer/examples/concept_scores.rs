//! Measures the concepts of a corpus against labelled classes.
//!
//! ```sh
//! cargo run --release -p clause-infer --example concept_scores -- corpus.txt classes.tsv
//! ```
//!
//! The corpus is split at spaces. Each line of the second file is a class, a tab and a member. The
//! class `?` marks members that are not judged, and `~` words that are only parts of phrases. A
//! class of five or more members scores the F1 of the concept that matches it best.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::io::{self, Write};
use std::{env, fs};

use cfg_core::{TerminalKind, Tokenizer};
use clause_infer::graph::ConceptGraph;
use clause_infer::{Corpus, concepts};

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<String> = env::args().skip(1).collect();
    let [corpus, classes] = &paths[..] else { return Err("give a corpus and its classes".into()) };
    let kind = TerminalKind::Words(Tokenizer::Spaces);
    let found = concepts(&Corpus::from_text(&fs::read_to_string(corpus)?, kind)?);
    let classes = fs::read_to_string(classes)?;
    let rows = classes.lines().filter_map(|line| line.split_once('\t'));
    let labels: HashMap<&str, &str> = rows.map(|(class, member)| (member, class)).collect();

    let mut out = io::stdout().lock();
    writeln!(out, "{:?}", found.statistics)?;
    for (track, has_phrases) in [("words", false), ("words and phrases", true)] {
        let scores = scores(&found.graph, &labels, has_phrases);
        writeln!(out, "{track}: F1 {:.3}", scores.values().sum::<f64>() / scores.len() as f64)?;
        for (class, f1) in scores {
            writeln!(out, "  {class} {f1:.2}")?;
        }
    }
    Ok(())
}

fn scores<'a>(
    graph: &ConceptGraph,
    labels: &HashMap<&str, &'a str>,
    has_phrases: bool,
) -> BTreeMap<&'a str, f64> {
    let is_judged = |member: &str| match labels.get(member) {
        Some(&"?") => false,
        Some(&"~") => has_phrases,
        _ => has_phrases || !member.contains(' '),
    };
    let mut sizes = BTreeMap::<&str, usize>::new();
    for (_, class) in labels.iter().filter(|&(member, &class)| class != "~" && is_judged(member)) {
        *sizes.entry(class).or_default() += 1;
    }
    let best_f1 = |(class, size): (&'a str, usize)| {
        let f1 = |id| {
            let judged = graph.concept(id).members.iter().filter(|member| is_judged(member));
            let right = judged.clone().filter(|member| labels.get(member.as_str()) == Some(&class));
            2.0 * right.count() as f64 / (judged.count() + size) as f64
        };
        (class, graph.concepts().map(f1).fold(0.0, f64::max))
    };
    sizes.into_iter().filter(|&(_, size)| size >= 5).map(best_f1).collect()
}
