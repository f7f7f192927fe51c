//! The copies of nonterminals that a product makes, put back together as far as they allow.
//!
//! Copies of one nonterminal that no rule tells apart are merged, by partition refinement. Those
//! that stand for an operator, or for part of a rule, are then written in place.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::builder::GrammarBuilder;
use crate::grammar::{Body, Nonterminal, Symbol};
use crate::graph;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum VariantPart {
    /// A symbol that the builder has already.
    Symbol(Symbol),
    Variant(usize),
}

pub(super) type Parts = SmallVec<[VariantPart; 2]>;

pub(super) struct Variant<'g> {
    /// The name of the original, unless it should be written in place.
    pub(super) name: Option<&'g str>,
    pub(super) bodies: Vec<Parts>,
}

/// Adds `variants` to `builder`, and returns the nonterminal of the first, which has a name.
pub(super) fn emit(variants: Vec<Variant>, builder: &mut GrammarBuilder) -> Nonterminal {
    let variants = merged(variants);
    let mut heads = Vec::from_iter(variants.iter().map(|v| v.name.map(|name| builder.fresh(name))));
    let mut edges = Vec::new();
    for (from, variant) in variants.iter().enumerate() {
        let unnamed = variant.bodies.iter().flatten().filter_map(|part| match *part {
            VariantPart::Variant(to) if heads[to].is_none() => Some((from, to)),
            _ => None,
        });
        edges.extend(unnamed);
    }

    let value = |head: &Option<Nonterminal>| Body::from_iter(head.map(Symbol::from));
    let mut values: Vec<Body> = heads.iter().map(value).collect();
    for members in graph::components(variants.len(), edges) {
        let is_loop = |own: usize, body: &Parts| body.last() == Some(&VariantPart::Variant(own));
        for &member in &members {
            let nests = |body: &Parts| {
                body.iter().rev().skip(1).any(|&part| part == VariantPart::Variant(member))
            };
            if heads[member].is_none()
                && (members.len() > 1 || variants[member].bodies.iter().any(nests))
            {
                heads[member] = Some(builder.fresh("list"));
                values[member] = value(&heads[member]);
            }
        }
        for &member in &members {
            let symbols = |body: &Parts| -> Body {
                let each = body.iter().flat_map(|part| match part {
                    VariantPart::Symbol(symbol) => std::slice::from_ref(symbol),
                    VariantPart::Variant(other) => &values[*other],
                });
                each.copied().collect()
            };
            let bodies = variants[member].bodies.iter();
            if let Some(head) = heads[member] {
                for body in bodies.map(symbols) {
                    builder.add(head, body);
                }
            } else {
                // A variant has no value yet in its own loops, so they come out as the operand.
                let (loops, exits): (Vec<_>, Vec<_>) =
                    bodies.partition(|body| is_loop(member, body));
                let star =
                    (!loops.is_empty()).then(|| builder.star(loops.into_iter().map(symbols)));
                let exit = builder.any_of(exits.into_iter().map(symbols).collect());
                values[member] = star.into_iter().chain(exit).collect();
            }
        }
    }
    heads[0].expect("the first variant has a name")
}

/// One variant for each class of those with the same name and, class for class, the same bodies.
fn merged(variants: Vec<Variant>) -> Vec<Variant> {
    let bodies = |variant: &Variant, classes: &[usize]| {
        let rename = |part: &VariantPart| match *part {
            VariantPart::Variant(other) => VariantPart::Variant(classes[other]),
            symbol => symbol,
        };
        Vec::from_iter(variant.bodies.iter().map(|body| Parts::from_iter(body.iter().map(rename))))
    };
    let classes = graph::coarsest_partition(variants.len(), |index, classes| {
        (variants[index].name, bodies(&variants[index], classes))
    });
    let mut merged = Vec::new();
    for (variant, &class) in variants.iter().zip(&classes) {
        if class == merged.len() {
            let distinct = IndexSet::<_, FxBuildHasher>::from_iter(bodies(variant, &classes));
            merged.push(Variant { name: variant.name, bodies: Vec::from_iter(distinct) });
        }
    }
    merged
}
