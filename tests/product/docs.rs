//! Runs the examples in the README and the manual.
//!
//! A code block whose first line is a comment with just a path is a file. In a
//! `console` block, each `$` line is run in a shell and must print the lines below it.

use crate::support::{file_settings, fresh_folder, run, ROOT};
use crate::{files_in, read, BUNDLED};
use std::process::Command;

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

fn file(block: &str) -> Option<(String, String)> {
    let first = block.lines().next()?;
    let path = ["# ", "// ", "; "].iter().find_map(|mark| first.strip_prefix(mark))?;
    (path.contains('.') && !path.contains(' ')).then(|| (path.to_owned(), block.to_owned()))
}

pub fn files(page: &str) -> impl Iterator<Item = (String, String)> + '_ {
    blocks(page).filter_map(|(_, block)| file(block))
}

#[test]
#[cfg(unix)]
fn console_examples_print_what_the_pages_say() {
    let mut pages = vec![("README.md".to_owned(), read("README.md"))];
    pages.extend(
        files_in("docs")
            .into_iter()
            .filter(|(name, _)| name.ends_with(".md"))
            .map(|(name, text)| (name, String::from_utf8(text).unwrap())),
    );

    let mut commands_run = 0;
    for (name, page) in &pages {
        let folder = fresh_folder(&format!("pages/{name}"));
        std::os::unix::fs::symlink(format!("{ROOT}/tests"), folder.join("tests")).unwrap();
        for (language, block) in blocks(page) {
            match file(block) {
                Some((path, text)) if !path.contains('/') => {
                    std::fs::write(folder.join(path), text).unwrap()
                }
                None if language == "console" => commands_run += run_console(block, &folder),
                _ => {}
            }
        }
    }
    assert!(commands_run > 30);
}

fn run_console(block: &str, folder: &std::path::Path) -> usize {
    let path = format!(
        "{}:{}",
        BUNDLED.path("bnfkiln").parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let block = format!("\n{block}");
    let examples: Vec<&str> = block.trim_end().split("\n$ ").skip(1).collect();
    for example in &examples {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let mut shell = Command::new("sh");
        let ran = run(
            shell
                .args(["-c", &format!("exec 2>&1; {command}")])
                .env("PATH", &path)
                .envs(file_settings())
                .current_dir(folder),
            "",
        );
        let printed: Vec<&str> = ran.stdout.trim_end().lines().map(str::trim_end).collect();
        assert_eq!(printed.join("\n"), expected, "{command}");
    }
    examples.len()
}

#[test]
fn links_between_pages_lead_somewhere() {
    let in_docs = files_in("docs")
        .into_iter()
        .map(|(name, _)| format!("docs/{name}"))
        .filter(|name| name.ends_with(".md"));
    for page in in_docs.chain(["README.md".to_owned()]) {
        let prose: String = read(&page).split('`').step_by(2).collect();
        for target in prose.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            let path = std::path::Path::new(ROOT).join(&page).with_file_name(target);
            assert!(
                target.is_empty() || target.starts_with("http") || path.exists(),
                "{page}: {target}"
            );
        }
    }
}
