//! Learning the lexer of an *outline*: indented data whose keys and values need no quotes.
//!
//! Junk passes inside nearly every word of such a format, so [regions](super::regions) tell
//! nothing. Instead the kinds of [`text`] are learned in the place of one value, and then each
//! piece of a seed is the widest kind whose witness passes before it. What is left are marks.

mod order;
mod text;

use cfg_core::RangeSet;
use indexmap::IndexSet;

pub(super) use self::order::TokenOrder;
use self::text::{Text, TextKind};
use super::ask::{all_pass, answered, count_passing, passes};
use super::guesses::LINE_COMMENTS;
use super::lexicon::{ClassId, Form, Lexicon, Token};
use super::pattern::{Pattern, Stem, TokenClass, set_of};
use super::region::{Region, RegionKind};
use super::regions::JUNK;
use super::seed::{Lexeme, LexemeKind, Place, Seed, column, is_word_letter, occurrences};
use super::spacing::{Lines, Spacing};
use super::{adjacency, bodies};
use crate::error::Error;
use crate::general::Bracket;
use crate::session::Session;
use crate::word::Word;

/// How many lines each question is asked of.
const LINES: usize = 12;
/// A line break, and more indentation than the line with the chosen value has.
const DEEPER: &str = "\n                ";
/// A name that directly follows a mark, as that of an anchor is.
const LABEL: &str = "[0-9A-Z_a-z#x2D]+";

/// The seeds of an outline, with the places of one key and of its value.
#[derive(Clone)]
pub(crate) struct Outline {
    texts: Vec<String>,
    key: Place,
    value: Place,
}

/// What a value can be.
struct ValueKinds {
    texts: Vec<Text>,
    /// The marks that begin a verbatim block.
    block_marks: Vec<String>,
    /// The opening brackets, inside which lines do not count.
    brackets: Vec<&'static str>,
}

/// What a seed is cut with.
struct OutlineScanner {
    comments: Vec<&'static str>,
    texts: Vec<(Text, ClassId)>,
    /// Each with the classes of its strings on one line and on several.
    quotes: Vec<(Region, [ClassId; 2])>,
    label: ClassId,
}

impl Outline {
    /// It is `None` unless lines must be aligned, and junk passes in some key and in its value.
    pub(super) fn of(texts: &[String], session: &mut Session) -> Result<Option<Self>, Error> {
        let lines = || texts.iter().flat_map(|text| line_starts(text).map(move |at| (text, at)));
        let mut pairs = Vec::new();
        for (text, start) in lines().filter(|&(text, at)| column(text, at) < DEEPER.len() / 2) {
            let line = text[start..].lines().next().unwrap_or_default();
            let key = line.find(|letter| !is_word_letter(letter)).unwrap_or(0);
            let value = line[key..].find(is_word_letter).map(|gap| key + gap);
            if let Some(mark) = value.map(|value| &line[key..value])
                && key > 0
                && mark.trim().len() == 1
                && mark.ends_with(' ')
            {
                let left = text[..start].to_owned();
                let value =
                    Place { left: [&left, &line[..key], mark].concat(), right: "\n".into() };
                pairs.push([Place { left, right: format!("{mark}z\n") }, value]);
            }
        }
        let junked =
            |places: &[Place; 2]| places.each_ref().map(|p| p.around(TextKind::Phrase.witness()));
        let mut found = None;
        for places in pairs.into_iter().take(LINES / 2) {
            let [key, value] = &places;
            if found.is_none()
                && all_pass(junked(&places), session)?
                && !passes(value.around(TextKind::Continuation.witness()), session)?
            {
                found =
                    Some(Self { texts: texts.to_vec(), key: key.clone(), value: value.clone() });
            }
        }
        let is_aligned = |&(text, at): &(&String, usize)| {
            let above = line_starts(&text[..at]).last();
            above.is_some_and(|above| column(text, above) == column(text, at))
        };
        let shifted =
            lines().filter(is_aligned).map(|(text, at)| Place::new(text, at..at).around(" "));
        let shifted = Vec::from_iter(shifted.take(if found.is_some() { LINES } else { 0 }));
        let passed = count_passing(&shifted, session)?;
        Ok(found.filter(|_| 3 * passed < 2 * shifted.len()))
    }

