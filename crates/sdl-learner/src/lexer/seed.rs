//! Seeds cut into lexemes, and the places in them that questions are asked about.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::region::RegionId;

/// What a lexeme is, as far as that is known yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum LexemeKind {
    /// A word that another can replace, or that has not been tested yet.
    Name,
    /// A name that can only be replaced together with its repeats, such as a tag.
    FixedName,
    /// A word that no other can replace.
    Keyword,
    Number,
    /// Punctuation, or an operator.
    Mark,
    /// A string or free text.
    Region(RegionId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Lexeme {
    pub(super) kind: LexemeKind,
    pub(super) span: Range<usize>,
    /// Whether no space may come before it.
    pub(super) is_immediate: bool,
}

/// An accepted text without comments.
#[derive(Clone, Debug, Default)]
pub(super) struct Seed {
    pub(super) text: String,
    pub(super) lexemes: Vec<Lexeme>,
}

/// A gap in an accepted text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) left: String,
    pub(super) right: String,
}

/// One lexeme of one seed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Occurrence<'s> {
    pub(super) seed: &'s Seed,
    pub(super) index: usize,
}

impl Lexeme {
    pub(super) fn new(kind: LexemeKind, span: Range<usize>) -> Self {
        Self { kind, span, is_immediate: false }
    }
}

impl Seed {
    pub(super) fn occurrences(&self) -> impl Iterator<Item = Occurrence<'_>> {
        (0..self.lexemes.len()).map(|index| Occurrence { seed: self, index })
    }

    /// The text with each of `edits`, which come in order, made.
    pub(super) fn edited<T: AsRef<str>>(
        &self,
        edits: impl IntoIterator<Item = (Range<usize>, T)>,
    ) -> String {
        edited(&self.text, edits)
    }

    /// Joins the lexemes in `range` into one of `kind`.
    pub(super) fn merge(&mut self, range: Range<usize>, kind: LexemeKind) {
        let end = self.lexemes[range.end - 1].span.end;
        self.lexemes.drain(range.start + 1..range.end);
        let merged = &mut self.lexemes[range.start];
        (merged.kind, merged.span.end) = (kind, end);
    }
}

impl Place {
    pub(super) fn new(text: &str, span: Range<usize>) -> Self {
        Self { left: text[..span.start].to_owned(), right: text[span.end..].to_owned() }
    }

    pub(super) fn around(&self, text: impl AsRef<str>) -> String {
        [&self.left, text.as_ref(), &self.right].concat()
    }

    pub(super) fn narrow(&self, before: &str, after: &str) -> Self {
        Self { left: [&self.left, before].concat(), right: [after, &self.right].concat() }
    }
}

impl<'s> Occurrence<'s> {
    pub(super) fn lexeme(self) -> &'s Lexeme {
        &self.seed.lexemes[self.index]
    }

    pub(super) fn kind(self) -> LexemeKind {
        self.lexeme().kind
    }

    pub(super) fn span(self) -> Range<usize> {
        self.lexeme().span.clone()
    }

    pub(super) fn text(self) -> &'s str {
        &self.seed.text[self.span()]
    }

    pub(super) fn place(self) -> Place {
        Place::new(&self.seed.text, self.span())
    }

    pub(super) fn neighbour(self, offset: isize) -> Option<Self> {
        let index = self.index.checked_add_signed(offset)?;
        (index < self.seed.lexemes.len()).then_some(Self { index, ..self })
    }

    /// Where the white space before it is.
    pub(super) fn gap(self) -> Range<usize> {
        self.neighbour(-1).map_or(0, |before| before.span().end)..self.span().start
    }

    pub(super) fn touches_previous(self) -> bool {
        self.index > 0 && self.gap().is_empty()
    }

    /// What the grammar sees of it: the text of a mark or keyword, and else only its kind.
    pub(super) fn key(self) -> Key<'s> {
        match self.kind() {
            LexemeKind::Mark | LexemeKind::Keyword => (self.kind(), self.text()),
            kind => (kind, ""),
        }
    }

    /// The keys before and after it. Places that share them tend to take the same tokens.
    pub(super) fn surroundings(self) -> [Option<Key<'s>>; 2] {
        [-1, 1].map(|offset| self.neighbour(offset).map(Self::key))
    }
}

pub(super) type Key<'s> = (LexemeKind, &'s str);

/// `text` with each of `edits`, which come in order, made.
pub(super) fn edited<T: AsRef<str>>(
    text: &str,
    edits: impl IntoIterator<Item = (Range<usize>, T)>,
) -> String {
    let (mut result, mut kept) = (String::new(), 0);
    for (span, new) in edits {
        debug_assert!(kept <= span.start, "the edits come in order, and do not overlap");
        result.extend([&text[kept..span.start], new.as_ref()]);
        kept = span.end;
    }
    result + &text[kept..]
}

pub(super) fn occurrences(seeds: &[Seed]) -> impl Iterator<Item = Occurrence<'_>> {
    seeds.iter().flat_map(Seed::occurrences)
}

/// The first of `items` with each key.
pub(super) fn distinct_by<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = T> {
    let mut seen = FxHashSet::default();
    items.into_iter().filter(move |item| seen.insert(key(item)))
}

/// Beyond ASCII, whatever is no space is likelier to be part of a name than an operator.
pub(super) fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || letter == '_'
        || !(letter.is_ascii() || letter.is_whitespace() || letter == '\u{FEFF}')
}

/// What closes `open`: its letters backwards, with each bracket turned round.
pub(super) fn mirror(open: &str) -> String {
    let turn = |letter| match letter {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        '<' => '>',
        other => other,
    };
    open.chars().rev().map(turn).collect()
}

/// How many bytes of its line come before `at`.
pub(super) fn column(text: &str, at: usize) -> usize {
    at - text[..at].rfind('\n').map_or(0, |end| end + 1)
}
