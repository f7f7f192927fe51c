//! What stands at one place in a text, given the mode and the tokens that can come there.
//!
//! Each mode and context has a start state of its own, so rules that cannot come cost nothing.

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Lexer;
use super::builder::LexerBuilder;
use super::dfa::{Dfa, Match, RuleIndex, State};
use super::layout::line_break;
use super::nfa::Nfa;
use super::rules::{Action, Mode, ModeChange, Pattern, TokenKind};
use super::scanner::LexErrorKind;
use crate::pool::Loan;
use crate::ranges::Terminal;

/// A set of tokens that can come next, as one [`Matcher`] numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Context(u32);

impl Context {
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

/// How literals overlap with other tokens. It is filled in only where that matters.
#[derive(Debug)]
pub(super) struct Keywords {
    /// By literal, the other tokens that it can be read as.
    readings: Vec<Vec<Terminal>>,
    /// By keyword of a contextual lexer, its [name rule](super#contextual-lexers) and its token.
    names: Vec<Option<(RuleIndex, Terminal)>>,
}

impl Keywords {
    pub(super) fn new(lexer: &LexerBuilder, nfa: &Nfa) -> Self {
        let count = lexer.tokens.len();
        let mut keywords = Self { readings: vec![Vec::new(); count], names: vec![None; count] };
        let mut dfa = Dfa::new(nfa);
        for rule in &lexer.rules {
            let (Pattern::Literal(text), Some(literal)) = (&rule.pattern, rule.terminal()) else {
                continue;
            };
            if !lexer.is_contextual && lexer.tokens[literal as usize] != TokenKind::SoftKeyword {
                continue;
            }
            let rivals = lexer.rules.iter().enumerate().filter(|(_, other)| {
                matches!((&other.pattern, other.action), (Pattern::Fragment(_), Action::Emit(_)))
                    && other.modes.iter().any(|mode| rule.modes.contains(mode))
            });
            // A spelling that is too ambiguous is reported by the input that meets it.
            let after = (dfa.start(nfa, rivals.map(|(index, _)| index)))
                .and_then(|start| text.chars().try_fold(start, |at, c| dfa.step(nfa, at, c)))
                .unwrap_or(State::DEAD);
            let with_token = |index: RuleIndex| Some((index, lexer.rules[index].terminal()?));
            let matched: Vec<_> = dfa.matched(after).filter_map(with_token).collect();
            let kept = if lexer.is_contextual { matched.len() } else { 1 };
            keywords.readings[literal as usize] = matched.iter().take(kept).map(|m| m.1).collect();
            if lexer.is_contextual && text.contains(char::is_alphanumeric) {
                let spaced = dfa.step(nfa, after, ' ').unwrap_or(State::DEAD);
                keywords.names[literal as usize] =
                    matched.into_iter().find(|&(index, _)| !dfa.is_alive(spaced, index));
            }
        }
        keywords
    }

    pub(super) fn readings(&self, literal: Terminal) -> &[Terminal] {
        &self.readings[literal as usize]
    }
}

/// The rules that compete from some start state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Rivals {
    All(Mode, Context),
    WithoutSkips(Mode, Context),
    Only(RuleIndex),
}

/// What a [`Matcher`] keeps from one text to the next.
#[derive(Debug)]
pub(super) struct MatcherCache {
    pub(super) dfa: Dfa,
    contexts: IndexSet<FixedBitSet, FxBuildHasher>,
    mode_stacks: IndexSet<ModeStack, FxBuildHasher>,
    /// Valid in `generation` of the automaton, as is `last_start`.
    starts: FxHashMap<Rivals, State>,
    last_start: Option<(Rivals, State)>,
    generation: u32,
    /// The plainest text of each token that a printer has asked for.
    pub(super) plain: IndexMap<(Mode, Action), Option<String>, FxBuildHasher>,
}

/// A cache with more contexts or mode stacks than this is replaced. Real grammars have hundreds.
const MAX_CACHED: usize = 1 << 16;
/// Rules that match nothing and change the mode are in a cycle after this many in a row.
pub(super) const MAX_EMPTY_MATCHES: usize = 256;

