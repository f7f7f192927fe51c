//! Writing rules with `|`, `( )`, `?`, `*` and `+`, which several formats share.

use std::collections::BTreeSet;

use super::names::Names;
use crate::{Grammar, Nonterminal, Operator, RangeSet, Symbol, Terminal};

/// An operator nested deeper than this gets a rule of its own, so that readers can follow.
const MAX_DEPTH: usize = 30;
/// So does a longer one that is used twice, or the text could grow exponentially.
const MAX_SHARED_LENGTH: usize = 200;
const LINE_WIDTH: usize = 100;

/// How a format spells terminals. Each returned string can take a postfix operator.
pub(super) trait Dialect {
    /// The empty word.
    const EMPTY: &'static str;
    /// For a reader that multiplies operators out, the most plain rules that one body may give.
    const MAX_EXPANSIONS: u64 = u64::MAX;
    /// Whether an operator that stands alone in parentheses needs the empty word beside it.
    const PADS_NESTED_OPERATORS: bool = false;

    /// These terminals in turn.
    fn literal(&mut self, run: &[Terminal]) -> Vec<String>;

    /// Any one terminal of `set`. Only an untrimmed grammar asks for the empty set.
    fn class(&mut self, set: &RangeSet) -> String;
}

/// A rule as text.
pub(super) struct Written {
    pub(super) head: Nonterminal,
    pub(super) alternatives: Vec<String>,
    /// The nonterminals whose names are in the text.
    pub(super) mentions: BTreeSet<Nonterminal>,
}

/// The rule of each nonterminal that is not written in place, the start symbol first.
pub(super) fn definitions<D: Dialect>(
    grammar: &Grammar,
    names: &Names,
    dialect: &mut D,
) -> Vec<Written> {
    let (uses, is_crowded) = (count_uses(grammar), crowded(grammar, D::MAX_EXPANSIONS));
    let mut writer = Writer { grammar, names, dialect, in_place: vec![None; uses.len()] };
    let mut rules = Vec::new();
    // An operator's number is above those of the operators inside it.
    for head in grammar.nonterminals().filter(|n| uses[n.index()] > 0) {
        let Some(operator) = grammar.operator(head) else { continue };
        let (text, depth) = writer.operation(head, operator);
        let is_bulky = uses[head.index()] > 1 && text.len() > MAX_SHARED_LENGTH;
        if head == grammar.start() || is_bulky || depth > MAX_DEPTH || is_crowded[head.index()] {
            rules.push(Written { head, alternatives: vec![text], mentions: writer.mentions(head) });
        } else {
            writer.in_place[head.index()] = Some((text, depth));
        }
    }
    for head in grammar.nonterminals().filter(|&n| grammar.operator(n).is_none()) {
        let alternatives = writer.alternatives(head).iter().map(|atoms| atoms.join(" ")).collect();
        rules.push(Written { head, alternatives, mentions: writer.mentions(head) });
    }
    rules.sort_by_key(|rule| (rule.head != grammar.start(), rule.head));
    rules
}

/// How often the text needs each nonterminal, counting a rule of its own as once.
fn count_uses(grammar: &Grammar) -> Vec<usize> {
    let has_rule = |&n: &Nonterminal| n == grammar.start() || grammar.operator(n).is_none();
    let mut uses: Vec<usize> = grammar.nonterminals().map(|n| has_rule(&n).into()).collect();
    let mut agenda: Vec<Nonterminal> = grammar.nonterminals().filter(has_rule).collect();
    while let Some(next) = agenda.pop() {
        for used in inside(grammar, next) {
            uses[used.index()] += 1;
            agenda.extend((uses[used.index()] == 1).then_some(used));
        }
    }
    uses
}

/// The operators that, written in place, would let a body expand in more than `most` ways.
fn crowded(grammar: &Grammar, most: u64) -> Vec<bool> {
    let count = grammar.nonterminals().len();
    let (mut is_crowded, mut ways) = (vec![false; count], vec![1_u64; count]);
    let (operators, named): (Vec<_>, Vec<_>) =
        grammar.nonterminals().partition(|&n| grammar.operator(n).is_some());
    for head in operators.into_iter().chain(named) {
        // One way is to leave the operand out.
        let mut total = 1_u64;
        for body in grammar.operand(head) {
            let mut product = 1_u64;
            for n in body.iter().filter_map(|symbol| symbol.as_nonterminal()) {
                match product.saturating_mul(ways[n.index()]) {
                    more if more > most => (is_crowded[n.index()], ways[n.index()]) = (true, 1),
                    more => product = more,
                }
            }
            total = total.saturating_add(product);
        }
        if grammar.operator(head).is_some() {
            ways[head.index()] = total;
        }
    }
    is_crowded
}

