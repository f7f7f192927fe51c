//! One token as characters, with the gap before it, at some place in a text.

use std::collections::BTreeMap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::guards::{Guard, Guards};
use super::lexemes::{Boundary, Ending, Lexemes, ModeStackId, RuleSetId, Scan, ScanGoal};
use crate::builder::GrammarBuilder;
use crate::grammar::{Body, Grammar};
use crate::lexer::{Lexer, TokenKind};
use crate::notation::automaton::Automaton;
use crate::notation::loss::{Loss, Losses};
use crate::ranges::{RangeSet, Terminal};
use crate::run::LimitExceeded;

/// What a block is indented by, as in a sample.
const INDENT: &str = "  ";

/// All that a lexer remembers between tokens.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LexerState {
    pub(super) boundary: Boundary,
    /// How many indented blocks are open.
    pub(super) level: usize,
    pub(super) progress: TokenProgress,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum TokenProgress {
    /// The line has no token yet. Without a layout, this is so everywhere.
    LineStart,
    InLine,
    /// A bullet has opened a block, and one space comes next.
    AfterBullet,
    /// A last line without a break has been given its `NEWLINE`.
    LastLine,
    /// `EOF` has been read.
    Ended,
}

/// Where the guards of one [family](Lexemes::family) give way to their union.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Merging {
    None,
    /// After a token, however it is spelled.
    Spellings,
    /// Also after every part of a rule, whichever token it ends in.
    Exits,
}

type ScanQuery = (ScanGoal, RuleSetId, Boundary);

pub(super) struct TokenScans<'l> {
    pub(super) lexer: &'l Lexer,
    pub(super) merging: Merging,
    max_level: usize,
    lexemes: Lexemes<'l>,
    builder: GrammarBuilder,
    first: FxHashMap<ScanGoal, Rc<FixedBitSet>>,
    scans: FxHashMap<ScanQuery, Rc<Scan>>,
    selections: FxHashMap<(ScanQuery, Vec<Ending>), Body>,
    /// Equal languages share their symbols.
    symbols: FxHashMap<(Option<&'l str>, Automaton), Body>,
}

impl<'l> TokenScans<'l> {
    pub(super) fn new(
        lexer: &'l Lexer,
        merging: Merging,
        depth: usize,
    ) -> Result<Self, LimitExceeded> {
        Ok(Self {
            lexer,
            merging,
            max_level: depth,
            lexemes: Lexemes::new(lexer, depth)?,
            builder: Grammar::builder(),
            first: FxHashMap::default(),
            scans: FxHashMap::default(),
            selections: FxHashMap::default(),
            symbols: FxHashMap::default(),
        })
    }

    pub(super) fn guards(&mut self) -> &mut Guards {
        &mut self.lexemes.guards
    }

    /// What boundaries have in common if one guard can stand for both of theirs.
    pub(super) fn family(&self, boundary: Boundary) -> Boundary {
        match self.merging {
            Merging::None => boundary,
            _ => Boundary { guard: self.lexemes.family(boundary.guard), ..boundary },
        }
    }

    pub(super) fn lose(&mut self, loss: Loss) {
        self.lexemes.losses.insert(loss);
    }

    /// The builder that has every symbol given out, and what was lost.
    pub(super) fn finish(self) -> (GrammarBuilder, Losses) {
        (self.builder, self.lexemes.losses)
    }

    /// The blocks of characters that can come where `tokens` can.
    pub(super) fn first_blocks(&mut self, tokens: &FixedBitSet) -> FixedBitSet {
        let gap = if self.lexer.layout().is_some() { ScanGoal::Lines } else { ScanGoal::Gap };
        let mut blocks = (*self.first(gap)).clone();
        tokens
            .ones()
            .for_each(|token| blocks.union_with(&self.first(ScanGoal::Token(token as Terminal))));
        blocks
    }

