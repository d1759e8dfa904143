//! One DFA for all the tokens of a parser. Where the next byte may follow a token that has
//! been read, the cell is a *lexeme*, which names the token.

use super::lookahead::{Lookahead, Measure};
use super::nodes::{as_typed, Kind, Nodes, Role};
use super::productions::{Productions, Terminal, TerminalId};
use crate::compiler::bits::Bits;
use crate::compiler::graph::Graph;
use crate::compiler::ir::{Gap, Item};
use crate::compiler::machines::budget::{Budget, Built, GaveUp};
use crate::compiler::machines::classes::ByteClasses;
use crate::compiler::machines::dfa;
use crate::compiler::machines::subsets::Setting;
use crate::compiler::machines::table::{Cell, Row, Table};
use crate::compiler::network::automaton::Label;
use crate::compiler::network::reading::{test_of, Reading};
use crate::format::{is_blank, Neighbour, BLANKS};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A lexeme lists no more of the terminals that can still come than this.
const MOST_LONGER: usize = 8;
/// A larger lexer is mostly words, whose dense rows would be nearly empty.
const MOST_DENSE: usize = 500;
/// Each takes a pass over the productions.
const MOST_GREEDY: usize = 8;
// In a set of bytes.
const END: usize = 256;
const GAPS: [Gap; 2] = [Gap::Words, Gap::Tokens];
const FIRST_GAP: usize = 257;

/// A terminal, and the earliest of its alternatives that matches.
pub type Token = (TerminalId, usize);

#[derive(PartialEq, Eq, Hash)]
pub struct Lexeme {
    pub tokens: Vec<Token>,
    /// The state after the byte, if a longer token can take it.
    pub next: Option<usize>,
    /// The terminals that such a token can be, unless they are many.
    pub longer: Vec<TerminalId>,
}

/// Its first state is the start. An action is where a lexeme starts in the runtime's numbers.
pub struct Lexer {
    pub table: Table,
    pub lexemes: IndexSet<Lexeme, FxBuildHasher>,
    /// The gaps whose test passes wherever a token ends, so that the parser need not make it.
    pub tested_gaps: Vec<Gap>,
    /// Whether a token can start with a blank.
    pub takes_blanks: bool,
}

impl Lexeme {
    /// How many numbers it is at run time.
    pub fn size(&self) -> usize {
        3 + 2 * self.tokens.len() + self.longer.len()
    }
}

/// The node that a token leaves, if any.
pub fn kind_of(nodes: &Nodes<'_>, terminal: &Terminal, alternative: usize) -> Option<Kind> {
    match *terminal {
        Terminal::End => None,
        Terminal::Item(ref item) => {
            nodes.is_counted(item).then(|| Kind { role: Role::Lifted, output: as_typed() })
        }
        Terminal::Rule { rule, is_shown } => nodes.token_kind(rule, is_shown, alternative),
    }
}

/// How many of its alternatives a token must tell apart.
pub fn alternatives_told(nodes: &Nodes<'_>, terminal: &Terminal) -> usize {
    match *terminal {
        Terminal::Rule { rule, is_shown } if is_shown || nodes.facts.translates[rule] => {
            nodes.written(rule).len()
        }
        _ => 1,
    }
}

/// A minimal DFA whose verdicts are sets of tokens.
struct Recogniser {
    table: Table,
    verdicts: IndexSet<Vec<Token>, FxBuildHasher>,
}

