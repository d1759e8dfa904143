//! `%include`: lexes a file and those that it includes into one list of rules.

use super::bnf::{lex, Heads, Include, LexOptions, Lexed, Part};
use super::diagnostic::{Diagnostic, Parsed};
use super::modes::Modes;
use super::replace;
use super::source::{FileId, Source, LARGEST};
use super::tree::DEEPEST;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Adds to `source` the files that its first file includes.
pub fn include_all(source: &mut Source) {
    if ["%include", "import", "tokenVocab"].iter().any(|word| source.text.contains(word)) {
        lex_all(source);
    }
}

/// What `[` opens depends on the names that all the files define, so a first pass collects them.
pub fn lex_all(source: &mut Source) -> Lexed {
    let first = source.files[0].path.clone();
    let mut reader = Reader {
        real_paths: vec![fs::canonicalize(&first).unwrap_or_default()],
        source,
        included: HashMap::new(),
    };
    let lexed = reader.lex_from_first(&Heads::default());
    let may_differ = reader.source.files.len() > 1 || reader.source.text.contains(['[', '#']);
    if may_differ && lexed.raw_rules().next().is_some() {
        reader.lex_from_first(&lexed.heads)
    } else {
        lexed
    }
}

struct Reader<'a> {
    source: &'a mut Source,
    /// Each file's, with no links in it.
    real_paths: Vec<PathBuf>,
    /// By where the directive is. A file that another directive has included is `None`.
    included: HashMap<usize, Parsed<Option<FileId>>>,
}

impl Reader<'_> {
    fn lex_from_first(&mut self, known: &Heads) -> Lexed {
        let mut lexed = self.lex_file(FileId::FIRST, Modes::default(), known);
        lexed.heads = Heads::of(&lexed.entries);
        lexed
    }

    fn lex_file(&mut self, file: FileId, modes: Modes, known: &Heads) -> Lexed {
        let modes = modes.entering(&self.source[file].path);
        let (parts, mut lexed) = lex(self.source, file, LexOptions { modes, known, instead: None });
        for part in parts {
            match part {
                Part::Rule(entry) => lexed.entries.push(entry),
                Part::Include(include) => match self.file_for(&include, file) {
                    Ok(Some(inner)) => {
                        append(&mut lexed, self.lex_file(inner, include.modes, known))
                    }
                    Ok(None) => {}
                    Err(error) => {
                        lexed.diagnostics.push(error);
                        lexed.is_whole = false;
                    }
                },
            }
        }
        if lexed.is_whole {
            replace::apply(&mut lexed, file, self.source);
        }
        lexed
    }

    fn file_for(&mut self, include: &Include, includer: FileId) -> Parsed<Option<FileId>> {
        if let Some(known) = self.included.get(&include.span.start) {
            return known.clone();
        }
        let file = self.load(include, includer);
        self.included.insert(include.span.start, file.clone());
        file
    }

    fn load(&mut self, include: &Include, includer: FileId) -> Parsed<Option<FileId>> {
        let fault = |message: String| Diagnostic::error(include.span, message);
        let outside = || {
            fault("this path leaves the folder of the grammar".to_owned())
                .help("a path is relative to the file that has it, and stays at or below the first file's folder")
        };
        let below =
            beside(&self.source[includer].below, Path::new(&include.path)).ok_or_else(outside)?;
        let folder = self.source[FileId::FIRST].path.parent().unwrap_or(Path::new(""));
        let path = folder.join(&below);
        let unreadable =
            |error: io::Error| fault(format!("cannot read {}: {error}", path.display()));
        let real = fs::canonicalize(&path).map_err(unreadable)?;
        if !real.starts_with(fs::canonicalize(folder.join(".")).map_err(unreadable)?) {
            return Err(outside().help("it does so through a link"));
        }
        let chain = Vec::from_iter(self.source.includers(includer));
        let again = chain.iter().position(|file| self.real_paths[file.0] == real);
        // ANTLR's grammars may import each other.
        if let Some(again) = again.filter(|_| include.modes.is_caseless.is_none()) {
            let names =
                chain[..=again].iter().rev().map(|&file| &self.source[file].below).chain([&below]);
            let cycle = Vec::from_iter(names.map(|name| name.display().to_string())).join(" → ");
            return Err(
                fault("this file includes itself".to_owned()).help(format!("the cycle is {cycle}"))
            );
        } else if chain.len() > DEEPEST {
            return Err(fault(format!("includes nest deeper than the limit of {DEEPEST}")));
        } else if self.real_paths.contains(&real) {
            return Ok(None);
        }
        let room = LARGEST.saturating_sub(self.source.size);
        let bytes = read_start(&real, room + 1).map_err(unreadable)?;
        if bytes.len() > room {
            return Err(fault(
                "with this file the grammar is larger than the limit of 16 MiB".to_owned(),
            ));
        }
        self.real_paths.push(real);
        match self.source.add_included(below, includer, &bytes) {
            (file, None) => Ok(Some(file)),
            (_, Some((span, cause))) => Err(Diagnostic::error(span, cause)),
        }
    }
}

/// An included file's `%start` counts only if the grammar begins with that file.
fn append(outer: &mut Lexed, mut inner: Lexed) {
    inner.settings.start.take_if(|_| !outer.entries.is_empty());
    outer.settings.add_included(inner.settings);
    outer.entries.extend(inner.entries);
    outer.diagnostics.extend(inner.diagnostics);
    outer.is_whole &= inner.is_whole;
}

/// `relative` from the folder of `file`, unless that leads above where the path of `file` starts.
fn beside(file: &Path, relative: &Path) -> Option<PathBuf> {
    let mut path = file.parent()?.to_owned();
    for component in relative.components() {
        match component {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}

fn read_start(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_go_up_only_as_far_as_the_first_folder() {
        let from = |file: &str, relative: &str| beside(Path::new(file), Path::new(relative));
        assert_eq!(from("a/b.bnf", "./c/../d.abnf"), Some("a/d.abnf".into()));
        assert_eq!(from("a/b.bnf", "../d.abnf"), Some("d.abnf".into()));
        for outside in ["../../d.abnf", "/d.abnf", "../../a/d.abnf"] {
            assert_eq!(from("a/b.bnf", outside), None, "{outside}");
        }
    }
}
