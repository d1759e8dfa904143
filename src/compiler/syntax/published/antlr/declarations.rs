//! Reads what stands at the top level of a `.g4` file.

use super::elements::Elements;
use super::pairs::{declarations, part, value_of, Pair, Rule};
use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::modes::{Modes, Standard};
use crate::compiler::syntax::published::convert::{Published, Section};
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::{self, Name, Spacing};
use crate::compiler::syntax::vocabulary::{
    is_token_name, Command, LexerRule, Vocabulary, DEFAULT_MODE,
};

struct Reader {
    section: Section,
    vocabulary: Vocabulary,
    /// That of the rules from here on.
    mode: String,
    is_caseless: bool,
}

pub fn read(source: &Source, span: Span, modes: Modes) -> Section {
    let mut reader = Reader {
        section: Section::empty(span.end, modes),
        vocabulary: Vocabulary::default(),
        mode: DEFAULT_MODE.to_owned(),
        is_caseless: modes.is_caseless.unwrap_or(false),
    };
    match declarations(source, span) {
        Ok(pairs) => pairs.iter().for_each(|pair| reader.declare(pair)),
        Err(error) => {
            reader.section.diagnostics.push(error);
            reader.section.is_whole = false;
        }
    }
    Section { vocabulary: Some(reader.vocabulary), ..reader.section }
}

fn name(pair: &Pair<'_>) -> Name {
    Name { text: pair.text().trim_matches('\'').to_owned(), span: pair.span() }
}

fn names<'a>(pair: &Pair<'a>) -> impl Iterator<Item = Name> + use<'a> {
    pair.parts().filter(|part| part.rule() == Rule::name).map(|part| name(&part))
}

impl Reader {
    fn declare(&mut self, pair: &Pair<'_>) {
        match pair.rule() {
            Rule::options => pair.parts().for_each(|option| self.set(&option)),
            Rule::imports => {
                // What a grammar imports has its options, and not its own.
                let modes = self.section.modes.with_case(Some(self.is_caseless));
                let files = pair.parts().filter_map(|imported| names(&imported).last());
                self.section.includes.extend(files.map(|file| (file, modes)));
            }
            Rule::tokens => self.vocabulary.declared.extend(names(pair)),
            Rule::named_action => self.vocabulary.actions.push(pair.span()),
            Rule::mode => {
                self.mode = names(pair).map(|name| name.text).collect();
                self.vocabulary.modes.push(self.mode.clone());
            }
            Rule::rule => self.add_rule(pair),
            Rule::end => self.section.end = pair.span().end,
            _ => {}
        }
    }

    /// The other options are for the code that ANTLR generates.
    fn set(&mut self, option: &Pair<'_>) {
        let Some((key, value)) = part(option, Rule::name).zip(part(option, Rule::value)) else {
            return;
        };
        let modes = self.section.modes;
        match key.text() {
            "caseInsensitive" => {
                self.is_caseless = modes.is_caseless.unwrap_or(value.text() == "true")
            }
            "tokenVocab" if modes.is_caseless.is_none() => {
                self.section.includes.push((name(&value), modes))
            }
            "superClass" => self.vocabulary.actions.push(option.span()),
            _ => {}
        }
    }

    fn add_rule(&mut self, pair: &Pair<'_>) {
        let Some((head, choice)) = names(pair).next().zip(part(pair, Rule::choice)) else { return };
        let is_code = |it: &Pair<'_>| {
            matches!(it.rule(), Rule::signature | Rule::named_action | Rule::handler)
        };
        self.vocabulary.actions.extend(pair.parts().filter(is_code).map(|it| it.span()));
        let is_lexical = is_token_name(&head.text);
        let own_case = value_of(pair, "caseInsensitive").map(|value| value.text() == "true");
        let is_caseless = own_case.unwrap_or(self.is_caseless);
        let mut elements = Elements { vocabulary: &mut self.vocabulary, is_lexical, is_caseless };
        let mut read = elements.choice(&choice, is_lexical);
        if is_lexical {
            let all = choice.parts().filter_map(|sequence| part(&sequence, Rule::commands));
            let commands = all.flat_map(|commands| commands.parts()).map(|it| command(&it));
            let commands = commands.collect::<Parsed<_>>().unwrap_or_else(|error| {
                read = Err(error);
                Vec::new()
            });
            let mode = (!pair.has(Rule::fragment)).then(|| self.mode.clone());
            self.vocabulary.rules.push(LexerRule { name: head.clone(), mode, commands });
        }
        let alternatives = read.unwrap_or_else(|error| {
            self.section.diagnostics.push(error);
            Vec::new()
        });
        let end = part(pair, Rule::semicolon).map_or(pair.span(), |it| it.span());
        let spacing = if is_lexical { Spacing::None } else { Spacing::Tokens };
        let mut modes = self.section.modes;
        modes.set_spacing(spacing);
        let rule = tree::Rule { head, span: pair.span().to(end), spacing, alternatives };
        self.section.rules.push(Published { rule, modes, standard: Standard::Antlr, adds: false });
    }
}

fn command(pair: &Pair<'_>) -> Parsed<Command> {
    // ANTLR also finds a command whose name starts with a capital.
    let mut word = String::from_iter(names(pair).map(|name| name.text));
    word.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    Ok(match (&word[..], part(pair, Rule::value).map(|value| name(&value))) {
        ("skip", None) => Command::Skip,
        ("more", None) => Command::More,
        ("popMode", None) => Command::PopMode,
        ("pushMode", Some(mode)) => Command::PushMode(mode),
        ("mode", Some(mode)) => Command::SetMode(mode),
        ("type", Some(token)) => Command::Type(token),
        ("channel", Some(channel)) => Command::Channel {
            is_hidden: !matches!(&channel.text[..], "0" | "DEFAULT_TOKEN_CHANNEL"),
        },
        _ => return Err(Diagnostic::error(pair.span(), "this is no lexer command").help(
            "the commands are skip, more, popMode, pushMode(M), mode(M), type(T) and channel(C)",
        )),
    })
}
