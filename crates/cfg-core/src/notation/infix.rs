//! Writing rules with `|`, `( )`, `?`, `*` and `+`, which several formats share.

use std::collections::BTreeSet;

use super::names::Names;
use crate::grammar::{Grammar, Nonterminal, Operator, Symbol};
use crate::ranges::{RangeSet, Terminal};

/// A longer operator that is used twice gets a rule of its own, or the text could grow
/// exponentially.
const MAX_SHARED_LENGTH: usize = 200;
/// The width to which the lines of a grammar are filled.
pub(crate) const LINE_WIDTH: usize = 100;
/// Fewer copies than this are clearer written out than counted.
const MIN_COUNTED: usize = 3;

/// How a format spells terminals. Each returned string can take a postfix operator.
pub(super) trait Dialect {
    /// The empty word.
    const EMPTY: &'static str;
    /// For a reader that multiplies operators out, the most plain rules that one body may give.
    const MAX_EXPANSIONS: u64 = u64::MAX;
    /// An operator nested deeper than this gets a rule of its own, so that readers can follow.
    const MAX_DEPTH: usize = 30;
    /// Whether an operator that stands alone in parentheses needs the empty word beside it.
    const PADS_NESTED_OPERATORS: bool = false;

    /// These terminals in turn.
    fn literal(&mut self, run: &[Terminal]) -> Vec<String>;

    /// Any one terminal of `set`. Only an untrimmed grammar asks for the empty set.
    fn class(&mut self, set: &RangeSet) -> String;

    /// How each token is written, if the terminals are tokens. A class of them is a choice.
    fn tokens(&self) -> &[String] {
        &[]
    }

    /// Whether the operators that stand directly in the rules of `head` are non-greedy.
    fn is_lazy(&self, _head: Nonterminal) -> bool {
        false
    }

    /// Whether `x{2,4}` can be written.
    fn counts(&self) -> bool {
        false
    }
}