    /// Learns the tokens, and returns them with the seeds that pass when spelt in them.
    pub(super) fn into_lexicon(
        mut self,
        session: &mut Session,
    ) -> Result<(Lexicon, Vec<Word>), Error> {
        session.announce("learning how text is spelt", 0);
        let spacing = Spacing { blanks: set_of([' ']), ..Spacing::default() };
        let mut lexicon = Lexicon::new(spacing, false);
        let value = self.value.clone();
        let comments = answered(
            true,
            LINE_COMMENTS.iter().copied(),
            |open| format!("{open}{}\n{}", TextKind::Verbatim.witness(), value.around("z")),
            session,
        )?;
        for open in &comments {
            let place = value.narrow("z ", "");
            let region = Region::learn(RegionKind::Comment, open, "\n", &place, JUNK[0], session)?;
            let class = lexicon.add_class(bodies::class_of(&region, &[], session)?);
            lexicon.comments.push(class);
        }
        let comment = set_of(comments.iter().filter_map(|open| open.chars().next()));
        let ValueKinds { texts, block_marks, brackets } = self.learn_texts(&comment, session)?;
        let texts = Vec::from_iter(texts.into_iter().map(|text| {
            let class = lexicon.add_class(text.class.clone());
            // What can be a key gets a fixed name, to see whether keys may repeat.
            if matches!(text.kind, TextKind::Phrase | TextKind::Item) {
                lexicon.intern(Token::plain(Form::FixedName(class)));
            }
            (text, class)
        }));
        let quotes = self.learn_quotes(&mut lexicon, session)?;
        let labels = ('a'..='z').map(|letter| format!("z{letter}")).collect();
        let label =
            lexicon.add_class(TokenClass::new(Stem::Label, Pattern::new(LABEL.into()), labels));
        let scanner = OutlineScanner { comments, texts, quotes, label };

        session.announce("finding tokens", 0);
        let scanned = self.texts.iter().map(|text| scanner.scan(text, session));
        let (mut seeds, forms): (Vec<_>, Vec<_>) = scanned.collect::<Result<_, _>>()?;
        adjacency::find(&mut seeds, None, session)?;
        let bullets = bullets(&seeds, session)?;
        lexicon.spacing.lines =
            Some(Lines { has_indentation: true, brackets, bullets, ..Lines::default() });
        let words = seeds.iter().zip(&forms).map(|(seed, forms)| lexicon.read(seed, forms));
        let words = Vec::from_iter(words);
        lexicon.order = Some(scanner.order(&words, &block_marks, &mut lexicon));

        let mut passing = Vec::new();
        for word in words {
            if lexicon.passes(&word, session)? {
                passing.push(word);
            }
        }
        Ok((lexicon, passing))
    }

    /// Each text that shows a kind of value joins the seeds.
    fn learn_texts(
        &mut self,
        comment: &RangeSet,
        session: &mut Session,
    ) -> Result<ValueKinds, Error> {
        let value = &self.value;
        let phrase =
            Text::learn(TextKind::Phrase, &[value.clone(), self.key.clone()], comment, session)?;
        let marks = ('!'..='~').filter(|mark| phrase.length(&format!("{mark}z")).is_none());
        let headers = marks.flat_map(|mark| ["", "-", "+"].map(|flag| format!("{mark}{flag}")));
        let block = |mark: &String| value.narrow(&format!("{mark}{DEEPER}"), "");
        let witness = TextKind::Verbatim.witness();
        let block_marks = answered(true, headers, |mark| block(mark).around(witness), session)?;
        let inside = |[open, close]: [&str; 2]| value.narrow(open, close);
        let pairs =
            [["[", "]"], ["{", "}"]].into_iter().filter(|[open, _]| phrase.length(open).is_none());
        let pairs =
            answered(true, pairs, |&pair| inside(pair).around([DEEPER; 2].join("z")), session)?;

        let mut places =
            Vec::from_iter(block_marks.iter().map(|mark| (TextKind::Verbatim, block(mark))));
        places.push((TextKind::Continuation, value.narrow(&format!("z{DEEPER}"), "")));
        places.extend(pairs.iter().map(|&pair| (TextKind::Item, inside(pair))));
        let key = ["z", self.key.right.trim_end().trim_end_matches('z')].concat();
        places.extend(pairs.iter().map(|&pair| (TextKind::Item, inside(pair).narrow(&key, ""))));
        let places = answered(true, places, |(kind, place)| place.around(kind.witness()), session)?;
        let mut texts = vec![phrase];
        for alike in places.chunk_by(|a, b| a.0 == b.0) {
            let most = if alike[0].0 == TextKind::Item { alike.len() } else { 1 };
            let places = Vec::from_iter(alike.iter().take(most).map(|(_, place)| place.clone()));
            texts.push(Text::learn(alike[0].0, &places, comment, session)?);
        }
        texts.sort_by_key(|text| text.kind as u8);
        self.texts.extend(places.iter().map(|(_, place)| place.around("z")));
        // The lines of a verbatim block can be indented further.
        let ragged = block_marks
            .iter()
            .take(1)
            .map(|mark| block(mark).around(format!("z{DEEPER}  z{DEEPER}z")));
        self.texts.extend(answered(true, ragged, String::clone, session)?);
        Ok(ValueKinds {
            texts,
            block_marks,
            brackets: pairs.into_iter().map(|[open, _]| open).collect(),
        })
    }

