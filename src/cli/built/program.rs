//! Builds a grammar's program, and runs it.

use super::setup::{Crate, Setup};
use crate::cli::jobs::{Job, Wire};
use bnfkiln::console::Failure;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

pub struct Program(PathBuf);

impl Program {
    pub fn in_entry(entry: &Path) -> Program {
        Program(entry.join("grammar").with_extension(std::env::consts::EXE_EXTENSION))
    }

    /// `code` is the path of the generated Rust from the cache's folder.
    pub fn build(
        code: &str,
        library: &Crate,
        families: &[Crate],
        entry: &Path,
        setup: &Setup<'_>,
    ) -> Result<(), Failure> {
        let serving =
            families.iter().map(|jobs| format!("    {}::serve(&grammar::GRAMMAR);\n", jobs.name));
        let main = format!(
            "mod grammar {{\n    include!({:?});\n}}\n\nfn main() {{\n{}    std::process::exit(2)\n}}\n",
            format!("../{code}"),
            String::from_iter(serving),
        );
        fs::write(entry.join("main.rs"), main).map_err(|error| setup.cache.failure(error))?;
        let links = families.iter().chain([library]).flat_map(Crate::link_options);
        let options = Vec::from_iter(links.chain(["-Cstrip=symbols".to_owned()]));
        setup.rustc.build(&entry.join("main.rs"), &options, &Program::in_entry(entry).0)
    }

    /// Lets it do `job` in place of this process, and returns only if it cannot.
    pub fn take_over(&self, job: &impl Job) -> Result<(), Failure> {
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
    pub fn ask<T: Wire>(&self, job: &impl Job) -> Result<T, Failure> {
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
