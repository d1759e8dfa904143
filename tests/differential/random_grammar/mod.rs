//! Random grammars. They are small and use few letters, so that their
//! alternatives overlap and short texts reach every part of them.

mod lexical;
mod operators;
mod sketches;

use crate::model::*;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// `ß` has no capital, that of `ɐ` is wider than it, and that of `ſ` is narrower.
const ALPHABETS: [&str; 11] =
    ["ab", "abc", "ab,", "a+,", "aAb", "aé,", "ékÉß", "ɐſs", "ɐⱯa", "k\u{212a}_", "a漢🦀"];
const SPACINGS: [Spacing; 3] = [Spacing::Words, Spacing::Tokens, Spacing::None];
const WITH_GAPS: [Spacing; 3] = [Spacing::Words, Spacing::Tokens, Spacing::Tokens];
const COUNTS: [(usize, Option<usize>); 10] = [
    (0, Some(1)),
    (0, Some(1)),
    (0, None),
    (0, None),
    (1, None),
    (1, None),
    (2, None),
    (2, Some(2)),
    (0, Some(2)),
    (1, Some(3)),
];

/// Each shape leans towards other machines and optimisations.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Any symbol anywhere: cycles, left recursion and ambiguity.
    Tangled,
    /// Symbols use only later ones, so every language is regular.
    Layered,
    /// Recursion stands between brackets, so one byte of look-ahead often decides.
    Nested,
    /// Layered, and the last symbol turns words into words.
    Dictionary,
    /// Recursive rules start alike and part late: LR, but not LL.
    LatePartings,
    /// No fixed look-ahead decides between two readings.
    Forks,
    /// Readings part and meet again.
    Merges,
    /// Statements whose keywords start like each other and like names.
    Keywords,
    /// Expressions with levels of precedence, and statements with a dangling `else`.
    Operators,
    /// Regular, but with too many states for any table.
    BlowUp,
}

/// Shapes take turns, so that a small sample has them all.
const SHAPES: [Shape; 13] = {
    use Shape::*;
    [
        Tangled,
        Keywords,
        Nested,
        LatePartings,
        Tangled,
        Forks,
        Keywords,
        Layered,
        Merges,
        Tangled,
        Keywords,
        Nested,
        Dictionary,
    ]
};
/// One grammar in so many blows up, which costs the compiler a second.
pub const BLOW_UP_PERIOD: u64 = 40;

pub fn random_grammar(seed: u64) -> Grammar {
    let blows_up = seed % BLOW_UP_PERIOD == BLOW_UP_PERIOD - 1;
    let shape = if blows_up { Shape::BlowUp } else { SHAPES[seed as usize % SHAPES.len()] };
    written(seed, shape, false)
}

/// A grammar with `%longest-match`, precedence or both.
pub fn random_language(seed: u64) -> Grammar {
    use Shape::*;
    let shapes = [Operators, Keywords, Operators, Tangled, Operators, Nested, Operators, Layered];
    let turn = seed as usize % shapes.len();
    // Precedence does not need a lexer.
    let mut grammar = written(seed, shapes[turn], turn != 2);
    // A leaf would hide how the expressions and statements are grouped.
    let has_levels = !grammar.levels.is_empty();
    grammar.symbols.iter_mut().take(2).for_each(|symbol| symbol.is_leaf &= !has_levels);
    grammar
}

fn written(seed: u64, shape: Shape, has_lexer: bool) -> Grammar {
    use Shape::*;
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut author = Author {
        shape,
        has_lexer,
        letters: pick(rng, &ALPHABETS).chars().collect(),
        symbols: pick(rng, &[1, 2, 2, 3, 3, 3, 4, 4, 6]).max(if has_lexer { 3 } else { 1 }),
        blank_rate: pick(rng, &[0.0, 0.0, 0.15]),
        output_rate: if shape == Dictionary { 0.8 } else { pick(rng, &[0.0, 0.3, 0.7]) },
        placeholder_rate: pick(rng, &[0.0, 0.6, 0.6, 0.8]),
        style_change_rate: pick(rng, &[0.0, 0.0, 0.6]),
        exclusion_rate: pick(rng, &[0.0, 0.0, 0.3]),
        symbol: 0,
        notation: Notation::Plain,
        spacing: Spacing::Words,
        rng,
    };
    let mut grammar = author.grammar();
    add_tree_directives(&mut grammar, seed);
    grammar
}

