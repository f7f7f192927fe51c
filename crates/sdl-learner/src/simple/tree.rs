//! The discrimination tree (Kearns and Vazirani, 1994), which tells nonterminals apart.
//!
//! An inner node tests whether one word is in a model, and each nonterminal has a leaf. So any two
//! nonterminals have a word that is in the model of just one of them.

use cfg_core::{Nonterminal, Terminal};
use rustc_hash::FxHashSet;

use crate::word::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct NodeId(usize);

#[derive(Clone, Debug)]
pub(super) enum Node {
    /// Holds the nonterminal that answers the tests above as this leaf does, once there is one.
    Leaf(Option<Nonterminal>),
    /// Leads to `children[1]` if the word is in the model, and else to `children[0]`.
    Test { word: Word, children: [NodeId; 2], hint: Option<KeywordHint> },
}

/// Marks a test that spells the rest of a keyword. A trie of keywords makes hundreds of them,
/// and each is only likely to matter after one letter.
#[derive(Clone, Copy, Debug)]
pub(super) struct KeywordHint {
    pub(super) letter: Terminal,
    /// The answer after any other letter, most likely.
    pub(super) otherwise: bool,
}

/// Two trees, since a model that ends the input never equals one that does not.
#[derive(Clone, Debug)]
pub(super) struct DiscriminationTree {
    nodes: Vec<Node>,
    parents: Vec<Option<NodeId>>,
}

impl DiscriminationTree {
    pub(super) fn new() -> Self {
        Self { nodes: vec![Node::Leaf(None); 2], parents: vec![None; 2] }
    }

    pub(super) fn root(ends_input: bool) -> NodeId {
        NodeId(usize::from(ends_input))
    }

    pub(super) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub(super) fn occupy(&mut self, leaf: NodeId, nonterminal: Nonterminal) {
        debug_assert!(matches!(self.node(leaf), Node::Leaf(None)), "a leaf has one nonterminal");
        self.nodes[leaf.0] = Node::Leaf(Some(nonterminal));
    }

    /// Makes `leaf` a test, and returns the new leaf of its occupant, which gives `answer`.
    pub(super) fn split(
        &mut self,
        leaf: NodeId,
        word: &[Terminal],
        answer: bool,
        hint: Option<Terminal>,
    ) -> NodeId {
        debug_assert!(matches!(self.node(leaf), Node::Leaf(Some(_))), "only a nonterminal splits");
        let hint = hint.map(|letter| KeywordHint { letter, otherwise: answer });
        let children = [self.nodes.len(), self.nodes.len() + 1].map(NodeId);
        self.nodes.extend([Node::Leaf(None), Node::Leaf(None)]);
        self.parents.extend([Some(leaf); 2]);
        let moved = children[usize::from(answer)];
        self.nodes[moved.0] = Node::Test { word: word.to_vec(), children, hint };
        self.nodes.swap(leaf.0, moved.0);
        moved
    }

    /// `node` and the nodes above it.
    fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parents[node.0])
    }

    /// Every node that has one of `leaves` at or below it.
    pub(super) fn paths_to(&self, leaves: impl IntoIterator<Item = NodeId>) -> FxHashSet<NodeId> {
        let mut nodes = FxHashSet::default();
        for leaf in leaves {
            for node in self.ancestry(leaf) {
                if !nodes.insert(node) {
                    break;
                }
            }
        }
        nodes
    }
}
