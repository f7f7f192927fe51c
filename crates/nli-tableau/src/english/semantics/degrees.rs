//! The postulates of comparatives and equatives, which order things on a scale.

use indexmap::IndexSet;

use super::draft::Draft;
use super::postulates::{MAX_LAWS, words};
use super::quantity::{Bound, Quantity};
use crate::english::lexicon::are_opposites;
use crate::english::morphology::{Agreement, article, finite, positive_degree, singular_noun};
use crate::english::tree::{Relation, Tag, Tree};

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
            (_, "than") if word.is("more") => (Degree::More, String::new(), 1),
            (_, "than") if word.is("less") => (Degree::Less, String::new(), 1),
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
pub(super) fn of_degrees(trees: &[&Tree]) -> Vec<String> {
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
                        "For all x and y, x {text} y if and only if it is not the case that y {strict} x."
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
