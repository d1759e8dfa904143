//! Decides what to say of a text that does not match.

use super::brackets::{closer_of, is_closing_bracket, is_quote, last_unclosed};
use super::checkpoints::Checkpoints;
use super::exits::is_in_words;
use super::listing::{Listing, Prospect};
use super::mismatch::{in_quotes, valid_start, Diagnosis, Mismatch, Unclosed};
use super::scene::{Lexeme, Scene, SceneReader, Wish};
use crate::runtime::parse::{Deriver, Frontier};
use crate::runtime::tables::{make_room, Cause, Expectations, Parser, SymbolId, SymbolNames};
use crate::runtime::text::Places;
use std::collections::BTreeSet;
use std::ops::Range;

/// With more choices than this, the symbols that they start are named instead.
const MOST_CHOICES: usize = 12;
/// A longer word that goes wrong is not quoted from its start.
const LONGEST_BEGUN: usize = 64;

pub struct Explainer<'a> {
    pub deriver: &'a mut Deriver,
    pub parser: &'static Parser,
    pub start: u32,
    pub tables: &'static Expectations,
    pub names: &'static SymbolNames,
    pub symbol: SymbolId,
}

struct Refusal {
    word: Range<usize>,
    is_reserved: bool,
    reason: String,
}

impl Explainer<'_> {
    /// Why `text` does not match. The run that rejected it left `checkpoints`.
    pub fn mismatch(&mut self, text: &[u8], checkpoints: &Checkpoints) -> Result<Mismatch, Cause> {
        let kept = checkpoints.abridge(text.len(), 0);
        let mut diagnosis = self.diagnose(text, &kept)?;
        let uncut = kept.last().map_or(0, |stretch| stretch.start);
        let is_comment = diagnosis.has_open_comment();
        match &mut diagnosis.unclosed {
            // A cut may hide where one comment ends and the next begins.
            Some(open) if open.offset < Some(uncut) && is_comment => {
                diagnosis = self.diagnose_whole(text)?
            }
            Some(open) if open.offset < Some(uncut) => {
                open.offset = self.confirmed_offset(text, checkpoints, diagnosis.stop, open)?
            }
            _ => {}
        }
        Ok(Mismatch::new(text, diagnosis, &mut Places::default()))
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

    /// Diagnoses the `kept` stretches of `text`, and gives their places in all of it.
    fn diagnose(&mut self, text: &[u8], kept: &[Range<usize>]) -> Result<Diagnosis, Cause> {
        if kept.len() == 1 {
            return self.diagnose_whole(text);
        }
        let mut abridged = Vec::new();
        for stretch in kept {
            make_room(&mut abridged, stretch.len())?;
            abridged.extend_from_slice(&text[stretch.clone()]);
        }
        let diagnosis = self.diagnose_whole(&abridged)?;
        let place = |at: usize| kept.iter().cloned().flatten().nth(at).unwrap_or(text.len());
        Ok(Diagnosis {
            stop: place(diagnosis.stop),
            word: place(diagnosis.word.start)..place(diagnosis.word.end),
            ink_end: place(diagnosis.ink_end),
            blamed: diagnosis.blamed.map(place),
            unclosed: diagnosis
                .unclosed
                .map(|open| Unclosed { offset: open.offset.map(place), ..open }),
            ..diagnosis
        })
    }

    /// It leaves the settled stack a little before the mistake.
    pub fn diagnose_whole(&mut self, text: &[u8]) -> Result<Diagnosis, Cause> {
        let (viable, token) = self.deriver.furthest(self.parser, self.start, text)?;
        let ink_end = self.deriver.ink_end();
        let is_lexed = token.is_some();
        let settled = &text[..viable.saturating_sub(2 * LONGEST_BEGUN)];
        self.deriver.fast_forward(self.parser, self.start, settled)?;
        // Under `%longest-match`, a whole token that does not fit is the mistake.
        let misfit = token.clone().filter(|token| !token.is_empty() || token.start == text.len());
        let mut stop = match &misfit {
            Some(token) => token.start,
            None => start_of_character(text, self.find_the_stop(text, viable)?),
        };
        let mut scene = self.scene_at(text, stop, token.map_or(0, |token| token.start))?;
        let mut word = misfit.clone().unwrap_or(stop..stop);
        let word_start = self.deriver.origin().max(stop - last_word(&text[..stop]).len());
        let open_comment = scene.open_comment.filter(|_| stop == text.len());
        if let Some(start) = open_comment
            .filter(|_| is_lexed)
            .or_else(|| self.endless_comment(text, word_start..stop))
        {
            return Ok(Diagnosis::of_comment(start..text.len()));
        }
        let mut reason = None;
        if let Some(refusal) = self.refusal(text, word_start, stop)? {
            scene = Scene { bracket: None, ..self.scene_at(text, refusal.word.start, 0)? };
            stop = if refusal.is_reserved { refusal.word.start } else { stop };
            word = refusal.word;
            reason = Some(refusal.reason);
        } else if misfit.is_none()
            && word_start < stop
            && self.blames_word(text, word_start, &scene)
        {
            let earlier = self.scene_at(text, word_start, 0)?;
            if !earlier.is_in_comment {
                scene = Scene { bracket: None, ..earlier };
                word = word_start..stop;
            }
        }
        let (expected, inside) = self.expected(&scene);
        let in_bracket = || self.open_bracket(text, scene.bracket?, stop, &expected);
        let comment =
            open_comment.map(|start| Unclosed { opener: None, name: None, offset: Some(start) });
        let unclosed =
            comment.or_else(|| self.open_lexeme(text, &inside, &expected)).or_else(in_bracket);
        let likely = is_listed(b';', &expected).then(|| in_quotes(";"));
        let blamed = likely.as_ref().map(|_| ink_end);
        Ok(Diagnosis { stop, word, expected, reason, unclosed, ink_end, blamed, likely, is_lexed })
    }

    /// Where a lexer of its own has read the opener of a comment as signs, since it never ends.
    fn endless_comment(&self, text: &[u8], starts: Range<usize>) -> Option<usize> {
        let lexer = &self.parser.lexer;
        [starts.start, starts.end].iter().copied().find(|&start| {
            let end =
                text[start..].iter().try_fold(lexer.start, |state, &byte| lexer.after(state, byte));
            let is_comment = |state| lexer.reachable_from(state).all(|terminal| terminal == 0);
            text.len() > start + 1
                && self.tables.completions.is_some()
                && end.map_or(false, is_comment)
                && text[start].is_ascii_punctuation()
        })
    }

    /// The word at `stop`, if a symbol would take it but for `%reserve` or the ends of a range.
    fn refusal(
        &mut self,
        text: &[u8],
        begun: usize,
        stop: usize,
    ) -> Result<Option<Refusal>, Cause> {
        let tables = self.tables;
        let is_begun = valid_start(&text[begun..stop]).starts_with(is_in_words);
        let mut start = if is_begun { begun } else { stop };
        let rest = valid_start(&text[start..text.len().min(stop + LONGEST_BEGUN)]);
        let word = rest.split(|it| !is_in_words(it)).next().unwrap_or_default();
        let end = start + word.len();
        let is_word = |other: &str| other.eq_ignore_ascii_case(word);
        let is_reserved = (0..tables.reserved.count()).any(|nth| is_word(tables.reserved.nth(nth)));
        let number = integer_in(word).filter(|_| tables.ranges.count() > 0);
        if !is_reserved && number.is_none() {
            return Ok(None);
        }
        let has_minus =
            number.is_some() && start > self.deriver.origin() && text[start - 1] == b'-';
        start -= usize::from(has_minus);
        let number = number.map(|it| if has_minus { -it } else { it });
        let wishes = self.scene_at(text, start, 0)?.detailed;
        // If it can stand there as a keyword, the mistake comes after it.
        let is_keyword =
            wishes.iter().any(|it| matches!(it.prospect, Prospect::Word(own) if is_word(own)))
                || self.phrases(&wishes).0.iter().any(|it| is_word(it.trim_matches('"')));
        let reason =
            wishes.iter().filter(|_| !is_keyword).find_map(|wish| match (wish.prospect, number) {
                (Prospect::Named(symbol), Some(number)) => {
                    self.outside_range(symbol as u32, number)
                }
                (Prospect::Named(symbol), None) => (0..tables.reserving.count())
                    .any(|nth| tables.reserving.get(nth) == symbol as u32)
                    .then(|| "which is reserved".to_owned()),
                _ => None,
            });
        Ok(reason.map(|reason| Refusal { word: start..end, is_reserved, reason }))
    }

    fn outside_range(&self, symbol: u32, number: i128) -> Option<String> {
        let ranges = self.tables.ranges;
        let mut pairs = (0..ranges.count() / 2).map(|nth| ranges.range(2 * nth));
        let name = self.names.texts.nth(pairs.find(|pair| pair.start == symbol)?.end);
        let (low, high) = name.split_once("..")?;
        let is_inside = (integer_in(low)?..=integer_in(high)?).contains(&number);
        (!is_inside).then(|| format!("which is not in <{}>", name))
    }

    fn survey(&mut self, text: &[u8], cut: usize) -> Result<Frontier, Cause> {
        self.deriver.survey(self.parser, self.tables.symbols.count(), text, cut)
    }

    /// The length of the longest viable start of `text`, by a search that gallops from `viable`.
    fn find_the_stop(&mut self, text: &[u8], mut viable: usize) -> Result<usize, Cause> {
        let mut wrong = text.len() + 1;
        let mut stride = 1;
        while viable + 1 < wrong {
            let cut = viable + stride.min((wrong - viable) / 2);
            if self.survey(text, cut)?.is_viable() {
                viable = cut;
                stride *= 2;
            } else {
                wrong = cut;
            }
        }
        Ok(viable)
    }

    /// No token that starts before `first_start` can go on.
    fn scene_at<'a>(
        &mut self,
        text: &'a [u8],
        cut: usize,
        first_start: usize,
    ) -> Result<Scene<'a>, Cause> {
        let mut frontier = self.survey(text, cut)?;
        frontier.begun.retain(|token| token.start >= first_start);
        frontier.comment = frontier.comment.filter(|_| first_start == 0 || first_start < cut);
        let Explainer { parser, tables, symbol, .. } = *self;
        let text = &text[..cut];
        let reader =
            SceneReader { deriver: self.deriver, lexer: &parser.lexer, tables, symbol, text };
        Ok(reader.scene(&frontier, last_word(text)))
    }

    /// Whether the mistake is the word that was begun: it runs on where it should end, or it is
    /// only the start of some fixed text or named symbol.
    fn blames_word(&self, text: &[u8], word_start: usize, at_stop: &Scene<'_>) -> bool {
        let after = &text[at_stop.offset..];
        let is_word = valid_start(&text[word_start..at_stop.offset]).starts_with(is_in_words);
        let runs_on = is_word && valid_start(&after[..after.len().min(4)]).starts_with(is_in_words);
        let is_this_word = |lexeme: &Lexeme| lexeme.offset == word_start && !lexeme.is_whole;
        let mut others = Listing::new(self.names);
        for wish in &at_stop.detailed {
            if runs_on && wish.prospect == Prospect::Parting {
                return true;
            }
            if !(others.has_news() || is_word && wish.lexemes.iter().any(is_this_word)) {
                others.list(wish.prospect, &self.parser.lexer);
            }
        }
        !others.has_news()
    }

    /// What could come next, and the named symbols that all of that is inside of.
    fn expected(&self, scene: &Scene<'_>) -> (Vec<String>, Vec<Lexeme>) {
        let detailed = self.phrases(&scene.detailed);
        let brief = (detailed.0.len() > MOST_CHOICES).then(|| self.phrases(&scene.brief));
        brief.filter(|brief| brief.0.len() < detailed.0.len()).unwrap_or(detailed)
    }

    fn phrases(&self, wishes: &[Wish<'_>]) -> (Vec<String>, Vec<Lexeme>) {
        let mut listing = Listing::new(self.names);
        let mut shared = None::<Vec<Lexeme>>;
        let mut listed = BTreeSet::new();
        // That a number could have more digits is no help.
        for wish in wishes.iter().filter(|wish| !wish.is_extension) {
            let shared = shared.get_or_insert_with(|| wish.lexemes.clone());
            shared.retain(|known| wish.lexemes.contains(known));
            if listed.insert(wish.prospect) {
                listing.list(wish.prospect, &self.parser.lexer);
            }
        }
        if wishes.iter().any(|wish| wish.is_extension) && listing.has_news() {
            // Nor is it that a name could have become a keyword.
            listing.unfinished.words.clear();
        }
        let inside = shared.unwrap_or_default();
        let name = inside.first().map(|lexeme| self.names.name_of(lexeme.symbol));
        (listing.into_phrases(name, self.tables), inside)
    }

    /// The one of `inside` that starts with a quote, or else the innermost.
    fn open_lexeme(&self, text: &[u8], inside: &[Lexeme], expected: &[String]) -> Option<Unclosed> {
        let quote = |lexeme: &Lexeme| {
            // A whole text may start with one that is only data.
            let opens = |&byte: &u8| !lexeme.is_whole || is_listed(byte, expected);
            text.get(lexeme.offset).copied().filter(|&byte| is_quote(byte)).filter(opens)
        };
        let quoted = inside.iter().rfind(|lexeme| quote(lexeme).is_some());
        let lexeme = quoted.or_else(|| inside.iter().find(|lexeme| !lexeme.is_whole))?;
        let name = Some(self.names.name_of(lexeme.symbol));
        Some(Unclosed { opener: quote(lexeme), name, offset: Some(lexeme.offset) })
    }

    /// The bracket at `offset`, if to have left it open may be the mistake at `stop`.
    fn open_bracket(
        &self,
        text: &[u8],
        offset: usize,
        stop: usize,
        expected: &[String],
    ) -> Option<Unclosed> {
        let lexer = &self.parser.lexer;
        let opener = text[offset];
        let closer = closer_of(opener)?;
        let is_left_behind = opener != closer
            && lexer.after(lexer.start, closer).is_some()
            && text.get(stop).map_or(true, |&byte| byte != closer && is_closing_bracket(byte));
        let unclosed = Unclosed { opener: Some(opener), name: None, offset: Some(offset) };
        Some(unclosed).filter(|_| is_listed(closer, expected) || is_left_behind)
    }
}

/// An export would take `parse` for the matcher's method, and keep all of that.
fn integer_in(text: &str) -> Option<i128> {
    std::str::FromStr::from_str(text).ok()
}

fn is_listed(byte: u8, expected: &[String]) -> bool {
    expected.contains(&in_quotes(&char::from(byte).to_string()))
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
