//! Shows a person the line of a mismatch, with a caret under it.

use super::width::columns_of;
use crate::runtime::matching::Mismatch;
use crate::runtime::tables::Optional;
use std::io;
use std::ops::Range;

/// The most columns that are shown before the caret, and from it on.
const COLUMNS_BEFORE: usize = 48;
const COLUMNS_AFTER: usize = 24;

/// The lines to put below the message, or nothing if standard error is no terminal.
#[clippy::msrv = "1.70"]
pub(super) fn caret_lines(text: &[u8], why: &Mismatch) -> String {
    if Optional::NewerStd.is_kept() && io::IsTerminal::is_terminal(&io::stderr()) {
        format!("\n{}", caret(text, why))
    } else {
        String::new()
    }
}

/// Two lines: that of `text` on which `why` lies, and a caret under its place.
///
/// ```
/// use bnfkiln::grammars::postfix::{Matcher, Symbol};
///
/// let why = Matcher::new().explain(Symbol::START, "1 + * 2")?.unwrap();
/// assert_eq!(bnfkiln::console::caret("1 + * 2", &why), "  | 1 + * 2\n  |     ^");
/// # Ok::<(), bnfkiln::Error>(())
/// ```
pub fn caret(text: impl AsRef<[u8]>, why: &Mismatch) -> String {
    let text = text.as_ref();
    draw_caret(text, why.offset().min(text.len()), why.span())
}

/// A piece of the line as it is shown, and the offset of its first byte.
struct Glyph {
    offset: usize,
    shown: String,
    columns: usize,
}

fn draw_caret(text: &[u8], offset: usize, found: Range<usize>) -> String {
    // No character has more than four bytes, so this is more than will fit.
    let near =
        offset.saturating_sub(8 * COLUMNS_BEFORE)..text.len().min(offset + 8 * COLUMNS_AFTER);
    let is_feed = |&at: &usize| text[at] == b'\n';
    let start = (near.start..offset).rfind(is_feed).map_or(near.start, |feed| feed + 1);
    let end = (offset..near.end).find(is_feed).unwrap_or(near.end);
    let end = end - usize::from(text[offset..end].ends_with(b"\r"));

    let (mut before, mut after) = (glyphs(text, start..offset), glyphs(text, offset..end));
    before.reverse();
    clip_glyphs(&mut before, COLUMNS_BEFORE);
    before.reverse();
    clip_glyphs(&mut after, COLUMNS_AFTER);

    let mut line = String::new();
    let mut marks = String::new();
    for glyph in before.iter().chain(&after) {
        line.push_str(&glyph.shown);
        marks
            .push_str(&if found.contains(&glyph.offset) { "~" } else { " " }.repeat(glyph.columns));
    }
    let caret: usize = before.iter().map(|glyph| glyph.columns).sum();
    let past_caret = marks.get(caret + 1..).unwrap_or_default().trim_end();
    format!("  | {}\n  | {}^{}", line, &marks[..caret], past_caret)
}

/// Keeps those that fit `columns`, and puts dots for the others.
fn clip_glyphs(glyphs: &mut Vec<Glyph>, columns: usize) {
    let mut used = 0;
    let overflows = |glyph: &Glyph| {
        used += glyph.columns;
        used > columns
    };
    if let Some(len) = glyphs.iter().position(overflows) {
        glyphs.truncate(len);
        glyphs.push(Glyph { offset: usize::MAX, shown: "...".to_owned(), columns: 3 });
    }
}

fn glyphs(text: &[u8], mut range: Range<usize>) -> Vec<Glyph> {
    let mut glyphs = Vec::new();
    while !range.is_empty() {
        let offset = range.start;
        let rest = &text[range.clone()];
        let decoded = (1..=4).find_map(|len| std::str::from_utf8(rest.get(..len)?).ok());
        let shown = match decoded.and_then(|decoded| decoded.chars().next()) {
            None => format!("\\x{:02X}", rest[0]),
            Some('\t') => "    ".to_owned(),
            Some(character) if columns_of(character).is_some() => character.to_string(),
            Some(character) => character.escape_debug().to_string(),
        };
        glyphs.push(Glyph { offset, columns: shown.chars().filter_map(columns_of).sum(), shown });
        range.start += decoded.map_or(1, str::len);
    }
    glyphs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_drawn(text: &[u8], offset: usize, found: Range<usize>, line: &str, marks: &str) {
        assert_eq!(draw_caret(text, offset, found), format!("  | {line}\n  | {marks}"));
    }

    #[test]
    fn the_word_is_underlined_on_its_own_line() {
        assert_drawn(b"a\r\nx els y\r\nb", 8, 5..8, "x els y", "  ~~~^");
        assert_drawn(b"one minus", 4, 4..9, "one minus", "    ^~~~~");
        assert_drawn(b"(1\n", 2, 2..3, "(1", "  ^");
        assert_drawn(b"(1\n", 3, 3..3, "", "^");
    }

    #[test]
    fn tabs_controls_and_wide_characters_keep_the_caret_in_place() {
        assert_drawn(b"\t\x1b\xe9 x", 4, 4..5, r"    \u{1b}\xE9 x", "               ^");
        assert_drawn("é語\u{202e}x".as_bytes(), 8, 8..9, r"é語\u{202e}x", "           ^");
        assert_drawn("✅ नमस्ते x".as_bytes(), 23, 23..24, "✅ नमस्ते x", "        ^");
    }

    #[test]
    fn a_long_line_is_clipped_on_both_sides() {
        let text = format!("{0}!{0}", "é".repeat(1000));
        let line = format!("...{}!{}...", "é".repeat(48), "é".repeat(23));
        assert_drawn(text.as_bytes(), 2000, 2000..2001, &line, &format!("{:>52}", "^"));
    }
}
