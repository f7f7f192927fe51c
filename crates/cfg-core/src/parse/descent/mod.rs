//! A table-driven top-down parser with backtracking, which writes straight into the tree.
//!
//! It tries alternatives in order, and skips only those that cannot succeed. So the tree that it
//! finds is the [first](super::preference) one, the same that Earley's parser gives. Unlike a PEG's
//! parser it can return to any earlier choice, as Prolog does, so it reads the grammar's whole
//! language. Left recursion that is not a list is delegated to Earley's parser, call by call.
//!
//! Plain backtracking takes exponential time in two common ways. Alternatives with a common
//! beginning are met by remembering [bracketed stretches](memo), and ambiguity by never trying
//! again [what has failed](stacks::Stacks::visit). For what remains, the parser watches its
//! progress and gives up when that stalls, or when it has repeated as much work as Earley's parser
//! would need for the whole. The caller then turns to that parser.

mod brackets;
mod compile;
mod lookaheads;
mod machine;
mod memo;
mod stacks;
mod table;

use std::sync::OnceLock;

use self::lookaheads::Lookaheads;
use self::machine::{Backtracker, StepCount};
use self::memo::Memo;
use self::stacks::Stacks;
use self::table::ActionTable;
use super::earley::{Earley, EarleyChart};
use super::postorder::{NodeFilter, Postorder};
use super::reader::InputReader;
use crate::run::LimitExceeded;

/// A grammar's networks, one for each kind of [`NodeFilter`], compiled when first used.
#[derive(Debug, Default)]
pub(super) struct Descent([OnceLock<Option<Lookaheads>>; 3]);

/// Scratch space for one [`Descent`].
#[derive(Debug, Default)]
pub(super) struct DescentCache {
    tables: [ActionTable; 3],
    stacks: Stacks,
}

impl Descent {
    /// Whether [`parse`](Self::parse) is worth trying.
    pub(super) fn suits(&self, earley: &Earley, nodes: NodeFilter) -> bool {
        // A delegated call builds a tree, which costs more than recognising everything.
        self.lookaheads(earley, nodes).is_some_and(|l| nodes != NodeFilter::None || !l.delegates())
    }

    /// The first tree of the input, or `None` if there is none or the parser gives up.
    pub(super) fn parse<'g>(
        &self,
        earley: &'g Earley,
        nodes: NodeFilter,
        reader: &mut InputReader<'_>,
        (cache, chart): (&mut DescentCache, &mut EarleyChart),
    ) -> Result<Option<Postorder<'g>>, LimitExceeded> {
        let Some(lookaheads) = self.lookaheads(earley, nodes) else { return Ok(None) };
        let mut machine = Backtracker {
            earley,
            lookaheads,
            table: &mut cache.tables[nodes as usize],
            stacks: &mut cache.stacks,
            chart,
            reader,
            tree: Postorder::new(&earley.tables().grammar, nodes),
            memo: Memo::default(),
            progress: StepCount::default(),
        };
        let is_parsed = machine.run().is_some();
        // Earley's parser would need far more memory for the same tree.
        machine.tree.check(earley.limits())?;
        Ok(is_parsed.then_some(machine.tree))
    }

    fn lookaheads(&self, earley: &Earley, nodes: NodeFilter) -> Option<&Lookaheads> {
        self.0[nodes as usize].get_or_init(|| Lookaheads::new(earley.tables(), nodes)).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::reader::Retention;

    #[test]
    fn repeating_delegated_calls_is_given_up_early() {
        let rules = "s ::= ( l 'a' | l 'b' | l 'c' | l 'd' | l 'e' | l 'f' | l 'g' | l 'h' )*
                     l ::= '<' e  e ::= e '+' e | 'x'";
        let earley = Earley::new(&rules.parse().unwrap());
        // Whether there is a tree, and how many terminals were read.
        let parse = |text: &str| {
            let mut reader = earley.reader(text.into(), Retention::Everything).unwrap();
            let scratch = (&mut DescentCache::default(), &mut EarleyChart::default());
            let tree = Descent::default().parse(&earley, NodeFilter::Named, &mut reader, scratch);
            (tree.unwrap().is_some(), reader.sentence.len())
        };
        assert_eq!(parse(&"<x+x+xa".repeat(10_000)), (true, 70_000));
        assert!(matches!(parse(&"<x+x+xh".repeat(10_000)), (false, ..10_000)));
    }
}
