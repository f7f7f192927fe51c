//! Writing EBNF.

use super::dialect::Ebnf;
use super::tokens::{EXCEPT, KINDS, VERSION, continues_name, starts_name};
use crate::conditions::Condition;
use crate::grammar::{Grammar, Nonterminal};
use crate::lexer::{Action, Insertion, Lexer, Mode, ModeChange, TokenKind, TokenRule};
use crate::notation::infix::{RuleText, definitions, fill, lay_out};
use crate::notation::lexicon::{LexerRuleText, NamedLexer, used_tokens};
use crate::notation::names::{Names, is_visible};
use crate::notation::syntax::END;
use crate::ranges::{RangeSet, Terminal};
use crate::terminals::Terminals;

pub(in crate::notation) fn write(grammar: &Grammar) -> String {
    let EbnfText { header, rules, rest } = EbnfText::new(grammar);
    [header].into_iter().chain(rules.into_iter().map(|(_, lines)| lines)).chain([rest]).collect()
}

/// The text of a grammar, in its parts.
pub(in crate::notation) struct EbnfText {
    /// The lines that name the version and the kind of terminal, where those need naming.
    pub(in crate::notation) header: String,
    /// Each rule of the syntax, with its lines.
    pub(in crate::notation) rules: Vec<(RuleText, String)>,
    /// The conditions and the lexer.
    pub(in crate::notation) rest: String,
}

impl EbnfText {
    pub(in crate::notation) fn new(grammar: &Grammar) -> Self {
        let (terminals, lexer) = (grammar.terminals(), grammar.terminals().lexer());
        let version = if lexer.is_some() || !grammar.conditions().is_empty() { VERSION } else { 1 };
        let mut header = String::new();
        if version > 1 {
            header += &format!("/* elenchus-ebnf: {version} */\n");
        }
        if let Some((name, _)) = KINDS[1..].iter().find(|(_, kind)| *kind == terminals.kind()) {
            header += &format!("/* terminals: {name} */\n");
        }

        let mut names = Names::new(grammar, &lexer.map_or(Vec::new(), supplied_names), legal);
        let lexicon = lexer.map(|lexer| TerminalSection::new(lexer, &mut names));
        let tokens = lexicon.as_ref().map_or(&[][..], |lexicon| &lexicon.tokens);
        let names = names.map(bracketed);
        let rules =
            definitions(grammar, &names, &mut Ebnf { terminals, tokens, spells: None, version });
        let rules = rules.into_iter().map(|rule| {
            let lines = lay_out(&format!("{} ::=", names[rule.head]), &rule.alternatives, "");
            (rule, lines)
        });
        let mut rest = directives(grammar.conditions().iter().map(|c| condition(c, &names)));
        rest.extend(
            lexicon
                .as_ref()
                .map(|lexicon| lexicon.text(&used_tokens(grammar, lexicon.named.lexer))),
        );
        Self { header, rules: rules.collect(), rest }
    }
}

fn legal(name: &str) -> String {
    name.replace(|c| c == '>' || !is_visible(c), "_")
}

fn bracketed(name: String) -> String {
    let is_bare = name.starts_with(starts_name) && name.chars().all(continues_name);
    if is_bare { name } else { format!("<{name}>") }
}

/// A name in a directive's list, which the word `except` would end.
fn listed(name: &str) -> String {
    if name == EXCEPT { format!("<{name}>") } else { name.to_owned() }
}

/// A paragraph with as many directives on each line as fit.
fn directives(all: impl Iterator<Item = String>) -> String {
    let all = Vec::from_iter(all);
    if all.is_empty() { String::new() } else { "\n".to_owned() + &fill("", &all, "  ", "") }
}

fn condition(condition: &Condition, names: &Names) -> String {
    let list = |all: &[Nonterminal]| {
        String::from_iter(all.iter().map(|&n| format!(" {}", listed(&names[n]))))
    };
    match condition {
        &Condition::Same { first, second } => format!("@same {} = {}", names[first], names[second]),
        &Condition::Distinct { item, scope } => {
            format!("@distinct {} in {}", names[item], names[scope])
        }
        &Condition::Declared { usage, declaration } => {
            format!("@declared {} by {}", names[usage], names[declaration])
        }
        Condition::Within { subject, allowed, forbidden } => {
            let except = if forbidden.is_empty() { String::new() } else { format!(" {EXCEPT}") };
            format!("@within {}:{}{except}{}", names[*subject], list(allowed), list(forbidden))
        }
    }
}

/// The names that mean something without a rule, in a grammar with this lexer.
fn supplied_names(lexer: &Lexer) -> Vec<&str> {
    let supplied = lexer.terminals().filter(|&terminal| lexer.kind(terminal).is_supplied());
    let has_end = lexer.fragments().nonterminals().any(|n| lexer.is_only_at_end(n));
    supplied.map(|terminal| lexer.name(terminal)).chain(has_end.then_some(END)).collect()
}

/// What follows `@terminals`.
struct TerminalSection<'l> {
    named: NamedLexer<'l>,
    /// How the syntax writes each token.
    tokens: Vec<String>,
}

