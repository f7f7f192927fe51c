//! Reading EBNF: its rules, and the directives that describe a lexer and side conditions.

use super::literals::{char_class, text};
use super::tokens::{EXCEPT, KINDS, VERSION, continues_name, starts_name};
use super::trivia::{comment, rule_number, skip};
use crate::notation::cursor::Cursor;
use crate::notation::error::Fault;
use crate::notation::syntax::{
    Alternatives, Command, Definition, Demand, Document, Expression, Lexical, Lexicon, Lines,
    Placed, SKIPPED, nest,
};
use crate::{RangeSet, TerminalKind};

/// The heading that stands for `@terminals` in the printed grammar of SPARQL.
const HEADING: &str = "Productions for terminals:";

pub(in crate::notation) fn read(mut at: Cursor) -> Result<Document, Fault> {
    let terminals = header(&mut at)?.into();
    let mut reader = Reader::new(at, Document { terminals, ..Document::default() })?;
    reader.is_numbered = rule_number(&mut { reader.at });
    while reader.at.peek().is_some() {
        if reader.is_at_directive() {
            reader.directive()?;
        } else {
            reader.definition()?;
        }
    }
    Ok(reader.document)
}

/// The rule for what `--skip` gives: a right-hand side that stands alone.
pub(in crate::notation) fn read_skipped(at: Cursor) -> Result<Definition, Fault> {
    let mut reader = Reader::new(at, Document::default())?;
    let definition = reader.skipped()?;
    if reader.at.peek().is_some() {
        return Err(reader.at.expected("the end of the expression"));
    }
    Ok(definition)
}

/// Reads the comments before the first rule.
fn header(at: &mut Cursor) -> Result<TerminalKind, Fault> {
    let mut kind = TerminalKind::Chars;
    while let Some((offset, text)) = comment(at)? {
        let text = text.to_lowercase();
        match text.split_once(':').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("terminals", value)) if !value.contains(char::is_whitespace) => {
                let known = KINDS.iter().find(|(name, _)| *name == value);
                let message = "terminals must be chars, bytes, spaces or words";
                kind = known.ok_or_else(|| Fault::new(offset, message))?.1;
            }
            Some(("elenchus-ebnf", version)) if !matches!(version.parse(), Ok(1..=VERSION)) => {
                let message =
                    format!("this release reads ebnf up to version {VERSION}, not {version:?}");
                return Err(Fault::new(offset, message));
            }
            _ => {}
        }
    }
    Ok(kind)
}

/// Each method leaves the cursor past any white space and comments.
struct Reader<'t> {
    at: Cursor<'t>,
    document: Document,
    /// Whether the first rule has a number, as in `[1] document ::=`.
    is_numbered: bool,
    /// After `@terminals`, the modes of the rules that follow.
    modes: Option<Vec<String>>,
}

impl<'t> Reader<'t> {
    fn new(mut at: Cursor<'t>, document: Document) -> Result<Self, Fault> {
        skip(&mut at)?;
        Ok(Self { at, document, is_numbered: false, modes: None })
    }

    fn definition(&mut self) -> Result<(), Fault> {
        if rule_number(&mut self.at) {
            skip(&mut self.at)?;
        }
        let (offset, name) = self.required_name()?;
        self.expect("::=")?;
        let mut definition = Definition::new(offset, &name, self.alternatives(0)?.0);
        if let Some(modes) = self.modes.clone() {
            definition.lexical = Some(Lexical { modes, commands: self.commands()? });
        }
        self.document.rules.push(definition);
        if !self.is_at_boundary()? {
            return Err(self.at.expected("a name, a literal, a class, `(`, `|` or the next rule"));
        }
        Ok(())
    }

    fn directive(&mut self) -> Result<(), Fault> {
        let offset = self.at.offset;
        let word = if self.at.eat(HEADING) {
            "@terminals"
        } else {
            self.at.take_while(|c| c == '@' || c.is_ascii_alphabetic())
        };
        skip(&mut self.at)?;
        match word {
            "@terminals" | "@mode" => {
                let modes = if word == "@mode" { self.names()? } else { Vec::new() };
                let modes = Vec::from_iter(modes.into_iter().map(|(_, name)| name));
                self.lexicon().modes.extend(modes.clone());
                (self.document.names_its_tokens, self.modes) = (true, Some(modes));
            }
            "@skip" | "@pass" => {
                self.eat("::=")?;
                let definition = self.skipped()?;
                self.lexicon();
                self.document.rules.push(definition);
            }
            "@caseless" => self.lexicon().is_caseless = true,
            "@contextual" => self.lexicon().is_contextual = true,
            "@reserved" => {
                let literals = self.tokens()?;
                self.lexicon().reserved.extend(literals);
            }
            "@soft" => {
                for token in self.tokens()? {
                    let Expression::Text(offset, text) = token else {
                        return Err(Fault::new(offset, "`@soft` takes literals"));
                    };
                    self.lexicon().soft.push((offset, text));
                }
            }
            "@newlines" | "@indentation" => {
                let brackets = self.tokens()?;
                if brackets.len() % 2 == 1 {
                    return Err(Fault::new(offset, "brackets come in pairs, as in \"(\" \")\""));
                }
                let has_indentation = word == "@indentation";
                self.lexicon().layout = Some(Lines { has_indentation, brackets });
            }
            _ => {
                let demand = self.demand(offset, word)?;
                self.document.conditions.push(demand);
            }
        }
        Ok(())
    }

