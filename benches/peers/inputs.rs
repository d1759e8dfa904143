//! Seeded inputs.

use crate::generators::Plain;
use crate::judges::NUMBERS;
use crate::mini;
use serde_json::{json, Value};

const LINES: usize = 1_000_000;
pub const TEN_MEGABYTES: usize = 10_000_000;

fn lines(line: impl Fn(&mut Plain)) -> Vec<u8> {
    let mut plain = Plain::new();
    for _ in 0..LINES {
        line(&mut plain);
        plain.text("\n");
    }
    plain.out
}

/// Lines from `valid` in mixed case and spacing, half of them with one word spoilt.
fn half_valid(valid: impl Fn(&mut Plain)) -> Vec<u8> {
    lines(|plain| {
        let start = plain.out.len();
        valid(plain);
        let line = String::from_utf8(plain.out.split_off(start)).unwrap();
        let words: Vec<&str> = line.split(' ').collect();
        let spoilt = plain.below(2 * words.len());
        for (index, word) in words.into_iter().enumerate() {
            plain.one_of(if index == 0 { &["", "", "", "  "] } else { &[" ", " ", " ", "   "] });
            match plain.below(4) {
                _ if index == spoilt => {
                    plain.one_of(&["minus", "eleven", "on", "Francis", "two?", "please"])
                }
                0 => plain.text(&word.to_uppercase()),
                _ => plain.text(word),
            }
        }
        plain.one_of(&["", "", "", " "]);
    })
}

pub fn questions(numbers: usize) -> Vec<u8> {
    half_valid(|plain| {
        let (verb, link) = [("is", "and"), ("is", "plus"), ("are", "and")][plain.below(3)];
        let (a, b) = (NUMBERS[plain.below(numbers)], NUMBERS[plain.below(numbers)]);
        plain.text(&format!("what {verb} {a} {link} {b}"));
    })
}

pub fn orders() -> Vec<u8> {
    half_valid(Plain::order)
}

pub fn phrase_names() -> Vec<u8> {
    let names: Vec<&str> = bnfkiln::grammars::phrase_generator::Symbol::ALL
        .iter()
        .map(|symbol| symbol.name())
        .collect();
    lines(|plain| plain.one_of(&names))
}

const WORDS: [&str; 16] = [
    "we", "seek", "the", "holy", "grail", "Hello!", "is", "there", "someone", "else", "I", "42",
    "could", "talk", "to?", "...",
];

/// Lines of up to 72 characters, as the Taunt Bot problem has them.
pub fn speeches() -> Vec<u8> {
    lines(|plain| {
        let end = plain.out.len() + plain.below(60);
        plain.one_of(&WORDS[..10]);
        while plain.out.len() < end {
            plain.one_of(&[" ", " ", " ", "   "]);
            plain.one_of(&WORDS);
        }
    })
}

/// An indented array of records with strings, numbers and nested values.
pub fn json() -> Vec<u8> {
    let mut plain = Plain::new();
    plain.text("[");
    while plain.out.len() < TEN_MEGABYTES {
        let [id, x, y, count] = [1 << 30, 36_000, 18_000, 12].map(|bound| plain.below(bound));
        plain.text(&format!(
            "\n  {{\n    \"id\": {id},\n    \"position\": [{}, -{}],\n    \"text\": \"",
            x as f64 / 100.0,
            y as f64 / 100.0
        ));
        for _ in 0..count {
            plain.one_of(&WORDS);
            plain.one_of(&[" ", " ", " ", " ", " ", ", ", "\\n", " é "]);
        }
        plain.text("\",\n    \"tags\": [");
        for index in 0..plain.below(5) {
            plain.text(if index == 0 { "\"" } else { ", \"" });
            plain.one_of(&WORDS);
            plain.text("\"");
        }
        plain.text("],\n    \"owner\": ");
        plain.one_of(&[
            "null",
            "{\"name\": \"Arthur\", \"active\": true}",
            "{\"name\": \"Robin\", \"active\": false, \"score\": 1.5e3}",
        ]);
        plain.text("\n  },");
    }
    plain.text("\n  {}\n]\n");
    plain.out
}

