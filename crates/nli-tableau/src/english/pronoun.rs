//! The personal pronouns and their cases.

use super::tree::unindexed;

/// Nominative, accusative and possessive.
const PRONOUNS: [[&str; 3]; 7] = [
    ["I", "me", "my"],
    ["you", "you", "your"],
    ["he", "him", "his"],
    ["she", "her", "her"],
    ["it", "it", "its"],
    ["we", "us", "our"],
    ["they", "them", "their"],
];

pub(super) const THIRD_PERSON: &str = "he him his she her it its they them their";
pub(super) const POSSESSIVES: &str = "my your his her its our their";
pub(super) const REFLEXIVES: &str =
    "myself yourself himself herself itself ourselves yourselves themselves themself";

#[derive(Clone, Copy)]
pub(super) enum Case {
    Nominative,
    Accusative,
    Possessive,
}

/// The form in `case` of the personal pronoun that `word` is a form of.
pub(super) fn in_case(word: &str, case: Case) -> Option<&'static str> {
    let has_word = |forms: &[&str; 3]| forms.iter().any(|form| form.eq_ignore_ascii_case(word));
    PRONOUNS.into_iter().find(has_word).map(|forms| forms[case as usize])
}

pub(super) fn is_personal_pronoun(word: &str) -> bool {
    in_case(word, Case::Nominative).is_some()
}

/// A term as it stands in `case`. A pronoun keeps its index, as in *him#2*.
pub(super) fn declined(term: &str, case: Case) -> String {
    let word = unindexed(term);
    match (in_case(word, case), case) {
        (Some(form), _) => format!("{form}{}", &term[word.len()..]),
        (None, Case::Possessive) => format!("{term}'s"),
        (None, _) => term.to_owned(),
    }
}
