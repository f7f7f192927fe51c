//! Writes a closed tableau out as a proof.

use indexmap::{IndexMap, IndexSet};

use super::search::{Inference, Refutation};
use super::store::{Id, Store};
use crate::language::Language;
use crate::proof::{Line, Node, Step};

pub(super) fn nodes<L: Language>(
    refutation: &Refutation,
    assumptions: &[Id],
    store: &Store<'_, L>,
) -> Vec<Node> {
    let used = assumptions.iter().copied().filter(|entry| refutation.root.used.contains(entry));
    let root = Vec::from_iter(used.collect::<IndexSet<Id>>());
    let mut nodes = Vec::new();
    // The number of each entry on the current branch.
    let mut numbers = IndexMap::<Id, usize>::new();
    let mut last_number = 0;
    let mut pending = vec![(None, 0, &root, refutation.root.step)];
    while let Some((parent, inherited, entries, step)) = pending.pop() {
        numbers.truncate(inherited);
        let mut lines = Vec::new();
        for &entry in entries {
            last_number += 1;
            numbers.entry(entry).or_insert(last_number);
            lines.push(Line { number: last_number, entry: store.entry(entry).clone() });
        }
        let step = match &refutation.steps[step] {
            Inference::Close(clash) => {
                let clash = store.clash(*clash);
                let mut lines = clash.entries.map(|entry| numbers[&entry]);
                // Identity has no direction.
                if clash.evidence.is_empty() {
                    lines.sort_unstable();
                }
                Step::Close { lines, ground: clash.ground, evidence: clash.evidence.clone() }
            }
            Inference::Expand(entry, next) => {
                let expansion = store.expansion(*entry).expect("only what has cases is expanded");
                let cases = expansion.cases.iter().zip(next).rev();
                pending.extend(
                    cases.map(|(case, &step)| (Some(nodes.len()), numbers.len(), case, step)),
                );
                Step::Expand { line: numbers[entry], rule: expansion.rule }
            }
        };
        nodes.push(Node { parent, lines, step });
    }
    nodes
}
