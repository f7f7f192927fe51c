//! Finding comments, strings and free text: the regions of a seed in which junk passes.
//!
//! Each seed is scanned from the left. Junk is put after a mark, and if the oracle does not mind,
//! that mark opens a region. The region closes at the first place after which junk fails again.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::ask::{all_pass, count_passing, each_passes, passes};
use super::guesses::{BLOCK_COMMENTS, LINE_COMMENTS, QUOTES, STRING_PREFIXES};
use super::regex;
use super::region::{Region, Role};
use super::seed::{
    Kind, Lexeme, Occurrence, Place, Seed, distinct_by, is_word_letter, mirror, occurrences,
};
use crate::error::Error;
use crate::session::Session;

/// Text that no code takes. The second is for regions that mind round brackets, and the third for
/// those that hold a single letter.
pub(super) const JUNK: [&str; 3] = [")),;(", "]],;", ")"];

/// The longest opening delimiter that is looked for: that of `<![CDATA[`.
const LONGEST_OPENER: usize = 9;
const LONGEST_CLOSER: usize = 3;
/// How many runs of marks after an opener are tried as its closer.
const CLOSER_CANDIDATES: usize = 40;
/// How many mirror images of it are tried before those. The first may be in a class, as in `/[/]/`.
const MIRRORS: usize = 4;

/// In how many words of code junk is tried.
const WORDS: usize = 12;

/// How often the same question must get the same answer, in different places, to be dropped.
const CONVICTION: u32 = 3;

/// The regions of a language.
#[derive(Clone, Debug, Default)]
pub(super) struct Regions {
    pub(super) all: Vec<Region>,
    pub(super) starts_in_text: bool,
    /// What makes a comment of the first line and of no other, as `#` does in a Lua script.
    pub(super) shebang: Option<&'static str>,
    /// The marks that free text follows, each with the seed that showed it.
    text_openers: IndexMap<String, String>,
    /// How often junk passed and failed after some marks, by those marks and the letter before.
    tallies: FxHashMap<(String, char), [u32; 2]>,
}

impl Regions {
    /// Finds the regions of `texts`, and cuts the rest into words, numbers and single marks.
    pub(super) fn survey(
        texts: &[String],
        session: &mut Session,
    ) -> Result<(Self, Vec<Seed>), Error> {
        let mut texts = Vec::from_iter(texts.iter().map(String::as_str));
        loop {
            let mut regions = Self::default();
            let opening = |text: &&str| [JUNK[0], text].concat();
            if all_pass(texts.iter().take(CONVICTION as usize).map(opening), session)? {
                regions.starts_in_text = true;
                regions.add_text(Place::new(texts[0], 0..0), JUNK[0]);
            }
            regions.guess_comments(&texts, session)?;
            for text in &mut texts {
                if regions.shebang.is_some_and(|open| text.starts_with(open)) {
                    *text = &text[text.find('\n').unwrap_or(text.len())..];
                }
            }
            let seeds = regions.scan_all(&texts, session)?;
            match regions.misread(&seeds, session)? {
                Some(odd) if texts.iter().any(|&text| text != odd) => {
                    texts.retain(|&text| text != odd);
                }
                _ => return Ok((regions, seeds)),
            }
        }
    }

    /// A seed that showed free text after some mark, where most other seeds have none. It has a
    /// string whose end was missed, and is better lost than believed.
    fn misread(&self, seeds: &[Seed], session: &mut Session) -> Result<Option<&str>, Error> {
        let Some(index) = self.text() else { return Ok(None) };
        for (open, origin) in &self.text_openers {
            let follows = |at: &Occurrence| {
                at.kind() == Kind::Region(index) && at.seed.text[..at.span().start].ends_with(open)
            };
            let places = seeds.iter().filter_map(|seed| seed.occurrences().find(follows));
            let junked = places.take(WORDS).map(|at| {
                Place::new(&at.seed.text, at.span().start..at.span().start)
                    .around(self.all[index].junk)
            });
            let junked = Vec::from_iter(junked);
            // It passes in the seed that showed it.
            if 4 * count_passing(&junked, session)? < junked.len() + 3 {
                return Ok(Some(origin));
            }
        }
        Ok(None)
    }

