//! A given grammar as the learner's rules, so that learning goes on from it.
//!
//! Each production becomes a rule, and each of its symbols a slot. Unit productions are flattened,
//! so that `expression` and `term` share members, and what one of them gains the other tries.

use std::collections::BTreeSet;

use cfg_core::{Condition, Grammar, Nonterminal, RangeSet, Symbol, Terminal};
use indexmap::{IndexMap, IndexSet};

use super::ids::{Member, RuleId, SlotId};
use super::rules::{Part, SlotGrammar};
use crate::context::Context;
use crate::error::Error;

/// The most terminals on either side of a nonterminal in its shortest sentence. Published grammars
/// need under 100.
const LONGEST_CONTEXT: u64 = 10_000;

/// What each part of the rules stands for in the given grammar.
pub(super) struct GivenGrammar<'g> {
    pub(super) grammar: &'g Grammar,
    /// For each of the learner's terminals, those of the grammar.
    pub(super) classes: &'g [RangeSet],
    /// By the number of a production, unless it is empty or was flattened.
    pub(super) rules: IndexMap<usize, RuleId>,
    pub(super) symbols: IndexMap<SlotId, Symbol>,
    nullable: Vec<bool>,
    /// The nonterminals that side conditions name, which are not flattened.
    conditioned: BTreeSet<Nonterminal>,
}

impl<'g> GivenGrammar<'g> {
    /// Adds the productions of `grammar`, which is trimmed, to empty `rules`.
    pub(super) fn import(
        grammar: &'g Grammar,
        classes: &'g [RangeSet],
        rules: &mut SlotGrammar,
    ) -> Result<Self, Error> {
        let mut source = Self {
            grammar,
            classes,
            rules: IndexMap::new(),
            symbols: IndexMap::from([(SlotId::START, grammar.start().into())]),
            nullable: grammar.nullable(),
            conditioned: grammar.conditions().iter().flat_map(Condition::nonterminals).collect(),
        };
        source.add_rules(rules)?;
        let imported = Vec::from_iter(source.rules.values().map(|&rule| rules.member_of(rule)));
        imported.into_iter().for_each(|member| rules.mark_redundant(SlotId::START, member));
        for (&slot, &symbol) in &source.symbols {
            source
                .members(symbol, rules)
                .into_iter()
                .for_each(|member| rules.decide(slot, member, true));
        }
        rules.reparent();
        // Random sentences would break these conditions, and have the rules blamed for it.
        for condition in grammar.conditions() {
            if let Condition::Within { .. } | Condition::Declared { .. } = condition {
                let members = source.members(condition.subject().into(), rules);
                members.into_iter().for_each(|member| rules.add_scope(member, Context::default()));
            }
        }
        rules.forget_redundancy();
        rules.changed.clear();
        Ok(source)
    }

    /// Adds the rules in the order of their kernels' lengths, so that each finds its defaults made.
    fn add_rules(&mut self, rules: &mut SlotGrammar) -> Result<(), Error> {
        let (grammar, shortest) = (self.grammar, self.grammar.shortest());
        let contexts = shortest.contexts();
        let is_rule = |&number: &usize| {
            !grammar.rules()[number].body.is_empty() && self.unit(number).is_none()
        };
        let mut pending = Vec::from_iter((0..grammar.rules().len()).filter(is_rule));
        while !pending.is_empty() {
            let shortest_nonempty = |symbol: Symbol| {
                let nonempty =
                    self.members(symbol, rules).into_iter().filter(|&m| m != Member::EMPTY);
                nonempty.min_by_key(|&member| rules.kernel(member).len())
            };
            let defaults =
                Vec::from_iter(grammar.nonterminals().map(|n| shortest_nonempty(n.into())));
            let default = |symbol: Symbol| match symbol {
                Symbol::Nonterminal(nonterminal) => defaults[nonterminal.index()],
                class => shortest_nonempty(class),
            };
            let mut ready = Vec::from_iter(pending.iter().filter_map(|&number| {
                let parts = self.parts(&grammar.rules()[number].body, default, rules)?;
                Some((rules.kernel_of(&parts).len(), number, parts))
            }));
            let Some(least) = ready.iter().map(|&(length, ..)| length).min() else { break };
            ready.retain(|&(length, ..)| length == least);
            for (_, number, parts) in ready {
                let production = &grammar.rules()[number];
                let sides = contexts.around(production.head, LONGEST_CONTEXT)?.unwrap_or_default();
                let [left, right] =
                    sides.map(|side| Vec::from_iter(side.iter().flat_map(|&t| self.terminal(t))));
                let context = Context::default().narrow(&left, &right);
                let rule = rules.add_rule_in(&parts, SlotId::START, &[context]);
                let slots = rules.row(rule, parts.len());
                self.symbols.extend(slots.into_iter().zip(production.body.iter().copied()));
                self.rules.insert(number, rule);
            }
            pending.retain(|number| !self.rules.contains_key(number));
        }
        Ok(())
    }

