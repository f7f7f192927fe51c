//! Corpora with a known hierarchy and known associations, in an invented language.

use std::collections::BTreeSet;

use cfg_core::{TerminalKind, Tokenizer};
use clause_infer::graph::{ConceptGraph, ConceptId};
use clause_infer::{Corpus, concepts};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Links = BTreeSet<(usize, usize)>;

/// Classes in a forest of equal trees. Each class has cue words that stand beside its members and
/// those of its descendants, and each leaf has a partner with which it tends to share sentences.
struct World {
    parents: Vec<Option<usize>>,
    leaves: Vec<usize>,
    partners: Vec<usize>,
    members_per_leaf: usize,
    random: ChaCha8Rng,
}

impl World {
    fn new(branching: &[usize], members_per_leaf: usize, seed: u64) -> Self {
        let (mut parents, mut level) = (Vec::new(), vec![None]);
        for &width in branching {
            let start = parents.len();
            parents.extend(level.iter().flat_map(|&parent| vec![parent; width]));
            level = (start..parents.len()).map(Some).collect();
        }
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut leaves: Vec<usize> = level.into_iter().flatten().collect();
        leaves.shuffle(&mut random);
        let mut partners = vec![0; parents.len()];
        for pair in leaves.chunks(2) {
            (partners[pair[0]], partners[pair[1]]) = (pair[1], pair[0]);
        }
        Self { parents, leaves, partners, members_per_leaf, random }
    }

    fn lineage(&self, class: usize) -> Vec<usize> {
        std::iter::successors(Some(class), |&class| self.parents[class]).collect()
    }

    fn pick(&mut self, items: &[usize]) -> usize {
        items[self.random.random_range(0..items.len())]
    }

    /// A member between two cues. Earlier members are commoner.
    fn mention(&mut self, leaf: usize) -> String {
        let lineage = self.lineage(leaf);
        let (before, after) = (self.pick(&lineage), self.pick(&lineage));
        let [one, other] = [(); 2].map(|()| self.random.random_range(0..self.members_per_leaf));
        let member = word("m", leaf, one.min(other));
        format!("{} {member} {}", word("b", before, 0), word("a", after, 0))
    }

    fn sentence(&mut self) -> String {
        let leaves = self.leaves.clone();
        let first = self.pick(&leaves);
        let second =
            if self.random.random_bool(0.6) { self.partners[first] } else { self.pick(&leaves) };
        format!("{} and {}", self.mention(first), self.mention(second))
    }

    /// The planted class whose members are nearly those of a concept.
    fn class_of(&self, graph: &ConceptGraph, id: ConceptId) -> Option<usize> {
        let found = &graph.concept(id).members;
        (0..self.parents.len()).find(|class| {
            let leaves = self.leaves.iter().filter(|&&leaf| self.lineage(leaf).contains(class));
            let members: Vec<String> = leaves
                .flat_map(|&leaf| (0..self.members_per_leaf).map(move |n| word("m", leaf, n)))
                .collect();
            let shared = members.iter().filter(|member| found.contains(member)).count();
            10 * shared >= 4 * (members.len() + found.len())
        })
    }
}

/// A word whose spelling, having no digits, says nothing of its class.
fn word(role: &str, class: usize, number: usize) -> String {
    let letter = |n: usize| char::from(b'a' + (n % 26) as u8);
    format!("{role}{}{}{}", letter(class / 26), letter(class), letter(number))
}

/// F1 of the links between concepts made mostly of planted members. The cue words form concepts too,
/// which are no part of the plan. A link to a concept that matches no class is an error.
fn f1(
    world: &World,
    graph: &ConceptGraph,
    links: impl Iterator<Item = (ConceptId, ConceptId)>,
    planted: &Links,
) -> f64 {
    let has_members = |id| {
        let members = &graph.concept(id).members;
        let is_planted = |member: &&String| member.split(' ').any(|word| word.starts_with('m'));
        2 * members.iter().filter(is_planted).count() > members.len()
    };
    let links: Vec<_> =
        links.filter(|&(one, other)| has_members(one) && has_members(other)).collect();
    let classes = links.iter().filter_map(|&(one, other)| {
        let (one, other) = (world.class_of(graph, one)?, world.class_of(graph, other)?);
        Some((one.max(other), one.min(other)))
    });
    let right = classes.collect::<Links>().intersection(planted).count();
    2.0 * right as f64 / (links.len() + planted.len()) as f64
}

#[test]
#[expect(clippy::print_stdout, reason = "the manual quotes these figures")]
fn planted_links_of_both_kinds_are_recovered() {
    let plans: [(&[usize], usize, usize); 4] =
        [(&[4, 3], 8, 2_000), (&[3, 2, 3], 6, 8_000), (&[6, 4], 12, 20_000), (&[2, 2], 5, 400)];
    let mut scores = Vec::new();
    for (seed, (branching, members, sentences)) in (0..).zip(plans) {
        let mut world = World::new(branching, members, seed);
        let lines = (0..sentences).map(|_| world.sentence());
        let graph =
            concepts(&Corpus::new(lines, TerminalKind::Words(Tokenizer::Spaces)).unwrap()).graph;

        let is_a = (0..).zip(&world.parents).filter_map(|(child, &parent)| Some((child, parent?)));
        let partners =
            world.leaves.chunks(2).map(|pair| (pair[0].max(pair[1]), pair[0].min(pair[1])));
        let associations = graph.associations().map(|(one, other, _)| (one, other));
        let is_a = f1(&world, &graph, graph.is_a(), &is_a.collect());
        let associations = f1(&world, &graph, associations, &partners.collect());
        scores.push((is_a, associations));
    }
    println!("F1 of IS-A links and of associations: {scores:.2?}");
    assert!(scores.iter().all(|&(is_a, associations)| is_a.min(associations) >= 0.8));
}
