//! Times contenders with criterion and keeps their ratios for a table at the end.

use criterion::{Criterion, SamplingMode, Throughput};
use std::time::{Duration, Instant};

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
            criterion: criterion.measurement_time(Duration::from_secs(1)).configure_from_args(),
            rows: Vec::new(),
        }
    }

    /// The first contender is ours.
    pub fn race(&mut self, work: &str, contenders: Vec<Contender<'_>>) {
        let mut group = self.criterion.benchmark_group(work);
        group.sampling_mode(SamplingMode::Flat);
        let mut speeds = Vec::new();
        for Contender { name, bytes, mut run } in contenders {
            let mut times = Vec::new();
            group.throughput(Throughput::BytesDecimal(bytes as u64)).bench_function(
                name,
                |bencher| {
                    bencher.iter(|| {
                        let start = Instant::now();
                        run();
                        times.push(start.elapsed());
                    });
                },
            );
            times.sort();
            speeds.extend(
                times
                    .get(times.len() / 2)
                    .map(|median| (name, bytes as f64 / 1e6 / median.as_secs_f64())),
            );
        }
        if let [("bnfkiln", ours), ref peers @ ..] = speeds[..] {
            let row = |(peer, theirs): &(&str, f64)| {
                format!("| {work} | {peer} | {ours:.0} | {theirs:.1} | {:.2}× |", ours / theirs)
            };
            self.rows.extend(peers.iter().map(row));
        }
    }

    pub fn print_table(&self) {
        println!("| Work | Peer | bnfkiln, MB/s | Peer, MB/s | Ratio |\n|---|---|--:|--:|--:|");
        println!("{}", self.rows.join("\n"));
    }
}
