//! Typed indices, and the vectors that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub(super) trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(super) struct $name(u32);

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(u32::try_from(index).expect("memory runs out before indices do"))
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A signed sentence that may have variables.
    SchemaId,
    /// All of a sentence but its arguments.
    PredicateId,
    /// A name, a description or a witness.
    TermId,
    /// A schema with terms for its variables.
    EntryId,
    /// A signed predicate with terms for its arguments.
    LiteralId,
    /// A rule applied to an entry, and perhaps to a term.
    ApplicationId,
    /// One branch of an application.
    CaseId,
    /// Two entries that differ and cannot both hold.
    ClashId,
    /// A step of a refutation.
    StepId,
}

impl LiteralId {
    /// The literal with the other sign. The two are numbered side by side.
    pub(super) fn complement(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone)]
pub(super) struct IdVec<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> IdVec<I, T> {
    pub(super) fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::new(self.0.len() - 1)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    /// A vector with the same indices.
    pub(super) fn map<U>(&self, item: impl FnMut(&T) -> U) -> IdVec<I, U> {
        self.0.iter().map(item).collect()
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<All: IntoIterator<Item = T>>(items: All) -> Self {
        Self(Vec::from_iter(items), PhantomData)
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
