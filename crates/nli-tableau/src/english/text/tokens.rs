//! Cutting text into sentences, and a sentence into words.

use crate::english::lexicon::{WordSet, among};
use crate::english::tree::{MAX_WORDS, Word};

/// Abbreviations that a name or a number follows, so that their stop never ends a sentence.
static TITLES: WordSet = WordSet::new(
    "approx capt cf col dr drs e.g ext fig gen gov i.e lt messrs mr mrs ms mt p.s prof rep
     rev sen sgt st v vol vs",
);

/// Abbreviations whose stop ends a sentence only before a word that typically opens one.
static ABBREVIATIONS: WordSet =
    WordSet::new("apr aug ave bros co corp dec dept etc feb ft inc jan jr ltd nov oct sep sept sr");

static SENTENCE_OPENERS: WordSet = WordSet::new(
    "a all an both but each either every he her his however i if in it its my neither no nobody
     not only our she so some that the their then there these they this those unless we you",
);

/// Nouns that a letter labels, as in *plan B*, where the letter is no initial.
static LABELLED: WordSet = WordSet::new(
    "an a appendix block box building class door exit gate grade group option plan platform point
     room route section server switch team type valve vitamin",
);

/// The sentences of a text, in order and without the white space around them.
///
/// A stop ends a sentence unless it belongs to an abbreviation, an initial or a number, or lies
/// inside quotation marks or brackets. A blank line always ends one.
///
/// ```
/// use nli_tableau::english::sentences;
///
/// assert_eq!(sentences("Dr. Lee left at 3.30. Nobody saw her."), ["Dr. Lee left at 3.30.", "Nobody saw her."]);
/// ```
pub fn sentences(text: &str) -> Vec<&str> {
    let chunks: Vec<&str> = text.split_inclusive(char::is_whitespace).collect();
    let mut sentences = Vec::new();
    let (mut start, mut end, mut enclosed_until) = (0, 0, 0);
    for (index, chunk) in chunks.iter().enumerate() {
        if end >= enclosed_until {
            enclosed_until = end + enclosure(&text[end..]).unwrap_or(0);
        }
        end += chunk.len();
        let word = chunk.trim();
        let ends = if word.is_empty() {
            chunk.ends_with('\n') && text[..end - 1].trim_end_matches([' ', '\r']).ends_with('\n')
        } else {
            let previous = chunks[..index].last().map_or("", |chunk| chunk.trim());
            let next = text[end..].split_whitespace().next().unwrap_or("");
            end >= enclosed_until
                && next.contains(char::is_alphanumeric)
                && (ends_sentence(previous, word, next) || is_variable(&text[start..end]))
        };
        if ends {
            sentences.push(text[start..end].trim());
            start = end;
        }
    }
    sentences.push(text[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// Whether `text` ends in a letter and a stop, and has the letter bare before: it is then no initial.
fn is_variable(text: &str) -> bool {
    let mut words = text.split_whitespace().rev().take(MAX_WORDS);
    let letter =
        words.next().and_then(|word| word.strip_suffix('.')).filter(|letter| letter.len() == 1);
    letter.is_some_and(|letter| {
        letter != "A" && words.any(|word| word.trim_end_matches(',') == letter)
    })
}

fn ends_sentence(previous: &str, word: &str, next: &str) -> bool {
    let bare = word.trim_end_matches(['"', '”', '\'', '’', ')', ']']);
    let lower_next = next.starts_with(char::is_lowercase);
    let Some(stem) = bare.strip_suffix('.') else {
        return bare.ends_with(['!', '?']) && !lower_next;
    };
    let stem = stem.trim_start_matches(['"', '“', '(']).to_lowercase();
    let opens = !lower_next && SENTENCE_OPENERS.contains(&next.to_lowercase());
    if TITLES.contains(&stem) || (stem == "no" && next.starts_with(char::is_numeric)) {
        false
    } else if stem.ends_with('.') || (lower_next && bare != word) {
        opens
    } else if is_abbreviation(&stem) {
        let label = LABELLED.contains(&previous.to_lowercase()) || among(&stem, "a.m p.m");
        opens || (label && next.starts_with(char::is_uppercase))
    } else {
        true
    }
}

fn is_abbreviation(stem: &str) -> bool {
    let initials = stem.split('.').all(|part| {
        part.starts_with(char::is_alphabetic) && (part.chars().count() == 1 || part == "ph")
    });
    initials || TITLES.contains(stem) || ABBREVIATIONS.contains(stem)
}

/// The length of the quotation or the brackets that `text` starts with, if they close soon.
fn enclosure(text: &str) -> Option<usize> {
    const MAX_CHARACTERS: usize = 400;
    let mut characters = text.char_indices();
    let close = match characters.next()?.1 {
        '"' => '"',
        '“' => '”',
        '(' => ')',
        '[' => ']',
        _ => return None,
    };
    let (place, _) = characters.take(MAX_CHARACTERS).find(|&(_, found)| found == close)?;
    Some(place + close.len_utf8())
}

/// The words of a sentence, without its final stop and with contractions spelled out, except the
/// ambiguous *'s* and *'d*. A quotation or a bracketed aside is one word: no rule looks inside.
pub(in crate::english) fn words(sentence: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut rest = sentence.trim_end_matches(|c: char| c.is_whitespace() || c == '.' || c == '!');
    let mut space_before = false;
    loop {
        let trimmed = rest.trim_start();
        space_before |= trimmed.len() < rest.len();
        let Some(first) = trimmed.chars().next() else { break };
        let length = enclosure(trimmed).unwrap_or_else(|| word_length(trimmed, first));
        let (token, after) = trimmed.split_at(length);
        // With a comma after it, "whatever happens" is a concession.
        let is_subject = words.is_empty() && !after.contains(',');
        let free_relative = match () {
            () if token.eq_ignore_ascii_case("whoever") => Some(["anyone", "who"]),
            () if token.eq_ignore_ascii_case("whatever") && is_subject => {
                Some(["anything", "that"])
            }
            () => None,
        };
        if let Some([head, relative]) = free_relative {
            words.extend([Word::new(head, space_before), Word::new(relative, true)]);
            (rest, space_before) = (after, false);
            continue;
        }
        let (host, clitic) = token.split_at(clitic_start(token));
        let parts = [(host, space_before), (clitic, false)].into_iter();
        words.extend(parts.filter(|part| !part.0.is_empty()).map(|part| Word::new(part.0, part.1)));
        (rest, space_before) = (after, false);
    }
    spell_out(&mut words);
    words
}

fn word_length(text: &str, first: char) -> usize {
    let inside = |c: char| c.is_alphanumeric() || "$£€#%_@°".contains(c);
    let clitic = ["'s ", "’s "].iter().any(|clitic| text.starts_with(clitic));
    if !inside(first) && !clitic {
        return text.len() - text.trim_start_matches(first).len();
    }
    let mut previous = first;
    for (place, character) in text.char_indices().skip(1) {
        let next = text[place + character.len_utf8()..].chars().next().unwrap_or(' ');
        let joins = match character {
            '-' | '–' | '\'' | '’' | '/' | '&' => inside(next),
            ',' | ':' => previous.is_numeric() && next.is_numeric(),
            '.' if text[..place].eq_ignore_ascii_case("no") => {
                text[place + 1..].trim_start().starts_with(char::is_numeric)
            }
            '.' => inside(next) || is_abbreviation(&text[..place].to_lowercase()),
            _ => inside(character),
        };
        if !joins {
            return place;
        }
        previous = character;
    }
    text.len()
}

/// Where the *n't*, *'s* or the like at the end of a token starts, or else the token's length.
fn clitic_start(token: &str) -> usize {
    if token.eq_ignore_ascii_case("cannot") {
        return "can".len();
    }
    match token.rsplit_once(['\'', '’']) {
        Some((host, "t" | "T")) if host.ends_with(['n', 'N']) => host.len() - 1,
        Some((host, clitic)) if among(&clitic.to_lowercase(), "s d ll re ve m") => host.len(),
        _ => token.len(),
    }
}

/// Writes the contractions that have one meaning in full.
pub(in crate::english) fn spell_out(words: &mut [Word]) {
    for index in 0..words.len() {
        let negated = words.get(index + 1).is_some_and(|next| next.is("n't"));
        let word = &mut words[index];
        let full = match word.lower.as_str() {
            "n't" | "not" => "not",
            "'ll" => "will",
            "'re" => "are",
            "'ve" => "have",
            "'m" => "am",
            "ca" if negated => "can",
            "wo" if negated => "will",
            "sha" if negated => "shall",
            _ => continue,
        };
        word.respell(full);
        if word.tag.form().is_none() {
            word.lemma = full.to_owned();
        }
    }
}
