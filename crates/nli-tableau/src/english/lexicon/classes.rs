//! Classes of words that logic turns on. Verbs are listed by their base form.

use super::{FEMALE, MALE, NAMES, NOUNS, PEOPLE, VERB_NOUNS, WordSet, among};
use crate::english::tree::Word;

/// Verbs and adjectives that reverse or block inference in what they govern.
pub(in crate::english) static ADVERSATIVE: WordSet = WordSet::new(
    "afraid avoid ban cease deny difficult dislike doubt escape exclude fail fear forbid forget
     free hard hate illegal impossible lack neglect omit oppose prevent prohibit quit refuse regret
     reject stop surprise unable unlikely unwilling wrong",
);

/// Those of them that surely reverse it: whoever refuses to move refuses to dance.
pub(in crate::english) static DOWNWARD_VERBS: WordSet =
    WordSet::new("avoid ban deny doubt fail forbid lack neglect prohibit refuse unable");

/// Verbs of moving, which may have an object or a phrase that tells the way.
pub(in crate::english) static MOTIONS: WordSet = WordSet::new(
    "climb crawl cross cycle dive drive drop float flow fly hang hide hop jump leap move pass
     ride roll run sail shelter skip slide step swim trip walk",
);

/// Verbs whose object need not exist.
pub(in crate::english) static INTENSIONAL: WordSet = WordSet::new(
    "accept allow await demand draw expect imagine invent like need offer owe permit plan prefer
     promise request require resemble seek want",
);

/// Verbs whose object or topic may exist only in a picture, a thought or a plan.
pub(in crate::english) static REPRESENTING: WordSet = WordSet::new(
    "anticipate believe depict describe dream envisage fear hope order paint picture postpone
     predict propose sketch talk think worry",
);

/// Verbs whose passive states a rule, which a phrase after it may limit.
pub(in crate::english) static PERMISSION_VERBS: WordSet =
    WordSet::new("accept allow ban cover forbid permit prohibit recommend require tolerate");

/// Modifiers after which an animal is an image of one: a rubber duck.
pub(in crate::english) static IMITATIONS: WordSet = WordSet::new(
    "bronze cardboard china chocolate clay glass paper plastic plush robot rocking rubber stone
     wooden",
);

/// Compounds that are not what their last word says.
pub(in crate::english) const EXOCENTRIC: [&str; 5] =
    ["guinea pig", "hot dog", "prairie dog", "sea horse", "sea lion"];

/// Verbs whose bare plural object is a whole kind: whoever likes poodles need not like dogs.
pub(in crate::english) static ATTITUDES: WordSet =
    WordSet::new("accept admire adore enjoy know like love prefer respect trust understand");

/// Verbs and adjectives that presuppose their clause.
pub(in crate::english) static FACTIVE: WordSet =
    WordSet::new("aware discover forget know learn notice realise realize remember reveal");

/// Verbs that assert their infinitive or participle.
pub(in crate::english) static IMPLICATIVE: WordSet = WordSet::new(
    "begin continue force get go happen hear help keep make manage see start use watch",
);

/// Verbs whose infinitive is what they ask or say of their object.
pub(in crate::english) static OBJECT_CONTROL: WordSet = WordSet::new(
    "advise allow ask believe cause consider convince enable encourage expect find forbid force get
     help instruct invite like need order permit persuade prefer remind require teach tell urge want
     warn",
);

/// Verbs of acts that are over once they are done, so that their past meets a rule in the present.
pub(in crate::english) static TELIC: WordSet = WordSet::new(
    "accept apply approve arrive attend book break buy cancel commit complete damage depart die
     enrol enroll exceed expire fail file finish graduate join leave lose miss order pass pay
     place purchase reach receive register reject renew request resign retire return score sign
     spend submit violate win",
);

/// Verbs whose first object may also come second, after *to*.
pub(in crate::english) static DATIVE_VERBS: WordSet =
    WordSet::new("award give grant hand lend offer owe pass pay sell send show teach tell");

/// Verbs of making, whose passive says the same in the present and in the past.
pub(in crate::english) static RESULTATIVE: WordSet =
    WordSet::new("author build compose design direct found influence inspire invent paint write");

