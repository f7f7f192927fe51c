//! The stages from examples to a grammar, under one view of white space.

use std::collections::BTreeSet;

use cfg_core::Grammar;
use cfg_core::lexer::Layout;
use cfg_core::run::{Interrupt, Meter};

use super::assemble::Syntax;
use super::automaton::{Automaton, MOST_RED};
use super::keywords::add_keywords;
use super::lexical::{Spacing, Tokenised};
use super::nesting::{Pairs, regions};
use super::roles::Roles;
use super::scopes::Scopes;
use super::statements::{Statements, is_indented};
use super::treebank::{Chunker, Label, Treebank};

/// With more states than this, a grammar is too long to read, and generality is raised.
const MOST_STATES: usize = 1_200;

/// What white space means in a language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WhiteSpace {
    /// Every space counts, and quotes are marks like any other, as in the fields of a log.
    Exact,
    /// Every space counts, except within strings.
    ExactOutsideStrings,
    /// Line breaks count, and perhaps indentation.
    Lines,
    /// It only separates tokens.
    Free,
}

pub(super) struct Learnt {
    pub(super) grammar: Grammar,
    pub(super) interrupt: Option<Interrupt>,
}

/// A grammar that accepts `examples`, unless they plainly do not treat white space in this way.
pub(super) fn learn(
    examples: &[&str],
    white_space: WhiteSpace,
    generality: f64,
    meter: &mut Meter,
) -> Option<Learnt> {
    meter.report("finding tokens", 0);
    let spacing = match white_space {
        WhiteSpace::Exact => Spacing::Fixed { has_strings: false },
        WhiteSpace::ExactOutsideStrings => Spacing::Fixed { has_strings: true },
        WhiteSpace::Lines | WhiteSpace::Free => Spacing::Free,
    };
    let rough = Tokenised::discover(examples, spacing)?;
    let analyse = |names: &BTreeSet<String>| {
        let (text, pairs) = tokenise(examples, &rough, white_space, names)?;
        let trees = pairs.trees(&text);
        let regions = regions(&trees);
        let is_code = spacing == Spacing::Free;
        let statements =
            if is_code { Statements::new(&text.lexer, &regions) } else { Statements::default() };
        let roles = is_code.then(|| Roles::new(&text.lexer, &regions, &statements));
        Some((text.lexer, pairs, trees, statements, roles))
    };
    let (mut lexer, mut pairs, mut trees, mut statements, mut roles) = analyse(&BTreeSet::new())?;
    // A keyword that stands only where operands do, as `nil` or `self`, is as good as a name.
    let constants =
        roles.iter().flat_map(Roles::constants).map(|terminal| lexer.name(terminal).to_owned());
    let names: BTreeSet<String> =
        constants.filter(|name| name.starts_with(char::is_alphabetic)).collect();
    if !names.is_empty() {
        (lexer, pairs, trees, statements, roles) = analyse(&names)?;
    }
    let scopes = Scopes::new(&trees);
    let chunker = Chunker { statements: &statements, roles: roles.as_ref(), scopes: &scopes };
    let treebank = Treebank::new(&chunker, &trees);

    let mut automaton = Automaton::new(&treebank);
    let mut outcome = automaton.generalise(generality, meter);
    for boost in [1.5, 2.5, 4.0] {
        if outcome.is_ok() && (MOST_STATES..=MOST_RED).contains(&automaton.states().len()) {
            outcome = automaton.generalise(boost * generality, meter);
        }
    }
    if outcome.is_err() || automaton.states().len() > MOST_RED {
        automaton.merge_by_origin();
    }
    lexer.literal(",").into_iter().for_each(|comma| automaton.complete_lists(Label::Token(comma)));
    let syntax = Syntax {
        lexer: &lexer,
        pairs: &pairs,
        conditional: roles.as_ref().and_then(Roles::conditional),
        confinements: &scopes.confinements,
        treebank: &treebank,
        automaton: &automaton,
    };
    Some(Learnt { grammar: syntax.grammar()?, interrupt: outcome.err() })
}

/// The final tokens of `examples`, and the pairs among them that nest. None of `names` is a keyword.
fn tokenise<'t>(
    examples: &[&'t str],
    rough: &Tokenised<'t>,
    white_space: WhiteSpace,
    names: &BTreeSet<String>,
) -> Option<(Tokenised<'t>, Pairs)> {
    let mut pairs = Pairs::brackets(rough);
    let (mut builder, trees) = (rough.lexer.to_builder(), pairs.trees(rough));
    add_keywords(&mut builder, &regions(&trees), names);
    let text = Tokenised::read(builder, examples)?;
    let is_indented = is_indented(&rough.lexer, &trees);
    if !is_indented && matches!(white_space, WhiteSpace::Lines | WhiteSpace::Free) {
        pairs.add_keywords(&text);
    }
    if white_space != WhiteSpace::Lines {
        return Some((text, pairs));
    }
    let layout = if is_indented {
        Layout::indented().with_brackets(pairs.0.clone())
    } else {
        let trees = pairs.trees(&text);
        let regions = regions(&trees);
        Statements::new(&text.lexer, &regions).line_layout(&pairs, &regions)?
    };
    let mut builder = text.lexer.to_builder();
    let tokens = builder.layout(layout);
    pairs.0.extend(tokens.indent.zip(tokens.dedent));
    Some((Tokenised::read(builder, examples)?, pairs))
}
