//! Random generators as a person would write them: a function per symbol, xorshift
//! and `Vec::extend_from_slice`. Each has the distribution of its grammar.

use rand::SeedableRng;

pub struct Plain {
    state: u64,
    pub out: Vec<u8>,
}

pub const NOUNS: [&str; 5] = ["man", "dog", "fish", "computer", "waves"];
pub const TRANSITIVE: [&str; 4] = ["struck", "saw", "bit", "took"];
pub const INTRANSITIVE: [&str; 4] = ["slept", "jumped", "walked", "swam"];
pub const ARTICLES: [&str; 2] = ["the", "a"];
pub const ADJECTIVES: [&str; 4] = ["green", "small", "rabid", "quick"];
pub const ADVERBS: [&str; 3] = ["nearly", "suddenly", "restlessly"];
pub const PREPOSITIONS: [&str; 3] = ["on", "over", "through"];

impl Plain {
    pub fn new() -> Plain {
        Plain { state: 0x2545_f491_4f6c_dd1d, out: Vec::new() }
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        (self.state % bound as u64) as usize
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline]
    pub fn one_of(&mut self, texts: &[&str]) {
        let index = self.below(texts.len());
        self.text(texts[index]);
    }

    #[inline]
    fn byte_of(&mut self, bytes: &[u8]) {
        let index = self.below(bytes.len());
        self.out.push(bytes[index]);
    }

    #[inline]
    fn heads(&mut self) -> bool {
        self.below(2) == 1
    }

    #[inline]
    fn some_of(&mut self, bytes: &[u8]) {
        while self.heads() {
            self.byte_of(bytes);
        }
    }
}

/// `grammars/phrase-generator.bnf`
impl Plain {
    pub fn sentence(&mut self) {
        let transitive = self.heads();
        self.noun_phrase();
        self.text(" ");
        self.verb_phrase(if transitive { &TRANSITIVE } else { &INTRANSITIVE });
        if transitive {
            self.text(" ");
            self.noun_phrase();
        }
        if self.heads() {
            self.text(" ");
            self.one_of(&PREPOSITIONS);
            self.text(" ");
            self.noun_phrase();
        }
    }

    fn noun_phrase(&mut self) {
        self.one_of(&ARTICLES);
        self.text(" ");
        if self.heads() {
            self.maybe_adverb();
            self.one_of(&ADJECTIVES);
            self.text(" ");
        }
        self.one_of(&NOUNS);
    }

    fn verb_phrase(&mut self, verbs: &[&str; 4]) {
        self.maybe_adverb();
        self.one_of(verbs);
    }

    fn maybe_adverb(&mut self) {
        if self.heads() {
            self.one_of(&ADVERBS);
            self.text(" ");
        }
    }
}

const DIGITS: &[u8] = b"0123456789";
const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz";
const UNESCAPED: &[u8] = b" !#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{|}~";

/// `grammars/json.bnf`
impl Plain {
    pub fn json(&mut self) {
        self.whitespace();
        self.value();
        self.whitespace();
    }

    fn whitespace(&mut self) {
        self.some_of(b" \t\n\r");
    }

    fn structural(&mut self, text: &str) {
        self.whitespace();
        self.text(text);
        self.whitespace();
    }

    fn value(&mut self) {
        match self.below(7) {
            0 => self.text("false"),
            1 => self.text("null"),
            2 => self.text("true"),
            3 => self.collection("{", Plain::member, "}"),
            4 => self.collection("[", Plain::value, "]"),
            5 => self.number(),
            _ => self.string(),
        }
    }

    #[inline]
    fn collection(&mut self, open: &str, element: impl Fn(&mut Plain), close: &str) {
        self.structural(open);
        if self.heads() {
            element(self);
            while self.heads() {
                self.structural(",");
                element(self);
            }
        }
        self.structural(close);
    }

    fn member(&mut self) {
        self.string();
        self.structural(":");
        self.value();
    }

