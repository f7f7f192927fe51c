//! Laws that hold on random grammars, checked against brute force.

mod brute;
mod formats;
mod parsers;
mod random;
