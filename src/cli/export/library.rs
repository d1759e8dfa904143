//! The library's sources, parsed.

use crate::cli::sources::SOURCES;

/// These need a newer Rust or another crate. An export reaches them only through optional parts.
const NEVER_COPIED: [&str; 5] =
    ["lib.rs", "runtime/measure/", "runtime/count/", "runtime/suites/", "runtime/api/steering/"];

pub struct Module {
    /// Its file, from `src`.
    pub file: &'static str,
    pub source: &'static str,
    pub syntax: syn::File,
}

impl Module {
    pub fn parse(file: &'static str, source: &'static str) -> syn::Result<Module> {
        Ok(Module { file, source, syntax: syn::parse_file(source)? })
    }

    /// The names that lead to it from the root of the crate.
    pub fn path(&self) -> Vec<String> {
        let names = self.file.trim_end_matches(".rs").split('/');
        names.filter(|&name| name != "mod" && name != "lib").map(str::to_owned).collect()
    }

    pub fn is_copied(&self) -> bool {
        !NEVER_COPIED.iter().any(|start| self.file.starts_with(start))
    }
}

pub fn modules() -> syn::Result<Vec<Module>> {
    let files = SOURCES.iter().map(|&(path, source)| (path.trim_start_matches("src/"), source));
    files
        .filter(|(file, _)| !file.starts_with("cli/"))
        .map(|(file, source)| Module::parse(file, source))
        .collect()
}
