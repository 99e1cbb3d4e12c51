//! The `cutline` command.

fn main() -> std::process::ExitCode {
    cutline::cli::main(std::env::args_os().collect()).into()
}
