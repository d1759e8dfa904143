//! The names of the warnings, which `%allow` takes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Warning {
    BackslashAsText,
    ClosingDot,
    CommentAsText,
    DeadAlternative,
    DroppedQuotes,
    EpsilonAsText,
    GluedNames,
    HashComment,
    LeftOut,
    MisreadClass,
    MisreadRange,
    MisspeltName,
    NothingToAddTo,
    OtherNotation,
    PrefixRepeat,
    Redefined,
    RepeatedBracket,
    SpacedCharacters,
    UnclearStart,
    UndeclaredOperator,
}

impl Warning {
    pub const NAMES: [(&'static str, Warning); 20] = [
        ("backslash-as-text", Warning::BackslashAsText),
        ("closing-dot", Warning::ClosingDot),
        ("comment-as-text", Warning::CommentAsText),
        ("dead-alternative", Warning::DeadAlternative),
        ("dropped-quotes", Warning::DroppedQuotes),
        ("epsilon-as-text", Warning::EpsilonAsText),
        ("glued-names", Warning::GluedNames),
        ("hash-comment", Warning::HashComment),
        ("left-out", Warning::LeftOut),
        ("misread-class", Warning::MisreadClass),
        ("misread-range", Warning::MisreadRange),
        ("misspelt-name", Warning::MisspeltName),
        ("nothing-to-add-to", Warning::NothingToAddTo),
        ("other-notation", Warning::OtherNotation),
        ("prefix-repeat", Warning::PrefixRepeat),
        ("redefined", Warning::Redefined),
        ("repeated-bracket", Warning::RepeatedBracket),
        ("spaced-characters", Warning::SpacedCharacters),
        ("unclear-start", Warning::UnclearStart),
        ("undeclared-operator", Warning::UndeclaredOperator),
    ];

    pub fn name(self) -> &'static str {
        Warning::NAMES[self as usize].0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_warning_has_its_own_name() {
        assert!(Warning::NAMES.iter().all(|&(name, warning)| warning.name() == name));
    }
}
