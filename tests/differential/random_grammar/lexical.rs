//! Names, exclusions, comments, and the directives that are about tokens.

use super::{pick, Author, Shape};
use crate::model::*;
use rand::RngExt;

impl Author<'_> {
    /// The symbol `id` for names, and any that it needs.
    pub(super) fn name(&mut self, id: SymbolId) -> Vec<Symbol> {
        let must_reserve = self.has_lexer && self.shape == Shape::Keywords;
        let mut symbols = if !must_reserve && self.chance(0.3) {
            let name = Item::Symbol(id + 1).without(self.letters_to_remove());
            vec![Symbol::lexical(name), Symbol::lexical(self.letters_to_keep())]
        } else {
            let (first, rest) = pick(self.rng, &[("abc", "abc"), ("ab", "ab1"), ("aAb", "abB")]);
            let name = Item::sequence([Item::one_of(first), Item::one_of(rest).times(0, None)]);
            vec![Symbol { reserved: must_reserve || self.chance(0.75), ..Symbol::lexical(name) }]
        };
        if self.chance(0.4) {
            symbols[0].is_token = true;
            symbols.iter_mut().for_each(|symbol| symbol.rules[0].written_spacing = self.spacing);
        }
        symbols
    }

    /// The left side of an exclusion. It has the text `c`.
    pub(super) fn letters_to_keep(&mut self) -> Item {
        let (min, max) = pick(self.rng, &[(1, None), (1, None), (0, None), (1, Some(3))]);
        match self.rng.random_range(0..5) {
            0 => Item::text("c").or(Item::one_of("ab").times(1, Some(2))),
            _ => Item::one_of("abc").times(min, max),
        }
    }

    /// The right side of an exclusion. It lacks the text `c`.
    pub(super) fn letters_to_remove(&mut self) -> Item {
        let mut word = || Item::text(pick(self.rng, &["a", "b", "ab", "ba", "aa"]));
        let one = word();
        let other = word();
        let any = Item::one_of("abc").times(0, None);
        match self.rng.random_range(0..5) {
            0 => one,
            1 => one.or(other),
            2 => Item::sequence([one, any]),
            3 => Item::sequence([any, one]),
            _ => Item::one_of("ab").times(0, None),
        }
    }

    pub(super) fn add_token_directives(&mut self, grammar: &mut Grammar) {
        let is_statements = matches!(self.shape, Shape::Keywords | Shape::Operators);
        let last = grammar.symbols.len() - 1;
        if !is_statements && self.shape != Shape::BlowUp && !self.has_lexer && self.chance(0.15) {
            let exclusion = self.letters_to_keep().without(self.letters_to_remove());
            grammar.symbols[last].rules.extend(Symbol::lexical(exclusion).rules);
        }
        if !is_statements && last > 0 && self.chance(if self.has_lexer { 0.7 } else { 0.2 }) {
            grammar.declare_token(self.rng.random_range(1..=last));
        }
        if grammar.keywords().is_empty() {
            return;
        }
        let rate = if is_statements { 0.55 } else { 0.25 };
        if grammar.folding == Folding::Nothing && self.chance(rate) {
            grammar.folding = Folding::Keywords;
        }
        if self.chance(rate + 0.15) {
            let (line, bracketed) = pick(self.rng, &[(true, false), (false, true), (true, true)]);
            if line {
                let opener = self.opener(grammar, '#');
                grammar.comments.push(self.line_comment(opener));
            }
            if bracketed {
                let opener = self.opener(grammar, '{');
                grammar.comments.push(self.bracketed_comment(opener));
            }
        }
    }

    pub(super) fn add_lexer_directives(&mut self, grammar: &mut Grammar) {
        if self.chance(0.3) {
            let opener = Item::text(self.opener(grammar, '{'));
            let closer = Item::text(pick(self.rng, &["}", "*/", "b"]));
            let inside = Item::none_of("").times(0, None);
            grammar.comments = vec![Item::sequence([opener, inside, closer])];
            grammar.has_shortest_comments = true;
        }
        if self.chance(0.3) {
            grammar.blanks = Some(pick(self.rng, &[&[' '], &[' ', '\t', '\n', '~']]));
        }
    }

    /// `unused`, or a character that starts some fixed text.
    fn opener(&mut self, grammar: &Grammar, unused: char) -> char {
        let firsts = grammar.keywords().into_iter().filter_map(|text| text.chars().next());
        let used = Vec::from_iter(firsts.filter(char::is_ascii_graphic));
        if used.is_empty() || self.chance(0.5) {
            unused
        } else {
            pick(self.rng, &used)
        }
    }

    /// A comment that nothing closes.
    fn line_comment(&mut self, opener: char) -> Item {
        let opener = Item::text(opener.to_string().repeat(pick(self.rng, &[1, 1, 2])));
        let rest = match self.rng.random_range(0..5) {
            0 => Item::one_of(" ab").times(0, None),
            1 => Item::text("ab").times(0, None),
            _ => Item::none_of("\n").times(0, None),
        };
        Item::sequence([opener, rest])
    }

    fn bracketed_comment(&mut self, opener: char) -> Item {
        if self.chance(0.35) {
            let stars = || Item::text("*").times(1, None);
            let inner = Item::none_of("*").or(Item::sequence([stars(), Item::none_of("*/")]));
            let opener = Item::text(format!("{opener}*"));
            return Item::sequence([opener, inner.times(0, None), stars(), Item::text("/")]);
        }
        let closer = pick(self.rng, &["}", "}", ")", "b"]);
        Item::sequence([
            Item::text(opener),
            Item::none_of(closer).times(0, None),
            Item::text(closer),
        ])
    }
}
