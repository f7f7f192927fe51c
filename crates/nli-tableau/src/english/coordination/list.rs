//! The conjuncts of a coordination, and the words that they share.

use std::ops::Range;

use crate::english::clause::{finite_verb, subject, verbs};
use crate::english::lexicon::{HEDGES, MASS_NOUNS, UNREAL_SETTINGS};
use crate::english::morphology::Form;
use crate::english::tree::{Conjunction, Deprel, Tag, Tree};

const SCOPE_ADVERBS: &str = "not never always often usually sometimes generally frequently normally
    typically mostly rarely seldom hardly ever only";

/// How much of a clause each conjunct is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Clause,
    /// A tensed verb phrase.
    Predicate,
    Phrase,
}

pub(super) struct List {
    /// The head of the first conjunct.
    pub(super) head: usize,
    /// The heads of the others.
    pub(super) later: Vec<usize>,
    pub(super) conjunction: Conjunction,
    pub(super) level: Level,
    /// The *either*, *neither*, *both* or *not only* before the list, or else empty.
    pub(super) correlative: Range<usize>,
    /// The words of the later conjuncts, with their commas and conjunctions.
    pub(super) tail: Range<usize>,
}

impl List {
    /// The outermost list whose first conjunct `head` heads, unless its grouping is in doubt.
    pub(super) fn at(tree: &Tree, head: usize) -> Option<Self> {
        let mut inner: Vec<usize> = tree.dependents(head, Deprel::Conjunct).collect();
        let last = *inner.last()?;
        let (conjunction, level) = (conjunction_before(tree, last)?, level_of(tree, last));
        let foreign = |&conjunct: &usize| {
            conjunction_before(tree, conjunct)
                .is_some_and(|other| other != conjunction || level_of(tree, conjunct) != level)
        };
        let later = inner.split_off(inner.iter().rposition(foreign).map_or(0, |index| index + 1));
        let tail = tree.span(later[0]).start..tree.span(last).end;
        let taken = inner.iter().any(|&other| conjunction_before(tree, other) == Some(conjunction));
        let correlative = correlative(tree, head, conjunction).filter(|words| {
            !taken || tree.dependent(head, Deprel::Subject).is_some_and(|noun| words.end <= noun)
        });
        let list = Self {
            head,
            later,
            conjunction,
            level,
            correlative: correlative.unwrap_or(0..0),
            tail,
        };
        (list.tail.start > head && !list.is_ambiguous(tree, &inner)).then_some(list)
    }

    /// Whether it is like *A and B or C*, with no comma or correlative to group it.
    fn is_ambiguous(&self, tree: &Tree, inner: &[usize]) -> bool {
        let rivals = |conjunct: usize| {
            let pair = (conjunction_before(tree, conjunct), self.conjunction);
            level_of(tree, conjunct) == self.level
                && matches!(
                    pair,
                    (Some(Conjunction::And), Conjunction::Or)
                        | (Some(Conjunction::Or), Conjunction::And)
                )
                || (pair.0 == Some(Conjunction::But) && self.level == Level::Phrase)
        };
        let nested = self.later.iter().any(|&later| {
            !tree.has(later, Deprel::Correlative)
                && tree.dependents(later, Deprel::Conjunct).any(rivals)
        });
        let grouped = tree.has(self.head, Deprel::Correlative) || tree[self.tail.start].is(", ;");
        !grouped && (nested || inner.iter().copied().any(rivals))
    }

    pub(super) fn is_announced(&self) -> bool {
        !self.correlative.is_empty()
    }

    /// The words of a later conjunct, without the comma and the conjunction before it.
    pub(super) fn words_of(tree: &Tree, conjunct: usize) -> Range<usize> {
        let span = tree.span(conjunct);
        let joiners =
            tree.dependents(conjunct, Deprel::Conjunction).map(|word| tree.span(word).end);
        let start = joiners.filter(|&end| end <= conjunct).fold(span.start, usize::max);
        (start..conjunct)
            .find(|&word| !tree[word].is(", ;") && !tree.reads(word, "also not"))
            .unwrap_or(conjunct)..span.end
    }

    /// Where the first conjunct starts, as `conjunct` sees it. It shares the words before that.
    pub(super) fn shared_until(&self, tree: &Tree, conjunct: usize) -> usize {
        let before = tree.children(self.head).filter(|&child| child < self.head);
        let shared = before.filter(|&child| self.shares(tree, child, conjunct));
        let end =
            shared.map(|child| tree.span(child).end).fold(tree.span(self.head).start, usize::max);
        // In "is either old or has a car", the "is" before "either" is the first conjunct's alone.
        // So is the subject in "Ann either sings or she dances".
        let is_tensed = match level_of(tree, conjunct) {
            Level::Clause => {
                subject(tree, self.head).is_some_and(|noun| noun < self.correlative.start)
            }
            level => level == Level::Predicate,
        };
        let end = if is_tensed { end } else { end.max(self.correlative.end) }.min(self.head);
        // An adverb such as "not" or "always" covers the list, unless the conjunct has its own.
        let own = tree[Self::words_of(tree, conjunct).start].is(SCOPE_ADVERBS);
        let covers = |&word: &usize| match (self.level, self.conjunction) {
            (Level::Clause, _) => false,
            (_, Conjunction::Or | Conjunction::Nor) => tree[word].is(SCOPE_ADVERBS),
            (Level::Phrase, _) => tree[word].is("not never"),
            (Level::Predicate, _) => false,
        };
        end + (end..self.head).take_while(|word| !own && covers(word)).count()
    }

