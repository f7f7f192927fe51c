//! The order of work in learning the lexer of code: names, numbers, strings and marks.

use cfg_core::Terminal;
use indexmap::IndexMap;

use super::ask::{all_pass, culprits, each_passes};
use super::guesses::LONE_OPERATORS;
use super::keywords::{Keywords, guess_operators, guess_trimming_delimiters};
use super::lexicon::{ClassId, Form, Lexicon, Token};
use super::names::{PLACES, Styles};
use super::region::Role;
use super::regions::Regions;
use super::seed::{Kind, Occurrence, Seed, distinct_by, occurrences};
use super::spacing::Spacing;
use super::{bodies, glue, numbers, semicolons};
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
pub(crate) struct Code {
    seeds: Vec<Seed>,
    regions: Regions,
    spacing: Spacing,
}

impl Code {
    /// It is `None` if the language has no tokens, which is to say that spaces are not free in it.
    pub(super) fn of(texts: &[String], session: &mut Session) -> Result<Option<Self>, Error> {
        if texts.is_empty() {
            return Ok(None);
        }
        session.announce("finding comments and strings", 0);
        let (mut regions, mut seeds) = Regions::survey(texts, session)?;
        let Some(spacing) = Spacing::learn(&seeds, regions.text().map(Kind::Region), session)?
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
            lexemes
                .retain(|lexeme| lexeme.kind != Kind::Mark || !spacing.skips(text, &lexeme.span));
        }
        Ok(Some(Self { seeds, regions, spacing }))
    }

    /// Whether the language has comments, free text or many tokens, as few small formats do.
    pub(super) fn is_large(&self) -> bool {
        let count = |kind: Kind| {
            distinct_by(occurrences(&self.seeds).filter(|at| at.kind() == kind), |at| at.text())
                .count()
        };
        self.regions.all.iter().any(|region| region.role != Role::Quote)
            || count(Kind::Mark) >= MANY_MARKS
            || count(Kind::Name) >= MANY_WORDS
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
        glue::find(&mut seeds, regions.text().map(Kind::Region), session)?;
        glue::merge_suffixes(&mut seeds, &styles, session)?;
        glue::merge(&mut seeds, &mut regions);

        session.announce("finding keywords", 0);
        let mut keywords = Keywords::find(&mut seeds, &styles, session)?;
        glue::merge_keywords(&mut seeds);
        keywords.complete(&mut seeds, &styles, dictionary, session)?;
        let mut operators = guess_operators(&seeds, session)?;
        if let Some(text) = regions.text() {
            operators.extend(guess_trimming_delimiters(&seeds, Kind::Region(text), session)?);
        }

        session.announce("learning how tokens are spelt", 0);
        let mut lexicon = Lexicon::new(spacing, keywords.is_caseless);
        lexicon.shebang = regions.shebang;
        if styles.0.iter().all(|style| style.is_single_letter()) {
            let is_word = |at: &Occurrence| matches!(at.kind(), Kind::Name | Kind::Keyword);
            let seconds = occurrences(&seeds).filter(|at| {
                is_word(at) && at.neighbour(-1).is_some_and(|before| is_word(&before))
            });
            let fused = seconds.take(PLACES).map(|at| at.seed.edited([(at.gap(), "")]));
            lexicon.has_long_words = !all_pass(Vec::from_iter(fused), session)?;
        }
        if regions.all.iter().all(|region| region.role != Role::Quote) {
            let numbers = occurrences(&seeds).filter(|at| at.kind() == Kind::Number);
            for place in numbers.take(1).map(Occurrence::place) {
                regions.guess_quotes(&place, session)?;
            }
        }
        regions.guess_prefixes(session)?;
        regions.guess_regex(session)?;
        let mut of_region = Vec::new();
        for region in &regions.all {
            of_region.push(lexicon.add_class(bodies::class_of(region, &regions.all, session)?));
        }
        merge_congruent_strings(&seeds, &regions, &mut of_region, &mut lexicon, session)?;
        let number_classes = numbers::classes(&seeds, random_seed, session)?;
        let of_number =
            Vec::from_iter(number_classes.into_iter().map(|class| lexicon.add_class(class)));
        // A name that is glued to a mark may be spelt unlike one that stands alone.
        let sort = |at: Occurrence| {
            let leader = at.neighbour(-1).filter(|_| at.lexeme().is_immediate);
            (styles.of(at.text()), leader.map(|leader| leader.key().1.to_owned()))
        };
        let mut names: IndexMap<_, Vec<Occurrence>> = IndexMap::new();
        for at in occurrences(&seeds).filter(|at| at.kind() == Kind::Name) {
            names.entry(sort(at)).or_default().push(at);
        }
        names.sort_by_cached_key(|(_, leader), _| leader.is_some());
        let mut of_name = IndexMap::new();
        for (sort, names) in &names {
            let Some(style) = sort.0 else { continue };
            let places = distinct_by(names.iter().copied(), |at| at.surroundings()).take(PLACES);
            let shown = Vec::from_iter(distinct_by(names.iter().map(|at| at.text()), |&text| text));
            let class = styles.class(
                style,
                &Vec::from_iter(places.map(Occurrence::place)),
                &shown,
                session,
            )?;
            of_name.insert(sort.clone(), lexicon.add_class(class));
        }

        let mut shapes = IndexMap::new();
        let mut form = |at: Occurrence, lexicon: &Lexicon| {
            let name = || of_name.get(&sort(at)).or(of_name.values().next()).copied();
            let value = match at.kind() {
                Kind::Mark => None,
                Kind::Keyword => return Form::Literal(keywords.fold(at.text())),
                Kind::Twin => {
                    return name().map_or(Form::Literal(at.text().to_owned()), Form::Twin);
                }
                Kind::Name => name(),
                Kind::Region(index) => Some(of_region[index]),
                Kind::Number => *shapes.entry(at.text().to_owned()).or_insert_with(|| {
                    of_number
                        .iter()
                        .copied()
                        .find(|&class| lexicon.class(class).pattern.missed([at.text()]).is_empty())
                }),
            };
            value.map_or_else(|| Form::Literal(at.text().to_owned()), Form::Value)
        };
        let mut forms = Vec::new();
        for seed in &seeds {
            forms.push(Vec::from_iter(seed.occurrences().map(|at| form(at, &lexicon))));
        }
        for (&class, region) in of_region.iter().zip(&regions.all) {
            match region.role {
                Role::Comment => lexicon.comments.push(class),
                Role::Quote => drop(lexicon.intern(Token::plain(Form::Value(class)))),
                Role::Text => lexicon.set_text(class, regions.starts_in_text),
            }
        }
        for &class in &of_number {
            lexicon.intern(Token::plain(Form::Value(class)));
        }
        for (word, &is_reserved) in &keywords.words {
            let matches =
                |&&class: &&_| lexicon.class(class).pattern.missed([word.as_str()]).is_empty();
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
        let opens_region = |operator: &str| {
            regions.all.iter().any(|r| r.role == Role::Comment && operator.contains(&r.open))
        };
        for (operator, model) in operators {
            // After a prefix, `::` can be `:` and a name.
            let is_name =
                |class: &ClassId| lexicon.class(*class).pattern.missed([&operator[1..]]).is_empty();
            let is_quoted =
                |class: &ClassId| lexicon.class(*class).pattern.missed([&*operator]).is_empty();
            if !opens_region(&operator)
                && !of_name.values().any(is_name)
                && !of_region
                    .iter()
                    .any(|class| lexicon.class(*class).stem != "TEXT" && is_quoted(class))
            {
                lexicon.add_like(&operator, &model);
            }
        }
        let is_free = |mark: &char| {
            regions.find(&mark.to_string()).is_none()
                && *mark != '\\'
                && of_name.values().all(|&class| {
                    !lexicon.class(class).pattern.missed([mark.to_string().as_str()]).is_empty()
                })
        };
        let marks = Vec::from_iter(('!'..='~').filter(char::is_ascii_punctuation).filter(is_free));
        marks.iter().for_each(|mark| lexicon.add_mark(&mark.to_string()));
        for operator in LONE_OPERATORS.split_whitespace() {
            if operator.chars().all(|mark| marks.contains(&mark)) {
                lexicon.add_mark(operator);
            }
        }
        Ok((lexicon, words))
    }
}

