//! Times contenders with criterion and keeps their ratios for a table at the end.

use criterion::{Criterion, SamplingMode, Throughput};
use std::time::{Duration, Instant};

const ROUNDS: usize = 11;

pub struct Contender<'a> {
    pub name: &'a str,
    /// The bytes that one run reads or, if it reads nothing, writes.
    pub bytes: usize,
    pub run: Box<dyn FnMut() + 'a>,
}

pub struct Track {
    criterion: Criterion,
    rows: Vec<String>,
}

impl Track {
    pub fn new() -> Track {
        let criterion =
            Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
        Track {
            criterion: criterion.measurement_time(Duration::from_millis(500)).configure_from_args(),
            rows: Vec::new(),
        }
    }

    /// Whether `ROWS` is unset, or one of its parts between commas is in the name of `work`.
    /// Criterion's own filter would not spare the other rows' checks of their answers.
    pub fn wants(&self, work: &str) -> bool {
        std::env::var("ROWS").map_or(true, |rows| rows.split(',').any(|part| work.contains(part)))
    }

    /// The first contender is ours.
    pub fn race(&mut self, work: &str, mut contenders: Vec<Contender<'_>>) {
        if !self.wants(work) {
            return;
        }
        let mut group = self.criterion.benchmark_group(work);
        group.sampling_mode(SamplingMode::Flat);
        let mut selected = false;
        for Contender { name, bytes, run } in &mut contenders {
            group.throughput(Throughput::BytesDecimal(*bytes as u64)).bench_function(
                *name,
                |bencher| {
                    selected = true;
                    bencher.iter(&mut *run);
                },
            );
        }
        if let ([ours, peers @ ..], true) = (&mut contenders[..], selected) {
            self.rows.extend(
                peers.iter_mut().map(|peer| format!("| {work} | {} |", compare(ours, peer))),
            );
        }
    }

    pub fn print_table(&self) {
        println!("| Work | Peer | bnfkiln, MB/s | Peer, MB/s | Ratio | Middle half |\n|---|---|--:|--:|--:|--:|");
        println!("{}", self.rows.join("\n"));
    }
}

/// Criterion times one contender after the other, and a shared machine's speed drifts
/// more than that allows for. So a ratio is the median over rounds that run both.
fn compare(ours: &mut Contender<'_>, peer: &mut Contender<'_>) -> String {
    let rounds: Vec<(f64, f64)> = (0..ROUNDS).map(|_| (ours.speed(), peer.speed())).collect();
    let quartiles = |value: fn(&(f64, f64)) -> f64| {
        let mut values: Vec<f64> = rounds.iter().map(value).collect();
        values.sort_by(f64::total_cmp);
        [1, 2, 3].map(|quarter| values[ROUNDS * quarter / 4])
    };
    let [low, ratio, high] = quartiles(|round| round.0 / round.1).map(two_figures);
    format!(
        "{} | {:.0} | {:.0} | {ratio}× | {low}–{high}",
        peer.name,
        quartiles(|round| round.0)[1],
        quartiles(|round| round.1)[1]
    )
}

/// A shared machine supports no more.
fn two_figures(ratio: f64) -> String {
    let rounded: f64 = format!("{ratio:.1e}").parse().unwrap_or(ratio);
    let decimals = (1.0 - rounded.log10().floor()).max(0.0) as usize;
    format!("{rounded:.decimals$}")
}

impl Contender<'_> {
    /// Of one run, in MB/s.
    fn speed(&mut self) -> f64 {
        let start = Instant::now();
        (self.run)();
        self.bytes as f64 / 1e6 / start.elapsed().as_secs_f64()
    }
}
