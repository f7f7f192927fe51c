//! When two sentences that do not align may be put to the NLI system whole.
//!
//! Models are good at paraphrase and bad at whatever structure decides. So a pair is withheld if it
//! differs only in what alignment has already judged, or if its names, numbers, roles, quantifiers
//! or embeddings speak against the clash.

use super::alignment::is_standard;
use super::binding::local_subject;
use super::normal_form::NormalForm;
use super::omission::may_be_proviso;
use super::polarity::{Place, Polarity};
use super::reference::{REFLEXIVES, first_conjunct, is_predicate};
use super::restrictor::{Class, class};
use super::tokens::{Kind, Token};
use crate::english::clause::{finite_verb, is_passive, is_sentence, subject};
use crate::english::conditional;
use crate::english::coordination::{is_unit, separable_conjuncts};
use crate::english::lexicon::{HEDGES, among};
use crate::english::morphology::positive_degree;
use crate::english::quantifier::{Operator, Quantifier};
use crate::english::text::is_gapped;
use crate::english::tree::{Relation, Tag, Tree, unindexed};

const UNIVERSALS: &str =
    "all every each everyone everybody everything always any anyone anything whole entire only";

const DUTIES: &str = "compulsory duty essential mandatory necessary need needed needs obligation obligatory required requires";

/// Words that take the members of a list together.
const POOLING: &str = "altogether average between combination combined comprise comprises consist consists \
    difference mixed mixture respectively sum together total";

/// A sentence of up to this many content words is short: its tree is right as a rule, and it is
/// like the captions from which models learned that any two things contradict.
const SHORT: usize = 8;

/// Whether the system may be asked if `premise` entails `hypothesis`.
pub(super) fn may_entail(premise: &NormalForm, hypothesis: &NormalForm) -> bool {
    let pair = Pair::new(premise, hypothesis);
    let is_strengthened = |words| mentions(hypothesis, words) && !mentions(premise, words);
    // Whoever is learning French need not know it.
    let is_achieved = changed_predicate(premise, hypothesis).is_some_and(|[narrow, wide]| {
        narrow.key.ends_with("+ing") && wide.kind == Kind::Verb && wide.key == wide.lemma()
    });
    // Conditionals are for the rules: the system takes any two on one topic for the same.
    let is_leap = (pair.is_short() && (pair.is_guess() || mentions(hypothesis, "if unless")))
        || (is_conditional(premise) && is_conditional(hypothesis));
    (!pair.is_edit() || pair.drops_conjunct() || pair.is_beyond_alignment())
        && !is_leap
        && !pair.denies_at_random()
        && pair.keeps_names_and_numbers()
        && pair.keeps_roles()
        && pair.keeps_commitment()
        && pair.keeps_negation()
        && pair.keeps_restrictions()
        && pair.keeps_provisos()
        && pair.keeps_determiners()
        && pair.keeps_tense()
        && pair.keeps_privatives()
        && !is_achieved
        && !is_strengthened(UNIVERSALS)
}

/// The main predicates of two short sentences, if the hypothesis has one that is new.
pub(super) fn changed_predicate<'a>(
    premise: &'a NormalForm,
    hypothesis: &'a NormalForm,
) -> Option<[&'a Token; 2]> {
    let predicate = |form: &'a NormalForm| {
        let root = form.tree.root();
        content(form).find(|token| {
            token.anchor == root && matches!(token.kind, Kind::Verb | Kind::Adjective)
        })
    };
    let [narrow, wide] = [predicate(premise)?, predicate(hypothesis)?];
    let is_new =
        content(premise).all(|token| token.lemma() != wide.lemma() || token.kind != wide.kind);
    let is_single = content(premise).filter(|token| token.kind == Kind::Verb).count() <= 1;
    // "Made a sound" has its sense in its noun, and "is dead" may be what a deed leaves its object.
    let is_result =
        wide.kind == Kind::Adjective && premise.tree.has(narrow.anchor, Relation::Object);
    let is_held = wide.lemma() == "have" && among(narrow.lemma(), "carry drive hold ride use wear");
    let is_telling = wide.lemma() != "make" && !is_held && !is_result;
    (is_new && is_single && is_telling && Pair::new(premise, hypothesis).is_short())
        .then_some([narrow, wide])
}

