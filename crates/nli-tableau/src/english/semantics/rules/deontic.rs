//! Rights, duties and bans, each reworded with *may* or *must* so that their wordings meet.

use model_theory::sentence::{Entry, Expansion, Sign};

use crate::english::analysis::rewrite;
use crate::english::anaphora::is_noun_phrase;
use crate::english::clause::{self, finite_verb, negator, subject, verbs};
use crate::english::lexicon::{CREDENTIALS, INVOLUNTARY, among, is_animate};
use crate::english::morphology::{Form, finite, is_known_noun};
use crate::english::semantics::draft::{Draft, sentence};
use crate::english::semantics::terms::{is_term, noun_phrase};
use crate::english::tree::{Deprel, Tag, Tree};

/// The adjectives and the verbs that lay down each modal.
const NORMS: [(&str, &str); 3] = [
    ("must", "compulsory mandatory obligatory oblige require required"),
    ("may", "allow allowed entitle permissible permit permitted"),
    ("must not", "forbid forbidden illegal prohibited"),
];

/// *The rules require drivers to stop* and *it is mandatory for drivers to stop*: drivers must stop.
pub(super) fn norm(tree: &Tree) -> Option<Expansion> {
    let root = tree.root();
    let (modal, _) = NORMS.iter().find(|(_, words)| among(&tree[root].lemma, words))?;
    let source = subject(tree, root).filter(|&noun| tree.span(noun).start == 0)?;
    let start = match tree[root].tag {
        _ if tree.reads(0, "it is") && root == 2 && tree.reads(3, "for") => 4,
        Tag::Verb(Form::Present | Form::Third)
            if is_term(tree, source) && tree.span(source).end == root =>
        {
            root + 1
        }
        _ => return None,
    };
    let verb = tree
        .dependent(root, Deprel::Complement)
        .filter(|&verb| tree.span(verb).end == tree.len())?;
    let to = Some(tree.span(verb).start).filter(|&to| tree[to].is("to") && to > start)?;
    // "The job requires skill to do" asks nothing of the skill.
    let is_addressee = |noun: usize| {
        tree[noun].tag == Tag::Name || tree[noun].denotes_person() || tree[noun].is("you")
    };
    let addressee = tree
        .children(root)
        .find(|&noun| (start..to).contains(&noun))
        .filter(|&noun| is_addressee(noun))?;
    let draft = Draft::new(tree);
    let text = format!("{} {modal} {}", draft.phrase(start..to), draft.phrase(to + 1..tree.len()));
    (!tree.mentions(tree.span(addressee), "no nobody only a an"))
        .then(|| rewrite("norm", sentence(&text), Sign::True))
}

/// *Must not* and *may not* deny *may*, where the verb is something that one can be told not to do.
pub(super) fn prohibition(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let (modal, negation) = (finite_verb(tree, root)?, negator(tree, root)?);
    let is_voluntary = matches!(tree[root].tag, Tag::Verb(form) if form != Form::Gerund)
        && !INVOLUNTARY.contains(&tree[root].lemma)
        && !tree.reads(negation + 1, "have");
    // "The parcel may not fit" is a guess too.
    let is_of_thing = tree[root].tag == Tag::Verb(Form::Base)
        && root + 1 == tree.len()
        && subject(tree, root).is_some_and(|noun| {
            tree[noun].tag == Tag::Noun
                && is_known_noun(&tree[noun].lower)
                && !is_animate(&tree[noun].lower)
        });
    let is_prohibition =
        tree[modal].is("must shall") || (tree[modal].is("may") && is_voluntary && !is_of_thing);
    let is_blocked = tree.mentions(negation..tree.len(), "until till but nor some")
        || tree.has(root, Deprel::Adverbial);
    if !is_prohibition || negation != modal + 1 || !tree[negation].is("not never") || is_blocked {
        return None;
    }
    let mut draft = Draft::new(tree);
    draft.make_positive(tree, negation + 1);
    draft.put(modal..negation + 1, "may");
    Some(rewrite("must not", draft.sentence(), !sign))
}

/// *Ann is forbidden to enter* and *is banned from entering* deny *may*, and *smoking is banned* denies
/// *allowed*.
pub(super) fn ban(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let be = finite_verb(tree, root).filter(|&be| {
        tree[be].is("am is are")
            && be + 1 == root
            && tree[root].is("banned barred forbidden prohibited")
    })?;
    let mut draft = Draft::new(tree);
    match tree
        .words
        .get(root + 2)
        .filter(|verb| tree[root + 1].is("to from") && verb.tag.form().is_some())
    {
        _ if tree.has(root, Deprel::Conjunct) || tree.has(root, Deprel::Adverbial) => {
            return None;
        }
        Some(verb) if !tree.has(root + 2, Deprel::Conjunct) => {
            draft.put(be..root + 3, &format!("may {}", verb.lemma))
        }
        // Banned in every room, it is allowed in none.
        None if (root + 1..tree.len())
            .all(|word| !is_noun_phrase(tree, word) || is_term(tree, word))
            && !tree.mentions(root..tree.len(), "from by and or") =>
        {
            draft.put_word(root, "allowed")
        }
        _ => return None,
    }
    // What is not banned need not be allowed by anyone.
    (sign == Sign::True).then(|| rewrite("must not", draft.sentence(), Sign::False))
}

