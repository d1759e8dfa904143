//! The same work inside one process, from memory to memory. The races between
//! processes check that these generators agree.

use crate::generators::Plain;
use crate::track::{Contender, Track};
use crate::{inputs, matchers};
use bnfkiln::grammars::{incitatus, json, phrase_generator};
use bnfkiln::{Generator, Symbol};
use std::hint::black_box;

/// Texts are written so many at a time into a buffer that is then emptied.
const BATCH: u64 = 1000;
const BATCHES: usize = 200;

pub fn race_all(track: &mut Track) {
    let sentence = phrase_generator::Symbol::START;
    track.race("library: random sentences", vec![batched(sentence), plain(Plain::sentence)]);
    track.race(
        "library: random sentences, one call each",
        vec![singly(sentence), plain(Plain::sentence)],
    );
    track.race("library: random JSON", vec![batched(json::Symbol::START), plain(Plain::json)]);

    let questions = String::from_utf8(inputs::questions(9)).unwrap();
    let dfa = matchers::dense_dfa(&matchers::question_pattern());
    let theirs = || questions.lines().map(|line| dfa(line.as_bytes())).collect::<Vec<bool>>();
    let in_batches = || {
        let mut verdicts = Vec::new();
        incitatus::Matcher::new()
            .match_lines(incitatus::Symbol::START, &questions, &mut verdicts)
            .unwrap();
        verdicts
    };
    let one_by_one = || {
        let mut matcher = incitatus::Matcher::new();
        questions
            .lines()
            .map(|line| matcher.matches(incitatus::Symbol::START, line).unwrap())
            .collect()
    };
    agreeing(
        track,
        "library: match questions",
        questions.len(),
        &in_batches,
        ("regex-questions", &theirs),
    );
    agreeing(
        track,
        "library: match questions, one call each",
        questions.len(),
        &one_by_one,
        ("regex-questions", &theirs),
    );

    let text = inputs::json();
    let ours = || json::Matcher::new().matches(json::Symbol::START, &text).unwrap();
    agreeing(
        track,
        "library: match JSON, RFC 8259",
        text.len(),
        &ours,
        ("peg-json", &|| matchers::peg_json(&text)),
    );
}

fn agreeing<T: PartialEq>(
    track: &mut Track,
    work: &str,
    bytes: usize,
    ours: &dyn Fn() -> T,
    peer: (&str, &dyn Fn() -> T),
) {
    if !track.wants(work) {
        return;
    }
    assert!(ours() == peer.1(), "{work}: the answers differ");
    let contenders = [("bnfkiln", ours), peer].map(|(name, run)| Contender {
        name,
        bytes,
        run: Box::new(move || drop(black_box(run()))),
    });
    track.race(work, contenders.into());
}

/// `batch` writes one batch and returns its size.
fn generating<'a>(name: &'a str, mut batch: impl FnMut() -> usize + 'a) -> Contender<'a> {
    let mut run = move || (0..BATCHES).map(|_| batch()).sum::<usize>();
    Contender { name, bytes: run(), run: Box::new(move || _ = black_box(run())) }
}

fn batched<'a, S: Symbol + 'a>(symbol: S) -> Contender<'a> {
    let mut generator = Generator::seeded(1);
    let mut out = Vec::new();
    generating("bnfkiln", move || {
        out.clear();
        generator.generate_lines(symbol, BATCH, &mut out).unwrap();
        black_box(&out).len()
    })
}

fn singly<'a, S: Symbol + 'a>(symbol: S) -> Contender<'a> {
    let mut generator = Generator::seeded(1);
    let mut out = Vec::new();
    generating("bnfkiln", move || {
        out.clear();
        for _ in 0..BATCH {
            generator.generate(symbol, &mut out).unwrap();
            out.push(b'\n');
        }
        black_box(&out).len()
    })
}

fn plain<'a>(text: impl Fn(&mut Plain) + 'a) -> Contender<'a> {
    let mut plain = Plain::new();
    generating("plain Rust", move || {
        plain.out.clear();
        for _ in 0..BATCH {
            text(&mut plain);
            plain.out.push(b'\n');
        }
        black_box(&plain.out).len()
    })
}
