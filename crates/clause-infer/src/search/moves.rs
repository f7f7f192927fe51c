//! The edits that lead from one draft to the next.
//!
//! Each also moves the counts of uses to the rules that take over, so that the result can be scored
//! roughly without parsing. Most keep or enlarge the language. Narrowing and deleting may lose an
//! example, which the exact score then finds.

use super::draft::{Body, Draft, Production, RuleId, Slot, SymbolId, splice};

/// The most rules that inlining may make out of one.
const MAX_EXPANSIONS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Move {
    /// Names a sequence.
    Chunk(Body),
    /// Adds `head → body`, and replaces every occurrence of the body.
    Fold { head: SymbolId, body: Body },
    /// The same at some occurrences only, given in order.
    FoldAt { head: SymbolId, body: Body, slots: Vec<Slot> },
    /// Makes two nonterminals one.
    Merge(SymbolId, SymbolId),
    /// Replaces either of two sequences by one new nonterminal.
    Group(Body, Body),
    /// Gathers what the rules of `head` have between `prefix` and `suffix` in a new nonterminal.
    Factor { head: SymbolId, prefix: Body, suffix: Body },
    /// The same, and lets it begin each of its rules that begins with its shortest one.
    List { head: SymbolId, prefix: Body, suffix: Body },
    /// Names `base`, and lets the name also derive `body`, in which it stands for `base`.
    Recurse { base: SymbolId, body: Body },
    /// Lets `slots`, and the start if `at_start`, derive only these rules of their nonterminal.
    Narrow { rules: Vec<RuleId>, slots: Vec<Slot>, at_start: bool },
    /// Moves the symbol at one side of all of a nonterminal's rules out to its occurrences.
    Hoist(SymbolId, Side),
    /// Moves the symbol at one side of all of a nonterminal's occurrences into its rules.
    Absorb(SymbolId, Side),
    /// Replaces a nonterminal by each of its bodies.
    Inline(SymbolId),
    /// The same at one slot.
    Unfold(Slot),
    /// Gives one slot its own copy of its nonterminal.
    Copy(Slot),
    /// Removes a rule.
    Delete(RuleId),
}

impl Move {
    /// Whether the move can make the language larger.
    pub(super) fn generalises(&self) -> bool {
        !matches!(self, Self::Narrow { .. } | Self::Inline(_) | Self::Delete(_))
    }

    /// The tidy result of the move, if it can be made.
    pub(super) fn apply(&self, draft: &Draft) -> Option<Draft> {
        let mut draft = draft.clone();
        match self {
            Self::Chunk(body) => {
                let head = draft.fresh()?;
                fold(&mut draft, head, body);
            }
            Self::Fold { head, body } => fold(&mut draft, *head, body),
            Self::FoldAt { head, body, slots } => fold_at(&mut draft, *head, body, slots),
            Self::Merge(kept, gone) => draft.merge(*kept, *gone),
            Self::Group(first, second) => {
                let head = draft.fresh()?;
                fold(&mut draft, head, first);
                fold(&mut draft, head, second);
            }
            Self::Factor { head, prefix, suffix } => {
                factor(&mut draft, *head, prefix, suffix)?;
            }
            Self::List { head, prefix, suffix } => {
                let list = factor(&mut draft, *head, prefix, suffix)?;
                repeat(&mut draft, list)?;
            }
            Self::Recurse { base, body } => {
                let head = draft.fresh()?;
                fold(&mut draft, head, &[*base]);
                let body: Body = body.iter().map(|s| if s == base { head } else { *s }).collect();
                fold(&mut draft, head, &body);
            }
            Self::Narrow { rules, slots, at_start } => narrow(&mut draft, rules, slots, *at_start)?,
            Self::Hoist(symbol, side) => {
                from_left(&mut draft, *side, |draft| hoist(draft, *symbol))?
            }
            Self::Absorb(symbol, side) => {
                from_left(&mut draft, *side, |draft| absorb(draft, *symbol))?
            }
            Self::Inline(symbol) => inline(&mut draft, *symbol)?,
            Self::Unfold(slot) => unfold(&mut draft, *slot)?,
            Self::Copy(slot) => copy(&mut draft, *slot)?,
            Self::Delete(rule) => {
                let head = draft.rules.remove(*rule).head;
                draft.rules.iter().find(|rule| rule.head == head && !rule.body.contains(&head))?;
            }
        }
        draft.tidy()
    }
}

