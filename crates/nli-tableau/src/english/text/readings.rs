//! The ways to read each word, and what each costs.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::category::{Auxiliary, Category, Cost, Number, when};
use crate::english::calendar::Moment;
use crate::english::lexicon::{
    ADJECTIVES, ADVERBS, DEGREE_ADVERBS, FLAT_ADVERBS, INTRANSITIVE, INVARIANT_PLURALS, MALE,
    NOUNS, OBJECT_OPTIONAL, PARTICLES, PREPOSITIONS, SUBORDINATORS, VERBS, among, is_given_name,
};
use crate::english::morphology::{
    Form, is_common_word, is_known_noun, is_known_verb, is_plural, positive_degree, singular,
    singular_noun, verb_readings,
};
use crate::english::numeral::is_number_word;
use crate::english::tree::{Conjunction, Tag, Word, reads};
use crate::parameter::is_parameter;

pub(super) struct Reading {
    pub(super) category: Category,
    pub(super) tag: Tag,
    pub(super) lemma: String,
    pub(super) cost: Cost,
}

/// Phrases that act as one function word.
const PHRASES: [(Category, &str); 11] = [
    (
        Category::Subordinator,
        "if and only if,only if,even if,as if,as though,even though,as long as,so long as,\
         as soon as,provided that,providing that,provided,on condition that,so that,now that,\
         in case,only when,assuming that,assuming,supposing that,supposing,in the event that,\
         every time that,every time,each time that,each time",
    ),
    (
        Category::Preposition,
        "because of,due to,according to,such as,out of,instead of,rather than,next to,prior to,\
         along with,together with,apart from,other than,close to",
    ),
    (
        Category::Degree,
        "at least,at most,more than,less than,fewer than,no more than,no less than,no fewer than,\
         up to",
    ),
    (
        Category::Adverb,
        "at least,at all,no longer,as well,of course,in fact,at first,a lot,any more",
    ),
    (Category::Determiner(Number::Either), "a few,a little,such a,a lot of,lots of,plenty of"),
    (Category::NounPhrase(Number::Singular), "no one,each other,one another"),
    (Category::To, "in order to"),
    (Category::Conjunction(Conjunction::And), "as well as"),
    (Category::Conjunction(Conjunction::Or), "or else"),
    (Category::Conjunction(Conjunction::But), "but also,but rather"),
    (Category::Correlative(Conjunction::But), "not only,not just"),
];

/// The fixed phrases and the dates that start at a word: the length and the reading of each.
pub(super) fn phrases(words: &[Word], start: usize) -> Vec<(usize, Reading)> {
    static BY_FIRST_WORD: LazyLock<FxHashMap<&str, Vec<(Category, &str)>>> = LazyLock::new(|| {
        let mut index = FxHashMap::<_, Vec<_>>::default();
        for (category, list) in PHRASES {
            for phrase in list.split(',') {
                index
                    .entry(phrase.split(' ').next().unwrap_or(phrase))
                    .or_default()
                    .push((category, phrase));
            }
        }
        index
    });
    let all = BY_FIRST_WORD.get(&*words[start].lower).into_iter().flatten();
    all.filter(|(_, phrase)| reads(words, start, phrase))
        .map(|&(category, phrase)| {
            let length = phrase.split(' ').count();
            // "A number is even if and only if" has no "even if".
            let is_cut = reads(words, start, "even if and only if");
            let cost = if length == 1 { 20 } else { when(is_cut, 100) - 10 };
            (length, Reading { category, tag: tag_of(category), lemma: phrase.to_owned(), cost })
        })
        .chain(Moment::read(words, start).filter(|(_, length)| *length > 1).map(|(_, length)| {
            let (category, lemma) =
                (Category::NounPhrase(Number::Singular), words[start].lower.clone());
            (length, Reading { category, tag: Tag::Number, lemma, cost: -10 })
        }))
        .collect()
}

