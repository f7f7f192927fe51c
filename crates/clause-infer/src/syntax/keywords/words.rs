//! The examples as sequences of words among other symbols.

use std::collections::BTreeMap;

use cfg_core::Terminal;
use index_vec::{IndexVec, define_index_type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::is_plain;
use crate::syntax::lexical::{Family, Gap};
use crate::syntax::nesting::{Node, Region};

/// After these marks any word may stand, so it shows nothing there.
const SELECTORS: [&str; 4] = [".", "->", "::", ":"];

define_index_type! {
    /// A [`Word`] of the examples.
    pub(super) struct WordId = u32;
}

/// A token, a group or a line break, reduced to what tells keywords from names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Feature {
    Word(WordId),
    /// A word that is not worth telling from others.
    AnyName,
    /// A mark or a group, and whether it touches what is before it.
    Token(Terminal, bool),
    /// An assignment or a comparison, which no keyword stands before.
    Relation,
    /// Braces after a space.
    Brace,
    Literal(Family),
    /// The start or the end of a region, with its opener.
    Edge(Option<Terminal>),
    LineBreak,
    /// A line break after which the indentation falls, as it does before `end`.
    Dedent,
}

/// A name or a keyword.
#[derive(Default)]
pub(super) struct Word {
    /// In lower case, if case is ignored.
    pub(super) spelling: String,
    /// How often it is written in each way.
    pub(super) casings: BTreeMap<String, usize>,
    /// Whether all of those [are plain](is_plain).
    pub(super) is_plain: bool,
    /// How many examples have it.
    pub(super) examples: usize,
    /// How often it occurs in all.
    pub(super) uses: usize,
}

/// The words of the examples, and every region as a sequence of features.
pub(super) struct Words {
    pub(super) all: IndexVec<WordId, Word>,
    /// Each starts with one [`Feature::Edge`] and ends with two, so every word has a full context.
    sequences: Vec<Vec<Feature>>,
}

impl Words {
    pub(super) fn new(regions: &[Region], ignores_case: bool) -> Self {
        let mut words = Self { all: IndexVec::new(), sequences: Vec::new() };
        let (mut ids, mut seen) = (FxHashMap::default(), FxHashSet::default());
        for region in regions {
            let mut sequence = vec![Feature::Edge(region.opener())];
            let (mut last, mut indentation) = ("", 0);
            for Node { token, .. } in
                region.nodes.iter().filter(|node| node.token.family != Family::Space)
            {
                let falls =
                    token.indentation < std::mem::replace(&mut indentation, token.indentation);
                let line_break = if falls { Feature::Dedent } else { Feature::LineBreak };
                sequence.extend((token.gap == Gap::LineBreak).then_some(line_break));
                let is_member = SELECTORS.contains(&std::mem::replace(&mut last, token.text))
                    && token.gap == Gap::Nothing;
                sequence.push(match token.family {
                    Family::Name if is_member => Feature::AnyName,
                    Family::Name => {
                        let spelling = if ignores_case {
                            token.text.to_lowercase()
                        } else {
                            token.text.to_owned()
                        };
                        let id = *ids.entry(spelling).or_insert_with_key(|spelling| {
                            words.all.push(Word { spelling: spelling.clone(), ..Word::default() })
                        });
                        let word = &mut words.all[id];
                        *word.casings.entry(token.text.to_owned()).or_default() += 1;
                        word.examples += usize::from(seen.insert((id, region.example)));
                        word.uses += 1;
                        Feature::Word(id)
                    }
                    Family::Mark if token.text.ends_with('=') => Feature::Relation,
                    Family::Mark if token.text == "{" && token.gap != Gap::Nothing => {
                        Feature::Brace
                    }
                    family if family.is_open() => Feature::Literal(token.family),
                    _ => Feature::Token(token.terminal, token.gap == Gap::Nothing),
                });
            }
            sequence.extend([Feature::Edge(region.opener()); 2]);
            words.sequences.push(sequence);
        }
        for word in &mut words.all {
            word.is_plain = word.casings.keys().all(|spelling| is_plain(spelling));
        }
        words
    }

    /// Every run of `N` features within a region.
    pub(super) fn windows<const N: usize>(&self) -> impl Iterator<Item = [Feature; N]> {
        self.sequences.iter().flat_map(|sequence| sequence.array_windows().copied())
    }
}

impl Word {
    /// Whether it is spelt as only names are, such as `size_t` or `HashMap`.
    pub(super) fn is_odd(&self) -> bool {
        !self.is_plain && self.spelling.len() > 2
    }
}
