//! The errors for names that no rule defines.

use crate::compiler::syntax::diagnostic::{similar, Diagnostic, MOST_SHOWN};
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::{usual, File};
use indexmap::{IndexMap, IndexSet};

/// Each name, at its first use.
#[derive(Default)]
pub struct Undefined(IndexMap<String, Span>);

impl Undefined {
    pub fn add(&mut self, name: &str, span: Span) {
        self.0.entry(name.to_owned()).or_insert(span);
    }

    /// A likely misspelling gets an error of its own. The others are listed in one, with rules to
    /// paste into `file`.
    pub fn report(&self, known: &IndexSet<&str>, file: &File, diagnostics: &mut Vec<Diagnostic>) {
        let mut listed = Vec::new();
        let mut keywords = Vec::new();
        let mut rules = String::new();
        let mut other_rules = String::new();
        let mut bare = None;
        for (index, (name, &span)) in self.0.iter().enumerate() {
            let is_bare = span.end - span.start == name.len();
            let spell = |name: &str| if is_bare { name.to_owned() } else { format!("<{name}>") };
            if name.contains("..") {
                let error = Diagnostic::error(span, format!("`{}` is not defined", spell(name)));
                let help = "each end of a range is all digits, or a label's value, as in `<1..100000>` or `<1..$n>`";
                diagnostics.push(error.help(help));
                continue;
            }
            let usual = usual::body(name);
            let near = similar(name, known.iter().copied().take_while(|_| index < MOST_SHOWN));
            let is_keyword =
                is_bare && file.iso_names.contains(name) && usual::may_be_keyword(name);
            // A keyword `TYPE` often stands beside a rule `type`.
            let is_capitals = |word: &str| !word.contains(char::is_lowercase);
            let near = near.filter(|near| !is_keyword || is_capitals(near) == is_capitals(name));
            if let Some(near) =
                near.filter(|near| usual.is_none() || near.eq_ignore_ascii_case(name))
            {
                let error = Diagnostic::error(span, format!("`{}` is not defined", spell(name)));
                diagnostics.push(error.help(format!("did you mean `{}`?", spell(near))));
                continue;
            }
            let rule = usual.map(|body| format!("\n{} {} {body}", spell(name), file.separator));
            if is_keyword {
                keywords.push(format!("{name} = \"{name}\";"));
                other_rules.extend(rule);
            } else if let Some(rule) = rule {
                rules += &rule;
            } else {
                bare = bare.or(Some(name).filter(|_| is_bare));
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
        let line = keywords.join(" ");
        let as_keywords = format!("for keywords, add this line under `%notation iso`:\n{line}");
        let rules = if rules.is_empty() { other_rules } else { rules };
        let paste = format!("for what such tokens mostly are, add this at the end:\n%notation ebnf\n%spacing none{rules}");
        let quote = bare.map(|name| format!("if a word is text, quote it: `\"{name}\"`"));
        let offers = [(as_keywords, line), (paste, rules)].into_iter();
        let helps = offers.filter(|offer| !offer.1.is_empty()).map(|offer| offer.0).chain(quote);
        diagnostics.push(helps.fold(Diagnostic::error(listed[0].1, message), Diagnostic::help));
    }
}
