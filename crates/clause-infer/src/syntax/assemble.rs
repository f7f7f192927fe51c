//! One rule for each state and each class, named after what it holds.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cfg_core::lexer::Lexer;
use cfg_core::{Grammar, RangeSet, Terminal};
use indexmap::{IndexMap, IndexSet};

use super::automaton::{Automaton, StateId};
use super::classes::{Bigrams, Classes, ExpressionClass, Slot};
use super::expressions::Piece;
use super::fillers::Fillers;
use super::lexical::{Family, Token};
use super::nesting::Pairs;
use super::profile::waste;
use super::rules::{RuleSet, Section, Standing};
use super::scopes::{Confinement, Kind};
use super::terms::{RuleId, Term};
use super::treebank::{Content, Label, Place, Pool, PoolId, Treebank};

/// The most bits that a piece may waste by taking the successors of another.
const TOLERANCE: f64 = 3.0;

/// All that was learnt of a language.
pub(super) struct Syntax<'a, 't> {
    pub(super) lexer: &'a Lexer,
    pub(super) pairs: &'a Pairs,
    pub(super) conditional: Option<(Terminal, Terminal)>,
    pub(super) confinements: &'a [Confinement],
    pub(super) treebank: &'a Treebank<'t>,
    pub(super) automaton: &'a Automaton,
}

struct Assembler<'a, 't> {
    syntax: &'a Syntax<'a, 't>,
    rules: RuleSet,
    fillers: Fillers<'t>,
    states: IndexMap<StateId, RuleId>,
    /// The rule of each keyword pair, by its kind and the start of its inside.
    groups: IndexMap<(Kind, StateId), RuleId>,
    /// The rule of each confined token.
    subjects: BTreeMap<Terminal, RuleId>,
}

impl Syntax<'_, '_> {
    pub(super) fn grammar(&self) -> Option<Grammar> {
        let steps = self.automaton.replay(self.treebank);
        let classes = Classes::new(self.treebank, self.automaton, &steps, self.lexer);
        let mut tokens = BTreeMap::<Slot, Vec<Token>>::new();
        for (state, item) in steps {
            if let (Label::Any(_), Content::Token(token)) = (item.label, &item.content) {
                tokens.entry((state, item.label)).or_default().push(*token);
            }
        }
        let places = tokens
            .values()
            .chain(classes.expressions.iter().flat_map(|class| class.tokens.values()));
        let mut assembler = Assembler {
            syntax: self,
            rules: RuleSet::default(),
            fillers: Fillers::new(self.lexer, places),
            states: IndexMap::new(),
            groups: IndexMap::new(),
            subjects: BTreeMap::new(),
        };
        let start = assembler.rules.declare("start", Section::Start, Standing::Fixed);
        assembler.declare_states();
        assembler
            .rules
            .define(start, Term::Rule(assembler.states[&self.automaton.start(PoolId(0))]));
        assembler.define_states(&classes, &tokens);

        let Assembler { mut rules, fillers, groups, subjects, .. } = assembler;
        for Confinement { subject, allowed, forbidden } in self.confinements {
            let of_kinds = |kinds: &[Kind]| {
                groups
                    .iter()
                    .filter(|((kind, _), _)| kinds.contains(kind))
                    .map(|(_, &rule)| rule)
                    .collect()
            };
            rules.confine(subjects[subject], of_kinds(&[*allowed]), of_kinds(forbidden));
        }
        Some(rules.grammar(fillers.builder.build().ok()?))
    }

    /// The text of a token, if it can be part of a rule's name.
    fn word(&self, terminal: Terminal) -> Option<String> {
        let name = self.lexer.name(terminal);
        (self.lexer.kind(terminal).is_literal() && name.chars().all(|c| c.is_ascii_alphabetic()))
            .then(|| name.to_lowercase())
    }
}

