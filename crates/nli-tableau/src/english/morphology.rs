//! The forms of verbs and nouns. Everything here is in lower case.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexicon::{
    ADJECTIVES, ANIMALS, IRREGULAR_PLURALS, IRREGULAR_VERBS, MASS_NOUNS, NOUNS, PEOPLE, VERB_NOUNS,
    VERBS, WordSet, among,
};

/// The form of a verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Base,
    /// The present tense, other than the third person singular.
    Present,
    /// The third person singular of the present tense.
    Third,
    Past,
    Modal,
    Participle,
    Gerund,
}

impl Form {
    pub(super) fn is_finite(self) -> bool {
        matches!(self, Self::Present | Self::Third | Self::Past | Self::Modal)
    }
}

/// What a subject demands of its verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Agreement {
    /// *I*.
    Speaker,
    Singular,
    /// Plurals and *you*.
    Plural,
}

struct Irregular {
    base: &'static str,
    past: &'static str,
    participle: &'static str,
}

static IRREGULAR: LazyLock<Vec<Irregular>> = LazyLock::new(|| {
    let parse = |entry: &'static str| {
        let mut forms = entry.split_whitespace();
        Some(Irregular { base: forms.next()?, past: forms.next()?, participle: forms.next()? })
    };
    IRREGULAR_VERBS.split(',').filter_map(parse).collect()
});

/// Pasts that stand beside the one that [`inflect`] writes.
const VARIANT_PASTS: [(&str, &str); 12] = [
    ("born", "bear"),
    ("burnt", "burn"),
    ("dreamt", "dream"),
    ("got", "get"),
    ("lain", "lie"),
    ("leapt", "leap"),
    ("learnt", "learn"),
    ("proven", "prove"),
    ("smelt", "smell"),
    ("spelt", "spell"),
    ("spilt", "spill"),
    ("spoilt", "spoil"),
];

/// Verbs of several syllables that stress the last, and so double its consonant.
static STRESSED_LAST: WordSet = WordSet::new(
    "acquit admit begin commit compel confer control defer deter emit equip excel expel forbid
     forget format incur infer kidnap occur omit patrol permit prefer program propel rebel recur
     refer regret submit transfer transmit unplug unwrap upset",
);

fn irregular(base: &str) -> Option<&'static Irregular> {
    irregular_forms(base).find(|verb| verb.base == base)
}

/// The irregular verbs that have `word` among their three forms.
fn irregular_forms(word: &str) -> impl Iterator<Item = &'static Irregular> {
    static BY_FORM: LazyLock<FxHashMap<&str, Vec<&Irregular>>> = LazyLock::new(|| {
        let mut by_form = FxHashMap::<_, Vec<_>>::default();
        for verb in IRREGULAR.iter() {
            for form in FxHashSet::from_iter([verb.base, verb.past, verb.participle]) {
                by_form.entry(form).or_default().push(verb);
            }
        }
        by_form
    });
    BY_FORM.get(word).into_iter().flatten().copied()
}

pub(super) fn is_known_verb(base: &str) -> bool {
    VERBS.contains(base) || VERB_NOUNS.contains(base) || irregular(base).is_some()
}

pub(super) fn is_known_noun(singular: &str) -> bool {
    [&NOUNS, &VERB_NOUNS, &PEOPLE, &ANIMALS, &MASS_NOUNS].iter().any(|set| set.contains(singular))
}

/// Whether the lexicon or the ending shows the word to be no name.
pub(super) fn is_common_word(word: &str) -> bool {
    let known = |word: &str| is_known_noun(word) || is_known_verb(word);
    let abstract_noun = ["tion", "sion", "ment", "ness", "ity", "ics", "ism", "ology", "ture"];
    abstract_noun.iter().any(|end| word.ends_with(end))
        || known(word)
        || ADJECTIVES.contains(word)
        || singular(word).is_some_and(|stem| known(&stem))
}

/// The verb `base` in a form. *Be* needs [`finite`] for its present and past.
pub(super) fn inflect(base: &str, form: Form) -> String {
    if let Some((prefix, verb)) = base.rsplit_once('-') {
        return format!("{prefix}-{}", inflect(verb, form));
    }
    match (form, irregular(base)) {
        (Form::Base | Form::Present | Form::Modal, _) => base.to_owned(),
        (Form::Third, _) if base == "have" => "has".to_owned(),
        (Form::Third, _) => with_s(base),
        (Form::Participle, _) if base == "be" => "been".to_owned(),
        (Form::Past, Some(verb)) => verb.past.to_owned(),
        (Form::Participle, Some(verb)) => verb.participle.to_owned(),
        (Form::Past | Form::Participle, None) => match before_y(base) {
            Some(stem) => format!("{stem}ied"),
            None if base.ends_with('e') => format!("{base}d"),
            None => format!("{}ed", doubled(base)),
        },
        (Form::Gerund, _) => match base.strip_suffix('e') {
            Some(stem) if stem.ends_with('i') => format!("{}ying", &stem[..stem.len() - 1]),
            Some(stem) if base != "be" && !stem.ends_with(['e', 'o', 'y']) => format!("{stem}ing"),
            _ => format!("{}ing", doubled(base)),
        },
    }
}