    /// A key holds no line break, so strings that have one are a class of their own.
    fn learn_quotes(
        &self,
        lexicon: &mut Lexicon,
        session: &mut Session,
    ) -> Result<Vec<(Region, [ClassId; 2])>, Error> {
        let quoted = |quote: &&str| self.value.around([quote, "]z: z: z", quote].concat());
        let mut quotes = Vec::new();
        for quote in answered(true, ["\"", "'"], quoted, session)? {
            let is_key = passes(self.key.around([quote, quote].join("z")), session)?;
            let mut learn =
                |place| Region::learn(RegionKind::Quote, quote, quote, place, JUNK[0], session);
            let (region, in_value) =
                (learn(if is_key { &self.key } else { &self.value })?, learn(&self.value)?);
            let short = lexicon.add_class(bodies::class_of(&region, &[], session)?);
            let mut long = bodies::class_of(&in_value, &[], session)?;
            long.examples = vec![[quote, "y", DEEPER, "z", quote].concat()];
            let has_lines = passes(self.value.around(&long.examples[0]), session)?;
            let long = if has_lines { lexicon.add_class(long) } else { short };
            quotes.push((region, [short, long]));
        }
        Ok(quotes)
    }
}

impl OutlineScanner {
    fn scan(&self, text: &str, session: &mut Session) -> Result<(Seed, Vec<Form>), Error> {
        let (mut seed, mut forms) =
            (Seed { text: text.to_owned(), lexemes: Vec::new() }, Vec::new());
        let (mut at, mut depth) = (0, 0_usize);
        while let Some(start) = text[at..].find(|l: char| !l.is_whitespace()).map(|gap| at + gap) {
            if self.comments.iter().any(|open| text[start..].starts_with(open)) {
                at = text[start..].find('\n').map_or(text.len(), |length| start + length);
                continue;
            }
            let (length, class) = self.token(text, start, depth > 0, session)?;
            at = start + length;
            match Bracket::of(&text[start..at]).filter(|_| class.is_none()) {
                Some(Bracket::Open(_)) => depth += 1,
                Some(Bracket::Close(_)) => depth = depth.saturating_sub(1),
                None => {}
            }
            seed.lexemes
                .push(Lexeme::new(class.map_or(LexemeKind::Mark, |_| LexemeKind::Name), start..at));
            forms
                .push(class.map_or_else(|| Form::Literal(text[start..at].to_owned()), Form::Value));
        }
        Ok((seed, forms))
    }

