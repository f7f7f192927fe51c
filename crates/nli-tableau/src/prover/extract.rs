//! Writes a closed tableau out as a proof.

use indexmap::{IndexMap, IndexSet};
use model_theory::sentence::Ground;

use super::graph::Graph;
use super::ids::EntryId;
use super::search::{Inference, Refutation};
use crate::proof::{Line, Node, Step};

/// The nodes of the proof, or `None` if it rests on a shared witness and so is no proof.
pub(super) fn nodes(
    refutation: &Refutation,
    assumptions: &[EntryId],
    graph: &Graph,
) -> Option<Vec<Node>> {
    let used = assumptions.iter().copied().filter(|entry| refutation.root.used.contains(entry));
    let root = Vec::from_iter(used.collect::<IndexSet<EntryId>>());
    let (premises, presupposed) =
        graph.given.split_at(graph.calculus.interpretation.problem.premises.len());
    let mut nodes = Vec::new();
    // The number of each entry on the current branch.
    let mut numbers = IndexMap::<EntryId, usize>::new();
    let mut last_number = 0;
    let mut pending = vec![(None, 0, &root[..], refutation.root.step)];
    while let Some((parent, inherited, entries, step)) = pending.pop() {
        numbers.truncate(inherited);
        let mut lines = Vec::new();
        for entry in entries {
            last_number += 1;
            numbers.entry(*entry).or_insert(last_number);
            let is_presupposed =
                parent.is_none() && presupposed.contains(entry) && !premises.contains(entry);
            lines.push(Line { number: last_number, entry: graph.text(*entry), is_presupposed });
        }
        let step = match &refutation.steps[step] {
            Inference::Identity(entries) => {
                let mut lines = entries.map(|entry| numbers[&entry]);
                lines.sort_unstable();
                Step::Close { lines, ground: Ground::Identity, evidence: Vec::new() }
            }
            Inference::Clash(clash) => {
                let clash = &graph.clashes[*clash];
                let [first, second] = clash.entries.map(|entry| graph.sign(entry));
                Step::Close {
                    lines: clash.entries.map(|entry| numbers[&entry]),
                    ground: Ground::for_signs(first, second),
                    evidence: clash.evidence.clone(),
                }
            }
            Inference::Apply(application, next) => {
                pending.extend(next.iter().rev().map(|&(case, step)| {
                    (Some(nodes.len()), numbers.len(), &graph.cases[case].entries[..], step)
                }));
                let application = &graph.applications[*application];
                let schema = graph.schema(application.entry);
                let rule = schema.rule.as_ref().expect("only a rule is applied").name;
                let line = numbers[&application.entry];
                match application.term.map(|term| &graph.terms[term]) {
                    Some(term) if term.is_shared && schema.universal().is_none() => return None,
                    Some(term) => Step::Instantiate { line, rule, term: term.text.clone() },
                    None => Step::Expand { line, rule },
                }
            }
        };
        nodes.push(Node { parent, lines, step });
    }
    Some(nodes)
}
