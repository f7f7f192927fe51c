//! Values: operations, and the looser forms that stand in their place, such as conditionals,
//! lambdas and `match`.
//!
//! A value runs from an introducer, such as `=`, `return` or the start of an item, to a separator.
//! It takes in only the forms that are portable. Any other stays in the frame of its clause.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use super::announcements::Standing;
use super::operations::{Segment, segments};
use super::roles::{Clause, Context, PORTABLE, Roles};
use crate::syntax::lexical::Family;
use crate::syntax::nesting::Node;
use crate::syntax::tally::Tallies;

/// No value has more segments, and looking further would take quadratic time.
const LONGEST: usize = 64;

/// A context, with the keyword that governs it: the `=` of `if let` introduces no value.
pub(super) type Place = (Option<Terminal>, Context);

/// The part that a token or a group plays in a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// It comes first, as `lambda` does.
    Leading(Terminal),
    /// It follows the first operation, as `?` does.
    Following(Terminal),
    Later(Terminal),
}

#[derive(Default)]
pub(super) struct Values {
    introducers: BTreeSet<Place>,
    portable: BTreeSet<Form>,
}

impl Values {
    pub(super) fn new(roles: &Roles, clauses: &[Clause]) -> Self {
        let clauses =
            Vec::from_iter(clauses.iter().map(|&own| (own.context, segments(roles, own))));
        let starts = || {
            clauses.iter().flat_map(|(context, segments)| {
                let places = places(*context, segments).into_iter().enumerate();
                places.filter_map(|(at, place)| Some((place?, &segments[at..])))
            })
        };
        // After an introducer, one operation mostly runs to the separator.
        let mut runs = Tallies::default();
        for (place, rest) in starts().filter(|((_, context), _)| roles.takes_values(*context)) {
            if let [Segment::Operation(_), after @ ..] = rest {
                let is_end =
                    |next: &Segment| matches!(next, Segment::Frame(node, _) if is_separator(node));
                runs.add(place, place.1 == Context::Item || after.first().is_none_or(is_end));
            }
        }
        let introducers = runs.keys_with(1, 0.4);
        let mut contexts = BTreeMap::<Form, BTreeSet<Context>>::new();
        for ((_, context), rest) in starts().filter(|(place, _)| introducers.contains(place)) {
            for form in forms(rest).flatten() {
                contexts.entry(form).or_default().insert(context);
            }
        }
        contexts.retain(|form, contexts| {
            contexts.len() >= if matches!(form, Form::Later(_)) { 2 } else { PORTABLE }
        });
        Self { introducers, portable: contexts.into_keys().collect() }
    }

    /// How many of `segments`, which stand in `place`, make a value.
    pub(super) fn length(&self, roles: &Roles, place: Place, segments: &[Segment]) -> usize {
        let is_operation = matches!(segments[0], Segment::Operation(_));
        if !self.introducers.contains(&place) || place.1 == Context::Statement && !is_operation {
            return 0;
        }
        let is_portable = |form: &Option<Form>| form.is_none_or(|own| self.portable.contains(&own));
        // In `while a { … }`, the block is no part of the value.
        let is_block = |node: &Node| {
            node.opens("{") && node.region().is_some_and(|own| roles.statements.is_block(&own))
        };
        if is_operation
            && matches!(segments.get(1), Some(Segment::Frame(node, _)) if is_block(node))
        {
            return 1;
        }
        let length = forms(segments).take_while(is_portable).count();
        let is_whole = match (segments[..length].last(), segments.get(length)) {
            (_, Some(Segment::Frame(_, Standing::Enclosed | Standing::Announced))) => false,
            (Some(Segment::Frame(last, _)), _) => last.group.is_some(),
            _ => true,
        };
        if is_whole { length } else { usize::from(is_operation) }
    }
}

/// The place of each of `segments`, if a value could start there.
pub(super) fn places(first: Context, segments: &[Segment]) -> Vec<Option<Place>> {
    let (mut places, mut governor, mut in_keywords) = (vec![Some((None, first))], None, false);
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
        places.push(introducer.map(|token| (governor, Context::After(token.terminal))));
    }
    places.truncate(segments.len());
    places
}

/// The form of each of `segments` that is no operation, as far as a value could reach.
fn forms(segments: &[Segment]) -> impl Iterator<Item = Option<Form>> {
    let starts_with_operation = matches!(segments[0], Segment::Operation(_));
    segments.iter().take(LONGEST).enumerate().map_while(move |(at, segment)| match segment {
        Segment::Specifiers(_) => None,
        Segment::Operation(_) => (at != 1 || !starts_with_operation).then_some(None),
        Segment::Frame(node, standing) => {
            let is_end = is_separator(node) || node.is(":") || node.token.is_assignment();
            let form = match at {
                0 => Form::Leading,
                1 if starts_with_operation => Form::Following,
                _ => Form::Later,
            };
            let is_announced_here = *standing != Standing::Free && form(0) == Form::Later(0);
            (!is_end || is_announced_here).then_some(Some(form(node.token.terminal)))
        }
    })
}

fn is_separator(node: &Node) -> bool {
    node.is(",") || node.is(";") || node.token.family == Family::Layout
}
