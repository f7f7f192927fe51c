//! The subject and the verbs of a clause, and their agreement.

use super::lexicon::among;
use super::morphology::{self, Agreement, Form, article, singular_noun};
use super::tree::{Deprel, Tag, Tree, Word};

/// The auxiliaries of the clause that `head` heads, and then `head` itself if it is a verb.
pub(super) fn verbs(tree: &Tree, head: usize) -> Vec<usize> {
    let all = tree.dependents(head, Deprel::Auxiliary).chain([head]);
    all.filter(|&verb| tree[verb].tag.form().is_some()).collect()
}

/// The verb that carries the clause's tense.
pub(super) fn finite_verb(tree: &Tree, head: usize) -> Option<usize> {
    verbs(tree, head)
        .first()
        .copied()
        .filter(|&verb| tree[verb].tag.form().is_some_and(Form::is_finite))
}

/// The form of that verb.
pub(super) fn finite_form(tree: &Tree, head: usize) -> Option<Form> {
    tree[finite_verb(tree, head)?].tag.form()
}

/// Whether the main clause tells of what has happened, in the past or the perfect.
pub(super) fn is_past(tree: &Tree) -> bool {
    let root = tree.root();
    finite_verb(tree, root).is_some_and(|verb| {
        tree[verb].tag.form() == Some(Form::Past) || (tree[verb].lemma == "have" && verb != root)
    })
}

/// Whether a noun is what its clause says of its subject, as in *Ann is a doctor*.
pub(super) fn is_predicate(tree: &Tree, noun: usize) -> bool {
    let first = first_conjunct(tree, noun);
    is_copular(tree, noun) || (is_copular(tree, first) && preposition(tree, noun).is_none())
}

/// Whether a noun has a copula of its own, and no preposition after that.
pub(super) fn is_copular(tree: &Tree, noun: usize) -> bool {
    tree.has(noun, Deprel::Auxiliary) && preposition(tree, noun).is_none()
}

/// The first member of the list that a word is in, or else the word.
pub(super) fn first_conjunct(tree: &Tree, word: usize) -> usize {
    tree.ancestors(word).find(|&above| tree[above].relation != Deprel::Conjunct).unwrap_or(word)
}

pub(super) fn subject(tree: &Tree, head: usize) -> Option<usize> {
    tree.dependent(head, Deprel::Subject)
}

/// Whether the clause that `head` heads is in the passive voice.
pub(super) fn is_passive(tree: &Tree, head: usize) -> bool {
    let last = tree.dependents(head, Deprel::Auxiliary).next_back();
    tree[head].tag == Tag::Verb(Form::Participle)
        && last.is_none_or(|verb| tree[verb].lemma != "have")
}

/// The preposition of a noun, which is not the *if* or *who* of a clause that it is the predicate of.
pub(super) fn preposition(tree: &Tree, noun: usize) -> Option<usize> {
    let copula = tree.dependents(noun, Deprel::Auxiliary).next_back();
    tree.dependents(noun, Deprel::Marker)
        .find(|&marker| copula.is_none_or(|copula| marker > copula))
}

/// Whether the tree is a statement or a command, and no fragment or question.
pub(super) fn is_sentence(tree: &Tree) -> bool {
    let root = tree.root();
    let command = verbs(tree, root).first().is_some_and(|&verb| {
        tree[verb].tag.form() == Some(Form::Base)
            && tree.dependents(root, Deprel::Marker).all(|marker| marker > verb)
    });
    (command || finite_verb(tree, root).is_some()) && !tree.has_word("? ?? ???")
}

/// The *not* or *never* that negates the clause that `head` heads.
pub(super) fn negator(tree: &Tree, head: usize) -> Option<usize> {
    let verb = *verbs(tree, head).first()?;
    let adverbs = |word: &usize| {
        tree[*word].tag == Tag::Adverb
            || tree[*word].is("not")
            || tree.reads(*word, "no longer")
            || tree[*word].is("longer")
    };
    let before = (0..verb).rev().take_while(adverbs).filter(|&word| !tree[word].is("not"));
    let is_auxiliary =
        matches!(tree[verb].tag, Tag::Auxiliary(_)) || among(&tree[verb].lemma, "be do");
    let after = (verb + 1..tree.len()).take_while(adverbs).filter(|_| is_auxiliary);
    let negates = |&word: &usize| tree[word].is("not never") || tree.reads(word, "no longer");
    let not_only = |&word: &usize| tree.reads(word, "not only") || tree.reads(word, "not just");
    before.chain(after).find(negates).filter(|word| !not_only(word))
}

