//! Lays a machine's rows out as the runtime's `Table`: in the fastest form that suits their number
//! and how full they are.

use super::classes::ByteClasses;
use crate::compiler::interner::{id, Id};
use crate::format::COLUMN_BITS;
use indexmap::IndexSet;

/// How far before the highest offset the search for a sparse row's place begins.
const LOOK_BACK: usize = 256;

/// A wide table has at most this many cells for each one that leads somewhere.
const MOST_WASTE: usize = 4;

id! {
    /// A state of a machine, and so a row of its table. A `StateId` is a state of the network.
    TableState
}

impl TableState {
    /// Where a DFA starts.
    pub const FIRST: TableState = TableState(0);
}

id! {
    /// An index into a list of actions, which each kind of machine keeps beside its table.
    ActionId
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// In a row: shifts the byte, and goes to this state.
    State(TableState),
    Action(ActionId),
    /// In a DFA's column for the end of the text: what the text is. It is never 0.
    Verdict(u32),
}

/// The cells that do not reject, by column in order.
pub type Row = Vec<(usize, Cell)>;

/// At run time a cell is one number, its *value*: 0 rejects, then come the states, and then the
/// actions.
#[derive(Clone)]
pub struct Table {
    /// The column of each byte.
    pub columns: [u8; 256],
    /// The column for the end of the text, which is the last.
    pub end: usize,
    pub rows: Vec<Row>,
    /// The value of each state.
    pub offsets: Vec<u32>,
    /// The value of the first action. It is also the number of cells, or in a wide table of rows.
    pub first_action: u32,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Row after row, in cells of 16 bits. A state's value is the offset of its row.
    Dense,
    /// For more states: column after column. A state's value is just its number, so 16 bits go
    /// further.
    Wide,
    /// Row displacement (Tarjan and Yao 1979): rows overlap where they have no cells.
    Sparse,
}

impl Table {
    /// Gives `None` if even a sparse table cannot hold the rows.
    pub fn pack(rows: Vec<Row>, actions: usize, classes: &ByteClasses) -> Option<Table> {
        Table::pack_within(rows, actions, classes, usize::MAX)
    }

    /// A table with more than `most_dense` rows is sparse unless it is quite full.
    pub fn pack_within(
        rows: Vec<Row>,
        actions: usize,
        classes: &ByteClasses,
        most_dense: usize,
    ) -> Option<Table> {
        let (columns, end, rows) = merge_equal_columns(rows, classes);
        let width = end + 1;
        let cells = (rows.len() + 1) * width;
        let used = rows.iter().map(Vec::len).sum::<usize>();
        let is_full = cells <= MOST_WASTE * used;
        let fits = |states: usize| states + actions <= usize::from(u16::MAX);
        let (layout, offsets): (_, Vec<usize>) =
            if fits(cells) && (rows.len() <= most_dense || is_full) {
                (Layout::Dense, (1..=rows.len()).map(|row| row * width).collect())
            } else if fits(rows.len() + 1) && is_full {
                (Layout::Wide, (1..=rows.len()).collect())
            } else {
                (Layout::Sparse, overlap(&rows, width))
            };
        let len =
            offsets.iter().max().unwrap_or(&0) + if layout == Layout::Wide { 1 } else { width };
        let offsets = offsets.into_iter().map(|offset| offset as u32).collect();
        (len + actions < 1 << (32 - COLUMN_BITS)).then_some(Table {
            columns,
            end,
            rows,
            offsets,
            first_action: len as u32,
            layout,
        })
    }

    /// What `state` does on a byte, or at the end of the text.
    pub fn cell(&self, state: TableState, byte: Option<u8>) -> Option<Cell> {
        let row = &self.rows[state.0];
        let column = byte.map_or(self.end, |byte| self.columns[usize::from(byte)].into());
        row.binary_search_by_key(&column, |cell| cell.0).ok().map(|index| row[index].1)
    }

    /// For each column, the byte in it that reads best.
    pub fn typical_bytes(&self) -> Vec<u8> {
        let mut typical = vec![0; self.end];
        let mut bytes: Vec<u8> = (0..=u8::MAX).rev().collect();
        bytes.sort_by_key(|&byte| legibility(byte));
        for byte in bytes {
            typical[usize::from(self.columns[usize::from(byte)])] = byte;
        }
        typical
    }

