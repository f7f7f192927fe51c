//! The shortest sentence that shows each thing that a grammar allows.
//!
//! A random sentence has many things in it, and a parser that rejects one of them hides the rest.
//! These have one each, so they tell apart the ways in which a parser differs from the grammar.

use indexmap::IndexSet;

use super::cover::{Path, PathContexts};
use super::generator::Generator;
use super::sampler::{SampleError, Sampler};
use crate::analysis::Step;
use crate::grammar::Symbol;
use crate::ranges::{RangeSet, Terminal};
use crate::terminals::TerminalKind;

/// Beyond ASCII, the characters that parsers most often treat in a way of their own: the edges of
/// each length in UTF-8, Unicode's line breaks and spaces, the byte order mark, a letter, a
/// combining mark, a digit and the non-characters.
pub(crate) const SPECIAL: &str = "\u{80}\u{85}\u{A0}é\u{FF}\u{301}\u{660}\u{7FF}\u{800}\u{2003}\u{200D}\u{2028}\
                       \u{2029}\u{D7FF}\u{E000}\u{FEFF}\u{FFFD}\u{FFFE}\u{FFFF}\u{10000}\u{10FFFF}";

/// ASCII and the [special](SPECIAL) characters, with the ends of the first ranges of `class`.
fn notable(class: &RangeSet) -> RangeSet {
    let ends = class.ranges().take(64).flat_map(|range| [*range.start(), *range.end()]);
    (0..0x80).chain(SPECIAL.chars().map(Terminal::from)).chain(ends).collect()
}

impl Sampler {
    /// A shortest sentence for each rule, and for each rule below each other. Likewise for each
    /// token of each class, each form of each token and comment, and the notable characters of
    /// each class: ASCII, the ends of its ranges, and some that often need care, such as U+2028.
    ///
    /// ```
    /// let grammar: cfg_core::Grammar = "list ::= '[' ( [ab] ','? )? ']'".parse()?;
    /// let examples = cfg_core::Sampler::new(&grammar, 0)?.examples()?;
    /// assert_eq!(examples, ["[]", "[a]", "[b]", "[a,]"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`cover_paths`](Self::cover_paths).
    pub fn examples(&mut self) -> Result<Vec<String>, SampleError> {
        let generator = self.generator.clone();
        let shortest = generator.grammar.shortest_by(generator.tables.widths.clone());
        let contexts = PathContexts::new(&generator.grammar, &shortest);
        let mut cases: Vec<(Path, Option<String>)> = Vec::new();
        cases.extend(self.paths(&contexts.from_start, 2)?.into_iter().map(|path| (path, None)));
        let (mut classes, mut tokens) = (IndexSet::new(), IndexSet::new());
        for rule in
            contexts.from_start.nonterminals().flat_map(|head| generator.grammar.rule_numbers(head))
        {
            let body = generator.grammar.rules()[rule].body.iter().enumerate();
            for (position, symbol) in body.filter(|_| generator.tables.is_usable(rule)) {
                let &Symbol::Class(class) = symbol else { continue };
                let path = |leaf| Path { steps: vec![Step { rule, position }], leaf: Some(leaf) };
                let set = generator.grammar.class(class);
                match (&generator.lexicon, generator.grammar.terminals().kind()) {
                    (Some(lexicon), _) => {
                        for token in set.iter().filter(|&token| tokens.insert(token)) {
                            let spellings =
                                lexicon.spellings(token).map_or(Ok(Vec::new()), examples_of)?;
                            cases.extend(
                                spellings.into_iter().map(|text| (path(token), Some(text))),
                            );
                        }
                    }
                    _ if !classes.insert((class, generator.grammar.rules()[rule].head)) => {}
                    (_, TerminalKind::Chars) => {
                        cases.extend(
                            set.intersection(&notable(set)).iter().map(|c| (path(c), None)),
                        );
                    }
                    _ => cases.extend(set.iter().map(|terminal| (path(terminal), None))),
                }
            }
        }
        let mut texts = IndexSet::new();
        for (path, spelling) in cases {
            texts.extend(
                self.sample_through(&contexts, &path, spelling.as_deref(), None)?.map(|s| s.text),
            );
        }
        texts.sort_by_cached_key(|text| (text.chars().count(), text.clone()));
        let gaps = self.with_gaps(&texts)?;
        Ok(texts.into_iter().chain(gaps).collect())
    }

    /// Each example of skipped text before, inside and after a short sentence.
    fn with_gaps(&self, sentences: &IndexSet<String>) -> Result<Vec<String>, SampleError> {
        let (generator, mut texts) = (&self.generator, Vec::new());
        let Some(lexicon) = &generator.lexicon else { return Ok(texts) };
        let mut spanned =
            sentences.iter().filter_map(|text| Some((text, generator.spans(text).ok()?)));
        let first = spanned.next();
        let has_inside = |(_, spans): &(_, Vec<std::ops::Range<usize>>)| spans.len() > 1;
        let Some((host, spans)) =
            first.clone().filter(has_inside).or(spanned.find(has_inside)).or(first)
        else {
            return Ok(texts);
        };
        let places = [0, spans.first().map_or(0, |span| span.end), host.len()];
        for gap in lexicon.gaps().filter(|gap| !gap.grammar.is_empty()) {
            for gap in examples_of(gap)? {
                let with = |at: usize, end| [&host[..at], &gap, end, &host[at..]].concat();
                let is_sentence = |text: &String| generator.parser().accepts(text) == Ok(true);
                let ended = |at| ["", "\n"].map(|end| with(at, end)).into_iter().find(is_sentence);
                texts.extend(places.into_iter().filter_map(ended));
            }
        }
        Ok(texts)
    }
}

fn examples_of(generator: &Generator) -> Result<Vec<String>, SampleError> {
    match Sampler::new(&generator.grammar, 0) {
        Err(SampleError::EmptyLanguage) => Ok(Vec::new()),
        sampler => sampler?.examples(),
    }
}
