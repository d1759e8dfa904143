//! Grammars whose outline is fixed, since chance alone would seldom find it.

use super::{pick, Author, Shape};
use crate::model::*;
use rand::seq::SliceRandom;

/// The body of each symbol, a character an item. A digit is a symbol, `a` to `e` stand for
/// five different words, `n` is the symbol after the last, `g` is a group of `d` and `e`,
/// `o` is an optional `l1`, and any other mark is itself.
type Sketch = &'static [&'static str];

pub const LATE_PARTINGS: [Sketch; 6] = [
    &["1|2", "a1b|ab", "a2|c"],
    &["1|2", "a1b|ab", "a2c|ac"],
    &["a1c|a1d|a1,0", "(1)|(1,1)|b"],
    &["1=2|2", "*2|a|(0)", "1"],
    &["a1d|b2d|a2e|b1e|(0)", "c", "c"],
    &["0+1|1", "1*2|2", "(0)|(0,0)|a"],
];

pub const FORKS: [Sketch; 5] = [
    &["a0|a0b0|c"],
    &["a0a|b0b|a|b|"],
    &["0+0|0*0|(0)|a"],
    &["1c|2d", "a1b|ab", "a2bb|abb"],
    &["(1)=0|(0)|a|0,a", "a|1,a|(1)"],
];

pub const MERGES: [Sketch; 5] = [
    &["1c0|2c0|d", "(1)|a", "(2)|a|b"],
    &["120|c", "a|ab", "b(0)|(0)"],
    &["(0)0|1a|a1", "a|"],
    &["1|0,1", "2|(2)b|(1)", "(2)|a|ab"],
    &["12|21", "a1b|", "a2|b2|(0)|"],
];

const STATEMENTS: [Sketch; 6] = [
    &["1|1;0", "an|n=2|b2c1", "n|(2)|2+n"],
    &["a1b0|a1b0c0|n=1", "n|n(1)|1+n"],
    &["anb1|a1|cn1", "|n,1|(0)"],
    &["1|01", "a|bn|n;|(0)|cnn"],
    &["an1|bn|1nc", "|dn|,n"],
    &["1a1|1b|(0)", "|n|c1d"],
];

const KEYWORDS: [&str; 8] = ["a", "ab", "abb", "aba", "b", "ba", "bab", "aB"];

/// The 25th letter from the end is `a`, so a table needs 2²⁵ states.
pub fn blow_up() -> Symbol {
    let any = |min, max| Item::one_of("ab").times(min, max);
    let long = Alternative::of([any(0, None), Item::text("a"), any(24, Some(24))]);
    let alternatives = vec![long, Alternative::of([Item::text("c")])];
    let rule = Rule::new(Notation::Ebnf, Spacing::None, alternatives);
    Symbol { rules: vec![rule], ..Symbol::default() }
}

impl Author<'_> {
    pub(super) fn sketched(&mut self, sketches: &[Sketch]) -> Vec<Symbol> {
        let plain = ["a", "b", "c", "d", "e"];
        let mut words = pick(self.rng, &[plain, plain, ["a", "ab", "é", ";", "漢"]]);
        words.shuffle(self.rng);
        let sketch = pick(self.rng, sketches);
        self.fill_in(sketch, &words)
    }

    /// No keyword has a blank or touches another item, so each is plainly a word.
    pub(super) fn statements(&mut self) -> Vec<Symbol> {
        self.spacing = pick(self.rng, &[Spacing::Tokens, Spacing::Tokens, Spacing::Words]);
        let mut keywords = KEYWORDS;
        keywords.shuffle(self.rng);
        let sketch = pick(self.rng, &STATEMENTS);
        let mut symbols = self.fill_in(sketch, &keywords);
        symbols.extend(self.name(sketch.len()));
        symbols
    }

    pub(super) fn fill_in(&mut self, sketch: &[&str], words: &[&str]) -> Vec<Symbol> {
        let symbol = |body: &&str| {
            let alternative = |outline| self.outlined(outline, words, sketch.len());
            let alternatives = body.split('|').map(alternative).collect();
            let rules = vec![Rule::new(self.notation, self.spacing, alternatives)];
            Symbol { rules, ..Symbol::default() }
        };
        sketch.iter().map(symbol).collect()
    }

    fn marked(&self, mark: u8, words: &[&str], name: SymbolId) -> Item {
        let spacing = self.spacing;
        match mark {
            b'0'..=b'9' => Item::Symbol(usize::from(mark - b'0')),
            b'a'..=b'e' => self.text(words[usize::from(mark - b'a')]),
            b'n' => Item::Symbol(name),
            b'g' => self.text(words[3]).or(self.text(words[4])),
            b'o' => {
                let item = Item::sequence([self.text("l"), Item::Blank(spacing), Item::Symbol(1)]);
                Item::Repeat(Box::new(Repeat { item, min: 0, max: Some(1), spacing }))
            }
            _ => self.text(&char::from(mark).to_string()),
        }
    }

    fn outlined(&mut self, outline: &str, words: &[&str], name: SymbolId) -> Alternative {
        let mut items = Vec::from_iter(outline.bytes().map(|mark| self.marked(mark, words, name)));
        if items.is_empty() {
            items.push(self.text(""));
        }
        let items = if matches!(self.shape, Shape::Keywords | Shape::Operators) {
            items.into_iter().flat_map(|item| [Item::Blank(self.spacing), item]).skip(1).collect()
        } else {
            self.spaced(items)
        };
        self.maybe_with_output(Alternative::of(items))
    }
}
