//! Lexers, which cut text into the tokens that a grammar then takes as its terminals.
//!
//! ```
//! use cfg_core::lexer::Lexer;
//! use cfg_core::Format;
//!
//! let spelling = |text| Format::Ebnf.read(text);
//! let mut builder = Lexer::builder();
//! let (not, less) = (builder.literal("not"), builder.literal("<"));
//! let name = builder.token("NAME", &spelling("name ::= [a-z]+")?);
//! builder.skip("SPACE", &spelling("space ::= ' '+")?);
//! let lexer = builder.build()?;
//!
//! let tokens = lexer.tokens("not  note<b")?;
//! assert_eq!(Vec::from_iter(tokens.iter().map(|t| t.terminal)), [not, name, less, name]);
//! assert_eq!(tokens[1].span, 5..9);
//! assert_eq!(lexer.print([(not, "not"), (name, "x"), (less, "<"), (name, "y")]), "not x<y");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Which rule wins
//!
//! Among the rules of the current [`Mode`], the longest match wins; then a literal; then the
//! earliest rule. A soft keyword also has [other readings](Lexer::other_readings). Non-greedy
//! loops, modes and [`Action::More`] mean what they do in ANTLR 4, and a [`Layout`] treats line
//! breaks and indentation as Python does.
//!
//! # Contextual lexers
//!
//! In a [contextual](LexerBuilder::contextual) lexer only the tokens that the parser can take
//! next compete, along with the skip rules (Van Wyk and Schwerdfeger, "Context-aware scanning for
//! parsing extensible languages", 2007). Three refinements keep that from accepting too much:
//!
//! - A *keyword* is a literal with a letter or digit in it. Its *name rule* is the first token
//!   rule that matches it and cannot go on with a space, as free text can. A reserved keyword is
//!   never read by its name rule, even where the keyword itself cannot come.
//! - A keyword is not read where its name rule matches more, so `ifx` is never `if x`.
//! - White space is not skipped from the point at which a token that can come matches.

mod builder;
mod dfa;
mod fragments;
mod layout;
mod matcher;
mod nfa;
mod printer;
mod readings;
mod rules;
mod scanner;
mod spelling;
mod table;

use std::fmt;
use std::sync::Arc;

pub use self::builder::{LexerBuilder, LexerError};
pub use self::layout::{Insertion, Layout, LayoutTokens};
pub(crate) use self::printer::PrinterMark;
pub use self::printer::{Printer, Spacing};
pub use self::rules::{Action, Mode, ModeChange, Pattern, TokenKind, TokenRule};
pub use self::scanner::{Checkpoint, LexError, LexErrorKind, Scanner, Token};

pub(crate) use self::dfa::MAX_THREADS;
pub(crate) use self::rules::literal_class;
pub(crate) use self::table::FullDfa;

use self::matcher::MatcherCache;
use self::nfa::Nfa;
use self::readings::Readings;
use crate::grammar::{Grammar, Nonterminal};
use crate::pool::Pool;
use crate::quoting::{Quoted, printable};
use crate::ranges::{RangeSet, Terminal};

/// An immutable lexer. It is cheap to clone, and can be shared between threads.
///
/// Its tokens are the terminals `0..token_count()`. See the [module](self) for an example.
#[derive(Clone)]
pub struct Lexer(Arc<Compiled>);

struct Compiled {
    definition: LexerBuilder,
    fragments: Grammar,
    nfa: Nfa,
    readings: Readings,
    /// Whether it has no layout, context or immediate token to take into account.
    is_plain: bool,
    caches: Pool<MatcherCache>,
}

impl Lexer {
    /// A builder without tokens.
    pub fn builder() -> LexerBuilder {
        LexerBuilder::default()
    }

    /// A builder that holds all of this lexer. Tokens keep their numbers.
    pub fn to_builder(&self) -> LexerBuilder {
        self.0.definition.clone()
    }

    /// The tokens of `text`, without what is skipped. A contextual lexer lets every token compete
    /// everywhere here, so use [`Parser::tokens`](crate::Parser::tokens) for one.
    ///
    /// # Errors
    /// At the first place where no token can be read.
    pub fn tokens(&self, text: &str) -> Result<Vec<Token>, LexError> {
        let mut tokens = Vec::new();
        self.scanner(text).read(usize::MAX, |token| tokens.push(token)).map(|()| tokens)
    }

    /// Reads the tokens of `text` one at a time.
    pub fn scanner<'a>(&'a self, text: &'a str) -> Scanner<'a> {
        Scanner::new(self, text)
    }

    /// The terminals of `text`, which end in `unknown` if it cannot be read to its end.
    pub(crate) fn split(&self, text: &str, unknown: Terminal) -> Vec<Terminal> {
        let mut sentence = Vec::new();
        let outcome = self.scanner(text).read(usize::MAX, |token| sentence.push(token.terminal));
        sentence.extend(outcome.err().map(|_| unknown));
        sentence
    }

