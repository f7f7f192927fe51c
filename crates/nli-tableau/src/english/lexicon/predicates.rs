//! Classes of verbs that logic turns on, with the adjectives that behave as they do. Verbs are
//! listed by their base form.

use super::{WordSet, among};
use crate::english::tree::Word;

/// Verbs of activities, of which any part is a whole: whoever was running ran.
pub(in crate::english) static ACTIVITIES: WordSet = WordSet::new(
    "bark cry dance drive jog laugh play rain run shout sing sleep smile snore snow speak swim talk
     travel wait walk work",
);

/// Verbs and adjectives that reverse or block inference in what they govern.
pub(in crate::english) static ADVERSATIVE: WordSet = WordSet::new(
    "afraid avoid ban cease deny difficult dislike doubt escape exclude fail fear forbid forget
     free hard hate illegal impossible lack neglect omit oppose prevent prohibit quit refuse regret
     reject stop surprise unable unlikely unwilling wrong",
);

/// Verbs whose subject is someone: a person, or a body that acts as one.
pub(in crate::english) static AGENTIVE: WordSet = WordSet::new(
    "agree apply argue attend believe buy complain decide earn know learn like own pay prefer sign
     think understand want",
);

/// Verbs whose bare plural object is a whole kind: whoever likes poodles need not like dogs.
pub(in crate::english) static ATTITUDES: WordSet =
    WordSet::new("accept admire adore enjoy know like love prefer respect trust understand");

/// Verbs that, without an object, tell what a thing is disposed to do.
pub(in crate::english) static CHANGES_OF_STATE: WordSet = WordSet::new(
    "bend boil break burn close collapse crack crash dissolve evaporate expand explode fade freeze
     glow ignite lock melt open overheat rust shatter shrink start stop unlock",
);

/// Verbs that tell what a rule brings about or demands.
pub(in crate::english) static CONSEQUENCES: WordSet = WordSet::new(
    "accrue become belong cost count deserve earn expire fail forfeit gain get have incur lose need
     obtain owe pass pay qualify receive remain require risk succeed win",
);

/// Verbs for what many things do to one place between them.
pub(in crate::english) static COVERING: WordSet = WordSet::new(
    "block border cover crowd decorate dot fill flank flood guard line litter occupy patrol
     protect surround",
);

/// Verbs for what is done to a thing only once.
pub(in crate::english) static CREATIONS: WordSet =
    WordSet::new("build compose discover establish invent write");

/// Verbs whose first object may also come second, after *to*.
pub(in crate::english) static DATIVE_VERBS: WordSet =
    WordSet::new("award give grant hand lend offer owe pass pay sell send show teach tell");

/// The [`ADVERSATIVE`] words that surely reverse inference: whoever refuses to move refuses to
/// dance.
pub(in crate::english) static DOWNWARD_VERBS: WordSet =
    WordSet::new("avoid ban deny doubt fail forbid lack neglect prohibit refuse unable");

/// Words for feelings about a fact. They presuppose it, and may be about any detail of it.
static EMOTIVE: WordSet = WordSet::new(
    "amazed angry annoyed ashamed delighted disappointed glad grateful happy pleased proud regret
     relieved sad shocked sorry surprised upset",
);

/// Verbs and adjectives that presuppose their clause.
pub(in crate::english) static FACTIVE: WordSet =
    WordSet::new("aware discover forget know learn notice realise realize remember reveal");

/// Verbs that assert their infinitive or participle.
pub(in crate::english) static IMPLICATIVE: WordSet = WordSet::new(
    "begin continue force get go happen hear help keep make manage see start use watch",
);

/// Verbs that mean the same without their object.
pub(in crate::english) static IMPLICIT_OBJECT: WordSet =
    WordSet::new("bake cook draw drink eat hunt knit paint read sew sing study teach write");

/// Verbs whose object need not exist.
pub(in crate::english) static INTENSIONAL: WordSet = WordSet::new(
    "accept allow await demand draw expect imagine invent like need offer owe permit plan prefer
     promise request require resemble seek want",
);

/// Verbs that nobody can be told to do, so that their *may not* is a guess and no ban.
pub(in crate::english) static INVOLUNTARY: WordSet = WordSet::new(
    "agree appear arrive believe come exist feel happen hear know last like look love matter mean
     need notice rain realise realize recover remember see seem snow succeed survive understand want
     win",
);

