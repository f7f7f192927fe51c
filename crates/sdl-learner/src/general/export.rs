//! What was learned on top of a given grammar, as an edit of that grammar.
//!
//! A member that every slot of a nonterminal has gained becomes an alternative of it, and one that
//! all have lost is deleted. A slot that still differs from its symbol is written out. So each name
//! stays, and each rule that nothing was learned about stays as it was.

use std::collections::BTreeSet;

use cfg_core::{Body, Grammar, GrammarBuilder, Nonterminal, Operator, RangeSet, Symbol, Terminals};
use indexmap::IndexMap;

use super::ids::{Member, RuleId, SlotId};
use super::import::GivenGrammar;
use super::rules::SlotGrammar;

type Members = BTreeSet<Member>;

/// The changed grammar while it is being written.
struct Exporter<'a> {
    source: &'a GivenGrammar<'a>,
    rules: &'a SlotGrammar,
    /// The members that each nonterminal now has, other than through a unit production.
    own: IndexMap<Symbol, Members>,
    builder: GrammarBuilder,
    /// The rules that need a name, in the order in which they were met.
    heads: IndexMap<RuleId, Nonterminal>,
}

impl GivenGrammar<'_> {
    /// The given grammar over `terminals`, changed to have the language of `rules`.
    pub(super) fn export(&self, rules: &SlotGrammar, terminals: Terminals) -> Grammar {
        let symbols = self.grammar.nonterminals().map(Symbol::from);
        let own =
            symbols.map(|symbol| (symbol, Members::from_iter(self.own_members(symbol, rules))));
        let builder = GrammarBuilder::new(terminals);
        let mut exporter =
            Exporter { source: self, rules, own: own.collect(), builder, heads: IndexMap::new() };
        exporter.promote();
        exporter.write()
    }
}