    /// Scans until no region is new, since what a later text shows can change how an earlier reads.
    pub(super) fn scan_all(
        &mut self,
        texts: &[impl AsRef<str>],
        session: &mut Session,
    ) -> Result<Vec<Seed>, Error> {
        loop {
            let known = (self.all.len(), self.text_openers.len());
            self.all.iter_mut().for_each(|region| region.bodies.clear());
            let seeds = texts.iter().map(|text| self.scan(text.as_ref(), session));
            let seeds = seeds.collect::<Result<Vec<_>, _>>()?;
            let is_settled = known == (self.all.len(), self.text_openers.len());
            if is_settled && !self.demote_comments(&seeds, session)? {
                return Ok(seeds);
            }
        }
    }

    /// Whether junk passes inside most words of what should be code, as in a regular expression.
    pub(super) fn is_mostly_text(seeds: &[Seed], session: &mut Session) -> Result<bool, Error> {
        let words = occurrences(seeds).filter(|at| at.kind() == Kind::Name);
        let words = Vec::from_iter(distinct_by(words, |at| at.surroundings()).take(WORDS));
        let junked =
            words.iter().map(|at| at.place().around([at.text(), JUNK[1], at.text()].concat()));
        Ok(2 * count_passing(junked, session)? > words.len())
    }

    /// The number of the one region of free text.
    pub(super) fn text(&self) -> Option<usize> {
        self.all.iter().position(|region| region.role == Role::Text)
    }

    /// The number of the region that `open` opens.
    pub(super) fn find(&self, open: &str) -> Option<usize> {
        self.all.iter().position(|region| region.open == open)
    }

    fn scan(&mut self, text: &str, session: &mut Session) -> Result<Seed, Error> {
        let (mut seed, mut at, mut is_text) = (Seed::default(), 0, self.starts_in_text);
        // Junk inside the marks that end free text only makes more text of them.
        let mut stop_end = 0;
        while let Some(letter) = text[at..].chars().next() {
            let follows_text = seed.lexemes.last().is_some_and(|last| {
                Some(last.kind) == self.text().map(Kind::Region) && last.span.end == seed.text.len()
            });
            let (kind, end) =
                if let Some(index) = self.text().filter(|_| std::mem::take(&mut is_text)) {
                    let stop = self.text_end(index, text, at, session)?;
                    let end = stop.start;
                    stop_end =
                        if text[stop.clone()].contains(char::is_whitespace) { 0 } else { stop.end };
                    self.all[index].bodies.push(text[at..end].to_owned());
                    (Some(Kind::Region(index)), end)
                } else if letter.is_whitespace() {
                    is_text = letter == '\n' && follows_text && self.starts_in_text;
                    (None, at + letter.len_utf8())
                } else if let Some((index, end)) = self.region_at(text, at, session)? {
                    let region = &mut self.all[index];
                    let body = &text[at + region.open.len()..end];
                    region.bodies.extend((region.role != Role::Comment).then(|| body.to_owned()));
                    let end = if region.close == "\n" { end } else { end + region.close.len() };
                    let flags = text[end..].split(|l| !region.flags.contains(&l)).next();
                    let end = end + flags.map_or(0, str::len);
                    region.shown_flags.extend(flags.filter(|f| !f.is_empty()).map(str::to_owned));
                    is_text = follows_text;
                    if region.role == Role::Comment {
                        seed.text.push(' ');
                        at = end;
                        continue;
                    }
                    (Some(Kind::Region(index)), end)
                } else if is_word_letter(letter) {
                    let length = text[at..].find(|letter| !is_word_letter(letter));
                    let kind = if letter.is_ascii_digit() { Kind::Number } else { Kind::Name };
                    (Some(kind), length.map_or(text.len(), |length| at + length))
                } else {
                    let end = stop_end.max(at + letter.len_utf8());
                    is_text = self.text_openers.keys().any(|open| text[..end].ends_with(open));
                    if !is_text && end > stop_end && self.discover(text, at, end, session)? {
                        return self.scan(text, session);
                    }
                    (Some(Kind::Mark), end)
                };
            let start = seed.text.len();
            seed.text.push_str(&text[at..end]);
            seed.lexemes.extend(kind.map(|kind| Lexeme::new(kind, start..seed.text.len())));
            at = end;
        }
        if let Some(index) = self.text().filter(|_| is_text) {
            seed.lexemes.push(Lexeme::new(Kind::Region(index), seed.text.len()..seed.text.len()));
        }
        Ok(seed)
    }