/// An indented array of records that serde_json wrote. So its keys are sorted and its numbers
/// are in their shortest form, and a `Value` gives back the same text without the blanks.
pub fn records() -> Vec<u8> {
    let mut plain = Plain::new();
    while plain.out.len() < TEN_MEGABYTES {
        let record = format!("{:#}", record(&mut plain)).replace('\n', "\n  ");
        plain.text(if plain.out.is_empty() { "[\n  " } else { ",\n  " });
        plain.text(&record);
    }
    plain.text("\n]\n");
    plain.out
}

fn record(plain: &mut Plain) -> Value {
    let mut words = |least: usize, most: usize| -> Vec<&str> {
        let count = least + plain.below(most - least + 1);
        (0..count).map(|_| mini::WORDS[plain.below(mini::WORDS.len())]).collect()
    };
    let name = words(1, 3).join(" ");
    let tags = words(0, 5);
    let note = words(0, 16).join(" ");
    let note = note + ["", "", "", "\n", " \"café\""][plain.below(5)];
    let points: Vec<Value> = (0..plain.below(4))
        .map(|_| json!({"x": plain.below(1001) as i64 - 500, "y": plain.below(10_000) as f64 / 10.0}))
        .collect();
    let id_bound = 10usize.pow(2 + plain.below(8) as u32);
    json!({
        "active": plain.below(2) == 0,
        "id": plain.below(id_bound),
        "name": name,
        "note": note,
        "parent": (plain.below(2) == 0).then(|| plain.below(10_000)),
        "points": points,
        "score": (plain.below(199_999) as f64 - 99_999.0) / 100.0,
        "tags": tags,
    })
}

/// `records` with a comma too many before the last bracket.
pub fn with_last_comma(records: &[u8]) -> Vec<u8> {
    [records.strip_suffix(b"\n]\n").unwrap(), b",\n]\n"].concat()
}

/// Lines of infix arithmetic, a quarter of them without blanks.
pub fn sums() -> Vec<u8> {
    let mut plain = Plain::new();
    while plain.out.len() < TEN_MEGABYTES {
        let gap = [" ", " ", " ", ""][plain.below(4)];
        sum(&mut plain, 0, gap);
        plain.text("\n");
    }
    plain.out
}

fn sum(plain: &mut Plain, depth: usize, gap: &str) {
    for index in 0..2 + plain.below(if depth == 0 { 5 } else { 2 }) {
        if index > 0 {
            plain.text(gap);
            plain.one_of(&["+", "+", "+", "-", "-", "*", "*", "*", "/", "/", "^"]);
            plain.text(gap);
        }
        if depth < 3 && plain.below(5) == 0 {
            plain.text("(");
            sum(plain, depth + 1, gap);
            plain.text(")");
        } else if plain.below(5) < 2 {
            plain.one_of(&["a", "b", "c", "n", "x", "y", "z"]);
        } else {
            let bound = 10usize.pow(1 + plain.below(4) as u32);
            let number = plain.below(bound + 1);
            plain.text(&number.to_string());
        }
    }
}

pub fn lisp() -> Vec<u8> {
    let mut plain = Plain::new();
    plain.text("(begin");
    while plain.out.len() < TEN_MEGABYTES {
        plain.text(" ");
        plain.form();
    }
    plain.text(")");
    plain.out
}

pub fn mini() -> Vec<u8> {
    let mut plain = Plain::new();
    while plain.out.len() < TEN_MEGABYTES {
        plain.declaration();
    }
    plain.out
}

/// The same, less what C does not have: an empty struct, and a declaration as the body of an `if`.
pub fn c() -> Vec<u8> {
    let text = String::from_utf8(mini()).unwrap().replace("{\n};", "{\n    int x;\n};");
    let types = ["int", "float", "char", "void", "struct"];
    let mend = |text: String, name| text.replace(&format!(") {name} "), &format!(") ; {name} "));
    types.into_iter().fold(text, mend).into()
}
