//! Runs the binaries, with other grammars as files.

#![allow(dead_code)] // Each test crate uses a part of this.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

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
    let mut stdin = child.stdin.take().unwrap();
    let input = input.as_ref();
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

/// The four binaries, and the grammar files that commands may name as if they were compiled in.
pub struct Binaries {
    folder: PathBuf,
    grammars: Vec<PathBuf>,
}

impl Binaries {
    pub fn in_folder(folder: &Path) -> Binaries {
        Binaries { folder: folder.to_owned(), grammars: Vec::new() }
    }

    /// The ones that Cargo built for this test run.
    pub fn bundled() -> Binaries {
        Binaries::in_folder(Path::new(env!("CARGO_BIN_EXE_bnfkiln")).parent().unwrap())
    }

    /// Those, with `files` in a folder. Each is built when a command first names it, and stays in
    /// the cache for later runs of the tests. `label` must differ between sets of files.
    pub fn with(label: &str, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Binaries {
        let folder = scratch().join(label).join("grammars");
        fs::create_dir_all(&folder).unwrap();
        let mut grammars = Vec::new();
        for (name, text) in files {
            let path = folder.join(name.as_ref());
            if fs::read(&path).ok().as_deref() != Some(text.as_ref()) {
                fs::write(&path, text).unwrap();
            }
            let is_grammar = [".bnf", ".g4"].iter().any(|end| name.as_ref().ends_with(end));
            grammars.extend(is_grammar.then_some(path));
        }
        Binaries { grammars, ..Binaries::bundled() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
    }

    pub fn judge(&self, name: &str, input: impl AsRef<[u8]>) -> Ran {
        run(&mut Command::new(self.path(name)), input)
    }

    /// `bnfkiln` with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.path("bnfkiln"));
        for (index, word) in arguments.split_whitespace().enumerate() {
            let is_named = |path: &&PathBuf| index == 1 && path.file_stem().unwrap() == word;
            command.arg(self.grammars.iter().find(is_named).map_or(Path::new(word), |path| path));
        }
        command.envs(file_settings());
        command
    }

    /// As `command`, with only so much memory for data.
    pub fn in_megabytes(&self, most: u64, arguments: &str) -> Command {
        // A file must be built before the limit is set.
        self.cli(&format!("list {}", arguments.split(' ').nth(1).unwrap()), "").ok();
        let limited = self.command(arguments);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit -d {} && exec \"$0\" \"$@\"", 1000 * most)]);
        shell.arg(limited.get_program()).args(limited.get_args()).envs(file_settings());
        shell
    }

    pub fn cli(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        run(&mut self.command(arguments), input)
    }
}

/// The environment in which the tests run grammar files.
pub fn file_settings() -> [(&'static str, PathBuf); 2] {
    static DEBUG_RUSTC: LazyLock<PathBuf> = LazyLock::new(build_debug_rustc);
    [("BNFKILN_CACHE", cache()), ("RUSTC", DEBUG_RUSTC.clone())]
}

fn build_debug_rustc() -> PathBuf {
    let ask = |option: &str| run(Command::new("rustc").arg(option), "").ok();
    let real = Path::new(ask("--print=sysroot").trim_end()).join("bin/rustc");
    let version = ask("-vV");
    let source = include_str!("debug_rustc.rs");
    let mut hasher = DefaultHasher::new();
    (&real, &version, source).hash(&mut hasher);
    let program = scratch()
        .join(format!("rustc-{:x}", hasher.finish()))
        .with_extension(std::env::consts::EXE_EXTENSION);
    if !program.exists() {
        // Another process may be building it too.
        let unfinished = fresh_folder(&format!("rustc-for-{}", std::process::id())).join("rustc");
        let mut build = Command::new(&real);
        build.args(["-", "--edition=2021", "-Dwarnings", "-o"]).arg(&unfinished);
        run(build.env("REAL_RUSTC", &real).env("REAL_VERSION", version), source).ok();
        fs::rename(unfinished, &program).unwrap();
    }
    program
}

/// For grammar files, in place of the user's own.
pub fn cache() -> PathBuf {
    scratch().join("cache")
}

pub fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

/// A fresh folder with these files in it.
pub fn folder_with(name: &str, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> PathBuf {
    let folder = fresh_folder(name);
    for (file, text) in files {
        let path = folder.join(file.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub fn fresh_folder(name: &str) -> PathBuf {
    let folder = scratch().join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}
