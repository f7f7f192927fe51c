//! A hypothesis laid out for writing tests: shortest words, and a way to every place in it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cfg_core::{Lead, Partition, RangeSet, SimpleGrammar, SimpleRule, Terminal};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::Word;
use crate::letters::{self, Category};

/// A class of more letters than this is free text.
const NARROW: u64 = 72;

/// Nonterminals still to be read, the next one last.
pub(crate) type Stack = SmallVec<[u32; 8]>;

/// A rule.
pub(crate) struct Edge {
    /// Its number among all the rules.
    pub(crate) id: u32,
    /// Empty for the end marker.
    pub(crate) class: RangeSet,
    /// The plainest letter of the class.
    pub(crate) letter: Option<Terminal>,
    /// The letters of the class by category, the plainest first; of those past 255, only one.
    pub(crate) groups: Vec<Word>,
    /// `letter`, and one more for each way that other rules divide the signs of a narrow class.
    pub(crate) leads: Word,
    /// The tail, as a stack.
    pub(crate) pushes: Stack,
}

impl Edge {
    /// Whether the class has digits and no letters.
    pub(crate) fn is_numeric(&self) -> bool {
        self.letter.is_some_and(letters::is_digit)
    }

    fn new((rule, id): (&SimpleRule, u32)) -> Self {
        let class = match &rule.lead {
            Lead::Class(class) => class.clone(),
            Lead::End => RangeSet::new(),
        };
        let small = class.iter().take_while(|&letter| letter <= 0xFF).count();
        let mut members: Word = class.iter().take(small + 1).collect();
        members.sort_by_key(|&letter| letters::rank(letter));
        let groups =
            members.chunk_by(|&a, &b| Category::of(a) == Category::of(b)).map(Vec::from).collect();
        let pushes = rule.tail.iter().rev().map(|n| n.index() as u32).collect();
        Self { id, class, letter: members.first().copied(), groups, leads: Word::new(), pushes }
    }
}

/// A prefix, and the stack after reading it.
#[derive(Clone)]
pub(crate) struct Point {
    pub(crate) left: Word,
    pub(crate) stack: Stack,
}

impl Point {
    pub(crate) fn top(&self) -> usize {
        self.stack[self.stack.len() - 1] as usize
    }

    /// Whether a name or number has begun here.
    pub(crate) fn is_inside_token(&self) -> bool {
        self.left.last().is_some_and(|&letter| letters::is_alphanumeric(letter))
    }

    pub(crate) fn below(&self) -> &[u32] {
        &self.stack[..self.stack.len() - 1]
    }
}

/// Words here never hold the end marker.
pub(crate) struct Atlas {
    /// The productive rules of each nonterminal.
    pub(crate) edges: Vec<Vec<Edge>>,
    pub(crate) shortest: Vec<Word>,
    /// For each reachable nonterminal, the nearest point at which it is on top.
    pub(crate) homes: Vec<Point>,
    /// The start, and a point before each nonterminal of each rule.
    pub(crate) points: Vec<Point>,
}

/// Orders words by length, then by plainness.
fn key(word: &[Terminal]) -> impl Ord + use<> {
    (word.len(), word.iter().map(|&letter| letters::rank(letter)).collect::<Vec<_>>())
}

impl Atlas {
    pub(crate) fn new(grammar: &SimpleGrammar) -> Self {
        let mut ids = 0..;
        let mut edges: Vec<Vec<Edge>> = (grammar.nonterminals())
            .map(|head| grammar.rules_of(head).iter().zip(&mut ids).map(Edge::new).collect())
            .collect();
        let blocks = Partition::new(edges.iter().flatten().map(|edge| &edge.class));
        for edge in edges.iter_mut().flatten() {
            let is_sign = |&letter: &Terminal| {
                Category::of(letter) == Category::Punctuation && edge.class.len() <= NARROW
            };
            let mut seen = FxHashSet::default();
            let leads = edge
                .letter
                .into_iter()
                .chain(edge.groups.iter().flatten().copied().filter(is_sign));
            edge.leads = leads.filter(|&letter| seen.insert(blocks.block_of(letter))).collect();
        }
        let shortest = shortest_words(&edges);
        for rules in &mut edges {
            rules.retain(|edge| edge.pushes.iter().all(|&n| shortest[n as usize].is_some()));
            rules.sort_by_key(|edge| edge.letter.map(letters::rank));
        }
        let shortest = shortest.into_iter().map(Option::unwrap_or_default).collect();
        let mut atlas = Self { edges, shortest, homes: Vec::new(), points: Vec::new() };
        atlas.find_points();
        atlas
    }

    pub(crate) fn start() -> Point {
        Point { left: Word::new(), stack: smallvec![0] }
    }

    pub(crate) fn edge(&self, nonterminal: usize, letter: Terminal) -> Option<&Edge> {
        self.edges[nonterminal].iter().find(|edge| edge.class.contains(letter))
    }

