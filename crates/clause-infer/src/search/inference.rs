//! The entry point of the search, and what it returns.

use std::time::Duration;

use cfg_core::Grammar;
use cfg_core::run::StopReason;

use super::assemble::assemble;
use super::beam::Searcher;
use super::description::{Attempts, Description, Model};
use super::tokenisation::Tokenisation;
use crate::corpus::Corpus;
use crate::options::Options;

/// What [`infer`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inference {
    /// A grammar that accepts every example, even if the run was cut short.
    pub grammar: Grammar,
    /// What the grammar is like, and what it took.
    pub statistics: Statistics,
    /// Why the run ended.
    pub stop: StopReason,
}

impl Inference {
    /// A line or two for people: the size of the grammar, its cost, and any doubt about it.
    pub fn summary(&self) -> String {
        let Statistics { examples, exceptions, is_automaton, bits, elapsed, .. } = self.statistics;
        let rules = self.grammar.rules().len();
        let mut text = format!(
            "{rules} rules from {examples} distinct examples in {elapsed:.1?}: {bits:.0} bits"
        );
        if is_automaton {
            text +=
                "\nno small grammar was found, so this one is an automaton over classes of tokens";
        } else if exceptions > 0 {
            text += &format!("\nexamples that fit no rule, and are listed whole: {exceptions}");
        }
        text
    }
}

/// Figures about one run of [`infer`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The distinct examples.
    pub examples: usize,
    /// The examples that fit no rule, which the grammar lists as they are.
    pub exceptions: usize,
    /// Whether no small grammar fits, so that the result is an automaton over word classes.
    pub is_automaton: bool,
    /// The length of the grammar and of the examples given the grammar, in bits.
    pub bits: f64,
    /// The candidate grammars that were tried.
    pub candidates: u64,
    /// The wall-clock time.
    pub elapsed: Duration,
}

/// Infers a grammar from examples alone. Their order and their repeats make no difference.
///
/// ```
/// use cfg_core::TerminalKind;
/// use clause_infer::{Corpus, infer};
///
/// let corpus = Corpus::new(["ab", "aabb", "aaabbb", "aaaabbbb"], TerminalKind::Chars)?;
/// assert_eq!(infer(&corpus).grammar.to_string(), "start ::= \"ab\" | \"a\" start \"b\"\n");
/// # Ok::<(), clause_infer::CorpusError>(())
/// ```
pub fn infer(corpus: &Corpus) -> Inference {
    infer_with(corpus, &Options::default())
}

/// [`infer`] with settings. A step is one candidate grammar.
pub fn infer_with(corpus: &Corpus, options: &Options) -> Inference {
    let generality = options.bounded_generality();
    let meter = options.control.start();
    let mut searcher =
        Searcher { meter, chart: Default::default(), interrupt: None, work_limit: 0 };
    let texts = Tokenisation::tokenisations(corpus, options.seed);
    let mut descriptions: Vec<(&Tokenisation, Description)> = Vec::new();
    for text in &texts {
        let best_bits =
            descriptions.first().map_or(f64::INFINITY, |(_, description)| description.bits);
        let (phrases, automaton) =
            Attempts { text, searcher: &mut searcher, generality }.descriptions(best_bits);
        descriptions
            .extend(phrases.into_iter().chain([automaton]).map(|description| (text, description)));
        descriptions.sort_by(|a, b| rank(&a.1).total_cmp(&rank(&b.1)));
    }
    let (text, description) = &descriptions[0];
    let statistics = Statistics {
        examples: text.sentences.len(),
        exceptions: match &description.model {
            Model::Grammar { exceptions, .. } => exceptions.len(),
            Model::Automaton(_) => 0,
        },
        is_automaton: matches!(description.model, Model::Automaton(_)),
        bits: description.bits,
        candidates: searcher.meter.steps(),
        elapsed: searcher.meter.elapsed(),
    };
    let stop = searcher.interrupt.map_or(StopReason::Completed, StopReason::from);
    Inference { grammar: assemble(description, text, corpus.terminals()), statistics, stop }
}

/// What descriptions are compared by. An automaton takes fewer bits than a grammar of the same
/// language, and tells a reader less. So it must win by a clear margin.
fn rank(description: &Description) -> f64 {
    match description.model {
        Model::Grammar { .. } => description.bits,
        Model::Automaton(_) => 1.1 * description.bits + 1000.0,
    }
}
