//! How the examples show each role.

use cfg_core::Terminal;
use cfg_core::lexer::Lexer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Clause, Roles, is_open_class, is_word};
use crate::syntax::lexical::{Family, Gap};
use crate::syntax::nesting::Node;
use crate::syntax::statements::Tally;

/// Marks that separate expressions, or join them in pairs.
const SEPARATORS: [&str; 5] = [",", ";", ":", "::", "?"];

/// The customary comparisons. They assign nothing, and are seldom seen within brackets.
const COMPARISONS: [&str; 9] = ["<", ">", "==", "!=", "<=", ">=", "~=", "===", "!=="];
/// The customary conditional operators.
const CONDITIONALS: [(&str, &str); 2] = [("?", ":"), ("if", "else")];

impl Roles {
    /// A constant stands between symbols that a name or a literal also stands between.
    pub(super) fn find_constants(&mut self, clauses: &[Clause]) {
        let symbol = |node: Option<&Node>| node.map(|node| node.token.terminal);
        let places = || {
            clauses.iter().flat_map(move |clause| {
                let nodes = clause.nodes;
                let context =
                    move |at: usize| (symbol(nodes[..at].last()), symbol(nodes.get(at + 1)));
                (0..nodes.len()).map(move |at| (clause, &nodes[at], context(at)))
            })
        };
        let open: FxHashSet<_> = places()
            .filter(|(_, node, _)| is_open_class(node))
            .map(|(_, _, context)| context)
            .collect();
        let pairs = clauses.iter().flat_map(|clause| clause.nodes.windows(2));
        // A mark that clings to an operand, on either side, is an operator.
        let clinging = pairs.filter(|two| two[1].token.gap == Gap::Nothing);
        let sides = clinging.flat_map(|two| [(&two[0], &two[1]), (&two[1], &two[0])]);
        let affixes: FxHashSet<Terminal> = sides
            .filter(|(beside, _)| self.is_operand(beside))
            .map(|(_, mark)| mark.token.terminal)
            .collect();
        let mut fits = FxHashMap::<Terminal, Tally>::default();
        for (clause, node, context) in
            places().filter(|(_, node, _)| node.group.is_none() && !is_open_class(node))
        {
            let is_candidate = node.token.family == Family::Keyword
                || !(SEPARATORS.contains(&node.token.text)
                    || affixes.contains(&node.token.terminal));
            // `break;` and `while (…)` look like expressions, but are never part of one.
            let goes_on = |next: &Node| {
                next.token.family == Family::Mark && next.token.gap == Gap::Nothing
                    || next.token.text == "="
            };
            let is_lone = clause.is_statement
                && context.0.is_none()
                && clause
                    .nodes
                    .get(1)
                    .is_none_or(|next| !goes_on(next) || [";", ":"].contains(&next.token.text));
            fits.entry(node.token.terminal)
                .or_default()
                .add(is_candidate && !is_lone && open.contains(&context));
        }
        self.operands.extend(
            fits.into_iter().filter(|(_, fits)| fits.share() >= 0.8).map(|(terminal, _)| terminal),
        );
    }

