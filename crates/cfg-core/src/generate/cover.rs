//! Sentences that together have every path of `k` rules.
//!
//! This is the k-path coverage of Havrikov and Zeller, "Systematically covering input structure"
//! (2019). Each path that no sentence has yet is put in its shortest context, and the rest of that
//! sentence is random, so that it covers other paths by the way.

use rustc_hash::FxHashSet;

use super::bytes::ByteChoices;
use super::choices::Choices;
use super::derivation::{ForcedPath, Plan};
use super::sample::Sample;
use super::sampler::{MAX_LENGTH, SampleError, Sampler, TOO_LONG};
use crate::analysis::{Contexts, Shortest, Step};
use crate::conditions::Condition;
use crate::grammar::{Class, Grammar, Nonterminal, Symbol};
use crate::parse::{Label, Tree};
use crate::ranges::Terminal;
use crate::run::LimitExceeded;

/// The most paths in a cover.
const MAX_PATHS: u64 = 1_000_000;
/// The most nodes in its trees, which can be quadratic in the paths.
const MAX_NODES: u64 = 20_000_000;
/// How often a path is tried in each shortest context, if the lexer or a condition objects.
const ANCHORED_TRIES: usize = 4;
/// How often it is then tried in a random context.
const FLOATING_TRIES: usize = 64;

/// The result of [`Sampler::cover_paths`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cover {
    /// The sentences, each with a path that none before it has.
    pub samples: Vec<Sample>,
    /// How many paths the grammar has.
    pub paths: usize,
    /// How many of them are in no sample, since the lexer or a side condition stood in the way.
    pub missed: usize,
}

/// Rules that are each applied to a child of the one before, and perhaps a terminal at the last
/// one's position. Without a terminal, that position is the end of the rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Path {
    pub(super) steps: Vec<Step>,
    pub(super) leaf: Option<Terminal>,
}

impl Sampler {
    /// Sentences whose derivations together use every rule that any sentence can use.
    ///
    /// # Errors
    /// As for [`cover_paths`](Self::cover_paths).
    pub fn cover(&mut self) -> Result<Vec<Vec<Terminal>>, SampleError> {
        Ok(self.cover_paths(1)?.samples.iter().map(|sample| sample.sentence().to_vec()).collect())
    }

    /// Sentences whose trees together have every path of up to `k` rules, each applied to a given
    /// symbol of the one before. Over tokens, they also have each token of each class.
    ///
    /// A sentence passes the bound on length only if its path occurs in none within the bound.
    ///
    /// ```
    /// let grammar: cfg_core::Grammar = "e ::= 'x' | '-' e | e '!'".parse()?;
    /// let cover = cfg_core::Sampler::new(&grammar, 0)?.cover_paths(2)?;
    /// assert_eq!((cover.paths, cover.missed), (3 + 2 * 3, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If some path occurs only in sentences past the limit, or the cover is too large.
    pub fn cover_paths(&mut self, k: usize) -> Result<Cover, SampleError> {
        let generator = self.generator.clone();
        let shortest = generator.grammar.shortest_by(generator.tables.widths.clone());
        let contexts = PathContexts::new(&generator.grammar, &shortest);
        let paths = self.paths(&contexts.from_start, k)?;
        let (mut samples, mut covered, mut nodes) = (Vec::new(), FxHashSet::default(), 0);
        for path in &paths {
            if !covered.contains(path)
                && let Some(sample) =
                    self.sample_through(&contexts, path, None, Some(self.slack()))?
            {
                note_paths(&generator.grammar, sample.tree(), k, &mut covered);
                nodes += sample.tree().nodes().len() as u64;
                samples.push(sample);
            }
            if nodes > MAX_NODES {
                let what = "nodes in the trees of a cover";
                return Err(LimitExceeded { what, limit: MAX_NODES }.into());
            }
        }
        let missed = paths.iter().filter(|path| !covered.contains(path)).count();
        Ok(Cover { samples, paths: paths.len(), missed })
    }

    /// The paths of up to `k` rules. Far and long ones come first, as they cover others on the way.
    pub(super) fn paths(&self, contexts: &Contexts, k: usize) -> Result<Vec<Path>, SampleError> {
        let (grammar, tables) = (self.grammar(), &self.generator.tables);
        let last_steps = |head| {
            let rules = grammar.rule_numbers(head).filter(|&rule| tables.is_usable(rule));
            rules.map(|rule| Step { rule, position: grammar.rules()[rule].body.len() })
        };
        let firsts =
            contexts.nonterminals().flat_map(last_steps).take(if k > 0 { usize::MAX } else { 0 });
        let mut paths = Vec::from_iter(firsts.map(|step| Path { steps: vec![step], leaf: None }));
        let mut next = 0;
        while let Some(Path { steps, leaf }) = paths.get(next).cloned() {
            let (last, before) = steps.split_last().expect("a path has a rule");
            let body = grammar.rules()[last.rule].body.iter().enumerate();
            for (position, &symbol) in body.filter(|_| leaf.is_none()) {
                let sample_through = || before.iter().copied().chain([Step { position, ..*last }]);
                match symbol {
                    Symbol::Nonterminal(child) if steps.len() < k => {
                        paths.extend(last_steps(child).map(|step| Path {
                            steps: sample_through().chain([step]).collect(),
                            leaf: None,
                        }))
                    }
                    Symbol::Class(class) if before.is_empty() && has_tokens(grammar, class) => {
                        paths.extend((tables.members[class.index()].common().iter()).map(
                            |&token| Path { steps: sample_through().collect(), leaf: Some(token) },
                        ))
                    }
                    _ => {}
                }
            }
            // A path of one rule each for a long cycle is small in number but not in size.
            if paths.len() as u64 > MAX_PATHS || steps.len() > 64 {
                return Err(LimitExceeded { what: "paths to cover", limit: MAX_PATHS }.into());
            }
            next += 1;
        }
        paths.reverse();
        Ok(paths)
    }

