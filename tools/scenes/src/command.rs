//! The command line: a subcommand for each benchmark.

use camshaft::Result;
use clap::{ArgMatches, Args, Command};

type Run = dyn FnOnce(&ArgMatches) -> Result;

/// A subcommand and what it does.
pub struct Benchmark {
    command: Command,
    run: Box<Run>,
}

impl Benchmark {
    /// `run` gets the options that the user gave.
    pub fn new<Options: Args>(
        name: &'static str,
        about: &'static str,
        run: impl FnOnce(&Options) -> Result + 'static,
    ) -> Self {
        Self::with_flags(name, about, Options::augment_args, |matches| {
            run(&Options::from_arg_matches(matches)?)
        })
    }

    pub(crate) fn with_flags(
        name: &'static str,
        about: &'static str,
        add_flags: fn(Command) -> Command,
        run: impl FnOnce(&ArgMatches) -> Result + 'static,
    ) -> Self {
        Self {
            command: add_flags(Command::new(name)).about(about),
            run: Box::new(run),
        }
    }
}

/// Runs the benchmark that the command line names.
pub fn run_chosen(benchmarks: Vec<Benchmark>) -> Result {
    let (mut command, mut runs) = (Command::new("camshaft-bench"), Vec::new());
    for benchmark in benchmarks {
        runs.push((benchmark.command.get_name().to_owned(), benchmark.run));
        command = command.subcommand(benchmark.command);
    }
    let matches = command
        .about("Camshaft's benchmarks. Build them with --release.")
        .arg_required_else_help(true)
        .get_matches();
    for (name, run) in runs {
        if let Some(options) = matches.subcommand_matches(&name) {
            run(options)?;
        }
    }
    Ok(())
}
