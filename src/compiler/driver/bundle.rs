//! This crate's own build script: the grammars, and the files that tie them into
//! the library and the `bnfkiln` command.

use super::config::{
    at, cargo_out_dir, deliver, report, watch, watched_grammars, write_if_changed,
};
use super::stages::{with_includes, Compiled};
use crate::compiler::emit::{self, Listed};
use crate::compiler::syntax::diagnostic::Severity;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, io, thread};

/// Each large grammar takes some hundred MB.
const MOST_AT_ONCE: usize = 4;
/// As much as a main thread has.
const STACK: usize = 8 << 20;

/// Compiles `grammars/` and the folder that `BNFKILN_GRAMMARS` names.
pub fn bundle() {
    if let Err(error) = try_bundle() {
        report(Severity::Error, &error.to_string());
    }
}

fn try_bundle() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=BNFKILN_GRAMMARS");
    let mut folders = vec![PathBuf::from("grammars")];
    if let Some(folder) =
        env::var_os("BNFKILN_GRAMMARS").filter(|folder| !folder.is_empty()).map(PathBuf::from)
    {
        if !folder.exists() {
            let hint = if folder.is_relative() {
                "; give an absolute path, as a relative one starts at bnfkiln's own folder"
            } else {
                ""
            };
            return Err(io::Error::other(format!(
                "BNFKILN_GRAMMARS: {} does not exist{hint}",
                folder.display()
            )));
        }
        folders.push(folder);
    }
    let out_dir = cargo_out_dir()?;
    let compiled = out_dir.join("grammars");
    fs::create_dir_all(&compiled).map_err(at(&compiled))?;
    let grammars = compile_all(watched_grammars(&folders)?, &compiled)?;
    remove_all_but(&compiled, &grammars)?;
    let (modules, catalogue) = emit::index(&grammars);
    write_if_changed(&out_dir.join("modules.rs"), &modules)?;
    write_if_changed(&out_dir.join("catalogue.rs"), &catalogue)?;
    let (sources, of_sources) =
        sources_in(&["src/format", "src/runtime", "src/console", "src/lib.rs", "src/cli/jobs"])?;
    let (_, of_compiler) = sources_in(&["src/format", "src/compiler"])?;
    write_if_changed(
        &out_dir.join("sources.rs"),
        &emit::sources_index(&sources, of_sources, of_compiler),
    )
}

/// Several at a time, since nothing else of the build can go on meanwhile.
fn compile_all(files: BTreeMap<String, PathBuf>, out_dir: &Path) -> io::Result<Vec<Listed>> {
    let due = Mutex::new(files.into_iter());
    let next = || due.lock().ok()?.next();
    let work = || {
        std::iter::from_fn(next)
            .map(|(name, path)| compile_if_changed(name, &path, out_dir))
            .collect::<io::Result<Vec<_>>>()
    };
    let jobs =
        env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(1).min(MOST_AT_ONCE);
    thread::scope(|scope| {
        let helpers =
            (1..jobs).map(|_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work));
        let helpers = helpers.collect::<io::Result<Vec<_>>>()?;
        let mut grammars = work()?;
        for helper in helpers {
            grammars
                .extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        grammars.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(grammars)
    })
}

/// An edit of one grammar does not cost the time of them all.
fn compile_if_changed(name: String, path: &Path, out_dir: &Path) -> io::Result<Listed> {
    let bytes = fs::read(path).map_err(at(path))?;
    let source = std::path::absolute(path)?.to_string_lossy().into_owned();
    let compiler = env::current_exe().and_then(fs::metadata)?.modified()?;
    let stamp_for = |fingerprint: u64| format!("{source:?} {fingerprint} {compiler:?}");
    let stamp = out_dir.join(format!("{name}.stamp"));
    let files = with_includes(path, &bytes);
    files.included().iter().for_each(|included| watch(included));
    let mut fingerprint = files.fingerprint();
    if fs::read_to_string(&stamp).ok() != Some(stamp_for(fingerprint)) {
        write_if_changed(&stamp, "")?;
        let compiled = Compiled::new(path, &bytes);
        deliver(&compiled, &name, out_dir, true)?;
        fingerprint = compiled.fingerprint;
        // Cargo shows only what the last run has said.
        if compiled.diagnostics.is_empty() {
            write_if_changed(&stamp, &stamp_for(fingerprint))?;
        }
    }
    Ok(Listed { name, source, fingerprint })
}

/// Otherwise the code of a deleted grammar would stay for people to find.
fn remove_all_but(folder: &Path, grammars: &[Listed]) -> io::Result<()> {
    for entry in fs::read_dir(folder).map_err(at(folder))? {
        let file = entry?.path();
        if !grammars.iter().any(|grammar| file.file_stem() == Some(grammar.name.as_ref())) {
            let remove = if file.is_dir() { fs::remove_dir_all } else { fs::remove_file };
            remove(&file).map_err(at(&file))?;
        }
    }
    Ok(())
}

/// The source files at or below `paths`, and a hash of them that tells one release from another.
fn sources_in(paths: &[&str]) -> io::Result<(Vec<String>, u64)> {
    let mut files = Vec::new();
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for path in paths {
        println!("cargo::rerun-if-changed={path}");
        add_sources(Path::new(path), &mut files)?;
    }
    for file in &files {
        fs::read(file).map_err(at(Path::new(file)))?.hash(&mut hasher);
    }
    Ok((files, hasher.finish()))
}

fn add_sources(path: &Path, files: &mut Vec<String>) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path).map_err(at(path))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| add_sources(path, files));
    }
    let is_source = path
        .extension()
        .is_some_and(|end| ["rs", "pest", "abnf"].iter().any(|known| end == *known));
    files.extend(is_source.then(|| path.display().to_string().replace('\\', "/")));
    Ok(())
}
