//! Turning a [`Lexicon`] into the [`Lexer`] of the learned grammar.

use cfg_core::lexer::{Action, Layout, Lexer, LexerBuilder, Pattern as Match, TokenRule};
use cfg_core::{RangeSet, Terminal};
use indexmap::IndexMap;

use super::lexicon::{ClassId, Form, Lexicon, Token};
use super::pattern::{Pattern, Stem, choice, class, literal};
use super::semicolons::Block;
use crate::general::Bracket;

impl Lexicon {
    /// Whether a lexer must ask the parser which tokens can come, if those in `groups` are used.
    pub(crate) fn needs_context(&self, groups: &[Vec<Terminal>]) -> bool {
        self.has_text()
            || self.spacing.inserts_semicolons
            || groups.iter().flatten().any(|&terminal| self.token(terminal).is_immediate)
    }

    /// The lexer of the tokens in `groups`, with the terminal that each token became. The tokens
    /// of a group stand in the same places, so its classes of one sort become one token.
    pub(crate) fn to_lexer(
        &self,
        groups: &[Vec<Terminal>],
        is_contextual: bool,
    ) -> (Lexer, Vec<RangeSet>) {
        let mut builder = Lexer::builder();
        if self.is_caseless {
            builder.caseless();
        }
        if is_contextual {
            builder.contextual();
        }
        let mut sorts: IndexMap<_, Vec<ClassId>> = IndexMap::new();
        for (index, group) in groups.iter().enumerate() {
            for &terminal in group {
                if let Form::Value(class) | Form::FixedName(class) = self.token(terminal).form
                    && sorts.values().all(|classes| !classes.contains(&class))
                {
                    let stem = self.class(class).stem;
                    let is_shared = stem.is_name() || self.token(terminal).is_immediate;
                    sorts
                        .entry((
                            index,
                            is_shared.then_some(class),
                            if stem == Stem::Integer { Stem::Number } else { stem },
                        ))
                        .or_default()
                        .push(class);
                }
            }
        }
        let mut sorts = Vec::from_iter(sorts.into_values());
        for &(merged, leader) in &self.merged_classes {
            let sort = sorts.iter_mut().find(|classes| classes.contains(&leader));
            sort.into_iter().for_each(|classes| classes.push(merged));
        }
        // The first rule that matches a keyword is the one that it is kept from.
        let is_free = |class: ClassId| {
            self.tokens.contains(&Token::plain(Form::Value(class)))
                || self.merged_classes.iter().any(|&(merged, _)| merged == class)
        };
        let rank = |class: ClassId| (!is_free(class), self.class(class).stem, class);
        sorts.iter_mut().for_each(|classes| classes.sort_by_key(|&class| rank(class)));
        sorts.sort_by_key(|classes| rank(classes[0]));

        let mut names = Vec::new();
        let mut of_class = IndexMap::new();
        for classes in sorts {
            let stem = self.class(classes[classes.len() - 1]).stem;
            let name = fresh(if is_free(classes[0]) { stem.name() } else { "SUFFIX" }, &mut names);
            let terminal = builder.declare(&name);
            self.add_rules(&classes, &name, Action::Emit(terminal), &mut builder, &mut names);
            of_class.extend(classes.into_iter().map(|class| (class, terminal)));
        }
        if self.has_long_words {
            builder.token("WORD", &Pattern::new("[A-Za-z] [A-Za-z]+".into()).to_grammar());
        }
        let mut space = Pattern::new(class(&self.spacing.blanks) + "+");
        if self.spacing.lines.as_ref().is_some_and(|lines| lines.has_continuation) {
            space.or("#x5C #x0D? #x0A");
        }
        builder.skip("SPACE", &space.to_grammar());
        let name = fresh("COMMENT", &mut names);
        self.add_rules(&self.comments, &name, Action::Skip, &mut builder, &mut names);

        let mut terminals = vec![None; self.tokens.len()];
        // A word that no name can be needs no reserving.
        let reserved = self.reserved.iter().filter(|&&terminal| {
            let Form::Literal(word) = &self.token(terminal).form else { return false };
            self.classes.iter().any(|class| class.stem.is_name() && class.pattern.matches(word))
        });
        for &terminal in groups.iter().flatten().chain(reserved) {
            let token = self.token(terminal);
            let plain = match &token.form {
                Form::Literal(text) if self.is_soft(token) => builder.soft_keyword(text),
                Form::Literal(text) => builder.literal(text),
                Form::Value(class) | Form::FixedName(class) => of_class[class],
                Form::Newline | Form::Indent | Form::Dedent => continue,
            };
            terminals[terminal as usize] =
                Some(if token.is_immediate { builder.immediate(plain) } else { plain });
        }
        if let Some(lines) = &self.spacing.lines {
            let side = |nesting| {
                (0..terminals.len() as Terminal).filter(move |&t| self.nesting(t) == nesting)
            };
            let pairs = side(1).flat_map(|open| side(-1).map(move |close| (open, close)));
            let pairs = pairs.filter(|&(open, close)| {
                let Some(Bracket::Open(pair)) = self.bracket(open) else { return false };
                self.bracket(close) == Some(Bracket::Close(pair))
            });
            let pairs = pairs.filter_map(|(open, close)| {
                terminals[open as usize].zip(terminals[close as usize])
            });
            let layout = if lines.has_indentation { Layout::indented() } else { Layout::lines() };
            let bullets = Vec::from_iter(lines.bullets.iter().map(|mark| builder.literal(mark)));
            let supplied =
                builder.layout(layout.with_brackets(Vec::from_iter(pairs)).with_bullets(bullets));
            for (token, terminal) in self.tokens.iter().zip(&mut terminals) {
                match token.form {
                    Form::Newline => *terminal = Some(supplied.newline),
                    Form::Indent => *terminal = supplied.indent,
                    Form::Dedent => *terminal = supplied.dedent,
                    _ => {}
                }
            }
        }
        if self.spacing.inserts_semicolons {
            let semicolon = builder.literal(";");
            let has_braces = self.blocks.iter().any(|&block| block != Block::Whole);
            let brace = has_braces.then(|| builder.literal("}"));
            builder.inserted(semicolon, brace);
            if self.blocks.contains(&Block::Whole) {
                builder.end();
            }
        }
        let lexer = builder.build().expect("every token has a rule of this builder");
        (lexer, terminals.into_iter().map(|terminal| terminal.into_iter().collect()).collect())
    }