pub(super) fn agreement(tree: &Tree, noun: usize) -> Agreement {
    let word = &tree[noun];
    let joined =
        tree.dependents(noun, Deprel::Conjunct).any(|conjunct| tree.is_joined_by(conjunct, "and"));
    let partitive = word.is("all some most any none half lot")
        && tree.dependents(noun, Deprel::Oblique).any(|whole| tree[whole].tag == Tag::Plural);
    match word.tag {
        _ if joined || partitive => Agreement::Plural,
        _ if word.is("i me") => Agreement::Speaker,
        _ if word.is("you we us they them these those many several few both") => Agreement::Plural,
        Tag::Plural => Agreement::Plural,
        Tag::Number if !word.is("one 1") => Agreement::Plural,
        _ => Agreement::Singular,
    }
}

/// Makes the tensed verbs of a clause agree with `noun`.
pub(super) fn agree(tree: &mut Tree, head: usize, noun: usize) {
    agree_with(tree, head, agreement(tree, noun));
}

pub(super) fn agree_with(tree: &mut Tree, head: usize, agreement: Agreement) {
    let later = tree.dependents(head, Deprel::Conjunct);
    let heads = later.filter(|&conjunct| subject(tree, conjunct).is_none()).chain([head]);
    let finite: Vec<usize> = heads.filter_map(|head| finite_verb(tree, head)).collect();
    for verb in finite {
        let word = &mut tree[verb];
        if let Some(form @ (Form::Present | Form::Third | Form::Past)) = word.tag.form()
            && (form != Form::Past || word.lemma == "be")
        {
            let (text, form) = morphology::finite(&word.lemma, form, agreement);
            respell_verb(word, &text, form);
        }
    }
}

pub(super) fn respell_verb(word: &mut Word, text: &str, form: Form) {
    word.respell(text);
    word.tag =
        if matches!(word.tag, Tag::Auxiliary(_)) { Tag::Auxiliary(form) } else { Tag::Verb(form) };
}

/// Turns a plural noun into its singular.
pub(super) fn make_singular(noun: &mut Word) {
    noun.respell(&singular_noun(&noun.text));
    noun.tag = Tag::Noun;
}

/// Turns the predicate of *Ann is doctors* into *a doctor*.
pub(super) fn make_one_of(tree: &mut Tree, noun: usize) -> Option<()> {
    if tree.has(noun, Deprel::Determiner) || tree.has(noun, Deprel::Conjunct) {
        return None;
    }
    make_singular(&mut tree[noun]);
    let first = tree.dependent(noun, Deprel::Modifier).map_or(noun, |word| tree.span(word).start);
    let article = Tree::word(article(&tree[first].lower), Tag::Determiner);
    tree.insert(first, article, noun, Deprel::Determiner);
    Some(())
}

/// Turns *did sign* into *signed*.
pub(super) fn without_do(tree: &Tree, head: usize) -> Tree {
    let [auxiliary, verb] = verbs(tree, head)[..] else { return tree.clone() };
    let Some(form) = tree[auxiliary].tag.form().filter(|_| tree[auxiliary].lemma == "do") else {
        return tree.clone();
    };
    let mut plain = tree.clone();
    let bare = |&conjunct: &usize| {
        tree[conjunct].tag == Tag::Verb(Form::Base)
            && !tree.has(conjunct, Deprel::Auxiliary)
            && !tree.has(conjunct, Deprel::Subject)
    };
    for verb in tree.dependents(verb, Deprel::Conjunct).filter(bare).chain([verb]) {
        respell_verb(&mut plain[verb], &morphology::inflect(&tree[verb].lemma, form), form);
    }
    plain.without(auxiliary..auxiliary + 1)
}
