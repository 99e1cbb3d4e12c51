//! `cutline._native`: the library's entry points for the Python package.
//!
//! Options and summaries cross as JSON, and columns through the Arrow C stream interface.

mod arrow;
mod columns;
mod file;
mod run;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::collections::HashMap;
    use std::ffi::OsString;
    use std::path::PathBuf;

    use cutline::{Compare, Options, Split, spark};
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::columns::NativeColumn;
    use crate::columns::{Columns, to_frame, to_natives};
    use crate::file::PythonFile;
    use crate::run::{from_json, interruptible, raise, to_json, usage_error};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `cutline` command, and returns its exit code.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| cutline::cli::main(arguments))
    }

    /// The input is the `paths`, or else the `readers`, each with its name. Any `writer` takes the table.
    #[pyfunction]
    fn split(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        readers: Vec<(String, Py<PyAny>)>,
        writer: Option<Py<PyAny>>,
        outputs: HashMap<String, PathBuf>,
        options: &str,
    ) -> PyResult<String> {
        let options = from_json(options)?;
        let mut job = if readers.is_empty() { Split::new(paths) } else { from_readers(py, readers)? };
        for (name, value) in outputs {
            job = match name.as_str() {
                "output" => job.output(value),
                "output_format" => job.output_format(value.to_string_lossy().parse().map_err(raise)?),
                "rosters" => job.rosters(value),
                "lists" => job.lists(value),
                "letters" => job.letters(value),
                "frequencies" => job.frequencies(value),
                "report" => job.report(value),
                "rejects" => job.rejects(value),
                "summary" => job.summary(value),
                _ => return Err(usage_error(format!("unknown output `{name}`"))),
            };
        }
        let mut writer = writer.map(PythonFile::new);
        let summary = interruptible(py, options, |options| match &mut writer {
            Some(writer) => job.options(options).run_to(writer),
            None => job.options(options).run(),
        });
        to_json(&summary.map_err(|error| writer.and_then(|writer| writer.raised).unwrap_or(error))?)
    }

    fn from_readers(py: Python<'_>, readers: Vec<(String, Py<PyAny>)>) -> PyResult<Split> {
        let mut files = Vec::from_iter(readers.into_iter().map(|(name, object)| (name, PythonFile::new(object))));
        let job = py.detach(|| Split::from_readers(files.iter_mut().map(|(name, file)| (name.as_str(), file))));
        job.map_err(|error| files.into_iter().find_map(|(_, file)| file.raised).unwrap_or_else(|| raise(error)))
    }

    #[pyfunction]
    fn compare(py: Python<'_>, old: PathBuf, new: PathBuf, output: Option<PathBuf>, options: &str) -> PyResult<String> {
        let job = output.into_iter().fold(Compare::new(old, new), Compare::output);
        to_json(&interruptible(py, from_json(options)?, |options| job.options(options).run())?)
    }

    /// Returns the added columns and the summary.
    #[pyfunction]
    fn assign(
        py: Python<'_>,
        columns: Columns<'_>,
        rows: usize,
        options: &str,
        report: Option<PathBuf>,
    ) -> PyResult<(Vec<NativeColumn>, String)> {
        let frame = to_frame(columns, rows)?;
        let (added, summary) = interruptible(py, from_json(options)?, |options| {
            cutline::frame::assign(&frame, &options, report.as_deref())
        })?;
        Ok((to_natives(added), to_json(&summary)?))
    }

    #[pyfunction]
    fn options_in_rule_file(path: PathBuf) -> PyResult<String> {
        to_json(&cutline::options_in_rule_file(&path).map_err(raise)?)
    }

    /// The options for Spark, with those of their rule file.
    #[pyfunction]
    fn resolve(options: &str) -> PyResult<String> {
        to_json(&spark::resolve(&from_json(options)?).map_err(raise)?)
    }

    /// The key that the options mean among columns of these names, and the positions of the columns that it uses.
    #[pyfunction]
    fn choose_key(columns: Columns<'_>, options: &str) -> PyResult<(String, Vec<usize>)> {
        let (key, used) = spark::choose_key(&to_frame(columns, 0)?, &from_json(options)?).map_err(raise)?;
        Ok((to_json(&key)?, used))
    }

    #[pyfunction]
    fn read_keys(
        py: Python<'_>,
        columns: Columns<'_>,
        rows: usize,
        options: &str,
        key: &str,
        marks: &str,
    ) -> PyResult<Vec<NativeColumn>> {
        let (frame, options, key) = (to_frame(columns, rows)?, from_json::<Options>(options)?, from_json(key)?);
        let marks = from_json(marks)?;
        let keys = py.detach(|| spark::read_keys(&frame, &options, &key, marks)).map_err(raise)?;
        Ok(to_natives(keys))
    }

    #[pyfunction]
    fn settle_marks(columns: Columns<'_>, options: &str, key: &str, examples: &str) -> PyResult<(String, String)> {
        let (schema, options, key) = (to_frame(columns, 0)?, from_json(options)?, from_json(key)?);
        let (key, marks) = spark::settle_marks(&schema, &options, &key, &from_json(examples)?).map_err(raise)?;
        Ok((to_json(&key)?, to_json(&marks)?))
    }

    #[pyfunction]
    fn raise_repeated(id: &str, is_unreliable: bool) -> PyResult<()> {
        Err(raise(spark::repeated(id, is_unreliable)))
    }

    #[pyfunction]
    fn decide(
        py: Python<'_>,
        counts: Columns<'_>,
        rows: usize,
        options: &str,
        key: &str,
        findings: &str,
    ) -> PyResult<(Vec<NativeColumn>, String)> {
        let (counts, key, findings) = (to_frame(counts, rows)?, from_json(key)?, from_json(findings)?);
        let (placed, summary) =
            interruptible(py, from_json(options)?, |options| spark::decide(&counts, &options, &key, findings))?;
        Ok((to_natives(placed), to_json(&summary)?))
    }
}
