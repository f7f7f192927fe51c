//! The English that every graph understands. A graph's own words take precedence.

use crate::graph::Comparison;

/// Words that deny what follows them. `'t` is the end of `isn't` and its like.
pub(super) const NEGATIONS: &str = "no, not, 't, cannot, never, none, non, neither, nor, without, \
    lack, lacks, lacked, lacking, except, excluding, besides, other than, apart from, aside from, \
    rather than, instead of";

pub(super) const ALTERNATIVES: &str = "or, and/or";

/// Words that start a further demand, and so end the scope of a negation.
pub(super) const CONJUNCTIONS: &str = "and, but, yet, though, although, while, ;";

/// Verbs that start the predicate, and so end the scope of a negation within the subject.
pub(super) const AUXILIARIES: &str = "is, are, was, were, has, have, had, does, do, did, can";

/// After one of these, a verb belongs to a relative clause and ends nothing.
pub(super) const RELATIVES: [&str; 3] = ["that", "which", "who"];

/// Words that come before the kind of thing that is asked for.
pub(super) const INTERROGATIVES: [&str; 2] = ["which", "other"];

pub(super) const COMPARISONS: [(Comparison, &str); 5] = [
    (Comparison::Below, "under, below, less than, fewer than, smaller than, lower than"),
    (Comparison::AtMost, "at most, within, up to, or less, or fewer, or under, or below"),
    (Comparison::Exactly, "exactly"),
    (Comparison::AtLeast, "at least, or more, or over, or above"),
    (Comparison::Above, "over, above, more than, greater than, larger than, higher than"),
];

/// The closed classes: determiners, pronouns, prepositions, conjunctions and auxiliaries, with
/// the pieces that their contractions are cut into.
pub(super) const FUNCTION_WORDS: &str = "\
    a an the this that these those some any each every all both either neither no none another \
    other such many much more most few less least own same \
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his \
    himself she her hers herself it its itself they them their theirs themselves there here \
    who whom whose which what when where why how whether \
    about above across after against along among around as at before behind below beside between \
    beyond by down during for from in inside into near of off on onto out over since than through \
    to toward towards under until up upon with within without \
    and but or nor so yet if because although though while unless then also too very not only just \
    am is are was were be been being do does did have has had having can could may might must \
    shall should will would cannot \
    s t d m ll re ve isn aren wasn weren don doesn didn hasn haven hadn couldn shouldn wouldn";
