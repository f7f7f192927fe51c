//! Which words are keywords: those that stand where names do not.
//!
//! There are two signs. Two names seldom stand side by side, so the keywords are a small vertex
//! cover of the graph of adjacent words. And a keyword keeps to contexts that are closed: by Good
//! and Turing's estimate, no new word is to be expected there.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;
use cfg_core::lexer::LexerBuilder;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::lexical::{Family, Gap};
use super::nesting::{Node, Region};

/// The most keywords that rest on one pair of words each. More mean that names do stand together.
const MOST_GUESSES: usize = 80;
/// The most keywords of any kind.
const MOST_KEYWORDS: usize = 400;
/// A context with more words than this is open.
const WIDEST_CLOSED: usize = 16;
/// A keyword that this many examples have is reserved. Any other may also be a name.
const RESERVED_FROM: usize = 4;

/// What stands in one place of a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Symbol {
    /// An index into [`Words::spellings`].
    Word(usize),
    AnyName,
    Token(Terminal),
    /// A group after a space, as in `while (…)`.
    SpacedGroup(Terminal),
    Literal(Family),
    Edge(Option<Terminal>),
    LineBreak,
}

/// Every region as symbols.
struct Words {
    spellings: IndexSet<String>,
    /// The ways in which each word is written, if case is ignored.
    casings: Vec<BTreeSet<String>>,
    /// With the number of its example.
    sequences: Vec<(usize, Vec<Symbol>)>,
    /// How many examples have each word, and how often in all.
    counts: Vec<(usize, usize)>,
}

/// Adds the keywords of `regions` to `builder`, except those that are known to be `names`.
pub(super) fn add_keywords(
    builder: &mut LexerBuilder,
    regions: &[Region],
    names: &BTreeSet<String>,
) {
    let mut words = Words::new(regions, true);
    let mut keywords = words.keywords();
    let varies = |&&word: &&usize| {
        let casings = &words.casings[word];
        casings.contains(&words.spellings[word])
            && casings.contains(&words.spellings[word].to_uppercase())
    };
    let common = keywords.iter().filter(|&&word| words.counts[word].0 >= RESERVED_FROM);
    if common.clone().filter(varies).count() >= 3.max(common.count() / 3) {
        builder.caseless();
    } else {
        words = Words::new(regions, false);
        keywords = words.keywords();
    }
    for word in keywords.into_iter().filter(|&word| !names.contains(&words.spellings[word])) {
        if words.counts[word].0 >= RESERVED_FROM {
            builder.literal(&words.spellings[word]);
        } else {
            builder.soft_keyword(&words.spellings[word]);
        }
    }
}

/// Whether a word looks as keywords do: letters only, and in one case or capitalised.
pub(super) fn is_plain(word: &str) -> bool {
    let rest = || word.chars().skip(1);
    rest().next().is_some()
        && word.chars().all(char::is_alphabetic)
        && (rest().all(char::is_lowercase) || word.chars().all(char::is_uppercase))
}

impl Words {
    fn new(regions: &[Region], ignores_case: bool) -> Self {
        let mut words = Self {
            spellings: IndexSet::new(),
            casings: Vec::new(),
            sequences: Vec::new(),
            counts: Vec::new(),
        };
        let mut seen = rustc_hash::FxHashSet::default();
        for region in regions {
            let mut sequence = vec![Symbol::Edge(region.opener())];
            for Node { token, group } in
                region.nodes.iter().filter(|node| node.token.family != Family::Space)
            {
                sequence.extend((token.gap == Gap::LineBreak).then_some(Symbol::LineBreak));
                sequence.push(match token.family {
                    Family::Name => {
                        let spelling = if ignores_case {
                            token.text.to_lowercase()
                        } else {
                            token.text.to_owned()
                        };
                        let word = words.spellings.insert_full(spelling).0;
                        words.casings.resize(words.spellings.len(), BTreeSet::new());
                        words.counts.resize(words.spellings.len(), (0, 0));
                        if !words.casings[word].contains(token.text) {
                            words.casings[word].insert(token.text.to_owned());
                        }
                        words.counts[word].0 += usize::from(seen.insert((word, region.example)));
                        words.counts[word].1 += 1;
                        Symbol::Word(word)
                    }
                    Family::Number | Family::String | Family::Variable => {
                        Symbol::Literal(token.family)
                    }
                    _ if group.is_some() && token.gap == Gap::Space => {
                        Symbol::SpacedGroup(token.terminal)
                    }
                    _ => Symbol::Token(token.terminal),
                });
            }
            sequence.extend([Symbol::Edge(region.opener()); 2]);
            words.sequences.push((region.example, sequence));
        }
        words
    }