    /// The text of tokens with the given spellings, which are separated only where they would
    /// otherwise fuse. Layout tokens need no spelling. A [`Printer`] gives more control.
    pub fn print<'t>(&self, tokens: impl IntoIterator<Item = (Terminal, &'t str)>) -> String {
        let mut printer = self.printer();
        tokens.into_iter().for_each(|(terminal, text)| printer.push(terminal, text));
        printer.finish()
    }

    /// A printer with no tokens yet.
    pub fn printer(&self) -> Printer<'_> {
        Printer::new(self)
    }

    /// The number of tokens.
    pub fn token_count(&self) -> usize {
        self.0.definition.tokens.len()
    }

    /// Every token, in order.
    pub fn terminals(&self) -> std::ops::Range<Terminal> {
        0..self.token_count() as Terminal
    }

    /// What sort of token `terminal` is.
    ///
    /// # Panics
    /// If it is not one of this lexer's.
    pub fn kind(&self, terminal: Terminal) -> TokenKind {
        self.0.definition.tokens[terminal as usize]
    }

    /// The text of a literal or soft keyword, or the name of any other token.
    ///
    /// # Panics
    /// If it is not one of this lexer's.
    pub fn name(&self, terminal: Terminal) -> &str {
        &self.0.definition.tokens.get_index(terminal as usize).expect("a token").0.text
    }

    /// The token that an [immediate](LexerBuilder::immediate) token stands for. Any other is its
    /// own.
    pub fn base(&self, terminal: Terminal) -> Terminal {
        match self.0.definition.tokens.get_index(terminal as usize) {
            Some((_, &TokenKind::Immediate(base))) => base,
            _ => terminal,
        }
    }

    /// A token as a message shows it: a literal in quotes, any other by its name.
    pub fn describe(&self, terminal: Terminal) -> String {
        match self.terminals().contains(&terminal).then(|| self.kind(terminal)) {
            Some(TokenKind::Immediate(base)) => format!("adjacent {}", self.describe(base)),
            Some(kind) if kind.is_literal() => Quoted(self.name(terminal)).to_string(),
            Some(_) => printable(self.name(terminal)),
            None => "an unknown token".to_owned(),
        }
    }

    /// The literal or soft keyword with this text.
    pub fn literal(&self, text: &str) -> Option<Terminal> {
        self.0.definition.find_literal(text)
    }

    /// The token with this name that is not a literal.
    pub fn token(&self, name: &str) -> Option<Terminal> {
        self.0.definition.find_token(name)
    }

    /// The rules, in the order in which they win ties.
    pub fn rules(&self) -> &[TokenRule] {
        &self.0.definition.rules
    }

    /// The rules that emit `terminal`.
    pub fn rules_of(&self, terminal: Terminal) -> impl Iterator<Item = &TokenRule> + Clone {
        let action = Action::Emit(self.base(terminal));
        self.rules().iter().filter(move |rule| rule.action == action)
    }

    /// The grammar over characters that every [`Pattern::Fragment`] points into. Its start
    /// symbol means nothing.
    pub fn fragments(&self) -> &Grammar {
        &self.0.fragments
    }

    /// Whether the operators in the rules of `fragment` are [non-greedy](LexerBuilder::non_greedy).
    pub fn is_non_greedy(&self, fragment: Nonterminal) -> bool {
        self.0.definition.non_greedy.contains(&fragment)
    }

    /// Whether `fragment` matches [only at the end](LexerBuilder::only_at_end) of the input.
    pub fn is_only_at_end(&self, fragment: Nonterminal) -> bool {
        self.0.definition.only_at_end.contains(&fragment)
    }

    /// Every mode, [`Mode::DEFAULT`] first.
    pub fn modes(&self) -> impl ExactSizeIterator<Item = Mode> + Clone + use<> {
        (0..self.0.definition.modes.len()).map(Mode::new)
    }

    /// The name of `mode`.
    pub fn mode_name(&self, mode: Mode) -> &str {
        &self.0.definition.modes[mode.index()]
    }

    /// Whether literals match in either letter case.
    pub fn is_caseless(&self) -> bool {
        self.0.definition.is_caseless
    }

    /// Whether only the tokens that the parser can take next compete.
    pub fn is_contextual(&self) -> bool {
        self.0.definition.is_contextual
    }

    /// How line breaks and indentation count, if they do, and the tokens that stand for them.
    pub fn layout(&self) -> Option<(&Layout, LayoutTokens)> {
        self.0.definition.layout.as_ref().map(|(layout, tokens)| (layout, *tokens))
    }

    /// The token that follows all others, if there is [one](LexerBuilder::end).
    pub fn end(&self) -> Option<Terminal> {
        self.0.definition.end
    }

    /// The token that a line break can stand for, if there is [one](LexerBuilder::inserted).
    pub fn inserted(&self) -> Option<&Insertion> {
        self.0.definition.inserted.as_ref()
    }

    /// The tokens that `terminal` can also be read as. For a soft keyword that is the token of the
    /// first other rule that matches it or, in a contextual lexer, those of all. An immediate token
    /// can be read as its [base](Self::base). Other tokens have no other readings.
    pub fn other_readings(&self, terminal: Terminal) -> &[Terminal] {
        self.0.readings.0.get(terminal as usize).map_or(&[], |overlap| &overlap.other_readings)
    }

    /// `class` with the soft keywords and immediate tokens that can be read as one of its members.
    pub fn with_soft_keywords(&self, class: &RangeSet) -> RangeSet {
        let fits = |&soft: &Terminal| self.other_readings(soft).iter().any(|&t| class.contains(t));
        class.union(&self.terminals().filter(fits).collect())
    }
}

/// Equal lexers were built alike, so they have the same tokens under the same numbers.
impl PartialEq for Lexer {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.fragments(), other.fragments());
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.definition.is_same_but_for_fragments(&other.0.definition)
                && ours.rules() == theirs.rules()
                && ours.classes().eq(theirs.classes()))
    }
}

impl Eq for Lexer {}

impl fmt::Debug for Lexer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lexer")
            .field("tokens", &Vec::from_iter(self.terminals().map(|t| self.describe(t))))
            .field("rules", &self.rules())
            .field("fragments", &self.fragments().to_string())
            .field("layout", &self.layout())
            .field("is_caseless", &self.is_caseless())
            .field("is_contextual", &self.is_contextual())
            .finish_non_exhaustive()
    }
}
