//! *If*, *unless*, *only if*, *if and only if*, and the concession *although*.

use super::analysis::{Analysis, Connective, Fit, Part};
use super::anaphora::{is_bound, standalone};
use super::clause::{self, finite_form, finite_verb, subject};
use super::lexicon::{QUESTION_VERBS, among};
use super::morphology::Form;
use super::negation::in_positive_context;
use super::tree::{Deprel, Tag, Tree};

/// The words that open a condition, longest first, and the rule for each.
const OPENERS: [(&str, &str); 27] = [
    ("if and only if", "if and only if"),
    ("only if", "only if"),
    ("only when", "only if"),
    ("if", "if"),
    ("when", "if"),
    ("whenever", "if"),
    ("once", "if"),
    ("every time that", "if"),
    ("every time", "if"),
    ("each time that", "if"),
    ("each time", "if"),
    ("unless", "unless"),
    ("provided that", "if"),
    ("providing that", "if"),
    ("provided", "if"),
    ("as long as", "if"),
    ("so long as", "if"),
    ("in the event that", "if"),
    ("assuming that", "if"),
    ("assuming", "if"),
    ("supposing that", "if"),
    ("supposing", "if"),
    ("on condition that", "if"),
    ("although", "although"),
    ("even though", "although"),
    ("though", "although"),
    ("whereas", "although"),
];

/// The words that make an opener speak of occasions.
const TEMPORAL: &str = "once time when whenever";

/// A condition on a clause.
struct Condition {
    head: usize,
    /// Where the opening words start and end.
    opener: std::ops::Range<usize>,
    rule: &'static str,
}

fn conditions(tree: &Tree, head: usize) -> impl Iterator<Item = Condition> {
    tree.dependents(head, Deprel::Adverbial).filter_map(|head| {
        let first = tree.opener(head)?;
        if tree[first].is("had should were")
            && tree[first].relation == Deprel::Auxiliary
            && subject(tree, head)? > first
        {
            return Some(Condition { head, opener: first..first, rule: "if" });
        }
        // A parser may leave the "only" of "only if" on the main verb.
        let start = first
            - usize::from(
                first > 0
                    && tree[first - 1].is("only even as")
                    && tree[first - 1].tag != Tag::Adjective,
            );
        let (words, rule) = OPENERS.iter().find(|(words, _)| tree.reads(start, words))?;
        // "As long as you can" and "as long as he likes" tell how long, not whether.
        let last = tree.span(head).rfind(|&word| !tree[word].is(", . !"))?;
        let is_duration = words.ends_with("long as")
            && (tree[last].is("can could")
                || ["like", "want", "wish", "need", "take", "last"].contains(&&*tree[last].lemma));
        // "When" states a rule in the present, and tells of one time in the past.
        let is_time = words.split(' ').any(|word| among(word, TEMPORAL))
            && [head, tree.root()]
                .iter()
                .any(|&clause| finite_form(tree, clause).is_none_or(|form| form == Form::Past));
        let opener = start..start + words.split(' ').count();
        (!is_duration && !is_time).then_some(Condition { head, opener, rule })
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
    let outscoped = tree.dependents(root, Deprel::Conjunct).any(|conjunct| {
        let clause = tree.has(conjunct, Deprel::Subject);
        let words = tree.span(conjunct).start..conjunct;
        let apart = tree.mentions(words.clone(), ";")
            || (clause && tree.mentions(words, "but") && tree.first_word(conjunct).is(","));
        conjunct > condition.head
            && (!fronted || apart || conditions(tree, conjunct).next().is_some())
    });
    let announced =
        fronted && tree.dependents(root, Deprel::Correlative).any(|word| word < condition.head);
    (!outscoped && !announced).then_some(condition)
}

/// The head of the condition that has the whole rest of the sentence in its scope.
pub(super) fn governing(tree: &Tree) -> Option<usize> {
    let condition = outermost(tree)
        .filter(|condition| condition.rule != "although" && !is_question(tree, condition));
    condition.map(|condition| condition.head)
}

pub(super) fn analyse(tree: &Tree) -> Option<Analysis> {
    let root = tree.root();
    let condition = outermost(tree).filter(|condition| !is_question(tree, condition))?;
    let fronted = condition.head < root;
    let condition_opener = condition.opener.clone();
    let words = condition.opener.start..tree.span(condition.head).end;
    // "She will only come if he pays" means "only if".
    let only =
        tree.dependents(root, Deprel::Adverb).find(|&word| tree[word].is("only") && word < root);
    let only = only.filter(|_| !fronted && condition.rule == "if");
    let rule = if only.is_some() { "only if" } else { condition.rule };
    let main = tree.keep(|word| !words.contains(&word) && Some(word) != only).trimmed();

    let tense = finite_verb(tree, condition.head)?;
    let remote = tree[tense].tag.form() == Some(Form::Past)
        && finite_verb(tree, root).is_some_and(|verb| tree[verb].is("would could might"));
    let antecedent = antecedent(tree, &condition, remote)?;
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
        "although" => (Connective::And, [main, condition]),
        _ => (Connective::Equivalent, [main, condition]),
    };
    // That "if it had rained, we would have stayed" is false does not mean that it rained.
    let is_habit = tree.mentions(condition_opener, TEMPORAL);
    let fit = if remote || is_habit { Fit::Stronger } else { Fit::Exact };
    Some(Analysis { rule, connective, parts: parts.into(), fit })
}

/// Whether the *if* means *whether*, as in *she asked him if he was ready*.
fn is_question(tree: &Tree, condition: &Condition) -> bool {
    let Some(before) = condition.opener.start.checked_sub(1) else { return false };
    let verb =
        if tree[before].tag.is_nominal() { tree[before].head.unwrap_or(before) } else { before };
    let asks =
        tree[verb].lemma == "ask" || (verb == before && QUESTION_VERBS.contains(&tree[verb].lemma));
    asks && condition.rule == "if"
}

/// The condition as a statement. A `remote` one may be in the subjunctive.
fn antecedent(tree: &Tree, condition: &Condition, remote: bool) -> Option<Tree> {
    let words = condition.opener.end..tree.span(condition.head).end;
    if subject(tree, condition.head).is_none() || tree.mentions(words.clone(), "unless") {
        return None;
    }
    // "If A and if B" has one condition, "A and B".
    let second_if = |word: usize| word > 0 && tree[word].is("if") && tree[word - 1].is("and or");
    let mut clause = tree.keep(|word| words.contains(&word) && !second_if(word));
    let should = clause.words.first()?.is("should");
    if should {
        // "Should it rain" is "if it rains".
        let verb = *clause::verbs(&clause, clause.root()).get(1)?;
        let base = clause[verb].lemma.clone();
        clause::respell_verb(&mut clause[verb], &base, Form::Present);
        clause = clause.without(0..1);
    }
    if remote || should {
        let root = clause.root();
        let noun = subject(&clause, root)?;
        clause::agree(&mut clause, root, noun);
    }
    Some(in_positive_context(&clause, 0))
}
