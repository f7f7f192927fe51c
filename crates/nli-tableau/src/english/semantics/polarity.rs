//! Marks each word as standing in an upward, a downward or a flat context.
//!
//! In an upward context a word may give way to a more general one, and in a downward context to a more
//! specific one. Marks are projected from the root, each operator acting on what follows it in its
//! clause, as in van Benthem's natural logic and Hu and Moss's ccg2mono. What is in doubt is flat.

use super::genericity::{Genericity, genericity};
use super::modifier::{ModifierClass, class};
use super::quantity::Quantity;
use super::terms::noun_phrase;
use crate::english::clause::{finite_form, finite_verb, first_conjunct, is_predicate, verbs};
use crate::english::lexicon::{
    ADVERSATIVE, DOWNWARD_VERBS, FACTIVE, HEDGES, IMPLICATIVE, INTENSIONAL, PROVISOS, is_emotive,
};
use crate::english::morphology::{Form, is_known_noun};
use crate::english::quantifier::{DEFINITE, Operator, Quantifier, is_ranked};
use crate::english::tree::{Deprel, Tag, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Polarity {
    /// Upward monotone.
    Up,
    /// Downward monotone.
    Down,
    /// Not monotone, or not known to be.
    Flat,
}

impl Polarity {
    /// The polarity of one context inside another.
    pub(super) fn times(self, other: Self) -> Self {
        match (self, other) {
            (Self::Flat, _) | (_, Self::Flat) => Self::Flat,
            _ if self == other => Self::Up,
            _ => Self::Down,
        }
    }
}

/// What the operators above a word do to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Context {
    pub(super) polarity: Polarity,
    /// Whether it is only supposed, reported, wished for, or one of several alternatives.
    pub(super) is_hypothetical: bool,
    /// Whether it is said of each of several things or occasions.
    pub(super) is_quantified: bool,
    /// Whether it is under *may* or *can*, which grant the whole of a range.
    pub(super) is_possibility: bool,
    /// Whether it is under *may* or *must*, where a modifier may state a condition.
    pub(super) is_norm: bool,
}

impl Context {
    /// The context of a plain assertion.
    pub(super) const TOP: Self = Self {
        polarity: Polarity::Up,
        is_hypothetical: false,
        is_quantified: false,
        is_possibility: false,
        is_norm: false,
    };

    fn times(self, polarity: Polarity) -> Self {
        Self { polarity: self.polarity.times(polarity), ..self }
    }

    fn supposed(self) -> Self {
        Self { is_hypothetical: true, ..self }
    }
}

/// The contexts of the words of a sentence, by their positions.
pub(super) struct Marking {
    /// The context of the phrase that each word heads.
    pub(super) phrase: Vec<Context>,
    /// The context of the word itself, under its own determiner or negation.
    pub(super) word: Vec<Context>,
    /// The context of a noun's determiner: under its preposition, or its clause's negation.
    pub(super) determiner: Vec<Context>,
}

impl Marking {
    pub(super) fn of(tree: &Tree) -> Self {
        let top = vec![Context::TOP; tree.len()];
        let mut marking = Self { phrase: top.clone(), word: top.clone(), determiner: top };
        let is_doubtful = tree.has_word("? neither nor")
            || (0..tree.len())
                .any(|word| is_stray_negation(tree, word) || opens_proviso(tree, word));
        let top = Context::TOP.times(if is_doubtful { Polarity::Flat } else { Polarity::Up });
        let mut pending = Vec::from_iter((tree.len() > 0).then_some((tree.root(), top)));
        while let Some((head, context)) = pending.pop() {
            marking.phrase[head] = context;
            [marking.determiner[head], marking.word[head]] =
                project(tree, head, context, &mut pending);
        }
        marking
    }
}

/// Whether a word opens a phrase that is a condition in all but form, wherever the parser hangs it:
/// *subject to approval*, *in an emergency*, *for speeding*. In the past it tells what happened.
fn opens_proviso(tree: &Tree, word: usize) -> bool {
    let noun = word + 1 + usize::from(tree.mentions(word + 1..word + 2, "a an"));
    let is_proviso = tree.words.get(noun).is_some_and(|noun| match &*tree[word].lower {
        "upon" => true,
        "subject" => noun.is("to"),
        "depending" | "conditional" | "contingent" => noun.is("on upon"),
        "for" => noun.lower.ends_with("ing") && !is_known_noun(&noun.lower),
        "after" | "at" | "by" | "during" | "in" | "on" | "with" => PROVISOS.contains(&noun.lower),
        _ => false,
    });
    is_proviso
        && finite_form(tree, tree.root()).is_some_and(|form| form != Form::Past)
        && tree[tree.root()].tag != Tag::Verb(Form::Gerund)
}

