//! Which parts of a grammar should take up a sample's length.
//!
//! Any loop can fill a sample, but a sample that is one long string, or mostly white space, tests
//! little. So nonterminals are ranked by the shape of their recursion. Structure, which is nested
//! recursion or a loop over loops, takes as much length as there is. A plain loop, such as a
//! name, takes a few items. Spacing and small finite parts are given none.

use std::iter::Sum;

use crate::analysis::Shortest;
use crate::grammar::{Grammar, Nonterminal, Operator, Rule, Symbol};
use crate::ranges::RangeSet;
use crate::terminals::TerminalKind;

/// A finite part whose words differ in length by no more than this is not worth steering.
const SMALL_GROWTH: u64 = 8;
/// How many items a plain loop usually takes.
const LOOP_ITEMS: f32 = 3.0;
/// The most characters that begin the comments in one kind of spacing, as `#`, `/` and `-` do.
const COMMENT_MARKS: u64 = 3;
/// A class counts as this many alternatives at most.
const MAX_VARIETY: u64 = 64;

/// How much length beyond its shortest word a part asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct SizeHint {
    /// What its plain loops and finite parts usually take.
    pub(super) fixed: f32,
    /// How many of its symbols are structure, each of which can take any length.
    pub(super) structures: f32,
}

impl SizeHint {
    pub(super) const STRUCTURE: Self = Self { fixed: 0.0, structures: 1.0 };

    pub(super) fn is_zero(self) -> bool {
        self == Self::default()
    }

    pub(super) fn has_structure(self) -> bool {
        self.structures > 0.0
    }

    /// Its claim on `budget`, in terminals.
    pub(super) fn claim(self, budget: f32) -> f32 {
        self.fixed + self.structures * budget.max(SMALL_GROWTH as f32)
    }
}

impl Sum for SizeHint {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            fixed: sum.fixed + part.fixed,
            structures: sum.structures + part.structures,
        })
    }
}

/// What is known of each nonterminal, by number.
pub(super) struct SizeAnalysis<'a> {
    grammar: &'a Grammar,
    shortest: &'a Shortest<'a>,
    component: Vec<usize>,
    pub(super) is_spacing: Vec<bool>,
    pub(super) hint: Vec<SizeHint>,
    /// How much longer than the shortest its words can be, without spacing. It saturates.
    pub(super) max_growth: Vec<u64>,
    /// How many alternatives it has once those that are one other symbol are written out.
    variety: Vec<f32>,
}

impl<'a> SizeAnalysis<'a> {
    pub(super) fn new(grammar: &'a Grammar, shortest: &'a Shortest<'a>) -> Self {
        let count = grammar.nonterminals().len();
        let mut sizes = Self {
            grammar,
            shortest,
            component: grammar.component_numbers(|n| grammar.successors(n)),
            is_spacing: spacing(grammar),
            hint: vec![SizeHint::default(); count],
            max_growth: vec![0; count],
            variety: vec![1.0; count],
        };
        sizes.rank();
        // If only spacing can make a sentence longer, it is no longer incidental.
        if sizes.max_growth[grammar.start().index()] == 0 && sizes.is_spacing.contains(&true) {
            sizes.is_spacing.fill(false);
            sizes.rank();
        }
        sizes.count_variety();
        sizes
    }

    /// The rules of `head` that derive a word, each with its excess over the shortest.
    pub(super) fn rules_of(&self, head: Nonterminal) -> impl Iterator<Item = (&'a Rule, u64)> {
        let shortest = self.shortest;
        self.grammar.rules_of(head).iter().filter_map(|rule| Some((rule, shortest.excess(rule)?)))
    }

    pub(super) fn is_recursive(&self, rule: &Rule) -> bool {
        rule.nonterminals().any(|child| self.leads_back(rule, child))
    }

    /// Whether `rule` is nullable and leads back to its head twice or more, as `s → s s` may.
    pub(super) fn branches(&self, rule: &Rule) -> bool {
        rule.nonterminals().filter(|&child| self.leads_back(rule, child)).count() > 1
            && self.shortest.length_of(&rule.body) == Some(0)
    }

    pub(super) fn is_nullable(&self, symbol: Symbol) -> bool {
        self.shortest.length_of(&[symbol]) == Some(0)
    }

    /// Whether `child` is spacing in a rule that is not.
    pub(super) fn is_gap(&self, rule: &Rule, child: Nonterminal) -> bool {
        self.is_spacing[child.index()] && !self.is_spacing[rule.head.index()]
    }

