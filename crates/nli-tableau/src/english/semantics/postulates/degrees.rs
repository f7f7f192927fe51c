//! The postulates of comparatives and equatives, which order things on a scale.

use indexmap::IndexSet;

use super::formula::{chain, converse, denial, strict_order};
use super::{MAX_LAWS, words};
use crate::english::lexicon::{MEASURE_VERBS, among, are_opposites};
use crate::english::morphology::{Agreement, article, finite, positive_degree, singular_noun};
use crate::english::semantics::draft::Draft;
use crate::english::semantics::quantity::{Bound, MONEY, Quantity};
use crate::english::tree::{Deprel, Tag, Tree};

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
pub(super) fn laws(trees: &[&Tree]) -> Vec<String> {
    let all = IndexSet::<_>::from_iter(
        words(trees).filter_map(|(tree, word)| Comparative::read(tree, word)),
    );

    let mut laws = Vec::new();
    for (at, one) in all.iter().enumerate() {
        let (text, is_strict) = (&one.text, one.degree != Degree::Equal);
        if is_strict {
            laws.extend(strict_order(text));
        } else {
            laws.push(chain(text, text, text));
        }
        for (other_at, other) in
            all.iter().enumerate().filter(|(_, other)| other.degree != Degree::Equal)
        {
            let strict = &other.text;
            match (is_strict, one.agrees_with(other)) {
                (true, Some(false)) if at < other_at => laws.push(converse(text, strict)),
                (false, Some(true)) => laws.extend([
                    chain(text, strict, strict),
                    chain(strict, text, strict),
                    format!("For all x and y, if x {strict} y, then x {text} y."),
                    format!(
                        "For all x and y, x {text} y if and only if {}.",
                        denial(&format!("y {strict} x"))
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
            && tree.has(word, Deprel::Auxiliary)
            && !tree.has(word, Deprel::Oblique)
    };
    let law = |(tree, word): (&Tree, usize)| {
        let adjective = &tree[word].lower;
        let is_same = adjective == quality;
        let [from, to] = if is_same != (*degree == Degree::Less) { ["y", "x"] } else { ["x", "y"] };
        (is_same || are_opposites(adjective, quality)).then(|| {
            let [given, derived] = [from, to].map(|one| format!("{one} {verb} {adjective}"));
            format!("For all x and y, if x {text} y and {given}, then {derived}.")
        })
    };
    words(trees).filter(is_positive).filter_map(law).collect()
}

/// A small animal is smaller than a large animal.
fn of_classes(relation: &Comparative, trees: &[&Tree]) -> IndexSet<String> {
    let Comparative { verb, text, quality, degree, .. } = relation;
    let modifiers = words(trees).filter(|&(tree, word)| {
        tree[word].relation == Deprel::Modifier && tree[word].head == Some(word + 1)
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

/// The adjectives for more and for less of a measure, and the dimensions in which it is given
/// without them: *is 30 years old* has its adjective, and *weighs 3 kg* has none.
pub(super) const SCALES: [(&str, &str, &str); 5] = [
    ("old", "young", ""),
    ("tall", "short", ""),
    ("long", "short", ""),
    ("heavy", "light", "gram pound"),
    ("expensive", "cheap", MONEY),
];

/// Whoever is older than someone who is 30 years old is more than 30 years old, and conversely.
fn of_measures(relation: &Comparative, trees: &[&Tree]) -> IndexSet<String> {
    let Comparative { verb, text, quality, degree, is_count } = relation;
    let mut laws = IndexSet::new();
    let scales = SCALES.iter().filter(|(more, less, _)| quality == more || quality == less);
    let is_reversed = (*degree == Degree::Less) != scales.clone().any(|scale| quality == scale.1);
    let compared = if is_reversed { format!("y {text} x") } else { format!("x {text} y") };
    let is_numeral = |&(tree, word): &(&Tree, usize)| tree[word].tag == Tag::Number && word > 0;
    for (tree, start) in words(trees).filter(is_numeral).filter(|_| *degree != Degree::Equal) {
        let Some((quantity, words)) =
            Quantity::read(tree, start).filter(|(quantity, _)| quantity.bound == Bound::Bare)
        else {
            continue;
        };
        let is_exact = start > 1 && tree[start - 1].is("exactly just only");
        let before = &tree[start - 1 - usize::from(is_exact)];
        let is_named = |end: usize| {
            tree.reads(end - 1, quality) || scales.clone().any(|scale| tree.reads(end - 1, scale.0))
        };
        // "Costs more than" has its scale in its verb.
        let is_implied = || match before.tag.form() {
            Some(form) if quality.is_empty() => {
                MEASURE_VERBS.contains(&before.lemma)
                    && !quantity.is_count
                    && finite(&before.lemma, form, Agreement::Singular).0 == *verb
            }
            _ => {
                among(&before.lemma, "be cost weigh")
                    && !quantity.dimension.is_empty()
                    && scales.clone().any(|scale| among(quantity.dimension, scale.2))
            }
        };
        let end = [words.end, words.end + 1].into_iter().find(|&end| is_named(end));
        let end = end.or_else(|| is_implied().then_some(words.end));
        if let Some(end) = end.filter(|_| before.tag.form().is_some()) {
            let measure = Draft::new(tree).phrase(start..end);
            let exceeds = format!("x {verb} more than {measure}");
            laws.insert(format!(
                "For all x and y, if {compared} and y {verb} {measure}, then {exceeds}."
            ));
            // Whoever sold ten may have sold more.
            let exactly = if *is_count { "exactly " } else { "" };
            laws.extend((!is_count || is_exact).then(|| {
                format!("For all x and y, if {exceeds} and y {verb} {exactly}{measure}, then {compared}.")
            }));
        }
    }
    laws
}
