//! The words that the rules know. This module has those of the parser, which guesses any other word
//! from its ending and its place. The submodules have the classes of words that logic turns on.

mod modifiers;
mod nouns;
mod predicates;
mod relations;

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

pub(super) use self::modifiers::*;
pub(super) use self::nouns::*;
pub(super) use self::predicates::*;
pub(super) use self::relations::*;

/// Lower-case words, written with white space between them.
pub(super) struct WordSet {
    text: &'static str,
    words: OnceLock<FxHashSet<&'static str>>,
}

impl WordSet {
    pub(super) const fn new(text: &'static str) -> Self {
        Self { text, words: OnceLock::new() }
    }

    pub(super) fn contains(&self, word: &str) -> bool {
        self.words.get_or_init(|| self.text.split_whitespace().collect()).contains(word)
    }
}

/// Whether `word` is in a short list of words with white space between them.
pub(super) fn among(word: &str, list: &str) -> bool {
    list.as_bytes().split(u8::is_ascii_whitespace).any(|listed| listed == word.as_bytes())
}

/// Base form, past and past participle, with a comma after each verb.
pub(super) const IRREGULAR_VERBS: &str = include_str!("irregular-verbs.txt");
/// Verbs that are seldom nouns.
pub(super) static VERBS: WordSet = WordSet::new(include_str!("verbs.txt"));
/// Words that are common both as verbs and as nouns.
pub(super) static VERB_NOUNS: WordSet = WordSet::new(include_str!("verb-nouns.txt"));
/// Nouns that are seldom verbs.
pub(super) static NOUNS: WordSet = WordSet::new(include_str!("nouns.txt"));
pub(super) static ADJECTIVES: WordSet = WordSet::new(include_str!("adjectives.txt"));

/// Adverbs that do not end in *-ly*.
pub(super) static ADVERBS: WordSet = WordSet::new(
    "abroad afterwards again ago ahead almost alone aloud already also altogether always anymore
     anyway anywhere apart aside away back backwards besides downstairs downtown earlier else
     enough even ever everywhere forever forth forward furthermore hence here home however indeed
     indoors instead just later maybe meanwhile moreover nearby never nevertheless nonetheless not
     now nowadays nowhere often once only otherwise outdoors overnight overseas perhaps please
     quite rather seldom so somehow sometimes somewhat somewhere soon still then there therefore
     thus today together tomorrow tonight too twice upstairs very well yesterday yet",
);

/// Adjectives that also serve as adverbs.
pub(super) static FLAT_ADVERBS: WordSet = WordSet::new(
    "best better close daily deep early far fast first further hard high last late long longer loud
     low monthly next online pretty right straight weekly wrong faster harder",
);

/// Adverbs that modify adjectives, numbers and other adverbs.
pub(super) static DEGREE_ADVERBS: WordSet = WordSet::new(
    "about almost around as even far how just least less more most much only over pretty quite
     rather so somewhat too very well",
);

pub(super) static PREPOSITIONS: WordSet = WordSet::new(
    "aboard about above across after against along alongside amid among amongst around as at atop
     before behind below beneath beside besides between beyond by despite down during except for
     from in including inside into like near of off on onto out outside over past per since than
     through throughout till to toward towards under underneath unlike until up upon versus via
     with within without",
);

/// Prepositions that may stand without an object, as in *gave up*.
pub(super) static PARTICLES: WordSet = WordSet::new(
    "about above across along around before behind below by down in inside off on out outside over
     through up",
);

pub(super) static SUBORDINATORS: WordSet = WordSet::new(
    "after although as because before if once since though till unless until when whenever where
     whereas wherever while whilst",
);

/// Verbs that take a clause, with or without *that*.
pub(super) static CLAUSE_VERBS: WordSet = WordSet::new(
    "admit agree announce argue assume believe bet claim conclude confirm decide declare deny
     discover doubt dream ensure expect explain fear feel figure find forget guess hear hope
     imagine indicate insist know learn mean note notice predict pretend promise prove realise
     realize reckon regret remember report reveal say seem show state suggest suppose suspect swear
     tell think understand warn wish",
);

/// Verbs after which *if* means *whether*.
pub(super) static QUESTION_VERBS: WordSet = WordSet::new(
    "ask care check decide determine doubt inquire know matter mind remember see sure wonder",
);

/// Verbs that take no object.
pub(super) static INTRANSITIVE: WordSet = WordSet::new(
    "agree apologise apologize appear arise arrive bark belong bloom blush collapse collide come
     complain consist cough crawl cry depart depend die disagree disappear emerge erupt exist
     expire fall frown go grin happen hesitate laugh lie listen live look nod occur rain remain
     resign retire rise scream sigh sit sleep smile sneeze snore snow stand stare stay succeed talk
     travel vanish wait weep yawn",
);

