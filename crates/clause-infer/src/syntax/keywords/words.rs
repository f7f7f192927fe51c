//! The examples as sequences of words among other symbols.

use std::collections::BTreeMap;

use cfg_core::Terminal;
use indexmap::IndexSet;

use crate::syntax::lexical::{Family, Gap};
use crate::syntax::nesting::{Node, Region};

/// After these marks any word may stand, so it shows nothing there.
const SELECTORS: [&str; 4] = [".", "->", "::", ":"];

/// What stands in one place of a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Feature {
    /// An index into [`Words::spellings`].
    Word(usize),
    AnyName,
    /// A mark or a group, and whether it touches what is before it.
    Token(Terminal, bool),
    /// An assignment or a comparison, which no keyword stands before.
    Relation,
    /// Braces after a space.
    Brace,
    Literal(Family),
    Edge(Option<Terminal>),
    LineBreak,
    /// A line break after which the indentation falls, as it does before `end`.
    Dedent,
}

/// Every region as symbols.
pub(super) struct Words {
    pub(super) spellings: IndexSet<String>,
    /// The ways in which each word is written, if case is ignored.
    pub(super) casings: Vec<BTreeMap<String, usize>>,
    /// With the number of its example.
    pub(super) sequences: Vec<(usize, Vec<Feature>)>,
    /// How many examples have each word, and how often in all.
    pub(super) counts: Vec<(usize, usize)>,
}

/// Whether a word looks as keywords do: letters only, and in one case or capitalised.
pub(crate) fn is_plain(word: &str) -> bool {
    let rest = || word.chars().skip(1);
    rest().next().is_some()
        && word.chars().all(char::is_alphabetic)
        && (rest().all(char::is_lowercase) || word.chars().all(char::is_uppercase))
}

impl Words {
    pub(super) fn new(regions: &[Region], ignores_case: bool) -> Self {
        let mut words = Self {
            spellings: IndexSet::new(),
            casings: Vec::new(),
            sequences: Vec::new(),
            counts: Vec::new(),
        };
        let mut seen = rustc_hash::FxHashSet::default();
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
                        let word = words.spellings.insert_full(spelling).0;
                        words.casings.resize(words.spellings.len(), BTreeMap::new());
                        words.counts.resize(words.spellings.len(), (0, 0));
                        *words.casings[word].entry(token.text.to_owned()).or_default() += 1;
                        words.counts[word].0 += usize::from(seen.insert((word, region.example)));
                        words.counts[word].1 += 1;
                        Feature::Word(word)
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
            words.sequences.push((region.example, sequence));
        }
        words
    }

    pub(super) fn is_plain(&self, word: usize) -> bool {
        self.casings[word].keys().all(|spelling| is_plain(spelling))
    }
}
