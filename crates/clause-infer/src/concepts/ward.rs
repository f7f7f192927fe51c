//! Agglomerative clustering by the method of Ward (1963).
//!
//! Ward's cost is reducible: a merge never brings a third cluster closer. So two clusters that are
//! each other's nearest neighbours will be merged whatever else happens, and all such pairs can be
//! merged at once. That turns the search into a few large matrix products.
//!
//! After a merge, every cluster that pointed at one of the pair has lost its neighbour, and
//! thousands may point at one large cluster. They look again only when another cluster points at
//! them, as in the nearest-neighbour chain algorithm, since until then they are in no mutual pair.

use cfg_core::run::{Interrupt, Meter};
use index_vec::{IndexVec, define_index_type};
use ndarray::{Array2, Axis};
use rayon::prelude::*;

/// The most points that are compared each with each. The rest join the nearest of those.
const MAX_POINTS: usize = 15_000;
/// The rows of one matrix product. It is fixed so that rounding does not depend on threads.
const BATCH: usize = 512;
/// The fewest rows that a round looks up if it can. With fewer, copying the other matrix takes
/// longer than the product.
const MIN_QUERIES: usize = 256;

define_index_type! {
    /// A word or phrase that is clustered, and so may become a member of a concept. It is a point,
    /// or row, of the matrix.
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

    // Each slot's nearest neighbour and the cost of their merge. It is stale if either has changed.
    let (mut nearest, mut is_stale) = (vec![(0, 0.0); open.len()], vec![true; open.len()]);
    let mut queries = open.clone();
    while open.len() > 1 {
        if let Err(interrupt) = meter.check() {
            return (forest.clusters, Err(interrupt));
        }
        meter.report("merging clusters", open.len());
        for (&slot, found) in queries.iter().zip(forest.nearest(&queries, &open)) {
            (nearest[slot], is_stale[slot]) = (found, false);
        }
        let is_mutual = |&slot: &usize| {
            let other = nearest[slot].0;
            slot < other && nearest[other].0 == slot && !is_stale[slot] && !is_stale[other]
        };
        let mut keepers: Vec<usize> = open.iter().copied().filter(is_mutual).collect();
        if keepers.is_empty() && open.iter().all(|&slot| !is_stale[slot]) {
            // Rounding can leave a cycle of near ties.
            keepers.extend(open.iter().min_by(|&&a, &&b| nearest[a].1.total_cmp(&nearest[b].1)));
        }
        let (mut is_changed, mut is_gone) =
            (vec![false; nearest.len()], vec![false; nearest.len()]);
        for kept in keepers {
            let gone = nearest[kept].0;
            debug_assert!(!is_changed[kept] && !is_changed[gone], "the pairs are disjoint");
            forest.merge(kept, gone);
            (is_changed[kept], is_changed[gone], is_gone[gone]) = (true, true, true);
        }
        open.retain(|&slot| !is_gone[slot]);
        open.iter()
            .for_each(|&slot| is_stale[slot] |= is_changed[slot] || is_changed[nearest[slot].0]);
        queries = next_queries(&open, &nearest, &is_stale, is_changed);
    }
    debug_assert_eq!(forest.clusters.len(), (2 * count).saturating_sub(1));
    (forest.clusters, Ok(()))
}

/// The stale slots that look for their nearest neighbour next: those that `is_wanted` marks, and
/// those that another has found nearest. If they are few, the cheapest of the rest join them.
fn next_queries(
    open: &[usize],
    nearest: &[(usize, f32)],
    is_stale: &[bool],
    mut is_wanted: Vec<bool>,
) -> Vec<usize> {
    let (stale, fresh): (Vec<usize>, Vec<usize>) = open.iter().partition(|&&slot| is_stale[slot]);
    fresh.into_iter().for_each(|slot| is_wanted[nearest[slot].0] = true);
    let (mut queries, mut rest): (Vec<usize>, Vec<usize>) =
        stale.into_iter().partition(|&slot| is_wanted[slot]);
    rest.sort_by(|&a, &b| nearest[a].1.total_cmp(&nearest[b].1));
    queries.extend(rest.into_iter().take(MIN_QUERIES.saturating_sub(queries.len())));
    queries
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

#[cfg(test)]
mod tests {
    use cfg_core::run::Control;
    use rand::{Rng, SeedableRng};

    use super::*;

    /// The members of each cluster above the leaves, sorted.
    fn members(merges: impl Iterator<Item = [usize; 2]>, count: usize) -> Vec<Vec<usize>> {
        let mut sets = Vec::from_iter((0..count).map(|leaf| vec![leaf]));
        for [one, other] in merges {
            let mut both = [&sets[one][..], &sets[other]].concat();
            both.sort_unstable();
            sets.push(both);
        }
        let mut sets = sets.split_off(count);
        sets.sort_unstable();
        sets
    }

    #[test]
    fn the_clusters_are_those_of_merging_the_cheapest_pair_each_time() {
        // Enough points that some stale ones must wait for a later round.
        let count = 4 * MIN_QUERIES;
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let points = Array2::from_shape_simple_fn((count, 6), || random.random_range(-1.0..1.0f32));

        // Each open cluster's number, mass and centre.
        let mut open = Vec::from_iter((0..count).map(|id| (id, 1.0, points.row(id).to_vec())));
        let cost = |a: &(usize, f32, Vec<f32>), b: &(usize, f32, Vec<f32>)| {
            let distance: f32 = a.2.iter().zip(&b.2).map(|(x, y)| (x - y) * (x - y)).sum();
            distance * a.1 * b.1 / (a.1 + b.1)
        };
        let greedy = (count..2 * count - 1).map(|id| {
            let pairs = (0..open.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
            let costs = pairs.map(|(i, j)| (cost(&open[i], &open[j]), i, j));
            let (_, i, j) = costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            let (b, a) = (open.swap_remove(j), open.swap_remove(i));
            let centre = a.2.iter().zip(&b.2).map(|(x, y)| (x * a.1 + y * b.1) / (a.1 + b.1));
            open.push((id, a.1 + b.1, centre.collect()));
            [a.0, b.0]
        });
        let expected = members(greedy, count);

        let (clusters, _) = dendrogram(points, &vec![1.0; count], &Control::new().start());
        let merges = clusters.iter().filter_map(|own| Some(own.children?.map(ClusterId::index)));
        assert_eq!(members(merges, count), expected);
    }
}
