//! The initial grammar, which proves the examples in every way and nothing else.

use std::ops::Range;

use cfg_core::{Grammar, RangeSet, Symbol, Terminal, TerminalKind};
use rustc_hash::FxHashSet;

use super::brackets::Bracketed;
use super::clauses::{Clauses, Example, Meaning, Predicate};
use super::pairs::Pairs;
use super::proofs::Prover;
use crate::corpus::{Corpus, CorpusError};

/// Why there is no initial grammar.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InitialError {
    /// A sentence is longer than [`Clauses::MAX_SENTENCE`].
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    /// The grammar would have more than [`Clauses::MAX_INITIAL`] clauses.
    #[error(
        "line {line}: the initial grammar passes the limit of {} clauses",
        Clauses::MAX_INITIAL
    )]
    TooManyClauses {
        /// The line at which the limit is passed.
        line: usize,
    },
    /// The known rules have another kind of terminal than the examples.
    #[error("the known rules are over {}, but the examples are split into {}", noun(*.known), noun(*.examples))]
    OtherTerminals {
        /// The kind in the known rules.
        known: TerminalKind,
        /// The kind in the examples.
        examples: TerminalKind,
    },
}

fn noun(kind: TerminalKind) -> &'static str {
    match kind {
        TerminalKind::Chars => "characters",
        TerminalKind::Bytes => "bytes",
        TerminalKind::Words(_) => "words",
        TerminalKind::Tokens => "tokens",
    }
}

impl Clauses {
    /// The most tokens in an example. One of `n` tokens brings about `n³ / 6` clauses.
    pub const MAX_SENTENCE: usize = 64;
    /// The most clauses in an initial grammar.
    pub const MAX_INITIAL: usize = 500_000;

    /// A predicate for every part of an example, and a clause for every way to split one in two.
    ///
    /// # Errors
    /// Past [`MAX_SENTENCE`](Self::MAX_SENTENCE) or [`MAX_INITIAL`](Self::MAX_INITIAL).
    pub fn initial(corpus: &Corpus) -> Result<Self, InitialError> {
        Self::from_examples(corpus, |_| &[])
    }

    /// The initial grammar without the parts that cross a bracket.
    ///
    /// # Errors
    /// As for [`initial`](Self::initial).
    pub fn bracketed(examples: &Bracketed) -> Result<Self, InitialError> {
        Self::from_examples(examples.corpus(), |index| examples.spans(index))
    }

    /// Adds known rules. A nonterminal named `s` or `start` is `s`. Each of the others becomes a
    /// concept, with the parts of examples that it derives as its members.
    ///
    /// # Errors
    /// If the rules have another kind of terminal than the examples.
    pub fn join(&mut self, known: &Grammar) -> Result<(), InitialError> {
        let (theirs, ours) = (known.terminals().kind(), self.terminals.kind());
        if noun(theirs) != noun(ours) {
            return Err(InitialError::OtherTerminals { known: theirs, examples: ours });
        }
        let facts: Vec<Predicate> = known.classes().map(|set| self.fact(known, set)).collect();
        let concepts: Vec<Predicate> = (known.nonterminals())
            .map(|nonterminal| match known.name(nonterminal) {
                "s" | "start" => Predicate::START,
                name => self.declare(Meaning::Concept(name.to_owned())),
            })
            .collect();
        for rule in known.rules() {
            let body = rule.body.iter().map(|symbol| match symbol {
                Symbol::Class(class) => facts[class.index()],
                Symbol::Nonterminal(nonterminal) => concepts[nonterminal.index()],
            });
            self.add(concepts[rule.head.index()], &Vec::from_iter(body));
        }
        let named =
            known.nonterminals().filter(|&nonterminal| known.operator(nonterminal).is_none());
        let named: FxHashSet<Predicate> =
            named.map(|nonterminal| concepts[nonterminal.index()]).collect();
        let mut memberships = Vec::new();
        let prover = Prover::new(self);
        for example in &self.examples {
            for (concept, span) in prover.prove(&prover.facts(&example.tokens)).spans() {
                if named.contains(&concept) && example.allows(&span) {
                    memberships
                        .extend(self.text(&example.tokens[span]).map(|text| (concept, text)));
                }
            }
        }
        for (concept, text) in memberships {
            self.add(concept, &[text]);
        }
        Ok(())
    }

    /// The fact for a class of the known rules, whose words have other numbers.
    fn fact(&mut self, known: &Grammar, set: &RangeSet) -> Predicate {
        let set: RangeSet = match self.terminals.kind() {
            TerminalKind::Words(_) => {
                let words = set.iter().filter_map(|terminal| known.terminals().word(terminal));
                words.map(|word| self.terminals.intern(word)).collect()
            }
            _ => set.clone(),
        };
        match set.first() {
            Some(only) if set.len() == 1 => self.declare_text(&[only]),
            _ => self.declare(Meaning::AnyOf(set)),
        }
    }

    fn from_examples<'a>(
        corpus: &Corpus,
        brackets: impl Fn(usize) -> &'a [Range<usize>],
    ) -> Result<Self, InitialError> {
        let mut clauses = Self::new(corpus.terminals().clone());
        let (mut seen, mut size) = (FxHashSet::default(), 0);
        for (index, tokens) in corpus.sentences().enumerate() {
            let (line, length) = (corpus.line(index), tokens.len());
            if length > Self::MAX_SENTENCE {
                return Err(
                    CorpusError::LongSentence { line, length, limit: Self::MAX_SENTENCE }.into()
                );
            }
            if seen.insert((tokens, brackets(index))) {
                let example =
                    Example { tokens: tokens.to_vec(), brackets: brackets(index).to_vec() };
                size += clauses.add_splits(&example);
                clauses
                    .marked
                    .extend(example.brackets.iter().map(|span| tokens[span.clone()].to_vec()));
                clauses.examples.push(example);
            }
            if size > Self::MAX_INITIAL {
                return Err(InitialError::TooManyClauses { line });
            }
        }
        if !clauses.marked.is_empty() {
            clauses.marked.extend(corpus.sentences().map(Vec::from));
        }
        clauses.pairs = Pairs::new(&Vec::from_iter(clauses.examples.iter().map(|e| &e.tokens[..])));
        Ok(clauses)
    }

    /// Adds the clauses of one example, and counts the new ones.
    fn add_splits(&mut self, example: &Example) -> usize {
        let tokens: &[Terminal] = &example.tokens;
        let n = tokens.len();
        if n == 1 {
            let fact = self.declare_text(tokens);
            return self.add(Predicate::START, &[fact]).into();
        }
        let mut parts = vec![vec![None; n + 1]; n];
        let mut added = 0;
        for length in 1..=n {
            for (start, end) in (0..).zip(length..=n).filter(|&(i, j)| example.allows(&(i..j))) {
                let head = if length == n {
                    Predicate::START
                } else {
                    self.declare_text(&tokens[start..end])
                };
                parts[start][end] = Some(head);
                let splits =
                    (start + 1..end).filter_map(|at| Some([parts[start][at]?, parts[at][end]?]));
                added += splits.filter(|body| self.add(head, body)).count();
            }
        }
        added
    }
}
