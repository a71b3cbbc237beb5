//! Making every part of a report in turn.

use std::path::Path;

use knightlab_base::table::{RowType, TableFile};
use knightlab_base::{Error, text};

use super::claim::{self, ClaimRow};
use super::escape::Escaper;
use super::excerpt::Excerpt;
use super::html::{self, Listing};
use super::scope::Scope;
use super::writer::{ReportSummary, Writer};
use super::{ImageFormat, Report, figures, fit_rows, latex_values, value};

/// What to make a report of, and where.
pub struct ReportRequest<'a> {
    /// The experiment's.
    pub name: &'a str,
    /// The tables of any sources, and then its own.
    pub tables: &'a [TableFile],
    /// The folder that takes all that is made from them. It holds nothing of the user's.
    pub target: &'a Path,
    pub title: &'a str,
    pub description: Option<&'a str>,
    /// False with `--no-figures`.
    pub figures: bool,
    /// From `--format`: drawn beside the formats that the experiment asks for.
    pub formats: &'a [ImageFormat],
    /// The files that are left from the last time, so that no format of a figure goes stale.
    pub earlier: &'a [String],
    /// The run is unfinished: figures say so, and claims are not judged.
    pub partial: bool,
    /// Names and values for the report: version, CPU, times.
    pub provenance: &'a [(String, String)],
    /// The command that makes this folder again.
    pub command: &'a str,
}

impl<'a> ReportRequest<'a> {
    /// For the figures of an experiment's `tables`, and with nothing else to say.
    pub fn new(name: &'a str, tables: &'a [TableFile], target: &'a Path) -> Self {
        let (formats, earlier, provenance, command, description) = Default::default();
        ReportRequest {
            name,
            tables,
            target,
            title: name,
            description,
            figures: true,
            formats,
            earlier,
            partial: false,
            provenance,
            command,
        }
    }
}

impl Report {
    /// Makes all that can be made; [`ReportSummary::error`] tells of what cannot.
    pub fn write(&self, request: &ReportRequest<'_>) -> ReportSummary {
        let mut scope = Scope::new(self, request.name, request.tables);
        let mut writer = Writer { folder: request.target, made: ReportSummary::default() };
        for copy in self.copies() {
            writer.write(&copy.name, &copy.bytes);
        }
        self.write_fits(&mut scope, request, &mut writer);
        self.write_values(&mut scope, request, &mut writer);
        let mut judgements = Vec::new();
        if request.partial {
            // What they lack may be yet to come.
            (writer.made.error, writer.made.failures) = Default::default();
        } else {
            judgements = self.judge(&scope, &mut writer);
        }
        let drawn = request.figures.then(|| figures::write(&scope, request, &mut writer));
        let shown = drawn.and_then(|drawn| writer.part(drawn)).unwrap_or_default();
        let mut listings = self.typeset(&scope, request.partial, &mut writer);
        for file in scope.folder.files.iter().filter(|file| file.experiment == request.name) {
            let head = Excerpt { limit: Some(html::ROWS), ..Excerpt::default() };
            let grid =
                scope.folder.read_file(file).and_then(|table| head.grid(table, &self.catalog));
            listings.extend(writer.part(grid).map(|grid| Listing::of_table(&file.table, grid)));
        }
        let page = html::page(request, &judgements, &shown, &listings, self.escaper());
        writer.write(html::FILE, page.as_bytes());
        writer.made
    }

    /// Draws the figures, and makes nothing else.
    pub fn draw(&self, request: &ReportRequest<'_>) -> ReportSummary {
        let mut writer = Writer { folder: request.target, made: ReportSummary::default() };
        let drawn =
            figures::write(&Scope::new(self, request.name, request.tables), request, &mut writer);
        writer.part(drawn);
        writer.made
    }

    fn escaper(&self) -> Escaper {
        Escaper { has_math: self.settings.typeface.has_math }
    }

    fn write_fits(
        &self,
        scope: &mut Scope<'_>,
        request: &ReportRequest<'_>,
        writer: &mut Writer<'_>,
    ) {
        let mut rows = Vec::new();
        for fitted in scope.fits() {
            if let Some(fitted) = writer.part(fitted.as_ref().map_err(Error::clone)) {
                rows.extend(fit_rows::rows(fitted, writer));
            }
        }
        if !self.fits.is_empty() {
            add_table(&rows, scope, request.name, writer);
        }
    }

    fn write_values(
        &self,
        scope: &mut Scope<'_>,
        request: &ReportRequest<'_>,
        writer: &mut Writer<'_>,
    ) {
        let values = self
            .values
            .iter()
            .filter_map(|block| writer.part(block.evaluate(&scope.folder, self.escaper())));
        let (rows, definitions): (Vec<_>, Vec<_>) = values.unzip();
        if !self.values.is_empty() {
            add_table(&rows, scope, request.name, writer);
            writer.write_text(
                &format!("{}.tex", value::STEM),
                &latex_values::file(&definitions, request.partial),
            );
        }
    }

    fn judge(&self, scope: &Scope<'_>, writer: &mut Writer<'_>) -> Vec<ClaimRow> {
        let judgements = writer.part(claim::judge(&self.claims, &scope.folder)).unwrap_or_default();
        if !judgements.is_empty() {
            writer.write_table(&judgements);
            let failing: Vec<_> =
                judgements.iter().filter(|it| !it.holds).map(ClaimRow::to_string).collect();
            let holding = judgements.len() - failing.len();
            let claims = text::counted(judgements.len() as u64, "claim");
            let verb = if holding == 1 { "holds" } else { "hold" };
            writer.made.digest.push(format!("{holding} of {claims} {verb}."));
            writer.made.failures.extend(failing);
        }
        judgements
    }

    fn typeset(&self, scope: &Scope<'_>, partial: bool, writer: &mut Writer<'_>) -> Vec<Listing> {
        let mut listings = Vec::new();
        for block in &self.tables {
            let blame =
                |error: Error| error.within(format!("table {}", block.name)).at(&block.place);
            let table = scope.folder.read(&block.excerpt.table);
            let grid =
                table.and_then(|table| block.excerpt.grid(table, &self.catalog)).map_err(blame);
            let is_yet_to_come = partial && !scope.folder.has(&block.excerpt.table);
            let Some(grid) = (!is_yet_to_come).then(|| writer.part(grid)).flatten() else {
                continue;
            };
            if grid.len() == 0 && !partial {
                writer.notice(format!("the table {} has no rows: check its `where`", block.name));
            }
            if block.excerpt.total.is_some() && !grid.has_total && grid.len() > 0 {
                writer.notice(format!(
                    "the table {} has no last row, because only counts are added up: write total = \"mean\" for rates",
                    block.name
                ));
            }
            for (file, text) in block.files(&grid, partial, self.escaper()) {
                writer.write_text(&file, &text);
            }
            let remark = block.caption.clone().unwrap_or_default();
            listings.push(Listing { heading: block.name.clone(), remark, grid });
        }
        listings
    }
}

/// Writes a table of the experiment of this `name`, and lets later blocks read it.
fn add_table<R: RowType>(rows: &[R], scope: &mut Scope<'_>, name: &str, writer: &mut Writer<'_>) {
    writer.write_table(rows);
    scope.folder.files.push(TableFile::new(name, writer.folder, R::SCHEMA.table));
}
