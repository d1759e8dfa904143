//! The start and the end of a program.

use super::failure::Failure;
use super::input::Input;
use super::output::Output;

/// Runs `job` on standard input and output, and exits.
///
/// The program takes no options but `--help`, which prints `about`, and `--version`. Its exit
/// status is 2 after a [`Failure`], 1 if a line was [rejected](Output::reject), and otherwise 0.
/// What was answered before a failure is still written.
pub fn judge(
    name: &'static str,
    version: &str,
    about: &str,
    job: impl FnOnce(&mut Input, &mut Output) -> Result<(), Failure>,
) -> ! {
    run_program(name, |output| {
        let usage = format!("Usage: {} < INPUT", name);
        match std::env::args_os().nth(1) {
            None => job(&mut Input::stdin(), output),
            Some(flag) if flag == "--help" || flag == "-h" => {
                output.write(format!("{}\n\n{}\n", about, usage))
            }
            Some(flag) if flag == "--version" || flag == "-V" => {
                output.write(format!("{} {}\n", name, version))
            }
            Some(other) => Err(Failure::new(format!("unexpected argument {:?}\n{}", other, usage))),
        }
    })
}

/// As `judge`, for a program that has options and inputs of its own.
pub fn run_program(name: &'static str, job: impl FnOnce(&mut Output) -> Result<(), Failure>) -> ! {
    let mut output = Output::new(name);
    let of_job = job(&mut output).err();
    // Output that could not be written once is not reported again.
    let is_new = |failure: &Failure| of_job.iter().all(|known| known.message != failure.message);
    for failure in of_job.iter().chain(&output.flush().err().filter(is_new)) {
        // There is nothing left to end if standard error is closed too.
        let _ = output.report(failure);
    }
    std::process::exit(output.status)
}