/// Whether a negation hangs where [`project`] would not carry it to all that it negates.
fn is_stray_negation(tree: &Tree, word: usize) -> bool {
    let Some(head) = tree[word].head.filter(|_| tree[word].is("not never")) else { return false };
    let opens_subject =
        word == 0 && tree.ancestors(word).any(|above| tree[above].relation == Deprel::Subject);
    let is_predicate = !verbs(tree, head).is_empty() || tree[head].relation == Deprel::Conjunct;
    !opens_subject && (tree[word].relation != Deprel::Adverb || !is_predicate)
}

/// The contexts of `head` before and after its determiner. Its dependents join `pending`, with theirs.
fn project(
    tree: &Tree,
    head: usize,
    outer: Context,
    pending: &mut Vec<(usize, Context)>,
) -> [Context; 2] {
    let is_noun = tree[head].tag.is_nominal();
    let is_conditional =
        tree.dependents(head, Deprel::Adverbial).any(|clause| condition(tree, clause).is_some());
    let is_alternative =
        tree.dependents(head, Deprel::Conjunct).any(|later| tree.is_joined_by(later, "or"));
    let outer = if is_conditional || is_alternative { outer.supposed() } else { outer };
    // What a later conjunct shares: the subject if it has its own tense, and else the auxiliaries too.
    let (mut context, mut after_subject, mut before_head) = (outer, outer, outer);
    let mut rest = Vec::new();
    for child in tree.children(head) {
        let above = context;
        match tree[child].relation {
            Deprel::Subject => {
                // "Smoking indoors is banned" is about all smoking indoors, or about the usual kind.
                let is_kind = matches!(tree[child].tag, Tag::Verb(_))
                    || (tree.is_bare(child)
                        && tree[child].tag == Tag::Noun
                        && is_lasting(tree, head));
                pending.push((child, if is_kind { above.times(Polarity::Flat) } else { above }));
                context = scope(tree, child, context);
                after_subject = context;
            }
            Deprel::Object | Deprel::Oblique if !is_noun => {
                pending.push((child, governed(tree, head, child, above)));
                context = scope(tree, child, context);
            }
            Deprel::Auxiliary | Deprel::Adverb | Deprel::Marker => {
                pending.push((child, above));
                context = after_function_word(tree, child, context);
            }
            _ => rest.push(child),
        }
        before_head = if child < head { context } else { before_head };
    }
    let own = if is_noun { restrictor(tree, head, context) } else { context };
    for child in rest {
        let below = match tree[child].relation {
            Deprel::Conjunct if tree.has(child, Deprel::Subject) => outer,
            Deprel::Conjunct if finite_verb(tree, child).is_some() => after_subject,
            Deprel::Conjunct if tree.is_joined_by(child, "but") => own.times(Polarity::Flat),
            Deprel::Conjunct
                if is_noun
                    && tree.has(head, Deprel::Determiner)
                    && !tree.has(child, Deprel::Determiner) =>
            {
                own
            }
            Deprel::Conjunct => before_head,
            Deprel::Adverbial => {
                condition(tree, child).map_or(own, |polarity| after_subject.times(polarity))
            }
            Deprel::Determiner => context,
            Deprel::Relative
                if !tree.first_word(child).is(",")
                    && finite_verb(tree, child).is_none()
                    && tree.has(child, Deprel::Marker) =>
            {
                own.supposed()
            }
            Deprel::Complement | Deprel::Oblique => governed(tree, head, child, own),
            _ => own,
        };
        pending.push((child, below));
    }
    [context, own]
}

/// Whether a clause tells how things are, and not what happened or is going on.
fn is_lasting(tree: &Tree, head: usize) -> bool {
    // With nothing after it, "is refreshing" may be an adjective.
    let is_event = |&verb: &usize| match tree[verb].tag.form() {
        Some(Form::Gerund) => verb + 1 < tree.len(),
        form => form == Some(Form::Past),
    };
    !verbs(tree, head).iter().any(is_event)
}

