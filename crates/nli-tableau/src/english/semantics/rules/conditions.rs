//! Lets a finished act meet the condition of a rule in the present tense.
//!
//! *Whoever passes the exam gets a diploma* is about those who have passed it too. The past does
//! not imply the present in general: whoever bought milk once need not be someone who buys it. So
//! it is the rule that is widened. Its case in which the condition fails has it fail in both tenses.

use model_theory::sentence::{Entry, Sign};

use crate::english::English;
use crate::english::lexicon::TELIC;
use crate::english::semantics::draft::Draft;
use crate::english::semantics::tense::{self, Tense};
use crate::semantics::{Decomposition, Force};

/// Adds the past of each condition to the decomposition of a true entry, if that states a rule.
pub(super) fn add_past(english: &English, decomposition: &mut Decomposition) {
    let Decomposition { force, expansion } = decomposition;
    if *force != Some(Force::Universal)
        && !["if", "only if", "requirement"].contains(&expansion.rule)
    {
        return;
    }
    for case in &mut expansion.branches {
        let conditions = case.iter().filter(|entry| entry.sign == Sign::False);
        let past = Vec::from_iter(conditions.filter_map(|entry| in_past(english, &entry.sentence)));
        case.extend(past.into_iter().map(|sentence| Entry::new(sentence, Sign::False)));
    }
}

/// The sentence with the past for the simple present of its telic verbs, if it has any.
fn in_past(english: &English, sentence: &str) -> Option<String> {
    let parse = english.parse(sentence);
    let tree = parse.reliable_tree()?;
    let mut acts = tree
        .conjuncts(tree.root())
        .filter(|&head| {
            TELIC.contains(&tree[head].lemma) && tense::tense(tree, head) == Some(Tense::Present)
        })
        .peekable();
    acts.peek()?;
    let mut draft = Draft::new(tree);
    acts.try_for_each(|head| tense::put(&mut draft, tree, head, Tense::Past))?;
    Some(draft.sentence())
}
