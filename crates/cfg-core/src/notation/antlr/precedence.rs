//! Precedence in a left-recursive rule, as one rule for each level.
//!
//! To ANTLR, the earlier an alternative of `e: e '*' e | '-' e | e '+' e | …` stands, the tighter
//! it binds. The textbook's ladder of rules gives the same trees without ambiguity, but has fewer
//! sentences: no `a * not b` if `not` is loose, and no `a is null * b` if `is null` is. Two
//! additions bring those back, each with one tree. A right operand may carry looser prefixes, and a
//! suffix may be followed by tighter operators, which then stand side by side in its node.

use crate::notation::error::Fault;
use crate::notation::names::FreeNames;
use crate::notation::syntax::{Alternatives, Definition, Expression};
use crate::run::LimitExceeded;

/// The rules grow faster than the square of this. The SQL dialects have about 40.
const MAX_LEVELS: usize = 128;

#[derive(Clone, Copy, PartialEq)]
enum Fixity {
    Prefix,
    Suffix,
    Left,
    Right,
}

/// Operators that bind alike, without their operands.
struct Level {
    fixity: Fixity,
    operators: Alternatives,
}

/// The rules that stand for `rule`. The first has its name.
pub(super) fn stratify(
    rule: Definition,
    associates_right: &[bool],
    names: &mut FreeNames,
) -> Result<Vec<Definition>, Fault> {
    let (offset, (levels, primaries)) = (rule.offset, levels(&rule, associates_right));
    let has = |fixity: Fixity| levels.iter().any(|level| level.fixity == fixity);
    if !(has(Fixity::Left) || has(Fixity::Right) || has(Fixity::Prefix) && has(Fixity::Suffix)) {
        return Ok(vec![rule]);
    } else if levels.len() > MAX_LEVELS {
        return Err(Fault::new(
            offset,
            LimitExceeded { what: "levels of precedence", limit: MAX_LEVELS as u64 },
        ));
    }
    let mut level_names = vec![rule.name.clone()];
    level_names.extend(levels.iter().map(|_| names.fresh(&rule.name)));
    let level_name = |index: usize| Expression::Name(offset, level_names[index].clone());
    let any_number = |all: Alternatives| {
        (!all.is_empty()).then(|| Expression::Choice(all).repeated(offset, 0, None))
    };
    let prefixes = |among: &[Level]| {
        let among = among.iter().filter(|level| level.fixity == Fixity::Prefix);
        any_number(among.flat_map(|level| level.operators.clone()).collect())
    };

    let mut rules = Vec::new();
    for (index, Level { fixity, operators }) in levels.iter().enumerate() {
        let (own, next, looser) =
            (level_name(index), level_name(index + 1), prefixes(&levels[..index]));
        let (before, after): (_, Vec<Expression>) = match fixity {
            Fixity::Left => (Some(own), looser.into_iter().chain([next.clone()]).collect()),
            Fixity::Right => (Some(next.clone()), looser.into_iter().chain([own]).collect()),
            Fixity::Prefix => (None, looser.into_iter().chain([own]).collect()),
            Fixity::Suffix => {
                let operand =
                    Vec::from_iter(prefixes(&levels).into_iter().chain([level_name(levels.len())]));
                let tighter =
                    levels[index + 1..].iter().flat_map(|level| continuations(level, &operand));
                (Some(own), Vec::from_iter(any_number(tighter.collect())))
            }
        };
        let (operator, after) =
            (Expression::Choice(operators.clone()), Expression::Choice(vec![after]));
        let applied = before.into_iter().chain([operator, after.copy(offset)?]).collect();
        rules.push(Definition::new(offset, &level_names[index], vec![applied, vec![next]]));
    }
    rules.push(Definition::new(offset, &level_names[levels.len()], primaries));
    Ok(rules)
}

/// The levels of `rule`, loosest first, and its other alternatives.
fn levels(rule: &Definition, associates_right: &[bool]) -> (Vec<Level>, Alternatives) {
    let is_own = |item: &Expression| item.as_name() == Some(&rule.name);
    let (mut levels, mut primaries) = (Vec::<Level>::new(), Vec::new());
    for (sequence, &is_right) in rule.alternatives.iter().zip(associates_right) {
        let (fixity, operator) = match &sequence[..] {
            [first, inside @ .., last] if is_own(first) && is_own(last) => {
                (if is_right { Fixity::Right } else { Fixity::Left }, inside)
            }
            [first, rest @ ..] if is_own(first) => (Fixity::Suffix, rest),
            [rest @ .., last] if is_own(last) => (Fixity::Prefix, rest),
            _ => {
                primaries.push(sequence.clone());
                continue;
            }
        };
        match levels.last_mut() {
            // No sentence can tell which of two neighbouring prefixes, or suffixes, is tighter.
            Some(last)
                if last.fixity == fixity && matches!(fixity, Fixity::Prefix | Fixity::Suffix) =>
            {
                last.operators.push(operator.to_vec());
            }
            _ => levels.push(Level { fixity, operators: vec![operator.to_vec()] }),
        }
    }
    levels.reverse();
    (levels, primaries)
}

/// What each operator of `level` adds after a left operand.
fn continuations(level: &Level, operand: &[Expression]) -> Alternatives {
    match level.fixity {
        Fixity::Prefix => Vec::new(),
        Fixity::Suffix => level.operators.clone(),
        Fixity::Left | Fixity::Right => {
            level.operators.iter().map(|operator| [operator, operand].concat()).collect()
        }
    }
}
