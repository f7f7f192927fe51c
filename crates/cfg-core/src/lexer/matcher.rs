//! What stands at one place in a text, given the mode and the tokens that can come there.
//!
//! Each mode and context has a start state of its own, so rules that cannot come cost nothing.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Lexer;
use super::dfa::{Dfa, DfaState, Match, RuleIndex};
use super::layout::line_break;
use super::rules::{Action, Mode, ModeChange, TokenKind};
use super::scanner::LexErrorKind;
use crate::pool::PoolGuard;
use crate::ranges::Terminal;

/// A set of tokens that can come next, as one [`Matcher`] numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ContextId(u32);

impl ContextId {
    /// Every token.
    pub(crate) const ANY: Self = Self(0);
}

/// The current mode, and the modes to return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ModeStack {
    pub(super) top: Mode,
    /// In [`MatcherCache::mode_stacks`].
    below: Option<u32>,
}

impl ModeStack {
    pub(super) const INITIAL: Self = Self { top: Mode::DEFAULT, below: None };
}

/// A token or a stretch of skipped text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lexeme {
    pub(super) terminal: Option<Terminal>,
    pub(super) end: usize,
    /// The modes after it.
    pub(super) modes: ModeStack,
}

/// The rules that compete from some start state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum StartCondition {
    All(Mode, ContextId),
    WithoutSkips(Mode, ContextId),
    /// The rules of the immediate tokens that can come.
    Immediate(Mode, ContextId),
    Only(RuleIndex),
}

/// What a [`Matcher`] keeps from one text to the next.
#[derive(Debug)]
pub(super) struct MatcherCache {
    pub(super) dfa: Dfa,
    /// Each with what is left of it after a skip, once that is known.
    contexts: IndexMap<FixedBitSet, Option<ContextId>, FxBuildHasher>,
    mode_stacks: IndexSet<ModeStack, FxBuildHasher>,
    /// Valid in `generation` of the automaton, as is `last_start`.
    starts: FxHashMap<StartCondition, DfaState>,
    last_start: Option<(StartCondition, DfaState)>,
    generation: u32,
    /// The plainest text of each token that a printer has asked for.
    pub(super) plain: IndexMap<(Mode, Action), Option<String>, FxBuildHasher>,
    /// The texts that may be skipped in each mode, where a printer has asked for them.
    pub(super) separators: FxHashMap<Mode, Arc<[String]>>,
}

/// A cache with more contexts or mode stacks than this is replaced.
const MAX_CACHED: usize = 1 << 16;
/// Rules that match nothing and change the mode are in a cycle after this many in a row.
pub(super) const MAX_EMPTY_MATCHES: usize = 256;

