//! Comparing grammars by their texts, where their terminals do not tell the whole story, and
//! listing more than one difference.

use std::convert::Infallible;

use super::alphabet::KindMismatch;
use super::witness::{Side, Witness};
use super::{Comparison, Options, by_length, compare_terminals, compare_with};
use crate::conditions::Condition;
use crate::differential::{self, Judge, search};
use crate::grammar::Grammar;
use crate::parse::Parser;
use crate::run::StopReason;
use crate::terminals::TerminalKind;

/// The longest witness that is unpacked, to be parsed or to seed a search.
const MAX_UNPACKED: usize = 10_000;

/// The result of [`differences`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Differences {
    /// What [`compare_with`] says, in whichever direction.
    pub comparison: Comparison,
    /// One word of each kind that was found, shorter ones first.
    pub witnesses: Vec<Witness>,
}

/// Up to `most` words that only one grammar derives, or that `only` that one does, each of
/// another kind.
///
/// The shortest are found as [`compare_with`] finds them, and the others by
/// [differential testing](crate::differential). So there may be kinds that are not listed.
///
/// ```
/// use cfg_core::equivalence::{Options, Side, differences};
///
/// let strict = "list ::= '[' ( [0-9] ( ',' [0-9] )* )? ']'".parse()?;
/// let lax = "list ::= '[' ( '+'? [0-9] ','? )* ']'".parse()?;
/// let found = differences(&strict, &lax, Some(Side::Second), 5, &Options::default())?;
/// let texts = Vec::from_iter(found.witnesses.iter().filter_map(|witness| witness.text(10)));
/// assert_eq!(texts, ["[+0]", "[0,]", "[00]"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As for [`compare_with`].
pub fn differences(
    first: &Grammar,
    second: &Grammar,
    only: Option<Side>,
    most: usize,
    options: &Options,
) -> Result<Differences, KindMismatch> {
    let comparison = compare_with(first, second, options)?;
    let Comparison::Different(shortest) = &comparison else {
        return Ok(Differences { comparison, witnesses: Vec::new() });
    };
    let mut witnesses = Vec::new();
    for side in [shortest.side(), shortest.side().other()] {
        if only.is_some_and(|only| only != side) || witnesses.len() >= most {
            continue;
        } else if side == shortest.side() {
            witnesses.push(shortest.clone());
        } else if is_plain(first) && is_plain(second) {
            let found = by_length(first, second, Some(side), options.max_length, &options.control)?;
            witnesses.extend(if let Comparison::Different(it) = found { Some(it) } else { None });
        }
    }
    if witnesses.len() < most {
        // The search gives back the seeds, so those that it is given are not listed twice.
        let seeds =
            Vec::from_iter(witnesses.iter().filter_map(|witness| witness.text(MAX_UNPACKED)));
        let (tested, _) = test(first, second, &seeds, only, most, options);
        witnesses.retain(|known| {
            !tested.iter().any(|new| new.side() == known.side() && new.length() <= known.length())
        });
        witnesses.extend(tested);
    }
    witnesses.sort_by_cached_key(|witness| (witness.length().clone(), witness.text(MAX_UNPACKED)));
    witnesses.truncate(most);
    Ok(Differences { comparison, witnesses })
}

/// Whether its language is just the words that its rules derive.
pub(super) fn is_plain(grammar: &Grammar) -> bool {
    grammar.terminals().lexer().is_none() && !has_same_conditions(grammar)
}

fn has_same_conditions(grammar: &Grammar) -> bool {
    grammar.conditions().iter().any(|condition| matches!(condition, Condition::Same { .. }))
}

/// Compares two grammars of which one is not [plain](is_plain).
pub(super) fn compare(
    first: &Grammar,
    second: &Grammar,
    options: &Options,
) -> Result<Comparison, KindMismatch> {
    let kinds = [first, second].map(|grammar| grammar.terminals().kind());
    let is_text = |kind| matches!(kind, TerminalKind::Chars | TerminalKind::Tokens);
    let mut agree_below = 0;
    if first.terminals().lexer() == second.terminals().lexer() || !kinds.into_iter().all(is_text) {
        let is_decisive = !has_same_conditions(first) && !has_same_conditions(second);
        match compare_terminals(first, second, options)? {
            Comparison::Different(witness) => {
                // Some rows of tokens are no text, and some that differ are read from the same.
                let text = witness.text(MAX_UNPACKED).unwrap_or_default();
                let accepts = |grammar| Parser::new(grammar).accepts(&text).ok();
                let is_first = witness.side() == Side::First;
                if [first, second].map(accepts) == [Some(is_first), Some(!is_first)] {
                    return Ok(Comparison::Different(Witness::of_text(witness.side(), &text)));
                }
            }
            _ if first.to_string() == second.to_string() => return Ok(Comparison::Equivalent),
            Comparison::Equivalent if is_decisive => return Ok(Comparison::Equivalent),
            Comparison::Undecided { agree_below: length, .. } if is_decisive => {
                agree_below = length
            }
            _ => {}
        }
    }
    let (found, stop) = test(first, second, &[], None, 1, options);
    Ok(found
        .into_iter()
        .next()
        .map_or(Comparison::Undecided { agree_below, stop }, Comparison::Different))
}

fn test(
    first: &Grammar,
    second: &Grammar,
    seeds: &[String],
    only: Option<Side>,
    most: usize,
    options: &Options,
) -> (Vec<Witness>, StopReason) {
    // A grammar with nothing to sample can still say what it accepts.
    let judge = |grammar: &Grammar| {
        Judge::<Infallible>::grammar(grammar).unwrap_or_else(|_| {
            let parser = Parser::new(grammar);
            Judge::program(move |texts| {
                Ok(texts.iter().map(|&t| parser.accepts(t) == Ok(true)).collect())
            })
        })
    };
    let control = options.control.clone();
    let options = differential::Options { only, most, control, ..Default::default() };
    let Ok(report) = search([judge(first), judge(second)], seeds, &options);
    let found = report.disagreements.iter();
    (found.map(|found| Witness::of_text(found.accepted_by, &found.input)).collect(), report.stop)
}
