//! Removing what a simple grammar does not need.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Lead, SimpleGrammar, SimpleRule, Tail};
use crate::grammar::Nonterminal;
use crate::ranges::RangeSet;

impl SimpleGrammar {
    /// The same language without nonterminals that derive nothing or are never reached, and with
    /// one rule for each tail of a nonterminal. An empty language keeps a start without rules.
    #[must_use]
    pub fn trimmed(&self) -> Self {
        let is_productive = self.productive();
        let mut live = self.clone();
        for rules in &mut live.rules {
            rules.retain(|rule| rule.tail.iter().all(|n| is_productive[n.index()]));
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
        Self { terminals: self.terminals.clone(), rules, has_end_marker }
    }

    fn productive(&self) -> Vec<bool> {
        let mut uses = vec![Vec::new(); self.rules.len()];
        let (mut waiting, mut agenda) = (Vec::new(), Vec::new());
        for (head, rules) in self.rules.iter().enumerate() {
            for rule in rules {
                rule.tail.iter().for_each(|n| uses[n.index()].push(waiting.len()));
                waiting.push((head, rule.tail.len()));
                agenda.extend(rule.tail.is_empty().then_some(head));
            }
        }
        let mut is_productive = vec![false; self.rules.len()];
        while let Some(head) = agenda.pop() {
            if !std::mem::replace(&mut is_productive[head], true) {
                for &rule in &uses[head] {
                    let (user, unknown) = &mut waiting[rule];
                    *unknown -= 1;
                    agenda.extend((*unknown == 0).then_some(*user));
                }
            }
        }
        is_productive
    }
}
