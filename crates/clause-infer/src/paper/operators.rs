//! The paper's four rules for rewriting clauses.
//!
//! A concept counts as having the clauses of every predicate below it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use cfg_core::run::{Interrupt, Meter};

use super::clauses::{Clauses, Meaning, Predicate};

/// A rule for rewriting clauses. It should keep every example provable.
///
/// ```
/// use cfg_core::run::{Interrupt, Meter};
/// use clause_infer::paper::{Clauses, Operator, Options, Predicate};
///
/// /// Lets any two sentences make a sentence.
/// #[derive(Debug)]
/// struct Concatenation;
///
/// impl Operator for Concatenation {
///     fn apply(&self, clauses: &mut Clauses, _: &mut Meter) -> Result<usize, Interrupt> {
///         let s = Predicate::START;
///         Ok(clauses.add(s, &[s, s]).into())
///     }
/// }
///
/// let mut options = Options::default();
/// options.operators.push(Box::new(Concatenation));
/// ```
pub trait Operator: Debug + Send + Sync {
    /// Rewrites wherever the rule's condition holds, and counts the rewrites.
    ///
    /// # Errors
    /// When `meter` refuses more work. The clauses must still prove every example then.
    fn apply(&self, clauses: &mut Clauses, meter: &mut Meter) -> Result<usize, Interrupt>;
}

/// Which predicate of a body varies. The two sides are the mirror forms of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// `P :- X, A`.
    Left,
    /// `P :- A, X`.
    Right,
}

impl Side {
    fn body(self, fixed: Predicate, varying: Predicate) -> [Predicate; 2] {
        match self {
            Self::Left => [varying, fixed],
            Self::Right => [fixed, varying],
        }
    }

    /// What varies beside each fixed predicate in the clauses of `concept`.
    fn variants(
        self,
        clauses: &Clauses,
        concept: Predicate,
        meter: &mut Meter,
    ) -> Result<BTreeMap<Predicate, BTreeSet<Predicate>>, Interrupt> {
        let mut variants = BTreeMap::<_, BTreeSet<_>>::new();
        let bodies: Vec<_> =
            clauses.below(concept).into_iter().flat_map(|below| clauses.bodies(below)).collect();
        meter.spend(bodies.len() as u64)?;
        for body in bodies {
            if let [first, second] = *body {
                let [fixed, varying] = self.body(first, second);
                variants.entry(fixed).or_default().insert(varying);
            }
        }
        Ok(variants)
    }
}

/// Discovery of a concept: `P :- A, X` and `P :- A, Y` become `P :- A, Q`, `Q :- X` and `Q :- Y`.
///
/// It never changes the language. If every example balances two tokens like parentheses, the
/// members of a concept must leave the same ones unmatched. Nor is a part that brackets mark
/// grouped with one that they do not.
#[derive(Clone, Copy, Debug)]
pub struct Discovery {
    /// Where `X` and `Y` stand.
    pub side: Side,
    /// The fewest members for a new concept.
    pub members: usize,
}

impl Operator for Discovery {
    fn apply(&self, clauses: &mut Clauses, meter: &mut Meter) -> Result<usize, Interrupt> {
        let heads: Vec<Predicate> = clauses.concepts().collect();
        // A known concept serves again only if it is no more than its members.
        let is_list = |&concept: &Predicate| {
            concept != Predicate::START && clauses.bodies(concept).all(|body| body.len() == 1)
        };
        let list = |concept| (clauses.bodies(concept).map(|body| body[0]).collect(), concept);
        let mut known: BTreeMap<BTreeSet<_>, _> =
            heads.iter().copied().filter(is_list).map(list).collect();
        let mut rewrites = 0;
        for head in heads {
            let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
            for (fixed, varying) in self.side.variants(clauses, head, meter)? {
                for member in varying.into_iter().filter(|_| !clauses.is_concept(fixed)) {
                    if let Meaning::Text(text) = clauses.meaning(member) {
                        groups.entry((fixed, clauses.shape(text))).or_default().insert(member);
                    }
                }
            }
            groups.retain(|_, members| members.len() >= self.members.max(2));
            for ((fixed, _), members) in groups {
                let concept = *known.entry(members.clone()).or_insert_with(|| clauses.concept());
                for &member in &members {
                    clauses.add(concept, &[member]);
                }
                rewrites +=
                    usize::from(replace(clauses, head, self.side, fixed, concept, &members));
            }
        }
        Ok(rewrites)
    }
}

/// Extension of a concept: given `Q :- X`, the clause `P :- A, X` becomes `P :- A, Q`.
///
/// Of several concepts that qualify, the one with most members beside `A` is taken.
#[derive(Clone, Copy, Debug)]
pub struct Extension {
    /// Where `X` stands.
    pub side: Side,
    /// The fewest members of `Q` that must stand beside `A` already.
    pub members: usize,
    /// The least share of the members of `Q` that they must be.
    pub threshold: f64,
}

