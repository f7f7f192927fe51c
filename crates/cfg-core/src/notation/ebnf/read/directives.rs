//! Reading what describes a lexer and side conditions: the directives, and commands such as `skip`.

use super::EbnfReader;
use super::trivia::skip;
use crate::notation::ebnf::tokens::{EXCEPT, continues_name};
use crate::notation::error::Fault;
use crate::notation::syntax::{
    Definition, Expression, LexerCommand, LexerSettings, Lexical, LineSettings, Located,
    NamedCondition, SKIPPED,
};

/// The heading that stands for `@terminals` in the printed grammar of SPARQL.
const HEADING: &str = "Productions for terminals:";

impl EbnfReader<'_> {
    pub(super) fn is_at_directive(&self) -> bool {
        self.at.peek() == Some('@') || self.at.rest().starts_with(HEADING)
    }

    pub(super) fn directive(&mut self) -> Result<(), Fault> {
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
            "@bullets" => {
                let bullets = self.tokens()?;
                if !bullets
                    .iter()
                    .all(|b| matches!(b, Expression::Text(_, text) if text.chars().count() == 1))
                {
                    return Err(Fault::new(offset, "`@bullets` takes literals of one character"));
                }
                if !self.lexicon().layout.as_ref().is_some_and(|lines| lines.has_indentation) {
                    return Err(Fault::new(offset, "`@bullets` needs `@indentation` before it"));
                }
                self.lexicon().bullets.extend(bullets);
            }
            "@inserted" => {
                let tokens = self.tokens()?;
                if tokens.is_empty() {
                    return Err(Fault::new(offset, "`@inserted` takes a token"));
                }
                self.lexicon().inserted = tokens;
            }
            "@newlines" | "@indentation" => {
                let brackets = self.tokens()?;
                if brackets.len() % 2 == 1 {
                    return Err(Fault::new(offset, "brackets come in pairs, as in \"(\" \")\""));
                }
                let has_indentation = word == "@indentation";
                self.lexicon().layout = Some(LineSettings { has_indentation, brackets });
            }
            _ => {
                let condition = self.condition(offset, word)?;
                self.document.conditions.push(condition);
            }
        }
        Ok(())
    }

    fn condition(&mut self, offset: usize, word: &str) -> Result<NamedCondition, Fault> {
        let mut pair = |between: &str| -> Result<(Located, Located), Fault> {
            let first = self.required_name()?;
            self.expect(between)?;
            Ok((first, self.required_name()?))
        };
        Ok(match word {
            "@same" => pair("=").map(|(first, second)| NamedCondition::Same(first, second))?,
            "@distinct" => pair("in").map(|(item, scope)| NamedCondition::Distinct(item, scope))?,
            "@declared" => {
                pair("by").map(|(usage, source)| NamedCondition::Declared(usage, source))?
            }
            "@within" => {
                let subject = self.required_name()?;
                self.expect(":")?;
                let allowed = self.names()?;
                let forbidden = if self.eat(EXCEPT)? { self.names()? } else { Vec::new() };
                NamedCondition::Within { subject, allowed, forbidden }
            }
            _ => return Err(Fault::new(offset, format!("there is no directive `{word}`"))),
        })
    }

    pub(super) fn skipped(&mut self) -> Result<Definition, Fault> {
        let (offset, modes) = (self.at.offset, self.modes.clone().unwrap_or_default());
        let lexical = Some(Lexical { modes, commands: vec![LexerCommand::Skip] });
        Ok(Definition { lexical, ..Definition::new(offset, SKIPPED, self.alternatives(0)?.0) })
    }

    /// Reads `-> skip`, `-> type(NAME), pop` and the like.
    pub(super) fn commands(&mut self) -> Result<Vec<LexerCommand>, Fault> {
        let mut commands = Vec::new();
        while self.eat(if commands.is_empty() { "->" } else { "," })? {
            let offset = self.at.offset;
            let word = self.at.take_while(|c| c.is_ascii_alphabetic());
            let has_argument = self.eat("(")?;
            commands.push(match (word, has_argument) {
                ("token", false) => LexerCommand::Token,
                ("skip", false) => LexerCommand::Skip,
                ("more", false) => LexerCommand::More,
                ("pop", false) => LexerCommand::Pop,
                ("push", true) => LexerCommand::Push(self.required_name()?),
                ("mode", true) => LexerCommand::Mode(self.required_name()?),
                ("type", true) => {
                    let token = self.atom(0)?.ok_or_else(|| self.at.expected("a token"))?;
                    LexerCommand::Type(Box::new(token.0))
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

    fn lexicon(&mut self) -> &mut LexerSettings {
        self.document.lexicon.get_or_insert_default()
    }

    /// The literals and names that a directive lists.
    fn tokens(&mut self) -> Result<Vec<Expression>, Fault> {
        std::iter::from_fn(|| self.atom(0).transpose()).map(|atom| Ok(atom?.0)).collect()
    }

    fn names(&mut self) -> Result<Vec<Located>, Fault> {
        let mut names = Vec::new();
        while !self.is_at_boundary()? && { self.at }.take_while(continues_name) != EXCEPT {
            names.push(self.required_name()?);
        }
        Ok(names)
    }
}
