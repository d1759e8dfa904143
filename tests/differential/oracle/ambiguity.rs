//! Counts the derivations of every short text, by writing them all out.

use super::characters::{is_word_character, same, BLANKS};
use crate::model::{Alternative, Folding, Grammar, Item, Repeat, Spacing};
use std::collections::{BTreeMap, BTreeSet};

/// Past this many forms for one item, texts of that length are not counted.
const MOST_FORMS: usize = 600;

/// Gaps in a row are one, of the stricter kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Atom {
    Character(char),
    TokensGap,
    WordsGap,
}

/// Each form of a text, with its number of derivations up to 2.
type Forms = BTreeMap<Vec<Atom>, u8>;

struct Counter<'a> {
    grammar: &'a Grammar,
    alphabet: &'a BTreeSet<char>,
    max_len: usize,
    symbols: &'a [Forms],
}

/// The characters that the grammar tells apart, and one of each kind that it does not.
pub fn alphabet(grammar: &Grammar) -> BTreeSet<char> {
    let mut alphabet = BTreeSet::from([' ', '~', 'z']);
    for item in grammar.items() {
        match item {
            Item::Text(text, _) => alphabet.extend(text.chars()),
            Item::Class(class) => alphabet.extend(&class.members),
            _ => {}
        }
    }
    let cases = Vec::from_iter(
        alphabet.iter().flat_map(|&one| ('A'..='z').filter(move |&other| same(one, other, true))),
    );
    alphabet.extend(cases.into_iter().filter(|_| grammar.folding != Folding::Nothing));
    alphabet
}

/// The start symbol's texts of up to `max_len` bytes with several derivations, unless there are too
/// many to count.
pub fn ambiguous_texts(grammar: &Grammar, max_len: usize) -> Option<BTreeSet<String>> {
    let alphabet = alphabet(grammar);
    let mut symbols = vec![Forms::new(); grammar.symbols.len()];
    loop {
        let counter = Counter { grammar, alphabet: &alphabet, max_len, symbols: &symbols };
        let next = grammar
            .symbol_ids()
            .map(|symbol| counter.symbol(symbol))
            .collect::<Option<Vec<_>>>()?;
        if next == symbols {
            let margin = gap(if grammar.margin(0) == Spacing::None {
                Spacing::None
            } else {
                Spacing::Tokens
            });
            let mut texts = BTreeMap::new();
            for (form, count) in counter.join(&counter.join(&margin, &symbols[0])?, &margin)? {
                counter.spell(&form, String::new(), &mut |text| {
                    *texts.entry(text).or_insert(0u32) += u32::from(count)
                });
            }
            return Some(texts.into_iter().filter(|text| text.1 > 1).map(|text| text.0).collect());
        }
        symbols = next;
    }
}

fn gap(spacing: Spacing) -> Forms {
    let form = match spacing {
        Spacing::Words => vec![Atom::WordsGap],
        Spacing::Tokens => vec![Atom::TokensGap],
        Spacing::None => Vec::new(),
    };
    Forms::from([(form, 1)])
}

fn characters(form: &[Atom]) -> impl Iterator<Item = char> + '_ {
    form.iter().filter_map(|atom| match atom {
        Atom::Character(character) => Some(*character),
        _ => None,
    })
}

fn add(forms: &mut Forms, more: impl IntoIterator<Item = (Vec<Atom>, u8)>) -> Option<()> {
    for (form, count) in more {
        let known = forms.entry(form).or_insert(0);
        *known = (*known + count).min(2);
    }
    (forms.len() <= MOST_FORMS).then_some(())
}

