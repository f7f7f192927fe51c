//! Trying the alphabet on each rule, so that a class holds every letter that behaves alike.

use cfg_core::{RangeSet, Terminal};

use super::alphabet::Alphabet;
use super::explore::FREE_TEXT;
use super::rules::{Rule, Site};
use super::state::PracticalLearner;
use crate::letters::{self, Category};
use crate::word::END;
use crate::{Error, Session, Word};

/// One letter of each category, to see whether the others are worth trying.
const SCOUTS: &str = "zaZA10 \n_\u{1}";
/// The same for the letters beyond the listed ones.
const FOREIGN_SCOUTS: [(Category, &str); 5] = [
    (Category::Lower, "é中"),
    (Category::Upper, "É"),
    (Category::Digit, "٣"),
    (Category::Space, "\u{A0}\u{2003}"),
    (Category::Punctuation, "€"),
];
/// Each letter of a class this small is audited, and not one of each category.
const FEW_LETTERS: usize = 6;
/// How many of a factor's tests the letters of its rule's class must agree on.
const AUDITED_TESTS: usize = 8;

const PRINTABLE: [Category; 6] = [
    Category::Lower,
    Category::Upper,
    Category::Digit,
    Category::Space,
    Category::Punctuation,
    Category::Other,
];

/// One rule's way through the listed letters.
struct Scan {
    untried: Word,
    tried: RangeSet,
    /// The letters, and the categories, that are worth a query.
    hinted: RangeSet,
    wanted: Vec<Category>,
    /// The letters that behave as the rule's own does.
    passed: RangeSet,
    /// Those that fit its witness, and yet do not.
    strays: Word,
    is_thorough: bool,
}

impl Scan {
    fn new(leader: Terminal, class: &RangeSet, untried: impl Iterator<Item = Terminal>) -> Self {
        Self {
            untried: untried.collect(),
            tried: RangeSet::new(),
            hinted: class.clone(),
            wanted: Vec::new(),
            passed: RangeSet::single(leader),
            strays: Word::new(),
            is_thorough: false,
        }
    }

    fn next_batch(&mut self) -> Option<Word> {
        let is_wanted = |letter: &mut Terminal| {
            self.hinted.contains(*letter)
                || self.wanted.contains(&Category::of(*letter))
                || letters::other_case(*letter).is_some_and(|twin| self.passed.contains(twin))
        };
        let batch: Word = self.untried.extract_if(.., is_wanted).collect();
        self.tried = self.tried.union(&batch.iter().copied().collect());
        (!batch.is_empty()).then_some(batch)
    }
}