impl<'t> Assembler<'_, 't> {
    fn declare_states(&mut self) {
        let Syntax { automaton, treebank, lexer, confinements, .. } = self.syntax;
        let mut names = IndexMap::<StateId, (String, Section)>::new();
        for (index, &pool) in treebank.pools.keys().enumerate() {
            let name = match pool {
                Pool::Example => ("example".to_owned(), Section::Start),
                Pool::Statement(first, _) => {
                    let word = first.and_then(|first| self.syntax.word(first));
                    (
                        format!("{}_statement", word.as_deref().unwrap_or("simple")),
                        Section::Statements,
                    )
                }
                Pool::Declaration(_, last)
                    if last.is_some_and(|last| self.syntax.pairs.0.contains_key(&last)) =>
                {
                    ("definition".to_owned(), Section::Statements)
                }
                Pool::Declaration(..) => ("declaration".to_owned(), Section::Statements),
                Pool::Outermost(_) => ("outermost_statement".to_owned(), Section::Statements),
                Pool::Specifiers(..) => ("specifiers".to_owned(), Section::Groups),
                Pool::Inside { open, place, .. } => match (lexer.name(open), place) {
                    ("(", Place::Suffix(_)) => ("arguments".to_owned(), Section::Groups),
                    ("[", Place::Suffix(_)) => ("index".to_owned(), Section::Groups),
                    ("(", _) => ("in_parentheses".to_owned(), Section::Groups),
                    ("[", _) => ("in_brackets".to_owned(), Section::Groups),
                    ("{", _) => ("in_braces".to_owned(), Section::Groups),
                    _ => (
                        format!("in_{}", self.syntax.word(open).as_deref().unwrap_or("group")),
                        Section::Statements,
                    ),
                },
            };
            names.entry(automaton.start(PoolId(index))).or_insert(name);
        }
        // Any other state is the rest of a clause, after the last keyword that leads to it.
        for state in automaton.states() {
            let (name, section) = names[&state].clone();
            for (label, target) in automaton.arcs(state) {
                let word = if let Label::Token(terminal) = label {
                    self.syntax.word(terminal)
                } else {
                    None
                };
                let rest = if name.starts_with("after_") || name.ends_with("_rest") {
                    name.clone()
                } else {
                    format!("{name}_rest")
                };
                target.into_iter().for_each(|target| {
                    names.entry(target).or_insert((
                        word.as_ref().map_or(rest.clone(), |word| format!("after_{word}")),
                        section,
                    ));
                });
            }
            self.states.insert(state, self.rules.declare(&name, section, Standing::Minor));
        }
        for &Confinement { subject, .. } in *confinements {
            let rule = self.rules.declare(
                self.syntax.word(subject).as_deref().unwrap_or("confined"),
                Section::Tokens,
                Standing::Fixed,
            );
            self.rules.define(rule, Term::Tokens(RangeSet::single(subject)));
            self.subjects.insert(subject, rule);
        }
    }

    fn define_states(&mut self, classes: &Classes<'t>, tokens: &BTreeMap<Slot, Vec<Token<'t>>>) {
        let automaton = self.syntax.automaton;
        let bodies = self.bodies(classes);
        let expressions: Vec<[Term; 2]> = classes
            .expressions
            .iter()
            .enumerate()
            .map(|(index, class)| self.expression(class, index == 0))
            .collect();
        for (state, rule) in self.states.clone() {
            let mut alternatives = Vec::new();
            for (label, target) in automaton.arcs(state) {
                let class = || classes.of_slot[&(state, label)];
                let symbol = match label {
                    Label::End => Term::EMPTY,
                    Label::Token(terminal) => self.token(terminal),
                    Label::Any(_) => Term::Tokens(self.fillers.allowed(&tokens[&(state, label)])),
                    Label::Group(pool) => self.group(pool),
                    Label::Expression { is_simple, .. } => {
                        expressions[class()][usize::from(is_simple)].clone()
                    }
                    Label::Body | Label::Statement => bodies[class()]
                        [usize::from(classes.singles.contains(&(state, label)))]
                    .clone(),
                };
                alternatives.push(Term::sequence(
                    [symbol]
                        .into_iter()
                        .chain(target.map(|target| Term::Rule(self.states[&target]))),
                ));
            }
            self.rules.define(rule, Term::choice(alternatives));
        }
    }

    /// For each class of bodies: any number of its statements, and one.
    fn bodies(&mut self, classes: &Classes) -> Vec<[Term; 2]> {
        let statement =
            |&kind: &PoolId| Term::Rule(self.states[&self.syntax.automaton.start(kind)]);
        let mut sets: Vec<IndexSet<Term>> = Vec::new();
        for class in &classes.bodies {
            let (finals, others): (Vec<PoolId>, Vec<PoolId>) =
                class.kinds.keys().partition(|kind| classes.finals.contains(kind));
            sets.extend([others, finals].map(|kinds| kinds.iter().map(statement).collect()));
        }
        let name = |index: usize| ["statement", "last_statement"][index % 2];
        let rules: Vec<RuleId> = (0..sets.len())
            .map(|index| self.rules.declare(name(index), Section::Blocks, Standing::Principal))
            .collect();
        self.rules.define_sharing(&rules, &sets);
        let mut both = |(pair, sets): (&[RuleId], &[IndexSet<Term>])| {
            let [other, last] = [0, 1]
                .map(|at| if sets[at].is_empty() { Term::NOTHING } else { Term::Rule(pair[at]) });
            let many = match other.clone() {
                _ if sets[0].is_empty() => last.clone(),
                other if sets[1].is_empty() => {
                    Term::sequence([other.clone(), Term::Star(Box::new(other))])
                }
                other => Term::sequence([
                    Term::Star(Box::new(other.clone())),
                    Term::choice([other, last.clone()]),
                ]),
            };
            let block = self.rules.declare("block", Section::Blocks, Standing::Principal);
            self.rules.define(block, many);
            [Term::Rule(block), Term::choice([other, last])]
        };
        rules.chunks(2).zip(sets.chunks(2)).map(&mut both).collect()
    }

    /// The terms for a class of expressions, with conditionals and without.
    fn expression(&mut self, class: &ExpressionClass<'t>, is_general: bool) -> [Term; 2] {
        if !is_general {
            let rule =
                self.local_language(class, &class.bigrams, special_name(class), Term::NOTHING);
            return [rule.clone(), rule];
        }
        let conditional = self.syntax.conditional.filter(|_| class.has_conditional);
        let whole = conditional
            .map(|_| self.rules.declare("expression", Section::Expressions, Standing::Principal));
        let has_operators = class.bigrams.len() > 2;
        let operand = self.local_language(
            class,
            &class.operands,
            if has_operators { "operand" } else { "value" },
            Term::NOTHING,
        );
        let simple = self.local_language(
            class,
            &class.bigrams,
            if whole.is_some() { "operation" } else { "expression" },
            operand,
        );
        let Some((whole, (question, colon))) = whole.zip(conditional) else {
            return [simple.clone(), simple];
        };
        let branches = Term::sequence([
            self.token(question),
            simple.clone(),
            self.token(colon),
            Term::Rule(whole),
        ]);
        self.rules
            .define(whole, Term::sequence([simple.clone(), Term::choice([Term::EMPTY, branches])]));
        [Term::Rule(whole), simple]
    }

    /// A rule for the sequences of pieces in which every adjacent pair is among `bigrams`.
    fn local_language(
        &mut self,
        class: &ExpressionClass<'t>,
        bigrams: &Bigrams,
        name: &str,
        operand: Term,
    ) -> Term {
        let mut bigrams = bigrams.clone();
        let hosts = pool_successors(&mut bigrams, !class.operands.is_empty());
        let mut rules = IndexMap::<Piece<PoolId>, RuleId>::new();
        for &host in hosts.values() {
            rules.entry(host).or_insert_with(|| match host {
                Piece::Edge => self.rules.declare(name, Section::Expressions, Standing::Principal),
                _ if name == "operand" => {
                    self.rules.declare("suffixes", Section::Expressions, Standing::Minor)
                }
                _ => self.rules.declare(
                    &format!("{name}_rest"),
                    Section::Expressions,
                    Standing::Minor,
                ),
            });
        }
        let mut sets = Vec::new();
        for host in rules.keys() {
            let mut alternative = |&piece: &Piece<PoolId>| {
                let mut any = || Term::Tokens(self.fillers.allowed(&class.tokens[&piece]));
                let symbol = match piece {
                    Piece::Edge => return Term::EMPTY,
                    Piece::Operand => operand.clone(),
                    Piece::Any(_) | Piece::Infix => any(),
                    Piece::Select(mark) => {
                        let words =
                            class.tokens[&piece].iter().map(|token| token.terminal).collect();
                        Term::sequence([self.token(mark), Term::Tokens(words)])
                    }
                    Piece::Group(pool)
                    | Piece::Call(pool)
                    | Piece::Cast(pool)
                    | Piece::Framed(pool) => self.group(pool),
                    Piece::Constant(own)
                    | Piece::Juxtaposed(own)
                    | Piece::InfixWord(own)
                    | Piece::Prefix(own)
                    | Piece::Postfix(own) => self.token(own),
                };
                Term::sequence([symbol, Term::Rule(rules[&hosts[&piece]])])
            };
            sets.push(bigrams[host].keys().map(&mut alternative).collect());
        }
        self.rules.define_sharing(&Vec::from_iter(rules.values().copied()), &sets);
        rules.get(&Piece::Edge).map_or(Term::NOTHING, |&rule| Term::Rule(rule))
    }

    fn token(&self, terminal: Terminal) -> Term {
        self.subjects
            .get(&terminal)
            .map_or(Term::Tokens(RangeSet::single(terminal)), |&rule| Term::Rule(rule))
    }

    /// The term for a group. A keyword pair gets a rule of its own.
    fn group(&mut self, pool: PoolId) -> Term {
        let Pool::Inside { open, is_marked, .. } = self.syntax.treebank.pool(pool) else {
            return Term::Rule(self.states[&self.syntax.automaton.start(pool)]);
        };
        let (inside, close) = (self.syntax.automaton.start(pool), self.syntax.pairs.0[&open]);
        let body =
            Term::sequence([self.token(open), Term::Rule(self.states[&inside]), self.token(close)]);
        let lexer = self.syntax.lexer;
        if !(lexer.kind(open).is_literal() && lexer.name(open).starts_with(char::is_alphabetic)) {
            return body;
        }
        Term::Rule(*self.groups.entry(((open, is_marked), inside)).or_insert_with(|| {
            let [open, close] = [open, close]
                .map(|keyword| self.syntax.word(keyword).unwrap_or("keyword".to_owned()));
            let rule = self.rules.declare(
                &format!("{open}_{close}"),
                Section::Statements,
                Standing::Fixed,
            );
            self.rules.define(rule, body);
            rule
        }))
    }
}

