//! The syntax of one `.g4` file. Labels, arguments and a parser's actions are read and dropped.

use super::literals::{set, string};
use super::words::AntlrReader;
use crate::notation::cursor::Cursor;
use crate::notation::error::Fault;
use crate::notation::syntax::{
    Alternatives, Definition, Expression, LexerCommand, Lexical, Located, nest,
};
use crate::ranges::RangeSet;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum GrammarKind {
    Combined,
    Lexer,
    Parser,
}

pub(super) struct AntlrFile {
    pub(super) kind: GrammarKind,
    pub(super) name: Located,
    pub(super) imports: Vec<Located>,
    /// The lexer grammar of a parser grammar.
    pub(super) vocabulary: Option<Located>,
    pub(super) is_caseless: bool,
    pub(super) rules: Vec<AntlrRule>,
}

pub(super) struct AntlrRule {
    pub(super) definition: Definition,
    /// The rule's own `caseInsensitive`, which overrides the grammar's.
    pub(super) is_caseless: Option<bool>,
    /// By alternative, whether it is marked `<assoc=right>`.
    pub(super) associates_right: Vec<bool>,
}

pub(super) fn file(at: Cursor, ignores_code: bool) -> Result<AntlrFile, Fault> {
    let mut reader = AntlrReader { at, ignores_code, is_lexical: false, is_right: false };
    reader.skip()?;
    reader.file()
}