impl Operator for Extension {
    fn apply(&self, clauses: &mut Clauses, meter: &mut Meter) -> Result<usize, Interrupt> {
        let members: BTreeMap<_, _> = clauses.concepts().map(|q| (q, clauses.members(q))).collect();
        let holders = holders(&members);
        let mut rewrites = Vec::new();
        for &head in members.keys() {
            for (fixed, varying) in self.side.variants(clauses, head, meter)? {
                // An earlier rewrite may have put a concept in the place of its members.
                let present =
                    varying.iter().flat_map(|x| members.get(x).into_iter().flatten().chain([x]));
                let overlaps = overlaps(BTreeSet::from_iter(present), &holders, meter)?.into_iter();
                let size = |concept| members[&concept].len();
                let best = overlaps
                    .filter(|&(q, shared)| {
                        shared >= self.members && reaches(shared, size(q), self.threshold)
                    })
                    .max_by_key(|&(q, shared)| (shared, size(q), Reverse(q)));
                if let Some((concept, _)) = best.filter(|(concept, _)| !varying.contains(concept)) {
                    rewrites.push((head, fixed, concept));
                }
            }
        }
        for &(head, fixed, concept) in &rewrites {
            replace(clauses, head, self.side, fixed, concept, &members[&concept]);
        }
        Ok(rewrites.len())
    }
}

/// Merging of concepts: `P :- A, B` and `Q :- A, B` make `P = Q`.
#[derive(Clone, Copy, Debug)]
pub struct Merging {
    /// The least share of its bodies that each of the two must have in common with the other.
    pub threshold: f64,
}

impl Operator for Merging {
    fn apply(&self, clauses: &mut Clauses, meter: &mut Meter) -> Result<usize, Interrupt> {
        let mut pairs = containments(clauses, self.threshold, meter)?;
        let all = pairs.clone();
        pairs.retain(|&(outer, inner)| outer < inner && all.contains(&(inner, outer)));
        let count = pairs.len();
        clauses.merge(pairs);
        Ok(count)
    }
}

/// Inclusion of one concept in another: `P :- A, B` and `Q :- A, B` add `P :- Q`.
///
/// Each of the two concepts is tried in both roles.
#[derive(Clone, Copy, Debug)]
pub struct Inclusion {
    /// The least share of the bodies of `Q` that `P` must have too.
    pub threshold: f64,
}

impl Operator for Inclusion {
    fn apply(&self, clauses: &mut Clauses, meter: &mut Meter) -> Result<usize, Interrupt> {
        let mut rewrites = 0;
        for (outer, inner) in containments(clauses, self.threshold, meter)? {
            let below = clauses.below(inner);
            meter.spend(below.len() as u64)?;
            // IS-A links must not form a cycle.
            rewrites += usize::from(!below.contains(&outer) && clauses.add(outer, &[inner]));
        }
        // An example that is also part of another has all its clauses in common with `s`.
        let texts: Vec<_> =
            clauses.examples().iter().filter_map(|e| clauses.text(&e.tokens)).collect();
        Ok(rewrites
            + texts.into_iter().filter(|&text| clauses.add(Predicate::START, &[text])).count())
    }
}

/// Puts `concept` in the place of its `members` beside `fixed`, and says whether that is new.
fn replace(
    clauses: &mut Clauses,
    head: Predicate,
    side: Side,
    fixed: Predicate,
    concept: Predicate,
    members: &BTreeSet<Predicate>,
) -> bool {
    for &member in members {
        clauses.remove(head, &side.body(fixed, member));
    }
    clauses.add(head, &side.body(fixed, concept))
}

/// The pairs of concepts of which the first has at least `threshold` of the second's bodies.
///
/// Bodies are compared as the texts that they were made from, so that neither the many splits of
/// a text nor an earlier rewrite changes a share.
fn containments(
    clauses: &Clauses,
    threshold: f64,
    meter: &mut Meter,
) -> Result<BTreeSet<(Predicate, Predicate)>, Interrupt> {
    let mut texts = BTreeMap::new();
    for concept in clauses.concepts() {
        let below = clauses.below(concept);
        let examples = clauses.examples().iter().filter(|_| below.contains(&Predicate::START));
        let members = below.iter().filter_map(|&member| match clauses.meaning(member) {
            Meaning::Text(tokens) => Some(tokens),
            _ => None,
        });
        meter.spend(below.len() as u64)?;
        texts.insert(concept, BTreeSet::from_iter(members.chain(examples.map(|e| &e.tokens))));
    }
    let holders = holders(&texts);
    let mut pairs = BTreeSet::new();
    for (&outer, own) in &texts {
        for (inner, shared) in overlaps(own, &holders, meter)? {
            if inner != outer && shared > 1 && reaches(shared, texts[&inner].len(), threshold) {
                pairs.insert((outer, inner));
            }
        }
    }
    Ok(pairs)
}

fn reaches(part: usize, whole: usize, threshold: f64) -> bool {
    part as f64 >= threshold * whole as f64
}

/// The concepts whose sets hold each item.
fn holders<T: Ord>(sets: &BTreeMap<Predicate, BTreeSet<T>>) -> BTreeMap<&T, Vec<Predicate>> {
    let mut holders = BTreeMap::<_, Vec<_>>::new();
    for (&concept, set) in sets {
        set.iter().for_each(|item| holders.entry(item).or_default().push(concept));
    }
    holders
}

/// How many of `items` each concept holds, for those that hold any.
fn overlaps<'a, T: Ord + 'a>(
    items: impl IntoIterator<Item = &'a T>,
    holders: &BTreeMap<&T, Vec<Predicate>>,
    meter: &mut Meter,
) -> Result<BTreeMap<Predicate, usize>, Interrupt> {
    let (mut shared, mut steps) = (BTreeMap::new(), 0);
    for &concept in items.into_iter().filter_map(|item| holders.get(item)).flatten() {
        *shared.entry(concept).or_default() += 1;
        steps += 1;
    }
    meter.spend(steps)?;
    Ok(shared)
}
