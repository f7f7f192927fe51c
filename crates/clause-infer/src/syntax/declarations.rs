//! Marks that a heading must declare before the body may use them, as Lua's `...` is.
//!
//! Such a mark is in few keyword pairs of one opener, and nearly all of those have it among their
//! parameters. They get a label of their own in the treebank, so that a side condition can name
//! them.

use std::collections::BTreeSet;

use cfg_core::Terminal;

use super::lexical::Family;
use super::nesting::{Node, Region};
use super::tally::Tallies;

/// How many nodes at the start of a group can be its heading.
const HEADING: usize = 8;

/// The openers of keyword pairs, each with a mark that its heading can declare.
pub(super) struct Declarations(BTreeSet<(Terminal, Terminal)>);

impl Declarations {
    pub(super) fn new(regions: &[Region]) -> Self {
        let (mut declared, mut common) = (Tallies::default(), Tallies::default());
        let marks = |nodes: &[Node]| {
            let marks = nodes.iter().filter(|node| node.token.family == Family::Mark);
            BTreeSet::from_iter(marks.map(|node| node.token.terminal))
        };
        for region in regions {
            let Some(open) = region.open.filter(|_| region.is_keyword_pair()) else { continue };
            let (heading, mut used) = (parameters(region), BTreeSet::new());
            let mut pending = vec![region.nodes];
            while let Some(nodes) = pending.pop() {
                used.extend(marks(nodes));
                let others = nodes.iter().filter(|node| node.token.terminal != open.terminal);
                let insides = others.filter_map(|node| Some(node.region()?.nodes));
                pending.extend(insides.filter(|&inside| !std::ptr::eq(inside, heading)));
            }
            let heading = marks(heading);
            used.iter()
                .for_each(|&mark| declared.add((open.terminal, mark), heading.contains(&mark)));
            common.add(open.terminal, true);
        }
        let is_rare = |&(open, mark): &(Terminal, Terminal)| {
            3 * declared.get((open, mark)).all < common.get(open).all
        };
        Self(declared.keys_with(4, 0.95).into_iter().filter(is_rare).collect())
    }

    /// Whether `node` is a keyword pair whose heading declares a mark.
    pub(super) fn is_marked(&self, node: &Node) -> bool {
        let open = node.token.terminal;
        self.0.range((open, 0)..(open + 1, 0)).any(|&(_, mark)| {
            let heading = node.region().map_or(&[][..], |region| parameters(&region));
            heading.iter().any(|node| node.token.terminal == mark)
        })
    }

    /// Each opener, with a mark that it can declare.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Terminal, Terminal)> {
        self.0.iter().copied()
    }
}

/// What the first brackets of `region` hold.
fn parameters<'a, 't>(region: &Region<'a, 't>) -> &'a [Node<'t>] {
    region.nodes.iter().take(HEADING).find_map(Node::region).map_or(&[], |inside| inside.nodes)
}
