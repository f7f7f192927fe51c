//! Limits on nesting, which a program may have and a grammar cannot.
//!
//! Where a node of a tree has a descendant of the same rule, what stands between the two can be
//! repeated, as in the pumping lemma (Bar-Hillel, Perles and Shamir, 1961). The number of copies
//! that a program takes is found by doubling and then bisection.

use indexmap::IndexMap;

use super::judge::{Judges, SearchError, Side};
use crate::parse::{Node, Parser};

/// Most limits are below this: 128 in `serde_json`, 200 in Lua and Python, 256 in `jq`. Much more
/// would overflow the stack of a parser that has none.
const MAX_DEPTH: usize = 300;
/// The most kinds of bracket that are tried for each grammar.
const MAX_KINDS: usize = 8;
/// The most examples that are parsed in search of them.
const MAX_SEARCHED: usize = 1_000;

/// A depth of nesting at which one program gives up, and the other judge does not.
///
/// It is no [`Disagreement`](super::Disagreement), since standards leave such limits open.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NestingLimit {
    /// The program that has the limit.
    pub side: Side,
    /// What opens one level.
    pub open: String,
    /// What closes one.
    pub close: String,
    /// The most levels that it was seen to accept.
    pub accepted: usize,
    /// The fewest that it did not. That is one more, unless it failed to answer.
    pub refused: usize,
}

/// A sentence in five parts, of which the second and the fourth can be repeated together.
pub(super) struct Pump([String; 5]);

impl Pump {
    /// The first pump for each pair of brackets in `sentences`.
    pub(super) fn all(parser: &Parser, sentences: &[String]) -> Vec<Self> {
        let mut pumps = IndexMap::new();
        for text in sentences.iter().take(MAX_SEARCHED) {
            let Ok(tree) = parser.tree(text) else { continue };
            let mut ancestors: Vec<Node> = Vec::new();
            for inner in tree.nodes().filter(|node| node.nonterminal().is_some()) {
                ancestors.truncate(ancestors.partition_point(|node| node.after() > inner.index()));
                let outer = ancestors.iter().rfind(|node| node.label() == inner.label());
                if let Some(pump) = outer.and_then(|&outer| Self::new(text, outer, inner)) {
                    pumps.entry(pump.brackets()).or_insert(pump);
                }
                ancestors.push(inner);
            }
        }
        let bracketed = pumps.into_iter().filter(|(brackets, _)| !brackets.contains(&None));
        bracketed.map(|(_, pump)| pump).take(MAX_KINDS).collect()
    }

    /// The limit of the program on `side`, if it has one that the other judge lacks.
    pub(super) fn limit<E>(
        &self,
        judges: &mut Judges<E>,
        side: Side,
    ) -> Result<Option<NestingLimit>, SearchError<E>> {
        // A program that hangs or dies has found its limit too, and is not made to again.
        let mut answer = |side, depth| match judges.accepts(side, &self.text(depth)) {
            Err(SearchError::Failed(_)) => Ok(None),
            answer => answer,
        };
        let (mut accepted, mut refused) = (0, None);
        loop {
            let depth = match refused {
                None if accepted == MAX_DEPTH => return Ok(None),
                None => (2 * accepted).clamp(2, MAX_DEPTH),
                Some(refused) if accepted == 0 || refused == accepted + 1 => break,
                Some(refused) => usize::midpoint(accepted, refused),
            };
            let answer = answer(side, depth)?;
            match answer {
                Some(true) => accepted = depth,
                _ => refused = Some(depth),
            }
            if answer.is_none() {
                break;
            }
        }
        // What cannot nest at all is an ordinary disagreement.
        let Some(refused) = refused.filter(|_| accepted > 0) else { return Ok(None) };
        let [_, open, _, close, _] = self.0.clone();
        let limit = NestingLimit { side, open, close, accepted, refused };
        Ok((answer(side.other(), refused)? == Some(true)).then_some(limit))
    }

    fn new(text: &str, outer: Node, inner: Node) -> Option<Self> {
        let (outer, inner) = (outer.span(), inner.span());
        let cuts = [0, outer.start, inner.start, inner.end, outer.end, text.len()];
        cuts.is_sorted().then(|| Self(std::array::from_fn(|i| text[cuts[i]..cuts[i + 1]].into())))
    }

    fn brackets(&self) -> [Option<char>; 2] {
        [self.0[1].trim().chars().next(), self.0[3].trim().chars().next_back()]
    }

    fn text(&self, depth: usize) -> String {
        let [before, open, inside, close, after] = &self.0;
        [before.as_str(), &open.repeat(depth), inside, &close.repeat(depth), after].concat()
    }
}
