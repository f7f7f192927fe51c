//! The nonterminals for what clauses hold: classes of expressions, and classes of bodies.
//!
//! Each arc that reads expressions is a slot. The slots whose expressions are varied share one
//! general class. Any other joins the class that fits it most tightly, by the size principle, or
//! else founds its own: a name, a target, a declarator. Bodies are classed by their statements in
//! the same way. A class of expressions is strictly 2-local: it is its set of adjacent pieces.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::automaton::{Automaton, StateId};
use super::expressions::{Expression, Piece};
use super::fillers::{TRUTHS, WIDEST_CLOSED};
use super::lexical::{Family, Token};
use super::profile::{Profile, waste};
use super::treebank::{Content, Item, Label, Pool, PoolId, Treebank};
use cfg_core::Terminal;
use cfg_core::lexer::Lexer;

/// The most bits that a slot may waste in a class.
const TOLERANCE: f64 = 4.0;
/// From this many uses, it is no chance that a kind of statement always ends its body.
const ENOUGH: u32 = 5;

pub(super) type Slot = (StateId, Label);

/// How often each piece follows each other. Groups are named by the first pool of their kind.
pub(super) type Bigrams = BTreeMap<Piece<PoolId>, BTreeMap<Piece<PoolId>, u32>>;

#[derive(Default)]
pub(super) struct ExpressionClass<'t> {
    pub(super) profile: Profile,
    /// Over all pieces or, in the general class, over whole operands and operators.
    pub(super) bigrams: Bigrams,
    /// Within the operands of the general class.
    pub(super) operands: Bigrams,
    /// The tokens that stood for each piece.
    pub(super) tokens: BTreeMap<Piece<PoolId>, Vec<Token<'t>>>,
    pub(super) has_conditional: bool,
}

#[derive(Default)]
pub(super) struct BodyClass {
    /// How often it has each kind of statement.
    pub(super) kinds: BTreeMap<PoolId, u32>,
}

pub(super) struct Classes<'t> {
    /// The general class comes first, and may be empty.
    pub(super) expressions: Vec<ExpressionClass<'t>>,
    pub(super) bodies: Vec<BodyClass>,
    /// The index of each slot's class, in one of those two.
    pub(super) of_slot: BTreeMap<Slot, usize>,
    /// The slots that were never seen to hold a second statement.
    pub(super) singles: BTreeSet<Slot>,
    /// The kinds of statement after which a body ends, as it does after `return`.
    pub(super) finals: BTreeSet<PoolId>,
}

