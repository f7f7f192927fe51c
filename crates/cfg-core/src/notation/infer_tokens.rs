//! Deciding which rules spell tokens, in a document that has space to skip and does not say.
//!
//! A rule does if its name is in capitals, or it has a class, or it is made only of rules that
//! match one character, or it is marked `ws: explicit`; but not if it leads to the start rule or to
//! any nesting. So do all the rules that such a rule uses.

use rustc_hash::FxHashMap;

use super::syntax::{Definition, Document, Expression};
use crate::graph;

pub(super) fn infer_tokens(document: &mut Document) {
    let rules = &document.rules;
    let numbers: FxHashMap<&str, usize> = rules.iter().map(|rule| &*rule.name).zip(0..).collect();
    let uses: Vec<Vec<usize>> = (rules.iter())
        .map(|rule| {
            rule.names().into_iter().filter_map(|name| numbers.get(name).copied()).collect()
        })
        .collect();
    let edges =
        uses.iter().enumerate().flat_map(|(from, all)| all.iter().map(move |&to| (from, to)));

    let mut facts = vec![RuleFacts::default(); rules.len()];
    let components = graph::components(rules.len(), edges);
    for index in components.iter().filter(|members| members.len() == 1).map(|members| members[0]) {
        let rule = &rules[index];
        let others =
            || uses[index].iter().filter(|&&other| other != index).map(|&other| facts[other]);
        let is_character = |item: &Expression| match item {
            Expression::Text(_, text) => text.chars().count() == 1,
            Expression::Name(_, name) => {
                numbers.get(&**name).is_some_and(|&n| facts[n].is_character)
            }
            _ => matches!(item, Expression::Terminals(_, sets) if sets.len() == 1),
        };
        let is_at_an_end = |sequence: &Vec<Expression>| {
            let is_own = |item: &Expression| item.as_name() == Some(&rule.name);
            sequence.first().is_some_and(is_own) || sequence.last().is_some_and(is_own)
        };
        let recursions = uses[index].iter().filter(|&&other| other == index).count();
        let is_regular = others().all(|other| other.is_regular)
            && recursions == rule.alternatives.iter().filter(|all| is_at_an_end(all)).count()
            && document.start.as_ref() != Some(&rule.name);
        let has_class = rule.any(|item| match item {
            Expression::Terminals(_, sets) => matches!(&sets[..], [set] if set.len() > 1),
            _ => matches!(item, Expression::Except(..)),
        });
        let is_capital = rule.name.len() > 1 && !rule.name.contains(char::is_lowercase);
        let is_spelled_out = others().next().is_some() && others().all(|other| other.is_character);
        facts[index] = RuleFacts {
            is_regular,
            is_character: rule
                .alternatives
                .iter()
                .all(|all| matches!(&all[..], [only] if is_character(only))),
            is_token: is_regular && (rule.is_explicit || is_capital || has_class || is_spelled_out),
        };
    }

    let roots =
        rules.iter().zip(&facts).filter(|(rule, facts)| facts.is_token || rule.lexical.is_some());
    let lexical = document.reached(roots.map(|(rule, _)| &*rule.name));
    let key = document.key();
    for rule in document.rules.iter_mut().filter(|rule| lexical.contains(&key(&rule.name))) {
        rule.lexical.get_or_insert_default();
    }
    // Rules that were written for characters overlap, as `integer` and `version` do.
    document.lexicon.get_or_insert_default().is_contextual = true;
    make_empty_tokens_optional(document);
    // That mark comes from XPath and XQuery, in which no keyword is reserved.
    if document.rules.iter().any(|rule| rule.is_explicit) {
        soften_keywords(document);
    }
}

fn soften_keywords(document: &mut Document) {
    let soft = &mut document.lexicon.get_or_insert_default().soft;
    for rule in document.rules.iter().filter(|rule| rule.lexical.is_none()) {
        rule.visit(&mut |leaf| match leaf {
            Expression::Text(offset, text) if text.contains(char::is_alphabetic) => {
                soft.push((*offset, text.clone()));
            }
            _ => {}
        });
    }
}

#[derive(Clone, Copy, Default)]
struct RuleFacts {
    is_regular: bool,
    is_character: bool,
    is_token: bool,
}

/// A lexer gives no empty token, so one that can be empty must be one that can be left out.
fn make_empty_tokens_optional(document: &mut Document) {
    let lexical = || document.rules.iter().filter(|rule| rule.lexical.is_some());
    let nullable = Definition::least_set(lexical(), |rule, known| {
        let is_nullable = |item: &Expression| item.is_nullable(&|name| known.contains(name));
        rule.alternatives.iter().any(|sequence| sequence.iter().all(is_nullable))
    });
    for rule in document.rules.iter_mut().filter(|rule| rule.lexical.is_none()) {
        rule.rewrite(&mut |leaf| match leaf {
            Expression::Name(offset, name) if nullable.contains(name) => {
                let offset = *offset;
                *leaf = leaf.clone().repeated(offset, 0, Some(1));
            }
            _ => {}
        });
    }
}
