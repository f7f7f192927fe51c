//! A grammar compiled for Earley's algorithm: dotted rules, lookahead and predictions.

use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

use super::order::TreeOrder;
use crate::constraints::SetConstraints;
use crate::grammar::{Class, Grammar, Nonterminal, Symbol};
use crate::ids::{RuleId, id};
use crate::parse::alphabet::{Alphabet, accepted_classes};
use crate::parse::bits;
use crate::ranges::{RangeSet, Terminal};

/// A set of lookaheads. Columns past its width share bits, which only weakens a filter.
pub(super) type Lookahead = u128;

/// The bits in a [`Lookahead`].
const LOOKAHEADS: usize = Lookahead::BITS as usize;

id! {
    /// A [`Slot`]. The first have the numbers of the nonterminals, whose finished rules they are.
    pub(in crate::parse) struct SlotId
}

impl SlotId {
    /// The slot that all finished rules of `head` share.
    #[inline]
    pub(super) fn finished(head: Nonterminal) -> Self {
        Self::new(head.index())
    }

    /// The head of a [finished](EarleyTables::is_finished) slot.
    #[inline]
    pub(super) fn head(self) -> Nonterminal {
        Nonterminal::new(self.index())
    }
}

/// A dotted rule.
#[derive(Clone, Copy, Debug)]
pub(in crate::parse) struct Slot {
    /// What can come next, in this rule or after it.
    pub(super) viable: Lookahead,
    /// What can begin the symbol after the dot.
    pub(super) first: Lookahead,
    pub(super) next: AfterDot,
    /// The slot past that symbol, and past the rest if it derives only the empty word.
    pub(super) target: SlotId,
}

/// What follows a dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AfterDot {
    End,
    Class(Class),
    Nonterminal(Nonterminal),
    Nullable(Nonterminal),
}

/// Where a slot stands in the grammar.
#[derive(Clone, Copy, Debug)]
pub(super) struct DottedRule {
    pub(super) head: Nonterminal,
    pub(super) rule: RuleId,
    /// How many symbols come before the dot.
    pub(super) dot: u32,
    /// The slot with the dot moved by one.
    pub(super) successor: SlotId,
}

impl DottedRule {
    /// Only the head is known of a slot that several rules share.
    fn finished(head: Nonterminal) -> Self {
        Self { head, rule: RuleId::default(), dot: 0, successor: SlotId::finished(head) }
    }
}

#[derive(Clone, Debug)]
pub(in crate::parse) struct EarleyTables {
    pub(in crate::parse) grammar: Arc<Grammar>,
    /// The grammar's classes, with the tokens that can be read as their members.
    pub(in crate::parse) classes: Vec<RangeSet>,
    pub(in crate::parse) alphabet: Alphabet,
    /// An added nonterminal, the last, with a rule `goal → A` for every other.
    pub(super) goal: Nonterminal,
    /// By nonterminal, the slot of that rule, unless it derives nothing.
    pub(super) entries: Vec<Option<SlotId>>,
    pub(in crate::parse) slots: IndexVec<SlotId, Slot>,
    pub(super) dotted_rules: IndexVec<SlotId, DottedRule>,
    /// For each nonterminal, its rules that can be empty, each with its last slot if it has any.
    pub(super) empty_rules: Vec<Vec<(RuleId, Option<SlotId>)>>,
    /// The slots that only nullable symbols precede, by head.
    pub(super) corners: Vec<Vec<SlotId>>,
    /// See [`EarleyTables::token_sets`].
    pub(super) token_sets: Vec<FixedBitSet>,
    /// The same slots as `corners`, by head and then by lookahead.
    predictions: Vec<SlotId>,
    offsets: Vec<usize>,
    lookaheads: usize,
    order: OnceLock<TreeOrder>,
}

