//! A text with its tree and the place of each leaf, and new texts cut from such.
//!
//! Mutating and shrinking edit the text, where the tree tells them to, and parse the result. So
//! comments and layout stay as they were, and nothing outside the language gets through.

use std::ops::Range;

use super::choices::Choices;
use super::derivation::{Derivation, DerivationScratch, Plan};
use super::generator::Generator;
use super::sampler::Sampler;
use crate::conditions::Condition;
use crate::parse::{ConditionChecker, Node, ParseError, Parser, Tree};
use crate::ranges::Terminal;
use crate::terminals::TerminalKind;

#[derive(Clone, Debug)]
pub(super) struct ParsedText {
    pub(super) text: String,
    pub(super) tree: Tree,
    /// The bytes of each leaf.
    pub(super) spans: Vec<Range<usize>>,
}

/// A run of the leaves of some text.
pub(super) type Phrase<'p> = (&'p ParsedText, Range<usize>);

impl ParsedText {
    pub(super) fn whole(&self) -> Phrase<'_> {
        (self, 0..self.spans.len())
    }

    /// The bytes of a run of leaves. An empty one stands right after the leaf before it.
    pub(super) fn bytes_of(&self, leaves: &Range<usize>) -> Range<usize> {
        let end = leaves.end.checked_sub(1).map_or(0, |last| self.spans[last].end);
        if leaves.is_empty() { end..end } else { self.spans[leaves.start].start.min(end)..end }
    }

    /// Whether its tree obeys `conditions`.
    pub(super) fn obeys(&self, generator: &Generator, conditions: &[Condition]) -> bool {
        conditions.is_empty()
            || ConditionChecker::new(&generator.grammar, conditions).check(&self.tree).is_ok()
    }

    /// The conditions that its tree obeys. A real input need not obey those that were learned.
    pub(super) fn obeyed(&self, generator: &Generator) -> Vec<Condition> {
        let conditions = generator.grammar.conditions().iter();
        conditions
            .filter(|&one| self.obeys(generator, std::slice::from_ref(one)))
            .cloned()
            .collect()
    }
}

impl Sampler {
    pub(crate) fn parser(&self) -> &Parser {
        self.generator.parser()
    }

    /// Whether `text` is a sentence, unless it is past the parser's limits or is a sentence that
    /// a condition for sampling forbids.
    pub(crate) fn verdict(&self, text: &str) -> Option<bool> {
        let (generator, conditions) = (&self.generator, self.grammar().conditions());
        let is_sentence = generator.parser().accepts(text).ok()?;
        (!is_sentence || conditions.is_empty() || generator.admits(text, conditions))
            .then_some(is_sentence)
    }
}

impl Generator {
    pub(super) fn parse(&self, text: String) -> Result<ParsedText, ParseError> {
        let tree = self.parser().derivation(&text)?;
        let spans =
            tree.nodes().filter(|node| node.nonterminal().is_none()).map(Node::span).collect();
        Ok(ParsedText { text, tree, spans })
    }

    /// Whether `text` is a sentence whose tree obeys `conditions`.
    pub(super) fn admits(&self, text: &str, conditions: &[Condition]) -> bool {
        match conditions {
            // Recognising costs far less than a tree.
            [] => self.parser().accepts(text) == Ok(true),
            _ => self.parse(text.to_owned()).is_ok_and(|parsed| parsed.obeys(self, conditions)),
        }
    }

    /// The bytes of each terminal of a sentence.
    pub(super) fn spans(&self, text: &str) -> Result<Vec<Range<usize>>, ParseError> {
        Ok(match self.grammar.terminals().kind() {
            TerminalKind::Tokens | TerminalKind::Words(_) => {
                self.parser().tokens(text)?.into_iter().map(|t| t.span).collect()
            }
            _ => text.char_indices().map(|(at, c)| at..at + c.len_utf8()).collect(),
        })
    }

    /// A new word of `plan.root`, to be put into some sentence.
    pub(super) fn phrase(&self, plan: Plan, choices: &mut impl Choices) -> Option<ParsedText> {
        let (plan, mut scratch) = (Plan { wants_tree: true, ..plan }, DerivationScratch::default());
        let speller = Derivation::new(self, &plan, &mut scratch, choices).run()?;
        let spellings =
            Vec::from_iter(speller.iter().flat_map(|speller| {
                (0..speller.len()).map(|token| speller.text_of(token..token + 1))
            }));
        drop(speller);
        let (mut text, mut spans) = (String::new(), Vec::new());
        for (index, &terminal) in scratch.sentence.iter().enumerate() {
            let spelling = spellings.get(index).cloned().unwrap_or_else(|| self.text_of(terminal));
            self.append(&mut text, &spelling);
            spans.push(text.len() - spelling.len()..text.len());
        }
        Some(ParsedText { text, tree: scratch.tree(self, plan.root), spans })
    }

    pub(super) fn text_of(&self, terminal: Terminal) -> String {
        self.grammar.terminals().join(&[terminal])
    }

    /// Appends `piece`, after a space if two words would run together.
    pub(super) fn append(&self, text: &mut String, piece: &str) {
        let is_wordy = |c: char| match self.grammar.terminals().kind() {
            TerminalKind::Words(_) => !c.is_whitespace(),
            _ => c.is_alphanumeric() || c == '_',
        };
        let has_spaces = matches!(self.grammar.terminals().kind(), TerminalKind::Words(_))
            || self.lexicon.as_ref().is_some_and(|lexicon| lexicon.has_gaps());
        if has_spaces && text.ends_with(is_wordy) && piece.starts_with(is_wordy) {
            text.push(' ');
        }
        *text += piece;
    }

    /// `host` with `phrases` in the place of some leaves, and the rest of its text as it is.
    pub(super) fn splice(&self, (host, leaves): &Phrase, phrases: &[Phrase]) -> String {
        let mut cut = host.bytes_of(leaves);
        if phrases.iter().all(|(_, leaves)| leaves.is_empty()) {
            cut.start = host.bytes_of(&(leaves.start..leaves.start)).end.min(cut.start);
        }
        let mut text = host.text[..cut.start].to_owned();
        for (source, leaves) in phrases {
            self.append(&mut text, &source.text[source.bytes_of(leaves)]);
        }
        self.append(&mut text, &host.text[cut.end..]);
        text
    }

    /// The same tokens as [`splice`](Self::splice) has, laid out afresh. That mends indentation
    /// and tokens that fuse, and loses comments.
    pub(super) fn reprint(&self, (host, leaves): &Phrase, phrases: &[Phrase]) -> Option<String> {
        let mut printer = self.grammar.terminals().lexer()?.printer();
        let (before, after) =
            ((*host, 0..leaves.start), (*host, leaves.end..host.tree.sentence().len()));
        for (source, leaves) in [&before].into_iter().chain(phrases).chain([&after]) {
            for (&terminal, span) in
                source.tree.sentence().iter().zip(&source.spans).take(leaves.end).skip(leaves.start)
            {
                printer.push(terminal, &source.text[span.clone()]);
            }
        }
        Some(printer.finish())
    }
}
