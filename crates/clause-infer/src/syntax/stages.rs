//! The stages from examples to a grammar, under one view of white space.

use cfg_core::Grammar;
use cfg_core::lexer::Layout;
use cfg_core::run::{Interrupt, Meter};

use super::declarations::Declarations;
use super::keywords::add_keywords;
use super::lexical::Tokenised;
use super::lines::{is_indented, line_layout, unwrap_lines};
use super::nesting::{Pairs, regions};
use super::network::{Network, Usage};
use super::output::Analysis;
use super::phrases::{Chunker, Statements};
use super::scopes::restrictions;
use super::white_space::WhiteSpace;

/// With more states than this, no structure was found. A crude grammar is then at least short.
const MAX_STATES: usize = 12_000;

/// A grammar before it is tidied for people, and what cut its learning short, if anything did.
pub(super) struct Hypothesis {
    pub(super) grammar: Grammar,
    pub(super) interrupt: Option<Interrupt>,
}

/// A grammar that accepts `examples`, unless they plainly do not treat white space in this way.
pub(super) fn learn(
    examples: &[&str],
    white_space: WhiteSpace,
    generality: f64,
    meter: &mut Meter,
) -> Option<Hypothesis> {
    meter.report("finding tokens", 0);

    let rough = Tokenised::discover(examples, white_space)?;
    let (mut text, pairs) = tokenise(examples, &rough, white_space)?;
    let wrapping = unwrap_lines(&mut text, &pairs);
    let trees = pairs.trees(&text);
    let (regions, is_code) = (regions(&trees), white_space.skips_spaces());
    let statements =
        if is_code { Statements::new(&text.lexer, &regions) } else { Statements::default() };
    let declarations = Declarations::new(&regions);
    let chunker = Chunker::new(&statements, &declarations, &regions, is_code);
    let treebank = Vec::from_iter(regions[..trees.len()].iter().map(|top| chunker.region(top)));

    let mut network = Network::new(&treebank, is_code);
    let outcome =
        network.merge_states(generality, meter).and_then(|()| network.back_off(generality, meter));
    let mut usage = outcome.is_ok().then(|| Usage::new(&network, &treebank));
    usage.take_if(|usage| usage.states(&network).len() > MAX_STATES);
    let usage = usage.unwrap_or_else(|| {
        network.merge_by_context();
        Usage::new(&network, &treebank)
    });
    let analysis = Analysis {
        lexer: &text.lexer,
        pairs: &pairs,
        wrapping: &wrapping,
        restrictions: &restrictions(&treebank, &declarations),
        network: &network,
        usage: &usage,
    };
    Some(Hypothesis { grammar: analysis.grammar()?, interrupt: outcome.err() })
}

/// The final tokens of `examples`, and the pairs among them that nest.
fn tokenise<'t>(
    examples: &[&'t str],
    rough: &Tokenised<'t>,
    white_space: WhiteSpace,
) -> Option<(Tokenised<'t>, Pairs)> {
    let mut pairs = Pairs::brackets(rough, white_space);
    let (mut builder, trees) = (rough.lexer.to_builder(), pairs.trees(rough));
    add_keywords(&mut builder, &regions(&trees));
    let text = Tokenised::read(builder, examples)?;
    let is_indented = is_indented(&trees);
    if !is_indented && white_space.skips_spaces() {
        pairs.add_keywords(&text);
    }
    if white_space != WhiteSpace::Lines {
        return Some((text, pairs));
    }
    let layout = if is_indented {
        Layout::indented().with_brackets(pairs.unconditional())
    } else {
        line_layout(&text.lexer, &pairs, &regions(&pairs.trees(&text)))?
    };
    let mut builder = text.lexer.to_builder();
    let tokens = builder.layout(layout);
    pairs.extend(tokens.indent.zip(tokens.dedent));
    Some((Tokenised::read(builder, examples)?, pairs))
}