    /// What extends an operand clings to it.
    pub(super) fn find_suffixes(&mut self, clauses: &[Clause]) {
        let [mut groups, mut marks] = [(); 2].map(|()| FxHashMap::<Terminal, Tally>::default());
        let mut followers = FxHashMap::<Terminal, FxHashMap<Option<Terminal>, usize>>::default();
        for Clause { nodes, .. } in clauses {
            for (at, node) in nodes.iter().enumerate() {
                let (terminal, next) = (node.token.terminal, nodes.get(at + 1));
                let clings = node.token.gap == Gap::Nothing;
                let follows_operand = at > 0 && self.is_operand(&nodes[at - 1]);
                if node.group.is_some() && follows_operand && self.is_operand(node) {
                    groups.entry(terminal).or_default().add(clings);
                } else if node.group.is_none()
                    && node.token.family == Family::Mark
                    && node.token.text != ","
                {
                    let selects = next.is_some_and(|next| {
                        is_word(next)
                            && next.token.gap == Gap::Nothing
                            && (next.token.family != Family::String || node.token.text == ".")
                    });
                    if follows_operand || !selects {
                        marks
                            .entry(terminal)
                            .or_default()
                            .add(selects && node.token.gap != Gap::Space);
                    }
                } else if node.group.is_none() && node.token.family == Family::Keyword {
                    let group =
                        next.filter(|next| next.group.is_some()).map(|next| next.token.terminal);
                    *followers.entry(terminal).or_default().entry(group).or_default() += 1;
                }
            }
        }
        self.suffixes = groups
            .into_iter()
            .filter(|(_, clings)| clings.share() >= 0.5)
            .map(|(open, _)| open)
            .collect();
        let selects = |(_, selects): &(Terminal, Tally)| selects.all >= 3 && selects.share() >= 0.9;
        self.selectors = marks.into_iter().filter(selects).map(|(mark, _)| mark).collect();
        followers.retain(|keyword, _| !self.operands.contains(keyword));
        self.headings = constant_followers(followers).collect();
    }

    /// A type starts both statements and parameters, and may follow another keyword. The other
    /// specifiers mostly stand beside types, or in place of one.
    pub(super) fn find_specifiers(&mut self, clauses: &[Clause]) {
        let is_keyword = |node: &Node| {
            node.token.family == Family::Keyword && node.group.is_none() && !self.is_operand(node)
        };
        let places = || {
            let all = clauses
                .iter()
                .flat_map(|clause| (0..clause.nodes.len()).map(move |at| (clause, at)));
            all.filter(|(clause, at)| is_keyword(&clause.nodes[*at]))
        };
        let mut seen = FxHashMap::<Terminal, [bool; 3]>::default();
        for (Clause { nodes, is_statement }, at) in places() {
            let index = match nodes[..at].last() {
                None if *is_statement => 0,
                None => 1,
                Some(last) if last.token.text == "," && !is_statement => 1,
                Some(last) if is_keyword(last) => 2,
                Some(_) => continue,
            };
            seen.entry(nodes[at].token.terminal).or_default()[index] = true;
        }
        let mut specifiers: FxHashSet<Terminal> = seen
            .into_iter()
            .filter(|(_, seen)| *seen == [true; 3])
            .map(|(keyword, _)| keyword)
            .collect();
        if specifiers.len() < 3 {
            return;
        }
        let mut taggers = FxHashMap::<Terminal, Tally>::default();
        for _ in 0..2 {
            let mut beside = FxHashMap::<Terminal, Tally>::default();
            for (Clause { nodes, .. }, at) in places() {
                let is_known = |node: Option<&Node>| {
                    node.is_some_and(|node| specifiers.contains(&node.token.terminal))
                };
                let is_name =
                    |at: usize| nodes.get(at).is_some_and(|node| node.token.family == Family::Name);
                let is_first = nodes[..at].iter().all(is_keyword);
                let has_tag = is_name(at + 1)
                    && (is_name(at + 2)
                        || nodes
                            .get(at + 2)
                            .is_some_and(|node| ["*", "{"].contains(&node.token.text)));
                let declares = is_first && is_name(at + 1) && is_name(at + 2);
                beside
                    .entry(nodes[at].token.terminal)
                    .or_default()
                    .add(is_known(nodes[..at].last()) || is_known(nodes.get(at + 1)) || declares);
                taggers.entry(nodes[at].token.terminal).or_default().add(has_tag);
            }
            specifiers.extend(
                beside
                    .into_iter()
                    .filter(|(_, beside)| beside.share() >= 0.3)
                    .map(|(keyword, _)| keyword),
            );
        }
        self.taggers = taggers
            .into_iter()
            .filter(|(_, tags)| tags.share() >= 0.5)
            .map(|(keyword, _)| keyword)
            .collect();
        self.specifiers = specifiers;
    }

