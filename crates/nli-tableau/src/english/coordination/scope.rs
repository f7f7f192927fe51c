//! What stands between a list and the top of its sentence, and what that does to a connective.
//!
//! *Some* commutes with *or* and *every* with *and*; a negation swaps the two. Any other monotone
//! operator lets an inference through in one direction only, and the rest let nothing through.

use super::list::{Level, List};
use crate::english::analysis::{Connective, Fit};
use crate::english::clause::{finite_verb, preposition, verbs};
use crate::english::lexicon::{ADVERSE, INTENSIONAL};
use crate::english::quantifier::{Operator, Quantifier, is_ranked};
use crate::english::tree::{Conjunction, Relation, Tag, Tree};

/// The connective that `connective` becomes under `operators`, and how well it then fits.
pub(super) fn lift(mut connective: Connective, operators: &[Operator]) -> (Connective, Fit) {
    let mut exact = true;
    for operator in operators {
        let and = connective == Connective::And;
        exact &= match operator {
            Operator::Negation => true,
            Operator::Existential => !and,
            Operator::Universal | Operator::Possibility => and,
            Operator::Increasing | Operator::Decreasing | Operator::Opaque => false,
        };
        if matches!(operator, Operator::Negation | Operator::Decreasing) {
            connective = if and { Connective::Or } else { Connective::And };
        }
    }
    let fit = match connective {
        _ if exact => Fit::Exact,
        Connective::And => Fit::Stronger,
        _ => Fit::Weaker,
    };
    (connective, fit)
}

/// The operators above a list, innermost first, or `None` if one of them is not monotone.
pub(super) fn operators(tree: &Tree, list: &List) -> Option<Vec<Operator>> {
    let mut scope = Scope { tree, list, operators: Vec::new() };
    let start = list.later.iter().map(|&conjunct| list.shared_until(tree, conjunct)).max()?;
    // In "only Ann and Bob", the first conjunct does not have "only" to itself.
    let focused = tree.mentions(start..list.head, "only just solely exactly")
        && !tree.reads(start, "the only");
    if focused && list.level != Level::Clause && list.conjunction != Conjunction::But {
        return None;
    }
    scope.dependents(list.head, None, |word| word < start || word >= list.tail.end)?;
    let mut node = list.head;
    while let Some(head) = tree[node].head {
        scope.government(node, head)?;
        let is_subject = tree[node].relation == Relation::Subject;
        scope.dependents(head, Some(node), |word| word < node || (word > node && !is_subject))?;
        node = head;
    }
    Some(scope.operators)
}

struct Scope<'a> {
    tree: &'a Tree,
    list: &'a List,
    operators: Vec<Operator>,
}

