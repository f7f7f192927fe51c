//! Puts the eight kinds of question in Table 1 of Hanakawa, Takeda and Nishida to a small
//! guidebook, and shows the path behind each answer.

use std::error::Error;
use std::io::{self, Write};

use clause_infer::ask;
use clause_infer::graph::ConceptGraph;

const QUESTIONS: [&str; 8] = [
    "When did Prince Akinari build a temple?",
    "Which bus stop is near Heron Temple?",
    "How far is Cedar Temple from Heron Temple?",
    "杉寺から1000m以内の駅",
    "Which temple has a pagoda of at least 30 m?",
    "4月上旬に咲く花",
    "Is there a hiking course with a pond?",
    "Which meals are 5,000 yen or more?",
];

fn main() -> Result<(), Box<dyn Error>> {
    let graph = ConceptGraph::from_json(include_str!("guidebook.json"))?;
    let name = |id| graph.concept(id).name.as_str();
    let mut out = io::stdout().lock();
    for question in QUESTIONS {
        writeln!(out, "{question}")?;
        for answer in ask(&graph, question)?.answers {
            for (one, other, _) in answer.links {
                writeln!(out, "  {} -- {}", name(one), name(other))?;
            }
        }
    }
    Ok(())
}
