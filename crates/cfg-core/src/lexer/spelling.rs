//! From a token back to its texts: all of them as a grammar, and the plainest.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::Lexer;
use super::dfa::RuleIndex;
use super::matcher::{ContextId, Matcher, StartCondition};
use super::rules::{Action, Mode, ModeChange, Pattern, TokenRule, literal_class};
use crate::builder::GrammarBuilder;
use crate::grammar::{Body, Grammar, Nonterminal, Symbol};
use crate::ranges::{RangeSet, Terminal};

/// The characters that a plain spelling is made of if it can be, in order of preference.
const PLAIN: [std::ops::RangeInclusive<char>; 7] =
    ['a'..='z', '1'..='9', 'A'..='Z', '0'..='0', ' '..='~', '\n'..='\n', '\0'..=char::MAX];

/// The search for a plain spelling gives up after this many states.
const MAX_SEARCHED: usize = 1 << 14;

impl Lexer {
    /// The trimmed grammar of the texts that `pattern` matches. Loops are greedy there, and the
    /// end of the input is anywhere, so it may have more words.
    pub fn pattern_grammar(&self, pattern: &Pattern) -> Grammar {
        match pattern {
            Pattern::Fragment(fragment) => self.fragments().with_start(*fragment).trim(),
            Pattern::Literal(_) => {
                let mut builder = Grammar::builder();
                let (start, body) = (builder.fresh("literal"), self.body(pattern, &mut builder));
                builder.add(start, body);
                builder.finish(start)
            }
        }
    }

    /// The trimmed grammar of the texts of `terminal`, in any mode and with whatever
    /// [`Action::More`] puts before them. It is empty for a token without a rule.
    ///
    /// Another rule may win some of them, as keywords do of names: ask [`Printer::fits`].
    ///
    /// [`Printer::fits`]: super::Printer::fits
    pub fn spelling(&self, terminal: Terminal) -> Grammar {
        let has_more = self.rules().iter().any(|rule| rule.action == Action::More);
        if let ([only], false) = (&Vec::from_iter(self.rules_of(terminal))[..], has_more) {
            return self.pattern_grammar(&only.pattern);
        }
        let mut builder = self.fragments().to_builder();
        let start = builder.fresh("token");
        // What has been matched of a token by the time that it is in each mode.
        let prefixes: Vec<Nonterminal> = self.modes().map(|_| builder.fresh("more")).collect();
        builder.add(prefixes[Mode::DEFAULT.index()], []);
        for rule in self.rules() {
            for &mode in &rule.modes {
                let after = mode_after(rule, mode).map(|mode| prefixes[mode.index()]);
                let head = match rule.action {
                    Action::More => after,
                    action => {
                        if let Some(after) = after.filter(|_| !rule.mode_changes.is_empty()) {
                            builder.add(after, []);
                        }
                        (action == Action::Emit(self.base(terminal))).then_some(start)
                    }
                };
                if let Some(head) = head {
                    let prefix = has_more.then_some(prefixes[mode.index()].into());
                    let body = self.body(&rule.pattern, &mut builder);
                    builder.add(head, prefix.into_iter().chain(body));
                }
            }
        }
        builder.finish(start).trim()
    }

    /// The lexer without the spellings that need other characters than `chars`, and the tokens
    /// that it can still give. Tokens keep their numbers.
    pub(crate) fn narrow(&self, chars: &RangeSet) -> (Self, RangeSet) {
        let fragments = self.fragments().with_classes(|class| class.intersection(chars));
        let (mut builder, shortest) = (self.to_builder(), fragments.shortest());
        let has = |c| !literal_class(c, self.is_caseless()).is_disjoint(chars);
        builder.rules.retain(|rule| match &rule.pattern {
            Pattern::Literal(text) => text.chars().all(has),
            Pattern::Fragment(fragment) => shortest.length(*fragment).is_some(),
        });
        let emitted: RangeSet = builder.rules.iter().filter_map(TokenRule::terminal).collect();
        let is_given = |&t: &Terminal| self.kind(t).is_supplied() || emitted.contains(self.base(t));
        let lexer = builder.with_fragments(&fragments).build().expect("it has only lost rules");
        (lexer, self.terminals().filter(is_given).collect())
    }

    /// Whether the plainest text of some token could also be skipped.
    pub(crate) fn can_skip_a_token(&self) -> bool {
        let mut matcher = Matcher::new(self);
        let texts = self.terminals().filter_map(|token| matcher.plain_token(token, Mode::DEFAULT));
        let texts = Vec::from_iter(texts);
        let mut skips = (0..self.rules().len()).filter(|&r| self.rules()[r].action == Action::Skip);
        skips.any(|rule| {
            texts.iter().any(|text| {
                matcher.forget_text();
                let found = matcher.longest(StartCondition::Only(rule), text.as_bytes(), 0);
                matches!(found, Ok(Some(found)) if found.end == text.len())
            })
        })
    }

