//! The errors for names that no rule defines.

use crate::compiler::syntax::diagnostic::{similar, Diagnostic, MOST_SHOWN};
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::usual;
use indexmap::{IndexMap, IndexSet};

/// Each name, at its first use.
#[derive(Default)]
pub struct Undefined(IndexMap<String, Span>);

impl Undefined {
    pub fn add(&mut self, name: &str, span: Span) {
        self.0.entry(name.to_owned()).or_insert(span);
    }

    /// A likely misspelling gets an error of its own. The others are listed in one, with rules to
    /// paste that have the grammar's `separator`.
    pub fn report(
        &self,
        known: &IndexSet<&str>,
        separator: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let mut listed = Vec::new();
        let mut rules = String::new();
        let mut bare = None;
        for (index, (name, &span)) in self.0.iter().enumerate() {
            let is_bare = span.end - span.start == name.len();
            let spell = |name: &str| if is_bare { name.to_owned() } else { format!("<{name}>") };
            let usual = usual::body(name);
            let near = similar(name, known.iter().copied().take_while(|_| index < MOST_SHOWN));
            if let Some(near) =
                near.filter(|near| usual.is_none() || near.eq_ignore_ascii_case(name))
            {
                let error = Diagnostic::error(span, format!("`{}` is not defined", spell(name)));
                diagnostics.push(error.help(format!("did you mean `{}`?", spell(near))));
                continue;
            }
            match usual {
                Some(body) => rules += &format!("\n{} {separator} {body}", spell(name)),
                None => bare = bare.or(Some(name).filter(|_| is_bare)),
            }
            listed.push((format!("`{}`", spell(name)), span));
        }
        let message = match &listed[..] {
            [] => return,
            [(only, _)] => format!("{only} is not defined"),
            all => {
                let names = Vec::from_iter(all.iter().take(MOST_SHOWN).map(|name| &name.0[..]));
                let more = if names.len() < all.len() { ", …" } else { "" };
                format!("{} names are not defined: {}{more}", all.len(), names.join(", "))
            }
        };
        let paste = format!("for what such tokens mostly are, add this at the end:\n%notation ebnf\n%spacing none{rules}");
        let quote = bare.map(|name| format!("if a word is text, quote it: `\"{name}\"`"));
        let helps = Some(paste).filter(|_| !rules.is_empty()).into_iter().chain(quote);
        diagnostics.push(helps.fold(Diagnostic::error(listed[0].1, message), Diagnostic::help));
    }
}