/// The verb `base`, in the tense of `form`, as it agrees with a subject.
pub(super) fn finite(base: &str, form: Form, subject: Agreement) -> (String, Form) {
    let form = match (form, subject) {
        (Form::Present | Form::Third, Agreement::Singular) => Form::Third,
        (Form::Present | Form::Third, _) => Form::Present,
        _ => form,
    };
    let text = match (base, form, subject) {
        ("be", Form::Past, Agreement::Plural) => "were",
        ("be", Form::Past, _) => "was",
        ("be", Form::Third, _) => "is",
        ("be", Form::Present, Agreement::Speaker) => "am",
        ("be", Form::Present, _) => "are",
        _ => return (inflect(base, form), form),
    };
    (text.to_owned(), form)
}

/// Every way to read `word` as a form of a verb, known or not.
pub(super) fn verb_readings(word: &str) -> Vec<(String, Form)> {
    if let Some((prefix, verb)) = word.rsplit_once('-') {
        let prefixed = |(base, form)| (format!("{prefix}-{base}"), form);
        return verb_readings(verb).into_iter().map(prefixed).collect();
    }
    let mut readings = Vec::new();
    for verb in irregular_forms(word) {
        if verb.past == word {
            readings.push((verb.base.to_owned(), Form::Past));
        }
        if verb.participle == word {
            readings.push((verb.base.to_owned(), Form::Participle));
        }
    }
    let variant = VARIANT_PASTS.iter().find(|(past, _)| *past == word);
    let mut add = |base: String, forms: &[Form]| {
        readings.extend(forms.iter().map(|&form| (base.clone(), form)));
    };
    if is_known_verb(word) {
        add(word.to_owned(), &[Form::Base, Form::Present]);
    } else if let Some((_, base)) = variant {
        add((*base).to_owned(), &[Form::Past, Form::Participle]);
    } else if let Some(base) = without_suffix(word, "ed") {
        add(base, &[Form::Past, Form::Participle]);
    } else if let Some(base) = without_suffix(word, "ing") {
        add(base, &[Form::Gerund]);
    } else if word == "has" {
        add("have".to_owned(), &[Form::Third]);
    } else if let Some(base) = singular(word) {
        add(base, &[Form::Third]);
    } else if readings.is_empty() {
        readings.extend([(word.to_owned(), Form::Base), (word.to_owned(), Form::Present)]);
    }
    readings
}

/// `word` without the *-s* of a plural or a third person, if it has one.
pub(super) fn singular(word: &str) -> Option<String> {
    let stem = word.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.ends_with('s'))?;
    let known = |word: &str| is_known_verb(word) || is_known_noun(word);
    if known(stem) && !NOUNS.contains(word) {
        return Some(stem.to_owned());
    }
    if known(word) || stem.ends_with(['u', 'i']) {
        return None;
    }
    if let Some(root) = stem.strip_suffix("ie") {
        return Some(format!("{root}y"));
    }
    let sibilant = |root: &&str| {
        let is_latin = root.ends_with("us")
            && !["ous", "aus", "fus", "bus", "cus"]
                .iter()
                .any(|end| root.len() > 3 && root.ends_with(end));
        known(root)
            || is_latin
            || ["ss", "sh", "ch", "x", "zz", "o"].iter().any(|end| root.ends_with(end))
    };
    Some(stem.strip_suffix('e').filter(sibilant).unwrap_or(stem).to_owned())
}

pub(super) fn is_plural(noun: &str) -> bool {
    irregular_singular(noun).is_some() || among(noun, "cattle police") || singular(noun).is_some()
}

fn irregular_singular(plural: &str) -> Option<String> {
    let listed = IRREGULAR_PLURALS.iter().find(|(listed, _)| *listed == plural);
    let stem =
        plural.strip_suffix("men").filter(|stem| !among(stem, "speci abdo o a regi ra ye car"));
    listed.map(|&(_, singular)| singular.to_owned()).or_else(|| Some(format!("{}man", stem?)))
}

