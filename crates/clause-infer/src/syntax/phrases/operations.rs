//! Cutting a clause into operations and the tokens that frame them.
//!
//! An operation is a flat run of operands with prefix, infix and postfix operators. Spacing tells
//! those apart, as it does in Swift: a prefix or a suffix touches its operand, and an infix has
//! space on both sides or on neither.

use super::mixfix::MixfixPart;
use super::operators::{Clause, LeftContext, OperatorTable};
use super::treebank::{Bracket, Label};
use crate::syntax::lexical::{Family, Gap};
use crate::syntax::nesting::Node;

/// The marks that customarily part expressions, or want something special beside them.
const FRAMING: [&str; 8] = [",", ";", ":", "?", "=>", "->", "::", "#"];
/// The keywords of the customary conditional, which only look like operators.
const CONDITIONAL: [&str; 2] = ["if", "else"];

/// A label, and the node that it stands for. That of a selector is the name.
pub(super) type LabelledNode<'a, 't> = (Label, &'a Node<'t>);

/// A stretch of a clause.
pub(super) enum Segment<'a, 't> {
    Operation(Vec<LabelledNode<'a, 't>>),
    Specifiers(&'a [Node<'t>]),
    Frame(&'a Node<'t>, MixfixPart),
}

/// Cuts `clause` from left to right, taking the longest operation wherever one starts.
pub(super) fn segments<'a, 't>(
    table: &OperatorTable,
    clause: Clause<'a, 't>,
) -> Vec<Segment<'a, 't>> {
    let Clause { mut context, nodes } = clause;
    let parser = OperationParser { table, nodes, mixfix_parts: table.mixfixes.read(nodes) };
    let (mut segments, mut at) = (Vec::new(), table.specifiers.length(nodes));
    if let Some(last) = nodes[..at].last() {
        segments.push(Segment::Specifiers(&nodes[..at]));
        context = LeftContext::After(last.token.terminal);
    }
    while let Some(node) = nodes.get(at) {
        let is_heading = at > 0 && table.statements.is_heading(&nodes[at - 1], node);
        match (!is_heading).then(|| parser.operation(at, context)).flatten() {
            Some((end, pieces)) => {
                debug_assert!(end > at && !pieces.is_empty());
                segments.push(Segment::Operation(pieces));
                (at, context) = (end, LeftContext::Statement);
            }
            None => {
                segments.push(Segment::Frame(node, parser.mixfix_parts[at]));
                (at, context) = (at + 1, LeftContext::After(node.token.terminal));
            }
        }
    }
    segments
}

struct OperationParser<'r, 'a, 't> {
    table: &'r OperatorTable<'r>,
    nodes: &'a [Node<'t>],
    mixfix_parts: Vec<MixfixPart>,
}

