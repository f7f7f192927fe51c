//! Lowering expressions to plain rules, over characters, bytes, words or tokens.

use rustc_hash::FxHashMap;

use super::difference::{self, Difference};
use crate::builder::GrammarBuilder;
use crate::grammar::{Body, Nonterminal, Symbol};
use crate::lexer::{Lexer, TokenKind};
use crate::notation::error::Fault;
use crate::notation::syntax::{Alternatives, Definition, END, Expression, nest};
use crate::ranges::{RangeSet, Terminal};
use crate::run::LimitExceeded;
use crate::terminals::{TerminalKind, Terminals};

/// The most copies that the counted repetitions of one grammar may stand for.
const MAX_COPIES: u64 = 100_000;

/// What the lowerings of one document have in common.
#[derive(Default)]
pub(super) struct LoweringState {
    copies: u64,
    /// How many differences are being worked out, each inside the last.
    pub(super) depth: usize,
    /// By the offset of their `-`.
    pub(super) differences: FxHashMap<usize, Difference>,
}

/// The nonterminal of `definitions[i]` has the number `i`.
pub(super) struct Lowering<'d> {
    pub(super) builder: GrammarBuilder,
    /// The nonterminals whose own operators are non-greedy.
    pub(super) lazy: Vec<Nonterminal>,
    /// The nonterminal that stands for the end of the input inside a token, if one does.
    pub(super) end: Option<Nonterminal>,
    /// Whether these rules spell tokens.
    pub(super) is_lexical: bool,
    pub(super) shared: &'d mut LoweringState,
    terminals: Terminals,
    definitions: Vec<&'d Definition>,
    numbers: FxHashMap<&'d str, Nonterminal>,
    /// The terminals of each definition that has been looked at, if it is a class.
    classes: FxHashMap<Nonterminal, Option<RangeSet>>,
}

impl<'d> Lowering<'d> {
    pub(super) fn new(
        terminals: Terminals,
        definitions: Vec<&'d Definition>,
        shared: &'d mut LoweringState,
    ) -> Self {
        let mut builder = GrammarBuilder::new(terminals.clone());
        let numbers =
            definitions.iter().map(|rule| (&*rule.name, builder.fresh(&rule.name))).collect();
        let (lazy, classes) = (Vec::new(), FxHashMap::default());
        Self {
            builder,
            lazy,
            end: None,
            is_lexical: false,
            shared,
            terminals,
            definitions,
            numbers,
            classes,
        }
    }

    pub(super) fn nonterminal(&self, name: &str) -> Option<Nonterminal> {
        self.numbers.get(name).copied()
    }

