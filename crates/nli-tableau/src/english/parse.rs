//! A sentence's tree and normal form, remembered, since the prover comes back to each many times.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::qualification::is_qualified;
use super::semantics::NormalForm;
use super::text;
use super::tree::Tree;

/// The memo is emptied at this many sentences, which take some 50 MB.
const MAX_REMEMBERED: usize = 20_000;

pub(super) struct Parse {
    sentence: String,
    pub(super) tree: Option<Tree>,
    /// Whether the tree is likely to be right. If not, only the connective rules read it.
    pub(super) is_reliable: bool,
    normal_form: OnceLock<NormalForm>,
}

impl Parse {
    /// The parse of a sentence with this tree, if it has one, and whether its source vouches for it.
    pub(super) fn new(sentence: &str, found: Option<(Tree, bool)>) -> Self {
        let is_reliable = found.as_ref().is_some_and(|(tree, is_reliable)| {
            *is_reliable && !text::is_gapped(tree) && !is_qualified(tree)
        });
        Self {
            sentence: sentence.to_owned(),
            tree: found.map(|found| found.0),
            is_reliable,
            normal_form: OnceLock::new(),
        }
    }

    pub(super) fn reliable_tree(&self) -> Option<&Tree> {
        self.tree.as_ref().filter(|_| self.is_reliable)
    }

    pub(super) fn normal_form(&self) -> &NormalForm {
        self.normal_form.get_or_init(|| {
            let tree = self.tree.clone().unwrap_or_else(|| text::tagged(&self.sentence));
            NormalForm::new(tree, self.is_reliable)
        })
    }
}

#[derive(Default)]
pub(super) struct Memo(Mutex<FxHashMap<String, Arc<Parse>>>);

impl Memo {
    pub(super) fn get_or(&self, sentence: &str, parse: impl FnOnce() -> Parse) -> Arc<Parse> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(parse) = known().get(sentence) {
            return Arc::clone(parse);
        }
        // The lock is not held meanwhile, so that threads parse side by side.
        let parse = Arc::new(parse());
        let mut known = known();
        if known.len() >= MAX_REMEMBERED {
            known.clear();
        }
        known.insert(sentence.to_owned(), Arc::clone(&parse));
        parse
    }
}

/// A copy starts empty, since it may be given other trees.
impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Memo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memo").finish_non_exhaustive()
    }
}
