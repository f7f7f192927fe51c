//! The stages from a corpus to its concepts, in order.

use std::cmp::Reverse;
use std::time::Duration;

use cfg_core::Grammar;
use cfg_core::run::{Control, Interrupt, Meter, StopReason};
use index_vec::IndexVec;

use super::hierarchy::{ConceptIndex, Hierarchy};
use super::links::Cooccurrences;
use super::ranking::Salience;
use super::rules::{Productions, Thesaurus};
use super::segment::Segmentation;
use super::text::Text;
use super::ward::MemberId;
use super::{contexts, names, patterns, vectors, ward};
use crate::corpus::Corpus;
use crate::exchange::Unit;
use crate::graph::{Concept, ConceptGraph};

/// The most words and phrases that are clustered: the commonest.
const MAX_UNITS: usize = 60_000;
/// The same after an interruption, when the run should end soon.
const MAX_UNITS_IN_HASTE: usize = 2_000;
/// About how much memory the search for phrases takes.
const BYTES_PER_TOKEN: usize = 100;

/// The settings of [`concepts_with`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The most concepts to keep. No more than [`Options::MAX_CONCEPTS`] ever are.
    pub max_concepts: usize,
    /// How many times a member must occur, counting a repeated sentence once. The default grows
    /// with the corpus, from 1 to 5.
    pub min_count: Option<usize>,
    /// Seeds the search for singular vectors.
    pub seed: u64,
    /// Limits, cancellation and progress. A step is one round of the search for phrases. Nothing
    /// is limited by default.
    pub control: Control,
}

impl Options {
    /// The ceiling on [`max_concepts`](Self::max_concepts).
    pub const MAX_CONCEPTS: usize = 5_000;
}

impl Default for Options {
    fn default() -> Self {
        Self { max_concepts: 500, min_count: None, seed: 0, control: Control::new() }
    }
}

/// The concepts of a corpus, from [`concepts`](fn@concepts).
#[derive(Clone, Debug)]
pub struct Concepts {
    /// The concepts, best first, with their IS-A links and associations.
    pub graph: ConceptGraph,
    /// What the run found on its way.
    pub statistics: Statistics,
    /// Why it ended. An interrupted run has fewer phrases, or a hierarchy that lacks its top.
    pub stop: StopReason,
    rules: Productions,
}

/// The sizes met in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The distinct sentences.
    pub sentences: usize,
    /// The single tokens that were clustered.
    pub words: usize,
    /// The longer phrases that were clustered.
    pub phrases: usize,
    /// The time taken.
    pub elapsed: Duration,
}

impl Concepts {
    /// A line for people: the size of the graph, and its cost.
    pub fn summary(&self) -> String {
        format!(
            "{} concepts, {} IS-A links and {} associations from {} distinct sentences in {:.1?}",
            self.graph.concepts().len(),
            self.graph.is_a().count(),
            self.graph.associations().count(),
            self.statistics.sentences,
            self.statistics.elapsed,
        )
    }

    /// A grammar that accepts every sentence of the corpus, and those that differ from one by
    /// other members of the same lowest concepts. After its start symbol, `sentence`, the
    /// nonterminals are the graph's concepts in order. An IS-A link is a unit rule.
    pub fn grammar(&self) -> Grammar {
        self.rules.grammar(self.graph.concepts().map(|id| self.graph.concept(id).name.as_str()))
    }
}

/// Finds the concepts of `corpus`: sets of words and phrases that can replace each other.
///
/// ```
/// use cfg_core::TerminalKind;
/// use clause_infer::{Corpus, concepts};
///
/// let corpus = Corpus::from_text("花子がネコを飼う。\n太郎がイヌを飼う。", TerminalKind::Chars)?;
/// let graph = concepts(&corpus).graph;
/// let people = graph.find("花子/太郎").unwrap();
/// assert_eq!(graph.concept(people).members, ["花子", "太郎"]);
/// # Ok::<(), clause_infer::CorpusError>(())
/// ```
pub fn concepts(corpus: &Corpus) -> Concepts {
    concepts_with(corpus, &Options::default())
}

