//! Brackets that may hold any tokens, as the arguments of a macro or an attribute may.
//!
//! Everything passes between such brackets, so a context there proves nothing, and a slot there
//! would take every keyword for a phrase. So the learner never looks inside. Each pair of brackets
//! gets one more terminal, a *token tree*, which stands for the pair with whatever it holds. The
//! oracle sees it as the brackets around *junk*, a row of marks that no syntax takes, and so it
//! passes only where anything does. The chart lets it match any group in those brackets, so no
//! word that differs from a known one only inside them is a counterexample.

use std::cmp::Reverse;
use std::ops::Range;

use cfg_core::{GrammarBuilder, RangeSet, Symbol, Terminal};
use indexmap::{IndexMap, IndexSet};

use super::vocabulary::{Bracket, Separator, TerminalInfo, Vocabulary};
use crate::error::Error;
use crate::session::Session;
use crate::word::{self, Word};

/// How many of the commonest marks make the junk. Two are too few: `; ; : :` may be a loop's head.
const JUNK_MARKS: usize = 4;
/// Groups with so many tokens alike before them count as one, until a token tree has been found.
const LEADING_TOKENS: usize = 2;
/// In how many of the groups that take junk each token is tried, before the search is given up.
const MOST_TRIED: usize = 3;

/// The token trees of a language. Most languages have none.
#[derive(Clone, Debug, Default)]
pub(crate) struct TokenTrees {
    /// The terminal of each pair of brackets. They come after those of the lexer.
    terminals: IndexMap<[Terminal; 2], Terminal>,
    junk: Word,
    /// What a tree can hold: tokens, runs of tokens that must touch, and empty pairs of brackets.
    items: IndexSet<Word>,
}

impl Vocabulary {
    /// Adds token trees if some brackets of `seeds` take any tokens, and puts them in those places.
    /// Here `session` spells only the lexer's terminals.
    pub(crate) fn find_token_trees(
        &mut self,
        seeds: &mut [Word],
        session: &mut Session,
    ) -> Result<(), Error> {
        let Some(junk) = self.junk(seeds) else { return Ok(()) };
        let (mut places, mut pairs) = (IndexMap::new(), IndexSet::new());
        for seed in seeds.iter() {
            for group in self.groups(seed) {
                pairs.insert([seed[group.start], seed[group.end - 1]]);
                let leading = &seed[group.start.saturating_sub(LEADING_TOKENS)..=group.start];
                places.entry(leading).or_insert((seed, group.start + 1..group.end - 1));
            }
        }
        let put = |(seed, inside): &(&Word, Range<usize>), new: &[Terminal]| {
            word::replace(seed, inside.clone(), new)
        };
        let answers = session.ask_all(&Vec::from_iter(places.values().map(|p| put(p, &junk))))?;
        let lax =
            places.values().zip(answers).filter_map(|(place, passes)| passes.then_some(place));
        let items_in =
            |place| self.items(seeds, &pairs, |new| put(place, new), session).transpose();
        let Some(items) = lax.take(MOST_TRIED).find_map(items_in).transpose()? else {
            return Ok(());
        };

        let terminals = IndexMap::from_iter(pairs.into_iter().zip(self.terminals().end..));
        self.entries.extend(terminals.iter().map(|_| TerminalInfo::default()));
        self.trees = TokenTrees { terminals, junk, items };
        let trees = self.trees.clone();
        for seed in seeds {
            let collapsed = self.collapse(seed, |word| session.ask(&trees.expand(word)))?;
            // Line breaks cannot be tried alone, since they count only in some brackets.
            let count = |word: &Word, t: Terminal| word.iter().filter(|&&other| other == t).count();
            let breaks = self.terminals().filter(|&t| self.is_layout(t));
            let hidden = Vec::from_iter(breaks.filter(|&t| count(&collapsed, t) < count(seed, t)));
            self.trees.items.extend(hidden.into_iter().map(|terminal| vec![terminal]));
            *seed = collapsed;
        }
        Ok(())
    }

    /// `word` with a token tree for each group in whose place one `passes`.
    pub(super) fn collapse(
        &self,
        word: &[Terminal],
        mut passes: impl FnMut(&[Terminal]) -> Result<bool, Error>,
    ) -> Result<Word, Error> {
        let (mut collapsed, mut done) = (Word::new(), 0);
        for (group, tree) in self.possible_trees(word) {
            if group.start >= done && passes(&word::replace(word, group.clone(), &[tree]))? {
                collapsed.extend(word[done..group.start].iter().chain([&tree]));
                done = group.end;
            }
        }
        collapsed.extend(&word[done..]);
        Ok(collapsed)
    }

    /// The groups of `word` from left to right, each with the token tree that can stand for it.
    pub(super) fn possible_trees(&self, word: &[Terminal]) -> Vec<(Range<usize>, Terminal)> {
        if self.trees.terminals.is_empty() {
            return Vec::new();
        }
        let with_tree = |group: Range<usize>| {
            let tree = self.trees.terminals.get(&[word[group.start], word[group.end - 1]])?;
            Some((group, *tree))
        };
        self.groups(word).filter_map(with_tree).collect()
    }

    /// The spans of `word` from a bracket to its partner, other than indented blocks.
    fn groups(&self, word: &[Terminal]) -> impl Iterator<Item = Range<usize>> {
        let spans = self.units(word).into_iter().enumerate().filter_map(|(at, end)| Some(at..end?));
        spans.filter(|span| {
            let first = word[span.start];
            span.len() > 1 && self.entry(first).bracket.is_some() && !self.is_layout(first)
        })
    }

