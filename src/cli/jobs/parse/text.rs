//! Numbers, names and quoted text, as several formats write them.

use super::walk::{Visit, Walk};
use bnfkiln::console::{Failure, Output};
use bnfkiln::Node;

/// A node with children shows no more characters than this. All of them would make the
/// output quadratic in the depth.
pub const EXCERPT: usize = 40;

/// Appends a character in the way that a format needs.
pub trait Escape: Fn(char, &mut Vec<u8>) + Copy {}

impl<F: Fn(char, &mut Vec<u8>) + Copy> Escape for F {}

#[inline]
pub fn push_char(character: char, out: &mut Vec<u8>) {
    if character.is_ascii() {
        out.push(character as u8);
    } else {
        out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    }
}

/// Several times as fast as `write!`.
pub fn push_number(mut number: usize, out: &mut Vec<u8>) {
    let start = out.len();
    loop {
        out.push(b'0' + (number % 10) as u8);
        number /= 10;
        if number == 0 {
            return out[start..].reverse();
        }
    }
}

pub fn write_escaped(text: &str, escape: impl Escape, output: &mut Output) -> Result<(), Failure> {
    write_chars(text.chars(), escape, output)
}

/// Writes `label:<symbol> @Name` for people, with any control character spelt out, through `escape`.
pub fn write_title(
    walk: &Walk<'_>,
    visit: &Visit<'_>,
    escape: impl Escape,
    output: &mut Output,
) -> Result<(), Failure> {
    let visibly = |character: char, out: &mut Vec<u8>| {
        if character.is_control() {
            character.escape_unicode().for_each(|part| escape(part, out))
        } else {
            escape(character, out)
        }
    };
    let parts = [
        visit.is_missing().then_some(["", "missing ", ""]),
        visit.node.and_then(Node::label).map(|label| ["", label, ":"]),
        Some(walk.name_of(visit.sort).map_or(["", "text", ""], |name| ["<", name, ">"])),
        visit.node.and_then(Node::name).map(|name| [" @", name, ""]),
    ];
    write_chars(parts.into_iter().flatten().flatten().flat_map(str::chars), visibly, output)?;
    visit.place.map_or(Ok(()), |it| output.write(format!(" {}:{}", it.line, it.column)))
}

/// Writes up to `most` characters as a Rust string, for people, and `…` if there are more.
/// All of that then goes through `escape`.
pub fn write_quoted(
    text: &str,
    most: usize,
    escape: impl Escape,
    output: &mut Output,
) -> Result<(), Failure> {
    let end = text.char_indices().nth(most).map_or(text.len(), |(end, _)| end);
    write_escaped("\"", escape, output)?;
    // Unlike `{:?}`, this keeps combining marks, without which many scripts cannot be read.
    for piece in text[..end].split_inclusive('\'') {
        let before = piece.strip_suffix('\'').unwrap_or(piece);
        write_chars(before.escape_debug().chain(piece[before.len()..].chars()), escape, output)?;
    }
    write_escaped(if end < text.len() { "\"…" } else { "\"" }, escape, output)
}

/// The output is written as it gathers, so a long text needs no memory.
fn write_chars(
    mut text: impl Iterator<Item = char>,
    escape: impl Escape,
    output: &mut Output,
) -> Result<(), Failure> {
    text.try_for_each(|character| {
        escape(character, output.buffer());
        output.flush_if_full()
    })
}