/// The singular of a noun, which keeps its capitals. A singular stays as it is.
pub(super) fn singular_noun(noun: &str) -> String {
    let lower = noun.to_lowercase();
    let Some(singular) = irregular_singular(&lower).or_else(|| singular(&lower)) else {
        return noun.to_owned();
    };
    let kept = noun
        .chars()
        .zip(singular.chars())
        .take_while(|(given, plain)| given.to_lowercase().eq([*plain]))
        .count();
    noun.chars().take(kept).chain(singular.chars().skip(kept)).collect()
}

/// The adjective that a word in *-er* or *-est* is a degree of, if the lexicon has it.
pub(super) fn positive_degree(word: &str) -> Option<String> {
    let irregular = [("better best", "good"), ("worse worst", "bad"), ("farther further", "far")];
    if let Some((_, positive)) = irregular.iter().find(|(degrees, _)| among(word, degrees)) {
        return Some((*positive).to_owned());
    }
    let stem = word.strip_suffix("er").or_else(|| word.strip_suffix("est"))?;
    let shorter = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1))];
    let guesses = [stem.to_owned(), format!("{stem}e"), format!("{shorter}y")]
        .into_iter()
        .chain((doubled(shorter) == stem).then(|| shorter.to_owned()));
    guesses.into_iter().find(|base| ADJECTIVES.contains(base))
}

/// *A* or *an*, as the next word demands.
pub(super) fn article(next: &str) -> &'static str {
    let starts = |list: &str| list.split(' ').any(|start| next.starts_with(start));
    let glide = starts("eu one uni use usu uti") && !starts("unin unim");
    let vowel = next.starts_with(is_vowel) && !glide;
    if vowel || starts("hour honest hono heir 8") { "an" } else { "a" }
}

/// The base of a form in *-ed* or *-ing*: the known verb if there is one, or else a guess.
fn without_suffix(word: &str, suffix: &str) -> Option<String> {
    let stem = word.strip_suffix(suffix).filter(|stem| stem.is_ascii() && stem.len() > 1)?;
    let (rest, last) = stem.split_at(stem.len() - 1);
    let undoubled = (rest.ends_with(last) || (stem.len() > 5 && stem.ends_with("ick")))
        .then(|| rest.to_owned());
    let respelled = match (last, suffix) {
        ("i", "ed") => Some(format!("{rest}y")),
        ("y", "ing") if rest.len() == 1 => Some(format!("{rest}ie")),
        _ => None,
    };
    let silent_e = format!("{stem}e");
    let plain = (doubled(stem) == stem).then(|| stem.to_owned());
    let candidates = [plain, Some(silent_e.clone()), undoubled.clone(), respelled.clone()];
    let known = |base: &&String| is_known_verb(base) || NOUNS.contains(base);
    if let Some(base) = candidates.iter().flatten().find(known) {
        return Some(base.clone());
    }
    if !stem.contains(|c| is_vowel(c) || c == 'y') {
        return None;
    }
    let undoubled = undoubled.filter(|_| !among(last, "l s f z e o"));
    Some(respelled.or(undoubled).unwrap_or(if lost_e(stem) { silent_e } else { stem.to_owned() }))
}

/// Whether an unknown stem looks as if a suffix took its silent *e*.
fn lost_e(stem: &str) -> bool {
    let ends = |list: &str| list.split(' ').any(|end| stem.ends_with(end));
    let after_consonant = stem.len() > 2 && !is_vowel(char::from(stem.as_bytes()[stem.len() - 3]));
    ends("c v u e dg rg lg bl cl dl fl gl kl pl tl zl iat uat ang eng")
        || (ends("s z") && !ends("ss zz"))
        || (after_consonant
            && ends("at ut ot ad id od ud in ir ur ar ag ap ak ok ik il ul um am ib"))
        || doubled(stem) != stem
}

fn with_s(base: &str) -> String {
    match before_y(base) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "sh", "ch", "x", "z", "o"].iter().any(|end| base.ends_with(end)) => {
            format!("{base}es")
        }
        None => format!("{base}s"),
    }
}

/// The stem of a word that ends in a consonant and *y*.
fn before_y(base: &str) -> Option<&str> {
    base.strip_suffix('y').filter(|stem| !stem.ends_with(is_vowel))
}

/// `base` as it is spelled before a suffix that starts with a vowel.
fn doubled(base: &str) -> String {
    if base.ends_with("ic") {
        return format!("{base}k");
    }
    let spelled = base.replace("qu", "q");
    let short = spelled.matches(is_vowel).count() == 1;
    let mut letters = spelled.chars().rev();
    match (letters.next(), letters.next()) {
        (Some(last), Some(vowel))
            if is_vowel(vowel)
                && !"aeiouwxy".contains(last)
                && (short || STRESSED_LAST.contains(base)) =>
        {
            format!("{base}{last}")
        }
        _ => base.to_owned(),
    }
}

fn is_vowel(letter: char) -> bool {
    "aeiou".contains(letter)
}
