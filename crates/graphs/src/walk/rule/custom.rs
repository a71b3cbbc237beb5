//! Criteria written in Rust by the library's users.

use std::fmt;
use std::sync::{Arc, PoisonError, RwLock};

use knightlab_base::expr::Number;
use knightlab_base::{Error, Result};

use super::{Penalty, Position};
use crate::board::{Board, Move, Square};
use crate::walk::heuristic::names;

/// A criterion of your own. Any closure from a [`Candidate`] to a number is one.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// use knightlab::{Board, Candidate, CustomCriterion, Heuristic, Square};
///
/// /// Prefers the squares that are nearest to one column.
/// struct NearColumn(u32);
///
/// impl CustomCriterion for NearColumn {
///     fn score(&self, candidate: &Candidate<'_>) -> f64 {
///         f64::from(candidate.square().x.abs_diff(self.0))
///     }
/// }
///
/// knightlab::register_criterion("near-c", 1, NearColumn(3))?;
/// let walk = "near-c".parse::<Heuristic>()?.walk(Board::rectangle(8, 8)?, Square::CORNER, 1, 0)?;
/// assert_eq!(walk[1], Square::new(3, 2));
/// # Ok::<(), knightlab::Error>(())
/// ```
pub trait CustomCriterion: Send + Sync + 'static {
    /// The candidates with the lowest score are kept. The score must be finite, and must depend
    /// on the `candidate` alone: walks are made in no fixed order.
    fn score(&self, candidate: &Candidate<'_>) -> f64;

    /// Whether the score depends on coordinates or offsets. If it does, the criterion is
    /// refused on a graph from a file, which has neither.
    fn needs_geometry(&self) -> bool {
        true
    }
}

impl<F: Fn(&Candidate<'_>) -> f64 + Send + Sync + 'static> CustomCriterion for F {
    fn score(&self, candidate: &Candidate<'_>) -> f64 {
        self(candidate)
    }
}

/// A square that the knight could move to. [`CustomCriterion`] has an example.
pub struct Candidate<'a> {
    position: &'a dyn Position,
    by: Move,
}

impl Candidate<'_> {
    /// The square itself.
    pub fn square(&self) -> Square {
        self.position.target(self.by)
    }

    /// The number of its unvisited neighbours.
    pub fn degree(&self) -> u32 {
        self.position.degree(self.by)
    }

    /// The sum of those neighbours' degrees.
    pub fn lookahead_sum(&self) -> u32 {
        self.position.lookahead(self.by).sum
    }

    /// The least of those neighbours' degrees, or 0 with none.
    pub fn lookahead_min(&self) -> u32 {
        self.position.lookahead(self.by).min
    }

    /// The move that reaches it, along x, y and z.
    pub fn offset(&self) -> [i32; 3] {
        self.position.offset(self.by)
    }

    /// The previous move, along x, y and z.
    pub fn last_offset(&self) -> Option<[i32; 3]> {
        self.position.last_move().map(|last| self.position.offset(last))
    }

    /// Where the knight stands.
    pub fn knight(&self) -> Square {
        self.position.knight()
    }

    /// Where the walk began.
    pub fn start(&self) -> Square {
        self.position.start()
    }

    /// The number of squares visited so far.
    pub fn step(&self) -> u32 {
        self.position.step()
    }

    /// The board, with any holes filled in.
    pub fn board(&self) -> Board {
        self.position.graph().frame()
    }
}

/// A custom criterion under its name. It displays as `name@version`.
#[derive(Clone)]
pub(crate) struct RegisteredCriterion {
    pub name: String,
    pub version: u32,
    criterion: Arc<dyn CustomCriterion>,
}

static REGISTRY: RwLock<Vec<RegisteredCriterion>> = RwLock::new(Vec::new());

/// Lets every rule in this process use `criterion` under `name`.
///
/// Stored work is keyed by the name and the `version`. Raise the version whenever you change
/// what the criterion does, or old walks will be taken for new ones.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// use knightlab::{Candidate, Heuristic};
///
/// knightlab::register_criterion("leftmost", 1, |to: &Candidate<'_>| f64::from(to.square().x))?;
/// let heuristic: Heuristic = "degree+leftmost".parse()?;
/// assert_eq!(heuristic.to_string(), "degree+leftmost@1+random");
/// # Ok::<(), knightlab::Error>(())
/// ```
///
/// # Errors
/// If the name is taken, or is not made of lower-case letters, digits and hyphens.
pub fn register_criterion(name: &str, version: u32, criterion: impl CustomCriterion) -> Result<()> {
    names::require_plain(name, "criterion")?;
    names::with_free_name(name, || {
        let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
        registry.push(RegisteredCriterion {
            name: name.into(),
            version,
            criterion: Arc::new(criterion),
        });
    })
}

impl RegisteredCriterion {
    /// Every criterion that this process has registered.
    pub fn all() -> Vec<RegisteredCriterion> {
        REGISTRY.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn needs_geometry(&self) -> bool {
        self.criterion.needs_geometry()
    }

    pub fn penalty(&self, position: &dyn Position, by: Move) -> Result<Penalty> {
        let score = self.criterion.score(&Candidate { position, by });
        if score.is_finite() {
            return Ok(Number::Real(score).into());
        }
        let graph = position.graph();
        let square = graph.name(position.target(by));
        Err(Error::new(format!("the criterion `{self}` gives {score} at {square} of {graph}"))
            .fix("make it return a finite number"))
    }
}

/// A name can be registered only once, so it identifies the criterion.
impl PartialEq for RegisteredCriterion {
    fn eq(&self, other: &RegisteredCriterion) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for RegisteredCriterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.name, self.version)
    }
}

impl fmt::Debug for RegisteredCriterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
