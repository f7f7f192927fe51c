//! The learner for grammars whose nonterminals are known, after Angluin.

use cfg_core::parse::{Earley, EarleyChart, Label, ParseError, ParseLimits};
use cfg_core::run::Interrupt;
use cfg_core::{Grammar, GrammarBuilder, Nonterminal, RangeSet, Terminal};
use indexmap::IndexSet;
use model_theory::grammar::{Languages, Model, Production, Refutation, Strategy};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::backtrace::{AskedModel, backtrace};
use crate::{Counterexample, Error, Event, Hypothesis, Learner, OracleError, Session, Word};

type Set<T> = IndexSet<T, FxBuildHasher>;

/// About what a rule takes in all its copies: this much, and this much for each symbol.
const RULE_BYTES: usize = 400;
const SYMBOL_BYTES: usize = 64;

/// A learner for any context-free grammar with at most `k` nonterminals in a rule, after Angluin,
/// *Learning k-bounded context-free grammars* (1987).
///
/// It is told the nonterminals, and may ask a [`Model`] whether one derives a word. A positive
/// counterexample brings every rule that could be used in deriving it; a negative one removes an
/// incorrect rule, which never comes back. Questions about the start symbol go to the session.
///
/// Rules may take [`DEFAULT_MEMORY`](Self::DEFAULT_MEMORY) unless the session has a limit.
///
/// ```
/// use cfg_core::{Grammar, Parser, run::Control};
/// use sdl_learner::teacher::{Bounded, Choice};
/// use sdl_learner::{Angluin, Dialogue, Session};
///
/// let palindromes: Grammar = r#"s ::= "a" s "a" | "b" s "b" | """#.parse()?;
/// let mut oracle = Parser::new(&palindromes);
/// let session = Session::new(&mut oracle, Control::new().start());
/// let teacher = Bounded::new(&palindromes, 10, Choice::Shortest)?;
/// let learned = Dialogue::new(Angluin::for_target(&palindromes), teacher, session).run()?;
/// assert!(Parser::new(&learned.grammar).accepts("abbbaaaaaabbba")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Angluin<M> {
    k: usize,
    strategy: Strategy,
    asked: Asked<M>,
    rules: Rules,
    refuted: FxHashSet<Production>,
    last_refutation: Option<Refutation>,
}

impl Angluin<Languages> {
    /// A learner that knows the nonterminals of `target` and the least `k` that fits it, and
    /// whose questions `target` answers.
    pub fn for_target(target: &Grammar) -> Self {
        let counts = (target.rules().iter())
            .map(|rule| rule.body.iter().filter_map(|symbol| symbol.as_nonterminal()).count());
        Self::new(target, counts.max().unwrap_or(0), Languages::new(target))
    }
}

impl<M> Angluin<M> {
    /// The bytes that the rules may take.
    pub const DEFAULT_MEMORY: usize = 1 << 30;

    /// A learner without rules. Of `outline` it sees only the kind of terminal, the nonterminals
    /// and the start symbol.
    pub fn new(outline: &Grammar, k: usize, model: M) -> Self {
        let names = outline.nonterminals().map(|n| outline.name(n).to_owned()).collect();
        let asked = Asked { model, names, start: outline.start(), answers: FxHashMap::default() };
        let rules = Rules { productions: Set::default(), parser: compile(outline, []), epoch: 0 };
        let (strategy, refuted) = Default::default();
        Self { k, strategy, asked, rules, refuted, last_refutation: None }
    }

    /// Sets the order of diagnosis. The default is from the top down.
    #[must_use]
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// The rules of the hypothesis, oldest first.
    pub fn productions(&self) -> impl ExactSizeIterator<Item = &Production> {
        self.rules.productions.iter()
    }

    /// The rule that was removed last, with the evidence against it.
    pub fn last_refutation(&self) -> Option<&Refutation> {
        self.last_refutation.as_ref()
    }
}

