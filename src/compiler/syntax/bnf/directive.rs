//! Reads `%` lines.

use super::literal;
use super::pairs::{Pair, Rule};
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::modes::{Modes, Notation};
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::tree::{
    Description, FirstLine, Fixity, Keyword, Level, Name, Settings, Spacing,
};
use crate::compiler::syntax::warning::Warning;
use crate::format::Policy;

const DIRECTIVES: [&str; 33] = [
    "%notation",
    "%spacing",
    "%start",
    "%ignore-case",
    "%capitalize",
    "%choice",
    "%otherwise",
    "%stop",
    "%first-line",
    "%header",
    "%footer",
    "%prefix",
    "%reserve",
    "%skip",
    "%token",
    "%leaf",
    "%hide",
    "%scope",
    "%typed",
    "%describe",
    "%soft",
    "%keep-case",
    "%shortest",
    "%replace",
    "%longest-match",
    "%split",
    "%blanks",
    "%left",
    "%right",
    "%unary",
    "%nearest",
    "%include",
    "%allow",
];
const SPACINGS: [(&str, Spacing); 3] =
    [("words", Spacing::Words), ("tokens", Spacing::Tokens), ("none", Spacing::None)];
const POLICIES: [(&str, Policy); 3] =
    [("random", Policy::Random), ("per-symbol", Policy::PerSymbol), ("global", Policy::Global)];
const FIRST_LINES: [(&str, FirstLine); 1] = [("count", FirstLine::Count)];

#[derive(Default)]
pub struct Directives {
    pub modes: Modes,
    pub settings: Settings,
    first_capitalize: Option<Span>,
}

impl Directives {
    pub fn starting_with(modes: Modes) -> Directives {
        Directives { modes, ..Directives::default() }
    }

    /// For `%include`, it gives the path and where that stands.
    pub fn apply(
        &mut self,
        directive: &Pair<'_>,
        arguments: &[Pair<'_>],
    ) -> Result<Option<(String, Span)>, Diagnostic> {
        let line = Line { directive, arguments };
        let settings = &mut self.settings;
        match directive.text() {
            "%notation" => self
                .modes
                .set_notation(line.option(&Notation::ALL.map(|one| (one.keyword(), one)))?),
            "%spacing" => self.modes.set_spacing(line.option(&SPACINGS)?),
            "%include" => return Ok(Some((line.path()?, arguments[0].span()))),
            "%replace" => settings.replaced.extend(line.names("<comment>")?),
            "%allow" => settings.allowed.extend(line.warnings()?),
            "%choice" => line.set_once(&mut settings.policy, line.option(&POLICIES)?)?,
            "%start" => line.set_once(&mut settings.start, line.name()?)?,
            "%stop" => line.set_once(&mut settings.stop, line.name()?)?,
            "%otherwise" => line.set_once(&mut settings.framing.otherwise, line.text()?)?,
            "%header" => line.set_once(&mut settings.framing.header, line.text()?)?,
            "%footer" => line.set_once(&mut settings.framing.footer, line.text()?)?,
            "%prefix" => line.set_once(&mut settings.framing.prefix, line.text()?)?,
            "%first-line" => {
                line.set_once(&mut settings.framing.first_line, line.option(&FIRST_LINES)?)?
            }
            "%ignore-case" if arguments.is_empty() => settings.ignore_case = true,
            "%ignore-case" if line.only().map(Pair::text) == Some("keywords") => {
                settings.ignore_keyword_case = true
            }
            "%ignore-case" => return Err(line.takes("no argument, or `keywords`")),
            "%reserve" => settings.reserved.extend(line.names("<name>")?),
            "%soft" => settings.soft.extend(line.keywords("async")?),
            "%keep-case" => settings.kept_case.extend(line.keywords("a")?),
            "%shortest" => settings.shortest.extend(line.names("<comment>")?),
            "%longest-match" if arguments.is_empty() => settings.longest_match = true,
            "%longest-match" => return Err(line.takes("no argument")),
            "%split" => settings.split.extend(line.keywords(">>")?),
            "%blanks" => line.set_once(&mut settings.blanks, line.blanks()?)?,
            "%left" => settings.levels.push(line.level(Fixity::Left)?),
            "%right" => settings.levels.push(line.level(Fixity::Right)?),
            "%unary" => settings.levels.push(line.level(Fixity::Unary)?),
            "%nearest" => settings.nearest.extend(line.keywords("else")?),
            "%skip" => settings.skips.extend(line.names("<comment>")?),
            "%token" => settings.tokens.extend(line.names("<number>")?),
            "%leaf" => settings.leaves.extend(line.names("<string>")?),
            "%hide" => settings.hidden.extend(line.names("<list>")?),
            "%scope" => settings.scopes.extend(line.names("<block>")?),
            "%typed" if arguments.is_empty() => settings.is_typed = true,
            "%typed" => return Err(line.takes("no argument")),
            "%describe" => settings.descriptions.push(line.description()?),
            "%capitalize" => {
                settings.capitalized.extend(line.names("<sentence>")?);
                self.first_capitalize.get_or_insert(directive.span());
            }
            unknown => {
                let error =
                    Diagnostic::error(directive.span(), format!("unknown directive `{unknown}`"));
                return Err(error.suggest(unknown, DIRECTIVES, str::to_owned));
            }
        }
        Ok(None)
    }

    pub fn finish(self, diagnostics: &mut Vec<Diagnostic>) -> Settings {
        if let Some(span) = self.first_capitalize.filter(|_| !self.settings.ignore_case) {
            let error = Diagnostic::error(span, "`%capitalize` needs `%ignore-case`");
            diagnostics.push(error.help(if self.settings.ignore_keyword_case {
                "drop `keywords`: a capital can fall on text that is no keyword, which would then not match"
            } else {
                "add the line `%ignore-case`, so that what is generated also matches"
            }));
        }
        self.settings
    }
}

struct Line<'a, 'text> {
    directive: &'a Pair<'text>,
    arguments: &'a [Pair<'text>],
}