    /// Adds as few rules as spell `classes`. A non-greedy one needs a rule to itself.
    fn add_rules(
        &self,
        classes: &[ClassId],
        name: &str,
        action: Action,
        builder: &mut LexerBuilder,
        names: &mut Vec<String>,
    ) {
        let mut by_pattern: Vec<(&Pattern, Vec<&str>)> = Vec::new();
        for class in classes.iter().map(|&class| self.class(class)) {
            let integers = ["0", "9", "10"];
            let is_covered = class.stem == Stem::Integer
                && classes.iter().any(|&other| {
                    self.class(other).stem == Stem::Number
                        && self.class(other).pattern.missed(integers).is_empty()
                });
            match by_pattern.iter_mut().find(|(pattern, _)| **pattern == class.pattern) {
                _ if is_covered => {}
                Some((_, prefixes)) => prefixes.push(&class.prefix),
                None => by_pattern.push((&class.pattern, vec![&class.prefix])),
            }
        }
        for (index, (pattern, prefixes)) in by_pattern.into_iter().enumerate() {
            let written =
                Vec::from_iter(prefixes.iter().filter(|p| !p.is_empty()).map(|p| literal(p)));
            let mut pattern = pattern.clone();
            if !written.is_empty() {
                let optional = if written.len() < prefixes.len() { "?" } else { "" };
                pattern.expression =
                    format!("{}{optional} {}", choice(written), pattern.expression);
            }
            let name = if index == 0 {
                name.to_owned()
            } else {
                fresh(name.trim_end_matches(|l: char| !l.is_alphabetic()), names)
            };
            let fragment = builder.fragment(&name, &pattern.to_grammar());
            if pattern.is_non_greedy {
                builder.non_greedy(fragment);
            }
            builder.rule(TokenRule::new(name, Match::Fragment(fragment), action));
        }
    }
}

/// `stem`, or `stem_2`, `stem_3` and so on if that is among `names`.
fn fresh(stem: &str, names: &mut Vec<String>) -> String {
    let candidates =
        [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    let name = candidates.into_iter().find(|name| !names.contains(name)).unwrap_or_default();
    names.push(name.clone());
    name
}
