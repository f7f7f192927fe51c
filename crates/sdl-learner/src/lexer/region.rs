//! One kind of comment, string or free text: its delimiters, and where a body of it ends.

use indexmap::IndexSet;

use super::ask::{each_passes, passes};
use super::interpolation::Delimiters;
use super::regex;
use super::seed::Place;
use crate::error::Error;
use crate::session::Session;

index_vec::define_index_type! {
    /// A region, numbered in the order in which they were found.
    pub(super) struct RegionId = u32;
}

/// What a region is to the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RegionKind {
    /// It can stand between any two tokens.
    Comment,
    /// It is one token, with its delimiters.
    Quote,
    /// It stands between tokens of the code, as in a template, and has no delimiters of its own.
    Text,
}

/// One kind of comment, string or free text.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub(super) kind: RegionKind,
    pub(super) open: String,
    /// How much of `open` is a prefix, which makes another kind of string of a plain quote.
    pub(super) prefix: usize,
    /// A line comment closes with a line break, which is not part of it.
    pub(super) close: String,
    /// A place for its body.
    pub(super) frame: Place,
    /// The junk that passes in it.
    pub(super) junk: &'static str,
    /// The bodies that the seeds show.
    pub(super) bodies: Vec<String>,
    /// Whether a backslash keeps its closer from closing it.
    has_escapes: bool,
    /// Whether doubling its closer does.
    has_doubling: bool,
    /// Whether square brackets do, as in a regular expression.
    pub(super) has_classes: bool,
    /// The delimiters of code in it that can hold the region again.
    pub(super) reentry: Option<Delimiters>,
    /// The letters that can follow the closer of a regular expression, and their runs in the seeds.
    pub(super) flags: Vec<char>,
    pub(super) shown_flags: IndexSet<String>,
}

impl Region {
    pub(super) fn new(
        kind: RegionKind,
        open: &str,
        close: &str,
        frame: Place,
        junk: &'static str,
    ) -> Self {
        Self {
            kind,
            open: open.to_owned(),
            prefix: 0,
            close: close.to_owned(),
            frame,
            junk,
            bodies: Vec::new(),
            has_escapes: false,
            has_doubling: false,
            has_classes: false,
            reentry: None,
            flags: Vec::new(),
            shown_flags: IndexSet::new(),
        }
    }

    /// The region that can stand in `place`, with what keeps its closer from closing it.
    pub(super) fn learn(
        kind: RegionKind,
        open: &str,
        close: &str,
        place: &Place,
        junk: &'static str,
        session: &mut Session,
    ) -> Result<Self, Error> {
        let mut region = Self::new(kind, open, close, place.narrow(open, close), junk);
        if kind == RegionKind::Quote {
            let frame = &region.frame;
            let bodies = [format!("\\{close}"), close.repeat(2), format!("{close} {close}")];
            let answers = each_passes(bodies.map(|body| frame.around(body)), session)?;
            (region.has_escapes, region.has_doubling) = (answers[0], answers[1] && !answers[2]);
            region.reentry = Delimiters::reentrant(frame, &[open, "z", close].concat(), session)?;
            if regex::fits(frame, session)? {
                region.has_classes = passes(frame.around(format!("[{close}]")), session)?;
                let rest = place.right.trim_start_matches(|l: char| l.is_ascii_lowercase());
                region.frame.right = [close, rest].concat();
                region.flags = regex::flags(&region, session)?;
            }
        }
        Ok(region)
    }

    /// The same region with `prefix` before it, in `place`.
    pub(super) fn with_prefix(&self, prefix: &str, place: &Place) -> Self {
        let open = [prefix, &self.open].concat();
        let frame = place.narrow(&open, &self.close);
        Self { open, prefix: prefix.len(), frame, bodies: Vec::new(), ..self.clone() }
    }

    /// The closer, if it is a single letter.
    pub(super) fn closing_letter(&self) -> Option<char> {
        self.close.chars().next().filter(|_| self.close.len() == 1)
    }

    /// A place for the region with its delimiters.
    pub(super) fn place(&self) -> Place {
        let Place { left, right } = &self.frame;
        let left = left[..left.len() - self.open.len()].to_owned();
        Place { left, right: right.strip_prefix(&self.close).unwrap_or(right).to_owned() }
    }

    /// Where the body that begins at `start` ends.
    pub(super) fn body_end(&self, text: &str, start: usize) -> Option<usize> {
        let (mut at, mut is_in_class) = (start, false);
        while let Some(letter) = text[at..].chars().next() {
            is_in_class = self.has_classes && letter != ']' && (is_in_class || letter == '[');
            if let Some(code) = self.reentry.filter(|code| text[at..].starts_with(code.open)) {
                // A doubled opener stands for itself.
                if text[at + code.open.len()..].starts_with(code.open) {
                    at += 2 * code.open.len();
                    continue;
                }
                at = self.code_end(code, text, at + code.open.len())?;
                continue;
            }
            match text[at..].strip_prefix(&self.close).filter(|_| !is_in_class) {
                Some(rest) if self.has_doubling && rest.starts_with(&self.close) => {
                    at += 2 * self.close.len();
                }
                Some(_) => return Some(at),
                None if letter == '\r' && self.close == "\n" => return Some(at),
                None if self.has_escapes && letter == '\\' => {
                    at += 1 + text[at + 1..].chars().next().map_or(0, char::len_utf8);
                }
                None => at += letter.len_utf8(),
            }
        }
        (self.close == "\n").then_some(at)
    }

    /// Where the body goes on after the code that begins at `start`.
    fn code_end(&self, code: Delimiters, text: &str, start: usize) -> Option<usize> {
        let (opening, quote) = (&code.open[code.open.len() - 1..], &self.open[self.prefix..]);
        let (mut at, mut depth) = (start, 1);
        while depth > 0 {
            let rest = &text[at..];
            if rest.starts_with(quote) {
                at = self.body_end(text, at + quote.len())? + self.close.len();
            } else {
                depth += i32::from(rest.starts_with(opening));
                depth -= i32::from(rest.starts_with(code.close));
                at += rest.chars().next()?.len_utf8();
            }
        }
        Some(at)
    }
}
