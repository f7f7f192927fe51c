//! The order of work in learning the lexer of code: names, numbers, strings and marks.

use index_vec::IndexVec;
use indexmap::IndexMap;

use super::ask::{all_pass, each_passes, failing_items};
use super::guesses::LONE_OPERATORS;
use super::keywords::Keywords;
use super::lexicon::{ClassId, Form, Lexicon, Token};
use super::names::{PLACES, Style, Styles};
use super::operators::{guess_operators, guess_trimming_delimiters};
use super::pattern::{Stem, ascii_marks};
use super::region::{RegionId, RegionKind};
use super::regions::Regions;
use super::seed::{LexemeKind, Occurrence, Seed, distinct_by, occurrences};
use super::spacing::Spacing;
use super::{adjacency, bodies, numbers, semicolons};
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// JSON has 9 marks outside its strings, and a toy language rarely has more words than letters.
const MANY_MARKS: usize = 12;
const MANY_WORDS: usize = 40;
/// In the places of how many words a number or a string is tried, if no seed has one.
const VALUE_PLACES: usize = 100;

/// The seeds of a language that has tokens, cut into words and marks.
#[derive(Clone)]
pub(crate) struct CodeSurvey {
    seeds: Vec<Seed>,
    regions: Regions,
    spacing: Spacing,
}

impl CodeSurvey {
    /// It is `None` if the language has no tokens, which is to say that spaces are not free in it.
    pub(super) fn of(texts: &[String], session: &mut Session) -> Result<Option<Self>, Error> {
        if texts.is_empty() {
            return Ok(None);
        }
        session.announce("finding comments and strings", 0);
        let (mut regions, mut seeds) = Regions::survey(texts, session)?;
        let Some(spacing) =
            Spacing::learn(&seeds, regions.text().map(LexemeKind::Region), session)?
        else {
            return Ok(None);
        };
        if Regions::is_mostly_text(&seeds, session)? {
            return Ok(None);
        }
        let more = with_unseen_values(&seeds, &regions, session)?;
        if !more.is_empty() {
            let texts = seeds.iter().map(|seed| seed.text.clone()).chain(more);
            seeds = regions.scan_all(&Vec::from_iter(texts), session)?;
        }
        if spacing.inserts_semicolons {
            let texts = seeds
                .iter()
                .map(|seed| semicolons::written_out(seed, spacing.guard.as_deref(), session));
            let texts = texts.collect::<Result<Vec<_>, _>>()?;
            seeds = regions.scan_all(&texts, session)?;
        }
        for Seed { text, lexemes } in &mut seeds {
            lexemes.retain(|lexeme| {
                lexeme.kind != LexemeKind::Mark || !spacing.skips(text, &lexeme.span)
            });
        }
        Ok(Some(Self { seeds, regions, spacing }))
    }

    /// Whether the language has comments, free text or many tokens, as few small formats do.
    pub(super) fn is_large(&self) -> bool {
        let count = |kind: LexemeKind| {
            distinct_by(occurrences(&self.seeds).filter(|at| at.kind() == kind), |at| at.text())
                .count()
        };
        self.regions.all.iter().any(|region| region.kind != RegionKind::Quote)
            || count(LexemeKind::Mark) >= MANY_MARKS
            || count(LexemeKind::Name) >= MANY_WORDS
    }