impl Counter<'_> {
    fn symbol(&self, symbol: usize) -> Option<Forms> {
        let mut forms = self.choice(self.grammar.alternatives(symbol))?;
        if self.grammar.symbols[symbol].reserved {
            for keyword in self
                .grammar
                .keywords()
                .iter()
                .flat_map(|text| text.split(BLANKS))
                .filter(|word| !word.is_empty())
            {
                self.item(&Item::Text(keyword.to_owned(), Spacing::Words))?
                    .keys()
                    .for_each(|form| _ = forms.remove(form));
            }
            forms.values_mut().for_each(|count| *count = 1);
        }
        Some(forms)
    }

    fn choice<'b>(&self, alternatives: impl Iterator<Item = &'b Alternative>) -> Option<Forms> {
        let mut forms = Forms::new();
        for alternative in alternatives {
            let sequence = alternative
                .items
                .iter()
                .try_fold(gap(Spacing::None), |so_far, item| self.join(&so_far, &self.item(item)?));
            add(&mut forms, sequence?)?;
        }
        Some(forms)
    }

    fn item(&self, item: &Item) -> Option<Forms> {
        let one_of = |is_member: &dyn Fn(char) -> bool| {
            Forms::from_iter(
                self.alphabet
                    .iter()
                    .filter(|&&one| is_member(one))
                    .map(|&one| (vec![Atom::Character(one)], 1)),
            )
        };
        match item {
            Item::Text(text, spacing) => {
                text.chars().try_fold(gap(Spacing::None), |so_far, written| {
                    self.join(
                        &so_far,
                        &one_of(&|one| same(one, written, self.grammar.folds_text(*spacing))),
                    )
                })
            }
            Item::Blank(spacing) => Some(gap(*spacing)),
            Item::Class(class) => {
                Some(one_of(&|one| class.matches(one, self.grammar.folds_classes())))
            }
            Item::Symbol(symbol) => Some(self.symbols[*symbol].clone()),
            Item::Group(alternatives) => self.choice(alternatives.iter()),
            Item::Repeat(repeat) => self.repeat(repeat),
            Item::Exclusion(exclusion) => {
                let removed = self.item(&exclusion.removed)?;
                Some(
                    self.item(&exclusion.kept)?
                        .into_keys()
                        .filter(|form| !removed.contains_key(form))
                        .map(|form| (form, 1))
                        .collect(),
                )
            }
        }
    }

    /// A turn that need not be taken has some text.
    fn repeat(&self, Repeat { item, min, max, spacing }: &Repeat) -> Option<Forms> {
        let mut turn = self.item(item)?;
        let mut so_far = gap(Spacing::None);
        let mut forms = Forms::new();
        for taken in 0..=max.unwrap_or(min + self.max_len) {
            if taken >= *min {
                add(&mut forms, so_far.clone())?;
                turn.retain(|form, _| characters(form).next().is_some());
            }
            let between = gap(if taken == 0 { Spacing::None } else { *spacing });
            so_far = self.join(&self.join(&so_far, &between)?, &turn)?;
        }
        Some(forms)
    }

    fn join(&self, firsts: &Forms, seconds: &Forms) -> Option<Forms> {
        let len = |form: &[Atom]| characters(form).map(char::len_utf8).sum::<usize>();
        let mut forms = Forms::new();
        let mut seconds =
            Vec::from_iter(seconds.iter().map(|(form, count)| (len(form), form, count)));
        seconds.sort();
        for (first, count) in firsts {
            let room = self.max_len.checked_sub(len(first));
            let joined = seconds.iter().take_while(|second| Some(second.0) <= room).map(
                |(_, second, other)| {
                    let mut form = [&first[..], second].concat();
                    form.dedup_by(|later, earlier| {
                        let are_gaps = *later.min(earlier) >= Atom::TokensGap;
                        *earlier = if are_gaps { *later.max(earlier) } else { *earlier };
                        are_gaps
                    });
                    (form, count * *other)
                },
            );
            add(&mut forms, joined)?;
        }
        Some(forms)
    }

    /// Visits each text that starts with `text` and goes on as `form`.
    fn spell(&self, form: &[Atom], text: String, visit: &mut dyn FnMut(String)) {
        match form.split_first() {
            _ if text.len() + characters(form).map(char::len_utf8).sum::<usize>()
                > self.max_len => {}
            None => visit(text),
            Some((Atom::Character(character), rest)) => {
                self.spell(rest, format!("{text}{character}"), visit)
            }
            Some((&gap, rest)) => {
                let behind = text.chars().last().unwrap_or(' ');
                let ahead = characters(rest).next();
                let passes = match gap {
                    Atom::WordsGap => BLANKS.contains(&behind) || ahead.is_none(),
                    _ => !(is_word_character(behind) && ahead.is_some_and(is_word_character)),
                };
                for blank in self.alphabet.iter().filter(|blank| BLANKS.contains(blank)) {
                    self.spell(form, format!("{text}{blank}"), visit);
                }
                if passes {
                    self.spell(rest, text, visit);
                }
            }
        }
    }
}
