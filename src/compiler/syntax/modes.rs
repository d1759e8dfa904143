//! `%notation` and `%spacing`, which hold for the rules below them.

use super::tree::Spacing;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Plain,
    Ebnf,
    Published(Standard),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standard {
    Abnf,
    W3c,
    Iso,
    Gbnf,
    Antlr,
}

impl Notation {
    pub const ALL: [Notation; 7] = [
        Notation::Plain,
        Notation::Ebnf,
        Notation::Published(Standard::Abnf),
        Notation::Published(Standard::W3c),
        Notation::Published(Standard::Iso),
        Notation::Published(Standard::Gbnf),
        Notation::Published(Standard::Antlr),
    ];

    /// As `%notation` spells it.
    pub fn keyword(self) -> &'static str {
        match self {
            Notation::Plain => "plain",
            Notation::Ebnf => "ebnf",
            Notation::Published(Standard::Abnf) => "abnf",
            Notation::Published(Standard::W3c) => "w3c",
            Notation::Published(Standard::Iso) => "iso",
            Notation::Published(Standard::Gbnf) => "gbnf",
            Notation::Published(Standard::Antlr) => "antlr",
        }
    }

    /// That of the files which are in it without saying so.
    fn extension(self) -> Option<&'static str> {
        match self {
            Notation::Published(Standard::Antlr) => Some("g4"),
            _ => self.is_unspaced().then(|| self.keyword()),
        }
    }

    /// Whether its items touch unless a `%spacing` below its `%notation` says otherwise.
    pub fn is_unspaced(self) -> bool {
        matches!(self, Notation::Published(Standard::Abnf | Standard::Gbnf))
    }
}

impl Standard {
    pub fn title(self) -> &'static str {
        match self {
            Standard::Abnf => "ABNF",
            Standard::W3c => "W3C's EBNF",
            Standard::Iso => "ISO's EBNF",
            Standard::Gbnf => "GBNF",
            Standard::Antlr => "ANTLR's notation",
        }
    }

    pub fn example(self) -> &'static str {
        match self {
            Standard::Abnf => "bit = \"0\" / \"1\"",
            Standard::Iso => "bit = \"0\" | \"1\";",
            Standard::Antlr => "bit : '0' | '1' ;",
            Standard::W3c | Standard::Gbnf => "bit ::= \"0\" | \"1\"",
        }
    }
}

/// The directives in force at a rule. `None` means that the file has not said.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    pub notation: Option<Notation>,
    pub spacing: Option<Spacing>,
    /// The last `%spacing`, which a notation with a spacing of its own only suspends.
    said: Option<Spacing>,
    /// In a file that ANTLR's `import` names: whether the importing one is `caseInsensitive`.
    pub is_caseless: Option<bool>,
}

impl Modes {
    pub fn is_ebnf(self) -> bool {
        self.notation == Some(Notation::Ebnf)
    }

    pub fn set_spacing(&mut self, spacing: Spacing) {
        (self.spacing, self.said) = (Some(spacing), Some(spacing));
    }

    pub fn with_case(self, is_caseless: Option<bool>) -> Modes {
        Modes { is_caseless, ..self }
    }

    pub fn set_notation(&mut self, notation: Notation) {
        if self.notation.replace(notation) != Some(notation) {
            self.spacing = if notation.is_unspaced() { Some(Spacing::None) } else { self.said };
        }
    }

    /// Those at the start of the file at `path`, whose extension may name a notation.
    pub fn entering(mut self, path: &Path) -> Modes {
        let extension = path.extension().unwrap_or_default();
        let is_named = |notation: &Notation| {
            notation.extension().is_some_and(|own| extension.eq_ignore_ascii_case(own))
        };
        if let Some(notation) = Notation::ALL.into_iter().find(is_named) {
            self.set_notation(notation);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abnf_suspends_the_spacing_unless_one_is_said_below_it() {
        let mut modes = Modes::default();
        modes.set_spacing(Spacing::Tokens);
        assert!(modes.entering(Path::new("a.ebnf")).spacing == Some(Spacing::Tokens));
        modes = modes.entering(Path::new("a.ABNF"));
        assert!(modes.spacing == Some(Spacing::None));
        let mut back = modes;
        back.set_notation(Notation::Ebnf);
        assert!(back.spacing == Some(Spacing::Tokens));
        modes.set_spacing(Spacing::Words);
        assert!(modes.entering(Path::new("b.abnf")).spacing == Some(Spacing::Words));
    }
}
