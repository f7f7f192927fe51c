//! What a derivation is asked for.

use crate::analysis::Step;
use crate::generate::spelling::Style;
use crate::grammar::Nonterminal;
use crate::ranges::Terminal;

/// What to derive.
#[derive(Clone, Copy, Debug)]
pub(in crate::generate) struct Plan<'a> {
    pub(in crate::generate) root: Nonterminal,
    /// The nodes that the word will stand under, from the top down.
    pub(in crate::generate) ancestors: &'a [Nonterminal],
    /// How much longer than the shortest the word may be.
    pub(in crate::generate) slack: u64,
    /// Rules that must be applied.
    pub(in crate::generate) forced: ForcedPath<'a>,
    pub(in crate::generate) wants_tree: bool,
    /// Whether classes give letters and digits where they can.
    pub(in crate::generate) is_plain: bool,
    /// Whether to steer towards a declaration early, and then towards uses of its name.
    pub(in crate::generate) uses_names: bool,
    pub(in crate::generate) style: Style,
}

/// Rules that the derivation must apply, each to a child of the one before.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::generate) struct ForcedPath<'a> {
    pub(in crate::generate) steps: &'a [Step],
    /// The terminal at the position of the last step, with its spelling if that is fixed too.
    pub(in crate::generate) leaf: Option<(Terminal, Option<&'a str>)>,
    /// Whether it may begin at any node that suits the first step, and not only at the root.
    pub(in crate::generate) starts_anywhere: bool,
}

impl Plan<'_> {
    pub(in crate::generate) fn new(root: Nonterminal, slack: u64) -> Self {
        let (ancestors, forced, style) = Default::default();
        Self {
            root,
            ancestors,
            slack,
            forced,
            wants_tree: false,
            is_plain: false,
            uses_names: false,
            style,
        }
    }
}
