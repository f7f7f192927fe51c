//! A closed tableau, kept as a flat list so that no depth overflows the stack.

use model_theory::sentence::{Entry, Ground};

use crate::closure::Closure;
use crate::nli::Question;
use crate::problem::Claim;

/// A closed tableau, without the assumptions and expansions that played no part.
///
/// It prints as a tree. [`check`](Self::check) replays it.
#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    /// What it shows.
    pub claim: Claim,
    /// The policy under which its branches close.
    pub closure: Closure,
    /// The root, which holds the assumptions, and then the other nodes depth first.
    pub nodes: Vec<Node>,
}

/// The assumptions, or one case of an expansion.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// The index of the node above, unless this is the root.
    pub parent: Option<usize>,
    /// The entries that join the branch here.
    pub lines: Vec<Line>,
    /// What happens next.
    pub step: Step,
}

/// An entry with the number by which steps refer to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Its place in the whole proof, from 1.
    pub number: usize,
    /// The signed sentence.
    pub entry: Entry,
    /// Whether it is assumed because the problem's wording takes it for granted.
    pub is_presupposed: bool,
}

/// How a branch goes on or ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// A rule applies to a line on the branch. The node's children are its cases, in order.
    Expand {
        /// The line's number.
        line: usize,
        /// The rule's name.
        rule: &'static str,
    },
    /// A quantifier rule applies to a line and a term. The node's children are its cases, in order.
    Instantiate {
        /// The line's number.
        line: usize,
        /// The rule's name.
        rule: &'static str,
        /// Any term if the line is universal, and otherwise a witness that serves no other line.
        term: String,
    },
    /// Two lines on the branch cannot both hold.
    Close {
        /// Their numbers.
        lines: [usize; 2],
        /// Why not.
        ground: Ground,
        /// What the NLI system said. Identity needs nothing, nor does a clash of forms.
        evidence: Vec<Evidence>,
    },
}

/// An answer of the NLI system that a closure rests on.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// The pair, and the relation that the system found likeliest.
    pub question: Question,
    /// The probability that it gave that relation.
    pub probability: f32,
}

impl Proof {
    /// The least probability in all the evidence, or 1 if logic alone closes every branch.
    pub fn confidence(&self) -> f32 {
        let evidence = self.nodes.iter().flat_map(|node| match &node.step {
            Step::Close { evidence, .. } => &evidence[..],
            Step::Expand { .. } | Step::Instantiate { .. } => &[],
        });
        evidence.map(|evidence| evidence.probability).fold(1.0, f32::min)
    }

    /// The indices of each node's children.
    pub(super) fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate() {
            if let Some(parent) = node.parent.filter(|&parent| parent < at) {
                children[parent].push(at);
            }
        }
        children
    }
}