    /// The length of the token at `start`, and its class unless it is a mark.
    fn token(
        &self,
        text: &str,
        start: usize,
        is_in_brackets: bool,
        session: &mut Session,
    ) -> Result<(usize, Option<ClassId>), Error> {
        let (rest, place) = (&text[start..], Place::new(text, start..start));
        let is_mark =
            |letter: char| letter.is_ascii_punctuation() && !"()[]{},\"'".contains(letter);
        let marks = rest.find(|letter| !is_mark(letter)).unwrap_or(rest.len());
        let is_apart = marks > 0 && rest[marks..].chars().next().is_none_or(char::is_whitespace);
        let is_first = text[start - column(text, start)..start].trim().is_empty();
        let is_ruler = column(text, start) == 0 && is_apart && marks > 1;
        for (unquoted, class) in self.texts.iter().filter(|_| !is_ruler) {
            if let Some(length) = unquoted.length(rest)
                && (unquoted.kind == TextKind::Item) == is_in_brackets
                && (is_first || matches!(unquoted.kind, TextKind::Phrase | TextKind::Item))
                && passes(place.around(unquoted.kind.witness()), session)?
            {
                return Ok((length, Some(*class)));
            }
        }
        for (quote, classes) in
            self.quotes.iter().filter(|(quote, _)| rest.starts_with(&quote.open))
        {
            if let Some(end) = quote.body_end(rest, quote.open.len()) {
                let class = classes[usize::from(rest[..end].contains('\n'))];
                return Ok((end + quote.close.len(), Some(class)));
            }
        }
        let is_label = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
        Ok(match rest.find(|letter| !is_label(letter)).unwrap_or(rest.len()) {
            _ if is_apart => (marks, None),
            0 => (rest.ceil_char_boundary(1), None),
            length => (length, Some(self.label)),
        })
    }

    /// The order of the tokens in `words`. It also adds those that no seed shows to `lexicon`.
    fn order(&self, words: &[Word], block_marks: &[String], lexicon: &mut Lexicon) -> TokenOrder {
        let mut intern = |form: Form| lexicon.intern(Token::plain(form));
        let strings = self.quotes.iter().flat_map(|(_, classes)| *classes).map(Form::Value);
        let marks = Bracket::PAIRS[1..].concat().into_iter().chain([',']);
        strings
            .chain(marks.map(|mark| Form::Literal(mark.into())))
            .for_each(|form| _ = intern(form));
        let mut order = TokenOrder {
            kinds: self
                .texts
                .iter()
                .map(|(text, class)| (intern(Form::Value(*class)), text.kind))
                .collect(),
            block_marks: block_marks
                .iter()
                .map(|mark| intern(Form::Literal(mark.clone())))
                .collect(),
            can_begin_indented: words.iter().any(|word| {
                word.first().is_some_and(|&first| lexicon.token(first).form == Form::Indent)
            }),
            line_terminator: self
                .comments
                .first()
                .map_or_else(String::new, |open| format!(" {open}")),
            ..TokenOrder::default()
        };
        for pair in words.iter().flat_map(|word| word.windows(2)) {
            if order.kinds.get(&pair[0]) == Some(&TextKind::Phrase)
                && !lexicon.token(pair[1]).form.is_layout()
            {
                order.stops.insert(pair[1]);
            }
        }
        let is_text = |mark: &str| {
            self.texts
                .iter()
                .any(|(text, _)| text.kind == TextKind::Phrase && text.length(mark).is_some())
        };
        let is_ruler =
            |&t: &_| matches!(&lexicon.token(t).form, Form::Literal(mark) if is_text(mark));
        order.rulers = words.iter().flatten().copied().filter(is_ruler).collect();
        order
    }
}

/// The marks that begin a line, and open a block at the column of what follows them on it.
fn bullets(seeds: &[Seed], session: &mut Session) -> Result<Vec<String>, Error> {
    let mut bullets = IndexSet::new();
    for at in occurrences(seeds).filter(|at| at.kind() == LexemeKind::Mark && at.text().len() == 1)
    {
        let (text, span) = (&at.seed.text, at.span());
        let Some(next) = at.neighbour(1).filter(|next| &text[next.gap()] == " ") else { continue };
        let below = line_starts(text).find(|&start| start > span.start);
        if line_starts(text).any(|start| start == span.start)
            && below.is_some_and(|below| column(text, below) == column(text, next.span().start))
            && !bullets.contains(at.text())
            && !passes(Place::new(text, next.gap()).around("  "), session)?
        {
            bullets.insert(at.text().to_owned());
        }
    }
    Ok(bullets.into_iter().collect())
}

/// Where the first letter of each line that is not blank is.
fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let lines = text.split_inclusive('\n').filter(|line| !line.trim().is_empty());
    lines.map(move |line| line.trim_start().as_ptr().addr() - text.as_ptr().addr())
}
