//! Tables of data in generated code, and the final formatting.
//!
//! A formatter would reflow a table's rows and is slow on many of them, so the token
//! stream holds a placeholder and the rows are put in afterwards.

use super::comment::MARKER;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fmt::Write;

/// With more numbers than this a table is packed into a byte string, which nobody can
/// read but which rustc compiles about twenty times faster.
const MOST_READABLE: usize = 20_000;
const WIDTH: usize = 120;
/// Short texts share a line of about this many bytes.
const LINE: usize = 80;
const NUMBERS_PER_ROW: usize = 32;
/// A placeholder is a raw string that starts with this. Text from a grammar cannot
/// look like one, because its control characters are always escaped.
const PLACEHOLDER: &str = "r\"\u{1}";

#[derive(Default)]
pub struct Data {
    tables: RefCell<Vec<Filling>>,
}

/// Lists in one table, each once and after its length. The first is empty.
pub struct Lists {
    pub numbers: Vec<u32>,
    places: FxHashMap<Vec<u32>, usize>,
}

impl Default for Lists {
    fn default() -> Lists {
        Lists { numbers: vec![0], places: FxHashMap::from_iter([(Vec::new(), 0)]) }
    }
}

impl Lists {
    /// Returns its place.
    pub fn add(&mut self, list: impl IntoIterator<Item = usize>) -> usize {
        *self.places.entry(list.into_iter().map(saturated).collect()).or_insert_with_key(|list| {
            let place = self.numbers.len();
            self.numbers.push(saturated(list.len()));
            self.numbers.extend(list);
            place
        })
    }
}

enum Filling {
    Lines(Vec<String>),
    Inline(String),
}

pub fn number(value: impl TryInto<u64>) -> Literal {
    Literal::u64_unsuffixed(value.try_into().unwrap_or(u64::MAX))
}

pub fn saturated(value: impl TryInto<u32>) -> u32 {
    value.try_into().unwrap_or(u32::MAX)
}

pub fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

/// Numbers as one row of a table.
pub fn row(numbers: &[u32]) -> String {
    let mut row = String::new();
    for number in numbers {
        let _ = write!(row, "{number},");
    }
    row
}

impl Data {
    /// The inside of a pair of brackets, a line for each of `rows`.
    pub fn lines(&self, rows: impl IntoIterator<Item = String>) -> TokenStream {
        let rows: Vec<String> = rows.into_iter().collect();
        if rows.is_empty() {
            return TokenStream::new();
        }
        self.placeholder(Filling::Lines(rows))
    }

    /// An expression that stays on one line, as it is.
    pub fn inline(&self, text: String) -> TokenStream {
        self.placeholder(Filling::Inline(text))
    }

    fn placeholder(&self, filling: Filling) -> TokenStream {
        let mut tables = self.tables.borrow_mut();
        tables.push(filling);
        format!("{PLACEHOLDER}{}\"", tables.len() - 1).parse().unwrap_or_default()
    }

