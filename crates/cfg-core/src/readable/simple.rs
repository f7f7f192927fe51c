//! The order of the steps that rewrite a simple grammar.

use super::rules::RegularRules;
use super::terms::Terms;
use super::{eliminate, emit, fold, respell};
use crate::grammar::Grammar;
use crate::run::Control;
use crate::simple::SimpleGrammar;

/// The work that state elimination may do for each symbol of the grammar.
const WORK_PER_SYMBOL: usize = 200;
/// Up to this many characters, a thorough rewriting is kept even if a light one is shorter.
const SHORT: usize = 2_000;
/// The steps that the check of a rewriting may take for each symbol.
const STEPS_PER_SYMBOL: u64 = 1_000;
/// The steps that it may take beside those.
const MIN_STEPS: u64 = 2_000_000;

impl SimpleGrammar {
    /// The same language, written as a person might write it: with literals, `*`, `+` and `?`, and
    /// with a helpful name for each part that is repeated.
    ///
    /// The result is proved equivalent by [`Grammar::determinise`] and
    /// [`difference`](Self::difference). If that fails, less is rewritten.
    ///
    /// ```
    /// let raw: cfg_core::Grammar = "
    ///     s ::= '[' a
    ///     a ::= [0-9] b
    ///     b ::= [0-9] b | ',' a | ']'"
    ///     .parse()?;
    /// let readable = cfg_core::SimpleGrammar::try_from(&raw)?.readable();
    /// assert_eq!(readable.to_string(), "start ::= \"[\" [0-9]+ ( \",\" [0-9]+ )* \"]\"\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn readable(&self) -> Grammar {
        let simple = self.without_needless_end_marker().merged();
        let rules = simple.nonterminals().flat_map(|n| simple.rules_of(n));
        let size: usize = rules.map(|rule| rule.tail.len() + 1).sum();
        let control = Control::new().max_steps(MIN_STEPS + STEPS_PER_SYMBOL * size as u64);
        let is_same = |grammar: &Grammar| {
            grammar.determinise_with(&control).is_ok_and(|again| {
                let is_same = matches!(self.difference(&again), Ok(None));
                debug_assert!(is_same, "a rewriting step changed the language:\n{grammar}");
                is_same
            })
        };
        if size == 0 {
            return simple.to_grammar();
        }
        let mut attempts = vec![thorough(&simple, size), light(&simple)];
        // Without structure to find, elimination only copies.
        if attempts[0].width() > SHORT.max(attempts[1].width()) {
            attempts.remove(0);
        }
        attempts.iter().map(emit::emit).find(is_same).unwrap_or_else(|| simple.to_grammar())
    }
}

/// Every step. Each may give the others more to do, so they are repeated.
fn thorough(grammar: &SimpleGrammar, size: usize) -> RegularRules {
    let mut terms = Terms::new(grammar.terminals().clone());
    let folded = fold::fold(fold::bodies(grammar, &mut terms), &mut terms);
    let bodies = eliminate::eliminate(&folded, &mut terms, WORK_PER_SYMBOL * size);
    let mut rules = RegularRules::new(terms, bodies);
    for _ in 0..3 {
        rules.unloop();
        rules.inline_tokens();
        rules.spell_out(respell::words, Terms::factored);
        rules.rotate_loops();
        rules.rotate_loops();
        rules.share_terms();
        rules.share_alternatives();
        rules.inline_minor(Terms::factored);
    }
    rules.absorb_openers();
    rules.inline_fragments();
    rules.spell_out(respell::marks, Terms::choice);
    rules.restore_recursion();
    for _ in 0..3 {
        rules.share_terms();
        rules.share_stretches();
        rules.share_alternatives();
        rules.inline_minor(Terms::choice);
    }
    rules.promote_start();
    rules.split_long();
    rules
}

/// Only inlines, so the grammar stays LL(1).
fn light(grammar: &SimpleGrammar) -> RegularRules {
    let mut terms = Terms::new(grammar.terminals().clone());
    let raw = fold::bodies(grammar, &mut terms);
    let choice = |bodies: fold::Bodies| {
        let alternatives: Vec<_> = bodies.iter().map(|body| terms.sequence(body)).collect();
        terms.choice(&alternatives)
    };
    let bodies = raw.into_iter().map(choice).collect();
    let mut rules = RegularRules::new(terms, bodies);
    rules.unloop();
    rules.inline_minor(Terms::choice);
    rules.split_long();
    rules
}
