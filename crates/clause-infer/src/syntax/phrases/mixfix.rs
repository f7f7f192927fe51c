//! Mixfix forms: tokens that are nearly always followed by a certain partner, as `for` is by `in`,
//! and `?` by `:`.
//!
//! Until the partner comes, a comma parts no items, and the partner itself is no operator.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use crate::syntax::lexical::{Family, Gap};
use crate::syntax::nesting::Node;

/// How many nodes ahead a partner is looked for.
const LOOKAHEAD: usize = 48;
/// The marks and groups that can be partners. So can any keyword.
const PARTNERS: [&str; 4] = [":", "=", "=>", "{"];

/// The partner of each opener.
#[derive(Default)]
pub(super) struct Mixfixes(BTreeMap<Terminal, Terminal>);

/// What follows the uses of one token.
#[derive(Default)]
struct Successors {
    uses: usize,
    /// For each later token: after how many of the uses it comes, and the sum of its distances.
    later: BTreeMap<Terminal, (usize, usize)>,
}

impl Mixfixes {
    pub(super) fn new<'a, 't: 'a>(clauses: impl Iterator<Item = &'a [Node<'t>]>) -> Self {
        // `not` is mostly followed by the colon of an `if`, so uses under no keyword count first.
        let mut uses = BTreeMap::<Terminal, [Successors; 2]>::new();
        for nodes in clauses {
            for (at, node) in nodes.iter().enumerate() {
                let is_selected = at > 0 && node.token.gap == Gap::Nothing;
                let is_question =
                    node.is("?") && nodes[..at].last().is_some_and(|last| !last.is(","));
                if !(node.is_keyword() && !is_selected || is_question) {
                    continue;
                }
                let is_governed = at > 0 && nodes[0].is_keyword();
                let Successors { uses: count, later } =
                    &mut uses.entry(node.token.terminal).or_default()[usize::from(is_governed)];
                *count += 1;
                let mut seen = BTreeSet::from([node.token.terminal]);
                for (distance, Node { token, .. }) in nodes[at..].iter().take(LOOKAHEAD).enumerate()
                {
                    let is_partner =
                        token.family == Family::Keyword || PARTNERS.contains(&token.text);
                    if is_partner && seen.insert(token.terminal) {
                        let (times, sum) = later.entry(token.terminal).or_default();
                        (*times, *sum) = (*times + 1, *sum + distance);
                    }
                }
            }
        }
        let partner = |(opener, [free, governed]): (Terminal, [Successors; 2])| {
            let Successors { uses, later } = if free.uses > 0 { free } else { governed };
            // Of the tokens that follow nine uses in ten, the nearest on average is the partner.
            let constant = later.into_iter().filter(|(_, (times, _))| 10 * times >= 9 * uses);
            let (partner, _) = constant.min_by_key(|&(_, (times, sum))| 16 * sum / times)?;
            Some((opener, partner))
        };
        Self(uses.into_iter().filter_map(partner).collect())
    }

    pub(super) fn is_opener(&self, terminal: Terminal) -> bool {
        self.0.contains_key(&terminal)
    }

    /// The part that each of `nodes` plays in a mixfix form.
    pub(super) fn read(&self, nodes: &[Node]) -> Vec<MixfixPart> {
        let mut mixfix_parts = vec![MixfixPart::Outside; nodes.len()];
        // From the right, so that an inner `?` takes the nearer `:`.
        for (at, node) in nodes.iter().enumerate().rev() {
            let Some(&partner) = self.0.get(&node.token.terminal) else { continue };
            let mut ahead = (at + 1..nodes.len()).take(LOOKAHEAD);
            if let Some(end) = ahead.find(|&end| {
                nodes[end].token.terminal == partner && mixfix_parts[end] != MixfixPart::Partner
            }) {
                let between = mixfix_parts[at + 1..end].iter_mut();
                between.for_each(|part| *part = MixfixPart::Between.max(*part));
                mixfix_parts[end] = MixfixPart::Partner;
            }
        }
        mixfix_parts
    }
}

/// Where a node stands in a mixfix form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MixfixPart {
    Outside,
    /// Between an opener and its partner.
    Between,
    Partner,
}