impl AntlrReader<'_> {
    fn file(&mut self) -> Result<AntlrFile, Fault> {
        let kind = if self.keyword("lexer")? {
            GrammarKind::Lexer
        } else if self.keyword("parser")? {
            GrammarKind::Parser
        } else {
            GrammarKind::Combined
        };
        if !self.keyword("grammar")? {
            return Err(self.at.expected("`grammar`"));
        }
        let (name, imports, rules) = (self.name()?, Vec::new(), Vec::new());
        let mut file =
            AntlrFile { kind, name, imports, vocabulary: None, is_caseless: false, rules };
        self.expect(";")?;
        let mut modes = Vec::new();
        while self.at.peek().is_some() {
            if self.keyword("import")? {
                self.imports(&mut file.imports)?;
            } else if self.keyword("mode")? {
                modes = vec![self.name()?.1];
                self.expect(";")?;
            } else if self.opens_block("options")? {
                for (key, value) in self.options()? {
                    match &*key {
                        "tokenVocab" => file.vocabulary = Some(value),
                        "caseInsensitive" => file.is_caseless = value.1 == "true",
                        _ => {}
                    }
                }
            } else if self.opens_block("tokens")? || self.opens_block("channels")? {
                // A token without a rule needs no declaring here, and every channel is hidden.
                self.code('{', '}')?;
            } else if !self.named_action()? {
                file.rules.push(self.rule(&modes)?);
            }
        }
        Ok(file)
    }

    fn imports(&mut self, imports: &mut Vec<Located>) -> Result<(), Fault> {
        loop {
            let name = self.name()?;
            imports.push(if self.eat("=")? { self.name()? } else { name });
            if !self.eat(",")? {
                return self.expect(";");
            }
        }
    }

    /// Reads `{ key = value; … }`. A value that is a path gives its last part.
    fn options(&mut self) -> Result<Vec<(String, Located)>, Fault> {
        let mut options = Vec::new();
        self.expect("{")?;
        while !self.eat("}")? {
            let (_, key) = self.name()?;
            self.expect("=")?;
            let (offset, value) = (self.at.offset, self.at.take_while(|c| c != ';'));
            let value = value.trim().trim_matches('\'').rsplit('/').next().unwrap_or_default();
            options.push((key, (offset, value.to_owned())));
            self.expect(";")?;
        }
        Ok(options)
    }

    fn rule(&mut self, modes: &[String]) -> Result<AntlrRule, Fault> {
        while self.keyword("public")? || self.keyword("private")? || self.keyword("protected")? {}
        let is_fragment = self.keyword("fragment")?;
        let (offset, name) = self.name()?;
        self.is_lexical = name.starts_with(char::is_uppercase);
        let is_caseless = self.preamble()?;
        let (mut alternatives, mut associates_right) = (Vec::new(), Vec::new());
        loop {
            self.is_right = false;
            alternatives.push(self.sequence(0)?);
            associates_right.push(self.is_right);
            if self.eat("#")? {
                self.name()?;
            }
            if !self.eat("|")? {
                break;
            }
        }
        let mut definition = Definition::new(offset, &name, alternatives);
        if self.is_lexical {
            let commands = Some(self.commands()?).filter(|_| !is_fragment).unwrap_or_default();
            definition.lexical = Some(Lexical { modes: modes.to_vec(), commands });
        }
        self.expect(";")?;
        while self.keyword("catch")? && self.code('[', ']')? || self.keyword("finally")? {
            self.code('{', '}')?;
        }
        Ok(AntlrRule { definition, is_caseless, associates_right })
    }

    /// Reads from a rule's name to its colon, and returns its `caseInsensitive`.
    fn preamble(&mut self) -> Result<Option<bool>, Fault> {
        let mut is_caseless = None;
        while !self.eat(":")? {
            if self.opens_block("options")? {
                let found = self.options()?.into_iter().find(|(key, _)| key == "caseInsensitive");
                is_caseless = found.map(|(_, (_, value))| value == "true");
            } else if self.keyword("throws")? || self.eat(",")? || self.eat(".")? {
                self.name()?;
            } else if !(self.keyword("returns")?
                || self.keyword("locals")?
                || self.code('[', ']')?
                || self.named_action()?)
            {
                return Err(self.at.expected("`:`"));
            }
        }
        Ok(is_caseless)
    }

    /// Reads `-> skip`, `-> type(NAME), popMode` and the like.
    fn commands(&mut self) -> Result<Vec<LexerCommand>, Fault> {
        let (mut commands, mut is_hidden) = (vec![LexerCommand::Token], false);
        let mode = |(offset, name): Located| {
            (offset, if name == "0" { "DEFAULT_MODE".into() } else { name })
        };
        let mut mark = "->";
        while self.eat(std::mem::replace(&mut mark, ","))? {
            let (offset, word) = self.name()?;
            let argument = self.eat("(")?.then(|| self.name()).transpose()?;
            if argument.is_some() {
                self.expect(")")?;
            }
            match (&*word, argument) {
                ("skip", None) => commands.push(LexerCommand::Skip),
                ("more", None) => commands.push(LexerCommand::More),
                ("popMode", None) => commands.push(LexerCommand::Pop),
                ("pushMode", Some(name)) => commands.push(LexerCommand::Push(mode(name))),
                ("mode", Some(name)) => commands.push(LexerCommand::Mode(mode(name))),
                ("type", Some((offset, name))) => {
                    commands.push(LexerCommand::Type(Box::new(Expression::Name(offset, name))));
                }
                ("channel", Some((_, name))) => {
                    is_hidden = !["0", "DEFAULT_TOKEN_CHANNEL"].contains(&&*name)
                }
                _ => {
                    return Err(Fault::new(
                        offset,
                        format!("ANTLR has no command `{word}` of this form"),
                    ));
                }
            }
        }
        // A parser sees no other channel than its own.
        if is_hidden && !commands.iter().any(|command| matches!(command, LexerCommand::More)) {
            commands.push(LexerCommand::Skip);
        }
        Ok(commands)
    }

    fn alternatives(&mut self, depth: usize) -> Result<Alternatives, Fault> {
        let mut alternatives = vec![self.sequence(depth)?];
        while self.eat("|")? {
            alternatives.push(self.sequence(depth)?);
        }
        Ok(alternatives)
    }

    fn sequence(&mut self, depth: usize) -> Result<Vec<Expression>, Fault> {
        let mut sequence = Vec::new();
        self.element_options()?;
        while !matches!(self.at.peek(), None | Some('|' | ')' | ';' | '#' | '-')) {
            if self.at.peek() == Some('{') {
                self.action()?;
            } else {
                sequence.push(self.element(depth)?);
            }
        }
        Ok(sequence)
    }

    /// Drops an action or a predicate, unless the language may depend on it.
    fn action(&mut self) -> Result<(), Fault> {
        let offset = self.at.offset;
        self.code('{', '}')?;
        let is_predicate = self.eat("?")?;
        if (is_predicate || self.is_lexical) && !self.ignores_code {
            let what = if is_predicate { "a predicate" } else { "an action of the lexer" };
            let message = format!("the code in {what} cannot be run; --ignore-code leaves it out");
            return Err(Fault::new(offset, message));
        }
        self.element_options()
    }

    fn element(&mut self, depth: usize) -> Result<Expression, Fault> {
        let before = self.at;
        let is_labelled = self.name().is_ok() && (self.eat("=")? || self.eat("+=")?);
        if !is_labelled {
            self.at = before;
        }
        let item = Box::new(self.atom(depth)?);
        self.element_options()?;
        let offset = self.at.offset;
        let Some((min, max)) = self.at.peek().and_then(Expression::bounds) else {
            return Ok(*item);
        };
        self.at.bump();
        self.skip()?;
        // In a parser, greed only chooses among trees.
        let is_lazy = self.eat("?")? && self.is_lexical;
        Ok(Expression::Repeat { offset, item, min, max, is_lazy })
    }

    fn atom(&mut self, depth: usize) -> Result<Expression, Fault> {
        let offset = self.at.offset;
        let anything = || Expression::Terminals(offset, vec![RangeSet::all_chars()]);
        // A bracket and the operator after it are two levels of the tree.
        let inner = || nest(nest(depth, offset)?, offset);
        let atom = match self.at.peek() {
            _ if self.eat("(")? => {
                if self.opens_block("options")? {
                    self.options()?;
                }
                while self.named_action()? {}
                self.eat(":")?;
                let choice = Expression::Choice(self.alternatives(inner()?)?);
                return self.expect(")").map(|()| choice);
            }
            _ if self.eat("~")? => {
                Expression::Except(offset, Box::new([anything(), self.atom(inner()?)?]))
            }
            _ if self.eat(".")? => anything(),
            Some('\'') => self.string_or_range()?,
            Some('[') if self.is_lexical => Expression::Terminals(offset, vec![set(&mut self.at)?]),
            _ => {
                let (_, name) =
                    self.name().map_err(|_| self.at.expected("an element, `|` or `;`"))?;
                if !self.is_lexical {
                    self.code('[', ']')?;
                }
                Expression::Name(offset, name)
            }
        };
        self.skip()?;
        Ok(atom)
    }

    fn string_or_range(&mut self) -> Result<Expression, Fault> {
        let offset = self.at.offset;
        let first = string(&mut self.at)?;
        self.skip()?;
        if !self.is_lexical || !self.eat("..")? {
            // A lone surrogate is in no text.
            let text = first.into_iter().map(char::from_u32).collect::<Option<String>>();
            let nothing = Expression::Terminals(offset, vec![RangeSet::new()]);
            return Ok(text.map_or(nothing, |text| Expression::Text(offset, text)));
        }
        let last = if self.at.peek() == Some('\'') { string(&mut self.at)? } else { Vec::new() };
        match (&first[..], &last[..]) {
            (&[low], &[high]) if low <= high => {
                let range =
                    RangeSet::from_ranges([low..=high]).intersection(&RangeSet::all_chars());
                Ok(Expression::Terminals(offset, vec![range]))
            }
            _ => Err(Fault::new(offset, "a range runs from one character up to another")),
        }
    }

    /// Reads `<assoc=right>` and the like, if that is next.
    fn element_options(&mut self) -> Result<(), Fault> {
        let from = self.at;
        if self.code('<', '>')? {
            let options = self.at.since(from).replace(char::is_whitespace, "");
            self.is_right |= options.contains("assoc=right");
        }
        Ok(())
    }
}
