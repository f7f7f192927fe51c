//! Reading dependency trees in the CoNLL-U format.

use super::morphology::{Form, is_plural, verb_readings};
use super::text::{resolve_clitics, spell_out};
use super::tree::{Deprel, Tag, Tree, Word};

/// A fault in a CoNLL-U file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct ConlluError {
    line: usize,
    fault: Fault,
}

impl ConlluError {
    /// The number of the faulty line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("expected 10 fields separated by tabs, found {0}")]
    Fields(usize),
    #[error(
        "expected the word ID {expected}, found {found:?}; a blank line must end each sentence"
    )]
    Id { expected: usize, found: String },
    #[error("the word has no FORM")]
    Form,
    #[error("HEAD is {0:?}, which is neither 0 nor the ID of a word in this sentence")]
    Head(String),
    #[error("a sentence needs exactly one word with HEAD 0, and this one has {0}")]
    Roots(usize),
    #[error("the word depends on itself through a cycle of heads")]
    Cycle,
}

pub(super) struct Sentence {
    /// The `# text` comment, or else the words.
    pub(super) text: String,
    pub(super) tree: Tree,
}

/// A word's line.
struct Row<'a> {
    line: usize,
    fields: [&'a str; 10],
    space_after: bool,
}

pub(super) fn read(text: &str) -> Result<Vec<Sentence>, ConlluError> {
    let mut sentences = Vec::new();
    let (mut rows, mut comment) = (Vec::<Row>::new(), None);
    // The last word of the multiword token being read, and whether a space follows that token.
    let mut token = (0, true);
    for (index, content) in
        cfg_core::files::without_byte_order_mark(text).lines().chain([""]).enumerate()
    {
        let line = index + 1;
        if content.trim().is_empty() {
            if !rows.is_empty() {
                sentences.push(sentence(&rows, comment.take())?);
            }
            (rows, token) = (Vec::new(), (0, true));
        } else if let Some(remark) = content.strip_prefix('#') {
            let text = remark.split_once('=').filter(|(key, _)| key.trim() == "text");
            comment = text.map(|(_, text)| text.trim()).or(comment);
        } else {
            let fields: Vec<&str> = content.trim_end().split('\t').collect();
            let fields = <[&str; 10]>::try_from(fields)
                .map_err(|fields| ConlluError { line, fault: Fault::Fields(fields.len()) })?;
            let spaced = !fields[9].split('|').any(|item| item == "SpaceAfter=No");
            let numbers = |mark| {
                let (first, second) = fields[0].split_once(mark)?;
                first.parse::<usize>().ok().and(second.parse::<usize>().ok())
            };
            let expected = rows.len() + 1;
            if let Some(last) = numbers('-') {
                token = (last, spaced);
            } else if fields[0].parse() == Ok(expected) {
                let space_after =
                    if expected <= token.0 { expected == token.0 && token.1 } else { spaced };
                rows.push(Row { line, fields, space_after });
            } else if numbers('.').is_none() {
                return Err(ConlluError {
                    line,
                    fault: Fault::Id { expected, found: fields[0].to_owned() },
                });
            }
        }
    }
    Ok(sentences)
}

fn sentence(rows: &[Row], comment: Option<&str>) -> Result<Sentence, ConlluError> {
    let mut words = Vec::new();
    let mut written = String::new();
    for (index, row) in rows.iter().enumerate() {
        let space_before = index > 0 && rows[index - 1].space_after;
        let word = word(row, space_before, rows.len());
        words.push(word.map_err(|fault| ConlluError { line: row.line, fault })?);
        written.extend([if space_before { " " } else { "" }, row.fields[1]]);
    }
    let roots = words.iter().filter(|word| word.head.is_none()).count();
    if roots != 1 {
        return Err(ConlluError { line: rows[0].line, fault: Fault::Roots(roots) });
    }
    if let Some(word) = word_on_cycle(&words) {
        return Err(ConlluError { line: rows[word].line, fault: Fault::Cycle });
    }
    spell_out(&mut words);
    let mut tree = Tree { words };
    resolve_clitics(&mut tree);
    Ok(Sentence { text: comment.map_or(written, str::to_owned), tree })
}

fn word_on_cycle(words: &[Word]) -> Option<usize> {
    let mut first_visit = vec![None; words.len()];
    (0..words.len()).find_map(|start| {
        let mut word = start;
        while first_visit[word].is_none() {
            first_visit[word] = Some(start);
            word = words[word].head?;
        }
        (first_visit[word] == Some(start)).then_some(word)
    })
}

