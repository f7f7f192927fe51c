//! Tokens that are confined to certain statements, as `break` is to loops.
//!
//! No small context-free grammar says this, so it becomes a side condition. A jump is confined if a
//! few kinds of statement always surround it, and other statements too seldom for that to be chance.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use super::lexical::Family;
use super::nesting::{Node, Region};
use super::phrases::{Bracket, ClauseKind, Constituent, Label, Lead, Phrase};
use super::tally::Tallies;

/// How unlikely a confinement must be by chance.
const SIGNIFICANCE: f64 = 0.001;
/// The most kinds of statement that allow one jump: three loops and a `switch`.
const MAX_ALLOWED: usize = 4;
/// How many nodes at the start of a group can be its heading.
const HEADING: usize = 8;

/// What can surround a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    Example,
    /// A statement that starts with this keyword.
    Statement(Terminal),
    KeywordPair(Bracket),
    /// An expression, in which a function may stand.
    Value,
}

#[derive(Debug)]
pub(super) struct ScopeRestriction {
    pub(super) subject: Terminal,
    pub(super) allowed: Vec<Scope>,
    /// The scopes that are never seen between the two.
    pub(super) forbidden: Vec<Scope>,
}

/// The keyword that leads a statement and whether that is all of it, and the scopes around it.
type Statement = (Option<(Terminal, bool)>, Vec<Scope>);

/// Keyword pairs with a mark that only those hold whose heading has it, as functions hold `...`.
pub(super) struct Declarations(BTreeSet<(Terminal, Terminal)>);

impl Declarations {
    pub(super) fn new(regions: &[Region]) -> Self {
        let (mut declared, mut common) = (Tallies::default(), Tallies::default());
        let marks = |nodes: &[Node]| {
            let marks = nodes.iter().filter(|node| node.token.family == Family::Mark);
            BTreeSet::from_iter(marks.map(|node| node.token.terminal))
        };
        for region in regions {
            let Some(open) = region.open.filter(|_| region.is_keyword_pair()) else { continue };
            let (heading, mut used) = (parameters(region), BTreeSet::new());
            let mut pending = vec![region.nodes];
            while let Some(nodes) = pending.pop() {
                used.extend(marks(nodes));
                let others = nodes.iter().filter(|node| node.token.terminal != open.terminal);
                let insides = others.filter_map(|node| Some(node.region()?.nodes));
                pending.extend(insides.filter(|&inside| !std::ptr::eq(inside, heading)));
            }
            let heading = marks(heading);
            used.iter()
                .for_each(|&mark| declared.add((open.terminal, mark), heading.contains(&mark)));
            common.add(open.terminal, true);
        }
        let is_rare = |&(open, mark): &(Terminal, Terminal)| {
            3 * declared.get((open, mark)).all < common.get(open).all
        };
        Self(declared.keys_with(4, 0.95).into_iter().filter(is_rare).collect())
    }

    /// Whether `node` is a keyword pair whose heading declares a mark.
    pub(super) fn is_marked(&self, node: &Node) -> bool {
        let open = node.token.terminal;
        self.0.range((open, 0)..(open + 1, 0)).any(|&(_, mark)| {
            let heading = node.region().map_or(&[][..], |region| parameters(&region));
            heading.iter().any(|node| node.token.terminal == mark)
        })
    }

    fn restrictions(&self) -> impl Iterator<Item = ScopeRestriction> {
        self.0.iter().map(|&(open, subject)| {
            let [marked, plain] =
                [true, false].map(|is_marked| Scope::KeywordPair(Bracket { open, is_marked }));
            ScopeRestriction {
                subject,
                allowed: vec![marked, Scope::Example],
                forbidden: vec![plain],
            }
        })
    }
}

/// What the first brackets of `region` hold.
fn parameters<'a, 't>(region: &Region<'a, 't>) -> &'a [Node<'t>] {
    region.nodes.iter().take(HEADING).find_map(Node::region).map_or(&[], |inside| inside.nodes)
}

pub(super) fn restrictions(
    examples: &[Phrase],
    declarations: &Declarations,
) -> Vec<ScopeRestriction> {
    let mut statements = Vec::new();
    examples.iter().for_each(|example| collect(example, &mut Vec::new(), &mut statements));
    let scopes = BTreeSet::from_iter(statements.iter().flat_map(|(_, around)| around.clone()));
    let mut jumps = BTreeMap::<Terminal, Vec<&[Scope]>>::new();
    let mut bare = Tallies::default();
    for (lead, around) in &statements {
        if let &Some((keyword, is_bare)) = lead {
            jumps.entry(keyword).or_default().push(around);
            bare.add(keyword, is_bare);
        }
    }
    jumps.retain(|&keyword, _| bare.get(keyword).share() > 0.5);
    let restrict = |(subject, uses): (Terminal, Vec<&[Scope]>)| {
        let within = |allowed: &[Scope]| {
            let is_within = |around: &&Vec<Scope>| around.iter().any(|own| allowed.contains(own));
            let all = statements.iter().map(|(_, around)| around);
            all.filter(is_within).count() as f64 / statements.len() as f64
        };
        // A greedy cover, by the scopes that hold the most uses for their size.
        let (mut allowed, mut left) = (Vec::new(), uses.clone());
        while !left.is_empty() && allowed.len() < MAX_ALLOWED {
            let merit = |scope: Scope| {
                left.iter().filter(|around| around.contains(&scope)).count() as f64
                    / within(&[scope])
            };
            let merits = scopes.iter().map(|&scope| (merit(scope), scope));
            let (_, best) = merits.max_by(|a, b| a.0.total_cmp(&b.0))?;
            left.retain(|around| !around.contains(&best));
            allowed.push(best);
        }
        if !left.is_empty() || within(&allowed).powi(uses.len() as i32) >= SIGNIFICANCE {
            return None;
        }
        let between = uses.iter().flat_map(|around| {
            around.iter().rev().take_while(|scope| !allowed.contains(scope)).copied()
        });
        let seen = BTreeSet::from_iter(between.chain(allowed.iter().copied()));
        Some(ScopeRestriction { subject, forbidden: Vec::from_iter(&scopes - &seen), allowed })
    };
    declarations.restrictions().chain(jumps.into_iter().filter_map(restrict)).collect()
}

/// Gathers the statements of `phrase` with the scopes around them, outermost first.
fn collect(phrase: &[Constituent], around: &mut Vec<Scope>, all: &mut Vec<Statement>) {
    for child in phrase {
        if let Label::Body | Label::Statement = child.label {
            for statement in child.inside.iter().filter(|own| own.label != Label::Separator) {
                let is_bare = statement.inside.iter().all(|own| own.inside.is_empty());
                let keyword = match statement.label {
                    Label::Clause(ClauseKind { lead: Lead::Keyword(keyword), .. }) => Some(keyword),
                    _ => None,
                };
                all.push((keyword.map(|keyword| (keyword, is_bare)), around.clone()));
                let depth = around.len();
                around.extend(keyword.map(Scope::Statement));
                collect(&statement.inside, around, all);
                around.truncate(depth);
            }
            continue;
        }
        let depth = around.len();
        if matches!(child.label, Label::Value(_)) && around.last() != Some(&Scope::Value) {
            around.push(Scope::Value);
        }
        collect(&child.inside, around, all);
        around.truncate(depth);
    }
}
