//! Reads a state's edges as characters, and spells the words that start there.

use crate::format::{is_blank, Label, Neighbour};
use crate::runtime::tables::Network;
use std::collections::{BTreeMap, BTreeSet};

pub(super) const LONGEST_WORD: usize = 24;
/// More characters than this with one target are a class, and so are this many in a row.
const MOST_INITIALS: usize = 12;
pub(super) const SHORTEST_RANGE: usize = 5;
/// A sign that more signs than this can follow is no start of an operator.
const MOST_SIGNS: usize = 3;
/// The bytes that are tried to find one state's non-ASCII characters.
const DECODING_STEPS: usize = 64;

pub(super) struct Exits {
    /// The characters of fixed text, in one case, each with its target.
    pub letters: Vec<(char, u32)>,
    /// The ASCII members of classes.
    pub members: Vec<u8>,
    pub has_wide_class: bool,
    /// Whether it takes a blank that no gap or loop would merely skip.
    pub wants_blank: bool,
    /// Whether it has nothing but `letters`.
    only_spells: bool,
    has_call: bool,
}

impl Exits {
    pub fn of(network: &Network, state: u32) -> Exits {
        let has = |test: fn(Label<u32>) -> bool| network.edges(state).any(|edge| test(edge.0));
        let mut exits = Exits {
            letters: Vec::new(),
            members: Vec::new(),
            has_wide_class: false,
            wants_blank: false,
            only_spells: !has(|label| !matches!(label, Label::Range(..))),
            has_call: has(|label| label.callee().is_some()),
        };
        let is_at_gap = has(|label| matches!(label, Label::WordEdge | Label::TokenEdge));
        let mut decoded = Vec::new();
        let mut steps = DECODING_STEPS;
        if !decode_exits(network, state, &mut Vec::new(), &mut decoded, &mut steps) {
            decoded.retain(|exit| exit.0.is_ascii());
            exits.has_wide_class = true;
        }
        let mut by_target = BTreeMap::<u32, BTreeSet<char>>::new();
        for (character, target) in decoded {
            by_target.entry(target).or_default().insert(character);
        }
        for (target, characters) in by_target {
            exits.sort_in(&characters, target, target == state || is_at_gap);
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
            self.wants_blank |= !skips_blanks;
            self.only_spells = false;
        } else {
            self.letters.extend(own.iter().map(|&c| (c, target)));
        }
    }

    /// Whether `word`, which leads here, is no start of a longer word or operator, though
    /// letters may follow it.
    fn stands_alone(&self, word: &str) -> bool {
        if word.ends_with(is_in_words) {
            !self.only_spells && word.chars().all(char::is_numeric)
        } else {
            self.has_call || !self.members.is_empty() || self.letters.len() > MOST_SIGNS
        }
    }
}

/// Finds the characters that start with `begun`, and fails if those beyond ASCII are too many.
fn decode_exits(
    network: &Network,
    state: u32,
    begun: &mut Vec<u8>,
    decoded: &mut Vec<(char, u32)>,
    steps: &mut usize,
) -> bool {
    for (label, target) in network.edges(state) {
        if let Label::Range(low, high) = label {
            for byte in low as u8..=high as u8 {
                *steps = steps.saturating_sub(usize::from(!byte.is_ascii()));
                if *steps == 0 && !byte.is_ascii() {
                    break;
                }
                begun.push(byte);
                match std::str::from_utf8(begun) {
                    Ok(text) => decoded.extend(text.chars().map(|c| (c, target))),
                    Err(_) => drop(decode_exits(network, target, begun, decoded, steps)),
                }
                begun.pop();
            }
        }
    }
    *steps > 0
}

/// The lower case, by way of the capital so that the long s becomes an s.
pub(super) fn folded_case(character: char) -> char {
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
pub(super) struct Speller<'a> {
    pub network: &'a Network,
    pub most: usize,
    pub words: BTreeSet<String>,
}

impl Speller<'_> {
    /// Adds the words that go on from `word` in the last state of `path`.
    pub fn spell(&mut self, word: &mut String, path: &mut Vec<u32>, steps: &mut usize) {
        let state = path[path.len() - 1];
        let before = &path[..path.len() - 1];
        let exits = Exits::of(self.network, state);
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
            self.spell(word, path, steps);
            path.pop();
            word.pop();
        }
    }
}

/// The states that fixed text reaches from `states` by `typed`, with no loop on the way.
pub(super) fn after_spelling(
    network: &Network,
    states: BTreeSet<u32>,
    typed: &str,
) -> BTreeSet<u32> {
    let mut passed = states.clone();
    let mut states = states;
    for character in typed.chars() {
        let letters = states.iter().flat_map(|&state| Exits::of(network, state).letters);
        let taking = letters.filter(|letter| folded_case(letter.0) == folded_case(character));
        states = taking.map(|letter| letter.1).filter(|state| !passed.contains(state)).collect();
        states.retain(|&state| Exits::of(network, state).letters.iter().all(|to| to.1 != state));
        passed.extend(&states);
    }
    states.retain(|&state| !Exits::of(network, state).stands_alone(typed));
    states
}
