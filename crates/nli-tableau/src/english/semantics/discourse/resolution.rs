//! Makes each sentence of a problem able to stand alone, by settling what its pronouns and
//! descriptions refer to.
//!
//! A pronoun with one possible antecedent is replaced by it. Any other gets an index, as in *it#2*,
//! so that it is like no other *it*. A description that takes up an indefinite becomes the name of
//! its witness: after *a dog barked*, the words *the dog* presuppose that the dog barked.

use rustc_hash::FxHashMap;

use super::aliases::{classified_name, identity, named_owner, reflexive_name, short_names};
use crate::english::English;
use crate::english::anaphora::{is_impersonal, is_noun_phrase, may_stand_for};
use crate::english::clause::{is_past, is_predicate};
use crate::english::lexicon::FACTIVE;
use crate::english::morphology::article;
use crate::english::pronoun::{Case, THIRD_PERSON, declined, in_case};
use crate::english::quantifier::Quantifier;
use crate::english::semantics::binding::{describes, is_disjoint, local_subject};
use crate::english::semantics::draft::{Draft, sentence};
use crate::english::semantics::genericity::{Genericity, genericity};
use crate::english::semantics::polarity::{Context, Marking};
use crate::english::semantics::restrictor::restrictor;
use crate::english::semantics::terms::{agreement, is_term, noun_phrase, phrase_text, term_text};
use crate::english::tree::{Deprel, Tag, Tree};
use crate::problem::Problem;
use crate::semantics::Interpretation;

/// How many sentences back an antecedent is sought: about a paragraph.
const WINDOW: usize = 8;

/// The problem with its references settled, and the terms that *he* or *she* stood for.
pub(super) fn resolve(english: &English, problem: &Problem) -> (Interpretation, Vec<String>) {
    let parses: Vec<_> = problem.sentences().map(|sentence| english.parse(sentence)).collect();
    let trees: Vec<&Tree> = parses.iter().map(|parse| &parse.normal_form().tree).collect();
    let identities = (0..problem.premises.len()).filter_map(|at| {
        identity(trees[at]).map(|[description, name]| (description, (Some(at), name)))
    });
    let aliases = short_names(&trees).into_iter().chain(identities).collect();
    let mut discourse = Discourse {
        trees,
        aliases,
        mentions: Vec::new(),
        uses: FxHashMap::default(),
        presupposed: Vec::new(),
        people: Vec::new(),
    };
    let sentences = problem.sentences().enumerate();
    let mut sentences = Vec::from_iter(
        sentences.map(|(at, text)| discourse.read(at).unwrap_or_else(|| text.to_owned())),
    );
    let hypothesis = sentences.pop().unwrap_or_default();
    let interpretation = Interpretation {
        problem: Problem { premises: sentences, hypothesis },
        presupposed: discourse.presupposed,
        accommodated: Vec::new(),
    };
    (interpretation, discourse.people)
}

/// A noun phrase that a later one may take up.
#[derive(Clone)]
struct Mention {
    sentence: usize,
    noun: usize,
    referent: Referent,
}

#[derive(Clone, PartialEq)]
enum Referent {
    Term(String),
    /// An indefinite that is about one thing, which has no name yet.
    Witness,
    /// What is quantified over. Only the rules can bind it.
    Variable,
}

struct Discourse<'a> {
    /// The premises and then the hypothesis.
    trees: Vec<&'a Tree>,
    /// Each term that has another name, with the sentence that says so, if one does, and that name.
    aliases: FxHashMap<String, (Option<usize>, String)>,
    mentions: Vec<Mention>,
    /// How many referents each pronoun and description has been given.
    uses: FxHashMap<String, usize>,
    presupposed: Vec<String>,
    people: Vec<String>,
}

