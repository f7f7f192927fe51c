//! An operator that the paper lacks: it generalises from two examples.

use std::collections::BTreeMap;
use std::ops::Range;

use cfg_core::Terminal;
use cfg_core::run::{Interrupt, Meter};

use super::clauses::{Clauses, Example, Predicate};
use super::operators::Operator;

/// Groups the differing parts of two otherwise equal examples, each pair into a concept.
///
/// Examples may differ in several places if each differing token is absent from the other
/// example. Otherwise they differ in one place, between their common beginning and end.
#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    /// The least share of the longer example's tokens that the two must have in common.
    pub threshold: f64,
}

/// The spans that face each other in two examples.
type Gaps = Vec<[Range<usize>; 2]>;

impl Operator for Alignment {
    fn apply(&self, clauses: &mut Clauses, meter: &mut Meter) -> Result<usize, Interrupt> {
        let examples = clauses.examples().to_vec();
        let mut known: BTreeMap<Vec<Predicate>, Predicate> = (clauses.concepts().skip(1))
            .filter(|&concept| clauses.bodies(concept).all(|body| body.len() == 1))
            .map(|concept| (clauses.bodies(concept).map(|body| body[0]).collect(), concept))
            .collect();
        let mut rewrites = 0;
        for (index, first) in examples.iter().enumerate() {
            meter.spend(index as u64)?;
            for second in &examples[..index] {
                let Some((gaps, groups)) = self.align(clauses, first, second) else { continue };
                let facts = |clauses: &Clauses, tokens: &[Terminal]| -> Vec<Predicate> {
                    tokens.chunks(1).filter_map(|token| clauses.text(token)).collect()
                };
                let (mut body, mut done) = (Vec::new(), 0);
                for ([gap, _], members) in gaps.into_iter().zip(groups) {
                    let concept =
                        *known.entry(members.clone()).or_insert_with(|| clauses.concept());
                    for member in members {
                        clauses.add(concept, &[member]);
                    }
                    body.extend(facts(clauses, &first.tokens[done..gap.start]));
                    body.push(concept);
                    done = gap.end;
                }
                body.extend(facts(clauses, &first.tokens[done..]));
                rewrites += usize::from(clauses.add(Predicate::START, &body));
            }
        }
        Ok(rewrites)
    }
}

impl Alignment {
    /// The gaps between two examples, and the sorted predicates of each, if the two are alike.
    fn align(
        &self,
        clauses: &Clauses,
        first: &Example,
        second: &Example,
    ) -> Option<(Gaps, Vec<Vec<Predicate>>)> {
        let (a, b) = (&first.tokens[..], &second.tokens[..]);
        let gaps = foreign_runs(a, b).or_else(|| middles(a, b))?;
        let common = a.len() - gaps.iter().map(|[gap, _]| gap.len()).sum::<usize>();
        if common == 0 || (common as f64) < self.threshold * a.len().max(b.len()) as f64 {
            return None;
        }
        let text = |example: &Example, gap: &Range<usize>| {
            clauses.text(&example.tokens[gap.clone()]).filter(|_| example.allows(gap))
        };
        let groups = gaps.iter().map(|[x, y]| {
            let is_inside = |example: &Example, gap: &Range<usize>| {
                example
                    .brackets
                    .iter()
                    .any(|span| span != gap && span.start <= gap.start && gap.end <= span.end)
            };
            if clauses.shape(&a[x.clone()]) != clauses.shape(&b[y.clone()])
                || is_inside(first, x) != is_inside(second, y)
            {
                return None;
            }
            let (x, y) = (text(first, x)?, text(second, y)?);
            Some(vec![x.min(y), x.max(y)])
        });
        let groups = groups.collect::<Option<_>>()?;
        Some((gaps, groups))
    }
}

/// The runs of tokens that the other sentence lacks, if they face each other and the rest agrees.
fn foreign_runs(a: &[Terminal], b: &[Terminal]) -> Option<Gaps> {
    let run = |own: &[Terminal], from: usize, other: &[Terminal]| {
        from..from + own[from..].iter().take_while(|token| !other.contains(token)).count()
    };
    let (mut gaps, mut i, mut j) = (Gaps::new(), 0, 0);
    while i < a.len() || j < b.len() {
        if a.get(i) == b.get(j) {
            (i, j) = (i + 1, j + 1);
            continue;
        }
        let (x, y) = (run(a, i, b), run(b, j, a));
        if x.is_empty() || y.is_empty() {
            return None;
        }
        (i, j) = (x.end, y.end);
        gaps.push([x, y]);
    }
    (!gaps.is_empty()).then_some(gaps)
}

/// What lies between the common beginning and the common end, if each sentence has something.
fn middles(a: &[Terminal], b: &[Terminal]) -> Option<Gaps> {
    let prefix = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let suffix = a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x == y).count();
    (prefix + suffix < a.len().min(b.len()))
        .then(|| vec![[prefix..a.len() - suffix, prefix..b.len() - suffix]])
}
