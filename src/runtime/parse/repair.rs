//! Finds a small repair of a text at its first mistake.
//!
//! # Lineage
//!
//! The search is CPCT+ (Diekmann and Tratt 2020): the fewest insertions and deletions after which
//! three tokens are taken, and of those the one with which the parse gets furthest. It also tries
//! one more edit if none gets far, and starts up to two tokens before the mistake, as Burke and
//! Fisher (1987) do. Failing that, it skips to a token that a completion of the stack
//! can take, as Röhrich (1980) does.
//!
//! # Invariant
//!
//! Each repair is a row of the parser's own moves, so the repaired text has a derivation.
//!
//! # Limits
//!
//! No earlier token is changed, so a bracket that closes too late or too early is blamed on a later
//! place. The search has a budget of moves for each mistake, and one for the text.

use super::edits::Edit;
use super::parser::{Deriver, Goal};
use super::trials::{StackId, Trials, ACCEPTED};
use crate::format::FIRST_TERMINAL;
use crate::runtime::tables::{Cause, Completions, Expectations, Parser, NIL};
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ops::Range;

const MOST_EDITS: usize = 5;
/// A repair works if so many tokens are taken after it, and cannot be beaten if so many bytes are.
const TOKENS_AFTER: usize = 3;
const HORIZON: u32 = 1000;
/// So many parses are followed towards the horizon.
const MOST_RIVALS: usize = 64;
const MOVES_PER_MISTAKE: u64 = 100_000;
const MOVES_PER_TEXT: u64 = 2_000_000;
const MOVES_PER_BYTE: u64 = 8;
/// Before the end of the text, a completion supplies no more tokens than this.
const MOST_SUPPLIED: usize = 16;

#[derive(Clone)]
enum Move {
    Supply(u32),
    LeaveOut(Range<u32>),
    /// Takes a token of the text, and leaves this stack at its end.
    Shift(StackId, u32),
}

/// A parse after some moves.
#[derive(Clone)]
struct Attempt {
    /// Where the moves begin.
    from: u32,
    stack: StackId,
    at: u32,
    moves: Vec<Move>,
}

pub struct Repairer<'a> {
    parser: &'a Parser,
    tables: &'a Expectations,
    completions: &'a Completions,
    text: &'a [u8],
    moves_left: u64,
}

pub struct Repair {
    pub edits: Vec<Edit>,
    /// Whether it reaches the end of the text. If not, the next parse starts after it.
    pub is_last: bool,
}

impl Attempt {
    fn first(&(stack, at): &(StackId, u32)) -> Attempt {
        Attempt { from: at, stack, at, moves: Vec::new() }
    }

    fn then(&self, stack: StackId, at: u32, last: Move) -> Attempt {
        Attempt {
            from: self.from,
            stack,
            at,
            moves: self.moves.iter().cloned().chain([last]).collect(),
        }
    }
}

impl<'a> Repairer<'a> {
    pub fn new(parser: &'a Parser, tables: &'a Expectations, text: &'a [u8]) -> Option<Self> {
        let moves_left = MOVES_PER_TEXT + MOVES_PER_BYTE * text.len() as u64;
        Some(Repairer { parser, tables, completions: tables.completions?, text, moves_left })
    }

    /// The settled stack of `deriver` lies a little before the mistake.
    pub fn repair(&mut self, deriver: &mut Deriver, skips_rest: bool) -> Result<Repair, Cause> {
        let mut trials = Trials::new(deriver, self.parser, self.text, NIL)?;
        if skips_rest {
            return self.skip_rest(&mut trials);
        }
        let found = self.search(&mut trials)?.map(|it| self.first_mistake_of(it, trials.at));
        self.moves_left = self.moves_left.saturating_sub(trials.moves);
        let found = if found.is_some() { found } else { self.skip(&mut trials)? };
        let Some(Attempt { from, stack, at, moves }) = found else {
            return self.skip_rest(&mut trials);
        };
        let repair = Repair { edits: self.edits(from, moves), is_last: stack == ACCEPTED };
        if !repair.is_last {
            trials.settle(stack, at)?;
        }
        Ok(repair)
    }

