//! Builds a grammar's program, and runs it.

use super::cache::{key, Cache};
use super::notice::Notice;
use super::rustc::Rustc;
use crate::cli::jobs::{Job, Wire};
use crate::cli::sources::{SOURCES, SOURCES_FINGERPRINT};
use bnfkiln::console::Failure;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

const LIBRARY: &str = "libbnfkiln.rlib";

pub struct Program(PathBuf);

/// The key of what every program shares: the library and the jobs.
pub fn library_key(rustc: &Rustc) -> String {
    key("library", (SOURCES_FINGERPRINT, &rustc.version))
}

pub fn set_up_library(cache: &Cache, rustc: &Rustc) -> Result<(), Failure> {
    let fill = |folder: &Path| {
        write_sources(folder).map_err(|error| cache.failure(error))?;
        let build = || {
            rustc.build(
                &folder.join("src/lib.rs"),
                &["--crate-name=bnfkiln", "--crate-type=rlib"],
                &folder.join(LIBRARY),
            )
        };
        Notice::during("setting up, once for this release and this rustc", build)?;
        fs::remove_dir_all(folder.join("src")).map_err(|error| cache.failure(error))
    };
    let key = library_key(rustc);
    cache.find(&key).map_or_else(|| cache.make(&key, fill), Ok).map(drop)
}

fn write_sources(folder: &Path) -> io::Result<()> {
    for &(path, text) in SOURCES {
        let jobs = if path == "src/lib.rs" {
            "#[path = \"cli/jobs/mod.rs\"]\npub mod jobs;\n"
        } else {
            ""
        };
        let path = folder.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text.to_owned() + jobs)?;
    }
    Ok(())
}

impl Program {
    pub fn in_entry(entry: &Path) -> Program {
        Program(entry.join("grammar").with_extension(std::env::consts::EXE_EXTENSION))
    }

    /// `code` is the path of the generated Rust from the cache's folder.
    pub fn build(code: &str, entry: &Path, cache: &Cache, rustc: &Rustc) -> Result<(), Failure> {
        let main = format!(
            "mod grammar {{\n    include!({:?});\n}}\n\nfn main() {{\n    bnfkiln::jobs::serve(&grammar::GRAMMAR)\n}}\n",
            format!("../{code}")
        );
        fs::write(entry.join("main.rs"), main).map_err(|error| cache.failure(error))?;
        let library = format!("--extern=bnfkiln={}/{LIBRARY}", library_key(rustc));
        rustc.build(
            &entry.join("main.rs"),
            &[&library, "-Cstrip=symbols"],
            &Program::in_entry(entry).0,
        )
    }

    /// Lets it do `job` in place of this process, and returns only if it cannot.
    pub fn take_over(&self, job: &Job) -> Result<(), Failure> {
        let mut command = Command::new(&self.0);
        command.args(job.to_words());
        #[cfg(unix)]
        let error = std::os::unix::process::CommandExt::exec(&mut command);
        #[cfg(not(unix))]
        let error = match command.status() {
            Ok(status) => std::process::exit(status.code().unwrap_or(2)),
            Err(error) => error,
        };
        Err(self.failure(error))
    }

    /// What it prints for `job`.
    pub fn ask<T: Wire>(&self, job: &Job) -> Result<T, Failure> {
        let ran = Command::new(&self.0)
            .args(job.to_words())
            .stdin(Stdio::null())
            .output()
            .map_err(|error| self.failure(error))?;
        let complaint = String::from_utf8_lossy(&ran.stderr);
        T::take(&mut String::from_utf8_lossy(&ran.stdout).lines().map(OsString::from))
            .ok_or_else(|| Failure::new(complaint.trim_start_matches("bnfkiln: ").trim_end()))
    }

    fn failure(&self, error: io::Error) -> Failure {
        let advice = "delete its folder, or set BNFKILN_CACHE to one where programs can run";
        Failure::new(format!("cannot run {}: {error}; {advice}", self.0.display()))
    }
}
