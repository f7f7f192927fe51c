//! Takes off the words that only give a sentence its place in an argument, such as *therefore*,
//! and turns a question into the statement that it asks about.

use crate::english::English;
use crate::english::clause::{finite_verb, is_sentence, subject};
use crate::english::lexicon::among;
use crate::english::semantics::draft::{Draft, sentence};
use crate::english::semantics::tense::{self, Tense};
use crate::english::tree::capitalised;
use crate::problem::Problem;

/// What opens a conclusion.
const CONCLUDING: &str = "therefore|thus|hence|so|consequently|as a result,|clearly,|obviously,|in fact,|\
     of course,|in conclusion|conclusion:|it follows that|this means that|that means that|\
     this implies that|this shows that|we conclude that|we can conclude that|\
     we can infer that|we can deduce that";

/// What opens a premise. In a hypothesis, *first* or *we know that* would be part of the claim.
const PREMISING: &str = "first,|second,|third,|finally,|also,|however,|moreover,|furthermore,|in addition,|\
     additionally,|in other words,|by definition,|note that|recall that|we know that|\
     we also know that|we are told that|it is given that|suppose that|suppose|assume that|\
     assume";

/// How many words of a question are tried as its subject. Each try is a parse.
const MAX_SUBJECT: usize = 8;

pub(super) fn strip(english: &English, problem: &Problem) -> Problem {
    let speaks_of_duty = problem.premises.iter().flat_map(|text| text.split(' ')).any(|word| {
        among(word, "must should shall need needs required requires obliged mandatory")
    });
    let conclusion = |text: &str| {
        let mut rest = without(english, text, CONCLUDING)?;
        while let Some(shorter) = without(english, &rest, CONCLUDING) {
            rest = shorter;
        }
        Some(without_must(english, &rest).filter(|_| !speaks_of_duty).unwrap_or(rest))
    };
    let premises = problem.premises.iter().map(|text| {
        let text = without_heading(text).replacen(", which means that ", ", so ", 1);
        let text = without(english, &text, PREMISING)
            .unwrap_or_else(|| text.replacen("Given that ", "Since ", 1));
        conclusion(&text).unwrap_or(text)
    });
    Problem::new(
        premises,
        conclusion(&problem.hypothesis)
            .or_else(|| answer(english, &problem.hypothesis))
            .unwrap_or_else(|| problem.hypothesis.clone()),
    )
}

/// What follows *Step 2:* or *Fact:*.
fn without_heading(text: &str) -> &str {
    let is_heading = |(heading, _): &(&str, &str)| {
        let name = heading.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        among(&name.to_lowercase(), "fact given premise rule step")
    };
    text.split_once(": ").filter(is_heading).map_or(text, |(_, rest)| rest)
}

/// The statement that answers a question such as *Is Tom a cat?* with yes.
fn answer(english: &English, question: &str) -> Option<String> {
    let words = Vec::from_iter(question.trim_end().strip_suffix('?')?.split(' '));
    let (verb, words) = words.split_first()?;
    let verb = verb.to_lowercase();
    // "Or" may offer a choice, and "any" would change its sense.
    let is_polar = among(&verb, "are can did do does has have is may must was were will")
        && !words.iter().any(|word| among(word, "any anyone anybody anything ever not or"));
    let statement = |end: usize| {
        let text = sentence(&[&words[..end], &[&*verb], &words[end..]].concat().join(" "));
        let parse = english.parse(&text);
        let tree = parse.reliable_tree()?;
        let after = tree.span(subject(tree, tree.root())?).end;
        (finite_verb(tree, tree.root()) == Some(after) && tree[after].lower == verb).then_some(text)
    };
    let mut statements =
        (1..words.len().min(MAX_SUBJECT)).filter(|_| is_polar).filter_map(statement);
    statements.next().filter(|_| statements.next().is_none())
}

/// What follows one of `openers`, if that is a statement with a subject of its own.
fn without(english: &English, text: &str, openers: &str) -> Option<String> {
    let rest = openers.split('|').find_map(|opener| {
        let (start, rest) = text.split_at_checked(opener.len())?;
        start
            .eq_ignore_ascii_case(opener)
            .then(|| rest.trim_start_matches(',').strip_prefix(' '))?
    })?;
    let rest = capitalised(rest);
    let parse = english.parse(&rest);
    let tree = parse.tree.as_ref()?;
    // "So did Bob" and "so few came" have another "so".
    let is_whole = is_sentence(tree)
        && tree[0].tag.form().is_none()
        && !tree[0].is("far few little long many much that");
    is_whole.then_some(rest)
}

/// *Tom is mortal*, for the *Tom must be mortal* of someone who has inferred it.
fn without_must(english: &English, text: &str) -> Option<String> {
    let parse = english.parse(text);
    let tree = parse.reliable_tree()?;
    let must = finite_verb(tree, tree.root()).filter(|&verb| tree[verb].is("must"))?;
    let is_state =
        tree.reads(must + 1, "be") || (tree.reads(must + 1, "have") && tree.root() == must + 1);
    let mut draft = Draft::new(tree);
    is_state.then(|| tense::put(&mut draft, tree, tree.root(), Tense::Present))??;
    Some(draft.sentence())
}
