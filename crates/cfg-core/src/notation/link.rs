//! Joining the rules of several texts, and leaving out those that no text completes.
//!
//! RFCs and the W3C's specifications borrow each other's rules: by using a name that they do not
//! define, by prose that cites it, or by extending it with `=/`. Each text keeps its own meaning
//! of a name, since HTTP's `Host` is not the `host` of URIs.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::Fault;
use super::names::FreeNames;
use super::syntax::{Definition, Document, Expression, SKIPPED};

impl Document {
    /// Adds the rules of `other` that this document needs, or starts at.
    pub(super) fn import(&mut self, mut other: Self) {
        let key = self.key();
        let offered: FxHashSet<String> = other.rules.iter().map(|rule| key(&rule.name)).collect();
        let is_offered = |name: &str| offered.contains(&key(name));
        let is_stub = |rule: &Definition| match rule.sole() {
            Some(Expression::Prose(_, cited)) => {
                key(cited) == key(&rule.name) || !is_offered(cited)
            }
            _ => false,
        };
        self.rules.retain(|rule| !(is_stub(rule) && is_offered(&rule.name)));

        let own = self.rules.iter().filter(|rule| !rule.extends);
        let own: FxHashSet<String> = own.map(|rule| key(&rule.name)).collect();
        let rename = |name: &mut String| {
            if own.contains(&key(name)) && is_offered(name) {
                let mut numbered = (2..).map(|number| format!("{name}-{number}"));
                let is_free = |name: &String| !own.contains(&key(name)) && !is_offered(name);
                *name = numbered.find(is_free).expect("only so many names are taken");
            }
        };
        for rule in &mut other.rules {
            rename(&mut rule.name);
            rule.rewrite(&mut |expression| {
                if let Expression::Name(_, name) = expression {
                    rename(name);
                }
            });
        }
        for rule in &mut self.rules {
            rule.rewrite(&mut |expression| match expression {
                Expression::Prose(offset, cited) if is_offered(cited) => {
                    rename(cited);
                    *expression = Expression::Name(*offset, std::mem::take(cited));
                }
                _ => {}
            });
        }

        let mut roots: Vec<String> = self.rules.iter().map(|rule| rule.name.clone()).collect();
        roots.extend(self.start.clone());
        let count = self.rules.len();
        self.rules.append(&mut other.rules);
        let needed = self.reached(roots.iter().map(String::as_str));
        let mut imported = self.rules.split_off(count);
        imported.retain(|rule| needed.contains(&key(&rule.name)));
        if imported.iter().any(|rule| rule.lexical.is_some()) {
            self.lexicon.get_or_insert_default();
            self.names_its_tokens = true;
        }
        self.rules.append(&mut imported);
    }

    /// Leaves one definition of each name, and spells every use of it as the definition does.
    ///
    /// # Errors
    /// If a name is defined twice, or extended and never defined.
    pub(super) fn merge_definitions(&mut self) -> Result<(), Fault> {
        let key = self.key();
        let mut names = FreeNames::new(self.rules.iter().map(|rule| &*rule.name));
        for rule in self.rules.iter_mut().filter(|rule| rule.name == SKIPPED) {
            rule.name = names.fresh("SKIPPED");
        }
        let (extensions, rules): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.rules).into_iter().partition(|rule| rule.extends);
        let mut merged = IndexMap::new();
        for rule in rules {
            let (offset, message) = (rule.offset, format!("{:?} is defined twice", rule.name));
            if merged.insert(key(&rule.name), rule).is_some() {
                return Err(Fault::new(offset, message));
            }
        }
        for Definition { offset, name, alternatives, .. } in extensions {
            let missing = || Fault::new(offset, format!("{name:?} is extended but not defined"));
            merged.get_mut(&key(&name)).ok_or_else(missing)?.alternatives.extend(alternatives);
        }

        let spellings: FxHashMap<String, String> =
            merged.iter().map(|(key, rule)| (key.clone(), rule.name.clone())).collect();
        let spelling = |name: &str| spellings.get(&key(name)).cloned();
        self.start = self.start.take().map(|start| spelling(&start).unwrap_or(start));
        for mut rule in merged.into_values() {
            let own = rule.name.clone();
            rule.rewrite(&mut |expression| {
                // RFC 5234 lets a name stand in angle brackets, where it looks like prose.
                let is_prose = matches!(expression, Expression::Prose(..));
                if let Expression::Name(offset, name) | Expression::Prose(offset, name) = expression
                    && let Some(name) = spelling(name).filter(|name| !is_prose || *name != own)
                    && (!is_prose || self.has_caseless_names)
                {
                    *expression = Expression::Name(*offset, name);
                }
            });
            self.rules.push(rule);
        }
        Ok(())
    }

    /// Drops each rule that depends on prose or on an undefined name, unless it is needed.
    pub(super) fn drop_incomplete_rules(&mut self) {
        // A lexer supplies tokens that no rule defines, and tries rules that no rule names.
        if self.lexicon.is_some() {
            return;
        }
        let defined: FxHashSet<&str> = self.rules.iter().map(|rule| &*rule.name).collect();
        let incomplete = Definition::least_set(&self.rules, |rule, known| {
            rule.any(|expression| match expression {
                Expression::Name(_, name) => known.contains(name) || !defined.contains(&**name),
                _ => matches!(expression, Expression::Prose(..)),
            })
        });
        let skipped =
            self.rules.iter().filter(|rule| rule.lexical.is_some()).map(|rule| &*rule.name);
        let (key, needed) = (self.key(), self.reached(skipped.chain(self.start.as_deref())));
        self.rules
            .retain(|rule| !incomplete.contains(&rule.name) || needed.contains(&key(&rule.name)));
    }

    /// If the start is a token, adds a rule of the syntax that is just that token, and starts
    /// there.
    pub(super) fn lift_lexical_start(&mut self) {
        let is_start = |rule: &&Definition| Some(&rule.name) == self.start.as_ref();
        let Some(token) = self.rules.iter().find(is_start).filter(|rule| rule.lexical.is_some())
        else {
            return;
        };
        let name = FreeNames::new(self.rules.iter().map(|rule| &*rule.name)).fresh("start");
        let body = vec![Expression::Name(token.offset, token.name.clone())];
        self.rules.push(Definition::new(token.offset, &name, vec![body]));
        self.start = Some(name);
    }

    /// The syntax rules that no other rule names.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Definition> {
        let named = self
            .rules
            .iter()
            .flat_map(|rule| rule.names().into_iter().filter(|name| *name != rule.name));
        let named: FxHashSet<&str> = named.collect();
        self.rules.iter().filter(move |rule| rule.lexical.is_none() && !named.contains(&*rule.name))
    }

    /// The keys of `roots`, and of every name that their rules lead to.
    pub(super) fn reached<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a str>,
    ) -> FxHashSet<String> {
        let key = self.key();
        let mut unvisited: FxHashMap<String, Vec<&Definition>> = FxHashMap::default();
        self.rules.iter().for_each(|rule| unvisited.entry(key(&rule.name)).or_default().push(rule));
        let (mut reached, mut agenda) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(next) = agenda.pop().map(key) {
            agenda
                .extend(unvisited.remove(&next).into_iter().flatten().flat_map(Definition::names));
            reached.insert(next);
        }
        reached
    }

    /// What two names have in common if they name one rule.
    pub(super) fn key(&self) -> fn(&str) -> String {
        if self.has_caseless_names { str::to_ascii_lowercase } else { str::to_owned }
    }
}
