//! The arguments of `learn`.

use std::path::PathBuf;

use cfg_core::run::Control;

use crate::files::OutputFile;
use crate::program_args::ProgramArgs;
use crate::progress::Spinner;

const EXAMPLES: &str = "\
Examples:
  elenchus learn --seeds samples/ --oracle 'json_verify -q' -o json.ebnf
  elenchus learn --seeds samples/ --oracle 'xmlwf {}' --jobs 8 --cache xml.cache -o xml.ebnf
  elenchus learn --seeds seeds.jsonl --oracle-lines 'python3 server.py' -o grammar.ebnf
  elenchus learn --seeds samples/ --oracle ./new-parser --from old.ebnf -o new.ebnf
  elenchus learn --target dyck.ebnf --algorithm ishizaka --trace trace.jsonl";

/// Learns a grammar by asking a program about inputs, or from a teacher that knows a grammar.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("source").required(true).args(["oracle", "oracle_lines", "target"]))]
pub(crate) struct Args {
    /// Valid inputs: a folder with one per file, a .jsonl file of JSON strings, or single files
    #[arg(long, value_name = "PATH", num_args = 1..)]
    #[arg(required_unless_present = "target", conflicts_with = "target")]
    pub(super) seeds: Vec<PathBuf>,
    /// A file of words that may be keywords, separated by white space
    #[arg(long, value_name = "FILE", conflicts_with = "target")]
    pub(super) dictionary: Option<PathBuf>,
    /// Go on from this grammar: keep its rules and their names, and learn only where it is wrong
    #[arg(long, value_name = "GRAMMAR", conflicts_with_all = ["target", "alphabet", "dictionary"])]
    pub(super) from: Option<PathBuf>,
    /// Write to this file, in the format of its extension, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<OutputFile>,
    /// Write the summary to this file, as JSON
    #[arg(long, value_name = "FILE", conflicts_with = "target")]
    pub(super) report: Option<OutputFile>,
    /// Write every query, counterexample and diagnosis to this file, as JSON lines
    #[arg(long, value_name = "FILE")]
    pub(super) trace: Option<OutputFile>,
    /// Stop after this many queries, and write the best grammar so far
    #[arg(long, value_name = "N")]
    max_queries: Option<u64>,
    /// Stop after this long, and write the best grammar so far
    #[arg(long, value_name = "SECONDS", value_parser = crate::seconds::parse)]
    max_time: Option<std::time::Duration>,
    /// Learn over only these characters and the seeds' [default: all]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, conflicts_with = "target")]
    pub(super) alphabet: Option<String>,
    /// Learn over bytes, not characters. A seed that is not UTF-8 implies it
    #[arg(long, conflicts_with = "target")]
    pub(super) bytes: bool,
    /// Write the grammar as it was learned, not rewritten for people
    #[arg(long)]
    pub(super) raw: bool,
    /// Fixes the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
    #[command(flatten)]
    pub(super) program: ProgramArgs,
    #[command(flatten)]
    pub(super) teaching: Teaching,
    #[command(flatten)]
    pub(super) reading: crate::grammar_file::Options,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Learning from a known grammar")]
pub(super) struct Teaching {
    /// The grammar that the teacher knows
    #[arg(long, value_name = "GRAMMAR")]
    pub target: Option<PathBuf>,
    /// The learner
    #[arg(long, value_enum, default_value_t, ignore_case = true, conflicts_with = "program")]
    pub algorithm: Algorithm,
    /// What answers equivalence queries
    #[arg(long, value_enum, default_value_t, conflicts_with = "program")]
    pub teacher: Teacher,
    /// Which counterexamples the teacher gives
    #[arg(long, value_enum, default_value_t, value_name = "KIND", conflicts_with = "program")]
    pub counterexamples: Choice,
    /// The longest word that the teacher compares, draws or makes up [default: 24]
    #[arg(long, value_name = "N", conflicts_with = "program")]
    pub max_length: Option<usize>,
    /// The sampling teacher's bound on the error
    #[arg(long, default_value_t = 0.01, conflicts_with = "program")]
    pub epsilon: f64,
    /// The chance that this bound fails
    #[arg(long, default_value_t = 0.01, conflicts_with = "program")]
    pub delta: f64,
    /// How ishizaka and angluin look for the incorrect rule
    #[arg(long, value_enum, default_value_t, value_name = "ORDER", conflicts_with = "program")]
    pub diagnosis: Diagnosis,
    /// The memory for the rules of ishizaka and angluin [default: 1024]
    #[arg(long, value_name = "MIB", conflicts_with = "program")]
    pub max_memory: Option<usize>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Algorithm {
    #[default]
    Simple,
    Ishizaka,
    Angluin,
    Derivative,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Teacher {
    #[default]
    Strongest,
    Bounded,
    Sampling,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Choice {
    #[default]
    Shortest,
    Random,
    Long,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Diagnosis {
    #[default]
    TopDown,
    DivideAndQuery,
}

impl Args {
    pub(super) fn control(&self, spinner: &Spinner) -> anyhow::Result<Control> {
        let mut control = spinner.control("queries", "nonterminals")?;
        control.limits.steps = self.max_queries;
        control.limits.time = self.max_time;
        control.limits.memory = self.teaching.max_memory.map(|mib| mib.saturating_mul(1 << 20));
        Ok(control)
    }
}
