//! A grammar compiled for derivation: flat bodies, and the probability of each rule at each budget.
//!
//! The weight of an alternative is the product of three: the caller's, a natural one that reflects
//! how much variety lies behind it, and how well its lengths suit the [`SizeGoal`]. The constants
//! here shape the distribution only. No bound and no side condition depends on them.

use std::collections::VecDeque;

use super::choices::{BudgetShare, BudgetSplit, SizeGoal, flattened_odds};
use super::members::{ClassSampler, running_sums};
use super::size_hint::{SizeAnalysis, SizeHint};
use super::weights::Weights;
use crate::analysis::{Shortest, Step};
use crate::conditions::Condition;
use crate::grammar::{Class, Grammar, Nonterminal, Rule, Symbol};
use crate::ranges::{RangeSet, Terminal};

/// The weight left to a rule that would recurse past its budget.
const OVERSPENDING: f32 = 1e-6;
/// The weight of a rule whose given weight is zero. It is below any that steering makes, so the
/// rule is taken only if no other fits.
const NEVER: f32 = 1e-24;
/// Past this budget, a number or a string gives way to an alternative with structure.
const BESIDE_STRUCTURE: f32 = 5.0;
/// The odds that an optional part is left out although it could have a share of the budget.
const LEFT_OUT: f32 = 0.4;
/// The odds that a list ends although its rest could have a share.
const LAST_ITEM: f32 = 0.1;

#[derive(Debug)]
pub(super) struct SamplerTables {
    pub(super) heads: Vec<HeadTable>,
    /// Grouped by head and sorted by excess. Each head's first begins a shortest derivation.
    pub(super) alternatives: Vec<Alternative>,
    /// For each rule of the grammar that derives a word, its index in `alternatives`.
    alternative_of: Vec<Option<u32>>,
    pub(super) items: Vec<BodyItem>,
    /// For each head and [`SizeGoal`], the running sums of its alternatives' weights.
    sums: Vec<f32>,
    pub(super) members: Vec<ClassSampler>,
    /// For a grammar over tokens, the length of each class that some text spells.
    pub(super) widths: Vec<Option<u64>>,
    /// One for each `Declared` condition.
    pub(super) names: Vec<DeclarationRules>,
    /// Whether the weights are probabilities that decide the length by themselves.
    pub(super) is_fitted: bool,
}

/// The alternative of each head that leads to a declaration, and to a usage.
#[derive(Debug)]
pub(super) struct DeclarationRules {
    pub(super) condition: usize,
    pub(super) to_declare: Vec<Option<u32>>,
    pub(super) to_use: Vec<Option<u32>>,
    /// For a left-recursive list that can hold a declaration, the alternative that adds an item.
    pub(super) to_make_room: Vec<Option<u32>>,
}

