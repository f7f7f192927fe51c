//! The generalisation cycle, and the hierarchy that its levels form.

use std::collections::BTreeSet;
use std::time::Duration;

use cfg_core::run::{Control, Limits, StopReason};
use indexmap::IndexMap;

use super::alignment::Alignment;
use super::clauses::Clauses;
use super::operators::{Discovery, Extension, Inclusion, Merging, Operator, Side};

/// The steps that a run takes unless the caller sets a limit.
const DEFAULT_STEPS: u64 = 50_000_000;

/// Settings for [`generalise_with`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Options {
    /// What one cycle applies, in order.
    pub operators: Vec<Box<dyn Operator>>,
    /// The most cycles. A run also ends when a cycle changes nothing.
    pub cycles: usize,
    /// A step is one look at a clause or a member. The default limit is 50 million.
    pub control: Control,
}

impl Options {
    /// Every operator in both its forms, with this threshold for [`Extension`]. The lower it is,
    /// the further a cycle generalises.
    pub fn with_threshold(threshold: f64) -> Self {
        let operators: Vec<Box<dyn Operator>> = vec![
            Box::new(Discovery { side: Side::Right, members: 3 }),
            Box::new(Discovery { side: Side::Left, members: 3 }),
            Box::new(Alignment { threshold: 0.5 }),
            Box::new(Extension { side: Side::Right, members: 2, threshold }),
            Box::new(Extension { side: Side::Left, members: 2, threshold }),
            Box::new(Merging { threshold: 0.4 }),
            Box::new(Inclusion { threshold: 0.6 }),
        ];
        Self { operators, cycles: 2, control: Control::new() }
    }
}

impl Default for Options {
    /// Two cycles, at a threshold of one half.
    fn default() -> Self {
        Self::with_threshold(0.5)
    }
}

/// What [`generalise`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generalisation {
    /// The clauses at first and after each cycle. Each level's language holds the one before.
    pub levels: Vec<Clauses>,
    /// What the run took.
    pub statistics: Statistics,
    /// Why the run ended. If it was cut short, the last level is an unfinished cycle.
    pub stop: StopReason,
}

/// Figures about one run of [`generalise`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The rewrites that the operators made.
    pub rewrites: usize,
    /// The steps that they took.
    pub steps: u64,
    /// The wall-clock time.
    pub elapsed: Duration,
}

/// A set of interchangeable parts of examples, in the IS-A hierarchy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Category {
    /// The first level at which a concept has exactly these members.
    pub level: usize,
    /// The name of that concept.
    pub name: String,
    /// The members' texts.
    pub members: BTreeSet<String>,
    /// The indices of the smallest categories that hold this one.
    pub parents: Vec<usize>,
}

/// Runs two cycles of all the operators.
pub fn generalise(initial: Clauses) -> Generalisation {
    generalise_with(initial, &Options::default())
}

/// [`generalise`] with settings.
pub fn generalise_with(initial: Clauses, options: &Options) -> Generalisation {
    let mut meter = options.control.start_with(Limits::of_steps(DEFAULT_STEPS));
    let mut clauses = initial.clone();
    let (mut levels, mut rewrites, mut stop) = (vec![initial], 0, StopReason::Completed);
    while levels.len() <= options.cycles && stop == StopReason::Completed {
        let before = rewrites;
        for operator in &options.operators {
            meter.report("generalising", clauses.concepts().count());
            match meter.check().and_then(|()| operator.apply(&mut clauses, &mut meter)) {
                Ok(count) => rewrites += count,
                Err(interrupt) => {
                    stop = interrupt.into();
                    break;
                }
            }
        }
        if rewrites == before && stop == StopReason::Completed {
            break;
        }
        levels.push(clauses.clone());
    }
    let statistics = Statistics { rewrites, steps: meter.steps(), elapsed: meter.elapsed() };
    Generalisation { levels, statistics, stop }
}

impl Generalisation {
    /// The most general level.
    pub fn last(&self) -> &Clauses {
        &self.levels[self.levels.len() - 1]
    }

    /// The concepts of all levels that have several members, smallest first. As a concept grows
    /// from one level to the next, what it was lies below what it becomes.
    pub fn hierarchy(&self) -> Vec<Category> {
        let mut first_seen = IndexMap::new();
        for (level, clauses) in self.levels.iter().enumerate() {
            for concept in clauses.concepts() {
                let members =
                    clauses.members(concept).into_iter().map(|member| clauses.name(member));
                first_seen
                    .entry(BTreeSet::from_iter(members))
                    .or_insert((level, clauses.name(concept)));
            }
        }
        let mut categories: Vec<Category> = (first_seen.into_iter())
            .filter(|(members, _)| members.len() > 1)
            .map(|(members, (level, name))| Category { level, name, members, parents: Vec::new() })
            .collect();
        categories.sort_by_key(|category| category.members.len());
        for child in 0..categories.len() {
            let holds = |outer: usize, inner: usize| {
                categories[outer].members.is_superset(&categories[inner].members)
            };
            let mut parents = Vec::new();
            for outer in (child + 1..categories.len()).filter(|&outer| holds(outer, child)) {
                if !parents.iter().any(|&nearer| holds(outer, nearer)) {
                    parents.push(outer);
                }
            }
            categories[child].parents = parents;
        }
        categories
    }
}
