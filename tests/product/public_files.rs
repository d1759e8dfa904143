//! Other people's grammars and JSON test files, from the folder that `BNFKILN_SHARED` names.

use crate::support::{run, Binaries};
use crate::BUNDLED;
use bnfkiln::compiler::Compiled;
use bnfkiln::grammars::json;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn shared(folder: &str) -> PathBuf {
    Path::new(&std::env::var_os("BNFKILN_SHARED").expect("BNFKILN_SHARED is set")).join(folder)
}

#[test]
#[ignore = "needs BNFKILN_SHARED"]
fn json_test_suite() {
    let files: Vec<PathBuf> =
        fs::read_dir(shared("json-suite")).unwrap().map(|entry| entry.unwrap().path()).collect();
    for (prefix, verdict, count) in [("y_", "yes\n", 95), ("n_", "no\n", 188)] {
        let chosen = files
            .iter()
            .filter(|file| file.file_name().unwrap().to_string_lossy().starts_with(prefix));
        let ran = run(
            Command::new(BUNDLED.path("bnfkiln"))
                .args(["match", "json", "--whole", "--explain"])
                .args(chosen.clone()),
            "",
        );
        assert_eq!(ran.stdout, verdict.repeat(count));
        assert_eq!(ran.stderr.lines().count(), if prefix == "n_" { count } else { 0 });

        let mut matcher = json::Matcher::new();
        for file in chosen {
            let mismatch = matcher.explain(json::Symbol::START, fs::read(file).unwrap()).unwrap();
            assert_eq!(mismatch.is_none(), prefix == "y_", "{}: {mismatch:?}", file.display());
        }
    }
}

#[test]
#[ignore = "needs BNFKILN_SHARED"]
fn corpus() {
    let index = fs::read_to_string(shared("corpus").join("INDEX.tsv")).unwrap();
    let rows: Vec<Vec<String>> = index
        .lines()
        .skip(1)
        .map(|row| row.split('\t').map(|cell| cell.replace("\\n", "\n")).collect())
        .collect();
    let mut files = Vec::new();
    for row in &rows {
        let (file, first_lines) = (&row[0], &row[4]);
        let text = fs::read_to_string(shared("corpus").join(file)).unwrap();
        let as_found = Compiled::new(Path::new(file), text.as_bytes());
        assert_eq!(as_found.code().is_some(), first_lines.is_empty(), "{file}");
        let advice: String = as_found.diagnostics().collect();
        assert!(first_lines.lines().all(|line| advice.contains(line)), "{file}: {advice}");
        files.push((file, format!("{first_lines}\n{text}")));
    }
    assert!(!files.is_empty());
    let binaries = Binaries::with("corpus", &files);
    for row in &rows {
        let name = row[0].trim_end_matches(".bnf");
        let verdict = |text: &str| binaries.cli(&format!("match {name} --whole"), text).stdout;
        assert_eq!([verdict(&row[5]), verdict(&row[6])], ["yes\n", "no\n"], "{name}");
        for text in binaries
            .cli(&format!("generate {name} -n 20 --seed 1 -0"), "")
            .ok()
            .split_terminator('\0')
        {
            assert_eq!(verdict(text), "yes\n", "{name}: {text}");
        }
    }
}
