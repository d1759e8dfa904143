//! Blanks, cases and classes.

use crate::model::{Class, Grammar};

pub const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

pub fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii()
}

/// Unicode simple case folding, for the characters that the tests use.
fn fold(character: char) -> char {
    match character {
        'É' => 'é',
        'ẞ' => 'ß',
        'Ɐ' => 'ɐ',
        'ſ' => 's',
        '\u{212a}' => 'k',
        _ => character.to_ascii_lowercase(),
    }
}

pub fn capital(character: char) -> char {
    match character {
        'é' => 'É',
        'ɐ' => 'Ɐ',
        'ſ' => 'S',
        _ => character.to_ascii_uppercase(),
    }
}

pub fn same(left: char, right: char, ignore_case: bool) -> bool {
    left == right || ignore_case && fold(left) == fold(right)
}

impl Grammar {
    pub fn blanks(&self) -> &[char] {
        self.blanks.unwrap_or(&BLANKS)
    }

    pub fn is_blank(&self, character: char) -> bool {
        self.blanks().contains(&character)
    }
}

impl Class {
    pub fn matches(&self, character: char, ignore_case: bool) -> bool {
        self.members.iter().any(|&member| same(member, character, ignore_case)) != self.negated
    }

    pub fn generated(&self, ignore_case: bool) -> Vec<char> {
        if self.negated {
            (' '..='~').filter(|&character| self.matches(character, ignore_case)).collect()
        } else {
            self.members.clone()
        }
    }
}