    fn is_layout(&self, terminal: Terminal) -> bool {
        let entry = self.entry(terminal);
        entry.separator == Some(Separator::LineEnd)
            || matches!(entry.bracket, Some(Bracket::INDENT | Bracket::DEDENT))
    }

    /// The tokens of `seeds` that are no brackets, each with those that must touch it.
    fn runs<'s>(&self, seeds: &'s [Word]) -> impl Iterator<Item = &'s [Terminal]> {
        let runs = seeds.iter().flat_map(|s| s.chunk_by(|_, &next| self.entry(next).is_immediate));
        runs.filter(|run| {
            run.iter().all(|&t| self.entry(t).bracket.is_none() && !self.is_layout(t))
        })
    }

    /// The commonest marks of `seeds`, each twice, if there are enough.
    fn junk(&self, seeds: &[Word]) -> Option<Word> {
        let mut counts = IndexMap::<Terminal, usize>::new();
        for run in self.runs(seeds) {
            if let [mark] = *run
                && !self.is_value(mark)
                && !self.is_keyword(mark)
                && !self.entry(mark).is_fixed_name
            {
                *counts.entry(mark).or_default() += 1;
            }
        }
        counts.sort_by_key(|_, &count| Reverse(count));
        Some(counts.get_range(..JUNK_MARKS)?.keys().flat_map(|&mark| [mark, mark]).collect())
    }

    /// What passes in the sentences that `around` makes, if most tokens do, and in any order.
    fn items(
        &self,
        seeds: &[Word],
        pairs: &IndexSet<[Terminal; 2]>,
        around: impl Fn(&[Terminal]) -> Word,
        session: &mut Session,
    ) -> Result<Option<IndexSet<Word>>, Error> {
        let mut passing = |mut words: IndexSet<Word>| {
            let mut answers =
                session.ask_all(&Vec::from_iter(words.iter().map(|w| around(w))))?.into_iter();
            words.retain(|_| answers.next() == Some(true));
            Ok::<_, Error>(words)
        };
        let is_plain = |&terminal: &Terminal| {
            let TerminalInfo { fallback, bracket, is_immediate, .. } = *self.entry(terminal);
            fallback.is_none() && bracket.is_none() && !is_immediate && !self.is_layout(terminal)
        };
        let tokens = IndexSet::from_iter(self.terminals().filter(is_plain).map(|t| vec![t]));
        let count = tokens.len();
        let mut items = passing(tokens)?;
        if 4 * items.len() < 3 * count {
            return Ok(None);
        }
        let runs = self.runs(seeds).filter(|run| run.len() > 1 && !items.contains(&run[..1]));
        let others = runs.chain(pairs.iter().map(|pair| &pair[..])).map(<[_]>::to_vec).collect();
        items.extend(passing(others)?);
        let forwards = Word::from_iter(items.iter().flatten().copied());
        let backwards = Word::from_iter(items.iter().rev().flatten().copied());
        Ok((passing(IndexSet::from([forwards, backwards]))?.len() == 2).then_some(items))
    }
}

impl TokenTrees {
    /// `word` in the lexer's terminals, with junk in each token tree.
    pub(crate) fn expand(&self, word: &[Terminal]) -> Word {
        let mut expanded = Word::with_capacity(word.len());
        for &terminal in word {
            match self.brackets(terminal) {
                Some([open, close]) => {
                    expanded.extend([open].iter().chain(&self.junk).chain([&close]))
                }
                None => expanded.push(terminal),
            }
        }
        expanded
    }

    fn brackets(&self, terminal: Terminal) -> Option<[Terminal; 2]> {
        let index = terminal.checked_sub(*self.terminals.first()?.1)?;
        Some(*self.terminals.get_index(index as usize)?.0)
    }

    /// Puts the tokens that trees are made of in place of the trees in `groups`.
    pub(super) fn expand_groups(&self, groups: &mut Vec<Vec<Terminal>>) {
        groups.iter_mut().for_each(|group| group.retain(|&t| self.brackets(t).is_none()));
        let all = self.items.iter().flatten().chain(self.terminals.keys().flatten()).copied();
        let unused =
            IndexSet::<_>::from_iter(all.filter(|t| !groups.iter().any(|g| g.contains(t))));
        groups.extend(unused.into_iter().map(|terminal| vec![terminal]));
    }

    /// Adds the rules of the trees, given the class of each token, and returns their symbols.
    pub(super) fn add_rules(
        &self,
        classes: &[RangeSet],
        builder: &mut GrammarBuilder,
    ) -> IndexMap<Terminal, Symbol> {
        // The learner's own samples keep each tree as a terminal.
        if self.terminals.values().all(|&tree| (tree as usize) < classes.len()) {
            return IndexMap::new();
        }
        let item = builder.fresh("token_tree");
        let any = builder.star([[Symbol::from(item)].into_iter().collect()]);
        let mut symbols = IndexMap::new();
        for (pair, &tree) in &self.terminals {
            let [open, close] = pair.map(|side| builder.class(classes[side as usize].clone()));
            let head = builder.fresh("tokens");
            builder.add(head, [open, any, close]);
            symbols.insert(tree, head.into());
        }
        for word in &self.items {
            let tree =
                <[_; 2]>::try_from(&word[..]).ok().and_then(|pair| self.terminals.get(&pair));
            let body = match tree {
                Some(tree) => vec![symbols[tree]],
                None => word.iter().map(|&t| builder.class(classes[t as usize].clone())).collect(),
            };
            builder.add(item, body);
        }
        symbols
    }
}
