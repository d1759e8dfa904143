//! Matching: where each symbol can end, from each place in a text.

use super::characters::{is_word_character, same};
use super::places::{Place, Places};
use crate::model::{Alternative, Exclusion, Grammar, Item, Repeat, Spacing, SymbolId};
use std::collections::BTreeSet;
use std::ops::Range;

/// If an exclusion has a text that starts with some prefix, then within so many more
/// characters it has one, or its right side has none. The random ones are made so.
const LOOK_AHEAD: usize = 3;

/// Each method that takes `from` returns the places where its subject can end
/// when it starts at one of those.
#[derive(Clone)]
pub struct Chart<'a> {
    pub grammar: &'a Grammar,
    pub text: Vec<char>,
    /// By start, by whether a comment is behind it, and then by symbol. If it is empty,
    /// symbols are expanded where they are used.
    ends: Vec<[Vec<Places>; 2]>,
    /// Where each comment that a gap may skip lies.
    pub comments: Vec<Range<usize>>,
    /// Under `%longest-match`, the items that must each match one whole token, and the tokens.
    terminals: Vec<&'a Item>,
    tokens: Vec<Range<usize>>,
    /// Where the rules' own text may lie.
    own_text: Range<usize>,
    /// What a reserved symbol does not match.
    keywords: Vec<&'a str>,
    /// Whether the text goes on with whatever is wanted. Its last place then stands
    /// for all the later ones too.
    is_open: bool,
}

impl<'a> Chart<'a> {
    /// The most characters in a text.
    pub const LONGEST: usize = 120;

    pub fn new(grammar: &'a Grammar, text: &str) -> Self {
        let chart = Chart::unfilled(grammar, text.chars().collect(), false);
        if grammar.has_lexer {
            // With no tokens yet, the first filling finds the ends of the symbols without gaps.
            Chart { terminals: grammar.terminals(), ..chart }.filled().lexed().filled()
        } else {
            chart.with_comments().filled()
        }
    }

    /// A chart that matches if some matching text starts with `prefix`. What follows is
    /// free to have any character that is wanted, and a blank for any gap not yet ended.
    pub fn of_prefix(grammar: &'a Grammar, prefix: &[char]) -> Self {
        Chart::unfilled(grammar, prefix.to_vec(), true).with_comments().filled()
    }

    /// Whether `item`, which has no gap, recursion or reserved symbol, matches `text`.
    pub fn is_text_of(grammar: &Grammar, item: &Item, text: &[char]) -> bool {
        Chart::unfilled(grammar, text.to_vec(), false).is_all(item)
    }

    /// Whether such an item has a text that starts with `text`.
    fn is_prefix_of(grammar: &Grammar, item: &Item, text: &[char]) -> bool {
        Chart::unfilled(grammar, text.to_vec(), true).is_all(item)
    }

    fn is_all(&self, item: &Item) -> bool {
        self.item(item, Places::at(0)).has(self.end())
    }

    /// Only the derivations whose own text lies within `own_text`, and includes the
    /// characters at `included`.
    pub fn narrowed(&self, own_text: Range<usize>, included: &[usize]) -> Self {
        let mut chart = Chart { own_text, ..self.clone() };
        chart.comments.retain(|comment| !included.iter().any(|at| comment.contains(at)));
        chart.filled()
    }

    fn unfilled(grammar: &'a Grammar, text: Vec<char>, is_open: bool) -> Self {
        assert!(text.len() <= Self::LONGEST);
        let (ends, comments, terminals, tokens, keywords) = Default::default();
        let own_text = 0..text.len();
        Chart { grammar, text, ends, comments, terminals, tokens, own_text, keywords, is_open }
    }

    /// Cuts the text up, as far as anything fits. The longest wins, and a tie is skipped.
    fn lexed(mut self) -> Self {
        let grammar = self.grammar;
        let mut at = 0;
        while at < self.text.len() {
            let ends = |item| self.uncut(item, Places::at(at)).iter().map(|end| end.at);
            let token = self.terminals.iter().copied().flat_map(ends).max();
            let comment = grammar.comments.iter().filter_map(|comment| {
                if grammar.has_shortest_comments {
                    ends(comment).min()
                } else {
                    ends(comment).max()
                }
            });
            let comment = comment.max();
            let blank = grammar.is_blank(self.text[at]).then_some(at + 1);
            let Some(end) = token.max(comment).max(blank).filter(|&end| end > at) else { break };
            if comment == Some(end) {
                self.comments.push(at..end);
            } else if blank != Some(end) {
                self.tokens.push(at..end);
            }
            at = end;
        }
        self
    }

