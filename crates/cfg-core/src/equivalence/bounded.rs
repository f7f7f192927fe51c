//! Comparing any two grammars on all words up to a length.
//!
//! The words of one length form a minimal acyclic automaton over the blocks of the two grammars'
//! classes. Automata share their states, so equal sets of words are one state, and the cost
//! follows the structure of the languages rather than their number of words.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::alphabet::{JointAlphabet, least, rank};
use super::witness::{Piece, Side, Witness};
use crate::grammar::{Grammar, Symbol};
use crate::partition::Partition;
use crate::ranges::RangeSet;
use crate::run::{BatchedMeter, Interrupt, Meter};

/// The greatest bound on length. It also bounds the depth of recursion here.
pub const MAX_LENGTH: usize = 256;

/// A set of words of one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct WordSet(u32);

/// The words after each first block, sorted by block.
type Branches = SmallVec<[(u32, WordSet); 2]>;

const NOTHING: WordSet = WordSet(0);
const EMPTY_WORD: WordSet = WordSet(1);

/// Compares two grammars, one length after another.
pub(super) struct BoundedComparison {
    alphabet: JointAlphabet,
    partition: Partition,
    sets: WordSets,
    languages: [WordsByLength; 2],
    /// The grammars agree on every shorter word.
    pub(super) length: usize,
}

impl BoundedComparison {
    pub(super) fn new(
        first: &Grammar,
        second: &Grammar,
        alphabet: JointAlphabet,
        meter: Meter,
    ) -> Self {
        let classes: [Vec<RangeSet>; 2] = [
            first.classes().cloned().collect(),
            second.classes().map(|class| alphabet.of_second(class)).collect(),
        ];
        let partition = Partition::new(classes.iter().flatten());
        let mut sets = WordSets::new(meter);
        let languages = [(first, &classes[0]), (second, &classes[1])].map(|(grammar, classes)| {
            let letters = classes.iter().map(|class| {
                let blocks = partition.blocks_in(class).into_iter();
                sets.state(blocks.map(|block| (block as u32, EMPTY_WORD)).collect())
            });
            WordsByLength::new(grammar, letters.collect())
        });
        Self { alphabet, partition, sets, languages, length: 0 }
    }

    /// Compares the words of the next length, or looks `only` for those of one side.
    pub(super) fn advance(&mut self, only: Option<Side>) -> Result<Option<Witness>, Interrupt> {
        self.sets.steps.meter.report("comparing by length", self.length);
        let first = self.languages[0].extend(&mut self.sets)?;
        let second = self.languages[1].extend(&mut self.sets)?;
        self.length += 1;
        let (first, second) = match only {
            None => (first, second),
            Some(Side::First) => (self.sets.union(first, second)?, second),
            Some(Side::Second) => (first, self.sets.union(first, second)?),
        };
        Ok((first != second).then(|| self.witness(first, second)))
    }

    fn witness(&self, mut first: WordSet, mut second: WordSet) -> Witness {
        let letter = |block: u32| {
            let ranges = self.partition.blocks()[block as usize].ranges();
            ranges.map(|range| least(*range.start(), *range.end())).min_by_key(|&t| rank(t))
        };
        let mut word = Vec::new();
        while let Some((terminal, after)) = (self.sets.align(first, second).into_iter())
            .filter(|&(_, a, b)| a != b)
            .filter_map(|(block, a, b)| Some((letter(block)?, (a, b))))
            .min_by_key(|&(terminal, _)| rank(terminal))
        {
            word.push(Piece::Letter(terminal));
            (first, second) = after;
        }
        debug_assert_eq!([first.min(second), first.max(second)], [NOTHING, EMPTY_WORD]);
        let side = if first == EMPTY_WORD { Side::First } else { Side::Second };
        Witness::new(side, self.alphabet.terminals.clone(), vec![word])
    }
}

/// A grammar as unions and binary products, with each one's words so far.
struct WordsByLength {
    /// Nonterminals, then classes, then the empty word, then the ends of rules.
    terms: Vec<Operation>,
    users: Vec<Vec<usize>>,
    start: usize,
    /// The words of each term, by length and then by term.
    words: Vec<Vec<WordSet>>,
}

enum Operation {
    /// Of the terms that list it among their users.
    Union,
    Product(usize, usize),
    /// Words of the given length.
    Fixed(WordSet, usize),
}

impl WordsByLength {
    fn new(grammar: &Grammar, letters: Vec<WordSet>) -> Self {
        let count = grammar.nonterminals().len();
        let mut terms: Vec<Operation> = (0..count).map(|_| Operation::Union).collect();
        terms.extend(letters.into_iter().map(|words| Operation::Fixed(words, 1)));
        let empty = terms.len();
        terms.push(Operation::Fixed(EMPTY_WORD, 0));
        let mut users = vec![Vec::new(); terms.len()];
        let mut products = FxHashMap::default();
        for rule in grammar.rules() {
            let symbols = rule.body.iter().rev().map(|symbol| match symbol {
                Symbol::Nonterminal(nonterminal) => nonterminal.index(),
                Symbol::Class(class) => count + class.index(),
            });
            let body = symbols.reduce(|rest, first| {
                *products.entry((first, rest)).or_insert_with(|| {
                    users[first].push(terms.len());
                    users[rest].push(terms.len());
                    users.push(Vec::new());
                    terms.push(Operation::Product(first, rest));
                    terms.len() - 1
                })
            });
            users[body.unwrap_or(empty)].push(rule.head.index());
        }
        Self { terms, users, start: grammar.start().index(), words: Vec::new() }
    }

