//! Runs Cargo as a user would, for the tests in which Cargo's part is what is tested.

use crate::support::{run, scratch, Binaries, Ran, ROOT};
use std::fs::File;
use std::path::Path;
use std::process::Command;

/// Any setting that the tests' own build lacks. It gives this package's files other names, so that
/// the two builds can share their dependencies and nothing else.
const OWN_FILES: &str = "profile.dev.package.bnfkiln.codegen-units=255";

/// The nested builds share one target folder, so one test at a time has this.
pub struct Cargo {
    _lock: File,
}

impl Cargo {
    pub fn wait_for_turn() -> Cargo {
        let lock = File::create(scratch().join("cargo.lock")).unwrap();
        lock.lock().unwrap();
        Cargo { _lock: lock }
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.args(["--offline", "--config", OWN_FILES]).args(arguments.split(' '));
        command.current_dir(ROOT).env_remove("BNFKILN_GRAMMARS").env("CARGO_TERM_COLOR", "never");
        command.env("CARGO_TARGET_DIR", scratch().join("target"));
        // As in this package's profile, so that a crate which uses it shares them too.
        command.env("CARGO_PROFILE_DEV_DEBUG", "false");
        // Each test builds again after an edit.
        command.env("CARGO_INCREMENTAL", "1");
        // Before Rust 1.91 this has no effect, and the dependencies are built again.
        command.env("CARGO_BUILD_BUILD_DIR", scratch().parent().unwrap());
        command
    }

    /// Runs `cargo build OPTIONS` with the folder `grammars` as `BNFKILN_GRAMMARS`.
    pub fn build(&self, options: &[&str], grammars: &Path) -> Ran {
        run(self.command("build --locked").args(options).env("BNFKILN_GRAMMARS", grammars), "")
    }

    /// Those of the last build.
    pub fn binaries(&self) -> Binaries {
        Binaries::in_folder(&scratch().join("target/debug"))
    }
}