/// A seed with a number for one of its words if none has a number, and likewise with a string.
fn with_unseen_values(
    seeds: &[Seed],
    regions: &Regions,
    session: &mut Session,
) -> Result<Vec<String>, Error> {
    let has_number = occurrences(seeds).any(|at| at.kind() == Kind::Number);
    let has_string = regions.all.iter().any(|region| region.role != Role::Comment);
    let words = occurrences(seeds).filter(|at| at.kind() == Kind::Name);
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
    of_region: &mut [ClassId],
    lexicon: &mut Lexicon,
    session: &mut Session,
) -> Result<(), Error> {
    let is_string = |index: usize| {
        regions.all[index].role == Role::Quote && lexicon.class(of_region[index]).stem == "STRING"
    };
    let strings = Vec::from_iter((0..of_region.len()).filter(|&index| is_string(index)));
    let unlike = |is_wanted: &dyn Fn(Kind) -> bool| {
        let all = occurrences(seeds).filter(|at| is_wanted(at.kind()));
        Vec::from_iter(distinct_by(all, |at| at.surroundings()).take(3 * PLACES))
    };
    let shown = unlike(&|kind| matches!(kind, Kind::Region(index) if strings.contains(&index)));
    let names = unlike(&|kind| kind == Kind::Name);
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
        lexicon.followers.extend((of_region[index] != class).then_some((class, of_region[index])));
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
        let word: Vec<Terminal> = lexicon.read(seed, forms);
        let answer = lexicon.spell(&word).map_or(Ok(false), |text| session.ask(&text))?;
        Ok::<_, Error>(answer.then_some(word))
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
    for (at, class) in culprits(&Vec::from_iter(values), respelt, session)? {
        lexicon.add_keyword(at.text(), Some(class));
        forms[at.index] = Form::Literal(at.text().to_owned());
    }
    passes(&forms, lexicon, session)
}