impl Recogniser {
    fn build(nodes: &Nodes<'_>, productions: &Productions, is_bounded: bool) -> Built<Recogniser> {
        let mut network = nodes.gapless.clone();
        let start = network.automaton.add_state();
        // For each path: whether it makes a token of its terminal, and the alternative that it tells.
        let mut paths: Vec<(TerminalId, bool, usize)> = Vec::new();
        let mut add = |items: &[Item], path| {
            let automaton = &mut network.automaton;
            let last = items.iter().fold(start, |at, item| {
                Reading::Tables.add_item(nodes.grammar, automaton, at, item)
            });
            automaton.add_edge(last, Label::Finish(paths.len() as u32), last);
            paths.push(path);
        };
        for (id, terminal) in productions.terminals.iter().enumerate() {
            let id = TerminalId(id);
            match *terminal {
                Terminal::End => {}
                Terminal::Item(ref item) => add(std::slice::from_ref(item), (id, true, 0)),
                Terminal::Rule { rule, .. } => {
                    let (written, is_reserved) =
                        (nodes.written(rule), nodes.reserved(rule).is_some());
                    let told = alternatives_told(nodes, terminal);
                    if is_reserved || told == 1 {
                        add(&[Item::Call(rule)], (id, true, told - 1));
                    }
                    for (index, alternative) in written.iter().enumerate().filter(|_| told > 1) {
                        add(&alternative.items, (id, !is_reserved, index));
                    }
                }
            }
        }
        let mut verdicts = IndexSet::<_, FxBuildHasher>::from_iter([Vec::new()]);
        let combine = |ended: &[u32]| {
            let mut ended: Vec<_> = ended.iter().map(|&path| paths[path as usize]).collect();
            ended.sort_unstable_by_key(|&(terminal, _, alternative)| (terminal, alternative));
            let made =
                ended.chunk_by(|a, b| a.0 == b.0).filter(|same| same.iter().any(|path| path.1));
            Some(verdicts.insert_full(made.map(|same| (same[0].0, same[0].2)).collect()).0 as u32)
        };
        let mut budget = if is_bounded { Budget::for_lexer(&network) } else { Budget::unbounded() };
        let setting = Setting::new(&network, &[]);
        let table =
            dfa::Builder::new(&setting).build_with(start, usize::MAX, &mut budget, combine)?.table;
        Ok(Recogniser { table, verdicts })
    }

    fn tokens(&self, state: usize) -> &[Token] {
        match self.table.cell(state, None) {
            Some(Cell::Verdict(verdict)) => &self.verdicts[verdict as usize],
            _ => &[],
        }
    }

    fn next(&self, state: usize, byte: Option<u8>) -> Option<usize> {
        let Cell::State(next) = self.table.cell(state, byte)? else { return None };
        Some(next)
    }

    /// Each as (from, column, to).
    fn edges(&self) -> impl Iterator<Item = (usize, usize, usize)> + '_ {
        self.table.rows.iter().enumerate().flat_map(|(from, row)| {
            row.iter().filter_map(move |&(column, cell)| match cell {
                Cell::State(to) => Some((from, column, to)),
                _ => None,
            })
        })
    }

    /// For each terminal, the bytes that start it.
    fn openers(&self, terminals: usize) -> Vec<Bits> {
        let mut by_state = vec![Bits::default(); self.table.rows.len()];
        for byte in 0..=u8::MAX {
            self.next(0, Some(byte))
                .into_iter()
                .for_each(|state| by_state[state].unite(&Bits::only(byte.into())));
        }
        Graph::new(by_state.len(), self.edges().map(|edge| (edge.2, edge.0)))
            .gather(&mut by_state, Bits::unite);
        let mut openers = vec![Bits::default(); terminals];
        openers[TerminalId::END.0] = Bits::only(END);
        for (state, bytes) in by_state.iter().enumerate() {
            self.tokens(state).iter().for_each(|token| openers[token.0 .0].unite(bytes));
        }
        openers
    }

    /// For each state, the terminals that it can lead to, or more than `MOST_LONGER` of them.
    fn prospects(&self) -> Vec<Vec<TerminalId>> {
        let own = |state| self.tokens(state).iter().map(|token| token.0).collect();
        let mut prospects: Vec<Vec<TerminalId>> = (0..self.table.rows.len()).map(own).collect();
        Graph::new(prospects.len(), self.edges().map(|edge| (edge.0, edge.2))).gather(
            &mut prospects,
            |all, more| {
                all.extend(more);
                all.sort_unstable();
                all.dedup();
                all.truncate(MOST_LONGER + 1);
            },
        );
        prospects
    }

    /// For each state and kind of byte, whether such a byte leads to it.
    fn behind(&self) -> Vec<[bool; 3]> {
        let mut of_column = vec![Vec::new(); self.table.end];
        for byte in 0..=u8::MAX {
            let kinds = &mut of_column[usize::from(self.table.columns[usize::from(byte)])];
            kinds.extend(Some(Neighbour::of(byte)).filter(|kind| !kinds.contains(kind)));
        }
        let mut behind = vec![[false; 3]; self.table.rows.len()];
        for (_, column, to) in self.edges() {
            of_column[column].iter().for_each(|&kind| behind[to][kind as usize] = true);
        }
        behind
    }
}

