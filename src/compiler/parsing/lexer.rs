//! One DFA for all the tokens of a parser. Where a token that has been read may end before the next
//! byte, the cell is an accept action, which names the token.

use super::greedy::{required_after, Absorber};
use super::lookahead::{First, Measure};
use super::nodes::Nodes;
use super::patterns::Outcome;
use super::productions::{Gap, Productions, Terminal, TerminalId};
use super::recogniser::{Recogniser, Token, END};
use crate::compiler::bits::Bits;
use crate::compiler::ir::{Item, RuleId};
use crate::compiler::machines::budget::{Budget, Built, GaveUp};
use crate::compiler::machines::classes::ByteClasses;
use crate::compiler::machines::table::{ActionId, Cell, Row, Table, TableState};
use crate::compiler::network::Network;
use crate::format::{Blanks, Neighbour, COMMANDS, OPENS, PLAIN, SKIPPED, SPLITS};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// A larger lexer is mostly words, whose dense rows would be nearly empty.
const MOST_DENSE: usize = 500;
/// The terminals that others may take from.
const MOST_ABSORBED: usize = 64;
/// In a set of bytes, where the gaps start, and where those terminals do.
const FIRST_GAP: usize = END + 1;
const FIRST_ABSORBED: usize = FIRST_GAP + Gap::ALL.len();
const MOST_UNBROKEN: usize = 1 << 20;
/// No token is empty, so the start and this state come before those of the DFA. It is as the start,
/// but loops on blanks, and rejects where more than one thing can begin.
pub const BETWEEN: usize = 1;
pub const FIRST_READING: usize = 2;

/// What a piece of the text is to a parser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lexed {
    Skipped,
    /// A token of the grammar that this parser has no use for.
    Foreign,
    Terminal(TerminalId),
}

#[derive(PartialEq, Eq, Hash)]
pub struct Accept {
    /// Each with the earliest of its alternatives that matches.
    pub tokens: Vec<(Lexed, usize)>,
    /// The state after the byte, if a longer token can take it.
    pub next: Option<usize>,
    pub mark: u32,
    /// What such a token can be. At the end of the text: what the state has read or can.
    pub reachable: Vec<Lexed>,
    /// Only in an ANTLR lexer.
    pub outcome: Option<Outcome>,
}

pub enum Sort {
    ContextAware,
    /// With the symbols that nest.
    LongestMatch(Vec<(RuleId, Lexed)>),
    /// ANTLR's. The state between two tokens of each mode, and that of each state's mode.
    Modal {
        starts: Vec<usize>,
        betweens: Vec<usize>,
    },
}

pub struct Lexer {
    pub table: Table,
    pub accepts: IndexSet<Accept, FxBuildHasher>,
    pub dfa: Recogniser,
    /// Under `%longest-match`: what each terminal of that stands for, if anything.
    pub meanings: Vec<Option<Lexed>>,
    pub blanks: Blanks,
    /// The gaps whose test passes wherever a token ends, so that the parser need not make it.
    pub tested_gaps: Vec<Gap>,
    /// Whether there is only one way to tell what lies between two tokens.
    pub has_plain_gaps: bool,
    pub sort: Sort,
}

impl Lexer {
    /// The symbols that nest, which only `%longest-match` has.
    pub fn nested(&self) -> &[(RuleId, Lexed)] {
        match &self.sort {
            Sort::LongestMatch(nested) => nested,
            Sort::ContextAware | Sort::Modal { .. } => &[],
        }
    }

    /// The table once more, for a loop that does not stop between tokens: the byte that ends one
    /// also starts the next. Column by column, each cell has four times the next state, counted
    /// from 1, and twice the class of the accept action, plus one if a token may start here.
    pub fn unbroken(&self, classes: &[usize]) -> Option<Vec<[u16; 2]>> {
        let Table { rows, end, .. } = &self.table;
        let height = rows.len() + 1;
        if height * end > MOST_UNBROKEN {
            return None;
        }
        let mut cells = vec![[0; 2]; height * (end + 1)];
        for (state, row) in rows.iter().enumerate() {
            let between = match &self.sort {
                Sort::Modal { betweens, .. } => betweens[state],
                Sort::ContextAware | Sort::LongestMatch(_) => BETWEEN,
            };
            let restart = |column: usize, accept: ActionId| {
                let at = rows[between].binary_search_by_key(&column, |cell| cell.0);
                match at.map(|at| rows[between][at].1) {
                    Ok(Cell::State(next)) if self.accepts[accept.0].mark != COMMANDS => next.0 + 1,
                    _ => 0,
                }
            };
            for &(column, cell) in row {
                let [next, mark] = match cell {
                    Cell::State(next) => [next.0 + 1, usize::from(state == between)],
                    Cell::Action(accept) => [restart(column, accept), 2 * classes[accept.0] + 1],
                    Cell::Verdict(_) => [0, 0],
                };
                cells[column * height + state + 1] =
                    [(4 * next).try_into().ok()?, mark.try_into().ok()?];
            }
        }
        Some(cells)
    }
}

