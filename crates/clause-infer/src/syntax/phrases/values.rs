//! Values: operations, and the looser forms that stand in their place, such as conditionals,
//! lambdas and `match`.
//!
//! A value runs from an introducer, such as `=`, `return` or the start of an item, to a separator.
//! It takes in only the forms that are productive. Any other stays in the frame of its clause.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use super::mixfix::MixfixPart;
use super::operations::{Segment, segments};
use super::operators::{Clause, LeftContext, OperatorTable, PRODUCTIVE};
use crate::syntax::lexical::Family;
use crate::syntax::nesting::Node;
use crate::syntax::tally::Tallies;

/// The most segments in a value. Without a bound, the search would take quadratic time.
const LONGEST: usize = 64;

/// A context, with the keyword that governs it: the `=` of `if let` introduces no value.
pub(super) type ValueContext = (Option<Terminal>, LeftContext);

/// The part that a token or a group plays in a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// It comes first, as `lambda` does.
    Leading(Terminal),
    /// It follows the first operation, as `?` does.
    Following(Terminal),
    Later(Terminal),
}

/// Where values start, and which forms they may hold.
#[derive(Default)]
pub(super) struct Values {
    introducers: BTreeSet<ValueContext>,
    productive: BTreeSet<Form>,
}

impl Values {
    pub(super) fn new(table: &OperatorTable, clauses: &[Clause]) -> Self {
        let clauses =
            Vec::from_iter(clauses.iter().map(|&own| (own.context, segments(table, own))));
        let starts = || {
            clauses.iter().flat_map(|(context, segments)| {
                let value_contexts = value_contexts(*context, segments).into_iter().enumerate();
                value_contexts.filter_map(|(at, governed)| Some((governed?, &segments[at..])))
            })
        };
        // After an introducer, one operation mostly runs to the separator.
        let mut runs = Tallies::default();
        for (governed, rest) in starts().filter(|((_, context), _)| table.takes_values(*context)) {
            if let [Segment::Operation(_), after @ ..] = rest {
                let is_end =
                    |next: &Segment| matches!(next, Segment::Frame(node, _) if is_separator(node));
                runs.add(
                    governed,
                    governed.1 == LeftContext::Item || after.first().is_none_or(is_end),
                );
            }
        }
        let introducers = runs.keys_with(1, 0.4);
        let mut contexts = BTreeMap::<Form, BTreeSet<LeftContext>>::new();
        for ((_, context), rest) in starts().filter(|(governed, _)| introducers.contains(governed))
        {
            for form in forms(rest).flatten() {
                contexts.entry(form).or_default().insert(context);
            }
        }
        contexts.retain(|form, contexts| {
            contexts.len() >= if matches!(form, Form::Later(_)) { 2 } else { PRODUCTIVE }
        });
        Self { introducers, productive: contexts.into_keys().collect() }
    }

    /// How many of `segments` make a value, if the first stands in the context `governed`.
    pub(super) fn length(
        &self,
        table: &OperatorTable,
        governed: ValueContext,
        segments: &[Segment],
    ) -> usize {
        let is_operation = matches!(segments[0], Segment::Operation(_));
        if !self.introducers.contains(&governed)
            || governed.1 == LeftContext::Statement && !is_operation
        {
            return 0;
        }
        let is_productive =
            |form: &Option<Form>| form.is_none_or(|own| self.productive.contains(&own));
        // In `while a { … }`, the block is no part of the value.
        let is_block = |node: &Node| {
            node.opens("{") && node.region().is_some_and(|own| table.statements.is_block(&own))
        };
        if is_operation
            && matches!(segments.get(1), Some(Segment::Frame(node, _)) if is_block(node))
        {
            return 1;
        }
        let length = forms(segments).take_while(is_productive).count();
        let is_whole = match (segments[..length].last(), segments.get(length)) {
            (_, Some(Segment::Frame(_, MixfixPart::Between | MixfixPart::Partner))) => false,
            (Some(Segment::Frame(last, _)), _) => last.group.is_some(),
            _ => true,
        };
        if is_whole { length } else { usize::from(is_operation) }
    }
}

/// The context of each of `segments`, if a value could start there.
pub(super) fn value_contexts(
    first: LeftContext,
    segments: &[Segment],
) -> Vec<Option<ValueContext>> {
    let (mut value_contexts, mut governor, mut in_keywords) =
        (vec![Some((None, first))], None, false);
    for (at, segment) in segments.iter().enumerate() {
        let token = match segment {
            Segment::Frame(node, _) if node.group.is_none() => Some(node.token),
            _ => None,
        };
        let keyword = token.filter(|token| token.family == Family::Keyword);
        if !std::mem::replace(&mut in_keywords, keyword.is_some()) {
            governor = keyword.map(|keyword| keyword.terminal).or(governor);
        }
        let declares = matches!(segments[0], Segment::Specifiers(_));
        let introducer = token.filter(|token| !(declares && token.text == ",")).filter(|token| {
            match token.family {
                Family::Keyword => at == 0,
                _ => token.is_assignment() || [":", "=>", "->", ",", ";"].contains(&token.text),
            }
        });
        value_contexts.push(introducer.map(|token| (governor, LeftContext::After(token.terminal))));
    }
    value_contexts.truncate(segments.len());
    value_contexts
}

/// The form of each of `segments` that is no operation, as far as a value could reach.
fn forms(segments: &[Segment]) -> impl Iterator<Item = Option<Form>> {
    let starts_with_operation = matches!(segments[0], Segment::Operation(_));
    segments.iter().take(LONGEST).enumerate().map_while(move |(at, segment)| match segment {
        Segment::Specifiers(_) => None,
        Segment::Operation(_) => (at != 1 || !starts_with_operation).then_some(None),
        Segment::Frame(node, part) => {
            let is_end = is_separator(node) || node.is(":") || node.token.is_assignment();
            let form = match at {
                0 => Form::Leading(node.token.terminal),
                1 if starts_with_operation => Form::Following(node.token.terminal),
                _ => Form::Later(node.token.terminal),
            };
            let is_in_own_mixfix = *part != MixfixPart::Outside && matches!(form, Form::Later(_));
            (!is_end || is_in_own_mixfix).then_some(Some(form))
        }
    })
}

fn is_separator(node: &Node) -> bool {
    node.is(",") || node.is(";") || node.token.family == Family::Layout
}
