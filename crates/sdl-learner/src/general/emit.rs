//! The hypothesis as a [`Grammar`]: one nonterminal for each rule, each set of members, and each
//! role in a side condition.

use std::collections::BTreeSet;

use cfg_core::lexer::Lexer;
use cfg_core::{
    Body, Condition, Grammar, GrammarBuilder, Nonterminal, RangeSet, Symbol, Terminal, Terminals,
};
use indexmap::{IndexMap, IndexSet};

use super::conditions::{ConditionRole, Conditions, flattened_slots};
use super::derivation::SlotChoice;
use super::ids::{Member, RuleId, SlotId};
use super::learner::GeneralLearner;

/// The alternatives of a nonterminal.
type Alternatives = BTreeSet<Symbol>;
/// The nonterminal for each set of members that plays a role in a side condition.
type RoleHeads = IndexMap<(ConditionRole, Alternatives), Nonterminal>;

impl GeneralLearner {
    /// The terminals that the rules use. Those of a group stand in the same slots.
    pub(crate) fn terminal_groups(&self) -> Vec<Vec<Terminal>> {
        let mut groups = self.rules.terminal_groups();
        self.rules.vocabulary.trees.expand_groups(&mut groups);
        groups
    }

    /// The grammar over `terminals` in which each of the learner's terminals is one of `classes`.
    /// Token trees, if they have no classes, are written out as rules.
    pub(crate) fn to_grammar(
        &self,
        terminals: Terminals,
        classes: &[RangeSet],
        conditions: &Conditions,
    ) -> Grammar {
        let rules = &self.rules;
        let end = terminals.lexer().and_then(Lexer::end);
        let mut builder = GrammarBuilder::new(terminals);
        let start = builder.nonterminal("start");
        let heads: IndexMap<RuleId, Nonterminal> =
            rules.live_rules().into_iter().map(|rule| (rule, builder.fresh("rule"))).collect();

        let trees = rules.vocabulary.trees.add_rules(classes, &mut builder);

        let mut roles = RoleHeads::new();
        let mut of_slot: IndexMap<SlotId, Alternatives> = IndexMap::new();
        for slot in rules.live_slots() {
            let mut by_role: IndexMap<Option<ConditionRole>, Alternatives> = IndexMap::new();
            for member in rules[slot].members() {
                let token = rules.as_token(member).map(|terminal| match trees.get(&terminal) {
                    Some(&tree) => tree,
                    None => builder.class(classes[terminal as usize].clone()),
                });
                let symbol =
                    token.or_else(|| rules.as_rule(member).map(|rule| heads[&rule].into()));
                by_role
                    .entry(conditions.roles.get(&SlotChoice { slot, member }).copied())
                    .or_default()
                    .extend(symbol);
            }
            let alternatives = of_slot.entry(slot).or_default();
            for (role, symbols) in by_role {
                match role {
                    Some(role) => {
                        let head = roles.entry((role, symbols));
                        alternatives
                            .insert((*head.or_insert_with(|| builder.fresh(role.name()))).into());
                    }
                    None => alternatives.extend(symbols),
                }
            }
        }
        let sets =
            IndexSet::<&Alternatives>::from_iter(of_slot.values().filter(|set| set.len() > 1));
        let sets: IndexMap<_, Nonterminal> =
            sets.into_iter().map(|set| (set, builder.fresh("choice"))).collect();

        let symbol = |slot: SlotId, builder: &mut GrammarBuilder| {
            let set = &of_slot[&slot];
            let nonempty = sets.get(set).map(|&head| head.into()).or(set.first().copied())?;
            let is_optional = rules[slot].takes(Member::EMPTY);
            Some(if is_optional {
                builder.optional([Body::from_elem(nonempty, 1)])
            } else {
                nonempty
            })
        };
        let whole = symbol(SlotId::START, &mut builder);
        if whole.is_some() || rules[SlotId::START].takes(Member::EMPTY) {
            let end = end.map(|end| builder.class(RangeSet::single(end)));
            builder.add(start, whole.into_iter().chain(end));
        }
        let is_tag = |slot: SlotId| {
            let role = |member| conditions.roles.get(&SlotChoice { slot, member });
            rules[slot]
                .members()
                .filter_map(role)
                .any(|role| matches!(role, ConditionRole::Opening | ConditionRole::Closing))
        };
        for (&rule, &head) in &heads {
            let slots = flattened_slots(rules, rule, is_tag);
            if slots.iter().all(|&slot| !rules[slot].members.is_clear()) {
                let body =
                    Vec::from_iter(slots.iter().filter_map(|&slot| symbol(slot, &mut builder)));
                builder.add(head, body);
            }
        }
        for (&set, &head) in &sets {
            for symbol in factored(set, &sets) {
                builder.add(head, [symbol]);
            }
        }
        for ((_, symbols), &head) in &roles {
            for &symbol in symbols {
                builder.add(head, [symbol]);
            }
        }

        let head_of =
            |rule: Option<RuleId>| rule.map_or(Some(start), |rule| heads.get(&rule).copied());
        add_conditions(conditions, &roles, head_of, &mut builder);
        builder.build(start).expect("every symbol is this builder's").trim()
    }
}

