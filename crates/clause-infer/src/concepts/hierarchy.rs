//! Choosing concepts among the clusters of a dendrogram.
//!
//! A dendrogram splits everything in two, down to single units. A cluster is a concept only if
//! its members are alike, clearly more so than they are like the cluster beside it, and by more
//! than chance.

use index_vec::{IndexVec, define_index_type, index_vec};

use super::contexts::{SparseVector, View, sum};
use super::ward::{ClusterId, Dendrogram, MemberId};

/// The least mean cosine between the halves of a concept.
const MIN_SIMILARITY: f32 = 0.15;
/// Below this mean cosine, two clusters are taken to differ without a test.
const UNLIKE: f32 = 0.25;
/// How much more alike a concept's halves must be than it is like the cluster beside it.
const MIN_GAP: f32 = 0.02;
/// The same, as a share of the gaps below it. Being twice as alike is enough in any case.
const GAP_SHARE: f32 = 0.25;

define_index_type! {
    /// A concept's place in the order of merit.
    pub(super) struct ConceptIndex = u32;
}

type Parents = IndexVec<ClusterId, Option<ClusterId>>;

/// The concepts, best first, as a forest over the leaves of the dendrogram.
pub(super) struct Hierarchy {
    /// The parent of each concept.
    pub(super) parents: IndexVec<ConceptIndex, Option<ConceptIndex>>,
    /// The lowest concept of each member.
    pub(super) lowest: IndexVec<MemberId, Option<ConceptIndex>>,
    /// The members at or below each concept, in order.
    pub(super) members: IndexVec<ConceptIndex, Vec<MemberId>>,
}

impl Hierarchy {
    pub(super) fn new(
        clusters: &Dendrogram,
        views: &[View],
        most: usize,
        merit: impl Fn(&[MemberId]) -> f32,
    ) -> Self {
        let mut above = index_vec![None; clusters.len()];
        for (parent, cluster) in clusters.iter_enumerated() {
            cluster.children.iter().flatten().for_each(|&child| above[child] = Some(parent));
        }
        let candidates = candidates(clusters, &above, &real_splits(clusters, views), most);
        let chosen = rank(clusters, &above, candidates, merit);

        let mut lowest = index_vec![None; clusters.len()];
        (0..)
            .map(ConceptIndex::new)
            .zip(&chosen)
            .for_each(|(concept, &cluster)| lowest[cluster] = Some(concept));
        let mut parents = index_vec![None; chosen.len()];
        for cluster in clusters.indices().rev() {
            let inherited = above[cluster].and_then(|parent| lowest[parent]);
            match lowest[cluster] {
                Some(concept) => parents[concept] = inherited,
                None => lowest[cluster] = inherited,
            }
        }
        lowest.truncate(clusters.raw.partition_point(|cluster| cluster.children.is_none()));
        let lowest = IndexVec::from_vec(lowest.raw);

        let mut hierarchy = Self { parents, lowest, members: IndexVec::new() };
        let mut members = index_vec![Vec::new(); chosen.len()];
        for (member, &leaf) in hierarchy.lowest.iter_enumerated() {
            hierarchy.lineage(leaf).for_each(|concept| members[concept].push(member));
        }
        debug_assert!(members.iter().all(|members| members.len() >= 2));
        hierarchy.members = members;
        hierarchy
    }

    pub(super) fn len(&self) -> usize {
        self.parents.len()
    }

    /// A concept and those above it, from the bottom.
    pub(super) fn lineage(
        &self,
        concept: Option<ConceptIndex>,
    ) -> impl Iterator<Item = ConceptIndex> {
        std::iter::successors(concept, |&concept| self.parents[concept])
    }

    /// Whether `lower` is `upper` or lies below it.
    pub(super) fn is_within(&self, lower: ConceptIndex, upper: ConceptIndex) -> bool {
        self.lineage(Some(lower)).any(|concept| concept == upper)
    }
}