    /// What a cell holds at run time.
    pub fn value(&self, cell: Cell) -> u32 {
        match cell {
            Cell::State(state) => self.offsets[state.0],
            Cell::Action(action) => self.first_action + action.0 as u32,
            Cell::Verdict(verdict) => verdict,
        }
    }

    /// Row displacement for a pushdown automaton's gotos, where a frame is the column. Returns the
    /// offset of each row, and all the values. A pop never meets a frame that is not in its row, so
    /// no cell needs to say whose it is.
    pub fn overlap_gotos(&self, rows: &[Vec<(impl Id, Option<Cell>)>]) -> (Vec<usize>, Vec<u32>) {
        let mut offsets = vec![0; rows.len()];
        let mut cells = Vec::<Option<u32>>::new();
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_by_key(|&row| std::cmp::Reverse(rows[row].len()));
        let mut size = 0;
        let mut from = 0;
        for index in order {
            let row: Vec<(usize, u32)> = rows[index]
                .iter()
                .map(|&(frame, cell)| (frame.index(), cell.map_or(0, |cell| self.value(cell))))
                .collect();
            // The offsets that did not suit one row are unlikely to suit the next of its size.
            if std::mem::replace(&mut size, row.len().max(1).ilog2()) != size {
                from = 0;
            }
            let fits = |&offset: &usize| {
                row.iter().all(|&(frame, value)| {
                    cells.get(offset + frame).copied().flatten().is_none_or(|other| other == value)
                })
            };
            offsets[index] = (from..).find(fits).unwrap_or_default();
            from = from.max(offsets[index].saturating_sub(8 * LOOK_BACK));
            for (frame, value) in row {
                cells.resize(cells.len().max(offsets[index] + frame + 1), None);
                cells[offsets[index] + frame] = Some(value);
            }
        }
        (offsets, cells.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// All the cells of a wide table.
    pub fn wide_cells(&self) -> Vec<u16> {
        let mut cells = vec![0; self.first_action as usize * (self.end + 1)];
        for (row, &offset) in self.rows.iter().zip(&self.offsets) {
            for &(column, cell) in row {
                cells[column * self.first_action as usize + offset as usize] =
                    self.value(cell) as u16;
            }
        }
        cells
    }

    /// All the cells of a sparse table.
    pub fn cells(&self) -> Vec<u32> {
        let mut cells = vec![0; self.first_action as usize];
        for (row, &offset) in self.rows.iter().zip(&self.offsets) {
            for &(column, cell) in row {
                cells[offset as usize + column] =
                    self.value(cell) << COLUMN_BITS | (column as u32 + 1);
            }
        }
        cells
    }
}

/// Higher for the bytes that make better examples.
pub fn legibility(byte: u8) -> impl Ord {
    (matches!(byte, b' '..=b'~'), byte.is_ascii_alphanumeric(), byte.is_ascii_lowercase())
}

/// Returns the column of each byte, that of the end, and the new rows. The line feed keeps a column
/// of its own, which the runtime rewrites to run over many lines.
fn merge_equal_columns(rows: Vec<Row>, classes: &ByteClasses) -> ([u8; 256], usize, Vec<Row>) {
    let mut contents = vec![Vec::new(); classes.end() + 1];
    for (state, row) in rows.iter().enumerate() {
        for &(column, cell) in row {
            contents[column].push((state, cell));
        }
    }
    let stands_alone = |column: usize| {
        column == classes.end() || column == usize::from(classes.of_byte[usize::from(b'\n')])
    };
    let mut distinct = IndexSet::<_, rustc_hash::FxBuildHasher>::default();
    let merged: Vec<usize> = (contents.into_iter().enumerate())
        .map(|(column, content)| {
            distinct.insert_full((stands_alone(column).then_some(column), content)).0
        })
        .collect();
    let mut rows = vec![Vec::new(); rows.len()];
    for (column, (_, content)) in distinct.iter().enumerate() {
        for &(state, cell) in content {
            rows[state].push((column, cell));
        }
    }
    (classes.of_byte.map(|class| merged[usize::from(class)] as u8), distinct.len() - 1, rows)
}

/// The offset of each row, by first fit. No two rows share an offset, or a cell's column would not
/// tell whose it is.
pub fn overlap(rows: &[Row], width: usize) -> Vec<usize> {
    let mut cell_used = Vec::new();
    let mut offset_used = Vec::new();
    let mut highest = 0;
    let mut place = |row: &Row| {
        cell_used.resize(highest + 2 * width, false);
        offset_used.resize(highest + 2 * width, false);
        let fits = |&offset: &usize| {
            !offset_used[offset] && row.iter().all(|cell| !cell_used[offset + cell.0])
        };
        let past_all = highest + width;
        let offset =
            (highest.saturating_sub(LOOK_BACK).max(1)..past_all).find(fits).unwrap_or(past_all);
        offset_used[offset] = true;
        row.iter().for_each(|cell| cell_used[offset + cell.0] = true);
        highest = highest.max(offset);
        offset
    };
    rows.iter().map(&mut place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::network::{alphabet::Alphabet, Network};
    use rand::{rngs::StdRng, RngExt, SeedableRng};

    /// A class for each small letter.
    fn classes() -> ByteClasses {
        let (grammar, facts) = lowered("<s> ::= abcdefghijklmnopqrstuvwxyz");
        ByteClasses::of(&Network::build(&grammar, &facts, Alphabet::Tables))
    }

    #[test]
    fn wide_rows_with_few_cells_interleave() {
        let row = Row::from([0, 999].map(|column| (column, Cell::Verdict(1))));
        let offsets = overlap(&vec![row; 3000], 1000);
        assert!(offsets.iter().all(|&offset| offset < 7000));
    }

    #[test]
    fn equal_columns_merge_but_for_the_line_feed_and_the_end() {
        let classes = classes();
        let cell = |byte: u8, to| {
            (usize::from(classes.of_byte[usize::from(byte)]), Cell::State(TableState(to)))
        };
        let rows = vec![
            vec![cell(b'a', 1), cell(b'b', 1), cell(b'c', 1)],
            vec![cell(b'a', 0), cell(b'b', 1), cell(b'c', 0)],
        ];
        let table = Table::pack(rows, 0, &classes).unwrap();
        let column = |byte: u8| usize::from(table.columns[usize::from(byte)]);
        assert_eq!(column(b'a'), column(b'c'));
        assert_eq!(column(b'z'), column(0));
        let mut distinct = [column(b'a'), column(b'b'), column(b'z'), column(b'\n')];
        distinct.sort_unstable();
        assert_eq!((distinct, table.end), ([0, 1, 2, 3], 4));
    }

    #[test]
    fn a_sparse_table_gives_each_row_its_own_cells_and_no_others() {
        let classes = classes();
        let rng = &mut StdRng::seed_from_u64(1);
        let len = 5000;
        let mut rows = vec![Row::new(); len];
        for row in &mut rows {
            for column in 0..=classes.end() {
                let number = rng.random_range(1..len);
                let cell = [
                    Cell::State(TableState(number)),
                    Cell::Action(ActionId(number)),
                    Cell::Verdict(number as u32),
                ];
                row.extend(cell.get(rng.random_range(0..30)).map(|&cell| (column, cell)));
            }
        }
        let table = Table::pack(rows.clone(), len, &classes).unwrap();
        let cells = table.cells();
        assert!(
            table.layout == Layout::Sparse && cells.len() < len * table.end / 2,
            "{} cells",
            cells.len()
        );

        let letters = (b'a'..=b'z').map(usize::from);
        let columns =
            letters.map(|byte| (classes.of_byte[byte].into(), table.columns[byte].into()));
        for (class, column) in columns.chain([(classes.end(), table.end)]) {
            for (row, &offset) in rows.iter().zip(&table.offsets) {
                let expected = row.iter().find(|cell| cell.0 == class).map(|cell| match cell.1 {
                    Cell::State(state) => table.offsets[state.0],
                    Cell::Action(action) => table.first_action + action.0 as u32,
                    Cell::Verdict(verdict) => verdict,
                });
                let cell = cells[offset as usize + column];
                let is_own = cell % (1 << COLUMN_BITS) == column as u32 + 1;
                assert_eq!(is_own.then_some(cell >> COLUMN_BITS), expected);
            }
        }
    }
}
