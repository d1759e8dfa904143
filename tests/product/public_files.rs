//! Other people's grammars and test files, from the folder that `BNFKILN_SHARED` names.

use crate::support::{fresh_folder, run, Binaries};
use crate::{files_in, BUNDLED};
use bnfkiln::compiler::Compiled;
use bnfkiln::grammars::json;
use std::collections::BTreeMap;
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
        let file = &row[0];
        let first_lines = &row[4];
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

#[test]
#[ignore = "needs BNFKILN_SHARED"]
fn standards() {
    let wrappers = files_in("tests/standards");
    let is_grammar = |path: &PathBuf| path.to_string_lossy().ends_with("bnf");
    let published = fs::read_dir(shared("standards"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(is_grammar);
    let mut files = Vec::from_iter(published.map(|path| {
        (path.file_name().unwrap().to_string_lossy().into_owned(), fs::read(path).unwrap())
    }));
    assert_eq!(files.len(), wrappers.len());
    files.extend(wrappers.clone());
    let binaries = Binaries::with("standards", &files);
    let mut missed = Vec::new();
    for (file, wrapper) in &wrappers {
        assert!(wrapper.split_inclusive(|&byte| byte == b'\n').count() <= 10, "{file}");
        let name = file.trim_end_matches(".bnf");
        let suite = fs::read_to_string(
            shared("standards").join(format!("{}.jsonl", name.trim_start_matches("w3c-"))),
        )
        .unwrap();
        let mut by_symbol: BTreeMap<String, Vec<serde_json::Value>> = BTreeMap::new();
        for case in
            suite.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
        {
            by_symbol.entry(case["symbol"].as_str().unwrap().to_owned()).or_default().push(case);
        }
        for (symbol, cases) in by_symbol {
            let texts = cases.iter().map(|case| case["text"].as_str().unwrap().into());
            let verdicts = whole_verdicts(&binaries, name, &symbol, texts);
            // TOML's suite allows a byte-order mark, which its grammar lacks and `--whole` drops.
            let is_valid = |case: &serde_json::Value| {
                let is_marked = case["text"].as_str().unwrap().starts_with('\u{feff}');
                case["accept"] == true || is_marked && case["suite_accept"] == true
            };
            let wrong =
                cases.iter().zip(verdicts).filter(|(case, verdict)| is_valid(case) != *verdict);
            missed.extend(wrong.map(|(case, _)| {
                case["name"].as_str().unwrap().rsplit('/').next().unwrap().to_owned()
            }));

            let generate = |seed| {
                binaries
                    .cli(&format!("generate {name} --symbol {symbol} --seed {seed} -0"), "")
                    .bytes
            };
            let texts =
                (0..40).map(generate).map(|text| text.strip_suffix(b"\0").unwrap().to_vec());
            assert_eq!(
                whole_verdicts(&binaries, name, &symbol, texts),
                [true; 40],
                "{name} {symbol}"
            );
        }
    }
    assert_eq!(missed, [""; 0]);
    assert!(binaries
        .cli("list toml", "")
        .ok()
        .lines()
        .any(|line| line.contains("<toml>") && line.contains("deterministic")));
}

/// Each text is a file, since it may hold line ends and NUL.
fn whole_verdicts(
    binaries: &Binaries,
    name: &str,
    symbol: &str,
    texts: impl Iterator<Item = Vec<u8>>,
) -> Vec<bool> {
    let folder = fresh_folder("standards/cases");
    let mut command = binaries.command(&format!("match {name} --whole --symbol {symbol}"));
    command.current_dir(&folder);
    let mut count = 0;
    for text in texts {
        count += 1;
        fs::write(folder.join(count.to_string()), text).unwrap();
        command.arg(count.to_string());
    }
    let ran = run(&mut command, "");
    // TOML's suite has two files in UTF-16.
    let mut complaints = ran.stderr.lines().filter(|line| !line.contains("is UTF-16"));
    assert_eq!((ran.lines().len(), complaints.next()), (count, None));
    ran.lines().iter().map(|&line| line == "yes").collect()
}
