//! The rule for a noun that is said of a term: *Ann is a tall student who sings*.
//!
//! It takes off one modifier at a time, the outermost first, as far as the modifier's class allows.

use model_theory::sentence::{Entry, Expansion, Sign};

use crate::english::analysis::rewrite;
use crate::english::clause::{finite_verb, is_predicate, subject, verbs};
use crate::english::lexicon::among;
use crate::english::morphology::{Form, article, inflect};
use crate::english::quantifier::{Quantifier, is_ranked};
use crate::english::semantics::draft::{Draft, sentence};
use crate::english::semantics::modifier::{ModifierClass, class};
use crate::english::semantics::quantity::Quantity;
use crate::english::semantics::restrictor::{ANYTHING, relative_clause, restrictor};
use crate::english::semantics::terms::{is_term, noun_phrase, term_text};
use crate::english::tree::{Deprel, Tag, Tree};

/// The prepositions whose phrase after a noun can also be said of its subject: *is from Oslo*.
const PREDICATIVE: &str =
    "about above aged at behind below between from in inside near on outside over under within";

/// Takes the outermost modifiers off a noun that is said of a term.
pub(super) fn expansion(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let noun = tree.root();
    let term = subject(tree, noun)
        .filter(|&term| is_term(tree, term) && !tree.has(term, Deprel::Conjunct))?;
    let [copula] = verbs(tree, noun)[..] else { return None };
    let phrase = noun_phrase(tree, noun);
    let is_plain = tree[noun].tag.is_nominal()
        && tree[copula].lemma == "be"
        && is_predicate(tree, noun)
        && tree.span(term) == (0..copula)
        && phrase == (copula + 1..tree.len());
    if !is_plain
        || tree.has(noun, Deprel::Conjunct)
        || is_ranked(tree, noun)
        || tree.mentions(phrase.start..noun + 1, "no nobody nothing none")
    {
        return None;
    }
    let draft = Draft::new(tree);
    let clause = CopularClause { tree, draft: &draft, subject: term_text(tree, 0..copula), copula };
    if let Some(whole) = tree
        .dependent(noun, Deprel::Oblique)
        .filter(|&whole| tree.reads(copula + 1, "one of the") && tree[whole].tag == Tag::Plural)
    {
        let text = restrictor(tree, &draft, whole, &clause.subject)
            .filter(|_| !is_ranked(tree, whole) && tree[copula].is("is was"))?
            .replacen(" is ", &format!(" {} ", tree[copula].lower), 1);
        return Some(rewrite("one of", sentence(&text), sign));
    }
    if let Some(the) = tree
        .dependent(noun, Deprel::Determiner)
        .filter(|&word| tree[word].is("the") && tree[noun].tag == Tag::Noun)
    {
        // The manager is a manager, but not every manager is the manager.
        let mut one = draft.clone();
        one.put_word(the, article(&tree[the + 1].lower));
        return (sign == Sign::True).then(|| rewrite("the", one.sentence(), sign));
    }
    let is_indefinite = tree.dependents(noun, Deprel::Determiner).all(|word| tree[word].is("a an"));
    if !is_indefinite
        || tree[noun].tag == Tag::Number
        || (tree[noun].tag == Tag::Name && !tree.has(noun, Deprel::Determiner))
    {
        return None;
    }
    let is_trailing = |&child: &usize| {
        child > noun && matches!(tree[child].relation, Deprel::Relative | Deprel::Oblique)
    };
    let modifier = tree
        .children(noun)
        .rfind(is_trailing)
        .or_else(|| tree.dependent(noun, Deprel::Modifier))?;
    let mut rest = draft.clone();
    rest.erase(tree.span(modifier));
    if modifier < noun {
        let next = (tree.span(modifier).end..=noun).find(|&word| !tree[word].is(","))?;
        rest.erase(tree.span(modifier).end..next);
        if tree[phrase.start].is("a an") {
            rest.put(phrase.start..phrase.start + 1, article(&tree[next].lower));
        }
    }
    let is_last = tree
        .children(noun)
        .filter(|child| is_trailing(child) || tree[*child].relation == Deprel::Modifier)
        .count()
        == 1;
    let is_empty_noun = is_last && tree[noun].is(ANYTHING);
    let head = (!is_empty_noun).then(|| Entry::new(rest.sentence(), sign));
    let (class, readings) = if modifier < noun {
        let class = if tree[noun].is("thing things person people")
            && class(tree, modifier) != ModifierClass::Privative
            && tree[modifier].tag == Tag::Adjective
        {
            ModifierClass::Intersective
        } else {
            class(tree, modifier)
        };
        (
            class,
            vec![
                clause.being(&draft.phrase(tree.span(modifier)).replace("-year-old", " years old")),
            ],
        )
    } else {
        clause.trailing(modifier).map_or((ModifierClass::Subsective, Vec::new()), |readings| {
            (ModifierClass::Intersective, readings)
        })
    };
    let mut readings = readings.into_iter().map(|text| Entry::new(text, sign));
    let rule = if modifier < noun { "modifier" } else { "relative" };
    match (class, sign) {
        (ModifierClass::Intersective, Sign::True) => {
            Some(Expansion::all(rule, head.into_iter().chain(readings.next())))
        }
        (ModifierClass::Size | ModifierClass::Subsective, Sign::True) => {
            Some(Expansion::all(rule, [head?]))
        }
        (ModifierClass::Intersective | ModifierClass::Size, Sign::False) => Some(Expansion {
            rule,
            branches: head.map(|head| vec![head]).into_iter().chain([readings.collect()]).collect(),
        }),
        (ModifierClass::Subsective, Sign::False) | (ModifierClass::Privative, _) => None,
    }
}