impl EarleyTables {
    pub(super) fn new(grammar: &Grammar) -> Self {
        let classes = accepted_classes(grammar);
        let alphabet = Alphabet::new(&classes);
        let goal = grammar.nonterminals().len();
        let shortest = grammar.shortest();
        let starts: Vec<Symbol> = grammar.nonterminals().map(Symbol::from).collect();
        // Without the rules that derive nothing, every item lies on the way to some sentence.
        let rules: Vec<(usize, usize, &[Symbol])> = (grammar.rules().iter())
            .map(|rule| (rule.head.index(), &rule.body[..]))
            .chain(starts.chunks(1).map(|start| (goal, start)))
            .enumerate()
            .filter(|(_, (_, body))| shortest.length_of(body).is_some())
            .map(|(index, (head, body))| (index, head, body))
            .collect();

        let end = Slot { viable: 0, first: 0, next: AfterDot::End, target: SlotId::default() };
        let mut tables = Self {
            grammar: Arc::new(grammar.clone()),
            entries: vec![None; goal],
            order: OnceLock::new(),
            lookaheads: alphabet.columns().min(LOOKAHEADS),
            classes,
            alphabet,
            corners: Vec::new(),
            token_sets: Vec::new(),
            goal: Nonterminal::new(goal),
            slots: index_vec![end; goal + 1],
            dotted_rules: (0..=goal).map(Nonterminal::new).map(DottedRule::finished).collect(),
            empty_rules: vec![Vec::new(); goal + 1],
            predictions: Vec::new(),
            offsets: vec![0],
        };
        let mut corners = vec![Vec::new(); goal + 1];
        for (rule, head, body) in rules {
            let mut is_empty_so_far = true;
            for (dot, &symbol) in body.iter().enumerate() {
                let slot = tables.slots.next_idx();
                let next = match symbol {
                    Symbol::Class(class) => AfterDot::Class(class),
                    Symbol::Nonterminal(n) if shortest.length(n) == Some(0) => {
                        AfterDot::Nullable(n)
                    }
                    Symbol::Nonterminal(n) => AfterDot::Nonterminal(n),
                };
                let successor = if dot + 1 < body.len() { slot + 1 } else { SlotId::new(head) };
                tables.slots.push(Slot { next, target: successor, ..end });
                tables.dotted_rules.push(DottedRule {
                    head: Nonterminal::new(head),
                    rule: RuleId::new(rule),
                    dot: dot as u32,
                    successor,
                });
                match symbol {
                    Symbol::Nonterminal(n) if head == goal => {
                        tables.entries[n.index()] = Some(slot)
                    }
                    _ => corners[head].extend(is_empty_so_far.then_some(slot)),
                }
                is_empty_so_far &= matches!(next, AfterDot::Nullable(_));
            }
            if is_empty_so_far {
                let last = (!body.is_empty()).then(|| tables.slots.last_idx());
                tables.empty_rules[head].push((RuleId::new(rule), last));
            }
        }
        tables.find_first(&corners);
        tables.find_viable();
        tables.skip_empty_tails();
        corners.iter().for_each(|corners| tables.index_predictions(corners));
        Self { corners, token_sets: tables.token_sets(), ..tables }
    }

    /// Whether `slot` ends a rule.
    #[inline]
    pub(super) fn is_finished(&self, slot: SlotId) -> bool {
        slot <= SlotId::finished(self.goal)
    }

    pub(in crate::parse) fn is_nullable(&self, nonterminal: Nonterminal) -> bool {
        !self.empty_rules[nonterminal.index()].is_empty()
    }

    /// The symbols that only nullable ones precede in the rules of `head`.
    pub(in crate::parse) fn corner_symbols(
        &self,
        head: Nonterminal,
    ) -> impl Iterator<Item = Symbol> {
        self.corners[head.index()].iter().filter_map(|&slot| match self.slots[slot].next {
            AfterDot::End => None,
            AfterDot::Class(class) => Some(class.into()),
            AfterDot::Nonterminal(n) | AfterDot::Nullable(n) => Some(n.into()),
        })
    }

    pub(in crate::parse) fn order(&self) -> &TreeOrder {
        self.order.get_or_init(|| TreeOrder::new(self))
    }

    /// The bit of a terminal, or of the end of the input, in a [`Lookahead`].
    #[inline]
    pub(super) fn lookahead(&self, terminal: Option<Terminal>) -> usize {
        terminal.map_or(Alphabet::END, |terminal| fold(self.alphabet.column(terminal)))
    }