    /// Learns the tokens, and returns them with the seeds that pass when spelt in them.
    pub(super) fn into_lexicon(
        self,
        dictionary: &[String],
        random_seed: u64,
        session: &mut Session,
    ) -> Result<(Lexicon, Vec<Word>), Error> {
        let Self { mut seeds, mut regions, spacing } = self;
        session.announce("finding tokens", 0);
        let styles = Styles::learn(&seeds, session)?;
        styles.join(&mut seeds, session)?;
        adjacency::find(&mut seeds, regions.text().map(LexemeKind::Region), session)?;
        adjacency::merge_suffixes(&mut seeds, &styles, session)?;
        adjacency::merge(&mut seeds, &mut regions);

        session.announce("finding keywords", 0);
        let mut keywords = Keywords::find(&mut seeds, &styles, session)?;
        adjacency::merge_keywords(&mut seeds);
        keywords.complete(&mut seeds, &styles, dictionary, session)?;
        let mut operators = guess_operators(&seeds, session)?;
        if let Some(text) = regions.text() {
            operators.extend(guess_trimming_delimiters(&seeds, LexemeKind::Region(text), session)?);
        }

        session.announce("learning how tokens are spelt", 0);
        let mut lexicon = Lexicon::new(spacing, keywords.is_caseless);
        lexicon.shebang = regions.shebang;
        lexicon.has_long_words = has_long_words(&seeds, &styles, session)?;
        let of_region = region_classes(&seeds, &mut regions, &mut lexicon, session)?;
        let number_classes = numbers::classes(&seeds, random_seed, session)?;
        let of_number =
            Vec::from_iter(number_classes.into_iter().map(|class| lexicon.add_class(class)));

        let of_name = name_classes(&seeds, &styles, &mut lexicon, session)?;

        let mut shapes = IndexMap::new();
        let mut form = |at: Occurrence, lexicon: &Lexicon| {
            let name = || of_name.get(&name_sort(at, &styles)).or(of_name.values().next()).copied();
            let value = match at.kind() {
                LexemeKind::Mark => None,
                LexemeKind::Keyword => return Form::Literal(keywords.fold(at.text())),
                LexemeKind::FixedName => {
                    return name().map_or(Form::Literal(at.text().to_owned()), Form::FixedName);
                }
                LexemeKind::Name => name(),
                LexemeKind::Region(index) => Some(of_region[index]),
                LexemeKind::Number => *shapes.entry(at.text().to_owned()).or_insert_with(|| {
                    of_number
                        .iter()
                        .copied()
                        .find(|&class| lexicon.class(class).pattern.matches(at.text()))
                }),
            };
            value.map_or_else(|| Form::Literal(at.text().to_owned()), Form::Value)
        };
        let mut forms = Vec::new();
        for seed in &seeds {
            forms.push(Vec::from_iter(seed.occurrences().map(|at| form(at, &lexicon))));
        }
        for (&class, region) in of_region.iter().zip(&regions.all) {
            match region.kind {
                RegionKind::Comment => lexicon.comments.push(class),
                RegionKind::Quote => drop(lexicon.intern(Token::plain(Form::Value(class)))),
                RegionKind::Text => lexicon.set_text(class, regions.starts_in_text),
            }
        }
        for &class in &of_number {
            lexicon.intern(Token::plain(Form::Value(class)));
        }
        for (word, &is_reserved) in &keywords.words {
            let matches = |&&class: &&_| lexicon.class(class).pattern.matches(word);
            let name =
                of_name.get(&(styles.of(word), None)).filter(|_| !is_reserved).filter(matches);
            lexicon.add_keyword(word, name.copied());
        }

        let mut words = Vec::new();
        for (seed, forms) in seeds.iter().zip(forms) {
            words.extend(fit(seed, forms, &mut lexicon, session)?);
        }
        if lexicon.spacing.guard.is_some() {
            lexicon.find_blocks(&words, session)?;
        }
        add_unseen_marks(operators, &regions, &of_region.raw, &of_name, &mut lexicon);
        Ok((lexicon, words))
    }
}

/// Whether two names of one letter fail side by side without a space, since they are read as one
/// word.
fn has_long_words(seeds: &[Seed], styles: &Styles, session: &mut Session) -> Result<bool, Error> {
    if !styles.0.iter().all(|style| style.is_single_letter()) {
        return Ok(false);
    }
    let is_word = |at: &Occurrence| matches!(at.kind(), LexemeKind::Name | LexemeKind::Keyword);
    let seconds = occurrences(seeds)
        .filter(|at| is_word(at) && at.neighbour(-1).is_some_and(|before| is_word(&before)));
    let fused = seconds.take(PLACES).map(|at| at.seed.edited([(at.gap(), "")]));
    Ok(!all_pass(fused, session)?)
}