fn word(row: &Row, space_before: bool, length: usize) -> Result<Word, Fault> {
    let [_, text, lemma, class, penn, features, head, label, ..] = row.fields;
    if text.trim().is_empty() {
        return Err(Fault::Form);
    }
    let head = head
        .parse::<usize>()
        .ok()
        .filter(|&head| head <= length)
        .ok_or_else(|| Fault::Head(head.to_owned()))?;
    let mut word = Word::new(text, space_before);
    let has = |feature| features.split('|').any(|item| item == feature);
    word.head = head.checked_sub(1);
    word.relation = relation(&label.to_lowercase());
    word.tag = match class {
        "NOUN" | "PROPN" if has("Number=Plur") || has("Number=Ptan") || penn.ends_with('S') => {
            Tag::Plural
        }
        "NOUN" if features == "_" && penn == "_" && is_plural(&word.lower) => Tag::Plural,
        "NOUN" => Tag::Noun,
        "PROPN" => Tag::Name,
        "PRON" => Tag::Pronoun,
        "DET" => Tag::Determiner,
        "NUM" => Tag::Number,
        "ADJ" => Tag::Adjective,
        "ADV" => Tag::Adverb,
        "PART" if word.is("not n't") => Tag::Adverb,
        "PUNCT" => Tag::Punctuation,
        "VERB" | "AUX" => {
            let guess = verb_readings(&word.lower).into_iter().next();
            word.lemma = match (lemma, &guess) {
                ("_", Some((base, _))) => base.clone(),
                _ => lemma.to_lowercase(),
            };
            let form = form(penn, has).or(guess.map(|(_, form)| form)).unwrap_or(Form::Base);
            if class == "AUX" { Tag::Auxiliary(form) } else { Tag::Verb(form) }
        }
        _ => Tag::Other,
    };
    Ok(word)
}

/// A verb's form, from its Penn Treebank tag or else from its features.
fn form(penn: &str, has: impl Fn(&'static str) -> bool) -> Option<Form> {
    Some(match penn {
        "VB" => Form::Base,
        "VBP" => Form::Present,
        "VBZ" => Form::Third,
        "VBD" => Form::Past,
        "VBN" => Form::Participle,
        "VBG" => Form::Gerund,
        "MD" => Form::Modal,
        _ if has("VerbForm=Inf") || has("Mood=Imp") => Form::Base,
        _ if has("VerbForm=Part") && has("Tense=Past") => Form::Participle,
        _ if has("VerbForm=Part") || has("VerbForm=Ger") => Form::Gerund,
        _ if has("Tense=Past") => Form::Past,
        _ if has("Tense=Pres") && has("Person=3") && has("Number=Sing") => Form::Third,
        _ if has("Tense=Pres") => Form::Present,
        _ if has("VerbForm=Fin") => Form::Modal,
        _ => return None,
    })
}

/// The labels of Universal Dependencies, and those of spaCy's English models.
fn relation(label: &str) -> Deprel {
    match (label.split(':').next().unwrap_or(label), label) {
        (_, "cc:preconj" | "preconj") => Deprel::Correlative,
        (_, "nmod:poss" | "poss") | ("det" | "nummod" | "predet", _) => Deprel::Determiner,
        (_, "compound:prt" | "prt") | ("advmod" | "neg", _) => Deprel::Adverb,
        ("nsubj" | "csubj" | "nsubjpass" | "csubjpass", _) => Deprel::Subject,
        ("obj" | "iobj" | "dobj" | "dative" | "attr", _) => Deprel::Object,
        ("obl" | "nmod" | "prep" | "agent" | "npadvmod", _) => Deprel::Oblique,
        ("ccomp" | "xcomp" | "acomp" | "oprd", _) => Deprel::Complement,
        ("advcl", _) => Deprel::Adverbial,
        ("acl" | "relcl", _) => Deprel::Relative,
        ("aux" | "auxpass" | "cop", _) => Deprel::Auxiliary,
        ("case" | "mark", _) => Deprel::Marker,
        ("amod" | "compound", _) => Deprel::Modifier,
        ("appos", _) => Deprel::Apposition,
        ("conj", _) => Deprel::Conjunct,
        ("cc", _) => Deprel::Conjunction,
        ("pobj" | "pcomp", _) => Deprel::PrepositionObject,
        _ => Deprel::Other,
    }
}

/// The tree as the rules expect it: without its final stop, and in the style of Universal
/// Dependencies 2 if it had the older style that spaCy keeps.
pub(super) fn normalised(mut tree: Tree) -> Tree {
    for word in 0..tree.len() {
        if let (Deprel::PrepositionObject, Some(preposition)) =
            (tree[word].relation, tree[word].head)
        {
            (tree[word].head, tree[word].relation) =
                (tree[preposition].head, tree[preposition].relation);
            for sibling in tree.children(preposition).collect::<Vec<_>>() {
                tree[sibling].head = Some(word);
            }
            (tree[preposition].head, tree[preposition].relation) = (Some(word), Deprel::Marker);
        }
    }
    let old_style = (0..tree.len()).any(|word| {
        tree[word].relation == Deprel::Conjunction
            && tree[word].head.is_some_and(|head| head < word)
    });
    if old_style {
        rehang_lists(&mut tree);
    }
    tree.trimmed()
}

/// Moves each conjunction and comma to the conjunct after it, and each conjunct to the first.
fn rehang_lists(tree: &mut Tree) {
    for word in 0..tree.len() {
        let Some(head) = tree[word].head.filter(|&head| head < word) else { continue };
        if tree[word].relation == Deprel::Conjunction || tree[word].is(",") {
            let next = tree.dependents(head, Deprel::Conjunct).find(|&conjunct| conjunct > word);
            let adjacent = |&next: &usize| {
                (word + 1..tree.span(next).start)
                    .all(|between| tree[between].relation == Deprel::Conjunction)
            };
            tree[word].head = next.filter(adjacent).or(Some(head));
        }
    }
    for word in 0..tree.len() {
        if let Some(head) = tree[word].head
            && (tree[word].relation, tree[head].relation) == (Deprel::Conjunct, Deprel::Conjunct)
            && tree[head].head.is_some()
            && !tree.has(head, Deprel::Conjunction)
        {
            tree[word].head = tree[head].head;
        }
    }
}
