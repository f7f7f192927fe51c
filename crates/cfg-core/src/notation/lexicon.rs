//! A lexer as a list of named rules, which is how the formats with tokens write one.

use rustc_hash::FxHashMap;

use super::infix::{Dialect, RuleText, definitions};
use super::names::Names;
use crate::grammar::{Grammar, Nonterminal};
use crate::lexer::{Action, Lexer, Mode, Pattern, TokenKind, TokenRule, literal_class};
use crate::ranges::{RangeSet, Terminal};

/// The rules of a lexer, under names that nothing else in the text has.
pub(super) struct NamedLexer<'l> {
    pub(super) lexer: &'l Lexer,
    /// By token. An immediate one has none, nor has a literal that is written as itself.
    pub(super) tokens: Vec<Option<String>>,
    /// In the order in which they win ties. A token's first rule has the token's name.
    pub(super) rules: Vec<(String, &'l TokenRule)>,
    pub(super) fragments: Grammar,
    pub(super) fragment_names: Names,
}

/// A rule of the lexer or a fragment, as text.
pub(super) struct LexerRuleText<'l> {
    pub(super) name: String,
    pub(super) alternatives: Vec<String>,
    pub(super) rule: Option<&'l TokenRule>,
}

impl<'l> NamedLexer<'l> {
    /// Names the rules and tokens, but for those that `is_inline` says the syntax spells out.
    /// A fragment that matches only at the end of the input is called `EOF`.
    pub(super) fn new(
        lexer: &'l Lexer,
        names: &mut Names,
        legal: impl Fn(&str) -> String,
        is_inline: impl Fn(Terminal) -> bool,
    ) -> Self {
        let name_token = |terminal| match lexer.kind(terminal) {
            TokenKind::Immediate(_) => None,
            _ if is_inline(terminal) => None,
            kind if kind.is_supplied() => Some(lexer.name(terminal).to_owned()),
            _ => Some(names.fresh(&legal(lexer.name(terminal)))),
        };
        let tokens: Vec<Option<String>> = lexer.terminals().map(name_token).collect();
        let (mut rules, mut unused, mut owners) =
            (Vec::new(), tokens.clone(), FxHashMap::default());
        let fragments = lexer.fragments();
        for rule in lexer.rules().iter().filter(|rule| !rule.modes.is_empty()) {
            if rule.terminal().is_some_and(|t| is_inline(t) && is_plain_literal(lexer, t)) {
                continue;
            }
            let own = rule.terminal().and_then(|terminal| unused[terminal as usize].take());
            let name = own.unwrap_or_else(|| names.fresh(&legal(&rule.name)));
            if let Pattern::Fragment(fragment) = rule.pattern
                && fragments.operator(fragment).is_none()
                && !lexer.is_only_at_end(fragment)
            {
                owners.entry(fragment).or_insert_with(|| name.clone());
            }
            rules.push((name, rule));
        }
        let given = |fragment| match lexer.is_only_at_end(fragment) {
            true => Some("EOF".to_owned()),
            false => owners.get(&fragment).cloned(),
        };
        let fragment_names = names.of_another(fragments, given, legal);
        // The start symbol means nothing, but an operator that is one would get a rule.
        let named = fragments.nonterminals().find(|&n| fragments.operator(n).is_none());
        let fragments = fragments.with_start(named.unwrap_or(fragments.start()));
        Self { lexer, tokens, rules, fragments, fragment_names }
    }

    /// Each rule, and then each fragment that the rules need.
    pub(super) fn spell(&self, dialect: &mut impl Dialect) -> Vec<LexerRuleText<'l>> {
        let names = &self.fragment_names;
        let mut written: FxHashMap<Nonterminal, RuleText> =
            definitions(&self.fragments, names, dialect).into_iter().map(|w| (w.head, w)).collect();
        written.retain(|&fragment, _| !self.lexer.is_only_at_end(fragment));
        let (mut spelled, mut needed) = (Vec::new(), Vec::new());
        for (name, rule) in &self.rules {
            let alternatives = match rule.pattern {
                Pattern::Literal(ref text) => vec![self.literal(text, dialect).join(" ")],
                Pattern::Fragment(fragment) if names[fragment] == *name => {
                    let own = written.remove(&fragment).expect("one rule has a fragment's name");
                    needed.extend(own.mentions);
                    own.alternatives
                }
                Pattern::Fragment(fragment) => {
                    needed.push(fragment);
                    vec![names[fragment].clone()]
                }
            };
            spelled.push(LexerRuleText { name: name.clone(), alternatives, rule: Some(*rule) });
        }
        let mut visited = 0;
        while let Some(fragment) = needed.get(visited) {
            visited += 1;
            if let Some(RuleText { head, alternatives, mentions }) = written.remove(fragment) {
                needed.extend(mentions);
                spelled.push(LexerRuleText { name: names[head].clone(), alternatives, rule: None });
            }
        }
        spelled
    }

    /// The names of those of `tokens` that no rule emits and the lexer does not supply.
    pub(super) fn without_rules(&self, tokens: &RangeSet) -> Vec<&String> {
        let emitted = self.rules.iter().filter_map(|(_, rule)| rule.terminal()).collect();
        let lacking = tokens.difference(&emitted);
        let lacking = lacking.iter().filter(|&token| !self.lexer.kind(token).is_supplied());
        lacking.filter_map(|token| self.tokens[token as usize].as_ref()).collect()
    }

    fn literal(&self, text: &str, dialect: &mut impl Dialect) -> Vec<String> {
        let sets = Vec::from_iter(text.chars().map(|c| literal_class(c, self.lexer.is_caseless())));
        let spell = |run: &[RangeSet]| match run[0].as_single() {
            Some(_) => dialect.literal(&Vec::from_iter(run.iter().filter_map(RangeSet::as_single))),
            None => vec![dialect.class(&run[0])],
        };
        sets.chunk_by(|a, b| a.len() == 1 && b.len() == 1).flat_map(spell).collect()
    }
}

/// Whether `terminal` is a literal with the one rule that a literal gets unasked.
pub(super) fn is_plain_literal(lexer: &Lexer, terminal: Terminal) -> bool {
    let is_plain = |rule: &TokenRule| {
        matches!(&rule.pattern, Pattern::Literal(text) if text == lexer.name(terminal))
            && rule.action == Action::Emit(terminal)
            && rule.modes == [Mode::DEFAULT]
            && rule.mode_changes.is_empty()
    };
    lexer.kind(terminal).is_literal()
        && matches!(Vec::from_iter(lexer.rules_of(terminal))[..], [only] if is_plain(only))
}

/// The tokens that the rules of `grammar` use, as they are or as immediate tokens.
pub(super) fn used_tokens(grammar: &Grammar, lexer: &Lexer) -> RangeSet {
    let used = RangeSet::from_ranges(grammar.classes().flat_map(RangeSet::ranges));
    used.iter().map(|terminal| lexer.base(terminal)).collect()
}