impl MatcherCache {
    fn new(lexer: &Lexer) -> Self {
        let mut any = FixedBitSet::with_capacity(lexer.token_count());
        any.insert_range(..);
        Self {
            dfa: Dfa::new(&lexer.0.nfa),
            contexts: IndexMap::from_iter([(any, None)]),
            mode_stacks: IndexSet::default(),
            starts: FxHashMap::default(),
            last_start: None,
            generation: 0,
            plain: IndexMap::default(),
            separators: FxHashMap::default(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Matcher<'l> {
    pub(super) lexer: &'l Lexer,
    pub(super) cache: PoolGuard<'l, MatcherCache>,
    /// White space in the current text, up to the end of its run, so that a run is measured once.
    blank: Range<usize>,
}

impl<'l> Matcher<'l> {
    pub(super) fn new(lexer: &'l Lexer) -> Self {
        let mut cache = lexer.0.caches.get(|| MatcherCache::new(lexer));
        if cache.contexts.len() + cache.mode_stacks.len() > MAX_CACHED {
            *cache = MatcherCache::new(lexer);
        }
        cache.dfa.forget_text();
        Self { lexer, cache, blank: 0..0 }
    }

    /// Must be called before reading a text other than the last.
    pub(super) fn forget_text(&mut self) {
        self.cache.dfa.forget_text();
        self.blank = 0..0;
    }

    /// The context in which the tokens `allowed` can come.
    pub(super) fn context(&mut self, allowed: &FixedBitSet) -> ContextId {
        debug_assert_eq!(allowed.len(), self.lexer.token_count());
        let known = self.cache.contexts.get_index_of(allowed);
        let contexts = &mut self.cache.contexts;
        ContextId(known.unwrap_or_else(|| contexts.insert_full(allowed.clone(), None).0) as u32)
    }

    /// `context` without its immediate tokens.
    #[inline]
    pub(super) fn after_skip(&mut self, context: ContextId) -> ContextId {
        self.cache.contexts[context.0 as usize].unwrap_or_else(|| {
            let is_immediate =
                |&t: &Terminal| matches!(self.lexer.kind(t), TokenKind::Immediate(_));
            let mut allowed = self.allowed(context).clone();
            self.lexer.terminals().filter(is_immediate).for_each(|t| allowed.remove(t as usize));
            let after = self.context(&allowed);
            *self.cache.contexts[context.0 as usize].insert(after)
        })
    }

    /// The lexeme that begins at `from`, with all that [`Action::More`] joins to it.
    #[inline]
    pub(super) fn lexeme(
        &mut self,
        text: &[u8],
        from: usize,
        mut modes: ModeStack,
        context: ContextId,
    ) -> Result<Lexeme, LexErrorKind> {
        let (mut end, mut empty_matches) = (from, 0);
        while empty_matches < MAX_EMPTY_MATCHES {
            let found = self.winner(text, end, modes.top, context)?;
            let (rule, start) = (&self.lexer.rules()[found.rule], end);
            for &change in &rule.mode_changes {
                modes = self.change(modes, change).ok_or(LexErrorKind::NoModeToReturnTo)?;
            }
            debug_assert!((end..=text.len()).contains(&found.end));
            end = found.end;
            match rule.action {
                Action::Emit(terminal) => {
                    let terminal = self.reading(terminal, text, start..end, context)?;
                    return Ok(Lexeme { terminal: Some(terminal), end, modes });
                }
                Action::Skip => return Ok(Lexeme { terminal: None, end, modes }),
                Action::More => empty_matches = if end == start { empty_matches + 1 } else { 0 },
            }
        }
        Err(LexErrorKind::NoToken)
    }

    /// The modes after `change`, unless it pops the last.
    pub(super) fn change(&mut self, modes: ModeStack, change: ModeChange) -> Option<ModeStack> {
        let stacks = &mut self.cache.mode_stacks;
        Some(match change {
            ModeChange::Set(top) => ModeStack { top, ..modes },
            ModeChange::Pop => stacks[modes.below? as usize],
            ModeChange::Push(top) => {
                ModeStack { top, below: Some(stacks.insert_full(modes).0 as u32) }
            }
        })
    }

    #[inline]
    pub(super) fn start(&mut self, condition: StartCondition) -> Result<DfaState, LexErrorKind> {
        let cache = &*self.cache;
        match cache.last_start {
            Some((last, state))
                if last == condition && cache.generation == cache.dfa.generation() =>
            {
                Ok(state)
            }
            _ => self.look_up_start(condition),
        }
    }

    fn look_up_start(&mut self, condition: StartCondition) -> Result<DfaState, LexErrorKind> {
        if self.cache.generation != self.cache.dfa.generation() {
            self.cache.generation = self.cache.dfa.generation();
            self.cache.starts.clear();
            self.cache.last_start = None;
        }
        let state = match self.cache.starts.get(&condition) {
            Some(&state) => state,
            None => {
                let all = 0..self.lexer.rules().len();
                let rules: Vec<_> = all.filter(|&rule| self.competes(rule, condition)).collect();
                let state = self.cache.dfa.start(&self.lexer.0.nfa, rules.into_iter())?;
                self.cache.starts.insert(condition, state);
                state
            }
        };
        self.cache.last_start = Some((condition, state));
        Ok(state)
    }

    /// Whether the rule at `index` is tried from the start state of `condition`.
    fn competes(&self, index: RuleIndex, condition: StartCondition) -> bool {
        let rule = &self.lexer.rules()[index];
        let (mode, context) = match condition {
            StartCondition::Only(only) => return index == only,
            StartCondition::WithoutSkips(..) if rule.action == Action::Skip => return false,
            StartCondition::All(mode, context)
            | StartCondition::WithoutSkips(mode, context)
            | StartCondition::Immediate(mode, context) => (mode, context),
        };
        let overlaps = &self.lexer.0.readings.0;
        let has_immediate = |terminal: Terminal| {
            overlaps[terminal as usize]
                .immediate
                .is_some_and(|immediate_token| self.allows(context, immediate_token))
        };
        // A keyword competes wherever its name does, in order to block it.
        let can_come = |terminal: Terminal| {
            let name = overlaps[terminal as usize].name;
            self.allows(context, terminal) || name.is_some_and(|n| self.allows(context, n.1))
        };
        rule.modes.contains(&mode)
            && match condition {
                StartCondition::Immediate(..) => rule.terminal().is_some_and(has_immediate),
                _ => rule.terminal().is_none_or(|t| can_come(t) || has_immediate(t)),
            }
    }

    fn allowed(&self, context: ContextId) -> &FixedBitSet {
        self.cache.contexts.get_index(context.0 as usize).expect("this matcher numbered it").0
    }

    /// Whether a parser in `context` can take `terminal` in one of its readings.
    pub(super) fn can_come(&self, context: ContextId, terminal: Terminal) -> bool {
        let others = self.lexer.other_readings(terminal);
        self.allows(context, terminal) || others.iter().any(|&other| self.allows(context, other))
    }

    fn allows(&self, context: ContextId, terminal: Terminal) -> bool {
        self.allowed(context).contains(terminal as usize)
    }

    #[inline]
    pub(super) fn longest(
        &mut self,
        condition: StartCondition,
        text: &[u8],
        from: usize,
    ) -> Result<Option<Match>, LexErrorKind> {
        let start = self.start(condition)?;
        self.cache.dfa.longest(&self.lexer.0.nfa, start, text, from)
    }

    /// The match at `from` that takes precedence. Only a rule that changes the mode may match
    /// nothing.
    #[inline]
    fn winner(
        &mut self,
        text: &[u8],
        from: usize,
        mode: Mode,
        context: ContextId,
    ) -> Result<Match, LexErrorKind> {
        let lexer = self.lexer;
        let Some(found) = self.longest(StartCondition::All(mode, context), text, from)? else {
            let start = self.start(StartCondition::All(mode, context))?;
            let changes_mode = |&rule: &RuleIndex| !lexer.rules()[rule].mode_changes.is_empty();
            let rule = self.cache.dfa.matched(start).find(changes_mode);
            return rule.map(|rule| Match { rule, end: from }).ok_or(LexErrorKind::NoToken);
        };
        if (lexer.is_contextual() || lexer.layout().is_some())
            && lexer.rules()[found.rule].action == Action::Skip
        {
            let cut = self.cut_white_space(found, text, from, mode, context)?;
            if cut.end < found.end {
                let start = self.start(StartCondition::All(mode, context))?;
                self.cache.dfa.give_back(&lexer.0.nfa, start, text, (from..cut.end, found.end))?;
            }
            return Ok(cut);
        }
        if context != ContextId::ANY
            && self.after_skip(context) != context
            && let Some(immediate) =
                self.longest(StartCondition::Immediate(mode, context), text, from)?
            && immediate.end == found.end
        {
            return Ok(immediate);
        }
        Ok(found)
    }

    /// Skipped white space ends where the layout, or a token of a contextual lexer, takes over.
    fn cut_white_space(
        &mut self,
        skipped: Match,
        text: &[u8],
        from: usize,
        mode: Mode,
        context: ContextId,
    ) -> Result<Match, LexErrorKind> {
        if !self.blank.contains(&from) {
            let length = text[from..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
            self.blank = from..from + length;
        }
        if skipped.end > self.blank.end {
            return Ok(skipped);
        }
        for at in from..skipped.end {
            if at > from && self.lexer.layout().is_some() && line_break(&text[at..]).is_some() {
                return Ok(Match { end: at, ..skipped });
            }
            let context = if at == from { context } else { self.after_skip(context) };
            if self.lexer.is_contextual()
                && let Some(token) =
                    self.longest(StartCondition::WithoutSkips(mode, context), text, at)?
            {
                return Ok(if at == from { token } else { Match { end: at, ..skipped } });
            }
        }
        Ok(skipped)
    }

    /// What a match for `terminal` is read as in `context`. It need not be allowed there.
    #[inline]
    fn reading(
        &mut self,
        terminal: Terminal,
        text: &[u8],
        span: Range<usize>,
        context: ContextId,
    ) -> Result<Terminal, LexErrorKind> {
        let overlaps = &self.lexer.0.readings.0;
        let overlap = &overlaps[terminal as usize];
        let immediate_token =
            |t: Terminal| overlaps[t as usize].immediate.filter(|&t| self.allows(context, t));
        let Some((name_rule, name)) = overlap.name else {
            return Ok(immediate_token(terminal).unwrap_or(terminal));
        };
        let keyword = immediate_token(terminal).unwrap_or(terminal);
        if !self.allows(context, keyword) {
            let is_soft = self.lexer.kind(terminal) == TokenKind::SoftKeyword;
            let fits = |&t: &Terminal| (is_soft || t != name) && self.allows(context, t);
            return Ok(overlap.matched_by.iter().copied().find(fits).unwrap_or(terminal));
        }
        if !self.allows(context, name)
            && let Some(word) = self.longest(StartCondition::Only(name_rule), text, span.start)?
            && word.end > span.end
        {
            return Err(LexErrorKind::NoToken);
        }
        Ok(keyword)
    }
}