/// Verbs that are as much at home without an object as with one.
pub(super) static OBJECT_OPTIONAL: WordSet = WordSet::new(
    "act answer begin bite board boil break burn call change cheat cheer clap climb close continue
     cook crash dance decline draw drink drive eat end enter escape exercise fail fight finish fly
     freeze graduate grow help hide hunt improve increase jump land last leave limp lose meet melt
     move object open paint pass pay plan play pray quit read register rest return ride ring run
     sail ship shout sing sink skate ski smoke speak start stop study surf survive swim teach train
     turn vote wake walk wave win work write",
);

/// Verbs that hardly ever go without their object, so that a bare past is likelier a participle.
pub(super) static TRANSITIVE: WordSet = WordSet::new(
    "acquire age approve assign award base bear bring build buy catch create design employ equip
     fund give grant hire hold install intend issue keep list locate make manufacture mark name own
     place produce publish purchase put receive release require sell send ship store submit take
     use",
);

/// Plurals that stand before another noun, as in *a sports car*.
pub(super) static PLURAL_MODIFIERS: WordSet = WordSet::new(
    "accounts arts awards benefits communications complaints customs earnings electronics goods
     operations records resources rights sales savings services sports standards systems weapons",
);

/// Verbs that take two objects, or an object and a name for it.
pub(super) static DITRANSITIVE: WordSet = WordSet::new(
    "appoint ask award bake bring build buy call charge consider cook cost declare deny elect feed
     find get give grant hand leave lend make name offer owe pass pay promise read sell send serve
     show take teach tell title wish write",
);

/// Verbs that take an adjective.
pub(super) static LINKING_VERBS: WordSet = WordSet::new(
    "appear become come consider fall feel find get go grow keep leave look make paint prove remain
     seem smell sound stay taste turn",
);

/// Verbs that take an *-ing* form, or an object and a bare infinitive.
pub(super) static CATENATIVE_VERBS: WordSet = WordSet::new(
    "admit avoid begin consider continue deny enjoy feel finish get go hate hear help involve keep
     let like love make mean mind prefer quit recall regret remember require risk see sit stand
     start stop suggest try watch",
);

/// Nouns that make an adverb of time, as in *every day* and *last week*.
pub(super) static TIME_NOUNS: WordSet = WordSet::new(
    "afternoon autumn day evening friday hour minute monday month morning night saturday season
     spring summer sunday thursday time tuesday wednesday week weekend winter year",
);

pub(super) static MASS_NOUNS: WordSet = WordSet::new(
    "access admission advice air alcohol approval assistance attention beef beer bleach blood bread
     butter care cash cheese clearance clothing coffee compensation consent content credit damage
     data electricity employment energy entry equipment evidence experience feedback food fruit
     fuel fun furniture garbage gas gold grass hair hardware harm help homework hope ice income
     information insurance interest jewelry juice knowledge leave luck luggage mail makeup material
     meat medication milk money music news noise oil overtime oxygen pain pasta patience pay
     permission pork power progress property rain rent research respect rice salt sand sense sleep
     snow soap software soup storage sugar supervision support tax tea time traffic training
     treatment trouble use waste water wine wood work",
);

/// Nouns whose plural is spelled as their singular.
pub(super) const INVARIANT_PLURALS: &str =
    "aircraft data deer fish personnel series sheep species staff";

/// Plurals and their singulars, besides those in *-men*.
pub(super) const IRREGULAR_PLURALS: [(&str, &str); 19] = [
    ("calves", "calf"),
    ("children", "child"),
    ("criteria", "criterion"),
    ("feet", "foot"),
    ("geese", "goose"),
    ("halves", "half"),
    ("knives", "knife"),
    ("leaves", "leaf"),
    ("lives", "life"),
    ("loaves", "loaf"),
    ("mice", "mouse"),
    ("oxen", "ox"),
    ("people", "person"),
    ("phenomena", "phenomenon"),
    ("shelves", "shelf"),
    ("teeth", "tooth"),
    ("thieves", "thief"),
    ("wives", "wife"),
    ("wolves", "wolf"),
];

/// Names and nouns that *he* may stand for and *she* may not.
pub(super) static MALE: WordSet = WordSet::new(include_str!("male.txt"));
/// Names and nouns that *she* may stand for and *he* may not.
pub(super) static FEMALE: WordSet = WordSet::new(include_str!("female.txt"));
/// Surnames, and given names of either sex.
pub(super) static NAMES: WordSet = WordSet::new(include_str!("names.txt"));
/// Nouns for people, besides those in [`MALE`] and [`FEMALE`].
pub(super) static PEOPLE: WordSet = WordSet::new(include_str!("people.txt"));

/// The months, in order.
pub(super) const MONTHS: &str =
    "january february march april may june july august september october november december";
