//! Fixed text, gaps, and the edges of tokens.

use super::derivation::Event;
use super::searcher::{Matched, Retry, Searcher};
use super::tables::{GapTest, Skipping};
use crate::format::Neighbour;
use crate::runtime::matching::END_OF_TEXT;
use crate::runtime::tables::{make_room, Cause, Dfa, Parser, DEAD};

impl Searcher {
    /// A message calls it `what`.
    #[inline(always)]
    pub fn literal(&mut self, text: &str, what: &'static str) -> Matched {
        if self.text.get(self.at..self.at + text.len()) != Some(text.as_bytes()) {
            self.note_at(self.at, &[what], None);
            return None;
        }
        self.at += text.len();
        Some(())
    }

    pub fn end_of_text(&mut self) -> Matched {
        self.could_come(&[END_OF_TEXT]);
        (self.at == self.len).then(|| ())
    }

    #[inline(always)]
    pub(super) fn after_blanks(&self, mut at: usize) -> usize {
        while self.valued.map_or(false, |it| it.tables.blanks.contains(self.text[at])) {
            at += 1;
        }
        at
    }

    /// Whether a gap that takes nothing can stand at `at`.
    #[inline(always)]
    pub(super) fn allows_gap(&self, test: GapTest, at: usize) -> bool {
        let behind = self.text.get(at.wrapping_sub(1)).map_or(b' ', |&byte| byte);
        let ahead = Some(Neighbour::of(self.text[at])).filter(|_| at < self.len);
        test.passes(Neighbour::of(behind), ahead)
    }

    /// A gap that has only one end. Gaps in a row count as one.
    #[inline(always)]
    pub fn plain_gap(&mut self, test: GapTest) -> Matched {
        if self.gap.1 != self.at as u32 {
            let end =
                if self.edges.is_empty() { self.after_blanks(self.at) } else { self.next_token()? };
            self.gap_to(end)?;
        }
        self.test_gap(test)
    }

    /// A gap that may take comments or leave them. If it `is_optional`, it may also not be there.
    pub fn open_gap(&mut self, test: GapTest, is_optional: bool) -> Matched {
        if self.gap.1 == self.at as u32 {
            return self.test_gap(test);
        }
        let mut ends = match self.valued?.skipping {
            Skipping::Nothing => vec![self.after_blanks(self.at)],
            Skipping::Comments(comments) => self.ends_of_gap(comments)?,
            Skipping::ByLexer(_) => vec![self.next_token()?],
        };
        ends.retain(|&end| end > self.at || self.allows_gap(test, end));
        let last = ends.pop().or_else(|| self.lack_of_blank())?;
        if is_optional && last > self.at {
            self.leave_choice(Retry::GoOn)?;
        }
        ends.into_iter().try_for_each(|end| self.leave_choice(Retry::GapTo(end as u32)))?;
        self.gap_to(last)
    }

    #[inline(always)]
    fn test_gap(&mut self, test: GapTest) -> Matched {
        if self.gap.0 < self.gap.1 || self.allows_gap(test, self.at) {
            Some(())
        } else {
            self.lack_of_blank()
        }
    }

    fn lack_of_blank<T>(&mut self) -> Option<T> {
        self.note_at(self.at, &["a space"], None);
        None
    }

    #[inline(always)]
    pub(super) fn gap_to(&mut self, end: usize) -> Matched {
        self.gap = (self.at as u32, end as u32);
        if self.is_logging {
            self.log_event(Event::Gap(self.at as u32, end as u32));
        }
        self.at = end;
        Some(())
    }

    /// In ascending order. A comment goes on for as long as it can.
    fn ends_of_gap(&mut self, comments: &[&Dfa]) -> Option<Vec<usize>> {
        let mut reached = vec![self.at];
        let mut ends = Vec::new();
        let mut done = 0;
        while let Some(&start) = reached.get(done) {
            done += 1;
            let mut further = Vec::new();
            if self.valued?.tables.blanks.contains(self.text[start]) {
                further.push(start + 1);
            } else {
                ends.push(start);
            }
            for dfa in comments {
                let (mut state, mut end) = (dfa.start, start);
                while let Some(next) =
                    Some(dfa.walk(state, &self.text[end..=end])).filter(|&it| it != DEAD)
                {
                    state = next;
                    end += 1;
                }
                let spent = self.steps.spend((1 + end - start) as u64);
                self.within_limits(spent)?;
                further.extend(Some(end).filter(|_| start < end && dfa.verdict_in(state) != 0));
            }
            for end in further {
                if let Err(index) = reached.binary_search(&end) {
                    reached.insert(index, end);
                }
            }
        }
        Some(ends)
    }

    /// The tokens do not depend on the values, so the whole text is cut first.
    pub(super) fn find_edges(&mut self, skipping: Skipping) -> Result<(), Cause> {
        self.edges.clear();
        match skipping {
            Skipping::ByLexer(parser) => self.cut_into_tokens(parser),
            _ => Ok(()),
        }
    }

    fn cut_into_tokens(&mut self, parser: &Parser) -> Result<(), Cause> {
        let edges = &mut self.edges;
        make_room(edges, self.len + 1)?;
        edges.resize(self.len + 1, (false, false));
        edges[0].1 = true;
        edges[self.len].0 = true;
        self.engines.deriver.each_token(parser, &self.text[..self.len], |token, may_split| {
            edges[token.start].0 = true;
            edges[token.end].1 = true;
            if may_split {
                edges[token.start + 1..token.end].fill((true, true));
            }
        })
    }

    /// Whether no token or comment goes on across `at`.
    pub(super) fn is_edge(&self, at: usize) -> bool {
        self.edges.get(at) != Some(&(false, false))
    }

    /// Under `%longest-match`, an item must not end inside a token.
    pub fn token_edge(&mut self) -> Matched {
        if !self.is_edge(self.at) {
            let start = self.edges[..self.at].iter().rposition(|edge| edge.0).unwrap_or(0);
            self.at = start;
            self.note_at(start, &[], None);
            return None;
        }
        Some(())
    }

    fn next_token(&mut self) -> Option<usize> {
        self.token_edge()?;
        Some(self.at + self.edges[self.at..].iter().position(|edge| edge.0)?)
    }
}
