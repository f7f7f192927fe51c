//! What stands between a list and the top of its sentence, and what that does to a connective.
//!
//! *Some* commutes with *or* and *every* with *and*; a negation swaps the two. Any other monotone
//! operator lets an inference through in one direction only, and the rest let nothing through.

use super::list::{Level, List};
use crate::english::analysis::{Connective, Fit};
use crate::english::clause::{finite_verb, is_copular, verbs};
use crate::english::lexicon::{ADVERSATIVE, INTENSIONAL};
use crate::english::quantifier::{Operator, Quantifier, is_ranked};
use crate::english::tree::{Conjunction, Deprel, Tag, Tree};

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
        let is_subject = tree[node].relation == Deprel::Subject;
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
        let adverse = ADVERSATIVE.contains(&tree[head].lemma);
        match tree[node].relation {
            Deprel::Subject => {}
            Deprel::Modifier if or && node == list.head => self.restriction(head, false)?,
            Deprel::Determiner if or && tree[node].tag == Tag::Number => {}
            Deprel::Oblique if tree[head].tag.is_nominal() => self.restriction(head, true)?,
            Deprel::Relative if !tree.first_word(node).is(",") => self.restriction(head, false)?,
            Deprel::Object | Deprel::Oblique if adverse && (or || node != list.head) => {
                return None;
            }
            Deprel::Object if INTENSIONAL.contains(&tree[head].lemma) && !list.is_announced() => {
                self.operators.push(Operator::Universal);
            }
            Deprel::Object | Deprel::Oblique | Deprel::Adverb => {}
            Deprel::Complement if adverse || tree[head].tag.is_nominal() => return None,
            Deprel::Complement if verbs(tree, node).is_empty() || tree.reads(head, "going to") => {}
            Deprel::Complement if tree.mentions(tree.span(head).start..head, "too") => {
                return None;
            }
            Deprel::Complement => {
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
        let generic = tree[noun].relation == Deprel::Subject && !tree.has(noun, Deprel::Determiner);
        let predicate = is_copular(tree, noun);
        let definite = tree.dependents(noun, Deprel::Determiner).any(|word| !tree[word].is("a an"));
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
        let coordinated = from.is_some() && tree.has(head, Deprel::Conjunct);
        let from_subject = from.is_some_and(|node| tree[node].relation == Deprel::Subject);
        let other_clause =
            tree.dependents(head, Deprel::Conjunct).any(|later| tree.has(later, Deprel::Subject));
        if (coordinated && (other_clause || !from_subject))
            || tree.dependents(head, Deprel::Subject).count() > 1
        {
            return None;
        }
        for word in tree.children(head).rev().filter(|&word| outside(word)) {
            match tree[word].relation {
                _ if list.correlative.contains(&word) => {}
                Deprel::Subject => self.subject(word)?,
                Deprel::Object | Deprel::Oblique if tree[word].tag.is_nominal() => {
                    let narrow = word > list.head && from.is_some();
                    match Quantifier::of(tree, word) {
                        Quantifier::Individual | Quantifier::Group => {}
                        Quantifier::Some | Quantifier::Increasing if narrow => {}
                        quantifier => self.quantifier(quantifier)?,
                    }
                }
                Deprel::Determiner if from.is_none() => match tree[word].lower.as_str() {
                    "no" if list.conjunction == Conjunction::And => return None,
                    "no" => self.operators.push(Operator::Negation),
                    "every" | "each" | "all" | "any" if list.conjunction == Conjunction::Or => {
                        // "Any man or woman may vote" is about the men and about the women.
                        (tree[head].relation == Deprel::Subject).then_some(())?;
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
                Deprel::Adverbial
                    if (list.level != Level::Clause || word < head)
                        && tree.mentions(
                            tree.span(word),
                            "assuming if supposing unless when whenever",
                        ) =>
                {
                    self.operators.push(Operator::Increasing);
                }
                Deprel::Other if finite_verb(tree, word).is_some() => return None,
                Deprel::Auxiliary | Deprel::Adverb | Deprel::Marker => self.function_word(word)?,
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
                && tree[word - 1].relation == Deprel::Auxiliary
        });
        (!stray).then_some(())
    }

    fn subject(&mut self, noun: usize) -> Option<()> {
        let tree = self.tree;
        if tree.has(noun, Deprel::Conjunct) {
            let negative = tree.mentions(tree.span(noun), "nor not no few only");
            return (!negative).then(|| self.operators.push(Operator::Increasing));
        }
        match Quantifier::of(tree, noun) {
            Quantifier::Individual => {}
            // "The twins either walked or drove" is about the two together.
            Quantifier::Group if self.list.is_announced() && tree.has(noun, Deprel::Determiner) => {
            }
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
