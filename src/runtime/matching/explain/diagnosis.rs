//! Decides what to say of a text that does not match.

use super::brackets::{closer_of, is_closing_bracket, is_quote, last_unclosed};
use super::checkpoints::Checkpoints;
use super::exits::{after_spelling, is_in_words};
use super::listing::{Begun, Listing};
use super::mismatch::{in_quotes, valid_start, Mismatch, Unclosed};
use super::prospects::{Prospect, Prospects};
use super::replay::{Lexeme, Pause, Replay};
use crate::format::Label;
use crate::runtime::matching::general::{Frontier, General};
use crate::runtime::tables::{Cause, MatcherTables, SymbolId, SymbolNames};
use std::collections::BTreeSet;
use std::ops::Range;

/// With more choices than this, the symbols that they start are named instead.
const MOST_CHOICES: usize = 12;
/// A longer word that goes wrong is not quoted from its start.
const LONGEST_BEGUN: usize = 64;

pub struct Explainer<'a> {
    pub general: &'a mut General,
    pub tables: &'static MatcherTables,
    pub names: &'static SymbolNames,
    pub symbol: SymbolId,
}

struct Diagnosis {
    stop: usize,
    /// Where `expected` could have come: at the stop, or at the start of its word.
    from: usize,
    expected: Vec<String>,
    unclosed: Option<Unclosed>,
}

impl Explainer<'_> {
    /// Why `text` does not match. The run that rejected it left `checkpoints`.
    pub fn mismatch(&mut self, text: &[u8], checkpoints: &Checkpoints) -> Result<Mismatch, Cause> {
        let kept = checkpoints.abridge(text.len(), 0);
        let Diagnosis { stop, from, expected, mut unclosed } = self.diagnose(text, &kept)?;
        if let Some(open) = &mut unclosed {
            let uncut = kept.last().map_or(0, |stretch| stretch.start);
            if open.offset < Some(uncut) {
                open.offset = self.confirmed_offset(text, checkpoints, stop, open)?;
            }
        }
        Ok(Mismatch::new(text, from, stop, &expected, unclosed))
    }

    /// A cut after an opener may hide where it closes and where the next one opens. So its
    /// place is told only if counting and the machine agree on it.
    fn confirmed_offset(
        &mut self,
        text: &[u8],
        checkpoints: &Checkpoints,
        stop: usize,
        open: &Unclosed,
    ) -> Result<Option<usize>, Cause> {
        let counted = open.opener.and_then(|opener| last_unclosed(&text[..stop], opener));
        match counted {
            Some(offset) if counted != open.offset => {
                let again = self.diagnose(text, &checkpoints.abridge(text.len(), offset))?.unclosed;
                Ok(again.and_then(|open| open.offset).filter(|&found| found == offset))
            }
            _ => Ok(counted),
        }
    }

    fn diagnose(&mut self, text: &[u8], kept: &[Range<usize>]) -> Result<Diagnosis, Cause> {
        let mut replay = Replay::new(self.general, self.tables, self.symbol, text, kept);
        let stop = start_of_character(text, replay.find_the_stop()?);
        let word_start = stop - last_word(&text[..stop]).len();
        let earlier = replay.pause_at(word_start - last_word(&text[..word_start]).len())?;
        let at_word = replay.pause_at(word_start)?;
        let at_stop = replay.pause_at(stop)?;

        let scene = Scene { replay: &replay, names: self.names };
        let blames_word = scene.blames_word(&at_word, &at_stop);
        let (before, at) = if blames_word { (&earlier, &at_word) } else { (&at_word, &at_stop) };
        let (expected, inside) = scene.expected(&at.frontier, &scene.begun(before, at));
        // Outside of a named symbol, a single quote is likely an apostrophe.
        let mut brackets = replay.brackets.iter().copied().filter(|_| !blames_word);
        let bracket = brackets.rfind(|&offset| !matches!(text[offset], b'\'' | b'`'));
        let unclosed = scene
            .open_lexeme(&inside)
            .or_else(|| bracket.and_then(|offset| scene.open_bracket(offset, stop, &expected)));
        Ok(Diagnosis { stop, from: at.offset, expected, unclosed })
    }
}

/// A replay that has come to the stop.
struct Scene<'a> {
    replay: &'a Replay<'a>,
    names: &'static SymbolNames,
}

