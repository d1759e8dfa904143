//! Races bnfkiln against its peers, after checking that they give the same answers.
//! `docs/performance.md` has the method and the figures.
//!
//! In `benches`, `ROWS=translate,judge cargo bench` runs only the rows with one of those words in
//! their names.

mod contests;
mod generators;
mod inputs;
mod judges;
mod library;
mod matchers;
mod mini;
mod processes;
mod programs;
mod standards;
mod track;
mod translators;
mod trees;

fn main() -> std::io::Result<()> {
    if let [_, flag, name, count] = &std::env::args().collect::<Vec<_>>()[..] {
        if flag == "--peer" {
            return programs::run(name, count.parse().map_err(std::io::Error::other)?);
        }
    }
    let mut track = track::Track::new();
    processes::race_all(&mut track);
    library::race_all(&mut track);
    track.print_table();
    Ok(())
}