fn fold(draft: &mut Draft, head: SymbolId, body: &[SymbolId]) {
    let mut uses = 0.0;
    for rule in &mut draft.rules {
        let mut at = 0;
        while at + body.len() <= rule.body.len() {
            if rule.body[at] == body[0] && rule.body[at..].starts_with(body) {
                splice(&mut rule.body, at, body.len(), &[head]);
                uses += rule.uses;
                // The new symbol may complete an occurrence that began before it.
                at = at.saturating_sub(body.len() - 1);
            } else {
                at += 1;
            }
        }
    }
    draft.add(head, body, uses);
}

fn fold_at(draft: &mut Draft, head: SymbolId, body: &[SymbolId], slots: &[Slot]) {
    // From the right, so that no fold shifts a slot that is still to come.
    debug_assert!(slots.is_sorted());
    let mut uses = 0.0;
    for &Slot { rule, at } in slots.iter().rev() {
        let rule = &mut draft.rules[rule];
        // An overlapping occurrence may have gone already.
        if rule.body[at..].starts_with(body) {
            splice(&mut rule.body, at, body.len(), &[head]);
            uses += rule.uses;
        }
    }
    draft.add(head, body, uses);
}

fn factor(
    draft: &mut Draft,
    head: SymbolId,
    prefix: &[SymbolId],
    suffix: &[SymbolId],
) -> Option<SymbolId> {
    let group = draft.fresh()?;
    let mut uses = 0.0;
    for rule in draft.rules.iter_mut().filter(|rule| rule.head == head) {
        let middle = rule.body.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix));
        if let Some(middle @ [_, ..]) = middle {
            uses += rule.uses;
            (rule.head, rule.body) = (group, Body::from_slice(middle));
        }
    }
    draft.add(head, &[prefix, &[group], suffix].concat(), uses);
    Some(group)
}

fn repeat(draft: &mut Draft, head: SymbolId) -> Option<()> {
    let own = || draft.rules.iter_enumerated().filter(|(_, rule)| rule.head == head);
    let item = own().map(|(_, rule)| &rule.body).min_by_key(|body| body.len())?.clone();
    let longer =
        own().filter(|(_, rule)| rule.body.len() > item.len() && rule.body.starts_with(&item));
    let slots: Vec<Slot> = longer.map(|(rule, _)| Slot { rule, at: 0 }).collect();
    fold_at(draft, head, &item, &slots);
    (!slots.is_empty()).then_some(())
}

fn narrow(draft: &mut Draft, rules: &[RuleId], slots: &[Slot], at_start: bool) -> Option<()> {
    let (wide, narrow) = (draft.rules[rules[0]].head, draft.fresh()?);
    // The uses that are left for `wide → narrow`.
    let mut uses: f64 = rules.iter().map(|&rule| draft.rules[rule].uses).sum();
    if at_start {
        let balance = |rule: &Production| {
            let mentions = rule.body.iter().filter(|&&symbol| symbol == wide).count();
            rule.uses * (f64::from(rule.head == wide) - mentions as f64)
        };
        uses -= draft.rules.iter().map(balance).sum::<f64>();
        draft.start = narrow;
    }
    for &Slot { rule, at } in slots {
        draft.rules[rule].body[at] = narrow;
        uses -= draft.rules[rule].uses;
    }
    rules.iter().for_each(|&rule| draft.rules[rule].head = narrow);
    // Below zero, the slots have taken uses that will have to be derived in another way.
    if uses != 0.0 {
        draft.add(wide, &[narrow], uses.max(1.0));
    }
    Some(())
}

/// Makes an edit that is written for the left side on either side.
fn from_left(draft: &mut Draft, side: Side, edit: impl Fn(&mut Draft) -> Option<()>) -> Option<()> {
    let mirror = |draft: &mut Draft| {
        if side == Side::Right {
            draft.rules.iter_mut().for_each(|rule| rule.body.reverse());
        }
    };
    mirror(draft);
    edit(draft)?;
    mirror(draft);
    Some(())
}

