//! Tests on single words, which later stages also use to find the keywords of one place.

/// Whether a word looks as keywords do: letters only, and in one case or capitalised.
pub(crate) fn is_plain(word: &str) -> bool {
    let rest = || word.chars().skip(1);
    rest().next().is_some()
        && word.chars().all(char::is_alphabetic)
        && (rest().all(char::is_lowercase) || word.chars().all(char::is_uppercase))
}

/// Whether a word may be taken for the [fixed word](is_fixed_word) of a place. Short names such as
/// `id` are too often the favourite of one.
pub(crate) fn could_be_fixed_word(word: &str) -> bool {
    is_plain(word) && word.len() > 2
}

/// Whether a word acts as a keyword in one place, though it is a name elsewhere: it has `uses` of
/// `all` there. By Laplace's rule, the next is then the same word eleven times in twelve, or more.
pub(crate) fn is_fixed_word(uses: usize, all: usize) -> bool {
    12 * (uses + 1) >= 11 * (all + 2)
}