/// A nonterminal: where its alternatives and their weights are, and how long its words can be.
#[derive(Clone, Copy, Debug)]
pub(super) struct HeadTable {
    pub(super) first: u32,
    pub(super) count: u32,
    sums: u32,
    /// The distance between its rows of sums, or 0 if one row serves every goal.
    stride: u32,
    /// The length of its shortest word, which saturates.
    pub(super) length: u64,
    pub(super) max_growth: u64,
    pub(super) is_spacing: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Alternative {
    /// How much longer its shortest word is than that of its head. It saturates.
    pub(super) excess: u32,
    /// Where its body begins in the items.
    pub(super) body: u32,
    pub(super) rule: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum BodyItem {
    /// The only member of a class.
    Terminal(Terminal, Class),
    Class(Class),
    Nonterminal(Nonterminal, BudgetShare),
    End,
}

impl SamplerTables {
    /// `usable` is the terminals that may be drawn, if not all may.
    pub(super) fn new(
        grammar: &Grammar,
        widths: Vec<Option<u64>>,
        usable: Option<&RangeSet>,
        weights: Option<&Weights>,
    ) -> Self {
        let shortest = grammar.shortest_by(widths.clone());
        let sizes = SizeAnalysis::new(grammar, &shortest);
        let members = (0..).map(Class::new).zip(grammar.classes()).map(|(class, set)| {
            let set = usable.map(|usable| set.intersection(usable)).filter(|set| !set.is_empty());
            let set = set.as_ref().unwrap_or(grammar.class(class));
            let members = ClassSampler::new(set, grammar.terminals().kind());
            match weights {
                Some(weights) => weights.weigh(class, members),
                None => members,
            }
        });
        let mut tables = Self {
            heads: Vec::new(),
            alternatives: Vec::new(),
            alternative_of: vec![None; grammar.rules().len()],
            items: vec![BodyItem::End],
            sums: Vec::new(),
            members: members.collect(),
            widths,
            names: Vec::new(),
            is_fitted: weights.is_some_and(Weights::is_fitted),
        };
        for head in grammar.nonterminals() {
            tables.add_head(grammar, head, &shortest, &sizes, weights);
        }
        for (index, condition) in grammar.conditions().iter().enumerate() {
            if let Condition::Declared { declaration, usage } = *condition {
                tables.names.push(tables.declaration_rules(grammar, index, declaration, usage));
            }
        }
        tables
    }

    /// The length of a class of tokens in a usable rule.
    pub(super) fn width(&self, class: Class) -> u64 {
        self.widths[class.index()].expect("some text spells it")
    }

    /// A body without symbols.
    pub(super) fn empty_body(&self) -> u32 {
        0
    }

    /// Whether the grammar's rule with this number derives a word.
    pub(super) fn is_usable(&self, rule: usize) -> bool {
        self.alternative_of[rule].is_some()
    }

    /// The alternative for a usable rule of the grammar.
    pub(super) fn alternative(&self, rule: usize) -> Alternative {
        self.alternatives[self.alternative_of[rule].expect("the rule derives a word") as usize]
    }

    pub(super) fn excess_of(&self, steps: &[Step]) -> u64 {
        steps.iter().map(|step| u64::from(self.alternative(step.rule).excess)).sum()
    }

    /// The running sums for the first `count` alternatives of `head`.
    #[inline]
    pub(super) fn sums(&self, head: &HeadTable, goal: SizeGoal, count: usize) -> &[f32] {
        &self.sums[head.sums as usize + head.stride as usize * goal.index()..][..count]
    }

    fn add_head(
        &mut self,
        grammar: &Grammar,
        head: Nonterminal,
        shortest: &Shortest,
        sizes: &SizeAnalysis,
        weights: Option<&Weights>,
    ) {
        let numbered = grammar.rule_numbers(head).zip(grammar.rules_of(head));
        let mut rules: Vec<(usize, &Rule, u64)> = numbered
            .filter_map(|(number, rule)| Some((number, rule, shortest.excess(rule)?)))
            .collect();
        let is_shortest = |rule| shortest.rule(head).is_some_and(|best| std::ptr::eq(best, rule));
        rules.sort_by_key(|&(_, rule, excess)| (excess, !is_shortest(rule)));

        debug_assert!(rules.first().is_none_or(|&(_, rule, _)| is_shortest(rule)));
        let is_steered = !self.is_fitted
            && rules.len() > 1
            && (sizes.is_spacing[head.index()] || !sizes.hint[head.index()].is_zero());
        self.heads.push(HeadTable {
            first: self.alternatives.len() as u32,
            count: rules.len() as u32,
            sums: self.sums.len() as u32,
            stride: if is_steered { rules.len() as u32 } else { 0 },
            length: shortest.length(head).unwrap_or(u64::MAX),
            max_growth: sizes.max_growth[head.index()],
            is_spacing: sizes.is_spacing[head.index()],
        });

        // A bounded repetition is a chain of optional parts. With these weights, each count of
        // a short one is as likely.
        let counts = !is_steered && rules.first().is_some_and(|(_, rule, _)| rule.body.is_empty());
        // A rule such as `s → s s` may add nothing, but has a point only if both halves can.
        let least_step =
            rules.iter().map(|r| r.2.min(1 << 20)).find(|&excess| excess > 0).unwrap_or(1);
        let candidates = Vec::from_iter(rules.iter().map(|&(number, rule, excess)| RuleWeight {
            excess: if excess == 0 && sizes.branches(rule) { 2 * least_step } else { excess }
                as f32,
            max_growth: sizes.max_growth_of(rule) as f32,
            hint: sizes.hint_of(rule),
            may_overspend: !sizes.is_recursive(rule) && !sizes.is_spacing[head.index()],
            natural: match weights.is_some_and(|weights| weights.has_rules_of(head)) {
                true => 1.0,
                false if counts => sizes.max_growth_of(rule).min(1 << 20) as f32 + 1.0,
                false => sizes.weight_of(rule),
            },
            given: weights.map_or(1.0, |weights| weights.relative(head, number)).max(NEVER),
        }));
        let greatest_growth =
            candidates.iter().map(|candidate| candidate.max_growth).fold(0.0, f32::max);
        let has_structure = candidates.iter().any(|candidate| candidate.hint.has_structure());
        let most_plain = if has_structure { BESIDE_STRUCTURE } else { f32::MAX };
        for goal in SizeGoal::all().take(if is_steered { usize::MAX } else { 1 }) {
            self.sums.extend(running_sums(
                candidates.iter().map(|c| c.weight(goal, greatest_growth, most_plain)),
            ));
        }

        for (number, rule, excess) in rules {
            self.alternative_of[number] = Some(self.alternatives.len() as u32);
            let (excess, body) = (excess.min(u32::MAX.into()) as u32, self.items.len() as u32);
            self.alternatives.push(Alternative { excess, body, rule: number as u32 });
            self.add_body(grammar, rule, sizes);
        }
    }

    /// Appends the items of `rule`, each with its way to a share of the budget.
    fn add_body(&mut self, grammar: &Grammar, rule: &Rule, sizes: &SizeAnalysis) {
        let (begin, core) = (self.items.len(), sizes.core(rule));
        // With a core, the other symbols are optional operators around it, such as `( "+" term )*`.
        let is_list = rule.nonterminals().any(|child| sizes.is_tail(rule, child.into()));
        let odds = match core {
            _ if is_list => LAST_ITEM,
            Some(Symbol::Nonterminal(_)) => sizes.weight_of(rule),
            _ => LEFT_OUT,
        };
        let (mut rest, mut is_rest_optional) = (SizeHint::default(), true);
        for &symbol in rule.body.iter().rev() {
            let own = sizes.hint_in(rule, symbol);
            let item = match symbol {
                Symbol::Class(class) => match grammar.class(class).as_single() {
                    Some(terminal) => BodyItem::Terminal(terminal, class),
                    None => BodyItem::Class(class),
                },
                Symbol::Nonterminal(n) if sizes.is_gap(rule, n) => {
                    BodyItem::Nonterminal(n, BudgetShare::Gap)
                }
                Symbol::Nonterminal(n) if own.is_zero() => {
                    BodyItem::Nonterminal(n, BudgetShare::Nothing)
                }
                Symbol::Nonterminal(n) if rest.is_zero() => {
                    BodyItem::Nonterminal(n, BudgetShare::All)
                }
                Symbol::Nonterminal(n) => {
                    // Structure never leaves its share to a plain loop.
                    let yields =
                        |from: SizeHint, to: SizeHint| to.has_structure() || !from.has_structure();
                    let odds_if = |holds| if holds { odds } else { 0.0 };
                    let none = odds_if(sizes.is_nullable(symbol) && yields(own, rest));
                    let all = odds_if(is_rest_optional && yields(rest, own));
                    BodyItem::Nonterminal(
                        n,
                        BudgetShare::Part(BudgetSplit { own, rest, none, all }),
                    )
                }
            };
            self.items.push(item);
            is_rest_optional &= own.is_zero() || sizes.is_nullable(symbol);
            rest = [rest, own].into_iter().sum();
        }
        self.items[begin..].reverse();
        self.items.push(BodyItem::End);
    }

    fn declaration_rules(
        &self,
        grammar: &Grammar,
        condition: usize,
        declaration: Nonterminal,
        usage: Nonterminal,
    ) -> DeclarationRules {
        let [to_declare, to_use] =
            [declaration, usage].map(|target| self.rules_towards(grammar, target));
        let longer = |head: Nonterminal| {
            let is_left_recursive = |&rule: &usize| grammar.rules()[rule].begins_with_head();
            to_declare[head.index()]
                .and(self.alternative_of[grammar.rule_numbers(head).find(is_left_recursive)?])
        };
        // A head that reaches the target by every rule needs no guidance.
        let guided = |ways: &[Option<u32>], target| {
            let reaches = |n: Nonterminal| n == target || ways[n.index()].is_some();
            let can_avoid =
                |head| grammar.rules_of(head).iter().any(|r| !r.nonterminals().any(reaches));
            grammar
                .nonterminals()
                .map(|head| ways[head.index()].filter(|_| can_avoid(head)))
                .collect()
        };
        let to_make_room = grammar.nonterminals().map(longer).collect();
        DeclarationRules {
            condition,
            to_declare: guided(&to_declare, declaration),
            to_use: guided(&to_use, usage),
            to_make_room,
        }
    }

    /// For each head, the alternative that reaches `target` in fewest steps.
    fn rules_towards(&self, grammar: &Grammar, target: Nonterminal) -> Vec<Option<u32>> {
        let mut users = vec![Vec::new(); self.heads.len()];
        for (rule, alternative) in grammar.rules().iter().zip(&self.alternative_of) {
            for child in rule.nonterminals() {
                users[child.index()].extend(alternative.map(|way| (rule.head, way)));
            }
        }
        let (mut ways, mut agenda) = (vec![None; self.heads.len()], VecDeque::from([target]));
        while let Some(next) = agenda.pop_front() {
            for &(head, way) in &users[next.index()] {
                if head != target && ways[head.index()].is_none() {
                    ways[head.index()] = Some(way);
                    agenda.push_back(head);
                }
            }
        }
        ways
    }
}

/// What decides the weight of one alternative.
struct RuleWeight {
    excess: f32,
    max_growth: f32,
    hint: SizeHint,
    /// Whether it may be taken at times although it is longer than the budget.
    may_overspend: bool,
    /// Its weight from the shape of the grammar.
    natural: f32,
    /// Its weight from the caller.
    given: f32,
}

impl RuleWeight {
    /// Its weight for `goal`. `greatest_growth` is the most that any of the head's alternatives can
    /// grow, and `most_plain` bounds the budget that suits a plain loop.
    fn weight(&self, goal: SizeGoal, greatest_growth: f32, most_plain: f32) -> f32 {
        let bits = match goal {
            SizeGoal::Growth if self.max_growth == 0.0 && greatest_growth > 0.0 => {
                return self.given / 16.0;
            }
            SizeGoal::Any | SizeGoal::Growth => return self.given * self.natural,
            SizeGoal::Budget(bits) => bits,
        };
        let (least, most) = (((1 << bits) / 2) as f32, ((1 << bits) - 1) as f32);
        let fit = if self.excess > most && bits < SizeGoal::MAX_BITS {
            if self.may_overspend { (most + 2.0) / (self.excess + 2.0) } else { OVERSPENDING }
        } else if self.hint.has_structure() {
            1.0
        } else {
            // What it must leave unspent counts more than what it can spend only by stretching.
            let surplus = (least - self.excess).clamp(0.0, greatest_growth) + 1.0;
            let reach = ((self.max_growth + 1.0) / surplus).min(1.0);
            let likeness = ((2.0 * (self.hint.fixed + 1.0)).min(most_plain) / surplus).min(1.0);
            reach * likeness * likeness
        };
        self.given * flattened_odds(self.natural, least) * fit
    }
}