/// The polarity of an adverbial clause that is a condition.
fn condition(tree: &Tree, clause: usize) -> Option<Polarity> {
    let start = tree.opener(clause)?;
    let is_habitual = finite_form(tree, clause).is_some_and(|form| form != Form::Past);
    match tree[start].lower.as_str() {
        "if" if tree.reads(start, "if and only if") => Some(Polarity::Flat),
        "if" | "whenever" | "provided" | "providing" | "assuming" | "supposing" | "should"
        | "had" | "were" => Some(Polarity::Down),
        "when" | "once" | "where" if is_habitual => Some(Polarity::Down),
        "every" | "each" => Some(Polarity::Down),
        "unless" => Some(Polarity::Up),
        "only" | "until" | "whether" | "even" if !tree.reads(start + 1, "though") => {
            Some(Polarity::Flat)
        }
        _ if tree.reads(start + 1, "long as") => Some(Polarity::Down),
        _ => (tree.reads(start, "in case")
            || tree.reads(start, "as if")
            || tree.reads(start, "on condition"))
        .then_some(Polarity::Flat),
    }
}

/// The context of what a verb, an adjective or a noun takes as its object or complement.
fn governed(tree: &Tree, head: usize, child: usize, context: Context) -> Context {
    let lemma = &*tree[head].lemma;
    let is_clause = tree[child].relation == Deprel::Complement && !verbs(tree, child).is_empty();
    let is_tensed = finite_verb(tree, child).is_some();
    let is_own_view = tree.dependents(head, Deprel::Subject).any(|subject| tree[subject].is("i"))
        && tree[head].is("think guess mean suppose believe");
    match () {
        () if is_clause && is_tensed && is_emotive(&tree[head]) => context.times(Polarity::Flat),
        () if is_clause
            && is_tensed
            && FACTIVE.contains(lemma)
            && !tree.mentions(tree.span(child), "whether if") =>
        {
            context
        }
        () if DOWNWARD_VERBS.contains(lemma)
            && (is_clause || tree[child].relation == Deprel::Object) =>
        {
            context.times(Polarity::Down).supposed()
        }
        () if ADVERSATIVE.contains(lemma) && tree[child].relation != Deprel::Oblique => {
            context.times(Polarity::Flat).supposed()
        }
        () if tree[child].relation == Deprel::Oblique
            && (ADVERSATIVE.contains(lemma) && tree[head].tag == Tag::Adjective
                || tree[head].is("lack absence shortage ban instead")) =>
        {
            context.times(Polarity::Flat).supposed()
        }
        // Whoever is allergic to raw nuts need not be allergic to nuts.
        () if tree[head].tag == Tag::Adjective
            && tree.is_bare(child)
            && context.polarity == Polarity::Up =>
        {
            context.times(Polarity::Flat)
        }
        () if is_clause && (IMPLICATIVE.contains(lemma) || is_own_view) => context,
        () if is_clause && tree[head].tag == Tag::Adjective && !tree[head].is("able") => {
            context.times(Polarity::Flat).supposed()
        }
        () if is_clause => {
            let is_permission = ["allow", "permit", "entitle"].contains(&lemma);
            let is_norm = context.is_norm
                || is_permission
                || ["require", "oblige", "have", "need"].contains(&lemma);
            Context {
                is_norm,
                is_possibility: context.is_possibility || is_permission,
                ..context.supposed()
            }
        }
        () if INTENSIONAL.contains(lemma) && tree[child].relation == Deprel::Object => {
            Context { is_quantified: true, ..context }
        }
        () => context,
    }
}