    fn is_plain(&self, word: usize) -> bool {
        self.casings[word].iter().all(|spelling| is_plain(spelling))
    }

    fn keywords(&self) -> BTreeSet<usize> {
        let mut keywords = self.cover(&self.tags(&self.cover(&BTreeSet::new())));
        keywords.extend(self.modifiers(&keywords));
        // Keywords are part of each other's contexts.
        for _ in 0..2 {
            let found = self.in_closed_contexts(&keywords);
            keywords.extend(found.into_iter().take(MOST_KEYWORDS.saturating_sub(keywords.len())));
        }
        keywords
    }

    /// A greedy vertex cover of the words that stand side by side on a line, `tags` aside.
    fn cover(&self, tags: &BTreeSet<usize>) -> BTreeSet<usize> {
        let mut neighbours = BTreeMap::<usize, BTreeSet<usize>>::new();
        // How often each word has a word or a literal beside it, and how often it is the first of two.
        let mut tallies = vec![(0usize, 0usize); self.spellings.len()];
        for (_, sequence) in &self.sequences {
            for three in sequence.windows(3) {
                let Symbol::Word(word) = three[1] else { continue };
                let is_operand = |symbol| matches!(symbol, Symbol::Word(_) | Symbol::Literal(_));
                tallies[word].0 += usize::from(is_operand(three[0]) || is_operand(three[2]));
                tallies[word].1 += usize::from(is_operand(three[2]));
                let is_tag = |symbol| matches!(symbol, Symbol::Word(word) if tags.contains(&word));
                let sides = [(three[0], three[0]), (three[2], three[1])]
                    .into_iter()
                    .filter(|&(_, first)| !is_tag(first));
                for (side, _) in sides.filter(|_| !is_tag(three[1])) {
                    match side {
                        Symbol::Word(other) => neighbours.entry(word).or_default().insert(other),
                        // A number is no keyword, so the word beside it must be.
                        Symbol::Literal(Family::Number) => {
                            neighbours.entry(word).or_default().insert(usize::MAX)
                        }
                        _ => false,
                    };
                }
            }
        }
        let merit = |word: usize, degree: usize| {
            let share = |count: usize| count as f64 / self.counts[word].1 as f64;
            let shape = if self.is_plain(word) { 1.0 } else { 0.2 };
            degree as f64
                * shape
                * share(tallies[word].0).powi(2)
                * (1.0 + 0.1 * share(tallies[word].1))
        };
        let (mut cover, mut guesses) = (BTreeSet::new(), Vec::new());
        while cover.len() + guesses.len() < MOST_KEYWORDS {
            let merits = neighbours.iter().map(|(&word, others)| (word, merit(word, others.len())));
            let Some((word, merit)) = merits.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            if merit < 0.15 {
                break;
            }
            let others = neighbours.remove(&word).unwrap_or_default();
            if self.counts[word].0 > 1 || others.len() > 2 {
                cover.insert(word);
            } else if self.is_plain(word) {
                guesses.push(word);
            }
            for other in others {
                if let Some(theirs) = neighbours.get_mut(&other) {
                    theirs.remove(&word);
                }
            }
        }
        cover.extend(guesses.iter().filter(|_| guesses.len() <= MOST_GUESSES));
        cover
    }

    /// The words that are only seen before keywords, first on a line or where nothing need stand, as
    /// `inline` is.
    fn modifiers(&self, keywords: &BTreeSet<usize>) -> Vec<usize> {
        let mut uses = BTreeMap::<usize, (usize, bool)>::new();
        let twos = self.sequences.iter().flat_map(|(_, sequence)| sequence.windows(2));
        let pairs: BTreeSet<[usize; 2]> = twos
            .filter_map(|two| {
                if let [Symbol::Word(one), Symbol::Word(next)] = *two {
                    Some([one, next])
                } else {
                    None
                }
            })
            .collect();
        for four in self.sequences.iter().flat_map(|(_, sequence)| sequence.windows(4)) {
            if let [before, Symbol::Word(word), Symbol::Word(next), _] = *four
                && keywords.contains(&next)
            {
                let (count, leads) = uses.entry(word).or_default();
                *count += 1;
                *leads |= before == Symbol::LineBreak
                    || matches!(before, Symbol::Word(first) if pairs.contains(&[first, next]));
            }
        }
        uses.into_iter()
            .filter(|&(word, (count, leads))| leads && count == self.counts[word].1)
            .map(|(word, _)| word)
            .collect()
    }

