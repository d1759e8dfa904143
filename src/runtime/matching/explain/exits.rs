//! Reads the edges of a lexer's state as characters, and spells the words that start there.

use crate::format::{is_blank, Neighbour};
use crate::runtime::tables::Lexer;
use std::collections::{BTreeMap, BTreeSet};

pub(super) const LONGEST_WORD: usize = 24;
/// More characters than this with one target are a class, and so are this many in a row.
const MOST_INITIALS: usize = 12;
pub(super) const SHORTEST_RANGE: usize = 5;
/// A sign that more signs than this can follow is no start of an operator.
const MOST_SIGNS: usize = 3;
/// The bytes that are tried to find one state's non-ASCII characters.
const DECODING_STEPS: usize = 64;

/// The part of a lexer that leads to one terminal.
#[derive(Clone, Copy)]
pub(super) struct TokenDfa<'a> {
    pub lexer: &'a Lexer,
    pub terminal: u32,
}

impl TokenDfa<'_> {
    pub fn goes_on(self, state: u32) -> bool {
        (0..=u8::MAX).any(|byte| self.after(state, byte).is_some())
    }

    fn after(self, state: u32, byte: u8) -> Option<u32> {
        let leads_on = |&next: &u32| self.lexer.reachable_from(next).any(|it| it == self.terminal);
        self.lexer.after(state, byte).filter(leads_on)
    }
}

pub(super) struct Exits {
    /// The characters of fixed text, in one case, each with its target.
    pub letters: Vec<(char, u32)>,
    /// The ASCII members of classes.
    pub members: Vec<u8>,
    pub has_wide_class: bool,
    /// Whether it takes one of several blanks, or any number of them.
    pub takes_blanks: bool,
    /// Whether it has nothing but `letters`, and the token cannot end there.
    only_spells: bool,
}

impl Exits {
    pub fn of(dfa: TokenDfa<'_>, state: u32) -> Exits {
        let mut exits = Exits {
            letters: Vec::new(),
            members: Vec::new(),
            has_wide_class: false,
            takes_blanks: false,
            only_spells: !dfa.lexer.has_read(state, dfa.terminal),
        };
        let mut decoded = Vec::new();
        let mut steps = DECODING_STEPS;
        if !decode_exits(dfa, state, &mut Vec::new(), &mut decoded, &mut steps) {
            decoded.retain(|exit| exit.0.is_ascii());
            exits.has_wide_class = true;
        }
        let mut by_target = BTreeMap::<u32, BTreeSet<char>>::new();
        // Other tokens may tell apart the states in which this one can only end.
        let mut ends = BTreeMap::new();
        let mut first_end = None;
        for (character, mut target) in decoded {
            if *ends.entry(target).or_insert_with(|| !dfa.goes_on(target)) {
                target = *first_end.get_or_insert(target);
            }
            by_target.entry(target).or_default().insert(character);
        }
        for (target, characters) in by_target {
            let loops = |&c: &char| c.is_ascii_whitespace() && dfa.after(target, c as u8).is_some();
            exits.sort_in(&characters, target, characters.iter().any(loops));
        }
        exits.only_spells &= !exits.has_wide_class;
        exits
    }

    fn sort_in(&mut self, characters: &BTreeSet<char>, target: u32, skips_blanks: bool) {
        let is_other_case = |&c: &char| folded_case(c) != c && characters.contains(&folded_case(c));
        let own: Vec<char> = characters.iter().copied().filter(|c| !is_other_case(c)).collect();
        let is_run = |run: &[char]| run[run.len() - 1] as usize - run[0] as usize + 1 == run.len();
        let (blanks, others): (Vec<char>, Vec<char>) =
            own.iter().partition(|&&c| c.is_ascii() && is_blank(c as u8));
        if others.len() > MOST_INITIALS || others.windows(SHORTEST_RANGE).any(is_run) {
            self.members.extend(characters.iter().filter(|c| c.is_ascii()).map(|&c| c as u8));
            self.has_wide_class |= others.iter().any(|c| !c.is_ascii());
            self.only_spells = false;
        } else if blanks.len() > usize::from(!skips_blanks) {
            self.letters.extend(others.iter().map(|&c| (c, target)));
            self.takes_blanks = true;
            self.only_spells = false;
        } else {
            self.letters.extend(own.iter().map(|&c| (c, target)));
        }
    }

    /// Whether `word`, which leads here, is no start of a longer word or operator, though
    /// letters may follow it.
    pub fn stands_alone(&self, word: &str) -> bool {
        if !self.members.is_empty() {
            true
        } else if word.ends_with(is_in_words) {
            !self.only_spells && word.chars().all(char::is_numeric)
        } else {
            self.letters.len() > MOST_SIGNS
        }
    }
}

/// Finds the characters that start with `begun`, and fails if those beyond ASCII are too many.
fn decode_exits(
    dfa: TokenDfa<'_>,
    state: u32,
    begun: &mut Vec<u8>,
    decoded: &mut Vec<(char, u32)>,
    steps: &mut usize,
) -> bool {
    for (byte, target) in (0..=u8::MAX).filter_map(|byte| Some((byte, dfa.after(state, byte)?))) {
        *steps = steps.saturating_sub(usize::from(!byte.is_ascii()));
        if *steps == 0 {
            break;
        }
        begun.push(byte);
        match std::str::from_utf8(begun) {
            Ok(text) => decoded.extend(text.chars().map(|character| (character, target))),
            Err(_) => drop(decode_exits(dfa, target, begun, decoded, steps)),
        }
        begun.pop();
    }
    *steps > 0
}

fn folded_case(character: char) -> char {
    let mut capitals = character.to_uppercase();
    let capital = capitals.next().filter(|_| capitals.len() == 0).unwrap_or(character);
    capital.to_lowercase().next().unwrap_or(character)
}

/// As a gap sees it, so that what is quoted as one word is what needs a blank to part it.
pub(super) fn is_in_words(character: char) -> bool {
    !character.is_ascii() || Neighbour::of(character as u8) == Neighbour::Word
}

/// Whether the two would be read as one word or one operator.
pub(super) fn read_as_one(word: &str, next: char) -> bool {
    word.ends_with(is_in_words) && is_in_words(next)
        || word.ends_with(|c: char| c.is_ascii_punctuation()) && next.is_ascii_punctuation()
}

/// Collects words, until there are more than any message would list.
pub(super) struct Speller {
    pub most: usize,
    pub words: BTreeSet<String>,
}

impl Speller {
    /// Adds the words that go on from `word` in the last state of `path`.
    pub fn spell(
        &mut self,
        dfa: TokenDfa<'_>,
        word: &mut String,
        path: &mut Vec<u32>,
        steps: &mut usize,
    ) {
        let state = path[path.len() - 1];
        let before = &path[..path.len() - 1];
        let exits = Exits::of(dfa, state);
        let mut onward = exits.letters.clone();
        onward.retain(|&(next, target)| read_as_one(word, next) && !path.contains(&target));
        *steps = steps.saturating_sub(1);
        let is_too_long = path.len() > LONGEST_WORD || *steps == 0;
        if exits.stands_alone(word) || before.contains(&state) || is_too_long {
            onward.clear();
        }
        if !exits.only_spells || onward.is_empty() || onward.len() < exits.letters.len() {
            self.words.insert(word.clone());
        }
        for (next, target) in onward {
            if self.words.len() > self.most {
                break;
            }
            word.push(next);
            path.push(target);
            self.spell(dfa, word, path, steps);
            path.pop();
            word.pop();
        }
    }
}
