//! `A - B` for regular `A` and `B`.
//!
//! The two become the rules of a lexer, whose automaton runs both at once. The states in which
//! only the first has matched accept the difference.

use indexmap::IndexMap;

use super::rules::Lowering;
use crate::grammar::{Body, Nonterminal};
use crate::lexer::{Action, FullDfa, Lexer, Pattern, TokenRule};
use crate::notation::automaton::{Automaton, AutomatonState};
use crate::notation::error::Fault;
use crate::notation::syntax::{Definition, Expression};
use crate::ranges::RangeSet;
use crate::terminals::Terminals;

/// Each level takes several stack frames. The specification of XML has two.
const MAX_DEPTH: usize = 16;

#[derive(Clone)]
pub(super) struct Difference {
    automaton: Automaton,
    blocks: Vec<RangeSet>,
}

/// Alternatives for the difference whose `-` is at `offset`.
pub(super) fn lower(
    lowering: &mut Lowering,
    offset: usize,
    operands: &[Expression; 2],
) -> Result<Vec<Body>, Fault> {
    if !lowering.shared.differences.contains_key(&offset) {
        if lowering.shared.depth == MAX_DEPTH {
            return Err(irregular(offset));
        }
        lowering.shared.depth += 1;
        let difference = subtract(lowering, offset, operands)?;
        lowering.shared.depth -= 1;
        lowering.shared.differences.insert(offset, difference);
    }
    let Difference { automaton, blocks } = &lowering.shared.differences[&offset];
    automaton.expression(blocks, &mut lowering.builder).map_err(|limit| Fault::new(offset, limit))
}

fn subtract(
    outer: &mut Lowering,
    offset: usize,
    operands: &[Expression; 2],
) -> Result<Difference, Fault> {
    let sides = [("left>", &operands[0]), ("right>", &operands[1])]
        .map(|(name, operand)| Definition::new(offset, name, vec![vec![operand.clone()]]));
    let mut needed: IndexMap<&str, &Definition> =
        sides.iter().map(|side| (&*side.name, side)).collect();
    let mut visited = 0;
    while let Some((_, &definition)) = needed.get_index(visited) {
        visited += 1;
        let used = definition.names().into_iter().filter_map(|name| outer.definition(name));
        needed.extend(used.map(|definition| (&*definition.name, definition)));
    }
    // Bytes and words have numbers that characters have too.
    let mut inner =
        Lowering::new(Terminals::default(), needed.into_values().collect(), outer.shared);
    inner.add_rules()?;
    let grammar =
        inner.builder.build(Nonterminal::new(0)).map_err(|error| Fault::new(offset, error))?;

    let mut lexer = Lexer::builder();
    let copies = lexer.fragments(&grammar);
    for (side, &copy) in sides.iter().zip(&copies) {
        lexer.rule(TokenRule::new(&side.name, Pattern::Fragment(copy), Action::Skip));
    }
    let lexer = lexer.build().map_err(|_| irregular(offset))?;
    let table =
        FullDfa::new(&lexer, [vec![0, 1]], &[]).map_err(|limit| Fault::new(offset, limit))?;
    if !table.is_whole {
        return Err(irregular(offset));
    }
    let states = table
        .rows
        .into_iter()
        .map(|row| AutomatonState { accepts: row.matched == [0], edges: row.edges });
    Ok(Difference {
        automaton: Automaton { states: states.collect() }.minimal(),
        blocks: table.blocks,
    })
}

fn irregular(offset: usize) -> Fault {
    Fault::new(offset, "both sides of `-` must be regular: no rule in them may nest in itself")
}