    pub(super) fn find_paired_keywords(&mut self, lexer: &Lexer, clauses: &[Clause]) {
        let mut followers = FxHashMap::<Terminal, FxHashMap<Option<Terminal>, usize>>::default();
        for Clause { nodes, .. } in clauses {
            let is_keyword = |node: &&Node| {
                node.token.family == Family::Keyword
                    && node.group.is_none()
                    && !self.is_operand(node)
                    && !self.is_specifier(node)
            };
            let keywords = nodes.iter().filter(is_keyword).map(|node| node.token.terminal);
            for (keyword, next) in keywords.clone().zip(keywords.skip(1).map(Some).chain([None])) {
                *followers.entry(keyword).or_default().entry(next).or_default() += 1;
            }
        }
        self.announcements = constant_followers(followers).collect();
        let is_used = |&(question, colon): &(Terminal, Terminal)| {
            clauses.iter().any(|Clause { nodes, .. }| {
                let is_infix =
                    |two: &[Node]| self.is_operand(&two[0]) && two[1].token.terminal == question;
                nodes.windows(2).position(is_infix).is_some_and(|at| {
                    nodes[at + 2..].iter().any(|node| node.token.terminal == colon)
                })
            })
        };
        let known = CONDITIONALS
            .iter()
            .filter_map(|&(question, colon)| lexer.literal(question).zip(lexer.literal(colon)));
        self.conditional = known.into_iter().find(is_used);
    }

    /// A prefix operator starts clauses or follows frames, and also follows other operators.
    pub(super) fn find_prefixes(&mut self, clauses: &[Clause]) {
        let (mut leading, mut inner) = (FxHashSet::default(), FxHashSet::default());
        for Clause { nodes, .. } in clauses {
            for (at, node) in nodes.iter().enumerate().filter(|(_, node)| self.is_operator(node)) {
                if node.token.family == Family::Mark {
                    leading.insert(node.token.terminal);
                }
                match nodes[..at].last() {
                    Some(last) if self.is_operator(last) && !self.is_postfix(last) => {
                        inner.insert(node.token.terminal)
                    }
                    Some(last) if self.is_framed(last) && at == 1 => {
                        inner.insert(node.token.terminal)
                    }
                    Some(last) if self.is_operand(last) || self.is_operator(last) => false,
                    Some(last) if last.token.text == "=" || self.is_specifier(last) => {
                        inner.insert(node.token.terminal) | leading.insert(node.token.terminal)
                    }
                    _ => leading.insert(node.token.terminal),
                };
            }
        }
        self.prefixes = &leading & &inner;
    }

