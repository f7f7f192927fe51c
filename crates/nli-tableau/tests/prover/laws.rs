//! The paper's lemmas and theorems, and the conditions for completeness, against truth tables.

use model_theory::sentence::ModelSet;
use nli_tableau::{Claim, Closure, Entry, Label, Problem, Rules, Sign, Verdict};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::formulas::{Formulas, checked, holds, models};

const ATOMS: [&str; 4] = ["a", "b", "c", "d"];

fn formula() -> impl Strategy<Value = String> {
    proptest::sample::select(&ATOMS[..]).prop_map(String::from).prop_recursive(3, 8, 2, |part| {
        (0..4_usize, part.clone(), part).prop_map(|(kind, left, right)| match kind {
            3 => format!("~{left}"),
            _ => format!("{}{left}{right}", ["&", "|", ">"][kind]),
        })
    })
}

fn problem() -> impl Strategy<Value = Problem> {
    (proptest::collection::vec(formula(), 0..4), formula())
        .prop_map(|(premises, hypothesis)| Problem { premises, hypothesis })
}

/// Whether each atom holds somewhere, as Definition 2 needs.
fn is_admissible(worlds: &[usize], atoms: &[&str]) -> bool {
    atoms.iter().all(|atom| worlds.iter().any(|&world| holds(atom, world)))
}

fn worlds() -> impl Strategy<Value = Vec<usize>> {
    proptest::sample::subsequence(Vec::from_iter(0..16), 1..=16)
        .prop_filter("an atom holds nowhere", |worlds| is_admissible(worlds, &ATOMS))
}

fn models_of(problem: &Problem, worlds: &[usize]) -> ModelSet {
    models(
        worlds,
        problem.premises.iter().chain([&problem.hypothesis]).map(String::as_str).chain(ATOMS),
    )
}

fn truth(problem: &Problem, worlds: &[usize]) -> Label {
    let allows = |value| {
        worlds.iter().any(|&world| {
            problem.premises.iter().all(|premise| holds(premise, world))
                && holds(&problem.hypothesis, world) == value
        })
    };
    match (allows(true), allows(false)) {
        (true, true) => Label::Neutral,
        (true, false) => Label::Entailment,
        (false, true) => Label::Contradiction,
        (false, false) => Label::Inconsistent,
    }
}