/// Adds `conditions` in terms of nonterminals. `head_of` gives that of a rule, or of the start.
fn add_conditions(
    conditions: &Conditions,
    roles: &RoleHeads,
    head_of: impl Fn(Option<RuleId>) -> Option<Nonterminal>,
    builder: &mut GrammarBuilder,
) {
    let playing = |wanted: ConditionRole| {
        roles.iter().filter(move |((role, _), _)| *role == wanted).map(|(_, &head)| head)
    };
    for (&(role, _), &subject) in roles {
        let new: Vec<Condition> = match role {
            ConditionRole::Opening | ConditionRole::Declaration(_) => continue,
            ConditionRole::Closing => playing(ConditionRole::Opening)
                .map(|first| Condition::Same { first, second: subject })
                .collect(),
            ConditionRole::Key => {
                let scopes = conditions.key_scopes.iter().filter_map(|&rule| head_of(rule));
                scopes.map(|scope| Condition::Distinct { item: subject, scope }).collect()
            }
            ConditionRole::Usage(name) => playing(ConditionRole::Declaration(name))
                .map(|declaration| Condition::Declared { usage: subject, declaration })
                .collect(),
            ConditionRole::Confined(member) => {
                let confinement = &conditions.confinements[&member];
                let allowed =
                    confinement.allowed.iter().filter_map(|&rule| head_of(rule)).collect();
                let forbidden =
                    confinement.forbidden.iter().filter_map(|&rule| head_of(Some(rule))).collect();
                vec![Condition::Within { subject, allowed, forbidden }]
            }
        };
        for condition in new {
            builder.condition(condition);
        }
    }
}

/// The alternatives of `set`, with the largest `sets` within it named and not spelt out again.
fn factored(set: &Alternatives, sets: &IndexMap<&Alternatives, Nonterminal>) -> Vec<Symbol> {
    let within = Vec::from_iter(
        sets.iter().filter(|(other, _)| other.len() < set.len() && other.is_subset(set)),
    );
    let (mut rest, mut named) = (set.clone(), Vec::new());
    loop {
        let gains =
            within.iter().map(|&(other, &head)| (other.intersection(&rest).count(), other, head));
        let Some((2.., other, head)) = gains.max_by_key(|&(gain, ..)| gain) else { break };
        named.push(head.into());
        rest.retain(|symbol| !other.contains(symbol));
    }
    named.into_iter().chain(rest).collect()
}

impl ConditionRole {
    fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening_name",
            Self::Closing => "closing_name",
            Self::Key => "key",
            Self::Declaration(_) => "declaration",
            Self::Usage(_) => "usage",
            Self::Confined(_) => "confined",
        }
    }
}