impl<'t> Classes<'t> {
    pub(super) fn new(
        treebank: &Treebank<'t>,
        automaton: &Automaton,
        steps: &[(StateId, &Item<'t>)],
        lexer: &Lexer,
    ) -> Self {
        let (mut expressions, mut bodies) =
            (BTreeMap::<Slot, Vec<_>>::new(), BTreeMap::<Slot, Vec<_>>::new());
        for &(state, Item { label, content }) in steps {
            match content {
                Content::Expression(expression) => {
                    expressions.entry((state, *label)).or_default().push(expression)
                }
                Content::Statements(kinds) => {
                    bodies.entry((state, *label)).or_default().push(&kinds[..])
                }
                Content::Token(_) => {}
            }
        }
        // In brackets, the last item of a list is like the others.
        let others = |(state, label): Slot| match label {
            Label::Expression { next: None, is_simple } if automaton.is_bracketed(state) => {
                Some((state, Label::Expression { next: Some(lexer.literal(",")?), is_simple }))
            }
            _ => None,
        };
        let lasts = expressions.keys().filter_map(|&slot| {
            Some((slot, others(slot).filter(|others| expressions.contains_key(others))?))
        });
        let lasts: Vec<(Slot, Slot)> = lasts
            .filter(|(last, others)| are_alike(&expressions[last], &expressions[others]))
            .collect();
        for (last, others) in &lasts {
            let moved = expressions.remove(last).unwrap_or_default();
            expressions.entry(*others).or_default().extend(moved);
        }
        // Pools whose starts were merged are one.
        let mut firsts = indexmap::IndexMap::new();
        let canonical = (0..treebank.pools.len()).map(PoolId).map(|id| match treebank.pool(id) {
            Pool::Inside { open, is_marked, .. } => {
                *firsts.entry((open, is_marked, automaton.start(id))).or_insert(id)
            }
            _ => id,
        });
        let canonical: Vec<PoolId> = canonical.collect();
        let mut classes = Self {
            expressions: vec![ExpressionClass::default()],
            bodies: Vec::new(),
            of_slot: BTreeMap::new(),
            singles: BTreeSet::new(),
            finals: BTreeSet::new(),
        };
        let declares = |state| matches!(automaton.entry(state), Some(Label::Group(pool)) if matches!(treebank.pool(pool), Pool::Specifiers(..)));
        classes.class_expressions(expressions, &canonical, lexer, declares);
        for (last, others) in lasts {
            classes.of_slot.insert(last, classes.of_slot[&others]);
        }
        classes.class_bodies(bodies, treebank);
        classes
    }

    fn class_expressions(
        &mut self,
        slots: BTreeMap<Slot, Vec<&Expression<'t, PoolId>>>,
        canonical: &[PoolId],
        lexer: &Lexer,
        declares: impl Fn(StateId) -> bool,
    ) {
        let describe = |expressions: &[&Expression<'t, PoolId>], is_general: bool| {
            let mut class = ExpressionClass::default();
            expressions.iter().for_each(|expression| class.add(expression, is_general, canonical));
            class
        };
        let mut slots: Vec<_> =
            slots.into_iter().map(|(slot, all)| (slot, describe(&all, false), all)).collect();
        let is_rich = |own: &ExpressionClass| own.profile.is_general() || own.has_conditional;
        slots.sort_by_key(|(_, own, _)| Reverse((is_rich(own), own.profile.count())));
        let (mut rich, mut odd) = (BTreeSet::new(), BTreeSet::new());
        let varied =
            slots.iter().filter_map(|(_, own, _)| own.tokens.get(&Piece::Any(Family::Name)));
        let varied = varied
            .map(|tokens| BTreeSet::from_iter(tokens.iter().map(|token| token.text)))
            .filter(|words| words.len() > WIDEST_CLOSED);
        let names: BTreeSet<&str> = varied.flatten().collect();
        for (slot, own, all) in slots {
            let as_general = describe(&all, true);
            let is_bare = own
                .bigrams
                .keys()
                .all(|piece| matches!(piece, Piece::Edge | Piece::Any(Family::Name)));
            // A word that stands nowhere else may be a keyword too rare to be found, as `enum` may.
            let words = own.tokens.get(&Piece::Any(Family::Name)).map_or(&[][..], Vec::as_slice);
            let is_odd = is_bare
                && BTreeSet::from_iter(words.iter().map(|word| word.text)).len() <= WIDEST_CLOSED
                && words.iter().all(|word| !names.contains(word.text));
            let is_assigned = matches!(slot.1, Label::Expression { next: Some(next), .. } if lexer.name(next).ends_with('='));
            let cost = |(index, class): (usize, &ExpressionClass)| {
                let fits = match index {
                    _ if is_odd || odd.contains(&index) => false,
                    0 => {
                        own.profile.has_access() && !is_assigned && class.novelty(&as_general) == 0
                    }
                    _ if is_bare => {
                        class.bigrams.len() == own.bigrams.len() && class.novelty(&own) == 0
                    }
                    _ => {
                        let has_same_pieces = class.bigrams.keys().eq(own.bigrams.keys());
                        let is_few = own.profile.count() < 4
                            && class.profile.waste(&own.profile) <= TOLERANCE / 4.0;
                        has_same_pieces && class.profile.waste(&own.profile) <= TOLERANCE / 2.0
                            || is_few
                                && class.profile.has_same_operands(&own.profile)
                                && class.novelty(&own) == 0
                    }
                };
                // A class that is well attested is the safer one to grow by.
                let cost = class.profile.waste(&own.profile);
                (fits && cost <= TOLERANCE)
                    .then_some((index, cost - 0.3 * f64::from(class.profile.count()).ln()))
            };
            // The last item of a list is like the others.
            let is_last =
                matches!(slot.1, Label::Expression { next: None, .. }) && rich.contains(&slot.0);
            // Strings among truth values or `null` are values, though they look like the keys beside them.
            let is_value = !is_bare
                && own.bigrams.keys().all(|piece| matches!(piece, Piece::Edge | Piece::Any(_)))
                && words
                    .iter()
                    .any(|word| word.text == "null" || TRUTHS.as_flattened().contains(&word.text))
                && words.iter().all(|word| !names.contains(word.text));
            let index = if is_rich(&own)
                || is_value
                || is_last
                || (own.profile.seems_general()
                    && !is_assigned
                    && self.expressions[0].has_operands_of(&as_general))
            {
                0
            } else {
                let costs = self.expressions.iter().enumerate().filter_map(cost);
                costs
                    .min_by(|a, b| a.1.total_cmp(&b.1))
                    .map_or(self.expressions.len(), |(index, _)| index)
            };
            odd.extend((is_odd && index > 0).then_some(index));
            if is_rich(&own)
                && matches!(slot.1, Label::Expression { next: Some(next), .. } if lexer.name(next) == ",")
            {
                rich.insert(slot.0);
            }
            // What follows specifiers is declared, however much it looks like a product or a call.
            let index = if index == 0 && declares(slot.0) && !own.has_conditional {
                self.expressions.len()
            } else {
                index
            };
            self.expressions
                .resize_with(self.expressions.len().max(index + 1), ExpressionClass::default);
            all.iter().for_each(|expression| {
                self.expressions[index].add(expression, index == 0, canonical)
            });
            self.of_slot.insert(slot, index);
        }
    }

    fn class_bodies(&mut self, slots: BTreeMap<Slot, Vec<&[PoolId]>>, treebank: &Treebank) {
        // How often the statements that start with each token end a longer body, and go on.
        let mut leads = BTreeMap::<Terminal, (u32, u32)>::new();
        let lead = |kind: PoolId| {
            if let Pool::Statement(first, _) = treebank.pool(kind) { first } else { None }
        };
        let mut described = Vec::new();
        for (slot, bodies) in slots {
            let mut own = BodyClass::default();
            bodies
                .iter()
                .copied()
                .flatten()
                .for_each(|&kind| *own.kinds.entry(kind).or_default() += 1);
            for (&last, others) in bodies.iter().filter_map(|body| body.split_last()) {
                lead(last).into_iter().for_each(|lead| leads.entry(lead).or_default().0 += 1);
                others
                    .iter()
                    .filter_map(|&kind| lead(kind))
                    .for_each(|lead| leads.entry(lead).or_default().1 += 1);
            }
            if slot.1 == Label::Statement
                || (bodies.len() >= 4 * ENOUGH as usize
                    && bodies.iter().all(|body| body.len() == 1))
            {
                self.singles.insert(slot);
            }
            described.push((slot, own));
        }
        let is_final = |&kind: &PoolId| {
            matches!(lead(kind).and_then(|lead| leads.get(&lead)), Some((ENOUGH.., 0)))
        };
        self.finals = (0..treebank.pools.len()).map(PoolId).filter(is_final).collect();

        described.sort_by_key(|(_, own)| Reverse(own.count()));
        let mut is_single: Vec<bool> = Vec::new();
        for (slot, own) in described {
            let wants_single = slot.1 == Label::Statement;
            let fit = |(index, class): (usize, &BodyClass)| {
                Some((index, class.cost(&own).filter(|_| is_single[index] == wants_single)?))
            };
            let best =
                self.bodies.iter().enumerate().filter_map(fit).min_by(|a, b| a.1.total_cmp(&b.1));
            let index = best.map_or(self.bodies.len(), |(index, _)| index);
            if index == self.bodies.len() {
                self.bodies.push(BodyClass::default());
                is_single.push(wants_single);
            }
            own.kinds.into_iter().for_each(|(kind, count)| {
                *self.bodies[index].kinds.entry(kind).or_default() += count
            });
            self.of_slot.insert(slot, index);
        }
    }
}

impl<'t> ExpressionClass<'t> {
    fn add(&mut self, expression: &Expression<'t, PoolId>, is_general: bool, canonical: &[PoolId]) {
        self.profile.add(&Profile::of(expression));
        self.has_conditional |= expression.len() > 1;
        for simple in expression {
            let pieces: Vec<Piece<PoolId>> =
                simple.iter().map(|(piece, _)| piece.map(|pool| canonical[pool.0])).collect();
            pieces.iter().zip(simple).for_each(|(&piece, &(_, token))| {
                self.tokens.entry(piece).or_default().push(token)
            });
            if !is_general {
                count(&mut self.bigrams, pieces);
                continue;
            }
            let parts = pieces.chunk_by(|_, next| next.is_suffix());
            parts
                .clone()
                .filter(|part| part[0].starts_operand())
                .for_each(|part| count(&mut self.operands, part.iter().copied()));
            count(
                &mut self.bigrams,
                parts.map(|part| if part[0].starts_operand() { Piece::Operand } else { part[0] }),
            );
        }
    }

    fn has_operands_of(&self, other: &Self) -> bool {
        let is_known = |piece: &Piece<PoolId>| {
            self.operands.keys().any(|known| known.map(|_| ()) == piece.map(|_| ()))
        };
        other.operands.keys().filter(|piece| piece.starts_operand()).all(is_known)
    }

    /// How often `other` has a pair of pieces that this class lacks.
    fn novelty(&self, other: &Self) -> u32 {
        let novel = |ours: &Bigrams, theirs: &Bigrams| -> u32 {
            let lacks =
                |first, second| ours.get(first).is_none_or(|next| !next.contains_key(second));
            let pairs = theirs.iter().flat_map(|(first, next)| {
                next.iter().map(move |(second, count)| (first, second, count))
            });
            pairs
                .filter(|(first, second, _)| lacks(*first, *second))
                .map(|(_, _, count)| count)
                .sum()
        };
        novel(&self.bigrams, &other.bigrams) + novel(&self.operands, &other.operands)
    }
}

/// Whether two slots could well have drawn their expressions from one class. A token that must
/// come last, as `...` must among parameters, shows that they did not.
fn are_alike(ones: &[&Expression<PoolId>], others: &[&Expression<PoolId>]) -> bool {
    let [one, other] = [ones, others].map(|expressions| {
        let mut profile = Profile::default();
        expressions.iter().for_each(|expression| profile.add(&Profile::of(expression)));
        profile
    });
    one.has_marks() == other.has_marks() && one.waste(&other) <= 2.0 * TOLERANCE
}

fn count(bigrams: &mut Bigrams, pieces: impl IntoIterator<Item = Piece<PoolId>>) {
    let mut last = Piece::Edge;
    for piece in pieces.into_iter().chain([Piece::Edge]) {
        *bigrams
            .entry(std::mem::replace(&mut last, piece))
            .or_default()
            .entry(piece)
            .or_default() += 1;
    }
}

impl BodyClass {
    fn count(&self) -> u32 {
        self.kinds.values().sum()
    }

    /// How badly `other` fits in, if it does. Blocks differ much in the statements that they happen
    /// to have, so it is enough that each of the two mostly has what the other has.
    fn cost(&self, other: &Self) -> Option<f64> {
        let foreign = |ours: &Self, theirs: &Self| -> u32 {
            theirs
                .kinds
                .iter()
                .filter(|(kind, _)| !ours.kinds.contains_key(kind))
                .map(|(_, count)| count)
                .sum()
        };
        let (novel, lent) = (foreign(self, other), foreign(other, self));
        let wasted = waste(other.count(), lent, self.count() + other.count());
        (10 * novel <= other.count() && (2 * lent <= self.count() || wasted <= 2.0 * TOLERANCE))
            .then_some(
                wasted / f64::from(other.count())
                    + 10.0 * f64::from(novel) / f64::from(other.count()),
            )
    }
}