/// The rows of a lexer in the making.
pub struct Rows {
    classes: ByteClasses,
    accepts: IndexSet<Accept, FxBuildHasher>,
    rows: Vec<Row>,
}

impl Rows {
    pub fn new(classes: ByteClasses) -> Rows {
        let nothing = Accept { tokens: Vec::new(), mark: SKIPPED, ..end_of_text() };
        Rows { classes, accepts: IndexSet::from_iter([nothing]), rows: Vec::new() }
    }

    /// `cell` gives a state, or else an accept action.
    pub fn add(
        &mut self,
        at_end: Accept,
        mut cell: impl FnMut(u8) -> Option<Result<usize, Accept>>,
    ) {
        let cells =
            self.classes.first_bytes.iter().map(|&byte| cell(byte)).chain([Some(Err(at_end))]);
        let row = cells.enumerate().filter_map(|(column, cell)| match cell? {
            Ok(state) => Some((column, Cell::State(TableState(state)))),
            Err(accept) => {
                Some((column, Cell::Action(ActionId(self.accepts.insert_full(accept).0))))
            }
        });
        self.rows.push(row.collect());
    }

    pub fn pack(self) -> Built<(Table, IndexSet<Accept, FxBuildHasher>)> {
        let table = Table::pack_within(self.rows, self.accepts.len(), &self.classes, MOST_DENSE);
        Ok((table.ok_or(GaveUp::States)?, self.accepts))
    }
}

pub fn end_of_text() -> Accept {
    let tokens = vec![(Lexed::Terminal(TerminalId::END), 0)];
    Accept { tokens, next: None, mark: PLAIN, reachable: Vec::new(), outcome: None }
}

fn opens_comment(comments: &[Table], byte: u8) -> usize {
    comments.iter().filter(|comment| comment.cell(TableState::FIRST, Some(byte)).is_some()).count()
}

/// The bytes that can follow each terminal.
struct FollowBytes<'a> {
    first_bytes: Vec<Bits>,
    absorbed: Vec<TerminalId>,
    /// With the gaps that can, and with a number in place of the bytes of each of `absorbed`.
    adjacent: Vec<Bits>,
    required: Vec<Bits>,
    past_gaps: Vec<Bits>,
    absorber: Absorber<'a>,
}

impl<'a> FollowBytes<'a> {
    fn new(productions: &Productions, first_bytes: Vec<Bits>, absorber: Absorber<'a>) -> Self {
        let terminals = productions.terminals.iter().enumerate();
        let rules = terminals.filter(|(_, terminal)| matches!(terminal, Terminal::Rule { .. }));
        let absorbed = Vec::from_iter(rules.map(|(id, _)| TerminalId(id)).take(MOST_ABSORBED));
        let bytes = &|terminal: TerminalId| first_bytes[terminal.0].clone();
        let of_terminal = &|terminal: TerminalId| match absorbed.binary_search(&terminal) {
            Ok(nth) => Bits::only(FIRST_ABSORBED + nth),
            Err(_) => bytes(terminal),
        };
        let touching =
            Measure { of_terminal, of_gap: Some(&|gap| Bits::only(FIRST_GAP + gap as usize)) };
        let follow = |measure| First::new(productions, measure).follow().of_terminals;
        FollowBytes {
            adjacent: follow(touching),
            required: required_after(productions, touching),
            past_gaps: follow(Measure { of_terminal: bytes, of_gap: None }),
            first_bytes,
            absorbed,
            absorber,
        }
    }

    /// Whether another token can start with `byte`, right after the one read in `state`.
    fn can_touch(&mut self, state: usize, terminal: TerminalId, byte: u8) -> bool {
        let adjacent = &self.adjacent[terminal.0];
        let mut others = adjacent.iter().skip_while(|&bit| bit < FIRST_ABSORBED);
        adjacent.contains(byte.into())
            || others.any(|bit| {
                let next = self.absorbed[bit - FIRST_ABSORBED];
                let is_optional = !self.required[terminal.0].contains(bit);
                self.first_bytes[next.0].contains(byte.into())
                    && !self.absorber.absorbs((state, terminal), byte, next, is_optional)
            })
    }

