//! The part that each token plays in expressions.
//!
//! An expression is operands and operators, as in Pratt's parsers. An operand is what can stand
//! where a name or a literal does. An operator takes any operand, whereas `=` or `int` want a name
//! beside them. Every other token frames expressions. A wrong guess here costs generality and not
//! soundness, since only what was seen in a state is ever allowed there.

mod evidence;

use cfg_core::Terminal;
use cfg_core::lexer::Lexer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexical::{Family, Token};
use super::nesting::{Node, Region};
use super::statements::{Part, Statements};

/// A statement, or what stands in brackets that hold no statements.
struct Clause<'a, 't> {
    nodes: &'a [Node<'t>],
    is_statement: bool,
}

#[derive(Default)]
pub(super) struct Roles {
    /// Keywords and marks that are operands, as `true` is, and the openers of groups that are.
    operands: FxHashSet<Terminal>,
    /// The openers of groups that extend an operand, as a call does.
    suffixes: FxHashSet<Terminal>,
    /// Marks that extend an operand by a name, as `.` does.
    selectors: FxHashSet<Terminal>,
    /// Keywords with the group that always follows them, as in `while (…)`.
    headings: FxHashSet<(Terminal, Terminal)>,
    operators: FxHashSet<Terminal>,
    /// The operators after which no operand is wanted.
    postfixes: FxHashSet<Terminal>,
    /// Those that are seen to follow another. `*` in `f(*a)` is not, and belongs to the call.
    prefixes: FxHashSet<Terminal>,
    /// Keywords that combine freely before what they declare, as in `static const int`.
    specifiers: FxHashSet<Terminal>,
    /// Those of them that take a name, as `struct` does.
    taggers: FxHashSet<Terminal>,
    conditional: Option<(Terminal, Terminal)>,
    announcements: FxHashMap<Terminal, Terminal>,
}

impl Roles {
    pub(super) fn new(lexer: &Lexer, regions: &[Region], statements: &Statements) -> Self {
        let mut clauses = Vec::new();
        for region in regions {
            if statements.is_block(region) {
                clauses.extend(statements.parts(region).into_iter().filter_map(
                    |part| match part {
                        Part::Heading(nodes) => Some(Clause { nodes, is_statement: false }),
                        Part::Statement(nodes) => Some(Clause { nodes, is_statement: true }),
                        Part::Divider(_) => None,
                    },
                ));
            } else {
                clauses.push(Clause { nodes: region.nodes, is_statement: false });
            }
        }
        let mut roles = Self::default();
        let groups = regions.iter().filter_map(|region| region.open);
        let is_value = |open: &Token| {
            open.family == Family::Mark && !statements.opens_blocks(Some(open.terminal))
        };
        roles.operands = groups.filter(is_value).map(|open| open.terminal).collect();
        roles.find_constants(&clauses);
        roles.find_suffixes(&clauses);
        roles.find_specifiers(&clauses);
        roles.find_paired_keywords(lexer, &clauses);
        roles.find_operators(&clauses);
        roles.find_prefixes(&clauses);
        roles
    }

    pub(super) fn is_operand(&self, node: &Node) -> bool {
        is_open_class(node) || self.operands.contains(&node.token.terminal)
    }

    pub(super) fn is_suffix(&self, node: &Node) -> bool {
        node.group.is_some() && self.suffixes.contains(&node.token.terminal)
    }

    pub(super) fn selects(&self, mark: &Node, name: &Node) -> bool {
        self.selectors.contains(&mark.token.terminal) && is_word(name)
    }

    pub(super) fn is_operator(&self, node: &Node) -> bool {
        self.operators.contains(&node.token.terminal)
    }

    pub(super) fn is_prefix(&self, node: &Node) -> bool {
        self.prefixes.contains(&node.token.terminal)
    }

    pub(super) fn is_postfix(&self, node: &Node) -> bool {
        self.postfixes.contains(&node.token.terminal)
    }

    pub(super) fn is_specifier(&self, node: &Node) -> bool {
        self.specifiers.contains(&node.token.terminal)
    }

    pub(super) fn is_tagger(&self, terminal: Terminal) -> bool {
        self.taggers.contains(&terminal)
    }

    /// How many of `nodes` are specifiers and their tags.
    pub(super) fn specifiers_length(&self, nodes: &[Node]) -> usize {
        let is_tag = |at: usize| {
            at > 0
                && nodes[at].token.family == Family::Name
                && self.taggers.contains(&nodes[at - 1].token.terminal)
        };
        (0..nodes.len()).take_while(|&at| self.is_specifier(&nodes[at]) || is_tag(at)).count()
    }

    /// Whether `:` can end a label. Where there are no headings, as in a style sheet, it has other uses.
    pub(super) fn has_labels(&self) -> bool {
        self.headings.len() >= 2
    }

    /// The two tokens of the conditional operator.
    pub(super) fn conditional(&self) -> Option<(Terminal, Terminal)> {
        self.conditional
    }

    /// The keyword that must follow `node`, as `in` follows `for`, and is then no operator.
    pub(super) fn announces(&self, node: &Node) -> Option<Terminal> {
        self.announcements.get(&node.token.terminal).copied()
    }

    /// The tokens that are operands, though they are of no open class.
    pub(super) fn constants(&self) -> impl Iterator<Item = Terminal> {
        self.operands.iter().copied()
    }

    /// Whether the group at `at` belongs to the keyword before it.
    pub(super) fn is_heading(&self, nodes: &[Node], at: usize) -> bool {
        at > 0 && self.headings.contains(&(nodes[at - 1].token.terminal, nodes[at].token.terminal))
    }

    /// Whether `node` is parentheses that start with a framing keyword, as a cast does. What may
    /// follow them differs from what may follow a value.
    pub(super) fn is_framed(&self, node: &Node) -> bool {
        let first = node.group.as_ref().and_then(|group| group.children.first());
        node.token.text == "("
            && first.is_some_and(|first| {
                first.token.family == Family::Keyword
                    && first.group.is_none()
                    && !self.is_operator(first)
                    && !self.is_operand(first)
            })
    }
}

fn is_open_class(node: &Node) -> bool {
    matches!(node.token.family, Family::Name | Family::Variable | Family::Number | Family::String)
}

fn is_word(node: &Node) -> bool {
    node.group.is_none()
        && matches!(node.token.family, Family::Name | Family::Keyword | Family::String)
}
