//! Removing what a simple grammar does not need.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Lead, SimpleGrammar, SimpleRule, Tail};
use crate::grammar::Nonterminal;
use crate::graph;
use crate::ranges::RangeSet;

impl SimpleGrammar {
    /// The same language without nonterminals that derive nothing or are never reached, and with
    /// one rule for each tail of a nonterminal. An empty language keeps a start without rules.
    #[must_use]
    pub fn trimmed(&self) -> Self {
        let tails = |head: Nonterminal| {
            let rules = self.rules_of(head).iter();
            rules.map(move |rule| (head.index(), rule.tail.iter().map(|n| n.index())))
        };
        let productive = graph::derivable(self.rules.len(), self.nonterminals().flat_map(tails));
        let mut live = self.clone();
        for rules in &mut live.rules {
            rules.retain(|rule| rule.tail.iter().all(|n| productive.contains(&n.index())));
        }
        live.rewritten(Some)
    }

    /// The same language, [`trimmed`](Self::trimmed), and with an end marker only if it needs one:
    /// that is, if a word is empty or is a proper prefix of another.
    #[must_use]
    pub fn without_needless_end_marker(&self) -> Self {
        let trimmed = self.trimmed();
        let can_end = |n: Nonterminal| trimmed.rules_of(n).iter().any(|r| r.lead == Lead::End);
        let can_go_on = |n: Nonterminal| n == Self::START || trimmed.rules_of(n).len() > 1;
        if trimmed.nonterminals().any(|n| can_end(n) && can_go_on(n)) {
            return trimmed;
        }
        let is_kept: Vec<bool> = trimmed.nonterminals().map(|n| !can_end(n)).collect();
        trimmed.rewritten(|n| is_kept[n.index()].then_some(n))
    }

    /// Replaces or deletes each nonterminal in a tail, and keeps what is then reachable, in the
    /// order in which it is reached. The change must leave the grammar simple.
    pub(crate) fn rewritten(&self, change: impl Fn(Nonterminal) -> Option<Nonterminal>) -> Self {
        let mut reached: IndexSet<_, FxBuildHasher> = [Self::START].into_iter().collect();
        let mut rules = Vec::new();
        while let Some(&head) = reached.get_index(rules.len()) {
            let mut own: Vec<&SimpleRule> = self.rules_of(head).iter().collect();
            own.sort_by_key(|rule| &rule.lead);
            let mut classes: IndexMap<Tail, Vec<_>, FxBuildHasher> = IndexMap::default();
            let mut end = None;
            for rule in own {
                let tail = rule.tail.iter().filter_map(|&n| change(n));
                let tail = tail.map(|n| Nonterminal::new(reached.insert_full(n).0)).collect();
                match &rule.lead {
                    Lead::Class(class) => classes.entry(tail).or_default().extend(class.ranges()),
                    Lead::End => end = Some(SimpleRule { lead: Lead::End, tail }),
                }
            }
            let rule = |(tail, ranges)| SimpleRule {
                lead: Lead::Class(RangeSet::from_ranges(ranges)),
                tail,
            };
            rules.push(classes.into_iter().map(rule).chain(end).collect::<Vec<_>>());
        }
        let has_end_marker = rules.iter().flatten().any(|rule| rule.lead == Lead::End);
        let rewritten = Self { terminals: self.terminals.clone(), rules, has_end_marker };
        debug_assert_eq!(rewritten.check_end_marker(), Ok(()));
        rewritten
    }
}
