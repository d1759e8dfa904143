//! Builds what the programs of all grammar files share, from sources that the command embeds.
//!
//! That is the library, and on top of it a crate for each family of jobs. Each is an entry of the
//! cache, so a set-up that is killed keeps what it had finished. Most of the time is LLVM's, and a
//! family is built only when a command first needs it.

use super::cache::{key, Cache};
use super::notice::Notice;
use super::rustc::Rustc;
use crate::cli::jobs::{GeneratingJob, Job, ReadingJob};
use crate::cli::sources::{SOURCES, SOURCES_FINGERPRINT};
use bnfkiln::console::Failure;
use std::path::{Path, PathBuf};
use std::{fs, io};
use syn::spanned::Spanned;
use syn::visit::Visit;

pub const FAMILIES: [&str; 2] = [ReadingJob::FAMILY, GeneratingJob::FAMILY];
const LIBRARY: &str = "bnfkiln";
const JOBS: &str = "src/cli/";
/// What only one family reaches, and all that calls it.
const DEFERRED: [&str; 7] = [
    "src/runtime/matching/explain/",
    "src/runtime/parse/",
    "src/runtime/measure/",
    "src/runtime/suites/",
    "src/runtime/api/",
    "src/console/",
    JOBS,
];

/// A crate that has been built.
pub struct Crate {
    pub name: &'static str,
    folder: PathBuf,
}

impl Crate {
    /// The options with which `rustc` links it.
    pub fn link_options(&self) -> [String; 2] {
        let folder = self.folder.display();
        [format!("--extern={0}={folder}/lib{0}.rlib", self.name), format!("-Ldependency={folder}")]
    }
}

pub struct Setup<'a> {
    pub cache: &'a Cache,
    pub rustc: Rustc,
}

impl Setup<'_> {
    /// What tells this release and this `rustc` from others.
    pub fn version(&self) -> (u64, &str) {
        (SOURCES_FINGERPRINT, &self.rustc.version)
    }

    /// The library and the family `wanted`, built if need be, and any other family that is there.
    pub fn crates(&self, wanted: &'static str) -> Result<(Crate, Vec<Crate>), Failure> {
        let library = self.library()?;
        // rustc links a family only with the very library that it was built on.
        let seal = self.cache.seal_of(&library.folder)?;
        let mut families = Vec::new();
        for name in FAMILIES {
            let key = key("jobs", (self.version(), &seal, name));
            let folder = match self.cache.find(&key) {
                None if name == wanted => Some(self.family(name, &key, &library)?),
                found => found,
            };
            families.extend(folder.map(|folder| Crate { name, folder }));
        }
        Ok((library, families))
    }

    fn library(&self) -> Result<Crate, Failure> {
        let key = key("library", self.version());
        let build = || {
            let sources = SOURCES.iter().filter(|(path, _)| !path.starts_with(JOBS));
            let sources = sources.map(|&(path, text)| (path, deferred(path, text)));
            self.build(LIBRARY, &key, sources, &[])
        };
        let folder = self.cache.find(&key).map_or_else(build, Ok)?;
        Ok(Crate { name: LIBRARY, folder })
    }

    /// Only its `serve` is not deferred, so rustc makes code for just what the family reaches.
    fn family(&self, name: &str, key: &str, library: &Crate) -> Result<PathBuf, Failure> {
        let root = format!(
            "#[path = \"cli/jobs/mod.rs\"]
            mod jobs;
            pub fn serve(grammar: &'static bnfkiln::runtime::prelude::Grammar) {{
                jobs::{name}::serve(grammar)
            }}"
        );
        let sources = SOURCES.iter().filter(|(path, _)| path.starts_with(JOBS));
        let sources = sources.map(|&(path, text)| (path, deferred(path, text)));
        self.build(name, key, sources.chain([("src/lib.rs", root)]), &library.link_options())
    }

    fn build<'path>(
        &self,
        name: &str,
        key: &str,
        sources: impl Iterator<Item = (&'path str, String)>,
        links: &[String],
    ) -> Result<PathBuf, Failure> {
        let failure = |error| self.cache.failure(error);
        // With several units, each would have its own copy of what is deferred.
        let own = ["--crate-type=rlib", "-Ccodegen-units=1", &format!("--crate-name={name}")];
        let options = [&own.map(str::to_owned), links].concat();
        self.cache.make(key, |folder| {
            write_files(folder, sources).map_err(failure)?;
            let result = folder.join(format!("lib{name}.rlib"));
            Notice::during("setting up, once for this release and this rustc", || {
                self.rustc.build(&folder.join("src/lib.rs"), &options, &result)
            })?;
            fs::remove_dir_all(folder.join("src")).map_err(failure)
        })
    }
}

/// Writes each text to its path below `folder`.
pub fn write_files(
    folder: &Path,
    files: impl IntoIterator<Item = (impl AsRef<Path>, String)>,
) -> io::Result<()> {
    for (path, text) in files {
        let path = folder.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)?;
    }
    Ok(())
}

/// Marks the functions of a `DEFERRED` file `#[inline]`. rustc then makes their code only in a
/// crate that calls them, as its unstable `hint-mostly-unused` would.
fn deferred(path: &str, source: &str) -> String {
    let mut functions = Functions::default();
    if DEFERRED.iter().any(|folder| path.starts_with(folder)) {
        syn::parse_file(source).iter().for_each(|file| functions.visit_file(file));
    }
    let mut marked = source.to_owned();
    functions.starts.iter().rev().for_each(|&start| marked.insert_str(start, "#[inline] "));
    marked
}

/// The functions that do not say whether to inline them.
#[derive(Default)]
struct Functions {
    starts: Vec<usize>,
}

impl Functions {
    fn add(&mut self, function: &impl Spanned, attributes: &[syn::Attribute]) {
        if !attributes.iter().any(|attribute| attribute.path().is_ident("inline")) {
            self.starts.push(function.span().byte_range().start);
        }
    }
}

impl Visit<'_> for Functions {
    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.add(function, &function.attrs);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        self.add(method, &method.attrs);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deferred_function_is_inline_unless_it_says_otherwise() {
        let marked =
            "#[inline] pub fn f() {} impl S { #[inline(never)] fn g() {} #[inline] fn h() {} }";
        let source = marked.replace("#[inline] ", "");
        assert_eq!(deferred("src/runtime/parse/tape.rs", &source), marked);
        assert_eq!(deferred("src/runtime/tables/words.rs", &source), source);
    }

    #[test]
    fn every_deferred_folder_exists() {
        for folder in DEFERRED {
            assert!(SOURCES.iter().any(|(path, _)| path.starts_with(folder)), "{folder}");
        }
    }
}
