//! All that is known of one problem's entries: their expansions, and which pairs clash.

use indexmap::IndexSet;
use model_theory::sentence::{Entry, Ground, Sign};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::language::Language;
use crate::proof::Evidence;

/// An entry's number in the [`Store`].
pub(super) type Id = usize;

/// An expansion, by number.
pub(super) struct Cases {
    pub(super) rule: &'static str,
    pub(super) cases: Vec<Vec<Id>>,
}

/// Two entries that cannot both hold, and why.
pub(super) struct Clash {
    pub(super) entries: [Id; 2],
    pub(super) ground: Ground,
    pub(super) evidence: Vec<Evidence>,
}

#[derive(Default)]
struct Facts {
    is_analysed: bool,
    expansion: Option<Cases>,
    /// The entries that clash with this one, each with the number of the clash.
    rivals: Vec<(Id, usize)>,
}

pub(super) struct Store<'a, L> {
    language: &'a L,
    entries: IndexSet<Entry, FxBuildHasher>,
    facts: Vec<Facts>,
    by_key: FxHashMap<(String, Sign), Vec<Id>>,
    clashes: Vec<Clash>,
}

impl<'a, L: Language> Store<'a, L> {
    pub(super) fn new(language: &'a L) -> Self {
        let (entries, facts, by_key, clashes) = Default::default();
        Self { language, entries, facts, by_key, clashes }
    }

    /// Numbers an entry, and notes its clashes by identity.
    pub(super) fn intern(&mut self, entry: Entry) -> Id {
        let (id, is_new) = self.entries.insert_full(entry);
        if is_new {
            self.facts.push(Facts::default());
            let Entry { sentence, sign } = &self.entries[id];
            let (key, sign) = (self.language.key(sentence), *sign);
            for rival in self.by_key.get(&(key.clone(), !sign)).cloned().unwrap_or_default() {
                self.learn(Clash {
                    entries: [rival, id],
                    ground: Ground::Identity,
                    evidence: Vec::new(),
                });
            }
            self.by_key.entry((key, sign)).or_default().push(id);
        }
        id
    }

    /// Asks the rules about an entry, once, so that [`expansion`](Self::expansion) can answer.
    pub(super) fn analyse(&mut self, id: Id) {
        if std::mem::replace(&mut self.facts[id].is_analysed, true) {
            return;
        }
        self.facts[id].expansion = self.language.expand(&self.entries[id]).map(|expansion| {
            let intern =
                |case: Vec<Entry>| case.into_iter().map(|part| self.intern(part)).collect();
            Cases {
                rule: expansion.rule,
                cases: expansion.branches.into_iter().map(intern).collect(),
            }
        });
    }

    pub(super) fn learn(&mut self, clash: Clash) {
        let [first, second] = clash.entries;
        self.facts[first].rivals.push((second, self.clashes.len()));
        self.facts[second].rivals.push((first, self.clashes.len()));
        self.clashes.push(clash);
    }

    /// Forgets every clash but those by identity.
    pub(super) fn forget_judgements(&mut self) {
        for facts in &mut self.facts {
            facts.rivals.retain(|&(_, clash)| self.clashes[clash].ground == Ground::Identity);
        }
    }

    pub(super) fn language(&self) -> &'a L {
        self.language
    }

    pub(super) fn entry(&self, id: Id) -> &Entry {
        &self.entries[id]
    }

    pub(super) fn expansion(&self, id: Id) -> Option<&Cases> {
        self.facts[id].expansion.as_ref()
    }

    /// The clashes of an entry, as the other entry and the number of the clash.
    pub(super) fn rivals(&self, id: Id) -> &[(Id, usize)] {
        &self.facts[id].rivals
    }

    pub(super) fn clash(&self, number: usize) -> &Clash {
        &self.clashes[number]
    }
}
