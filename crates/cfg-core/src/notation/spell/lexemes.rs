//! The texts that a lexer reads as one token, or skips, when it starts in a given state.
//!
//! The lexer's own automaton is run beside the guard that the last lexeme left. A lexeme may end
//! wherever a rule has matched, and leaves a guard against the longer matches.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::guards::{Guard, Guards};
use crate::graph;
use crate::lexer::{Action, FullDfa, Lexer, Mode, ModeChange};
use crate::notation::automaton::{Automaton, START};
use crate::notation::loss::{Loss, Losses};
use crate::ranges::{RangeSet, Terminal};
use crate::run::LimitExceeded;

/// The most states that all scans together may visit, which takes some seconds.
const TOO_MANY: LimitExceeded =
    LimitExceeded { what: "states in spelling out tokens", limit: 2_000_000 };

/// ASCII's white space, at which a lexer cuts what it skips.
const BLANKS: [char; 5] = ['\n', '\r', ' ', '\t', '\x0C'];

/// A stack of modes, as a [`Lexemes`] numbers it. The default is the one that inputs start with.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ModeStackId(usize);

/// A set of the lexer's rules that compete, as a [`Lexemes`] numbers it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RuleSetId(usize);

/// The state of a lexer between lexemes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Boundary {
    pub(super) modes: ModeStackId,
    pub(super) guard: Guard,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ScanGoal {
    Token(Terminal),
    /// The line break of a `NEWLINE`.
    LineBreak,
    /// One or more skipped lexemes.
    Gap,
    /// The same, with the line breaks of a layout among them.
    Lines,
}

/// How a scan can end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Ending {
    pub(super) boundary: Boundary,
    pub(super) is_line_break: bool,
}

/// An automaton in which each state has the endings of the texts that lead to it.
pub(super) struct Scan {
    automaton: Automaton,
    by_state: Vec<Vec<Ending>>,
    pub(super) endings: BTreeSet<Ending>,
}

impl Scan {
    /// The minimal automaton of the texts with one of `endings`.
    pub(super) fn texts(&self, endings: &[Ending]) -> Automaton {
        let mut automaton = self.automaton.clone();
        for (state, own) in automaton.states.iter_mut().zip(&self.by_state) {
            state.accepts = own.iter().any(|ending| endings.contains(ending));
        }
        automaton.minimal()
    }
}

/// One way to have read a text, part of the way through a lexeme.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct ScanThread {
    boundary: Boundary,
    row: usize,
    phase: ScanPhase,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum ScanPhase {
    Fresh,
    /// Only white space has been read, which a layout cuts at a line break.
    Blank,
    Solid,
    /// The carriage return of a line break has been read.
    Return,
}

type Subset = (BTreeSet<ScanThread>, BTreeSet<Ending>);

pub(super) struct Lexemes<'l> {
    lexer: &'l Lexer,
    pub(super) table: FullDfa,
    pub(super) guards: Guards,
    pub(super) losses: Losses,
    /// The block of each of [`BLANKS`].
    blanks: [usize; 5],
    max_depth: usize,
    stacks: IndexSet<Vec<Mode>, FxBuildHasher>,
    rivals: IndexSet<FixedBitSet, FxBuildHasher>,
    /// By row, those with an edge to it.
    sources: Vec<Vec<usize>>,
    /// The rows from which a goal can still be reached.
    useful: FxHashMap<ScanGoal, Rc<FixedBitSet>>,
    longer: FxHashMap<(usize, RuleSetId), Guard>,
    visited: u64,
}

impl<'l> Lexemes<'l> {
    pub(super) fn new(lexer: &'l Lexer, max_depth: usize) -> Result<Self, LimitExceeded> {
        let in_mode = |mode| {
            (0..lexer.rules().len()).filter(move |&r| lexer.rules()[r].modes.contains(&mode))
        };
        let blanks = BLANKS.map(RangeSet::from);
        let table =
            FullDfa::new(lexer, lexer.modes().map(|mode| in_mode(mode).collect()), &blanks)?;
        let mut sources = vec![Vec::new(); table.rows.len()];
        for (from, row) in table.rows.iter().enumerate() {
            row.edges.iter().for_each(|&(_, to)| sources[to].push(from));
        }
        sources.iter_mut().for_each(Vec::dedup);
        let block = |blank: RangeSet| table.blocks.iter().position(|block| *block == blank);
        Ok(Self {
            blanks: blanks.map(|blank| block(blank).expect("the table keeps each apart")),
            lexer,
            guards: Guards::new(),
            losses: Losses::from_iter((!table.is_whole).then_some(Loss::NestedTokens)),
            max_depth,
            stacks: IndexSet::from_iter([vec![Mode::DEFAULT]]),
            rivals: IndexSet::default(),
            sources,
            useful: FxHashMap::default(),
            longer: FxHashMap::default(),
            visited: 0,
            table,
        })
    }

