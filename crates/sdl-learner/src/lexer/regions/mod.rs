//! Finding comments, strings and free text: the regions of a seed in which junk passes.
//!
//! *Junk* is text that no code takes, such as unbalanced brackets. Each seed is scanned from the
//! left. Junk is put after a mark, and if the oracle does not mind, that mark opens a region, whose
//! delimiters are then [discovered](discover). The usual ones are also [guessed](guess).

mod discover;
mod guess;

use std::ops::Range;

use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::ask::{all_pass, count_passing, each_passes, passes};

use super::region::{Region, RegionId, RegionKind};
use super::seed::{
    Lexeme, LexemeKind, Occurrence, Place, Seed, distinct_by, is_word_letter, occurrences,
};
use crate::error::Error;
use crate::session::Session;

/// Text that no code takes. The second is for regions that mind round brackets, and the third for
/// those that hold a single letter.
pub(super) const JUNK: [&str; 3] = [")),;(", "]],;", ")"];

/// In how many words of code junk is tried.
const WORDS: usize = 12;

/// In how many places a question must get the same answer, for that to be taken as holding
/// everywhere.
const AGREEING_ANSWERS: usize = 3;

/// The regions of a language.
#[derive(Clone, Debug, Default)]
pub(super) struct Regions {
    pub(super) all: IndexVec<RegionId, Region>,
    pub(super) starts_in_text: bool,
    /// What makes a comment of the first line and of no other, as `#` does in a Lua script.
    pub(super) shebang: Option<&'static str>,
    /// The marks that free text follows, each with the seed that showed it.
    text_openers: IndexMap<String, String>,
    /// How often junk failed and passed after some marks, by those marks and the letter before.
    tallies: FxHashMap<(String, char), [usize; 2]>,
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
            if all_pass(texts.iter().take(AGREEING_ANSWERS).map(opening), session)? {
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
                at.kind() == LexemeKind::Region(index)
                    && at.seed.text[..at.span().start].ends_with(open)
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
        let words = occurrences(seeds).filter(|at| at.kind() == LexemeKind::Name);
        let words = Vec::from_iter(distinct_by(words, |at| at.surroundings()).take(WORDS));
        let junked =
            words.iter().map(|at| at.place().around([at.text(), JUNK[1], at.text()].concat()));
        Ok(2 * count_passing(junked, session)? > words.len())
    }

    /// The one region of free text.
    pub(super) fn text(&self) -> Option<RegionId> {
        self.all.position(|region| region.kind == RegionKind::Text)
    }

    /// The region that `open` opens.
    pub(super) fn find(&self, open: &str) -> Option<RegionId> {
        self.all.position(|region| region.open == open)
    }