/// The first position in `rule` that is not a left recursion of `symbol`.
fn past_recursion(rule: &Production, symbol: SymbolId) -> usize {
    usize::from(rule.head == symbol && rule.body[0] == symbol)
}

fn hoist(draft: &mut Draft, symbol: SymbolId) -> Option<()> {
    let is_base = |rule: &Production| rule.head == symbol && rule.body[0] != symbol;
    let first = draft.rules.iter().find(|rule| is_base(rule))?.body[0];
    for rule in &mut draft.rules {
        let from = past_recursion(rule, symbol);
        if is_base(rule) && (rule.body.remove(0) != first || rule.body.is_empty()) {
            return None;
        }
        for at in (from..rule.body.len()).rev() {
            if rule.body[at] == symbol {
                rule.body.insert(at, first);
            }
        }
    }
    (symbol != draft.start).then_some(())
}

fn absorb(draft: &mut Draft, symbol: SymbolId) -> Option<()> {
    let mut before = None;
    let is_base: Vec<bool> =
        draft.rules.iter().map(|rule| rule.head == symbol && rule.body[0] != symbol).collect();
    for rule in &mut draft.rules {
        let mut at = past_recursion(rule, symbol);
        while at < rule.body.len() {
            if rule.body[at] != symbol {
                at += 1;
                continue;
            }
            let neighbour = rule.body.remove(at.checked_sub(1)?);
            if neighbour == symbol || *before.get_or_insert(neighbour) != neighbour {
                return None;
            }
        }
    }
    for (rule, _) in draft.rules.iter_mut().zip(is_base).filter(|(_, is_base)| *is_base) {
        rule.body.insert(0, before?);
    }
    (symbol != draft.start).then_some(())
}

fn inline(draft: &mut Draft, symbol: SymbolId) -> Option<()> {
    let own: Vec<Production> = draft.rules.raw.extract_if(.., |rule| rule.head == symbol).collect();
    if symbol == draft.start || own.iter().any(|rule| rule.body.contains(&symbol)) {
        return None;
    }
    let total: f64 = own.iter().map(|rule| rule.uses).sum();
    let mut waiting: Vec<_> =
        draft.rules.raw.extract_if(.., |rule| rule.body.contains(&symbol)).collect();
    let limit = draft.rules.len() + MAX_EXPANSIONS;
    while let Some(rule) = waiting.pop() {
        match rule.body.iter().position(|&s| s == symbol) {
            None if draft.rules.len() == limit => return None,
            None => _ = draft.rules.push(rule),
            Some(at) => waiting.extend(own.iter().map(|choice| {
                let mut rule = Production { uses: rule.uses * choice.uses / total, ..rule.clone() };
                splice(&mut rule.body, at, 1, &choice.body);
                rule
            })),
        }
    }
    Some(())
}

fn unfold(draft: &mut Draft, Slot { rule: index, at }: Slot) -> Option<()> {
    let rule = draft.rules[index].clone();
    let choices: Vec<Production> =
        draft.rules.iter().filter(|r| r.head == rule.body[at]).cloned().collect();
    draft.rules.remove(index);
    for choice in &choices {
        let mut body = rule.body.clone();
        splice(&mut body, at, 1, &choice.body);
        draft.add(rule.head, &body, rule.uses / choices.len() as f64);
    }
    (1..=MAX_EXPANSIONS).contains(&choices.len()).then_some(())
}

fn copy(draft: &mut Draft, Slot { rule: index, at }: Slot) -> Option<()> {
    let (old, new) = (draft.rules[index].body[at], draft.fresh()?);
    let mut copies: Vec<Production> =
        draft.rules.iter().filter(|rule| rule.head == old).cloned().collect();
    for rule in &mut copies {
        rule.head = new;
        // A list stays a list of its own kind.
        for end in [0, rule.body.len() - 1] {
            if rule.body[end] == old {
                rule.body[end] = new;
            }
        }
    }
    draft.rules[index].body[at] = new;
    draft.rules.extend(copies);
    (!draft.is_terminal(old)).then_some(())
}
