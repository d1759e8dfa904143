//! What tables may cost, and why a construction gives up.

use crate::compiler::network::Network;

/// In states and edges: about that of three hundred rules.
const LARGE_NETWORK: usize = 30_000;

/// Why a symbol did not get the machine that was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GaveUp {
    /// Making it took more steps than the budget has.
    Work,
    /// Its table would be too large: in states, in gotos, or for any layout.
    States,
    /// Its states would have to hold ever deeper contexts.
    Nesting,
    /// A text has two verdicts that one cell cannot hold.
    TwoVerdicts,
}

pub type Built<T> = Result<T, GaveUp>;

/// What the machines of one kind may cost in one grammar. It grows with the
/// network, so that build time grows in step with the grammar.
pub struct Budget {
    /// Steps, of which one is about the handling of one thread.
    work: usize,
    work_per_try: usize,
    /// How many states may be kept.
    pub states: usize,
}

impl Budget {
    /// Several DFAs may blow up before one that does not.
    pub fn for_dfas(network: &Network) -> Budget {
        let work_per_try = 500_000 + 48 * size(network);
        Budget { work: 4 * work_per_try, work_per_try, states: most_states(network) }
    }

    /// The parser matches nearly as fast as a large table that forks, which takes seconds to find.
    /// So a large grammar gets one try, which is enough for a plain table.
    pub fn for_pushdown(network: &Network) -> Budget {
        let linear = 60 * size(network);
        let (work, work_per_try) = match size(network) < LARGE_NETWORK {
            true => ((6_000_000 + linear) * 5 / 2, 6_000_000 + linear),
            false => (linear, linear),
        };
        Budget { work, work_per_try, states: most_states(network) }
    }

    /// For the DFA that reads a parser's tokens.
    pub fn for_lexer(network: &Network) -> Budget {
        let work = 3_000_000 + 60 * size(network);
        Budget { work, work_per_try: work, states: most_states(network) }
    }

    /// For the lexer of `%longest-match`, which has no smaller tokens to fall back on.
    pub fn for_only_lexer(network: &Network) -> Budget {
        let work = 30_000_000 + 600 * size(network);
        Budget { work, work_per_try: work, states: 5 * most_states(network) }
    }

    /// For a DFA whose size an earlier stage has bounded.
    pub fn unbounded() -> Budget {
        Budget { work: usize::MAX, work_per_try: usize::MAX, states: usize::MAX }
    }

    /// Runs `attempt` with the work and the states that one try may take, and charges the work that
    /// it used.
    pub fn try_with<T>(&mut self, attempt: impl FnOnce(&mut Work, usize) -> Built<T>) -> Built<T> {
        let granted = self.work.min(self.work_per_try);
        let mut work = Work(granted);
        let result = attempt(&mut work, self.states);
        self.work -= granted - work.0;
        result
    }
}

fn size(network: &Network) -> usize {
    network.automaton.states.len() + network.automaton.edges().count()
}

fn most_states(network: &Network) -> usize {
    20_000 + 4 * network.automaton.states.len()
}

/// The work that is left for one try.
pub struct Work(pub usize);

impl Work {
    pub fn spend(&mut self, amount: usize) -> Built<()> {
        self.0 = self.0.checked_sub(amount).ok_or(GaveUp::Work)?;
        Ok(())
    }
}