    /// The ways to read a token of `class` where `expected` are, before a character of `ahead`.
    pub(super) fn read(
        &mut self,
        class: &RangeSet,
        place: LexerState,
        is_in_brackets: bool,
        expected: &FixedBitSet,
        ahead: &FixedBitSet,
    ) -> Result<Vec<(Body, LexerState)>, LimitExceeded> {
        // Tokens with the same gap and the same place after them make one choice.
        let mut choices = IndexMap::<(Body, LexerState), Vec<Body>, FxBuildHasher>::default();
        let has_layout = self.lexer.layout().is_some();
        for token in class.iter() {
            let kind = self.lexer.kind(token);
            if let Some(after) = self.supply(kind, place) {
                choices.entry((Body::new(), after)).or_default().push(Body::new());
            }
            let (goal, progress) = match (kind, place.progress) {
                (_, TokenProgress::LastLine | TokenProgress::Ended) => continue,
                (TokenKind::Newline, TokenProgress::InLine) if !is_in_brackets => {
                    (ScanGoal::LineBreak, TokenProgress::LineStart)
                }
                (kind, _) if kind.is_supplied() => continue,
                _ => (
                    ScanGoal::Token(token),
                    if has_layout { TokenProgress::InLine } else { place.progress },
                ),
            };
            let is_line_start = has_layout && place.progress == TokenProgress::LineStart;
            let is_after_bullet = place.progress == TokenProgress::AfterBullet;
            let gap = match kind {
                _ if is_after_bullet => None,
                TokenKind::Immediate(_) if !is_line_start => None,
                _ if is_line_start || is_in_brackets => Some(ScanGoal::Lines),
                _ => Some(ScanGoal::Gap),
            };
            let is_indented =
                is_line_start && self.lexer.layout().is_some_and(|(own, _)| own.indentation);
            let margin = if is_after_bullet {
                Some(" ".to_owned())
            } else {
                is_indented.then(|| INDENT.repeat(place.level))
            };
            let margin = margin.map(|margin| self.builder.body(&[&&*margin]));
            for (mut before, text, boundary) in
                self.ways(goal, gap, is_indented, place.boundary, expected, ahead)?
            {
                before.extend(margin.iter().flatten().copied());
                choices
                    .entry((before, LexerState { boundary, progress, ..place }))
                    .or_default()
                    .push(text);
            }
        }
        let join = |((mut before, place), texts): ((Body, LexerState), _)| {
            before.extend(self.builder.any_of(texts));
            (before, place)
        };
        Ok(choices.into_iter().map(join).collect())
    }

    /// What may follow the last token, if the input can end at `place`.
    pub(super) fn close(&mut self, place: LexerState) -> Result<Option<Body>, LimitExceeded> {
        let has_ended = self.lexer.end().is_none() || place.progress == TokenProgress::Ended;
        if !has_ended || place.level > 0 || place.progress == TokenProgress::InLine {
            return Ok(None);
        }
        let has_lines = self.lexer.layout().is_some() && place.progress != TokenProgress::LastLine;
        let goal = if has_lines { ScanGoal::Lines } else { ScanGoal::Gap };
        let query = (goal, self.lexemes.rivals(goal, &FixedBitSet::new()), place.boundary);
        let endings = Vec::from_iter(self.scan(query)?.endings.iter().copied());
        let gap = (!endings.is_empty()).then(|| self.select(query, endings)).transpose()?;
        Ok(Some(self.builder.any_of(gap.into_iter().chain([Body::new()]).collect())))
    }

    /// The place after a token without text, if the lexer can supply one of `kind` at `place`.
    fn supply(&mut self, kind: TokenKind, place: LexerState) -> Option<LexerState> {
        let has_bullets = self.lexer.layout().is_some_and(|(layout, _)| !layout.bullets.is_empty());
        match (kind, place.progress) {
            (TokenKind::Newline, TokenProgress::InLine) if self.merging != Merging::Exits => {
                return Some(LexerState { progress: TokenProgress::LastLine, ..place });
            }
            (TokenKind::Newline, TokenProgress::InLine) => self.lose(Loss::LastLine),
            (TokenKind::Indent, TokenProgress::LineStart) if place.level < self.max_level => {
                self.lose(Loss::Indentation);
                return Some(LexerState { level: place.level + 1, ..place });
            }
            (TokenKind::Indent, TokenProgress::InLine)
                if has_bullets && place.level < self.max_level =>
            {
                self.lose(Loss::Indentation);
                let boundary = Boundary { guard: Guard::NONE, ..place.boundary };
                return Some(LexerState {
                    boundary,
                    level: place.level + 1,
                    progress: TokenProgress::AfterBullet,
                });
            }
            (TokenKind::Indent, TokenProgress::LineStart | TokenProgress::InLine) => {
                self.lose(Loss::Depth(self.max_level))
            }
            (TokenKind::Dedent, TokenProgress::LineStart | TokenProgress::LastLine) => {
                return Some(LexerState { level: place.level.checked_sub(1)?, ..place });
            }
            (TokenKind::End, TokenProgress::LineStart | TokenProgress::LastLine) => {
                return Some(LexerState { progress: TokenProgress::Ended, ..place });
            }
            _ => {}
        }
        None
    }

