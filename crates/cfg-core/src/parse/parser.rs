//! The one entry point, which picks an engine for each grammar and input.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::conditions::ConditionChecker;
use super::cyk::{Cyk, CykChart};
use super::descent::{Descent, DescentCache};
use super::earley::{Earley, EarleyChart};
use super::forest::Forest;
use super::input::Input;
use super::limits::ParseLimits;
use super::postorder::NodeFilter;
use super::reader::Retention;
use super::rejection::{ParseError, Rejection};
use super::simple::{SimpleRecognizer, SimpleStack};
use super::tree::Tree;
use crate::conditions::Condition;
use crate::grammar::Grammar;
use crate::lexer::{Spacing, Token};
use crate::pool::{Pool, PoolGuard};
use crate::ranges::Terminal;
use crate::run::{Control, LimitExceeded};
use crate::simple::SimpleGrammar;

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
    /// The grammar's `Same` conditions. The others are for sampling only.
    matches: Vec<Condition>,
    descent: Descent,
    cyk: Option<Cyk>,
    /// Unset until determinising has been tried, unless the grammar is simple as written.
    simple: OnceLock<Option<SimpleRecognizer>>,
    /// How much input has been checked while `simple` was unset.
    seen: AtomicUsize,
    scratch: Pool<ParserScratch>,
}

#[derive(Debug, Default)]
struct ParserScratch {
    earley: EarleyChart,
    descent: DescentCache,
    simple: SimpleStack,
    cyk: CykChart,
}

/// A grammar whose CYK tables could be larger is left to Earley.
const MAX_CYK_BYTES: usize = 64 << 20;

/// Determinising is tried, once, when this much input has come or a limit is reached. By then
/// a failure costs about as much as the parsing so far, and a success speeds up the rest.
const DETERMINISE_AFTER: usize = 1 << 18;
/// The steps that the attempt may take.
const DETERMINISING_STEPS: u64 = 1_000_000;
/// On a shorter input, the steps that the top-down parser may waste outweigh what it saves.
const MIN_TOP_DOWN_SIZE: usize = 1 << 13;
/// The most that is spent on naming rules in a message, which is a tenth of the default limit.
const NAMING_STEPS: u64 = 100_000_000;

impl Parser {
    /// Compiles `grammar`.
    pub fn new(grammar: &Grammar) -> Self {
        if grammar.terminals().lexer().is_some() {
            // The engines for special forms know nothing of soft keywords or contexts.
            return Self::assemble(Earley::new(grammar), None, None.into());
        }
        match SimpleGrammar::try_from(grammar) {
            Ok(simple) => Self::deterministic(grammar, &simple),
            Err(_) => {
                let cyk = Cyk::from_grammar(grammar, MAX_CYK_BYTES).ok();
                Self::assemble(Earley::new(grammar), cyk, OnceLock::new())
            }
        }
    }

    /// The same parser under other limits.
    pub fn with_limits(self, limits: ParseLimits) -> Self {
        let cyk = self.cyk.map(|cyk| cyk.with_limits(limits));
        Self { earley: self.earley.with_limits(limits), cyk, ..self }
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
        if self.checks_same(input) {
            return match self.tree(input) {
                Err(ParseError::Limit(limit)) => Err(limit),
                answer => Ok(answer.is_ok()),
            };
        }
        let scratch = &mut *self.scratch();
        match self.simple_for(input) {
            Some(simple) => self.run_simple(simple, input, scratch),
            None if self.accepts_top_down(input, scratch) => Ok(true),
            None => self.earley_or_cyk(input, scratch).or_else(|limit| {
                self.run_simple(self.determinised().ok_or(limit)?, input, scratch)
            }),
        }
    }

