//! Says where a text stopped matching and what could have come next.

use super::general::{General, Trace};
use crate::format::{is_blank, Label};
use crate::runtime::tables::{Cause, MatcherTables, Network, SymbolId};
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
struct Thorough;

impl Trace for Thorough {
    const CALLS_EVERYTHING: bool = true;
}

const END: &str = "the end of the text";

/// Why `text` does not match `symbol`, or `None` if it does.
pub fn explain_text(
    general: &mut General,
    tables: &MatcherTables,
    symbol: SymbolId,
    text: &[u8],
) -> Result<Option<Mismatch>, Cause> {
    let matches = general.traverse(tables.starts.get(symbol.0 as u32), text, &mut Thorough)?;
    Ok((!matches).then(|| describe(&tables.network, general, text)))
}

/// Describes the failed run that `general` has just made over `text`.
fn describe(network: &Network, general: &General, text: &[u8]) -> Mismatch {
    let (furthest, states) = general.furthest();
    let states: BTreeSet<u32> = states.collect();
    // What came before is valid UTF-8, but for a character that was only begun.
    let offset = std::str::from_utf8(&text[..furthest]).map_or_else(|e| e.valid_up_to(), str::len);
    let line_start = text[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let mut expected = expected(network, &states, &text[..furthest], &text[offset..furthest]);
    expected.extend(general.is_in_comment.then(|| "the rest of a comment".to_owned()));
    Mismatch {
        offset,
        line: 1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count(),
        column: 1 + String::from_utf8_lossy(&text[line_start..offset]).chars().count(),
        expected,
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
    let mut bytes: BTreeSet<u8> = BTreeSet::new();
    for &state in states {
        bytes.extend(ranges(network, state).flat_map(|(low, high, _)| low..=high));
    }
    let takes_blanks = b" \t\r\n".iter().all(|blank| bytes.contains(blank));
    bytes.retain(|&byte| !(takes_blanks && is_blank(byte)));
    let mut expected = take_ranges(&mut bytes);

    let mut speller =
        Speller { network, words: BTreeSet::new(), budget: MOST_WORDS * LONGEST_WORD };
    let spelt = states.iter().all(|&state| speller.spell(state, &mut begun.to_vec(), Some(&bytes)));
    if spelt && speller.words.len() <= MOST_WORDS {
        expected.extend(speller.words.iter().map(|word| format!("{:?}", word)));
    } else {
        expected.extend(bytes.iter().filter(|byte| byte.is_ascii()).map(|&byte| quoted(byte)));
        expected.extend(bytes.range(0x80..).next().map(|_| "a non-ASCII character".to_owned()));
    }
    // After a blank, another one would get the text no further.
    let follows_blank = before.last().map_or(true, |&byte| is_blank(byte));
    if takes_blanks && (expected.is_empty() || !follows_blank) {
        expected.push("a blank".to_owned());
    }
    let can_end =
        |&state: &u32| network.edges(state).any(|edge| matches!(edge.0, Label::Finish(_)));
    if states.iter().any(can_end) {
        expected.push(END.to_owned());
    }
    expected
}

fn quoted(byte: u8) -> String {
    format!("{:?}", char::from(byte).to_string())
}

/// Takes the long runs of ASCII out of `bytes` and describes them. A run of letters or
/// digits ends with them, unless nearly everything is allowed.
fn take_ranges(bytes: &mut BTreeSet<u8>) -> Vec<String> {
    let is_wide = bytes.range(..0x80).count() > 80;
    let (mut ranges, mut low) = (Vec::new(), 0u8);
    while low.is_ascii() {
        let is_alike =
            |byte: &u8| is_wide || byte.is_ascii_alphanumeric() == low.is_ascii_alphanumeric();
        let run =
            (low..0x80).take_while(|byte| bytes.contains(byte) && is_alike(byte)).count() as u8;
        if run > 4 {
            ranges.push(format!("{}..{}", quoted(low), quoted(low + (run - 1))));
            bytes.retain(|byte| !(low..low + run).contains(byte));
        }
        low += run.max(1);
    }
    ranges
}

/// Collects the words that can come next.
struct Speller<'a> {
    network: &'a Network,
    words: BTreeSet<String>,
    budget: usize,
}

impl Speller<'_> {
    /// Fails if the words are too many. `first` holds the bytes to try, at a word's start.
    fn spell(&mut self, state: u32, word: &mut Vec<u8>, first: Option<&BTreeSet<u8>>) -> bool {
        let edges: Vec<_> = ranges(self.network, state).collect();
        if let (None, Ok(text)) = (first, std::str::from_utf8(word)) {
            let only_letters = edges.len() == self.network.edges(state).count()
                && edges
                    .iter()
                    .all(|&(low, high, to)| low == high && to != state && !is_blank(low));
            if !only_letters || !text.ends_with(char::is_alphabetic) || word.len() >= LONGEST_WORD {
                self.words.insert(text.to_owned());
                return true;
            }
        }
        for &(low, high, target) in &edges {
            let wanted = |byte: &u8| first.map_or(true, |bytes| bytes.contains(byte));
            for byte in
                (low..=high).filter(wanted).filter(|&byte| !is_other_case(byte, target, &edges))
            {
                word.push(byte);
                self.budget = self.budget.saturating_sub(1);
                if self.budget == 0 || !self.spell(target, word, None) {
                    return false;
                }
                word.pop();
            }
        }
        true
    }
}

/// Whether `byte` only spells a lower-case letter of `edges` another way. That is a
/// capital, or the first byte of the Kelvin sign or the long s, which fold to k and s.
fn is_other_case(byte: u8, target: u32, edges: &[(u8, u8, u32)]) -> bool {
    let target_of =
        |byte: u8| edges.iter().find(|edge| (edge.0..=edge.1).contains(&byte)).map(|edge| edge.2);
    let has_both_cases =
        |lower: u8| target_of(lower).is_some() && target_of(lower.to_ascii_uppercase()).is_some();
    match byte {
        b'A'..=b'Z' => target_of(byte.to_ascii_lowercase()) == Some(target),
        0xe2 => has_both_cases(b'k'),
        0xc5 => has_both_cases(b's'),
        _ => false,
    }
}
