//! Putting a [`Lexer`] together.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::fragments::Fragments;
use super::layout::{Insertion, Layout, LayoutTokens};
use super::nfa::Nfa;
use super::readings::Readings;
use super::rules::{Action, Mode, ModeChange, Pattern, TokenKind, TokenRule};
use super::{Compiled, Lexer};
use crate::grammar::{Grammar, Nonterminal};
use crate::pool::Pool;
use crate::ranges::Terminal;

/// Collects tokens and rules. See the [module](super) for an example.
///
/// [`literal`](Self::literal), [`soft_keyword`](Self::soft_keyword), [`token`](Self::token) and
/// [`skip`](Self::skip) make a token and its rule at once. Anything else is said with
/// [`declare`](Self::declare), [`fragments`](Self::fragments) and [`rule`](Self::rule).
#[derive(Clone, Debug)]
pub struct LexerBuilder {
    pub(super) tokens: IndexMap<TokenName, TokenKind>,
    pub(super) rules: Vec<TokenRule>,
    pub(super) modes: IndexSet<String>,
    pub(super) non_greedy: BTreeSet<Nonterminal>,
    pub(super) only_at_end: BTreeSet<Nonterminal>,
    pub(super) layout: Option<(Layout, LayoutTokens)>,
    pub(super) end: Option<Terminal>,
    pub(super) inserted: Option<Insertion>,
    pub(super) is_caseless: bool,
    pub(super) is_contextual: bool,
    fragments: Fragments,
}

/// The literal `"NULL"` and a token called `NULL` are different tokens.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct TokenName {
    pub(super) text: String,
    is_literal: bool,
    is_immediate: bool,
}

impl TokenName {
    fn new(text: &str, is_literal: bool) -> Self {
        Self { text: text.to_owned(), is_literal, is_immediate: false }
    }
}

/// Why a builder's content is not a lexer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LexerError {
    /// A literal has no characters.
    #[error("a literal token cannot be empty")]
    EmptyLiteral,
    /// A spelling is a grammar of bytes, words or tokens.
    #[error("tokens must be spelled in characters")]
    NotCharacters,
    /// The named rule or setting uses a token, mode or fragment of another builder.
    #[error("`{0}` uses a token, mode or fragment of another lexer")]
    Foreign(String),
    /// The named rule emits a token that the lexer supplies itself, such as `INDENT`.
    #[error("`{0}` emits a token that the lexer supplies itself")]
    Supplied(String),
    /// The named fragment can begin with itself, other than as the first symbol of its own rule.
    #[error("`{0}` is left-recursive through another rule, which a token's spelling cannot be")]
    LeftRecursion(String),
}

impl Default for LexerBuilder {
    fn default() -> Self {
        Self {
            tokens: IndexMap::new(),
            rules: Vec::new(),
            modes: IndexSet::from(["DEFAULT_MODE".to_owned()]),
            non_greedy: BTreeSet::new(),
            only_at_end: BTreeSet::new(),
            layout: None,
            end: None,
            inserted: None,
            is_caseless: false,
            is_contextual: false,
            fragments: Fragments::default(),
        }
    }
}

impl LexerBuilder {
    /// The operator or reserved keyword `text`, created with its rule if it is new.
    pub fn literal(&mut self, text: &str) -> Terminal {
        self.find_literal(text).unwrap_or_else(|| {
            let terminal = self.declare_literal(text);
            self.rule(TokenRule::new(text, Pattern::Literal(text.into()), Action::Emit(terminal)));
            terminal
        })
    }

    /// Like [`literal`](Self::literal), but the keyword can also be read as a name.
    pub fn soft_keyword(&mut self, text: &str) -> Terminal {
        let terminal = self.literal(text);
        self.tokens[terminal as usize] = TokenKind::SoftKeyword;
        terminal
    }

    /// The token `name`, with a new rule for the words of `spelling`.
    pub fn token(&mut self, name: &str, spelling: &Grammar) -> Terminal {
        let (terminal, fragment) = (self.declare(name), self.fragment(name, spelling));
        self.rule(TokenRule::new(name, Pattern::Fragment(fragment), Action::Emit(terminal)));
        terminal
    }

    /// Adds a rule that drops the words of `spelling`. Without one, tokens abut.
    pub fn skip(&mut self, name: &str, spelling: &Grammar) -> &mut Self {
        let fragment = self.fragment(name, spelling);
        self.rule(TokenRule::new(name, Pattern::Fragment(fragment), Action::Skip))
    }