    /// Whether a gap can come first, and then either skip `byte` or end before it.
    fn can_part(
        &self,
        terminal: TerminalId,
        behind: [bool; 3],
        byte: u8,
        is_skipped: bool,
    ) -> bool {
        let crosses = |gap: Gap| {
            let passes = |kind: Neighbour| {
                behind[kind as usize] && gap.test().passes(kind, Some(Neighbour::of(byte)))
            };
            let is_followed =
                gap != Gap::Margin && self.past_gaps[terminal.0].contains(byte.into());
            is_skipped || is_followed && Neighbour::ALL.into_iter().any(passes)
        };
        Gap::ALL
            .into_iter()
            .any(|gap| self.adjacent[terminal.0].contains(FIRST_GAP + gap as usize) && crosses(gap))
    }
}

impl Lexer {
    /// One that offers every token that may be followed by the next byte. With `takes_prefix`, the
    /// text may end anywhere.
    pub fn context_aware(
        nodes: &Nodes<'_>,
        productions: &Productions,
        comments: &[Table],
        takes_prefix: bool,
        budget: fn(&Network) -> Budget,
    ) -> Built<Lexer> {
        let dfa = Recogniser::build(nodes, &productions.terminals, budget)?;
        let has_gaps = productions.has_gaps();
        let blanks = if has_gaps { nodes.grammar.blanks } else { Blanks(0) };
        let comments = if has_gaps { comments } else { &[] };
        let skippers =
            |byte: u8| usize::from(blanks.contains(byte)) + opens_comment(comments, byte);
        let starts = |byte: u8| dfa.next(0, Some(byte));
        let mut first_bytes = dfa.first_bytes(productions.terminals.len());
        for byte in (0..END).filter(|_| takes_prefix) {
            first_bytes[TerminalId::END.0].unite(&Bits::only(byte));
        }
        let reachable = dfa.reachable();
        let reached =
            |state: usize| Vec::from_iter(reachable[state].iter().copied().map(Lexed::Terminal));
        let mut follow =
            FollowBytes::new(productions, first_bytes, Absorber::new(&dfa, &reachable));
        let key =
            |byte| (dfa.table.columns[usize::from(byte)], blanks.contains(byte), skippers(byte));
        let mut rows = Rows::new(ByteClasses::by_key(key));
        let accept = |tokens: &[Token], next: Option<usize>| Accept {
            tokens: tokens.iter().map(|token| (Lexed::Terminal(token.0), token.1)).collect(),
            next: next.map(|next| FIRST_READING + next),
            mark: PLAIN,
            reachable: next.map_or(Vec::new(), reached),
            outcome: None,
        };
        rows.add(end_of_text(), |byte| match takes_prefix {
            true => Some(Err(accept(&[(TerminalId::END, 0)], starts(byte)))),
            false => Some(Ok(FIRST_READING + starts(byte)?)),
        });
        rows.add(end_of_text(), |byte| match (starts(byte), skippers(byte)) {
            (Some(state), 0) if !takes_prefix => Some(Ok(FIRST_READING + state)),
            (None, 1) if blanks.contains(byte) => Some(Ok(BETWEEN)),
            _ => None,
        });
        let mut tested_gaps = Vec::from(Gap::ALL);
        for (state, behind) in dfa.behind().into_iter().enumerate() {
            let at_end = Accept { reachable: reached(state), ..accept(dfa.tokens(state), None) };
            rows.add(at_end, |byte| {
                let can_end = |token: &Token| {
                    follow.can_part(token.0, behind, byte, skippers(byte) > 0)
                        || follow.can_touch(state, token.0, byte)
                };
                let tokens = Vec::from_iter(dfa.tokens(state).iter().copied().filter(can_end));
                let next = dfa.next(state, Some(byte));
                if tokens.is_empty() {
                    return Some(Ok(FIRST_READING + next?));
                }
                for kind in Neighbour::ALL
                    .into_iter()
                    .filter(|&kind| behind[kind as usize] && starts(byte).is_some())
                {
                    tested_gaps.retain(|gap| gap.test().passes(kind, Some(Neighbour::of(byte))));
                }
                Some(Err(accept(&tokens, next)))
            });
        }
        let has_plain_gaps =
            (0..=u8::MAX).all(|byte| skippers(byte) + usize::from(starts(byte).is_some()) <= 1);
        let (table, accepts) = rows.pack()?;
        Ok(Lexer {
            table,
            accepts,
            dfa,
            meanings: Vec::new(),
            blanks,
            tested_gaps,
            has_plain_gaps,
            sort: Sort::ContextAware,
        })
    }

