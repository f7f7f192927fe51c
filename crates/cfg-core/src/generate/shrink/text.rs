//! The edits that need no tree, and the order in which texts count as smaller.

use std::ops::Range;

use super::Edit;

/// Edits that are tried at every character are tried only on texts of up to this many bytes.
const SHORT: usize = 400;
/// The same for edits at every pair of characters, of which there are quadratically many.
const VERY_SHORT: usize = 24;
/// The longest run that is cut at every character. An escape such as `\u00e9` has six.
const WINDOW: usize = 6;

/// Whether `text` is shorter than `other`, or as long and plainer at the first difference.
pub(super) fn is_smaller(text: &str, other: &str) -> bool {
    let length = text.chars().count().cmp(&other.chars().count());
    length.then_with(|| text.chars().map(rank).cmp(other.chars().map(rank))).is_lt()
}

fn rank(c: char) -> (u8, char) {
    let class = match c {
        '0'..='9' => 0,
        'a'..='z' => 1,
        'A'..='Z' => 2,
        ' '..='~' => 3,
        _ => 4,
    };
    (class, c)
}

/// `text` with each range of `changes` replaced. The ranges are in order.
pub(super) fn rewrite(text: &str, changes: &[(Range<usize>, String)]) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (bytes, new) in changes {
        debug_assert!(done <= bytes.start, "the changes are in order and do not overlap");
        result.extend([&text[done..bytes.start], new]);
        done = bytes.end;
    }
    result + &text[done..]
}

pub(super) fn whole_characters(text: &str, bytes: Range<usize>) -> Range<usize> {
    text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.end)
}

/// Cuts of the halves, quarters and so on of what lies between the delimiters of `bytes`.
pub(super) fn halvings(text: &str, bytes: Range<usize>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for margin in [1, 2].into_iter().filter(|margin| bytes.len() > 2 * margin) {
        let inside = bytes.start + margin..bytes.end - margin;
        for parts in [1, 2, 4, 8].into_iter().filter(|&parts| parts <= inside.len()) {
            let bound = |part: usize| inside.start + inside.len() * part / parts;
            let cuts = (0..parts).map(|part| whole_characters(text, bound(part)..bound(part + 1)));
            edits.extend(cuts.map(Edit::cut));
        }
    }
    edits
}

/// For the bracket or quote that opens at `place`: only it, only its inside, or nothing inside.
pub(super) fn brackets(text: &str, place: usize) -> Vec<Edit> {
    let (bytes, mut depth) = (text.as_bytes(), 1);
    let (open, close) = match bytes[place] {
        b'(' => (b'(', b')'),
        open @ (b'[' | b'{' | b'<') => (open, open + 2),
        quote @ (b'"' | b'\'') => (quote, quote),
        _ => return Vec::new(),
    };
    let closes = |&at: &usize| {
        depth += if bytes[at] == close { -1 } else { i32::from(bytes[at] == open) };
        depth == 0
    };
    let Some(end) = (place + 1..text.len()).find(closes) else { return Vec::new() };
    vec![
        Edit::cut_both(0..place, end + 1..text.len()),
        Edit::cut_both(0..place + 1, end..text.len()),
        Edit::cut(place..end + 1),
        Edit::cut(place + 1..end),
        Edit::put(place..end + 1, "0"),
    ]
}

/// Renames the word that first occurs at `place` wherever it occurs, as tags and names require.
pub(super) fn renamings(text: &str, place: usize) -> Vec<Edit> {
    let is_wordy = |c: char| c.is_alphanumeric() || c == '_';
    let word = text[place..].split(|c| !is_wordy(c)).next().unwrap_or_default();
    if word.is_empty() || text[..place].ends_with(is_wordy) || text.len() > 16 * SHORT {
        return Vec::new();
    }
    let stands_alone = |bytes: &Range<usize>| {
        !text[..bytes.start].ends_with(is_wordy) && !text[bytes.end..].starts_with(is_wordy)
    };
    let places = text.match_indices(word).map(|(start, _)| start..start + word.len());
    let places = Vec::from_iter(places.filter(stands_alone));
    if places.len() < 2 || places[0].start < place {
        return Vec::new();
    }
    let initial = &word[..word.ceil_char_boundary(1)];
    let rename =
        |name: &str| Edit::Rewrite(places.iter().map(|p| (p.clone(), name.into())).collect());
    ["0", "a", "b", "c", "A", initial].map(rename).into()
}

/// Cuts of up to [`WINDOW`] characters from `place` on, the longest first.
pub(super) fn windows(text: &str, place: usize) -> Vec<Edit> {
    let most = if text.len() <= SHORT { WINDOW } else { 0 };
    let mut edits =
        Vec::from_iter(characters(text, place).take(most).map(|c| Edit::cut(place..c.end)));
    edits.reverse();
    edits
}

/// Cuts one character and another after it, or puts one in the place of several.
pub(super) fn pairs(text: &str, place: usize) -> Vec<Edit> {
    let mut characters = characters(text, place);
    let Some(first) = characters.next().filter(|_| text.len() <= VERY_SHORT) else {
        return Vec::new();
    };
    let cuts = characters.clone().skip(1).map(|second| Edit::cut_both(first.clone(), second));
    cuts.chain(characters.take(WINDOW).map(|last| Edit::put(place..last.end, "0"))).collect()
}

/// Replaces the character at `place` by plainer ones.
pub(super) fn letters(text: &str, place: usize) -> Vec<Edit> {
    let Some(c) = text[place..].chars().next().filter(|_| text.len() <= SHORT) else {
        return Vec::new();
    };
    let lower = ('2'..='9').filter(|_| c.is_ascii_hexdigit());
    let plainer =
        ['0', '1', 'a', 'b', c.to_ascii_lowercase(), 'A', ' ', '\n'].into_iter().chain(lower);
    plainer.map(|plainer| Edit::put(place..place + c.len_utf8(), plainer)).collect()
}

fn characters(text: &str, place: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    text[place..].char_indices().map(move |(at, c)| place + at..place + at + c.len_utf8())
}
