//! Says where a text stopped matching and what could have come next.

use super::general::{General, Trace};
use crate::runtime::network::{is_blank, Label, Network};
use std::collections::BTreeSet;
use std::fmt;

/// With more words than this, only their first characters are listed.
const MOST_WORDS: usize = 12;
const LONGEST_WORD: usize = 24;

/// Where and why a text does not match. It displays as `expected …, found …`.
///
/// ```
/// use bnfkiln::grammars::incitatus::{Matcher, Symbol};
///
/// let mismatch = Matcher::new().explain(Symbol::START, "what is one minus two")?.unwrap();
/// assert_eq!((mismatch.line(), mismatch.column()), (1, 13));
/// assert_eq!(mismatch.to_string(), r#"expected "and" or "plus", found "minus""#);
/// # Ok::<(), bnfkiln::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    offset: usize,
    line: usize,
    column: usize,
    expected: Vec<String>,
    found: String,
}

impl Mismatch {
    /// The byte offset of the first character that no text of the language has there.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// That character's line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// That character's column, in characters from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.expected.split_last() {
            None => write!(f, "did not expect {}", self.found),
            Some((only, [])) => write!(f, "expected {}, found {}", only, self.found),
            Some((last, rest)) => {
                write!(f, "expected {} or {}, found {}", rest.join(", "), last, self.found)
            }
        }
    }
}

/// Keeps alive the calls that cannot match, since they say what was expected.
pub(super) struct Thorough;

impl Trace for Thorough {
    const CALLS_EVERYTHING: bool = true;
}

const END: &str = "the end of the text";

/// Describes the failed run that `general` has just made over `text`.
pub(super) fn describe(network: &Network, general: &General, text: &[u8]) -> Mismatch {
    let (furthest, states) = general.furthest();
    let states: BTreeSet<u32> = states.collect();
    // What came before is valid UTF-8, but for a character that was only begun.
    let offset = std::str::from_utf8(&text[..furthest]).map_or_else(|e| e.valid_up_to(), str::len);
    let line_start = text[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    Mismatch {
        offset,
        line: 1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count(),
        column: 1 + String::from_utf8_lossy(&text[line_start..offset]).chars().count(),
        expected: expected(network, &states, &text[..furthest], &text[offset..furthest]),
        found: found(&text[offset..]),
    }
}

fn found(rest: &[u8]) -> String {
    let rest = &rest[..rest.len().min(4 * LONGEST_WORD)];
    let valid = std::str::from_utf8(rest).map_or_else(|e| e.valid_up_to(), str::len);
    let text = String::from_utf8_lossy(&rest[..valid]);
    let word = text.chars().take_while(|c| c.is_alphanumeric()).count().clamp(1, LONGEST_WORD);
    match rest.first() {
        None => END.to_owned(),
        Some(byte) if text.is_empty() => format!("the byte 0x{:02X}, which is not UTF-8", byte),
        Some(_) => format!("{:?}", text.chars().take(word).collect::<String>()),
    }
}

fn ranges(network: &Network, state: u32) -> impl Iterator<Item = (u8, u8, u32)> + '_ {
    network.edges(state).filter_map(|(label, target)| match label {
        Label::Range(low, high) => Some((low as u8, high as u8, target)),
        _ => None,
    })
}

fn expected(network: &Network, states: &BTreeSet<u32>, before: &[u8], begun: &[u8]) -> Vec<String> {
    let mut bytes = [false; 256];
    for (low, high, _) in states.iter().flat_map(|&state| ranges(network, state)) {
        bytes[usize::from(low)..=usize::from(high)].fill(true);
    }
    let takes_blanks = b" \t\r\n".iter().all(|&blank| bytes[usize::from(blank)]);
    let mut words = BTreeSet::new();
    let mut budget = MOST_WORDS * LONGEST_WORD;
    let spelt = states.iter().all(|&state| {
        spell(
            network,
            state,
            &mut begun.to_vec(),
            Stage::First { takes_blanks },
            &mut words,
            &mut budget,
        )
    });
    let mut expected = if spelt && words.len() <= MOST_WORDS {
        words.iter().map(|word| format!("{:?}", word)).collect()
    } else {
        characters(&bytes, takes_blanks)
    };
    let wants_another =
        !matches!(before.last(), Some(&byte) if !is_blank(byte)) && !expected.is_empty();
    if takes_blanks && !wants_another {
        expected.push("a blank".to_owned());
    }
    if states.iter().any(|&state| network.edges(state).any(|edge| matches!(edge.0, Label::Finish)))
    {
        expected.push(END.to_owned());
    }
    expected
}

#[derive(Clone, Copy)]
enum Stage {
    First { takes_blanks: bool },
    Later,
}

/// Collects the words that continue from `state`, and fails if they are too many.
fn spell(
    network: &Network,
    state: u32,
    word: &mut Vec<u8>,
    stage: Stage,
    words: &mut BTreeSet<String>,
    budget: &mut usize,
) -> bool {
    let edges: Vec<_> = ranges(network, state).collect();
    if let (Stage::Later, Ok(text)) = (stage, std::str::from_utf8(word)) {
        let only_letters = edges.len() == network.edges(state).count()
            && edges.iter().all(|&(low, high, to)| low == high && to != state && !is_blank(low));
        if !only_letters || !text.ends_with(char::is_alphabetic) || word.len() >= LONGEST_WORD {
            words.insert(text.to_owned());
            return true;
        }
    }
    for &(low, high, target) in &edges {
        for byte in low..=high {
            let lower = byte.to_ascii_lowercase();
            let is_other_case = lower != byte
                && edges.iter().any(|e| e.2 == target && (e.0..=e.1).contains(&lower));
            // "K" and "S" also fold to the Kelvin sign and the long s, which nobody types.
            let is_odd_fold =
                matches!(byte, 0xc5 | 0xe2) && word.is_ascii() && folds_k_or_s(&edges);
            let is_listed_blank =
                matches!(stage, Stage::First { takes_blanks: true }) && is_blank(byte);
            if is_other_case || is_odd_fold || is_listed_blank {
                continue;
            }
            *budget = match budget.checked_sub(1) {
                Some(left) => left,
                None => return false,
            };
            word.push(byte);
            if !spell(network, target, word, Stage::Later, words, budget) {
                return false;
            }
            word.pop();
        }
    }
    true
}

fn folds_k_or_s(edges: &[(u8, u8, u32)]) -> bool {
    let has = |byte: u8| edges.iter().any(|edge| (edge.0..=edge.1).contains(&byte));
    (has(b'k') && has(b'K')) || (has(b's') && has(b'S'))
}

/// Lists a set of bytes as characters and ranges.
fn characters(bytes: &[bool; 256], without_blanks: bool) -> Vec<String> {
    let listed = |byte: u8| {
        byte.is_ascii() && bytes[usize::from(byte)] && !(without_blanks && is_blank(byte))
    };
    let mut list = Vec::new();
    let mut low = 0u8;
    while low.is_ascii() {
        let run = (low..).take_while(|&byte| listed(byte)).count() as u8;
        let quoted = |byte: u8| format!("{:?}", char::from(byte).to_string());
        if run > 3 {
            list.push(format!("{}..{}", quoted(low), quoted(low + (run - 1))));
        } else {
            list.extend((low..low + run).map(quoted));
        }
        low += run.max(1);
    }
    if bytes[128..].contains(&true) {
        list.push("a non-ASCII character".to_owned());
    }
    list
}