    /// One that ends a token only where no longer one can be. `all` are the tokens of the grammar.
    pub fn longest_match(
        nodes: &Nodes<'_>,
        productions: &Productions,
        all: &[Terminal],
    ) -> Built<Lexer> {
        let grammar = nodes.grammar;
        let mut terminals = productions.terminals.clone();
        let mut meanings =
            Vec::from_iter((0..terminals.len()).map(|id| Some(Lexed::Terminal(TerminalId(id)))));
        let own = FxHashSet::from_iter(&productions.terminals);
        let foreign =
            all.iter().filter(|it| !own.contains(it)).map(|it| (it.clone(), Lexed::Foreign));
        let skipped = grammar
            .skips
            .iter()
            .map(|&rule| (Terminal::Rule { rule, is_shown: false }, Lexed::Skipped));
        for (terminal, meaning) in foreign.chain(skipped) {
            terminals.push(terminal);
            meanings.push(Some(meaning));
        }
        let nested =
            terminals.iter().zip(&meanings).filter_map(|(terminal, meaning)| match *terminal {
                Terminal::Rule { rule, .. } if nodes.nests[rule] => Some((rule, (*meaning)?)),
                _ => None,
            });
        let nested = Vec::from_iter(nested);
        // The first items of what nests have no meaning, and only send for its parser.
        terminals.extend(nested.iter().flat_map(|it| first_items(nodes, it.0)).map(Terminal::Item));
        meanings.resize(terminals.len(), None);

        let dfa = Recogniser::build(nodes, &terminals, Budget::for_only_lexer)?;
        let reachable = dfa.reachable();
        let opens =
            |state: usize| dfa.tokens(state).iter().any(|token| meanings[token.0 .0].is_none());
        let accept = |state: usize| {
            let meant = |token: &Token| Some((meanings[token.0 .0]?, token.1));
            let mut tokens = Vec::from_iter(dfa.tokens(state).iter().filter_map(meant));
            let splits = |token: &Token| match &terminals[token.0 .0] {
                Terminal::Item(Item::Text(text)) => grammar.split.contains(&text.written),
                _ => false,
            };
            let mut mark = if dfa.tokens(state).iter().any(splits) { SPLITS } else { PLAIN };
            if tokens.iter().any(|token| token.0 == Lexed::Skipped) {
                tokens.clear();
                mark = SKIPPED;
            }
            // The parser's own come first, and one that is foreign is enough.
            tokens.truncate(tokens.iter().filter(|token| token.0 != Lexed::Foreign).count().max(1));
            Accept { tokens, mark, ..end_of_text() }
        };
        let step = |state: usize, byte: u8| match dfa.next(state, Some(byte))? {
            next if opens(next) => {
                Some(Err(Accept { next: Some(FIRST_READING + next), mark: OPENS, ..end_of_text() }))
            }
            next => Some(Ok(FIRST_READING + next)),
        };
        let blanks = grammar.blanks;
        let mut rows = Rows::new(ByteClasses::by_key(|byte| {
            (dfa.table.columns[usize::from(byte)], blanks.contains(byte))
        }));
        rows.add(end_of_text(), |byte| step(0, byte));
        rows.add(end_of_text(), |byte| match step(0, byte) {
            None if blanks.contains(byte) => Some(Ok(BETWEEN)),
            cell => cell.filter(|cell| cell.is_ok() && !blanks.contains(byte)),
        });
        for (state, reachable) in reachable.iter().enumerate() {
            let mut reachable = Vec::from_iter(reachable.iter().filter_map(|id| meanings[id.0]));
            reachable.sort_unstable();
            reachable.dedup();
            let next = opens(state).then_some(0);
            let ended = accept(state);
            let can_end = !ended.tokens.is_empty() || ended.mark == SKIPPED;
            rows.add(Accept { reachable, next, ..ended }, |byte| {
                step(state, byte).or_else(|| can_end.then(|| Err(accept(state))))
            });
        }
        let (table, accepts) = rows.pack()?;
        let tested_gaps = vec![Gap::Margin, Gap::Untested];
        Ok(Lexer {
            table,
            accepts,
            dfa,
            meanings,
            blanks,
            tested_gaps,
            has_plain_gaps: true,
            sort: Sort::LongestMatch(nested),
        })
    }
}

/// The texts and classes that `rule` can start with.
fn first_items(nodes: &Nodes<'_>, rule: RuleId) -> Vec<Item> {
    let mut items = IndexSet::<Item>::from([Item::Call(rule)]);
    let mut done = 0;
    while let Some(item) = items.get_index(done) {
        done += 1;
        for alternative in
            item.callee().into_iter().flat_map(|callee| &nodes.grammar[callee].alternatives)
        {
            let nullable =
                alternative.items.iter().take_while(|item| nodes.facts.is_nullable(item));
            items.extend(alternative.items.iter().take(nullable.count() + 1).cloned());
        }
    }
    items.into_iter().filter(|item| item.callee().is_none()).collect()
}
