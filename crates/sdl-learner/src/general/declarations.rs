//! Finding the declarations that seeds begin with, and that the rest of them depends on.
//!
//! A name that must be declared first would make the learner copy every rule, once for inputs with
//! the declaration and once for those without. So each such declaration is put before every query,
//! and the grammar gets a side condition instead.

use cfg_core::Terminal;

use super::vocabulary::Vocabulary;
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// The most terminals in a declaration, and in how many seeds one is looked for.
const LONGEST: usize = 12;
const SEEDS: usize = 30;
/// How many other seeds are tried between a declaration and its use.
const INTERVENING: usize = 6;

/// A sentence after which `terminal` may be used.
#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub(crate) sentence: Word,
    pub(crate) terminal: Terminal,
}

/// The declarations of `seeds`, which come shortest first. Every seed passes after all of them.
pub(crate) fn find_declarations(
    vocabulary: &Vocabulary,
    seeds: &[Word],
    session: &mut Session,
) -> Result<Vec<Declaration>, Error> {
    let mut found: Vec<Declaration> = Vec::new();
    for seed in seeds.iter().take(SEEDS) {
        let prelude = Word::from_iter(found.iter().flat_map(|known| known.sentence.clone()));
        let after = |parts: &[&[Terminal]]| [&prelude, &parts.concat()[..]].concat();
        for (head, rest) in (2..seed.len().min(LONGEST + 1)).map(|cut| seed.split_at(cut)) {
            // What is declared is used later, and few seeds have it that lack this declaration.
            let is_independent = |seed: &&Word| !seed.windows(head.len()).any(|part| part == head);
            let undeclared_uses = |t: Terminal| match vocabulary.entry(t).is_fixed_name {
                true => 0,
                false => seeds.iter().filter(is_independent).filter(|s| s.contains(&t)).count(),
            };
            let declaring = seeds.iter().filter(|seed| !is_independent(seed)).count();
            let used = head.iter().copied().rev().filter(|t| rest.contains(t));
            let terminal = used
                .min_by_key(|&t| undeclared_uses(t))
                .filter(|&t| 2 * undeclared_uses(t) < declaring);
            let Some(terminal) = terminal else { continue };
            if !session.ask(&after(&[head]))? || session.ask(&after(&[rest]))? {
                continue;
            }
            for other in seeds
                .iter()
                .filter(is_independent)
                .filter(|other| !other.is_empty())
                .take(INTERVENING)
            {
                let orders = [
                    after(&[other, rest]),
                    after(&[head, other, rest]),
                    after(&[other, head, rest]),
                ];
                if session.ask_all(&orders)? == [false, true, true]
                    && !session
                        .ask_all(&Vec::from_iter(seeds.iter().map(|seed| after(&[head, seed]))))?
                        .contains(&false)
                {
                    found.push(Declaration { sentence: head.to_vec(), terminal });
                    break;
                }
            }
            break;
        }
    }
    Ok(found)
}
