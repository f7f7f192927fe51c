//! Finding the delimiters of a region that a seed shows.
//!
//! Once junk passes after a mark, the opener is extended to the left for as long as a space inside
//! it breaks it. The closer is the first run of marks after which junk fails again, and the mirror
//! image of the opener is tried first. A mark without a closer begins free text.

use super::{JUNK, Regions};
use crate::error::Error;
use crate::lexer::ask::{each_passes, passes};
use crate::lexer::guesses::QUOTES;
use crate::lexer::region::{Region, RegionKind};
use crate::lexer::seed::{Place, is_word_letter, mirror};
use crate::session::Session;

/// The longest opening delimiter that is looked for: that of `<![CDATA[`.
const LONGEST_OPENER: usize = 9;
const LONGEST_CLOSER: usize = 3;
/// How many runs of marks after an opener are tried as its closer.
const CLOSER_CANDIDATES: usize = 40;
/// How many mirror images of it are tried before those. The first may be in a class, as in `/[/]/`.
const MIRRORS: usize = 4;

impl Regions {
    /// Whether the mark `text[start..end]` ends the opener of a new region, which is then added.
    pub(super) fn discover(
        &mut self,
        text: &str,
        mut start: usize,
        end: usize,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let (mark, inside) = (&text[start..end], Place::new(text, end..end));
        let is_quote = QUOTES.iter().any(|&(open, _)| open == mark);
        let mut probes = Vec::from_iter(JUNK[..2].iter().map(|junk| inside.around(junk)));
        // What the body holds already may be what fails after junk.
        if let Some(length) = text[end..].find(&mirror(mark)).filter(|_| is_quote || mark == "<") {
            probes.extend(JUNK.map(|junk| Place::new(text, end..end + length).around(junk)));
        }
        let Some(probe) = self.junk_passes(text, start, end, &probes, session)? else {
            return Ok(false);
        };
        let junk = JUNK[if probe < 2 { probe } else { probe - 2 }];
        let is_closing = mark.ends_with([')', ']', '}', '>']);
        while let Some(before) = text[..start].chars().next_back() {
            let is_in_word = is_word_letter(before) && text[start..].starts_with(is_word_letter);
            let is_apart = before.is_whitespace()
                || (is_word_letter(before) && (is_quote || is_closing || mark == ";"));
            let spaced = [&text[..start], " ", &text[start..end], junk, &text[end..]].concat();
            if is_quote
                || mark == "<"
                || is_apart
                || end - start >= LONGEST_OPENER
                || (!is_in_word && passes(spaced, session)?)
            {
                break;
            }
            start -= before.len_utf8();
        }
        let open = &text[start..end];
        if self.find(open).is_some() {
            return Ok(false);
        }
        // A parser may skip a first line that begins like `#!`, and yet read this one as code.
        if start == 0 && !self.starts_in_text && !is_quote {
            let lower = [text, &probes[probe]].map(|text| format!("\n{text}"));
            if each_passes(lower, session)? == [true, false] {
                return Ok(false);
            }
        }

        let closer = if is_closing { None } else { closer(text, open, end, junk, session)? };
        let commented = |close: &str| [open, junk, close, text].concat();
        match closer {
            Some((close, at))
                if close != "\n"
                    || (!self.starts_in_text && passes(commented(&close), session)?) =>
            {
                let is_comment =
                    !is_quote && !self.starts_in_text && passes(commented(&close), session)?;
                let kind = if is_comment { RegionKind::Comment } else { RegionKind::Quote };
                let mut place = Place::new(text, start..text.len().min(at + close.len()));
                // The first string may have a prefix, as `r"a"` has, which makes it another kind.
                let bare = Place {
                    left: place.left.trim_end_matches(is_word_letter).to_owned(),
                    right: place.right.clone(),
                };
                let string = [open, junk, &close].concat();
                if is_quote
                    && bare != place
                    && !passes(place.around(format!(" {string}")), session)?
                    && passes(bare.around(&string), session)?
                {
                    place = bare;
                }
                self.all.push(Region::learn(kind, open, &close, &place, junk, session)?);
                if is_quote {
                    self.guess_quotes(&place, session)?;
                }
            }
            _ => {
                self.text_openers.insert(open.to_owned(), text.to_owned());
                self.add_text(inside, junk);
            }
        }
        Ok(true)
    }
}

/// What closes the region whose body begins at `start`, and where.
fn closer(
    text: &str,
    open: &str,
    start: usize,
    junk: &str,
    session: &mut Session,
) -> Result<Option<(String, usize)>, Error> {
    let unescaped = |&(at, _): &(usize, &str)| {
        text[start..start + at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0
    };
    let mirrored = mirror(open);
    let likely = text[start..].match_indices(&mirrored).filter(unescaped).take(MIRRORS);
    let line_end = (text[start..].find('\n').unwrap_or(text.len() - start), "\n");
    let is_mark = |letter: char| letter.is_ascii_punctuation();
    let ends = text[start..].match_indices(is_mark).map(|(at, _)| at + 1).take(CLOSER_CANDIDATES);
    let others = ends.flat_map(|end| {
        let starts = (end.saturating_sub(LONGEST_CLOSER)..end).rev();
        let runs = starts.filter_map(move |at| Some((at, text[start..].get(at..end)?)));
        runs.filter(move |(_, run)| run.chars().all(is_mark))
    });
    for (at, close) in likely.chain([line_end]).chain(others) {
        let (at, before) = (start + at, &text[..start]);
        let after = text.get(at + close.len()..).unwrap_or_default();
        if !passes([before, junk, close, junk, after].concat(), session)?
            && passes([before, junk, &text[at..]].concat(), session)?
        {
            return Ok(Some((close.to_owned(), at)));
        }
    }
    Ok(None)
}
