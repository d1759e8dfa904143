//! Grammars with values, against an interpreter that follows every derivation.

mod model;
mod oracle;
mod random;

use crate::sample::setting;
use crate::support::{Binaries, Ran};
use model::File;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The oracle takes long on more.
const LONGEST: usize = 28;

static FILES: LazyLock<Vec<Built>> = LazyLock::new(|| {
    let first = setting("DIFFERENTIAL_SEED", 0);
    (first..first + setting("DIFFERENTIAL_GRAMMARS", 40) / 10).map(Built::of).collect()
});

struct Built {
    name: String,
    file: File,
    binaries: Binaries,
}

impl Built {
    fn of(seed: u64) -> Built {
        let (name, file) = (format!("values-{seed}"), random::file(seed));
        let binaries = Binaries::with("differential", &[(format!("{name}.bnf"), file.to_string())]);
        Built { name, file, binaries }
    }

    fn run(&self, command: &str, start: usize, options: &str, input: &str) -> Ran {
        self.binaries.cli(&format!("{command} {} --symbol r{start} {options}", self.name), input)
    }

    /// The short ones among its texts. There may be none, as values can rule out every text.
    fn texts(&self, start: usize, options: &str) -> Vec<String> {
        let ran = self.run("generate", start, options, "");
        let is_refusal =
            ["found no text", "limit of", "near miss"].iter().any(|it| ran.stderr.contains(it));
        assert!(ran.status == 0 || is_refusal, "{}\nr{start} {options}: {}", self.file, ran.stderr);
        ran.lines().into_iter().filter(|text| text.len() <= LONGEST).map(str::to_owned).collect()
    }

    /// Texts that match, and others that are an edit or two from them.
    fn lines(&self, start: usize) -> BTreeSet<String> {
        let mut rng = StdRng::seed_from_u64(start as u64);
        let texts = self.texts(start, "-n 60 --seed 1");
        let mut lines = BTreeSet::from_iter(texts.iter().cloned().chain([String::new()]));
        for text in texts.iter().cycle().take(600) {
            let mut edited = text.clone();
            for _ in 0..rng.random_range(1..=2) {
                let at = rng.random_range(0..=edited.len());
                let end = edited.len().min(at + rng.random_range(0..=1));
                let pieces = ["", "", "a", "b", "0", "1", "2", "3", "-", ",", "(", ")", " "];
                edited.replace_range(at..end, pieces[rng.random_range(0..pieces.len())]);
            }
            lines.insert(edited);
        }
        lines
    }
}

fn each_start(mut check: impl FnMut(&Built, usize)) {
    FILES.iter().for_each(|built| built.file.starts.iter().for_each(|&start| check(built, start)));
}

#[test]
fn verdicts_trees_and_explanations_agree_with_the_oracle() {
    let mut counts = [0, 0];
    each_start(|built, start| {
        let lines = built.lines(start);
        let input = String::from_iter(lines.iter().map(|line| format!("{line}\n")));
        let [plain, explained, parsed, translated] =
            [("match", ""), ("match", "--explain"), ("parse", "--format lisp"), ("translate", "")]
                .map(|(command, options)| built.run(command, start, options, &input));
        assert_eq!(plain.lines().len(), lines.len(), "{}\nr{start}: {}", built.file, plain.stderr);
        let mut matching = 0;
        for (line, verdict) in lines.iter().zip(plain.lines()) {
            let matches = oracle::matches(&built.file, start, line);
            assert_eq!(verdict == "yes", matches, "{}\nr{start} on {line:?}", built.file);
            counts[usize::from(matches)] += 1;
            matching += usize::from(matches);
        }
        assert_eq!(explained.stdout, plain.stdout);
        let sizes =
            [parsed.lines().len(), translated.lines().len(), explained.stderr.lines().count()];
        assert_eq!(sizes, [matching, matching, lines.len() - matching], "{}\nr{start}", built.file);
    });
    assert!(counts.iter().all(|&count| count > 200), "no and yes: {counts:?}");
}

#[test]
fn what_is_generated_keeps_the_values_and_near_misses_do_not() {
    let mut generated = 0;
    each_start(|built, start| {
        for options in
            ["-n 80 --seed 2", "-n 20 --seed 3 --max-len 14", "--cover", "--invalid -n 30 --seed 4"]
        {
            for text in built.texts(start, options) {
                let matches = oracle::matches(&built.file, start, &text);
                assert_eq!(
                    matches,
                    !options.contains("invalid"),
                    "{}\nr{start} {options}: {text:?}",
                    built.file
                );
                generated += 1;
            }
        }
    });
    assert!(generated > 1000, "only {generated} texts");
}