    /// The hint of a symbol as part of `rule`.
    pub(super) fn hint_in(&self, rule: &Rule, symbol: Symbol) -> SizeHint {
        match symbol.as_nonterminal() {
            Some(child) if self.is_gap(rule, child) => SizeHint::default(),
            // The rest of a list is longer than one item of it.
            Some(child)
                if self.is_tail(rule, symbol)
                    && (self.leads_back(rule, child)
                        || self.hint[child.index()].has_structure()) =>
            {
                SizeHint { fixed: 0.0, structures: 2.0 }
            }
            Some(child) if self.leads_back(rule, child) => SizeHint::STRUCTURE,
            Some(child) => self.hint[child.index()],
            None => SizeHint::default(),
        }
    }

    pub(super) fn hint_of(&self, rule: &Rule) -> SizeHint {
        rule.body.iter().map(|&symbol| self.hint_in(rule, symbol)).sum()
    }

    /// How much longer than its shortest a word of `rule` can be.
    pub(super) fn max_growth_of(&self, rule: &Rule) -> u64 {
        let children = rule.nonterminals().filter(|&child| !self.is_gap(rule, child));
        children.map(|child| self.max_growth[child.index()]).fold(0, u64::saturating_add)
    }

    /// Whether `symbol` is the rest of a list of which `rule` gives one item.
    pub(super) fn is_tail(&self, rule: &Rule, symbol: Symbol) -> bool {
        match self.grammar.operator(rule.head) {
            Some(Operator::Plus) => rule.body.last() == Some(&symbol),
            _ => {
                symbol == rule.head.into()
                    && rule.body.iter().filter(|&&s| s == symbol).count() == 1
            }
        }
    }

    /// The one symbol of `rule` that is not nullable, or its only symbol.
    pub(super) fn core(&self, rule: &Rule) -> Option<Symbol> {
        let mut non_nullable =
            rule.body.iter().filter(|&&s| rule.body.len() == 1 || !self.is_nullable(s));
        non_nullable.next().copied().filter(|_| non_nullable.next().is_none())
    }

    /// The weight of `rule` among its head's. If each alternative had the same, the bottom of a
    /// chain of precedence levels would hardly be reached. If each had the weight of all that it
    /// stands for, a list of keywords would drown its neighbours. This is halfway between.
    pub(super) fn weight_of(&self, rule: &Rule) -> f32 {
        self.variety_of(rule).sqrt()
    }

    fn variety_of(&self, rule: &Rule) -> f32 {
        match self.core(rule) {
            Some(Symbol::Nonterminal(core)) => self.variety[core.index()],
            Some(Symbol::Class(class)) => {
                // A million characters beyond ASCII are not a million things to test.
                let is_usual =
                    |&t: &u32| t < 0x80 || self.grammar.terminals().kind() != TerminalKind::Chars;
                self.grammar
                    .class(class)
                    .iter()
                    .take(MAX_VARIETY as usize)
                    .filter(is_usual)
                    .count()
                    .max(1) as f32
            }
            None => 1.0,
        }
    }

    /// Whether `child` can derive a form with the head of `rule` in it.
    fn leads_back(&self, rule: &Rule, child: Nonterminal) -> bool {
        self.component[child.index()] == self.component[rule.head.index()]
    }

    /// Finds the hint and the greatest growth of each nonterminal, after those that it uses.
    fn rank(&mut self) {
        for component in self.grammar.components(|n| self.grammar.successors(n)) {
            let rules = Vec::from_iter(component.iter().flat_map(|&head| self.rules_of(head)));
            let (max_growth, hint) = match rules.iter().any(|(rule, _)| self.is_recursive(rule)) {
                true => (u64::MAX, self.hint_of_loop(&rules)),
                false => {
                    let reach = |&(rule, excess): &(_, u64)| {
                        excess.saturating_add(self.max_growth_of(rule))
                    };
                    let max_growth = rules.iter().map(reach).max().unwrap_or(0);
                    (max_growth, self.hint_of_choice(&rules, max_growth))
                }
            };
            for head in component {
                (self.max_growth[head.index()], self.hint[head.index()]) = (max_growth, hint);
            }
        }
    }

