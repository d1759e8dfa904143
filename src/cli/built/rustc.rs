//! Runs `rustc`.

use bnfkiln::console::Failure;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const HOW_TO_GET: &str = "install Rust from https://rustup.rs, or set RUSTC to its path. `bnfkiln check` and the grammars that are compiled in do not need it";
const HOW_TO_UPDATE: &str = "run `rustup update`, or name a newer one in RUSTUP_TOOLCHAIN or RUSTC";
/// Of what a failed `rustc` said, so many lines are passed on.
const MOST_LINES: usize = 20;

/// Code for unwinding and for link-time optimisation would take time and never be used.
const OPTIONS: [&str; 5] =
    ["--edition=2021", "--cap-lints=allow", "-Copt-level=3", "-Cpanic=abort", "-Cembed-bitcode=no"];

pub struct Rustc {
    program: OsString,
    /// The root of the file system. rustup would take a toolchain file from any folder above this.
    folder: PathBuf,
    pub version: String,
}

impl Rustc {
    pub fn find(cache: &Path) -> Result<Rustc, Failure> {
        let program =
            std::env::var_os("RUSTC").filter(|path| !path.is_empty()).unwrap_or("rustc".into());
        // A relative path is from the user's folder.
        let has_folder = Path::new(&program).components().count() > 1;
        let program = if has_folder {
            std::path::absolute(program).map_err(Failure::new)?.into()
        } else {
            program
        };
        let folder = cache.ancestors().last().unwrap_or(cache).to_owned();
        let mut rustc = Rustc { program, folder, version: String::new() };
        rustc.version = rustc.run(["-vV"])?;
        let least = env!("CARGO_PKG_RUST_VERSION");
        match rustc.version.split_whitespace().nth(1) {
            Some(found) if minor(found) < minor(least) => Err(Failure::new(format!(
                "a grammar file needs rustc {least} or later, and this is {found}; {HOW_TO_UPDATE}"
            ))),
            _ => Ok(rustc),
        }
    }

    pub fn build(&self, root: &Path, options: &[String], result: &Path) -> Result<(), Failure> {
        let common = OPTIONS.into_iter().chain(options.iter().map(String::as_str));
        self.run(common.map(OsString::from).chain(["-o".into(), result.into(), root.into()]))
            .map(drop)
    }

    fn run(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<String, Failure> {
        let mut command = Command::new(&self.program);
        let name = self.program.to_string_lossy();
        command
            .args(arguments.into_iter().map(Into::into))
            .current_dir(&self.folder)
            .stdin(Stdio::null());
        let ran = command.output().map_err(|error| match error.kind() {
            ErrorKind::NotFound => Failure::new(format!(
                "a grammar file is built with rustc, and {name:?} was not found; {HOW_TO_GET}"
            )),
            _ => Failure::new(format!("cannot run {name:?}: {error}; {HOW_TO_GET}")),
        })?;
        if !ran.status.success() {
            let said = String::from_utf8_lossy(&ran.stderr);
            let said = Vec::from_iter(said.lines().take(MOST_LINES)).join("\n");
            return Err(Failure::new(format!("{name} failed ({}):\n{said}", ran.status)));
        }
        Ok(String::from_utf8_lossy(&ran.stdout).into_owned())
    }
}

fn minor(version: &str) -> Option<u32> {
    version.split('.').nth(1)?.parse().ok()
}
