//! Lines to match and translate: all the shortest, generated ones, and edits of those.

use crate::model::{Grammar, Item};
use crate::oracle::Chart;
use crate::random_grammar::pick;
use crate::sample::Case;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeSet;

/// Blanks, a stranger, and the other cases of the grammars' letters.
const INTRUDERS: [char; 13] =
    [' ', ' ', ' ', '\t', '\r', '_', 'A', 'B', 'É', 'ẞ', 'Ɐ', 'ſ', '\u{212a}'];
const SHORT_STRINGS: usize = 150;
const LARGE_BATCH_BYTES: usize = 24_000;

pub fn lines(case: &Case) -> Vec<String> {
    case.lines.get_or_init(|| make_lines(case)).clone()
}

pub fn charts<'a>(grammar: &'a Grammar, lines: &'a [String]) -> Vec<(&'a str, Chart<'a>)> {
    lines.iter().map(|line| (line.as_str(), Chart::new(grammar, line))).collect()
}

fn make_lines(case: &Case) -> Vec<String> {
    let rng = &mut StdRng::seed_from_u64(case.seed);
    let grammar = &case.grammar;
    let has_comments = !grammar.comments.is_empty();
    let keywords = grammar.keywords();
    // There are fewer texts where each gives more lines, and longer ones where a table blew up.
    let count = if has_comments || grammar.has_reserved() { 14 } else { 25 };
    let max_len = if case.machines()[0] == "general" { 30 } else { 24 };
    let options = format!("-n {count} --max-len {max_len} --seed {}", case.seed);
    let mut generated = BTreeSet::new();
    for symbol in case.grammar.symbol_ids() {
        let answer = case.run("generate", symbol, &options, "");
        generated.extend(answer.ran.lines().into_iter().map(str::to_owned));
    }
    let alphabet = commonest_characters(&generated);
    let mut lines = BTreeSet::from_iter(shortest_strings(&alphabet));
    for text in generated {
        let once = edit(&text, &alphabet, rng);
        lines.extend([
            edit(&once, &alphabet, rng),
            once,
            respace(&text, &["", "", " ", "  ", "\t"], rng),
        ]);
        if grammar.has_lexer || !grammar.levels.is_empty() {
            // Tokens run together, and then stay apart. `~` is a blank only under some `%blanks`.
            let odd = if grammar.is_blank('~') { "~" } else { " \t" };
            lines.insert(respace(&text, &["", "", "", " "], rng));
            lines.insert(respace(&text, &[" ", " ", "  ", odd], rng));
        }
        if has_comments {
            let commented = add_comments(grammar, &text, "", rng);
            lines.extend([edit(&commented, &alphabet, rng), commented]);
            lines.insert(add_comments(grammar, &text, "", rng));
        }
        if grammar.has_reserved() {
            lines.extend([(); 2].map(|()| put_keyword(&keywords, &text, rng)));
        }
        lines.extend([text.to_ascii_uppercase(), text]);
    }
    // A last CR would be taken for a part of the line end.
    lines.into_iter().filter(|line| !line.ends_with('\r')).collect()
}

/// Texts of the first symbol with comments and line ends, if the grammar has comments.
pub fn commented_texts(case: &Case) -> Vec<String> {
    if case.grammar.comments.is_empty() {
        return Vec::new();
    }
    let rng = &mut StdRng::seed_from_u64(case.seed);
    let answer = case.run("generate", 0, &format!("-n 12 --max-len 24 --seed {}", case.seed), "");
    let comment = |text| add_comments(&case.grammar, text, pick(rng, &["\n", "\r\n"]), rng);
    let texts = answer.ran.lines().into_iter().map(comment);
    texts.map(|text| text.trim_end_matches(['\r', '\n']).to_owned()).collect()
}

/// Adds a comment or two, each followed by `ending`: mostly at a blank or an end of `text`.
fn add_comments(grammar: &Grammar, text: &str, ending: &str, rng: &mut StdRng) -> String {
    let mut text: Vec<char> = text.chars().collect();
    for _ in 0..rng.random_range(1..=2) {
        let mut spots = vec![(0, 0), (text.len(), 0), (rng.random_range(0..=text.len()), 0)];
        let blanks = (0..text.len()).filter(|&at| text[at] == ' ');
        spots.extend(blanks.flat_map(|at| [(at, 1), (at + rng.random_range(0..=1), 0)]));
        let (at, replaced) = pick(rng, &spots);
        let comment = pick(rng, &Vec::from_iter(&grammar.comments));
        text.splice(at..at + replaced, (comment_text(comment, rng) + ending).chars());
    }
    String::from_iter(text)
}

fn comment_text(item: &Item, rng: &mut StdRng) -> String {
    match item {
        Item::Text(text, _) => text.clone(),
        Item::Class(class) => {
            let members = "ab (#{*é".chars().filter(|&member| class.matches(member, false));
            pick(rng, &Vec::from_iter(members)).to_string()
        }
        Item::Group(alternatives) => {
            let chosen = pick(rng, &Vec::from_iter(alternatives));
            chosen.items.iter().map(|item| comment_text(item, rng)).collect()
        }
        Item::Repeat(repeat) => {
            let turns = repeat.min + pick(rng, &[0, 0, 1, 2]);
            (0..turns).map(|_| comment_text(&repeat.item, rng)).collect()
        }
        _ => unreachable!("no comment has such an item"),
    }
}

/// Replaces a word of `text` by a keyword, in either case, or by a name that starts with one.
fn put_keyword(keywords: &[&str], text: &str, rng: &mut StdRng) -> String {
    let is_word = |text: &str| text.starts_with(char::is_alphabetic);
    let keyword = pick(rng, &Vec::from_iter(keywords.iter().filter(|text| is_word(text))));
    let capitalized = keyword[..1].to_uppercase() + &keyword[1..];
    let longer = format!("{keyword}b");
    let mut words = Vec::from_iter(text.split(' '));
    let spots = Vec::from_iter((0..words.len()).filter(|&at| is_word(words[at])));
    if !spots.is_empty() {
        words[pick(rng, &spots)] = pick(rng, &[*keyword, *keyword, &capitalized, &longer]);
    }
    words.join(" ")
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
fn respace(text: &str, gaps: &[&str], rng: &mut StdRng) -> String {
    let padded = format!(" {text} ");
    padded.split(' ').flat_map(|word| [word, pick(rng, gaps)]).collect()
}