    fn with_comments(mut self) -> Self {
        let grammar = self.grammar;
        let len = self.text.len();
        for comment in &grammar.comments {
            for start in 0..len {
                let goes_on = |end| Chart::is_prefix_of(grammar, comment, &self.text[start..=end]);
                // It could go on at each of its ends but the farthest.
                let end = self.item(comment, Places::at(start)).iter().next().map(|end| end.at);
                let end = end.filter(|&end| end > start && (end == len || !goes_on(end)));
                self.comments.extend(end.map(|end| start..end));
            }
        }
        self
    }

    fn filled(mut self) -> Self {
        if self.grammar.has_reserved() {
            self.keywords = self.grammar.keywords();
        }
        let nowhere = vec![Places::default(); self.grammar.symbols.len()];
        self.ends = vec![[nowhere.clone(), nowhere]; self.text.len() + 1];
        for at in (0..=self.text.len()).rev() {
            while self.learn(Place::at(at)) {}
            if self.comments.iter().any(|comment| comment.end == at) {
                while self.learn(Place { at, after_comment: true }) {}
            }
        }
        self
    }

    /// Tries every symbol at `start` once more, and returns whether that found anything new.
    fn learn(&mut self, start: Place) -> bool {
        let mut is_new = false;
        for symbol in self.grammar.symbol_ids().rev() {
            let mut ends = self.choice(self.grammar.alternatives(symbol), Places::of(start));
            if self.grammar.symbols[symbol].reserved {
                // At an open end it can always grow into a word that is not reserved.
                ends = ends.filter(|end| self.is_open_end(end) || !self.is_keyword(start, end));
            }
            let known = &mut self.ends[start.at][usize::from(start.after_comment)][symbol];
            is_new |= std::mem::replace(known, ends) != ends;
        }
        is_new
    }

    fn is_keyword(&self, start: Place, end: Place) -> bool {
        let word = &self.text[start.at..end.at];
        self.keywords.iter().any(|keyword| is_spelling_of(self.grammar, word, keyword))
    }

    pub fn end(&self) -> Place {
        Place::at(self.text.len())
    }

    fn is_open_end(&self, place: Place) -> bool {
        self.is_open && place.at == self.text.len()
    }

    pub fn matches(&self, symbol: SymbolId) -> bool {
        self.spans(&self.whole(symbol), Place::at(0), self.end())
    }

    /// The items that a whole text must match.
    pub fn whole(&self, symbol: SymbolId) -> [Item; 3] {
        let margin = self.grammar.margin(symbol);
        [Item::Blank(margin), Item::Symbol(symbol), Item::Blank(margin)]
    }

    pub fn spans(&self, items: &[Item], start: Place, end: Place) -> bool {
        self.sequence(items, Places::of(start)).has(end)
    }

