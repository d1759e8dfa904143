//! The names of the warnings, which `%allow` takes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Warning {
    BackslashAsText,
    ClosingDot,
    CommentAsText,
    DanglingElse,
    DeadAlternative,
    DroppedQuotes,
    EndlessRule,
    EpsilonAsText,
    GluedNames,
    GreedyComment,
    HashComment,
    IgnoredAction,
    IgnoredPredicate,
    LeftOut,
    MisreadClass,
    MisreadCount,
    MisreadRange,
    MisspeltName,
    NoPrecedence,
    NothingToAddTo,
    OtherNotation,
    PrefixRepeat,
    Redefined,
    RepeatedBracket,
    SemicolonAsText,
    SkippedLineEnd,
    SpacedCharacters,
    SplitComment,
    SplitKeyword,
    UnclearStart,
    UndeclaredOperator,
    UndefinedToken,
    Utf8Octets,
}

impl Warning {
    pub const NAMES: [(&'static str, Warning); 33] = [
        ("backslash-as-text", Warning::BackslashAsText),
        ("closing-dot", Warning::ClosingDot),
        ("comment-as-text", Warning::CommentAsText),
        ("dangling-else", Warning::DanglingElse),
        ("dead-alternative", Warning::DeadAlternative),
        ("dropped-quotes", Warning::DroppedQuotes),
        ("endless-rule", Warning::EndlessRule),
        ("epsilon-as-text", Warning::EpsilonAsText),
        ("glued-names", Warning::GluedNames),
        ("greedy-comment", Warning::GreedyComment),
        ("hash-comment", Warning::HashComment),
        ("ignored-action", Warning::IgnoredAction),
        ("ignored-predicate", Warning::IgnoredPredicate),
        ("left-out", Warning::LeftOut),
        ("misread-class", Warning::MisreadClass),
        ("misread-count", Warning::MisreadCount),
        ("misread-range", Warning::MisreadRange),
        ("misspelt-name", Warning::MisspeltName),
        ("no-precedence", Warning::NoPrecedence),
        ("nothing-to-add-to", Warning::NothingToAddTo),
        ("other-notation", Warning::OtherNotation),
        ("prefix-repeat", Warning::PrefixRepeat),
        ("redefined", Warning::Redefined),
        ("repeated-bracket", Warning::RepeatedBracket),
        ("semicolon-as-text", Warning::SemicolonAsText),
        ("skipped-line-end", Warning::SkippedLineEnd),
        ("spaced-characters", Warning::SpacedCharacters),
        ("split-comment", Warning::SplitComment),
        ("split-keyword", Warning::SplitKeyword),
        ("unclear-start", Warning::UnclearStart),
        ("undeclared-operator", Warning::UndeclaredOperator),
        ("undefined-token", Warning::UndefinedToken),
        ("utf8-octets", Warning::Utf8Octets),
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