    /// The known region that opens at `at`, and the end of its body. Its opener may also be an
    /// operator, as `/` and `<` can be, so junk must pass in it.
    fn region_at(
        &mut self,
        text: &str,
        at: usize,
        session: &mut Session,
    ) -> Result<Option<(usize, usize)>, Error> {
        let opens =
            |region: &Region| region.role != Role::Text && text[at..].starts_with(&region.open);
        let mut candidates = Vec::from_iter((0..self.all.len()).filter(|&i| opens(&self.all[i])));
        candidates.sort_by_key(|&index| std::cmp::Reverse(self.all[index].open.len()));
        for index in candidates {
            let region = &self.all[index];
            let start = at + region.open.len();
            let Some(end) = region.body_end(text, start) else { continue };
            let probe = [Place::new(text, start..end).around(region.junk)];
            if self.junk_passes(text, at, start, &probe, session)?.is_some() {
                return Ok(Some((index, end)));
            }
        }
        Ok(None)
    }

    /// Which of `probes` passes, for the marks `text[start..end]`. Once they have always done the
    /// same after the same kind of letter, the oracle is asked no more.
    fn junk_passes(
        &mut self,
        text: &str,
        start: usize,
        end: usize,
        probes: &[String],
        session: &mut Session,
    ) -> Result<Option<usize>, Error> {
        let before = text[..start].trim_end().chars().next_back().unwrap_or(' ');
        let before = if is_word_letter(before) { 'a' } else { before };
        // A known region has one probe and a new mark several, and their tallies are kept apart.
        let marks = format!("{}{}", probes.len().min(2), &text[start..end]);
        let tally = self.tallies.entry((marks, before)).or_default();
        let passing = match *tally {
            [failed, 0] if failed >= CONVICTION => None,
            [0, passed] if passed >= CONVICTION && probes.len() == 1 => Some(0),
            _ => each_passes(probes, session)?.iter().position(|&passes| passes),
        };
        tally[usize::from(passing.is_some())] += 1;
        Ok(passing)
    }

    /// Where the marks are that end the free text that begins at `start`: the first that fail in it.
    fn text_end(
        &self,
        index: usize,
        text: &str,
        start: usize,
        session: &mut Session,
    ) -> Result<Range<usize>, Error> {
        let frame = self.all[index].frame.narrow("z", "z");
        for (at, letter) in text[start..].char_indices().map(|(at, letter)| (start + at, letter)) {
            let marks = text[at..].chars().take_while(|&letter| !is_word_letter(letter)).take(2);
            let mut run = String::new();
            for mark in marks.filter(|_| letter != ' ') {
                run.push(mark);
                // A pair counts only if it is not its second mark alone that fails.
                if !passes(frame.around(&run), session)?
                    && (run.len() == 1 || passes(frame.around(mark.to_string()), session)?)
                {
                    return Ok(at..at + run.len());
                }
            }
        }
        Ok(text.len()..text.len())
    }

