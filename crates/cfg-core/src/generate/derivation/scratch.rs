//! What a derivation writes: its sentence, and the events from which its tree is built.

use crate::generate::generator::Generator;
use crate::grammar::Nonterminal;
use crate::parse::{Tree, TreeBuilder};
use crate::ranges::Terminal;

/// The space that derivations reuse, and what the last one left there.
#[derive(Clone, Debug, Default)]
pub(in crate::generate) struct DerivationScratch {
    pub(in crate::generate) sentence: Vec<Terminal>,
    pub(super) events: Vec<Event>,
    pub(super) frames: Vec<OpenNode>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Event {
    Open(Nonterminal, Option<u32>),
    Leaf(Terminal),
    Close,
}

impl DerivationScratch {
    /// The tree of the last derivation, which must have wanted one.
    pub(in crate::generate) fn tree(&self, generator: &Generator, root: Nonterminal) -> Tree {
        let mut builder = TreeBuilder::new(root);
        for (index, &event) in self.events.iter().enumerate() {
            match event {
                Event::Open(nonterminal, rule) => {
                    if index > 0 {
                        builder.open(nonterminal);
                    }
                    rule.into_iter().for_each(|rule| builder.applying(rule));
                }
                Event::Leaf(terminal) => _ = builder.leaf(terminal),
                Event::Close => _ = builder.close(),
            }
        }
        builder.finish_in(&generator.grammar)
    }
}

/// A node whose children are being derived.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenNode {
    pub(super) nonterminal: Nonterminal,
    /// The next of its items.
    pub(super) item: u32,
    pub(super) outer: i64,
}
