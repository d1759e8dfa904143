//! Takes the tokens of a window by the parser's shortcuts, which is where a parse spends its time.
//!
//! These are the moves of `Mover` once more, arranged so that each needs few registers, and one
//! bounds check for each of the stack and the tape.

use super::settled::{Progress, Settled, Stacked};
use super::tape::Record;
use super::window::RawToken;
use crate::format::{
    ACCEPT, ANY_TOKEN, OWN_STATE, PEEK, REDUCE, REDUCE_EMPTY, SHIFT, TAKE_BLANKS, TAKE_GAP,
};
use crate::runtime::tables::Shortcuts;

/// So many reductions may be a cycle, and are a reason to stop and look.
const MOST_REDUCTIONS: u32 = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Halt {
    OutOfRoom,
    /// There is no shortcut before the token in sight.
    Stuck,
    Accepted,
}

/// Takes from the start of `tokens`. Unless `HAS_GAPS`, the parser has no moves for gaps, and goes
/// straight to each token. If it `may_guess`, it may make wrong moves just before a mistake.
#[inline(never)]
pub(super) fn take_shortcuts<const HAS_GAPS: bool>(
    tables: &Shortcuts,
    tokens: &mut &[RawToken],
    may_guess: bool,
    settled: &mut Settled,
) -> Halt {
    let mut row = tables.row_of(settled.state());
    let Progress { height, nodes, mut at, mut ink_end } = settled.progress;
    let (stack, tape) = (&mut settled.stack[..], &mut settled.tape[..]);
    let mut top = height as u32 - 1;
    let mut last = nodes as u32 - 1;
    let mut reductions = MOST_REDUCTIONS;
    let mut rest = *tokens;
    let halt = loop {
        let token = &rest[0];
        let shortcut = match tables.before(row, token.class()) {
            Some(shortcut) => shortcut,
            None => match tables.cell(row, OWN_STATE) {
                usual if usual.action() >= REDUCE && may_guess && token.class() != ANY_TOKEN => {
                    usual
                }
                _ => break Halt::Stuck,
            },
        };
        let own = last as usize + 1;
        if own >= tape.len() {
            break Halt::OutOfRoom;
        }
        let (action, kind) = (shortcut.action(), shortcut.kind());
        let record = if action >= REDUCE {
            reductions -= 1;
            if reductions == 0 {
                break Halt::OutOfRoom;
            }
            let below = top + (REDUCE - 1) - action;
            let symbols = &stack[below as usize..below as usize + 2];
            let Stacked { from, ink, first_node, .. } = symbols[1];
            top = below + 1;
            row = tables.cell(tables.row_of(symbols[0].state), shortcut.next()).next();
            let start = if HAS_GAPS && ink >= ink_end { from } else { ink };
            let end = if ink < ink_end { ink_end } else { start };
            tape[own].link = own as u32;
            let leaf = if kind == 0 { own } else { first_node as usize };
            Record { kind, start, end, link: std::mem::replace(&mut tape[leaf].link, own as u32) }
        } else {
            let symbols = match stack.get_mut(top as usize..top as usize + 2) {
                Some(symbols) => symbols,
                None => break Halt::OutOfRoom,
            };
            let from = if HAS_GAPS { at } else { token.start };
            if action == SHIFT && from == token.start {
                at = token.end;
                ink_end = token.end;
                rest = &rest[1..];
            } else if HAS_GAPS
                && (action == TAKE_GAP || action == TAKE_BLANKS && token.start > ink_end)
            {
                at = token.start;
            } else if action == REDUCE_EMPTY {
                at = from;
            } else {
                rarely();
                match action {
                    PEEK if may_guess => match tables.before(shortcut.next(), rest[1].class()) {
                        Some(chosen) => row = chosen.next(),
                        None => break Halt::Stuck,
                    },
                    ACCEPT if from == token.start => {
                        tape[own - 1].kind = tape[own - 1].kind.wrapping_add(shortcut.more());
                        break Halt::Accepted;
                    }
                    _ => break Halt::Stuck,
                }
                continue;
            }
            symbols[0].state = shortcut.state();
            symbols[1] = Stacked { from, ink: token.start, first_node: own as u32, ..symbols[1] };
            top += 1;
            row = shortcut.next();
            Record { kind, start: from, end: at, link: own as u32 }
        };
        tape[own - 1].kind = tape[own - 1].kind.wrapping_add(shortcut.more());
        tape[own] = record;
        last += u32::from(kind != 0);
    };
    *tokens = rest;
    stack[top as usize].state = tables.cell(row, OWN_STATE).state();
    let at = if HAS_GAPS { at } else { tokens[0].start };
    settled.progress = Progress { height: top as usize + 1, nodes: last as usize + 1, at, ink_end };
    halt
}

/// Keeps the optimiser from making one jump table of the common moves and the others.
#[cold]
#[inline(always)]
fn rarely() {}