/// The tableau after one rule has been applied, unless it is terminal.
fn expand_once(tableau: &[Vec<Entry>]) -> Option<Vec<Vec<Entry>>> {
    tableau.iter().enumerate().find_map(|(at, branch)| {
        let (place, expansion) = branch
            .iter()
            .enumerate()
            .find_map(|(place, entry)| Some((place, Formulas.expand(entry)?)))?;
        let grow = |case: &Vec<Entry>| [&branch[..place], case, &branch[place + 1..]].concat();
        let grown: Vec<_> = expansion.branches.iter().map(grow).collect();
        Some([&tableau[..at], &grown, &tableau[at + 1..]].concat())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Lemma 1 at each step, and so Lemma 2 at the last.
    #[test]
    fn consistent_rules_keep_the_models_of_a_tableau(p in formula(), h in formula(), worlds in worlds()) {
        let problem = Problem::new([p], h);
        let models = models_of(&problem, &worlds);
        prop_assert_eq!(models.unfaithful_rule(&Formulas), Ok(None));
        for claim in [Claim::Entailment, Claim::Contradiction] {
            let mut tableau = vec![problem.assumptions(claim)];
            let initial = models.of_tableau(&tableau).unwrap();
            while let Some(next) = expand_once(&tableau) {
                tableau = next;
                prop_assert_eq!(&models.of_tableau(&tableau).unwrap(), &initial);
            }
        }
    }

    /// Definition 7.
    #[test]
    fn what_is_proved_is_true(problem in problem(), worlds in worlds()) {
        let (models, truth) = (models_of(&problem, &worlds), truth(&problem, &worlds));
        for closure in [Closure::Strict, Closure::Paper, Closure::PaperExact, Closure::Logic] {
            let label = checked(&problem, &models, closure).label();
            // Inconsistent premises entail and contradict everything.
            prop_assert!(label == truth || label == Label::Neutral || truth == Label::Inconsistent);
        }
    }

    /// Definition 8.
    #[test]
    fn what_is_true_is_proved_when_the_condition_holds(problem in problem(), worlds in worlds()) {
        let models = models_of(&problem, &worlds);
        for (closure, gap) in [
            (Closure::Strict, models.incompleteness(&ATOMS).unwrap()),
            (Closure::Paper, models.paper_incompleteness(&ATOMS).unwrap()),
            (Closure::PaperExact, models.paper_incompleteness(&ATOMS).unwrap()),
        ] {
            if gap.is_none() {
                prop_assert_eq!(checked(&problem, &models, closure).label(), truth(&problem, &worlds));
            }
        }
    }

    #[test]
    fn logic_alone_decides_propositional_logic_and_open_branches_are_models(problem in problem()) {
        let worlds = Vec::from_iter(0..16);
        let models = models_of(&problem, &worlds);
        let answer = checked(&problem, &models, Closure::Logic);
        prop_assert_eq!((answer.label(), answer.statistics.pairs), (truth(&problem, &worlds), 0));
        if let Verdict::Neutral { if_false, if_true } = answer.verdict {
            for (branch, claim) in [(if_false, Claim::Entailment), (if_true, Claim::Contradiction)] {
                let open = models.of_branch(&branch).unwrap();
                let assumed = models.of_branch(&problem.assumptions(claim)).unwrap();
                prop_assert!(!open.is_empty() && open.models().all(|model| assumed.contains(model)));
            }
        }
    }
}

#[test]
fn every_unsatisfiable_set_of_signed_atoms_closes_exactly_when_the_condition_holds() {
    let atoms = &ATOMS[..3];
    // Each atom is absent, true or false.
    let sets = (1..27_usize).map(|code| {
        let literal = |at: usize| match code / 3_usize.pow(at as u32) % 3 {
            0 => None,
            1 => Some(atoms[at].to_owned()),
            _ => Some(format!("~{}", atoms[at])),
        };
        let literals: Vec<String> = (0..3).filter_map(literal).collect();
        Problem::new(&literals, &literals[0])
    });
    let sets: Vec<Problem> = sets.collect();
    let mut outcomes = std::collections::BTreeSet::new();
    for chosen in 1..256 {
        let worlds: Vec<usize> = (0..8).filter(|world| chosen >> world & 1 == 1).collect();
        if !is_admissible(&worlds, atoms) {
            continue;
        }
        let models = models(&worlds, atoms.iter().copied());
        let closes_all = |closure| {
            let mut unsatisfiable =
                sets.iter().filter(|set| truth(set, &worlds) == Label::Inconsistent);
            unsatisfiable.all(|set| checked(set, &models, closure).label() == Label::Inconsistent)
        };
        let (strict, paper) = (closes_all(Closure::Strict), closes_all(Closure::Paper));
        assert_eq!(strict, models.incompleteness(atoms).unwrap().is_none(), "{worlds:?}");
        assert_eq!(paper, models.paper_incompleteness(atoms).unwrap().is_none(), "{worlds:?}");
        outcomes.insert((strict, paper));
    }
    assert_eq!(Vec::from_iter(outcomes), [(false, false), (true, false), (true, true)]);
}

/// Section 3.2.2: a branch whose unexpanded entries are all false meets none of the conditions.
#[test]
fn the_papers_counterexample_stays_open_under_paper_and_closes_under_strict() {
    // In every world, a or b.
    let worlds: Vec<usize> = (0..16).filter(|&world| holds("|ab", world)).collect();
    for (hypothesis, label) in [("|bd", Label::Entailment), ("~|bd", Label::Contradiction)] {
        let problem = Problem::new(["~|ac"], hypothesis);
        let models = models_of(&problem, &worlds);
        assert_eq!(truth(&problem, &worlds), label);
        assert_eq!(checked(&problem, &models, Closure::Strict).label(), label);
        let Verdict::Neutral { if_false, if_true } =
            checked(&problem, &models, Closure::Paper).verdict
        else {
            panic!("the paper's conditions closed it");
        };
        let open = if label == Label::Entailment { if_false } else { if_true };
        assert!(open.len() == 4 && open.iter().all(|entry| entry.sign == Sign::False));
        assert!(models.of_branch(&open).unwrap().is_empty());
    }
}
