//! Trying the usual comments, quotes and prefixes, which no seed need show.

use super::{AGREEING_ANSWERS, JUNK, Regions};
use crate::error::Error;
use crate::lexer::ask::{all_pass, answered, passes};
use crate::lexer::guesses::{BLOCK_COMMENTS, LINE_COMMENTS, QUOTES, STRING_PREFIXES};
use crate::lexer::names::PLACES;
use crate::lexer::regex;
use crate::lexer::region::{Region, RegionKind};
use crate::lexer::seed::{
    LexemeKind, Occurrence, Place, Seed, distinct_by, is_word_letter, occurrences,
};
use crate::session::Session;

impl Regions {
    /// Tries the usual comments before the first seeds.
    pub(super) fn guess_comments(
        &mut self,
        texts: &[&str],
        session: &mut Session,
    ) -> Result<(), Error> {
        let lines = LINE_COMMENTS.iter().map(|&open| (open, "\n")).filter(|_| !self.starts_in_text);
        let kind = if self.starts_in_text { RegionKind::Quote } else { RegionKind::Comment };
        for (open, close) in Vec::from_iter(BLOCK_COMMENTS.iter().copied().chain(lines)) {
            // A line break inside tells a block comment from a line comment that begins like it.
            let junk = JUNK[usize::from(close.contains(')'))];
            let body = if close == "\n" { junk.to_owned() } else { [junk; 2].join("\n") };
            let before = |text: &&str| [open, &body, close, text].concat();
            if all_pass(texts.iter().take(AGREEING_ANSWERS).map(before), session)?
                && !passes([open, &body, texts[0]].concat() + "\n" + junk, session)?
            {
                if close == "\n"
                    && !passes([open, junk, close, &before(&texts[0])].concat(), session)?
                {
                    self.shebang = Some(open);
                } else {
                    self.all.push(Region::learn(
                        kind,
                        open,
                        close,
                        &Place::new(texts[0], 0..0),
                        junk,
                        session,
                    )?);
                }
            }
        }
        Ok(())
    }

    /// Tries the usual quotes where a string stands.
    pub(in crate::lexer) fn guess_quotes(
        &mut self,
        place: &Place,
        session: &mut Session,
    ) -> Result<(), Error> {
        for &(open, close) in QUOTES {
            let junks = if self.find(open).is_some() { &[][..] } else { &JUNK };
            for &junk in junks {
                // A part of the closer inside tells a long quote from several short ones.
                let body =
                    if close.len() > 1 { [junk, &close[..1], junk].concat() } else { junk.into() };
                if passes(place.around([open, &body, close].concat()), session)? {
                    self.all.push(Region::learn(
                        RegionKind::Quote,
                        open,
                        close,
                        place,
                        junk,
                        session,
                    )?);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Tries a regular expression between slashes where a string stands.
    pub(in crate::lexer) fn guess_regex(&mut self, session: &mut Session) -> Result<(), Error> {
        let string = self.all.iter().find(|region| region.kind == RegionKind::Quote);
        if let Some(place) = string.filter(|_| self.find("/").is_none()).map(Region::place)
            && passes(place.narrow("/", "/").around(JUNK[1]), session)?
            && regex::fits(&place.narrow("/", "/"), session)?
        {
            self.all.push(Region::learn(RegionKind::Quote, "/", "/", &place, JUNK[1], session)?);
        }
        Ok(())
    }

    /// Tries the usual prefixes before each plain quote.
    pub(in crate::lexer) fn guess_prefixes(
        &mut self,
        seeds: &[Seed],
        session: &mut Session,
    ) -> Result<(), Error> {
        let is_plain = |region: &&Region| {
            let is_usual = region.open.len() == 1 || !region.bodies.is_empty();
            region.kind == RegionKind::Quote
                && is_usual
                && QUOTES.iter().any(|(open, _)| *open == region.open)
        };
        for plain in Vec::from_iter(self.all.iter().filter(is_plain).cloned()) {
            // Where any word can stand before a string, a space shows nothing.
            let kind = self.find(&plain.open).map(LexemeKind::Region);
            let shown = occurrences(seeds).filter(|at| Some(at.kind()) == kind);
            let others = distinct_by(shown, |at| at.surroundings()).map(Occurrence::place);
            let places = [plain.place()].into_iter().chain(others.take(PLACES));
            let probe = [" , zj zj = ", &plain.open, "z", &plain.close].concat();
            let places = answered(false, places, |place| place.around(&probe), session)?;
            let places = places.iter().take(AGREEING_ANSWERS);
            for (place, prefix) in
                places.flat_map(|p| STRING_PREFIXES.split_whitespace().map(move |s| (p, s)))
            {
                let place =
                    place.narrow(if place.left.ends_with(is_word_letter) { " " } else { "" }, "");
                let region = plain.with_prefix(prefix, &place);
                let spelt = |space: &str| {
                    place.around([prefix, space, &plain.open, "z", &plain.close].concat())
                };
                if self.find(&region.open).is_none()
                    && passes(spelt(""), session)?
                    && !passes(spelt(" "), session)?
                {
                    self.all.push(region);
                }
            }
        }
        Ok(())
    }
}