    /// Whether `class` holds `terminal`, given that it holds something with the same lookahead.
    #[inline]
    pub(super) fn confirms(&self, class: Class, terminal: Terminal) -> bool {
        self.alphabet.columns() <= LOOKAHEADS || self.classes[class.index()].contains(terminal)
    }

    #[inline]
    pub(super) fn predictions(&self, nonterminal: Nonterminal, lookahead: usize) -> &[SlotId] {
        let index = nonterminal.index() * self.lookaheads + lookahead;
        &self.predictions[self.offsets[index]..self.offsets[index + 1]]
    }

    /// Fills in [`Slot::first`].
    fn find_first(&mut self, corners: &[Vec<SlotId>]) {
        let classes: Vec<Lookahead> = (self.classes.iter())
            .map(|class| self.alphabet.columns_in(class).fold(0, |set, c| set | 1 << fold(c)))
            .collect();
        // The set of a finished slot is that of its nonterminal.
        let mut constraints = SetConstraints::new(0, self.slots.len());
        for (index, slot) in self.slots.iter().enumerate() {
            match slot.next {
                AfterDot::End => corners[index]
                    .iter()
                    .for_each(|&corner| constraints.include(index, corner.index())),
                AfterDot::Class(class) => constraints.sets[index] = classes[class.index()],
                AfterDot::Nonterminal(n) | AfterDot::Nullable(n) => {
                    constraints.include(index, n.index())
                }
            }
        }
        let unfinished = self.slots.iter_mut().zip(constraints.solve()).skip(corners.len());
        unfinished.for_each(|(slot, first)| slot.first = first);
    }

    /// For a finished slot this comes to the FOLLOW set of its nonterminal.
    fn find_viable(&mut self) {
        let mut constraints = SetConstraints::new(0, self.slots.len());
        constraints.sets[self.goal.index()] = 1 << Alphabet::END;
        for (index, slot) in self.slots.iter().enumerate().skip(self.goal.index() + 1) {
            constraints.sets[index] = slot.first;
            if let AfterDot::Nonterminal(n) | AfterDot::Nullable(n) = slot.next {
                constraints.include(n.index(), slot.target.index());
            }
            if let AfterDot::Nullable(_) = slot.next {
                constraints.include(index, slot.target.index());
            }
        }
        self.slots
            .iter_mut()
            .zip(constraints.solve())
            .for_each(|(slot, viable)| slot.viable = viable);
        // A goal that is part of a longer input has more after it.
        self.slots[SlotId::finished(self.goal)].viable = Lookahead::MAX;
    }

    /// Lets `A → x A N`, where `N` derives only the empty word, count as right recursion.
    fn skip_empty_tails(&mut self) {
        for index in (self.goal.index() + 1..self.slots.len()).rev().map(SlotId::new) {
            let after = self.slots[self.slots[index].target];
            let is_empty = matches!(after.next, AfterDot::Nullable(_)) && after.first == 0;
            if is_empty && self.is_finished(after.target) {
                self.slots[index].target = after.target;
            }
        }
    }

    /// Files the `corners` of the next nonterminal under each lookahead that can begin them.
    fn index_predictions(&mut self, corners: &[SlotId]) {
        let mut pairs: Vec<(usize, SlotId)> = Vec::new();
        for &slot in corners {
            let first = self.slots[slot].first;
            pairs.extend(bits::members(&[first as u64, (first >> 64) as u64]).map(|b| (b, slot)));
        }
        pairs.sort_unstable();
        let mut pairs = pairs.into_iter().peekable();
        for lookahead in 0..self.lookaheads {
            while let Some((_, slot)) = pairs.next_if(|&(bit, _)| bit == lookahead) {
                self.predictions.push(slot);
            }
            self.offsets.push(self.predictions.len());
        }
    }
}

/// The bit of `column` in a [`Lookahead`].
fn fold(column: usize) -> usize {
    if column < LOOKAHEADS {
        column
    } else {
        Alphabet::FIRST + column % (LOOKAHEADS - Alphabet::FIRST)
    }
}