    /// Leaves out all that follows the last repair, for when the steps have run out.
    pub fn give_up(&self, deriver: &mut Deriver, start: u32) -> Result<Repair, Cause> {
        deriver.begin(start, Goal::Verdict);
        deriver.end_repairs();
        deriver.renew_steps(self.text.len());
        self.skip_rest(&mut Trials::new(deriver, self.parser, self.text, 0)?)
    }

    fn search(&self, trials: &mut Trials<'_>) -> Result<Option<Attempt>, Cause> {
        let mut level = Vec::from_iter(trials.heads.iter().map(Attempt::first));
        let mut seen = HashSet::new();
        let mut best: Option<(u32, Attempt)> = None;
        let budget = self.moves_left.min(MOVES_PER_MISTAKE);
        for _ in 0..MOST_EDITS {
            let mut working = Vec::new();
            for attempt in std::mem::take(&mut level) {
                if trials.moves >= budget {
                    break;
                }
                for edited in self.edit(trials, &attempt)? {
                    if seen.insert((edited.stack, edited.at)) {
                        working.extend(go_on(trials, edited, &mut level)?);
                    }
                }
            }
            let is_loss = |it: &&Move| matches!(it, Move::LeaveOut(_));
            working.sort_by_key(|it| it.moves.iter().filter(is_loss).count().max(1));
            let had_one = best.is_some();
            let rival = furthest(trials, working)?;
            best = rival.filter(|it| best.as_ref().is_none_or(|best| it.0 > best.0)).or(best);
            if had_one || best.as_ref().is_some_and(|best| best.0 == NIL) {
                break;
            }
        }
        Ok(best.map(|best| best.1))
    }

    /// An edit after tokens that were right is for a mistake of its own, if they are two or lie on a
    /// later line.
    fn first_mistake_of(&self, mut attempt: Attempt, from: u32) -> Attempt {
        let mut taken = 0;
        let cut = attempt.moves.windows(2).enumerate().find_map(|(index, pair)| {
            let Move::Shift(stack, at) = pair[0] else { return None };
            let text = self.text.get(from as usize..at as usize).filter(|it| !it.is_empty())?;
            taken += 1;
            let is_apart = taken > 1 || text.contains(&b'\n');
            (is_apart && !matches!(pair[1], Move::Shift(..))).then_some((index, stack, at))
        });
        let Some((index, stack, at)) = cut else { return attempt };
        attempt.moves.truncate(index + 1);
        Attempt { stack, at, ..attempt }
    }

    /// The attempts with one more edit, from the likeliest: a token that closes something, no token,
    /// and any other.
    fn edit(&self, trials: &mut Trials<'_>, attempt: &Attempt) -> Result<Vec<Attempt>, Cause> {
        let Attempt { stack, at, .. } = *attempt;
        let mut edited = Vec::new();
        let mut closing = 0;
        // To supply before leaving out is the same.
        if !matches!(attempt.moves.last(), Some(Move::LeaveOut(_))) {
            let closer =
                trials.completion(self.tables, self.completions, stack, 1).first().copied();
            let others =
                (FIRST_TERMINAL + 1..self.tables.symbols.count()).filter(|&it| Some(it) != closer);
            for terminal in closer.into_iter().chain(others) {
                let stacks = trials.supply(stack, at, terminal)?.into_iter();
                edited.extend(stacks.map(|stack| attempt.then(stack, at, Move::Supply(terminal))));
                closing = if Some(terminal) == closer { edited.len() } else { closing };
            }
        }
        let span = trials.lexeme(at)?.span.clone();
        if !span.is_empty() {
            edited.insert(closing, attempt.then(stack, span.end, Move::LeaveOut(span)));
        }
        Ok(edited)
    }

    /// Leaves out tokens until one can be taken after a start of the completion.
    fn skip(&self, trials: &mut Trials<'_>) -> Result<Option<Attempt>, Cause> {
        let mut starts = vec![Attempt::first(&trials.heads[0])];
        let completion =
            trials.completion(self.tables, self.completions, trials.heads[0].0, MOST_SUPPLIED);
        for terminal in completion {
            let last = &starts[starts.len() - 1];
            let Some(&stack) = trials.supply(last.stack, last.at, terminal)?.first() else { break };
            starts.push(last.then(stack, last.at, Move::Supply(terminal)));
        }
        let first = trials.lexeme(trials.at)?.span.start;
        let mut at = trials.at;
        loop {
            for start in &starts {
                let attempt = start.then(start.stack, at, Move::LeaveOut(first.min(at)..at));
                if let Some(working) = go_on(trials, attempt, &mut Vec::new())?.into_iter().next() {
                    return Ok(Some(working));
                }
            }
            match trials.lexeme(at)?.span.clone() {
                span if span.is_empty() => return Ok(None),
                span => at = span.end,
            }
        }
    }

