//! Meaning postulates, in Carnap's sense: the laws that words bring with them.
//!
//! Each is an English sentence that a proof can cite, and is stated only if the problem has the
//! words that it is about.

use indexmap::IndexSet;

use super::draft::{Draft, sentence};
use super::normal_form::NormalForm;
use super::quantity::{Bound, Quantity};
use super::reference::{is_definite, is_predicate, is_term, noun_phrase, term_text};
use crate::english::clause::{finite_verb, subject, verbs};
use crate::english::lexicon::{LOCATIVES, PUNCTUAL, SYMMETRIC, are_opposites, is_person};
use crate::english::morphology::{
    Agreement, Form, article, finite, positive_degree, singular_noun,
};
use crate::english::tree::{Relation, Tag, Tree};

/// The laws of time grow with the cube of the events, so only this many are ordered.
const MAX_EVENTS: usize = 5;
/// The laws of measures and of places grow with a product, so each kind stops at this many.
const MAX_LAWS: usize = 64;

pub(super) fn of(forms: &[&NormalForm]) -> Vec<String> {
    let trees = Vec::from_iter(forms.iter().map(|form| &form.tree));
    [
        of_degrees(&trees),
        of_time(&trees),
        of_places(&trees),
        of_symmetry(&trees),
        of_exceptions(forms),
    ]
    .concat()
}