/// The readings of one word. Marks that the grammar ignores have none.
pub(super) fn readings(words: &[Word], index: usize) -> Vec<Reading> {
    let word = &words[index];
    let mut readings = Readings { word: &word.lower, list: Vec::new() };
    if is_parameter(&word.text) {
        readings.tagged(Category::NounPhrase(Number::Singular), Tag::Name, 0);
    } else if word.text.starts_with(['"', '“']) && word.text.len() > 3 {
        readings.tagged(Category::Noun(Number::Either), Tag::Name, 0);
    } else if word.is("'s 'd '") {
        readings.clitic(index.checked_sub(1).map(|host| &words[host]));
    } else if word.text.starts_with(['(', '[']) || !word.text.contains(char::is_alphanumeric) {
        readings.mark();
    } else if word.text.trim_start_matches(['$', '£', '€', '#']).starts_with(char::is_numeric) {
        readings.add(Category::Numeral, 0);
        if word.lower.contains('-')
            || ["st", "nd", "rd", "th"].iter().any(|end| word.lower.ends_with(end))
        {
            readings.add(Category::Adjective, 0);
        }
    } else {
        let closed = readings.function_word();
        if !closed
            || word.is(
                "like past back well even one mine can will might do does did have has had having",
            )
        {
            readings.content_word(if closed { 10 } else { 0 });
        }
        if reads(words, index, "need not") {
            readings.add(Category::Auxiliary(Auxiliary::Modal, Form::Modal), 0);
        }
        if closed && (ADVERBS.contains(&word.lower) || PARTICLES.contains(&word.lower)) {
            readings.add(Category::Noun(Number::Singular), 70);
        }
        let is_bound = |number: &Word| {
            word.is("more fewer less")
                || (word.is("older younger higher lower over under above below")
                    && number.text.ends_with(char::is_numeric))
        };
        if index > 1 && words[index - 1].is("or") && is_bound(&words[index - 2]) {
            readings.tagged(Category::Numeral, Tag::Adjective, 0);
        }
        let shouted = || words.iter().all(|word| !word.text.starts_with(char::is_lowercase));
        if word.is_capitalised() && !word.is("i") {
            readings.capitalised(index == 0 || shouted(), closed);
        }
    }
    readings.list
}

fn tag_of(category: Category) -> Tag {
    match category {
        Category::Determiner(_) => Tag::Determiner,
        Category::Numeral => Tag::Number,
        Category::Adjective => Tag::Adjective,
        Category::Adverb | Category::Degree => Tag::Adverb,
        Category::Noun(Number::Plural) => Tag::Plural,
        Category::Noun(_) => Tag::Noun,
        Category::NounPhrase(_) | Category::Relativizer => Tag::Pronoun,
        Category::Auxiliary(_, form) => Tag::Auxiliary(form),
        Category::Verb(form) => Tag::Verb(form),
        Category::Colon | Category::Comma | Category::Semicolon => Tag::Punctuation,
        _ => Tag::Other,
    }
}

/// Function words, by category and cost.
const FUNCTION_WORDS: [(Category, Cost, &str); 27] = [
    (Category::Determiner(Number::Singular), 0, "a an another each every this"),
    (Category::Determiner(Number::Singular), 10, "that much"),
    (Category::Determiner(Number::Singular), 35, "either neither"),
    (Category::Determiner(Number::Plural), 0, "these those many several few fewer"),
    (Category::Determiner(Number::Plural), 20, "both"),
    (
        Category::Determiner(Number::Either),
        0,
        "the my your his her his/her its our their some any no all",
    ),
    (Category::Determiner(Number::Either), 10, "most more less enough"),
    (
        Category::NounPhrase(Number::Singular),
        0,
        "he she it him he/she him/her himself herself itself someone somebody something anyone
         anybody anything everyone everybody everything nobody nothing",
    ),
    (
        Category::NounPhrase(Number::Plural),
        0,
        "i you we they me us them myself yourself ourselves yourselves themselves",
    ),
    (Category::NounPhrase(Number::Singular), 15, "this that her each another much"),
    (Category::NounPhrase(Number::Plural), 15, "these those many several few"),
    (Category::NounPhrase(Number::Either), 5, "there none mine yours hers ours theirs"),
    (Category::NounPhrase(Number::Either), 25, "some any all most more less his what"),
    (Category::NounPhrase(Number::Either), 40, "both either neither"),
    (Category::Adverb, 30, "all both each either neither more most less much"),
    (Category::To, 0, "to"),
    (Category::Complementizer, 0, "that whether what how why whatever"),
    (Category::Relativizer, 0, "that who whom which whose"),
    (Category::Relativizer, 15, "where when"),
    (Category::Complementizer, 20, "who which where when"),
    (Category::Conjunction(Conjunction::And), 0, "and"),
    (Category::Conjunction(Conjunction::Or), 0, "or and/or"),
    (Category::Conjunction(Conjunction::Nor), 0, "nor"),
    (Category::Conjunction(Conjunction::But), 0, "but"),
    (Category::Correlative(Conjunction::And), 0, "both"),
    (Category::Correlative(Conjunction::Or), 0, "either"),
    (Category::Correlative(Conjunction::Nor), 0, "neither"),
];

