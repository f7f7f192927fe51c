//! From what a text says to a [`Grammar`]. Parsers never see notation.

mod difference;
mod lexicon;
mod rules;

use self::rules::{Lowering, LoweringState};
use super::error::Fault;
use super::syntax::{Document, Located, NamedCondition};
use crate::builder::GrammarBuilder;
use crate::conditions::Condition;
use crate::grammar::{Grammar, Nonterminal};

/// The grammar of a document in which each name has one definition.
pub(super) fn lower(mut document: Document) -> Result<Grammar, Fault> {
    let mut shared = LoweringState::default();
    let terminals = match document.lexicon.take() {
        Some(settings) => lexicon::lower(&mut document, settings, &mut shared)?.into(),
        None => document.terminals,
    };
    let syntax = document.rules.iter().filter(|rule| rule.lexical.is_none()).collect();
    let mut lowering = Lowering::new(terminals, syntax, &mut shared);
    lowering.add_rules()?;
    let start =
        document.start.as_deref().ok_or_else(|| Fault::unplaced("the grammar has no rules"))?;
    let no_start = || Fault::unplaced(format!("no rule of the syntax is called {start:?}"));
    let start = lowering.nonterminal(start).ok_or_else(no_start)?;
    let conditions = document.conditions.iter().map(|named| condition(named, &lowering));
    let conditions = conditions.collect::<Result<Vec<_>, _>>()?;
    let mut builder: GrammarBuilder = lowering.builder;
    conditions.into_iter().for_each(|condition| _ = builder.condition(condition));
    builder.build(start).map_err(Fault::unplaced)
}

fn condition(condition: &NamedCondition, lowering: &Lowering) -> Result<Condition, Fault> {
    let one = |(offset, name): &Located| -> Result<Nonterminal, Fault> {
        let unknown = || Fault::new(*offset, format!("no rule of the syntax is called {name:?}"));
        lowering.nonterminal(name).ok_or_else(unknown)
    };
    let all = |names: &[Located]| names.iter().map(one).collect::<Result<Vec<_>, _>>();
    Ok(match condition {
        NamedCondition::Same(first, second) => {
            Condition::Same { first: one(first)?, second: one(second)? }
        }
        NamedCondition::Distinct(item, scope) => {
            Condition::Distinct { item: one(item)?, scope: one(scope)? }
        }
        NamedCondition::Declared(usage, declaration) => {
            Condition::Declared { usage: one(usage)?, declaration: one(declaration)? }
        }
        NamedCondition::Within { subject, allowed, forbidden } => Condition::Within {
            subject: one(subject)?,
            allowed: all(allowed)?,
            forbidden: all(forbidden)?,
        },
    })
}