/// For each piece, the piece whose successors it takes, which `bigrams` then has for both.
///
/// Whatever ends an operand takes the same suffixes, if it is seen to take several. Otherwise a
/// piece keeps to its own successors if it has plainly avoided the rest, as `+` avoids `not`.
fn pool_successors(
    bigrams: &mut Bigrams,
    is_general: bool,
) -> BTreeMap<Piece<PoolId>, Piece<PoolId>> {
    let total = |next: &BTreeMap<Piece<PoolId>, u32>| next.values().sum::<u32>();
    let mut pieces = Vec::from_iter(bigrams.keys().copied());
    pieces.sort_by_key(|piece| {
        Reverse((*piece == Piece::Edge, bigrams[piece].len(), total(&bigrams[piece])))
    });
    let mut hosts = BTreeMap::new();
    for piece in pieces {
        let own = bigrams[&piece].clone();
        let wasted = |&host: &Piece<PoolId>| {
            let theirs = &bigrams[&host];
            let lacking =
                theirs.iter().filter(|(next, _)| !own.contains_key(next)).map(|(_, count)| count);
            let wasted = waste(total(&own), lacking.sum(), total(&own) + total(theirs));
            let is_within = own.keys().all(|next| theirs.contains_key(next));
            let is_open = |next: &BTreeMap<Piece<PoolId>, u32>| {
                next.contains_key(&Piece::Edge)
                    && next.keys().any(|next| matches!(next, Piece::Call(_) | Piece::Select(_)))
            };
            let is_alike = is_open(&own)
                && is_open(theirs)
                && (matches!(piece, Piece::Call(_) | Piece::Select(_))
                    || is_within && own.len() > 2);
            let is_chance =
                wasted <= TOLERANCE && (own.len() > 1 || own.contains_key(&Piece::Operand));
            let lends_string = theirs
                .keys()
                .any(|next| matches!(next, Piece::Juxtaposed(_)) && !own.contains_key(next))
                && !matches!(host, Piece::Any(Family::Name) | Piece::Select(_) | Piece::Call(_));
            let is_general = is_general && !lends_string;
            (is_within && own.len() == theirs.len()
                || is_general && (is_alike || is_within && is_chance))
                .then_some((host, wasted))
        };
        let candidates =
            hosts.iter().filter(|(piece, host)| piece == host).filter_map(|(host, _)| wasted(host));
        let host = candidates.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(piece, |(host, _)| host);
        own.into_keys()
            .for_each(|next| _ = bigrams.entry(host).or_default().entry(next).or_insert(1));
        hosts.insert(piece, host);
    }
    hosts
}

/// What to call a class that is not the general one.
fn special_name(class: &ExpressionClass) -> &'static str {
    let has = |test: fn(&Piece<PoolId>) -> bool| class.bigrams.keys().any(test);
    let mut lasts = class
        .bigrams
        .iter()
        .filter(|(_, next)| next.contains_key(&Piece::Edge))
        .map(|(last, _)| last);
    if lasts.all(|last| matches!(last, Piece::Call(_) | Piece::Juxtaposed(_))) {
        "call"
    } else if has(|piece| {
        matches!(piece, Piece::Any(Family::Number | Family::String) | Piece::Group(_))
    }) && !has(|piece| piece.is_suffix())
    {
        "item"
    } else if has(|piece| matches!(piece, Piece::Select(_))) {
        "variable"
    } else {
        "name"
    }
}