/// A rule as text.
pub(super) struct RuleText {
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
) -> Vec<RuleText> {
    let (uses, is_crowded) = (count_uses(grammar), crowded(grammar, D::MAX_EXPANSIONS));
    let mut writer = InfixWriter { grammar, names, dialect, in_place: vec![None; uses.len()] };
    let mut rules = Vec::new();
    // An operator's number is above those of the operators inside it.
    for head in grammar.nonterminals().filter(|n| uses[n.index()] > 0) {
        let Some(operator) = grammar.operator(head) else { continue };
        let (text, depth) = writer.operation(head, operator);
        let is_bulky = uses[head.index()] > 1 && text.len() > MAX_SHARED_LENGTH;
        if head == grammar.start() || is_bulky || depth > D::MAX_DEPTH || is_crowded[head.index()] {
            rules.push(RuleText {
                head,
                alternatives: vec![text],
                mentions: writer.mentions(head),
            });
        } else {
            writer.in_place[head.index()] = Some((text, depth));
        }
    }
    for head in grammar.nonterminals().filter(|&n| grammar.operator(n).is_none()) {
        let alternatives = writer.alternatives(head).iter().map(|atoms| atoms.join(" ")).collect();
        rules.push(RuleText { head, alternatives, mentions: writer.mentions(head) });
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

/// A rule with as many alternatives on each line as fit.
pub(super) fn lay_out(head: &str, alternatives: &[String], end: &str) -> String {
    let indent = head.chars().count().min(LINE_WIDTH / 4);
    let mut alternatives = alternatives.to_vec();
    alternatives.last_mut().into_iter().for_each(|last| *last += end.trim_end());
    fill(&format!("{head} "), &alternatives, " | ", &format!("{:>indent$} ", "|"))
}

/// Lines of `items` with `gap` between them. The first begins with `first`, the others with `next`.
pub(super) fn fill(first: &str, items: &[String], gap: &str, next: &str) -> String {
    let (mut text, mut column) = (first.to_owned(), first.chars().count());
    for (index, item) in items.iter().enumerate() {
        let width = item.chars().count();
        if index > 0 && column + gap.len() + width > LINE_WIDTH {
            text.extend(["\n", next]);
            column = next.len();
        } else if index > 0 {
            text += gap;
            column += gap.len();
        }
        text += item;
        column += width;
    }
    text + "\n"
}

struct InfixWriter<'a, D> {
    grammar: &'a Grammar,
    names: &'a Names,
    dialect: &'a mut D,
    /// The text and depth of each operator that is written where it is used.
    in_place: Vec<Option<(String, usize)>>,
}

impl<D: Dialect> InfixWriter<'_, D> {
    fn operation(&mut self, head: Nonterminal, operator: Operator) -> (String, usize) {
        let inner = inside(self.grammar, head);
        let depth = inner.filter_map(|n| Some(self.in_place[n.index()].as_ref()?.1)).max();
        let is_vacuous = self.grammar.operand(head).next().is_none();
        if is_vacuous && matches!(operator, Operator::Optional | Operator::Star) {
            return (D::EMPTY.to_owned(), 1);
        }
        let text = match &self.alternatives(head)[..] {
            [only] if only.len() == 1 && !only[0].ends_with(['?', '*', '+', '}']) => {
                only[0].clone()
            }
            [only] if only.len() == 1 && D::PADS_NESTED_OPERATORS => {
                format!("( {} {} )", only[0], D::EMPTY)
            }
            several => {
                let sequences: Vec<String> = several.iter().map(|atoms| atoms.join(" ")).collect();
                format!("( {} )", sequences.join(" | "))
            }
        };
        (text + operator.postfix(), depth.unwrap_or(0) + 1)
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
        let (grammar, is_lazy) = (self.grammar, self.dialect.is_lazy(head));
        let mut all = Vec::new();
        for body in grammar.operand(head) {
            if let [Symbol::Class(class)] = *body
                && let Some(choices) = self.tokens(grammar.class(class).iter())
            {
                all.extend(choices.into_iter().map(|choice| vec![choice]));
            } else {
                all.push(self.atoms(body, is_lazy));
            }
        }
        if all.is_empty() { vec![vec![self.dialect.class(&RangeSet::new())]] } else { all }
    }

    fn atoms(&mut self, mut body: &[Symbol], is_lazy: bool) -> Vec<String> {
        let grammar = self.grammar;
        let single = |symbol: &Symbol| match symbol {
            Symbol::Class(class) => grammar.class(*class).as_single(),
            Symbol::Nonterminal(_) => None,
        };
        let mut atoms = Vec::new();
        while let Some(&first) = body.first() {
            let run: Vec<Terminal> = body.iter().map_while(single).collect();
            let length = if !run.is_empty() {
                atoms.extend(
                    self.tokens(run.iter().copied()).unwrap_or_else(|| self.dialect.literal(&run)),
                );
                run.len()
            } else if let Some((text, length)) = self.counted(body).filter(|_| !is_lazy) {
                atoms.push(text);
                length
            } else {
                atoms.push(self.atom(first, is_lazy));
                1
            };
            body = &body[length..];
        }
        if atoms.is_empty() { vec![D::EMPTY.to_owned()] } else { atoms }
    }

    fn atom(&mut self, symbol: Symbol, is_lazy: bool) -> String {
        match symbol {
            Symbol::Nonterminal(n) => match (self.grammar.operator(n), &self.in_place[n.index()]) {
                (Some(operator), _) if is_lazy && operator != Operator::Group => {
                    self.operation(n, operator).0 + "?"
                }
                (_, Some((text, _))) => text.clone(),
                (_, None) => self.names[n].clone(),
            },
            Symbol::Class(class) => match self.tokens(self.grammar.class(class).iter()) {
                Some(choices) => format!("( {} )", choices.join(" | ")),
                None => self.dialect.class(self.grammar.class(class)),
            },
        }
    }

    fn tokens(&self, terminals: impl Iterator<Item = Terminal>) -> Option<Vec<String>> {
        let tokens = self.dialect.tokens();
        (!tokens.is_empty())
            .then(|| terminals.map(|token| tokens[token as usize].clone()).collect())
    }

    /// `x{2,4}` and the number of symbols that it stands for, if `body` begins `x x ( x x? )?`.
    fn counted(&mut self, body: &[Symbol]) -> Option<(String, usize)> {
        let (grammar, item) = (self.grammar, body[0]);
        let is_repeated = |n| grammar.operator(n).is_some_and(|kind| kind != Operator::Group);
        if !self.dialect.counts() || item.as_nonterminal().is_some_and(is_repeated) {
            return None;
        }
        let min = body.iter().take_while(|&&symbol| symbol == item).count();
        let optional_copies = |mut rest: Symbol| {
            for count in 1.. {
                let inner = rest.as_nonterminal().filter(|n| self.in_place[n.index()].is_some());
                let inner = inner.filter(|&n| grammar.operator(n) == Some(Operator::Optional))?;
                match Vec::from_iter(grammar.operand(inner))[..] {
                    [&[only]] if only == item => return Some(count),
                    [&[first, next]] if first == item => rest = next,
                    _ => break,
                }
            }
            None
        };
        let more = body.get(min).and_then(|&rest| optional_copies(rest));
        let (max, length) = more.map_or((min, min), |more| (min + more, min + 1));
        let bounds = if max == min { min.to_string() } else { format!("{min},{max}") };
        (max >= MIN_COUNTED).then(|| (format!("{}{{{bounds}}}", self.atom(item, false)), length))
    }
}
