//! The terminals of a given grammar as the general learner's, with the literals that it lacks.

use cfg_core::lexer::{Lexer, Spacing, Token, TokenKind};
use cfg_core::{Condition, Grammar, Parser, Partition, RangeSet, Terminal, Terminals};
use indexmap::IndexSet;

use super::ask::{count_passing, failing_items, passes};
use super::seed::{Place, edited, is_word_letter};
use crate::error::Error;
use crate::general::{Bracket, Separator, TerminalInfo};
use crate::session::Session;
use crate::word::{Word, word_of};

/// How many spellings of a token are used in turn, so that keys differ.
const EXAMPLES: usize = 16;
/// In how many places of names a new keyword is tried, to see whether it is reserved.
const PLACES: usize = 4;

/// The terminals of a given grammar, and how words of them are read and spelt.
pub(crate) struct GivenTerminals {
    pub(crate) terminals: Terminals,
    /// For each of the learner's terminals, those of the grammar: one token, or a block of letters.
    pub(crate) classes: Vec<RangeSet>,
    /// By token.
    examples: Vec<IndexSet<String>>,
    /// The tokens after which a name must match another, as a tag does.
    before_tags: Vec<Terminal>,
}

impl GivenTerminals {
    /// The terminals that are needed for `grammar` and for the valid texts `new`, which it rejects.
    /// It accepts the texts `old`.
    pub(crate) fn new(
        parser: &Parser,
        old: &[String],
        new: &[String],
        session: &mut Session,
    ) -> Result<Self, Error> {
        let grammar = parser.grammar();
        let (terminals, examples, before_tags) =
            (grammar.terminals().clone(), Vec::new(), before_tags(grammar));
        let Some(mut lexer) = terminals.lexer().cloned() else {
            let letters = new.iter().flat_map(|text| terminals.split(text)).chain(0x20..0x7F);
            let letters = Vec::from_iter(letters.map(RangeSet::single));
            let classes = Partition::new(grammar.classes().chain(&letters)).blocks().to_vec();
            return Ok(Self { terminals, classes, examples, before_tags });
        };
        let mut examples = vec![IndexSet::new(); lexer.token_count()];
        let mut places = vec![Vec::new(); lexer.token_count()];
        for text in old {
            for Token { terminal, span } in parser.tokens(text).unwrap_or_default() {
                let token = lexer.base(terminal) as usize;
                let (examples, places) = (&mut examples[token], &mut places[token]);
                examples.extend((examples.len() < EXAMPLES).then(|| text[span.clone()].to_owned()));
                places.extend((places.len() < PLACES).then(|| Place::new(text, span)));
            }
        }
        for text in new {
            lexer = with_marks(lexer, text, session)?;
            lexer = with_keywords(lexer, text, &places, session)?;
        }
        examples.resize(lexer.token_count(), IndexSet::new());
        for (terminal, examples) in lexer.terminals().zip(&mut examples) {
            examples.extend(examples.is_empty().then(|| lexer.printer().plain(terminal)).flatten());
        }
        let classes = lexer.terminals().map(RangeSet::single).collect();
        Ok(Self { terminals: lexer.into(), classes, examples, before_tags })
    }

    pub(crate) fn entries(&self) -> Vec<TerminalInfo> {
        let Some(lexer) = self.terminals.lexer() else {
            return self
                .classes
                .iter()
                .map(|class| TerminalInfo::of_letters(class, &self.terminals))
                .collect();
        };
        let entry = |terminal: Terminal| {
            let (kind, text) = (lexer.kind(lexer.base(terminal)), lexer.name(terminal));
            let entry = TerminalInfo {
                fallback: lexer.other_readings(terminal).first().copied(),
                ..TerminalInfo::default()
            };
            match kind {
                TokenKind::Newline => TerminalInfo { separator: Some(Separator::LineEnd), ..entry },
                TokenKind::Indent => TerminalInfo { bracket: Some(Bracket::INDENT), ..entry },
                TokenKind::Dedent => TerminalInfo { bracket: Some(Bracket::DEDENT), ..entry },
                TokenKind::End => entry,
                _ if kind.is_literal() => TerminalInfo {
                    is_keyword: text.contains(char::is_alphabetic),
                    separator: Separator::of(text),
                    bracket: Bracket::of(text),
                    ..entry
                },
                _ => TerminalInfo { is_value: true, ..entry },
            }
        };
        lexer.terminals().map(entry).collect()
    }

    /// The word of `text`. A contextual lexer needs the help of `parser`, as far as that accepts
    /// it.
    pub(crate) fn read(&self, text: &str, parser: &Parser) -> Option<Word> {
        let Some(lexer) = self.terminals.lexer() else {
            let block = |letter| self.classes.iter().position(|class| class.contains(letter));
            return self
                .terminals
                .split(text)
                .into_iter()
                .map(|l| Some(block(l)? as Terminal))
                .collect();
        };
        let guided = lexer.is_contextual().then(|| parser.tokens(text).ok()).flatten();
        Some(
            guided
                .or_else(|| lexer.tokens(text).ok())?
                .iter()
                .map(|token| token.terminal)
                .collect(),
        )
    }

