//! Models of sentences, against the definitions read literally.

use model_theory::sentence::{
    Entry, Error, Expansion, Ground, ModelSet, Relation, Sign, Signature, Structure,
};

const ATOMS: [&str; 4] = ["a", "b", "c", "d"];

/// One model for each world, whose bits are the truth values of the atoms.
fn models(worlds: &[usize], atoms: &[&str]) -> ModelSet {
    let add =
        |models: ModelSet, (bit, &atom)| models.with(atom, |model| worlds[model] >> bit & 1 == 1);
    (0_usize..).zip(atoms).fold(ModelSet::new(worlds.len()), add)
}

fn yes(sentence: &str) -> Entry {
    Entry::new(sentence, Sign::True)
}

fn no(sentence: &str) -> Entry {
    Entry::new(sentence, Sign::False)
}

#[test]
fn entries_branches_and_tableaux_have_the_models_that_satisfy_them() {
    let models = models(&[0, 1, 2, 3], &ATOMS[..2]);
    let of = |tableau: &[Vec<Entry>]| Vec::from_iter(models.of_tableau(tableau).unwrap().models());
    assert_eq!(of(&[vec![no("a")]]), [0, 2]);
    assert_eq!(of(&[vec![yes("a"), no("b")]]), [1]);
    assert_eq!(of(&[vec![yes("a"), no("b")], vec![yes("b")]]), [1, 2, 3]);
    assert_eq!((of(&[]).len(), of(&[vec![]]).len()), (0, 4));
    assert_eq!(models.of_entry(&yes("z")), Err(Error::Unknown("z".to_owned())));
}

#[test]
fn incompatible_entries_have_a_ground() {
    // a entails b, a excludes c, and b or c always holds.
    let models = models(&[0b011, 0b010, 0b110, 0b100], &ATOMS[..3]);
    let ground = |first, second| models.incompatibility(&first, &second).unwrap();
    assert_eq!(ground(no("a"), yes("a")), Some(Ground::Identity));
    assert_eq!(ground(yes("a"), no("b")), Some(Ground::Entailment));
    assert_eq!(ground(yes("a"), yes("c")), Some(Ground::Contradiction));
    assert_eq!(ground(no("b"), no("c")), Some(Ground::Exhaustion));
    assert_eq!(ground(yes("b"), no("a")), None);
}

#[test]
fn a_model_set_determines_one_nli_system_or_none() {
    let nested = models(&[0b11, 0b10], &ATOMS[..2]);
    assert_eq!(nested.misjudgement(|p, h| nested.relation(p, h).unwrap()), Ok(None));
    let wrong = nested.misjudgement(|_, _| Relation::Entailment).unwrap().unwrap();
    assert_eq!((&*wrong.premise, &*wrong.hypothesis, wrong.actual), ("b", "a", Relation::Neutral));

    let never_b = models(&[0b01], &ATOMS[..2]);
    assert_eq!(
        never_b.misjudgement(|_, _| Relation::Neutral),
        Err(Error::Unsatisfiable("b".to_owned()))
    );
}

#[test]
fn a_rule_that_changes_the_meaning_is_caught_with_a_model() {
    let models = models(&[0, 1, 2, 3], &ATOMS[..2]).with("a or b", |model| model > 0);
    let rule = |entry: &Entry| {
        (*entry == yes("a or b")).then(|| Expansion::any("or", [yes("a"), yes("b")]))
    };
    assert_eq!(models.unfaithful_rule(&rule), Ok(None));
    let rule =
        |entry: &Entry| (*entry == no("a or b")).then(|| Expansion::any("or", [no("a"), no("b")]));
    let witness = models.unfaithful_rule(&rule).unwrap().unwrap();
    assert_eq!((witness.entry, witness.model), (no("a or b"), 1));
}

#[test]
fn the_conditions_for_completeness_hold_for_every_model_set_over_four_atoms() {
    for chosen in 1..1 << 16 {
        let worlds: Vec<usize> = (0..16).filter(|world| chosen >> world & 1 == 1).collect();
        // Whether a model agrees with `values` on the atoms in `mask`.
        let is_met =
            |mask: usize, values: usize| worlds.iter().any(|world| (world ^ values) & mask == 0);
        let pairs = || (0..4).flat_map(|i| (0..4).map(move |j| 1 << i | 1 << j));
        let stays_open = |set: usize, values| pairs().all(|mask| is_met(mask & set, values));
        let is_decided =
            |set| (0..16).all(|values| is_met(set, values) || !stays_open(set, values));
        let is_complete = (0..16).all(is_decided);
        let has_exhaustive_pair = pairs().any(|mask| !is_met(mask, 0));

        let models = models(&worlds, &ATOMS);
        let gap = models.incompleteness(&ATOMS).unwrap();
        assert_eq!(gap.is_none(), is_complete, "{worlds:?}");
        let paper_gap = models.paper_incompleteness(&ATOMS).unwrap();
        assert_eq!(paper_gap.is_none(), is_complete && !has_exhaustive_pair, "{worlds:?}");
        for gap in gap.iter().chain(&paper_gap) {
            assert!(models.of_branch(gap.entries()).unwrap().is_empty());
        }
        if let Some(gap) = gap {
            let signs = gap.entries().iter().map(|entry| usize::from(entry.sign == Sign::True));
            assert!(stays_open(15, signs.enumerate().map(|(bit, value)| value << bit).sum()));
        }
    }
}

#[test]
fn structures_are_all_the_different_ones() {
    let mut signature = Signature::new();
    let (a, b) = (signature.constant(), signature.constant());
    let (red, sees) = (signature.predicate(), signature.predicate());
    let structures = signature.structures(2).unwrap();
    let describe = |world: Structure| {
        let facts = world.domain().flat_map(|x| {
            world.domain().map(move |y| world.holds(sees, [x, y])).chain([world.holds(red, [x])])
        });
        (world.named(a), world.named(b), facts.collect::<Vec<_>>())
    };
    let different: std::collections::HashSet<_> = structures.iter().map(describe).collect();
    assert_eq!((structures.iter().len(), different.len()), (4 * 4 * 16, 4 * 4 * 16));
    assert_eq!(signature.structures(0).unwrap_err(), Error::EmptyDomain);
    for size in [5, usize::MAX] {
        assert!(matches!(signature.structures(size), Err(Error::TooManyStructures { .. })));
    }
}

#[test]
fn the_order_of_quantifiers_matters() {
    let mut signature = Signature::new();
    let sees = signature.predicate();
    let models = signature.structures(2).unwrap().model_set([
        ("∀∃", &|world| {
            world.domain().all(|x| world.domain().any(|y| world.holds(sees, [x, y])))
        }),
        ("∃∀", &|world| {
            world.domain().any(|y| world.domain().all(|x| world.holds(sees, [x, y])))
        }),
    ]);
    assert_eq!(models.relation("∃∀", "∀∃"), Ok(Relation::Entailment));
    assert_eq!(models.relation("∀∃", "∃∀"), Ok(Relation::Neutral));
}