impl MatcherCache {
    fn new(lexer: &Lexer) -> Self {
        let mut any = FixedBitSet::with_capacity(lexer.token_count());
        any.insert_range(..);
        Self {
            dfa: Dfa::new(&lexer.0.nfa),
            contexts: IndexSet::from_iter([any]),
            mode_stacks: IndexSet::default(),
            starts: FxHashMap::default(),
            last_start: None,
            generation: 0,
            plain: IndexMap::default(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Matcher<'l> {
    pub(super) lexer: &'l Lexer,
    pub(super) cache: Loan<'l, MatcherCache>,
}

impl<'l> Matcher<'l> {
    pub(super) fn new(lexer: &'l Lexer) -> Self {
        let mut cache = lexer.0.caches.lend(|| MatcherCache::new(lexer));
        if cache.contexts.len() + cache.mode_stacks.len() > MAX_CACHED {
            *cache = MatcherCache::new(lexer);
        }
        cache.dfa.forget_text();
        Self { lexer, cache }
    }

    /// The context in which the tokens `allowed` can come.
    pub(super) fn context(&mut self, allowed: &FixedBitSet) -> Context {
        debug_assert_eq!(allowed.len(), self.lexer.token_count());
        let known = self.cache.contexts.get_index_of(allowed);
        Context(known.unwrap_or_else(|| self.cache.contexts.insert_full(allowed.clone()).0) as u32)
    }

    /// The lexeme that begins at `from`, with all that [`Action::More`] joins to it.
    #[inline]
    pub(super) fn lexeme(
        &mut self,
        text: &[u8],
        from: usize,
        mut modes: ModeStack,
        context: Context,
    ) -> Result<Lexeme, LexErrorKind> {
        let (mut end, mut empty_matches) = (from, 0);
        while empty_matches < MAX_EMPTY_MATCHES {
            let found = self.winner(text, end, modes.top, context)?;
            let (rule, start) = (&self.lexer.rules()[found.rule], end);
            for &change in &rule.mode_changes {
                modes = self.change(modes, change).ok_or(LexErrorKind::NoModeToReturnTo)?;
            }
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
    pub(super) fn start(&mut self, rivals: Rivals) -> Result<State, LexErrorKind> {
        let cache = &*self.cache;
        match cache.last_start {
            Some((last, state)) if last == rivals && cache.generation == cache.dfa.generation() => {
                Ok(state)
            }
            _ => self.look_up_start(rivals),
        }
    }

    fn look_up_start(&mut self, rivals: Rivals) -> Result<State, LexErrorKind> {
        if self.cache.generation != self.cache.dfa.generation() {
            self.cache.generation = self.cache.dfa.generation();
            self.cache.starts.clear();
            self.cache.last_start = None;
        }
        let state = match self.cache.starts.get(&rivals) {
            Some(&state) => state,
            None => {
                let all = 0..self.lexer.rules().len();
                let rules: Vec<_> = all.filter(|&rule| self.competes(rule, rivals)).collect();
                let state = self.cache.dfa.start(&self.lexer.0.nfa, rules.into_iter())?;
                self.cache.starts.insert(rivals, state);
                state
            }
        };
        self.cache.last_start = Some((rivals, state));
        Ok(state)
    }

    fn competes(&self, index: RuleIndex, rivals: Rivals) -> bool {
        let rule = &self.lexer.rules()[index];
        let (mode, context) = match rivals {
            Rivals::Only(only) => return index == only,
            Rivals::WithoutSkips(..) if rule.action == Action::Skip => return false,
            Rivals::All(mode, context) | Rivals::WithoutSkips(mode, context) => (mode, context),
        };
        // A keyword competes wherever its name does, in order to block it.
        let can_come = |terminal: Terminal| {
            let name = self.lexer.0.keywords.names[terminal as usize];
            self.allows(context, terminal) || name.is_some_and(|n| self.allows(context, n.1))
        };
        rule.modes.contains(&mode) && rule.terminal().is_none_or(can_come)
    }

    fn allows(&self, context: Context, terminal: Terminal) -> bool {
        self.cache.contexts[context.0 as usize].contains(terminal as usize)
    }

    #[inline]
    fn longest(
        &mut self,
        rivals: Rivals,
        text: &[u8],
        from: usize,
    ) -> Result<Option<Match>, LexErrorKind> {
        let start = self.start(rivals)?;
        self.cache.dfa.longest(&self.lexer.0.nfa, start, text, from)
    }

    #[inline]
    fn winner(
        &mut self,
        text: &[u8],
        from: usize,
        mode: Mode,
        context: Context,
    ) -> Result<Match, LexErrorKind> {
        let lexer = self.lexer;
        let Some(found) = self.longest(Rivals::All(mode, context), text, from)? else {
            let start = self.start(Rivals::All(mode, context))?;
            let changes_mode = |&rule: &RuleIndex| !lexer.rules()[rule].mode_changes.is_empty();
            let rule = self.cache.dfa.matched(start).find(changes_mode);
            return rule.map(|rule| Match { rule, end: from }).ok_or(LexErrorKind::NoToken);
        };
        if (lexer.is_contextual() || lexer.layout().is_some())
            && lexer.rules()[found.rule].action == Action::Skip
        {
            return self.cut_white_space(found, text, from, Rivals::WithoutSkips(mode, context));
        }
        Ok(found)
    }

    /// Skipped white space ends where the layout, or a token of a contextual lexer, takes over.
    fn cut_white_space(
        &mut self,
        skipped: Match,
        text: &[u8],
        from: usize,
        tokens: Rivals,
    ) -> Result<Match, LexErrorKind> {
        if !text[from..skipped.end].iter().all(u8::is_ascii_whitespace) {
            return Ok(skipped);
        }
        for at in from..skipped.end {
            if at > from && self.lexer.layout().is_some() && line_break(&text[at..]).is_some() {
                return Ok(Match { end: at, ..skipped });
            }
            if self.lexer.is_contextual()
                && let Some(token) = self.longest(tokens, text, at)?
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
        span: std::ops::Range<usize>,
        context: Context,
    ) -> Result<Terminal, LexErrorKind> {
        let keywords = &self.lexer.0.keywords;
        let Some((name_rule, name)) = keywords.names[terminal as usize] else {
            return Ok(terminal);
        };
        if !self.allows(context, terminal) {
            let mut others = keywords.readings(terminal).iter().copied();
            return Ok(others.find(|&t| t != name && self.allows(context, t)).unwrap_or(terminal));
        }
        if !self.allows(context, name)
            && let Some(word) = self.longest(Rivals::Only(name_rule), text, span.start)?
            && word.end > span.end
        {
            return Err(LexErrorKind::NoToken);
        }
        Ok(terminal)
    }
}
