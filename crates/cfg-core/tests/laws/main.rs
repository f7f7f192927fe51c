//! Laws that hold on random grammars, checked against brute force.

mod analyses;
mod brute;
mod conditions;
mod editing;
mod engines;
mod equivalence;
mod first_trees;
mod formats;
mod generation;
mod lexers;
mod normal_forms;
mod parse_costs;
mod parsers;
mod random;
mod random_simple;
mod ranges;
mod readable;
mod readable_general;
mod sampling;
mod token_parsers;
mod trees;
