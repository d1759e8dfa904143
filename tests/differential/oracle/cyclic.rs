//! Generating under `%choice per-symbol` and `%choice global`.

use super::fragment::Fragment;
use crate::model::{Grammar, Item, Policy, Repeat, Spacing, SymbolId};
use std::collections::HashMap;

/// An expansion that takes this many steps in a row without writing is taken to be endless.
const PATIENCE: usize = 50_000;

/// What keeps its own turn under `%choice per-symbol`.
#[derive(PartialEq, Eq, Hash)]
enum Point {
    Symbol(SymbolId),
    Item(*const Item),
    Repeat(*const Repeat),
}

enum Task<'a> {
    Symbol(SymbolId),
    Item(&'a Item),
    Blank(Spacing),
    /// The rest of a repeat that has this many turns behind it.
    Turns(&'a Repeat, usize),
    /// The end of a capitalized symbol.
    EndCapital,
}

pub struct Cyclic<'a> {
    grammar: &'a Grammar,
    choices_at: HashMap<Point, usize>,
    choices_in_all: usize,
}

impl<'a> Cyclic<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        Cyclic { grammar, choices_at: HashMap::new(), choices_in_all: 0 }
    }

    /// `None` if the text passes `max_len` or never ends.
    pub fn expand(&mut self, symbol: SymbolId, max_len: usize) -> Option<String> {
        let mut tasks = vec![Task::Symbol(symbol)];
        let mut written = Fragment::default();
        // Capitalized symbols that are under way and have written nothing yet.
        let mut capitals_due = 0usize;
        let mut idle = 0;
        while let Some(task) = tasks.pop() {
            match task {
                Task::Symbol(symbol) if self.grammar.symbols[symbol].capitalized => {
                    capitals_due += 1;
                    tasks.push(Task::EndCapital);
                }
                Task::EndCapital => capitals_due = capitals_due.saturating_sub(1),
                _ => {}
            }
            let mut piece = self.perform(task, &mut tasks);
            idle = if piece.text.is_empty() { idle + 1 } else { 0 };
            if !piece.text.is_empty() && std::mem::take(&mut capitals_due) > 0 {
                piece = piece.capitalized();
            }
            written = written.then(&piece);
            if written.text.len() > max_len || idle > PATIENCE {
                return None;
            }
        }
        Some(written.text)
    }

    /// Returns what `task` writes itself, and adds what it leaves to do to `tasks`.
    fn perform(&mut self, task: Task<'a>, tasks: &mut Vec<Task<'a>>) -> Fragment {
        match task {
            Task::Item(Item::Text(text, _)) => return Fragment::of(text),
            Task::Item(item @ Item::Class(class)) => {
                let options = class.generated(self.grammar.folds_classes());
                return Fragment::of(self.choose(Point::Item(item), &options));
            }
            Task::Item(&Item::Blank(spacing)) | Task::Blank(spacing) => {
                return Fragment::blank(spacing)
            }
            Task::Item(Item::Symbol(symbol)) => tasks.push(Task::Symbol(*symbol)),
            Task::Item(Item::Repeat(repeat)) => tasks.push(Task::Turns(repeat, 0)),
            Task::Item(item @ Item::Group(alternatives)) => {
                let chosen = self.choose(Point::Item(item), &Vec::from_iter(alternatives));
                tasks.extend(chosen.items.iter().rev().map(Task::Item));
            }
            Task::Symbol(symbol) => {
                let options = Vec::from_iter(self.grammar.alternatives(symbol));
                let chosen = self.choose(Point::Symbol(symbol), &options);
                tasks.extend(chosen.items.iter().rev().map(Task::Item));
            }
            Task::Turns(repeat, taken) => {
                let goes_on = taken < repeat.min
                    || Some(taken) != repeat.max
                        && self.choose(Point::Repeat(repeat), &[false, true]);
                if goes_on {
                    tasks.push(Task::Turns(repeat, taken + 1));
                    tasks.push(Task::Item(&repeat.item));
                    tasks.push(Task::Blank(repeat.spacing_after(taken)));
                }
            }
            Task::Item(Item::Exclusion(_)) => unreachable!("its order is not specified"),
            Task::EndCapital => {}
        }
        Fragment::default()
    }

    fn choose<T: Copy>(&mut self, point: Point, options: &[T]) -> T {
        if let [only] = options {
            return *only;
        }
        let here = self.choices_at.entry(point).or_default();
        *here += 1;
        self.choices_in_all += 1;
        let is_global = self.grammar.policy == Policy::Global;
        options[if is_global { self.choices_in_all } else { *here - 1 } % options.len()]
    }
}