    /// Lets literals match in either letter case. Those added from now on are one token with any
    /// that differs only in case.
    pub fn caseless(&mut self) -> &mut Self {
        self.is_caseless = true;
        self
    }

    /// Lets only the tokens that the parser can take next [compete](super#contextual-lexers).
    pub fn contextual(&mut self) -> &mut Self {
        self.is_contextual = true;
        self
    }

    /// Lets a line break stand for `terminal` where the parser can take that and not the next
    /// token, as JavaScript's does for a semicolon. Before one of `closers`, or before the
    /// [end](Self::end), that needs no line break. The lexer becomes
    /// [contextual](Self::contextual).
    pub fn inserted(
        &mut self,
        terminal: Terminal,
        closers: impl IntoIterator<Item = Terminal>,
    ) -> &mut Self {
        self.inserted = Some(Insertion { terminal, closers: closers.into_iter().collect() });
        self.contextual()
    }

    /// Makes line breaks, and perhaps indentation, into the tokens `NEWLINE`, `INDENT` and
    /// `DEDENT`.
    pub fn layout(&mut self, layout: Layout) -> LayoutTokens {
        let tokens = LayoutTokens {
            newline: self.supplied("NEWLINE", TokenKind::Newline),
            indent: layout.indentation.then(|| self.supplied("INDENT", TokenKind::Indent)),
            dedent: layout.indentation.then(|| self.supplied("DEDENT", TokenKind::Dedent)),
        };
        self.layout = Some((layout, tokens));
        tokens
    }

    /// The token `EOF`, which has no text and follows the other tokens of every input, once.
    pub fn end(&mut self) -> Terminal {
        let end = self.supplied("EOF", TokenKind::End);
        *self.end.insert(end)
    }

    /// A token that is `terminal` with nothing skipped before it, as tree-sitter's
    /// `token.immediate` is. It can also be read as `terminal`. In a contextual lexer it wins a
    /// tie against every plain token, keywords included.
    ///
    /// # Panics
    /// If `terminal` is not one of this builder's.
    pub fn immediate(&mut self, terminal: Terminal) -> Terminal {
        let (name, _) = self.tokens.get_index(terminal as usize).expect("a token of this builder");
        let name = TokenName { is_immediate: true, ..name.clone() };
        self.intern(name, TokenKind::Immediate(terminal))
    }

    /// The token `name`, created without a rule if it is new.
    pub fn declare(&mut self, name: &str) -> Terminal {
        self.intern(TokenName::new(name, false), TokenKind::Named)
    }

    /// The literal token `text`, created without a rule if it is new.
    pub fn declare_literal(&mut self, text: &str) -> Terminal {
        self.find_literal(text)
            .unwrap_or_else(|| self.intern(TokenName::new(text, true), TokenKind::Literal))
    }

    /// The mode called `name`, created if it is new.
    pub fn mode(&mut self, name: &str) -> Mode {
        Mode::new(self.modes.insert_full(name.to_owned()).0)
    }

    /// Adds a rule, which loses ties to those before it, unless it alone is a literal.
    pub fn rule(&mut self, rule: TokenRule) -> &mut Self {
        self.rules.push(rule);
        self
    }

    /// Copies `spelling`, with its start symbol called `name`, and returns that symbol's copy.
    pub fn fragment(&mut self, name: &str, spelling: &Grammar) -> Nonterminal {
        let spelling = spelling.trim();
        self.fragments.import(&spelling, Some(name))[spelling.start().index()]
    }

    /// Copies a grammar over characters, and returns the copy of each nonterminal, by number.
    /// A nonterminal with the name and rules of an earlier copy shares it.
    pub fn fragments(&mut self, grammar: &Grammar) -> Vec<Nonterminal> {
        self.fragments.import(grammar, None)
    }

    /// Makes the `?`, `*` and `+` that stand directly in the rules of `fragment` non-greedy: they
    /// stop as soon as the rest of the token matches.
    pub fn non_greedy(&mut self, fragment: Nonterminal) -> &mut Self {
        self.non_greedy.insert(fragment);
        self
    }

    /// Lets `fragment`, whose one rule should be empty, match only at the end of the input.
    pub fn only_at_end(&mut self, fragment: Nonterminal) -> &mut Self {
        self.only_at_end.insert(fragment);
        self
    }

