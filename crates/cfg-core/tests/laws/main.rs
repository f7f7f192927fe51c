//! Laws that hold on random grammars, checked against brute force.

mod brute;
mod equivalence;
mod formats;
mod parsers;
mod random;
mod random_simple;
