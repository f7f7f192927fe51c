//! *If*, *unless*, *only if* and *if and only if*.

use super::analysis::{Analysis, Connective, Fit, Part};
use super::anaphora::{is_bound, standalone};
use super::clause::{self, finite_verb, subject};
use super::lexicon::QUESTION_VERBS;
use super::morphology::Form;
use super::negation::in_positive_context;
use super::tree::{Relation, Tree};

/// The words that open a condition, longest first, and the rule for each.
const OPENERS: [(&str, &str); 10] = [
    ("if and only if", "if and only if"),
    ("only if", "only if"),
    ("if", "if"),
    ("unless", "unless"),
    ("provided that", "if"),
    ("providing that", "if"),
    ("provided", "if"),
    ("as long as", "if"),
    ("so long as", "if"),
    ("in the event that", "if"),
];

/// A condition on a clause.
struct Condition {
    head: usize,
    /// Where the opening words start and end.
    opener: std::ops::Range<usize>,
    rule: &'static str,
}

fn conditions(tree: &Tree, head: usize) -> impl Iterator<Item = Condition> {
    tree.dependents(head, Relation::Adverbial).filter_map(|head| {
        let first = tree.span(head).find(|&word| !tree[word].is(","))?;
        // A parser may leave the "only" of "only if" on the main verb.
        let start = first - usize::from(first > 0 && tree[first - 1].is("only even as"));
        let (words, rule) = OPENERS.iter().find(|(words, _)| tree.reads(start, words))?;
        Some(Condition { head, opener: start..start + words.split(' ').count(), rule })
    })
}

/// The condition that has the whole rest of the sentence in its scope.
fn outermost(tree: &Tree) -> Option<Condition> {
    let root = tree.root();
    let condition = conditions(tree, root).min_by_key(|condition| match condition.head < root {
        true => condition.head,
        false => usize::MAX - condition.head,
    })?;
    let fronted = condition.head < root;
    let outscoped = tree.dependents(root, Relation::Conjunct).any(|conjunct| {
        let clause = tree.has(conjunct, Relation::Subject);
        let words = tree.span(conjunct).start..conjunct;
        let apart = tree.mentions(words.clone(), ";")
            || (clause && tree.mentions(words, "but") && tree[tree.span(conjunct).start].is(","));
        conjunct > condition.head
            && (!fronted || apart || conditions(tree, conjunct).next().is_some())
    });
    let announced =
        fronted && tree.dependents(root, Relation::Correlative).any(|word| word < condition.head);
    (!outscoped && !announced).then_some(condition)
}

pub(super) fn analyse(tree: &Tree) -> Option<Analysis> {
    let root = tree.root();
    let Condition { head, opener, rule } = outermost(tree)?;
    let end = tree.span(head).end;
    let fronted = head < root;
    let asks =
        !fronted && QUESTION_VERBS.contains(&tree[root].lemma) && !tree.has(root, Relation::Object);
    let repeated = tree.dependents(head, Relation::Conjunct).any(|later| {
        tree.has(later, Relation::Marker) && tree.mentions(tree.span(later), "unless")
    });
    if (asks && rule == "if")
        || repeated
        || opener.end >= end
        || tree[opener.end].is("only") && !tree.has(head, Relation::Subject)
    {
        return None;
    }
    let tense = finite_verb(tree, head)?;
    subject(tree, head)?;
    // "If A and if B" has one condition, "A and B".
    let second_if = |word: usize| tree[word].is("if") && tree[word - 1].is("and or");
    let mut antecedent = tree.keep(|word| (opener.end..end).contains(&word) && !second_if(word));
    antecedent = in_positive_context(&antecedent, 0);
    let main = tree.without(opener.start..end).trimmed();

    let remote = tree[tense].tag.form() == Some(Form::Past)
        && finite_verb(tree, root).is_some_and(|verb| tree[verb].is("would could might"));
    if remote {
        let root = antecedent.root();
        let noun = subject(&antecedent, root)?;
        clause::agree(&mut antecedent, root, noun);
    }
    let (first, second) = if fronted { (&antecedent, &main) } else { (&main, &antecedent) };
    if is_bound(second, first) {
        return None;
    }
    let second = standalone(second, Some(first))?;
    // In "if she is late, Ann runs" the pronoun comes first.
    let first = standalone(first, fronted.then_some(&second.tree))?;
    let (condition, main) = if fronted { (first, second) } else { (second, first) };
    let (connective, parts): (_, [Part; 2]) = match rule {
        "if" => (Connective::Or, [condition.flipped(), main]),
        "only if" => (Connective::Or, [main.flipped(), condition]),
        "unless" => (Connective::Or, [condition, main]),
        _ => (Connective::Equivalent, [main, condition]),
    };
    // That "if it had rained, we would have stayed" is false does not mean that it rained.
    let fit = if remote { Fit::Stronger } else { Fit::Exact };
    Some(Analysis { rule, connective, parts: parts.into(), fit })
}