/// Whether the system may be asked if the two contradict. Of two short sentences, one must deny
/// what the other says. Opposite words in like sentences are judged elsewhere.
pub(super) fn may_contradict(first: &NormalForm, second: &NormalForm) -> bool {
    let (pair, converse) = (Pair::new(first, second), Pair::new(second, first));
    // What is said of some is not denied by what is said of others.
    let is_particular = |form: &NormalForm| {
        let noun =
            subject(&form.tree, form.tree.root()).filter(|&noun| !form.tree[noun].is("there"));
        noun.is_some_and(|noun| {
            matches!(Quantifier::of(&form.tree, noun), Quantifier::Some | Quantifier::Increasing)
        })
    };
    let is_negated = |form| mentions(form, "never no not");
    let denies = |denial: &Pair| {
        is_denial(denial.premise)
            && !is_denial(denial.hypothesis)
            && denial.keeps_modifiers()
            && denial.keeps_subject()
            && denial.keeps_tense()
    };
    (!pair.is_short() || denies(&pair) || denies(&converse))
        && !pair.shared.is_empty()
        && !pair.denies_at_random()
        && (pair.shared.len() < content(second).count()
            || (!pair.is_short() && is_negated(first) != is_negated(second)))
        && !pair.is_edit()
        && (!is_particular(second) || is_denial(first))
        && !is_conditional(first)
        && !is_conditional(second)
        && pair.keeps_subject()
        && !pair.swaps_roles()
        && pair.keeps_claim()
        && (pair.is_short() || pair.keeps_restrictions())
        && (!pair.is_short()
            || (!is_particular(first) || is_denial(second)) && pair.keeps_commitment())
}

fn is_denial(form: &NormalForm) -> bool {
    form.marks().word[form.tree.root()].polarity == Polarity::Down
}

fn is_conditional(form: &NormalForm) -> bool {
    form.is_sure && conditional::governing(&form.tree).is_some()
}

fn mentions(form: &NormalForm, words: &str) -> bool {
    form.tree.mentions(0..form.tree.len(), words)
}

fn content(form: &NormalForm) -> impl Iterator<Item = &Token> + Clone {
    form.tokens.iter().filter(|token| token.is_content())
}

struct Pair<'a> {
    premise: &'a NormalForm,
    hypothesis: &'a NormalForm,
    /// Each content word of the hypothesis that the premise has once, after its place there.
    shared: Vec<[&'a Token; 2]>,
}

