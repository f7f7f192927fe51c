//! Finite first-order structures, to give quantified sentences a meaning by brute force.
//!
//! A sentence's meaning is a closure from a [`Structure`] to a truth value. Listing all structures
//! of a size then decides entailment over that size. A countermodel refutes an entailment outright.
//! The lack of one proves it where the logic has small models: without equality, sentences whose
//! witnesses depend on no universal need one individual for each constant and each witness
//! (Bernays and Schönfinkel).

use super::models::{Error, ModelSet};

/// The most structures that are listed. A few seconds' work, and 2 MB for each sentence.
const MAX_STRUCTURES: usize = 1 << 24;

/// A member of a structure's domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Individual(usize);

/// A name. Two may name one individual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant(usize);

/// A property or a relation of `ARITY` individuals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate<const ARITY: usize>(usize);

/// The constants and predicates that sentences may use.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    constants: usize,
    arities: Vec<usize>,
}

impl Signature {
    /// A signature with no symbols.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a constant.
    pub fn constant(&mut self) -> Constant {
        self.constants += 1;
        Constant(self.constants - 1)
    }

    /// Adds a predicate.
    pub fn predicate<const ARITY: usize>(&mut self) -> Predicate<ARITY> {
        self.arities.push(ARITY);
        Predicate(self.arities.len() - 1)
    }

    /// Every structure with `size` individuals.
    ///
    /// ```
    /// use model_theory::sentence::{Relation, Signature};
    ///
    /// let mut signature = Signature::new();
    /// let (dog, barks, rex) = (signature.predicate(), signature.predicate(), signature.constant());
    /// let models = signature.structures(3)?.model_set([
    ///     ("Rex is a dog, and all dogs bark.", &|world| {
    ///         world.holds(dog, [world.named(rex)])
    ///             && world.domain().all(|x| !world.holds(dog, [x]) || world.holds(barks, [x]))
    ///     }),
    ///     ("Something barks.", &|world| world.domain().any(|x| world.holds(barks, [x]))),
    /// ]);
    /// let relation = models.relation("Rex is a dog, and all dogs bark.", "Something barks.")?;
    /// assert_eq!(relation, Relation::Entailment);
    /// # Ok::<(), model_theory::sentence::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `size` is 0, or there are more than 2²⁴ structures.
    pub fn structures(&self, size: usize) -> Result<Structures, Error> {
        if size == 0 {
            return Err(Error::EmptyDomain);
        }
        let power = |base: usize, exponent: usize| base.checked_pow(exponent.try_into().ok()?);
        let list = || {
            let (mut offsets, mut facts) = (Vec::new(), 0_usize);
            for &arity in &self.arities {
                offsets.push(facts);
                facts = facts.checked_add(power(size, arity)?)?;
            }
            let count = power(2, facts)?.checked_mul(power(size, self.constants)?)?;
            (count <= MAX_STRUCTURES).then_some(Structures { size, offsets, facts, count })
        };
        list().ok_or(Error::TooManyStructures { limit: MAX_STRUCTURES })
    }
}

/// All the structures of one size for a signature.
#[derive(Clone, Debug)]
pub struct Structures {
    size: usize,
    /// The first of each predicate's bits in a structure's number.
    offsets: Vec<usize>,
    /// How many bits the predicates take. The constants are the digits above, in base `size`.
    facts: usize,
    count: usize,
}

/// The truth of a sentence in each structure.
pub type Meaning<'a> = &'a dyn Fn(Structure<'_>) -> bool;

impl Structures {
    /// The structures, in the order in which [`model_set`](Self::model_set) numbers them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Structure<'_>> {
        (0..self.count).map(|number| Structure { all: self, number })
    }

    /// The structures as models of some sentences.
    pub fn model_set<const N: usize>(&self, sentences: [(&str, Meaning<'_>); N]) -> ModelSet {
        sentences.into_iter().fold(ModelSet::new(self.count), |models, (sentence, meaning)| {
            models.with(sentence, |number| meaning(Structure { all: self, number }))
        })
    }
}

/// A domain, with an individual for each constant and a set of tuples for each predicate.
#[derive(Clone, Copy, Debug)]
pub struct Structure<'a> {
    all: &'a Structures,
    number: usize,
}

impl Structure<'_> {
    /// The individuals, to quantify over with `all` and `any`.
    pub fn domain(self) -> impl Iterator<Item = Individual> + use<> {
        (0..self.all.size).map(Individual)
    }

    /// The individual that a constant of the signature names.
    pub fn named(self, constant: Constant) -> Individual {
        let digits =
            (0..constant.0).fold(self.number >> self.all.facts, |digits, _| digits / self.all.size);
        Individual(digits % self.all.size)
    }

    /// Whether a predicate holds of some individuals.
    ///
    /// # Panics
    /// It may, if the predicate is of another signature.
    pub fn holds<const ARITY: usize>(
        self,
        predicate: Predicate<ARITY>,
        arguments: [Individual; ARITY],
    ) -> bool {
        let tuple = arguments.iter().fold(0, |tuple, argument| tuple * self.all.size + argument.0);
        debug_assert!(arguments.iter().all(|it| it.0 < self.all.size), "they are of this domain");
        self.number >> (self.all.offsets[predicate.0] + tuple) & 1 == 1
    }
}