    fn choice<'b>(&self, options: impl Iterator<Item = &'b Alternative>, from: Places) -> Places {
        options.map(|option| self.sequence(&option.items, from)).fold(Places::default(), Places::or)
    }

    pub fn sequence(&self, items: &[Item], mut from: Places) -> Places {
        for item in items {
            from = self.item(item, from);
        }
        from
    }

    pub fn item(&self, item: &Item, from: Places) -> Places {
        if !self.terminals.iter().any(|&terminal| std::ptr::eq(terminal, item)) {
            return self.uncut(item, from);
        }
        from.flat_map(|start| {
            let is_whole =
                |end: Place| end.at == start.at || self.tokens.contains(&(start.at..end.at));
            self.uncut(item, Places::of(start)).filter(is_whole)
        })
    }

    /// As `item`, wherever the lexer cuts.
    fn uncut(&self, item: &Item, from: Places) -> Places {
        let grammar = self.grammar;
        match item {
            _ if from.is_empty() => from,
            Item::Text(text, spacing) => text.chars().fold(from, |from, wanted| {
                self.character(from, |typed| same(typed, wanted, grammar.folds_text(*spacing)))
            }),
            Item::Class(class) => {
                self.character(from, |typed| class.matches(typed, grammar.folds_classes()))
            }
            Item::Blank(spacing) => self.blank(*spacing, from),
            Item::Symbol(symbol) if self.ends.is_empty() => {
                self.choice(grammar.alternatives(*symbol), from)
            }
            Item::Symbol(symbol) => from
                .flat_map(|start| self.ends[start.at][usize::from(start.after_comment)][*symbol]),
            Item::Group(alternatives) => self.choice(alternatives.iter(), from),
            Item::Repeat(repeat) => self.turns(repeat, 0, from),
            Item::Exclusion(exclusion) => from.flat_map(|start| self.exclusion(exclusion, start)),
        }
    }

    fn exclusion(&self, exclusion: &Exclusion, start: Place) -> Places {
        let removed = self.item(&exclusion.removed, Places::of(start));
        self.item(&exclusion.kept, Places::of(start)).filter(|end| {
            !removed.has(Place::at(end.at))
                || self.is_open_end(end)
                    && (start.at == end.at
                        || self.can_escape(exclusion, &self.text[start.at..], LOOK_AHEAD))
        })
    }

    /// Whether `prefix` and up to `spare` more characters lead to a text of `exclusion`.
    fn can_escape(&self, exclusion: &Exclusion, prefix: &[char], spare: usize) -> bool {
        let grammar = self.grammar;
        let Exclusion { kept, removed } = exclusion;
        let goes_on = |next| self.can_escape(exclusion, &[prefix, &[next]].concat(), spare - 1);
        Chart::is_prefix_of(grammar, kept, prefix)
            && (!Chart::is_prefix_of(grammar, removed, prefix)
                || Chart::is_text_of(grammar, kept, prefix)
                    && !Chart::is_text_of(grammar, removed, prefix)
                || spare > 0 && letters(grammar, kept).into_iter().rev().any(goes_on))
    }

    fn character(&self, from: Places, fits: impl Fn(char) -> bool) -> Places {
        from.flat_map(|Place { at, .. }| match self.text.get(at) {
            Some(&typed) => Places::at(at + 1).only_if(fits(typed) && self.own_text.contains(&at)),
            None => Places::at(at).only_if(self.is_open),
        })
    }

    pub fn blank(&self, spacing: Spacing, from: Places) -> Places {
        if spacing == Spacing::None {
            return from;
        }
        self.past_filling(from).filter(|end| self.gap_can_end(spacing, end))
    }

    /// Whether blanks and comments can take everything between two places.
    pub fn is_filling(&self, from: usize, to: usize) -> bool {
        self.past_filling(Places::at(from)).has(Place::at(to))
    }

    /// The places after any number of blanks and comments.
    fn past_filling(&self, from: Places) -> Places {
        let mut all = from;
        let mut newest = from;
        loop {
            newest = newest.flat_map(|Place { at, .. }| {
                let is_blank = self.text.get(at).is_some_and(|&typed| self.grammar.is_blank(typed))
                    && !self.tokens.iter().any(|token| token.start == at);
                let mut ends = Places::at(at + 1).only_if(is_blank);
                for comment in self.comments.iter().filter(|comment| comment.start == at) {
                    ends = ends.or(Places::of(Place { at: comment.end, after_comment: true }));
                }
                ends
            });
            if newest.is_empty() {
                return all;
            }
            all = all.or(newest);
        }
    }

    fn gap_can_end(&self, spacing: Spacing, Place { at, after_comment }: Place) -> bool {
        if after_comment || at == 0 || at == self.text.len() {
            return true;
        }
        let (before, after) = (self.text[at - 1], self.text[at]);
        match spacing {
            Spacing::Words => self.grammar.is_blank(before),
            _ => self.grammar.has_lexer || !(is_word_character(before) && is_word_character(after)),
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

/// Whether `word` is `keyword`, in any case if keywords are folded.
pub fn is_spelling_of(grammar: &Grammar, word: &[char], keyword: &str) -> bool {
    let folds = grammar.folds_text(Spacing::Tokens);
    word.len() == keyword.chars().count()
        && word.iter().zip(keyword.chars()).all(|(&typed, wanted)| same(typed, wanted, folds))
}

/// The characters that are written in `item` and in the symbols that it uses.
fn letters(grammar: &Grammar, item: &Item) -> BTreeSet<char> {
    let mut all = BTreeSet::new();
    for item in item.with_nested() {
        match item {
            Item::Text(text, _) => all.extend(text.chars()),
            Item::Class(class) => all.extend(&class.members),
            Item::Symbol(symbol) => {
                let items = grammar.alternatives(*symbol).flat_map(|option| &option.items);
                all.extend(items.flat_map(|item| letters(grammar, item)));
            }
            _ => {}
        }
    }
    all
}
