//! Tableau rules.

use super::entry::Entry;

/// What a rule makes of an entry: a disjunction of conjunctions of simpler entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expansion {
    /// The rule's name as a proof shows it, such as `and` or `only if`.
    pub rule: &'static str,
    /// The cases. The entry holds when every entry of some case does.
    pub branches: Vec<Vec<Entry>>,
}

impl Expansion {
    /// One branch with all the entries, as for a true conjunction or a negation.
    pub fn all(rule: &'static str, entries: impl IntoIterator<Item = Entry>) -> Self {
        Self { rule, branches: vec![entries.into_iter().collect()] }
    }

    /// One branch for each entry, as for a true disjunction.
    pub fn any(rule: &'static str, entries: impl IntoIterator<Item = Entry>) -> Self {
        Self { rule, branches: entries.into_iter().map(|entry| vec![entry]).collect() }
    }
}

/// A set of tableau rules. A closure from `&Entry` to `Option<Expansion>` is one.
pub trait Rules {
    /// The expansion of `entry` by the rule that applies to it, or `None` if every rule declines.
    ///
    /// The same entry must always get the same answer, and repeated expansion must end. The two
    /// signs of a sentence are independent: a rule may split one and decline the other.
    fn expand(&self, entry: &Entry) -> Option<Expansion>;
}

impl<F: Fn(&Entry) -> Option<Expansion>> Rules for F {
    fn expand(&self, entry: &Entry) -> Option<Expansion> {
        self(entry)
    }
}
