//! How tokens overlap: which can be read as which, and which keywords block which names.

use super::builder::LexerBuilder;
use super::dfa::{Dfa, DfaState, RuleIndex};
use super::nfa::Nfa;
use super::rules::{Action, Pattern, TokenKind};
use crate::ranges::Terminal;

/// By token.
#[derive(Debug)]
pub(super) struct Readings(pub(super) Vec<Overlap>);

#[derive(Clone, Debug, Default)]
pub(super) struct Overlap {
    /// See [`Lexer::other_readings`](super::Lexer::other_readings).
    pub(super) other_readings: Vec<Terminal>,
    /// For a literal, the other tokens that match it, where that matters.
    pub(super) matched_by: Vec<Terminal>,
    /// For a keyword of a contextual lexer, its [name rule](super#contextual-lexers) and token.
    pub(super) name: Option<(RuleIndex, Terminal)>,
    /// The immediate token that has this one as its base.
    pub(super) immediate: Option<Terminal>,
}

impl Readings {
    pub(super) fn new(lexer: &LexerBuilder, nfa: &Nfa) -> Self {
        let (mut overlaps, mut dfa) = (vec![Overlap::default(); lexer.tokens.len()], Dfa::new(nfa));
        for rule in &lexer.rules {
            let (Pattern::Literal(text), Some(literal)) = (&rule.pattern, rule.terminal()) else {
                continue;
            };
            let is_soft = lexer.tokens[literal as usize] == TokenKind::SoftKeyword;
            if !lexer.is_contextual && !is_soft {
                continue;
            }
            let rivals = lexer.rules.iter().enumerate().filter(|(_, other)| {
                matches!((&other.pattern, other.action), (Pattern::Fragment(_), Action::Emit(_)))
                    && other.modes.iter().any(|mode| rule.modes.contains(mode))
            });
            // A spelling that is too ambiguous is reported by the input that meets it.
            let after = (dfa.start(nfa, rivals.map(|(index, _)| index)))
                .and_then(|start| text.chars().try_fold(start, |at, c| dfa.step(nfa, at, c)))
                .unwrap_or(DfaState::DEAD);
            let with_token = |index: RuleIndex| Some((index, lexer.rules[index].terminal()?));
            let matched: Vec<_> = dfa.matched(after).filter_map(with_token).collect();

            let overlap = &mut overlaps[literal as usize];
            let kept = if lexer.is_contextual { matched.len() } else { 1 };
            overlap.matched_by = matched.iter().take(kept).map(|&(_, token)| token).collect();
            if is_soft {
                overlap.other_readings = overlap.matched_by.clone();
            }
            if lexer.is_contextual && text.contains(char::is_alphanumeric) {
                let spaced = dfa.step(nfa, after, ' ').unwrap_or(DfaState::DEAD);
                overlap.name = matched.into_iter().find(|&(index, _)| !dfa.is_alive(spaced, index));
            }
        }

        let immediates =
            (0..).zip(lexer.tokens.values()).filter_map(|(immediate_token, kind)| match *kind {
                TokenKind::Immediate(base) => Some((immediate_token, base)),
                _ => None,
            });
        immediates.clone().for_each(|(immediate_token, base)| {
            overlaps[base as usize].immediate = Some(immediate_token)
        });
        for (immediate_token, base) in immediates {
            let inherited = overlaps[base as usize].other_readings.iter().copied();
            let immediate = inherited.clone().filter_map(|t| overlaps[t as usize].immediate);
            overlaps[immediate_token as usize].other_readings =
                [base].into_iter().chain(immediate).chain(inherited).collect();
        }
        Self(overlaps)
    }
}
