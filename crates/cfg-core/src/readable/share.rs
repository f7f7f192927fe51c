//! Steps that give names to repeated expressions and alternatives.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::rules::RegularRules;
use super::terms::{NAME_WIDTH, Term, TermNode, Terms};
use crate::grammar::Nonterminal;

/// The characters saved by naming something of `width` that is printed `uses` times.
pub(super) fn saving(width: usize, uses: usize) -> usize {
    (width * uses.saturating_sub(1)).saturating_sub(NAME_WIDTH * (uses + 2))
}

impl RegularRules {
    /// Names each expression that is repeated often enough for its width.
    pub(super) fn share_terms(&mut self) {
        // `x?` and `x*` read best with the name on `x`, unless that is a mere class.
        let is_nameable = |terms: &Terms, node: &TermNode| match node {
            TermNode::Repeat(_, part) => matches!(terms[*part], TermNode::Class(_)),
            node => !matches!(node, TermNode::Rule(_)),
        };
        let uses = self.uses(|node| is_nameable(&self.terms, node));
        let live = self.live_rules();
        let owners: FxHashMap<Term, Nonterminal> = live
            .iter()
            .rev()
            .filter(|&&r| !self.is_opaque(r))
            .map(|&r| (self.bodies[r], r))
            .collect();
        let mut owned = Vec::new();
        self.rewrite(Terms::choice, |rules, old, new| {
            if rules.terms.is_text(new)
                || uses[&old] < 2
                || !is_nameable(&rules.terms, &rules.terms[old])
            {
                new
            } else if let Some(&owner) = owners.get(&old) {
                owned.push((owner, new));
                rules.terms.rule(owner)
            } else if saving(rules.terms.width(new), uses[&old]) > 0 {
                rules.define(new)
            } else {
                new
            }
        });
        owned.into_iter().for_each(|(owner, body)| self.bodies[owner] = body);
    }

    /// Names alternatives that several choices have in common.
    pub(super) fn share_alternatives(&mut self) {
        let mut choices: IndexMap<Term, Vec<Term>, FxBuildHasher> = IndexMap::default();
        for term in self.live_terms() {
            if let TermNode::Choice(alternatives) = &self.terms[term] {
                alternatives.iter().for_each(|&part| choices.entry(part).or_default().push(term));
            }
        }
        let mut groups: IndexMap<Vec<Term>, Vec<Term>, FxBuildHasher> = IndexMap::default();
        choices.into_iter().for_each(|(part, users)| groups.entry(users).or_default().push(part));
        let mut group_of: FxHashMap<Term, usize> = FxHashMap::default();
        for (index, (users, parts)) in groups.iter().enumerate() {
            let width = parts.iter().map(|&part| self.terms.width(part) + 2).sum();
            if parts.len() > 1 && saving(width, users.len()) > 0 {
                group_of.extend(parts.iter().map(|&part| (part, index)));
            }
        }

        let mut names = vec![None; groups.len()];
        self.rewrite_parts(|rules, old, parts| {
            let TermNode::Choice(before) = rules.terms[old].clone() else { return };
            let after = parts.clone();
            for (part, group) in parts.iter_mut().zip(before.iter().map(|old| group_of.get(old))) {
                let Some(&group) = group else { continue };
                *part = *names[group].get_or_insert_with(|| {
                    let is_member = |&(old, _): &(&Term, &Term)| group_of.get(old) == Some(&group);
                    let members = before.iter().zip(&after).filter(is_member).map(|(_, &new)| new);
                    let body = rules.terms.choice(&members.collect::<Vec<_>>());
                    rules.define(body)
                });
            }
        });
    }
}
