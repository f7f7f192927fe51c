//! Classes of nouns and names that logic turns on. Nouns are listed by their singular.

use super::{FEMALE, MALE, NAMES, NOUNS, PEOPLE, VERB_NOUNS, WordSet, among};

pub(in crate::english) static ANIMALS: WordSet = WordSet::new(
    "animal ant bear bee bird bull camel cat chicken cow crow deer dog dolphin donkey duck eagle
     elephant fish fox frog goat goose hamster hen horse kitten lamb lion monkey mouse owl panda parrot
     penguin pet pig pony poodle puppy rabbit rat shark sheep snake spider squirrel tiger turtle whale
     wolf zebra",
);

/// Nouns that give only sex or age. With *a* they tell of one person, and seldom state a rule.
pub(in crate::english) static BASIC_PERSON_NOUNS: WordSet =
    WordSet::new("baby boy child fellow gentleman girl guy kid lady man stranger toddler woman");

/// Nouns for the classes of a taxonomy, which a definition ends in.
pub(in crate::english) static CATEGORIES: WordSet = WordSet::new(
    "activity agreement amphibian animal appliance arachnid asset being beverage bird building
     canine carnivore cat category color colour compound computer container contract creature
     crime device disease document dog drink drug element employee entity event expense feline
     file fish flower food form fruit function furniture game gas herbivore human individual
     insect institution instrument integer invertebrate item kind language liquid machine mammal
     material metal mineral number object offence offense omnivore organisation organism
     organization parallelogram person pet place planet plant polygon predator primate process
     product professional program quadrilateral rectangle reptile rhombus rodent shape someone
     something sort species sport structure substance system thing tool tree type vegetable
     vehicle vertebrate vessel weapon worker",
);

/// Nouns for what someone must hold in order to be let do something.
pub(in crate::english) static CREDENTIALS: WordSet = WordSet::new(
    "account approval authorisation authorization badge booking card certificate clearance
     consent degree diploma id insurance invitation key licence license membership pass passport
     password permission permit prescription receipt referral reservation subscription ticket
     token visa warrant",
);

/// Words for a people, its members and its language.
pub(in crate::english) static DEMONYMS: WordSet = WordSet::new(
    "african american arabic asian australian austrian belgian brazilian british canadian chilean
     chinese czech danish dutch egyptian english european finnish french german greek hungarian indian
     irish italian japanese korean mexican norwegian polish portuguese russian scandinavian scottish
     spanish swedish swiss thai turkish ukrainian vietnamese welsh",
);

/// Nouns for what shows or tells of things, which are then *in* it without being where it is.
pub(in crate::english) static DEPICTIONS: WordSet = WordSet::new(
    "article book diary drawing email file film letter list map message movie newspaper novel
     painting photo photograph picture report story video",
);

/// Compounds that are not what their last word says.
pub(in crate::english) const EXOCENTRIC: [&str; 5] =
    ["guinea pig", "hot dog", "prairie dog", "sea horse", "sea lion"];

/// Nouns whose phrase says how far a claim holds: *in part*, *in effect*, *by all accounts*.
pub(in crate::english) static HEDGING_NOUNS: WordSet =
    WordSet::new("accounts effect essence likelihood part probability");

/// Nouns for kinds whose parts belong to their definition.
pub(in crate::english) static NATURAL_KINDS: WordSet = WordSet::new(
    "amphibian arachnid cube hexagon insect mammal octagon parallelogram pentagon polygon
     quadrilateral rectangle reptile rhombus square triangle vertebrate",
);

/// Names that are seldom a person's.
pub(in crate::english) static PLACES: WordSet = WordSet::new(
    "africa alaska america amsterdam argentina asia athens australia austria beijing belgium berlin
     boston brazil britain cairo california canada chicago chile china delhi denmark dublin earth
     egypt england europe finland florida france germany greece india ireland israel italy japan
     kenya korea lisbon london madrid manhattan mars mexico moscow nigeria norway oslo paris peru
     poland portugal rome russia scotland seattle spain sweden switzerland sydney texas tokyo
     toronto turkey vienna vietnam wales york",
);

/// Nouns whose phrase sets a condition, as *on request* does.
pub(in crate::english) static PROVISOS: WordSet = WordSet::new(
    "accident agreement appointment approval arrival authorization completion consent crisis demand
     emergency failure fire notice payment permission receipt request",
);

/// Nouns for those whom rules are written about.
pub(in crate::english) static RULE_SUBJECTS: WordSet = WordSet::new(
    "applicant borrower buyer candidate citizen client contractor customer driver employee guest
     individual manager member participant passenger patient person resident seller student
     subscriber taxpayer tenant user visitor voter worker",
);

/// Nouns for what someone is on one occasion, or to one person.
pub(in crate::english) static STAGE_LEVEL_NOUNS: WordSet = WordSet::new(
    "acquaintance applicant attendee bystander caller candidate classmate client colleague
     contestant customer friend guest neighbor neighbour participant passenger patient relative
     resident spectator student suspect tenant tourist victim visitor witness",
);

/// Nouns whose phrase moves what is said out of the real world, as *in a dream* does.
pub(in crate::english) static UNREAL_SETTINGS: WordSet = WordSet::new(
    "case dream dreams event fantasy fiction film imagination legend mind movie myth novel
     opinion principle story theory view",
);

pub(in crate::english) fn is_animate(noun: &str) -> bool {
    is_person(noun) || ANIMALS.contains(noun)
}

/// Whether a word is listed as a given name of one sex, or as a noun for someone of one sex.
pub(in crate::english) fn is_given_name(word: &str) -> bool {
    MALE.contains(word) || FEMALE.contains(word)
}

/// Whether a singular noun is for a person.
pub(in crate::english) fn is_person(noun: &str) -> bool {
    let has_ending = || {
        ["ist", "ian", "man", "person", "worker", "holder", "owner"]
            .iter()
            .any(|end| noun.len() > end.len() + 2 && noun.ends_with(end))
    };
    // A bill and a mark are not Bill and Mark.
    PEOPLE.contains(noun)
        || (is_given_name(noun) && !VERB_NOUNS.contains(noun))
        || among(noun, "someone somebody anyone anybody everyone everybody nobody")
        || (has_ending() && !NOUNS.contains(noun))
}

/// Whether a word is listed as someone's name, or as a noun for someone of one sex.
pub(in crate::english) fn is_personal_name(word: &str) -> bool {
    is_given_name(word) || NAMES.contains(word)
}
