//! Builds the binaries with other grammars, as a user would, and runs programs.

#![allow(dead_code)] // Each test crate uses a part of this.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const BINARIES: [&str; 4] = ["bnfkiln", "incitatus", "phrase-generator", "taunt-bot"];

/// How a program ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn lines(&self) -> Vec<&str> {
        self.stdout.split_terminator('\n').collect()
    }

    /// Its output, which must have come with status 0 and no complaint.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""));
        self.stdout
    }
}

/// Runs `command` to its end with `input` on standard input.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().expect("the program starts");
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // A program may rightly stop before it has read everything.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    Ran {
        status: output.status.code().expect("no signal ends the program"),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        bytes: output.stdout,
    }
}

/// A folder that holds the four binaries.
pub struct Binaries(PathBuf);

impl Binaries {
    /// The ones that Cargo built for this test run.
    pub fn bundled() -> Binaries {
        Binaries(Path::new(env!("CARGO_BIN_EXE_bnfkiln")).parent().unwrap().to_owned())
    }

    /// Runs `cargo build` with `files` in the folder that `BNFKILN_GRAMMARS` names, and
    /// wants no warning. `label` must differ between sets of files.
    #[track_caller]
    pub fn with(label: &str, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Binaries {
        let (built, ran) = Binaries::try_with(label, files);
        assert!(ran.status == 0 && !ran.stderr.contains("warning"), "{}", ran.stderr);
        built
    }

    /// As `with`, but an earlier run's binaries will do if neither `files` nor the bundled ones have changed.
    pub fn kept_with(label: &str, files: &[(String, Vec<u8>)]) -> Binaries {
        let built_at =
            |name| Binaries::bundled().path(name).metadata().unwrap().modified().unwrap();
        let mut hasher = DefaultHasher::new();
        (files, BINARIES.map(built_at)).hash(&mut hasher);
        let (stamp, key) = (scratch().join(label).join("stamp"), hasher.finish().to_string());
        if fs::read_to_string(&stamp).is_ok_and(|kept| kept == key) {
            write_grammars(label, files);
        } else {
            let _ = fs::remove_file(&stamp);
            Binaries::with(label, files);
            fs::write(stamp, key).unwrap();
        }
        Binaries(scratch().join(label))
    }

    pub fn try_with(label: &str, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> (Binaries, Ran) {
        let _turn = cargo_turn();
        let folder = write_grammars(label, files);
        let ran = run(cargo(["build", "--locked"]).env("BNFKILN_GRAMMARS", &folder), "");
        let binaries = Binaries(scratch().join(label));
        for name in BINARIES.iter().filter(|_| ran.status == 0) {
            // Linked, not copied: a file that was just written cannot always be run.
            let built = Binaries(scratch().join("target/debug")).path(name);
            let staged = binaries.path(&format!("{name}-new"));
            let _ = fs::remove_file(&staged);
            fs::hard_link(built, &staged).unwrap();
            fs::rename(staged, binaries.path(name)).unwrap();
        }
        (binaries, ran)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
    }

    pub fn judge(&self, name: &str, input: impl AsRef<[u8]>) -> Ran {
        run(&mut Command::new(self.path(name)), input)
    }

    /// `bnfkiln` with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.path("bnfkiln"));
        command.args(arguments.split_whitespace()).env("BNFKILN_CACHE", cache());
        command
    }

    /// As `command`, with only so much memory beyond the size of the program.
    pub fn in_megabytes(&self, spare: u64, arguments: &str) -> Command {
        let kilobytes = 1000 * spare + self.path("bnfkiln").metadata().unwrap().len() / 1024;
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("ulimit -v {kilobytes} && exec \"$0\" {arguments}")])
            .arg(self.path("bnfkiln"));
        shell
    }

    pub fn cli(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        run(&mut self.command(arguments), input)
    }
}

fn write_grammars(label: &str, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> PathBuf {
    let folder = fresh_folder(&format!("{label}/grammars"));
    for (name, text) in files {
        fs::write(folder.join(name.as_ref()), text).unwrap();
    }
    folder
}

/// For grammar files, in place of the user's own.
pub fn cache() -> PathBuf {
    scratch().join("cache")
}

pub fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

pub fn fresh_folder(name: &str) -> PathBuf {
    let folder = scratch().join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Every nested build shares one target folder, so that dependencies compile once.
/// Hold this from the build until its results have been taken out.
pub fn cargo_turn() -> File {
    let lock = File::create(scratch().join("cargo.lock")).unwrap();
    lock.lock().unwrap();
    lock
}

pub fn cargo(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments).arg("--offline").current_dir(ROOT).env_remove("BNFKILN_GRAMMARS");
    command.env("CARGO_TARGET_DIR", scratch().join("target")).env("CARGO_TERM_COLOR", "never");
    command.env("CARGO_PROFILE_DEV_DEBUG", "false");
    command
}