    fn demand(&mut self, offset: usize, word: &str) -> Result<Demand, Fault> {
        let mut pair = |between: &str| -> Result<(Placed, Placed), Fault> {
            let first = self.required_name()?;
            self.expect(between)?;
            Ok((first, self.required_name()?))
        };
        Ok(match word {
            "@same" => pair("=").map(|(first, second)| Demand::Same(first, second))?,
            "@distinct" => pair("in").map(|(item, scope)| Demand::Distinct(item, scope))?,
            "@declared" => pair("by").map(|(usage, source)| Demand::Declared(usage, source))?,
            "@within" => {
                let subject = self.required_name()?;
                self.expect(":")?;
                let allowed = self.names()?;
                let forbidden = if self.eat(EXCEPT)? { self.names()? } else { Vec::new() };
                Demand::Within { subject, allowed, forbidden }
            }
            _ => return Err(Fault::new(offset, format!("there is no directive `{word}`"))),
        })
    }

    fn skipped(&mut self) -> Result<Definition, Fault> {
        let (offset, modes) = (self.at.offset, self.modes.clone().unwrap_or_default());
        let lexical = Some(Lexical { modes, commands: vec![Command::Skip] });
        Ok(Definition { lexical, ..Definition::new(offset, SKIPPED, self.alternatives(0)?.0) })
    }

    /// Reads `-> skip`, `-> type(NAME), pop` and the like.
    fn commands(&mut self) -> Result<Vec<Command>, Fault> {
        let mut commands = Vec::new();
        while self.eat(if commands.is_empty() { "->" } else { "," })? {
            let offset = self.at.offset;
            let word = self.at.take_while(|c| c.is_ascii_alphabetic());
            let has_argument = self.eat("(")?;
            commands.push(match (word, has_argument) {
                ("token", false) => Command::Token,
                ("skip", false) => Command::Skip,
                ("more", false) => Command::More,
                ("pop", false) => Command::Pop,
                ("push", true) => Command::Push(self.required_name()?),
                ("mode", true) => Command::Mode(self.required_name()?),
                ("type", true) => {
                    let token = self.atom(0)?.ok_or_else(|| self.at.expected("a token"))?;
                    Command::Type(Box::new(token.0))
                }
                _ => {
                    let known = "token, skip, more, type(…), push(…), pop or mode(…)";
                    return Err(Fault::new(offset, format!("expected {known}")));
                }
            });
            if has_argument {
                self.expect(")")?;
            }
        }
        Ok(commands)
    }

    fn lexicon(&mut self) -> &mut Lexicon {
        self.document.lexicon.get_or_insert_default()
    }

    /// Also returns the height of the tree, which postfix operators raise without recursion here.
    fn alternatives(&mut self, depth: usize) -> Result<(Alternatives, usize), Fault> {
        let (mut alternatives, mut height) = (Vec::new(), 0);
        loop {
            let mut sequence = Vec::new();
            while let Some((item, below)) = self.difference(depth)? {
                sequence.push(item);
                height = height.max(below);
            }
            if sequence.is_empty() {
                return Err(self.at.expected("an expression (the empty word is \"\")"));
            }
            alternatives.push(sequence);
            if !self.eat("|")? {
                return Ok((alternatives, height));
            }
        }
    }

    fn difference(&mut self, depth: usize) -> Result<Option<(Expression, usize)>, Fault> {
        let Some((mut item, mut height)) = self.repetition(depth)? else { return Ok(None) };
        while let (offset, true) =
            (self.at.offset, !self.at.rest().starts_with("->") && self.eat("-")?)
        {
            let right = self.repetition(depth)?;
            let (right, below) = right.ok_or_else(|| self.at.expected("an expression"))?;
            height = nest(height.max(below), offset)?;
            item = Expression::Except(offset, Box::new([item, right]));
        }
        Ok(Some((item, height)))
    }

    fn repetition(&mut self, depth: usize) -> Result<Option<(Expression, usize)>, Fault> {
        let Some((mut item, mut height)) = self.atom(depth)? else { return Ok(None) };
        while let (offset, Some((min, max))) = (self.at.offset, self.bounds()?) {
            // Elsewhere `a+?` is `( a+ )?`, as it is in version 1.
            let is_lazy = self.modes.is_some() && self.at.eat("?");
            skip(&mut self.at)?;
            height = nest(height, offset)?;
            item = Expression::Repeat { offset, item: Box::new(item), min, max, is_lazy };
        }
        Ok(Some((item, height)))
    }