    /// A sentence with `path`, whose leaf is spelt as given. Unless the path needs more, it is at
    /// most `slack` longer than the shortest sentence. Without a `slack`, it is as short and plain
    /// as can be.
    pub(super) fn sample_through(
        &mut self,
        contexts: &PathContexts,
        path: &Path,
        spelling: Option<&str>,
        slack: Option<u64>,
    ) -> Result<Option<Sample>, SampleError> {
        let (generator, leaf) =
            (self.generator.clone(), path.leaf.map(|terminal| (terminal, spelling)));
        let head = generator.grammar.rules()[path.steps[0].rule].head;
        let full_paths =
            Vec::from_iter(contexts.to(head).map(|way| [way, path.steps.clone()].concat()));
        let anchored = full_paths.iter().flat_map(|steps| [&steps[..]; ANCHORED_TRIES]);
        // A spelling that does not fit where it is shortest is a keyword, or the like.
        let floating = if spelling.is_some() { 0 } else { FLOATING_TRIES };
        let floating = std::iter::repeat_n((&path.steps[..], true), floating);
        let tries = anchored.map(|steps| (steps, false)).chain(floating);
        for (attempt, (steps, starts_anywhere)) in tries.enumerate() {
            let excess = generator.tables.excess_of(steps);
            if excess > MAX_LENGTH - self.least_length() {
                return Err(TOO_LONG.into());
            }
            let (is_plain, slack) = (slack.is_none() && attempt == 0, slack.unwrap_or(0));
            // What a condition asks for, such as a declaration, may need room of its own.
            let slack = if starts_anywhere {
                slack.max(excess + 4 * attempt as u64)
            } else {
                slack.max(excess)
            };
            let budget = excess + self.random.below((slack - excess) as usize + 1) as u64;
            self.random.set_budget(budget);
            let forced = ForcedPath { steps, leaf, starts_anywhere };
            let mut plan =
                Plan { forced, wants_tree: true, ..Plan::new(generator.grammar.start(), slack) };
            plan.uses_names = starts_anywhere;
            let is_exact = generator.lexicon.is_none() || slack == excess || attempt > 0;
            let bound = if is_exact { MAX_LENGTH } else { self.bound };
            plan.is_plain = is_plain;
            let text = match is_plain {
                true => {
                    generator.sentence(&plan, bound, &mut self.scratch, &mut ByteChoices::new(&[]))
                }
                false => generator.sentence(&plan, bound, &mut self.scratch, &mut self.random),
            };
            if let Some(text) = text {
                return Ok(Some(generator.sample(&self.scratch, text)));
            }
        }
        Ok(None)
    }
}

/// The shortest contexts in which a path is tried.
pub(super) struct PathContexts<'s> {
    pub(super) from_start: Contexts<'s>,
    /// From each nonterminal that a `Within` condition allows.
    from_allowed: Vec<(Nonterminal, Contexts<'s>)>,
}

impl<'s> PathContexts<'s> {
    pub(super) fn new(grammar: &Grammar, shortest: &'s Shortest) -> Self {
        let allowed = grammar.conditions().iter().flat_map(|condition| match condition {
            Condition::Within { allowed, .. } => &allowed[..],
            _ => &[],
        });
        let from_allowed = allowed.map(|&root| (root, shortest.contexts_under(root))).collect();
        Self { from_start: shortest.contexts(), from_allowed }
    }

    /// The shortest way to `target`, and then the shortest through each allowed ancestor.
    fn to(&self, target: Nonterminal) -> impl Iterator<Item = Vec<Step>> {
        let detours = self.from_allowed.iter().filter_map(move |(root, below)| {
            Some([self.from_start.steps(*root)?, below.steps(target)?].concat())
        });
        self.from_start.steps(target).into_iter().chain(detours)
    }
}

fn has_tokens(grammar: &Grammar, class: Class) -> bool {
    grammar.terminals().lexer().is_some() && grammar.class(class).as_single().is_none()
}

/// Adds the paths of up to `k` rules in `tree`.
fn note_paths(grammar: &Grammar, tree: &Tree, k: usize, paths: &mut FxHashSet<Path>) {
    let mut parents = vec![None; tree.nodes().len()];
    for node in tree.nodes() {
        let Some(rule) = node.rule() else { continue };
        let body = &grammar.rules()[rule].body;
        for (position, (child, symbol)) in node.children().zip(body).enumerate() {
            let step = Step { rule, position };
            parents[child.index()] = Some((node.index(), step));
            if let (Label::Terminal(token), &Symbol::Class(class)) = (child.label(), symbol)
                && has_tokens(grammar, class)
            {
                paths.insert(Path { steps: vec![step], leaf: Some(token) });
            }
        }
        let last = (node.index(), Step { rule, position: body.len() });
        let mut path = Path { steps: Vec::new(), leaf: None };
        for (_, step) in std::iter::successors(Some(last), |&(node, _)| parents[node]).take(k) {
            path.steps.insert(0, step);
            if !paths.contains(&path) {
                paths.insert(path.clone());
            }
        }
    }
}
