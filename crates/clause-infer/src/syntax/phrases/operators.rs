//! Which tokens and groups can be part of an operation.
//!
//! Whatever is in one operation will be allowed in all that are like it. So an operator must be
//! *productive*: it must be seen in several contexts that take values. `!` is. The `*` of `f(*a)`
//! and the braces of C's initialisers are not, and stay in the frames where they were seen.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use super::mixfix::{MixfixPart, Mixfixes};
use super::operations::{Segment, segments};
use super::specifiers::Specifiers;
use super::statements::{Part, Statements};
use super::treebank::Label;
use crate::syntax::lexical::{Family, Gap};
use crate::syntax::nesting::{Node, Region};
use crate::syntax::tally::{Tallies, Tally};

/// The number of contexts that show a prefix or a form to be productive. Two come about by chance:
/// an initialiser stands after `=` and, within another, as an item.
pub(super) const PRODUCTIVE: usize = 3;

/// What stands before an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum LeftContext {
    Item,
    Statement,
    After(Terminal),
}

/// A statement without those in it, a heading, or an item.
#[derive(Clone, Copy)]
pub(super) struct Clause<'a, 't> {
    pub(super) context: LeftContext,
    pub(super) nodes: &'a [Node<'t>],
}

/// All that the parser of operations knows about the tokens of a language.
pub(super) struct OperatorTable<'s> {
    pub(super) statements: &'s Statements,
    pub(super) mixfixes: Mixfixes,
    pub(super) specifiers: Specifiers,
    /// Marks that touch an operand and the name or group after it, as `.` does.
    pub(super) selectors: BTreeSet<Terminal>,
    /// Marks that touch an operand and want none after them.
    pub(super) postfixes: BTreeSet<Terminal>,
    /// Whether a name and parentheses make a call even with a space between them.
    pub(super) has_spaced_calls: bool,
    /// The contexts in which literals or operations are common.
    pub(super) value_contexts: BTreeSet<LeftContext>,
    /// `None` while the evidence is gathered, when every operator is allowed.
    productive: Option<BTreeSet<Label>>,
}

impl<'s> OperatorTable<'s> {
    pub(super) fn new(statements: &'s Statements, regions: &[Region]) -> Self {
        let whole = clauses(statements, regions, |nodes| vec![nodes]);
        let mut table = Self {
            statements,
            mixfixes: Mixfixes::new(whole.iter().map(|clause| clause.nodes)),
            specifiers: Specifiers::default(),
            selectors: BTreeSet::new(),
            postfixes: BTreeSet::new(),
            has_spaced_calls: false,
            value_contexts: BTreeSet::new(),
            productive: None,
        };
        table.study_spacing(&whole, statements.has_immediate_calls());
        let clauses = table.clauses(regions);
        table.specifiers = Specifiers::new(&clauses);
        table.study_contexts(&clauses);
        table
    }

    /// The clauses of all `regions`.
    pub(super) fn clauses<'a, 't>(&self, regions: &[Region<'a, 't>]) -> Vec<Clause<'a, 't>> {
        clauses(self.statements, regions, |nodes| items(&self.mixfixes, nodes))
    }

    pub(super) fn is_productive(&self, label: Label) -> bool {
        self.productive.as_ref().is_none_or(|productive| productive.contains(&label))
    }

    pub(super) fn is_known_prefix(&self, node: &Node) -> bool {
        self.productive.is_some() && self.is_productive(Label::Prefix(node.token.terminal))
    }

    /// Whether values are known to stand in `context`, or that is still to be seen.
    pub(super) fn takes_values(&self, context: LeftContext) -> bool {
        self.productive.is_none() || self.value_contexts.contains(&context)
    }

    /// Finds the selectors, the postfixes, and whether a space may stand before the arguments of a
    /// call.
    fn study_spacing(&mut self, clauses: &[Clause], has_immediate_calls: bool) {
        let [mut selects, mut ends] = [(); 2].map(|()| Tallies::default());
        let (mut calls, mut lasts) = (Tally::default(), BTreeSet::new());
        for Clause { nodes, .. } in clauses {
            for (at, two) in nodes.windows(2).enumerate() {
                let (last, Node { token, group }, next) = (&two[0], &two[1], nodes.get(at + 2));
                if last.token.family == Family::Name && two[1].opens("(") {
                    calls.add(token.gap == Gap::Nothing);
                }
                let is_operand = |node: &Node| node.token.family.is_open() || node.group.is_some();
                if token.family != Family::Mark || group.is_some() || !is_operand(last) {
                    continue;
                }
                let is_selected = |next: &Node| {
                    let is_key = next.token.family == Family::String && token.text == ".";
                    next.token.gap == Gap::Nothing
                        && (next.is_word() || next.group.is_some() || is_key)
                };
                // Where a space goes before it, as in `a != b` or `a *b`, it has another role.
                let is_tight = token.gap != Gap::Space && next.is_some_and(is_selected);
                selects.add(token.terminal, is_tight);
                // The `**` of `2**-1` has no operand next to it either, but is never last.
                let is_last = next.is_none_or(|next| {
                    next.is(",")
                        || next.is(";")
                        || next.token.gap == Gap::LineBreak
                        || next.token.family == Family::Layout
                });
                lasts.extend(is_last.then_some(token.terminal));
                let wants_operand =
                    next.is_some_and(|next| is_operand(next) && !next.opens("{") || next.is_word());
                ends.add(token.terminal, token.gap == Gap::Nothing && !wants_operand);
            }
        }
        (self.selectors, self.postfixes) =
            (selects.keys_with(2, 0.85), &ends.keys_with(1, 0.5) & &lasts);
        self.has_spaced_calls =
            !has_immediate_calls && (calls.share() >= 0.5 || self.statements.has_terminator());
    }

