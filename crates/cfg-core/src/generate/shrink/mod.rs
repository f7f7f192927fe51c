//! Shrinking a text while something still holds of it.
//!
//! The edits of [`tree`] come first, from the largest nodes down, as in Sun et al., "Perses:
//! syntax-guided program reduction" (2018). Those of [`text`] then reach what no node stands for:
//! the insides of tokens, comments, and names that must change together. Rounds go on until one
//! changes nothing. Each step makes the text shorter, or as long and plainer, so that must happen.

mod text;
mod tree;

use std::convert::Infallible;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::generator::Generator;
use super::parsed::ParsedText;
use super::sampler::Sampler;
use crate::conditions::Condition;
use crate::grammar::Grammar;
use crate::parse::ParseError;
use crate::run::{Control, StopReason};

/// A smallest sentence on which `holds` is true, starting from `text`, of which it should be.
///
/// `holds` sees only sentences. The result is smallest in that no one edit improves on it.
///
/// ```
/// let grammar: cfg_core::Grammar = "sum ::= [0-9]+ | '(' sum '+' sum ')'".parse()?;
/// let has_a_seven = |text: &str| text.contains("7)");
/// assert_eq!(cfg_core::generate::shrink(&grammar, "((1+(20+357))+4)", has_a_seven)?, "(0+7)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `text` is not a sentence of `grammar`.
pub fn shrink(
    grammar: &Grammar,
    text: &str,
    mut holds: impl FnMut(&str) -> bool,
) -> Result<String, ParseError> {
    let mut shrinker = Shrinker::new(grammar, text)?;
    let Ok(_) = shrinker.run(&Control::new(), |text| Ok::<_, Infallible>(holds(text)));
    Ok(shrinker.best)
}

/// A search for a smaller text that its caller drives, one [candidate](Self::candidate) at a time.
#[derive(Clone, Debug)]
pub struct Shrinker {
    best: String,
    /// Absent if any text will do.
    syntax: Option<Derived>,
    pass: Pass,
    /// The node or byte whose edits come next.
    cursor: usize,
    /// The rest of the edits at the place before the cursor, the last first.
    edits: Vec<Edit>,
    place: usize,
    offered: Option<String>,
    /// The length and hash of each text that has been considered.
    tried: FxHashSet<(usize, u64)>,
    has_improved: bool,
}

/// The best text as a sentence of a grammar.
#[derive(Clone, Debug)]
struct Derived {
    generator: Arc<Generator>,
    parsed: ParsedText,
    /// The conditions that the first text obeyed, and so every candidate must.
    obeyed: Vec<Condition>,
}

/// One sweep from left to right. [`Shrinker::next_pass`] has their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    /// The nodes whose number of leaves has this many bits.
    Nodes(u32),
    /// Cuts of 2 to this power bytes.
    Chunks(u32),
    /// What stands in or around each pair of brackets or quotes.
    Brackets,
    /// Each token and what is skipped before it.
    Tokens,
    /// Each node by another rule.
    Alternatives,
    /// Each word wherever it occurs.
    Renamings,
    /// Cuts of a few characters.
    Windows,
    /// Cuts of two characters apart.
    Pairs,
    /// Each character by a plainer one.
    Letters,
    Done,
}

#[derive(Clone, Debug)]
enum Edit {
    /// Puts the second run of leaves in the place of the first.
    Hoist(Range<usize>, Range<usize>),
    Replace(Range<usize>, ParsedText),
    /// Replaces runs of bytes, which are in order.
    Rewrite(Vec<(Range<usize>, String)>),
}

impl Edit {
    fn cut(bytes: Range<usize>) -> Self {
        Self::put(bytes, "")
    }

    fn cut_both(first: Range<usize>, second: Range<usize>) -> Self {
        Self::Rewrite(vec![(first, String::new()), (second, String::new())])
    }