impl<'a> Pair<'a> {
    fn new(premise: &'a NormalForm, hypothesis: &'a NormalForm) -> Self {
        let source = |token: &'a Token| {
            Some([content(premise).find(|source| source.lemma() == token.lemma())?, token])
        };
        Self { premise, hypothesis, shared: content(hypothesis).filter_map(source).collect() }
    }

    /// Whether both are short statements that were parsed with ease.
    fn is_short(&self) -> bool {
        let is_short = |form: &&NormalForm| {
            (form.is_sure || is_gapped(&form.tree))
                && is_sentence(&form.tree)
                && content(form).count() <= SHORT
        };
        [self.premise, self.hypothesis].iter().all(is_short)
    }

    /// Whether one is the other with words left out or with one changed in place, or if both are
    /// short, with its words in another order.
    fn is_edit(&self) -> bool {
        let stem = |token: &Token| {
            positive_degree(token.lemma())
                .filter(|_| token.kind == Kind::Adjective)
                .unwrap_or_else(|| token.lemma().to_owned())
        };
        let [first, second] =
            [self.premise, self.hypothesis].map(|form| content(form).map(stem).collect::<Vec<_>>());
        let is_within = |short: &[String], long: &[String]| {
            let mut rest = long.iter();
            short.iter().all(|word| rest.any(|other| other == word))
        };
        let is_free = |form: &NormalForm, token: &Token| {
            token.kind != Kind::Name
                && form.marks().word[token.anchor].polarity == Polarity::Up
                && !is_standard(&form.tree, token.anchor)
        };
        let mut changes = content(self.premise)
            .zip(content(self.hypothesis))
            .filter(|(one, other)| one.lemma() != other.lemma());
        let is_in_place = first.len() == second.len()
            && self.premise.is_sure
            && matches!((changes.next(), changes.next()), (Some((one, other)), None) if !is_free(self.premise, one) || !is_free(self.hypothesis, other));
        let is_reordered =
            self.is_short() && self.shared.len() == second.len() && !self.keeps_attachments();
        // The same words may be tagged otherwise in the two, and so get other lemmas.
        let [given, claimed] = [self.premise, self.hypothesis]
            .map(|form| form.tree.words.iter().map(|word| word.lower.clone()).collect::<Vec<_>>());
        is_within(&claimed, &given)
            || is_within(&first, &second)
            || is_within(&second, &first)
            || is_in_place
            || is_reordered
    }

    /// Whether both are plain affirmations, and each word of the hypothesis hangs on what it belongs
    /// to in the premise, as in *a glass bowl* and *a bowl made of glass*.
    fn keeps_attachments(&self) -> bool {
        let (given, claimed) = (&self.premise.tree, &self.hypothesis.tree);
        let source = |word: usize| {
            self.shared
                .iter()
                .find(|[_, token]| token.anchor == word)
                .map(|[source, _]| source.anchor)
        };
        let is_kept = |[from, to]: &[&Token; 2]| {
            let head = claimed[first_conjunct(claimed, to.anchor)].head;
            let Some((head, owner)) = head.and_then(|head| Some((head, source(head)?))) else {
                return true;
            };
            if claimed[head].tag.is_nominal() {
                given
                    .ancestors(from.anchor)
                    .take_while(|&above| {
                        above == owner || given[above].relation != Relation::Conjunct
                    })
                    .any(|above| above == owner)
            } else {
                let roles = [role(given, from.anchor), role(claimed, to.anchor)];
                roles[0].map(|(verb, role)| (verb == owner, role))
                    == roles[1].map(|(_, role)| (true, role))
                    && given.span(owner).contains(&from.anchor)
            }
        };
        let has_same_verb = source(claimed.root()) == Some(given.root());
        // A phrase that the parser gives to the verb may belong to the phrase before it.
        let phrases = claimed
            .dependents(claimed.root(), Relation::Oblique)
            .filter(|&noun| role(claimed, noun).is_none_or(|(_, role)| role != "agent"));
        has_same_verb
            && phrases.filter_map(source).is_sorted()
            && self.premise.is_affirmative()
            && self.hypothesis.is_affirmative()
            && self.shared.iter().all(is_kept)
    }

    /// Whether the premise is too long and loose for a tree, so that alignment has judged nothing,
    /// and has no word that could turn an omission into a stronger claim.
    fn is_beyond_alignment(&self) -> bool {
        let tree = &self.premise.tree;
        let is_telling = |word: usize| {
            Operator::of(tree, word).is_some()
                || HEDGES.contains(&tree[word].lower)
                || tree[word].is(UNIVERSALS)
                || tree[word].is("few nobody none nothing or unless")
        };
        !self.premise.is_sure
            && !is_gapped(tree)
            && content(self.premise).count() > SHORT.max(content(self.hypothesis).count())
            && !(0..tree.len()).any(is_telling)
    }

    /// Whether the hypothesis is the premise less one member of a list outside its subject. The parser
    /// often cannot group such a list, but whatever the grouping, nothing here reverses or pools it.
    fn drops_conjunct(&self) -> bool {
        let words = |form: &'a NormalForm| {
            Vec::from_iter(
                form.tree.words.iter().filter(|word| !word.is(", and")).map(|word| &word.lower),
            )
        };
        let (tree, given, claimed) =
            (&self.premise.tree, words(self.premise), words(self.hypothesis));
        let before = given.iter().zip(&claimed).take_while(|(one, other)| one == other).count();
        let length = given.len().saturating_sub(claimed.len());
        let is_cut = length > 0 && given[before + length..] == claimed[before..];
        let mut places = (0..tree.len()).filter(|&word| !tree[word].is(", and")).skip(before);
        let Some((start, end)) = places.clone().next().zip(places.nth(length.saturating_sub(1)))
        else {
            return false;
        };
        let is_in_subject = (0..tree.len()).any(|noun| {
            tree[noun].relation == Relation::Subject && tree.span(noun).contains(&start)
        });
        let is_member = start > 0
            && (tree[start - 1].is("and")
                || tree.reads(end + 1, "and")
                || tree.reads(end + 1, ", and"));
        let is_upward = self.premise.marks().word[..=end]
            .iter()
            .all(|&place| Place { is_quantified: false, ..place } == Place::TOP);
        let is_pooled =
            mentions(self.premise, POOLING) || (0..tree.len()).any(|head| is_unit(tree, head));
        is_cut && is_member && is_upward && !is_in_subject && !is_pooled && !is_gapped(tree)
    }

    /// Whether it goes from what a thing is to what it does, as from *is a bird* to *flies*, or back.
    /// Models take what is usual for what must be.
    fn is_guess(&self) -> bool {
        let class = |form: &'a NormalForm| {
            let (tree, root) = (&form.tree, form.tree.root());
            (is_predicate(tree, root) && tree[root].tag.is_nominal() && !tree[0].is("there"))
                .then_some(&tree[root].lemma)
        };
        let has_stem = |form: &NormalForm, word: &str| {
            content(form).any(|token| token.lemma().chars().take(4).eq(word.chars().take(4)))
        };
        match (class(self.premise), class(self.hypothesis)) {
            (Some(noun), None) => !has_stem(self.hypothesis, noun),
            (None, Some(noun)) => !has_stem(self.premise, noun),
            _ => false,
        }
    }

    fn is_given(&self, word: usize) -> bool {
        let spelling = self.hypothesis.tree[word].text.to_lowercase();
        self.premise.tree.words.iter().any(|known| known.text.to_lowercase() == spelling)
    }

    /// Whether just one of the two is a denial, and they share no more than a subject. From captions,
    /// models have learned that what is not mentioned is not so.
    fn denies_at_random(&self) -> bool {
        let tree = &self.hypothesis.tree;
        let topic = subject(tree, tree.root())
            .filter(|&noun| !tree[noun].is("there"))
            .map_or(0..0, |noun| tree.span(noun));
        is_denial(self.premise) != is_denial(self.hypothesis)
            && self.shared.iter().all(|[_, token]| topic.contains(&token.anchor))
    }

    /// Whether the hypothesis is not about someone whom the premise does not name.
    fn keeps_subject(&self) -> bool {
        let tree = &self.hypothesis.tree;
        subject(tree, tree.root()).is_none_or(|noun| {
            let is_named =
                tree[noun].tag == Tag::Name || unindexed(&tree[noun].text) != tree[noun].text;
            !is_named || self.is_given(noun)
        })
    }

    fn keeps_names_and_numbers(&self) -> bool {
        let is_name = |form: &NormalForm, token: &Token| {
            token.kind == Kind::Name && form.tree[token.anchor].tag != Tag::Pronoun
        };
        let has_rival = content(self.premise).any(|name| {
            is_name(self.premise, name)
                && self.shared.iter().all(|[source, _]| source.key != name.key)
        });
        self.keeps_subject()
            && self.hypothesis.tokens.iter().all(|token| {
                match token.kind {
            Kind::Quantity(claim) => self.premise.tokens.iter().any(
                |source| matches!(source.kind, Kind::Quantity(quantity) if quantity.implies(claim)),
            ),
            _ if is_name(self.hypothesis, token) => {
                self.is_given(token.anchor) || !(has_rival || self.is_short())
            }
            _ => true,
        }
            })
    }

    /// The role of each shared noun in the premise and in the hypothesis.
    fn roles(&self) -> impl Iterator<Item = [(usize, &'a str); 2]> + Clone {
        let (given, claimed) = (&self.premise.tree, &self.hypothesis.tree);
        self.shared.iter().filter_map(|[source, token]| {
            Some([role(given, source.anchor)?, role(claimed, token.anchor)?])
        })
    }

    /// Whether two arguments of one predicate change places.
    fn swaps_roles(&self) -> bool {
        self.roles().any(|[from, to]| {
            let is_swap = |[other_from, other_to]: [(usize, &str); 2]| {
                let is_exchange = (other_from.1, other_to.1) == (to.1, from.1)
                    || (from.1, other_to.1) == ("agent", "agent");
                let is_exchange = is_exchange
                    && (self.is_short()
                        || self.premise.tree[from.0].lemma == self.hypothesis.tree[to.0].lemma);
                (other_from.0, other_to.0) == (from.0, to.0) && from.1 != to.1 && is_exchange
            };
            self.roles().any(is_swap)
        })
    }

    /// Whether no shared word has another's part in what happens, or a part of a group the whole's.
    fn keeps_roles(&self) -> bool {
        let (given, claimed) = (&self.premise.tree, &self.hypothesis.tree);
        let is_displaced = self.shared.iter().any(|[source, token]| {
            let Some((head, claimed_role)) = role(claimed, token.anchor) else { return false };
            let mut heads =
                (0..given.len()).filter(|&word| given[word].lemma == claimed[head].lemma);
            let fillers = |verb: usize| {
                (0..given.len())
                    .filter(move |&word| role(given, word) == Some((verb, claimed_role)))
            };
            let is_same = |word: usize| {
                let word = if given[word].is(REFLEXIVES) {
                    local_subject(given, word).unwrap_or(word)
                } else {
                    word
                };
                given[word].lower == given[source.anchor].lower || given[word].tag == Tag::Pronoun
            };
            // The premise has that role filled, and by others.
            (self.is_short()
                || claimed_role == "agent"
                    && head == claimed.root()
                    && given[source.anchor].tag == Tag::Name)
                && heads.clone().any(|verb| fillers(verb).next().is_some())
                && !heads.any(|verb| fillers(verb).any(is_same))
        });
        let is_singled_out = self.shared.iter().any(|[source, token]| {
            let first = first_conjunct(given, source.anchor);
            let is_joint = given[first].relation == Relation::Subject
                && given.has(first, Relation::Conjunct)
                && separable_conjuncts(given, first).is_empty();
            is_joint
                && claimed[token.anchor].relation == Relation::Subject
                && !claimed.has(token.anchor, Relation::Conjunct)
        });
        // In "the doctor near the actor danced", nothing is said of the actor.
        let is_bystander = self.is_short()
            && self.shared.iter().any(|[source, token]| {
                let is_inside = subject(given, given.root()).is_some_and(|noun| {
                    noun != first_conjunct(given, source.anchor)
                        && given.span(noun).contains(&source.anchor)
                });
                is_inside
                    && subject(claimed, claimed.root()) == Some(token.anchor)
                    && !matches!(given[source.anchor].relation, Relation::Modifier)
            });
        let is_reversed = self.is_short()
            && self
                .roles()
                .any(|[from, to]| matches!((from.1, to.1), ("from", "to") | ("to", "from")));
        let is_garbled = is_gapped(given) && content(self.premise).count() <= 2 * SHORT;
        !(is_displaced && self.premise.is_sure
            || is_singled_out
            || is_bystander
            || is_garbled
            || is_reversed
            || self.swaps_roles())
    }

    /// Whether the hypothesis's own predicate is more than supposed or reported in the premise.
    fn keeps_claim(&self) -> bool {
        let (given, claimed) = (self.premise.marks(), self.hypothesis.marks());
        let Some([source, token]) =
            self.shared.iter().find(|[_, token]| token.anchor == self.hypothesis.tree.root())
        else {
            return true;
        };
        let mut sources = content(self.premise).filter(|other| other.lemma() == source.lemma());
        claimed.word[token.anchor].is_hypothetical
            || sources.any(|source| !given.word[source.anchor].is_hypothetical)
    }

    /// Whether the hypothesis asserts nothing that the premise only supposes or reports.
    fn keeps_commitment(&self) -> bool {
        let (tree, given) = (&self.premise.tree, self.premise.marks());
        let root = tree.root();
        let is_hedged = given.word[root].is_hypothetical
            || tree.dependents(root, Relation::Complement).any(|clause| {
                given.phrase[clause].is_hypothetical
                    && (self.is_short()
                        || (tree.has(clause, Relation::Subject)
                            && !tree.has(root, Relation::Conjunct)))
            });
        let is_quoted = tree
            .words
            .iter()
            .any(|word| word.text.starts_with(['"', '“']) && word.text.contains(' '));
        let is_hedged = is_hedged || (is_quoted && self.is_short());
        let is_supposed = self.is_short()
            && self.shared.iter().any(|[source, _]| given.word[source.anchor].is_hypothetical);
        let hedges_too = self.hypothesis.marks().word.iter().any(|place| place.is_hypothetical);
        hedges_too || (self.keeps_claim() && !is_supposed && !(is_hedged && self.premise.is_sure))
    }

    /// Whether the hypothesis's predicate stays on its side of a negation.
    fn keeps_negation(&self) -> bool {
        let (given, claimed, root) =
            (self.premise.marks(), self.hypothesis.marks(), self.hypothesis.tree.root());
        let is_flipped = |[source, token]: &[&Token; 2]| {
            token.anchor == root
                && given.word[source.anchor].polarity.times(claimed.word[root].polarity)
                    == Polarity::Down
        };
        let is_counted =
            |form: &NormalForm| form.marks().word[form.tree.root()].polarity == Polarity::Flat;
        !self.shared.iter().any(is_flipped)
            && !(self.is_short() && (is_counted(self.premise) || is_counted(self.hypothesis)))
    }

    /// Whether the hypothesis has some word of each phrase that narrows `head` in the premise.
    fn keeps_dependents(&self, head: usize) -> bool {
        let tree = &self.premise.tree;
        let is_narrowing = |&word: &usize| match tree[word].relation {
            Relation::Adverb => content(self.premise).any(|token| token.anchor == word),
            relation => {
                matches!(relation, Relation::Modifier | Relation::Relative | Relation::Oblique)
            }
        };
        tree.children(head).filter(is_narrowing).all(|word| {
            self.shared.iter().any(|[source, _]| tree.span(word).contains(&source.anchor))
        })
    }

    /// Whether a short hypothesis has some word of each phrase that may be a condition.
    fn keeps_provisos(&self) -> bool {
        let (tree, root) = (&self.premise.tree, self.premise.tree.root());
        let mut provisos = tree
            .dependents(root, Relation::Oblique)
            .filter(|&word| may_be_proviso(tree, word, root, self.premise.marks().word[root]));
        !self.is_short()
            || provisos.all(|word| {
                self.shared.iter().any(|[source, _]| tree.span(word).contains(&source.anchor))
            })
    }

    /// Whether a short hypothesis has each modifier of the premise that takes back its noun.
    fn keeps_privatives(&self) -> bool {
        let tree = &self.premise.tree;
        let mut privatives = (0..tree.len()).filter(|&word| {
            tree[word].relation == Relation::Modifier && class(tree, word) == Class::Privative
        });
        !self.is_short()
            || privatives.all(|word| self.shared.iter().any(|[source, _]| source.anchor == word))
    }

    /// Whether no shared word loses a modifier.
    fn keeps_modifiers(&self) -> bool {
        self.shared.iter().all(|[source, _]| self.keeps_dependents(source.anchor))
    }

    /// Whether no noun is widened in a place that is not upward.
    fn keeps_restrictions(&self) -> bool {
        let (given, tree) = (self.premise.marks(), &self.premise.tree);
        let is_downward = |form: &NormalForm| {
            content(form).any(|token| form.marks().word[token.anchor].polarity != Polarity::Up)
        };
        content(self.premise).filter(|token| given.word[token.anchor].polarity != Polarity::Up).all(
            |token| {
                let is_shared =
                    self.shared.iter().any(|[source, _]| source.lemma() == token.lemma());
                let is_subject = Some(token.anchor) == subject(tree, tree.root());
                match token.kind {
                    Kind::Noun if self.is_short() && is_downward(self.hypothesis) => {
                        is_shared && self.keeps_dependents(token.anchor)
                    }
                    Kind::Noun
                        if is_subject && given.word[token.anchor].polarity == Polarity::Down =>
                    {
                        !is_shared || self.keeps_dependents(token.anchor)
                    }
                    _ => !is_shared || !self.is_short() || self.keeps_dependents(token.anchor),
                }
            },
        )
    }

    /// Whether no shared noun is spoken of more widely.
    fn keeps_determiners(&self) -> bool {
        self.shared.iter().filter(|[_, token]| token.kind == Kind::Noun).all(|[source, token]| {
            let (from, to) = (
                Quantifier::of(&self.premise.tree, source.anchor),
                Quantifier::of(&self.hypothesis.tree, token.anchor),
            );
            let is_general = self.hypothesis.marks().word[token.anchor].polarity != Polarity::Up
                && self.hypothesis.tree[token.anchor].relation == Relation::Subject;
            match (from, to) {
                _ if !self.is_short() && !is_general => true,
                (
                    Quantifier::Some | Quantifier::Increasing | Quantifier::Decreasing,
                    Quantifier::Every | Quantifier::Group,
                ) => !is_general,
                (Quantifier::Some | Quantifier::Decreasing, Quantifier::Increasing)
                | (Quantifier::Every, Quantifier::Some) => false,
                _ => true,
            }
        })
    }

    /// Whether what is to come or may be is not taken as done, nor leave as duty.
    fn keeps_tense(&self) -> bool {
        let tense = |form: &'a NormalForm| {
            let verb = finite_verb(&form.tree, form.tree.root())?;
            form.tokens
                .iter()
                .find(|token| token.kind == Kind::Tense && token.anchor == verb)
                .map(|token| &*token.key)
        };
        match tense(self.premise).zip(tense(self.hypothesis)) {
            Some((from, "+past")) => from.starts_with('+'),
            Some(("+present" | "+past", "must")) if self.is_short() => {
                mentions(self.premise, DUTIES)
            }
            Some((from, "must")) => !among(from, "may can might could"),
            Some((from, "+present" | "will")) => !among(from, "may might could"),
            _ => true,
        }
    }
}

/// The predicate that a noun is an argument of, and its role there, whatever the voice.
fn role(tree: &Tree, noun: usize) -> Option<(usize, &str)> {
    let first = first_conjunct(tree, noun);
    let head = tree[first]
        .head
        .filter(|&head| tree[noun].tag.is_nominal() && !tree[head].tag.is_nominal())?;
    let is_passive = is_passive(tree, head);
    let role = match tree[first].relation {
        Relation::Subject if is_passive => "patient",
        Relation::Subject => "agent",
        Relation::Object => "patient",
        Relation::Oblique => match &*tree[tree.dependent(first, Relation::Marker)?].lower {
            "by" if is_passive => "agent",
            preposition => preposition,
        },
        _ => return None,
    };
    Some((head, role))
}
