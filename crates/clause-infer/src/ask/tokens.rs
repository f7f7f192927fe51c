//! The tokens by which a question is matched with the names in a graph.

use cfg_core::Tokenizer;
use unicode_normalization::UnicodeNormalization;

/// Unicode words in lower case and compatibility form, with numbers, signed or not, cut loose
/// from what they touch: `Ōji's ３０ｍ` is `ōji`, `'`, `s`, `30`, `m`.
pub(super) fn tokens(text: &str) -> Vec<String> {
    let text = text.nfkc().collect::<String>().to_lowercase().replace('’', "'").replace('−', "-");
    let mut tokens: Vec<String> = Vec::new();
    for chunk in text.split_whitespace() {
        let start = tokens.len();
        for mut word in Tokenizer::Unicode.split(chunk) {
            while !word.is_empty() {
                let (piece, rest) = word.split_at(piece_length(word));
                word = rest;
                // After a letter or digit, as in `30-40`, a hyphen is no sign.
                let is_signed = match &tokens[start..] {
                    [.., before, sign] => {
                        sign == "-" && !before.ends_with(|c: char| c.is_ascii_alphanumeric())
                    }
                    [sign] => sign == "-",
                    [] => false,
                };
                match tokens.last_mut() {
                    Some(sign) if is_signed && piece.starts_with(is_digit) => *sign += piece,
                    _ => tokens.push(piece.to_owned()),
                }
            }
        }
    }
    tokens
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// The length in bytes of the number, apostrophe or other run that starts `word`.
fn piece_length(word: &str) -> usize {
    let end = if word.starts_with(is_digit) {
        word.find(|c| !is_digit(c) && c != ',' && c != '.')
    } else {
        word.find(|c| is_digit(c) || c == '\'').map(|end| end.max(1))
    };
    end.unwrap_or(word.len())
}

/// The value of a token that is a number. Separators of thousands must stand where they belong,
/// so that `1,5` is never taken for fifteen.
pub(super) fn number(token: &str, decimal_comma: bool) -> Option<f64> {
    let (point, separator) = if decimal_comma { (',', '.') } else { ('.', ',') };
    let (whole, fraction) = token.split_once(point).unwrap_or((token, "0"));
    let is_grouped = whole.rsplit_once(separator).is_none_or(|(_, last)| last.len() == 3);
    let plain = format!("{}.{fraction}", whole.replace(separator, ""));
    (is_numeral(token) && is_grouped).then(|| plain.parse().ok())?
}

/// Whether a token is meant as a number, well formed or not.
pub(super) fn is_numeral(token: &str) -> bool {
    token.trim_start_matches('-').starts_with(is_digit)
}

/// Whether a token has no letter or digit, and is no symbol such as an emoji either.
pub(super) fn is_punctuation(token: &str) -> bool {
    // General Punctuation and CJK Symbols and Punctuation are blocks of Unicode.
    let is_mark =
        |c| matches!(c, '\0'..='\u{BF}' | '\u{2000}'..='\u{206F}' | '\u{3000}'..='\u{303F}');
    token.chars().all(|c| is_mark(c) && !c.is_alphanumeric())
}

/// Tokens as text. Scripts that Unicode splits at every character get no spaces.
pub(super) fn spell(tokens: &[String]) -> String {
    let is_spaced = |token: &String| token.chars().all(|c| c < '\u{2E80}');
    tokens.join(if tokens.iter().all(is_spaced) { " " } else { "" }).replace(" ' ", "'")
}
