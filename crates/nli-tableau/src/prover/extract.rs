//! Writes out what a search found: a closed tableau as a proof, and an open branch as its atoms.

use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use model_theory::sentence::{Entry, Ground, Sign};

use super::graph::{Graph, Origin};
use super::ids::{EntryId, SchemaId, TermId};
use super::search::{Branch, Inference, Refutation};
use crate::parameter::is_parameter;
use crate::proof::{Line, Node, Step};

/// The nodes of the proof, or `None` if it rests on a shared witness and so is no proof.
pub(super) fn nodes(
    refutation: &Refutation,
    assumptions: &[(EntryId, Origin)],
    graph: &Graph,
) -> Option<Vec<Node>> {
    // A sentence that is assumed twice is shown once, with its first origin.
    let mut origins = IndexMap::new();
    for &(entry, origin) in assumptions.iter().filter(|it| refutation.root.used.contains(&it.0)) {
        origins.entry(entry).or_insert(origin);
    }
    let root = Vec::from_iter(origins.keys().copied());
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
                parent.is_none() && matches!(origins[entry], Origin::Presupposition(_));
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
        debug_assert!(parent.is_none_or(|parent| parent < nodes.len()), "nodes are in preorder");
        nodes.push(Node { parent, lines, step });
    }
    Some(nodes)
}

/// The entries on a branch that no rule splits. What is presupposed is left out, and so is what is
/// denied of a witness of which the branch affirms nothing.
pub(super) fn atoms(graph: &Graph, branch: &Branch) -> Vec<Entry> {
    let mut is_unused: IndexVec<TermId, _> =
        graph.terms.iter().map(|term| is_parameter(&term.text)).collect();
    for &(entry, _) in branch.iter().filter(|&&(entry, _)| graph.sign(entry) == Sign::True) {
        graph.entries[entry].arguments.iter().for_each(|&term| is_unused[term] = false);
    }
    let atoms = branch.iter().filter(|&&(entry, origin)| {
        graph.schema(entry).rule.is_none()
            && !matches!(origin, Origin::Presupposition(_))
            && !graph.entries[entry].arguments.iter().any(|&term| is_unused[term])
    });
    Vec::from_iter(atoms.map(|&(entry, _)| graph.text(entry)).collect::<IndexSet<_>>())
}

/// The places, among the premises and the hypothesis, of those with a part that was not understood.
pub(super) fn unread(graph: &Graph) -> Vec<usize> {
    let Some(semantics) = graph.calculus.semantics else { return Vec::new() };
    let schemata = graph.schemata;
    let is_opaque = schemata.all.iter().map(|schema| {
        // A rule that takes one sign only, as for *most*, leaves some of the meaning out.
        let denial = Entry::new(&schema.entry.sentence, !schema.entry.sign);
        let is_split = schema.rule.as_ref().is_some_and(|rule| {
            rule.binder.is_none() || graph.calculus.decompose(&denial).is_some()
        });
        !is_split && !semantics.is_understood(&schema.entry.sentence)
    });
    let is_opaque: IndexVec<SchemaId, _> = is_opaque.collect();
    let has_opaque =
        |&top: &SchemaId| schemata.below(top, |_| true).into_iter().any(|part| is_opaque[part]);
    let places = schemata.premises.iter().map(has_opaque);
    let places = places.chain([schemata.hypothesis.iter().any(has_opaque)]);
    places.enumerate().filter_map(|(at, is_unread)| is_unread.then_some(at)).collect()
}
