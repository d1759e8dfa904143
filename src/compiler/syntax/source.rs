//! A grammar file's text, whatever editor saved it.

use std::ops::Range;
use std::path::Path;

/// The largest grammar file, in bytes.
const LARGEST: usize = 16 << 20;

/// A range of bytes in [`Source::text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span { start: range.start, end: range.end }
    }
}

pub struct Source {
    /// The grammar's name: the file's, without its extension.
    pub name: String,
    /// The path as given, for diagnostics.
    pub path: String,
    /// The file and its folder, so that generated code is the same on every machine.
    pub short_path: String,
    /// With LF line ends and no byte-order mark.
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// Decodes `bytes`. If that fails it gives the place and the cause, and the source
    /// holds enough to show them.
    pub fn decode(path: &Path, bytes: &[u8]) -> (Source, Option<(Span, &'static str)>) {
        let (text, fault) = if bytes.len() > LARGEST {
            (String::new(), Some("the file is larger than the limit of 16 MiB"))
        } else {
            decode_text(bytes)
        };
        let mut text =
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let fault = fault.map(|message| {
            let start = text.len();
            text.push(char::REPLACEMENT_CHARACTER);
            (Span::from(start..text.len()), message)
        });
        let lossy = |part: &std::ffi::OsStr| part.to_string_lossy().into_owned();
        let folder = path.parent().and_then(Path::file_name);
        let parts: Vec<String> = folder.into_iter().chain(path.file_name()).map(lossy).collect();
        let source = Source {
            name: path.file_stem().map(lossy).unwrap_or_default(),
            path: path.display().to_string(),
            short_path: parts.join("/"),
            line_starts: std::iter::once(0)
                .chain(text.match_indices('\n').map(|(at, _)| at + 1))
                .collect(),
            text,
        };
        (source, fault)
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// The number, from 1, of the line that holds `offset`.
    pub fn line_number(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_around(&self, offset: usize) -> Span {
        let number = self.line_number(offset);
        let end = self.line_starts.get(number).map_or(self.text.len(), |next| next - 1);
        Span::from(self.line_starts[number - 1]..end)
    }
}

/// The text up to the first fault, and that fault.
fn decode_text(bytes: &[u8]) -> (String, Option<&'static str>) {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return (String::new(), Some("the file is UTF-32; save it as UTF-8"));
        }
        [0xff, 0xfe, ..] | [1..=127, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=127, ..] => u16::from_be_bytes,
        _ => {
            let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let fault =
                "the file is not UTF-8 (it may be Latin-1 or Windows-1252); save it as UTF-8";
            return (valid.to_owned(), (valid.len() < bytes.len()).then_some(fault));
        }
    };
    let (pairs, odd_byte) = bytes.as_chunks();
    let text: String =
        char::decode_utf16(pairs.iter().copied().map(unit)).map_while(Result::ok).collect();
    let whole = odd_byte.is_empty() && text.encode_utf16().count() == pairs.len();
    (text, (!whole).then_some("the file starts as UTF-16 but is damaged here; save it as UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> (Source, Option<(Span, &'static str)>) {
        Source::decode(Path::new("project/grammars/pets.bnf"), bytes)
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        for text in ["a\né\n🦀", "a\r\né\r🦀", "\u{feff}a\ré\r\n🦀"] {
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes().to_vec(), little, big] {
                let (source, fault) = decode(&bytes);
                assert_eq!((source.text.as_str(), fault), ("a\né\n🦀", None), "{bytes:x?}");
            }
        }
    }

    #[test]
    fn a_fault_is_placed_after_the_text_that_could_be_read() {
        let cases: [(&[u8], &str, &str); 4] = [
            (b"a\r\ncaf\xe9 b", "a\ncaf", "not UTF-8"),
            (b"a\0b\0c", "ab", "UTF-16"),
            (b"a\0\x00\xd8b\0", "a", "UTF-16"),
            (b"\xff\xfe\0\0a\0\0\0", "", "UTF-32"),
        ];
        for (bytes, before, cause) in cases {
            let (source, fault) = decode(bytes);
            let (span, message) = fault.unwrap();
            assert_eq!((&source.text[..span.start], source.slice(span)), (before, "\u{fffd}"));
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_line_end_belongs_to_the_line_before_it() {
        let (source, _) = decode(b"ab\n\ncd");
        let line = |at| (source.line_number(at), source.slice(source.line_around(at)));
        assert_eq!(
            [0, 2, 3, 4, 6].map(line),
            [(1, "ab"), (1, "ab"), (2, ""), (3, "cd"), (3, "cd")]
        );
    }

    #[test]
    fn the_short_path_keeps_one_folder() {
        let (source, _) = decode(b"");
        assert_eq!([source.name, source.short_path], ["pets", "grammars/pets.bnf"]);
    }
}