impl Scene<'_> {
    /// The text between two pauses, as the start of a word.
    fn begun(&self, from: &Pause, to: &Pause) -> Begun<'_> {
        let typed = valid_start(&self.replay.text[from.offset..to.offset]);
        if typed.is_empty() {
            return Begun { typed, states: BTreeSet::new() };
        }
        let wanted = Prospects::at(self.replay, &from.frontier, 0).wanted;
        let states = wanted.iter().filter_map(|wanted| match wanted.0 {
            Prospect::Bytes(state) => Some(state),
            _ => None,
        });
        Begun {
            typed,
            states: after_spelling(&self.replay.tables.network, states.collect(), typed),
        }
    }

    /// Whether the mistake is the word that was begun: it runs on where it should end, or it is
    /// only the start of some fixed text or named symbol.
    fn blames_word(&self, at_word: &Pause, at_stop: &Pause) -> bool {
        let begun = self.begun(at_word, at_stop);
        let after = &self.replay.text[at_stop.offset..];
        // No thread waits where the letters began inside of a comment.
        if begun.typed.is_empty() || at_word.frontier.waiting.is_empty() {
            return false;
        }
        let is_word = begun.typed.starts_with(is_in_words);
        let runs_on = is_word && valid_start(&after[..after.len().min(4)]).starts_with(is_in_words);
        let is_this_word = |lexeme: &Lexeme| lexeme.offset == at_word.offset && !lexeme.is_whole;
        let mut others = Listing::new(&self.replay.tables.network, self.names);
        for (prospect, frame) in Prospects::at(self.replay, &at_stop.frontier, 0).wanted {
            if runs_on && prospect == Prospect::Parting {
                return true;
            }
            let is_settled = others.has_news();
            if !(is_settled || is_word && self.replay.lexemes(frame).iter().any(is_this_word)) {
                others.list(prospect, &begun);
            }
        }
        !others.has_news()
    }

    /// What could come next, and the named symbols that every thread there is inside of.
    fn expected(&self, frontier: &Frontier, begun: &Begun<'_>) -> (Vec<String>, Vec<Lexeme>) {
        let detailed = self.phrases(Prospects::at(self.replay, frontier, 0), begun);
        if detailed.0.len() <= MOST_CHOICES {
            return detailed;
        }
        let brief =
            self.phrases(Prospects::at(self.replay, frontier, self.names.texts.count()), begun);
        if brief.0.len() < detailed.0.len() {
            brief
        } else {
            detailed
        }
    }

    fn phrases(&self, prospects: Prospects, begun: &Begun<'_>) -> (Vec<String>, Vec<Lexeme>) {
        let Prospects { wanted, finished } = prospects;
        let mut listing = Listing::new(&self.replay.tables.network, self.names);
        let mut shared = None::<Vec<Lexeme>>;
        let mut follows_lexeme = false;
        let mut listed = Vec::new();
        for (prospect, frame) in wanted {
            let lexemes = self.replay.lexemes(frame);
            // That a number could have more digits is no help.
            if lexemes.iter().any(|lexeme| !lexeme.is_whole && finished.contains(&lexeme.frame)) {
                follows_lexeme = true;
                continue;
            }
            let shared = shared.get_or_insert_with(|| lexemes.clone());
            shared.retain(|known| lexemes.iter().any(|lexeme| lexeme.frame == known.frame));
            // Deep stacks want the same things many times.
            if !listed.contains(&prospect) {
                listed.push(prospect);
                listing.list(prospect, begun);
            }
        }
        if follows_lexeme && listing.has_news() {
            // Nor is it that a name could have become a keyword.
            listing.unfinished.words.clear();
        }
        let inside = shared.unwrap_or_default();
        (
            listing.into_phrases(inside.first().map(|lexeme| self.names.name_of(lexeme.symbol))),
            inside,
        )
    }

    /// The one of `inside` that starts with a quote that is open, or else the innermost.
    fn open_lexeme(&self, inside: &[Lexeme]) -> Option<Unclosed> {
        let quote = |lexeme: &Lexeme| {
            let is_open = self.replay.brackets.binary_search(&lexeme.offset).is_ok();
            self.replay.text.get(lexeme.offset).copied().filter(|&byte| is_open && is_quote(byte))
        };
        let quoted = inside.iter().rfind(|lexeme| quote(lexeme).is_some());
        let lexeme = quoted.or_else(|| inside.iter().find(|lexeme| !lexeme.is_whole))?;
        let name = Some(self.names.name_of(lexeme.symbol));
        Some(Unclosed { opener: quote(lexeme), name, offset: Some(lexeme.offset) })
    }

    /// The bracket at `offset`, if to have left it open may be the mistake at `stop`.
    fn open_bracket(&self, offset: usize, stop: usize, expected: &[String]) -> Option<Unclosed> {
        let opener = self.replay.text[offset];
        let closer = closer_of(opener)?;
        let is_expected = expected.contains(&in_quotes(&char::from(closer).to_string()));
        let ends_with_closer = |label: &Label<u32>| matches!(*label, Label::Range(low, high) if low == closer.into() || high == closer.into());
        let is_left_behind = opener != closer
            && self.replay.tables.network.labels.iter().any(ends_with_closer)
            && self.replay.text.get(stop).map_or(true, |&b| b != closer && is_closing_bracket(b));
        let unclosed = Unclosed { opener: Some(opener), name: None, offset: Some(offset) };
        Some(unclosed).filter(|_| is_expected || is_left_behind)
    }
}

/// What comes before `stop` is UTF-8, but for a character that was only begun.
fn start_of_character(text: &[u8], stop: usize) -> usize {
    let last = text[..stop].iter().rposition(|byte| byte & 0xc0 != 0x80).unwrap_or(0);
    last + valid_start(&text[last..stop]).len()
}

/// The word or the sign that `before` ends with, if it does.
fn last_word(before: &[u8]) -> &str {
    let tail = &before[before.len().saturating_sub(LONGEST_BEGUN)..];
    let tail = valid_start(&tail[tail.iter().take_while(|&byte| byte & 0xc0 == 0x80).count()..]);
    let rest = match tail.strip_suffix(|c: char| c.is_ascii_punctuation() && !is_in_words(c)) {
        Some(rest) => rest,
        None => tail.trim_end_matches(is_in_words),
    };
    if rest.is_empty() && tail.len() < before.len() {
        ""
    } else {
        &tail[rest.len()..]
    }
}