    /// Reads as much of `word` as the rules allow, and returns how much that is.
    pub(crate) fn read(&self, stack: &mut Stack, word: &[Terminal]) -> usize {
        for (at, &letter) in word.iter().enumerate() {
            let Some(edge) = stack.last().and_then(|&top| self.edge(top as usize, letter)) else {
                return at;
            };
            stack.pop();
            stack.extend_from_slice(&edge.pushes);
        }
        word.len()
    }

    /// The stack after all of `word`, if the rules allow it.
    pub(crate) fn after(&self, stack: &Stack, word: &[Terminal]) -> Option<Stack> {
        let mut stack = stack.clone();
        (self.read(&mut stack, word) == word.len()).then_some(stack)
    }

    pub(crate) fn accepts(&self, word: &[Terminal]) -> bool {
        self.after(&Self::start().stack, word).is_some_and(|stack| self.is_final(&stack))
    }

    /// Whether the input can end with `stack` left.
    pub(crate) fn is_final(&self, stack: &Stack) -> bool {
        match stack[..] {
            [last] => self.edges[last as usize].iter().any(|edge| edge.letter.is_none()),
            _ => stack.is_empty(),
        }
    }

    /// The shortest word that empties `stack`.
    pub(crate) fn finish(&self, stack: &[u32]) -> Word {
        stack.iter().rev().flat_map(|&n| &self.shortest[n as usize]).copied().collect()
    }

    /// For each rule of the point's nonterminal, the shortest way to the end through it.
    pub(crate) fn endings(&self, point: &Point) -> impl Iterator<Item = Word> {
        let right = self.finish(point.below());
        self.edges[point.top()].iter().flat_map(move |edge| {
            let rest = [self.finish(&edge.pushes), right.clone()].concat();
            let leads = edge.leads.iter().map(Some).chain(edge.leads.is_empty().then_some(None));
            leads.map(move |lead| lead.into_iter().chain(&rest).copied().collect())
        })
    }

    /// The points before each nonterminal of `edge`, taken from `from`.
    pub(crate) fn points_in(&self, from: &Point, edge: &Edge) -> impl Iterator<Item = Point> {
        (1..=edge.pushes.len()).rev().map(move |kept| Point {
            left: [&from.left, edge.letter.as_slice(), &self.finish(&edge.pushes[kept..])].concat(),
            stack: from.below().iter().chain(&edge.pushes[..kept]).copied().collect(),
        })
    }

    /// A number for the stack before each letter that can be read and after the last; equal stacks
    /// get equal numbers.
    pub(crate) fn stack_numbers(&self, word: &[Terminal]) -> Vec<usize> {
        let mut interned = FxHashMap::default();
        let (mut stack, mut path): (Stack, Vec<usize>) = (Self::start().stack, vec![0]);
        let mut numbers = Vec::new();
        for at in 0..=word.len() {
            // `path[n]` is the number of the lowest `n` symbols.
            for &symbol in &stack[path.len() - 1..] {
                let next = interned.len() + 1;
                path.push(*interned.entry((path[path.len() - 1], symbol)).or_insert(next));
            }
            numbers.extend(path.last());
            if at == word.len() || self.read(&mut stack, &word[at..=at]) == 0 {
                break;
            }
            path.pop();
        }
        numbers
    }

    /// Dijkstra's search, by the length of the shortest word through a point.
    fn find_points(&mut self) {
        let (mut homes, mut points) = (Vec::new(), vec![Self::start()]);
        let mut is_reached = vec![false; self.edges.len()];
        let cost =
            |point: &Point| (point.left.len() + self.finish(point.below()).len(), key(&point.left));
        let mut queue = BinaryHeap::from([Reverse((cost(&points[0]), 0))]);
        while let Some(Reverse((_, index))) = queue.pop() {
            if std::mem::replace(&mut is_reached[points[index].top()], true) {
                continue;
            }
            let home = points[index].clone();
            for point in self.edges[home.top()].iter().flat_map(|edge| self.points_in(&home, edge))
            {
                queue.push(Reverse((cost(&point), points.len())));
                points.push(point);
            }
            homes.push(home);
        }
        (self.homes, self.points) = (homes, points);
    }
}

fn shortest_words(edges: &[Vec<Edge>]) -> Vec<Option<Word>> {
    let mut shortest: Vec<Option<Word>> = vec![None; edges.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (head, rules) in edges.iter().enumerate().rev() {
            for edge in rules {
                let parts: Option<Vec<&[Terminal]>> =
                    edge.pushes.iter().rev().map(|&n| shortest[n as usize].as_deref()).collect();
                let Some(word) =
                    parts.map(|parts| [edge.letter.as_slice(), &parts.concat()].concat())
                else {
                    continue;
                };
                if shortest[head]
                    .as_ref()
                    .is_none_or(|best| word.len() <= best.len() && key(&word) < key(best))
                {
                    (shortest[head], changed) = (Some(word), true);
                }
            }
        }
    }
    shortest
}
