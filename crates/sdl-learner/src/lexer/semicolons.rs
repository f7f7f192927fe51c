//! Semicolons that the text may leave out: at a line break, at the end of a block, and at the end.
//!
//! Rules that had to allow for that would not know where a statement ends, and would take `return`
//! for a prefix operator. So the seeds get all their semicolons, a word that lacks one is
//! ill-formed, and the lexer of the finished grammar supplies them.

use cfg_core::Terminal;
use indexmap::IndexSet;

use super::ask::{answered, count_passing, each_passes, failing_items, passes};
use super::lexicon::Lexicon;
use super::seed::{LexemeKind, Occurrence, Place, Seed, is_word_letter, occurrences};
use super::spacing::{PLACES, gap, with_gap};
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// What the brace of a block follows in the usual languages.
const BLOCK_LEADS: [&str; 10] = [")", ";", "{", "}", "=>", "else", "do", "try", "catch", "finally"];

/// Statements in a row, the last of which must have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Block {
    Whole,
    /// Between braces, with the token before them.
    After(Option<Terminal>),
}

/// Whether a semicolon can replace the line breaks that are `needed`, and a line break can replace
/// semicolons that are.
pub(super) fn are_inserted(
    seeds: &[Seed],
    needed: &[Occurrence],
    session: &mut Session,
) -> Result<bool, Error> {
    let ends_line = |at: &Occurrence| at.neighbour(1).is_some_and(|next| gap(next).contains('\n'));
    let semicolons =
        occurrences(seeds).filter(|at| at.key() == (LexemeKind::Mark, ";")).filter(ends_line);
    let semicolons = semicolons.filter_map(|at| {
        Some(Place::new(&at.seed.text, at.span().start..at.neighbour(1)?.span().start))
    });
    let semicolons =
        answered(false, semicolons.take(2 * PLACES), |place| place.around(" "), session)?;
    let swapped = needed.iter().map(|&at| with_gap(at, ";"));
    let swapped = Vec::from_iter(swapped.chain(semicolons.iter().map(|place| place.around("\n"))));
    Ok(4 * count_passing(&swapped, session)? > 3 * swapped.len())
}

/// A short statement that can be repeated. It begins with a word, so it goes on no statement before
/// it, and passes only where that has ended.
pub(super) fn guard(seeds: &[Seed], session: &mut Session) -> Result<Option<String>, Error> {
    let lines = seeds.iter().flat_map(|seed| seed.text.split([';', '\n', '{', '}'])).map(str::trim);
    let mut lines = Vec::from_iter(lines.filter(|line| line.starts_with(is_word_letter)));
    lines.sort_by_key(|line| line.len());
    let lines = IndexSet::<&str>::from_iter(["zq"].into_iter().chain(lines));
    for guard in lines.into_iter().take(4 * PLACES).map(|line| format!(" {line};")) {
        if passes(guard.repeat(2), session)? {
            return Ok(Some(guard));
        }
    }
    Ok(None)
}

/// The text of `seed`, with each semicolon that it leaves out.
pub(super) fn written_out(
    seed: &Seed,
    guard: Option<&str>,
    session: &mut Session,
) -> Result<String, Error> {
    let breaks = Vec::from_iter(seed.occurrences().skip(1).filter(|&at| gap(at).contains('\n')));
    let joined = |some: &[Occurrence]| seed.edited(some.iter().map(|at| (at.gap(), " ")));
    let mut ends =
        Vec::from_iter(failing_items(&breaks, joined, session)?.iter().map(|at| at.gap().start));

    let is_last = |at: &Occurrence| at.neighbour(1).is_none_or(|next| next.text() == "}");
    for at in seed.occurrences().filter(is_last).filter(|at| !["{", ";"].contains(&at.text())) {
        let Some(guard) = guard else { break };
        let place = Place::new(&seed.text, at.span().end..at.span().end);
        let texts = [place.around([";", guard].concat()), place.around(guard)];
        // After a word, the guard could be the rest of the statement, as after `return`.
        if let [true, has_ended] = each_passes(texts, session)?[..]
            && (!has_ended || at.text() != "}")
        {
            ends.push(at.span().end);
        }
    }
    ends.sort_unstable();
    let text = seed.edited(ends.into_iter().map(|end| (end..end, ";")));
    Ok(if passes(&text, session)? { text } else { seed.text.clone() })
}

impl Lexicon {
    /// Finds the blocks whose statements have ended in all of `seeds`.
    pub(super) fn find_blocks(
        &mut self,
        seeds: &[Word],
        session: &mut Session,
    ) -> Result<(), Error> {
        let leads = (0..self.tokens.len() as Terminal).map(Some).chain([None]);
        let mut blocks = Vec::from_iter(leads.map(Block::After).chain([Block::Whole]));
        // If some braces hold something else, an unseen place is as likely to be of that kind.
        if !self.try_blocks(blocks.clone(), seeds, session)? {
            let ends = seeds.iter().flat_map(|word| {
                let ends = self.block_ends(word).into_iter();
                ends.filter(|&(_, last)| self.is_literal(word[last], ";")).map(|(block, _)| block)
            });
            let shown = IndexSet::<Block>::from_iter(ends);
            blocks.retain(|block| match *block {
                Block::After(Some(lead)) if !shown.contains(block) => {
                    BLOCK_LEADS.iter().any(|usual| self.is_literal(lead, usual))
                }
                _ => true,
            });
            for block in std::mem::take(&mut blocks) {
                blocks.extend(self.try_blocks(vec![block], seeds, session)?.then_some(block));
            }
        }
        self.blocks = blocks;
        Ok(())
    }

    /// Whether `seeds` still pass once these are the `blocks`.
    fn try_blocks(
        &mut self,
        blocks: Vec<Block>,
        seeds: &[Word],
        session: &mut Session,
    ) -> Result<bool, Error> {
        self.blocks = blocks;
        let texts: Option<Vec<Word>> = seeds.iter().map(|word| self.spell(word)).collect();
        texts.map_or(Ok(false), |texts| Ok(!session.ask_all(&texts)?.contains(&false)))
    }

    /// The tokens of `word` after which the [`guard`] must pass. It is `None` if a block ends with
    /// neither a semicolon nor a brace.
    pub(super) fn guarded(&self, word: &[Terminal]) -> Option<Vec<usize>> {
        let ends = if self.blocks.is_empty() { Vec::new() } else { self.block_ends(word) };
        let open = ends.into_iter().filter(|(block, last)| {
            self.blocks.contains(block) && !self.is_literal(word[*last], ";")
        });
        open.map(|(_, last)| self.is_literal(word[last], "}").then_some(last)).collect()
    }

    /// What in `word` may be a block and is not empty, with the index of its last token.
    fn block_ends(&self, word: &[Terminal]) -> Vec<(Block, usize)> {
        let (mut open, mut ends) = (Vec::new(), Vec::new());
        for (at, &terminal) in word.iter().enumerate() {
            if self.is_literal(terminal, "{") {
                open.push(at);
            } else if self.is_literal(terminal, "}")
                && let Some(start) = open.pop().filter(|start| start + 1 < at)
            {
                let lead = word[..start].last().map(|&lead| self.unfixed(lead));
                ends.push((Block::After(lead), at - 1));
            }
        }
        ends.extend(word.len().checked_sub(1).map(|last| (Block::Whole, last)));
        ends
    }
}
