//! The tree that EBNF and ABNF are read into, and its lowering to plain rules.

use rustc_hash::FxHashMap;

use super::error::Fault;
use crate::run::LimitExceeded;
use crate::{Body, Grammar, GrammarBuilder, Nonterminal, RangeSet, Symbol};

/// Reading and lowering recurse, so this bounds the stack.
const MAX_NESTING: usize = 200;
/// The most copies that the counted repetitions of one grammar may stand for.
const MAX_COPIES: u64 = 100_000;

pub(super) type Alternatives = Vec<Vec<Expression>>;

/// The `usize` in a variant is its offset in the text.
pub(super) enum Expression {
    Name(usize, String),
    /// One terminal of each set in turn.
    Terminals(Vec<RangeSet>),
    Choice(Alternatives),
    Repeat {
        offset: usize,
        item: Box<Self>,
        min: u64,
        max: Option<u64>,
    },
    /// The terminals of the first operand that are not in the second.
    Except(usize, Box<[Self; 2]>),
}

pub(super) struct Definition {
    pub(super) offset: usize,
    pub(super) name: String,
    pub(super) alternatives: Alternatives,
}

/// The depth inside one more bracket or operator.
pub(super) fn nest(depth: usize, offset: usize) -> Result<usize, Fault> {
    if depth < MAX_NESTING {
        return Ok(depth + 1);
    }
    Err(Fault::new(offset, LimitExceeded { what: "levels of nesting", limit: MAX_NESTING as u64 }))
}

/// The grammar that starts at the first definition. Names are the same if their `key`s are.
pub(super) fn lower(
    mut builder: GrammarBuilder,
    definitions: &[Definition],
    key: fn(&str) -> String,
) -> Result<Grammar, Fault> {
    let mut numbers = FxHashMap::default();
    for Definition { offset, name, .. } in definitions {
        if numbers.insert(key(name), builder.fresh(name)).is_some() {
            return Err(Fault::new(*offset, format!("{name:?} is defined twice")));
        }
    }
    if definitions.is_empty() {
        return Err(Fault::new(0, "the grammar has no rules"));
    }
    let classes = FxHashMap::default();
    let mut lowering = Lowering { builder, definitions, numbers, key, classes, copies: 0 };
    for (index, definition) in definitions.iter().enumerate() {
        for body in lowering.bodies(&definition.alternatives)? {
            lowering.builder.add(Nonterminal::new(index), body);
        }
    }
    lowering.builder.build(Nonterminal::new(0)).map_err(|error| Fault::new(0, error))
}

struct Lowering<'d> {
    builder: GrammarBuilder,
    definitions: &'d [Definition],
    numbers: FxHashMap<String, Nonterminal>,
    key: fn(&str) -> String,
    /// The definitions that have been found to be classes.
    classes: FxHashMap<Nonterminal, RangeSet>,
    copies: u64,
}

impl Lowering<'_> {
    fn bodies(&mut self, alternatives: &Alternatives) -> Result<Vec<Body>, Fault> {
        let mut bodies = vec![Body::new(); alternatives.len()];
        for (sequence, body) in alternatives.iter().zip(&mut bodies) {
            sequence.iter().try_for_each(|item| self.append(item, body))?;
        }
        Ok(bodies)
    }

    fn append(&mut self, expression: &Expression, body: &mut Body) -> Result<(), Fault> {
        match expression {
            Expression::Name(offset, name) => body.push(self.resolve(*offset, name)?.into()),
            Expression::Terminals(sets) => {
                body.extend(sets.iter().map(|set| self.builder.class(set.clone())));
            }
            Expression::Choice(alternatives) => match &self.bodies(alternatives)?[..] {
                [only] => body.extend_from_slice(only),
                several => body.push(self.builder.group(several.to_vec())),
            },
            Expression::Repeat { offset, item, min, max } => {
                let operand = self.operand(item)?;
                match (*min, *max) {
                    (0, Some(1)) => body.push(self.builder.optional(operand)),
                    (0, None) => body.push(self.builder.star(operand)),
                    (1, None) => body.push(self.builder.plus(operand)),
                    (min, max) => body.extend(self.counted(*offset, operand, min, max)?),
                }
            }
            Expression::Except(offset, _) => {
                let set = self.class(expression, *offset, 0)?;
                body.push(self.builder.class(set));
            }
        }
        Ok(())
    }

    fn operand(&mut self, item: &Expression) -> Result<Vec<Body>, Fault> {
        if let Expression::Choice(alternatives) = item {
            return self.bodies(alternatives);
        }
        let mut body = Body::new();
        self.append(item, &mut body)?;
        Ok(vec![body])
    }

    /// Two to four of `x` are `x x ( x x? )?`, since `x x x? x?` would be ambiguous.
    fn counted(
        &mut self,
        offset: usize,
        operand: Vec<Body>,
        min: u64,
        max: Option<u64>,
    ) -> Result<Body, Fault> {
        self.copies = self.copies.saturating_add(max.unwrap_or(min));
        if self.copies > MAX_COPIES {
            let what = "copies in counted repetitions";
            return Err(Fault::new(offset, LimitExceeded { what, limit: MAX_COPIES }));
        }
        let item: Symbol = match &operand[..] {
            [only] if only.len() == 1 => only[0],
            _ => self.builder.group(operand),
        };
        let rest = match max {
            None => Some(self.builder.star([Body::from_elem(item, 1)])),
            Some(max) => (min..max).fold(None, |rest, _| {
                Some(self.builder.optional([[item].into_iter().chain(rest).collect()]))
            }),
        };
        Ok((0..min).map(|_| item).chain(rest).collect())
    }

    /// The terminals of an operand of the `-` at `offset`.
    fn class(&mut self, item: &Expression, offset: usize, depth: usize) -> Result<RangeSet, Fault> {
        let depth = nest(depth, offset)?;
        match item {
            Expression::Terminals(sets) if sets.len() == 1 => Ok(sets[0].clone()),
            Expression::Choice(alternatives) => self.union(alternatives, offset, depth),
            Expression::Except(_, operands) => {
                let kept = self.class(&operands[0], offset, depth)?;
                Ok(kept.difference(&self.class(&operands[1], offset, depth)?))
            }
            Expression::Name(place, name) => {
                let named = self.resolve(*place, name)?;
                if !self.classes.contains_key(&named) {
                    let alternatives = &self.definitions[named.index()].alternatives;
                    let set = self.union(alternatives, offset, depth)?;
                    self.classes.insert(named, set);
                }
                Ok(self.classes[&named].clone())
            }
            _ => Err(not_a_class(offset)),
        }
    }

    fn union(&mut self, of: &Alternatives, offset: usize, depth: usize) -> Result<RangeSet, Fault> {
        let mut ranges = Vec::new();
        for sequence in of {
            let [only] = &sequence[..] else { return Err(not_a_class(offset)) };
            ranges.extend(self.class(only, offset, depth)?.ranges());
        }
        Ok(RangeSet::from_ranges(ranges))
    }

    fn resolve(&self, offset: usize, name: &str) -> Result<Nonterminal, Fault> {
        let known = self.numbers.get(&(self.key)(name)).copied();
        known.ok_or_else(|| Fault::new(offset, format!("{name:?} is not defined")))
    }
}

fn not_a_class(offset: usize) -> Fault {
    Fault::new(offset, "both sides of `-` must match exactly one terminal")
}
