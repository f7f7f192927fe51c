//! Rules with a free variable, which they mean of everything: the letters of *if X is a parent of
//! Y, Y is a child of X*, and the *you* of *if you are under 18, you need consent*.
//!
//! A letter or *you* is a variable only if no fact of the problem names it.

use indexmap::IndexSet;

use crate::english::clause::{subject, verbs};
use crate::english::morphology::Form;
use crate::english::semantics::draft::Draft;
use crate::english::tree::{Deprel, Tag, Tree};
use crate::english::{English, conditional};
use crate::problem::Problem;

const SECOND_PERSON: &str = "you your yourself";

/// The problem with a quantifier before each such rule.
pub(super) fn close(english: &English, mut problem: Problem) -> Problem {
    let parses = Vec::from_iter(problem.sentences().map(|sentence| english.parse(sentence)));
    let trees = Vec::from_iter(parses.iter().map(|parse| &parse.normal_form().tree));
    let is_rule = |tree: &Tree| tree.has_word("if");
    let variables = IndexSet::<&str>::from_iter(trees.iter().flat_map(|tree| letters(tree)));
    let names_letter = |tree: &Tree| {
        !letters(tree).is_empty()
            || tree
                .words
                .iter()
                .any(|word| word.tag == Tag::Name && variables.contains(&*word.text))
    };
    let are_letters_free = trees.iter().all(|tree| is_rule(tree) || !names_letter(tree));
    // A hypothesis about you is about the reader, whom the rules then address.
    let is_you_free = trees.iter().enumerate().all(|(at, tree)| {
        !tree.has_word(SECOND_PERSON) || (at + 1 < trees.len() && is_general(tree))
    });
    let sentences = problem.premises.iter_mut().chain([&mut problem.hypothesis]);
    for ((sentence, tree), parse) in sentences.zip(trees.iter()).zip(&parses) {
        let letters = letters(tree);
        if are_letters_free && !letters.is_empty() && !tree[0].is("for") {
            let rest =
                sentence.strip_prefix("If ").map_or(sentence.clone(), |rest| format!("if {rest}"));
            *sentence = format!("For all {}, {rest}", Vec::from_iter(letters).join(" and "));
        } else if parse.is_reliable && is_general(tree) && (is_you_free || is_one(tree)) {
            *sentence = format!("For every person x, {}.", about_x(tree));
        }
    }
    problem
}

fn letters(tree: &Tree) -> IndexSet<&str> {
    let is_free = |&word: &usize| {
        // "If A holds, B holds" names two things, where a variable would come again.
        let recurs = || tree.words.iter().filter(|other| other.text == tree[word].text).count() > 1;
        (tree[word].is("x y z")
            || (tree[word].is("a b c") && tree[word].tag == Tag::Name && recurs()))
            && (word == 0 || !matches!(tree[word - 1].tag, Tag::Noun | Tag::Name))
    };
    (0..tree.len()).filter(is_free).map(|word| &*tree[word].text).collect()
}

/// Whether the subject is the *one* of *one must be 18 to vote*.
fn is_one(tree: &Tree) -> bool {
    subject(tree, tree.root()).is_some_and(|noun| {
        tree[noun].is("one")
            && tree.span(noun).len() == 1
            && tree.mentions(noun + 1..noun + 2, "must")
    })
}

/// Whether a sentence sets a timeless condition on *you* or *one*, and says what then holds of them.
fn is_general(tree: &Tree) -> bool {
    let root = tree.root();
    let is_about_you = |clause| subject(tree, clause).is_some_and(|noun| tree[noun].is("you"));
    let is_timeless = (0..tree.len()).all(|word| tree[word].tag.form() != Some(Form::Past))
        && !tree.has_word("i me my we us our x today tomorrow tonight now");
    let has_purpose = tree.children(root).any(|clause| {
        matches!(tree[clause].relation, Deprel::Adverbial | Deprel::Complement)
            && tree.first_word(clause).is("to in")
            && verbs(tree, root).first().is_some_and(|&verb| tree[verb].is("must"))
    });
    let has_prerequisite = (tree.reads(1, "can not") || tree.reads(1, "may not"))
        && tree.mentions(root..tree.len(), "without");
    is_timeless
        && (is_about_you(root) || is_one(tree))
        && (has_purpose
            || has_prerequisite
            || conditional::governing(tree).is_some_and(is_about_you))
}

fn about_x(tree: &Tree) -> String {
    let mut draft = Draft::new(tree);
    let is_variable = |&word: &usize| {
        tree[word].is(SECOND_PERSON) || (is_one(tree) && subject(tree, tree.root()) == Some(word))
    };
    for word in (0..tree.len()).filter(is_variable) {
        draft.put_word(word, if tree[word].is("your") { "x's" } else { "x" });
        if let (Deprel::Subject, Some(clause)) = (tree[word].relation, tree[word].head) {
            draft.say_of_one(tree, clause);
        }
    }
    draft.text()
}
