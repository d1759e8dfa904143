//! Puts what could come next into words.

use super::exits::{read_as_one, Exits, Speller, TokenDfa, LONGEST_WORD, SHORTEST_RANGE};
use super::mismatch::{in_quotes, END_OF_TEXT, REST_OF_COMMENT};
use crate::format::is_blank;
use crate::runtime::tables::{Expectations, Lexer, SymbolNames};
use std::collections::BTreeSet;

/// The most words in a message.
const MOST_WORDS: usize = 24;
/// Too many words are told by their first characters, if those are no more than this.
const FEW_INITIALS: usize = 4;
/// A class with more members than this is told by what it is for.
const MOST_MEMBERS: usize = 80;
const A_BLANK: &str = "a blank";

/// Something that could come next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Prospect<'a> {
    /// What a terminal goes on with in a state of the lexer, and the start of the word if it has
    /// begun as fixed text.
    Characters(u32, u32, &'a str),
    Word(&'a str),
    Named(usize),
    /// A blank, without which a gap cannot end here.
    Parting,
    RestOfComment,
    EndOfText,
}

pub(super) struct Listing<'a> {
    names: &'a SymbolNames,
    symbols: BTreeSet<usize>,
    members: BTreeSet<u8>,
    has_wide_class: bool,
    /// Blanks that may pad a text are told only if nothing else can come.
    takes_blanks: bool,
    speller: Speller,
    initials: BTreeSet<String>,
    /// The words that were begun, in full.
    pub unfinished: Speller,
    /// In the order in which they are said.
    phrases: BTreeSet<(u8, &'static str)>,
}

impl<'a> Listing<'a> {
    pub fn new(names: &'a SymbolNames) -> Self {
        let speller = || Speller { most: MOST_WORDS, words: BTreeSet::new() };
        Listing {
            names,
            symbols: BTreeSet::new(),
            members: BTreeSet::new(),
            has_wide_class: false,
            takes_blanks: false,
            speller: speller(),
            initials: BTreeSet::new(),
            unfinished: speller(),
            phrases: BTreeSet::new(),
        }
    }

    pub fn list(&mut self, prospect: Prospect<'_>, lexer: &Lexer) {
        match prospect {
            Prospect::Characters(terminal, state, typed) => {
                self.list_exits(TokenDfa { lexer, terminal }, state, typed)
            }
            Prospect::Word(word) => {
                self.initials.extend(word.chars().next().map(String::from));
                self.speller.words.insert(word.to_owned());
            }
            Prospect::Named(symbol) => self.symbols.extend(Some(symbol)),
            Prospect::RestOfComment => self.phrases.extend(Some((0, REST_OF_COMMENT))),
            Prospect::Parting => self.phrases.extend(Some((1, A_BLANK))),
            Prospect::EndOfText => self.phrases.extend(Some((2, END_OF_TEXT))),
        }
    }

    fn list_exits(&mut self, dfa: TokenDfa<'_>, state: u32, typed: &str) {
        let exits = Exits::of(dfa, state);
        self.members.extend(&exits.members);
        self.has_wide_class |= exits.has_wide_class;
        self.takes_blanks |= exits.takes_blanks;
        for &(letter, target) in &exits.letters {
            let goes_on = read_as_one(typed, letter) && !exits.stands_alone(typed);
            self.initials.extend((!goes_on).then(|| letter.to_string()));
            let (speller, typed) =
                if goes_on { (&mut self.unfinished, typed) } else { (&mut self.speller, "") };
            if speller.words.len() <= MOST_WORDS {
                let mut steps = MOST_WORDS * LONGEST_WORD;
                let word = &mut format!("{}{}", typed, letter);
                speller.spell(dfa, word, &mut vec![state, target], &mut steps);
            }
        }
    }

    /// Whether it has more than the rests of words.
    pub fn has_news(&self) -> bool {
        self.has_wide_class
            || self.takes_blanks
            || self.symbols.len()
                + self.members.len()
                + self.speller.words.len()
                + self.phrases.len()
                > 0
    }

    /// `inside` is the name of the symbol that has begun, if there is one.
    pub fn into_phrases(self, inside: Option<&str>, tables: &Expectations) -> Vec<String> {
        let Listing { names, symbols, mut members, speller, initials, unfinished, .. } = self;
        let mut phrases: Vec<String> =
            symbols.iter().map(|&symbol| format!("<{}>", names.texts.nth(symbol as u32))).collect();
        let mut words = speller.words;
        let mut described = BTreeSet::new();
        let mut is_plain =
            |word: &str| tables.description_of(word).map(|it| described.insert(it)).is_none();
        phrases.retain(|symbol| is_plain(symbol));
        words.retain(|word| is_plain(word));
        phrases.extend(described.into_iter().map(str::to_owned));
        let is_nearly_all = members.len() > MOST_MEMBERS;
        if words.len() > MOST_WORDS && initials.len() <= FEW_INITIALS {
            words = initials;
        }
        let mut is_cut_short = words.len().max(unfinished.words.len()) > MOST_WORDS;
        if !is_nearly_all {
            // `"0" | [1-9]` is one range, and so are ten words of one digit.
            let is_alone = |word: &String| word.len() == 1;
            members
                .extend(words.iter().filter(|word| is_alone(word)).map(|word| word.as_bytes()[0]));
            words.retain(|word| !is_alone(word));
            phrases.extend(take_ranges(&mut members));
            phrases.extend(self.has_wide_class.then(|| "a non-ASCII character".to_owned()));
            words.extend(members.iter().map(|&byte| char::from(byte).to_string()));
        }
        phrases.extend(words.iter().map(|word| in_quotes(word)));
        phrases
            .extend(unfinished.words.iter().map(|word| format!("the rest of {}", in_quotes(word))));
        is_cut_short |= phrases.len() > MOST_WORDS;
        phrases.truncate(MOST_WORDS);
        phrases.extend(is_cut_short.then(|| "another word".to_owned()));
        phrases.extend(is_nearly_all.then(|| match inside {
            Some(name) => format!("more of <{}>", name),
            None => "almost any character".to_owned(),
        }));
        phrases.extend(self.phrases.iter().map(|phrase| phrase.1.to_owned()));
        if phrases.is_empty() && self.takes_blanks {
            phrases.push(A_BLANK.to_owned());
        }
        phrases
    }
}

/// Takes the runs of letters, of digits and of control characters out of `members`, and
/// describes them.
fn take_ranges(members: &mut BTreeSet<u8>) -> Vec<String> {
    let mut runs = Vec::new();
    let kind =
        |byte: u8| (byte.is_ascii_alphanumeric(), byte.is_ascii_control() && !is_blank(byte));
    for low in (0..0x80).filter(|&low| kind(low) != (false, false)) {
        let is_alike = |byte: &u8| members.contains(byte) && kind(*byte) == kind(low);
        let len = (low..0x80).take_while(is_alike).count();
        if len >= SHORTEST_RANGE {
            let high = low + (len as u8 - 1);
            members.retain(|byte| !(low..=high).contains(byte));
            runs.push((low, high));
        }
    }
    let has_letters = runs.contains(&(b'a', b'z')) && runs.contains(&(b'A', b'Z'));
    let one = |byte: u8| in_quotes(&char::from(byte).to_string());
    let describe = |run| match run {
        (b'0', b'9') => Some("a digit".to_owned()),
        (b'A', b'Z') if has_letters => None,
        (b'a', b'z') if has_letters => Some("a letter".to_owned()),
        (low, high) => Some(format!("{}..{}", one(low), one(high))),
    };
    runs.into_iter().filter_map(describe).collect()
}