/// These have a random stream of their own, so that they leave the rules of a seed alone.
fn add_tree_directives(grammar: &mut Grammar, seed: u64) {
    let rng = &mut StdRng::seed_from_u64(!seed);
    if rng.random_bool(0.5) {
        for (id, symbol) in grammar.symbols.iter_mut().enumerate() {
            // The first symbol has the largest trees, which a leaf would do away with.
            symbol.is_leaf = rng.random_bool(if id == 0 { 0.1 } else { 0.3 });
            symbol.is_hidden = !symbol.is_leaf && rng.random_bool(0.4);
        }
    }
}

pub fn pick<T: Copy>(rng: &mut StdRng, options: &[T]) -> T {
    *options.choose(rng).unwrap()
}

struct Author<'a> {
    rng: &'a mut StdRng,
    shape: Shape,
    has_lexer: bool,
    letters: Vec<char>,
    symbols: usize,
    /// How often a character of quoted text or of a class is a blank.
    blank_rate: f64,
    output_rate: f64,
    placeholder_rate: f64,
    style_change_rate: f64,
    exclusion_rate: f64,
    /// The symbol being written, and the directives in force there.
    symbol: SymbolId,
    notation: Notation,
    spacing: Spacing,
}

impl Author<'_> {
    fn chance(&mut self, probability: f64) -> bool {
        self.rng.random_bool(probability)
    }

    fn several<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.rng.random_range(1..=most)).map(|_| make(self)).collect()
    }

    fn grammar(&mut self) -> Grammar {
        let ignore_case = self.chance(if self.shape == Shape::Keywords { 0.15 } else { 0.35 });
        self.change_style();
        let mut grammar = Grammar { has_lexer: self.has_lexer, ..Grammar::default() };
        grammar.symbols = match self.shape {
            Shape::Operators => self.operators(&mut grammar),
            Shape::LatePartings => self.sketched(&sketches::LATE_PARTINGS),
            Shape::Forks => self.sketched(&sketches::FORKS),
            Shape::Merges => self.sketched(&sketches::MERGES),
            Shape::Keywords => self.statements(),
            Shape::BlowUp => vec![sketches::blow_up()],
            _ => (0..self.symbols).map(|symbol| self.symbol(symbol, ignore_case)).collect(),
        };
        grammar.policy = pick(self.rng, &[Policy::Random, Policy::PerSymbol, Policy::Global]);
        grammar.folding = if ignore_case { Folding::Everything } else { Folding::Nothing };
        grammar.otherwise = self.chance(0.6).then(|| pick(self.rng, &["?", "no idea", ""]));
        grammar.stop = self.chance(0.25).then(|| self.rng.random_range(grammar.symbol_ids()));
        self.add_token_directives(&mut grammar);
        if self.has_lexer {
            self.add_lexer_directives(&mut grammar);
        }
        grammar
    }

    fn change_style(&mut self) {
        self.notation = pick(self.rng, &[Notation::Plain, Notation::Ebnf]);
        self.spacing = pick(self.rng, if self.has_lexer { &WITH_GAPS } else { &SPACINGS });
    }

    fn symbol(&mut self, symbol: SymbolId, ignore_case: bool) -> Symbol {
        self.symbol = symbol;
        let capitalized = ignore_case && self.chance(0.4);
        Symbol { capitalized, rules: self.several(2, Self::rule), ..Symbol::default() }
    }

    fn rule(&mut self) -> Rule {
        if self.chance(self.style_change_rate) {
            self.change_style();
        }
        let alternatives = if self.shape == Shape::Dictionary && self.symbol + 1 == self.symbols {
            self.several(6, Self::dictionary_entry)
        } else {
            self.several(if self.shape == Shape::Tangled { 3 } else { 2 }, Self::top_alternative)
        };
        Rule::new(self.notation, self.spacing, alternatives)
    }

    fn dictionary_entry(&mut self) -> Alternative {
        let words = self.several(2, |author| Item::Text(author.word(), author.spacing));
        let output = vec![Output::Text(pick(self.rng, &["X", "Y", "Z z", ""]).to_owned())];
        Alternative { items: self.spaced(words), output: Some(output), weight: 1 }
    }

    fn top_alternative(&mut self) -> Alternative {
        let alternative = self.alternative(2);
        self.maybe_with_output(alternative)
    }

    fn maybe_with_output(&mut self, mut alternative: Alternative) -> Alternative {
        if self.chance(self.output_rate) {
            let numbered = alternative.items.iter().filter(|item| item.is_numbered()).count();
            alternative.output = Some(self.output(numbered));
        }
        alternative
    }

    /// `depth` is how many more groups and repeats may nest.
    fn alternative(&mut self, depth: usize) -> Alternative {
        let items = if self.shape == Shape::Nested && self.chance(0.4) {
            let (open, close) = pick(self.rng, &[("(", ")"), ("[", "]"), ("{", "}")]);
            let inner = Item::Symbol(self.rng.random_range(0..self.symbols));
            vec![self.text(open), inner, self.text(close)]
        } else {
            self.several(depth + 1, |author| author.item(depth))
        };
        let weight = if self.chance(0.15) { pick(self.rng, &[2, 2, 3, 5, 7, 11]) } else { 1 };
        Alternative { items: self.spaced(items), output: None, weight }
    }

    /// Puts a blank between most of `items`.
    fn spaced(&mut self, items: Vec<Item>) -> Vec<Item> {
        let mut spaced = Vec::new();
        for item in items {
            // Fixed texts that touch would be one token.
            let is_apart = self.has_lexer
                && !item.is_numbered()
                && spaced.last().is_some_and(|it: &Item| !it.is_numbered());
            if !spaced.is_empty() && (is_apart || self.chance(0.75)) {
                spaced.push(Item::Blank(self.spacing));
            }
            spaced.push(item);
        }
        spaced
    }

    fn item(&mut self, depth: usize) -> Item {
        if self.notation == Notation::Plain || depth == 0 || !self.chance(0.25) {
            return self.operand(depth);
        }
        let item = match self.operand(depth - 1) {
            // A repeated class is refused where it would have gaps between its turns.
            class @ Item::Class(_) if self.spacing != Spacing::None => return class,
            item => item,
        };
        let (min, max) = pick(self.rng, &COUNTS);
        Item::Repeat(Box::new(Repeat { item, min, max, spacing: self.spacing }))
    }

    fn operand(&mut self, depth: usize) -> Item {
        let is_ebnf = self.notation == Notation::Ebnf;
        let first_usable = if self.shape == Shape::Tangled { 0 } else { self.symbol + 1 };
        if is_ebnf && depth > 0 && self.chance(0.2) {
            Item::Group(self.several(3, |author| author.alternative(depth - 1)))
        } else if is_ebnf && self.spacing == Spacing::None && self.chance(self.exclusion_rate) {
            self.letters_to_keep().without(self.letters_to_remove())
        } else if is_ebnf && self.chance(0.15) {
            Item::Class(self.class())
        } else if first_usable < self.symbols && self.chance(0.4) {
            Item::Symbol(self.rng.random_range(first_usable..self.symbols))
        } else if self.chance(0.15) {
            self.text("")
        } else {
            Item::Text(self.word(), self.spacing)
        }
    }

    fn text(&self, text: &str) -> Item {
        Item::Text(text.to_owned(), self.spacing)
    }

    fn class(&mut self) -> Class {
        if self.chance(0.08) {
            return Class { negated: true, members: Vec::new() };
        }
        let mut members = self.several(3, Self::character);
        members.sort_unstable();
        members.dedup();
        Class { negated: self.chance(0.2), members }
    }

    fn word(&mut self) -> String {
        // Long texts are copied by other code than short ones.
        let most = if self.chance(0.03) { 20 } else { pick(self.rng, &[1, 1, 2]) };
        String::from_iter(self.several(most, Self::character))
    }

    fn character(&mut self) -> char {
        if !self.has_lexer && self.chance(self.blank_rate) {
            pick(self.rng, &[' ', ' ', ' ', '\t'])
        } else {
            pick(self.rng, &self.letters)
        }
    }

    fn output(&mut self, numbered: usize) -> Vec<Output> {
        let mut usable = Vec::from_iter(1..=numbered);
        let mut output = Vec::new();
        for _ in 0..self.rng.random_range(1..=4) {
            if !output.is_empty() && self.chance(0.5) {
                output.push(Output::Gap);
            }
            output.push(if !usable.is_empty() && self.chance(self.placeholder_rate) {
                let number = pick(self.rng, &usable);
                // Elsewhere, `$1$1` could double the output for each letter of the input.
                let is_shallow =
                    matches!(self.shape, Shape::Layered | Shape::Nested | Shape::Dictionary);
                usable.retain(|&other| other != number || is_shallow);
                Output::Placeholder(number)
            } else {
                let texts = ["P", "Q", "R", "(", ")", "Ü", " ", ""];
                Output::Text(pick(self.rng, &texts).to_owned())
            });
        }
        output
    }
}