    fn body(&self, pattern: &Pattern, builder: &mut GrammarBuilder) -> Body {
        let class = |c| literal_class(c, self.is_caseless());
        match pattern {
            Pattern::Literal(text) => text.chars().map(|c| builder.class(class(c))).collect(),
            Pattern::Fragment(fragment) => Body::from_iter([Symbol::from(*fragment)]),
        }
    }
}

/// The mode that `rule` leads to from `mode`, unless that depends on the stack.
fn mode_after(rule: &TokenRule, mode: Mode) -> Option<Mode> {
    match rule.mode_changes.last() {
        None => Some(mode),
        Some(ModeChange::Push(next) | ModeChange::Set(next)) => Some(*next),
        Some(ModeChange::Pop) => None,
    }
}

impl Matcher<'_> {
    /// The context to assume for `terminal` where no parser gives one.
    pub(super) fn likely_context(&mut self, terminal: Terminal) -> ContextId {
        let lexer = self.lexer;
        if !lexer.is_contextual() {
            return ContextId::ANY;
        }
        let mut allowed = FixedBitSet::with_capacity(lexer.token_count());
        allowed.extend(lexer.terminals().contains(&terminal).then_some(terminal as usize));
        // A literal mostly has the company of those that it is the beginning of.
        if !allowed.is_clear() && lexer.kind(lexer.base(terminal)).is_literal() {
            let is_longer = |&t: &Terminal| {
                lexer.kind(t).is_literal() && lexer.name(t).starts_with(lexer.name(terminal))
            };
            allowed.extend(lexer.terminals().filter(is_longer).map(|t| t as usize));
        }
        self.context(&allowed)
    }

    /// A short text of ordinary characters that is read in `mode` as `terminal`.
    pub(super) fn plain_token(&mut self, terminal: Terminal, mode: Mode) -> Option<String> {
        let action = Action::Emit(self.lexer.base(terminal));
        if let Some(known) = self.cache.plain.get(&(mode, action)) {
            return known.clone();
        }
        let (rules, context) = (self.lexer.rules(), self.likely_context(terminal));
        let mut seen = FxHashSet::from_iter([mode]);
        let mut agenda = VecDeque::from([(mode, String::new())]);
        let mut found = None;
        while let (None, Some((mode, prefix))) = (&found, agenda.pop_front()) {
            for (index, rule) in rules.iter().enumerate().filter(|r| r.1.modes.contains(&mode)) {
                let mut text = || Some(prefix.clone() + &self.plain_match(index, mode, context)?);
                if rule.action == action && found.is_none() {
                    found = text();
                } else if let (Action::More, Some(next)) = (rule.action, mode_after(rule, mode))
                    && seen.insert(next)
                {
                    agenda.extend(text().map(|text| (next, text)));
                }
            }
        }
        self.cache.plain.insert((mode, action), found.clone());
        found
    }

    /// A shortest text that `rule` wins, by breadth-first search of the automaton.
    pub(super) fn plain_match(
        &mut self,
        rule: RuleIndex,
        mode: Mode,
        context: ContextId,
    ) -> Option<String> {
        let nfa = &self.lexer.0.nfa;
        if let Pattern::Literal(text) = &self.lexer.rules()[rule].pattern {
            return Some(text.clone());
        }
        let plainest = |block: &RangeSet| {
            let within = |range| block.intersection(&RangeSet::from(range)).first();
            PLAIN.into_iter().enumerate().find_map(|(rank, range)| Some((rank, within(range)?)))
        };
        let mut letters: Vec<_> = nfa.partition.blocks().iter().filter_map(plainest).collect();
        letters.sort_unstable();

        let start = self.start(StartCondition::All(mode, context)).ok()?;
        let (dfa, mut seen) = (&mut self.cache.dfa, FxHashSet::default());
        let (generation, mut agenda) = (dfa.generation(), VecDeque::from([(start, String::new())]));
        while let Some((state, text)) = agenda.pop_front().filter(|_| seen.len() < MAX_SEARCHED) {
            for c in letters.iter().filter_map(|&(_, letter)| char::from_u32(letter)) {
                let next =
                    dfa.step(nfa, state, c).ok().filter(|_| dfa.generation() == generation)?;
                if dfa.matched(next).next() == Some(rule) {
                    return Some(format!("{text}{c}"));
                } else if dfa.is_alive(next, rule) && seen.insert(next) {
                    agenda.push_back((next, format!("{text}{c}")));
                }
            }
        }
        None
    }
}
