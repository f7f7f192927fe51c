//! Unquoted text: which letters can begin it, go on in it, and stand beside a space in it.

use cfg_core::RangeSet;
use cfg_core::lexer::Lexer;

use crate::error::Error;
use crate::lexer::ask::{answered, failing_items};
use crate::lexer::pattern::{Pattern, Stem, TokenClass, ascii_marks, class, set_of};
use crate::lexer::seed::Place;
use crate::session::Session;

/// The letters beyond ASCII that are tried, without controls, line separators and the byte order
/// mark.
const BLOCKS: [std::ops::RangeInclusive<char>; 4] = [
    '\u{A1}'..='\u{2027}',
    '\u{202A}'..='\u{D7FF}',
    '\u{FF00}'..='\u{FFFD}',
    '\u{10000}'..='\u{1FFFD}',
];

/// The kinds of unquoted text, from the one that can hold the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TextKind {
    /// A line of a block in which anything goes.
    Verbatim,
    /// A line that goes on with the text before it, and so can begin with any mark.
    Continuation,
    /// A key or a value.
    Phrase,
    /// The same between brackets, where commas and brackets end it.
    Item,
}

impl TextKind {
    /// Text that passes in the places of this kind, and in those of no narrower one.
    pub(super) fn witness(self) -> &'static str {
        match self {
            Self::Verbatim => "]z: z: \"z",
            Self::Continuation => "]z]],; z",
            Self::Phrase => "z]],; z",
            Self::Item => "z( z",
        }
    }

    fn stem(self) -> Stem {
        match self {
            Self::Verbatim => Stem::Verbatim,
            Self::Continuation => Stem::Continuation,
            Self::Phrase => Stem::Text,
            Self::Item => Stem::Item,
        }
    }
}

/// One kind of unquoted text.
pub(super) struct Text {
    pub(super) kind: TextKind,
    pub(super) class: TokenClass,
    matcher: Lexer,
}

impl Text {
    /// Learns the text that stands at each of `places`. The `comment` marks end it after a space.
    pub(super) fn learn(
        kind: TextKind,
        places: &[Place],
        comment: &RangeSet,
        session: &mut Session,
    ) -> Result<Self, Error> {
        // A mark may pass once as a piece of syntax, so each is tried thrice.
        let mut passing = |marks: &[char], text: &dyn Fn(char) -> String| {
            places.iter().try_fold(marks.to_vec(), |marks, place| {
                answered(true, marks, |&mark| place.around(text(mark)), session)
            })
        };
        let marks = Vec::from_iter(ascii_marks());
        let inner = passing(&marks, &|mark| format!("z{mark}z{mark}{mark}z"))?;
        let before_space = passing(&inner, &|mark| format!("z{mark} z{mark} z"))?;
        let after_space = passing(&inner, &|mark| format!("z {mark}z {mark}z"))?;
        // A quote or a comment in the junk could end what the first mark began.
        let junk = |mark: char| {
            String::from_iter(
                before_space
                    .iter()
                    .filter(|&&other| other != mark && !comment.contains(other.into())),
            )
        };
        let first = passing(&inner, &|mark| format!("{mark}z{}z", junk(mark)))?;
        // A mark that begins a nested value when it stands alone is not followed by just anything.
        let never_first = before_space.iter().rfind(|mark| !first.contains(mark)).unwrap_or(&'z');
        let alone = passing(&first, &|mark| format!("{mark} {never_first}{}z", junk(mark)))?;

        let ends = |some: &[std::ops::RangeInclusive<char>]| {
            places[0].around(String::from_iter(
                some.iter().flat_map(|block| ['z', *block.start(), *block.end()]),
            ))
        };
        let failed = failing_items(&BLOCKS, ends, session)?;
        let letters = (BLOCKS.into_iter().filter(|block| !failed.contains(block)))
            .chain(['0'..='9', 'A'..='Z', 'a'..='z'])
            .fold(RangeSet::new(), |set, block| set.union(&block.into()));

        let [inner, before_space, mut after_space, first, alone] =
            [inner, before_space, after_space, first, alone]
                .map(|marks| set_of(marks).union(&letters));
        if kind != TextKind::Verbatim {
            after_space = after_space.difference(comment);
        }
        // A lead is a mark that no space can follow.
        let (plain, leads) = (class(&before_space), inner.difference(&before_space));
        let part = if leads.is_empty() { plain } else { format!("{}* {plain}", class(&leads)) };
        let name = format!("{}_PART", kind.stem().name());
        let starting = |alone: &RangeSet, all: &RangeSet| {
            let alone = alone.intersection(&before_space);
            format!("( {} | {} {name} )", class(&alone), class(&all.difference(&alone)))
        };
        let start = starting(&alone.difference(comment), &first.difference(comment));
        let word = starting(&after_space, &after_space);
        let expression = format!("{start} ( {name} | #x20+ {word} )*");
        let pattern = Pattern { expression, rules: vec![(name, part)], is_non_greedy: false };

        let mut matcher = Lexer::builder();
        matcher.token(kind.stem().name(), &pattern.to_grammar());
        let matcher = matcher.build().expect("one regular token is a lexer");
        let examples = ('a'..='z').map(|letter| format!("{}{letter}", kind.witness())).collect();
        Ok(Self { kind, class: TokenClass::new(kind.stem(), pattern, examples), matcher })
    }

    /// The length of the longest such text that `text` begins with.
    pub(super) fn length(&self, text: &str) -> Option<usize> {
        Some(self.matcher.scanner(text).next()?.ok()?.span.end)
    }
}
