//! Generated URIs and Lua programs.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const WORDS: [&str; 16] = [
    "i",
    "x",
    "id",
    "key",
    "item",
    "self",
    "count",
    "index",
    "value",
    "buffer",
    "result",
    "handler",
    "options",
    "max_size",
    "get_name",
    "on_update",
];

pub(crate) fn uris(bytes: usize) -> String {
    fill(bytes, |random| random.uri() + "\n")
}

pub(crate) fn lua(bytes: usize) -> String {
    fill(bytes, |random| random.statement(0))
}

fn fill(bytes: usize, item: fn(&mut Random) -> String) -> String {
    let (mut random, mut text) = (Random(ChaCha8Rng::seed_from_u64(1)), String::new());
    while text.len() < bytes {
        text += &item(&mut random);
    }
    text
}

struct Random(ChaCha8Rng);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options.choose(&mut self.0).expect("there are options")
    }

    fn word(&mut self) -> &'static str {
        self.pick(&WORDS)
    }

    /// From one to `most` items.
    fn list(&mut self, most: usize, between: &str, item: impl Fn(&mut Self) -> String) -> String {
        Vec::from_iter((0..=self.below(most)).map(|_| item(self))).join(between)
    }

    fn uri(&mut self) -> String {
        let authority = match self.below(10) {
            0 => format!("10.{}.{}.1:8080", self.below(256), self.below(256)),
            1 => format!("{}:secret@{}.net", self.word(), self.word()),
            2 => format!("[2001:db8::{:x}]", self.below(1 << 16)),
            _ => format!("www.{}.example.org", self.word()),
        };
        let path = self.list(5, "/", |random| random.word().to_owned());
        let query = self.list(3, "&", |r| format!("{}=a%20{}", r.word(), r.below(1000)));
        let rest = [String::new(), format!("?{query}"), format!("?{query}#{}", self.word())];
        let scheme = self.pick(&["https", "http", "ftp"]);
        format!("{scheme}://{authority}/{path}{}", rest[self.below(3)])
    }

    fn statement(&mut self, depth: usize) -> String {
        let (name, other, inner) = (self.word(), self.word(), depth + 1);
        let statement = match self.below(if depth < 3 { 15 } else { 9 }) {
            0..3 => format!("local {name} = {}", self.exp(depth, 2)),
            3..5 => format!("{name}.{other} = {}", self.exp(depth, 2)),
            5..8 => format!("{name}:{other}({})", self.list(3, ", ", |r| r.exp(depth, 1))),
            8 => format!("-- {}", self.list(9, " ", |random| random.word().to_owned())),
            9 | 10 => format!("if {} then{}end", self.exp(3, 1), self.block(inner)),
            11 => format!("if not {name} then{}else{}end", self.block(inner), self.block(inner)),
            12 => format!("for _, {name} in ipairs({other}) do{}end", self.block(inner)),
            13 => format!("while {} do{}end", self.exp(3, 1), self.block(inner)),
            _ => format!("local function {name}({other}, ...){}end", self.block(inner)),
        };
        format!("{}{statement}\n", "  ".repeat(depth))
    }

    fn block(&mut self, depth: usize) -> String {
        format!("\n{}{}", self.list(4, "", |r| r.statement(depth)), "  ".repeat(depth - 1))
    }

    fn exp(&mut self, depth: usize, height: usize) -> String {
        let (name, other) = (self.word(), self.word());
        let part = |random: &mut Self| random.exp(depth, height - 1);
        match self.below(if height == 0 { 7 } else { 13 + usize::from(depth < 3) }) {
            0 | 1 => name.to_owned(),
            2 | 3 => format!("{name}.{other}"),
            4 => self.below(1000).to_string(),
            5 => format!("\"{name} {other}\""),
            6 => self.pick(&["nil", "true", "false", "#list", "-1"]).to_owned(),
            7..10 => {
                let operator = self.pick(&["+", "*", "..", "==", "<=", "and", "or"]);
                format!("{} {operator} {}", part(self), part(self))
            }
            10 => format!("{name}({})", self.list(3, ", ", part)),
            11 => format!("{name}[{}]", part(self)),
            12 => {
                format!("{{ {} }}", self.list(4, ", ", |r| format!("{} = {}", r.word(), part(r))))
            }
            _ => format!("function({name}){}end", self.block(depth + 1)),
        }
    }
}
