//! The trees of a forest that obey the [`Same`](Condition::Same) conditions.
//!
//! A condition of this kind relates the children of one rule, so what a part of a rule means to
//! the rest can be summed up: the text that it needs of an earlier `first`, and the text of its
//! own last `first`. Each node of the forest is split by those summaries, bottom up, and a family
//! whose two parts contradict each other is dropped. What is left has exactly the obeying trees.
//! This is the intersection of a grammar with an automaton (Bar-Hillel, Perles and Shamir, 1961).

use index_vec::{IndexVec, index_vec};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::forest::{Family, Forest, ForestNode, NodeId};
use crate::conditions::Condition;
use crate::ids::id;
use crate::run::LimitExceeded;

/// What a run of children means to the rest of their rule, under one condition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Summary {
    /// The text of the `second`s that no `first` here comes before.
    needs: Option<TextId>,
    /// The text of the last `first`.
    sets: Option<TextId>,
}

id! {
    /// A text by its number.
    struct TextId
}

/// Stands for two texts at once, which no `first` has.
const SEVERAL: TextId = TextId::from_raw_unchecked(u32::MAX);

type Summaries = SmallVec<[Summary; 1]>;

/// Splitting a family takes about as long as this many of Earley's steps.
const STEPS_PER_FAMILY: u64 = 16;

impl Summary {
    fn then(self, later: Self) -> Option<Self> {
        let needs = match (self.sets, self.needs, later.needs) {
            (Some(set), _, Some(needed)) if set != needed => return None,
            (Some(_), needs, _) => needs,
            (None, Some(one), Some(other)) if one != other => Some(SEVERAL),
            (None, one, other) => one.or(other),
        };
        Some(Self { needs, sets: later.sets.or(self.sets) })
    }
}

impl Forest {
    /// The forest of the trees that obey `conditions`, unless none does.
    pub(super) fn obeying(self, conditions: &[Condition]) -> Result<Option<Self>, LimitExceeded> {
        let mut splitter = NodeSplitter {
            forest: &self,
            conditions,
            nodes: self.nodes.clone(),
            variants: index_vec![SmallVec::new(); self.nodes.len()],
            families: FxHashSet::default(),
            texts: IndexSet::default(),
            steps: 0,
        };
        splitter.variants[NodeId::NONE]
            .push((NodeId::NONE, conditions.iter().map(|_| Summary::default()).collect()));
        loop {
            let known = splitter.families.len();
            match &self.bottom_up {
                Some(order) => order.iter().try_for_each(|&node| splitter.split(node))?,
                None => self
                    .nodes
                    .indices()
                    .rev()
                    .take(self.nodes.len() - 1)
                    .try_for_each(|node| splitter.split(node))?,
            }
            if self.bottom_up.is_some() || splitter.families.len() == known {
                break;
            }
        }
        let NodeSplitter { nodes, families, variants, .. } = splitter;
        let Self { root, leaves, grammar, limits, .. } = self;
        let families = families.into_iter().collect();
        let is_left = !variants[root].is_empty();
        Ok(is_left.then(|| Self::new(nodes, families, root, leaves, grammar, limits)))
    }
}

struct NodeSplitter<'f> {
    forest: &'f Forest,
    conditions: &'f [Condition],
    /// The old nodes, which stand for their first variants, and then the other variants.
    nodes: IndexVec<NodeId, ForestNode>,
    variants: IndexVec<NodeId, SmallVec<[(NodeId, Summaries); 1]>>,
    families: FxHashSet<Family>,
    texts: IndexSet<Vec<u32>, FxBuildHasher>,
    steps: u64,
}

impl NodeSplitter<'_> {
    fn split(&mut self, node: NodeId) -> Result<(), LimitExceeded> {
        let own = self.own_summaries(node);
        for family in self.forest.families_of(node) {
            let [prefixes, lasts] = [family.prefix, family.last].map(|n| self.variants[n].clone());
            self.steps += STEPS_PER_FAMILY * (prefixes.len() * lasts.len()) as u64;
            self.forest.limits.check_steps(self.steps, self.forest.leaves.sentence.len())?;
            self.forest
                .limits
                .check_memory(2 * size_of::<Family>() * self.families.len(), "bytes in a forest")?;
            for (prefix, earlier) in &prefixes {
                for (last, later) in &lasts {
                    let joined =
                        earlier.iter().zip(later).map(|(earlier, later)| earlier.then(*later));
                    if let Some(inner) = joined.collect::<Option<Summaries>>() {
                        let node = self.variant(node, own.clone().unwrap_or(inner));
                        self.families.insert(Family {
                            node,
                            prefix: *prefix,
                            last: *last,
                            ..*family
                        });
                    }
                }
            }
        }
        Ok(())
    }

    /// What a node of a named rule means to its parent. Any other passes on what is inside it.
    fn own_summaries(&mut self, node: NodeId) -> Option<Summaries> {
        let Forest { nodes, grammar, leaves, root, .. } = self.forest;
        let ForestNode { nonterminal, span, .. } = &nodes[node];
        let nonterminal =
            nonterminal.filter(|&n| grammar.operator(n).is_none() || node == *root)?;
        let mut text = || {
            TextId::new(
                self.texts.insert_full(leaves.letters(span.start as usize..span.end as usize)).0,
            )
        };
        let summary = |condition: &Condition| match *condition {
            Condition::Same { first, second } => Summary {
                needs: (second == nonterminal).then(&mut text),
                sets: (first == nonterminal).then(&mut text),
            },
            _ => Summary::default(),
        };
        Some(self.conditions.iter().map(summary).collect())
    }

    fn variant(&mut self, node: NodeId, summaries: Summaries) -> NodeId {
        let variants = &mut self.variants[node];
        if let Some((known, _)) = variants.iter().find(|(_, known)| *known == summaries) {
            return *known;
        }
        let number = if variants.is_empty() { node } else { self.nodes.next_idx() };
        self.nodes.extend((number != node).then(|| self.forest.nodes[node].clone()));
        variants.push((number, summaries));
        number
    }
}
