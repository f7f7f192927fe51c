//! The typed indices of the prover's tables.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        index_vec::define_index_type! {
            $(#[$doc])*
            pub(super) struct $name = u32;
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
    /// A content word, in lower case.
    WordId,
    /// A step of a refutation.
    StepId,
}

impl LiteralId {
    /// The literal with the other sign. The two are numbered side by side.
    pub(super) fn complement(self) -> Self {
        Self::from_raw(self.raw() ^ 1)
    }
}
