//! Writing rules with `|`, `( )`, `?`, `*` and `+`, which several formats share.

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

    /// These terminals in turn.
    fn literal(&mut self, run: &[Terminal]) -> Vec<String>;

    /// Any one terminal of `set`. Only an untrimmed grammar asks for the empty set.
    fn class(&mut self, set: &RangeSet) -> String;
}

/// The alternatives of each nonterminal that is not written in place, the start symbol first.
pub(super) fn definitions<D: Dialect>(
    grammar: &Grammar,
    names: &Names,
    dialect: &mut D,
) -> Vec<(Nonterminal, Vec<String>)> {
    let (start, count) = (grammar.start(), grammar.nonterminals().len());
    let mut uses = vec![0_usize; count];
    let mut agenda: Vec<_> =
        grammar.nonterminals().filter(|&n| n == start || grammar.operator(n).is_none()).collect();
    agenda.iter().for_each(|n| uses[n.index()] = 1);
    while let Some(next) = agenda.pop() {
        for used in grammar.operand(next).flatten().filter_map(|symbol| symbol.as_nonterminal()) {
            uses[used.index()] += 1;
            agenda.extend((uses[used.index()] == 1).then_some(used));
        }
    }

    let mut writer = Writer { grammar, names, dialect, in_place: vec![None; count] };
    let mut definitions = Vec::new();
    // An operator's number is above those of the operators inside it.
    for head in grammar.nonterminals().filter(|n| uses[n.index()] > 0) {
        let Some(operator) = grammar.operator(head) else { continue };
        let (text, depth) = writer.operation(head, operator);
        let is_bulky = uses[head.index()] > 1 && text.len() > MAX_SHARED_LENGTH;
        if head == start || is_bulky || depth > MAX_DEPTH {
            definitions.push((head, vec![text]));
        } else {
            writer.in_place[head.index()] = Some((text, depth));
        }
    }
    for head in grammar.nonterminals().filter(|&n| grammar.operator(n).is_none()) {
        definitions.push((head, writer.alternatives(head).iter().map(|a| a.join(" ")).collect()));
    }
    definitions.sort_by_key(|&(head, _)| (head != start, head));
    definitions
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
        let inner = self.grammar.operand(head).flatten().filter_map(|s| s.as_nonterminal());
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
            several => {
                let sequences: Vec<String> = several.iter().map(|atoms| atoms.join(" ")).collect();
                format!("( {} )", sequences.join(" | "))
            }
        };
        (text + postfix, depth.unwrap_or(0) + 1)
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
