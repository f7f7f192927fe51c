//! Ward's agglomerative clustering.
//!
//! Under Ward's cost a merge never brings a third cluster closer, so all pairs of mutual nearest
//! neighbours can be merged at once, and only those that pointed at them need to look again.
//! That turns the search into a few large matrix products.

use cfg_core::run::{Interrupt, Meter};
use index_vec::{IndexVec, define_index_type};
use ndarray::{Array2, Axis};
use rayon::prelude::*;

/// The most points that are compared each with each. The rest join the nearest of those.
const MAX_POINTS: usize = 15_000;
/// The rows of one matrix product. It is fixed so that rounding does not depend on threads.
const BATCH: usize = 512;

define_index_type! {
    /// A row of the matrix that is clustered.
    pub(super) struct MemberId = u32;
}

define_index_type! {
    /// A [`Cluster`]. Those of single points have the numbers of the points.
    pub(super) struct ClusterId = u32;
}

pub(super) type Dendrogram = IndexVec<ClusterId, Cluster>;

/// A node of a dendrogram. The points come first, and a node comes after its children.
pub(super) struct Cluster {
    pub(super) children: Option<[ClusterId; 2]>,
    /// The sum of its points' masses.
    pub(super) mass: f32,
    /// The mean cosine between the points of one child and those of the other.
    pub(super) similarity: f32,
}

/// The dendrogram of the rows of `points`, which have unit length and stand commonest first.
/// An interruption leaves it a forest.
pub(super) fn dendrogram(
    points: Array2<f32>,
    masses: &[f32],
    meter: &Meter,
) -> (Dendrogram, Result<(), Interrupt>) {
    let count = points.nrows();
    let leaf = |&mass| Cluster { children: None, mass, similarity: 1.0 };
    let mut forest = Agglomeration {
        clusters: masses.iter().map(leaf).collect(),
        roots: (0..count).map(ClusterId::new).collect(),
        centres: points,
    };
    let mut open: Vec<usize> = (0..count.min(MAX_POINTS)).collect();
    let rest: Vec<usize> = (open.len()..count).collect();
    for (&slot, (kept, _)) in rest.iter().zip(forest.nearest(&rest, &open)) {
        forest.merge(kept, slot);
    }

    let mut nearest = vec![(0, 0.0); open.len()];
    let mut stale = open.clone();
    while open.len() > 1 {
        if let Err(interrupt) = meter.check() {
            return (forest.clusters, Err(interrupt));
        }
        meter.report("merging clusters", open.len());
        for (&slot, found) in stale.iter().zip(forest.nearest(&stale, &open)) {
            nearest[slot] = found;
        }
        let is_mutual =
            |&slot: &usize| slot < nearest[slot].0 && nearest[nearest[slot].0].0 == slot;
        let mut keepers: Vec<usize> = open.iter().copied().filter(is_mutual).collect();
        if keepers.is_empty() {
            // Rounding can leave a cycle of near ties.
            keepers.extend(open.iter().min_by(|&&a, &&b| nearest[a].1.total_cmp(&nearest[b].1)));
        }
        let (mut is_changed, mut is_gone) =
            (vec![false; nearest.len()], vec![false; nearest.len()]);
        for kept in keepers {
            let gone = nearest[kept].0;
            forest.merge(kept, gone);
            (is_changed[kept], is_changed[gone], is_gone[gone]) = (true, true, true);
        }
        open.retain(|&slot| !is_gone[slot]);
        stale = open.iter().copied().filter(|&slot| is_changed[nearest[slot].0]).collect();
    }
    (forest.clusters, Ok(()))
}

/// The trees so far. Each lives in the slot of one of its points.
struct Agglomeration {
    clusters: Dendrogram,
    roots: Vec<ClusterId>,
    centres: Array2<f32>,
}

impl Agglomeration {
    fn mass(&self, slot: usize) -> f32 {
        self.clusters[self.roots[slot]].mass
    }

    fn square(&self, slot: usize) -> f32 {
        self.centres.row(slot).dot(&self.centres.row(slot))
    }

    /// For each of `slots`, the other slot among `open` that is cheapest to merge with.
    fn nearest(&self, slots: &[usize], open: &[usize]) -> Vec<(usize, f32)> {
        let others = self.centres.select(Axis(0), open);
        let squares: Vec<f32> = open.iter().map(|&slot| self.square(slot)).collect();
        let inverses: Vec<f32> = open.iter().map(|&slot| self.mass(slot).recip()).collect();
        let search = |batch: &[usize]| {
            let mut dots = self.centres.select(Axis(0), batch).dot(&others.t());
            let rows = batch.iter().zip(dots.rows_mut());
            let best = rows.map(|(&slot, row)| {
                let costs = row.into_slice().unwrap_or_default();
                let (square, inverse) = (self.square(slot), self.mass(slot).recip());
                for ((cost, other_square), other_inverse) in
                    costs.iter_mut().zip(&squares).zip(&inverses)
                {
                    let distance = square + other_square - 2.0 * *cost;
                    *cost = (distance / (inverse + other_inverse)).max(1e-5);
                }
                // Ties go to the slot whose number differs least, so that equal points pair off
                // and do not all wait for one of their number.
                let mut best = (slot, f32::INFINITY);
                for (&other, &cost) in open.iter().zip(&*costs) {
                    if cost <= best.1
                        && other != slot
                        && (cost < best.1 || other ^ slot < best.0 ^ slot)
                    {
                        best = (other, cost);
                    }
                }
                best
            });
            best.collect::<Vec<_>>()
        };
        slots.par_chunks(BATCH).flat_map_iter(search).collect()
    }

    fn merge(&mut self, kept: usize, gone: usize) {
        let (a, b) = (self.mass(kept), self.mass(gone));
        let similarity = self.centres.row(kept).dot(&self.centres.row(gone));
        let centre = (&self.centres.row(kept) * a + &self.centres.row(gone) * b) / (a + b);
        self.centres.row_mut(kept).assign(&centre);
        let children = [self.roots[kept], self.roots[gone]];
        self.roots[kept] =
            self.clusters.push(Cluster { children: Some(children), mass: a + b, similarity });
    }
}