    /// The letters of `word` for the oracle, unless the lexer would read other tokens from them.
    pub(crate) fn spell(&self, word: &[Terminal]) -> Option<Word> {
        let Some(lexer) = self.terminals.lexer() else {
            return word.iter().map(|&block| self.classes[block as usize].first()).collect();
        };
        let mut printer = lexer.printer().spacing(Spacing::Spaced);
        for (at, &terminal) in word.iter().enumerate() {
            let examples = &self.examples[lexer.base(terminal) as usize];
            let is_tag = word[..at].last().is_some_and(|before| self.before_tags.contains(before));
            printer.push(
                terminal,
                &examples[if is_tag { 0 } else { at }.checked_rem(examples.len())?],
            );
        }
        printer.finish_checked().map(word_of)
    }
}

fn before_tags(grammar: &Grammar) -> Vec<Terminal> {
    let tags = grammar.conditions().iter().filter(|c| matches!(c, Condition::Same { .. }));
    let shortest = grammar.shortest();
    let contexts = shortest.contexts();
    let before = |tag| contexts.around(tag, u16::MAX.into()).ok()??[0].last().copied();
    tags.flat_map(Condition::nonterminals).filter_map(before).collect()
}

/// `lexer` with a literal for what it cannot read in `text`, and for each run of its tokens there
/// that no space may part.
fn with_marks(mut lexer: Lexer, text: &str, session: &mut Session) -> Result<Lexer, Error> {
    let (given, mut reached) = (lexer.clone(), None);
    let tokens = loop {
        match lexer.tokens(text) {
            Ok(tokens) => break tokens,
            Err(error) if reached.replace(error.offset) >= Some(error.offset) => return Ok(lexer),
            Err(error) => {
                let rest = &text[error.offset..];
                let word = rest.find(|letter| !is_word_letter(letter)).unwrap_or(rest.len());
                lexer = with_literal(&lexer, &rest[..rest.ceil_char_boundary(word.max(1))], false);
            }
        }
    };
    let is_touching = |pair: &&[Token]| {
        let is_plain =
            |token: &Token| !token.span.is_empty() && lexer.base(token.terminal) == token.terminal;
        pair[0].span.end == pair[1].span.start && pair.iter().all(is_plain)
    };
    let skips_space = lexer.tokens(" ").is_ok_and(|tokens| tokens.is_empty());
    let touching = Vec::from_iter(tokens.windows(2).filter(is_touching).filter(|_| skips_space));
    let spaced = |some: &[&[Token]]| {
        edited(text, some.iter().map(|pair| (pair[0].span.end..pair[0].span.end, " ")))
    };
    let immediate = failing_items(&touching, spaced, session)?;
    for run in immediate.chunk_by(|a, b| a[1] == b[0]) {
        lexer = with_literal(
            &lexer,
            &text[run[0][0].span.start..run[run.len() - 1][1].span.end],
            false,
        );
    }
    // A mark may have turned out to be only a part of an operator.
    let tokens = lexer.tokens(text).unwrap_or_default();
    let new =
        tokens.iter().map(|token| token.terminal).filter(|new| !given.terminals().contains(new));
    Ok(Vec::from_iter(new)
        .into_iter()
        .fold(given, |given, new| with_literal(&given, lexer.name(new), false)))
}

/// `lexer` with a keyword for each word of `text` that no other of its class can replace. One is
/// soft if it passes in any of that class's `places`.
fn with_keywords(
    mut lexer: Lexer,
    text: &str,
    places: &[Vec<Place>],
    session: &mut Session,
) -> Result<Lexer, Error> {
    let tokens = lexer.tokens(text).unwrap_or_default();
    let is_word = |token: &&Token| {
        !lexer.kind(token.terminal).is_literal()
            && text[token.span.clone()].starts_with(char::is_alphabetic)
    };
    let mut keywords = Vec::new();
    for word in
        IndexSet::<&str>::from_iter(tokens.iter().filter(is_word).map(|t| &text[t.span.clone()]))
    {
        let repeats = tokens.iter().filter(|token| text[token.span.clone()] == *word);
        let Some(class) = repeats.clone().next().map(|token| token.terminal) else { continue };
        let other =
            lexer.printer().plain(class).filter(|other| other != word).unwrap_or(word.repeat(2));
        if !passes(edited(text, repeats.map(|token| (token.span.clone(), &other))), session)? {
            let places = places.get(class as usize).into_iter().flatten();
            keywords
                .push((word, count_passing(places.map(|place| place.around(word)), session)? > 0));
        }
    }
    for (word, is_soft) in keywords {
        lexer = with_literal(&lexer, word, is_soft);
    }
    Ok(lexer)
}

fn with_literal(lexer: &Lexer, text: &str, is_soft: bool) -> Lexer {
    let mut builder = lexer.to_builder();
    _ = if is_soft { builder.soft_keyword(text) } else { builder.literal(text) };
    builder.build().unwrap_or_else(|_| lexer.clone())
}
