//! The stages, in order.

use crate::compiler::analyse::{self, Ambiguity};
use crate::compiler::emit::{self, diagram, machine_of, Program, Rust};
use crate::compiler::ir::{self, facts::Facts, growth::Growth, hazards::Hazards};
use crate::compiler::machines::{answers, names::NameTable, Matchers};
use crate::compiler::network::{outline::Outline, spelling::Spelling};
use crate::compiler::parsing::{pitfalls, Parsers};
use crate::compiler::sampling::{cycle, generators, tally::Tallies};
use crate::compiler::search;
use crate::compiler::syntax::diagnostic::{self, Diagnostic, Severity};
use crate::compiler::syntax::{self, source::Source};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What came of one grammar file.
#[doc(hidden)]
pub struct Compiled {
    /// `None` if there were errors.
    checked: Option<Checked>,
    /// Nearly all the time goes into this, so it is made when it is first needed.
    program: OnceCell<Program>,
    pub(super) diagnostics: Vec<(Severity, String)>,
    pub(super) included: Vec<PathBuf>,
    /// As the function of that name gives for the texts that were compiled.
    pub fingerprint: u64,
}

/// A grammar that has no errors.
#[derive(Clone)]
struct Checked {
    source: Rc<Source>,
    grammar: Rc<ir::Grammar>,
    facts: Rc<Facts>,
}

/// A number that differs when the file at `path`, which holds `bytes`, or one that it includes
/// does.
#[doc(hidden)]
pub fn fingerprint(path: &Path, bytes: &[u8]) -> u64 {
    with_includes(path, bytes).fingerprint()
}

pub(super) fn with_includes(path: &Path, bytes: &[u8]) -> Source {
    let mut source = Source::decode(path, bytes).0;
    syntax::include_all(&mut source);
    source
}

impl Compiled {
    /// Reads and checks `bytes`, the contents of the file at `path`, and the files that this
    /// includes.
    pub fn new(path: &Path, bytes: &[u8]) -> Compiled {
        let (mut source, fault) = Source::decode(path, bytes);
        let mut diagnostics =
            Vec::from_iter(fault.map(|(span, cause)| Diagnostic::error(span, cause)));
        let checked =
            if diagnostics.is_empty() { read(&mut source, &mut diagnostics) } else { None };
        let source = Rc::new(source);
        let mut checked = checked.map(|(grammar, facts)| Checked {
            source: source.clone(),
            grammar: grammar.into(),
            facts: facts.into(),
        });
        let program = OnceCell::new();
        // Only building the one lexer shows whether it fits, and no other machine can stand in.
        if let Some(lexed) = checked.as_ref().filter(|checked| checked.grammar.longest_match) {
            let Program { parsers, grammar, .. } = program.get_or_init(|| build(lexed.clone()));
            if let Some(error) = parsers.too_large(grammar) {
                diagnostics.push(error);
                checked = None;
            }
        }
        Compiled {
            fingerprint: source.fingerprint(),
            included: source.included(),
            diagnostics: diagnostic::render(diagnostics, &source),
            checked,
            program,
        }
    }

    fn program(&self) -> Option<&Program> {
        self.checked.as_ref().map(|checked| self.program.get_or_init(|| build(checked.clone())))
    }

    /// The generated Rust.
    pub fn rust(&self) -> Option<Rust> {
        self.program().map(emit::rust)
    }

    /// Its main file.
    pub fn code(&self) -> Option<String> {
        self.rust().map(|rust| rust.main)
    }

    /// The page of railroad diagrams.
    pub fn diagram(&self) -> Option<String> {
        self.program().map(diagram::page)
    }

    /// The names of the symbols that the start cannot reach.
    pub fn unreached(&self) -> Vec<&str> {
        let grammar = self.checked.as_ref().map(|checked| &checked.grammar);
        grammar
            .iter()
            .flat_map(|grammar| {
                analyse::unreached(grammar).into_iter().map(|symbol| grammar.name(symbol))
            })
            .collect()
    }

    /// The name of each symbol that has no plain table, its kind of machine and the reason. The
    /// start comes first, and no cause is told twice.
    pub fn slow_symbols(&self) -> Vec<(&str, &str, String)> {
        let Some(program) = self.program() else { return Vec::new() };
        let symbols = emit::slow_symbols(program).into_iter().map(|symbol| {
            let (kind, reason) = machine_of(program, symbol);
            (program.grammar.name(symbol), kind, reason)
        });
        symbols.collect()
    }

    /// A line for each conflict at which the parser of the start symbol forks, and for the rules
    /// that are worse than linear.
    pub fn conflicts(&self) -> Vec<String> {
        self.program().map_or(Vec::new(), emit::conflicts)
    }

    /// Whether the start symbol does.
    pub fn uses_values(&self) -> bool {
        self.checked.as_ref().is_some_and(|it| it.facts.values.is_valued[it.grammar.start])
    }

    /// Looks for a text of up to `max_len` bytes with two derivations. It takes no notice of values.
    pub fn ambiguity(&self, max_len: usize) -> Option<Ambiguity> {
        let Program { grammar, facts, source, parsers, .. } = self.program()?;
        Some(analyse::ambiguity(grammar, facts, source, parsers, max_len))
    }

    /// Whether it has no errors.
    pub fn is_sound(&self) -> bool {
        self.checked.is_some()
    }

    /// What it has that the search for an ambiguous text does not look into.
    pub fn unsearched(&self) -> Vec<&'static str> {
        self.checked
            .as_ref()
            .map_or(Vec::new(), |checked| analyse::unsearched(&checked.grammar, &checked.facts))
    }

    /// The errors and warnings, as they are shown.
    pub fn diagnostics(&self) -> impl Iterator<Item = &str> {
        self.diagnostics.iter().map(|(_, text)| text.as_str())
    }
}

/// The stages that can find fault with a grammar. Each runs even after errors in
/// the one before, so that one build shows them all.
fn read(source: &mut Source, diagnostics: &mut Vec<Diagnostic>) -> Option<(ir::Grammar, Facts)> {
    let file = syntax::parse(source, diagnostics)?;
    let grammar = ir::lower(&file, diagnostics);
    let facts = Facts::of(&grammar);
    ir::check(&grammar, &facts, diagnostics);
    if diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error) {
        return None;
    }
    diagnostics.extend(pitfalls(&grammar, &facts));
    Some((grammar, facts))
}

/// The stages for a grammar in which every name is defined and every symbol can finish.
fn build(Checked { source, grammar, facts }: Checked) -> Program {
    let growth = Growth::of(&grammar, &facts);
    let matchers = Matchers::build(&grammar, &facts);
    let answers = answers::tabulate(&grammar, &facts, &matchers);
    let parsers = Parsers::build(&grammar, &facts, &matchers);
    let spelling = Spelling::build(&grammar, &facts);
    let mut tallies = Tallies::default();
    let fused = generators::fused_generators(&grammar, &facts, &growth, &mut tallies);
    let cycle = cycle::tabulate(&grammar);
    Program {
        searches: search::plan(&grammar, &facts, &matchers),
        hazards: Hazards::of(&grammar, &facts),
        outline: Outline::build(&grammar, &facts),
        name_table: NameTable::build(&grammar),
        source,
        grammar,
        facts,
        growth,
        matchers,
        parsers,
        spelling,
        answers,
        cycle,
        fused,
        tallies,
    }
}
