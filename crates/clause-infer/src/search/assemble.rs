//! Writing a description out as a [`Grammar`] that people can read.

use std::cmp::Reverse;

use cfg_core::{Grammar, GrammarBuilder, Nonterminal, RangeSet, Symbol, Terminals};

use super::automaton::Automaton;
use super::description::{Description, Model};
use super::draft::{Draft, Production, SymbolId};
use super::tokenisation::Tokenisation;
use crate::exchange::Unit;

pub(super) fn assemble(
    description: &Description,
    text: &Tokenisation,
    terminals: &Terminals,
) -> Grammar {
    let mut builder = GrammarBuilder::new(terminals.clone());
    let start = builder.nonterminal("start");
    let members = description.classes.members();
    let mut writer =
        Writer { builder, text, terminals, bodies: vec![None; members.len()], members };
    match &description.model {
        Model::Grammar { draft, exceptions } if exceptions.is_empty() => {
            writer.phrases(draft, start)
        }
        Model::Grammar { draft, exceptions } => {
            let sentence = writer.builder.nonterminal("sentence");
            writer.phrases(draft, sentence);
            let exception = writer.builder.fresh("exception");
            writer.builder.add(start, [sentence.into()]).add(start, [exception.into()]);
            for &index in exceptions {
                let body = writer.spell(&text.sentences[index]);
                writer.builder.add(exception, body);
            }
        }
        Model::Automaton(automaton) => writer.automaton(automaton, start),
    }
    writer.builder.build(start).expect("every symbol comes from this builder and the corpus")
}

struct Writer<'a> {
    builder: GrammarBuilder,
    text: &'a Tokenisation,
    terminals: &'a Terminals,
    members: Vec<Vec<Unit>>,
    /// What stands for each class that has been written.
    bodies: Vec<Option<Vec<Symbol>>>,
}

impl Writer<'_> {
    /// Writes the nonterminals in the order in which a reader meets them.
    fn phrases(&mut self, draft: &Draft, start: Nonterminal) {
        let mut order: Vec<(SymbolId, Nonterminal)> = vec![(draft.start, start)];
        let rules_of = |head: SymbolId| draft.rules.iter().filter(move |rule| rule.head == head);
        let is_word = |rule: &Production| rule.body.len() == 1 && draft.is_terminal(rule.body[0]);
        let mut next = 0;
        while let Some(&(symbol, head)) = order.get(next) {
            next += 1;
            let mut rules: Vec<&Production> = rules_of(symbol).collect();
            rules.sort_by_key(|rule| (rule.body.contains(&symbol), rule.body.len()));
            for rule in rules {
                let mut body = Vec::new();
                for (at, &part) in rule.body.iter().enumerate() {
                    body.extend(self.separator(at));
                    if draft.is_terminal(part) {
                        body.extend(self.class(part));
                    } else if let Some(&(_, known)) =
                        order.iter().find(|(symbol, _)| *symbol == part)
                    {
                        body.push(known.into());
                    } else {
                        let new = if rules_of(part).all(is_word) {
                            let classes = rules_of(part).map(|rule| usize::from(rule.body[0]));
                            let units: Vec<Unit> =
                                classes.flat_map(|c| self.members[c].clone()).collect();
                            self.name_after(&units)
                        } else {
                            let is_list = rules_of(part).any(|rule| {
                                rule.body.first() == Some(&part) || rule.body.last() == Some(&part)
                            });
                            self.builder.fresh(if is_list { "sequence" } else { "phrase" })
                        };
                        order.push((part, new));
                        body.push(new.into());
                    }
                }
                self.builder.add(head, body);
            }
        }
    }

    fn automaton(&mut self, automaton: &Automaton, start: Nonterminal) {
        let mut states = vec![start];
        states.extend((1..automaton.transitions.len()).map(|_| self.builder.fresh("state")));
        for (&state, transitions) in states.iter().zip(&automaton.transitions) {
            for (&class, &next) in transitions {
                let body = self.separator(state.index()).into_iter().chain(self.class(class));
                self.builder.add(state, body.chain([states[next].into()]));
            }
        }
        for (&state, _) in states.iter().zip(&automaton.is_final).filter(|(_, is_final)| **is_final)
        {
            self.builder.add(state, []);
        }
    }

    /// The symbols for any unit of a class.
    fn class(&mut self, class: SymbolId) -> Vec<Symbol> {
        let class = usize::from(class);
        if let Some(known) = &self.bodies[class] {
            return known.clone();
        }
        let mut units = self.members[class].clone();
        units.sort_by_key(|&unit| Reverse(self.text.counts[unit]));
        let body = if units.len() == 1 {
            self.spell(&units)
        } else {
            let head = self.name_after(&units);
            let spelling = |unit: &Unit| &self.text.spellings[*unit];
            let (short, long): (Vec<Unit>, Vec<Unit>) =
                units.iter().partition(|unit| spelling(unit).len() == 1);
            let short = self.builder.class(short.iter().map(|unit| spelling(unit)[0]).collect());
            self.builder.add(head, [short]);
            for unit in long {
                let body = self.spell(&[unit]);
                self.builder.add(head, body);
            }
            vec![head.into()]
        };
        self.bodies[class].insert(body).clone()
    }

    /// A new nonterminal, named after the commonest of its units that is made of letters or digits.
    fn name_after(&mut self, units: &[Unit]) -> Nonterminal {
        let words = units
            .iter()
            .map(|&unit| (self.text.counts[unit], self.terminals.join(&self.text.spellings[unit])));
        let name = match words.filter(|(_, word)| word.chars().all(char::is_alphanumeric)).max() {
            Some((_, word)) => format!("like_{word}"),
            None => "sign".to_owned(),
        };
        self.builder.fresh(&name)
    }

    fn spell(&mut self, units: &[Unit]) -> Vec<Symbol> {
        let mut body = Vec::new();
        for (at, &unit) in units.iter().enumerate() {
            body.extend(self.separator(at));
            let terminals = self.text.spellings[unit].iter();
            body.extend(terminals.map(|&terminal| self.builder.class(RangeSet::single(terminal))));
        }
        body
    }

    /// What comes before the part at `position` of a sequence.
    fn separator(&mut self, position: usize) -> Option<Symbol> {
        self.text
            .separator
            .filter(|_| position > 0)
            .map(|separator| self.builder.class(RangeSet::single(separator)))
    }
}