    /// The hint for the `rules` of a recursive component: that of a plain loop if they recurse only
    /// at one end and over items of bounded length, and else that of structure.
    fn hint_of_loop(&self, rules: &[(&Rule, u64)]) -> SizeHint {
        let (mut item, mut steps) = (0.0, 0.0);
        for &(rule, excess) in rules {
            let inner = |s: &Symbol| s.as_nonterminal().is_some_and(|n| self.leads_back(rule, n));
            let ends = [rule.body.first(), rule.body.last()];
            let is_linear = match rule.body.iter().filter(|s| inner(s)).count() {
                0 => true,
                1 => ends.into_iter().flatten().any(inner),
                _ => false,
            };
            let is_endless = |n: Nonterminal| {
                !self.leads_back(rule, n)
                    && !self.is_gap(rule, n)
                    && self.max_growth[n.index()] == u64::MAX
            };
            if !is_linear || rule.nonterminals().any(is_endless) {
                return SizeHint::STRUCTURE;
            } else if self.is_recursive(rule) {
                (item, steps) = (item + excess.max(1) as f32, steps + 1.0);
            }
        }
        SizeHint { fixed: LOOP_ITEMS * item / steps, structures: 0.0 }
    }

    /// The hint for the `rules` of a nonterminal that is not recursive.
    fn hint_of_choice(&self, rules: &[(&Rule, u64)], max_growth: u64) -> SizeHint {
        if max_growth <= SMALL_GROWTH {
            return SizeHint::default();
        } else if rules.iter().any(|(rule, _)| self.hint_of(rule).has_structure()) {
            return SizeHint::STRUCTURE;
        }
        let usual = rules.iter().map(|&(rule, excess)| excess as f32 + self.hint_of(rule).fixed);
        let most = if max_growth == u64::MAX { f32::from(u16::MAX) } else { SMALL_GROWTH as f32 };
        SizeHint { fixed: usual.fold(1.0, f32::max).min(most), structures: 0.0 }
    }

    fn count_variety(&mut self) {
        let cores =
            |head| self.rules_of(head).filter_map(|(rule, _)| self.core(rule)?.as_nonterminal());
        for component in self.grammar.components(cores) {
            let rules = component.iter().flat_map(|&head| self.rules_of(head));
            let variety = rules.map(|(rule, _)| self.variety_of(rule)).sum::<f32>();
            // Shared alternatives are counted once for each way to them, which can be very many.
            let variety = variety.clamp(1.0, (MAX_VARIETY * 4) as f32);
            component.iter().for_each(|head| self.variety[head.index()] = variety);
        }
    }
}

/// Whether each nonterminal is spacing: white space alone, or a choice between that and comments.
///
/// A small component counts if one of its rules is white space, no other rule begins with white
/// space, and its words can begin with only a few marks beside, and with no letter or digit.
fn spacing(grammar: &Grammar) -> Vec<bool> {
    let mut is_spacing = vec![false; grammar.nonterminals().len()];
    if !matches!(grammar.terminals().kind(), TerminalKind::Chars | TerminalKind::Bytes) {
        return is_spacing;
    }
    // Unicode has 25 white space characters, so a class with a few more is something else.
    let is_white = |c: u32| char::from_u32(c).is_some_and(|c| c.is_whitespace() || c == '\u{FEFF}');
    let marks = |set: &RangeSet| match set.len() {
        0..=32 => set.iter().filter(|&c| !is_white(c)).count() as u64,
        _ => u64::MAX,
    };
    let is_blank_class = Vec::from_iter(grammar.classes().map(|set| marks(set) == 0));
    if !is_blank_class.contains(&true) {
        return is_spacing;
    }
    let first = grammar.first();
    for component in grammar.components(|n| grammar.successors(n)) {
        // A component is taken to be spacing until its own rules say otherwise.
        component.iter().for_each(|n| is_spacing[n.index()] = true);
        let is_blank = |symbol: &Symbol| match *symbol {
            Symbol::Class(class) => is_blank_class[class.index()],
            Symbol::Nonterminal(n) => is_spacing[n.index()],
        };
        let rules = || component.iter().flat_map(|&n| grammar.rules_of(n));
        let is_pure = |rule: &Rule| rule.body.iter().all(is_blank);
        let is_outside = |s: &Symbol| s.as_nonterminal().is_none_or(|n| !component.contains(&n));
        let verdict = component.len() <= 8
            && rules().any(|rule| is_pure(rule) && rule.body.iter().any(is_outside))
            && rules().all(|rule| is_pure(rule) || !rule.body.first().is_some_and(is_blank))
            && component.iter().all(|n| marks(&first[n.index()]) <= COMMENT_MARKS)
            && component.iter().all(|n| first[n.index()].iter().all(|c| !is_alphanumeric(c)));
        component.iter().for_each(|n| is_spacing[n.index()] = verdict);
    }
    is_spacing
}

pub(super) fn is_alphanumeric(terminal: u32) -> bool {
    u8::try_from(terminal).is_ok_and(|byte| byte.is_ascii_alphanumeric())
}
