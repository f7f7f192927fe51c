//! What the general learner is told about the terminals that it learns over.

use std::ops::Range;

use cfg_core::Terminal;

use crate::word::Word;

/// The terminals `0..len`, which are tokens or classes of characters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vocabulary {
    pub(crate) entries: Vec<Entry>,
    /// The terminals that most often stand for a whole phrase, likeliest first. A name is one.
    pub(crate) atoms: Vec<Terminal>,
}

/// One terminal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    /// Whether it has many spellings, as names, numbers and strings have.
    pub(crate) is_value: bool,
    /// Whether it is a literal that is spelt like a name.
    pub(crate) is_keyword: bool,
    /// Whether it is a comma or its like, which bind least tightly of all.
    pub(crate) is_separator: bool,
    /// Whether it is its fallback, but spelt alike wherever it stands.
    pub(crate) is_twin: bool,
    /// The terminal that it can also be read as, as a soft keyword can as a name.
    pub(crate) fallback: Option<Terminal>,
    pub(crate) bracket: Option<Bracket>,
}

/// One side of a pair of brackets. The number tells the pairs apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Open(usize),
    Close(usize),
}

impl Bracket {
    pub(crate) const PAIRS: [[char; 2]; 3] = [['(', ')'], ['[', ']'], ['{', '}']];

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
    pub(crate) fn new(entries: Vec<Entry>, seeds: &[Word]) -> Self {
        let mut vocabulary = Self { entries, atoms: Vec::new() };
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
        let is_atom = |&t: &Terminal| vocabulary.entry(t).is_value && counts[t as usize] > 0;
        let mut atoms = Vec::from_iter(vocabulary.terminals().filter(is_atom));
        atoms.sort_by_key(|&atom| std::cmp::Reverse(counts[atom as usize]));
        Self { atoms, ..vocabulary }
    }

    pub(crate) fn terminals(&self) -> Range<Terminal> {
        0..self.entries.len() as Terminal
    }

    pub(crate) fn entry(&self, terminal: Terminal) -> &Entry {
        &self.entries[terminal as usize]
    }

    /// The terminal itself, then whatever else it can be read as.
    pub(crate) fn readings(&self, terminal: Terminal) -> impl Iterator<Item = Terminal> {
        std::iter::successors(Some(terminal), |&reading| self.entry(reading).fallback)
    }

    /// For each position of `word`, the end of the unit that starts there: a bracketed group, or
    /// a single terminal. A bracket that closes a group starts none.
    pub(crate) fn units(&self, word: &[Terminal]) -> Vec<Option<usize>> {
        let mut ends: Vec<_> = (1..=word.len()).map(Some).collect();
        let mut open = Vec::new();
        for (at, &terminal) in word.iter().enumerate() {
            match self.entry(terminal).bracket {
                Some(Bracket::Open(pair)) => open.push((at, pair)),
                Some(Bracket::Close(pair)) => {
                    if let Some((start, _)) = open.pop_if(|&mut (_, opened)| opened == pair) {
                        (ends[start], ends[at]) = (Some(at + 1), None);
                    }
                }
                None => {}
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