impl<M: Model<Error: std::error::Error + Send + Sync + 'static>> Angluin<M> {
    fn add_candidates(&mut self, word: &[Terminal], session: &mut Session) -> Result<(), Error> {
        let all = self.rules.parser.grammar().terminals().all();
        if !word.iter().all(|&terminal| all.contains(terminal)) {
            let reason = "has a letter outside the alphabet";
            return Err(Error::Unlearnable { word: session.spell(word), reason });
        }
        let limit = session.meter().limits().memory.unwrap_or(Self::DEFAULT_MEMORY);
        let mut room = Room { needed: 0, limit };
        self.productions().chain(&self.refuted).try_for_each(|rule| room.take(rule.body.len()))?;

        let owners = self.asked.owners(word, &mut room, session)?;
        let mut new = Set::default();
        for start in 0..=word.len() {
            let markings = markings(&word[start..], &owners[start..], self.k, room, session)?;
            for (heads, bodies) in owners[start].iter().zip(markings) {
                for (&head, body) in heads.iter().flat_map(|h| bodies.iter().map(move |b| (h, b))) {
                    let rule = Production { head, body: body.clone() };
                    let is_old =
                        self.refuted.contains(&rule) || self.rules.productions.contains(&rule);
                    if !is_old && *body != [Label::Nonterminal(head)] && new.insert(rule) {
                        room.take(body.len())?;
                    }
                }
            }
        }
        self.rules.productions.extend(new);
        self.rules.epoch += 1;
        self.rules.recompile();
        let (nonterminals, productions) = (self.asked.names.len(), self.productions().len() as u64);
        session.announce("learning", nonterminals);
        session.emit(|| Event::Growth { nonterminals, productions });
        Ok(())
    }
}

impl<M: Model<Error: std::error::Error + Send + Sync + 'static>> Learner for Angluin<M> {
    fn hypothesis(&self) -> &dyn Hypothesis {
        &self.rules
    }

    fn refine(
        &mut self,
        counterexample: &Counterexample,
        session: &mut Session,
    ) -> Result<(), Error> {
        let &Counterexample { ref word, positive } = counterexample;
        match (self.rules.parser.tree(&word[..], &mut EarleyChart::default()), positive) {
            (Err(ParseError::Limit(limit)), _) => Err(limit.into()),
            (Err(_), true) if !session.ask(word)? => {
                Err(Error::Contradiction { word: session.spell(word), member: false })
            }
            (Err(_), true) => self.add_candidates(word, session),
            (Ok(tree), false) => {
                let refutation = backtrace(&tree, &mut self.asked, self.strategy, session)?;
                self.rules.productions.shift_remove(&refutation.production);
                self.rules.recompile();
                self.refuted.insert(refutation.production.clone());
                self.last_refutation = Some(refutation);
                Ok(())
            }
            _ => Err(Error::NotACounterexample { word: session.spell(word), positive }),
        }
    }
}

/// For each start and then each length, the nonterminals that derive that part of a word.
type Owners = Vec<Vec<Vec<Nonterminal>>>;

/// For each length, every way of writing that prefix of `word` with up to `k` of its parts
/// replaced by nonterminals that derive them. It stops at the last prefix that one derives.
fn markings(
    word: &[Terminal],
    owners: &[Vec<Vec<Nonterminal>>],
    k: usize,
    mut room: Room,
    session: &Session,
) -> Result<Vec<Set<Vec<Label>>>, Interrupt> {
    let Some(longest) = owners[0].iter().rposition(|heads| !heads.is_empty()) else {
        return Ok(Vec::new());
    };
    let mut bodies = vec![Set::default(); longest + 1];
    let mut agenda = vec![(0, Vec::new(), 0)];
    while let Some((end, body, marks)) = agenda.pop() {
        if bodies[end].contains(&body) {
            continue;
        }
        room.take(body.len())?;
        session.meter().check()?;
        let followed_by = |label| [&body[..], &[label]].concat();
        if end < longest {
            agenda.push((end + 1, followed_by(Label::Terminal(word[end])), marks));
        }
        for (next, parts) in (end..=longest).zip(&owners[end]).filter(|_| marks < k) {
            agenda.extend(
                parts.iter().map(|&n| (next, followed_by(Label::Nonterminal(n)), marks + 1)),
            );
        }
        bodies[end].insert(body);
    }
    Ok(bodies)
}

