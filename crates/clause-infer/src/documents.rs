//! The sentences of documents as people write them: plain text and Markdown.
//!
//! ```
//! use clause_infer::documents::{Markup, sentences};
//!
//! let page = "# Boxes\n\nA `Box` owns its\nvalue. Ask [Dr. Who](who.md).\n\n```\nlet b = 1;\n```\n";
//! assert_eq!(sentences(page, Markup::Markdown), ["Boxes", "A Box owns its value.", "Ask Dr. Who."]);
//! ```

use std::borrow::Cow;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use unicode_segmentation::UnicodeSegmentation;

use crate::corpus::lines;

/// A longer run without a full stop is cut into pieces of this many characters.
const LONGEST: usize = 4_000;
/// Text is wrapped at a width in this range, in characters.
const WIDTHS: std::ops::RangeInclusive<usize> = 30..=132;

/// How a document is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Markup {
    /// Paragraphs between blank lines or, without those, one sentence on each line.
    Plain,
    /// CommonMark, with tables, footnotes and front matter.
    Markdown,
}

/// The sentences of `text`, in order. A heading, a list item and a table cell are each one, and
/// blocks of code are left out.
///
/// Where `text` has one sentence on each line, the result is its lines, blank ones included.
pub fn sentences(text: &str, markup: Markup) -> Vec<Cow<'_, str>> {
    let paragraphs = match markup {
        Markup::Markdown => markdown_paragraphs(text),
        Markup::Plain => {
            let lines: Vec<&str> = lines(text).collect();
            let Some(paragraphs) = plain_paragraphs(&lines) else {
                return lines.into_iter().map(Cow::from).collect();
            };
            paragraphs
        }
    };
    paragraphs.iter().flat_map(|paragraph| split(paragraph)).map(Cow::from).collect()
}

fn markdown_paragraphs(text: &str) -> Vec<String> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    let (mut paragraphs, mut paragraph, mut is_prose) = (Vec::new(), String::new(), true);
    for event in Parser::new_ext(text.trim_start_matches('\u{FEFF}'), options) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => is_prose = false,
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => is_prose = true,
            Event::Text(text) | Event::Code(text) if is_prose => paragraph += &text,
            Event::SoftBreak | Event::HardBreak => wrap(&mut paragraph),
            Event::Start(Tag::Item)
            | Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableCell,
            ) => {
                paragraphs.push(std::mem::take(&mut paragraph));
            }
            _ => {}
        }
    }
    paragraphs
}

/// The paragraphs of plain text, unless each of its lines is a sentence.
fn plain_paragraphs(lines: &[&str]) -> Option<Vec<String>> {
    let blocks: Vec<&[&str]> =
        lines.split(|line| line.trim().is_empty()).filter(|block| !block.is_empty()).collect();
    let is_wrapped = blocks.len() > 1 && is_wrapped(&blocks);
    // A few blank lines in a list of sentences part no paragraphs.
    if !is_wrapped && (blocks.len() < 2 || 10 * blocks.len() < lines.len()) {
        return None;
    }
    let mut paragraphs = Vec::new();
    for block in blocks.into_iter().filter(|block| !(is_wrapped && is_code(block))) {
        let mut paragraph = String::new();
        for line in block.iter().map(|line| line.trim()) {
            // A rule under a heading has no letters.
            let is_rule = !line.contains(char::is_alphanumeric);
            let item = ["- ", "* ", "• "].iter().find_map(|bullet| line.strip_prefix(bullet));
            if !is_wrapped || is_rule || item.is_some() {
                paragraphs.push(std::mem::take(&mut paragraph));
            }
            if !(is_wrapped && is_rule) {
                paragraph += item.filter(|_| is_wrapped).unwrap_or(line);
                wrap(&mut paragraph);
            }
        }
        paragraphs.push(paragraph);
    }
    Some(paragraphs)
}

/// Wrapping breaks lines near one width, and takes no notice of where sentences end.
fn is_wrapped(blocks: &[&[&str]]) -> bool {
    let inner =
        blocks.iter().filter(|block| !is_code(block)).flat_map(|block| &block[..block.len() - 1]);
    let mut widths: Vec<usize> =
        inner.clone().map(|line| line.trim_end().chars().count()).collect();
    widths.sort_unstable();
    let Some(&width) = widths.get(widths.len() * 9 / 10) else { return false };
    let ended = inner.filter(|line| line.trim_end().ends_with(['.', '!', '?', '。'])).count();
    WIDTHS.contains(&width) && 5 * widths[widths.len() / 2] >= 4 * width && 2 * ended < widths.len()
}

/// Code in plain text is indented, and has far more signs than prose does.
fn is_code(block: &[&str]) -> bool {
    let characters = || block.iter().flat_map(|line| line.chars()).filter(|c| !c.is_whitespace());
    let signs = characters().filter(|&c| "(){}[]<>=;_#$\\|".contains(c)).count();
    block.iter().all(|line| line.starts_with([' ', '\t'])) && 12 * signs > characters().count()
}

/// Ends a line within a paragraph. Chinese and Japanese put no space between words, and start at
/// U+2E80.
fn wrap(paragraph: &mut String) {
    if !paragraph.ends_with(|c| matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{FF00}'..='\u{FFEF}')) {
        paragraph.push(' ');
    }
}

/// Unicode's sentences (UAX #29), except that a title or an initial ends none.
fn split(paragraph: &str) -> Vec<String> {
    let mut sentences: Vec<String> = Vec::new();
    for sentence in paragraph.split_sentence_bounds() {
        match sentences.last_mut() {
            Some(last) if ends_in_title(last) => *last += sentence,
            _ => sentences.push(sentence.to_owned()),
        }
    }
    let pieces = |sentence: &String| {
        let characters: Vec<char> = sentence.trim().chars().collect();
        Vec::from_iter(characters.chunks(LONGEST).map(String::from_iter))
    };
    sentences.iter().flat_map(pieces).collect()
}

/// Titles are cut down to their consonants, as `Mr.` and `St.` are.
fn ends_in_title(sentence: &str) -> bool {
    let word = sentence.split_whitespace().next_back().and_then(|word| word.strip_suffix('.'));
    word.map(|word| word.trim_start_matches(|c: char| !c.is_alphabetic())).is_some_and(|word| {
        word.len() <= 3
            && word.starts_with(|c: char| c.is_ascii_uppercase())
            && word[1..].chars().all(|c| c.is_ascii_lowercase() && !"aeiouy".contains(c))
    })
}
