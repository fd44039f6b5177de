//! What the caller asks for.

/// A rule for choosing the next instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Strategy {
    /// The longest path to the end of the block first.
    CriticalPath,
    /// Beignet's rule: loads and what feeds them first.
    ReadDistance,
}

/// How to schedule. The defaults suit a compiler.
///
/// ```
/// use gensched::{Options, Strategy};
///
/// let options = Options::new().strategy(Strategy::ReadDistance);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) strategy: Option<Strategy>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Tries this one rule, in place of taking the best of several.
    #[must_use]
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy: Some(strategy), ..self }
    }
}