    /// The rules that compete for `goal` where the tokens `expected` can come.
    pub(super) fn rivals(&mut self, goal: ScanGoal, expected: &FixedBitSet) -> RuleSetId {
        let token = if let ScanGoal::Token(token) = goal { Some(token) } else { None };
        RuleSetId(self.rivals.insert_full(self.lexer.rivals(token, expected)).0)
    }

    /// The guard under which to file `guard` when guards are merged. Those that white space gets
    /// round are filed together: their union only asks for more of it. Any other stays by itself.
    pub(super) fn family(&self, guard: Guard) -> Guard {
        let first = &self.guards[guard].states[START];
        if self.blanks.iter().any(|&blank| first.after(blank).is_some()) {
            guard
        } else {
            Guard::NONE
        }
    }

    /// The blocks that can begin a text of `goal`, in any mode.
    pub(super) fn first_blocks(&mut self, goal: ScanGoal) -> FixedBitSet {
        let useful = self.useful(goal);
        let edges = self.table.starts.iter().flat_map(|&start| &self.table.rows[start].edges);
        let mut blocks = FixedBitSet::with_capacity(self.table.blocks.len());
        blocks.extend(edges.filter(|edge| useful.contains(edge.1)).map(|edge| edge.0));
        blocks.extend(
            matches!(goal, ScanGoal::LineBreak | ScanGoal::Lines).then(|| self.block('\n')),
        );
        blocks
    }

    pub(super) fn scan(
        &mut self,
        goal: ScanGoal,
        rivals: RuleSetId,
        from: Boundary,
    ) -> Result<Scan, LimitExceeded> {
        let useful = self.useful(goal);
        let start: Subset = (BTreeSet::from([self.thread(from)]), BTreeSet::new());
        let (automaton, subsets) = Automaton::explore(start, |(threads, _)| {
            self.visited += 1;
            let mut next = BTreeMap::<usize, Subset>::new();
            for &thread in threads.iter().take_while({
                let is_within_limit = self.visited <= TOO_MANY.limit;
                move |_| is_within_limit
            }) {
                self.pass_line_break(goal, thread, &mut next);
                self.advance(goal, rivals, &useful, thread, &mut next);
            }
            next.into_iter().collect()
        });
        if self.visited > TOO_MANY.limit {
            return Err(TOO_MANY);
        }
        let by_state =
            Vec::from_iter(subsets.into_iter().map(|(_, endings)| Vec::from_iter(endings)));
        Ok(Scan { automaton, endings: by_state.iter().flatten().copied().collect(), by_state })
    }

    fn advance(
        &mut self,
        goal: ScanGoal,
        rivals: RuleSetId,
        useful: &FixedBitSet,
        thread: ScanThread,
        next: &mut BTreeMap<usize, Subset>,
    ) {
        let is_gap = matches!(goal, ScanGoal::Gap | ScanGoal::Lines);
        let may_be_blank =
            thread.phase == ScanPhase::Fresh || thread.phase == ScanPhase::Blank && is_gap;
        for index in 0..self.table.rows[thread.row].edges.len() {
            let (block, row) = self.table.rows[thread.row].edges[index];
            let blank = self.table.blocks[block].as_single().and_then(char::from_u32);
            let blank = blank.filter(|c| may_be_blank && c.is_ascii_whitespace());
            let is_cut = self.lexer.layout().is_some() && matches!(blank, Some('\n' | '\r'));
            if is_cut || thread.phase == ScanPhase::Return || !useful.contains(row) {
                continue;
            }
            let Some(guard) = self.guards.after(thread.boundary.guard, block) else { continue };
            let phase = if blank.is_some() { ScanPhase::Blank } else { ScanPhase::Solid };
            let moved = ScanThread { boundary: Boundary { guard, ..thread.boundary }, row, phase };
            let (threads, endings) = next.entry(block).or_default();
            threads.insert(moved);
            let Some((action, boundary)) = self.finish(goal, rivals, moved) else { continue };
            if action == Action::More || is_gap {
                threads.insert(self.thread(boundary));
            }
            if action != Action::More {
                endings.insert(Ending { boundary, is_line_break: false });
            }
        }
    }

    fn pass_line_break(
        &mut self,
        goal: ScanGoal,
        thread: ScanThread,
        next: &mut BTreeMap<usize, Subset>,
    ) {
        let characters = match (goal, thread.phase) {
            (ScanGoal::LineBreak | ScanGoal::Lines, ScanPhase::Fresh) => "\r\n",
            (_, ScanPhase::Return) => "\n",
            _ => "",
        };
        for c in characters.chars() {
            let block = self.block(c);
            let Some(guard) = self.guards.after(thread.boundary.guard, block) else { continue };
            let boundary = Boundary { guard, ..thread.boundary };
            let (threads, endings) = next.entry(block).or_default();
            if c == '\r' {
                threads.insert(ScanThread { boundary, phase: ScanPhase::Return, ..thread });
            } else {
                threads.extend((goal == ScanGoal::Lines).then(|| self.thread(boundary)));
                endings.insert(Ending { boundary, is_line_break: true });
            }
        }
    }

