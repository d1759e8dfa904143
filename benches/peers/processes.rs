//! Whole processes, from a file on standard input to the null device.

use crate::inputs;
use crate::programs::EDITED_NOUNS;
use crate::standards::Standard;
use crate::track::{Contender, Track};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub fn race_all(track: &mut Track) {
    let mut races = Races { track, folder: Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers") };
    races.build();

    races.generating(
        "random sentences",
        "phrase-generator",
        2_000_000,
        &[("plain-sentences", 1), ("bnf-sentences", 50)],
    );
    races.generating("random JSON", "json", 2_000_000, &[("plain-json", 1)]);
    races.generating("random sums, on a budget", "sums", 100_000, &[("limited-sums", 1)]);
    races.generating("random JSON, on a budget", "json-lists", 200_000, &[("limited-json", 1)]);
    races.contest("cases", 200_000);
    races.contest("permutation", 1_000_000);
    let questions = inputs::questions(9);
    let json = inputs::json();
    let names = inputs::phrase_names();
    races.answering(
        "match questions",
        "bnfkiln match incitatus",
        &questions,
        &["regex-questions", "pest-questions"],
    );
    races.answering(
        "match JSON, unambiguous",
        "bnfkiln match json-unambiguous --whole",
        &json,
        &["peg-json", "serde-json", "pest-json"],
    );
    races.answering("match JSON, RFC 8259", "bnfkiln match json --whole", &json, &["peg-json"]);
    let mini = inputs::mini();
    for (work, grammar) in
        [("match mini, reserved words", "mini-reserved"), ("match mini, as it is", "mini")]
    {
        races.answering(work, &format!("bnfkiln match {grammar} --whole"), &mini, &["peg-mini"]);
    }
    structure(&mut races, &mini);
    races.standards(&mini);
    races.answering("judge incitatus", "incitatus", &questions, &["plain-incitatus"]);
    races.answering("judge phrase-generator", "phrase-generator", &names, &["plain-phrases"]);
    races.answering("judge taunt-bot", "taunt-bot", &inputs::speeches(), &["plain-taunt-bot"]);

    races.generating("untuned: random orders", "orders", 2_000_000, &[("plain-orders", 1)]);
    races.generating("untuned: random requests", "requests", 2_000_000, &[("plain-requests", 1)]);
    races.generating(
        "untuned: random logic, on a budget",
        "logic",
        100_000,
        &[("limited-logic", 1)],
    );
    races.generating("untuned: random Lisp", "lisp", 2_000_000, &[("plain-lisp", 1)]);
    races.answering(
        "untuned: match orders",
        "bnfkiln match orders",
        &inputs::orders(),
        &["regex-orders"],
    );
    races.answering(
        "untuned: match Lisp",
        "bnfkiln match lisp --whole",
        &inputs::lisp(),
        &["peg-lisp"],
    );
    races.answering(
        "untuned: Incitatus with ten",
        "bnfkiln translate ten",
        &inputs::questions(10),
        &["plain-incitatus-edited"],
    );
    races.answering(
        "untuned: phrases with seven nouns",
        "bnfkiln expand nouns",
        &names,
        &["plain-phrases-edited"],
    );
}

/// The work that needs more than a yes or a no.
fn structure(races: &mut Races<'_>, mini: &[u8]) {
    let sums = inputs::sums();
    for (work, grammar) in [
        ("translate postfix lines", "postfix"),
        ("translate postfix lines, longest match", "postfix-lexed"),
    ] {
        races.answering(work, &format!("bnfkiln translate {grammar}"), &sums, &["peg-postfix"]);
    }
    let records = inputs::records();
    for (work, grammar) in
        [("translate JSON, minify", "minify"), ("translate JSON, minify RFC 8259", "minify-rfc")]
    {
        races.answering(
            work,
            &format!("bnfkiln translate {grammar} --whole"),
            &records,
            &["serde-value"],
        );
    }
    races.answering(
        "tree of JSON",
        "bnfkiln parse minify --whole --format counts",
        &records,
        &["peg-tree", "pest-tree"],
    );
    races.answering(
        "tree of JSON, longest match",
        "bnfkiln parse minify-lexed --whole --format counts",
        &records,
        &["peg-tree"],
    );
    if flat_mini().is_some() {
        let command = "bnfkiln parse mini-flat --whole --format counts";
        races.beside_mini("tree of mini, with precedence", command, mini, mini);
    }
    if c99().is_some() {
        let c = inputs::c();
        races.beside_mini("tree of C99", "bnfkiln parse c99 --whole --format counts", &c, mini);
        races.parsing_against_matching("tree of C99, against a verdict", "c99", &c);
    }
    races.parsing_against_matching("tree of mini, reserved words", "mini-reserved", mini);
    races.answering(
        "explain a late error in JSON",
        "bnfkiln match json --whole --explain",
        &inputs::with_last_comma(&records),
        &["serde-explain"],
    );
}

/// mini with a lexer and one rule for expressions, from the folder that `BNFKILN_SHARED` names.
fn flat_mini() -> Option<String> {
    let shared = std::env::var_os("BNFKILN_SHARED")?;
    Some(fs::read_to_string(Path::new(&shared).join("workloads/mini-flat.bnf")).unwrap())
}

/// The published grammar in the file that `BNFKILN_C99` names.
fn c99() -> Option<String> {
    Some(fs::read_to_string(std::env::var_os("BNFKILN_C99")?).unwrap())
}

struct Races<'a> {
    track: &'a mut Track,
    folder: PathBuf,
}