/// The best `most` clusters that qualify as concepts.
fn candidates(
    clusters: &Dendrogram,
    above: &Parents,
    is_real: &IndexVec<ClusterId, bool>,
    most: usize,
) -> Vec<ClusterId> {
    let mut ranked: Vec<(ClusterId, f32)> = Vec::new();
    // The widest gap on the way down from each cluster, averaged over its members.
    let mut widest = index_vec![0.0; clusters.len()];
    for (index, cluster) in clusters.iter_enumerated() {
        let Some(children) = cluster.children else { continue };
        let outside = above[index].map_or(0.0, |parent| clusters[parent].similarity.max(0.0));
        let gap = cluster.similarity - outside;
        let below = children.map(|child| widest[child] * clusters[child].mass / cluster.mass);
        let below = below[0] + below[1];
        widest[index] = gap.max(below);
        // Three equal siblings are merged two at a time, and the first pair has hardly any gap.
        let bar = (GAP_SHARE * below).min(cluster.similarity / 2.0).max(MIN_GAP);
        let stands_out = cluster.similarity >= MIN_SIMILARITY && gap >= bar;
        if stands_out && (outside < UNLIKE || above[index].is_some_and(|parent| is_real[parent])) {
            ranked.push((index, gap * cluster.mass.powf(0.7)));
        }
    }
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));

    // Of two nested clusters with nearly the same members, only the better is kept.
    let (mut is_chosen, mut is_taken) =
        (index_vec![false; clusters.len()], index_vec![false; clusters.len()]);
    let mut chosen = Vec::new();
    for (index, _) in ranked {
        let twins =
            std::iter::successors(above[index], |&parent| above[parent]).take_while(|&parent| {
                clusters[index].mass
                    >= (0.9 * clusters[parent].mass).min(clusters[parent].mass - 1.0)
            });
        if chosen.len() < most && !is_taken[index] && !twins.clone().any(|twin| is_chosen[twin]) {
            twins.for_each(|twin| is_taken[twin] = true);
            is_chosen[index] = true;
            chosen.push(index);
        }
    }
    chosen
}

/// `chosen` in order of merit. A concept that mostly repeats an earlier one has to wait.
fn rank(
    clusters: &Dendrogram,
    above: &Parents,
    chosen: Vec<ClusterId>,
    merit: impl Fn(&[MemberId]) -> f32,
) -> Vec<ClusterId> {
    let points = |top: ClusterId| {
        let (mut pending, mut points) = (vec![top], Vec::new());
        while let Some(cluster) = pending.pop() {
            match clusters[cluster].children {
                Some(children) => pending.extend(children),
                None => points.push(MemberId::new(cluster.index())),
            }
        }
        points
    };
    let mut scored: Vec<(ClusterId, f32)> =
        chosen.into_iter().map(|cluster| (cluster, merit(&points(cluster)))).collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    // The share of each cluster that better ones cover, and the better ones themselves.
    let (mut covered, mut is_earlier) =
        (index_vec![0.0f32; clusters.len()], index_vec![false; clusters.len()]);
    for (cluster, merit) in &mut scored {
        let ancestors = std::iter::successors(above[*cluster], |&parent| above[parent]);
        let is_inside = ancestors.clone().any(|parent| is_earlier[parent]);
        let repeated = if is_inside { 1.0 } else { covered[*cluster] / clusters[*cluster].mass };
        *merit *= 1.0 - 0.6 * repeated;
        let fresh = (1.0 - repeated) * clusters[*cluster].mass;
        ancestors.for_each(|parent| covered[parent] += fresh);
        is_earlier[*cluster] = true;
    }
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().map(|(cluster, _)| cluster).collect()
}

/// For each cluster, whether its two children differ in some kind of context beyond chance.
fn real_splits(clusters: &Dendrogram, views: &[View]) -> IndexVec<ClusterId, bool> {
    let mut is_real = index_vec![false; clusters.len()];
    for view in views.iter().filter(|view| view.is_context) {
        let mut counts = IndexVec::<ClusterId, _>::from_vec(view.rows.clone());
        for (index, cluster) in clusters.iter_enumerated() {
            let Some(children) = cluster.children else { continue };
            let [one, other] = children.map(|child| std::mem::take(&mut counts[child]));
            let both = sum([one.as_slice(), &other].concat());
            is_real[index] = is_real[index] || differ(&one, &other, &both);
            counts.push(both);
        }
    }
    is_real
}

/// A G-test, whose statistic by chance is about its degrees of freedom.
fn differ(one: &SparseVector, other: &SparseVector, both: &SparseVector) -> bool {
    let surprise = |counts: &SparseVector| -> f64 {
        let total: f64 = counts.iter().map(|&(_, count)| f64::from(count)).sum();
        counts.iter().map(|&(_, count)| f64::from(count) * (total / f64::from(count)).ln()).sum()
    };
    let g = 2.0 * (surprise(both) - surprise(one) - surprise(other));
    g > both.len() as f64 + 10.0
}