fn after_function_word(tree: &Tree, word: usize, context: Context) -> Context {
    // The "than" of "more than five" is part of the number.
    if (word.saturating_sub(3)..=word)
        .any(|start| Quantity::read(tree, start).is_some_and(|(_, words)| words.contains(&word)))
    {
        return context;
    }
    let context = if HEDGES.contains(&tree[word].lower) { context.supposed() } else { context };
    let is_norm = context.is_norm || tree[word].is("may must shall should");
    let quantified = Context { is_quantified: true, is_norm, ..context };
    match Operator::of(tree, word) {
        None if tree[word].is("too less before")
            && tree[word].head.is_some_and(|head| head > word) =>
        {
            context.times(Polarity::Flat)
        }
        None if is_norm => quantified,
        None => context,
        Some(Operator::Negation) => context.times(Polarity::Down),
        Some(Operator::Decreasing) => quantified.times(Polarity::Down),
        Some(Operator::Possibility) => Context { is_possibility: true, ..quantified },
        // The clause that *if* opens is marked as a whole.
        Some(Operator::Opaque)
            if tree[word].is("if")
                && tree[word].head.is_some_and(|head| tree[head].relation == Deprel::Adverbial) =>
        {
            context
        }
        Some(Operator::Opaque) => context.times(Polarity::Flat),
        Some(Operator::Existential | Operator::Universal | Operator::Increasing) => quantified,
    }
}

/// The context of what a noun phrase has in its scope.
fn scope(tree: &Tree, noun: usize, context: Context) -> Context {
    if !tree[noun].tag.is_nominal() {
        return context;
    }
    let quantified = Context { is_quantified: true, ..context };
    let is_inner = |word: usize| {
        let mut path = tree.ancestors(word).take_while(|&above| above != noun);
        word != noun
            && tree[word].tag.is_nominal()
            && path.all(|above| tree[above].relation != Deprel::Relative)
    };
    let has_negative_part = tree
        .span(noun)
        .filter(|&word| {
            is_inner(word)
                && tree[word].relation != Deprel::Modifier
                && tree[word].tag != Tag::Number
        })
        .any(|word| {
            matches!(
                Quantifier::of(tree, word),
                Quantifier::No | Quantifier::Decreasing | Quantifier::Neither
            )
        });
    match Quantifier::of(tree, noun) {
        _ if has_negative_part => quantified.times(Polarity::Flat),
        Quantifier::Individual | Quantifier::Some
            if genericity(tree, noun) != Genericity::Generic =>
        {
            context
        }
        Quantifier::No | Quantifier::Decreasing => quantified.times(Polarity::Down),
        Quantifier::Neither => quantified.times(Polarity::Flat),
        _ => quantified,
    }
}

/// The context of a noun and its modifiers, under its determiner.
fn restrictor(tree: &Tree, noun: usize, context: Context) -> Context {
    let words = noun_phrase(tree, noun).start..noun + 1;
    let has = |list| tree.mentions(words.clone(), list);
    let is_counted = words.clone().any(|word| tree[word].tag == Tag::Number);
    let is_subject = tree[first_conjunct(tree, noun)].relation == Deprel::Subject;
    let is_definite = has(DEFINITE);
    let polarity = match Quantifier::of(tree, noun) {
        _ if is_ranked(tree, noun) => Polarity::Flat,
        Quantifier::Every | Quantifier::No if !has("both") => Polarity::Down,
        Quantifier::Decreasing
            if is_counted
                && !has("half percent")
                && !words.clone().any(|word| tree[word].text.ends_with('%')) =>
        {
            Polarity::Down
        }
        Quantifier::Every | Quantifier::No | Quantifier::Decreasing | Quantifier::Neither => {
            Polarity::Flat
        }
        Quantifier::Increasing if has("most half majority every all percent") => Polarity::Flat,
        _ if tree[noun].text.ends_with('%') => Polarity::Flat,
        // Outside a negation or a condition, "any" is "every".
        Quantifier::Some
            if has("any anyone anybody anything")
                && context.polarity == Polarity::Up
                && !context.is_hypothetical =>
        {
            if is_subject {
                Polarity::Down
            } else {
                Polarity::Flat
            }
        }
        Quantifier::Group
            if is_definite && context.polarity == Polarity::Up && !is_predicate(tree, noun) =>
        {
            Polarity::Flat
        }
        _ => match genericity(tree, noun) {
            Genericity::Generic => Polarity::Down,
            Genericity::Doubtful => Polarity::Flat,
            Genericity::Particular => Polarity::Up,
        },
    };
    let is_privative = tree
        .dependents(noun, Deprel::Modifier)
        .any(|word| class(tree, word) == ModifierClass::Privative);
    if is_privative { context.times(Polarity::Flat).supposed() } else { context.times(polarity) }
}