    /// Like [`accepts`](Self::accepts), but a rejection says where and what was expected.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn check<'a>(&self, input: impl Into<Input<'a>>) -> Result<(), ParseError> {
        let input = input.into();
        if self.checks_same(input) {
            return self.tree(input).map(|_| ());
        } else if self.cyk.is_some() && self.accepts(input)? {
            return Ok(());
        }
        let scratch = &mut *self.scratch();
        let simple = match self.simple_for(input) {
            Some(simple) => simple,
            None if self.accepts_top_down(input, scratch) => return Ok(()),
            None => match self.earley.check(input, &mut scratch.earley) {
                Err(ParseError::Limit(limit)) => self.determinised().ok_or(limit)?,
                answer => return answer,
            },
        };
        if self.run_simple(simple, input, scratch)? {
            return Ok(());
        }
        simple.explain(input, &mut scratch.simple).map_err(|plain| {
            // Earley's parser knows the names of rules, but may be much slower to find the fault.
            let limits = self.earley.limits().at_most(NAMING_STEPS, 0);
            let reader = self.earley.reader(input, Retention::CurrentChunk);
            match reader.map(|mut r| self.earley.check_within(&mut r, &limits, &mut scratch.earley))
            {
                Ok(Err(named @ ParseError::Rejected(_))) => named,
                _ => plain.into(),
            }
        })
    }

    /// The tokens of `text`, as this grammar guides a contextual lexer to read them. Characters
    /// count as tokens, and so do words.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn tokens(&self, text: &str) -> Result<Vec<Token>, ParseError> {
        let mut reader = self.earley.reader(text.into(), Retention::Everything)?;
        self.earley.check_within(&mut reader, self.earley.limits(), &mut self.scratch().earley)?;
        let token = |(&terminal, span)| Token { terminal, span };
        Ok(if reader.spans.is_empty() {
            let spans = text.char_indices().map(|(start, c)| start..start + c.len_utf8());
            reader.sentence.iter().zip(spans).map(token).collect()
        } else {
            reader.sentence.iter().zip(reader.spans.iter().map(|s| s.range())).map(token).collect()
        })
    }

    /// A text that this parser accepts and reads as `tokens`, if one is found. Unlike
    /// [`Lexer::print`](crate::lexer::Lexer::print), it knows what a contextual lexer will expect.
    /// It is `None` for a grammar without a lexer.
    pub fn print(&self, tokens: &[(Terminal, &str)], spacing: Spacing) -> Option<String> {
        let mut printer = self.grammar().terminals().lexer()?.printer().spacing(spacing);
        let sentence: Vec<Terminal> = tokens.iter().map(|&(terminal, _)| terminal).collect();
        let mut reader = self.earley.reader((&sentence).into(), Retention::CurrentChunk).ok()?;
        reader.contexts = Some(Vec::new());
        let limits = self.earley.limits();
        self.earley.check_within(&mut reader, limits, &mut self.scratch().earley).ok()?;
        let mut contexts = reader.contexts.iter().flatten();
        for &(terminal, text) in tokens {
            match contexts.next() {
                Some(allowed) => printer.push_among(allowed, terminal, text),
                None => printer.push(terminal, text),
            }
        }
        printer.finish_checked()
    }

    /// The [first](super#the-first-tree) tree of `input`. It costs much less than the forest.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn tree<'a>(&self, input: impl Into<Input<'a>>) -> Result<Tree, ParseError> {
        self.obeying_tree(input.into(), NodeFilter::Named)
    }

    /// Like [`tree`](Self::tree), with a node for every rule applied, those of operators too.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn derivation<'a>(&self, input: impl Into<Input<'a>>) -> Result<Tree, ParseError> {
        self.obeying_tree(input.into(), NodeFilter::All)
    }

    /// Every tree of `input`.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn forest<'a>(&self, input: impl Into<Input<'a>>) -> Result<Forest, ParseError> {
        let input = input.into();
        let forest = self.earley.forest(input, &mut self.scratch().earley)?;
        if !self.checks_same(input) {
            return Ok(forest);
        }
        forest.obeying(&self.matches)?.ok_or_else(|| {
            match self.first_tree(input, NodeFilter::Named) {
                Ok(tree) => self.mismatch(&tree).expect("no tree obeys the conditions").into(),
                Err(error) => error,
            }
        })
    }

    /// Whether there are `Same` conditions to check. Tokens without their texts cannot be.
    fn checks_same(&self, input: Input<'_>) -> bool {
        !self.matches.is_empty()
            && (matches!(input, Input::Text(_)) || self.grammar().terminals().lexer().is_none())
    }

    /// The first place at which `tree` breaks a `Same` condition.
    fn mismatch(&self, tree: &Tree) -> Option<Rejection> {
        let violation = ConditionChecker::new(self.grammar(), &self.matches).check(tree).err()?;
        let kind = self.grammar().terminals().kind();
        Some(Rejection::mismatch(
            tree,
            kind,
            violation.source.unwrap_or_default(),
            violation.leaves,
        ))
    }

    /// The first tree that obeys the `Same` conditions. Mostly that is the first of all, which
    /// costs much less than the forest.
    fn obeying_tree(&self, input: Input<'_>, nodes: NodeFilter) -> Result<Tree, ParseError> {
        let tree = self.first_tree(input, nodes)?;
        let Some(mismatch) = self.checks_same(input).then(|| self.mismatch(&tree)).flatten() else {
            return Ok(tree);
        };
        let forest = self.earley.forest(input, &mut self.scratch().earley)?;
        Ok(forest.obeying(&self.matches)?.ok_or(mismatch)?.first_tree(nodes)?)
    }

    fn first_tree(&self, input: Input<'_>, nodes: NodeFilter) -> Result<Tree, ParseError> {
        let (earley, ParserScratch { earley: chart, descent: cache, .. }) =
            (&self.earley, &mut *self.scratch());
        let mut reader = earley.reader(input, Retention::Everything)?;
        if self.descent.suits(earley, nodes) {
            // Only Earley's parser can guide a lexer. The reader then keeps the tokens.
            if reader.wants_context() {
                earley.check_within(&mut reader, earley.limits(), chart)?;
            }
            if let Some(tree) = self.descent.parse(earley, nodes, &mut reader, (cache, chart))? {
                return Ok(tree.finish(reader.into()));
            }
            // The input is probably invalid, which takes far less memory to find out.
            earley.check_within(&mut reader, earley.limits(), chart)?;
        }
        earley.first_tree(reader, nodes, chart)
    }

    /// Whether the top-down parser, if it is worth trying, accepts `input`.
    fn accepts_top_down(&self, input: Input<'_>, scratch: &mut ParserScratch) -> bool {
        let ParserScratch { earley: chart, descent: cache, .. } = scratch;
        let earley = &self.earley;
        if input.size() < MIN_TOP_DOWN_SIZE
            || self.is_contextual()
            || !self.descent.suits(earley, NodeFilter::None)
        {
            return false;
        }
        let Ok(mut reader) = earley.reader(input, Retention::Everything) else { return false };
        let tree = self.descent.parse(earley, NodeFilter::None, &mut reader, (cache, chart));
        matches!(tree, Ok(Some(_)))
    }

    fn is_contextual(&self) -> bool {
        self.grammar().terminals().lexer().is_some_and(|lexer| lexer.is_contextual())
    }

    /// Runs the recogniser under this parser's limits.
    fn run_simple(
        &self,
        simple: &SimpleRecognizer,
        input: Input<'_>,
        scratch: &mut ParserScratch,
    ) -> Result<bool, LimitExceeded> {
        scratch.simple.limits = Some(*self.earley.limits());
        let is_accepted = simple.accepts(input, &mut scratch.simple);
        scratch.simple.overflow.take().map_or(Ok(is_accepted), Err)
    }

    fn deterministic(grammar: &Grammar, simple: &SimpleGrammar) -> Self {
        Self::assemble(Earley::new(grammar), None, SimpleRecognizer::new(simple).ok().into())
    }

    fn assemble(
        earley: Earley,
        cyk: Option<Cyk>,
        simple: OnceLock<Option<SimpleRecognizer>>,
    ) -> Self {
        let conditions = earley.grammar().conditions().iter();
        let matches = conditions.filter(|c| matches!(c, Condition::Same { .. })).cloned().collect();
        Self {
            matches,
            earley,
            descent: Descent::default(),
            cyk,
            simple,
            seen: AtomicUsize::new(0),
            scratch: Pool::default(),
        }
    }

    /// The recogniser, if the grammar has one. It counts `input` towards [`DETERMINISE_AFTER`].
    fn simple_for(&self, input: Input<'_>) -> Option<&SimpleRecognizer> {
        let has_seen_enough = || {
            self.seen.fetch_add(input.size(), Ordering::Relaxed) + input.size() >= DETERMINISE_AFTER
        };
        if self.simple.get().is_some() || has_seen_enough() { self.determinised() } else { None }
    }

    fn determinised(&self) -> Option<&SimpleRecognizer> {
        let determinise = || {
            let control = Control::new().max_steps(DETERMINISING_STEPS);
            SimpleRecognizer::new(&self.grammar().determinise_with(&control).ok()?).ok()
        };
        self.simple.get_or_init(determinise).as_ref()
    }

    /// CYK's cost is known beforehand and Earley's is not: it may be far less or far more.
    /// So Earley goes first, for about as long as CYK would take, unless that is less than it
    /// takes to read the grammar at each terminal.
    fn earley_or_cyk(
        &self,
        input: Input<'_>,
        scratch: &mut ParserScratch,
    ) -> Result<bool, LimitExceeded> {
        let Some(cyk) = self.cyk.as_ref().filter(|_| input.size() < DETERMINISE_AFTER) else {
            return self.earley.accepts(input, &mut scratch.earley);
        };
        let sentence = &*input.split(self.grammar().terminals());
        let (limits, cost) = (self.earley.limits(), cyk.steps_for(sentence.len()));
        if limits.check_steps(cost, sentence.len()).is_err() {
            return self.earley.accepts(sentence, &mut scratch.earley);
        }
        let is_dense = (self.grammar().rules().len() * sentence.len()) as u64 >= cost;
        // One of Earley's steps is counted as eight of CYK's.
        let trial = ParseLimits { steps: cost / 8, steps_per_terminal: 16, ..*limits };
        if !is_dense
            && let Ok(answer) =
                self.earley.accepts_within(sentence.into(), &trial, &mut scratch.earley)
        {
            return Ok(answer);
        }
        cyk.derives(self.grammar().start(), sentence, &mut scratch.cyk)
    }

    fn scratch(&self) -> PoolGuard<'_, ParserScratch> {
        self.scratch.get(ParserScratch::default)
    }
}

impl Clone for Parser {
    fn clone(&self) -> Self {
        Self::assemble(self.earley.clone(), self.cyk.clone(), self.simple.clone())
    }
}

impl From<&SimpleGrammar> for Parser {
    /// Trees are those of [`SimpleGrammar::to_grammar`].
    fn from(grammar: &SimpleGrammar) -> Self {
        match grammar.terminals().lexer() {
            Some(_) => Self::new(&grammar.to_grammar()),
            None => Self::deterministic(&grammar.to_grammar(), grammar),
        }
    }
}
