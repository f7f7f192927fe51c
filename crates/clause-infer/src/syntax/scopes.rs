//! Tokens that are confined to certain keyword pairs, as `break` is to loops.
//!
//! No small context-free grammar says this, so it becomes a side condition. A token is confined if
//! it always has one kind of group around it, and other tokens too seldom do for that to be chance.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use super::lexical::{Family, Gap};
use super::nesting::Node;
use super::statements::Tally;

/// How unlikely a confinement must be by chance.
const SIGNIFICANCE: f64 = 0.001;
/// How many nodes at the start of a group can be its heading.
const HEADING: usize = 8;

/// A kind of group: its opener, and whether it is [marked](Scopes::is_marked).
pub(super) type Kind = (Terminal, bool);

#[derive(Debug)]
pub(super) struct Confinement {
    pub(super) subject: Terminal,
    pub(super) allowed: Kind,
    /// The kinds that are never seen between the two.
    pub(super) forbidden: Vec<Kind>,
}

#[derive(Debug, Default)]
pub(super) struct Scopes {
    /// Openers with a token that their heading can declare, as a function declares `...`.
    declarable: BTreeSet<(Terminal, Terminal)>,
    /// Openers that mostly follow a heading on their line, as `do` follows `while …`.
    dependent: BTreeSet<Terminal>,
    pub(super) confinements: Vec<Confinement>,
}

impl Scopes {
    pub(super) fn new(trees: &[Vec<Node>]) -> Self {
        let mut scopes = Self::default();
        // For each token and kind of group: its uses there, and those that the heading declares.
        let mut declared = BTreeMap::<(Terminal, Terminal), (usize, usize, usize)>::new();
        let mut groups = BTreeMap::<Terminal, Tally>::new();
        visit(trees, &mut |node, around| {
            if is_keyword_pair(node) {
                groups
                    .entry(node.token.terminal)
                    .or_default()
                    .add(node.token.gap == Gap::LineBreak);
            } else if is_candidate(node) {
                let mut seen = BTreeSet::new();
                for group in around.iter().rev().filter(|group| seen.insert(group.token.terminal)) {
                    let (all, inner, covered) =
                        declared.entry((group.token.terminal, node.token.terminal)).or_default();
                    *all += 1;
                    *inner += usize::from(node.token.line > group.token.line);
                    *covered += usize::from(declares(group, node.token.terminal));
                }
            }
        });
        let is_declared = |&((open, _), (all, inner, covered)): &(
            (Terminal, Terminal),
            (usize, usize, usize),
        )| {
            inner >= 5 && 20 * covered >= 19 * all && 3 * (all - inner) < groups[&open].all
        };
        scopes.declarable =
            declared.into_iter().filter(is_declared).map(|(pair, _)| pair).collect();
        scopes.dependent = groups
            .into_iter()
            .filter(|(_, starts_line)| starts_line.share() < 0.2)
            .map(|(open, _)| open)
            .collect();
        scopes.confinements = scopes.confine(trees);
        scopes
    }

    /// Whether `node` is a group whose heading declares a token, or one that lacks its usual heading.
    pub(super) fn is_marked(&self, node: &Node) -> bool {
        let open = node.token.terminal;
        self.declarable.range((open, 0)..(open + 1, 0)).any(|&(_, token)| declares(node, token))
            || (self.dependent.contains(&open) && node.token.gap == Gap::LineBreak)
    }

    fn confine(&self, trees: &[Vec<Node>]) -> Vec<Confinement> {
        // The kinds around each use of each token, innermost first.
        let mut uses = BTreeMap::<Terminal, Vec<Vec<Kind>>>::new();
        let (mut inside, mut all) = (BTreeMap::<Kind, usize>::new(), 0);
        visit(trees, &mut |node, around| {
            if is_candidate(node) {
                let kinds: Vec<Kind> = around
                    .iter()
                    .rev()
                    .map(|group| (group.token.terminal, self.is_marked(group)))
                    .collect();
                BTreeSet::from_iter(&kinds)
                    .into_iter()
                    .for_each(|&kind| *inside.entry(kind).or_default() += 1);
                all += 1;
                uses.entry(node.token.terminal).or_default().push(kinds);
            }
        });
        let confinement = |(&subject, uses): (&Terminal, &Vec<Vec<Kind>>)| {
            // A token that is always directly in its group is placed well enough by the rules.
            let chance =
                |kind: &Kind| (inside[kind] as f64 / f64::from(all)).powi(uses.len() as i32);
            let is_around = |kind: &&Kind| uses.iter().all(|kinds| kinds.contains(kind));
            let is_near = |kind: &Kind| uses.iter().all(|kinds| kinds[0] == *kind);
            let kinds = inside.keys().filter(is_around).filter(|&kind| chance(kind) < SIGNIFICANCE);
            let &allowed = kinds.min_by_key(|kind| (is_near(kind), inside[kind]))?;
            let is_direct = is_near(&allowed) && !allowed.1;
            let between: BTreeSet<&Kind> = uses
                .iter()
                .flat_map(|kinds| kinds.iter().take_while(|&&kind| kind != allowed))
                .collect();
            let forbidden =
                inside.keys().filter(|&kind| *kind != allowed && !between.contains(kind));
            (!is_direct).then(|| Confinement {
                subject,
                allowed,
                forbidden: forbidden.copied().collect(),
            })
        };
        uses.iter().filter_map(confinement).collect()
    }
}

fn is_keyword_pair(node: &Node) -> bool {
    node.group.is_some() && node.token.family == Family::Keyword
}

fn is_candidate(node: &Node) -> bool {
    node.group.is_none() && matches!(node.token.family, Family::Keyword | Family::Mark)
}

/// Whether the first brackets in `group` hold `token`.
fn declares(group: &Node, token: Terminal) -> bool {
    let mut heading = group.group.iter().flat_map(|group| group.children.iter().take(HEADING));
    let brackets = heading.find_map(|node| node.group.as_ref());
    brackets
        .is_some_and(|brackets| brackets.children.iter().any(|node| node.token.terminal == token))
}

/// Shows each node with the keyword pairs around it, outermost first.
fn visit<'a, 't>(trees: &'a [Vec<Node<'t>>], show: &mut impl FnMut(&'a Node<'t>, &[&'a Node<'t>])) {
    let mut pending: Vec<(&Node, usize)> = trees.iter().flatten().map(|node| (node, 0)).collect();
    let mut around = Vec::new();
    while let Some((node, depth)) = pending.pop() {
        around.truncate(depth);
        show(node, &around);
        around.extend(is_keyword_pair(node).then_some(node));
        pending.extend(
            node.group.iter().flat_map(|group| &group.children).map(|child| (child, around.len())),
        );
    }
}
