//! Matching: where each symbol can end, from each place in a text.

use super::characters::{is_word_character, same, BLANKS};
use crate::model::{Alternative, Grammar, Item, Repeat, Spacing, SymbolId};

/// A set of places between the characters of a text.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Places(u128);

impl Places {
    pub fn at(place: usize) -> Places {
        Places(1 << place)
    }

    pub fn has(self, place: usize) -> bool {
        self.0 >> place & 1 == 1
    }

    /// The farthest first.
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let farthest = self.0.checked_ilog2()?;
            self.0 ^= 1 << farthest;
            Some(farthest as usize)
        })
    }

    fn or(self, other: Places) -> Places {
        Places(self.0 | other.0)
    }

    fn flat_map(self, ends: impl Fn(usize) -> Places) -> Places {
        self.iter().map(ends).fold(Places::default(), Places::or)
    }

    fn only_if(self, condition: bool) -> Places {
        Places(if condition { self.0 } else { 0 })
    }
}

/// Each method that takes `from` returns the places where its subject can end
/// when it starts at one of those.
pub struct Chart<'a> {
    pub grammar: &'a Grammar,
    pub text: Vec<char>,
    /// By start and then by symbol.
    ends: Vec<Vec<Places>>,
    /// Whether the text goes on with whatever is wanted. Its last place then stands
    /// for all the later ones too.
    is_open: bool,
}

impl<'a> Chart<'a> {
    /// The most characters in a text.
    pub const LONGEST: usize = 120;

    pub fn new(grammar: &'a Grammar, text: &str) -> Self {
        Chart::fill(grammar, text.chars().collect(), false)
    }

    /// A chart that matches if some matching text starts with `prefix`. What follows is
    /// free to have any character that is wanted, and a blank for any gap not yet ended.
    pub fn of_prefix(grammar: &'a Grammar, prefix: &[char]) -> Self {
        Chart::fill(grammar, prefix.to_vec(), true)
    }

    fn fill(grammar: &'a Grammar, text: Vec<char>, is_open: bool) -> Self {
        assert!(text.len() <= Self::LONGEST);
        let ends = vec![vec![Places::default(); grammar.symbols.len()]; text.len() + 1];
        let mut chart = Chart { grammar, text, ends, is_open };
        for start in (0..=chart.text.len()).rev() {
            while chart.learn(start) {}
        }
        chart
    }

    /// Tries every symbol at `start` once more, and returns whether that found anything new.
    fn learn(&mut self, start: usize) -> bool {
        let mut is_new = false;
        for symbol in self.grammar.symbol_ids().rev() {
            let ends = self.choice(self.grammar.alternatives(symbol), Places::at(start));
            is_new |= std::mem::replace(&mut self.ends[start][symbol], ends) != ends;
        }
        is_new
    }

    pub fn matches(&self, symbol: SymbolId) -> bool {
        self.sequence(&self.whole(symbol), Places::at(0)).has(self.text.len())
    }

    /// The items that a whole text must match.
    pub fn whole(&self, symbol: SymbolId) -> [Item; 3] {
        let margin = self.grammar.margin(symbol);
        [Item::Blank(margin), Item::Symbol(symbol), Item::Blank(margin)]
    }

    pub fn spans(&self, items: &[Item], start: usize, end: usize) -> bool {
        self.sequence(items, Places::at(start)).has(end)
    }

    fn choice<'b>(&self, options: impl Iterator<Item = &'b Alternative>, from: Places) -> Places {
        options.map(|option| self.sequence(&option.items, from)).fold(Places::default(), Places::or)
    }

    fn sequence(&self, items: &[Item], mut from: Places) -> Places {
        for item in items {
            from = self.item(item, from);
        }
        from
    }

    pub fn item(&self, item: &Item, from: Places) -> Places {
        let ignore_case = self.grammar.ignore_case;
        match item {
            _ if from.0 == 0 => from,
            Item::Text(text) => text.chars().fold(from, |from, wanted| {
                self.character(from, |typed| same(typed, wanted, ignore_case))
            }),
            Item::Class(class) => self.character(from, |typed| class.matches(typed, ignore_case)),
            Item::Blank(spacing) => self.blank(*spacing, from),
            Item::Symbol(symbol) => from.flat_map(|start| self.ends[start][*symbol]),
            Item::Group(alternatives) => self.choice(alternatives.iter(), from),
            Item::Repeat(repeat) => self.turns(repeat, 0, from),
        }
    }

    fn character(&self, from: Places, fits: impl Fn(char) -> bool) -> Places {
        from.flat_map(|at| match self.text.get(at) {
            Some(&typed) => Places::at(at + 1).only_if(fits(typed)),
            None => Places::at(at).only_if(self.is_open),
        })
    }

    pub fn blank(&self, spacing: Spacing, from: Places) -> Places {
        if spacing == Spacing::None {
            return from;
        }
        let skipped = from.flat_map(|start| {
            let blanks = self.text[start..].iter().take_while(|c| BLANKS.contains(c)).count();
            (start..=start + blanks).map(Places::at).fold(Places::default(), Places::or)
        });
        skipped.flat_map(|at| Places::at(at).only_if(self.gap_can_end(spacing, at)))
    }

    fn gap_can_end(&self, spacing: Spacing, at: usize) -> bool {
        if at == 0 || at == self.text.len() {
            return true;
        }
        let (before, after) = (self.text[at - 1], self.text[at]);
        match spacing {
            Spacing::Words => BLANKS.contains(&before),
            _ => !(is_word_character(before) && is_word_character(after)),
        }
    }

    /// The rest of a repeat that has `taken` turns behind it.
    pub fn turns(&self, repeat: &Repeat, mut taken: usize, mut from: Places) -> Places {
        let mut ends = from.only_if(taken >= repeat.min);
        while Some(taken) != repeat.max {
            from = self.item(&repeat.item, self.blank(repeat.spacing_after(taken), from));
            taken += 1;
            if taken > repeat.min.max(1) && ends.or(from) == ends {
                break;
            }
            ends = ends.or(from.only_if(taken >= repeat.min));
        }
        ends
    }
}