    pub fn array(&self, numbers: &[u32]) -> TokenStream {
        if numbers.len() <= NUMBERS_PER_ROW / 2 {
            return self.inline(format!("{numbers:?}"));
        }
        let lines = self.lines(numbers.chunks(NUMBERS_PER_ROW).map(row));
        quote!([#lines])
    }

    /// The runtime's `Numbers`.
    pub fn numbers(&self, numbers: impl IntoIterator<Item = u32>) -> TokenStream {
        let numbers: Vec<u32> = numbers.into_iter().collect();
        self.packed(&numbers).unwrap_or_else(|| {
            let array = self.array(&numbers);
            quote!(Numbers::Plain(&#array))
        })
    }

    /// The runtime's `Numbers`, if there are too many to read.
    pub fn packed(&self, numbers: &[u32]) -> Option<TokenStream> {
        let largest = numbers.iter().max().filter(|_| numbers.len() > MOST_READABLE)?;
        let width = (largest.max(&1).ilog2() / 8 + 1) as usize;
        let mut bytes: Vec<u8> =
            numbers.iter().flat_map(|value| value.to_le_bytes().into_iter().take(width)).collect();
        bytes.resize(bytes.len() + 4 - width, 0);
        let width = number(width);
        let string = self.bytes(&bytes);
        Some(quote!(Numbers::Packed(#width, #string)))
    }

    pub fn bytes(&self, bytes: &[u8]) -> TokenStream {
        self.lines([byte_string(bytes) + ","])
    }

    /// The runtime's `Words`, of which it may read `block` bytes at any word.
    pub fn words(&self, words: &[impl AsRef<str>], block: usize) -> TokenStream {
        let ends = words.iter().scan(0, |end, word| {
            *end += word.as_ref().len();
            Some(saturated(*end))
        });
        let offsets = self.numbers(std::iter::once(0).chain(ends));
        let padding = " ".repeat(block);
        let mut lines = vec![String::new()];
        for word in words.iter().map(AsRef::as_ref).chain([padding.as_str()]) {
            match lines.last_mut() {
                Some(line) if line.is_empty() || line.len() + word.len() <= LINE => {
                    line.push_str(word)
                }
                _ => lines.push(word.to_owned()),
            }
        }
        if let [text] = &lines[..] {
            return quote!(Words { text: #text, offsets: #offsets });
        }
        let lines = self.lines(lines.iter().map(|line| format!("{},", Literal::string(line))));
        quote!(Words { text: concat!(#lines), offsets: #offsets })
    }

    pub fn format(&self, tokens: TokenStream) -> String {
        let formatted = match syn::parse2(tokens) {
            Ok(file) => prettyplease::unparse(&file),
            Err(error) => {
                format!("compile_error!({:?});", format!("bnfkiln wrote invalid Rust: {error}"))
            }
        };
        let mut text = String::with_capacity(formatted.len());
        let mut previous = "";
        let lines = join_short_blocks(&formatted);
        for line in &lines {
            let code = line.trim_start();
            let indent = &line[..line.len() - code.len()];
            if indent.len() <= 4
                && previous.ends_with([';', '}'])
                && starts_item(code)
                && !(previous.starts_with("static ") && code.starts_with("static "))
                && !previous.starts_with("pub const")
            {
                text.push('\n');
            }
            match code.strip_prefix(MARKER) {
                Some(comment) => text.extend([indent, "//", comment]),
                None => self.fill_in(line, indent, &mut text),
            }
            text.push('\n');
            previous = if code.starts_with("//") { "" } else { code };
        }
        text
    }

    fn fill_in(&self, line: &str, indent: &str, text: &mut String) {
        let tables = self.tables.borrow();
        let mut parts = line.split(PLACEHOLDER);
        text.extend(parts.next());
        for part in parts {
            let (index, rest) = part.split_once('"').unwrap_or_default();
            match index.parse().ok().and_then(|index: usize| tables.get(index)) {
                Some(Filling::Inline(expression)) => text.extend([expression, rest]),
                Some(Filling::Lines(rows)) => {
                    rows.iter().for_each(|row| text.extend(["\n", indent, "    ", row]));
                    text.extend(["\n", indent, rest.strip_prefix(',').unwrap_or(rest)]);
                }
                None => {}
            }
        }
    }
}

/// Puts a match arm, a closure or a queue of steps on one line where it fits, so that an
/// alternative's code reads like the alternative.
fn join_short_blocks(formatted: &str) -> Vec<String> {
    let (lines, mut joined, mut at): (Vec<&str>, _, _) =
        (formatted.lines().collect(), Vec::new(), 0);
    let indent = |line: &str| line.len() - line.trim_start().len();
    while let Some(&first) = lines.get(at) {
        let opens = ["=> {", "|w| {", ".then(", ".then_apart("]
            .iter()
            .any(|opener| first.ends_with(opener))
            && !first.trim_start().starts_with("//");
        let inside = lines[at + 1..]
            .iter()
            .take(WIDTH)
            .take_while(|line| opens && indent(line) > indent(first))
            .count();
        let mut line = first.to_owned();
        for next in
            lines[at + 1..].iter().take(inside + usize::from(opens)).map(|next| next.trim_start())
        {
            if next.starts_with([')', ']']) {
                line.truncate(line.trim_end_matches(',').len());
            } else if !line.ends_with(['(', '[']) {
                line.push(' ');
            }
            line.push_str(next);
        }
        let fits = opens && line.len() <= WIDTH;
        joined.push(if fits { line } else { first.to_owned() });
        at += if fits { inside + 2 } else { 1 };
    }
    joined
}

fn starts_item(code: &str) -> bool {
    ["//", "#[", "fn ", "pub ", "impl ", "static "].iter().any(|start| code.starts_with(start))
}

/// As `Literal::byte_string`, which is too slow for megabytes when it is not optimised.
fn byte_string(bytes: &[u8]) -> String {
    let mut literal = String::from("b\"");
    for &byte in bytes {
        match byte {
            0 => literal.push_str("\\0"),
            _ => literal.extend(byte.escape_ascii().map(char::from)),
        }
    }
    literal + "\""
}