    /// The action of the rule that wins where `thread` is, and the state after it, if that serves.
    fn finish(
        &mut self,
        goal: ScanGoal,
        rivals: RuleSetId,
        thread: ScanThread,
    ) -> Option<(Action, Boundary)> {
        let lexer = self.lexer;
        let mut matched = self.matched(thread.row, rivals).map(|rule| &lexer.rules()[rule]);
        let rule = matched.next().filter(|rule| self.serves(goal, rule.action))?;
        let is_blank_skip = rule.action == Action::Skip && thread.phase == ScanPhase::Blank;
        // A contextual lexer skips no white space that a token could take.
        if is_blank_skip && lexer.is_contextual() && matched.any(|rule| rule.terminal().is_some()) {
            return None;
        }
        drop(matched);
        if !self.guards.is_brief(thread.boundary.guard, &self.blanks) {
            self.losses.insert(Loss::Spacing);
            return None;
        }
        let mut own = self.against_longer(thread.row, rivals);
        if is_blank_skip && lexer.layout().is_some() {
            let breaks = [self.block('\n'), self.block('\r')];
            let others = (0..self.table.blocks.len()).filter(|block| !breaks.contains(block));
            own = self.guards.restricted(own, &others.collect());
        }
        let modes = self.changed(thread.boundary.modes, &rule.mode_changes)?;
        Some((
            rule.action,
            Boundary { modes, guard: self.guards.union(thread.boundary.guard, own) },
        ))
    }

    /// Those of `rivals` that have matched in `row`, the winner first.
    pub(super) fn matched(&self, row: usize, rivals: RuleSetId) -> impl Iterator<Item = usize> {
        let rivals = &self.rivals[rivals.0];
        self.table.rows[row].matched.iter().copied().filter(|&rule| rivals.contains(rule))
    }

    /// The guard against what takes one of `rivals` from `row` to a longer match.
    pub(super) fn against_longer(&mut self, row: usize, rivals: RuleSetId) -> Guard {
        let (rows, rules) = (&self.table.rows, &self.rivals[rivals.0]);
        *self.longer.entry((row, rivals)).or_insert_with(|| {
            self.guards.against(
                rows[row].edges.clone(),
                |_, &at| rows[at].edges.clone(),
                |_, &at| rows[at].matched.iter().any(|&rule| rules.contains(rule)),
            )
        })
    }

    pub(super) fn serves(&self, goal: ScanGoal, action: Action) -> bool {
        match (goal, action) {
            (ScanGoal::LineBreak, _) => false,
            (ScanGoal::Token(wanted), Action::Emit(read)) => self.lexer.can_read_as(read, wanted),
            (ScanGoal::Token(_), action) => action == Action::More,
            (ScanGoal::Gap | ScanGoal::Lines, action) => {
                matches!(action, Action::Skip | Action::More)
            }
        }
    }

    pub(super) fn useful(&mut self, goal: ScanGoal) -> Rc<FixedBitSet> {
        if let Some(known) = self.useful.get(&goal) {
            return Rc::clone(known);
        }
        let serving =
            Vec::from_iter(self.lexer.rules().iter().map(|rule| self.serves(goal, rule.action)));
        let serves = |&row: &usize| self.table.rows[row].matched.iter().any(|&rule| serving[rule]);
        let count = self.table.rows.len();
        let useful = graph::reachable(count, (0..count).filter(serves), |row| {
            self.sources[row].iter().copied()
        });
        Rc::clone(self.useful.entry(goal).or_insert(Rc::new(useful)))
    }

    fn changed(&mut self, modes: ModeStackId, changes: &[ModeChange]) -> Option<ModeStackId> {
        let mut stack = self.stacks[modes.0].clone();
        for change in changes {
            match *change {
                ModeChange::Push(mode) => stack.push(mode),
                ModeChange::Set(mode) => *stack.last_mut()? = mode,
                ModeChange::Pop => _ = stack.pop().and(stack.last())?,
            }
        }
        if stack.len() > self.max_depth + 1 {
            self.losses.insert(Loss::Depth(self.max_depth));
            return None;
        }
        Some(ModeStackId(self.stacks.insert_full(stack).0))
    }

    fn thread(&self, boundary: Boundary) -> ScanThread {
        let mode = self.stacks[boundary.modes.0].last().expect("the last mode is never popped");
        ScanThread { boundary, row: self.table.starts[mode.index()], phase: ScanPhase::Fresh }
    }

    fn block(&self, blank: char) -> usize {
        self.blanks[BLANKS.iter().position(|&known| known == blank).expect("it is a blank")]
    }
}