    /// An infix operator sometimes has a literal, a call or another operation on its left. A prefix
    /// operator sometimes follows an infix one. A keyword must also be seen within brackets.
    pub(super) fn find_operators(&mut self, clauses: &[Clause]) {
        #[derive(Default)]
        struct Uses {
            free: Tally,
            /// Whether more than a bare name follows.
            takes_more: Tally,
            postfix: Tally,
            initial: Tally,
            is_bracketed: bool,
            is_keyword: bool,
        }
        let is_candidate = |node: &Node| {
            node.group.is_none()
                && matches!(node.token.family, Family::Mark | Family::Keyword)
                && !SEPARATORS.contains(&node.token.text)
                && !self.is_operand(node)
                && !self.selectors.contains(&node.token.terminal)
                && self.announces(node).is_none()
                && !self.is_specifier(node)
                && self.conditional.is_none_or(|(question, colon)| {
                    ![question, colon].contains(&node.token.terminal)
                })
        };
        let (mut operators, mut postfixes) = (FxHashSet::default(), FxHashSet::default());
        for _ in 0..3 {
            let mut all = FxHashMap::<Terminal, Uses>::default();
            for Clause { nodes, is_statement } in clauses {
                for (at, node) in nodes.iter().enumerate().filter(|(_, node)| is_candidate(node)) {
                    let is_known = |node: &Node| operators.contains(&node.token.terminal);
                    let is_free = match &nodes[..at] {
                        [.., operand, last] if is_known(last) => {
                            self.is_operand(operand) && node.token.text != last.token.text
                        }
                        [.., last]
                            if !self.is_operand(last)
                                || self.is_heading(nodes, at - 1)
                                || self.is_framed(last) =>
                        {
                            false
                        }
                        [.., operand, operator, _]
                            if is_known(operator) && self.is_operand(operand) =>
                        {
                            true
                        }
                        [.., last] => {
                            matches!(last.token.family, Family::Number | Family::String)
                                || last.token.text == "("
                        }
                        [] => false,
                    };
                    let wants_operand = nodes
                        .get(at + 1)
                        .is_some_and(|next| self.is_operand(next) || is_candidate(next));
                    let uses = all.entry(node.token.terminal).or_default();
                    // Only an assignment is choosy about its left side.
                    let text = node.token.text;
                    let is_arithmetic = node.token.family == Family::Mark
                        && (!text.contains('=') || COMPARISONS.contains(&text));
                    // A mark that leans on the next word, as in `a @b`, is a sigil.
                    let is_sigil = at > 0
                        && node.token.gap != Gap::Nothing
                        && nodes.get(at + 1).is_some_and(|next| next.token.gap == Gap::Nothing)
                        && self.is_operand(&nodes[at - 1]);
                    let follows_operand =
                        nodes[..at].last().is_some_and(|last| self.is_operand(last));
                    uses.free.add(!is_sigil && (is_free || is_arithmetic && follows_operand));
                    let has_more = |next: &Node| {
                        next.token.family != Family::Name
                            || nodes.get(at + 2).is_some_and(|later| {
                                self.is_suffix(later)
                                    || self.selectors.contains(&later.token.terminal)
                                    || is_known(later)
                            })
                    };
                    uses.takes_more.add(nodes.get(at + 1).is_none_or(has_more));
                    uses.postfix.add(!wants_operand);
                    uses.initial.add(*is_statement && at == 0);
                    // The `from` of a subquery is in brackets, and is no operator.
                    let is_framed = nodes[0].token.family == Family::Keyword
                        && !is_known(&nodes[0])
                        && node.token.family == Family::Keyword
                        && at > 0;
                    uses.is_bracketed |=
                        (!is_statement && !is_framed) || COMPARISONS.contains(&text);
                    uses.is_keyword = node.token.family == Family::Keyword;
                }
            }
            postfixes = all
                .iter()
                .filter(|(_, uses)| uses.postfix.share() >= 0.3)
                .map(|(&terminal, _)| terminal)
                .collect();
            all.retain(|_, uses| {
                let is_rare = uses.free.all < 5;
                let is_likely = if uses.is_keyword {
                    uses.free.share() >= 0.02
                        && uses.takes_more.share() >= 0.05
                        && uses.is_bracketed
                } else {
                    uses.free.share() >= 0.05 && (uses.is_bracketed || is_rare)
                };
                is_likely && uses.initial.share() < 0.3
            });
            operators = all.into_keys().collect();
        }
        (self.operators, self.postfixes) = (operators, postfixes);
    }
}

/// The keywords that one thing nearly always follows, given how often each does.
fn constant_followers(
    followers: FxHashMap<Terminal, FxHashMap<Option<Terminal>, usize>>,
) -> impl Iterator<Item = (Terminal, Terminal)> {
    followers.into_iter().filter_map(|(keyword, counts)| {
        let all: usize = counts.values().sum();
        let (next, _) = counts.into_iter().find(|&(_, count)| 10 * count >= 9 * all)?;
        Some((keyword, next?))
    })
}