    /// In `struct stat st` two names do stand together. Such tags keep to one keyword, which several
    /// of them follow.
    fn tags(&self, keywords: &BTreeSet<usize>) -> BTreeSet<usize> {
        let mut followers = BTreeMap::<usize, BTreeMap<usize, (usize, bool)>>::new();
        for three in self.sequences.iter().flat_map(|(_, sequence)| sequence.windows(3)) {
            if let [Symbol::Word(first), Symbol::Word(second), third] = *three
                && keywords.contains(&first)
            {
                let (count, precedes_word) =
                    followers.entry(first).or_default().entry(second).or_default();
                *count += 1;
                *precedes_word |= matches!(third, Symbol::Word(other) if !keywords.contains(&other) || keywords.contains(&second) || self.counts[other].0 < RESERVED_FROM);
            }
        }
        let own_tags = |words: BTreeMap<usize, (usize, bool)>| {
            let own =
                words.into_iter().filter(|&(word, (count, _))| 2 * count >= self.counts[word].1);
            let own = Vec::from_iter(own.map(|(word, (_, precedes_word))| (word, precedes_word)));
            let before_words = own.iter().filter(|(_, precedes_word)| *precedes_word).count();
            own.into_iter().filter(move |_| before_words >= 2).map(|(word, _)| word)
        };
        let is_choosy = |words: &BTreeMap<usize, (usize, bool)>| {
            4 * words.values().filter(|(_, precedes_word)| *precedes_word).count() >= words.len()
                && words.len() >= 3
        };
        followers.into_values().filter(is_choosy).flat_map(own_tags).collect()
    }

    /// The words that mostly stand in closed contexts, of one symbol before and one or two after.
    fn in_closed_contexts(&self, keywords: &BTreeSet<usize>) -> Vec<usize> {
        let general = |symbol| match symbol {
            Symbol::Word(word) if !keywords.contains(&word) => Symbol::AnyName,
            _ => symbol,
        };
        let places = || {
            self.sequences.iter().flat_map(|(example, sequence)| {
                sequence.windows(4).filter_map(move |four| {
                    let Symbol::Word(word) = four[1] else { return None };
                    let [before, after, later] = [four[0], four[2], four[3]].map(general);
                    Some((*example, word, [(before, after, None), (before, after, Some(later))]))
                })
            })
        };
        // For each context, the examples in which each word has it.
        let mut fillers = FxHashMap::<_, FxHashMap<usize, BTreeSet<usize>>>::default();
        for (example, word, contexts) in places() {
            for context in contexts {
                fillers.entry(context).or_default().entry(word).or_default().insert(example);
            }
        }
        fillers.retain(|_, words| {
            let uses: usize = words.values().map(BTreeSet::len).sum();
            let singles = words.values().filter(|examples| examples.len() == 1).count();
            let odd = words.keys().filter(|&&word| !self.is_plain(word)).count();
            words.len() <= WIDEST_CLOSED
                && uses >= 6
                && 8 * singles <= uses
                && 2 * odd < words.len()
        });
        let mut closed = vec![0; self.spellings.len()];
        // One use is enough for a word that has a line to itself, as `repeat` has.
        let mut is_alone = vec![false; self.spellings.len()];
        for (_, word, contexts) in places() {
            is_alone[word] |= contexts[0] == (Symbol::LineBreak, Symbol::LineBreak, None);
            closed[word] +=
                usize::from(contexts.iter().any(|context| fillers.contains_key(context)));
        }
        let is_keyword = |&word: &usize| {
            !keywords.contains(&word)
                && self.is_plain(word)
                && (self.counts[word].0 > 1 || is_alone[word])
                && 10 * closed[word] >= 7 * self.counts[word].1
        };
        (0..closed.len()).filter(is_keyword).collect()
    }
}
