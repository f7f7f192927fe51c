//! One leftmost derivation, steered by a budget of length and checked against side conditions.
//!
//! Two quantities govern length. The *slack* is how much longer the word may still become than
//! the shortest completion of what has been derived. A rule is taken only if its excess fits the
//! slack, so the bound holds, and the shortest rule always fits, so there is no dead end. The
//! *budget* is softer: each node gets a share of its parent's, and prefers rules that can spend
//! it, which spreads the length over the whole tree.
//!
//! A node that must repeat an earlier text is derived from that text. When a condition is broken
//! all the same, the derivation goes back to an ancestor, the farther the more often it has failed.

mod backtrack;
mod guidance;
mod plan;
mod scratch;

use std::ops::Range;

use self::backtrack::{Conflict, Retrying, Snapshot};
use self::guidance::{PathProgress, Replay};
pub(super) use self::plan::{ForcedPath, Plan};
pub(super) use self::scratch::DerivationScratch;
use self::scratch::{Event, OpenNode};
use super::choices::{BudgetShare, Choices};
use super::generator::Generator;
use super::spelling::Speller;
use super::tables::{Alternative, BodyItem, HeadTable};
use crate::grammar::{Class, Nonterminal};
use crate::parse::ConditionChecker;
use crate::ranges::Terminal;

/// Empty and unit rules cost no length, so the nodes are bounded too: this many for each terminal.
const NODES_PER_TERMINAL: u64 = 32;
/// Past that bound, nodes take their shortest rules. After this many more, a nullable one gets no
/// rule at all, since even the derivation of the empty word can be exponentially large.
const EXTRA_NODES: i64 = 1 << 16;
/// A derivation gives up when it has gone back this often, and four times more for each terminal.
const RETRIES: usize = 256;

pub(super) struct Derivation<'m, 'a, C> {
    generator: &'m Generator,
    plan: &'a Plan<'a>,
    scratch: &'a mut DerivationScratch,
    choices: &'a mut C,
    /// Only a copy or a spelling can make it negative.
    slack: i64,
    /// How many more nodes may choose their rules freely.
    free_nodes: i64,
    /// Where [`EXTRA_NODES`] are used up too.
    min_free_nodes: i64,
    /// Where the root's budget ends.
    end: i64,
    progress: PathProgress,
    checker: Option<ConditionChecker<'m>>,
    speller: Option<Speller<'m>>,
    /// One for each frame, if anything can fail.
    snapshots: Vec<Snapshot>,
    /// What a node that copies another has yet to do, in reverse order.
    replays: Vec<Replay>,
    retrying: Option<Retrying>,
}

impl<'m, 'a, C: Choices> Derivation<'m, 'a, C> {
    pub(super) fn new(
        generator: &'m Generator,
        plan: &'a Plan<'a>,
        scratch: &'a mut DerivationScratch,
        choices: &'a mut C,
    ) -> Self {
        scratch.sentence.clear();
        scratch.events.clear();
        scratch.frames.clear();
        let (heads, conditions) = (&generator.tables.heads, generator.grammar.conditions());
        let growth = match generator.tables.is_fitted {
            true => plan.slack,
            false => plan.slack.min(2 * u64::from(choices.budget().left()) + 16),
        };
        let length = heads[plan.root.index()].length.min(u32::MAX.into()) + growth;
        let free_nodes = (NODES_PER_TERMINAL * length) as i64 + 2 * heads.len() as i64 + 64;
        Self {
            generator,
            plan,
            scratch,
            end: choices.budget().end,
            choices,
            slack: plan.slack as i64,
            free_nodes,
            min_free_nodes: -free_nodes - EXTRA_NODES,
            progress: PathProgress::default(),
            checker: (!conditions.is_empty())
                .then(|| ConditionChecker::new(&generator.grammar, conditions)),
            speller: generator.lexicon.as_ref().map(|lexicon| Speller::new(lexicon, plan.style)),
            snapshots: Vec::new(),
            replays: Vec::new(),
            retrying: None,
        }
    }

