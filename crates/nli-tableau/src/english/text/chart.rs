//! The cheapest parse of a sentence, by the algorithm of Cocke, Younger and Kasami.
//!
//! The parsers of `cfg_core` take fixed rules. Here a rule's cost depends on the words of its
//! phrases, and each cell keeps only a beam of the cheapest, so the chart is its own.

use std::ops::Range;

use super::category::{Category, Cost, Link, Phrase, Stage, when};
use super::grammar;
use super::readings::{Reading, phrases, readings};
use crate::english::tree::{Deprel, MAX_WORDS, Tag, Tree, Word};

// The costs below, like those of the grammar, were set by hand on sample sentences.

/// A phrase that costs this much more than the cheapest over the same words is dropped.
const BEAM: Cost = 110;
/// A list stays whole if a parse that groups it otherwise costs less than this much more.
const MARGIN: Cost = 5;
/// So does every list of a parse that costs more than this for each word.
const MAX_COST_FOR_LISTS: Cost = 10;
/// A parse that costs more than this for each word is implausible as a whole.
const MAX_PLAUSIBLE_COST: Cost = 14;
/// Any parse has some fixed costs, so a sentence counts as this many words longer than it is.
const EXTRA_WORDS: Cost = 3;

/// The dependency tree of `words`, unless they are too many or the grammar has no parse, and
/// whether it is plausible.
pub(super) fn parse(words: Vec<Word>) -> Option<(Tree, bool)> {
    if words.len() > MAX_WORDS {
        return None;
    }
    let mut terminals = Vec::new();
    let mut places = Vec::new();
    for index in 0..words.len() {
        let single = readings(&words, index);
        if !single.is_empty() {
            let all = single.into_iter().map(|reading| (1, reading)).chain(phrases(&words, index));
            let start = places.len();
            terminals.extend(
                all.map(|(length, reading)| Terminal { span: start..start + length, reading }),
            );
            places.push(index);
        }
    }
    let parsed: Vec<Word> = places.iter().map(|&place| words[place].clone()).collect();
    let (mut best, cost) = Chart::parse(&parsed, &terminals, &[])?;
    let length = parsed.len() as Cost + EXTRA_WORDS;
    let links = list_links(&best);
    if !links.is_empty() {
        // A link that survives a second parse in which it is penalised has won by the margin.
        let stable = if cost <= MAX_COST_FOR_LISTS * length {
            list_links(&Chart::parse(&parsed, &terminals, &links)?.0)
        } else {
            Vec::new()
        };
        for &(head, _) in links.iter().filter(|link| !stable.contains(link)) {
            unlabel_conjunctions(&mut best, head);
        }
    }
    Some((with_ignored(best, &places, words), cost <= MAX_PLAUSIBLE_COST * length))
}

/// Each later conjunct, after the first conjunct of its list.
fn list_links(words: &[Word]) -> Vec<(usize, usize)> {
    let conjuncts = words.iter().enumerate().filter(|(_, word)| word.relation == Deprel::Conjunct);
    conjuncts.filter_map(|(index, word)| Some((word.head?, index))).collect()
}

/// Leaves the list that `head` starts without a conjunction, so that no rule splits it.
fn unlabel_conjunctions(words: &mut [Word], head: usize) {
    for index in 0..words.len() {
        let in_list = words[index].head.is_some_and(|conjunct| words[conjunct].head == Some(head));
        if in_list && words[index].relation == Deprel::Conjunction {
            words[index].relation = Deprel::Other;
        }
    }
}

struct Terminal {
    span: Range<usize>,
    reading: Reading,
}

#[derive(Clone, Copy)]
struct Item<'a> {
    phrase: Phrase<'a>,
    head: usize,
    cost: Cost,
    backpointer: Backpointer,
}

#[derive(Clone, Copy)]
enum Backpointer {
    Terminal(usize),
    Pair(usize, usize, Link),
}

struct Chart<'a> {
    words: &'a [Word],
    terminals: &'a [Terminal],
    /// The links between conjuncts that cost [`MARGIN`] extra.
    penalised: &'a [(usize, usize)],
    items: Vec<Item<'a>>,
    /// The items over each span, by length and then by start.
    cells: Vec<Vec<Range<usize>>>,
}

impl<'a> Chart<'a> {
    fn parse(
        words: &'a [Word],
        terminals: &'a [Terminal],
        penalised: &'a [(usize, usize)],
    ) -> Option<(Vec<Word>, Cost)> {
        let mut chart = Self { words, terminals, penalised, items: Vec::new(), cells: Vec::new() };
        let best = chart.fill()?;
        Some((chart.dependencies(best), chart.items[best].cost))
    }

    /// Fills the chart, and returns the best item over the whole sentence.
    fn fill(&mut self) -> Option<usize> {
        for length in 1..=self.words.len() {
            let row = (0..=self.words.len() - length).map(|start| self.cell(start..start + length));
            let row = row.collect();
            self.cells.push(row);
        }
        let total = |item: usize| {
            let Item { phrase, cost, .. } = &self.items[item];
            Some((cost + grammar::as_sentence(phrase)?, item))
        };
        Some(self.cells.last()?[0].clone().filter_map(total).min()?.1)
    }