/// Verbs that tell what a rule brings about or demands.
pub(in crate::english) static CONSEQUENCES: WordSet = WordSet::new(
    "accrue become belong cost count deserve earn expire fail forfeit gain get have incur lose need
     obtain owe pass pay qualify receive remain require risk succeed win",
);

/// Nouns that give only sex or age. With *a* they tell of one person, and seldom state a rule.
pub(in crate::english) static BASIC_PERSON_NOUNS: WordSet =
    WordSet::new("baby boy child fellow gentleman girl guy kid lady man stranger toddler woman");

/// Nouns for what someone is on one occasion, or to one person.
pub(in crate::english) static STAGE_LEVEL_NOUNS: WordSet = WordSet::new(
    "acquaintance applicant attendee bystander caller candidate classmate client colleague
     contestant customer friend guest neighbor neighbour participant passenger patient relative
     resident spectator student suspect tenant tourist victim visitor witness",
);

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

/// Adjectives and participles for how something is at the moment.
pub(in crate::english) static STAGE_LEVEL_STATES: WordSet = WordSet::new(
    "absent angry asleep attached awake busy chained covered displayed dressed drunk filled happy
     hungry hurt ill injured late located lost missing parked placed present queued ready sad
     seated shown sick stranded stuck surrounded thirsty tied tired trapped",
);

/// Verbs and adjectives that are said of people, and not of firms or machines.
pub(in crate::english) static PERSONAL: WordSet = WordSet::new(
    "admire afraid angry apologise apologize ashamed awake brave cheat cook cry dance drink drive
     eat enjoy exercise forget friendly generous graduate happy hate honest hope hungry jealous
     joke kind laugh lazy lie listen live love married marry meditate polite pray proud read regret
     remember resign retire rude sad shy sing sleep smile smoke sneeze speak study swim talk teach
     tired travel volunteer vote walk wear wish worry write",
);

/// Verbs that, without an object, tell what a thing is disposed to do.
pub(in crate::english) static CHANGES_OF_STATE: WordSet = WordSet::new(
    "bend boil break burn close collapse crack crash dissolve evaporate expand explode fade freeze
     glow ignite lock melt open overheat rust shatter shrink start stop unlock",
);

/// Verbs of acts that take a moment, so that they fall in one order.
pub(in crate::english) static PUNCTUAL: WordSet = WordSet::new(
    "arrive begin buy call close depart die end enter finish hire land leave open pay quit resign
     retire return sell sign start stop win",
);

/// Verbs that hold in a region if they hold in a part of it.
pub(in crate::english) static LOCATIVES: WordSet = WordSet::new(
    "base be bear born build die happen hold lie live locate make occur reside situate stand stay
     study work",
);

/// Adjectives of which each thing that they fit has either the word or its negation.
pub(in crate::english) static COMPLEMENTARIES: WordSet = WordSet::new(
    "able acceptable active available aware compatible complete compliant correct dependent
     eligible employed legal possible valid visible",
);

/// Relations that hold both ways, with a comma after each.
pub(in crate::english) const SYMMETRIC: &str = "is married to,was married to,is engaged to,is related to,\
    is next to,is near,is adjacent to,is equal to,is identical to,is similar to,is different from,\
    is parallel to,is a sibling of,is a cousin of,is a colleague of,is a classmate of,\
    is a neighbour of,is a neighbor of,is the spouse of,borders";

/// Strict orders, each with its converse.
pub(in crate::english) const CONVERSES: [[&str; 2]; 8] = [
    ["is above", "is below"],
    ["is before", "is after"],
    ["is in front of", "is behind"],
    ["is north of", "is south of"],
    ["is east of", "is west of"],
    ["is to the left of", "is to the right of"],
    ["is left of", "is right of"],
    ["is an ancestor of", "is a descendant of"],
];

/// Verbs that tell of one exchange, from the giver's side and from the taker's.
pub(in crate::english) const EXCHANGES: [[&str; 2]; 3] =
    [["sell", "buy"], ["lend", "borrow"], ["give", "receive"]];

