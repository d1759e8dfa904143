//! Lines and columns.

/// A place is kept for every so many bytes.
const BLOCK: usize = 256;

/// Both count from 1, and a column counts characters.
#[derive(Clone, Copy)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub const FIRST: Place = Place { line: 1, column: 1 };

    /// That of the character after `bytes`, which start here.
    pub fn after(self, bytes: &[u8]) -> Place {
        let is_feed = |byte: u8| byte == b'\n';
        let columns = |line: &[u8]| count_bytes(line, |byte| byte & 0xc0 != 0x80);
        match count_bytes(bytes, is_feed) {
            0 => Place { column: self.column + columns(bytes), ..self },
            feeds => {
                let last = bytes.rsplit(|&byte| is_feed(byte)).next().unwrap_or(bytes);
                Place { line: self.line + feeds, column: 1 + columns(last) }
            }
        }
    }
}

/// Finds many places of one text, in any order, without reading it again for each.
#[derive(Default)]
pub struct Places(Vec<Place>);

impl Places {
    pub fn of(&mut self, text: &[u8], offset: usize) -> Place {
        while self.0.len() <= offset / BLOCK {
            let end = BLOCK * self.0.len();
            let next =
                self.0.last().map_or(Place::FIRST, |last| last.after(&text[end - BLOCK..end]));
            self.0.push(next);
        }
        self.0[offset / BLOCK].after(&text[offset - offset % BLOCK..offset])
    }
}

/// Sums of one byte let the compiler count many at once.
fn count_bytes(bytes: &[u8], counts: impl Fn(u8) -> bool) -> usize {
    let count = |block: &[u8]| block.iter().map(|&byte| u8::from(counts(byte))).sum::<u8>();
    bytes.chunks(128).map(|block| usize::from(count(block))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_does_not_depend_on_where_the_blocks_end() {
        let text = format!("{0}\n\n{0}x", "é".repeat(300));
        let mut places = Places::default();
        let found = [1202, 0, 600, 601, 858].map(|offset| places.of(text.as_bytes(), offset));
        assert_eq!(
            found.map(|it| (it.line, it.column)),
            [(3, 301), (1, 1), (1, 301), (2, 1), (3, 129)]
        );
    }
}