impl<'text> Line<'_, 'text> {
    fn takes(&self, what: &str) -> Diagnostic {
        let span = match self.arguments {
            [] => self.directive.span(),
            [first, ..] => first.span().to(self.arguments[self.arguments.len() - 1].span()),
        };
        let error = Diagnostic::error(span, format!("`{}` takes {what}", self.directive.text()));
        match self.arguments.first().map(Pair::text) {
            Some("“" | "„" | "‘") => error
                .help("these are curly quotes, as a word processor types them; use straight ones"),
            _ => error,
        }
    }

    fn only(&self) -> Option<&Pair<'text>> {
        self.arguments.first().filter(|_| self.arguments.len() == 1)
    }

    fn option<T: Copy>(&self, options: &[(&str, T)]) -> Result<T, Diagnostic> {
        let given = self.only().map(Pair::text);
        options.iter().find(|option| Some(option.0) == given).map(|option| option.1).ok_or_else(
            || {
                let words: Vec<String> =
                    options.iter().map(|option| format!("`{}`", option.0)).collect();
                let one_of = if words.len() > 1 { "one of " } else { "" };
                self.takes(&format!("{one_of}{}", words.join(", ")))
            },
        )
    }

    fn name(&self) -> Result<Name, Diagnostic> {
        self.only().and_then(name).ok_or_else(|| self.takes("one name, such as `<sentence>`"))
    }

    fn names(&self, example: &str) -> Result<Vec<Name>, Diagnostic> {
        let names: Option<Vec<Name>> = self.arguments.iter().map(name).collect();
        let names = names.filter(|names| !names.is_empty());
        names.ok_or_else(|| self.takes(&format!("one or more names, such as `{example}`")))
    }

    fn keywords(&self, example: &str) -> Result<Vec<Keyword>, Diagnostic> {
        let is_quoted = |pair: &Pair<'_>| pair.rule() == Rule::quoted;
        if self.arguments.is_empty() || !self.arguments.iter().all(is_quoted) {
            return Err(
                self.takes(&format!("one or more quoted keywords, such as `\"{example}\"`"))
            );
        }
        self.arguments.iter().map(keyword).collect()
    }

    fn level(&self, fixity: Fixity) -> Result<Level, Diagnostic> {
        let quoted = self.arguments.iter().filter(|pair| pair.rule() == Rule::quoted);
        let keywords: Vec<Keyword> = quoted.map(keyword).collect::<Result<_, _>>()?;
        let symbols = Vec::from_iter(self.arguments.iter().filter_map(name));
        if self.arguments.is_empty() || keywords.len() + symbols.len() < self.arguments.len() {
            return Err(self.takes("quoted keywords or names, such as `\"+\"` or `<add-op>`"));
        }
        Ok(Level { fixity, keywords, symbols })
    }

    fn description(&self) -> Result<Description, Diagnostic> {
        let wrong =
            || self.takes(r#"a phrase and then symbols or keywords, such as `"a sign" "+" "-"`"#);
        let (phrase, arguments) = self
            .arguments
            .split_first()
            .filter(|it| it.0.rule() == Rule::quoted)
            .ok_or_else(wrong)?;
        let Level { keywords, symbols, .. } =
            Line { arguments, ..*self }.level(Fixity::Left).map_err(|_| wrong())?;
        Ok(Description { phrase: literal::quoted(phrase)?, keywords, symbols })
    }

    fn blanks(&self) -> Result<Keyword, Diagnostic> {
        let quoted = self.only().filter(|pair| pair.rule() == Rule::quoted);
        let blanks =
            keyword(quoted.ok_or_else(|| self.takes(r#"one quoted text, such as `" \t"`"#))?)?;
        if !blanks.text.contains(' ') {
            let error = Diagnostic::error(blanks.span, "`%blanks` must have the space");
            return Err(error.help("a gap generates a space, and what is generated must match"));
        }
        Ok(blanks)
    }

    fn text(&self) -> Result<String, Diagnostic> {
        let quoted = self.only().filter(|pair| pair.rule() == Rule::quoted);
        literal::quoted(quoted.ok_or_else(|| self.takes("one quoted text, such as `\"no\"`"))?)
    }

    fn path(&self) -> Result<String, Diagnostic> {
        let quoted = self.only().filter(|pair| pair.rule() == Rule::quoted);
        literal::quoted(
            quoted.ok_or_else(|| self.takes("one quoted path, such as `\"rfc/uri.abnf\"`"))?,
        )
    }

    fn warnings(&self) -> Result<Vec<(Warning, Span)>, Diagnostic> {
        let names = self.names("misspelt-name")?;
        let warning = |name: Name| match Warning::NAMES.iter().find(|known| known.0 == name.text) {
            Some(known) => Ok((known.1, name.span)),
            None => {
                Err(Diagnostic::error(name.span, format!("no warning is named `{}`", name.text))
                    .suggest(&name.text, Warning::NAMES.map(|known| known.0), str::to_owned)
                    .help("a warning shows its name in brackets"))
            }
        };
        names.into_iter().map(warning).collect()
    }

    fn set_once<T>(&self, setting: &mut Option<T>, value: T) -> Result<(), Diagnostic> {
        if setting.is_some() {
            let error = Diagnostic::error(
                self.directive.span(),
                format!("a second `{}`", self.directive.text()),
            );
            return Err(error.help("it holds for the whole file, so keep only one"));
        }
        *setting = Some(value);
        Ok(())
    }
}

fn keyword(quoted: &Pair<'_>) -> Result<Keyword, Diagnostic> {
    Ok(Keyword { text: literal::quoted(quoted)?, span: quoted.span() })
}

fn name(pair: &Pair<'_>) -> Option<Name> {
    matches!(pair.rule(), Rule::name | Rule::identifier)
        .then(|| Name { text: pair.name(), span: pair.span() })
}
