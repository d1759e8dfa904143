//! Steps a parser on stacks that are only tried, and that grow out of those at a mistake.

use super::glr::Parse;
use super::input::Input;
use super::lexer::Token;
use super::parser::{Deriver, Lexeme};
use crate::format::FIRST_TERMINAL;
use crate::runtime::tables::{
    keep_room, Cause, Completions, Expectations, ParseAction, Parser, NIL,
};
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

/// A move here takes about as long as so many steps of the parser.
const MOVE: u64 = 4;
/// So many tokens before a mistake may be changed.
const TOKENS_BACK: usize = 2;
/// The most stacks that one token is tried on, once it has met a fork.
const MOST_FORKED: usize = 256;

/// A vertex of the graph of stacks or, above those, a state that a trial has pushed. Equal stacks
/// have one id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StackId(u32);

/// What is left when the end of the text has been taken.
pub(super) const ACCEPTED: StackId = StackId(NIL);

#[derive(Clone, Copy)]
struct Pushed {
    state: u32,
    below: StackId,
    at: u32,
}

pub(super) struct Trials<'a> {
    deriver: &'a mut Deriver,
    parser: &'a Parser,
    input: Input<'a>,
    /// The stacks after the last few tokens that were taken, each with the end of that. The latest
    /// come first, and end `at` the mistake.
    pub heads: Vec<(StackId, u32)>,
    pub at: u32,
    /// How many moves have been made.
    pub moves: u64,
    first_pushed: u32,
    pushed: Vec<Pushed>,
    ids: HashMap<(u32, StackId), StackId>,
    /// Each is read once, since a lexer's modes only go forwards.
    lexemes: HashMap<u32, Rc<Lexeme>>,
}

impl<'a> Trials<'a> {
    /// Follows all parses from the settled stack up to `end`, or to their mistake.
    pub fn new(
        deriver: &'a mut Deriver,
        parser: &'a Parser,
        text: &'a [u8],
        end: u32,
    ) -> Result<Self, Cause> {
        let input = Input::of(text, true);
        let mut levels = VecDeque::new();
        let mut at = 0;
        deriver.glr.begin(&deriver.settled);
        while deriver.glr.next_level(parser, &deriver.settled, &mut deriver.steps)? {
            if levels.is_empty() || !deriver.glr.level.1 {
                at = deriver.glr.ink_end;
                levels.truncate(TOKENS_BACK);
                levels.push_front(
                    deriver.glr.here().map(|(id, _)| (StackId(id), at)).collect::<Vec<_>>(),
                );
            }
            if at >= end {
                break;
            }
            deriver.look_ahead(parser, input)?;
            let Deriver { glr, settled, steps, scanner, .. } = deriver;
            glr.follow(&scanner.found, &mut Parse { parser, input, settled, steps })?;
        }
        let first_pushed = deriver.glr.stacks.floor + deriver.glr.stacks.vertices.len() as u32;
        let (pushed, ids, lexemes) = Default::default();
        let heads: Vec<_> = levels.into_iter().flatten().collect();
        let starts: Vec<u32> = heads.iter().rev().map(|head| head.1).collect();
        let mut trials = Trials {
            deriver,
            parser,
            input,
            heads,
            at,
            moves: 0,
            first_pushed,
            pushed,
            ids,
            lexemes,
        };
        starts.into_iter().try_for_each(|start| trials.lexeme(start).map(drop))?;
        Ok(trials)
    }

    pub fn lexeme(&mut self, at: u32) -> Result<Rc<Lexeme>, Cause> {
        if !self.lexemes.contains_key(&at) {
            self.lexemes.insert(at, self.deriver.lexeme(self.parser, self.input, at)?.into());
        }
        Ok(self.lexemes[&at].clone())
    }

    fn own(&self, stack: StackId) -> Option<&Pushed> {
        self.pushed.get(stack.0.wrapping_sub(self.first_pushed) as usize)
    }

    /// Its top state, and where the symbol before that ends.
    fn top(&self, stack: StackId) -> (u32, u32) {
        self.own(stack).map(|own| (own.state, own.at)).unwrap_or_else(|| {
            let vertex = self.deriver.glr.stacks.vertex(stack.0, &self.deriver.settled);
            (vertex.state, vertex.at)
        })
    }