    fn cell(&mut self, span: Range<usize>) -> Range<usize> {
        let words = &self.words[span.clone()];
        let mut best = Vec::new();
        for (index, terminal) in self.terminals.iter().enumerate().filter(|(_, t)| t.span == span) {
            let Reading { category, tag, ref lemma, cost } = terminal.reading;
            let phrase = Phrase {
                category,
                stage: Stage::Plain,
                lemma,
                tag,
                words,
                after_comma: false,
                list: None,
                ends_in_clause: false,
            };
            relax(
                &mut best,
                Item { phrase, head: span.start, cost, backpointer: Backpointer::Terminal(index) },
            );
        }
        for middle in span.start + 1..span.end {
            for left in self.cells[middle - span.start - 1][span.start].clone() {
                for right in self.cells[span.end - middle - 1][middle].clone() {
                    self.combine(left, right, words, &mut best);
                }
            }
        }
        let mut pending = best.clone();
        while let Some(item) = pending.pop() {
            let promotions = grammar::promote(&item.phrase).into_iter().flatten();
            for (category, cost) in promotions.filter(|_| item.phrase.is_whole()) {
                let phrase = Phrase { category, ..item.phrase };
                let promoted = Item { phrase, cost: item.cost + cost, ..item };
                pending.extend(relax(&mut best, promoted).then_some(promoted));
            }
        }
        let cheapest = best.iter().map(|item| item.cost).min().unwrap_or(0);
        let start = self.items.len();
        self.items.extend(best.into_iter().filter(|item| item.cost <= cheapest + BEAM));
        start..self.items.len()
    }

    fn combine(&self, left: usize, right: usize, words: &'a [Word], best: &mut Vec<Item<'a>>) {
        let (first, second) = (&self.items[left], &self.items[right]);
        for made in grammar::combine(&first.phrase, &second.phrase) {
            let head = if matches!(made.link, Link::Right(_)) { second } else { first };
            let mut phrase = Phrase { category: made.category, stage: made.stage, ..head.phrase };
            phrase.after_comma = first.phrase.category == Category::Comma;
            phrase.list = phrase.is_joined().then_some(made.category).or(phrase.list);
            phrase.ends_in_clause =
                second.phrase.ends_in_clause || second.phrase.category.is_embedded();
            if phrase.is_whole() {
                phrase.words = words;
            }
            let penalised =
                phrase.is_joined() && self.penalised.contains(&(first.head, second.head));
            let cost = first.cost + second.cost + made.cost + when(penalised, MARGIN);
            let backpointer = Backpointer::Pair(left, right, made.link);
            relax(best, Item { phrase, head: head.head, cost, backpointer });
        }
    }

    /// The words, tagged and attached as the item's derivation says.
    fn dependencies(&self, root: usize) -> Vec<Word> {
        let mut words = self.words.to_vec();
        let mut pending = vec![root];
        while let Some(item) = pending.pop() {
            match self.items[item].backpointer {
                Backpointer::Terminal(terminal) => {
                    let Terminal { span, reading } = &self.terminals[terminal];
                    words[span.start].tag = reading.tag;
                    words[span.start].lemma.clone_from(&reading.lemma);
                    for word in &mut words[span.start + 1..span.end] {
                        word.head = Some(span.start);
                    }
                }
                Backpointer::Pair(left, right, link) => {
                    let (first, second) = (self.items[left].head, self.items[right].head);
                    let (dependent, head, relation) = match link {
                        Link::Left(relation) => (second, Some(first), relation),
                        Link::Right(relation) => (first, Some(second), relation),
                        Link::Siblings => {
                            (second, words[first].head.or(Some(first)), Deprel::Conjunct)
                        }
                    };
                    (words[dependent].head, words[dependent].relation) = (head, relation);
                    pending.extend([left, right]);
                }
            }
        }
        // An inverted subject was parsed with its auxiliary, but belongs to the verb.
        for index in 0..words.len() {
            if let Some(head) = words[index].head
                && (words[index].relation, words[head].relation)
                    == (Deprel::Subject, Deprel::Auxiliary)
            {
                words[index].head = words[head].head;
            }
        }
        debug_assert_eq!(words.iter().filter(|word| word.head.is_none()).count(), 1, "one root");
        words
    }
}

/// Keeps `item` if it is the cheapest of its kind so far.
fn relax<'a>(best: &mut Vec<Item<'a>>, item: Item<'a>) -> bool {
    let kind = |item: &Item| (item.phrase.category, item.phrase.stage);
    match best.iter_mut().find(|rival| kind(rival) == kind(&item)) {
        Some(rival) if rival.cost <= item.cost => return false,
        Some(rival) => *rival = item,
        None => best.push(item),
    }
    true
}

/// Puts the parsed words back among the others, each of which hangs on the word before it.
fn with_ignored(parsed: Vec<Word>, places: &[usize], mut words: Vec<Word>) -> Tree {
    for (index, word) in words.iter_mut().enumerate() {
        word.tag = Tag::Punctuation;
        word.head = Some(places[places.partition_point(|&place| place < index).saturating_sub(1)]);
    }
    for (word, &place) in parsed.into_iter().zip(places) {
        words[place] = Word { head: word.head.map(|head| places[head]), ..word };
    }
    Tree { words }
}