    /// Derives a word into the scratch space, and returns the speller of its tokens, if it has any.
    pub(super) fn run(mut self) -> Option<Option<Speller<'m>>> {
        (self.generator.tables.heads[self.plan.root.index()].length <= u32::MAX.into())
            .then_some(())?;
        let is_bare = self.checker.is_none()
            && self.speller.is_none()
            && self.plan.forced.steps.is_empty()
            && !self.plan.wants_tree;
        if is_bare {
            self.run_bare();
            return Some(None);
        }
        if let Some(checker) = &mut self.checker {
            self.plan.ancestors.iter().for_each(|&above| _ = checker.open(above, 0));
        }
        let (mut outcome, mut retries) = (self.enter(self.plan.root, &BudgetShare::All), 0);
        let mut longest = 0;
        loop {
            longest = self.scratch.sentence.len().max(longest);
            outcome = match outcome {
                Ok(()) if self.scratch.frames.is_empty() => break,
                // Copies of copies can double the length at each level.
                Ok(()) if self.slack < -(self.plan.slack as i64 + RETRIES as i64) => return None,
                Ok(()) => self.advance(),
                Err(_) if retries > RETRIES + 4 * longest => return None,
                Err(conflict) => {
                    retries += 1;
                    self.backtrack(conflict)
                }
            };
        }
        (self.progress.steps >= self.plan.forced.steps.len()).then_some(self.speller)
    }

    /// The same derivation where there is nothing to check or record. The sampling benchmark
    /// times both, as text and with trees.
    fn run_bare(&mut self) {
        let tables = &self.generator.tables;
        let mut item = self.choose(&tables.heads[self.plan.root.index()]).map(|rule| rule.body);
        while let Some(at) = item {
            item = Some(at + 1);
            match &tables.items[at as usize] {
                &BodyItem::Terminal(terminal, _) => self.scratch.sentence.push(terminal),
                BodyItem::Class(class) => {
                    let member =
                        tables.members[class.index()].draw(self.choices, self.plan.is_plain);
                    self.scratch.sentence.push(member);
                }
                &BodyItem::Nonterminal(nonterminal, ref share) => {
                    let outer = self.choices.enter(share);
                    self.scratch.frames.push(OpenNode { nonterminal, item: at + 1, outer });
                    let rule = self.choose(&tables.heads[nonterminal.index()]);
                    item = Some(rule.map_or(tables.empty_body(), |rule| rule.body));
                }
                BodyItem::End => {
                    let frame = self.scratch.frames.pop();
                    item = frame.inspect(|frame| self.choices.leave(frame.outer)).map(|f| f.item);
                }
            }
        }
        debug_assert!(self.slack >= 0, "only a copy or a spelling can pass the bound");
    }

    /// Takes the next item of the innermost node.
    fn advance(&mut self) -> Result<(), Conflict> {
        let frame = self.scratch.frames.last_mut().expect("a node is open");
        let item = &self.generator.tables.items[frame.item as usize];
        frame.item += 1;
        match *item {
            BodyItem::Terminal(terminal, class) => self.leaf(class, Some(terminal)),
            BodyItem::Class(class) => self.leaf(class, None),
            BodyItem::Nonterminal(nonterminal, ref share) => self.enter(nonterminal, share),
            BodyItem::End => self.close(),
        }
    }

    fn enter(&mut self, nonterminal: Nonterminal, share: &BudgetShare) -> Result<(), Conflict> {
        let outer = self.choices.enter(share);
        self.scratch.frames.push(OpenNode { nonterminal, item: 0, outer });
        if self.checker.is_some() || self.speller.is_some() {
            self.snapshots.push(self.snapshot());
        }
        self.expand(nonterminal)
    }

    /// Gives the innermost node its rule.
    fn expand(&mut self, nonterminal: Nonterminal) -> Result<(), Conflict> {
        let (tables, depth) = (&self.generator.tables, self.scratch.frames.len());
        if let Some(checker) = &mut self.checker {
            checker.open(nonterminal, self.scratch.sentence.len()).map_err(|_| Conflict::Node)?;
            if self.replays.is_empty() {
                self.copy_required_text(nonterminal)?;
            }
        }
        let head = &tables.heads[nonterminal.index()];
        let step = self.next_step(nonterminal);
        let rule = match (self.replays.pop_if(|replay| matches!(replay, Replay::Rule(_))), step) {
            (Some(Replay::Rule(rule)), step) => {
                // A copy stays on the forced path only if it happens to take the same rule.
                let rule = tables.alternative(rule);
                step.is_none_or(|step| step.rule == rule.rule as usize)
                    .then_some(())
                    .ok_or(Conflict::Node)?;
                Some(if step.is_some() { rule } else { self.charge(rule) })
            }
            (_, Some(step)) => Some(tables.alternative(step.rule)),
            _ => self.rule_towards_name(nonterminal).or_else(|| self.choose(head)),
        };
        let body = rule.map_or(tables.empty_body(), |rule| rule.body);
        if let Some(step) = step {
            let onward = (depth, body + step.position as u32 + 1);
            self.progress = PathProgress { steps: self.progress.steps + 1, onward };
        }
        self.scratch.frames[depth - 1].item = body;
        self.record(Event::Open(nonterminal, rule.map(|rule| rule.rule)));
        Ok(())
    }

    /// A rule for `head`, or none if it is to be empty without one.
    #[inline(always)]
    fn choose(&mut self, head: &HeadTable) -> Option<Alternative> {
        let rules =
            &self.generator.tables.alternatives[head.first as usize..][..head.count as usize];
        self.free_nodes -= 1;
        if self.free_nodes < 0 {
            return (self.free_nodes > self.min_free_nodes || head.length > 0).then(|| rules[0]);
        } else if let [only] = rules {
            return Some(*only);
        }
        debug_assert_eq!(rules[0].excess, 0, "the shortest rule always fits");
        let fits = |rule: &Alternative| i64::from(rule.excess) <= self.slack.max(0);
        let count =
            if rules.last().is_some_and(fits) { rules.len() } else { rules.partition_point(fits) };
        let index =
            self.choices.weighted(self.generator.tables.sums(head, self.choices.goal(), count));
        Some(self.charge(rules[index]))
    }

    /// Pays for the excess of `rule`, and returns it.
    #[inline]
    fn charge(&mut self, rule: Alternative) -> Alternative {
        self.spend(rule.excess.into());
        rule
    }

    #[inline]
    fn spend(&mut self, length: i64) {
        self.slack -= length;
        self.choices.spend(length);
    }

    fn record(&mut self, event: Event) {
        if self.plan.wants_tree {
            self.scratch.events.push(event);
        }
    }

    /// Adds a terminal of `class`, which may have `only` one.
    fn leaf(&mut self, class: Class, only: Option<Terminal>) -> Result<(), Conflict> {
        let forced = &self.plan.forced;
        let is_forced =
            self.progress.steps == forced.steps.len() && self.is_on_path(self.scratch.frames.len());
        let forced_leaf = forced.leaf.filter(|_| is_forced);
        let (copied, source) = match self.replays.pop() {
            Some(Replay::Leaf(position)) => {
                (Some(self.scratch.sentence[position]), Some(position..position + 1))
            }
            Some(Replay::Spelling(start, end)) => (None, Some(start..end)),
            Some(Replay::Rule(_)) | None => (None, None),
        };
        let terminal = copied.or(forced_leaf.map(|leaf| leaf.0)).or(only);
        let terminal = terminal.unwrap_or_else(|| self.draw(class));
        if let Some(speller) = &mut self.speller {
            let source = source.map(|tokens| speller.text_of(tokens));
            let given = source.as_deref().or(forced_leaf.and_then(|leaf| leaf.1));
            let excess = (speller.width(terminal) - self.generator.tables.width(class)) as i64;
            let slack = (self.slack - excess).max(0) as u64;
            let extra =
                speller.push(terminal, given, slack, self.choices).ok_or(Conflict::Token)?;
            self.spend(excess + extra);
        }
        self.scratch.sentence.push(terminal);
        self.record(Event::Leaf(terminal));
        let length = self.scratch.sentence.len();
        self.settle_if(|retrying| retrying.until <= length);
        Ok(())
    }

    /// A member of `class`, and if possible one whose spelling fits the slack.
    fn draw(&mut self, class: Class) -> Terminal {
        let members = &self.generator.tables.members[class.index()];
        let member = members.draw(self.choices, self.plan.is_plain);
        let Some(speller) = &self.speller else { return member };
        let max_growth = self.generator.tables.width(class) + self.slack.max(0) as u64;
        let mut fitting = std::iter::once(&member).chain(members.common());
        fitting.find(|&&token| speller.width(token) <= max_growth).copied().unwrap_or(member)
    }

    fn close(&mut self) -> Result<(), Conflict> {
        if let Some(checker) = &mut self.checker {
            let sentence = &self.scratch.sentence;
            let text = |span: Range<usize>| match &self.speller {
                Some(speller) => speller.letters(span).to_vec(),
                None => sentence[span].to_vec(),
            };
            checker.close(sentence.len(), text).map_err(|_| Conflict::Text)?;
            checker.pop();
        }
        let depth = self.scratch.frames.len();
        self.settle_if(|retrying| retrying.depth == depth);
        self.snapshots.pop();
        self.choices.leave(self.scratch.frames.pop().expect("a node is open").outer);
        self.record(Event::Close);
        Ok(())
    }
}