    pub(super) fn definition(&self, name: &str) -> Option<&'d Definition> {
        self.nonterminal(name).map(|n| self.definitions[n.index()])
    }

    pub(super) fn add_rules(&mut self) -> Result<(), Fault> {
        for index in 0..self.definitions.len() {
            let (head, definition) = (Nonterminal::new(index), self.definitions[index]);
            let is_lazy = has_only_lazy_loops(&definition.alternatives);
            self.lazy.extend(is_lazy.then_some(head));
            for sequence in &definition.alternatives {
                let mut body = Body::new();
                for item in sequence {
                    match item {
                        Expression::Repeat { .. } if is_lazy => body.extend(self.repetition(item)?),
                        _ => self.append(item, &mut body)?,
                    }
                }
                self.builder.add(head, body);
            }
        }
        Ok(())
    }

    fn bodies(&mut self, alternatives: &Alternatives) -> Result<Vec<Body>, Fault> {
        let mut bodies = vec![Body::new(); alternatives.len()];
        for (sequence, body) in alternatives.iter().zip(&mut bodies) {
            sequence.iter().try_for_each(|item| self.append(item, body))?;
        }
        Ok(bodies)
    }

    fn append(&mut self, expression: &Expression, body: &mut Body) -> Result<(), Fault> {
        match expression {
            Expression::Name(offset, name) => body.push(self.resolve(*offset, name)?),
            Expression::Text(..) | Expression::Immediate(..) | Expression::Terminals(..) => {
                for set in self.sets(expression)? {
                    body.push(self.builder.class(set));
                }
            }
            Expression::Choice(_) => match self.operand(expression)? {
                bodies if bodies.len() == 1 => body.extend_from_slice(&bodies[0]),
                bodies => body.push(self.builder.group(bodies)),
            },
            Expression::Repeat { is_lazy: false, .. } => body.extend(self.repetition(expression)?),
            // A lexer marks whole rules as non-greedy, so this loop needs one of its own.
            Expression::Repeat { is_lazy: true, .. } => {
                let (head, symbols) = (self.builder.fresh("fewest"), self.repetition(expression)?);
                self.builder.add(head, symbols);
                self.lazy.push(head);
                body.push(head.into());
            }
            Expression::Except(offset, operands) => match self.class(expression, 0)? {
                Some(set) => body.push(self.builder.class(set)),
                None if self.terminals.lexer().is_some() => {
                    let message = "among tokens, both sides of `-` must match exactly one token";
                    return Err(Fault::new(*offset, message));
                }
                None => match difference::lower(self, *offset, operands)? {
                    bodies if bodies.len() == 1 => body.extend_from_slice(&bodies[0]),
                    bodies => body.push(self.builder.group(bodies)),
                },
            },
            Expression::Prose(offset, _) => {
                let message = "prose defines no language; write it as a rule, or import the file \
                               that has the rule";
                return Err(Fault::new(*offset, message));
            }
        }
        Ok(())
    }

    /// One terminal of each of these sets in turn is what a literal or a class matches.
    fn sets(&self, leaf: &Expression) -> Result<Vec<RangeSet>, Fault> {
        let (offset, sets) = match (leaf, self.terminals.lexer()) {
            (Expression::Terminals(offset, sets), _) => (offset, sets.clone()),
            (Expression::Text(_, text), Some(_)) if text.is_empty() => return Ok(Vec::new()),
            (Expression::Text(offset, _) | Expression::Immediate(offset, _), Some(lexer)) => {
                let no_token = || Fault::new(*offset, "expected a token after `~`");
                (offset, vec![RangeSet::single(token(lexer, leaf).ok_or_else(no_token)?)])
            }
            (Expression::Text(offset, text), None) => {
                (offset, text.chars().map(Into::into).collect())
            }
            (Expression::Immediate(offset, _), None) => {
                return Err(Fault::new(*offset, "`~` marks a token, and this rule has none"));
            }
            _ => unreachable!("only leaves are asked for their sets"),
        };
        let is_bytes = self.terminals.kind() == TerminalKind::Bytes;
        let mut highest =
            sets.iter().filter_map(|set| set.ranges().last()).map(|range| *range.end());
        match highest.find(|&code| is_bytes && code > 0xFF).and_then(char::from_u32) {
            Some(c) => Err(Fault::new(*offset, format!("{c:?} is not a byte"))),
            None => Ok(sets),
        }
    }

    fn operand(&mut self, item: &Expression) -> Result<Vec<Body>, Fault> {
        let mut body = Body::new();
        match item {
            // A choice of tokens is how a class of them is written.
            Expression::Choice(all)
                if self.terminals.lexer().is_some() && are_tokens(all, self) =>
            {
                let set = self.class(item, 0)?.expect("each alternative is one token");
                body.push(self.builder.class(set));
            }
            Expression::Choice(alternatives) => return self.bodies(alternatives),
            _ => self.append(item, &mut body)?,
        }
        Ok(vec![body])
    }

    fn repetition(&mut self, repeat: &Expression) -> Result<Body, Fault> {
        let Expression::Repeat { offset, item, min, max, .. } = repeat else {
            unreachable!("only repetitions are asked for")
        };
        let operand = self.operand(item)?;
        let symbol = match (*min, *max) {
            (0, Some(1)) => self.builder.optional(operand),
            (0, None) => self.builder.star(operand),
            (1, None) => self.builder.plus(operand),
            (min, max) => return self.counted(*offset, operand, min, max),
        };
        Ok(Body::from_elem(symbol, 1))
    }

    /// Two to four of `x` are `x x ( x x? )?`, since `x x x? x?` would be ambiguous.
    fn counted(
        &mut self,
        offset: usize,
        operand: Vec<Body>,
        min: u64,
        max: Option<u64>,
    ) -> Result<Body, Fault> {
        self.shared.copies = self.shared.copies.saturating_add(max.unwrap_or(min));
        if self.shared.copies > MAX_COPIES {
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

    /// The terminals of `item`, if each of its words is plainly one terminal.
    fn class(&mut self, item: &Expression, depth: usize) -> Result<Option<RangeSet>, Fault> {
        let Ok(depth) = nest(depth, 0) else { return Ok(None) };
        Ok(match item {
            Expression::Text(..) | Expression::Immediate(..) | Expression::Terminals(..) => {
                <[RangeSet; 1]>::try_from(self.sets(item)?).ok().map(|[set]| set)
            }
            Expression::Choice(alternatives) => self.union(alternatives, depth)?,
            Expression::Except(_, operands) => {
                let (kept, dropped) =
                    (self.class(&operands[0], depth)?, self.class(&operands[1], depth)?);
                kept.zip(dropped).map(|(kept, dropped)| kept.difference(&dropped))
            }
            Expression::Name(offset, name) => match self.nonterminal(name) {
                Some(named) => {
                    if !self.classes.contains_key(&named) {
                        // A rule that leads back to itself is no class.
                        self.classes.insert(named, None);
                        let set =
                            self.union(&self.definitions[named.index()].alternatives, depth)?;
                        self.classes.insert(named, set);
                    }
                    self.classes[&named].clone()
                }
                None if self.is_lexical && name == END => None,
                None => Some(RangeSet::single(self.named_token(*offset, name)?)),
            },
            Expression::Repeat { .. } | Expression::Prose(..) => None,
        })
    }

    fn union(&mut self, of: &Alternatives, depth: usize) -> Result<Option<RangeSet>, Fault> {
        let mut ranges = Vec::new();
        for sequence in of {
            let [only] = &sequence[..] else { return Ok(None) };
            let Some(set) = self.class(only, depth)? else { return Ok(None) };
            ranges.extend(set.ranges());
        }
        Ok(Some(RangeSet::from_ranges(ranges)))
    }

    fn resolve(&mut self, offset: usize, name: &str) -> Result<Symbol, Fault> {
        Ok(match self.nonterminal(name) {
            Some(nonterminal) => nonterminal.into(),
            None if self.is_lexical && name == END => {
                let end = self.end.unwrap_or_else(|| self.builder.fresh(END));
                self.builder.add(*self.end.insert(end), []);
                end.into()
            }
            None => self.builder.class(RangeSet::single(self.named_token(offset, name)?)),
        })
    }

    fn named_token(&self, offset: usize, name: &str) -> Result<Terminal, Fault> {
        let token = self.terminals.lexer().and_then(|lexer| lexer.token(name));
        let place = if self.is_lexical { " among the terminals" } else { "" };
        token.ok_or_else(|| Fault::new(offset, format!("{name:?} is not defined{place}")))
    }
}

/// The token that a literal or a name stands for.
fn token(lexer: &Lexer, leaf: &Expression) -> Option<Terminal> {
    match leaf {
        Expression::Text(_, text) => lexer.literal(text),
        Expression::Name(_, name) => lexer.token(name),
        Expression::Immediate(_, base) => {
            let kind = TokenKind::Immediate(token(lexer, base)?);
            lexer.terminals().find(|&terminal| lexer.kind(terminal) == kind)
        }
        _ => None,
    }
}

fn are_tokens(alternatives: &Alternatives, lowering: &Lowering) -> bool {
    let is_token = |item: &Expression| {
        let lexer = lowering.terminals.lexer();
        lexer.is_some_and(|lexer| {
            token(lexer, item).is_some_and(|t| lexer.kind(t) != TokenKind::End)
        })
    };
    alternatives.iter().all(|sequence| matches!(&sequence[..], [only] if is_token(only)))
}

/// Whether a rule has a non-greedy loop, and gives rise to no other operator beside it.
fn has_only_lazy_loops(alternatives: &Alternatives) -> bool {
    let items = || alternatives.iter().flatten();
    let is_lazy = |item: &Expression| matches!(item, Expression::Repeat { is_lazy: true, .. });
    items().any(is_lazy)
        && items().all(|item| match item {
            Expression::Choice(alternatives) => alternatives.len() > 1,
            Expression::Repeat { is_lazy, .. } => *is_lazy,
            Expression::Except(..) => false,
            _ => true,
        })
}