    fn put(bytes: Range<usize>, text: impl Into<String>) -> Self {
        Self::Rewrite(vec![(bytes, text.into())])
    }
}

impl Sampler {
    /// [`Shrinker::new`] without compiling the grammar again.
    ///
    /// # Errors
    /// If `text` is not a sentence.
    pub fn shrinker(&self, text: &str) -> Result<Shrinker, ParseError> {
        Shrinker::within(self.generator.clone(), text)
    }
}

impl Shrinker {
    /// A search among the sentences of `grammar`, which obey the conditions that `text` obeys.
    ///
    /// # Errors
    /// If `text` is not a sentence.
    pub fn new(grammar: &Grammar, text: &str) -> Result<Self, ParseError> {
        Self::within(Arc::new(Generator::new(grammar.clone(), None)), text)
    }

    /// A search among all texts, by delta debugging (Zeller and Hildebrandt, 2002) with cuts that
    /// respect brackets.
    pub fn without_grammar(text: &str) -> Self {
        Self::start(text, None)
    }

    /// The smallest text that has been accepted.
    pub fn best(&self) -> &str {
        &self.best
    }

    /// The next text to try, which is smaller than the best, or `None` if there is no other.
    pub fn candidate(&mut self) -> Option<&str> {
        self.offered = None;
        while self.offered.is_none() {
            let edit = self.next_edit()?;
            self.offered = self.apply(&edit);
        }
        self.offered.as_deref()
    }

    /// Makes the last candidate the best.
    pub fn accept(&mut self) {
        let Some(text) = self.offered.take() else { return };
        debug_assert!(text::is_smaller(&text, &self.best), "this is why shrinking ends");
        if let Some(syntax) = &mut self.syntax {
            // A tree costs far more than recognising, so only a text that is kept gets one.
            let Ok(parsed) = syntax.generator.parse(text.clone()) else { return };
            syntax.parsed = parsed;
        }
        // What has come to stand at this place may shrink again.
        (self.best, self.cursor, self.has_improved) = (text, self.place, true);
        self.edits.clear();
    }

    /// Accepts each candidate of which `holds` is true, until none is left. A step is one call.
    ///
    /// # Errors
    /// If `holds` fails. The [best](Self::best) text so far stays.
    pub fn run<E>(
        &mut self,
        control: &Control,
        mut holds: impl FnMut(&str) -> Result<bool, E>,
    ) -> Result<StopReason, E> {
        let mut meter = control.start();
        while let Some(text) = self.candidate() {
            if let Err(interrupt) = meter.spend(1) {
                return Ok(interrupt.into());
            } else if holds(text)? {
                self.accept();
            }
            meter.report("shrinking", self.best.len());
        }
        Ok(StopReason::Completed)
    }

    fn within(generator: Arc<Generator>, text: &str) -> Result<Self, ParseError> {
        let parsed = generator.parse(text.to_owned())?;
        Ok(Self::start(
            text,
            Some(Derived { obeyed: parsed.obeyed(&generator), generator, parsed }),
        ))
    }

    fn start(text: &str, syntax: Option<Derived>) -> Self {
        let (best, pass, edits, tried) =
            (text.to_owned(), Pass::Done, Vec::new(), FxHashSet::default());
        Self {
            best,
            syntax,
            pass,
            cursor: 0,
            edits,
            place: 0,
            offered: None,
            tried,
            has_improved: true,
        }
    }

    fn next_edit(&mut self) -> Option<Edit> {
        while self.edits.is_empty() {
            self.place = self.cursor;
            match self.edits_at(self.place) {
                Some((edits, step)) => (self.edits, self.cursor) = (edits, self.place + step),
                None => (self.pass, self.cursor) = (self.next_pass()?, 0),
            }
            self.edits.reverse();
        }
        self.edits.pop()
    }

