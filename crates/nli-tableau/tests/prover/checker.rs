//! The checker refuses each way of spoiling a proof.

use nli_tableau::proof::{CheckError, Flaw, Proof, Step};
use nli_tableau::{Claim, Closure, Ground, Problem, Relation, Sign, Table};

use crate::formulas::{Formulas, checked};

fn table() -> Table {
    Table::new().with("b", "a", Relation::Entailment)
}

/// The flaw in this proof after `spoil`. Its nodes are `1. |ab, 2. F a`, then `3. a` and `4. b`.
fn flaw(nli: &Table, spoil: impl FnOnce(&mut Proof)) -> Option<Flaw> {
    let problem = Problem::new(["|ab"], "a");
    let mut proof = checked(&problem, &table(), Closure::Strict).proof().unwrap().clone();
    spoil(&mut proof);
    match proof.check(&problem, &Formulas, nli) {
        Ok(()) => None,
        Err(CheckError::Invalid { flaw, .. }) => Some(flaw),
        Err(error) => panic!("{error}"),
    }
}

fn close(lines: [usize; 2], ground: Ground) -> Step {
    Step::Close { lines, ground, evidence: Vec::new() }
}

#[test]
fn each_kind_of_flaw_is_found() {
    type Spoil = fn(&mut Proof);
    let cases: [(Spoil, Flaw); 13] = [
        (|proof| proof.nodes.clear(), Flaw::Shape),
        (|proof| proof.nodes[0].parent = Some(0), Flaw::Shape),
        (|proof| proof.claim = Claim::Contradiction, Flaw::Assumption),
        (|proof| proof.claim = Claim::Inconsistency, Flaw::Assumption),
        (|proof| proof.nodes.truncate(2), Flaw::Expansion),
        (|proof| proof.nodes[2].lines[0].entry.sign = Sign::False, Flaw::Expansion),
        (|proof| proof.nodes[0].step = Step::Expand { line: 1, rule: "and" }, Flaw::Expansion),
        (|proof| proof.nodes[0].step = Step::Expand { line: 2, rule: "or" }, Flaw::Expansion),
        (|proof| proof.nodes[2].step = close([2, 3], Ground::Identity), Flaw::Citation),
        (|proof| proof.nodes[2].step = close([2, 4], Ground::Identity), Flaw::Closure),
        (|proof| proof.nodes[2].step = close([4, 4], Ground::Identity), Flaw::Closure),
        (|proof| proof.nodes[2].step = close([4, 2], Ground::Entailment), Flaw::Closure),
        (|proof| proof.closure = Closure::Logic, Flaw::Closure),
    ];
    assert_eq!(flaw(&table(), |_| {}), None);
    for (at, (spoil, expected)) in cases.into_iter().enumerate() {
        assert_eq!(flaw(&table(), spoil), Some(expected), "case {at}");
    }
}

#[test]
fn evidence_is_put_to_the_system_again() {
    assert_eq!(flaw(&Table::new(), |_| {}), Some(Flaw::Evidence));
    let understate = |proof: &mut Proof| {
        let Step::Close { evidence, .. } = &mut proof.nodes[2].step else { unreachable!() };
        evidence[0].probability = 0.7;
    };
    assert_eq!(flaw(&table(), understate), Some(Flaw::Evidence));
}
