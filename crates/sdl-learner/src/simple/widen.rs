//! Widening: trying the alphabet on each rule, so that a class holds every letter that behaves alike.
//!
//! A letter that does not fit costs a query of its own, but many that fit can share one. So a
//! series whose scouts fit joins the class whole, and the tests of coverage check it, many letters
//! to a word. Only a series that is divided is tried letter by letter.

use cfg_core::{Nonterminal, RangeSet, Terminal};

use super::rules::{Factor, Rule};
use super::state::PracticalLearner;
use super::unicode::{Survey, spread};
use crate::error::Error;
use crate::letters::{self, Category};
use crate::session::Session;
use crate::testers::{Alphabet, FREE_TEXT, scouts};
use crate::word::{self, END, Word, word_of};

/// How many rules of its first factor a rule tries on a series of another category.
const SEPARATING_RULES: usize = 4;
/// So few companions are each tried, whatever the scouts of their series do.
const FEW_COMPANIONS: u64 = 12;
/// A range of at most this many sampled letters may have joined its class one letter at a time.
const LONGEST_STRAY: Terminal = 3;
/// How many such letters are tried again before a guess. A Unicode property has hundreds.
const STRAY_SCOUTS: usize = 16;
/// Signs that hardly any class has but free text, and one that white space has.
const SIGN_SCOUTS: [char; 3] = [' ', '!', '~'];
/// For the letters of a category, some beyond the listed ones that may go with them.
const FOREIGN_SCOUTS: [(Category, &str); 5] = [
    (Category::Lower, "é中"),
    (Category::Upper, "É"),
    (Category::Digit, "٣"),
    (Category::Space, "\u{A0}\u{2003}"),
    (Category::Punctuation, "€£"),
];

