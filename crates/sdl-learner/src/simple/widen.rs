//! Widening: trying the alphabet on each rule, so that a class holds every letter that behaves
//! alike.
//!
//! A letter that does not fit costs a query of its own, but many that fit can share one. So of a
//! *series*, such as `a` to `z`, only a few *probes* are asked. If they fit, the series joins the
//! class whole, and the coverage tester checks it, many letters to a word. Only a series that is
//! divided is tried letter by letter.
//!
//! Widening only saves rounds. A letter that it takes wrongly, or misses, is corrected by the next
//! counterexample that has it.

use cfg_core::{Nonterminal, RangeSet, Terminal};

use super::rules::{Factor, WitnessedRule};
use super::state::PracticalLearner;
use super::unicode::{ClassSearch, spread};
use crate::error::Error;
use crate::letters::{self, Category};
use crate::session::Session;
use crate::testers::{Alphabet, FREE_TEXT, probes};
use crate::word::{self, END, Word, word_of};

/// How many rules of a rule's first factor are tried as discriminators for a series of another
/// category.
const SEPARATING_RULES: usize = 4;
/// Up to this many [companions](PracticalLearner::companions) are each tried, whatever the probes
/// of their series do.
const FEW_COMPANIONS: u64 = 12;
/// A range of at most this many sampled letters may have joined its class one letter at a time.
const LONGEST_ISOLATED: Terminal = 3;
/// How many such letters are tried again before a guess. A Unicode property has hundreds.
const ISOLATED_PROBES: usize = 16;
/// A space, and two signs that hardly any class has but free text. A class with two of them is
/// tried as free text.
const SIGN_PROBES: [char; 3] = [' ', '!', '~'];
/// For the letters of a category, some beyond the listed ones that may go with them.
const NON_ASCII_PROBES: [(Category, &str); 5] = [
    (Category::Lower, "é中"),
    (Category::Upper, "É"),
    (Category::Digit, "٣"),
    (Category::Space, "\u{A0}\u{2003}"),
    (Category::Punctuation, "€£"),
];

/// The class of one rule while it is being widened.
struct Widening {
    head: Nonterminal,
    index: usize,
    class: RangeSet,
    /// The letters that are not open to it: those of other rules, and those that it has lost.
    taken: RangeSet,
    /// Letters that fit its witness, and yet do not behave as its own.
    unlike: Word,
}

