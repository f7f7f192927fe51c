//! `elenchus ask`: answers from a concept graph.

use std::path::PathBuf;

use cfg_core::quoting::{json_line, printable};
use clause_infer::ask::{Answer, AskError, Question, Reply};
use clause_infer::graph::{ConceptGraph, ConceptId, Link};
use serde_json::json;

use crate::messages::note;
use crate::status::Status;
use crate::{files, graph_file};

const EXAMPLES: &str = "\
Examples:
  elenchus ask guidebook.json \"Which temple has a pagoda of at least 30 m?\"
  elenchus ask guidebook.json \"Which temple has plum or iris, but no pagoda?\"
  elenchus ask guidebook.json 杉寺から1000m以内の駅 --format json

The exit status is 1 if the graph has no answer, and 3 if the question mentions
more than six concepts, so that a smaller answer may exist.";

/// Answers a question from a concept graph, and shows the path behind each answer
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A concept graph in JSON, or - for standard input
    graph: PathBuf,
    /// The question, in any language that the graph has words for
    #[arg(required = true)]
    question: Vec<String>,
    /// The most answers to show
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    max_answers: usize,
    /// How to print them
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// One object on each line for each answer
    Json,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let graph = graph_file::load(&args.graph)?;
    let question = Question::read(&graph, &args.question.join(" "))?;
    if !question.mentions().is_empty() {
        note!("read as: {}", printable(&question.to_string()));
    }
    if !question.skipped().is_empty() {
        note!("skipped: {}", printable(&question.skipped().join(", ")));
    }
    let reply = match question.reply() {
        Ok(reply) => reply,
        Err(error @ AskError::Limit(_)) => return Err(error.into()),
        Err(reason) => {
            note!("no answer: {reason}");
            return Ok(Status::No);
        }
    };
    let show = |answer| match args.format {
        Format::Text => as_text(&graph, &reply, answer),
        Format::Json => as_json(&graph, &question, &reply, answer),
    };
    let shown = reply.answers.iter().take(args.max_answers);
    files::write_result(None, shown.map(show).collect::<String>())?;
    if reply.answers.len() > args.max_answers {
        note!("{} more answers; see --max-answers", reply.answers.len() - args.max_answers);
    }
    if !reply.is_exact {
        note!("the question mentions more than six concepts, so a smaller answer may exist");
        return Ok(Status::Approximate);
    }
    Ok(Status::Done)
}

fn as_text(graph: &ConceptGraph, reply: &Reply, answer: &Answer) -> String {
    let name = |id: ConceptId| printable(&graph.concept(id).name);
    let mut chosen: Vec<String> = Vec::new();
    for choice in answer.choices.iter().map(|&id| name(id)) {
        if !chosen.contains(&choice) {
            chosen.push(choice);
        }
    }
    let mut text = chosen.join("; ") + "\n";
    for (&mention, &id) in answer.mentions.iter().zip(&answer.choices) {
        let mention = &reply.mentions[mention];
        let members = graph.preview(id).map(|members| format!(" ({})", printable(&members)));
        let (said, members) = (printable(&mention.text), members.unwrap_or_default());
        text += &format!("  \"{said}\": {}{members}\n", name(id));
    }
    for &(one, other, link) in &answer.links {
        let relation = if link == Link::IsA { "is a" } else { "--" };
        text += &format!("  {} {relation} {}\n", name(one), name(other));
    }
    text
}

fn as_json(graph: &ConceptGraph, question: &Question, reply: &Reply, answer: &Answer) -> String {
    let name = |id: ConceptId| &graph.concept(id).name;
    let mentions = (answer.mentions.iter().zip(&answer.choices))
        .map(|(&mention, &id)| json!({"text": reply.mentions[mention].text, "concept": name(id)}));
    let path = answer.links.iter().map(|&(one, other, link)| {
        let kind = if link == Link::IsA { "is_a" } else { "association" };
        json!([name(one), kind, name(other)])
    });
    let object = json!({
        "concepts": Vec::from_iter(answer.concepts.iter().map(|&id| name(id))),
        "mentions": Vec::from_iter(mentions),
        "path": Vec::from_iter(path),
        "exact": reply.is_exact,
        "reading": question.to_string(),
        "skipped": question.skipped(),
    });
    json_line(&object)
}
