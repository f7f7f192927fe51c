//! What the general learner is told about the terminals that it learns over.

use std::ops::Range;

use cfg_core::{RangeSet, Terminal, Terminals};

use super::token_trees::TokenTrees;
use crate::word::Word;

/// The terminals `0..len`, which are tokens or classes of characters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vocabulary {
    pub(crate) entries: Vec<TerminalInfo>,
    /// The terminals that most often stand for a whole phrase, likeliest first. A name is one.
    pub(crate) atoms: Vec<Terminal>,
    /// `<` and `>`, if they enclose the parameters of types. They are operators too.
    pub(crate) angles: Option<[Terminal; 2]>,
    pub(crate) trees: TokenTrees,
}

/// One terminal.
#[derive(Clone, Debug, Default)]
pub(crate) struct TerminalInfo {
    /// Whether it has many spellings, as names, numbers and strings have.
    pub(crate) is_value: bool,
    /// Whether it is a literal that is spelt like a name.
    pub(crate) is_keyword: bool,
    /// Whether no space may come before it.
    pub(crate) is_immediate: bool,
    pub(crate) separator: Option<Separator>,
    /// Whether it is a *fixed name*: its fallback, but spelt alike wherever it stands. Other names
    /// are each spelt differently, so this is how a word says that two names are the same.
    pub(crate) is_fixed_name: bool,
    /// The terminal that it can also be read as, as a soft keyword can as a name.
    pub(crate) fallback: Option<Terminal>,
    pub(crate) bracket: Option<Bracket>,
}

impl TerminalInfo {
    pub(crate) fn ends_line(&self) -> bool {
        self.separator == Some(Separator::LineEnd) || self.bracket == Some(Bracket::DEDENT)
    }

    /// The entry for a class of letters.
    pub(crate) fn of_letters(class: &RangeSet, terminals: &Terminals) -> Self {
        let text = terminals.join(&Vec::from_iter(class.first()));
        let is_value = class.len() > 1 || text.starts_with(char::is_alphanumeric);
        let bracket = Bracket::of(&text).filter(|_| !is_value);
        Self { is_value, separator: Separator::of(&text), bracket, ..Self::default() }
    }
}

/// What parts the items of a list, or ends a statement. Each binds less tightly than the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Separator {
    Comma,
    Semicolon,
    LineEnd,
}

impl Separator {
    pub(crate) fn of(text: &str) -> Option<Self> {
        match text {
            "," => Some(Self::Comma),
            ";" => Some(Self::Semicolon),
            _ => None,
        }
    }
}

/// One side of a pair of brackets. The number tells the pairs apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Open(usize),
    Close(usize),
}

impl Bracket {
    pub(crate) const PAIRS: [[char; 2]; 3] = [['(', ')'], ['[', ']'], ['{', '}']];
    /// The two ends of an indented block.
    pub(crate) const INDENT: Self = Self::Open(Self::PAIRS.len());
    pub(crate) const DEDENT: Self = Self::Close(Self::PAIRS.len());

    /// The bracket that the token `text` is, if it has one side of a pair without the other.
    pub(crate) fn of(text: &str) -> Option<Self> {
        Self::PAIRS.iter().enumerate().find_map(|(pair, sides)| {
            match sides.map(|side| text.contains(side)) {
                [true, false] => Some(Self::Open(pair)),
                [false, true] => Some(Self::Close(pair)),
                _ => None,
            }
        })
    }
}

