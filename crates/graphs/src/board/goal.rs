//! Whether a tour must be closed.

use knightlab_base::named_enum;

named_enum! {
    /// The kind of tour that is wanted. It displays as `open` or `closed`.
    ///
    /// ```
    /// # use knightlab_graphs as knightlab;
    /// use knightlab::{Board, Goal, Heuristic, Rescue, RescueMethod, Square, Sweep};
    ///
    /// // A rescue goes on until the walk reaches its goal.
    /// let rescue = Rescue::new(RescueMethod::Euler, 100_000);
    /// let heuristic = "warnsdorff".parse::<Heuristic>()?.with_rescue(rescue)?;
    /// let sweep = Sweep::new(Board::rectangle(8, 8)?, heuristic).goal(Goal::Closed).trials(10);
    /// assert_eq!(sweep.run(&[Square::CORNER])?[0].closed, 10);
    /// # Ok::<(), knightlab::Error>(())
    /// ```
    #[derive(Hash)]
    pub enum Goal {
        /// Any tour, whether or not it could be closed.
        Open = "open",
        /// A tour of three or more squares that ends one move from its start.
        Closed = "closed",
    }
}