    fn skip_rest(&self, trials: &mut Trials<'_>) -> Result<Repair, Cause> {
        let completion =
            trials.completion(self.tables, self.completions, trials.heads[0].0, usize::MAX);
        let rest = trials.lexeme(trials.at)?.span.start..self.text.len() as u32;
        let moves = completion.into_iter().map(Move::Supply).chain([Move::LeaveOut(rest)]);
        Ok(Repair { edits: self.edits(trials.at, moves), is_last: true })
    }

    fn edits(&self, at: u32, moves: impl IntoIterator<Item = Move>) -> Vec<Edit> {
        let none = |at| Edit { at, supplied: Vec::new(), left_out: at..at };
        let mut edits = Vec::new();
        let mut edit = none(at);
        for one in moves {
            match one {
                Move::Supply(terminal) => {
                    let kind = self.completions.kinds.get(terminal - FIRST_TERMINAL);
                    edit.supplied.push((
                        terminal,
                        if kind == 0 { self.parser.kinds.text_kind() } else { kind },
                    ));
                }
                Move::LeaveOut(span) if span.is_empty() => {}
                Move::LeaveOut(span) if edit.left_out.is_empty() => edit.left_out = span,
                Move::LeaveOut(span) => edit.left_out.end = span.end,
                Move::Shift(_, end) => edits.push(std::mem::replace(&mut edit, none(end))),
            }
        }
        edits.push(edit);
        edits.retain(|edit| !edit.supplied.is_empty() || !edit.left_out.is_empty());
        edits
    }
}

impl Deriver {
    /// From now on, each parse starts at the start again.
    pub fn end_repairs(&mut self) {
        self.origin = None;
    }
}

/// The attempts that have taken enough tokens after `attempt`. Those on the way go into `stuck`.
fn go_on(
    trials: &mut Trials<'_>,
    attempt: Attempt,
    stuck: &mut Vec<Attempt>,
) -> Result<Vec<Attempt>, Cause> {
    let mut working = Vec::new();
    let mut due = VecDeque::from([(attempt, 0)]);
    while let Some((attempt, taken)) = due.pop_front() {
        if attempt.stack == ACCEPTED || taken == TOKENS_AFTER {
            working.push(attempt);
            continue;
        }
        for (stack, end) in trials.shift(attempt.stack, attempt.at)? {
            // Those before the mistake were taken anyway.
            let taken = taken + usize::from(end > trials.at);
            due.push_back((attempt.then(stack, end, Move::Shift(stack, end)), taken));
        }
        due.truncate(MOST_RIVALS);
        stuck.push(attempt);
    }
    Ok(working)
}

/// The first of the attempts that get furthest, and how far. `NIL` is the horizon.
fn furthest(
    trials: &mut Trials<'_>,
    mut attempts: Vec<Attempt>,
) -> Result<Option<(u32, Attempt)>, Cause> {
    let mut due = BTreeMap::<u32, Vec<(usize, StackId)>>::new();
    let horizon = trials.at.saturating_add(HORIZON);
    let place = |stack, at| if stack == ACCEPTED || at > horizon { NIL } else { at };
    for (index, attempt) in attempts.iter().enumerate() {
        due.entry(place(attempt.stack, attempt.at)).or_default().push((index, attempt.stack));
    }
    let mut best = None;
    while let Some((at, mut parses)) = due.pop_first() {
        parses.sort_by_key(|parse| parse.0);
        best = Some((at, parses[0].0));
        let mut seen = HashSet::new();
        parses.retain(|parse| at != NIL && seen.insert(parse.1));
        for (index, stack) in parses.into_iter().take(MOST_RIVALS) {
            for (stack, end) in trials.shift(stack, at)? {
                due.entry(place(stack, end)).or_default().push((index, stack));
            }
        }
    }
    Ok(best.map(|(at, index)| (at, attempts.swap_remove(index))))
}
