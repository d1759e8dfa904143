//! The build-script interface: finds grammar files, writes results and talks to Cargo.

use super::stages::Compiled;
use crate::compiler::syntax::diagnostic::{printable, Severity};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Compiles grammars with the default [`Config`].
///
/// # Errors
///
/// As [`Config::compile`].
pub fn compile(paths: &[impl AsRef<Path>]) -> io::Result<()> {
    Config::new().compile(paths)
}

/// Options for compiling grammars in a build script.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let (grammar, out) = (folder.path().join("greeting.bnf"), folder.path().join("out"));
/// std::fs::write(&grammar, "<greeting> ::= hello | good morning")?;
///
/// bnfkiln::compiler::Config::new().out_dir(&out).diagrams(true).compile(&[grammar])?;
///
/// assert!(out.join("greeting.rs").exists() && out.join("greeting.html").exists());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Config {
    out_dir: Option<PathBuf>,
    diagrams: bool,
}

impl Config {
    /// Writes Rust, and nothing else, to Cargo's `OUT_DIR`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes to `path` instead of `OUT_DIR`, creating it if need be.
    pub fn out_dir(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.out_dir = Some(path.into());
        self
    }

    /// Also writes each grammar's railroad diagrams, as `NAME.html`.
    pub fn diagrams(&mut self, enabled: bool) -> &mut Self {
        self.diagrams = enabled;
        self
    }

    /// Compiles each `NAME.bnf` in `paths` to `NAME.rs`, which includes the files of
    /// the folder `NAME.tables` beside it. A path may be a file or a
    /// folder of them, and a grammar replaces one of the same name from an earlier
    /// path. Cargo is told to run the build script again when any of them changes,
    /// or a file that one includes. A file that is named may also be a `.abnf`, `.gbnf` or `.g4` one.
    ///
    /// Faults in a grammar are reported to Cargo, which then fails the build. They
    /// are not an `Err`, since a build script that fails gets its whole output dumped.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or written, or there is no folder to write to.
    pub fn compile(&self, paths: &[impl AsRef<Path>]) -> io::Result<()> {
        let out_dir = self.out_dir.clone().map_or_else(cargo_out_dir, Ok)?;
        fs::create_dir_all(&out_dir).map_err(at(&out_dir))?;
        for (name, path) in watched_grammars(paths)? {
            let compiled = Compiled::new(&path, &fs::read(&path).map_err(at(&path))?);
            deliver(&compiled, &name, &out_dir, self.diagrams)?;
        }
        Ok(())
    }
}

/// The grammars in `paths` by name. Cargo is told to watch those paths.
pub fn watched_grammars(paths: &[impl AsRef<Path>]) -> io::Result<BTreeMap<String, PathBuf>> {
    let mut files = BTreeMap::new();
    for path in paths {
        watch(path.as_ref());
        files.append(&mut grammar_files(path.as_ref())?);
    }
    Ok(files)
}

/// Writes a grammar's files, and tells Cargo of its includes and its faults.
pub fn deliver(
    compiled: &Compiled,
    name: &str,
    out_dir: &Path,
    has_diagram: bool,
) -> io::Result<()> {
    // Another thread's lines must not come between these.
    let turn = io::stdout().lock();
    for included in &compiled.included {
        watch(included);
    }
    for (severity, text) in &compiled.diagnostics {
        report(*severity, text);
    }
    drop(turn);
    if let Some(rust) = compiled.rust() {
        write_if_changed(&out_dir.join(format!("{name}.rs")), &rust.main)?;
        for (file, text) in &rust.tables {
            write_if_changed(&out_dir.join(file), text)?;
        }
    }
    let page = has_diagram.then(|| compiled.diagram()).flatten();
    page.map_or(Ok(()), |page| write_if_changed(&out_dir.join(format!("{name}.html")), &page))
}

/// Cargo remembers only what the last run has said.
pub fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", one_line(path));
}

pub fn cargo_out_dir() -> io::Result<PathBuf> {
    let missing =
        || io::Error::other("OUT_DIR is not set; outside a build script, call `Config::out_dir`");
    env::var_os("OUT_DIR").map(PathBuf::from).ok_or_else(missing)
}

/// Cargo keeps only the first line of a value, so each line is a value of its own.
pub fn report(severity: Severity, text: &str) {
    let key = match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    for line in text.lines() {
        println!("cargo::{key}={line}");
    }
}

fn one_line(path: &Path) -> String {
    printable(&path.display().to_string()).replace('\n', " ")
}

/// Adds the path to an error's message.
pub fn at(path: &Path) -> impl Fn(io::Error) -> io::Error + '_ {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", one_line(path)))
}

/// `path` itself or the grammars in it, by name. Hidden files, such as the ones that
/// editors and macOS leave, are passed over.
fn grammar_files(path: &Path) -> io::Result<BTreeMap<String, PathBuf>> {
    let name = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if !fs::metadata(path).map_err(at(path))?.is_dir() {
        return Ok(BTreeMap::from([(name(path), path.to_owned())]));
    }
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(path).map_err(at(path))? {
        let file = entry.map_err(at(path))?.path();
        let is_grammar =
            file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bnf"));
        if is_grammar && !name(&file).starts_with('.') && !file.is_dir() {
            if let Some(twin) = files.insert(name(&file), file.clone()) {
                return Err(at(&file)(io::Error::other(format!(
                    "{} has the same name",
                    one_line(&twin)
                ))));
            }
        }
    }
    Ok(files)
}

/// An untouched file spares rustc its work.
pub fn write_if_changed(path: &Path, text: &str) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, text))
        .map_err(at(path))
}