/// The same as [`concepts`](fn@concepts), with settings.
pub fn concepts_with(corpus: &Corpus, options: &Options) -> Concepts {
    let mut meter = options.control.start();
    meter.report("finding repeats", 0);
    let mut text = Text::new(corpus, options.min_count);
    let outcome =
        meter.allow_memory(BYTES_PER_TOKEN * text.size()).and_then(|()| text.find_repeats(&meter));
    let mut cut = Segmentation::first(&text);
    let found = outcome.and_then(|()| find_phrases(&text, &mut cut, &mut meter));
    let (patterns, most_units, clustering_meter) = match &found {
        Ok(patterns) => (patterns.as_slice(), MAX_UNITS, meter.clone()),
        Err(_) => (&[][..], MAX_UNITS_IN_HASTE, Control::new().start()),
    };

    meter.report("comparing contexts", 0);
    let units = units(&text, &cut, patterns, most_units);
    let views = contexts::views(&text, &cut, &units);
    let mut vectors = vectors::embed(&views, options.seed);
    let mut masses = vec![1.0; units.len()];
    for pattern in patterns {
        let place = |&unit| units.binary_search_by_key(&rank(&text, unit), |&u| rank(&text, u));
        let points: Vec<usize> = pattern.iter().flat_map(place).collect();
        vectors::pool(&mut vectors, &points);
        // The phrases of one pattern are less evidence than as many unrelated phrases.
        let mass = (points.len() as f32).powf(-0.4);
        let unproven = points.iter().filter(|&&point| !cut.is_in_use(&text, units[point]));
        unproven.for_each(|&point| masses[point] = mass);
    }
    let (clusters, merged) = ward::dendrogram(vectors.clone(), &masses, &clustering_meter);
    let most_concepts = options.max_concepts.min(Options::MAX_CONCEPTS);
    let salience = Salience::new(&text, &units);
    let hierarchy = Hierarchy::new(&clusters, &views, most_concepts, |members| {
        salience.merit(members, &vectors)
    });
    drop((views, vectors));

    meter.report("linking concepts", hierarchy.len());
    let units = IndexVec::<MemberId, _>::from_vec(units);
    let thesaurus = Thesaurus::new(&text, &hierarchy, &units);
    let (mut rules, mut cooccurrences) =
        (Productions::new(&thesaurus), Cooccurrences::new(&hierarchy));
    for sentence in 0..text.sentence_count() {
        rules.add_sentence(&thesaurus, &thesaurus.parse(&cut, sentence));
        let lowest: Vec<_> = cut
            .units_in(text.sentence(sentence))
            .map(|unit| thesaurus.lowest_concept(unit))
            .collect();
        cooccurrences.add(&lowest, text.copies(sentence));
    }
    let spellings: IndexVec<MemberId, String> =
        units.iter().map(|&unit| text.spelling(unit)).collect();
    let graph = graph(&hierarchy, &spellings, &cooccurrences.associations());

    let words = units.iter().filter(|&&unit| text.length(unit) == 1).count();
    let (sentences, phrases) = (text.sentence_count(), units.len() - words);
    let statistics = Statistics { sentences, words, phrases, elapsed: meter.elapsed() };
    let stop = found.and(merged).map_or_else(StopReason::from, |()| StopReason::Completed);
    Concepts { graph, statistics, stop, rules }
}

/// Improves `cut`, and returns the phrases of each productive pattern.
fn find_phrases(
    text: &Text,
    cut: &mut Segmentation,
    meter: &mut Meter,
) -> Result<Vec<Vec<Unit>>, Interrupt> {
    cut.find_phrases(text, meter)?;
    meter.check()?;
    meter.report("finding patterns", 0);
    Ok(patterns::productive_phrases(text, cut))
}

/// The units to cluster, commonest first.
fn units(text: &Text, cut: &Segmentation, patterns: &[Vec<Unit>], most: usize) -> Vec<Unit> {
    let members = (0..text.unit_count())
        .map(Unit::new)
        .filter(|&unit| cut.is_in_use(text, unit) || text.spells_word(unit));
    let mut units: Vec<Unit> = members.chain(patterns.iter().flatten().copied()).collect();
    units.sort_unstable_by_key(|&unit| rank(text, unit));
    units.dedup();
    units.truncate(most);
    units
}

fn rank(text: &Text, unit: Unit) -> impl Ord + use<> {
    (Reverse(text.count(unit)), unit)
}

fn graph(
    hierarchy: &Hierarchy,
    spellings: &IndexVec<MemberId, String>,
    associations: &[(ConceptIndex, ConceptIndex, f64)],
) -> ConceptGraph {
    let mut builder = ConceptGraph::builder();
    let ids: IndexVec<ConceptIndex, _> = (names::names(hierarchy, spellings)
        .into_iter()
        .zip(&hierarchy.members))
    .map(|(name, points)| Concept::new(name).with_members(points.iter().map(|&p| &spellings[p])))
    .map(|concept| builder.concept(concept))
    .collect();
    for (&child, parent) in ids.iter().zip(&hierarchy.parents) {
        if let &Some(parent) = parent {
            builder.is_a(child, ids[parent]);
        }
    }
    for &(one, other, weight) in associations {
        builder.associate(ids[one], ids[other], weight);
    }
    builder.build().expect("the concepts form a shallow forest, and the weights are positive")
}
