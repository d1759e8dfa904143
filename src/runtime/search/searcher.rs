//! The state of a search, and the loop that runs its steps and backs up.

use super::cactus::{Cactus, Saved};
use super::derivation::{replay, Event, Tape, Visit};
use super::notes::{Fault, Notes};
use super::tables::{Scan, SearchTables, Skipping};
use crate::format::END_BYTE;
use crate::runtime::matching::{Engines, Mismatch, WholeText};
use crate::runtime::tables::{make_room, Cause, ErrorKind, NO_DERIVATION};
use crate::runtime::values::{Sets, Value};
use crate::runtime::work::Steps;
use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};

/// `None` is a dead end.
pub type Matched = Option<()>;
/// A rule's function, or a part of one of its alternatives.
pub type ReadStep = fn(&mut Searcher) -> Matched;

/// So many `END_BYTE`s follow the text, so that no read needs to test for its end.
const PADDING: usize = 32;
const LONGEST_SEARCHED: usize = 1 << 30;
const TOO_LONG_TO_SEARCH: Cause =
    Cause(ErrorKind::MemoryLimit, "uses values, so its text may have no more than 1 GiB");
/// The most choice points, nodes of a stack or remembered configurations: about 1 GB of each.
const MOST_HELD: usize = 1 << 23;
const TOO_MUCH_HELD: Cause = Cause(
    ErrorKind::MemoryLimit,
    "has more open choices here than the limit of 8 million, with the values that each has",
);
/// A search starts to remember once it has backed up over its text so many times, and a little more.
const WASTE_PER_BYTE: usize = 4;
const LITTLE_WASTE: usize = 4096;
/// A choice point takes about as long as so many steps of a table.
const STEPS_PER_CHOICE: u64 = 16;

/// A symbol that uses values.
pub struct Valued {
    /// They read one whole text.
    pub steps: &'static [ReadStep],
    /// What is wrong with it as a start, if it needs a label from above.
    pub unbound: Option<&'static str>,
    pub skipping: Skipping,
    pub tables: &'static SearchTables,
}

/// The steps that are left of an alternative. They are equal only to themselves.
#[derive(Clone, Copy, Default)]
pub(super) struct Rest(pub &'static [ReadStep]);

impl Rest {
    fn address(self) -> (usize, usize) {
        (self.0.as_ptr() as usize, self.0.len())
    }
}

impl PartialEq for Rest {
    fn eq(&self, other: &Rest) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Rest {}

impl Hash for Rest {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.address().hash(hasher);
    }
}

/// What an item that has begun needs when it ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pending {
    Start(usize),
    /// A label, the value that it hides, and the start and the end of its own.
    Bound(u32, Value, u32, u32),
    /// The members of all sets where a scope began, and the version of those sets.
    Scope(usize, u32),
    /// The turns that a repeat has taken. If the last must not be empty: its start, and the members
    /// of all sets there.
    Turns(u64, Option<(usize, usize)>),
}

#[derive(Clone, Copy)]
pub(super) enum Undo {
    Rebind(u32, Value),
    Remove,
    Restore(u32, Value),
}

