//! A word that tells two languages apart.

use num_bigint::BigUint;

use crate::builder::GrammarBuilder;
pub use crate::differential::Side;
use crate::grammar::{Grammar, Nonterminal};
use crate::ranges::{RangeSet, Terminal};
use crate::terminals::Terminals;

/// A letter, or the word that an earlier line of the same program spells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Letter(Terminal),
    Line(usize),
}

/// A straight-line program: it spells one word for each line, in up to exponentially less space.
pub(super) type StraightLineProgram = Vec<Vec<Piece>>;

/// A word that one grammar derives and the other does not.
///
/// It can be exponentially longer than the grammars, so it is held compressed.
#[derive(Clone, Debug)]
pub struct Witness {
    side: Side,
    terminals: Terminals,
    /// The last line spells the word.
    program: StraightLineProgram,
    length: BigUint,
}

impl Witness {
    pub(super) fn new(side: Side, terminals: Terminals, program: StraightLineProgram) -> Self {
        let mut lengths: Vec<BigUint> = Vec::with_capacity(program.len());
        for line in &program {
            lengths.push(line.iter().fold(BigUint::ZERO, |sum, piece| match *piece {
                Piece::Letter(_) => sum + 1u8,
                Piece::Line(line) => sum + &lengths[line],
            }));
        }
        Self { side, terminals, program, length: lengths.pop().unwrap_or_default() }
    }

    pub(super) fn of_text(side: Side, text: &str) -> Self {
        Self::new(
            side,
            Terminals::default(),
            vec![text.chars().map(|c| Piece::Letter(c.into())).collect()],
        )
    }

    /// The grammar that derives the word.
    pub fn side(&self) -> Side {
        self.side
    }

    /// The number of terminals in the word.
    pub fn length(&self) -> &BigUint {
        &self.length
    }

    /// The first grammar's terminals, followed by any words that only the second has. They are
    /// characters if the word was found as a text.
    pub fn terminals(&self) -> &Terminals {
        &self.terminals
    }

    /// The word's terminals, unpacked as they are asked for.
    pub fn iter(&self) -> impl Iterator<Item = Terminal> + '_ {
        let mut stack = vec![Piece::Line(self.program.len() - 1)];
        std::iter::from_fn(move || {
            loop {
                match stack.pop()? {
                    Piece::Letter(terminal) => return Some(terminal),
                    Piece::Line(line) => stack.extend(self.program[line].iter().rev()),
                }
            }
        })
    }

    /// The word, unless it has more than `limit` terminals.
    pub fn word(&self, limit: usize) -> Option<Vec<Terminal>> {
        (self.length <= limit.into()).then(|| self.iter().collect())
    }

    /// The word as text, unless it has more than `limit` terminals.
    pub fn text(&self, limit: usize) -> Option<String> {
        self.word(limit).map(|word| self.terminals.join(&word))
    }

    /// A small grammar that derives this word and no other.
    pub fn to_grammar(&self) -> Grammar {
        let mut builder = GrammarBuilder::new(self.terminals.clone());
        let start = builder.nonterminal("witness");
        let last = self.program.len() - 1;
        for (index, line) in self.program.iter().rev().enumerate() {
            let head = if index == 0 { start } else { builder.nonterminal(&format!("w{index}")) };
            let symbol = |piece: &Piece| match *piece {
                Piece::Letter(terminal) => builder.class(RangeSet::single(terminal)),
                Piece::Line(line) => Nonterminal::new(last - line).into(),
            };
            let body: Vec<_> = line.iter().map(symbol).collect();
            builder.add(head, body);
        }
        builder.build(start).expect("lines name only earlier lines and the grammars' terminals")
    }
}