    /// Whether the mark `text[start..end]` ends the opener of a new region, which is then added.
    fn discover(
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
        let Some(junk) = self.junk_passes(text, start, end, &probes, session)? else {
            return Ok(false);
        };
        let junk = JUNK[if junk < 2 { junk } else { junk - 2 }];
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

        let closer = if is_closing { None } else { closer(text, open, end, junk, session)? };
        let commented = |close: &str| [open, junk, close, text].concat();
        match closer {
            Some((close, at))
                if close != "\n"
                    || (!self.starts_in_text && passes(commented(&close), session)?) =>
            {
                let is_comment =
                    !is_quote && !self.starts_in_text && passes(commented(&close), session)?;
                let role = if is_comment { Role::Comment } else { Role::Quote };
                let place = Place::new(text, start..text.len().min(at + close.len()));
                self.add(role, open, &close, &place, junk, session)?;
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

    fn add_text(&mut self, frame: Place, junk: &'static str) {
        if self.text().is_none() {
            self.all.push(Region::new(Role::Text, "", "", frame, junk));
        }
    }

    pub(super) fn add(
        &mut self,
        role: Role,
        open: &str,
        close: &str,
        place: &Place,
        junk: &'static str,
        session: &mut Session,
    ) -> Result<(), Error> {
        self.all.push(Region::learn(role, open, close, place, junk, session)?);
        Ok(())
    }

    /// Tries the usual comments before the first seeds.
    fn guess_comments(&mut self, texts: &[&str], session: &mut Session) -> Result<(), Error> {
        let lines = LINE_COMMENTS.iter().map(|&open| (open, "\n")).filter(|_| !self.starts_in_text);
        let role = if self.starts_in_text { Role::Quote } else { Role::Comment };
        for (open, close) in Vec::from_iter(BLOCK_COMMENTS.iter().copied().chain(lines)) {
            // A line break inside tells a block comment from a line comment that begins like it.
            let junk = JUNK[usize::from(close.contains(')'))];
            let body = if close == "\n" { junk.to_owned() } else { [junk; 2].join("\n") };
            let before = |text: &&str| [open, &body, close, text].concat();
            if all_pass(texts.iter().take(CONVICTION as usize).map(before), session)?
                && !passes([open, &body, texts[0]].concat() + "\n" + junk, session)?
            {
                if close == "\n"
                    && !passes([open, junk, close, &before(&texts[0])].concat(), session)?
                {
                    self.shebang = Some(open);
                } else {
                    self.add(role, open, close, &Place::new(texts[0], 0..0), junk, session)?;
                }
            }
        }
        Ok(())
    }

    /// Tries the usual quotes where a string stands.
    pub(super) fn guess_quotes(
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
                    self.add(Role::Quote, open, close, place, junk, session)?;
                    break;
                }
            }
        }
        Ok(())
    }

    /// Tries a regular expression between slashes where a string stands.
    pub(super) fn guess_regex(&mut self, session: &mut Session) -> Result<(), Error> {
        let string = self.all.iter().find(|region| region.role == Role::Quote);
        if let Some(place) = string.filter(|_| self.find("/").is_none()).map(Region::place)
            && passes(place.narrow("/", "/").around(JUNK[1]), session)?
            && regex::fits(&place.narrow("/", "/"), session)?
        {
            self.add(Role::Quote, "/", "/", &place, JUNK[1], session)?;
        }
        Ok(())
    }

    /// Tries the usual prefixes before each plain quote.
    pub(super) fn guess_prefixes(&mut self, session: &mut Session) -> Result<(), Error> {
        let is_plain = |region: &&Region| {
            let is_usual = region.open.len() == 1 || !region.bodies.is_empty();
            region.role == Role::Quote
                && is_usual
                && QUOTES.iter().any(|(open, _)| *open == region.open)
        };
        for plain in Vec::from_iter(self.all.iter().filter(is_plain).cloned()) {
            for prefix in STRING_PREFIXES.split_whitespace() {
                let place = plain.place();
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

    /// Makes a token of any block comment that cannot stand inside code, as XML's cannot, and
    /// says whether there was one.
    fn demote_comments(&mut self, seeds: &[Seed], session: &mut Session) -> Result<bool, Error> {
        let text = self.text().map(Kind::Region);
        let is_in_code =
            |kinds: [Option<Kind>; 2]| kinds.iter().all(|&kind| kind.is_some() && kind != text);
        let gaps = occurrences(seeds).filter(|at| {
            &at.seed.text[at.gap()] == " "
                && is_in_code([at.neighbour(-1).map(|o| o.kind()), Some(at.kind())])
        });
        let gaps = Vec::from_iter(
            gaps.take(CONVICTION as usize).map(|at| Place::new(&at.seed.text, at.gap())),
        );
        let mut has_demoted = false;
        for region in self.all.iter_mut().filter(|r| r.role == Role::Comment && r.close != "\n") {
            let comment = [" ", &region.open, region.junk, &region.close, " "].concat();
            if !all_pass(gaps.iter().map(|gap| gap.around(&comment)), session)? {
                (region.role, has_demoted) = (Role::Quote, true);
            }
        }
        Ok(has_demoted)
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
