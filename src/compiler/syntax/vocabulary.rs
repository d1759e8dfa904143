//! What ANTLR's files say besides the bodies of their rules.

use super::source::{Name, Span};

/// The token that stands at the end of the text, and has none of it.
pub const END: &str = "EOF";
pub const DEFAULT_MODE: &str = "DEFAULT_MODE";

#[derive(Default)]
pub struct Vocabulary {
    /// From the one that wins a tie.
    pub rules: Vec<LexerRule>,
    /// Those after the default one. Several files may have the same.
    pub modes: Vec<String>,
    /// By `tokens { … }`, or by a use in a parser rule.
    pub declared: Vec<Name>,
    pub actions: Vec<Span>,
    pub predicates: Vec<Span>,
}

pub struct LexerRule {
    pub name: Name,
    /// `None` for a fragment.
    pub mode: Option<String>,
    pub commands: Vec<Command>,
}

pub enum Command {
    Skip,
    More,
    Type(Name),
    Channel { is_hidden: bool },
    PushMode(Name),
    SetMode(Name),
    PopMode,
}

impl Vocabulary {
    /// Adds what a later file or section says to `own`.
    pub fn join(own: &mut Option<Vocabulary>, later: Option<Vocabulary>) {
        let Some(Vocabulary { rules, modes, declared, actions, predicates }) = later else {
            return;
        };
        let own = own.get_or_insert_default();
        own.rules.extend(rules);
        own.modes.extend(modes);
        own.declared.extend(declared);
        own.actions.extend(actions);
        own.predicates.extend(predicates);
    }
}

impl LexerRule {
    /// The name of the token that it makes.
    pub fn token(&self) -> &Name {
        let named = self.commands.iter().rev().find_map(|command| match command {
            Command::Type(name) => Some(name),
            _ => None,
        });
        named.unwrap_or(&self.name)
    }
}

pub fn is_token_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
