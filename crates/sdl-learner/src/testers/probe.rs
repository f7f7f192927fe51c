//! The ways to look for a counterexample.

/// A way to look for counterexamples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Probe {
    Seeds,
    Replay,
    Rules,
    Swaps,
    Echoes,
    Sequels,
    Neighbours,
    Classes,
    Keywords,
    Edits,
    Pumps,
    Samples,
    Mutants,
}

impl Probe {
    /// The cheap and likely ones first.
    pub(crate) const ALL: [Self; 13] = [
        Self::Seeds,
        Self::Replay,
        Self::Rules,
        Self::Neighbours,
        Self::Swaps,
        Self::Echoes,
        Self::Sequels,
        Self::Keywords,
        Self::Classes,
        Self::Edits,
        Self::Pumps,
        Self::Samples,
        Self::Mutants,
    ];

    /// What progress reports call it.
    pub(crate) fn phase(self) -> &'static str {
        match self {
            Self::Seeds => "reading the seeds",
            Self::Replay => "replaying answers",
            Self::Rules | Self::Neighbours | Self::Classes | Self::Keywords => "testing rules",
            Self::Swaps | Self::Echoes | Self::Sequels => "testing analogies",
            Self::Edits | Self::Mutants => "testing mutants",
            Self::Pumps => "looking for limits",
            Self::Samples => "testing samples",
        }
    }
}