    /// Reads `?`, `*`, `+`, `{2}`, `{2,}`, `{,4}` or `{2,4}`.
    fn bounds(&mut self) -> Result<Option<(u64, Option<u64>)>, Fault> {
        let offset = self.at.offset;
        if !self.at.rest().starts_with('{') {
            return Ok(self
                .at
                .peek()
                .and_then(Expression::bounds)
                .inspect(|_| self.at.offset += 1));
        }
        self.eat("{")?;
        let min = self.at.count()?;
        skip(&mut self.at)?;
        let max = if self.eat(",")? { self.at.count()? } else { min };
        skip(&mut self.at)?;
        if min.or(max).is_none() || !self.at.eat("}") {
            return Err(self.at.expected("a count such as `{2}`, `{2,}` or `{2,4}`"));
        }
        match (min.unwrap_or(0), max) {
            (min, Some(max)) if max < min => Err(Expression::backwards(offset)),
            bounds => Ok(Some(bounds)),
        }
    }

    fn atom(&mut self, depth: usize) -> Result<Option<(Expression, usize)>, Fault> {
        let offset = self.at.offset;
        if self.is_at_boundary()? {
            return Ok(None);
        }
        if self.eat("(")? {
            let (alternatives, height) = self.alternatives(nest(depth, offset)?)?;
            self.expect(")")?;
            return Ok(Some((Expression::Choice(alternatives), nest(height, offset)?)));
        }
        let atom = match (self.at.peek(), self.document.terminals.kind()) {
            (Some('['), TerminalKind::Words(_)) => self.word_class()?,
            (Some('"' | '\'' | '#'), TerminalKind::Words(tokenizer)) => {
                let (text, terminals) = (text(&mut self.at)?, &mut self.document.terminals);
                let words = tokenizer.split(&text).into_iter().map(|word| terminals.intern(word));
                Expression::Terminals(offset, words.map(RangeSet::single).collect())
            }
            (Some('['), _) => char_class(&mut self.at, &self.document.terminals.all())?,
            (Some('"' | '\'' | '#'), _) => Expression::Text(offset, text(&mut self.at)?),
            _ if self.at.eat("~") => {
                let token = self.atom(nest(depth, offset)?)?.filter(|(_, height)| *height == 0);
                let (token, _) =
                    token.ok_or_else(|| Fault::new(offset, "expected a token after `~`"))?;
                return Ok(Some((Expression::Immediate(offset, Box::new(token)), 1)));
            }
            _ => return Ok(self.name()?.map(|name| (Expression::Name(offset, name.into()), 0))),
        };
        skip(&mut self.at)?;
        Ok(Some((atom, 0)))
    }

    fn word_class(&mut self) -> Result<Expression, Fault> {
        let offset = self.at.offset;
        self.eat("[")?;
        let mut words = Vec::new();
        while !self.at.eat("]") {
            if !matches!(self.at.peek(), Some('"' | '\'' | '#')) {
                return Err(self.at.expected("a quoted word or `]`"));
            }
            words.push(self.document.terminals.intern(&text(&mut self.at)?));
            skip(&mut self.at)?;
        }
        Ok(Expression::Terminals(offset, vec![words.into_iter().collect()]))
    }

    /// The literals and names that a directive lists.
    fn tokens(&mut self) -> Result<Vec<Expression>, Fault> {
        std::iter::from_fn(|| self.atom(0).transpose()).map(|atom| Ok(atom?.0)).collect()
    }

    fn names(&mut self) -> Result<Vec<Placed>, Fault> {
        let mut names = Vec::new();
        while !self.is_at_boundary()? && { self.at }.take_while(continues_name) != EXCEPT {
            names.push(self.required_name()?);
        }
        Ok(names)
    }

    fn required_name(&mut self) -> Result<Placed, Fault> {
        let offset = self.at.offset;
        let name = self.name()?.ok_or_else(|| self.at.expected("the name of a rule"))?;
        Ok((offset, name.to_owned()))
    }

    fn name(&mut self) -> Result<Option<&'t str>, Fault> {
        let name = match self.at.peek() {
            _ if self.at.eat("<") => self.at.until('>')?,
            Some(c) if starts_name(c) => self.at.take_while(continues_name),
            _ => return Ok(None),
        };
        skip(&mut self.at)?;
        Ok(Some(name))
    }

    fn is_at_directive(&self) -> bool {
        self.at.peek() == Some('@') || self.at.rest().starts_with(HEADING)
    }

    /// Whether the next rule or directive begins here, or the text ends.
    fn is_at_boundary(&mut self) -> Result<bool, Fault> {
        if self.at.peek().is_none() || self.is_at_directive() {
            return Ok(true);
        }
        let before = self.at;
        // `[12]` is also a class. It is a number if the first rule has one, or if it stands
        // where nobody would put a class: first on the line on which the next rule begins.
        if rule_number(&mut self.at)
            && (self.is_numbered || before.begins_line() && self.at.line().contains("::="))
        {
            skip(&mut self.at)?;
        } else {
            self.at = before;
        }
        let is_definition = self.name()?.is_some() && self.at.eat("::=");
        self.at = before;
        Ok(is_definition)
    }

    fn eat(&mut self, token: &str) -> Result<bool, Fault> {
        let is_next = self.at.eat(token);
        skip(&mut self.at)?;
        Ok(is_next)
    }

    fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token)? { Ok(()) } else { Err(self.at.expected(&format!("`{token}`"))) }
    }
}