impl Races<'_> {
    /// Builds the binaries with the benchmark's own grammars and some edited ones added.
    fn build(&self) {
        let grammars = self.folder.join("grammars");
        fs::create_dir_all(&grammars).unwrap();
        let read = |path: &str| fs::read_to_string(Path::new(ROOT).join(path)).unwrap();
        let ten = format!("<number> ::= ten => {}\n<number> ::= one", ["clop"; 10].join(" "));
        let mut files = vec![
            ("ten", read("grammars/incitatus.bnf").replace("<number> ::= one", &ten)),
            (
                "nouns",
                read("grammars/phrase-generator.bnf")
                    .replace("waves", &EDITED_NOUNS[4..].join(" | ")),
            ),
            ("mini-reserved", read("benches/grammars/mini.bnf") + "%reserve <name>\n"),
            ("minify-lexed", read("benches/grammars/minify.bnf") + "%longest-match\n"),
            ("postfix-lexed", read("grammars/postfix.bnf") + "%longest-match\n"),
        ];
        files.extend(c99().map(|_| ("c99", read("benches/grammars/c99.bnf"))));
        files.extend(flat_mini().map(|text| ("mini-flat", text)));
        files.extend(
            [
                "cases",
                "json-lists",
                "json-unambiguous",
                "lisp",
                "logic",
                "mini",
                "minify",
                "minify-rfc",
                "orders",
                "permutation",
                "requests",
                "sums",
            ]
            .map(|name| (name, read(&format!("benches/grammars/{name}.bnf")))),
        );
        let files = files.into_iter().map(|(name, text)| (format!("{name}.bnf"), text));
        let files = files.chain(c99().map(|text| ("c99-grammar.iso-ebnf".to_owned(), text)));
        for (name, text) in files.chain(Standard::all().iter().flat_map(Standard::files)) {
            let path = grammars.join(name);
            if fs::read_to_string(&path).ok().as_ref() != Some(&text) {
                fs::write(path, text).unwrap();
            }
        }
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--release", "--target-dir"]).arg(&self.folder).current_dir(ROOT);
        assert!(cargo.env("BNFKILN_GRAMMARS", grammars).status().unwrap().success());
    }

    fn ours(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(self.folder.join("release").join(words.next().unwrap()));
        command.args(words);
        command
    }

    /// Each peer comes with the factor by which it gets fewer texts, to keep a slow one short.
    /// Its texts must all match the grammar, and unless it limits their depth, be as long as ours
    /// on average.
    fn generating(&mut self, work: &str, grammar: &str, count: usize, peers: &[(&str, usize)]) {
        if !self.track.wants(work) {
            return;
        }
        let ours = self.ours(&format!("bnfkiln generate {grammar} --seed 1 -0 -n {count}"));
        let theirs = peers.iter().map(|&(name, divisor)| (name, peer(name, count / divisor)));
        let mut contenders = Vec::new();
        let mut mean_lengths = Vec::new();
        for (name, mut command) in std::iter::once(("bnfkiln", ours)).chain(theirs) {
            let output = command.output().unwrap().stdout;
            let texts = output.iter().filter(|&&byte| byte == 0).count();
            mean_lengths.extend(
                (!name.starts_with("limited")).then_some(output.len() as f64 / texts as f64),
            );
            let mut check = self.ours(&format!("bnfkiln match {grammar} -0"));
            let checked = check
                .stdin(File::open(self.save(&output)).unwrap())
                .stdout(Stdio::null())
                .status()
                .unwrap();
            assert!(checked.success(), "{name} wrote a text that is not in {grammar}");
            contenders.push(contender(name, output.len(), command, None));
        }
        assert!(
            mean_lengths.iter().all(|mean| (mean / mean_lengths[0] - 1.0).abs() < 0.02),
            "{work}: {mean_lengths:?}"
        );
        self.track.race(work, contenders);
    }

    /// One text with values is generated, and then validated. Each side validates the other's too.
    fn contest(&mut self, grammar: &str, n: usize) {
        let [generating, validating] =
            ["generate", "validate"].map(|job| format!("values: {job} {grammar}"));
        if !self.track.wants(&generating) && !self.track.wants(&validating) {
            return;
        }
        let [plain, check] = ["plain", "check"].map(|kind| format!("{kind}-{grammar}"));
        let ours = self.ours(&format!("bnfkiln generate {grammar} --seed 1 -0 --set n={n}"));
        let validator = format!("bnfkiln match {grammar} --whole");
        let mut text = Vec::new();
        let contenders =
            [("bnfkiln", ours), (&plain, peer(&plain, n))].map(|(name, mut command)| {
                text = command.output().unwrap().stdout;
                text.pop();
                let path = self.save(&text);
                for mut judge in [self.ours(&validator), peer(&check, 0)] {
                    assert_eq!(answer(&mut judge, &path).output, b"yes\n", "the text of {name}");
                }
                contender(name, text.len(), command, None)
            });
        self.track.race(&generating, contenders.into());
        self.answering(&validating, &validator, &text, &[&check]);
    }

    /// Every peer must print exactly what we do, and complain of the same place if we do.
    fn answering(&mut self, work: &str, ours: &str, input: &[u8], peers: &[&str]) {
        if !self.track.wants(work) {
            return;
        }
        let path = self.save(input);
        let mut ours = self.ours(ours);
        let expected = answer(&mut ours, &path);
        let is_bare_no = expected.output == b"no\n" && expected.place.is_empty();
        assert!(!expected.output.is_empty() && !is_bare_no, "{work}: nothing was answered");
        let mut contenders = vec![contender("bnfkiln", input.len(), ours, Some(&path))];
        for name in peers {
            assert!(
                answer(&mut peer(name, 0), &path) == expected,
                "{work}: {name} answers differently"
            );
            contenders.push(contender(name, input.len(), peer(name, 0), Some(&path)));
        }
        self.track.race(work, contenders);
    }

    /// What a tree costs over a verdict.
    fn parsing_against_matching(&mut self, work: &str, grammar: &str, input: &[u8]) {
        if !self.track.wants(work) {
            return;
        }
        let path = self.save(input);
        let commands = [
            ("bnfkiln", format!("bnfkiln parse {grammar} --whole --format counts")),
            ("bnfkiln-match", format!("bnfkiln match {grammar} --whole")),
        ];
        let contenders = commands.map(|(name, line)| {
            let ran = self.ours(&line).stdin(File::open(&path).unwrap()).output().unwrap();
            assert!(ran.status.success(), "{work}: {name} does not accept the input");
            contender(name, input.len(), self.ours(&line), Some(&path))
        });
        self.track.race(work, contenders.into());
    }

    fn standards(&mut self, mini: &[u8]) {
        for standard in Standard::all() {
            let work = format!("match a standard, {}", standard.title);
            self.beside_mini(&work, &standard.command(), &standard.input(), mini);
        }
    }

    /// Where no peer does the same work, our MB/s stand against those of `peg` matching mini.
    fn beside_mini(&mut self, work: &str, ours: &str, input: &[u8], mini: &[u8]) {
        if !self.track.wants(work) {
            return;
        }
        let path = self.folder.join("other-input");
        let mini_path = self.save(mini);
        fs::write(&path, input).unwrap();
        let mut ours = self.ours(ours);
        let ran = ours.stdin(File::open(&path).unwrap()).output().unwrap();
        assert!(ran.status.success(), "{work}: the input is not accepted");
        let peer = contender("peg-mini", mini.len(), peer("peg-mini", 0), Some(&mini_path));
        self.track.race(work, vec![contender("bnfkiln", input.len(), ours, Some(&path)), peer]);
    }

    fn save(&self, input: &[u8]) -> PathBuf {
        let path = self.folder.join("input");
        fs::write(&path, input).unwrap();
        path
    }
}

#[derive(PartialEq)]
struct Answer {
    output: Vec<u8>,
    /// The `file:line:column:` that a complaint starts with. The words after it may differ.
    place: Vec<u8>,
}

fn answer(command: &mut Command, input: &Path) -> Answer {
    let ran = command.stdin(File::open(input).unwrap()).output().unwrap();
    let place = ran.stderr.into_iter().take_while(|&byte| byte != b' ').collect();
    Answer { output: ran.stdout, place }
}

fn peer(name: &str, count: usize) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--peer", name, &count.to_string()]);
    command
}

fn contender<'a>(
    name: &'a str,
    bytes: usize,
    mut command: Command,
    input: Option<&'a Path>,
) -> Contender<'a> {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let run = move || {
        command.stdin(input.map_or_else(Stdio::null, |path| File::open(path).unwrap().into()));
        assert!(matches!(command.status().unwrap().code(), Some(0 | 1)));
    };
    Contender { name, bytes, run: Box::new(run) }
}