    /// Triples of a gap, the text of `goal`, and the boundary after it.
    fn ways(
        &mut self,
        goal: ScanGoal,
        gap: Option<ScanGoal>,
        is_indented: bool,
        from: Boundary,
        expected: &FixedBitSet,
        ahead: &FixedBitSet,
    ) -> Result<Vec<(Body, Body, Boundary)>, LimitExceeded> {
        let (first, rivals) = (self.first(goal), self.lexemes.rivals(goal, expected));
        let touching = Boundary { guard: self.guards().restricted(from.guard, &first), ..from };
        let mut starts = vec![(Body::new(), touching)];
        if let Some(gap) = gap {
            let blocks = self.first(gap);
            let from = Boundary { guard: self.guards().restricted(from.guard, &blocks), ..from };
            let query = (gap, self.lexemes.rivals(gap, expected), from);
            let mut endings = BTreeMap::<ModeStackId, Vec<Ending>>::new();
            for &ending in
                self.scan(query)?.endings.iter().filter(|e| e.is_line_break || !is_indented)
            {
                let Boundary { modes, guard } = ending.boundary;
                if self.guards().restricted(guard, &first) == Guard::NONE {
                    endings.entry(modes).or_default().push(ending);
                } else if first.ones().any(|block| self.guards().after(guard, block).is_some()) {
                    self.lose(Loss::Spacing);
                }
            }
            for (modes, endings) in endings {
                starts.push((self.select(query, endings)?, Boundary { modes, guard: Guard::NONE }));
            }
        }

        let mut gaps = IndexMap::<(Body, Boundary), Vec<Body>, FxBuildHasher>::default();
        // The spellings of a token leave one guard for each family, the union of their own.
        let mut guards = FxHashMap::<Boundary, Guard>::default();
        for (gap, start) in starts {
            let mut endings = BTreeMap::<Boundary, Vec<Ending>>::new();
            for &ending in &self.scan((goal, rivals, start))?.endings {
                let guard = self.guards().restricted(ending.boundary.guard, ahead);
                let family = self.family(Boundary { guard, ..ending.boundary });
                let known = *guards.entry(family).or_insert(guard);
                if known != guard {
                    guards.insert(family, self.guards().union(known, guard));
                    self.lose(Loss::Spacing);
                }
                endings.entry(family).or_default().push(ending);
            }
            for (family, endings) in endings {
                let text = self.select((goal, rivals, start), endings)?;
                gaps.entry((text, family)).or_default().push(gap.clone());
            }
        }
        let way = |((text, family), gaps)| {
            (self.builder.any_of(gaps), text, Boundary { guard: guards[&family], ..family })
        };
        Ok(gaps.into_iter().map(way).collect())
    }

    fn first(&mut self, goal: ScanGoal) -> Rc<FixedBitSet> {
        Rc::clone(
            self.first.entry(goal).or_insert_with(|| Rc::new(self.lexemes.first_blocks(goal))),
        )
    }

    fn scan(&mut self, query: ScanQuery) -> Result<Rc<Scan>, LimitExceeded> {
        if !self.scans.contains_key(&query) {
            self.scans.insert(query, Rc::new(self.lexemes.scan(query.0, query.1, query.2)?));
        }
        Ok(Rc::clone(&self.scans[&query]))
    }

    /// The symbols for the texts of a scan that have one of `endings`.
    fn select(&mut self, query: ScanQuery, endings: Vec<Ending>) -> Result<Body, LimitExceeded> {
        let selection = (query, endings);
        if let Some(known) = self.selections.get(&selection) {
            return Ok(known.clone());
        }
        let name = match query.0 {
            ScanGoal::Token(token) if self.lexer.kind(self.lexer.base(token)).is_literal() => None,
            ScanGoal::Token(token) => Some(self.lexer.name(token)),
            ScanGoal::LineBreak => Some("NEWLINE"),
            ScanGoal::Gap | ScanGoal::Lines => Some("space"),
        };
        let key = (name, self.scan(query)?.texts(&selection.1));
        let symbols = match self.symbols.get(&key) {
            Some(known) => known.clone(),
            None => {
                let bodies = key.1.expression(&self.lexemes.table.blocks, &mut self.builder)?;
                let symbols = match name.map(|name| self.builder.fresh(name)) {
                    None => self.builder.any_of(bodies),
                    Some(head) => {
                        bodies.into_iter().for_each(|body| _ = self.builder.add(head, body));
                        Body::from_elem(head.into(), 1)
                    }
                };
                self.symbols.entry(key).or_insert(symbols).clone()
            }
        };
        Ok(self.selections.entry(selection).or_insert(symbols).clone())
    }
}
