//! Taking `EOF` out of parser rules.
//!
//! ANTLR can match the end of the input any number of times, as in `file: line* EOF;` with
//! `line: text (NEWLINE | EOF);`. So each rule that reaches `EOF` is split in two: its words
//! without `EOF`, and those that end in it. After the first `EOF`, only nullable parts may follow.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::notation::names::FreeNames;
use crate::notation::syntax::{Alternatives, Definition, END, Expression};

/// Rewrites `rules`, and returns the name of the rule for whole inputs that `start` matches.
pub(super) fn eliminate(
    rules: &mut Vec<Definition>,
    start: String,
    names: &mut FreeNames,
) -> String {
    let is_in = |set: &FxHashSet<String>, name: &str| name == END || set.contains(name);
    let reaching =
        Definition::least_set(&*rules, |rule, known| rule.names().iter().any(|n| is_in(known, n)));
    let nullable = Definition::least_set(&*rules, |rule, known| {
        let vanishes = |item: &Expression| item.is_nullable(&|name| is_in(known, name));
        rule.alternatives.iter().any(|sequence| sequence.iter().all(vanishes))
    });
    let always = Definition::least_set(&*rules, |rule, known| {
        let ends = |item: &Expression| item.as_name().is_some_and(|name| is_in(known, name));
        rule.alternatives.iter().all(|sequence| sequence.iter().any(ends))
    });
    // A rule that always ends the input needs only its second half, which keeps the name.
    let last = |rule: &Definition| match always.contains(&rule.name) {
        true => (rule.name.clone(), rule.name.clone()),
        false => (rule.name.clone(), names.fresh(&format!("{}_at_end", rule.name))),
    };
    let last = rules.iter().filter(|rule| reaching.contains(&rule.name)).map(last).collect();
    let splitter = EndSplitter { last, nullable, always };

    let mut whole = None;
    for rule in std::mem::take(rules) {
        let Some(name) = splitter.last.get(&rule.name) else {
            rules.push(rule);
            continue;
        };
        if *name != rule.name {
            rules.push(Definition::new(
                rule.offset,
                &rule.name,
                splitter.inner(&rule.alternatives),
            ));
            if rule.name == start {
                let halves =
                    [name, &start].map(|half| vec![Expression::Name(rule.offset, half.clone())]);
                whole = Some(Definition::new(rule.offset, &names.fresh("input"), halves.into()));
            }
        }
        rules.push(Definition::new(rule.offset, name, splitter.ending(&rule.alternatives)));
    }
    let start = whole.as_ref().map_or(start, |rule| rule.name.clone());
    rules.extend(whole);
    start
}

struct EndSplitter {
    /// For each rule that reaches `EOF`, the name of its words that end in it.
    last: FxHashMap<String, String>,
    /// The rules that can match nothing, or nothing but `EOF`.
    nullable: FxHashSet<String>,
    /// The rules that have no word without `EOF`.
    always: FxHashSet<String>,
}

impl EndSplitter {
    /// The words without `EOF`.
    fn inner(&self, alternatives: &Alternatives) -> Alternatives {
        alternatives.iter().filter_map(|sequence| self.inner_sequence(sequence)).collect()
    }

    fn inner_sequence(&self, sequence: &[Expression]) -> Option<Vec<Expression>> {
        sequence.iter().map(|item| self.inner_item(item)).collect()
    }

    fn inner_item(&self, item: &Expression) -> Option<Expression> {
        match item {
            Expression::Name(_, name) if name == END || self.always.contains(name) => None,
            Expression::Choice(all) => choice(self.inner(all)),
            &Expression::Repeat { offset, ref item, min, max, .. } => match self.inner_item(item) {
                Some(item) => Some(item.repeated(offset, min, max)),
                None => (min == 0).then(|| Expression::empty(offset)),
            },
            // `~EOF` is any token, since `EOF` is none.
            Expression::Except(offset, sides) => Some(match self.inner_item(&sides[1]) {
                Some(dropped) => Expression::Except(*offset, Box::new([sides[0].clone(), dropped])),
                None => sides[0].clone(),
            }),
            _ => Some(item.clone()),
        }
    }

    /// The words that end in `EOF`, without it.
    fn ending(&self, alternatives: &Alternatives) -> Alternatives {
        let mut endings = Vec::new();
        for sequence in alternatives {
            for (at, item) in sequence.iter().enumerate().rev() {
                if let Some(last) = self.ending_item(item)
                    && let Some(mut before) = self.inner_sequence(&sequence[..at])
                {
                    before.push(last);
                    endings.push(before);
                }
                if !item.is_nullable(&|name| name == END || self.nullable.contains(name)) {
                    break;
                }
            }
        }
        endings
    }

    fn ending_item(&self, item: &Expression) -> Option<Expression> {
        match item {
            Expression::Name(offset, name) if name == END => Some(Expression::empty(*offset)),
            Expression::Name(offset, name) => {
                Some(Expression::Name(*offset, self.last.get(name)?.clone()))
            }
            Expression::Choice(all) => choice(self.ending(all)),
            &Expression::Repeat { offset, ref item, max, .. } => {
                let last = self.ending_item(item)?;
                let before = max.is_none().then(|| self.inner_item(item)).flatten();
                let before = before.map(|item| item.repeated(offset, 0, None));
                choice(vec![before.into_iter().chain([last]).collect()])
            }
            _ => None,
        }
    }
}

fn choice(alternatives: Alternatives) -> Option<Expression> {
    (!alternatives.is_empty()).then_some(Expression::Choice(alternatives))
}
