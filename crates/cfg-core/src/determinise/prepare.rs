//! Rules in the form that determinising expands: numbered symbols, and no left recursion.

use rustc_hash::FxHashSet;

use crate::grammar::{Grammar, Nonterminal, Rule, Symbol};
use crate::ids::id;
use crate::ranges::{END_MARKER, RangeSet};
use crate::run::{Interrupt, Meter};

/// A longer body is split, since stacks are copied whole.
const MAX_BODY: usize = 32;
/// The steps that a new rule is charged beside its symbols, for being hashed and stored.
const RULE_OVERHEAD: usize = 32;

id! {
    /// A nonterminal, a class or the end marker.
    pub(super) struct SymbolId
}

#[derive(Default)]
pub(super) struct SymbolRules {
    /// The terminals that it reads, if it is not a nonterminal.
    pub(super) class: Option<RangeSet>,
    pub(super) bodies: Vec<Vec<SymbolId>>,
    pub(super) is_nullable: bool,
    /// Whether two of it in a row derive the same as one.
    pub(super) is_star: bool,
}

pub(super) struct PreparedGrammar {
    pub(super) symbols: Vec<SymbolRules>,
    /// The start symbol and the end marker.
    pub(super) start: [SymbolId; 2],
}

impl PreparedGrammar {
    pub(super) fn new(grammar: &Grammar, meter: &mut Meter) -> Result<Self, Interrupt> {
        let (grammar, loops) = without_left_recursion(&grammar.trim(), meter)?;
        let count = grammar.nonterminals().len();
        let aliases = aliases(&grammar);
        let id =
            |symbol: &Symbol| match symbol.as_nonterminal().map_or(*symbol, |n| aliases[n.index()])
            {
                Symbol::Nonterminal(nonterminal) => SymbolId::new(nonterminal.index()),
                Symbol::Class(class) => SymbolId::new(count + class.index()),
            };

        let mut symbols = Vec::new();
        for (head, is_nullable) in grammar.nonterminals().zip(grammar.nullable()) {
            let bodies: Vec<Vec<SymbolId>> =
                grammar.rules_of(head).iter().map(|r| r.body.iter().map(id).collect()).collect();
            let repeats =
                |body: &Vec<SymbolId>| body.last().is_none_or(|&s| s.index() == head.index());
            let is_star = loops.contains(&head) || (is_nullable && bodies.iter().all(repeats));
            symbols.push(SymbolRules { class: None, bodies, is_nullable, is_star });
        }
        let classes = grammar.classes().cloned().chain([RangeSet::single(END_MARKER)]);
        symbols
            .extend(classes.map(|class| SymbolRules { class: Some(class), ..Default::default() }));
        let start = [id(&grammar.start().into()), SymbolId::new(symbols.len() - 1)];

        for head in 0..count {
            let mut bodies = std::mem::take(&mut symbols[head].bodies);
            for body in &mut bodies {
                while body.len() > MAX_BODY {
                    let rest = body.split_off(body.len() - MAX_BODY);
                    let is_nullable = rest.iter().all(|&s| symbols[s.index()].is_nullable);
                    body.push(SymbolId::new(symbols.len()));
                    symbols.push(SymbolRules {
                        bodies: vec![rest],
                        is_nullable,
                        ..Default::default()
                    });
                }
            }
            symbols[head].bodies = bodies;
        }
        Ok(Self { symbols, start })
    }
}

/// For each nonterminal, the symbol that it merely renames, or itself.
fn aliases(grammar: &Grammar) -> Vec<Symbol> {
    let renamed = |head| match grammar.rules_of(head) {
        [only] if only.body.len() == 1 => Some(only.body[0]),
        _ => None,
    };
    let mut aliases: Vec<Symbol> = grammar.nonterminals().map(Symbol::from).collect();
    let inner_first =
        grammar.components(|n| renamed(n).and_then(Symbol::as_nonterminal).into_iter());
    for head in inner_first.into_iter().flatten() {
        if let Some(symbol) = renamed(head) {
            aliases[head.index()] = symbol.as_nonterminal().map_or(symbol, |n| aliases[n.index()]);
        }
    }
    aliases
}

/// The left-corner transform (Rosenkrantz and Lewis, 1970), on the left-recursive nonterminals
/// only.
///
/// A new nonterminal `A/B` derives what turns a `B` at the start of an `A` into that `A`. Also
/// returns each `A/A`, since it is a repetition, whatever its rules look like.
///
/// [`Grammar::without_left_recursion`] cannot take its place. It leaves other stacks, and each of
/// the two lets the subset construction finish on some grammars on which the other does not.
fn without_left_recursion(
    grammar: &Grammar,
    meter: &mut Meter,
) -> Result<(Grammar, FxHashSet<Nonterminal>), Interrupt> {
    let mut builder = grammar.to_builder_without_rules();
    let corner = |rule: &Rule| rule.body.first()?.as_nonterminal();
    let mut loops = FxHashSet::default();
    for mut component in grammar.components(|n| grammar.rules_of(n).iter().filter_map(corner)) {
        component.sort_unstable();
        let place = |n: Nonterminal| component.binary_search(&n).ok();
        let rules = || component.iter().flat_map(|&n| grammar.rules_of(n));
        if rules().all(|rule| corner(rule).and_then(place).is_none()) {
            rules().for_each(|rule| _ = builder.add(rule.head, rule.body.iter().copied()));
            continue;
        }
        let size: usize = rules().map(|rule| rule.body.len() + RULE_OVERHEAD).sum();
        meter.spend((size * component.len()) as u64)?;
        for (index, &goal) in component.iter().enumerate() {
            let rests: Vec<Nonterminal> = component.iter().map(|_| builder.fresh("rest")).collect();
            for (&head, &rest) in component.iter().zip(&rests) {
                for rule in grammar.rules_of(head) {
                    let (head, body) = match corner(rule).and_then(place) {
                        Some(corner) => (rests[corner], &rule.body[1..]),
                        None => (goal, &rule.body[..]),
                    };
                    builder.add(head, body.iter().copied().chain([rest.into()]));
                }
            }
            builder.add(rests[index], []);
            loops.insert(rests[index]);
        }
    }
    Ok((builder.finish(grammar.start()), loops))
}
