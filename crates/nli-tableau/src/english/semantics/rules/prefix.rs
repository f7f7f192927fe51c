//! The rule for a quantifier that is written before its sentence, with letters for variables.
//!
//! It works on the text, so that the parser sees only the clauses within.

use super::determiner::{Determiner, Quantified};
use crate::english::lexicon::among;
use crate::english::semantics::draft;

/// *For all x and y, …* and *for every person x, …*, as rule bases and mathematics put it.
pub(super) fn quantified(sentence: &str, variable: &str) -> Option<Quantified> {
    let mut words = sentence.split(' ').peekable();
    words.next().filter(|word| word.eq_ignore_ascii_case("for"))?;
    words.next().filter(|word| among(word, "all every each any"))?;
    let restrictor =
        Vec::from_iter(words.next_if_eq(&"person").map(|_| format!("{variable} is someone.")));
    let is_letter = |word: &str| {
        word.len() == 1 && word.starts_with(char::is_alphabetic) && !among(word, "a I")
    };
    let mut letters = Vec::new();
    while let Some(word) =
        words.next_if(|word| *word == "and" || is_letter(word.trim_end_matches(',')))
    {
        letters.extend((word != "and").then(|| word.trim_end_matches(',')));
        // The list ends at a comma, unless another member follows.
        let mut ahead = words.clone();
        let goes_on = ahead.next().is_some_and(|next| {
            next.ends_with(',') || next == "and" || ahead.next() == Some("and")
        });
        if word.ends_with(',') && !goes_on {
            break;
        }
    }
    let (first, others) = letters.split_first()?;
    let fill = |word: &str| {
        let bare = word.trim_start_matches('“');
        match bare.strip_prefix(first) {
            Some(rest) if !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-') => {
                format!("{}{variable}{rest}", &word[..word.len() - bare.len()])
            }
            _ => word.to_owned(),
        }
    };
    let rest = words.map(fill).collect::<Vec<_>>().join(" ");
    let body = if others.is_empty() {
        draft::sentence(&rest)
    } else {
        format!("For all {}, {rest}", others.join(" and "))
    };
    (!rest.is_empty()).then_some(Quantified {
        rule: "for all",
        determiner: Determiner::Every,
        restrictor,
        body,
        is_past: false,
    })
}
