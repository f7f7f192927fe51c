//! Description length, in bits: the grammar, then the examples' lengths, then the examples.
//!
//! An example costs `-log₂` of its probability among the sentences of its length. Each free rule
//! probability costs half the logarithm of its uses, as is usual for a fitted parameter.

use index_vec::{IndexVec, index_vec};

use super::chart::Chart;
use super::code::adaptive_bits;
use super::draft::{Draft, Example, RuleId, SymbolId};
use super::prior::Prior;

/// Scores drafts against a set of examples, in three degrees of accuracy and cost.
pub(super) struct Scorer<'a> {
    pub(super) examples: &'a [Example],
    prior: &'a Prior,
    generality: f64,
    /// How many examples have each length.
    lengths: Vec<f64>,
}

impl<'a> Scorer<'a> {
    pub(super) fn new(examples: &'a [Example], prior: &'a Prior, generality: f64) -> Self {
        let longest = examples.iter().map(|example| example.symbols.len()).max().unwrap_or(0);
        let mut lengths = vec![0.0; longest + 1];
        examples.iter().for_each(|example| lengths[example.symbols.len()] += example.count);
        Self { examples, prior, generality, lengths }
    }

    /// The length under a plain probabilistic grammar, from the counts of uses alone.
    pub(super) fn rough(&self, draft: &Draft) -> f64 {
        let choices = draft.rules.iter().zip(draft.probabilities());
        self.grammar_bits(draft) - choices.map(|(rule, p)| rule.uses * p.log2()).sum::<f64>()
    }

    /// The length if each example had only the derivation that the counts of uses stand for.
    pub(super) fn estimate(&self, draft: &Draft) -> f64 {
        self.rough(draft) + self.length_bits(draft)
    }

    /// The length over all derivations, with the uses counted anew and unused rules dropped.
    /// Fails unless the draft derives every example.
    pub(super) fn exact(&self, mut draft: Draft, chart: &mut Chart) -> Option<(f64, Draft)> {
        loop {
            chart.load(&draft);
            let mut bits = 0.0;
            let mut uses = index_vec![0.0; draft.rules.len()];
            for example in self.examples {
                let root = chart.parse(&example.symbols, draft.start)?;
                bits -= example.count * root.inside.max(f64::MIN_POSITIVE).log2();
                chart.walk(&root, &draft, |step| {
                    step.rule.inspect(|&rule| uses[rule] += example.count);
                });
            }
            let is_final = !uses.contains(&0.0);
            if is_final {
                bits += self.grammar_bits(&draft) + self.length_bits(&draft);
            }
            draft.rules.iter_mut().zip(uses).for_each(|(rule, uses)| rule.uses = uses);
            if is_final {
                return Some((bits, draft));
            }
            draft.rules.retain(|rule| rule.uses > 0.0);
            draft = draft.tidy()?;
        }
    }

    /// The cost of writing down the rules and their probabilities.
    fn grammar_bits(&self, draft: &Draft) -> f64 {
        let mut bits = self.generality * self.prior.bits(draft);
        for rules in draft.alternatives() {
            let (count, uses) =
                (rules.len() as f64, rules.iter().map(|rule| rule.uses).sum::<f64>());
            bits += (count - 1.0) / 2.0 * (1.0 + uses / count).log2();
        }
        bits
    }

    /// What changes when lengths are coded on their own, and each example given its length.
    ///
    /// People pick examples of the lengths that suit them. A plain probabilistic grammar would
    /// bend its rules to fit that choice.
    fn length_bits(&self, draft: &Draft) -> f64 {
        let mass = mass_by_length(draft, self.lengths.len());
        debug_assert!(mass.iter().sum::<f64>() < 1.0 + 1e-6, "the masses are probabilities");
        let possible = mass.iter().filter(|&&mass| mass > 0.0).count().max(1);
        let seen = self.lengths.iter().zip(mass).filter(|&(_, mass)| mass > 0.0);
        adaptive_bits(self.lengths.iter().copied(), possible, 1.0)
            + seen.map(|(count, mass)| count * mass.log2()).sum::<f64>()
    }
}

/// The probability that the start symbol derives a sentence of each length below `bound`.
fn mass_by_length(draft: &Draft, bound: usize) -> Vec<f64> {
    // Each series is a row: first the constant 1, then the nonterminals, then the products of
    // two or more, which rules share. A terminal only shifts a series.
    let row = |symbol: SymbolId| usize::from(symbol) - draft.terminals + 1;
    let first_product = draft.symbols - draft.terminals + 1;
    let mut products: Vec<(usize, usize)> = Vec::new();
    let mut terms = IndexVec::<RuleId, _>::with_capacity(draft.rules.len());
    for (rule, weight) in draft.rules.iter().zip(draft.probabilities()) {
        let mut factors = rule.body.clone();
        factors.retain(|symbol| !draft.is_terminal(*symbol));
        factors.sort_unstable();
        let series = factors.iter().map(|&symbol| row(symbol)).reduce(|left, right| {
            let known = products.iter().position(|&pair| pair == (left, right));
            first_product
                + known.unwrap_or_else(|| {
                    products.push((left, right));
                    products.len() - 1
                })
        });
        terms.push((row(rule.head), series.unwrap_or(0), rule.body.len() - factors.len(), weight));
    }
    let longer = terms.indices().filter(|&index| draft.rules[index].body.len() > 1);
    let order = longer.chain(draft.unit_rules().unwrap_or_default());
    let terms: Vec<_> = order.map(|index| terms[index]).collect();

    let mut table = vec![0.0; (first_product + products.len()) * bound];
    table[0] = 1.0;
    for length in 1..bound {
        for (product, &(left, right)) in (first_product..).zip(&products) {
            let (left, right) =
                (&table[left * bound..][1..length], &table[right * bound..][1..length]);
            table[product * bound + length] =
                left.iter().zip(right.iter().rev()).map(|(a, b)| a * b).sum();
        }
        for &(head, series, shift, weight) in terms.iter().filter(|term| term.2 <= length) {
            table[head * bound + length] += weight * table[series * bound + length - shift];
        }
    }
    table[row(draft.start) * bound..][..bound].to_vec()
}
