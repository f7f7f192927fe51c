//! The one entry point, which picks an engine for each grammar and input.

use std::sync::{Mutex, PoisonError};

use super::{
    Cyk, CykChart, Earley, EarleyChart, Forest, Input, ParseError, ParseLimits, SimpleRecognizer,
    SimpleStack, Tree,
};
use crate::run::LimitExceeded;
use crate::{Grammar, SimpleGrammar, Terminal};

/// A compiled grammar that parses with whichever engine is fastest for it.
///
/// It takes any context-free grammar, can be shared between threads, and keeps its scratch
/// space from one input to the next. An input is a `&str` or a `&[Terminal]`.
///
/// ```
/// use cfg_core::{Grammar, Parser};
///
/// let mut builder = Grammar::builder();
/// let sum = builder.nonterminal("sum");
/// builder.rule(sum, &[&sum, &"+", &sum]).rule(sum, &[&('0'..='9')]);
/// let parser = Parser::new(&builder.build(sum)?);
///
/// assert!(parser.accepts("1+2")?);
/// assert_eq!(parser.forest("1+2+3+4")?.count()?, 5.into());
/// let fault = parser.check("1+x").unwrap_err();
/// assert_eq!(fault.to_string(), "at position 2: expected '0'-'9', found 'x'");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Parser {
    earley: Earley,
    specialist: Specialist,
    /// Scratch space that no call is using. There are as many as calls have ever overlapped.
    #[expect(clippy::vec_box, reason = "a scratch is large, and moves at every call")]
    idle: Mutex<Vec<Box<Scratch>>>,
}

/// An engine for a special kind of grammar.
#[derive(Clone, Debug)]
enum Specialist {
    None,
    Simple(SimpleRecognizer),
    Cyk(Cyk),
}

#[derive(Debug, Default)]
struct Scratch {
    earley: EarleyChart,
    simple: SimpleStack,
    cyk: CykChart,
}

/// A grammar whose CYK tables could be larger is left to Earley.
const MAX_CYK_BYTES: usize = 64 << 20;

impl Parser {
    /// Compiles `grammar`.
    pub fn new(grammar: &Grammar) -> Self {
        let simple = SimpleGrammar::try_from(grammar).ok();
        let specialist = Specialist::simple(simple.as_ref()).or_else(|| Specialist::cyk(grammar));
        Self::assemble(Earley::new(grammar), specialist.unwrap_or(Specialist::None))
    }

    /// The same parser under other limits.
    pub fn with_limits(self, limits: ParseLimits) -> Self {
        let specialist = match self.specialist {
            Specialist::Cyk(cyk) => Specialist::Cyk(cyk.with_limits(limits)),
            other => other,
        };
        Self::assemble(self.earley.with_limits(limits), specialist)
    }

    /// The grammar that was compiled.
    pub fn grammar(&self) -> &Grammar {
        self.earley.grammar()
    }

    /// Whether `input` is in the language.
    ///
    /// # Errors
    /// If the input is past the [limits](ParseLimits).
    pub fn accepts<'a>(&self, input: impl Into<Input<'a>>) -> Result<bool, LimitExceeded> {
        let input = input.into();
        self.with_scratch(|scratch| match &self.specialist {
            Specialist::None => self.earley.accepts(input, &mut scratch.earley),
            Specialist::Simple(simple) => Ok(simple.accepts(input, &mut scratch.simple)),
            Specialist::Cyk(cyk) => {
                self.race(cyk, &input.split(self.grammar().terminals()), scratch)
            }
        })
    }

    /// Like [`accepts`](Self::accepts), but a rejection says where and what was expected.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn check<'a>(&self, input: impl Into<Input<'a>>) -> Result<(), ParseError> {
        let input = input.into();
        if !matches!(self.specialist, Specialist::None) && self.accepts(input)? {
            return Ok(());
        }
        self.with_scratch(|scratch| self.earley.check(input, &mut scratch.earley))
    }

    /// One tree of `input`. It costs much less than the forest if there are many.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn tree<'a>(&self, input: impl Into<Input<'a>>) -> Result<Tree, ParseError> {
        self.with_scratch(|scratch| self.earley.tree(input, &mut scratch.earley))
    }

    /// Every tree of `input`.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn forest<'a>(&self, input: impl Into<Input<'a>>) -> Result<Forest, ParseError> {
        self.with_scratch(|scratch| self.earley.forest(input, &mut scratch.earley))
    }

    fn assemble(earley: Earley, specialist: Specialist) -> Self {
        Self { earley, specialist, idle: Mutex::default() }
    }

    /// CYK's cost is known beforehand and Earley's is not: it may be far less or far more.
    /// So Earley goes first, for about as long as CYK would take.
    fn race(
        &self,
        cyk: &Cyk,
        sentence: &[Terminal],
        scratch: &mut Scratch,
    ) -> Result<bool, LimitExceeded> {
        let (limits, cost) = (self.earley.limits(), cyk.steps_for(sentence.len()));
        if limits.check_steps(cost, sentence.len()).is_err() {
            return self.earley.accepts(sentence, &mut scratch.earley);
        }
        let trial = ParseLimits { steps: cost / 16, steps_per_terminal: 16, ..*limits };
        (self.earley.accepts_within(sentence, &trial, &mut scratch.earley))
            .or_else(|_| cyk.derives(self.grammar().start(), sentence, &mut scratch.cyk))
    }

    fn with_scratch<T>(&self, work: impl FnOnce(&mut Scratch) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = idle().pop().unwrap_or_default();
        let result = work(&mut scratch);
        idle().push(scratch);
        result
    }
}

impl Clone for Parser {
    fn clone(&self) -> Self {
        Self::assemble(self.earley.clone(), self.specialist.clone())
    }
}

impl From<&SimpleGrammar> for Parser {
    /// Trees are those of [`SimpleGrammar::to_grammar`].
    fn from(grammar: &SimpleGrammar) -> Self {
        let specialist = Specialist::simple(Some(grammar)).unwrap_or(Specialist::None);
        Self::assemble(Earley::new(&grammar.to_grammar()), specialist)
    }
}

impl Specialist {
    fn simple(grammar: Option<&SimpleGrammar>) -> Option<Self> {
        SimpleRecognizer::new(grammar?).ok().map(Self::Simple)
    }

    fn cyk(grammar: &Grammar) -> Option<Self> {
        Cyk::from_grammar(grammar, MAX_CYK_BYTES).ok().map(Self::Cyk)
    }
}
