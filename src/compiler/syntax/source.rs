//! The text of a grammar's files, whatever editor saved them. They lie one after another in one
//! string, so that a span also says which file it is in.

use super::warning::Warning;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The most bytes in all the files of a grammar.
pub const LARGEST: usize = 16 << 20;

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

/// A name without its angle brackets.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId(pub usize);

impl FileId {
    pub const FIRST: FileId = FileId(0);
}

pub struct SourceFile {
    /// As given, for diagnostics.
    pub path: PathBuf,
    /// From the first file's folder.
    pub below: PathBuf,
    /// With that folder, so that generated code is the same on every machine.
    pub short_path: String,
    pub span: Span,
    pub includer: Option<FileId>,
    /// Whether all of it could be decoded.
    is_whole: bool,
}

#[derive(Default)]
pub struct Source {
    /// The grammar's name: the first file's, without its extension.
    pub name: String,
    pub files: Vec<SourceFile>,
    /// With LF line ends and no byte-order marks.
    pub text: String,
    /// The bytes that the files had.
    pub size: usize,
    /// By `%allow`, and where it says so.
    pub allowed: Vec<(Warning, Span)>,
    line_starts: Vec<usize>,
}

/// Why a file cannot be decoded, and where. The source holds enough to show it.
type Fault = Option<(Span, &'static str)>;

impl Source {
    /// That of the first file.
    pub fn decode(path: &Path, bytes: &[u8]) -> (Source, Fault) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut source = Source { name, ..Source::default() };
        let below = path.file_name().unwrap_or_default().into();
        let fault = source.add(path.to_owned(), below, None, bytes).1;
        (source, fault)
    }

    pub fn add_included(
        &mut self,
        below: PathBuf,
        includer: FileId,
        bytes: &[u8],
    ) -> (FileId, Fault) {
        self.add(self[FileId::FIRST].path.with_file_name(&below), below, Some(includer), bytes)
    }

    pub fn add_built_in(&mut self, title: &str, text: &str) -> FileId {
        let file = self.add(title.into(), title.into(), None, text.as_bytes()).0;
        self.files[file.0].short_path = title.to_owned();
        file
    }

    fn add(
        &mut self,
        path: PathBuf,
        below: PathBuf,
        includer: Option<FileId>,
        bytes: &[u8],
    ) -> (FileId, Fault) {
        let (text, fault) = if bytes.len() > LARGEST {
            (String::new(), Some("the file is larger than the limit of 16 MiB"))
        } else {
            decode_text(bytes)
        };
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        self.text.extend(self.files.first().map(|_| '\n'));
        let start = self.text.len();
        self.line_starts.push(start);
        self.line_starts.extend(text.match_indices('\n').map(|(at, _)| start + at + 1));
        self.text.push_str(&text);
        self.size += bytes.len();
        let fault = fault.map(|message| {
            self.text.push(char::REPLACEMENT_CHARACTER);
            (Span::from(start + text.len()..self.text.len()), message)
        });
        let folder = self
            .files
            .first()
            .map_or(&path, |first| &first.path)
            .parent()
            .and_then(Path::file_name);
        let parts =
            Vec::from_iter(folder.into_iter().chain(&below).map(|part| part.to_string_lossy()));
        let short_path = parts.join("/");
        let span = Span::from(start..self.text.len());
        self.files.push(SourceFile {
            path,
            below,
            short_path,
            span,
            includer,
            is_whole: fault.is_none(),
        });
        (FileId(self.files.len() - 1), fault)
    }

    /// A hash of the files that were read.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (index, file) in self.files.iter().enumerate() {
            if index == FileId::FIRST.0 || file.includer.is_some() {
                (self.slice(file.span), file.is_whole).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// The paths of all its files but the first.
    pub fn included(&self) -> Vec<PathBuf> {
        self.files
            .iter()
            .filter(|file| file.includer.is_some())
            .map(|file| file.path.clone())
            .collect()
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    pub fn file_at(&self, offset: usize) -> FileId {
        FileId(self.files.partition_point(|file| file.span.start <= offset) - 1)
    }

    /// `file`, the file that includes it, and so on.
    pub fn includers(&self, file: FileId) -> impl Iterator<Item = FileId> + '_ {
        std::iter::successors(Some(file), |&file| self[file].includer)
    }

    /// The number in its file, from 1, of the line that holds `offset`.
    pub fn line_number(&self, offset: usize) -> usize {
        1 + self.lines_up_to(offset) - self.lines_up_to(self[self.file_at(offset)].span.start)
    }

    /// As `file:line`.
    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self[self.file_at(offset)].short_path, self.line_number(offset))
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_around(&self, offset: usize) -> Span {
        let number = self.lines_up_to(offset);
        let end = self.line_starts.get(number).map_or(self.text.len(), |next| next - 1);
        Span::from(self.line_starts[number - 1]..end)
    }

    fn lines_up_to(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }
}

impl std::ops::Index<FileId> for Source {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.files[file.0]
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
    fn an_included_file_has_its_own_lines_and_a_short_path_from_the_first_folder() {
        let (mut source, _) = decode(b"a\nb");
        let (file, _) = source.add_included("rfc/uri.abnf".into(), FileId::FIRST, b"c\r\nd");
        assert_eq!(source[file].path, Path::new("project/grammars/rfc/uri.abnf"));
        assert_eq!(
            [2, 3, 4, 6].map(|at| source.place(at) + source.slice(source.line_around(at))),
            [
                "grammars/pets.bnf:2b",
                "grammars/pets.bnf:2b",
                "grammars/rfc/uri.abnf:1c",
                "grammars/rfc/uri.abnf:2d"
            ]
        );
    }
}