    fn number(&mut self) {
        if self.heads() {
            self.text("-");
        }
        if self.heads() {
            self.byte_of(&DIGITS[1..]);
            self.some_of(DIGITS);
        } else {
            self.text("0");
        }
        if self.heads() {
            self.text(".");
            self.run_of(DIGITS);
        }
        if self.heads() {
            self.byte_of(b"eE");
            if self.heads() {
                self.byte_of(b"+-");
            }
            self.run_of(DIGITS);
        }
    }

    #[inline]
    fn run_of(&mut self, bytes: &[u8]) {
        self.byte_of(bytes);
        self.some_of(bytes);
    }

    fn string(&mut self) {
        self.text("\"");
        while self.heads() {
            if self.below(8) < 7 {
                self.byte_of(UNESCAPED);
            } else if self.heads() {
                self.text("\\u");
                (0..4).for_each(|_| self.byte_of(b"0123456789abcdefABCDEF"));
            } else {
                self.text("\\");
                self.byte_of(b"\"\\/bfnrt");
            }
        }
        self.text("\"");
    }
}

/// `benches/grammars/orders.bnf` and `benches/grammars/lisp.bnf`
impl Plain {
    pub fn order(&mut self) {
        self.one_of(&["one", "two", "three", "a dozen"]);
        self.text(" ");
        self.one_of(&["small", "medium", "large"]);
        self.text(" ");
        self.one_of(&["tea", "coffee", "cocoa", "lemonade"]);
        if self.heads() {
            self.text(" with ");
            self.one_of(&["milk", "sugar", "ice", "milk and sugar"]);
        }
    }

    pub fn form(&mut self) {
        match self.below(8) {
            0..5 => self.atom(),
            5..7 => {
                self.text("(");
                self.form();
                while self.heads() {
                    self.text(" ");
                    self.form();
                }
                self.text(")");
            }
            _ => {
                self.text("'");
                self.form();
            }
        }
    }

    fn atom(&mut self) {
        match self.below(5) {
            0 => self.text("nil"),
            1 => self.text("lambda"),
            2 => self.text("define"),
            3 => self.run_of(LETTERS),
            _ => self.run_of(DIGITS),
        }
    }
}

/// `benches/grammars/requests.bnf`
impl Plain {
    pub fn request(&mut self) {
        self.text("10");
        for (least, count) in [(0, 256), (0, 256), (1, 254)] {
            self.text(".");
            self.small_integer(least, count);
        }
        self.one_of(&[" GET", " GET", " GET", " GET", " GET", " POST", " POST", " DELETE"]);
        self.one_of(&[" /articles", " /customers", " /invoices", " /search"]);
        if self.heads() {
            self.text("/");
            (0..4).for_each(|_| self.byte_of(b"0123456789abcdef"));
        }
        if self.heads() {
            self.text("?page=");
            self.small_integer(1, 99);
        }
        self.one_of(&[" HTTP/1.1 ", " HTTP/2 "]);
        self.one_of(&["200", "200", "200", "200", "200", "200", "304", "404"]);
    }

    fn small_integer(&mut self, least: usize, count: usize) {
        let value = least + self.below(count);
        let digits = [value / 100, value / 10 % 10, value % 10].map(|digit| b'0' + digit as u8);
        self.out.extend_from_slice(&digits[usize::from(value < 100) + usize::from(value < 10)..]);
    }
}

/// `sums.bnf`, `json-lists.bnf` and `logic.bnf` in `benches/grammars`. As in a fuzzer, each takes
/// its shortest alternatives once `depth` has run out.
impl Plain {
    pub fn sum(&mut self, depth: u32) {
        match if depth == 0 { 3 } else { self.below(4) } {
            operator @ (0 | 1) => {
                self.sum(depth - 1);
                self.out.push(b"+*"[operator]);
                self.sum(depth - 1);
            }
            2 => {
                self.text("(");
                self.sum(depth - 1);
                self.text(")");
            }
            _ => self.run_of(DIGITS),
        }
    }

