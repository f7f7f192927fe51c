//! Simple deterministic grammars.

mod reduce;
mod written;

use smallvec::SmallVec;

use crate::builder::GrammarBuilder;
use crate::grammar::{Grammar, Nonterminal};
use crate::ranges::RangeSet;
use crate::terminals::Terminals;

/// What a rule of a simple grammar starts with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lead {
    /// Any one terminal of a class.
    Class(RangeSet),
    /// The end of the input.
    End,
}

/// The nonterminals that follow a rule's lead.
pub type Tail = SmallVec<[Nonterminal; 4]>;

/// The right-hand side of a rule of a simple grammar.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SimpleRule {
    /// What the rule reads.
    pub lead: Lead,
    /// What it then expects.
    pub tail: Tail,
}

/// Why rules do not form a simple grammar.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotSimple {
    /// There is no start symbol, or a tail names a nonterminal that is not listed.
    #[error("nonterminal {} is not listed", .0.index())]
    Unlisted(Nonterminal),
    /// A class is empty or holds something that is not a terminal.
    #[error("a rule of nonterminal {} has an empty or foreign class", .0.index())]
    BadClass(Nonterminal),
    /// A rule starts with a nonterminal.
    #[error("a rule of nonterminal {} does not start with a terminal", .0.index())]
    NoLead(Nonterminal),
    /// Two rules of a nonterminal can start alike.
    #[error("two rules of nonterminal {} can start with the same terminal", .0.index())]
    Conflict(Nonterminal),
    /// The end marker could come before other input, or could be left out.
    #[error("nonterminal {} puts the end marker somewhere other than the end", .0.index())]
    MisplacedEnd(Nonterminal),
}

/// A grammar in Greibach form in which a nonterminal and the next terminal determine the rule.
///
/// Such a grammar's language is prefix-free. Others, such as `a*`, become simple once every
/// word is followed by an end marker: if any rule reads [`Lead::End`], every derivation ends
/// with one such rule, and the language is that of the words before the marker.
///
/// The start symbol is nonterminal 0.
#[derive(Clone, Debug)]
pub struct SimpleGrammar {
    terminals: Terminals,
    rules: Vec<Vec<SimpleRule>>,
    has_end_marker: bool,
}

impl SimpleGrammar {
    /// The start symbol of every simple grammar.
    pub const START: Nonterminal = Nonterminal::new(0);

    /// Checks `rules`, which lists the rules of each nonterminal in turn.
    ///
    /// # Errors
    /// If the rules are not those of a simple grammar.
    pub fn new(
        terminals: impl Into<Terminals>,
        rules: Vec<Vec<SimpleRule>>,
    ) -> Result<Self, NotSimple> {
        let has_end_marker = rules.iter().flatten().any(|rule| rule.lead == Lead::End);
        let grammar = Self { terminals: terminals.into(), rules, has_end_marker };
        grammar.check_rules()?;
        grammar.check_end_marker()?;
        Ok(grammar)
    }

    /// The kind of terminal, and the way between text and terminals.
    pub fn terminals(&self) -> &Terminals {
        &self.terminals
    }

    /// Whether the rules read an end marker after each word.
    pub fn has_end_marker(&self) -> bool {
        self.has_end_marker
    }

    /// Every nonterminal, in order.
    pub fn nonterminals(&self) -> impl ExactSizeIterator<Item = Nonterminal> + Clone + use<> {
        (0..self.rules.len()).map(Nonterminal::new)
    }

    /// The rules of `nonterminal`.
    pub fn rules_of(&self, nonterminal: Nonterminal) -> &[SimpleRule] {
        &self.rules[nonterminal.index()]
    }

    /// The same language as an ordinary grammar. A rule for the end marker becomes an empty rule.
    pub fn to_grammar(&self) -> Grammar {
        let mut builder = GrammarBuilder::new(self.terminals.clone());
        builder.nonterminal("start");
        for index in 1..self.rules.len() {
            builder.nonterminal(&format!("n{index}"));
        }
        for head in self.nonterminals() {
            for rule in self.rules_of(head) {
                let lead = match &rule.lead {
                    Lead::Class(set) => Some(builder.class(set.clone())),
                    Lead::End => None,
                };
                builder.add(head, lead.into_iter().chain(rule.tail.iter().map(|&n| n.into())));
            }
        }
        builder.build(Self::START).expect("`new` checked every symbol and class")
    }

    fn check_rules(&self) -> Result<(), NotSimple> {
        let mut used =
            self.rules.iter().flatten().flat_map(|rule| &rule.tail).chain([&Self::START]);
        if let Some(&unlisted) = used.find(|n| n.index() >= self.rules.len()) {
            return Err(NotSimple::Unlisted(unlisted));
        }
        let all = self.terminals.all();
        for head in self.nonterminals() {
            let (mut ranges, mut ends) = (Vec::new(), 0);
            for rule in self.rules_of(head) {
                match &rule.lead {
                    Lead::Class(set) if set.is_empty() || !set.is_subset(&all) => {
                        return Err(NotSimple::BadClass(head));
                    }
                    Lead::Class(set) => ranges.extend(set.ranges()),
                    Lead::End => ends += 1,
                }
            }
            ranges.sort_unstable_by_key(|range| *range.start());
            if ends > 1 || ranges.windows(2).any(|pair| pair[1].start() <= pair[0].end()) {
                return Err(NotSimple::Conflict(head));
            }
        }
        Ok(())
    }

    /// Each reachable nonterminal must either always end with the marker or never read it.
    fn check_end_marker(&self) -> Result<(), NotSimple> {
        let mut ends_input = vec![None; self.rules.len()];
        let mut agenda = vec![(Self::START, self.has_end_marker)];
        while let Some((head, ends)) = agenda.pop() {
            match ends_input[head.index()].replace(ends) {
                Some(known) if known == ends => continue,
                Some(_) => return Err(NotSimple::MisplacedEnd(head)),
                None => {}
            }
            for rule in self.rules_of(head) {
                if (rule.lead == Lead::End) != (ends && rule.tail.is_empty()) {
                    return Err(NotSimple::MisplacedEnd(head));
                }
                agenda.extend(
                    rule.tail
                        .iter()
                        .enumerate()
                        .map(|(i, &n)| (n, ends && i + 1 == rule.tail.len())),
                );
            }
        }
        Ok(())
    }
}
