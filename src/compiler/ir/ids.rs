//! The typed ids of the parts of a grammar.

/// The named symbols come first, in the order of the file, and the integer ranges last among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExclusionId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegersId(pub usize);

/// One of ANTLR's token types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TokenId(pub usize);

/// The name of a label or of an alternative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NameId(pub usize);

/// A place that keeps its own turn under `%choice per-symbol`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChoicePoint(pub usize);

/// A set of texts, as `names+:` fills it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SetId(pub usize);