/// Adds the usual regions that the seeds lack, and returns the class of each region.
fn region_classes(
    seeds: &[Seed],
    regions: &mut Regions,
    lexicon: &mut Lexicon,
    session: &mut Session,
) -> Result<IndexVec<RegionId, ClassId>, Error> {
    if regions.all.iter().all(|region| region.kind != RegionKind::Quote) {
        let numbers = occurrences(seeds).filter(|at| at.kind() == LexemeKind::Number);
        for place in numbers.take(1).map(Occurrence::place) {
            regions.guess_quotes(&place, session)?;
        }
    }
    regions.guess_prefixes(seeds, session)?;
    regions.guess_regex(session)?;
    let mut of_region = IndexVec::new();
    for region in &regions.all {
        of_region.push(lexicon.add_class(bodies::class_of(region, &regions.all.raw, session)?));
    }
    merge_congruent_strings(seeds, regions, &mut of_region, lexicon, session)?;
    Ok(of_region)
}

/// A name's style, and the token that it must touch if there is one. Such a name, as in `$name`,
/// may be spelt unlike one that stands alone.
type NameSort = (Option<Style>, Option<String>);

fn name_sort(at: Occurrence, styles: &Styles) -> NameSort {
    let leader = at.neighbour(-1).filter(|_| at.lexeme().is_immediate);
    (styles.of(at.text()), leader.map(|leader| leader.key().1.to_owned()))
}

/// The class of each sort of name in `seeds`, first those that stand alone.
fn name_classes(
    seeds: &[Seed],
    styles: &Styles,
    lexicon: &mut Lexicon,
    session: &mut Session,
) -> Result<IndexMap<NameSort, ClassId>, Error> {
    let mut names: IndexMap<_, Vec<Occurrence>> = IndexMap::new();
    for at in occurrences(seeds).filter(|at| at.kind() == LexemeKind::Name) {
        names.entry(name_sort(at, styles)).or_default().push(at);
    }
    names.sort_by_cached_key(|(_, leader), _| leader.is_some());
    let mut of_name = IndexMap::new();
    for (sort, names) in &names {
        let Some(style) = sort.0 else { continue };
        let places = distinct_by(names.iter().copied(), |at| at.surroundings()).take(PLACES);
        let shown = Vec::from_iter(distinct_by(names.iter().map(|at| at.text()), |&text| text));
        let class =
            styles.class(style, &Vec::from_iter(places.map(Occurrence::place)), &shown, session)?;
        of_name.insert(sort.clone(), lexicon.add_class(class));
    }
    Ok(of_name)
}

/// Adds the guessed `operators`, and every single mark, for the search to try. Those that would be
/// read as a comment, a string or a name are left out.
fn add_unseen_marks(
    operators: Vec<(String, String)>,
    regions: &Regions,
    of_region: &[ClassId],
    of_name: &IndexMap<NameSort, ClassId>,
    lexicon: &mut Lexicon,
) {
    let opens_region = |operator: &str| {
        regions.all.iter().any(|r| r.kind == RegionKind::Comment && operator.contains(&r.open))
    };
    for (operator, model) in operators {
        // After a prefix, `::` can be `:` and a name.
        let is_name = |class: &ClassId| {
            lexicon.class(*class).pattern.matches(&operator[operator.ceil_char_boundary(1)..])
        };
        let is_quoted = |class: &ClassId| lexicon.class(*class).pattern.matches(&operator);
        if !opens_region(&operator)
            && !of_name.values().any(is_name)
            && !of_region
                .iter()
                .any(|class| lexicon.class(*class).stem != Stem::Text && is_quoted(class))
        {
            lexicon.add_like(&operator, &model);
        }
    }
    let is_free = |mark: &char| {
        regions.find(&mark.to_string()).is_none()
            && *mark != '\\'
            && of_name
                .values()
                .all(|&class| !lexicon.class(class).pattern.matches(&mark.to_string()))
    };
    let marks = Vec::from_iter(ascii_marks().filter(is_free));
    marks.iter().for_each(|mark| lexicon.add_mark(&mark.to_string()));
    for operator in LONE_OPERATORS.split_whitespace() {
        if operator.chars().all(|mark| marks.contains(&mark)) {
            lexicon.add_mark(operator);
        }
    }
}

