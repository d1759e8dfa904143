//! Follows the threads at one position to all that they could take next, and stops at the
//! calls of symbols that are to be named.

use super::replay::{Replay, OUTERMOST};
use crate::format::{Label, Neighbour, NAMED, NULLABLE};
use crate::runtime::matching::general::Frontier;
use crate::runtime::matching::seen::Seen;
use crate::runtime::tables::SymbolId;
use std::collections::BTreeSet;

/// Something that could come next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Prospect {
    /// The bytes of this state's edges.
    Bytes(u32),
    Named(SymbolId),
    /// A blank, without which a gap cannot end here.
    Parting,
    RestOfComment,
    EndOfText,
}

pub(super) struct Prospects {
    /// Each with the frame of the thread that wants it.
    pub wanted: Vec<(Prospect, u32)>,
    /// The frames that can return here.
    pub finished: BTreeSet<u32>,
}

/// A thread that takes no byte.
#[derive(Clone, Copy)]
struct Scout {
    state: u32,
    frame: u32,
    behind: Neighbour,
    /// Whether it is in a call that began here. That has no frame, and need not return, since
    /// its caller has gone on already if it can be empty.
    is_in_new_call: bool,
}

impl Prospects {
    /// The rules below `also_named` are named whatever their role.
    pub fn at(replay: &Replay<'_>, frontier: &Frontier, also_named: u32) -> Prospects {
        let network = &replay.tables.network;
        let ahead = frontier.ahead.map(Neighbour::of);
        let mut wanted = Vec::new();
        let mut finished = BTreeSet::new();
        let mut seen = Seen::default();
        wanted.extend(frontier.is_in_comment.then(|| (Prospect::RestOfComment, OUTERMOST)));
        let scout = |&(state, frame, behind)| Scout { state, frame, behind, is_in_new_call: false };
        let mut scouts: Vec<Scout> = frontier.waiting.iter().map(scout).collect();
        while let Some(scout) = scouts.pop() {
            let Scout { state, frame, behind, is_in_new_call } = scout;
            let key = 8 * state + 2 * behind as u32 + u32::from(is_in_new_call);
            if seen.get_or_insert(key, frame, 0).is_some() {
                continue;
            }
            // To name the whole text's own symbol would say nothing.
            let may_name = frame != OUTERMOST || is_in_new_call;
            let mut takes_bytes = false;
            let mut returns = false;
            for (label, state) in network.edges(state) {
                match label {
                    Label::Range(..) => takes_bytes = true,
                    Label::Call(rule) | Label::Jump(rule) => {
                        let role = replay.tables.roles.get(rule);
                        if may_name && (role & NAMED != 0 || rule < also_named) {
                            wanted.push((Prospect::Named(SymbolId(rule as usize)), frame));
                        } else {
                            let state = network.entries.get(rule);
                            scouts.push(Scout { state, is_in_new_call: true, ..scout });
                        }
                        match label {
                            _ if role & NULLABLE == 0 => {}
                            Label::Jump(_) => returns = true,
                            _ => scouts.push(Scout { state, ..scout }),
                        }
                    }
                    Label::Return => returns = true,
                    Label::Finish(_) => wanted.push((Prospect::EndOfText, frame)),
                    Label::Comment => {}
                    _ if label.passes(behind, ahead) => scouts.push(Scout { state, ..scout }),
                    _ => wanted.push((Prospect::Parting, frame)),
                }
            }
            wanted.extend(takes_bytes.then(|| (Prospect::Bytes(state), frame)));
            if returns && !is_in_new_call {
                finished.insert(frame);
                let callers = replay.general.callers(frame);
                scouts.extend(callers.map(|(state, frame)| Scout { state, frame, ..scout }));
            }
        }
        Prospects { wanted, finished }
    }
}