    /// Whether `conjunct` lacks, and so borrows, a dependent of the first conjunct.
    fn shares(&self, tree: &Tree, dependent: usize, conjunct: usize) -> bool {
        let relation = tree[dependent].relation;
        let lacks = !tree.has(conjunct, relation);
        let phrase = level_of(tree, conjunct) == Level::Phrase;
        match relation {
            Deprel::Conjunction => tree[self.head].head.is_some(),
            // In "perhaps Ann sang and Bob danced", the dancing is no surer than the singing.
            Deprel::Adverb | Deprel::Oblique
                if subject(tree, self.head).is_some_and(|noun| dependent < noun) =>
            {
                let is_hedge = |word: usize| {
                    let lower = &tree[word].lower;
                    HEDGES.contains(lower)
                        || UNREAL_SETTINGS.contains(lower)
                        || tree[word].is("according sometimes often usually")
                };
                tree.span(dependent).any(is_hedge)
                    && !is_hedge(Self::words_of(tree, conjunct).start)
            }
            Deprel::Subject => lacks && !is_command(tree, self.head, conjunct),
            Deprel::Auxiliary if phrase && !is_command(tree, self.head, conjunct) => {
                let form = verbs(tree, conjunct).first().and_then(|&verb| tree[verb].tag.form());
                let chain = verbs(tree, self.head);
                let twin =
                    chain.iter().rfind(|&&verb| form.is_some() && tree[verb].tag.form() == form);
                twin.is_none_or(|&twin| dependent < twin)
            }
            Deprel::Marker if phrase => {
                lacks && tree[conjunct].tag.is_nominal() == tree[self.head].tag.is_nominal()
            }
            Deprel::Marker => {
                verbs(tree, self.head).first().is_some_and(|&verb| dependent < verb)
                    && !tree.reads(Self::words_of(tree, conjunct).start, &tree[dependent].lower)
            }
            Deprel::Determiner if phrase && lacks && !tree.has(conjunct, Deprel::Marker) => {
                let (determiner, noun) = (&tree[dependent], &tree[conjunct]);
                match noun.tag {
                    _ if determiner.tag == Tag::Number => false,
                    Tag::Noun if determiner.is("a an") => !MASS_NOUNS.contains(&noun.lower),
                    Tag::Noun => !determiner.is("these those many several few"),
                    Tag::Plural => !determiner.is("a an another each every this that much"),
                    _ => false,
                }
            }
            _ => false,
        }
    }
}

/// Whether `conjunct` is a command after a statement, as in *it is late, and hurry*.
fn is_command(tree: &Tree, first: usize, conjunct: usize) -> bool {
    let base = |verb: &usize| tree[*verb].tag.form() == Some(Form::Base);
    verbs(tree, conjunct).first().is_some_and(base) && !verbs(tree, first).iter().any(base)
}

fn conjunction_before(tree: &Tree, conjunct: usize) -> Option<Conjunction> {
    let word = tree.dependents(conjunct, Deprel::Conjunction).next_back()?;
    match tree[word].lower.as_str() {
        "and" | "as" | ";" => Some(Conjunction::And),
        "or" | "and/or" => Some(Conjunction::Or),
        "nor" => Some(Conjunction::Nor),
        "but" | "yet" => Some(Conjunction::But),
        _ => None,
    }
}

fn level_of(tree: &Tree, conjunct: usize) -> Level {
    if tree.has(conjunct, Deprel::Subject) {
        Level::Clause
    } else if finite_verb(tree, conjunct).is_some() {
        Level::Predicate
    } else {
        Level::Phrase
    }
}

fn correlative(tree: &Tree, head: usize, conjunction: Conjunction) -> Option<Range<usize>> {
    let expected: &[&str] = match conjunction {
        Conjunction::And => &["both"],
        Conjunction::Or => &["either"],
        Conjunction::Nor => &["neither"],
        Conjunction::But => &["not only", "not just"],
    };
    (0..head).find_map(|start| {
        let words = expected.iter().find(|words| tree.reads(start, words))?;
        let word = &tree[start];
        let own = word.relation == Deprel::Correlative && word.head == Some(head);
        // In "he either lives in Rome or Paris" it stands too early.
        let astray = conjunction != Conjunction::And
            && word.relation == Deprel::Adverb
            && word.head.is_some_and(|verb| tree.ancestors(head).any(|above| above == verb));
        (own || astray || (conjunction == Conjunction::But && word.relation != Deprel::Correlative))
            .then(|| start..start + words.split(' ').count())
    })
}