/// Whether a verb may mean something else with this preposition, as *look* does in *look after*.
pub(in crate::english) fn is_prepositional_verb(verb: &str, preposition: &str) -> bool {
    let verbs = match preposition {
        "across" => "come run",
        "after" => "look take",
        "by" => "come stand swear",
        "for" => "account allow call fall go look pass run stand take",
        "into" => "break look run turn",
        "on" => "bank call count dawn pick touch",
        "to" => "amount see stick",
        "with" => "deal",
        _ => return false,
    };
    among(verb, verbs)
}

/// Whether a word tells how someone feels about a fact.
pub(in crate::english) fn is_emotive(word: &Word) -> bool {
    EMOTIVE.contains(&word.lower) || EMOTIVE.contains(&word.lemma)
}

/// Superordinate words, in tiers from the widest down.
const SUPERORDINATES: [&str; 4] = [
    "entity item object thing",
    "being creature go human individual move organism person substance travel",
    "animal appliance beverage building clothing container device document drink equipment food furniture
     instrument liquid machine material number plant shape sport tool vehicle weapon",
    "adult bird child dog fish flower fruit insect kid mammal meat metal parent polygon relative reptile
     sibling tree vegetable",
];

/// Words for a high degree or a marked manner of what a plainer word says.
static INTENSE: WordSet = WordSet::new(
    "adore ancient awful boiling brilliant delight delighted despise destroy devastate devastated
     devour dreadful ecstatic enormous essential excellent exhaust exhausted fantastic feast
     filthy flee freezing furious gigantic gorgeous hilarious horrible hot huge immense
     impossible loathe march massive miserable murder nap outstanding perfect plummet scream
     slaughter soak soaked soar sob spotless sprint starving superb terrible terrified terrify
     thrill thrilled tiny vast wonderful",
);

/// How narrow a word is, roughly: a superordinate least, and an intense word most.
pub(in crate::english) fn specificity(word: &str) -> usize {
    let ordinary = SUPERORDINATES.len() + usize::from(INTENSE.contains(word));
    SUPERORDINATES.iter().position(|tier| among(word, tier)).unwrap_or(ordinary)
}

/// Verbs whose subject is someone: a person, or a body that acts as one.
pub(in crate::english) static AGENTIVE: WordSet = WordSet::new(
    "agree apply argue attend believe buy complain decide earn know learn like own pay prefer sign
     think understand want",
);

/// Nouns for those whom rules are written about.
pub(in crate::english) static RULE_SUBJECTS: WordSet = WordSet::new(
    "applicant borrower buyer candidate citizen client contractor customer driver employee guest
     individual manager member participant passenger patient person resident seller student
     subscriber taxpayer tenant user visitor voter worker",
);

/// Verbs of activities, of which any part is a whole: whoever was running ran.
pub(in crate::english) static ACTIVITIES: WordSet = WordSet::new(
    "bark cry dance drive jog laugh play rain run shout sing sleep smile snore snow speak swim talk
     travel wait walk work",
);

/// Verbs for how a system or an office treats each case that comes before it.
pub(in crate::english) static SANCTIONS: WordSet = WordSet::new(
    "ban block charge delete exclude expel fine flag ignore penalise penalize punish refuse reject
     suspend",
);

/// Verbs that nobody can be told to do, so that their *may not* is a guess and no ban.
pub(in crate::english) static INVOLUNTARY: WordSet = WordSet::new(
    "agree appear arrive believe come exist feel happen hear know last like look love matter mean
     need notice rain realise realize recover remember see seem snow succeed survive understand want
     win",
);

/// Verbs that mean the same without their object.
pub(in crate::english) static IMPLICIT_OBJECT: WordSet =
    WordSet::new("bake cook draw drink eat hunt knit paint read sew sing study teach write");

/// Verbs that give their subject's one measure.
pub(in crate::english) static MEASURE_VERBS: WordSet =
    WordSet::new("bear cost die earn found last measure weigh");

/// What holds of a kind or of some of it, and not of each member.
pub(in crate::english) static KIND_PREDICATES: WordSet = WordSet::new(
    "abound abundant available common endangered everywhere evolve exist extinct missing numerous
     outnumber plentiful present rare scarce vary widespread",
);

