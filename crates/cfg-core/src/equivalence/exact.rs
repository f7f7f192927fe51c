//! What exact equivalence offers on a [`SimpleGrammar`].

use super::alphabet::{JointAlphabet, KindMismatch};
use super::merge::representatives;
use super::normed::NormedGrammar;
use super::unify::Unifier;
use super::witness::Witness;
use crate::ranges::RangeSet;
use crate::simple::SimpleGrammar;

impl SimpleGrammar {
    /// A shortest word that only one of the grammars derives, or `None` if they are equivalent.
    ///
    /// The answer is exact and takes polynomial time, however long the word. End markers are no
    /// part of the languages, and words are matched by their spelling.
    ///
    /// ```
    /// use cfg_core::{Grammar, SimpleGrammar, equivalence::Side};
    ///
    /// let nested = |core: std::ops::RangeInclusive<char>| {
    ///     let mut builder = Grammar::builder();
    ///     let term = builder.nonterminal("term");
    ///     builder.rule(term, &[&"(", &term, &")"]).rule(term, &[&core]);
    ///     SimpleGrammar::try_from(&builder.build(term).unwrap()).unwrap()
    /// };
    /// let witness = nested('a'..='y').difference(&nested('a'..='z'))?.unwrap();
    /// assert_eq!((witness.side(), witness.text(100)), (Side::Second, Some("z".into())));
    /// # Ok::<(), cfg_core::equivalence::KindMismatch>(())
    /// ```
    ///
    /// # Errors
    /// If the grammars have different kinds of terminal.
    pub fn difference(&self, other: &Self) -> Result<Option<Witness>, KindMismatch> {
        let alphabet = JointAlphabet::join(self.terminals(), other.terminals())?;
        let mut normed = NormedGrammar::default();
        let first = normed.add(self, RangeSet::clone);
        let second = normed.add(other, |class| alphabet.of_second(class));
        let end = normed.add_end();
        let [first, second] = [(self, first), (other, second)].map(|(grammar, start)| {
            if grammar.has_end_marker() { vec![start] } else { vec![start, end] }
        });
        let difference = Unifier::new(&normed).difference([&first, &second]);
        Ok(difference.map(|(side, program)| Witness::new(side, alphabet.terminals, program)))
    }

    /// The same language, with one nonterminal for each set of equivalent ones, none that is
    /// useless, and one rule for each tail of a nonterminal.
    #[must_use]
    pub fn merged(&self) -> Self {
        let trimmed = self.trimmed();
        let representatives = representatives(&trimmed);
        trimmed.rewritten(|n| Some(representatives[n.index()]))
    }
}
