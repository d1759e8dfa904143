//! Expressions with levels of precedence, and statements with a dangling `else`.

use super::{pick, Author, WITH_GAPS};
use crate::model::*;
use rand::seq::{IndexedRandom, SliceRandom};

/// They run together where no gap parts them.
const SIGNS: [&str; 7] = ["+", "++", "-", "->", "--", "+-", "++++"];
/// Each is an alternative of a sketch, with the marks that can be its first keyword.
const OPERATORS: [(&str, &str); 12] = [
    ("0a0", "a"),
    ("0b0", "b"),
    ("0g0", "de"),
    ("020", "de"),
    ("0?0:0", "?"),
    ("0[0]", "["),
    ("0b", "b"),
    ("0c", "c"),
    ("a0", "a"),
    ("c0", "c"),
    ("20", "de"),
    ("00", ""),
];
/// `i` is `if`, and `l` is `else`.
const STATEMENTS: [&str; 4] = ["i1|i1l1|x", "i1|i1l1|w1|x3", "i1o|x|x3", "i1o|w1|x"];

impl Author<'_> {
    /// Also declares their precedence in `grammar`.
    pub(super) fn operators(&mut self, grammar: &mut Grammar) -> Vec<Symbol> {
        self.notation = Notation::Ebnf;
        self.spacing = pick(self.rng, &WITH_GAPS);
        let mut signs = SIGNS;
        signs.shuffle(self.rng);
        let operators = Vec::from_iter(OPERATORS.sample(self.rng, 5).copied());
        grammar.levels = self.levels(&operators, &signs);
        grammar.nearest = Some("l");

        // Blanks after a name must not make `n3` the longer.
        let expressions = operators.iter().map(|it| it.0).chain(["n", "n3", "(0)"]).collect();
        let statements = pick(self.rng, &STATEMENTS).split('|').collect();
        let [expression, statement] = [expressions, statements].map(|mut options: Vec<_>| {
            options.shuffle(self.rng);
            options.join("|")
        });
        let mut symbols = self.fill_in(&[&expression, &statement, "d|e", "|!"], &signs);
        symbols.extend(self.name(symbols.len()));
        symbols
    }

    fn levels(
        &mut self,
        operators: &[(&str, &'static str)],
        signs: &[&'static str],
    ) -> Vec<(Fixity, Vec<&'static str>)> {
        let mut fixities = [Fixity::Left, Fixity::Left, Fixity::Right, Fixity::Unary];
        fixities.shuffle(self.rng);
        let mut levels = Vec::from(fixities.map(|fixity| (fixity, Vec::new())));
        for (outline, marks) in operators {
            for mark in marks.split_inclusive(|_| true) {
                let keyword = "abcde".find(mark).map_or(mark, |nth| signs[nth]);
                let is_unary = !outline.starts_with('0') && self.chance(0.75);
                let fits = |level: &&mut (Fixity, _)| (level.0 == Fixity::Unary) == is_unary;
                let mut fitting = Vec::from_iter(levels.iter_mut().filter(fits));
                if !fitting.iter().any(|level| level.1.contains(&keyword)) {
                    fitting.shuffle(self.rng);
                    fitting[0].1.push(keyword);
                }
            }
        }
        levels.retain(|level| !level.1.is_empty());
        levels
    }
}