/// An account of memory.
#[derive(Clone, Copy)]
struct Room {
    needed: usize,
    limit: usize,
}

impl Room {
    fn take(&mut self, symbols: usize) -> Result<(), Interrupt> {
        self.needed += RULE_BYTES + symbols * SYMBOL_BYTES;
        let Self { needed, limit } = *self;
        if needed > limit { Err(Interrupt::Memory { needed, limit }) } else { Ok(()) }
    }
}

/// The teacher's model, with its answers so far.
#[derive(Debug)]
struct Asked<M> {
    model: M,
    names: Vec<String>,
    start: Nonterminal,
    answers: FxHashMap<(Nonterminal, Word), bool>,
}

impl<M: Model<Error: std::error::Error + Send + Sync + 'static>> Asked<M> {
    fn owners(
        &mut self,
        word: &[Terminal],
        room: &mut Room,
        session: &mut Session,
    ) -> Result<Owners, Error> {
        let mut owners = vec![Vec::new(); word.len() + 1];
        for (start, row) in owners.iter_mut().enumerate() {
            for end in start..=word.len() {
                let mut heads = Vec::new();
                for nonterminal in (0..self.names.len()).map(Nonterminal::new) {
                    // A remembered answer is far smaller than a rule.
                    room.needed += size_of_val(&word[start..end]);
                    if self.contains(nonterminal, &word[start..end], session)? {
                        heads.push(nonterminal);
                    }
                }
                room.take(0)?;
                row.push(heads);
            }
        }
        Ok(owners)
    }
}

impl<M: Model<Error: std::error::Error + Send + Sync + 'static>> AskedModel for Asked<M> {
    fn contains(
        &mut self,
        nonterminal: Nonterminal,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        if nonterminal == self.start {
            return session.ask(word);
        }
        let question = (nonterminal, word.to_vec());
        if let Some(&answer) = self.answers.get(&question) {
            return Ok(answer);
        }
        session.spend(1)?;
        let answer =
            self.model.contains(nonterminal, word).map_err(|e| OracleError::Other(e.into()))?;
        self.answers.insert(question, answer);
        session.statistics.nonterminal_queries += 1;
        session.emit(|| {
            let nonterminal = self.names[nonterminal.index()].clone();
            Event::NonterminalMembership { nonterminal, word: word.into(), answer }
        });
        Ok(answer)
    }

    fn name(&self, nonterminal: Nonterminal, _: &Session) -> String {
        self.names[nonterminal.index()].clone()
    }
}

#[derive(Debug)]
struct Rules {
    productions: Set<Production>,
    parser: Earley,
    epoch: u64,
}

impl Rules {
    fn recompile(&mut self) {
        self.parser = compile(self.parser.grammar(), &self.productions);
    }
}

impl Hypothesis for Rules {
    fn accepts(&self, word: &[Terminal]) -> bool {
        // Only a chart of over 15 GiB fails, and `refine` reports that of the same word.
        self.parser.accepts(word, &mut EarleyChart::default()) == Ok(true)
    }

    fn grammar(&self) -> Grammar {
        self.parser.grammar().clone()
    }

    fn epoch(&self) -> Option<u64> {
        Some(self.epoch)
    }
}

/// A parser for `productions` over the symbols of `outline`.
fn compile<'p>(outline: &Grammar, productions: impl IntoIterator<Item = &'p Production>) -> Earley {
    let mut builder = GrammarBuilder::new(outline.terminals().clone());
    for nonterminal in outline.nonterminals() {
        builder.nonterminal(outline.name(nonterminal));
    }
    for Production { head, body } in productions {
        let body: cfg_core::Body = (body.iter())
            .map(|&label| match label {
                Label::Terminal(terminal) => builder.class(RangeSet::single(terminal)),
                Label::Nonterminal(nonterminal) => nonterminal.into(),
            })
            .collect();
        builder.add(*head, body);
    }
    let grammar = builder.build(outline.start()).expect("rules use only the outline's symbols");
    let unlimited = ParseLimits { memory: usize::MAX, steps: u64::MAX, steps_per_terminal: 0 };
    Earley::new(&grammar).with_limits(unlimited)
}