    /// Reads every clause with every operator allowed, and keeps those that prove productive.
    fn study_contexts(&mut self, clauses: &[Clause]) {
        let mut contexts = BTreeMap::<Label, BTreeSet<LeftContext>>::new();
        let (mut values, mut in_items) = (Tallies::default(), BTreeSet::new());
        let mut after_infix = Tallies::default();
        let [mut modifies, mut starts_item] = [(); 2].map(|()| Tallies::default());
        for &clause in clauses {
            let mut context = clause.context;
            let is_item = context == LeftContext::Item && !clause.nodes[0].is_keyword();
            for segment in segments(self, clause) {
                let pieces = match segment {
                    Segment::Operation(pieces) => pieces,
                    Segment::Frame(node, _) if node.is(",") => {
                        context = LeftContext::Item;
                        continue;
                    }
                    Segment::Frame(node, _) | Segment::Specifiers([.., node]) => {
                        context = LeftContext::After(node.token.terminal);
                        continue;
                    }
                    Segment::Specifiers([]) => continue,
                };
                let mut last = None;
                for (at, &(label, node)) in pieces.iter().enumerate() {
                    contexts.entry(label).or_default().insert(context);
                    in_items.extend(is_item.then_some(label));
                    after_infix.add(label, matches!(last, Some(Label::Infix(_))));
                    starts_item.add(label, context == LeftContext::Item);
                    let is_chained = pieces.get(at + 1).is_some_and(|(_, next)| next.is_keyword());
                    modifies.add(label, node.is_keyword() && is_chained);
                    last = Some(label);
                    if let Label::Infix(own) | Label::Connective(own) | Label::Prefix(own) = label {
                        context = LeftContext::After(own);
                    } else if !label.is_suffix() {
                        let next = pieces[at + 1..].iter().find(|(next, _)| !next.is_suffix());
                        let is_value = node.token.family.is_literal()
                            || matches!(next, Some((Label::Infix(_), _)));
                        values.add(context, is_value);
                    }
                }
            }
        }
        self.value_contexts = values.keys_with(2, 0.05);
        // Data has no operators, and no contexts but those of members and items.
        let is_data =
            !contexts.iter().any(|(label, own)| matches!(label, Label::Infix(_)) && own.len() > 1);
        let is_productive = |(label, contexts): &(Label, BTreeSet<LeftContext>)| {
            let among_values = contexts.intersection(&self.value_contexts).count();
            match *label {
                Label::Connective(_) => among_values >= PRODUCTIVE && in_items.contains(label),
                Label::Group(_) if is_data => among_values >= 1,
                Label::Infix(_) | Label::Postfix(_) => contexts.len() >= 2,
                // A keyword that often stands before another is a modifier, as `const` is.
                _ if modifies.get(*label).share() > 0.3 => false,
                _ if after_infix.get(*label).share() >= 0.01 => true,
                // A few strays do not make the `*` of `f(*a)` an operator.
                Label::Prefix(_) if starts_item.get(*label).share() >= 0.93 => false,
                _ => among_values >= PRODUCTIVE,
            }
        };
        self.productive =
            Some(contexts.into_iter().filter(is_productive).map(|(label, _)| label).collect());
    }
}

/// The items of a list, each with the comma after it.
pub(super) fn items<'a, 't>(mixfixes: &Mixfixes, nodes: &'a [Node<'t>]) -> Vec<&'a [Node<'t>]> {
    let mut mixfix_parts = mixfixes.read(nodes).into_iter();
    nodes
        .split_inclusive(|node| mixfix_parts.next() == Some(MixfixPart::Outside) && node.is(","))
        .collect()
}

fn clauses<'a, 't>(
    statements: &Statements,
    regions: &[Region<'a, 't>],
    items: impl Fn(&'a [Node<'t>]) -> Vec<&'a [Node<'t>]>,
) -> Vec<Clause<'a, 't>> {
    let mut clauses = Vec::new();
    // Angle brackets hold types, which say nothing about values.
    for region in regions.iter().filter(|region| region.open.is_none_or(|open| open.text != "<")) {
        let mut pending = vec![(LeftContext::of(region), statements.parts(region))];
        while let Some((context, parts)) = pending.pop() {
            for part in parts {
                match part {
                    Part::Frame(nodes) => clauses.push(Clause { context, nodes }),
                    Part::List(nodes) => clauses.extend(
                        items(nodes)
                            .into_iter()
                            .map(|nodes| Clause { context: LeftContext::Item, nodes }),
                    ),
                    Part::Body(body) => {
                        pending
                            .extend(body.into_iter().map(|parts| (LeftContext::Statement, parts)));
                    }
                    Part::Nested(parts) => pending.push((LeftContext::Statement, parts)),
                }
            }
        }
    }
    clauses
}

impl LeftContext {
    /// The context of the frames of `region`.
    pub(super) fn of(region: &Region) -> Self {
        region.opener().map_or(Self::Statement, Self::After)
    }
}
