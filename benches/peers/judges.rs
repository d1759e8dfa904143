//! The three problems solved by hand, with `String`s and buffered I/O.

use crate::generators::{ADJECTIVES, ADVERBS, ARTICLES, INTRANSITIVE, PREPOSITIONS, TRANSITIVE};
use std::io::{BufRead, Result, Write};

pub const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

pub fn incitatus(numbers: &[&str], input: impl BufRead, mut out: impl Write) -> Result<()> {
    let value =
        |word: &str| numbers.iter().position(|number| *number == word).map(|index| index + 1);
    for line in input.lines() {
        let line = line?.to_lowercase();
        let words: Vec<&str> = line.split_whitespace().collect();
        let sum = match words[..] {
            ["stop", ..] => break,
            ["what", "is", a, "and" | "plus", b] | ["what", "are", a, "and", b] => {
                value(a).zip(value(b))
            }
            _ => None,
        };
        match sum {
            Some((a, b)) => writeln!(out, "{}.", vec!["clop"; a + b].join(" "))?,
            None => writeln!(out, "Neigh!")?,
        }
    }
    out.flush()
}

struct Phrases<'a> {
    nouns: &'a [&'a str],
    k: usize,
}

impl Phrases<'_> {
    fn choose<'a>(&mut self, options: &[&'a str]) -> &'a str {
        self.k += 1;
        options[self.k % options.len()]
    }

    fn sequence(&mut self, names: &[&str]) -> String {
        let parts: Vec<String> =
            names.iter().map(|name| self.expand(name)).filter(|part| !part.is_empty()).collect();
        parts.join(" ")
    }

    fn either(&mut self, first: &[&str], second: &[&str]) -> String {
        self.k += 1;
        self.sequence([first, second][self.k % 2])
    }

    fn expand(&mut self, name: &str) -> String {
        match name {
            "sentence" => self.either(&["trans-sentence"], &["intrans-sentence"]),
            "trans-sentence" => self.sequence(&["subject", "verb-phrase", "object", "prep-phrase"]),
            "intrans-sentence" => self.sequence(&["subject", "intrans-verb-phrase", "prep-phrase"]),
            "subject" | "object" | "noun-phrase" => self.sequence(&["article", "modified-noun"]),
            "modified-noun" => self.either(&["noun"], &["modifier", "noun"]),
            "modifier" => self.either(&["adjective"], &["adverb", "adjective"]),
            "verb-phrase" => self.either(&["trans-verb"], &["adverb", "trans-verb"]),
            "intrans-verb-phrase" => self.either(&["intrans-verb"], &["adverb", "intrans-verb"]),
            "prep-phrase" => self.either(&["preposition", "noun-phrase"], &[]),
            "noun" => self.choose(self.nouns).to_owned(),
            "trans-verb" => self.choose(&TRANSITIVE).to_owned(),
            "intrans-verb" => self.choose(&INTRANSITIVE).to_owned(),
            "article" => self.choose(&ARTICLES).to_owned(),
            "adjective" => self.choose(&ADJECTIVES).to_owned(),
            "adverb" => self.choose(&ADVERBS).to_owned(),
            "preposition" => self.choose(&PREPOSITIONS).to_owned(),
            _ => String::new(),
        }
    }
}

pub fn phrases(nouns: &[&str], input: impl BufRead, mut out: impl Write) -> Result<()> {
    let mut phrases = Phrases { nouns, k: 0 };
    for line in input.lines() {
        writeln!(out, "{}", phrases.expand(line?.trim()))?;
    }
    out.flush()
}

#[derive(Default)]
struct Taunter {
    turns: [usize; 11],
    taunts: usize,
}

impl Taunter {
    fn turn(&mut self, symbol: usize, options: usize) -> usize {
        self.turns[symbol] += 1;
        (self.turns[symbol] - 1) % options
    }

    fn word(&mut self, symbol: usize, words: &[&'static str]) -> &'static str {
        words[self.turn(symbol, words.len())]
    }

    fn taunt(&mut self) -> String {
        self.taunts += 1;
        match self.turn(0, 4) {
            1 => format!("{} {}", self.taunt(), self.sentence()),
            2 => {
                let noun = self.noun();
                format!("{}{}!", noun[..1].to_uppercase(), &noun[1..])
            }
            _ => self.sentence(),
        }
    }

    fn sentence(&mut self) -> String {
        match self.turn(1, 3) {
            0 => format!("Your {} a {}", self.past(), self.modified_noun()),
            1 => {
                let person = self.word(2, &["steed", "king", "first-born"]);
                format!(
                    "Your {person} {} a {}",
                    self.word(3, &["is", "masquerades as"]),
                    self.modified_noun()
                )
            }
            _ => format!("Your {} a {}", self.past(), self.noun()),
        }
    }

    fn past(&mut self) -> String {
        let person = self.word(4, &["mother", "father", "grandmother", "grandfather", "godfather"]);
        format!("{person} {}", self.word(5, &["was", "personified"]))
    }

    fn modified_noun(&mut self) -> String {
        if self.turn(6, 2) == 0 {
            return self.noun().to_owned();
        }
        let adjective = self.word(
            7,
            &["silly", "wicked", "sordid", "naughty", "repulsive", "malodorous", "ill-tempered"],
        );
        if self.turn(8, 2) == 0 {
            return format!("{adjective} {}", self.noun());
        }
        let adverb = self.word(
            9,
            &["conspicuously", "categorically", "positively", "cruelly", "incontrovertibly"],
        );
        format!("{adverb} {adjective} {}", self.noun())
    }

    fn noun(&mut self) -> &'static str {
        self.word(
            10,
            &[
                "hamster", "coconut", "duck", "herring", "newt", "peril", "chicken", "vole",
                "parrot", "mouse", "twit",
            ],
        )
    }
}

pub fn taunt_bot(input: impl BufRead, mut out: impl Write) -> Result<()> {
    let mut taunter = Taunter::default();
    for (index, line) in input.lines().enumerate() {
        let line = line?;
        let tokens: Vec<&str> = line.split_whitespace().collect();
        write!(out, "{}Knight: {}", if index == 0 { "" } else { " \n\n" }, tokens.join(" "))?;
        let words =
            tokens.iter().filter(|token| token.contains(|c: char| c.is_ascii_alphabetic())).count();
        let lower = line.to_lowercase();
        let mut letters = lower.chars();
        taunter.taunts = 0;
        if "theholygrail".chars().all(|wanted| letters.any(|letter| letter == wanted)) {
            write!(out, " \nTaunter: (A childish hand gesture).")?;
            taunter.taunts = 1;
        }
        while taunter.taunts < words.div_ceil(3) {
            write!(out, " \nTaunter: {}.", taunter.taunt())?;
        }
    }
    writeln!(out)?;
    out.flush()
}
