//! Lines to match and translate: all the shortest, generated ones, and edits of those.

use crate::random_grammar::pick;
use crate::sample::Case;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use std::collections::BTreeSet;

/// Blanks, a stranger, and the other cases of the grammars' letters.
const INTRUDERS: [char; 13] =
    [' ', ' ', ' ', '\t', '\r', '_', 'A', 'B', 'É', 'ẞ', 'Ɐ', 'ſ', '\u{212a}'];
const SHORT_STRINGS: usize = 150;
const LARGE_BATCH_BYTES: usize = 24_000;

pub fn lines(case: &Case) -> Vec<String> {
    let rng = &mut StdRng::seed_from_u64(case.seed);
    let options = format!("-n 25 --max-len 24 --seed {}", case.seed);
    let mut generated = BTreeSet::new();
    for symbol in case.grammar.symbol_ids() {
        let answer = case.run("generate", symbol, &options, "");
        generated.extend(answer.ran.lines().into_iter().map(str::to_owned));
    }
    let alphabet = commonest_characters(&generated);
    let mut lines = BTreeSet::from_iter(shortest_strings(&alphabet));
    for text in generated {
        let once = edit(&text, &alphabet, rng);
        lines.extend([edit(&once, &alphabet, rng), once, respace(&text, rng)]);
        lines.extend([text.to_ascii_uppercase(), text]);
    }
    // A last CR would be taken for a part of the line end.
    lines.into_iter().filter(|line| !line.ends_with('\r')).collect()
}

/// How much input to give at once. Large batches are read by code of their own.
#[derive(Clone, Copy)]
pub enum Batch {
    Small,
    Large,
    /// Large, but only the short lines are repeated.
    Padded,
}

impl Batch {
    /// `lines`, each with its answer, and then more of them until the batch is full.
    pub fn of<'a, T: Copy>(self, lines: &[(&'a str, T)]) -> Vec<(&'a str, T)> {
        let repeated: Vec<_> = match self {
            Batch::Small => Vec::new(),
            Batch::Large => lines.to_vec(),
            Batch::Padded => lines.iter().copied().filter(|(line, _)| line.len() <= 4).collect(),
        };
        let bytes: usize = repeated.iter().map(|(line, _)| line.len() + 1).sum();
        [lines, &repeated.repeat(LARGE_BATCH_BYTES.div_ceil(bytes.max(1)))].concat()
    }
}

/// Joins `lines`, ending every seventh in CRLF.
pub fn as_input<T>(lines: &[(&str, T)]) -> String {
    let ends = ["\n", "\n", "\n", "\r\n", "\n", "\n", "\n"].into_iter().cycle();
    lines.iter().zip(ends).flat_map(|(&(line, _), end)| [line, end]).collect()
}

/// A space, and the few characters that `texts` use most.
fn commonest_characters(texts: &BTreeSet<String>) -> Vec<char> {
    let all = String::from_iter(texts.iter().map(String::as_str));
    let mut characters = Vec::from_iter(BTreeSet::from_iter(all.chars().filter(|&c| c != ' ')));
    characters.sort_by_cached_key(|&character| std::cmp::Reverse(all.matches(character).count()));
    characters.into_iter().take(4).chain([' ']).collect()
}

/// Every string over `alphabet` in order of length, up to a fixed number of them.
fn shortest_strings(alphabet: &[char]) -> Vec<String> {
    let mut strings = vec![String::new()];
    for stem in 0..SHORT_STRINGS / alphabet.len().max(3) {
        let stem = strings[stem].clone();
        strings.extend(alphabet.iter().map(|last| format!("{stem}{last}")));
    }
    strings
}

fn edit(text: &str, alphabet: &[char], rng: &mut StdRng) -> String {
    let mut text: Vec<char> = text.chars().collect();
    let start = rng.random_range(0..=text.len());
    let end = text.len().min(start + rng.random_range(0..=1));
    let inserted = pick(rng, &[&[], alphabet, &INTRUDERS]);
    text.splice(start..end, (!inserted.is_empty()).then(|| pick(rng, inserted)));
    String::from_iter(text)
}

/// Changes the blanks in and around `text`.
fn respace(text: &str, rng: &mut StdRng) -> String {
    let padded = format!(" {text} ");
    padded.split(' ').flat_map(|word| [word, pick(rng, &["", "", " ", "  ", "\t"])]).collect()
}