impl<'l> TerminalSection<'l> {
    fn new(lexer: &'l Lexer, names: &mut Names) -> Self {
        let is_inline = |t| lexer.kind(t).is_literal() && lexer.rules_of(t).next().is_some();
        let mut named = NamedLexer::new(lexer, names, legal, is_inline);
        named.fragment_names = named.fragment_names.map(bracketed);
        named.rules.iter_mut().for_each(|(name, _)| *name = bracketed(std::mem::take(name)));
        named.tokens = named.tokens.into_iter().map(|name| name.map(bracketed)).collect();
        let characters = Terminals::default();
        let ebnf = Ebnf { terminals: &characters, tokens: &[], spells: None, version: VERSION };
        let token = |terminal: Terminal| {
            let (base, literal) = (lexer.base(terminal), || ebnf.quoted(lexer.name(terminal)));
            let tie = if base == terminal { "" } else { "~" };
            format!("{tie}{}", named.tokens[base as usize].clone().unwrap_or_else(literal))
        };
        Self { tokens: lexer.terminals().map(token).collect(), named }
    }

    fn text(&self, used: &RangeSet) -> String {
        let (lexer, terminals) = (self.named.lexer, &Terminals::default());
        let mut text = directives(self.settings(used).into_iter());
        let mut modes = &[Mode::DEFAULT][..];
        let mut ebnf = Ebnf { terminals, tokens: &[], spells: Some(lexer), version: VERSION };
        for LexerRuleText { name, alternatives, rule } in self.named.spell(&mut ebnf) {
            if let Some(rule) = rule.filter(|rule| rule.modes != modes) {
                modes = &rule.modes;
                text += &self.mode_line(modes);
            }
            let commands = rule.map_or(Vec::new(), |rule| self.commands(&name, rule, used));
            let end = if commands.is_empty() { "" } else { " -> " };
            text += &lay_out(
                &format!("{name} ::="),
                &alternatives,
                &format!("{end}{}", commands.join(", ")),
            );
        }
        let brackets = lexer.layout().into_iter().flat_map(|(layout, _)| &layout.brackets);
        let mentioned = used.union(&brackets.flat_map(|&(open, close)| [open, close]).collect());
        text.extend(
            self.named.without_rules(&mentioned).into_iter().map(|name| format!("{name} ::= []\n")),
        );
        let is_idle =
            |mode: &Mode| !self.named.rules.iter().any(|(_, rule)| rule.modes.contains(mode));
        text.extend(lexer.modes().skip(1).filter(is_idle).map(|mode| self.mode_line(&[mode])));
        text
    }

    fn settings(&self, used: &RangeSet) -> Vec<String> {
        let lexer = self.named.lexer;
        let mut settings = vec!["@terminals".to_owned()];
        settings.extend(lexer.is_caseless().then(|| "@caseless".to_owned()));
        settings.extend(lexer.is_contextual().then(|| "@contextual".to_owned()));
        let list = |word: &str, tokens: &[Terminal]| {
            let tokens = tokens.iter().map(|&terminal| self.tokens[terminal as usize].clone());
            fill(&format!("{word} "), &Vec::from_iter(tokens), " ", "  ").trim_end().to_owned()
        };
        if let Some((layout, _)) = lexer.layout() {
            let brackets = layout.brackets.iter().flat_map(|&(open, close)| [open, close]);
            let word = if layout.indentation { "@indentation" } else { "@newlines" };
            settings.push(list(word, &Vec::from_iter(brackets)));
            settings
                .extend((!layout.bullets.is_empty()).then(|| list("@bullets", &layout.bullets)));
        }
        if let Some(Insertion { terminal, closers }) = lexer.inserted() {
            settings.push(list("@inserted", &[&[*terminal], &closers[..]].concat()));
        }
        let literals = lexer
            .terminals()
            .filter(|&t| lexer.base(t) == t && self.named.tokens[t as usize].is_none());
        let (soft, mut reserved): (Vec<_>, Vec<_>) =
            literals.partition(|&terminal| lexer.kind(terminal) == TokenKind::SoftKeyword);
        reserved.retain(|&terminal| !used.contains(terminal));
        let lists = [("@soft", soft), ("@reserved", reserved)].into_iter();
        settings
            .extend(lists.filter(|(_, all)| !all.is_empty()).map(|(word, all)| list(word, &all)));
        settings
    }

    fn commands(&self, name: &str, rule: &TokenRule, used: &RangeSet) -> Vec<String> {
        let mut commands = Vec::from_iter(match rule.action {
            Action::Skip => Some("skip".to_owned()),
            Action::More => Some("more".to_owned()),
            Action::Emit(terminal) if self.tokens[terminal as usize] != name => {
                Some(format!("type({})", self.tokens[terminal as usize]))
            }
            Action::Emit(terminal) => (!used.contains(terminal) && rule.mode_changes.is_empty())
                .then(|| "token".to_owned()),
        });
        commands.extend(rule.mode_changes.iter().map(|change| match *change {
            ModeChange::Push(mode) => format!("push({})", self.mode(mode)),
            ModeChange::Set(mode) => format!("mode({})", self.mode(mode)),
            ModeChange::Pop => "pop".to_owned(),
        }));
        commands
    }

    fn mode_line(&self, modes: &[Mode]) -> String {
        format!("\n@mode {}\n", Vec::from_iter(modes.iter().map(|&mode| self.mode(mode))).join(" "))
    }

    fn mode(&self, mode: Mode) -> String {
        listed(&bracketed(legal(self.named.lexer.mode_name(mode))))
    }
}
