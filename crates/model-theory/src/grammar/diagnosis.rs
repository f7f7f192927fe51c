//! Shapiro's contradiction backtracing, from *Algorithmic Program Debugging* (1983).
//!
//! Call a node of a parse tree *false* if its word is outside the model of its nonterminal. Below a
//! false root there is a false node whose children are all true, since the tree is finite and its
//! leaves are true. The words of those children refute the production at that node.

use cfg_core::parse::{Node, Tree};

use super::model::Model;
use super::production::{Production, Refutation, Replacement};

/// The order in which [`diagnose`] tests the nodes of a tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// The paper's walk: go down to the first child that is outside its model. It may test
    /// every nonterminal of the tree.
    #[default]
    TopDown,
    /// Test the node that best halves the suspects. A tree with `n` nonterminals, and at most `b`
    /// in one production, takes O(`b` log `n`) tests.
    DivideAndQuery,
}

/// What [`diagnose`] found, and what that cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// An incorrect production of the tree, with the replacement that refutes it.
    pub refutation: Refutation,
    /// How many times the model was tested, the root's test included.
    pub tests: usize,
}

/// Finds an incorrect production in a tree whose word is outside the model of its root.
/// If the word is inside, there is nothing to explain, and the result is `None`.
///
/// ```
/// use cfg_core::{Grammar, Parser};
/// use model_theory::grammar::{Languages, Strategy, diagnose};
///
/// let meant: Grammar = r#"s ::= "(" s ")" | d   d ::= [0-9]"#.parse()?;
/// let written: Grammar = r#"s ::= "(" s ")" | d   d ::= [0-9] | "-" d"#.parse()?;
/// let tree = Parser::new(&written).derivation("((-7))")?;
///
/// let found = diagnose(&tree, &mut Languages::new(&meant), Strategy::TopDown)?.unwrap();
/// assert_eq!(written.name(found.refutation.production.head), "d");
/// assert_eq!(written.terminals().join(&found.refutation.replacement.0[0].0), "7");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a test of the model fails.
pub fn diagnose<M: Model>(
    tree: &Tree,
    model: &mut M,
    strategy: Strategy,
) -> Result<Option<Diagnosis>, M::Error> {
    let mut tests = 0;
    let mut is_false = |node: Node| match node.nonterminal() {
        Some(nonterminal) => {
            tests += 1;
            model.contains(nonterminal, node.terminals()).map(|is_true| !is_true)
        }
        None => Ok(false),
    };
    if !is_false(tree.root())? {
        return Ok(None);
    }
    let culprit = match strategy {
        Strategy::TopDown => top_down(tree, is_false)?,
        Strategy::DivideAndQuery => divide_and_query(tree, is_false)?,
    };
    Ok(refutation(culprit).map(|refutation| Diagnosis { refutation, tests }))
}

/// Both searches return a false node whose children are all true.
fn top_down<E>(
    tree: &Tree,
    mut is_false: impl FnMut(Node) -> Result<bool, E>,
) -> Result<Node<'_>, E> {
    let mut node = tree.root();
    'descend: loop {
        for child in node.children() {
            if is_false(child)? {
                node = child;
                continue 'descend;
            }
        }
        return Ok(node);
    }
}

fn divide_and_query<E>(
    tree: &Tree,
    mut is_false: impl FnMut(Node) -> Result<bool, E>,
) -> Result<Node<'_>, E> {
    let mut sizes = vec![0; tree.nodes().len()];
    let inner = || tree.nodes().filter(|node| node.nonterminal().is_some());
    for node in inner().rev() {
        sizes[node.index()] = 1 + node.children().map(|child| sizes[child.index()]).sum::<usize>();
    }
    // A false node and its descendants that are not cleared, each with the number of suspects in
    // its subtree. They are in preorder, so a subtree is a stretch.
    let mut suspects: Vec<(Node, usize)> =
        inner().map(|node| (node, sizes[node.index()])).collect();
    loop {
        let total = suspects.len();
        debug_assert_eq!(suspects[0].1, total, "every suspect is below the false node");
        let Some(middle) = (1..total).min_by_key(|&i| (2 * suspects[i].1).abs_diff(total)) else {
            return Ok(suspects[0].0);
        };
        let (node, size) = suspects[middle];
        if is_false(node)? {
            suspects.truncate(middle + size);
            suspects.drain(..middle);
        } else {
            suspects.drain(middle..middle + size);
            for (index, (_, weight)) in suspects[..middle].iter_mut().enumerate() {
                if index + *weight > middle {
                    *weight -= size;
                }
            }
        }
    }
}

fn refutation(node: Node) -> Option<Refutation> {
    let body = node.children().map(Node::label).collect();
    let pair = |child: Node| child.nonterminal().map(|n| (child.terminals().to_vec(), n));
    Some(Refutation {
        production: Production { head: node.nonterminal()?, body },
        replacement: Replacement(node.children().filter_map(pair).collect()),
    })
}