/// The words of every sentence, each with its tree.
fn words<'a>(trees: &[&'a Tree]) -> impl Iterator<Item = (&'a Tree, usize)> {
    trees.iter().flat_map(|&tree| (0..tree.len()).map(move |word| (tree, word)))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Degree {
    More,
    Less,
    /// *As tall as*, which allows taller.
    Equal,
}

/// A relation such as *is taller than*, *runs as fast as* or *sold more cars than*.
#[derive(PartialEq, Eq, Hash)]
struct Comparative {
    verb: String,
    /// The verb and all up to the second term.
    text: String,
    /// The plain adjective, or the noun that is counted.
    quality: String,
    degree: Degree,
    is_count: bool,
}

impl Comparative {
    /// The one that ends in the *than* or *as* at `end`.
    fn read(tree: &Tree, end: usize) -> Option<Self> {
        let [.., before, word] = &tree.words[..end] else { return None };
        let next = tree.words.get(end + 1).filter(|next| next.tag != Tag::Number)?;
        let (degree, quality, length) = match (&*before.lower, &*tree[end].lower) {
            ("as", "as") if !word.is("well long soon far much many") && !next.is("possible") => {
                (Degree::Equal, word.lower.clone(), 2)
            }
            ("more", "than") => (Degree::More, word.lower.clone(), 2),
            ("less" | "fewer", "than") => (Degree::Less, word.lower.clone(), 2),
            (_, "than") => (Degree::More, positive_degree(&word.lower)?, 1),
            _ => return None,
        };
        let verb = &tree[(0..end - length).rfind(|&word| !tree[word].is("not much far even"))?];
        let verb = finite(
            &verb.lemma,
            verb.tag.form().filter(|form| form.is_finite())?,
            Agreement::Singular,
        )
        .0;
        let text = format!("{verb} {}", Draft::new(tree).phrase(end - length..end + 1));
        Some(Self { verb, text, quality, degree, is_count: word.tag == Tag::Plural })
    }

    /// Whether the two are on one scale, and if so whether they point the same way.
    fn agrees_with(&self, other: &Self) -> Option<bool> {
        let is_same = self.quality == other.quality;
        (self.verb == other.verb && (is_same || are_opposites(&self.quality, &other.quality)))
            .then_some(is_same == ((self.degree == Degree::Less) == (other.degree == Degree::Less)))
    }
}

/// A comparative is a strict order and the converse of its opposite, and an equative is the weak
/// order that goes with it.
fn of_degrees(trees: &[&Tree]) -> Vec<String> {
    let all = IndexSet::<_>::from_iter(
        words(trees).filter_map(|(tree, word)| Comparative::read(tree, word)),
    );
    let chain = |first: &str, second: &str, result: &str| {
        format!("For all x, y and z, if x {first} y and y {second} z, then x {result} z.")
    };
    let mut laws = Vec::new();
    for (at, one) in all.iter().enumerate() {
        let (text, is_strict) = (&one.text, one.degree != Degree::Equal);
        laws.push(chain(text, text, text));
        if is_strict {
            laws.push(format!(
                "For all x and y, if x {text} y, then it is not the case that y {text} x."
            ));
        }
        for (other_at, other) in
            all.iter().enumerate().filter(|(_, other)| other.degree != Degree::Equal)
        {
            let strict = &other.text;
            match (is_strict, one.agrees_with(other)) {
                (true, Some(false)) if at < other_at => {
                    laws.push(format!("For all x and y, x {text} y if and only if y {strict} x."))
                }
                (false, Some(true)) => laws.extend([
                    chain(text, strict, strict),
                    chain(strict, text, strict),
                    format!("For all x and y, if x {strict} y, then x {text} y."),
                    format!(
                        "For all x and y, if x {text} y, then it is not the case that y {strict} x."
                    ),
                ]),
                (false, Some(false)) => laws.push(format!(
                    "For all x and y, if x {text} y, then it is not the case that x {strict} y."
                )),
                _ => {}
            }
        }
        laws.extend(of_positives(one, trees));
        laws.extend(of_classes(one, trees));
        laws.extend(of_measures(one, trees).into_iter().take(MAX_LAWS));
    }
    laws
}

/// Whatever is faster than something fast is fast, and what it outruns is slow if it is.
fn of_positives(relation: &Comparative, trees: &[&Tree]) -> IndexSet<String> {
    let Comparative { verb, text, quality, degree, .. } = relation;
    let is_positive = |&(tree, word): &(&Tree, usize)| {
        tree[word].tag == Tag::Adjective
            && word > 0
            && tree.has(word, Relation::Auxiliary)
            && !tree.has(word, Relation::Oblique)
    };
    let law = |(tree, word): (&Tree, usize)| {
        let adjective = &tree[word].lower;
        let is_same = adjective == quality;
        let [from, to] = if is_same != (*degree == Degree::Less) { ["y", "x"] } else { ["x", "y"] };
        (is_same || are_opposites(adjective, quality))
            .then(|| format!("For all x and y, if x {text} y and {from} {verb} {adjective}, then {to} {verb} {adjective}."))
    };
    words(trees).filter(is_positive).filter_map(law).collect()
}

/// A small animal is smaller than a large animal.
fn of_classes(relation: &Comparative, trees: &[&Tree]) -> IndexSet<String> {
    let Comparative { verb, text, quality, degree, .. } = relation;
    let modifiers = words(trees).filter(|&(tree, word)| {
        tree[word].relation == Relation::Modifier && tree[word].head == Some(word + 1)
    });
    let phrases = IndexSet::<_>::from_iter(
        modifiers.map(|(tree, word)| (&tree[word].lower, singular_noun(&tree[word + 1].lower))),
    );
    let opposed = phrases.iter().filter(|(adjective, noun)| {
        *degree == Degree::More
            && verb == "is"
            && are_opposites(adjective, quality)
            && phrases.contains(&(quality, noun.clone()))
    });
    let law = |(opposite, noun): &(&String, String)| {
        format!(
            "For all x and y, if x is {} {quality} {noun} and y is {} {opposite} {noun}, then x {text} y.",
            article(quality),
            article(opposite)
        )
    };
    opposed.map(law).collect()
}

/// Whoever is older than someone who is 30 years old is more than 30 years old, and conversely.
fn of_measures(relation: &Comparative, trees: &[&Tree]) -> IndexSet<String> {
    let Comparative { verb, text, quality, degree, is_count } = relation;
    let mut laws = IndexSet::new();
    if *degree != Degree::More {
        return laws;
    }
    for (tree, start) in
        words(trees).filter(|&(tree, word)| tree[word].tag == Tag::Number && word > 0)
    {
        let Some((_, words)) =
            Quantity::read(tree, start).filter(|(quantity, _)| quantity.bound == Bound::Bare)
        else {
            continue;
        };
        // An age has its adjective in it.
        let end = words.end + usize::from(!tree[words.end - 1].is(quality));
        if tree[start - 1].tag.form().is_some() && tree.reads(end - 1, quality) {
            let measure = Draft::new(tree).phrase(start..end);
            let (equals, exceeds) =
                (format!("y {verb} {measure}"), format!("x {verb} more than {measure}"));
            laws.insert(format!("For all x and y, if x {text} y and {equals}, then {exceeds}."));
            // Whoever sold ten may have sold more.
            laws.extend(
                (!is_count).then(|| {
                    format!("For all x and y, if {exceeds} and {equals}, then x {text} y.")
                }),
            );
        }
    }
    laws
}

/// *Before* and *after* order the things that happened at one moment, and are each other's converse.
fn of_time(trees: &[&Tree]) -> Vec<String> {
    let events = IndexSet::<String>::from_iter(
        trees.iter().filter_map(|tree| ordered_events(tree)).flatten(),
    );
    let events = Vec::from_iter(events.iter().take(MAX_EVENTS));
    let mut laws = Vec::new();
    for (&a, &b) in
        events.iter().flat_map(|a| events.iter().map(move |b| (a, b))).filter(|(a, b)| a != b)
    {
        laws.push(format!("If “{a} after {b}”, then “{b} before {a}”."));
        // What Ann left before need never have happened.
        laws.push(format!("If “{b} before {a}” and “{a}”, then “{a} after {b}”."));
        laws.push(format!("If “{a} after {b}”, then “it is not the case that {a} before {b}”."));
        laws.push(format!("If “{a} before {b}”, then “{a}”."));
        for &c in events.iter().filter(|&&c| c != a && c != b) {
            laws.extend(["after", "before"].map(|order| {
                format!("If “{a} {order} {b}” and “{b} {order} {c}”, then “{a} {order} {c}”.")
            }));
        }
    }
    laws
}

/// The two clauses of *Ann left after Bob arrived*.
fn ordered_events(tree: &Tree) -> Option<[String; 2]> {
    let root = tree.root();
    let clause = tree.dependents(root, Relation::Adverbial).next_back()?;
    let words = tree.span(clause);
    let is_punctual = |verb: usize| {
        tree[verb].tag == Tag::Verb(Form::Past)
            && PUNCTUAL.contains(&tree[verb].lemma)
            && subject(tree, verb).is_some_and(|noun| is_term(tree, noun))
    };
    let is_plain = words.end == tree.len()
        && !tree.mentions(0..tree.len(), "not never and or every each often always");
    let draft = Draft::new(tree);
    (tree[words.start].is("before after") && is_plain && is_punctual(root) && is_punctual(clause))
        .then(|| [draft.phrase(0..words.start), draft.phrase(words.start + 1..words.end)])
}

/// Whoever lives in Paris lives in France, if Paris is in France.
fn of_places(trees: &[&Tree]) -> Vec<String> {
    let is_spot = |tree: &Tree, noun: usize| {
        tree[noun].tag == Tag::Name
            || (tree[noun].tag == Tag::Noun
                && is_definite(tree, noun)
                && !is_person(&tree[noun].lower))
    };
    let place = |tree: &Tree, noun: usize| {
        let words = noun_phrase(tree, noun);
        (is_spot(tree, noun) && words.start > 0 && tree[words.start - 1].is("in"))
            .then(|| term_text(tree, words))
    };
    let inclusion = |tree: &&Tree| {
        let root = tree.root();
        let part = subject(tree, root).filter(|&noun| {
            is_spot(tree, noun) && finite_verb(tree, root).is_some_and(|verb| tree[verb].is("is"))
        })?;
        let is_located = is_predicate(tree, root) || tree[root].is("located situated");
        let whole = tree
            .dependents(root, Relation::Oblique)
            .filter(|_| is_located)
            .chain([root])
            .find_map(|noun| place(tree, noun))?;
        Some((term_text(tree, noun_phrase(tree, part)), whole))
    };
    let inclusions = IndexSet::<_>::from_iter(trees.iter().filter_map(inclusion));
    let frame = |(tree, noun): (&Tree, usize)| {
        place(tree, noun)?;
        let head = if tree.has(noun, Relation::Auxiliary) { noun } else { tree[noun].head? };
        let verb = finite_verb(tree, head)
            .filter(|_| head == noun || LOCATIVES.contains(&tree[head].lemma))?;
        let (mut draft, end) = (Draft::new(tree), noun_phrase(tree, noun).start);
        draft.agree(head, Agreement::Singular);
        (verb + verbs(tree, head).len() + 2 >= end
            && verb < end
            && !tree.mentions(verb..end, "not"))
        .then(|| draft.phrase(verb..end))
    };
    let frames =
        IndexSet::<_>::from_iter(words(trees).filter(|_| !inclusions.is_empty()).filter_map(frame));
    let laws = inclusions.iter().flat_map(|(part, whole)| {
        frames.iter().map(move |frame| format!("If “{part} is in {whole}”, then “for all x, if x {frame} {part}, then x {frame} {whole}”."))
    });
    laws.take(MAX_LAWS).collect()
}

fn of_symmetry(trees: &[&Tree]) -> Vec<String> {
    let is_used = |relation: &&str| {
        let words = relation.split_once(' ').map_or(*relation, |(_, rest)| rest);
        self::words(trees).any(|(tree, word)| tree.reads(word, words))
    };
    let general = SYMMETRIC
        .split(',')
        .filter(is_used)
        .map(|relation| format!("For all x and y, if x {relation} y, then y {relation} x."));
    // A plan may meet a goal and a priest marry a couple, so these hold between names alone.
    let named = words(trees).filter(|&(tree, verb)| tree[verb].is("met married")).filter_map(
        |(tree, verb)| {
            let nouns = [subject(tree, verb)?, tree.dependent(verb, Relation::Object)?];
            let [one, other] = nouns.map(|noun| term_text(tree, noun_phrase(tree, noun)));
            let verb = &tree[verb].lower;
            nouns
                .iter()
                .all(|&noun| tree[noun].tag == Tag::Name)
                .then(|| format!("If “{one} {verb} {other}”, then “{other} {verb} {one}”."))
        },
    );
    general.chain(named).take(MAX_LAWS).collect()
}

/// In *everyone except Tom*, whoever has another name is someone else.
fn of_exceptions(forms: &[&NormalForm]) -> Vec<String> {
    let names = || {
        forms
            .iter()
            .flat_map(|form| form.terms.iter().map(|term| (&form.tree, term)))
            .filter(|(tree, term)| tree[term.head].tag == Tag::Name)
    };
    let excepted = names()
        .filter(|(tree, term)| term.words.start > 0 && tree[term.words.start - 1].is("except but"));
    let pairs =
        excepted.flat_map(|(_, one)| names().map(move |(_, other)| (&one.text, &other.text)));
    // Tom Smith may be Tom.
    let distinct = pairs.filter(|(one, other)| !one.contains(*other) && !other.contains(*one));
    distinct.map(|(one, other)| sentence(&format!("{other} is not {one}"))).take(MAX_LAWS).collect()
}