impl PracticalLearner {
    /// Widens every class, and checks letters that joined on little evidence.
    pub(super) fn widen(
        &mut self,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<(), Error> {
        loop {
            let live = self.rules.live();
            session.announce("widening classes", live.len());
            let mut changed = false;
            for &head in &live {
                while let Some(rule) =
                    self.rules.nonterminals[head].rules.iter().position(|r| !r.widened)
                {
                    // If this is cut short, the looks that it claimed must be free to be tried again.
                    self.widen_rule(head, rule, alphabet, session)
                        .inspect_err(|_| self.tried.clear())?;
                    changed = true;
                }
            }
            self.close(session)?;
            if !changed && !self.audit(&live, session)? {
                return Ok(());
            }
        }
    }

    fn widen_rule(
        &mut self,
        head: usize,
        index: usize,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<(), Error> {
        let owner = &self.rules.nonterminals[head];
        let Rule { letter: leader, class, barred, witness, .. } = owner.rules[index].clone();
        let siblings = owner.rules.iter().filter(|rule| rule.letter != leader);
        let taken = siblings.fold(barred.clone(), |taken, rule| taken.union(&rule.class));
        let mut scan = Scan::new(
            leader,
            &class,
            alphabet.listed.iter().copied().filter(|&l| !taken.contains(l)),
        );
        if leader != END {
            self.scan(head, index, &mut scan, session)?;
        }

        let mut class = class.difference(&scan.tried).union(&scan.passed);
        if scan.is_thorough
            || scan.passed.len() > FREE_TEXT
            || !scan.hinted.is_disjoint(&alphabet.sampled)
        {
            let inherited = class.intersection(&alphabet.sampled);
            let foreign = self.foreign_letters(
                head,
                index,
                &scan.passed.union(&inherited),
                alphabet,
                session,
            )?;
            class = class.difference(&inherited).union(&foreign.difference(&taken));
        }
        let rule = &mut self.rules.nonterminals[head].rules[index];
        rule.class = class.union(&RangeSet::single(leader));
        rule.barred = barred.union(&scan.strays.iter().copied().collect());
        rule.widened = true;
        for letter in scan.strays {
            if self.rules.nonterminals[head].rule_for(letter).is_none() {
                self.place(head, letter, &witness, session)?;
            }
        }
        Ok(())
    }

    /// Tries the likely letters, and then the whole category of each that passes.
    fn scan(
        &mut self,
        head: usize,
        index: usize,
        scan: &mut Scan,
        session: &mut Session,
    ) -> Result<(), Error> {
        let owner = &self.rules.nonterminals[head];
        let (leader, category) =
            (owner.rules[index].letter, Category::of(owner.rules[index].letter));
        let neighbours = [owner.context.left.last(), owner.rules[index].witness.first()];
        let [before, after] = neighbours.map(|letter| letter.copied().map_or(0, letters::blur));
        let is_first = self.tried.insert(vec![before, leader, after]);
        scan.hinted = scan.hinted.union(&self.companions(leader));
        if is_first {
            scan.hinted = scan.hinted.union(&SCOUTS.chars().collect());
        }
        if is_first || category.plainest() == Some(leader) || category == Category::Digit {
            scan.wanted.push(category);
        }
        let mut is_thorough = None;
        while let Some(batch) = scan.next_batch() {
            let (alike, unlike) = self.try_letters(head, index, &batch, session)?;
            scan.wanted.extend(alike.iter().map(Category::of));
            scan.passed = scan.passed.union(&alike);
            scan.strays.extend(unlike);
            // A real class may hold any odd letter; a keyword's letter or a bracket hardly does.
            let is_novel = || is_first && self.is_novel(head, &[category as Terminal]);
            if scan.passed.len() > 2 && *is_thorough.get_or_insert_with(is_novel) {
                scan.is_thorough = true;
                scan.wanted.extend(PRINTABLE);
            }
            if scan.passed.len() > FREE_TEXT || (scan.is_thorough && category == Category::Space) {
                scan.wanted.push(Category::Control);
            }
        }
        Ok(())
    }

    /// The letters that share a narrow class with `letter` anywhere.
    fn companions(&self, letter: Terminal) -> RangeSet {
        let classes = self.rules.nonterminals.iter().flat_map(|n| &n.rules).map(|rule| &rule.class);
        let is_mixed =
            |class: &&RangeSet| class.contains(letter) && (2..=70).contains(&class.len());
        let others = classes.filter(is_mixed).flat_map(RangeSet::iter);
        // One letter or digit is enough to bring in its whole category.
        others.map(letters::blur).collect()
    }

    /// Those of `letters` that fit the rule's witness: first those that also agree with its own
    /// letter on the separators, then those that do not.
    fn try_letters(
        &self,
        head: usize,
        index: usize,
        letters: &[Terminal],
        session: &mut Session,
    ) -> Result<(RangeSet, Vec<Terminal>), Error> {
        let owner = &self.rules.nonterminals[head];
        let rule = &owner.rules[index];
        let mut ask = |letters: &[Terminal], rest: &[Terminal]| {
            let words = letters.iter().map(|&letter| [&[letter], rest].concat());
            owner.context.admits_each(words, session)
        };
        let fits = ask(letters, &rule.witness)?;
        let mut alike: Vec<Terminal> =
            letters.iter().zip(fits).filter(|(_, fits)| *fits).map(|(&l, _)| l).collect();
        let mut unlike = Vec::new();
        for (separator, category) in &rule.separators {
            let mut tested: Vec<Terminal> =
                alike.iter().copied().filter(|&l| Category::of(l) == *category).collect();
            tested.push(rule.letter);
            let answers = ask(&tested, separator)?;
            unlike.extend(
                tested
                    .iter()
                    .zip(&answers)
                    .filter(|(_, a)| Some(*a) != answers.last())
                    .map(|(&l, _)| l),
            );
            alike.retain(|letter| !unlike.contains(letter));
        }
        Ok((alike.into_iter().collect(), unlike))
    }

    /// The sampled letters that fit the rule, if a scout for one of its `known` letters does.
    fn foreign_letters(
        &self,
        head: usize,
        index: usize,
        known: &RangeSet,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<RangeSet, Error> {
        let mut test = |letters: &[Terminal]| {
            let (alike, _) = self.try_letters(head, index, letters, session)?;
            Ok(letters.iter().map(|&letter| alike.contains(letter)).collect::<Vec<bool>>())
        };
        let has = |category| known.iter().take(0x80).any(|letter| Category::of(letter) == category);
        let scouts = FOREIGN_SCOUTS
            .iter()
            .filter(|(category, _)| has(*category))
            .flat_map(|(_, s)| s.chars());
        let scouts: Vec<Terminal> =
            (scouts.map(Terminal::from).filter(|&scout| alphabet.sampled.contains(scout)))
                .chain(known.intersection(&alphabet.sampled).first())
                .collect();
        if has(Category::Other) || has(Category::Control) || test(&scouts)?.contains(&true) {
            return alphabet.fit(test);
        }
        Ok(RangeSet::new())
    }

    /// Asks letters of each class the tests that told its factors from lookalikes. Without
    /// it, `0` and `1` share a rule for as long as no counterexample has two digits there.
    fn audit(&mut self, live: &[usize], session: &mut Session) -> Result<bool, Error> {
        let mut changed = false;
        for &head in live {
            for site in self.rules.sites(head).collect::<Vec<Site>>() {
                if let Some((letter, separator)) = self.dissenter(site, live, session)? {
                    self.bar(head, site.rule, letter, &separator, session)?;
                    changed = true;
                }
            }
        }
        self.close(session)?;
        Ok(changed)
    }

    fn dissenter(
        &self,
        site: Site,
        live: &[usize],
        session: &mut Session,
    ) -> Result<Option<(Terminal, Word)>, Error> {
        let (rule, factor) = (self.rules.rule(site), self.rules.factor(site));
        let mut audited: Vec<Terminal> =
            rule.class.iter().take_while(|&l| l < 0x80).filter(|&l| l != rule.letter).collect();
        // White space and signs in one class are hardly ever told apart by what follows.
        audited.retain(|&letter| {
            letters::is_alphanumeric(letter) || Category::of(letter) != Category::of(rule.letter)
        });
        audited.sort_by_key(|&letter| letters::rank(letter));
        // Digits have ranges with edges, and a few letters are more likely codes than names.
        let is_listed =
            audited.len() < FEW_LETTERS || audited.iter().all(|&letter| letters::is_digit(letter));
        audited.dedup_by(|a, b| !is_listed && Category::of(*a) == Category::of(*b));
        audited.retain(|&letter| is_listed || Category::of(letter) != Category::of(rule.letter));
        if audited.is_empty() {
            return Ok(None);
        }
        audited.push(rule.letter);
        let paths = self.lookalikes(site, live);
        for test in self.tree.tests_between(factor.node, &paths).take(AUDITED_TESTS) {
            let rest = letters::replace(&rule.witness, factor.span.clone(), test);
            let words = audited.iter().map(|&letter| [&[letter], &rest[..]].concat());
            let answers = self.rules.nonterminals[site.head].context.admits_each(words, session)?;
            if let Some(index) = answers.iter().position(|answer| Some(answer) != answers.last()) {
                return Ok(Some((audited[index], rest)));
            }
        }
        Ok(None)
    }
}