impl<'a, 't> OperationParser<'_, 'a, 't> {
    /// The longest operation from `at`, and where it ends.
    fn operation(
        &self,
        mut at: usize,
        mut context: LeftContext,
    ) -> Option<(usize, Vec<LabelledNode<'a, 't>>)> {
        /// No operand has more prefixes, and looking further would take quadratic time.
        const MAX_PREFIXES: usize = 8;
        // The end, and the number of pieces, when the operation last was whole.
        let (mut pieces, mut whole) = (Vec::new(), None);
        let mut prefixes = 0;
        while let Some(node) = self.nodes.get(at).filter(|_| prefixes <= MAX_PREFIXES) {
            if let Some(label) = self.prefix(at, pieces.last().map(|&(last, _)| last)) {
                pieces.push((label, node));
                (at, prefixes, context) = (at + 1, prefixes + 1, LeftContext::Item);
                continue;
            }
            let Some(label) = self.primary(at, context) else { break };
            pieces.push((label, node));
            at += 1;
            while let Some((label, length)) = self.suffix(at) {
                at += length;
                pieces.push((label, &self.nodes[at - 1]));
            }
            whole = Some((at, pieces.len()));
            let Some(label) = self.infix(at) else { break };
            pieces.push((label, &self.nodes[at]));
            (at, prefixes, context) = (at + 1, 0, LeftContext::Item);
        }
        let (end, length) = whole?;
        pieces.truncate(length);
        Some((end, pieces))
    }

    /// The label of the node at `at`, if an operand can start with it.
    fn primary(&self, at: usize, context: LeftContext) -> Option<Label> {
        let node = &self.nodes[at];
        let Some(region) = node.region() else {
            let is_selected =
                |next: &Node| next.token.gap == Gap::Nothing && (next.is(".") || next.is("::"));
            let is_annotation = node.token.text.starts_with('@')
                && !self.table.is_productive(Label::of(node.token));
            let is_operand = node.token.family.is_open() && !is_annotation
                || node.is_keyword() && self.nodes.get(at + 1).is_some_and(is_selected);
            return is_operand.then(|| Label::of(node.token));
        };
        let label = Label::Group(self.bracket(node));
        // Braces and keyword pairs make statements too.
        let is_among_values = context != LeftContext::Statement && self.table.takes_values(context);
        let is_primary = match node.token.text {
            "(" => return Some(label),
            "[" => true,
            "{" => is_among_values && !self.table.statements.is_block(&region),
            _ => is_among_values && region.is_keyword_pair(),
        };
        (is_primary && self.table.is_productive(label)).then_some(label)
    }

    /// The suffix at `at`, and the number of its nodes.
    fn suffix(&self, at: usize) -> Option<(Label, usize)> {
        let (last, node) = (&self.nodes[at - 1], self.nodes.get(at)?);
        let (terminal, touches) = (node.token.terminal, node.token.gap == Gap::Nothing);
        let is_list = |node: &Node| {
            node.token.family == Family::Mark
                && node.region().is_some_and(|region| !self.table.statements.is_block(&region))
        };
        if node.group.is_some() {
            let is_call =
                self.table.has_spaced_calls && node.opens("(") && last.token.family == Family::Name;
            let is_body = node.opens("{") && (last.opens("(") || !is_list(node));
            let is_suffix = node.token.family == Family::Mark && (touches || is_call) && !is_body;
            return is_suffix.then(|| (Label::Suffix(None, plain(node)), 1));
        } else if self.mixfix_parts[at] == MixfixPart::Partner || node.is(",") || node.is(";") {
            return None;
        } else if self.table.selectors.contains(&terminal) && !node.token.is_assignment() {
            match self.nodes.get(at + 1) {
                Some(next) if next.is_word() || next.token.family.is_open() => {
                    return Some((Label::Select(terminal), 2));
                }
                Some(next) if next.token.gap == Gap::Nothing && is_list(next) => {
                    return Some((Label::Suffix(Some(terminal), plain(next)), 2));
                }
                _ => {}
            }
        }
        // Strings may be joined, or be a function's argument.
        let is_postfix = node.token.family == Family::String
            || touches
                && self.table.postfixes.contains(&terminal)
                && !node.token.text.starts_with(':');
        let label = Label::Postfix(terminal);
        (is_postfix && !node.token.is_assignment() && self.table.is_productive(label))
            .then_some((label, 1))
    }

    fn infix(&self, at: usize) -> Option<Label> {
        let (node, next) = (self.operator(at)?, self.nodes.get(at + 1)?);
        let leans_right = node.token.gap != Gap::Nothing && next.token.gap == Gap::Nothing;
        let label = match node.token.family {
            // `>>` is two tokens where `>` closes brackets.
            _ if node.is(">") && next.is(">") => {
                return Some(Label::Connective(node.token.terminal));
            }
            Family::Keyword => Label::Connective(node.token.terminal),
            _ if leans_right || FRAMING.contains(&node.token.text) => return None,
            _ => Label::Infix(node.token.terminal),
        };
        self.table.is_productive(label).then_some(label)
    }

    /// The prefix at `at`, which follows the operator `last`.
    fn prefix(&self, at: usize, last: Option<Label>) -> Option<Label> {
        let (node, next) = (&self.nodes[at], self.nodes.get(at + 1)?);
        if node.group.is_some() {
            // The parentheses of `sizeof (int) * n` are an operand.
            let is_argument = last.is_some() && self.nodes[at - 1].is_keyword();
            return (!is_argument && self.is_cast(at)).then(|| Label::Cast(self.bracket(node)));
        }
        let (node, label) = (self.operator(at)?, Label::Prefix(node.token.terminal));
        if node.is(">") && !next.is(">") && self.nodes[..at].last().is_some_and(|last| last.is(">"))
        {
            return last.map(|_| Label::Infix(node.token.terminal));
        }
        let touches = next.token.gap == Gap::Nothing;
        // The second part of `not in` or `&mut` is kept to the first, so it need not be productive.
        let is_second = matches!(last, Some(Label::Connective(_) | Label::Prefix(_)))
            && (node.is_keyword() || node.is(">"));
        let is_prefix = match node.token.text {
            "#" => touches,
            _ if node.is_keyword() && touches && next.group.is_none() => false,
            text => {
                !FRAMING.contains(&text) && (touches || node.is_keyword() || !next.is_keyword())
            }
        };
        (is_prefix && (is_second || self.table.is_productive(label))).then_some(label)
    }

    /// The node at `at`, if nothing keeps it from being an operator.
    fn operator(&self, at: usize) -> Option<&'a Node<'t>> {
        self.nodes.get(at).filter(|node| {
            node.group.is_none()
                && matches!(node.token.family, Family::Mark | Family::Keyword)
                && self.mixfix_parts[at] != MixfixPart::Partner
                && !self.table.mixfixes.is_opener(node.token.terminal)
                && !node.token.is_assignment()
                && !CONDITIONAL.contains(&node.token.text)
        })
    }

    /// A group is a cast if an operand follows that cannot be its suffix, or if it holds a type.
    fn is_cast(&self, at: usize) -> bool {
        let (group, next) = (&self.nodes[at], &self.nodes[at + 1]);
        let is_prefix = self.table.is_productive(Label::Prefix(next.token.terminal))
            && !FRAMING.contains(&next.token.text)
            && !next.token.is_assignment();
        let starts_operand = next.token.family.is_open()
            || is_prefix && next.is_keyword() && !CONDITIONAL.contains(&next.token.text);
        match group.token.text {
            "(" if self.bracket(group).is_marked => {
                starts_operand || next.opens("(") || is_prefix && next.group.is_none()
            }
            "(" => next.token.family.is_open() && next.token.gap != Gap::LineBreak,
            "[" => {
                let mut tight = self.nodes[at + 1..]
                    .iter()
                    .take(8)
                    .take_while(|node| node.token.gap == Gap::Nothing);
                tight.find(|node| !node.opens("[") && !node.is("*")).is_some_and(Node::is_word)
            }
            _ => false,
        }
    }

    /// Parentheses hold a type if they start with a keyword that is no operator, or end in a star.
    fn bracket(&self, node: &Node) -> Bracket {
        let inside = node.region().map_or(&[][..], |region| region.nodes);
        let is_type = |first: &Node| {
            self.table.specifiers.contains(first)
                || first.is_keyword()
                    && !self.table.mixfixes.is_opener(first.token.terminal)
                    && !self.table.is_known_prefix(first)
                    && !inside.iter().any(|node| node.opens("{"))
        };
        let is_marked = node.opens("(")
            && (inside.first().is_some_and(is_type) || inside.last().is_some_and(|n| n.is("*")));
        Bracket { is_marked, ..plain(node) }
    }
}

fn plain(node: &Node) -> Bracket {
    Bracket { open: node.token.terminal, is_marked: false }
}
