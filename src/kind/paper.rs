//! The `paper` kind. It computes nothing: its blocks read the tables of the experiments that it
//! names, which `experiment/paper` finds and runs.
//!
//! Those experiments are its *sources*. A *block* is a `[[figure]]`, `[[table]]`, `[[fit]]`,
//! `[[value]]` or `[[claim]]`.

use knightlab_base::keys::Keys;
use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Result, text};
use knightlab_report::Outputs;
use knightlab_runner::Results;

use super::{Context, Findings, Kind, Plan};

/// The key that lists the sources.
pub(crate) const FROM: &str = "from";

pub(super) const KIND: Kind = Kind {
    name: "paper",
    summary: "the figures, tables, fits and numbers of a paper, from other experiments",
    revision: 1,
    table_revision: 1,
    keys: &[FROM],
    starter: r#"kind = "paper"
from = ["warnsdorff", "ganzfried"]  # experiment files, or built-in names

[figures]
formats = ["pdf"]
family = "serif"                    # or "sans", or a font's file
math = true                         # $...$ is mathematics; such labels go in 'single quotes'

[[fit]]                             # fits.csv
name = "decay"
where = "heuristic == 'warnsdorff' and width >= 30"
series = "experiment"
model = "1 / (1 + (width / half)^k)"
params = { half = 60, k = 2 }
successes = "tours"
of = "viable_walks"
widen = true

[[figure]]                          # decay.pdf
name = "decay"
where = "heuristic == 'warnsdorff'"
x = "width"
y = "viable_rate"
band = true
series = "experiment"
x_label = 'Board side $n$'
y_label = "Share of tours"
overlay = { fit = "decay" }

[[table]]                           # rates.tex
name = "rates"
columns = ["experiment", "heuristic", { value = "mean(viable_rate)", band = true, label = "rate" }]

[[value]]                           # \knightlab{half}, after \input{values.tex}
name = "half"
where = "experiment == 'warnsdorff'"
value = "min(width where viable_rate < 0.5)"
"#,
    plan,
    outputs: Outputs { tables: &[SourceRow::SCHEMA], ..Outputs::EMPTY },
};

table! {
    /// A file of a source, as it was when the paper was made.
    pub(crate) struct SourceRow in "sources" {
        source: String,
        kind: &'static str,
        file: String,
        sha256: String,
    }
}

/// A plan without units.
struct PaperPlan {
    /// The number of entries in `from`.
    source_count: usize,
}

fn plan(keys: &Keys, _: &Context) -> Result<Box<dyn Plan>> {
    if let Some(seed) = keys.get("seed") {
        return Err(seed
            .error("a paper computes nothing, so it has no seed")
            .fix("give it in each source"));
    }
    let source_count = keys.require(FROM, "[\"race.toml\"]")?.items().len();
    Ok(Box::new(PaperPlan { source_count }))
}

impl Plan for PaperPlan {
    fn describe(&self) -> String {
        format!("made from {}", text::counted(self.source_count as u64, "source"))
    }

    /// Writes nothing, because a paper's one table needs the result folders of its sources.
    fn tabulate(&self, _: &Results, _: &mut Tables) -> Result<Findings> {
        Ok(Findings::default())
    }
}