impl Exporter<'_> {
    /// Moves what all slots of a nonterminal agree on into it, from the narrowest one up.
    fn promote(&mut self) {
        let (source, rules) = (self.source, self.rules);
        let live = rules.live_slots();
        let mut symbols = Vec::from_iter(self.own.keys().copied());
        symbols.sort_by_cached_key(|&symbol| {
            (self.members(symbol).len(), source.closure(symbol).len())
        });
        for symbol in symbols {
            let mut slots = source.slots_with(symbol);
            slots.retain(|slot| live.contains(slot));
            let Some(&first) = slots.first() else { continue };
            let said = Vec::from_iter(slots.iter().map(|slot| self.members(source.symbols[slot])));
            let is_gained = |member: &Member| {
                slots.iter().all(|&slot| rules[slot].takes(*member))
                    && said.iter().any(|set| !set.contains(member))
            };
            self.own[&symbol].extend(rules[first].members().filter(is_gained));
            self.own[&symbol].retain(|&member| slots.iter().any(|&slot| rules[slot].takes(member)));
        }
    }

    fn members(&self, symbol: Symbol) -> Members {
        let own = |symbol: Symbol| match self.own.get(&symbol) {
            Some(own) => Vec::from_iter(own.iter().copied()),
            None => self.source.own_members(symbol, self.rules),
        };
        self.source.closure(symbol).into_iter().flat_map(own).collect()
    }

    /// The symbol that `slot` was made for, if that still says what it takes.
    fn unchanged(&self, slot: SlotId) -> Option<Symbol> {
        let symbol = *self.source.symbols.get(&slot)?;
        self.rules[slot].members().eq(self.members(symbol)).then_some(symbol)
    }

    /// The operator of `head`, unless a repetition has gained or lost a way to go on.
    fn operator(&self, head: Nonterminal) -> Option<Operator> {
        let (source, symbol) = (self.source, head.into());
        let operator = source.grammar.operator(head)?;
        let goes_on = |rule: &RuleId| {
            let tail = self.rules[*rule].slots.last().and_then(|&slot| self.unchanged(slot));
            tail.is_some_and(|tail| tail == symbol || self.is_star(tail))
        };
        let is_intact = self.own[&symbol]
            == Members::from_iter(source.own_members(symbol, self.rules))
            && source
                .productions(symbol)
                .filter_map(|number| source.rules.get(&number))
                .all(goes_on);
        match operator {
            Operator::Star | Operator::Plus => is_intact.then_some(operator),
            _ if self.own[&symbol].contains(&Member::EMPTY) => Some(Operator::Optional),
            _ => Some(Operator::Group),
        }
    }

    fn is_star(&self, symbol: Symbol) -> bool {
        symbol.as_nonterminal().and_then(|head| self.operator(head)) == Some(Operator::Star)
    }

    fn write(mut self) -> Grammar {
        let grammar = self.source.grammar;
        let named =
            Vec::from_iter(grammar.nonterminals().filter(|&head| self.operator(head).is_none()));
        let copies =
            Vec::from_iter(named.iter().map(|&head| self.builder.nonterminal(grammar.name(head))));
        for (&head, &copy) in named.iter().zip(&copies) {
            for body in self.alternatives(head) {
                self.builder.add(copy, body);
            }
        }
        let whole = self.slot(SlotId::START);
        let start =
            whole.as_nonterminal().filter(|start| copies.contains(start)).unwrap_or_else(|| {
                let start = self.builder.fresh("start");
                self.builder.add(start, [whole]);
                start
            });
        let mut next = 0;
        while let Some((&rule, &head)) = self.heads.get_index(next) {
            let body = self.body(rule);
            self.builder.add(head, body);
            next += 1;
        }
        let copy = |head| named.iter().position(|&other| other == head).map(|at| copies[at]);
        for condition in
            grammar.conditions().iter().filter_map(|condition| condition.translate(copy))
        {
            self.builder.condition(condition);
        }
        self.builder.build(start).expect("every symbol is this builder's").trim()
    }

    /// The productions of `head` that are left, and then its new ones.
    fn alternatives(&mut self, head: Nonterminal) -> Vec<Body> {
        let (source, rules, symbol) = (self.source, self.rules, head.into());
        let (mut bodies, has_empty) = (Vec::new(), self.own[&symbol].contains(&Member::EMPTY));
        let mut new = &self.own[&symbol] - &Members::from_iter(source.own_members(symbol, rules));
        for number in source.productions(symbol) {
            match (source.unit(number), source.rules.get(&number)) {
                (Some(class @ Symbol::Class(_)), _) => {
                    let unit = source.own_members(class, rules).into_iter();
                    let mut kept = Members::from_iter(
                        unit.filter(|member| self.own[&symbol].contains(member)),
                    );
                    // New letters join a class, and new literals stand apart.
                    if kept.len() > 1 {
                        kept.extend(new.extract_if(.., |&member| rules.as_token(member).is_some()));
                    }
                    bodies.extend(self.spell_out(kept));
                }
                (Some(unit), _) => bodies.push(Body::from_elem(self.symbol(unit), 1)),
                (_, Some(&rule)) if self.own[&symbol].contains(&rules.member_of(rule)) => {
                    bodies.push(self.body(rule))
                }
                (_, None) if has_empty => bodies.push(Body::new()),
                _ => {}
            }
        }
        bodies.extend(self.spell_out(new));
        bodies
    }

    fn body(&mut self, rule: RuleId) -> Body {
        self.rules[rule].slots.iter().map(|&slot| self.slot(slot)).collect()
    }

    fn slot(&mut self, slot: SlotId) -> Symbol {
        if let Some(symbol) = self.unchanged(slot) {
            return self.symbol(symbol);
        }
        let (covering, mut rest) = self.cover(slot);
        let is_optional = rest.remove(&Member::EMPTY);
        let mut bodies = Vec::from_iter(
            covering.into_iter().map(|symbol| Body::from_elem(self.symbol(symbol), 1)),
        );
        bodies.extend(self.spell_out(rest));
        match &bodies[..] {
            _ if is_optional => self.builder.optional(bodies),
            [only] if only.len() == 1 => only[0],
            _ => self.builder.group(bodies),
        }
    }

    /// The largest symbols that `slot` takes all of, and its members that are in none of them.
    fn cover(&self, slot: SlotId) -> (Vec<Symbol>, Members) {
        let all = Members::from_iter(self.rules[slot].members());
        let grammar = self.source.grammar;
        let conditioned =
            Vec::from_iter(grammar.conditions().iter().flat_map(|c| c.nonterminals()));
        let named = grammar
            .nonterminals()
            .filter(|head| self.operator(*head).is_none() && !conditioned.contains(head));
        let own = self.source.symbols.get(&slot).copied();
        let mut fitting = Vec::from_iter(
            own.into_iter().chain(named.map(Symbol::from)).map(|s| (s, self.members(s))),
        );
        let is_token = |members: &Members| {
            members.len() == 1 && members.iter().all(|&m| self.rules.as_rule(m).is_none())
        };
        fitting.retain(|(symbol, members)| {
            members.is_subset(&all) && (Some(*symbol) == own || !is_token(members))
        });
        fitting.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
        let mut rest = all;
        fitting.retain(|(_, members)| {
            let is_needed = !members.is_disjoint(&rest);
            rest = &rest - members;
            is_needed
        });
        (fitting.into_iter().map(|(symbol, _)| symbol).collect(), rest)
    }

    /// One alternative for the tokens among `members`, and one for each other member.
    fn spell_out(&mut self, members: Members) -> Vec<Body> {
        let (rules, mut bodies) = (self.rules, Vec::new());
        let tokens = members.iter().filter_map(|&member| rules.as_token(member));
        let class =
            tokens.fold(RangeSet::new(), |set, t| set.union(&self.source.classes[t as usize]));
        bodies.extend((!class.is_empty()).then(|| Body::from_elem(self.builder.class(class), 1)));
        for rule in members.iter().filter_map(|&member| rules.as_rule(member)) {
            // A rule can stand in place if writing it leads to no other, and so never back to
            // itself.
            let is_flat = |&slot: &SlotId| {
                let (covering, rest) = self.cover(slot);
                covering
                    .iter()
                    .filter_map(|symbol| symbol.as_nonterminal())
                    .all(|head| self.operator(head).is_none())
                    && rest.iter().all(|&member| rules.as_rule(member).is_none())
            };
            bodies.push(match rules[rule].slots.iter().all(is_flat) {
                true => self.body(rule),
                false => {
                    let head =
                        *self.heads.entry(rule).or_insert_with(|| self.builder.fresh("added"));
                    Body::from_elem(head.into(), 1)
                }
            });
        }
        bodies.extend(members.contains(&Member::EMPTY).then(Body::new));
        bodies
    }

    /// The copy of a symbol of the given grammar.
    fn symbol(&mut self, symbol: Symbol) -> Symbol {
        let grammar = self.source.grammar;
        let head = match symbol {
            Symbol::Class(class) => return self.builder.class(grammar.class(class).clone()),
            Symbol::Nonterminal(head) => head,
        };
        match self.operator(head) {
            None => self.builder.nonterminal(grammar.name(head)).into(),
            Some(operator @ (Operator::Star | Operator::Plus)) => {
                let (source, rules) = (self.source, self.rules);
                let mut bodies = Vec::new();
                for rule in
                    source.productions(symbol).filter_map(|number| source.rules.get(&number))
                {
                    let operand =
                        rules[*rule].slots.split_last().map_or(&[][..], |(_, operand)| operand);
                    bodies.push(operand.iter().map(|&slot| self.slot(slot)).collect());
                }
                self.builder.apply(operator, bodies)
            }
            Some(operator) => {
                let mut bodies = self.alternatives(head);
                bodies.retain(|body| !body.is_empty());
                self.builder.apply(operator, bodies)
            }
        }
    }
}