    /// The last of them is on no cycle.
    fn below(&self, stack: StackId) -> impl Iterator<Item = StackId> + '_ {
        let own = self.own(stack).map(|own| own.below);
        let edges = own.is_none().then(|| self.deriver.glr.stacks.edges_of(stack.0));
        own.into_iter().chain(edges.into_iter().flatten().map(|edge| StackId(edge.below)))
    }

    fn push(&mut self, state: u32, below: StackId, at: u32) -> StackId {
        let Trials { ids, pushed, first_pushed, .. } = self;
        *ids.entry((state, below)).or_insert_with(|| {
            pushed.push(Pushed { state, below, at });
            StackId(*first_pushed + pushed.len() as u32 - 1)
        })
    }

    /// The stacks after `token`, when the one before it ended at `at`.
    pub fn take(&mut self, stack: StackId, at: u32, token: Token) -> Result<Vec<StackId>, Cause> {
        let parser = self.parser;
        let mut taken = Vec::new();
        let mut seen = HashSet::new();
        let mut has_forked = false;
        // Each with whether blanks still wait for a gap, and its move unless that is the first.
        let mut due = vec![(stack, token.start > at && parser.implied_gap.is_none(), None)];
        while let Some((stack, needs_gap, cell)) = due.pop() {
            self.moves += 1;
            self.deriver.steps.spend(MOVE)?;
            keep_room(&mut self.pushed)?;
            if has_forked && cell.is_none() && !seen.insert((stack, needs_gap)) {
                continue;
            }
            let cell =
                cell.unwrap_or_else(|| parser.cell_before(self.top(stack).0, token.terminal));
            match (parser.action_of(cell), parser.reduction_of(cell)) {
                (None, _) if cell != 0 && !needs_gap => {
                    taken.push(self.push(cell, stack, token.end))
                }
                (Some(ParseAction::Accept), _) if !needs_gap => taken.push(ACCEPTED),
                (Some(&ParseAction::Gap(_, next)), _) => {
                    due.push((self.push(next, stack, at), false, None))
                }
                (Some(&ParseAction::Enter(next)), _) => {
                    due.push((self.push(next, stack, at), needs_gap, None))
                }
                (Some(&ParseAction::Fork(one, other)), _) if seen.len() < MOST_FORKED => {
                    has_forked = true;
                    due.extend([other, one].map(|cell| (stack, needs_gap, Some(cell))));
                }
                (_, Some(reduction)) => {
                    let mut belows = vec![stack];
                    for _ in 0..reduction.len {
                        belows = belows
                            .iter()
                            .flat_map(|&it| self.below(it))
                            .take(MOST_FORKED)
                            .collect();
                    }
                    has_forked |= belows.len() > 1;
                    for below in belows {
                        let state = reduction.goto(parser.grid, self.top(below).0);
                        due.push((self.push(state, below, at), needs_gap, None));
                    }
                }
                _ => {}
            }
        }
        Ok(taken)
    }

    /// The stacks after the next token from `at` on, each with the end of that.
    pub fn shift(&mut self, stack: StackId, at: u32) -> Result<Vec<(StackId, u32)>, Cause> {
        let mut shifted = Vec::new();
        for &token in &self.lexeme(at)?.tokens {
            shifted.extend(self.take(stack, at, token)?.into_iter().map(|it| (it, token.end)));
        }
        Ok(shifted)
    }

    /// As `take`, for a token that the text does not have.
    pub fn supply(
        &mut self,
        stack: StackId,
        at: u32,
        terminal: u32,
    ) -> Result<Vec<StackId>, Cause> {
        debug_assert_ne!(terminal, FIRST_TERMINAL, "the end of the text cannot be supplied");
        self.take(stack, at, Token { terminal, kind: 0, start: at, end: at })
    }

    /// The terminals that finish the text from `stack`, or at least `most` of them.
    pub fn completion(
        &mut self,
        tables: &Expectations,
        completions: &Completions,
        mut stack: StackId,
        most: usize,
    ) -> Vec<u32> {
        let mut terminals = Vec::new();
        let mut seen = HashSet::new();
        while terminals.len() < most && seen.insert(stack) {
            let place = completions.places.get(tables.index_of(self.top(stack).0));
            let mut list = completions.lists.list(place);
            let reduction =
                list.next().and_then(|it| self.parser.reduction_of(self.parser.first_action + it));
            if let Some((reduction, read)) = reduction.zip(list.next()) {
                terminals.extend(list);
                let below = (0..read).fold(stack, |top, _| self.below(top).last().unwrap_or(top));
                stack =
                    self.push(reduction.goto(self.parser.grid, self.top(below).0), below, self.at);
            }
        }
        self.deriver.steps.spend_what_is_left(MOVE * seen.len() as u64);
        terminals
    }

    /// Makes the parses from now on start with `stack`, at `at`.
    pub fn settle(self, mut stack: StackId, at: u32) -> Result<(), Cause> {
        let mut path = Vec::new();
        while stack.0 >= self.deriver.glr.stacks.floor {
            path.push(self.top(stack));
            stack = self.below(stack).last().unwrap_or(StackId(0));
        }
        let mut from = self.top(stack).1;
        let settled = &mut self.deriver.settled;
        for (index, (state, end)) in (stack.0 as usize + 1..).zip(path.into_iter().rev()) {
            let end = end.min(at).max(from);
            settled.put_at(index, std::mem::replace(&mut from, end)..end, false)?;
            settled.stack[index].state = state;
        }
        settled.progress.at = at;
        settled.progress.ink_end = at;
        let stack = settled.stack[..settled.progress.height].to_vec();
        self.deriver.origin = Some((stack, settled.progress));
        Ok(())
    }
}