/// Adverbs and modals by which a speaker holds back.
pub(in crate::english) static HEDGES: WordSet = WordSet::new(
    "allegedly almost apparently arguably basically conceivably effectively essentially falsely
     figuratively hopefully ideally likely maybe mentally metaphorically might mistakenly nearly
     nominally ostensibly otherwise partially partly perhaps possibly potentially practically
     presumably probably purportedly reportedly seemingly supposedly symbolically theoretically
     virtually wrongly",
);

/// Adverbs in *-ly* that leave the adjective after them true. Any other may only say in what
/// respect it holds, as *financially* does.
pub(in crate::english) static INTENSIFIERS: WordSet = WordSet::new(
    "absolutely actually amazingly awfully badly brightly certainly clearly completely constantly
     currently dangerously deeply definitely entirely especially exceptionally extremely fairly
     finally freshly fully genuinely greatly heavily highly hugely immediately immensely
     incredibly mildly newly obviously particularly perfectly permanently really reasonably
     remarkably seriously severely slightly strictly strongly suddenly surprisingly terribly
     thoroughly totally truly unusually utterly visibly wholly widely",
);

/// Nouns whose phrase moves what is said out of the real world, as *in a dream* does.
pub(in crate::english) static UNREAL_SETTINGS: WordSet = WordSet::new(
    "case dream dreams event fantasy fiction film imagination legend mind movie myth novel
     opinion principle story theory view",
);

/// Nouns for what shows or tells of things, which are then *in* it without being where it is.
pub(in crate::english) static DEPICTIONS: WordSet = WordSet::new(
    "article book diary drawing email file film letter list map message movie newspaper novel
     painting photo photograph picture report story video",
);

/// Nouns whose phrase sets a condition, as *on request* does.
pub(in crate::english) static PROVISOS: WordSet = WordSet::new(
    "accident agreement appointment approval arrival authorization completion consent crisis demand
     emergency failure fire notice payment permission receipt request",
);

/// Modifiers after which the noun need not hold.
pub(in crate::english) static PRIVATIVE: WordSet = WordSet::new(
    "accused acting alleged apparent apprentice artificial aspiring assistant attempted bogus
     budding counterfeit deputy erstwhile ex expected fake false fictional fictitious forged
     former formerly future half honorary imaginary imitation intended likely mock model non
     nonexistent one-time ostensible phoney phony planned possible potential presumed presumptive
     pretend probable projected proposed prospective pseudo purported putative replica reputed
     retired rumored rumoured self-proclaimed self-styled sham simulated so-called stuffed
     supposed suspected teddy toy trainee vice virtual wannabe would-be",
);

/// Adjectives that are measured against the noun's own kind.
pub(in crate::english) static SIZES: WordSet =
    WordSet::new("big enormous fast giant heavy huge large light little slow small tiny");

/// Adjectives that say how the noun holds, and nothing without it.
pub(in crate::english) static SUBSECTIVE: WordSet = WordSet::new(
    "absolute average bad brilliant chief civil close competent complete criminal current
     excellent experienced expert fine frequent good great hard junior main major mere minor new
     other own perfect poor real regular same senior skilful skilled skillful successful talented
     terrible total true typical utter",
);

pub(in crate::english) static ANIMALS: WordSet = WordSet::new(
    "animal ant bear bee bird bull camel cat chicken cow crow deer dog dolphin donkey duck eagle
     elephant fish fox frog goat goose hamster hen horse kitten lamb lion monkey mouse owl panda parrot
     penguin pet pig pony poodle puppy rabbit rat shark sheep snake spider squirrel tiger turtle whale
     wolf zebra",
);

/// Words for a people, its members and its language.
pub(in crate::english) static DEMONYMS: WordSet = WordSet::new(
    "african american arabic asian australian austrian belgian brazilian british canadian chilean
     chinese czech danish dutch egyptian english european finnish french german greek hungarian indian
     irish italian japanese korean mexican norwegian polish portuguese russian scandinavian scottish
     spanish swedish swiss thai turkish ukrainian vietnamese welsh",
);

/// Adjectives that mean what their noun does: whoever is human is a human.
pub(in crate::english) static NOUN_ADJECTIVES: WordSet = WordSet::new(
    "adult criminal female human liquid male mortal professional solid vegan vegetarian",
);

