//! Parses a program and walks all of its tree, with bnfkiln's typed views and with LALRPOP.
//!
//! Usage: `cargo run --release`. Each walk hashes every name, operator and literal in prefix order,
//! so the two agree only if their trees do.

#[allow(dead_code)] // Only mini's programs are written here.
#[path = "../../peers/generators.rs"]
mod generators;
#[allow(dead_code)]
#[path = "../../peers/mini.rs"]
mod mini;
mod ours;
mod theirs;

use std::time::Instant;

const BYTES: usize = 10_000_000;
const ROUNDS: usize = 11;

#[derive(Debug, Default, PartialEq)]
struct Hash(u64);

impl Hash {
    fn add(&mut self, text: &str) {
        self.0 =
            self.0.wrapping_mul(31).wrapping_add(text.len() as u64 + u64::from(text.as_bytes()[0]));
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let mut plain = generators::Plain::new();
    while plain.out.len() < BYTES {
        plain.declaration();
    }
    let text = String::from_utf8(plain.out).unwrap();
    let round = |_| {
        let [own, peer] = [ours::hash, theirs::hash].map(|hash| {
            let start = Instant::now();
            (hash(&text), text.len() as f64 / 1e6 / start.elapsed().as_secs_f64())
        });
        assert_eq!(own.0, peer.0, "the trees differ");
        (own.1, peer.1)
    };
    let rounds = Vec::from_iter((0..ROUNDS).map(round));
    let own = median(rounds.iter().map(|round| round.0));
    let peer = median(rounds.iter().map(|round| round.1));
    let ratio = median(rounds.iter().map(|round| round.0 / round.1));
    println!("bnfkiln {own:.0} MB/s, LALRPOP {peer:.0} MB/s, {ratio:.1}×");
}