impl PracticalLearner {
    /// Widens every class that is new, or has lost a letter since it was widened.
    pub(super) fn widen(
        &mut self,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<(), Error> {
        loop {
            let live = self.rules.live();
            let mut changed = false;
            for &head in &live {
                while let Some(rule) = self.rules[head].rules.iter().position(|r| !r.widened) {
                    // If this is cut short, the signatures that it claimed must be free to be tried
                    // again.
                    self.widen_rule(head, rule, alphabet, session)
                        .inspect_err(|_| self.tried.clear())?;
                    changed = true;
                }
            }
            self.close(session)?;
            if !changed {
                return Ok(());
            }
        }
    }

    fn widen_rule(
        &mut self,
        head: Nonterminal,
        index: usize,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<(), Error> {
        let owner = &self.rules[head];
        let WitnessedRule { letter: representative, class, excluded, witness, .. } =
            owner.rules[index].clone();
        let siblings = owner.rules.iter().filter(|rule| rule.letter != representative);
        let taken = siblings.fold(excluded.clone(), |taken, rule| taken.union(&rule.class));
        let mut widening = Widening { head, index, class, taken, unlike: Word::new() };
        if representative != END {
            self.try_alphabet(&mut widening, alphabet, session)?;
        }
        let rule = &mut self.rules[head].rules[index];
        rule.class = widening.class.union(&RangeSet::single(representative));
        rule.excluded = excluded.union(&widening.unlike.iter().copied().collect());
        rule.widened = true;
        for letter in widening.unlike {
            if self.rules[head].rule_for(letter).is_none() {
                self.add_letter(head, letter, &witness, session)?;
            }
        }
        Ok(())
    }

    /// Tries the whole alphabet on the first rule with some letter and such neighbours. On later
    /// ones it tries only the letters that share a class with theirs elsewhere.
    fn try_alphabet(
        &mut self,
        widening: &mut Widening,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<(), Error> {
        let owner = &self.rules[widening.head];
        let WitnessedRule { letter: representative, witness, excluded, .. } =
            owner.rules[widening.index].clone();
        let neighbours = [owner.context.left.last(), witness.first()];
        let [before, after] = neighbours.map(|letter| letter.copied().map_or(0, letters::plainest));
        let is_keyword_letter = |letter: &&Terminal| letters::is_keyword_letter(**letter);
        let spelled = owner.context.left.iter().rev().take_while(is_keyword_letter).count()
            + witness.iter().chain(&owner.context.right).take_while(is_keyword_letter).count();
        let is_inside_keyword =
            is_keyword_letter(&&representative) && widening.class.len() == 1 && spelled >= 2;

        let is_first = self.tried.insert(vec![before, representative, after]);
        let companions = self.companions(representative).union(&widening.class);

        for series in &alphabet.series {
            let is_own = series.contains(&representative);
            let has = |set: &RangeSet| series.iter().any(|&letter| set.contains(letter));
            if has(&excluded) && has(&widening.class) {
                self.classify(widening, series.iter().copied(), session)?;
            } else if has(&companions) || (is_first && !is_inside_keyword) {
                // The rest of a letter's own series is tried singly once for each kind of
                // neighbour.
                let place = [END, representative, after, letters::is_alphanumeric(before).into()];
                let is_open = is_own
                    && (!letters::is_alphabetic(representative)
                        || (is_first && !is_inside_keyword && self.tried.insert(place.to_vec())));
                self.try_series(widening, series, is_open, session)?;
            }
        }
        if let Some(recased) = letters::other_case(representative) {
            self.classify(widening, [recased], session)?;
        }
        // Where one letter fits in both cases, those of the class may.
        let recased_class = Vec::from_iter(
            widening.class.iter().take_while(|&l| l < 0x80).filter_map(letters::other_case),
        );
        if letters::other_case(representative)
            .is_some_and(|recased| widening.class.contains(recased))
        {
            self.admit(widening, recased_class, session)?;
        }
        self.admit(widening, alphabet.few.iter().copied(), session)?;
        if companions.len() <= FEW_COMPANIONS {
            self.admit(widening, companions.iter(), session)?;
        }

        // A real class may hold any odd sign; a keyword's letter hardly does.
        let is_class = widening.class.len() > 2;
        let is_inside = Terminal::from(letters::is_alphanumeric(before));
        let is_thorough =
            is_class && self.tried.insert(vec![letters::plainest(representative), is_inside]);
        let is_new_sign = is_first && self.tried.insert(vec![representative]);
        let probes = RangeSet::from_iter(SIGN_PROBES);
        let is_probed = is_class || (is_first && !is_inside_keyword);
        let likely =
            |&sign: &Terminal| companions.contains(sign) || (is_probed && probes.contains(sign));
        self.admit(widening, alphabet.signs.iter().copied().filter(likely), session)?;
        let is_text = widening.class.intersection(&probes).len() > 1;
        let is_wanted = |&sign: &Terminal| {
            is_thorough
                || is_text
                || (is_new_sign && Category::of(sign) == Category::of(representative))
        };
        self.admit(widening, alphabet.signs.iter().copied().filter(is_wanted), session)?;
        if alphabet.signs.iter().any(|&sign| excluded.contains(sign)) {
            let members = Vec::from_iter(
                alphabet.signs.iter().copied().filter(|&sign| widening.class.contains(sign)),
            );
            self.classify(widening, members, session)?;
        }
        for series in alphabet.series.iter().filter(|_| is_thorough || is_text) {
            let is_control = Category::of(series[0]) == Category::Control;
            let is_open = is_control && is_first && widening.class.contains(' '.into());
            self.try_series(widening, series, is_open, session)?;
        }

        let foreign = widening.class.intersection(&alphabet.sampled);
        let is_settled = foreign.len() > FREE_TEXT && excluded.is_disjoint(&alphabet.sampled);
        if !is_settled && (is_class || is_new_sign || !foreign.is_empty()) {
            let is_novel = is_thorough
                || (is_text && is_first)
                || (is_new_sign && !letters::is_alphanumeric(representative));
            let foreign = self.sampled_letters(widening, is_novel, alphabet, session)?;
            widening.class = widening
                .class
                .difference(&alphabet.sampled)
                .union(&foreign.difference(&widening.taken));
        }
        Ok(())
    }

    /// Takes all of `series` if its probes fit. It is tried letter by letter if only some do, or if
    /// it `is_open` to the rule though none does.
    fn try_series(
        &mut self,
        widening: &mut Widening,
        series: &[Terminal],
        is_open: bool,
        session: &mut Session,
    ) -> Result<(), Error> {
        let free: Word =
            series.iter().copied().filter(|&letter| !widening.taken.contains(letter)).collect();
        let probes = probes(&free);
        self.admit(widening, probes.iter().copied(), session)?;
        if let Some(&probe) = probes.first().filter(|&&probe| widening.class.contains(probe))
            && self.discriminate(widening, probe, session)?
        {
            return self.classify(widening, probes, session);
        }
        let members = free.iter().filter(|&&letter| widening.class.contains(letter)).count();
        let is_own = free.contains(&self.rules[widening.head].rules[widening.index].letter);
        if probes.iter().all(|&probe| widening.class.contains(probe))
            && !widening.unlike.iter().any(|letter| series.contains(letter))
        {
            widening.class = widening.class.union(&free.into_iter().collect());
        } else if is_open || members > usize::from(is_own) {
            self.admit(widening, free, session)?;
        }
        Ok(())
    }

    /// Whether `probe` fits the witness only by chance: some other word of the rule's first factor
    /// tells it from the rule's own letter. That word is kept, to be tried on other letters.
    fn discriminate(
        &mut self,
        widening: &Widening,
        probe: Terminal,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let owner = &self.rules[widening.head];
        let rule = &owner.rules[widening.index];
        let Some(Factor { span, target: Some(target), .. }) = rule.factors.first() else {
            return Ok(false);
        };
        let others = &self.rules[*target].rules;
        if Category::of(probe) == Category::of(rule.letter) || rule.class.len() > FREE_TEXT {
            return Ok(false);
        }
        for other in others.iter().rev().take(SEPARATING_RULES) {
            let rest = word::replace(&rule.witness, span.clone(), &other.word());
            let answers = owner.context.admits_each(
                [probe, rule.letter].map(|first| [&[first], &rest[..]].concat()),
                session,
            )?;
            if answers[0] != answers[1] {
                self.rules[widening.head].rules[widening.index]
                    .discriminators
                    .push((rest, Category::of(probe)));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tries those of `letters` that the class lacks.
    fn admit(
        &self,
        widening: &mut Widening,
        letters: impl IntoIterator<Item = Terminal>,
        session: &mut Session,
    ) -> Result<(), Error> {
        let lacking: Word =
            letters.into_iter().filter(|&letter| !widening.class.contains(letter)).collect();
        self.classify(widening, lacking, session)
    }

    /// Puts each of `letters` into the class or out of it, as the oracle says.
    fn classify(
        &self,
        widening: &mut Widening,
        letters: impl IntoIterator<Item = Terminal>,
        session: &mut Session,
    ) -> Result<(), Error> {
        let tried: Word =
            letters.into_iter().filter(|&letter| !widening.taken.contains(letter)).collect();
        let (alike, unlike) = self.try_letters(widening.head, widening.index, &tried, session)?;
        widening.class = widening.class.difference(&tried.into_iter().collect()).union(&alike);
        widening.unlike.extend(unlike);
        Ok(())
    }

    /// The letters that share a class with `letter` anywhere, other than in free text.
    fn companions(&self, letter: Terminal) -> RangeSet {
        let classes = self.rules.all().map(|rule| &rule.class);
        let ascii = RangeSet::from('\0'..='\u{7F}');
        let is_narrow = |class: &&RangeSet| {
            class.contains(letter) && class.intersection(&ascii).len() < FREE_TEXT
        };
        RangeSet::from_ranges(classes.filter(is_narrow).flat_map(RangeSet::ranges))
    }

    /// Those of `letters` that fit the rule's witness: first those that also agree with its own
    /// letter on the discriminators, then those that do not.
    fn try_letters(
        &self,
        head: Nonterminal,
        index: usize,
        letters: &[Terminal],
        session: &mut Session,
    ) -> Result<(RangeSet, Vec<Terminal>), Error> {
        let owner = &self.rules[head];
        let rule = &owner.rules[index];
        let mut ask = |letters: &[Terminal], rest: &[Terminal]| {
            let words = letters.iter().map(|&letter| [&[letter], rest].concat());
            owner.context.admits_each(words, session)
        };
        let fits = ask(letters, &rule.witness)?;
        let mut alike: Vec<Terminal> =
            letters.iter().zip(fits).filter(|(_, fits)| *fits).map(|(&l, _)| l).collect();
        let mut unlike = Vec::new();
        for (discriminator, category) in &rule.discriminators {
            let mut tested: Vec<Terminal> =
                alike.iter().copied().filter(|&l| Category::of(l) == *category).collect();
            if tested.is_empty() {
                continue;
            }
            tested.push(rule.letter);
            let answers = ask(&tested, discriminator)?;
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

    /// The sampled letters that fit the rule. Unless it `is_novel`, it most likely has those of
    /// another rule with its letter, or none.
    fn sampled_letters(
        &self,
        Widening { head, index, class, .. }: &Widening,
        is_novel: bool,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<RangeSet, Error> {
        let representative = self.rules[*head].rules[*index].letter;
        let alike =
            self.rules.all().filter(|rule| rule.widened && rule.class.contains(representative));
        let mut known_classes =
            Vec::from_iter(alike.map(|rule| rule.class.intersection(&alphabet.sampled)));
        known_classes.retain(|set| !set.is_empty());
        known_classes.sort_unstable();
        known_classes.dedup();
        let members = class.intersection(&alphabet.sampled);
        if !is_novel && known_classes.is_empty() && members.is_empty() {
            return Ok(members);
        }

        let mut search = ClassSearch::new(&alphabet.sampled, |letters: &[Terminal]| {
            let (alike, _) = self.try_letters(*head, *index, letters, session)?;
            Ok(letters.iter().map(|&letter| alike.contains(letter)).collect())
        });
        let has = |category| class.iter().take(0x80).any(|letter| Category::of(letter) == category);
        let probes = NON_ASCII_PROBES.iter().filter(|(category, _)| has(*category));
        let probes = probes.flat_map(|(_, probes)| word_of(probes));
        let short = members.ranges().filter(|range| range.end() - range.start() < LONGEST_ISOLATED);
        let isolated = RangeSet::from_ranges(short);
        let probes = probes.chain(isolated.iter().take(ISOLATED_PROBES)).chain(spread(&members, 2));
        let is_promising = search.ask(probes)?;
        let known =
            if is_promising && !is_novel { search.recognise(&known_classes)? } else { None };
        let guess = match known {
            Some(set) => set,
            None if is_promising || has(Category::Control) => search.fit(&known_classes)?,
            None => RangeSet::new(),
        };
        // A guess that left out a letter which a counterexample put in would be refuted for ever.
        let lost = Word::from_iter(isolated.difference(&guess).iter());
        Ok(guess.union(&self.try_letters(*head, *index, &lost, session)?.0))
    }
}