/// Verbs whose opposite may follow them, so that both have been done.
pub(in crate::english) static REVERSIBLE: WordSet = WordSet::new(
    "appear close connect decrease fall increase load lock open pack plug rise sit stand tie",
);

/// Verbs of speaking out, whose bare plural subject is a source and not a kind.
pub(in crate::english) static REPORTS: WordSet = WordSet::new(
    "accuse agree allege argue blame claim complain criticise criticize demand estimate insist
     predict protest report say suggest suspect urge warn",
);

/// Verbs for what many things do to one place between them.
pub(in crate::english) static COVERING: WordSet = WordSet::new(
    "block border cover crowd decorate dot fill flank flood guard line litter occupy patrol
     protect surround",
);

/// Adjectives that, before a noun for a role, may tell how it is played.
pub(in crate::english) static MANNERS: WordSet = WordSet::new(
    "beautiful careful careless clever clumsy dangerous effective efficient elegant foreign
     graceful loyal powerful private professional quick reckless reliable safe strict strong weak",
);

/// Adjectives, besides sizes, whose standard is set by the noun that they modify.
pub(in crate::english) static GRADABLE: WordSet = WordSet::new(
    "cheap deep expensive famous fat high influential long low narrow old popular rich short tall
     thin wealthy wide young",
);

/// Verbs for what is done to a thing only once.
pub(in crate::english) static CREATIONS: WordSet =
    WordSet::new("build compose discover establish invent write");

/// Verbs for how one trial or one decision comes out.
pub(in crate::english) static OUTCOMES: WordSet =
    WordSet::new("accept approve deny fail lose pass refuse reject succeed win");

/// Nouns for kinds whose parts belong to their definition.
pub(in crate::english) static NATURAL_KINDS: WordSet = WordSet::new(
    "amphibian arachnid cube hexagon insect mammal octagon parallelogram pentagon polygon
     quadrilateral rectangle reptile rhombus square triangle vertebrate",
);

/// Nouns for what someone must hold in order to be let do something.
pub(in crate::english) static CREDENTIALS: WordSet = WordSet::new(
    "account approval authorisation authorization badge booking card certificate clearance
     consent degree diploma id insurance invitation key licence license membership pass passport
     password permission permit prescription receipt referral reservation subscription ticket
     token visa warrant",
);

/// Words for feelings about a fact. They presuppose it, and may be about any detail of it.
static EMOTIVE: WordSet = WordSet::new(
    "amazed angry annoyed ashamed delighted disappointed glad grateful happy pleased proud regret
     relieved sad shocked sorry surprised upset",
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

/// Pairs of words that never hold together, with a comma after each pair.
const OPPOSITES: &str = include_str!("opposites.txt");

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

/// Whether a word is listed as a given name of one sex, or as a noun for someone of one sex.
pub(in crate::english) fn is_given_name(word: &str) -> bool {
    MALE.contains(word) || FEMALE.contains(word)
}

/// Whether a word is listed as someone's name, or as a noun for someone of one sex.
pub(in crate::english) fn is_personal_name(word: &str) -> bool {
    is_given_name(word) || NAMES.contains(word)
}

pub(in crate::english) fn is_animate(noun: &str) -> bool {
    is_person(noun) || ANIMALS.contains(noun)
}

pub(in crate::english) fn are_opposites(first: &str, second: &str) -> bool {
    static PAIRS: std::sync::LazyLock<rustc_hash::FxHashSet<(&str, &str)>> =
        std::sync::LazyLock::new(|| {
            OPPOSITES.split(',').filter_map(|pair| pair.trim().split_once(' ')).collect()
        });
    let is_negation = |negative: &str, word: &str| {
        word.len() > 3
            && !among(
                word,
                "cense close different famous flammable form formed habitable part port press prove valuable",
            )
            && negative
                .strip_suffix(word)
                .is_some_and(|prefix| among(prefix, "un in im il ir dis non non-"))
    };
    [(first, second), (second, first)]
        .iter()
        .any(|&(one, other)| PAIRS.contains(&(one, other)) || is_negation(one, other))
}
