//! One DFA for all the tokens of a parser. Where the next byte may follow a token that has
//! been read, the cell is an accept action, which names the token.

use super::lookahead::{Lookahead, Measure};
use super::nodes::Nodes;
use super::productions::{Productions, TerminalId};
use super::recogniser::{Recogniser, Token, END, MOST_LONGER};
use crate::compiler::bits::Bits;
use crate::compiler::ir::Gap;
use crate::compiler::machines::budget::{Built, GaveUp};
use crate::compiler::machines::classes::ByteClasses;
use crate::compiler::machines::table::{ActionId, Cell, Row, Table, TableState};
use crate::compiler::network::alphabet::test_of;
use crate::format::{is_blank, Neighbour, BLANKS};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A larger lexer is mostly words, whose dense rows would be nearly empty.
const MOST_DENSE: usize = 500;
/// Each takes a pass over the productions.
const MOST_GREEDY: usize = 8;
const GAPS: [Gap; 2] = [Gap::Words, Gap::Tokens];
/// In a set of bytes, where the gaps start.
const FIRST_GAP: usize = END + 1;

#[derive(PartialEq, Eq, Hash)]
pub struct Accept {
    pub tokens: Vec<Token>,
    /// The state after the byte, if a longer token can take it.
    pub next: Option<usize>,
    /// The terminals that such a token can be, unless they are many.
    pub longer: Vec<TerminalId>,
}

/// Its first state is the start. An action is where an accept action starts in the runtime's
/// numbers.
pub struct Lexer {
    pub table: Table,
    pub accepts: IndexSet<Accept, FxBuildHasher>,
    /// The gaps whose test passes wherever a token ends, so that the parser need not make it.
    pub tested_gaps: Vec<Gap>,
    /// Whether a token can start with a blank.
    pub takes_blanks: bool,
}

impl Accept {
    /// How many numbers it is at run time.
    pub fn size(&self) -> usize {
        3 + 2 * self.tokens.len() + self.longer.len()
    }
}

/// The bytes that can follow each terminal.
struct FollowBytes<'a> {
    /// With the gaps that can.
    adjacent: Vec<Bits>,
    past_gaps: Vec<Bits>,
    comments: &'a [Table],
}

impl<'a> FollowBytes<'a> {
    fn new(
        productions: &Productions,
        first_bytes: &[Bits],
        greedy: &Bits,
        comments: &'a [Table],
    ) -> Self {
        let after = |of_terminal: &dyn Fn(TerminalId) -> Bits, of_gap| {
            Lookahead::new(productions, Measure { of_terminal, of_gap }).after_terminals()
        };
        let of_terminal = &|terminal: TerminalId| first_bytes[terminal.0].clone();
        let of_gap: &dyn Fn(Gap) -> Bits = &|gap| Bits::only(FIRST_GAP + gap as usize);
        let mut adjacent = after(of_terminal, Some(of_gap));
        let past_gaps = after(of_terminal, None);
        // A greedy terminal does not end for its own sake.
        for id in greedy.iter().take(MOST_GREEDY) {
            let of_others = &|other: TerminalId| {
                if other.0 == id {
                    Bits::default()
                } else {
                    of_terminal(other)
                }
            };
            adjacent[id] = after(of_others, Some(of_gap)).swap_remove(id);
        }
        FollowBytes { adjacent, past_gaps, comments }
    }

    fn opens_comment(&self, byte: u8) -> bool {
        self.comments.iter().any(|comment| comment.cell(TableState::FIRST, Some(byte)).is_some())
    }

    fn allow(&self, terminal: TerminalId, behind: [bool; 3], ahead: Option<u8>) -> bool {
        let adjacent = &self.adjacent[terminal.0];
        let number = ahead.map_or(END, usize::from);
        let crosses = |gap: Gap| {
            let passes = |kind: Neighbour| {
                behind[kind as usize] && test_of(gap).passes(kind, ahead.map(Neighbour::of))
            };
            self.past_gaps[terminal.0].contains(number) && Neighbour::ALL.into_iter().any(passes)
                || ahead.is_some_and(|byte| is_blank(byte) || self.opens_comment(byte))
        };
        adjacent.contains(number)
            || GAPS
                .into_iter()
                .any(|gap| adjacent.contains(FIRST_GAP + gap as usize) && crosses(gap))
    }
}

impl Lexer {
    pub fn build(
        nodes: &Nodes<'_>,
        productions: &Productions,
        greedy: &Bits,
        comments: &[Table],
        is_bounded: bool,
    ) -> Built<Lexer> {
        let dfa = Recogniser::build(nodes, productions, is_bounded)?;
        let follow = FollowBytes::new(
            productions,
            &dfa.first_bytes(productions.terminals.len()),
            greedy,
            comments,
        );
        let classes = ByteClasses::by_key(|byte| {
            (dfa.table.columns[usize::from(byte)], follow.opens_comment(byte))
        });
        let prospects = dfa.prospects();
        let behind = dfa.behind();
        let mut accepts = IndexSet::default();
        let mut starts = vec![0];
        let takes_blanks = BLANKS.iter().any(|&blank| dfa.next(0, Some(blank as u8)).is_some());
        let mut tested_gaps = Vec::from(GAPS);
        let mut action = |accept: Accept| {
            let end = starts[starts.len() - 1] + accept.size();
            let (index, is_new) = accepts.insert_full(accept);
            starts.extend(is_new.then_some(end));
            Cell::Action(ActionId(starts[index]))
        };
        // No token is empty, so the start is a state of its own, before those of the DFA.
        let mut row = |state: usize, tokens: &[Token]| {
            let cell = |column: usize| {
                let byte = classes.byte(column);
                let allowed = |token: &Token| match token.0 {
                    TerminalId::END => column == classes.end(),
                    terminal => follow.allow(terminal, behind[state], classes.byte(column)),
                };
                let (tokens, next): (Vec<Token>, _) =
                    (tokens.iter().copied().filter(allowed).collect(), dfa.next(state, byte));
                if tokens.is_empty() {
                    return Some((column, Cell::State(TableState(next? + 1))));
                }
                let ahead = byte.map(Neighbour::of);
                if takes_blanks || ahead != Some(Neighbour::Blank) {
                    let kinds =
                        Neighbour::ALL.into_iter().filter(|&kind| behind[state][kind as usize]);
                    kinds.for_each(|kind| {
                        tested_gaps.retain(|&gap| test_of(gap).passes(kind, ahead))
                    });
                }
                let longer =
                    next.map(|next| &prospects[next]).filter(|longer| longer.len() <= MOST_LONGER);
                let next = next.map(|next| next + 1);
                let longer = longer.cloned().unwrap_or_default();
                Some((column, action(Accept { tokens, next, longer })))
            };
            (0..=classes.end()).filter_map(cell).collect::<Row>()
        };
        let mut rows = vec![row(0, &[(TerminalId::END, 0)])];
        rows.extend((0..dfa.table.rows.len()).map(|state| row(state, dfa.tokens(state))));
        let table = Table::pack_within(rows, starts[starts.len() - 1], &classes, MOST_DENSE)
            .ok_or(GaveUp::States)?;
        Ok(Lexer { table, accepts, tested_gaps, takes_blanks })
    }
}
