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
    println!("cargo::rerun-if-changed=src/runtime");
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
    write_if_changed(
        &out_dir.join("console.rs"),
        &inline_modules(Path::new("src/console/mod.rs"))?,
    )?;
    write_if_changed(&out_dir.join("format.rs"), &inline_modules(Path::new("src/format/mod.rs"))?)?;
    write_if_changed(&out_dir.join("runtime.rs"), &inline_modules(Path::new("src/runtime/mod.rs"))?)
}

/// Otherwise the code of a deleted grammar would stay for people to find.
fn remove_all_but(folder: &Path, names: &[String]) -> io::Result<()> {
    for entry in fs::read_dir(folder).map_err(at(folder))? {
        let file = entry?.path();
        if !names.iter().any(|name| file.file_stem() == Some(name.as_ref())) {
            fs::remove_file(&file).map_err(at(&file))?;
        }
    }
    Ok(())
}

/// The source of a module with each `mod name;` written out, for `bnfkiln export`.
fn inline_modules(file: &Path) -> io::Result<String> {
    let mut inlined = String::new();
    for line in fs::read_to_string(file).map_err(at(file))?.lines() {
        let declaration = line.strip_suffix(';').filter(|line| {
            line.starts_with("mod ")
                || line.starts_with("pub(crate) mod ")
                || line.starts_with("pub mod ")
        });
        let Some((declaration, name)) =
            declaration.and_then(|line| Some((line, line.rsplit(' ').next()?)))
        else {
            inlined.extend([line, "\n"]);
            continue;
        };
        let flat = file.with_file_name(format!("{name}.rs"));
        let module = if flat.exists() { flat } else { file.with_file_name(name).join("mod.rs") };
        inlined.extend([declaration, " {\n", &inline_modules(&module)?, "}\n"]);
    }
    Ok(inlined)
}