impl Vocabulary {
    /// Its atoms are the values of `seeds`, the most frequent first. Brackets that the seeds do not
    /// keep balanced are ordinary terminals.
    pub(crate) fn new(entries: Vec<TerminalInfo>, seeds: &[Word]) -> Self {
        let mut vocabulary = Self { entries, ..Self::default() };
        let mut counts = vec![0_usize; vocabulary.entries.len()];
        let mut unpaired = counts.clone();
        for seed in seeds {
            for (at, (&terminal, end)) in seed.iter().zip(vocabulary.units(seed)).enumerate() {
                counts[terminal as usize] += 1;
                unpaired[terminal as usize] += usize::from(end == Some(at + 1));
            }
        }
        for (index, entry) in vocabulary.entries.iter_mut().enumerate() {
            entry.bracket = entry.bracket.filter(|_| 2 * unpaired[index] <= counts[index]);
        }
        let is_atom = |&t: &Terminal| vocabulary.is_value(t) && counts[t as usize] > 0;
        let mut atoms = Vec::from_iter(vocabulary.terminals().filter(is_atom));
        atoms.sort_by_key(|&atom| std::cmp::Reverse(counts[atom as usize]));
        Self { atoms, ..vocabulary }
    }

    pub(crate) fn terminals(&self) -> Range<Terminal> {
        0..self.entries.len() as Terminal
    }

    pub(crate) fn entry(&self, terminal: Terminal) -> &TerminalInfo {
        &self.entries[terminal as usize]
    }

    pub(crate) fn is_value(&self, terminal: Terminal) -> bool {
        self.entry(terminal).is_value
    }

    pub(crate) fn is_keyword(&self, terminal: Terminal) -> bool {
        self.entry(terminal).is_keyword
    }

    /// Each opening bracket, with each that closes it. An indented block is no such group.
    pub(crate) fn bracket_pairs(&self) -> Vec<[Terminal; 2]> {
        let sides =
            |side: Bracket| self.terminals().filter(move |&t| self.entry(t).bracket == Some(side));
        let pairs = |pair: usize| {
            sides(Bracket::Open(pair))
                .flat_map(move |open| sides(Bracket::Close(pair)).map(move |close| [open, close]))
        };
        (0..Bracket::PAIRS.len()).flat_map(pairs).chain(self.angles).collect()
    }

    /// Whether each bracket of `word` has its partner in it.
    pub(crate) fn is_balanced(&self, word: &[Terminal]) -> bool {
        let is_lone = |(at, end)| end == Some(at + 1) && self.entry(word[at]).bracket.is_some();
        !self.units(word).into_iter().enumerate().any(is_lone)
    }

    /// The terminal itself, then whatever else it can be read as.
    pub(crate) fn readings(&self, terminal: Terminal) -> impl Iterator<Item = Terminal> {
        std::iter::successors(Some(terminal), |&reading| self.entry(reading).fallback)
    }

    /// For each position of `word`, the end of the unit that starts there: a bracketed group, or
    /// a single terminal. A bracket that closes a group starts none.
    pub(crate) fn units(&self, word: &[Terminal]) -> Vec<Option<usize>> {
        let mut ends: Vec<_> = (1..=word.len()).map(Some).collect();
        // Each open bracket with its pair, which an angle bracket has none of.
        let mut open: Vec<(usize, Option<usize>)> = Vec::new();
        for (at, &terminal) in word.iter().enumerate() {
            let (entry, [less, greater]) =
                (self.entry(terminal), self.angles.unwrap_or([Terminal::MAX; 2]));
            if matches!(entry.bracket, Some(Bracket::Close(_)))
                || entry.separator > Some(Separator::Comma)
            {
                while open.pop_if(|(_, pair)| pair.is_none()).is_some() {}
            }
            let closed = match entry.bracket {
                Some(Bracket::Open(pair)) => {
                    open.push((at, Some(pair)));
                    continue;
                }
                None if terminal == less => {
                    open.push((at, None));
                    continue;
                }
                Some(Bracket::Close(pair)) => Some(pair),
                None if terminal == greater => None,
                None => continue,
            };
            if let Some((start, _)) = open.pop_if(|&mut (_, opened)| opened == closed) {
                (ends[start], ends[at]) = (Some(at + 1), None);
            }
        }
        ends
    }
}

/// The ends of the spans from `start` that split no bracketed group, shortest first.
pub(crate) fn balanced_ends(units: &[Option<usize>], start: usize) -> impl Iterator<Item = usize> {
    let next = |&at: &usize| units.get(at).copied().flatten();
    std::iter::successors(next(&start), next)
}