/// The bytes that can follow each terminal.
struct Followers<'a> {
    /// With the gaps that can.
    at_once: Vec<Bits>,
    past_gaps: Vec<Bits>,
    comments: &'a [Table],
}

impl<'a> Followers<'a> {
    fn new(
        productions: &Productions,
        openers: &[Bits],
        greedy: &Bits,
        comments: &'a [Table],
    ) -> Self {
        let after = |of_terminal: &dyn Fn(TerminalId) -> Bits, of_gap| {
            Lookahead::new(productions, Measure { of_terminal, of_gap }).after_terminals()
        };
        let of_terminal = &|terminal: TerminalId| openers[terminal.0].clone();
        let of_gap: &dyn Fn(Gap) -> Bits = &|gap| Bits::only(FIRST_GAP + gap as usize);
        let (mut at_once, past_gaps) = (after(of_terminal, Some(of_gap)), after(of_terminal, None));
        // A greedy terminal does not end for its own sake.
        for id in greedy.iter().take(MOST_GREEDY) {
            let of_others = &|other: TerminalId| {
                if other.0 == id {
                    Bits::default()
                } else {
                    of_terminal(other)
                }
            };
            at_once[id] = after(of_others, Some(of_gap)).swap_remove(id);
        }
        Followers { at_once, past_gaps, comments }
    }

    fn opens_comment(&self, byte: u8) -> bool {
        self.comments.iter().any(|comment| comment.cell(0, Some(byte)).is_some())
    }

    fn allow(&self, terminal: TerminalId, behind: [bool; 3], ahead: Option<u8>) -> bool {
        let (at_once, number) = (&self.at_once[terminal.0], ahead.map_or(END, usize::from));
        let crosses = |gap: Gap| {
            let passes = |kind: Neighbour| {
                behind[kind as usize] && test_of(gap).passes(kind, ahead.map(Neighbour::of))
            };
            self.past_gaps[terminal.0].contains(number) && Neighbour::ALL.into_iter().any(passes)
                || ahead.is_some_and(|byte| is_blank(byte) || self.opens_comment(byte))
        };
        at_once.contains(number)
            || GAPS
                .into_iter()
                .any(|gap| at_once.contains(FIRST_GAP + gap as usize) && crosses(gap))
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
        let followers = Followers::new(
            productions,
            &dfa.openers(productions.terminals.len()),
            greedy,
            comments,
        );
        let classes = ByteClasses::by_key(|byte| {
            (dfa.table.columns[usize::from(byte)], followers.opens_comment(byte))
        });
        let (prospects, behind) = (dfa.prospects(), dfa.behind());
        let (mut lexemes, mut starts) = (IndexSet::default(), vec![0]);
        let takes_blanks = BLANKS.iter().any(|&blank| dfa.next(0, Some(blank as u8)).is_some());
        let mut tested_gaps = Vec::from(GAPS);
        let mut action = |lexeme: Lexeme| {
            let end = starts[starts.len() - 1] + lexeme.size();
            let (index, is_new) = lexemes.insert_full(lexeme);
            starts.extend(is_new.then_some(end));
            Cell::Action(starts[index])
        };
        // No token is empty, so the start is a state of its own, before those of the DFA.
        let mut row = |state: usize, tokens: &[Token]| {
            let cell = |column: usize| {
                let (byte, allowed) = (classes.byte(column), |token: &Token| match token.0 {
                    TerminalId::END => column == classes.end(),
                    terminal => followers.allow(terminal, behind[state], classes.byte(column)),
                });
                let (tokens, next): (Vec<Token>, _) =
                    (tokens.iter().copied().filter(allowed).collect(), dfa.next(state, byte));
                if tokens.is_empty() {
                    return Some((column, Cell::State(next? + 1)));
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
                let (next, longer) =
                    (next.map(|next| next + 1), longer.cloned().unwrap_or_default());
                Some((column, action(Lexeme { tokens, next, longer })))
            };
            (0..=classes.end()).filter_map(cell).collect::<Row>()
        };
        let mut rows = vec![row(0, &[(TerminalId::END, 0)])];
        rows.extend((0..dfa.table.rows.len()).map(|state| row(state, dfa.tokens(state))));
        let table = Table::pack_within(rows, starts[starts.len() - 1], &classes, MOST_DENSE)
            .ok_or(GaveUp::States)?;
        Ok(Lexer { table, lexemes, tested_gaps, takes_blanks })
    }
}
