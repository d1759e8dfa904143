//! This crate's own build script: the grammars, and the files that tie them into
//! the library and the `bnfkiln` command.

use super::config::{at, cargo_out_dir, report, write_if_changed, Config};
use crate::compiler::emit;
use crate::compiler::syntax::diagnostic::Severity;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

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
    let names = Config::new().out_dir(&compiled).diagrams(true).compile_all(&folders)?;
    remove_all_but(&compiled, &names)?;
    let (modules, catalogue) = emit::index(&names);
    write_if_changed(&out_dir.join("modules.rs"), &modules)?;
    write_if_changed(&out_dir.join("catalogue.rs"), &catalogue)?;
    let mut exportable = Vec::new();
    for folder in ["src/format", "src/runtime", "src/console"] {
        println!("cargo::rerun-if-changed={folder}");
        add_item_files(Path::new(folder), &mut exportable)?;
    }
    write_if_changed(&out_dir.join("library.rs"), &emit::library_index(&exportable))
}

/// Otherwise the code of a deleted grammar would stay for people to find.
fn remove_all_but(folder: &Path, names: &[String]) -> io::Result<()> {
    for entry in fs::read_dir(folder).map_err(at(folder))? {
        let file = entry?.path();
        if !names.iter().any(|name| file.file_stem() == Some(name.as_ref())) {
            let remove = if file.is_dir() { fs::remove_dir_all } else { fs::remove_file };
            remove(&file).map_err(at(&file))?;
        }
    }
    Ok(())
}

/// The files below `folder` that `bnfkiln export` copies from. A `mod.rs` holds no items.
fn add_item_files(folder: &Path, files: &mut Vec<String>) -> io::Result<()> {
    let entries = fs::read_dir(folder).map_err(at(folder))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            add_item_files(&path, files)?;
        } else if path.extension() == Some("rs".as_ref()) && !path.ends_with("mod.rs") {
            files.push(path.display().to_string().replace('\\', "/"));
        }
    }
    Ok(())
}