impl Discourse<'_> {
    /// The sentence with its references settled, if that changes it.
    fn read(&mut self, at: usize) -> Option<String> {
        let tree = self.trees[at];
        let (mut draft, mut marking) = (None, None);
        for noun in 0..tree.len() {
            if let Some(name) = reflexive_name(tree, noun) {
                draft.get_or_insert_with(|| Draft::new(tree)).put_word(noun, &name);
            }
            let is_pronoun = tree[noun].is(THIRD_PERSON) && !is_impersonal(tree, noun);
            if !is_pronoun
                && (!is_noun_phrase(tree, noun)
                    || tree[noun].tag == Tag::Number
                    || tree[noun].is("there")
                    || (is_predicate(tree, noun) && !tree.reads(0, "there")))
            {
                continue;
            }
            let words = if is_pronoun { noun..noun + 1 } else { noun_phrase(tree, noun) };
            let written = term_text(tree, words.clone());
            let referent = if is_pronoun {
                self.of_pronoun(at, noun)
            } else if is_term(tree, noun) {
                Referent::Term(self.of_description(at, noun).unwrap_or_else(|| written.clone()))
            } else if is_specific(tree, noun, marking.get_or_insert_with(|| Marking::of(tree))) {
                Referent::Witness
            } else {
                Referent::Variable
            };
            if let Referent::Term(term) = &referent {
                if tree[noun].is("he him his she her") && at + 1 < self.trees.len() {
                    self.people.push(term.clone());
                }
                let text = match tree[noun].relation {
                    _ if !is_pronoun => term.clone(),
                    _ if tree[noun].is("his its their") => declined(term, Case::Possessive),
                    Deprel::Determiner => declined(term, Case::Possessive),
                    Deprel::Subject => term.clone(),
                    _ => declined(term, Case::Accusative),
                };
                if !text.eq_ignore_ascii_case(&tree[noun].text) && text != written {
                    let draft = draft.get_or_insert_with(|| Draft::new(tree));
                    let is_own = is_pronoun && tree.reads(words.end, "own");
                    draft.put(words.start..words.end + usize::from(is_own), &text);
                    if let (true, Deprel::Subject, Some(clause)) =
                        (is_pronoun, tree[noun].relation, tree[noun].head)
                    {
                        draft.agree(clause, agreement(term));
                    }
                }
            }
            self.mentions.push(Mention { sentence: at, noun, referent });
        }
        draft.map(|draft| draft.sentence())
    }

    /// The places in `mentions` of those in the last few sentences, the latest first.
    fn recent(&self, at: usize) -> impl Iterator<Item = usize> {
        (0..self.mentions.len())
            .rev()
            .take_while(move |&mention| self.mentions[mention].sentence + WINDOW >= at)
    }

    /// What a pronoun of the sentence `at` stands for.
    fn of_pronoun(&mut self, at: usize, word: usize) -> Referent {
        let tree = self.trees[at];
        let nominative = in_case(&tree[word].lower, Case::Nominative).unwrap_or("it");
        let is_same_pronoun = |mention: &Mention| {
            in_case(&self.trees[mention.sentence][mention.noun].lower, Case::Nominative)
                == Some(nominative)
        };
        let agrees = |&mention: &usize| {
            let mention = &self.mentions[mention];
            let is_local = mention.sentence == at;
            (is_same_pronoun(mention)
                || may_stand_for(tree, word, self.trees[mention.sentence], mention.noun))
                && !(is_local && is_disjoint(tree, word, mention.noun))
                && (is_local
                    || mention.referent != Referent::Variable
                    || self.trees[mention.sentence][mention.noun].tag == Tag::Plural)
        };
        let mut candidates: Vec<usize> = self.recent(at).filter(agrees).collect();
        // "Their" is one person's only if the sentence has no plural for it.
        let may_be_singular = tree[word].is("its")
            || candidates
                .iter()
                .map(|&mention| &self.mentions[mention])
                .all(|mention| mention.sentence < at && mention.referent == Referent::Variable);
        if let Some(name) = named_owner(tree, word).filter(|_| may_be_singular) {
            return Referent::Term(phrase_text(tree, name));
        }
        let nearest = candidates.first().map(|&mention| self.mentions[mention].sentence);
        let is_hypothesis = at + 1 == self.trees.len();
        let echoes: Vec<usize> = candidates
            .iter()
            .copied()
            .filter(|&mention| {
                self.mentions[mention].sentence < at && is_same_pronoun(&self.mentions[mention])
            })
            .collect();
        if nearest != Some(at) {
            // In "if they pay, members may enter", the antecedent is yet to come.
            let later = tree
                .dependent(tree.root(), Deprel::Subject)
                .filter(|&noun| tree.span(noun).start > word);
            if let Some(noun) = later.filter(|&noun| may_stand_for(tree, word, tree, noun)) {
                return if is_term(tree, noun) {
                    Referent::Term(phrase_text(tree, noun))
                } else {
                    Referent::Variable
                };
            }
        }
        if is_hypothesis && nearest != Some(at) {
            // The hypothesis follows no premise in particular. It means what they meant by the word.
            candidates = if echoes.is_empty() { candidates } else { echoes.clone() };
        } else {
            candidates.retain(|&mention| Some(self.mentions[mention].sentence) == nearest);
        }
        let owner = candidates.iter().copied().find(|&mention| {
            let Mention { sentence, noun, .. } = self.mentions[mention];
            sentence == at
                && tree[word].relation == Deprel::Determiner
                && local_subject(tree, word) == Some(noun)
        });
        let parallel =
            candidates.iter().copied().find(|&mention| self.continues(mention, at, word));
        if let Some(chosen) = owner.or(parallel) {
            candidates = vec![chosen];
        }
        // After "Tom and his friends", "they" is not just the friends.
        let is_partial = nominative == "they"
            && candidates.iter().any(|&mention| {
                let Mention { sentence, noun, .. } = self.mentions[mention];
                let earlier = self.trees[sentence];
                sentence < at
                    && (earlier[noun].relation == Deprel::Conjunct
                        || earlier.has(noun, Deprel::Conjunct))
            });
        let referents: Vec<&Referent> =
            candidates.iter().map(|&mention| &self.mentions[mention].referent).collect();
        let is_local = nearest == Some(at);
        match referents[..] {
            _ if is_local
                && referents.iter().any(|referent| !matches!(referent, Referent::Term(_))) =>
            {
                Referent::Variable
            }
            [Referent::Witness] => Referent::Term(self.name(candidates[0], None)),
            [first @ Referent::Term(_), ..]
                if !is_partial && referents.iter().all(|other| *other == first) =>
            {
                first.clone()
            }
            _ => match echoes[..] {
                [echo, ..]
                    if is_hypothesis
                        && echoes.iter().all(|&other| {
                            self.mentions[other].referent == self.mentions[echo].referent
                        }) =>
                {
                    self.mentions[echo].referent.clone()
                }
                [] if candidates.is_empty() => {
                    *self.uses.entry(nominative.to_owned()).or_default() += 1;
                    Referent::Term(nominative.to_owned())
                }
                _ => Referent::Term(self.fresh(nominative)),
            },
        }
    }

    /// Whether a subject pronoun takes up one case of the sentence before, and so has its subject:
    /// *The key is in the box or on the desk. It is not in the box.*
    fn continues(&self, mention: usize, at: usize, pronoun: usize) -> bool {
        let Mention { sentence, noun, .. } = self.mentions[mention];
        let (tree, earlier) = (self.trees[at], self.trees[sentence]);
        sentence + 1 == at
            && [&tree[pronoun], &earlier[noun]].iter().all(|word| word.relation == Deprel::Subject)
            && tree[pronoun].head.zip(earlier[noun].head).is_some_and(|(head, first)| {
                earlier.has(first, Deprel::Conjunct)
                    && earlier.conjuncts(first).any(|case| earlier[case].lemma == tree[head].lemma)
            })
    }

    /// The term for *the dog*, if an earlier *a dog* has a bearing on it.
    fn of_description(&mut self, at: usize, noun: usize) -> Option<String> {
        let tree = self.trees[at];
        let written = phrase_text(tree, noun);
        // Whoever believes a thing of the manager need not know who that is.
        let is_reported = tree.ancestors(noun).any(|clause| {
            tree[clause].relation == Deprel::Complement
                && tree.has(clause, Deprel::Subject)
                && tree[clause].head.is_some_and(|verb| !FACTIVE.contains(&tree[verb].lemma))
        });
        if let Some((_, name)) = self.aliases.get(&written).filter(|(sentence, _)| {
            sentence.is_none() || (identity(tree).is_none() && !is_reported)
        }) {
            return Some(name.clone());
        }
        if let Some((kind, name)) =
            classified_name(tree, noun).filter(|_| at + 1 < self.trees.len())
        {
            self.presupposed.push(sentence(&format!("{name} is {} {kind}", article(kind))));
            self.aliases.insert(written, (None, name.clone()));
            return Some(name);
        }
        if tree[noun].tag != Tag::Noun || !written.starts_with("th") {
            return None;
        }
        let fits = |&mention: &usize| {
            let Mention { sentence, noun: antecedent, ref referent } = self.mentions[mention];
            let earlier = self.trees[sentence];
            describes(tree, noun, earlier, antecedent)
                && earlier[antecedent].tag == Tag::Noun
                && (sentence == at || *referent != Referent::Variable)
        };
        let candidates: Vec<usize> = self.recent(at).filter(fits).collect();
        let is_indefinite = |&mention: &usize| {
            !is_term(self.trees[self.mentions[mention].sentence], self.mentions[mention].noun)
        };
        let introductions: Vec<usize> = candidates.iter().copied().filter(is_indefinite).collect();
        let Some(&latest) = introductions.first() else {
            // It goes on meaning what it meant.
            let same = candidates.iter().map(|&mention| &self.mentions[mention]).find(|mention| {
                let earlier = self.trees[mention.sentence];
                phrase_text(earlier, mention.noun) == written
            });
            if same.is_none() {
                *self.uses.entry(written).or_default() += 1;
            }
            return same.and_then(|mention| {
                if let Referent::Term(term) = &mention.referent { Some(term.clone()) } else { None }
            });
        };
        let Mention { sentence, ref referent, .. } = self.mentions[latest];
        let is_hypothesis = at + 1 == self.trees.len();
        let is_ambiguous = introductions
            .get(1)
            .is_some_and(|&other| is_hypothesis || self.mentions[other].sentence == sentence);
        match referent {
            _ if sentence == at => None,
            _ if is_ambiguous => Some(self.fresh(&written)),
            Referent::Term(term) => Some(term.clone()),
            _ => Some(self.name(latest, Some(written))),
        }
    }

    /// `text`, with an index if it already names something else.
    fn fresh(&mut self, text: &str) -> String {
        let uses = self.uses.entry(text.to_owned()).or_default();
        *uses += 1;
        if *uses == 1 { text.to_owned() } else { format!("{text}#{uses}") }
    }

    /// Names the witness of an indefinite, and says of it what the sentence said.
    fn name(&mut self, mention: usize, description: Option<String>) -> String {
        let Mention { sentence: at, noun, .. } = self.mentions[mention];
        let tree = self.trees[at];
        let kind = match &*tree[noun].lower {
            "someone" | "somebody" => "person",
            "something" => "thing",
            other => other,
        };
        let name = self.fresh(&description.unwrap_or_else(|| format!("the {kind}")));
        let mut draft = Draft::new(tree);
        if let Some(class) = restrictor(tree, &draft, noun, &name) {
            self.presupposed.push(sentence(&class));
            self.presupposed
                .extend(is_past(tree).then(|| sentence(&class.replacen(" is ", " was ", 1))));
        }
        if !is_predicate(tree, noun) {
            draft.put(noun_phrase(tree, noun), &name);
            self.presupposed.push(draft.sentence());
        }
        self.mentions[mention].referent = Referent::Term(name.clone());
        name
    }
}

/// Whether an indefinite brings one thing into the story.
fn is_specific(tree: &Tree, noun: usize, marking: &Marking) -> bool {
    Quantifier::of(tree, noun) == Quantifier::Some
        && tree[noun].tag != Tag::Plural
        && marking.phrase[noun] == Context::TOP
        && marking.word[noun] == Context::TOP
        && genericity(tree, noun) == Genericity::Particular
}
