//! Copies of a grammar with less in them.

use crate::builder::GrammarBuilder;
use crate::grammar::{Grammar, Nonterminal, Rule, Symbol};
use crate::graph;
use crate::ranges::RangeSet;
use crate::terminals::TerminalKind;

impl Grammar {
    /// The same language and trees, without the rules and nonterminals that no derivation of a
    /// word uses. Names, operators, conditions and order stay; numbers do not. The start symbol
    /// always stays.
    #[must_use]
    pub fn trim(&self) -> Self {
        let shortest = self.shortest();
        let is_productive = |rule: &Rule| shortest.length_of(&rule.body).is_some();
        let used = graph::reachable(self.nonterminals().len(), [self.start().index()], |head| {
            let rules = self.rules_of(Nonterminal::new(head)).iter().filter(|r| is_productive(r));
            rules.flat_map(Rule::nonterminals).map(Nonterminal::index)
        });
        self.copy(|n| used[n.index()], is_productive, RangeSet::clone)
    }

    /// The trimmed grammar of the words that use only the characters of `alphabet`.
    #[must_use]
    pub fn narrow(&self, alphabet: &str) -> Self {
        let (terminals, chars) = (self.terminals(), alphabet.chars().collect::<RangeSet>());
        if let Some((lexer, kept)) = terminals.lexer().map(|lexer| lexer.narrow(&chars)) {
            return Self {
                terminals: lexer.into(),
                ..self.map_classes(|class| class.intersection(&kept))
            };
        }
        let is_spelled = |word: &str| word.chars().all(|c| chars.contains(c.into()));
        let kept = match terminals.kind() {
            TerminalKind::Words(_) => (terminals.all().iter())
                .filter(|&terminal| terminals.word(terminal).is_some_and(is_spelled))
                .collect(),
            _ => chars,
        };
        self.map_classes(|class| class.intersection(&kept))
    }

    /// The trimmed grammar with each class replaced. What is not a terminal is left out.
    #[must_use]
    pub fn map_classes(&self, change: impl Fn(&RangeSet) -> RangeSet) -> Self {
        self.with_classes(change).trim()
    }

    /// The same before it is trimmed, so that nonterminals keep their numbers.
    pub(crate) fn with_classes(&self, change: impl Fn(&RangeSet) -> RangeSet) -> Self {
        let all = self.terminals().all();
        self.copy(|_| true, |_| true, |class| change(class).intersection(&all))
    }

    /// The kept rules of kept nonterminals, which must mention no others.
    fn copy(
        &self,
        is_kept: impl Fn(Nonterminal) -> bool,
        keeps_rule: impl Fn(&Rule) -> bool,
        map_class: impl Fn(&RangeSet) -> RangeSet,
    ) -> Self {
        let mut builder = GrammarBuilder::new(self.terminals().clone());
        let classes: Vec<Symbol> =
            self.classes().map(|set| builder.class(map_class(set))).collect();
        let copies: Vec<_> = (self.nonterminals())
            .map(|n| is_kept(n).then(|| builder.nonterminal(self.name(n))))
            .collect();
        for (original, copy) in self.nonterminals().zip(&copies) {
            let Some(head) = *copy else { continue };
            for rule in self.rules_of(original).iter().filter(|rule| keeps_rule(rule)) {
                let body = rule.body.iter().map(|symbol| match symbol {
                    Symbol::Class(class) => classes[class.index()],
                    Symbol::Nonterminal(n) => copies[n.index()].expect("it is kept").into(),
                });
                builder.add(head, body);
            }
            if let Some(operator) = self.operator(original) {
                builder.mark(head, operator);
            }
        }
        for condition in self.conditions() {
            if let Some(copy) = condition.translate(|n| copies[n.index()]) {
                builder.condition(copy);
            }
        }
        let start = copies[self.start().index()].expect("the start symbol is kept");
        builder.finish(start)
    }
}