    fn next_pass(&mut self) -> Option<Pass> {
        let bits = |count: usize| usize::BITS - count.leading_zeros();
        Some(match (self.pass, &self.syntax) {
            (Pass::Done, _) if !std::mem::take(&mut self.has_improved) => return None,
            (Pass::Done, Some(syntax)) => Pass::Nodes(bits(syntax.parsed.spans.len())),
            (Pass::Done, None) => Pass::Brackets,
            (Pass::Brackets, _) => Pass::Chunks(bits(self.best.len())),
            (Pass::Nodes(bits @ 2..), _) => Pass::Nodes(bits - 1),
            (Pass::Chunks(bits @ 1..), _) => Pass::Chunks(bits - 1),
            (Pass::Nodes(_), _) => Pass::Tokens,
            (Pass::Tokens, _) => Pass::Alternatives,
            (Pass::Alternatives | Pass::Chunks(_), _) => Pass::Renamings,
            (Pass::Renamings, _) => Pass::Windows,
            (Pass::Windows, _) => Pass::Pairs,
            (Pass::Pairs, _) => Pass::Letters,
            (Pass::Letters, _) => Pass::Done,
        })
    }

    /// The edits of this pass at `place` and the distance to the next, unless the pass is over.
    fn edits_at(&self, place: usize) -> Option<(Vec<Edit>, usize)> {
        let (best, step) =
            (self.best.as_str(), if let Pass::Chunks(bits) = self.pass { 1 << bits } else { 1 });
        let edits = match (self.pass, &self.syntax) {
            (Pass::Nodes(bits), Some(syntax)) => syntax.reductions(syntax.node(place)?, bits),
            (Pass::Alternatives, Some(syntax)) => syntax.alternatives(syntax.node(place)?),
            (Pass::Tokens, Some(syntax)) => syntax.respellings(place)?,
            (Pass::Done | Pass::Nodes(_) | Pass::Alternatives | Pass::Tokens, _) => return None,
            _ if place >= best.len() => return None,
            (Pass::Chunks(_), _) => {
                vec![Edit::cut(text::whole_characters(best, place..place + step))]
            }
            _ if !best.is_char_boundary(place) => Vec::new(),
            (Pass::Brackets, _) => text::brackets(best, place),
            (Pass::Renamings, _) => text::renamings(best, place),
            (Pass::Windows, _) => text::windows(best, place),
            (Pass::Pairs, _) => text::pairs(best, place),
            (Pass::Letters, _) => text::letters(best, place),
        };
        Some((edits, step))
    }

    /// The text after `edit`, if it is new, smaller and a sentence.
    fn apply(&mut self, edit: &Edit) -> Option<String> {
        let Self { best, syntax, tried, .. } = self;
        let mut is_worth_trying = |text: &String| {
            text::is_smaller(text, best) && tried.insert((text.len(), FxBuildHasher.hash_one(text)))
        };
        let (syntax, leaves, phrase) = match (edit, &*syntax) {
            (Edit::Hoist(outer, inner), Some(syntax)) => {
                (syntax, outer, (&syntax.parsed, inner.clone()))
            }
            (Edit::Replace(leaves, new), Some(syntax)) => (syntax, leaves, new.whole()),
            (Edit::Rewrite(changes), syntax) => {
                let text = Some(text::rewrite(best, changes)).filter(is_worth_trying)?;
                return syntax.as_ref().is_none_or(|syntax| syntax.admits(&text)).then_some(text);
            }
            (_, None) => return None,
        };
        let (generator, cut, phrases) =
            (&syntax.generator, (&syntax.parsed, leaves.clone()), [phrase]);
        let spliced = Some(generator.splice(&cut, &phrases)).filter(&mut is_worth_trying)?;
        if syntax.admits(&spliced) {
            return Some(spliced);
        }
        generator
            .reprint(&cut, &phrases)
            .filter(|text| is_worth_trying(text) && syntax.admits(text))
    }
}

impl Derived {
    fn admits(&self, text: &str) -> bool {
        self.generator.admits(text, &self.obeyed)
    }
}