/// *To vote, Ann must be a member*, or *needs a card*: she meets the condition, or else she neither
/// votes nor may.
pub(super) fn requirement(tree: &Tree, noun: usize) -> Option<Expansion> {
    let root = tree.root();
    let first = finite_verb(tree, root).filter(|&verb| verb == noun_phrase(tree, noun).end)?;
    let is_need = tree[first].is("need needs require requires")
        && tree.dependent(root, Deprel::Object).is_some_and(|object| is_credential(tree, object));
    let (state, start) = match tree.words.get(first + 1)? {
        _ if is_need => ("have", first + 1),
        verb if tree[first].is("must") && among(&verb.lemma, "be have hold own") => {
            (&*verb.lemma, first + 2)
        }
        _ => return None,
    };
    let purpose = tree.children(root).find(|&clause| {
        let opener = tree.first_word(clause);
        // In "must be able to swim", the infinitive is part of what is required.
        let is_apart = clause < noun || is_need || tree[root].tag.is_nominal() || opener.is("in");
        verbs(tree, clause).first().is_some_and(|&verb| tree[verb].tag.form() == Some(Form::Base))
            && opener.is("to in")
            && opener.relation == Deprel::Marker
            && is_apart
    })?;
    let (draft, words) = (Draft::new(tree), tree.span(purpose));
    let end = if purpose < noun { tree.len() } else { words.start };
    let (name, agreement) = (draft.phrase(noun_phrase(tree, noun)), clause::agreement(tree, noun));
    let said =
        |verb: &str, rest| sentence(format!("{name} {verb} {}", draft.phrase(rest)).trim_end());
    let present = |verb: &str| finite(verb, Form::Present, agreement).0;
    let deed = *verbs(tree, purpose).first()?;
    let lemma = &tree[deed].lemma;
    let deeds = [present(lemma), format!("may {lemma}"), format!("can {lemma}")];
    let denied = deeds.map(|verb| Entry::new(said(&verb, deed + 1..words.end), Sign::False));
    let met = Entry::new(said(&present(state), start..end), Sign::True);
    (!tree.has(purpose, Deprel::Conjunct) && (purpose < noun || words.end == tree.len()))
        .then(|| Expansion { rule: "requirement", branches: vec![denied.into(), vec![met]] })
}

/// If Ann may not enter without a card, then she has one or may not enter.
pub(super) fn prerequisite(tree: &Tree, noun: usize) -> Option<Expansion> {
    let root = tree.root();
    let modal =
        finite_verb(tree, root).filter(|&verb| tree[verb].is("can may") && verb + 1 == root)?;
    let asset = tree
        .dependents(root, Deprel::Oblique)
        .next_back()
        .filter(|&asset| is_credential(tree, asset))?;
    let (draft, words) = (Draft::new(tree), tree.span(asset));
    (tree[words.start].is("without") && words.end == tree.len() && tree.span(noun) == (0..modal))
        .then_some(())?;
    let has = finite("have", Form::Present, clause::agreement(tree, noun)).0;
    let met =
        format!("{} {has} {}", draft.phrase(0..modal), draft.phrase(words.start + 1..words.end));
    let cases = [(draft.phrase(0..words.start), Sign::False), (met, Sign::True)];
    Some(Expansion::any("requirement", cases.map(|(text, sign)| Entry::new(sentence(&text), sign))))
}

/// *A card is required to enter* says what everyone needs.
pub(super) fn general_requirement(tree: &Tree, noun: usize) -> Option<Expansion> {
    let (draft, end) = (Draft::new(tree), tree.span(noun).end);
    let is_required = tree.reads(end, "is required to") || tree.reads(end, "is needed to");
    (is_required && is_credential(tree, noun) && tree.span(noun).start == 0).then(|| {
        let text = format!(
            "Everyone needs {} {}",
            draft.phrase(0..end),
            draft.phrase(end + 2..tree.len())
        );
        rewrite("norm", sentence(&text), Sign::True)
    })
}

/// Whether a noun phrase is any one of the things that people hold in order to be let do something.
fn is_credential(tree: &Tree, noun: usize) -> bool {
    CREDENTIALS.contains(&tree[noun].lower)
        && !tree.has(noun, Deprel::Conjunct)
        && tree.dependents(noun, Deprel::Determiner).all(|word| tree[word].is("a an"))
}