/// What a choice point has not tried yet.
#[derive(Clone, Copy)]
pub(super) enum Retry {
    /// Only the steps that follow.
    GoOn,
    /// The alternatives of this rule from that one on.
    Alternative(ReadStep, u32),
    /// The ends of this item before that one.
    Shorter(&'static Scan, u32),
    /// This item, up to that end.
    EndAt(&'static Scan, u32),
    /// A gap up to this end.
    GapTo(u32),
}

struct ChoicePoint {
    retry: Retry,
    at: u32,
    gap: (u32, u32),
    rest: Rest,
    callers: Saved,
    pending: Saved,
    version: u32,
    trail: usize,
    events: usize,
}

/// A place in the code, the steps that follow, and the numbers that tell the rest.
type Configuration = (usize, Rest, [u32; 5]);

#[derive(Default)]
pub(super) struct Memo {
    tried: HashSet<Configuration>,
    /// The version that the sets have after a member has come: by the version before, the set, and
    /// the member's start and end.
    pub versions: HashMap<[u32; 4], u32>,
}

#[derive(Default)]
pub struct Searcher {
    pub(super) valued: Option<&'static Valued>,
    pub(super) text: Vec<u8>,
    pub(super) len: usize,
    pub(super) at: usize,
    /// The start and the end of the last gap.
    pub(super) gap: (u32, u32),
    /// The value that has just been read.
    pub(super) last: Value,
    /// That of each label.
    pub(super) values: Vec<Value>,
    pub(super) sets: Sets,
    pub(super) version: u32,
    pub(super) rest: Rest,
    callers: Cactus<Rest>,
    pub(super) pending: Cactus<Pending>,
    choices: Vec<ChoicePoint>,
    trail: Vec<Undo>,
    /// Where the next choice among alternatives starts, if it is being taken up again.
    pub(super) first_alternative: u32,
    pub(super) memo: Option<Memo>,
    pub(super) steps: Steps,
    /// A limit that a step has reached.
    pub(super) halt: Option<Cause>,
    pub(super) is_logging: bool,
    pub(super) events: Vec<Event>,
    pub(super) notes: Option<Notes>,
    /// Under `%longest-match`, for each position: whether a token starts there, and whether one ends.
    pub(super) edges: Vec<(bool, bool)>,
    pub(super) ends: Vec<usize>,
    pub(super) engines: Engines,
}

impl WholeText for Searcher {
    fn append_bytes(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        if self.text.len() + bytes.len() > LONGEST_SEARCHED {
            return Err(TOO_LONG_TO_SEARCH);
        }
        make_room(&mut self.text, bytes.len() + PADDING)?;
        self.text.extend_from_slice(bytes);
        Ok(())
    }

    fn judge_whole(&mut self) -> Result<bool, Cause> {
        let valued = self.valued.ok_or(NO_DERIVATION)?;
        if let Some(why) = valued.unbound {
            return Err(Cause(ErrorKind::UsesValues, why));
        }
        self.len = self.text.len();
        self.text.resize(self.len + PADDING, END_BYTE);
        self.values.resize(valued.tables.label_names.len(), Value::default());
        self.sets.prepare_for(valued.tables.set_names.len(), valued.tables.folds);
        self.steps = Steps::default();
        self.steps.earn(self.len);
        self.find_edges(valued.skipping)?;
        match self.run_steps(valued, None)? {
            Some(verdict) => Ok(verdict),
            None => Ok(self.run_steps(valued, Some(Memo::default()))? == Some(true)),
        }
    }
}

impl Searcher {
    /// Starts a text of `valued`, which then comes through `WholeText`.
    pub(crate) fn begin_search(&mut self, valued: Option<&'static Valued>) -> &mut Self {
        self.sets.keep_first(0, &self.text);
        self.text.clear();
        self.valued = valued;
        self.is_logging = false;
        self.notes = None;
        self
    }

    /// What the search logs on its way through `text`, if that matches.
    pub(crate) fn derivation_of(
        &mut self,
        valued: Option<&'static Valued>,
        text: &[u8],
    ) -> Result<Option<&[Event]>, Cause> {
        self.begin_search(valued).append_bytes(text)?;
        self.is_logging = true;
        let matches = self.judge_whole()?;
        Ok(Some(&self.events[..]).filter(|_| matches))
    }

    /// The same as a tape, with a record for each site.
    pub(crate) fn tape_of(
        &mut self,
        valued: Option<&'static Valued>,
        text: &[u8],
    ) -> Result<Option<Tape>, Cause> {
        let events = match self.derivation_of(valued, text)? {
            Some(events) => events,
            None => return Ok(None),
        };
        let mut tape = Tape::empty();
        make_room(&mut tape.records, events.len() / 2)?;
        replay(events, |visit| {
            match visit {
                Visit::Enter(_) => tape.begin_record(),
                Visit::Text(_) => {}
                Visit::Leave(site, span) => tape.end_record(site, span),
            }
            Ok(())
        })?;
        Ok(Some(tape))
    }

    /// Why `text` does not match, and whether the cause lies in a symbol that another machine reads.
    pub(crate) fn mismatch_of(
        &mut self,
        valued: Option<&'static Valued>,
        text: &[u8],
    ) -> Result<(Mismatch, bool), Cause> {
        self.begin_search(valued).append_bytes(text)?;
        self.notes = Some(Notes::default());
        self.judge_whole()?;
        let notes = self.notes.take().unwrap_or_default();
        let is_in_symbol = matches!(notes.fault, Some(Fault::InSymbol(_)));
        Ok((notes.into_mismatch(text, valued.ok_or(NO_DERIVATION)?.tables), is_in_symbol))
    }

    /// Without a `memo`, it gives `None` once it has backed up too much.
    fn run_steps(&mut self, valued: &Valued, memo: Option<Memo>) -> Result<Option<bool>, Cause> {
        self.callers.start_over(memo.is_some());
        self.pending.start_over(memo.is_some());
        self.sets.keep_first(0, &self.text);
        self.choices.clear();
        self.trail.clear();
        self.events.clear();
        self.memo = memo;
        self.halt = None;
        self.at = 0;
        self.gap = (u32::MAX, u32::MAX);
        self.version = 0;
        self.rest = Rest(valued.steps);
        let mut waste = 0;
        while let Some(step) = self.next_step() {
            self.steps.spend(1)?;
            let mut outcome = step(self);
            while outcome.is_none() {
                self.halt.take().map_or(Ok(()), Err)?;
                let point = match self.choices.pop() {
                    Some(point) => point,
                    None => return Ok(Some(false)),
                };
                let lost = 1 + self.at.saturating_sub(point.at as usize);
                self.steps.spend(lost as u64)?;
                waste += lost;
                if waste > WASTE_PER_BYTE * self.len + LITTLE_WASTE && self.memo.is_none() {
                    return Ok(None);
                }
                outcome = self.take_up(&point);
            }
        }
        Ok(Some(true))
    }

    #[inline(always)]
    fn next_step(&mut self) -> Option<ReadStep> {
        if self.rest.0.is_empty() {
            self.rest = self.callers.pop_node()?;
        }
        let (&step, rest) = self.rest.0.split_first()?;
        self.rest = Rest(rest);
        Some(step)
    }

    /// Runs `steps` once the current one has returned, and then what was to follow that.
    #[inline(always)]
    pub fn after_this(&mut self, steps: &'static [ReadStep]) {
        if !self.rest.0.is_empty() {
            self.callers.push_node(self.rest);
        }
        self.rest = Rest(steps);
    }

    /// A dead end if the search has been at `site` in this very configuration before.
    #[inline(always)]
    pub(super) fn first_visit<T>(&mut self, site: &'static T) -> Matched {
        let gap_start = if self.gap.1 == self.at as u32 { self.gap.0 } else { u32::MAX };
        let numbers = [self.at as u32, gap_start, self.callers.top, self.pending.top, self.version];
        let configuration = (site as *const T as usize, self.rest, numbers);
        self.memo.as_mut().map_or(true, |memo| memo.tried.insert(configuration)).then(|| ())
    }

    #[inline(never)]
    pub(super) fn leave_choice(&mut self, retry: Retry) -> Matched {
        let remembered =
            self.memo.as_ref().map_or(0, |memo| memo.tried.len() + memo.versions.len());
        if self.choices.len().max(remembered).max(self.pending.node_count()) > MOST_HELD {
            return self.within_limits(Err(TOO_MUCH_HELD));
        }
        let spent =
            self.steps.spend(STEPS_PER_CHOICE).and_then(|()| make_room(&mut self.choices, 1));
        self.within_limits(spent)?;
        self.choices.push(ChoicePoint {
            retry,
            at: self.at as u32,
            gap: self.gap,
            rest: self.rest,
            callers: self.callers.save_state(),
            pending: self.pending.save_state(),
            version: self.version,
            trail: self.trail.len(),
            events: self.events.len(),
        });
        Some(())
    }

    /// A limit is a dead end that stops the search.
    #[inline]
    pub(super) fn within_limits<T>(&mut self, result: Result<T, Cause>) -> Option<T> {
        result.map_err(|cause| self.halt = Some(cause)).ok()
    }

    /// Only a choice point can have anything undone.
    #[inline(always)]
    pub(super) fn on_backing_up(&mut self, undo: Undo) {
        if !self.choices.is_empty() {
            self.trail.push(undo);
        }
    }

    fn take_up(&mut self, point: &ChoicePoint) -> Matched {
        while self.trail.len() > point.trail {
            match self.trail.pop()? {
                Undo::Rebind(label, value) => self.values[label as usize] = value,
                Undo::Remove => drop(self.sets.take_last(&self.text)),
                Undo::Restore(set, member) => drop(self.sets.add_member(set, &self.text, member)),
            }
        }
        let earlier = self.choices.last();
        self.callers.return_to(point.callers, earlier.map(|it| it.callers));
        self.pending.return_to(point.pending, earlier.map(|it| it.pending));
        self.events.truncate(point.events);
        self.at = point.at as usize;
        self.gap = point.gap;
        self.rest = point.rest;
        self.version = point.version;
        match point.retry {
            Retry::GoOn => Some(()),
            Retry::Alternative(rule, first) => {
                self.first_alternative = first;
                rule(self)
            }
            Retry::Shorter(scan, end) => self.end_before(scan, end as usize),
            Retry::EndAt(scan, end) => self.end_at(scan, end as usize),
            Retry::GapTo(end) => self.gap_to(end as usize),
        }
    }

    /// Logs the start of a site, if a derivation is wanted.
    #[inline(always)]
    pub fn open_site(&mut self, site: u32) {
        if self.is_logging {
            self.log_event(Event::Open(site, self.at as u32));
        }
    }

    #[inline(always)]
    pub fn close_site(&mut self) {
        if self.is_logging {
            self.log_event(Event::Close(self.at as u32));
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn log_event(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Where the text that has been read ends, but for a gap.
    #[inline(always)]
    pub(super) fn ink_end(&self) -> usize {
        if self.gap.1 == self.at as u32 {
            self.gap.0 as usize
        } else {
            self.at
        }
    }

    /// Notes that `things` could come here, if an explanation is wanted.
    #[inline(always)]
    pub(super) fn could_come(&mut self, things: &[&'static str]) {
        if self.notes.is_some() {
            self.note_at(self.at, things, None);
        }
    }

    /// Notes a dead end that has been met after reading up to `reached`.
    #[cold]
    #[inline(never)]
    pub(super) fn note_at(
        &mut self,
        reached: usize,
        things: &[&'static str],
        fault: Option<Fault>,
    ) {
        let rank = if reached == self.at { self.ink_end() } else { reached };
        if let Some(notes) = &mut self.notes {
            if notes.get_to(rank, reached) {
                notes.add_expected(things);
                fault.into_iter().for_each(|fault| notes.add_fault(fault));
            }
        }
    }
}