fn inside(grammar: &Grammar, head: Nonterminal) -> impl Iterator<Item = Nonterminal> {
    grammar.operand(head).flatten().filter_map(|symbol| symbol.as_nonterminal())
}

/// A rule on one line if it fits, else with an alternative on each.
pub(super) fn lay_out(head: &str, alternatives: &[String], end: &str) -> String {
    let line = format!("{head} {}{end}", alternatives.join(" | "));
    if line.chars().count() <= LINE_WIDTH {
        return line;
    }
    let indent = head.chars().count().min(LINE_WIDTH / 4);
    format!("{head} {}{end}", alternatives.join(&format!("\n{:>indent$} ", "|")))
}

struct Writer<'a, D> {
    grammar: &'a Grammar,
    names: &'a Names,
    dialect: &'a mut D,
    /// The text and depth of each operator that is written where it is used.
    in_place: Vec<Option<(String, usize)>>,
}

impl<D: Dialect> Writer<'_, D> {
    fn operation(&mut self, head: Nonterminal, operator: Operator) -> (String, usize) {
        let inner = inside(self.grammar, head);
        let depth = inner.filter_map(|n| Some(self.in_place[n.index()].as_ref()?.1)).max();
        let postfix = match operator {
            Operator::Group => "",
            Operator::Optional => "?",
            Operator::Star => "*",
            Operator::Plus => "+",
        };
        let is_vacuous = self.grammar.operand(head).next().is_none();
        if is_vacuous && matches!(operator, Operator::Optional | Operator::Star) {
            return (D::EMPTY.to_owned(), 1);
        }
        let text = match &self.alternatives(head)[..] {
            [only] if only.len() == 1 && !only[0].ends_with(['?', '*', '+']) => only[0].clone(),
            [only] if only.len() == 1 && D::PADS_NESTED_OPERATORS => {
                format!("( {} {} )", only[0], D::EMPTY)
            }
            several => {
                let sequences: Vec<String> = several.iter().map(|atoms| atoms.join(" ")).collect();
                format!("( {} )", sequences.join(" | "))
            }
        };
        (text + postfix, depth.unwrap_or(0) + 1)
    }

    fn mentions(&self, head: Nonterminal) -> BTreeSet<Nonterminal> {
        let (mut mentions, mut agenda) =
            (BTreeSet::new(), Vec::from_iter(inside(self.grammar, head)));
        while let Some(next) = agenda.pop() {
            match self.in_place[next.index()] {
                Some(_) => agenda.extend(inside(self.grammar, next)),
                None => _ = mentions.insert(next),
            }
        }
        mentions
    }

    fn alternatives(&mut self, head: Nonterminal) -> Vec<Vec<String>> {
        let all: Vec<_> = self.grammar.operand(head).map(|body| self.atoms(body)).collect();
        if all.is_empty() { vec![vec![self.dialect.class(&RangeSet::new())]] } else { all }
    }

    fn atoms(&mut self, body: &[Symbol]) -> Vec<String> {
        let grammar = self.grammar;
        let single = |symbol: &Symbol| match symbol {
            Symbol::Class(class) => grammar.class(*class).as_single(),
            Symbol::Nonterminal(_) => None,
        };
        let mut atoms = Vec::new();
        for run in body.chunk_by(|a, b| single(a).and(single(b)).is_some()) {
            match run[0] {
                Symbol::Nonterminal(n) => atoms.push(match &self.in_place[n.index()] {
                    Some((text, _)) => text.clone(),
                    None => self.names[n].clone(),
                }),
                Symbol::Class(class) if single(&run[0]).is_none() => {
                    atoms.push(self.dialect.class(grammar.class(class)));
                }
                Symbol::Class(_) => {
                    let terminals: Vec<Terminal> = run.iter().filter_map(single).collect();
                    atoms.extend(self.dialect.literal(&terminals));
                }
            }
        }
        if atoms.is_empty() { vec![D::EMPTY.to_owned()] } else { atoms }
    }
}