/// One rule's way through the alphabet.
struct Scan {
    head: Nonterminal,
    index: usize,
    class: RangeSet,
    /// The letters that are not open to it: those of other rules, and those that it has lost.
    taken: RangeSet,
    /// Letters that fit its witness, and yet do not behave as its own.
    strays: Word,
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
                    // If this is cut short, the looks that it claimed must be free to be tried again.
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
        let Rule { letter: leader, class, barred, witness, .. } = owner.rules[index].clone();
        let siblings = owner.rules.iter().filter(|rule| rule.letter != leader);
        let taken = siblings.fold(barred.clone(), |taken, rule| taken.union(&rule.class));
        let mut scan = Scan { head, index, class, taken, strays: Word::new() };
        if leader != END {
            self.scan(&mut scan, alphabet, session)?;
        }
        let rule = &mut self.rules[head].rules[index];
        rule.class = scan.class.union(&RangeSet::single(leader));
        rule.barred = barred.union(&scan.strays.iter().copied().collect());
        rule.widened = true;
        for letter in scan.strays {
            if self.rules[head].rule_for(letter).is_none() {
                self.place(head, letter, &witness, session)?;
            }
        }
        Ok(())
    }

    /// The first rule with its letter and such neighbours meets the whole alphabet. Its copies
    /// meet the letters that go with theirs elsewhere.
    fn scan(
        &mut self,
        scan: &mut Scan,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<(), Error> {
        let owner = &self.rules[scan.head];
        let Rule { letter: leader, witness, barred, .. } = owner.rules[scan.index].clone();
        let neighbours = [owner.context.left.last(), witness.first()];
        let [before, after] = neighbours.map(|letter| letter.copied().map_or(0, letters::plainest));
        let is_keyword_letter = |letter: &&Terminal| letters::is_keyword_letter(**letter);
        let spelled = owner.context.left.iter().rev().take_while(is_keyword_letter).count()
            + witness.iter().chain(&owner.context.right).take_while(is_keyword_letter).count();
        let is_inside_keyword =
            is_keyword_letter(&&leader) && scan.class.len() == 1 && spelled >= 2;

        let is_first = self.tried.insert(vec![before, leader, after]);
        let companions = self.companions(leader).union(&scan.class);

        for series in &alphabet.series {
            let is_own = series.contains(&leader);
            let has = |set: &RangeSet| series.iter().any(|&letter| set.contains(letter));
            if has(&barred) && has(&scan.class) {
                self.sort_letters(scan, series.iter().copied(), session)?;
            } else if has(&companions) || (is_first && !is_inside_keyword) {
                // A letter is searched around once for each kind of neighbour.
                let place = [END, leader, after, letters::is_alphanumeric(before).into()];
                let is_open = is_own
                    && (!letters::is_alphabetic(leader)
                        || (is_first && !is_inside_keyword && self.tried.insert(place.to_vec())));
                self.scan_series(scan, series, is_open, session)?;
            }
        }
        if let Some(twin) = letters::other_case(leader) {
            self.sort_letters(scan, [twin], session)?;
        }
        // Where one letter fits in both cases, those of the class may.
        let twins = Vec::from_iter(
            scan.class.iter().take_while(|&l| l < 0x80).filter_map(letters::other_case),
        );
        if letters::other_case(leader).is_some_and(|twin| scan.class.contains(twin)) {
            self.admit(scan, twins, session)?;
        }
        self.admit(scan, alphabet.few.iter().copied(), session)?;
        if companions.len() <= FEW_COMPANIONS {
            self.admit(scan, companions.iter(), session)?;
        }

        // A real class may hold any odd sign; a keyword's letter hardly does.
        let is_class = scan.class.len() > 2;
        let is_inside = Terminal::from(letters::is_alphanumeric(before));
        let is_thorough = is_class && self.tried.insert(vec![letters::plainest(leader), is_inside]);
        let is_new_sign = is_first && self.tried.insert(vec![leader]);
        let scouts = RangeSet::from_iter(SIGN_SCOUTS);
        let is_scouted = is_class || (is_first && !is_inside_keyword);
        let likely =
            |&sign: &Terminal| companions.contains(sign) || (is_scouted && scouts.contains(sign));
        self.admit(scan, alphabet.signs.iter().copied().filter(likely), session)?;
        let is_text = scan.class.intersection(&scouts).len() > 1;
        let is_wanted = |&sign: &Terminal| {
            is_thorough || is_text || (is_new_sign && Category::of(sign) == Category::of(leader))
        };
        self.admit(scan, alphabet.signs.iter().copied().filter(is_wanted), session)?;
        if alphabet.signs.iter().any(|&sign| barred.contains(sign)) {
            let members = Vec::from_iter(
                alphabet.signs.iter().copied().filter(|&sign| scan.class.contains(sign)),
            );
            self.sort_letters(scan, members, session)?;
        }
        for series in alphabet.series.iter().filter(|_| is_thorough || is_text) {
            let is_control = Category::of(series[0]) == Category::Control;
            let is_open = is_control && is_first && scan.class.contains(' '.into());
            self.scan_series(scan, series, is_open, session)?;
        }

        let foreign = scan.class.intersection(&alphabet.sampled);
        let is_settled = foreign.len() > FREE_TEXT && barred.is_disjoint(&alphabet.sampled);
        if !is_settled && (is_class || is_new_sign || !foreign.is_empty()) {
            let is_novel = is_thorough
                || (is_text && is_first)
                || (is_new_sign && !letters::is_alphanumeric(leader));
            let foreign = self.foreign_letters(scan, is_novel, alphabet, session)?;
            scan.class =
                scan.class.difference(&alphabet.sampled).union(&foreign.difference(&scan.taken));
        }
        Ok(())
    }

    /// Takes all of `series` if its scouts fit. It is tried letter by letter if only some do, or if
    /// it `is_open` to the rule though none does.
    fn scan_series(
        &mut self,
        scan: &mut Scan,
        series: &[Terminal],
        is_open: bool,
        session: &mut Session,
    ) -> Result<(), Error> {
        let free: Word =
            series.iter().copied().filter(|&letter| !scan.taken.contains(letter)).collect();
        let scouts = scouts(&free);
        self.admit(scan, scouts.iter().copied(), session)?;
        if let Some(&scout) = scouts.first().filter(|&&scout| scan.class.contains(scout))
            && self.separate(scan, scout, session)?
        {
            return self.sort_letters(scan, scouts, session);
        }
        let members = free.iter().filter(|&&letter| scan.class.contains(letter)).count();
        let is_own = free.contains(&self.rules[scan.head].rules[scan.index].letter);
        if scouts.iter().all(|&scout| scan.class.contains(scout))
            && !scan.strays.iter().any(|stray| series.contains(stray))
        {
            scan.class = scan.class.union(&free.into_iter().collect());
        } else if is_open || members > usize::from(is_own) {
            self.admit(scan, free, session)?;
        }
        Ok(())
    }

    /// Whether `scout` fits the witness only by chance: some other word of the rule's first factor
    /// tells it from the rule's own letter. That word is kept, to be tried on other letters.
    fn separate(
        &mut self,
        scan: &Scan,
        scout: Terminal,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let owner = &self.rules[scan.head];
        let rule = &owner.rules[scan.index];
        let Some(Factor { span, target: Some(target), .. }) = rule.factors.first() else {
            return Ok(false);
        };
        let others = &self.rules[*target].rules;
        if Category::of(scout) == Category::of(rule.letter) || rule.class.len() > FREE_TEXT {
            return Ok(false);
        }
        for other in others.iter().rev().take(SEPARATING_RULES) {
            let rest = word::replace(&rule.witness, span.clone(), &other.word());
            let answers = owner.context.admits_each(
                [scout, rule.letter].map(|first| [&[first], &rest[..]].concat()),
                session,
            )?;
            if answers[0] != answers[1] {
                self.rules[scan.head].rules[scan.index]
                    .separators
                    .push((rest, Category::of(scout)));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tries those of `letters` that the class lacks.
    fn admit(
        &self,
        scan: &mut Scan,
        letters: impl IntoIterator<Item = Terminal>,
        session: &mut Session,
    ) -> Result<(), Error> {
        let lacking: Word =
            letters.into_iter().filter(|&letter| !scan.class.contains(letter)).collect();
        self.sort_letters(scan, lacking, session)
    }

    /// Puts each of `letters` into the class or out of it, as the oracle says.
    fn sort_letters(
        &self,
        scan: &mut Scan,
        letters: impl IntoIterator<Item = Terminal>,
        session: &mut Session,
    ) -> Result<(), Error> {
        let tried: Word =
            letters.into_iter().filter(|&letter| !scan.taken.contains(letter)).collect();
        let (alike, unlike) = self.try_letters(scan.head, scan.index, &tried, session)?;
        scan.class = scan.class.difference(&tried.into_iter().collect()).union(&alike);
        scan.strays.extend(unlike);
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
    /// letter on the separators, then those that do not.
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
        for (separator, category) in &rule.separators {
            let mut tested: Vec<Terminal> =
                alike.iter().copied().filter(|&l| Category::of(l) == *category).collect();
            if tested.is_empty() {
                continue;
            }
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

    /// The sampled letters that fit the rule. Unless it `is_novel`, it most likely has those of
    /// another rule with its letter, or none.
    fn foreign_letters(
        &self,
        Scan { head, index, class, .. }: &Scan,
        is_novel: bool,
        alphabet: &Alphabet,
        session: &mut Session,
    ) -> Result<RangeSet, Error> {
        let leader = self.rules[*head].rules[*index].letter;
        let alike = self.rules.all().filter(|rule| rule.widened && rule.class.contains(leader));
        let mut precedents =
            Vec::from_iter(alike.map(|rule| rule.class.intersection(&alphabet.sampled)));
        precedents.retain(|set| !set.is_empty());
        precedents.sort_unstable();
        precedents.dedup();
        let members = class.intersection(&alphabet.sampled);
        if !is_novel && precedents.is_empty() && members.is_empty() {
            return Ok(members);
        }

        let mut survey = Survey::new(&alphabet.sampled, |letters: &[Terminal]| {
            let (alike, _) = self.try_letters(*head, *index, letters, session)?;
            Ok(letters.iter().map(|&letter| alike.contains(letter)).collect())
        });
        let has = |category| class.iter().take(0x80).any(|letter| Category::of(letter) == category);
        let scouts = FOREIGN_SCOUTS.iter().filter(|(category, _)| has(*category));
        let scouts = scouts.flat_map(|(_, scouts)| word_of(scouts));
        let short = members.ranges().filter(|range| range.end() - range.start() < LONGEST_STRAY);
        let strays = RangeSet::from_ranges(short);
        let scouts = scouts.chain(strays.iter().take(STRAY_SCOUTS)).chain(spread(&members, 2));
        let is_promising = survey.ask(scouts)?;
        let known = if is_promising && !is_novel { survey.recognise(&precedents)? } else { None };
        let guess = match known {
            Some(set) => set,
            None if is_promising || has(Category::Control) => survey.fit(&precedents)?,
            None => RangeSet::new(),
        };
        // A guess that left out a letter which a counterexample put in would be refuted for ever.
        let lost = Word::from_iter(strays.difference(&guess).iter());
        Ok(guess.union(&self.try_letters(*head, *index, &lost, session)?.0))
    }
}
