//! A grammar over words or tokens as one over characters, for tools that know nothing else.
//!
//! Putting optional space between tokens would be wrong: `return x` would also be `returnx`, and
//! `- -` a comment. What the longest match demands is that no token be followed by text that would
//! have made a longer one. That is a regular condition, a [guard](guards), and so the texts are the
//! product of the grammar with a finite automaton (Bar-Hillel, Perles and Shamir, 1961), as in
//! scannerless parsing with follow restrictions (Visser, 1997). The automaton's state also holds
//! the lexer's modes and indentation, up to some depth.
//!
//! Where the product must be kept small, it errs towards fewer texts, and names the [`Loss`].

mod expected;
mod guards;
mod lexemes;
mod patterns;
mod product;
mod tokens;
mod variants;
mod words;

pub(super) use self::patterns::{PatternBranch, Patterns};
use self::product::Product;
use self::tokens::{Merging, TokenScans};
use super::loss::{Loss, Losses};
use crate::grammar::Grammar;
use crate::run::LimitExceeded;
use crate::terminals::TerminalKind;

/// How the tool that gets the grammar works.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ToolKind {
    /// It generates, or it parses with a chart.
    General,
    /// It keeps a stack for each choice that the text has not yet decided. Copies of a rule that
    /// differ only in how they end would double those stacks with each bracket.
    TopDown,
}

/// How deep modes and blocks may nest, in the order in which it is tried.
const DEPTHS: [usize; 3] = [6, 4, 2];
/// The precise ways that are tried first, each with the most rules that its result may have. A
/// larger grammar would slow a fuzzer down more than a coarser one misleads it.
const FINE: [(Merging, u64); 2] = [(Merging::None, 5_000), (Merging::Spellings, 20_000)];
/// How many rules may be worked out for each that may be kept. Most turn out equal or useless.
const WORK_PER_RULE: u64 = 50;
/// The rules that may be worked out in a last attempt, which takes some seconds.
const MAX_WORK: u64 = 3_000_000;

/// The trimmed grammar of the texts of the sentences of `grammar`.
pub(super) fn spelled(
    grammar: &Grammar,
    how: ToolKind,
    losses: &mut Losses,
) -> Result<Grammar, LimitExceeded> {
    let grammar = grammar.trim();
    let Some(lexer) = grammar.terminals().lexer() else {
        let is_words = matches!(grammar.terminals().kind(), TerminalKind::Words(_));
        return Ok(if is_words { words::spell(&grammar).trim() } else { grammar });
    };
    losses.extend(lexer.is_contextual().then_some(Loss::Context));
    losses.extend(lexer.inserted().map(|_| Loss::Insertion));
    let nests = lexer.modes().len() > 1
        || lexer.rules().iter().any(|rule| !rule.mode_changes.is_empty())
        || lexer.layout().is_some_and(|(layout, _)| layout.indentation);
    let depths = if nests { &DEPTHS[..] } else { &DEPTHS[..1] };
    let fine = FINE.iter().filter(|_| how == ToolKind::General);
    let fine = fine.map(|&(merging, rules)| (merging, depths[0], rules, rules * WORK_PER_RULE));
    let coarse = depths.iter().map(|&depth| (Merging::Exits, depth, u64::MAX, MAX_WORK));
    let mut failure = None;
    for (merging, depth, max_rules, max_work) in fine.chain(coarse) {
        match Product::new(&grammar, TokenScans::new(lexer, merging, depth)?).spell(max_work) {
            Ok((spelled, _)) if spelled.rules().len() as u64 > max_rules => {}
            Ok((spelled, lost)) => {
                losses.extend(lost);
                return Ok(spelled);
            }
            Err(limit) => failure = Some(limit),
        }
    }
    Err(failure.expect("a coarse grammar is refused only for a limit"))
}