    pub fn listed_value(&mut self, depth: u32) {
        match if depth == 0 { 2 + self.below(3) } else { self.below(5) } {
            0 => self.list("{", depth - 1, Plain::listed_member, "}"),
            1 => self.list("[", depth - 1, Plain::listed_value, "]"),
            2 => self.plain_string(),
            3 => self.plain_number(),
            _ => self.one_of(&["true", "false", "null"]),
        }
    }

    #[inline]
    fn list(&mut self, open: &str, depth: u32, element: impl Fn(&mut Plain, u32), close: &str) {
        self.text(open);
        if self.below(4) > 0 {
            element(self, depth);
            while self.below(4) > 0 {
                self.text(",");
                element(self, depth);
            }
        }
        self.text(close);
    }

    fn listed_member(&mut self, depth: u32) {
        self.plain_string();
        self.text(":");
        self.listed_value(depth);
    }

    fn plain_string(&mut self) {
        self.text("\"");
        self.some_of(LETTERS);
        self.text("\"");
    }

    fn plain_number(&mut self) {
        let form = self.below(3);
        if form == 1 {
            self.text("-");
        }
        if self.heads() {
            self.byte_of(DIGITS);
        } else {
            self.byte_of(&DIGITS[1..]);
            self.run_of(DIGITS);
        }
        if form == 2 {
            self.text(".");
            self.run_of(DIGITS);
        }
    }

    pub fn formula(&mut self, depth: u32) {
        self.clause(depth);
        while depth > 0 && self.heads() {
            self.text(" implies ");
            self.clause(depth);
        }
    }

    fn clause(&mut self, depth: u32) {
        self.literal(depth);
        while let link @ (0 | 1) = if depth == 0 { 2 } else { self.below(3) } {
            self.text([" or ", " and "][link]);
            self.literal(depth);
        }
    }

    fn literal(&mut self, depth: u32) {
        match if depth == 0 { 2 } else { self.below(3) } {
            0 => {
                self.text("not ");
                self.literal(depth);
            }
            1 => {
                self.text("( ");
                self.formula(depth - 1);
                self.text(" )");
            }
            _ => self.one_of(&["raining", "sunny", "windy", "cold"]),
        }
    }
}

/// The phrase grammar for the `bnf` crate, which has no gaps, so spaces are spelt out.
pub fn bnf_sentences() -> impl FnMut() -> String {
    let words = |name: &str, words: &[&str]| format!("<{name}> ::= '{}'\n", words.join("' | '"));
    let rules = "<sentence> ::= <trans-sentence> | <intrans-sentence>
        <trans-sentence> ::= <noun-phrase> ' ' <verb-phrase> ' ' <noun-phrase> <prep-phrase>
        <intrans-sentence> ::= <noun-phrase> ' ' <intrans-verb-phrase> <prep-phrase>
        <noun-phrase> ::= <article> ' ' <modified-noun>
        <modified-noun> ::= <noun> | <modifier> ' ' <noun>
        <modifier> ::= <adjective> | <adverb> ' ' <adjective>
        <verb-phrase> ::= <trans-verb> | <adverb> ' ' <trans-verb>
        <intrans-verb-phrase> ::= <intrans-verb> | <adverb> ' ' <intrans-verb>
        <prep-phrase> ::= ' ' <preposition> ' ' <noun-phrase> | ''\n";
    let text = rules.to_owned()
        + &words("noun", &NOUNS)
        + &words("trans-verb", &TRANSITIVE)
        + &words("intrans-verb", &INTRANSITIVE)
        + &words("article", &ARTICLES)
        + &words("adjective", &ADJECTIVES)
        + &words("adverb", &ADVERBS)
        + &words("preposition", &PREPOSITIONS);
    let grammar: bnf::Grammar = text.parse().unwrap();
    let mut rng = rand::rngs::StdRng::seed_from_u64(1);
    move || grammar.generate_seeded(&mut rng).unwrap()
}
