//! Turning a general grammar into a simple one, by a subset construction on stacks.
//!
//! A state is a set of stacks. Its nonterminal reads until the set first becomes nullable, and
//! what is then left is the state's exit. The set after a terminal is cut into a product `P · Q`,
//! which becomes the nonterminal of `P` followed by whatever `exit(P) · Q` becomes. Cuts keep the
//! stacks short, and so the states finite.
//!
//! A cut is sound only if `P` has a single exit. That is assumed until a second one turns up, and
//! the rules that relied on it are then cut further down. A number, say, has several exits, so it
//! is read together with whatever follows it.

mod prepare;
mod stacks;

use std::collections::VecDeque;

use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use self::prepare::PreparedGrammar;
use self::stacks::{StackAlgebra, StackSet};
use crate::grammar::{Grammar, Nonterminal};
use crate::ids::id;
use crate::ranges::{END_MARKER, RangeSet};
use crate::run::{Control, Interrupt, Limits};
use crate::simple::{Lead, SimpleGrammar, SimpleRule, Tail};

/// The default bound on steps.
const MAX_STEPS: u64 = 30_000_000;

impl Grammar {
    /// A simple grammar for the same language, with an end marker only if it needs one.
    ///
    /// This copes with left recursion, common prefixes, tokens that need lookahead, and ambiguous
    /// white space or operators. No method can succeed on every grammar whose language is simple.
    ///
    /// ```
    /// let grammar: cfg_core::Grammar = "sum ::= sum '+' sum | '(' sum ')' | [0-9]+".parse()?;
    /// assert!(grammar.determinise()?.has_end_marker());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If it is not done after 30 million steps, each of which handles one symbol. That does not
    /// show that the language is not simple.
    pub fn determinise(&self) -> Result<SimpleGrammar, Interrupt> {
        self.determinise_with(&Control::new())
    }

    /// [`determinise`](Self::determinise) under a caller's control.
    ///
    /// # Errors
    /// If the control ends the run.
    pub fn determinise_with(&self, control: &Control) -> Result<SimpleGrammar, Interrupt> {
        if let Ok(simple) = SimpleGrammar::try_from(self) {
            return Ok(simple.without_needless_end_marker());
        }
        let mut meter = control.start_with(Limits::of_steps(MAX_STEPS));
        let prepared = PreparedGrammar::new(self, &mut meter)?;
        let rules = SubsetConstruction::new(StackAlgebra::new(prepared, meter)).run()?;
        let simple = SimpleGrammar::new(self.terminals().clone(), rules)
            .expect("classes are disjoint, and the end marker stays at the bottom of every stack");
        Ok(simple.without_needless_end_marker())
    }
}

id! {
    struct PendingId
}

/// What is still expected when a state's nonterminal has been read.
enum Exit {
    Unknown,
    One(StackSet),
    Several,
}

struct SubsetState {
    exit: Exit,
    /// The rules that have had this state in their tails, or are waiting for its exit.
    users: Vec<PendingId>,
}

/// A rule in the making.
struct PendingRule {
    head: Nonterminal,
    lead: RangeSet,
    /// What is expected after the lead.
    after: StackSet,
    tail: Tail,
    /// What is expected after the tail so far.
    rest: StackSet,
}

enum SubsetTask {
    /// Starts a rule for each class that the state can read.
    Expand(Nonterminal),
    Extend(PendingId),
}

struct SubsetConstruction {
    algebra: StackAlgebra,
    /// By nonterminal.
    states: IndexMap<StackSet, SubsetState, FxBuildHasher>,
    pending: IndexVec<PendingId, PendingRule>,
    /// First in, first out, so that a second exit is found even among endless states.
    tasks: VecDeque<SubsetTask>,
}

impl SubsetConstruction {
    fn new(algebra: StackAlgebra) -> Self {
        Self {
            algebra,
            states: IndexMap::default(),
            pending: IndexVec::new(),
            tasks: VecDeque::new(),
        }
    }

    fn run(mut self) -> Result<Vec<Vec<SimpleRule>>, Interrupt> {
        self.state(self.algebra.start());
        while let Some(task) = self.tasks.pop_front() {
            match task {
                SubsetTask::Expand(state) => self.expand(state)?,
                SubsetTask::Extend(rule) => self.extend(rule)?,
            }
        }
        let mut rules = vec![Vec::new(); self.states.len()];
        for PendingRule { head, lead, tail, .. } in self.pending {
            if !matches!(self.states[head.index()].exit, Exit::Several) {
                let lead = if lead.contains(END_MARKER) { Lead::End } else { Lead::Class(lead) };
                rules[head.index()].push(SimpleRule { lead, tail });
            }
        }
        Ok(rules)
    }

    fn state(&mut self, set: StackSet) -> Nonterminal {
        let entry = self.states.entry(set);
        let index = Nonterminal::new(entry.index());
        entry.or_insert_with(|| {
            self.tasks.push_back(SubsetTask::Expand(index));
            SubsetState { exit: Exit::Unknown, users: Vec::new() }
        });
        index
    }

    fn expand(&mut self, head: Nonterminal) -> Result<(), Interrupt> {
        self.algebra.steps.meter.report("determinising", self.states.len());
        for (lead, after) in self.algebra.derivatives(&self.states.keys()[head.index()])? {
            self.tasks.push_back(SubsetTask::Extend(self.pending.next_idx()));
            self.pending.push(PendingRule {
                head,
                lead,
                rest: after.clone(),
                after,
                tail: Tail::new(),
            });
        }
        Ok(())
    }

    /// Adds to a rule's tail until it reaches an exit, or must wait for another state's.
    fn extend(&mut self, rule: PendingId) -> Result<(), Interrupt> {
        let head = self.pending[rule].head;
        while !matches!(self.states[head.index()].exit, Exit::Several) {
            let rest = &self.pending[rule].rest;
            if self.algebra.is_nullable(rest) {
                match &self.states[head.index()].exit {
                    Exit::One(known) if known == rest => {}
                    Exit::Unknown => self.set_exit(head, Exit::One(rest.clone())),
                    _ => self.set_exit(head, Exit::Several),
                }
                break;
            }
            let is_sound = |set: &StackSet| {
                !matches!(self.states.get(set), Some(SubsetState { exit: Exit::Several, .. }))
            };
            let Some((first, then)) = self.algebra.cut(rest, is_sound)? else {
                self.set_exit(head, Exit::Several);
                break;
            };
            let next = self.state(first);
            let state = &mut self.states[next.index()];
            if state.users.last() != Some(&rule) {
                state.users.push(rule);
            }
            let Exit::One(exit) = &state.exit else { break };
            self.pending[rule].rest = self.algebra.product(exit, &then)?;
            self.pending[rule].tail.push(next);
        }
        Ok(())
    }

    fn set_exit(&mut self, state: Nonterminal, exit: Exit) {
        let state = &mut self.states[state.index()];
        debug_assert!(!matches!(state.exit, Exit::Several), "a second exit is final");
        for &user in &state.users {
            if let Exit::Several = exit {
                let rule = &mut self.pending[user];
                rule.tail.clear();
                rule.rest.clone_from(&rule.after);
            }
            self.tasks.push_back(SubsetTask::Extend(user));
        }
        state.exit = exit;
    }
}