impl Scope<'_> {
    /// Adds what `head` itself does to its dependent `node`.
    fn government(&mut self, node: usize, head: usize) -> Option<()> {
        let (tree, list) = (self.tree, self.list);
        let or = list.conjunction == Conjunction::Or;
        let adverse = ADVERSE.contains(&tree[head].lemma);
        match tree[node].relation {
            Relation::Subject => {}
            Relation::Modifier if or && node == list.head => self.restriction(head, false)?,
            Relation::Determiner if or && tree[node].tag == Tag::Number => {}
            Relation::Oblique if tree[head].tag.is_nominal() => self.restriction(head, true)?,
            Relation::Relative if !tree[tree.span(node).start].is(",") => {
                self.restriction(head, false)?
            }
            Relation::Object | Relation::Oblique if adverse && (or || node != list.head) => {
                return None;
            }
            Relation::Object if INTENSIONAL.contains(&tree[head].lemma) && !list.is_announced() => {
                self.operators.push(Operator::Universal);
            }
            Relation::Object | Relation::Oblique | Relation::Adverb => {}
            Relation::Complement if adverse || tree[head].tag.is_nominal() => return None,
            Relation::Complement
                if verbs(tree, node).is_empty() || tree.reads(head, "going to") => {}
            Relation::Complement if tree.mentions(tree.span(head).start..head, "too") => {
                return None;
            }
            Relation::Complement => {
                // To say or want two things is to say or want each, and the other way round.
                self.operators.push(Operator::Universal);
            }
            _ => return None,
        }
        Some(())
    }

    /// Adds what a noun's determiner does to the noun's modifiers.
    fn restriction(&mut self, noun: usize, prepositional: bool) -> Option<()> {
        let tree = self.tree;
        let ranked = is_ranked(tree, noun);
        let generic =
            tree[noun].relation == Relation::Subject && !tree.has(noun, Relation::Determiner);
        let predicate = tree.has(noun, Relation::Auxiliary) && preposition(tree, noun).is_none();
        let definite =
            tree.dependents(noun, Relation::Determiner).any(|word| !tree[word].is("a an"));
        let operators: &[Operator] = match Quantifier::of(tree, noun) {
            _ if ranked || generic => return None,
            Quantifier::Some if predicate => &[],
            Quantifier::Some => &[Operator::Existential],
            Quantifier::No => &[Operator::Existential, Operator::Negation],
            Quantifier::Every => &[Operator::Decreasing],
            Quantifier::Individual | Quantifier::Group if !definite => &[Operator::Existential],
            Quantifier::Individual if prepositional => &[Operator::Existential],
            Quantifier::Group if prepositional => &[Operator::Increasing],
            _ => return None,
        };
        self.operators.extend(operators);
        Some(())
    }

    /// Adds the dependents of `head` that lie `outside` the list. The earlier has the wider scope.
    fn dependents(
        &mut self,
        head: usize,
        from: Option<usize>,
        outside: impl Fn(usize) -> bool,
    ) -> Option<()> {
        let (tree, list) = (self.tree, self.list);
        let coordinated = from.is_some() && tree.has(head, Relation::Conjunct);
        let from_subject = from.is_some_and(|node| tree[node].relation == Relation::Subject);
        let other_clause = tree
            .dependents(head, Relation::Conjunct)
            .any(|later| tree.has(later, Relation::Subject));
        if (coordinated && (other_clause || !from_subject))
            || tree.dependents(head, Relation::Subject).count() > 1
        {
            return None;
        }
        for word in tree.children(head).rev().filter(|&word| outside(word)) {
            match tree[word].relation {
                _ if list.correlative.contains(&word) => {}
                Relation::Subject => self.subject(word)?,
                Relation::Object | Relation::Oblique if tree[word].tag.is_nominal() => {
                    let narrow = word > list.head && from.is_some();
                    match Quantifier::of(tree, word) {
                        Quantifier::Individual | Quantifier::Group => {}
                        Quantifier::Some | Quantifier::Increasing if narrow => {}
                        quantifier => self.quantifier(quantifier)?,
                    }
                }
                Relation::Determiner if from.is_none() => match tree[word].lower.as_str() {
                    "no" if list.conjunction == Conjunction::And => return None,
                    "no" => self.operators.push(Operator::Negation),
                    "every" | "each" | "all" | "any" if list.conjunction == Conjunction::Or => {
                        // "Any man or woman may vote" is about the men and about the women.
                        (tree[head].relation == Relation::Subject).then_some(())?;
                        self.operators.push(Operator::Decreasing);
                    }
                    _ if matches!(
                        Quantifier::of(tree, head),
                        Quantifier::Decreasing | Quantifier::Neither
                    ) =>
                    {
                        return None;
                    }
                    _ => {}
                },
                Relation::Adverbial
                    if (list.level != Level::Clause || word < head)
                        && tree.mentions(tree.span(word), "if unless when whenever") =>
                {
                    self.operators.push(Operator::Increasing);
                }
                Relation::Other if finite_verb(tree, word).is_some() => return None,
                Relation::Auxiliary | Relation::Adverb | Relation::Marker => {
                    self.function_word(word)?
                }
                _ => {}
            }
        }
        // A parser may hang the "not" of "is not very tall" on "very".
        let stray = (tree.span(head).start..head).any(|word| {
            tree[word].is("not never")
                && outside(word)
                && tree[word].head != Some(head)
                && !list.correlative.contains(&word)
                && word > 0
                && tree[word - 1].head == Some(head)
                && tree[word - 1].relation == Relation::Auxiliary
        });
        (!stray).then_some(())
    }

    fn subject(&mut self, noun: usize) -> Option<()> {
        let tree = self.tree;
        if tree.has(noun, Relation::Conjunct) {
            let negative = tree.mentions(tree.span(noun), "nor not no few only");
            return (!negative).then(|| self.operators.push(Operator::Increasing));
        }
        match Quantifier::of(tree, noun) {
            Quantifier::Individual => {}
            // "The twins either walked or drove" is about the two together.
            Quantifier::Group
                if self.list.is_announced() && tree.has(noun, Relation::Determiner) => {}
            Quantifier::Group if self.list.conjunction != Conjunction::Or => {}
            quantifier => self.quantifier(quantifier)?,
        }
        Some(())
    }

    fn quantifier(&mut self, quantifier: Quantifier) -> Option<()> {
        self.operators.extend(match quantifier {
            Quantifier::Individual => &[][..],
            Quantifier::Some => &[Operator::Existential],
            Quantifier::Every | Quantifier::Group => &[Operator::Universal],
            Quantifier::No => &[Operator::Existential, Operator::Negation],
            Quantifier::Increasing => &[Operator::Increasing],
            Quantifier::Decreasing => &[Operator::Decreasing],
            Quantifier::Neither => return None,
        });
        Some(())
    }

    fn function_word(&mut self, word: usize) -> Option<()> {
        // To be taller than Ann and Bob is to be taller than each.
        if self.tree[word].is("than") && self.list.conjunction == Conjunction::And {
            let compared = self.tree[self.list.head].head;
            return compared.filter(|&word| self.tree[word].tag == Tag::Adjective).map(drop);
        }
        let operator = Operator::of(self.tree, word);
        let is_unclear = self.tree[word].is("may might") && self.tree.reads(word + 1, "not");
        self.operators.extend(operator);
        (operator != Some(Operator::Opaque) && !is_unclear).then_some(())
    }
}
