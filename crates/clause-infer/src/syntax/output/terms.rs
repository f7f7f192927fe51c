//! Regular expressions over tokens and rules, simplified as they are built.

use cfg_core::RangeSet;

/// The number of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct RuleId(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Term {
    Tokens(RangeSet),
    Rule(RuleId),
    Sequence(Vec<Term>),
    /// With no alternatives, it matches nothing.
    Choice(Vec<Term>),
    Star(Box<Term>),
}

impl Term {
    pub(super) const EMPTY: Self = Self::Sequence(Vec::new());
    pub(super) const NOTHING: Self = Self::Choice(Vec::new());

    pub(super) fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut items: Vec<Self> = parts.into_iter().flat_map(Self::into_items).collect();
        if items.contains(&Self::NOTHING) {
            return Self::NOTHING;
        }
        // A list reads better as `a ("," a)*` than as `(a ",")* a`.
        for at in 1..items.len() {
            if let [Self::Star(inner), next] = &items[at - 1..=at]
                && let [first, rest @ ..] = inner.items()
                && first == next
            {
                let rotated =
                    Self::Star(Box::new(Self::sequence(rest.iter().chain([first]).cloned())));
                items[at - 1] = std::mem::replace(&mut items[at], rotated);
            }
        }
        if items.len() == 1 { items.remove(0) } else { Self::Sequence(items) }
    }

    /// The choice among `parts`, with their common beginnings and ends written once.
    pub(super) fn choice(parts: impl IntoIterator<Item = Self>) -> Self {
        let flat = parts
            .into_iter()
            .flat_map(|part| if let Self::Choice(inner) = part { inner } else { vec![part] });
        let distinct = Vec::from_iter(indexmap::IndexSet::<_>::from_iter(flat));
        let mut alternatives = factor(factor(distinct, false), true);
        let tokens = alternatives.extract_if(.., |term| matches!(term, Self::Tokens(_)));
        let tokens = tokens.fold(RangeSet::new(), |all, term| {
            if let Self::Tokens(set) = term { all.union(&set) } else { all }
        });
        if !tokens.is_empty() {
            alternatives.insert(0, Self::Tokens(tokens));
        }
        if let [one, other] = &alternatives[..]
            && let Some(star) =
                [(one, other), (other, one)].into_iter().find_map(|(empty, plus)| {
                    let (star, first) = plus.items().split_last()?;
                    let repeats = matches!(star, Self::Star(inner) if inner.items() == first);
                    (*empty == Self::EMPTY && repeats).then_some(star)
                })
        {
            return star.clone();
        }
        // One order for all, so that equal choices are equal terms.
        alternatives.sort();
        if alternatives.len() == 1 { alternatives.remove(0) } else { Self::Choice(alternatives) }
    }

    /// The solution of `rule = self` by Arden's lemma, in which `rule` ends no alternative.
    pub(super) fn without_tail(&self, rule: RuleId) -> Self {
        match self.split_tail(rule) {
            (turn, _) if turn == Self::NOTHING => self.clone(),
            (turn, exit) => Self::sequence([Self::Star(Box::new(turn)), exit]),
        }
    }

    /// The terms `a` and `b` for which this is `a rule | b`.
    fn split_tail(&self, rule: RuleId) -> (Self, Self) {
        match self {
            Self::Rule(own) if *own == rule => (Self::EMPTY, Self::NOTHING),
            Self::Sequence(items) if let [front @ .., last] = &items[..] => {
                let (turn, exit) = last.split_tail(rule);
                let after = |term| Self::sequence(front.iter().cloned().chain([term]));
                (after(turn), after(exit))
            }
            Self::Choice(alternatives) => {
                let (turns, exits): (Vec<_>, Vec<_>) =
                    alternatives.iter().map(|term| term.split_tail(rule)).unzip();
                (Self::choice(turns), Self::choice(exits))
            }
            _ => (Self::NOTHING, self.clone()),
        }
    }

    /// This term with each leaf replaced by what `change` gives for it, if anything.
    pub(super) fn rewrite(&self, change: &impl Fn(&Self) -> Option<Self>) -> Self {
        match self {
            Self::Tokens(_) | Self::Rule(_) => change(self).unwrap_or_else(|| self.clone()),
            Self::Sequence(items) => Self::sequence(items.iter().map(|item| item.rewrite(change))),
            Self::Choice(alternatives) => {
                Self::choice(alternatives.iter().map(|term| term.rewrite(change)))
            }
            Self::Star(inner) => Self::Star(Box::new(inner.rewrite(change))),
        }
    }

    /// Its tokens and rules, from left to right.
    pub(super) fn leaves(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::Sequence(parts) | Self::Choice(parts) => {
                        pending.extend(parts.iter().rev())
                    }
                    Self::Star(inner) => pending.push(inner),
                    leaf => return Some(leaf),
                }
            }
        })
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = RuleId> {
        self.leaves()
            .filter_map(|leaf| if let Self::Rule(rule) = leaf { Some(*rule) } else { None })
    }

    /// How many symbols it takes to write.
    pub(super) fn size(&self) -> usize {
        self.leaves()
            .map(|leaf| if let Self::Tokens(set) = leaf { set.len() as usize } else { 1 })
            .sum()
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Self::Sequence(items) = self { items } else { std::slice::from_ref(self) }
    }

    fn into_items(self) -> Vec<Self> {
        if let Self::Sequence(items) = self { items } else { vec![self] }
    }
}

/// Joins the alternatives that share their first item, or their last.
fn factor(alternatives: Vec<Term>, at_end: bool) -> Vec<Term> {
    let mut families = indexmap::IndexMap::<Option<Term>, Vec<Term>>::new();
    for term in alternatives {
        let shared = if at_end { term.items().last() } else { term.items().first() };
        families.entry(shared.cloned()).or_default().push(term);
    }
    let join = |(shared, mut family): (Option<Term>, Vec<Term>)| {
        let Some(shared) = shared.filter(|_| family.len() > 1) else {
            return family.swap_remove(0);
        };
        let rest = Term::choice(family.into_iter().map(|term| {
            let mut items = term.into_items();
            items.remove(if at_end { items.len() - 1 } else { 0 });
            Term::sequence(items)
        }));
        Term::sequence(if at_end { [rest, shared] } else { [shared, rest] })
    };
    families.into_iter().map(join).collect()
}