/// A seed with a number for one of its words if none has a number, and likewise with a string.
fn with_unseen_values(
    seeds: &[Seed],
    regions: &Regions,
    session: &mut Session,
) -> Result<Vec<String>, Error> {
    let has_number = occurrences(seeds).any(|at| at.kind() == LexemeKind::Number);
    let has_string = regions.all.iter().any(|region| region.kind != RegionKind::Comment);
    let words = occurrences(seeds).filter(|at| at.kind() == LexemeKind::Name);
    let words = Vec::from_iter(distinct_by(words, |at| at.surroundings()).take(VALUE_PLACES));
    let mut texts = Vec::new();
    // A name may begin with a digit, but goes on with letters too.
    for (is_shown, value, flawed) in [(has_number, "70", "70zq"), (has_string, "\"z\"", "\"z")] {
        for place in words.iter().filter(|_| !is_shown).map(|at| at.place().narrow(" ", " ")) {
            if each_passes([value, flawed].map(|text| place.around(text)), session)?
                == [true, false]
            {
                texts.push(place.around(value));
                break;
            }
        }
    }
    Ok(texts)
}

/// Lets one class stand for all kinds of string that pass in the same places, and beside the same
/// other strings. Each terminal fewer makes every search cheaper.
fn merge_congruent_strings(
    seeds: &[Seed],
    regions: &Regions,
    of_region: &mut IndexVec<RegionId, ClassId>,
    lexicon: &mut Lexicon,
    session: &mut Session,
) -> Result<(), Error> {
    let is_string = |index: RegionId| {
        regions.all[index].kind == RegionKind::Quote
            && lexicon.class(of_region[index]).stem == Stem::String
    };
    let strings = Vec::from_iter(of_region.indices().filter(|&index| is_string(index)));
    let unlike = |is_wanted: &dyn Fn(LexemeKind) -> bool| {
        let all = occurrences(seeds).filter(|at| is_wanted(at.kind()));
        Vec::from_iter(distinct_by(all, |at| at.surroundings()).take(3 * PLACES))
    };
    let shown =
        unlike(&|kind| matches!(kind, LexemeKind::Region(index) if strings.contains(&index)));
    let names = unlike(&|kind| kind == LexemeKind::Name);
    let mut places =
        Vec::from_iter(shown.iter().chain(&names).map(|at| at.place().narrow(" ", " ")));
    for at in shown.iter().take(1).chain(names.iter().take(1)) {
        places.extend([
            at.place().narrow(&format!("{} ", at.text()), ""),
            at.place().narrow("", &format!(" {}", at.text())),
        ]);
    }
    let mut leaders = IndexMap::new();
    for index in strings {
        let class = of_region[index];
        let texts = places.iter().map(|place| place.around(lexicon.example(class, 0)));
        of_region[index] = *leaders.entry(each_passes(texts, session)?).or_insert(class);
        lexicon
            .merged_classes
            .extend((of_region[index] != class).then_some((class, of_region[index])));
    }
    Ok(())
}

/// The word of `seed`, if it passes when the lexicon spells it. Values whose own spelling turns
/// out to matter, as that of `"C"` does after `extern`, become keywords.
fn fit(
    seed: &Seed,
    mut forms: Vec<Form>,
    lexicon: &mut Lexicon,
    session: &mut Session,
) -> Result<Option<Word>, Error> {
    let passes = |forms: &[Form], lexicon: &mut Lexicon, session: &mut Session| {
        let word = lexicon.read(seed, forms);
        Ok::<_, Error>(lexicon.passes(&word, session)?.then_some(word))
    };
    if let Some(word) = passes(&forms, lexicon, session)? {
        return Ok(Some(word));
    }
    let values = seed.occurrences().filter_map(|at| match forms[at.index] {
        Form::Value(class) if !at.text().trim().is_empty() => Some((at, class)),
        _ => None,
    });
    let respelt = |some: &[(Occurrence, _)]| {
        seed.edited(some.iter().map(|&(at, class)| (at.span(), lexicon.example(class, at.index))))
    };
    for (at, class) in failing_items(&Vec::from_iter(values), respelt, session)? {
        lexicon.add_keyword(at.text(), Some(class));
        forms[at.index] = Form::Literal(at.text().to_owned());
    }
    passes(&forms, lexicon, session)
}
