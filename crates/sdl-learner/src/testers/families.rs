//! Words that formats tend to have together, such as the names of the months.
//!
//! No edit of one keyword spells another, and a few seeds rarely show them all. So where the
//! hypothesis has a word of a family, the oracle is asked about the others.

use rustc_hash::FxHashSet;

use cfg_core::Terminal;

use crate::letters::{self, Category};
use crate::word::{self, Word, word_of};

const FAMILIES: [&str; 12] = [
    "jan feb mar apr may jun jul aug sep sept oct nov dec \
     january february march april june july august september october november december",
    "mon tue tues wed thu thur thurs fri sat sun \
     monday tuesday wednesday thursday friday saturday sunday",
    "ns us µs ms s m h d w y nsec usec msec nanos micros millis sec secs min mins hr hrs wk wks \
     yr yrs second seconds minute minutes hour hours day days week weeks month months year years",
    "hourly daily weekly monthly yearly annually",
    "mm cm km in ft mi px pt em rem",
    "true false yes no on off null nil none nan inf infinity",
    "asc desc",
    "and or xor",
    "alpha beta rc pre post dev",
    "get head post put delete patch options connect trace",
    "trace debug info notice warn warning error critical fatal",
    "http https ftp file ws wss ssh tcp udp",
];

/// `sentences` with the relatives of a keyword in its place and in its case, once for each family
/// between each two kinds of letter. A word of one letter counts only as the unit of a number.
pub(super) fn relatives<'w>(sentences: impl Iterator<Item = &'w [Terminal]>) -> Vec<Word> {
    let families = FAMILIES.map(|family| Vec::from_iter(family.split(' ').map(word_of)));
    let (mut seen, mut words) = (FxHashSet::default(), Vec::new());
    for sentence in sentences {
        for place in letters::words(sentence) {
            let keyword = &sentence[place.clone()];
            let around = [sentence[..place.start].last(), sentence.get(place.end)]
                .map(|letter| letter.copied().map(letters::plainest));
            let is_unit = around[0].is_some_and(letters::is_digit) && around[1].is_none();
            let cases = [0, keyword.len() - 1].map(|at| Category::of(keyword[at]));
            let lower = recased(keyword, [Category::Lower; 2]);
            for (index, family) in families.iter().enumerate() {
                if (keyword.len() > 1 || is_unit)
                    && family.contains(&lower)
                    && seen.insert((index, around))
                {
                    let with = |word| word::replace(sentence, place.clone(), &recased(word, cases));
                    words.extend(family.iter().map(Vec::as_slice).map(with));
                }
            }
        }
    }
    words
}

/// `word` with its first letter in one case, and the rest in another.
fn recased(word: &[Terminal], cases: [Category; 2]) -> Word {
    let recase = |(at, &letter): (usize, _)| letters::in_case(letter, cases[at.min(1)]);
    word.iter().enumerate().map(recase).collect()
}