    /// The parts of a shortest kernel of `body` that is not empty, if the rules for one are made.
    fn parts(
        &self,
        body: &[Symbol],
        nonempty: impl Fn(Symbol) -> Option<Member>,
        rules: &SlotGrammar,
    ) -> Option<Vec<Part>> {
        let is_nullable = |symbol: Symbol| self.is_nullable(symbol);
        let length = |at: &usize| {
            nonempty(body[*at]).map_or(usize::MAX, |member| rules.kernel(member).len())
        };
        let kept =
            (0..body.len()).min_by_key(length).filter(|_| body.iter().copied().all(is_nullable));
        let part = |(at, &symbol): (usize, &Symbol)| {
            if is_nullable(symbol) && kept != Some(at) {
                return Some(Part::Open(Member::EMPTY));
            }
            let member = nonempty(symbol)?;
            let literal = rules.as_token(member).filter(|&terminal| {
                let is_word = self.grammar.terminals().lexer().is_some()
                    && rules.vocabulary.is_value(terminal);
                symbol.as_nonterminal().is_none() && !is_word
            });
            Some(literal.map_or(Part::Open(member), Part::Literal))
        };
        body.iter().enumerate().map(part).collect()
    }

    fn terminal(&self, given: Terminal) -> Option<Terminal> {
        (0..)
            .zip(self.classes)
            .find(|(_, class)| class.contains(given))
            .map(|(terminal, _)| terminal)
    }

    /// The one symbol of production `number`, if that is flattened.
    pub(super) fn unit(&self, number: usize) -> Option<Symbol> {
        let production = &self.grammar.rules()[number];
        match production.body[..] {
            [only]
                if !self.is_conditioned(only) && !self.is_conditioned(production.head.into()) =>
            {
                Some(only)
            }
            _ => None,
        }
    }

    /// The one nonterminal of production `number` that cannot be empty, if all the rest can. The
    /// production then derives it alone, as `term ( "+" term )*` does `term`.
    fn core(&self, number: usize) -> Option<Symbol> {
        let production = &self.grammar.rules()[number];
        let mut nonempty =
            production.body.iter().copied().filter(|&symbol| !self.is_nullable(symbol));
        let core = nonempty.next().filter(|_| nonempty.next().is_none()).or(self.unit(number))?;
        let is_free = !self.is_conditioned(core) && !self.is_conditioned(production.head.into());
        (is_free && core.as_nonterminal().is_some()).then_some(core)
    }

    fn is_nullable(&self, symbol: Symbol) -> bool {
        symbol.as_nonterminal().is_some_and(|head| self.nullable[head.index()])
    }

    fn is_conditioned(&self, symbol: Symbol) -> bool {
        symbol.as_nonterminal().is_some_and(|head| self.conditioned.contains(&head))
    }

    /// The slots that take whatever `symbol` derives.
    pub(super) fn slots_with(&self, symbol: Symbol) -> Vec<SlotId> {
        let slots = self.symbols.iter().filter(|&(_, &own)| self.closure(own).contains(&symbol));
        slots.map(|(&slot, _)| slot).collect()
    }

    /// `symbol`, and the nonterminals that it derives alone.
    pub(super) fn closure(&self, symbol: Symbol) -> IndexSet<Symbol> {
        let (mut symbols, mut next) = (IndexSet::from([symbol]), 0);
        while let Some(&symbol) = symbols.get_index(next) {
            symbols.extend(self.productions(symbol).filter_map(|number| self.core(number)));
            next += 1;
        }
        symbols
    }

    pub(super) fn productions(&self, symbol: Symbol) -> std::ops::Range<usize> {
        symbol.as_nonterminal().map_or(0..0, |head| self.grammar.rule_numbers(head))
    }

    /// The members that `symbol` has in the given grammar.
    pub(super) fn members(&self, symbol: Symbol, rules: &SlotGrammar) -> BTreeSet<Member> {
        self.closure(symbol)
            .into_iter()
            .flat_map(|symbol| self.own_members(symbol, rules))
            .collect()
    }

    /// Those that it does not have through another nonterminal.
    pub(super) fn own_members(&self, symbol: Symbol, rules: &SlotGrammar) -> Vec<Member> {
        match symbol {
            Symbol::Class(class) => {
                let is_inside =
                    |&t: &Terminal| self.classes[t as usize].is_subset(self.grammar.class(class));
                rules.vocabulary.terminals().filter(is_inside).map(Member::token).collect()
            }
            Symbol::Nonterminal(head) => {
                let own = self.productions(symbol).filter_map(|number| self.rules.get(&number));
                let empty = self.nullable[head.index()].then_some(Member::EMPTY);
                let units = self.productions(symbol).filter_map(|number| self.unit(number));
                let classes = units.filter(|unit| unit.as_nonterminal().is_none());
                let tokens = classes.flat_map(|class| self.own_members(class, rules));
                own.map(|&rule| rules.member_of(rule)).chain(empty).chain(tokens).collect()
            }
        }
    }
}