    /// The lexer. Its automaton is built as inputs need it, so this is quick.
    ///
    /// # Errors
    /// If a rule is malformed.
    pub fn build(mut self) -> Result<Lexer, LexerError> {
        let fragments = self.fragments.to_grammar().ok_or(LexerError::NotCharacters)?;
        self.check(&fragments)?;
        self.rules.sort_by_key(|rule| matches!(rule.pattern, Pattern::Fragment(_)));
        let nfa = Nfa::new(&self, &fragments)?;
        let readings = Readings::new(&self, &nfa);
        let has_immediate = self.tokens.keys().any(|name| name.is_immediate);
        let is_plain = self.layout.is_none() && !self.is_contextual && !has_immediate;
        let caches = Pool::default();
        Ok(Lexer(Arc::new(Compiled {
            definition: self,
            fragments,
            nfa,
            readings,
            is_plain,
            caches,
        })))
    }

    /// The same rules with other `fragments`, which are numbered as this builder's are.
    pub(super) fn with_fragments(mut self, fragments: &Grammar) -> Self {
        self.fragments = Fragments::default();
        let copies = self.fragments(fragments);
        for rule in &mut self.rules {
            if let Pattern::Fragment(fragment) = &mut rule.pattern {
                *fragment = copies[fragment.index()];
            }
        }
        for marked in [&mut self.non_greedy, &mut self.only_at_end] {
            *marked = marked.iter().map(|fragment| copies[fragment.index()]).collect();
        }
        self
    }

    pub(super) fn find_literal(&self, text: &str) -> Option<Terminal> {
        let exact = self.tokens.get_index_of(&TokenName::new(text, true));
        let is_alike = |name: &TokenName| {
            name.is_literal && !name.is_immediate && lower(&name.text).eq(lower(text))
        };
        let alike = || self.is_caseless.then(|| self.tokens.keys().position(is_alike))?;
        exact.or_else(alike).map(|index| index as Terminal)
    }

    pub(super) fn find_token(&self, name: &str) -> Option<Terminal> {
        let name = TokenName::new(name, false);
        self.tokens.get_index_of(&name).map(|index| index as Terminal)
    }

    pub(super) fn is_same_but_for_fragments(&self, other: &Self) -> bool {
        self.tokens.iter().eq(&other.tokens)
            && (&self.rules, &self.layout) == (&other.rules, &other.layout)
            && (&self.non_greedy, &self.only_at_end) == (&other.non_greedy, &other.only_at_end)
            && self.inserted == other.inserted
            && (self.is_caseless, self.is_contextual) == (other.is_caseless, other.is_contextual)
    }

    fn intern(&mut self, name: TokenName, kind: TokenKind) -> Terminal {
        let entry = self.tokens.entry(name);
        let terminal = entry.index() as Terminal;
        entry.or_insert(kind);
        terminal
    }

    fn supplied(&mut self, name: &str, kind: TokenKind) -> Terminal {
        let terminal = self.declare(name);
        self.tokens[terminal as usize] = kind;
        terminal
    }

    fn check(&self, fragments: &Grammar) -> Result<(), LexerError> {
        let is_token = |terminal: Terminal| (terminal as usize) < self.tokens.len();
        let is_mode = |mode: &Mode| mode.index() < self.modes.len();
        for rule in &self.rules {
            let has_own_pattern = match &rule.pattern {
                Pattern::Literal(text) if text.is_empty() => return Err(LexerError::EmptyLiteral),
                Pattern::Literal(_) => true,
                Pattern::Fragment(fragment) => fragment.index() < fragments.nonterminals().len(),
            };
            let has_own_changes = rule.mode_changes.iter().all(|change| match change {
                ModeChange::Push(mode) | ModeChange::Set(mode) => is_mode(mode),
                ModeChange::Pop => true,
            });
            let has_own_modes = has_own_changes && rule.modes.iter().all(is_mode);
            if !(has_own_pattern && has_own_modes && rule.terminal().is_none_or(is_token)) {
                return Err(LexerError::Foreign(rule.name.clone()));
            }
            if rule.terminal().is_some_and(|t| self.tokens[t as usize].is_supplied()) {
                return Err(LexerError::Supplied(rule.name.clone()));
            }
        }
        let mut brackets = self.layout.iter().flat_map(|(layout, _)| &layout.brackets);
        let bullets = self.layout.iter().flat_map(|(layout, _)| &layout.bullets);
        let inserted =
            self.inserted.iter().flat_map(|own| own.closers.iter().chain([&own.terminal]));
        if brackets.any(|&(open, close)| !is_token(open) || !is_token(close))
            || !bullets.chain(inserted).all(|&terminal| is_token(terminal))
        {
            return Err(LexerError::Foreign("layout".to_owned()));
        }
        Ok(())
    }
}

fn lower(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}
