//! Classes of adjectives and adverbs that logic turns on.

use super::WordSet;

/// Adjectives of which each thing that they fit has either the word or its negation.
pub(in crate::english) static COMPLEMENTARIES: WordSet = WordSet::new(
    "able acceptable active available aware compatible complete compliant correct dependent
     eligible employed legal possible valid visible",
);

/// Adjectives, besides sizes, whose standard is set by the noun that they modify.
pub(in crate::english) static GRADABLE: WordSet = WordSet::new(
    "cheap deep expensive famous fat high influential long low narrow old popular rich short tall
     thin wealthy wide young",
);

/// Adverbs and modals by which a speaker holds back.
pub(in crate::english) static HEDGES: WordSet = WordSet::new(
    "allegedly almost apparently arguably basically conceivably conditionally effectively
     essentially falsely figuratively hopefully ideally incompletely incorrectly likely maybe
     mentally metaphorically might mistakenly nearly nominally ostensibly otherwise partially
     partly perhaps possibly potentially practically presumably probably provisionally
     purportedly reportedly seemingly supposedly symbolically tentatively theoretically virtually
     wrongly",
);

/// Modifiers after which an animal is an image of one: a rubber duck.
pub(in crate::english) static IMITATIONS: WordSet = WordSet::new(
    "bronze cardboard china chocolate clay glass paper plastic plush robot rocking rubber stone
     wooden",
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

/// Adjectives that, before a noun for a role, may tell how it is played.
pub(in crate::english) static MANNERS: WordSet = WordSet::new(
    "beautiful careful careless clever clumsy dangerous effective efficient elegant foreign
     graceful loyal powerful private professional quick reckless reliable safe strict strong weak",
);

/// Adjectives that mean what their noun does: whoever is human is a human.
pub(in crate::english) static NOUN_ADJECTIVES: WordSet = WordSet::new(
    "adult criminal female human liquid male mortal professional solid vegan vegetarian",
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

/// Adjectives and participles for how something is at the moment.
pub(in crate::english) static STAGE_LEVEL_STATES: WordSet = WordSet::new(
    "absent angry asleep attached awake busy chained covered displayed dressed drunk filled happy
     hungry hurt ill injured late located lost missing parked placed present queued ready sad
     seated shown sick stranded stuck surrounded thirsty tied tired trapped",
);

/// Adjectives that say how the noun holds, and nothing without it.
pub(in crate::english) static SUBSECTIVE: WordSet = WordSet::new(
    "absolute average bad brilliant chief civil close competent complete criminal current
     excellent experienced expert fine frequent good great hard junior main major mere minor new
     other own perfect poor real regular same senior skilful skilled skillful successful talented
     terrible total true typical utter",
);