/// What holds of a kind or of some of it, and not of each member.
pub(in crate::english) static KIND_PREDICATES: WordSet = WordSet::new(
    "abound abundant available common endangered everywhere evolve exist extinct missing numerous
     outnumber plentiful present rare scarce vary widespread",
);

/// Verbs that hold in a region if they hold in a part of it.
pub(in crate::english) static LOCATIVES: WordSet = WordSet::new(
    "base be bear born build die happen hold lie live locate make occur reside situate stand stay
     study work",
);

/// Verbs that give their subject's one measure.
pub(in crate::english) static MEASURE_VERBS: WordSet =
    WordSet::new("bear cost die earn found last measure weigh");

/// Verbs of moving, which may have an object or a phrase that tells the way.
pub(in crate::english) static MOTIONS: WordSet = WordSet::new(
    "climb crawl cross cycle dive drive drop float flow fly hang hide hop jump leap move pass
     ride roll run sail shelter skip slide step swim trip walk",
);

/// Verbs whose infinitive is what they ask or say of their object.
pub(in crate::english) static OBJECT_CONTROL: WordSet = WordSet::new(
    "advise allow ask believe cause consider convince enable encourage expect find forbid force get
     help instruct invite like need order permit persuade prefer remind require teach tell urge want
     warn",
);

/// Verbs for how one trial or one decision comes out.
pub(in crate::english) static OUTCOMES: WordSet =
    WordSet::new("accept approve deny fail lose pass refuse reject succeed win");

/// Verbs whose passive states a rule, which a phrase after it may limit.
pub(in crate::english) static PERMISSION_VERBS: WordSet =
    WordSet::new("accept allow ban cover forbid permit prohibit recommend require tolerate");

/// Verbs and adjectives that are said of people, and not of firms or machines.
pub(in crate::english) static PERSONAL: WordSet = WordSet::new(
    "admire afraid angry apologise apologize ashamed awake brave cheat cook cry dance drink drive
     eat enjoy exercise forget friendly generous graduate happy hate honest hope hungry jealous
     joke kind laugh lazy lie listen live love married marry meditate polite pray proud read regret
     remember resign retire rude sad shy sing sleep smile smoke sneeze speak study swim talk teach
     tired travel volunteer vote walk wear wish worry write",
);

/// Verbs of acts that take a moment, so that they fall in one order.
pub(in crate::english) static PUNCTUAL: WordSet = WordSet::new(
    "arrive begin buy call close depart die end enter finish hire land leave open pay quit resign
     retire return sell sign start stop win",
);

/// Verbs of speaking out, whose bare plural subject is a source and not a kind.
pub(in crate::english) static REPORTS: WordSet = WordSet::new(
    "accuse agree allege argue blame claim complain criticise criticize demand estimate insist
     predict protest report say suggest suspect urge warn",
);

/// Verbs whose object or topic may exist only in a picture, a thought or a prospect.
pub(in crate::english) static REPRESENTING: WordSet = WordSet::new(
    "anticipate believe depict describe deserve design dream envisage fear hope order paint
     picture postpone predict propose risk sketch talk think worry",
);

/// Verbs of making, whose passive says the same in the present and in the past.
pub(in crate::english) static RESULTATIVE: WordSet =
    WordSet::new("author build compose design direct found influence inspire invent paint write");

/// Verbs whose opposite may follow them, so that both have been done.
pub(in crate::english) static REVERSIBLE: WordSet = WordSet::new(
    "appear close connect decrease fall increase load lock open pack plug rise sit stand tie",
);

/// Verbs for how a system or an office treats each case that comes before it.
pub(in crate::english) static SANCTIONS: WordSet = WordSet::new(
    "ban block charge delete exclude expel fine flag ignore penalise penalize punish refuse reject
     suspend",
);

/// Verbs of acts that are over once they are done, so that their past meets a rule in the present.
pub(in crate::english) static TELIC: WordSet = WordSet::new(
    "accept apply approve arrive attend book break buy cancel commit complete damage depart die
     enrol enroll exceed expire fail file finish graduate join leave lose miss order pass pay
     place purchase reach receive register reject renew request resign retire return score sign
     spend submit violate win",
);

/// Whether a word tells how someone feels about a fact.
pub(in crate::english) fn is_emotive(word: &Word) -> bool {
    EMOTIVE.contains(&word.lower) || EMOTIVE.contains(&word.lemma)
}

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
