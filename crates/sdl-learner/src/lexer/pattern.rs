//! The spellings of token classes, as expressions in `ebnf`.

use std::fmt::Write;

use cfg_core::{Grammar, Nonterminal, Operator, Parser, RangeSet, Sampler, Symbol};

/// Most tokens of real inputs are no longer than this.
const LONGEST_SAMPLE: u64 = 12;

/// A kind of token with many spellings.
#[derive(Clone, Debug)]
pub(super) struct TokenClass {
    pub(super) stem: Stem,
    /// What stands before the pattern, as `r` does before a raw string.
    pub(super) prefix: String,
    pub(super) pattern: Pattern,
    /// Spellings that differ from one another, to use in queries.
    pub(super) examples: Vec<String>,
}

/// What sort of token a class is, which gives it its name in the grammar. Where two classes match
/// the same text, the earlier sort is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Stem {
    Integer,
    Number,
    String,
    Pattern,
    Section,
    UpperName,
    Name,
    Text,
    Item,
    Continuation,
    Verbatim,
    Label,
    Comment,
}

impl Stem {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Integer => "INTEGER",
            Self::Number => "NUMBER",
            Self::String => "STRING",
            Self::Pattern => "PATTERN",
            Self::Section => "SECTION",
            Self::UpperName => "UPPER_NAME",
            Self::Name => "NAME",
            Self::Text => "TEXT",
            Self::Item => "ITEM",
            Self::Continuation => "CONTINUATION",
            Self::Verbatim => "VERBATIM",
            Self::Label => "LABEL",
            Self::Comment => "COMMENT",
        }
    }

    pub(super) fn is_name(self) -> bool {
        matches!(self, Self::Name | Self::UpperName)
    }
}

/// An expression, and the rules that it names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Pattern {
    pub(super) expression: String,
    pub(super) rules: Vec<(String, String)>,
    /// Whether its loops stop as soon as the rest matches.
    pub(super) is_non_greedy: bool,
}

impl TokenClass {
    pub(super) fn new(stem: Stem, pattern: Pattern, examples: Vec<String>) -> Self {
        Self { stem, prefix: String::new(), pattern, examples }
    }
}

impl Pattern {
    pub(super) fn new(expression: String) -> Self {
        Self { expression, ..Self::default() }
    }

    /// The language of `grammar`, which is over characters. Its other rules are named after `stem`.
    pub(super) fn of_grammar(grammar: &Grammar, stem: &str) -> Self {
        let is_named = |&head: &Nonterminal| grammar.operator(head).is_none();
        let heads = Vec::from_iter(
            grammar.nonterminals().filter(is_named).filter(|&head| head != grammar.start()),
        );
        let name = |head: Nonterminal| {
            format!("{stem}_PART_{}", heads.iter().position(|&h| h == head).map_or(0, |at| at + 1))
        };
        let is_recursive =
            grammar.rules().iter().any(|rule| rule.nonterminals().any(|n| n == grammar.start()));
        let named = heads.iter().copied().chain(is_recursive.then_some(grammar.start()));
        let rules = named.map(|head| (name(head), expression(grammar, head, &name))).collect();
        Self {
            expression: expression(grammar, grammar.start(), &name),
            rules,
            is_non_greedy: false,
        }
    }

    /// Adds `alternative`.
    pub(super) fn or(&mut self, alternative: &str) {
        self.expression = match self.expression.as_str() {
            "" => alternative.to_owned(),
            expression => format!("{expression} | {alternative}"),
        };
    }

    /// Adds each of `texts` that it does not match as an alternative.
    pub(super) fn or_literals<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) {
        self.missed(texts).into_iter().for_each(|text| self.or(&literal(text)));
    }

    pub(super) fn to_grammar(&self) -> Grammar {
        let expression = if self.expression.is_empty() { "[]" } else { &self.expression };
        let rules = self.rules.iter().map(|(name, body)| format!("{name} ::= {body}\n"));
        let text =
            format!("TOKEN ::= {expression}\n{}HEX ::= [0-9A-Fa-f]", String::from_iter(rules));
        text.parse::<Grammar>().expect("patterns are put together from well-formed parts").trim()
    }

    /// Short random texts that it matches.
    pub(super) fn samples(&self, count: usize, random_seed: u64) -> Vec<String> {
        let grammar = self.to_grammar();
        let sampler = Sampler::new(&grammar, random_seed)
            .and_then(|sampler| sampler.max_length(LONGEST_SAMPLE));
        sampler.map(|mut sampler| sampler.texts().take(count).collect()).unwrap_or_default()
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        self.missed([text]).is_empty()
    }

    /// Those of `texts` that it does not match.
    pub(super) fn missed<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Vec<&'t str> {
        let parser = Parser::new(&self.to_grammar());
        texts.into_iter().filter(|&text| parser.accepts(text) != Ok(true)).collect()
    }
}

/// The alternatives of `head`, with the operators in them written out.
fn expression(
    grammar: &Grammar,
    head: Nonterminal,
    name: &impl Fn(Nonterminal) -> String,
) -> String {
    let symbol = |symbol: &Symbol| match *symbol {
        Symbol::Class(id) => class(grammar.class(id)),
        Symbol::Nonterminal(inner) => match grammar.operator(inner) {
            None => name(inner),
            Some(operator) => {
                let suffix =
                    [(Operator::Optional, "?"), (Operator::Star, "*"), (Operator::Plus, "+")]
                        .into_iter()
                        .find(|&(o, _)| o == operator);
                choice([expression(grammar, inner, name)]) + suffix.map_or("", |(_, suffix)| suffix)
            }
        },
    };
    let body = |body: &[Symbol]| {
        if body.is_empty() {
            literal("")
        } else {
            Vec::from_iter(body.iter().map(symbol)).join(" ")
        }
    };
    Vec::from_iter(grammar.operand(head).map(body)).join(" | ")
}

/// The expression for one character of `set`.
pub(super) fn class(set: &RangeSet) -> String {
    let mut text = String::from("[");
    for range in set.ranges() {
        write!(text, "#x{:X}-#x{:X}", range.start(), range.end()).expect("a string takes any text");
    }
    text + "]"
}

/// The expression for exactly `text`.
pub(super) fn literal(text: &str) -> String {
    let letters = text.chars().map(|letter| format!("#x{:X} ", u32::from(letter)));
    if text.is_empty() { "\"\"".to_owned() } else { letters.collect() }
}

/// The expression for any one of `alternatives`.
pub(super) fn choice(alternatives: impl IntoIterator<Item = String>) -> String {
    format!("( {} )", Vec::from_iter(alternatives).join(" | "))
}

/// The punctuation of ASCII.
pub(super) fn ascii_marks() -> impl Iterator<Item = char> {
    ('!'..='~').filter(char::is_ascii_punctuation)
}

pub(super) fn set_of(letters: impl IntoIterator<Item = char>) -> RangeSet {
    letters.into_iter().map(u32::from).collect()
}

pub(super) fn letters_of(set: &RangeSet) -> impl Iterator<Item = char> {
    set.iter().filter_map(char::from_u32)
}