/// The forms of the auxiliaries: kind, base, form and spellings.
const AUXILIARIES: [(Auxiliary, &str, Form, &str); 15] = [
    (Auxiliary::Be, "be", Form::Base, "be"),
    (Auxiliary::Be, "be", Form::Present, "am are"),
    (Auxiliary::Be, "be", Form::Third, "is 's"),
    (Auxiliary::Be, "be", Form::Past, "was were"),
    (Auxiliary::Be, "be", Form::Participle, "been"),
    (Auxiliary::Be, "be", Form::Gerund, "being"),
    (Auxiliary::Have, "have", Form::Base, "have"),
    (Auxiliary::Have, "have", Form::Present, "have"),
    (Auxiliary::Have, "have", Form::Third, "has 's"),
    (Auxiliary::Have, "have", Form::Past, "had 'd"),
    (Auxiliary::Have, "have", Form::Gerund, "having"),
    (Auxiliary::Modal, "do", Form::Present, "do"),
    (Auxiliary::Modal, "do", Form::Third, "does"),
    (Auxiliary::Modal, "do", Form::Past, "did"),
    (Auxiliary::Modal, "would", Form::Modal, "'d"),
];

struct Readings<'a> {
    word: &'a str,
    list: Vec<Reading>,
}

impl Readings<'_> {
    fn add(&mut self, category: Category, cost: Cost) {
        self.tagged(category, tag_of(category), cost);
    }

    fn tagged(&mut self, category: Category, tag: Tag, cost: Cost) {
        self.list.push(Reading { category, tag, lemma: self.word.to_owned(), cost });
    }

    fn ends(&self, endings: &str) -> bool {
        endings.split(' ').any(|end| self.word.len() > end.len() + 2 && self.word.ends_with(end))
    }

    fn mark(&mut self) {
        match self.word {
            "," => self.add(Category::Comma, 0),
            ":" | "-" | "--" | "–" | "—" => self.add(Category::Colon, 0),
            ";" => self.add(Category::Semicolon, 0),
            _ => {}
        }
    }

    fn clitic(&mut self, host: Option<&Word>) {
        let Some(host) = host else { return };
        let pronoun = host.is("he she it that there here who what i you we they");
        if !pronoun && (self.word == "'s" || (self.word == "'" && host.lower.ends_with('s'))) {
            self.add(Category::Possessive, 0);
        }
        if host.is("let") {
            self.add(Category::NounPhrase(Number::Plural), 0);
        }
        self.auxiliary(if pronoun { 0 } else { 35 });
    }

    fn auxiliary(&mut self, cost: Cost) {
        for (kind, base, form, spellings) in AUXILIARIES {
            if among(self.word, spellings) {
                let (category, tag) = (Category::Auxiliary(kind, form), Tag::Auxiliary(form));
                self.list.push(Reading { category, tag, lemma: base.to_owned(), cost });
            }
        }
        if among(self.word, "can could may might must shall should will would") {
            self.add(Category::Auxiliary(Auxiliary::Modal, Form::Modal), cost);
        }
    }

    /// Adds the readings as a function word, and says whether there were any.
    fn function_word(&mut self) -> bool {
        let word = self.word;
        self.auxiliary(0);
        for (category, cost, list) in FUNCTION_WORDS {
            if among(word, list) {
                self.add(category, cost);
            }
        }
        let preposition = PREPOSITIONS.contains(word);
        let readings = [
            (preposition, Category::Preposition, 0),
            (preposition, Category::Adverb, if PARTICLES.contains(word) { 15 } else { 45 }),
            (
                SUBORDINATORS.contains(word),
                Category::Subordinator,
                if preposition { 10 } else { 0 },
            ),
            (ADVERBS.contains(word), Category::Adverb, if word == "very" { 40 } else { 0 }),
            (DEGREE_ADVERBS.contains(word) || word == "not", Category::Degree, 5),
            (word.split('-').all(is_number_word), Category::Numeral, 0),
            (word == "yet", Category::Conjunction(Conjunction::But), 20),
            (among(word, "so than"), Category::Subordinator, 20),
            (word == "aged", Category::Preposition, 0),
            (word == "why", Category::Adverb, 40),
            (word == "being", Category::Noun(Number::Singular), 15),
            (among(word, "no yes oh okay yeah"), Category::Adverb, 35),
            (among(word, "only alone well away here earlier later still"), Category::Adjective, 15),
            (
                among(word, "home today tomorrow yesterday tonight while"),
                Category::Noun(Number::Singular),
                5,
            ),
        ];
        for (applies, category, cost) in readings {
            if applies {
                self.add(category, cost);
            }
        }
        !self.list.is_empty() && !among(word, "aged far pretty")
    }

    fn content_word(&mut self, extra: Cost) {
        let word = self.word;
        let last = word.rsplit('-').next().unwrap_or(word);
        let stem = singular(last);
        let stem = stem.as_deref().unwrap_or(last);
        let noun = is_known_noun(stem) || is_known_noun(&singular_noun(last));
        let adjective = is_adjective(last);
        let mut inflected = false;
        let mut verb = false;
        for (lemma, form) in verb_readings(word) {
            let base = lemma.rsplit('-').next().unwrap_or(&lemma);
            let known = is_known_verb(base);
            let marked = base != last && form != Form::Third;
            let cost = match (known, marked) {
                (true, _) if noun || adjective => 10,
                (true, _) => 0,
                (false, true) if noun => 60,
                (false, true) => 5,
                (false, false) if noun || adjective => 60,
                (false, false) => 35,
            };
            // Of the two tenses of "cut", the past needs no agreement and so is the safer guess.
            let cost = cost
                + extra
                + when(form == Form::Present, 1)
                + if word.contains('-') { 20 } else { 0 };
            self.list.push(Reading {
                category: Category::Verb(form),
                tag: Tag::Verb(form),
                lemma,
                cost,
            });
            if matches!(form, Form::Participle | Form::Gerund) && marked {
                self.add(Category::Adjective, if word.contains('-') { 0 } else { 30 } + extra);
            }
            inflected |= marked && form != Form::Gerund;
            verb |= known;
        }
        let adverb = self.ends("ly") && !noun && !verb && !adjective;
        let derived =
            self.ends("al ous ful ive able ible ic less ish ary ant ent ian ese est y ar");
        if adjective || (word.contains('-') && !is_plural(last)) {
            self.add(Category::Adjective, extra);
        } else if !noun && !verb && !adverb && !inflected && !is_plural(last) {
            self.add(Category::Adjective, if derived { 3 } else { 25 });
        } else if adverb {
            self.add(Category::Adjective, 30);
        }
        if adverb || FLAT_ADVERBS.contains(word) {
            self.add(Category::Adverb, if adverb { 0 } else { 10 });
            if !among(word, "first last next") {
                self.add(Category::Degree, when(!among(word, "extremely highly really truly"), 10));
            }
        }
        let cost = match () {
            // "The cook sleeps" is far more often a clause than a compound.
            () if noun
                && stem != last
                && (INTRANSITIVE.contains(stem) || OBJECT_OPTIONAL.contains(stem)) =>
            {
                10
            }
            () if noun => 0,
            () if inflected || adverb => 70,
            () if verb || adjective || extra > 0 || self.ends("ing") => 30,
            () => 5,
        };
        let number = match () {
            () if among(last, INVARIANT_PLURALS) => Number::Either,
            () if is_plural(last) => Number::Plural,
            () => Number::Singular,
        };
        self.add(Category::Noun(number), cost + extra);
    }

    /// Adds the reading as a name. Only at the start does a capital say little.
    fn capitalised(&mut self, initial: bool, closed: bool) {
        let word = self.word;
        let given = is_given_name(word) && !NOUNS.contains(word);
        let cost = match () {
            () if !initial || given => 0,
            () if closed && !among(word, "will may a") => return,
            () if VERBS.contains(word) => 45,
            () if closed || is_common_word(word) || is_plural(word) && !word.ends_with('s') => 20,
            () if self.ends("ing")
                && verb_readings(word).iter().any(|(base, _)| is_known_verb(base)) =>
            {
                45
            }
            () if self.ends("ly ing ed ers ors ees ants ents ists ians ions ments ures ages")
                && !MALE.contains(word.trim_end_matches('s')) =>
            {
                20
            }
            () => 0,
        };
        if !initial {
            for reading in &mut self.list {
                let modifier = reading.category == Category::Adjective;
                reading.cost += if closed || modifier { 20 } else { 60 };
            }
        }
        self.tagged(Category::Noun(Number::Singular), Tag::Name, cost);
        if is_plural(word) {
            self.tagged(Category::Noun(Number::Plural), Tag::Plural, cost + 8);
        }
    }
}

/// Whether the word is a known adjective, or its negation, comparative or superlative.
fn is_adjective(word: &str) -> bool {
    let is_negation =
        |prefix| word.strip_prefix(prefix).is_some_and(|rest| ADJECTIVES.contains(rest));
    ADJECTIVES.contains(word)
        || (["un", "non"].into_iter().any(is_negation) && !is_known_verb(word))
        || (positive_degree(word).is_some() && !is_known_noun(word) && !is_known_verb(word))
}