    /// Cuts `text` into lexemes, and leaves out its comments. It starts again whenever it finds a
    /// new region.
    fn scan(&mut self, text: &str, session: &mut Session) -> Result<Seed, Error> {
        let (mut seed, mut at, mut is_text) = (Seed::default(), 0, self.starts_in_text);
        // Junk inside the marks that end free text only makes more text of them.
        let mut stop_end = 0;
        while let Some(letter) = text[at..].chars().next() {
            let follows_text = seed.lexemes.last().is_some_and(|last| {
                Some(last.kind) == self.text().map(LexemeKind::Region)
                    && last.span.end == seed.text.len()
            });
            let (kind, end) = if let Some(index) =
                self.text().filter(|_| std::mem::take(&mut is_text))
            {
                let stop = self.text_end(index, text, at, session)?;
                let end = stop.start;
                stop_end =
                    if text[stop.clone()].contains(char::is_whitespace) { 0 } else { stop.end };
                self.all[index].bodies.push(text[at..end].to_owned());
                (Some(LexemeKind::Region(index)), end)
            } else if letter.is_whitespace() {
                is_text = letter == '\n' && follows_text && self.starts_in_text;
                (None, at + letter.len_utf8())
            } else if let Some((index, end)) = self.region_at(text, at, session)? {
                let region = &mut self.all[index];
                let body = &text[at + region.open.len()..end];
                region.bodies.extend((region.kind != RegionKind::Comment).then(|| body.to_owned()));
                let end = if region.close == "\n" { end } else { end + region.close.len() };
                let flags = text[end..].split(|l| !region.flags.contains(&l)).next();
                let end = end + flags.map_or(0, str::len);
                region.shown_flags.extend(flags.filter(|f| !f.is_empty()).map(str::to_owned));
                is_text = follows_text;
                if region.kind == RegionKind::Comment {
                    seed.text.push(' ');
                    at = end;
                    continue;
                }
                (Some(LexemeKind::Region(index)), end)
            } else if is_word_letter(letter) {
                let length = text[at..].find(|letter| !is_word_letter(letter));
                let kind =
                    if letter.is_ascii_digit() { LexemeKind::Number } else { LexemeKind::Name };
                (Some(kind), length.map_or(text.len(), |length| at + length))
            } else {
                let end = stop_end.max(at + letter.len_utf8());
                is_text = self.text_openers.keys().any(|open| text[..end].ends_with(open));
                if !is_text && end > stop_end && self.discover(text, at, end, session)? {
                    return self.scan(text, session);
                }
                (Some(LexemeKind::Mark), end)
            };
            let start = seed.text.len();
            seed.text.push_str(&text[at..end]);
            seed.lexemes.extend(kind.map(|kind| Lexeme::new(kind, start..seed.text.len())));
            at = end;
        }
        if let Some(index) = self.text().filter(|_| is_text) {
            seed.lexemes
                .push(Lexeme::new(LexemeKind::Region(index), seed.text.len()..seed.text.len()));
        }
        debug_assert!(seed.lexemes.windows(2).all(|two| two[0].span.end <= two[1].span.start));
        Ok(seed)
    }

    /// The known region that opens at `at`, and the end of its body. Its opener may also be an
    /// operator, as `/` and `<` can be, so junk must pass in it.
    fn region_at(
        &mut self,
        text: &str,
        at: usize,
        session: &mut Session,
    ) -> Result<Option<(RegionId, usize)>, Error> {
        let opens = |region: &Region| {
            region.kind != RegionKind::Text && text[at..].starts_with(&region.open)
        };
        let mut candidates = Vec::from_iter(self.all.indices().filter(|&i| opens(&self.all[i])));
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
            [failed, 0] if failed >= AGREEING_ANSWERS => None,
            [0, passed] if passed >= AGREEING_ANSWERS && probes.len() == 1 => Some(0),
            _ => each_passes(probes, session)?.iter().position(|&passes| passes),
        };
        tally[usize::from(passing.is_some())] += 1;
        Ok(passing)
    }

    /// Where the marks are that end the free text that begins at `start`: the first that fail in
    /// it.
    fn text_end(
        &self,
        index: RegionId,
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

    fn add_text(&mut self, frame: Place, junk: &'static str) {
        if self.text().is_none() {
            self.all.push(Region::new(RegionKind::Text, "", "", frame, junk));
        }
    }

    /// Makes a token of any block comment that cannot stand inside code, as XML's cannot, and
    /// says whether there was one.
    fn demote_comments(&mut self, seeds: &[Seed], session: &mut Session) -> Result<bool, Error> {
        let text = self.text().map(LexemeKind::Region);
        let is_in_code = |kinds: [Option<LexemeKind>; 2]| {
            kinds.iter().all(|&kind| kind.is_some() && kind != text)
        };
        let gaps = occurrences(seeds).filter(|at| {
            &at.seed.text[at.gap()] == " "
                && is_in_code([at.neighbour(-1).map(|o| o.kind()), Some(at.kind())])
        });
        let gaps = Vec::from_iter(
            gaps.take(AGREEING_ANSWERS).map(|at| Place::new(&at.seed.text, at.gap())),
        );
        let mut has_demoted = false;
        for region in
            self.all.iter_mut().filter(|r| r.kind == RegionKind::Comment && r.close != "\n")
        {
            let comment = [" ", &region.open, region.junk, &region.close, " "].concat();
            if !all_pass(gaps.iter().map(|gap| gap.around(&comment)), session)? {
                (region.kind, has_demoted) = (RegionKind::Quote, true);
            }
        }
        Ok(has_demoted)
    }
}
