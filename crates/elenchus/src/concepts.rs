//! `elenchus concepts`: the concept graph of a corpus.

use std::path::Path;

use anyhow::ensure;
use clause_infer::concepts::{Options, concepts_with};
use clause_infer::graph::ConceptGraph;

use crate::corpus_file::CorpusArgs;
use crate::files::OutputFile;
use crate::messages::note;
use crate::progress::Spinner;
use crate::status::Status;
use crate::{files, grammar_file, graph_file};

const EXAMPLES: &str = "\
Examples:
  elenchus concepts book/ -o graph.json
  elenchus concepts japanese.txt --tokens chars --to tree
  elenchus concepts dialogues.txt -o graph.json --grammar dialogues.ebnf

A CORPUS that ends in .json is a saved graph, which is checked and shown:
  elenchus concepts graph.json
  elenchus concepts graph.json --to dot | dot -Tsvg > graph.svg";

/// Finds the concepts of documents, with their IS-A links and associations
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    corpus: CorpusArgs,
    /// Where to write the graph [default: standard output]
    #[arg(short, long, value_name = "GRAPH")]
    output: Option<OutputFile>,
    /// How to write it [default: by the extension of GRAPH, or else json]
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Option<Format>,
    /// Also write the grammar whose nonterminals are the concepts
    #[arg(long, value_name = "G")]
    grammar: Option<OutputFile>,
    /// The most concepts to keep
    #[arg(long, value_name = "N", default_value_t = Options::default().max_concepts as u64)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=Options::MAX_CONCEPTS as u64))]
    max_concepts: u64,
    /// How many times a member must occur [default: 1 to 5, by the size of the corpus]
    #[arg(long, value_name = "N")]
    min_count: Option<usize>,
    /// Seeds the numerical search
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The form that `ask` reads
    Json,
    /// For Graphviz (.dot, .gv)
    Dot,
    /// The IS-A hierarchy, indented (.txt)
    Tree,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let output = args.output.as_ref();
    let format = args.to.or_else(|| output.map(|path| Format::of(path).unwrap_or(Format::Json)));
    if matches!(Format::of(&args.corpus.path), Some(Format::Json)) {
        ensure!(args.grammar.is_none(), "--grammar needs a corpus, and this is a saved graph");
        let graph = graph_file::load(&args.corpus.path)?;
        files::write_result(output, format.unwrap_or(Format::Tree).write(&graph))?;
        return Ok(Status::Done);
    }

    let grammar_output = args.grammar.as_ref().map(|path| grammar_file::Output::new(Some(path)));
    let grammar_output = grammar_output.transpose()?;
    let corpus = args.corpus.documents()?;
    let spinner = Spinner::new();
    let mut options = Options::default();
    options.max_concepts = args.max_concepts as usize;
    (options.min_count, options.seed) = (args.min_count, args.seed);
    options.control = spinner.control("rounds", "clusters")?;
    let found = concepts_with(&corpus, &options);
    drop(spinner);

    files::write_result(output, format.unwrap_or(Format::Json).write(&found.graph))?;
    if let Some(grammar_output) = grammar_output {
        grammar_output.write(&found.grammar())?;
    }
    note!("{}", found.summary());
    Ok(Status::report(found.stop))
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "dot" | "gv" => Some(Self::Dot),
            "txt" => Some(Self::Tree),
            _ => None,
        }
    }

    fn write(self, graph: &ConceptGraph) -> String {
        match self {
            Self::Json => graph.to_json(),
            Self::Dot => graph.to_dot(),
            Self::Tree => graph.to_tree(),
        }
    }
}