    /// Adds the next length, and returns the start symbol's words of that length.
    fn extend(&mut self, sets: &mut WordSets) -> Result<WordSet, Interrupt> {
        let length = self.words.len();
        let mut row = Vec::with_capacity(self.terms.len());
        for term in &self.terms {
            row.push(match *term {
                Operation::Fixed(words, own) if own == length => words,
                Operation::Product(a, b) => (1..length).try_fold(NOTHING, |all, cut| {
                    let product = sets.product(self.words[cut][a], self.words[length - cut][b])?;
                    sets.union(all, product)
                })?,
                _ => NOTHING,
            });
        }
        sets.charge(row.len())?;

        // Whole words pass up through unions, and through products with the empty word.
        let mut agenda: IndexSet<usize, FxBuildHasher> =
            (0..row.len()).filter(|&term| row[term] != NOTHING).collect();
        while let Some(term) = agenda.pop() {
            for &user in &self.users[term] {
                let passes = match self.terms[user] {
                    Operation::Product(a, b) => {
                        let other = if a == term { b } else { a };
                        self.words.first().unwrap_or(&row)[other] == EMPTY_WORD
                    }
                    _ => true,
                };
                let more = if passes { sets.union(row[user], row[term])? } else { row[user] };
                if std::mem::replace(&mut row[user], more) != more {
                    agenda.insert(user);
                }
            }
        }
        self.words.push(row);
        Ok(self.words[length][self.start])
    }
}

/// Every set of words met so far, and the results of operations on them.
struct WordSets {
    states: IndexSet<Branches, FxBuildHasher>,
    unions: FxHashMap<(WordSet, WordSet), WordSet>,
    products: FxHashMap<(WordSet, WordSet), WordSet>,
    steps: BatchedMeter,
}

impl WordSets {
    fn new(meter: Meter) -> Self {
        // The empty word has no branches either, so it is stored under a key that no set has.
        let states = [Branches::new(), [(0, NOTHING)].into_iter().collect()].into_iter().collect();
        let (unions, products) = Default::default();
        Self { states, unions, products, steps: BatchedMeter::new(meter) }
    }

    fn state(&mut self, branches: Branches) -> WordSet {
        debug_assert!(branches.is_sorted_by(|a, b| a.0 < b.0), "equal sets must be equal states");
        WordSet(self.states.insert_full(branches).0 as u32)
    }

    fn union(&mut self, a: WordSet, b: WordSet) -> Result<WordSet, Interrupt> {
        let (a, b) = (a.min(b), a.max(b));
        if a == NOTHING || a == b {
            return Ok(b);
        }
        if let Some(&known) = self.unions.get(&(a, b)) {
            return Ok(known);
        }
        let aligned = self.align(a, b);
        self.charge(aligned.len())?;
        let branches = aligned.into_iter().map(|(block, a, b)| Ok((block, self.union(a, b)?)));
        let branches = branches.collect::<Result<_, Interrupt>>()?;
        let words = self.state(branches);
        self.unions.insert((a, b), words);
        Ok(words)
    }

    fn product(&mut self, a: WordSet, b: WordSet) -> Result<WordSet, Interrupt> {
        self.charge(1)?;
        match (a, b) {
            (NOTHING, _) | (_, NOTHING) => return Ok(NOTHING),
            (EMPTY_WORD, _) => return Ok(b),
            _ => {}
        }
        if let Some(&known) = self.products.get(&(a, b)) {
            return Ok(known);
        }
        let mut branches = self.states[a.0 as usize].clone();
        for (_, rest) in &mut branches {
            *rest = self.product(*rest, b)?;
        }
        let words = self.state(branches);
        self.products.insert((a, b), words);
        Ok(words)
    }

    /// Each block that starts a word of either set, with what follows it in both.
    fn align(&self, a: WordSet, b: WordSet) -> Vec<(u32, WordSet, WordSet)> {
        let branches =
            |words: WordSet| self.states[words.0 as usize].iter().filter(|b| b.1 != NOTHING);
        let mut aligned: Vec<_> = branches(a).map(|&(at, rest)| (at, rest, NOTHING)).collect();
        aligned.extend(branches(b).map(|&(at, rest)| (at, NOTHING, rest)));
        aligned.sort_by_key(|&(block, ..)| block);
        aligned.dedup_by(|second, first| {
            if second.0 == first.0 {
                first.2 = second.2;
            }
            second.0 == first.0
        });
        aligned
    }

    /// Charges `steps`, and from time to time checks the memory.
    fn charge(&mut self, steps: usize) -> Result<(), Interrupt> {
        /// Estimates of the bytes of a state and of a memoised result, with their hash tables.
        const STATE_BYTES: usize = 112;
        const RESULT_BYTES: usize = 40;
        if self.steps.spend(steps)? {
            let results = self.unions.len() + self.products.len();
            self.steps
                .meter
                .allow_memory(STATE_BYTES * self.states.len() + RESULT_BYTES * results)?;
        }
        Ok(())
    }
}
