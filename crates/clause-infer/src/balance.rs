//! How brackets match in a sequence. Each method of inference looks for tokens that balance.

/// What is left of a sequence when each closer has taken the nearest open opener before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Balance {
    /// The closers that found no opener.
    pub(crate) unopened: usize,
    /// The openers that found no closer.
    pub(crate) unclosed: usize,
    /// The most openers that were open at once.
    pub(crate) depth: usize,
}

impl Balance {
    /// A token that is among both `openers` and `closers` opens.
    pub(crate) fn of<T: PartialEq>(
        tokens: impl IntoIterator<Item = T>,
        openers: &[T],
        closers: &[T],
    ) -> Self {
        let mut balance = Self::default();
        for token in tokens {
            if openers.contains(&token) {
                balance.unclosed += 1;
                balance.depth = balance.depth.max(balance.unclosed);
            } else if closers.contains(&token) {
                match balance.unclosed {
                    0 => balance.unopened += 1,
                    _ => balance.unclosed -= 1,
                }
            }
        }
        balance
    }

    /// Whether every bracket has its partner, as in a word of a Dyck language.
    pub(crate) fn is_balanced(self) -> bool {
        self.unopened == 0 && self.unclosed == 0
    }
}