/// A copular sentence, whose subject is to be given other predicates.
struct CopularClause<'a> {
    tree: &'a Tree,
    draft: &'a Draft,
    subject: String,
    copula: usize,
}

impl CopularClause<'_> {
    fn saying(&self, predicate: &str) -> String {
        sentence(&format!("{} {predicate}", self.subject))
    }

    fn being(&self, predicate: &str) -> String {
        self.saying(&format!("{} {predicate}", self.tree[self.copula].lower))
    }

    /// `verb` with the copula's tense and agreement.
    fn tensed(&self, verb: &str) -> String {
        inflect(verb, self.tree[self.copula].tag.form().unwrap_or(Form::Third))
    }

    /// What a phrase after the noun says of the subject. One without a tense has several readings,
    /// of which any makes it true. The likeliest is first.
    fn trailing(&self, modifier: usize) -> Option<Vec<String>> {
        let (tree, words) = (self.tree, self.tree.span(modifier));
        let (first, after_first) =
            (&tree[words.start], self.draft.phrase(words.start + 1..words.end));
        let whole = self.draft.phrase(words.clone());
        if tree[modifier].relation == Deprel::Oblique {
            let is_owned = matches!(
                Quantifier::of(tree, modifier),
                Quantifier::Some | Quantifier::Increasing | Quantifier::No
            ) || !tree.has(modifier, Deprel::Determiner)
                && tree[modifier].tag != Tag::Name
                && tree[modifier].tag != Tag::Pronoun;
            let amount = Quantity::read(tree, words.start + 1)
                .filter(|(amount, span)| span.end == words.end && amount.is_money());
            return match &*first.lower {
                "of" | "for" | "worth" if amount.is_some() => Some(vec![self.being(&after_first)]),
                "not" if tree[words.start + 1].is("in at on from") => {
                    Some(vec![self.being(&whole)])
                }
                "with" if is_owned => {
                    Some(vec![self.saying(&format!("{} {after_first}", self.tensed("have")))])
                }
                "without" if is_owned => Some(vec![
                    self.saying(&format!("{} not have {after_first}", self.tensed("do"))),
                ]),
                preposition if among(preposition, PREDICATIVE) => Some(vec![self.being(&whole)]),
                _ => None,
            };
        }
        if finite_verb(tree, modifier).is_some() {
            return relative_clause(tree, self.draft, modifier, &self.subject)
                .map(|text| vec![text]);
        }
        let is_bare_verb = words.start == modifier && !tree.has(modifier, Deprel::Conjunct);
        match tree[modifier].tag {
            _ if tree.has(modifier, Deprel::Marker) => None,
            Tag::Verb(Form::Gerund) if is_bare_verb => Some(vec![
                self.being(&whole),
                self.saying(format!("{} {after_first}", self.tensed(&first.lemma)).trim_end()),
            ]),
            Tag::Verb(Form::Participle) if tree[self.copula].is("is") => {
                let mut readings = vec![self.being(&whole), self.saying(&format!("was {whole}"))];
                if tree.mentions(words, "by born built made written founded") {
                    readings.reverse();
                }
                Some(readings)
            }
            Tag::Verb(Form::Gerund | Form::Participle) | Tag::Adjective => {
                Some(vec![self.being(&whole)])
            }
            _ => None,
        }
    }
}
