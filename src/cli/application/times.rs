//! Collects the times of one kernel's launches, and estimates how much a version changes them.
//!
//! A version is compared with the driver's code within each round, where both ran at one size and at nearly one
//! moment. The ratios of each size give a trimmed mean, so that a few disturbed launches do no harm, with Yuen's
//! standard error. The sizes are then weighted by their shares of the kernel's time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::wire::Launch;

/// Sizes with fewer rounds than this are taken together, and there must then be this many.
const FEWEST_ROUNDS: usize = 10;
/// One part in this many of the ratios is trimmed off at each end.
const TRIMMED: usize = 5;
/// Further rounds would narrow the interval by too little to be worth their memory.
const MOST_ROUNDS: usize = 20_000;

#[derive(Default)]
pub struct Times {
    pub launches: u64,
    pub nanoseconds: u64,
    /// The version and the time of each launch, by its size and its round.
    rounds: FxHashMap<[u64; 2], Vec<(u64, u64)>>,
}

/// A change of time, as a share of the driver's. A gain is below zero.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub change: f64,
    pub interval: [f64; 2],
}

/// The times of the driver's code and of a version, in one round.
type Pair = [f64; 2];

/// What the rounds of one size show.
struct Sample {
    /// The time that the driver's code took in them.
    weight: f64,
    /// The mean logarithm of their ratios, and the variance of that mean.
    mean: f64,
    variance: f64,
    degrees_of_freedom: f64,
}

impl Sample {
    fn of(pairs: &[Pair]) -> Self {
        let mut ratios: Vec<f64> = pairs.iter().map(|[old, new]| (new / old).ln()).collect();
        ratios.sort_by(f64::total_cmp);
        let cut = ratios.len() / TRIMMED;
        let kept = &ratios[cut..ratios.len() - cut];
        let clamped = || ratios.iter().map(|it| it.clamp(kept[0], kept[kept.len() - 1]));
        let (centre, count) = (clamped().sum::<f64>() / ratios.len() as f64, kept.len() as f64);
        Self {
            weight: pairs.iter().map(|it| it[0]).sum(),
            mean: kept.iter().sum::<f64>() / count,
            variance: clamped().map(|it| (it - centre).powi(2)).sum::<f64>()
                / (count * (count - 1.0)),
            degrees_of_freedom: count - 1.0,
        }
    }
}

impl Times {
    pub fn add(&mut self, launch: &Launch) {
        self.launches += 1;
        self.nanoseconds = self.nanoseconds.saturating_add(launch.nanoseconds);
        let key = [launch.size, launch.round];
        if launch.nanoseconds > 0
            && (self.rounds.len() < MOST_ROUNDS || self.rounds.contains_key(&key))
        {
            self.rounds.entry(key).or_default().push((launch.version, launch.nanoseconds));
        }
    }

    /// Returns the number of rounds in which a version met the driver's code, and its change if they are enough.
    /// `doubt` is the chance that the true change is outside the interval.
    pub fn estimate(&self, version: u64, doubt: f64) -> (usize, Option<Estimate>) {
        let mut by_size = BTreeMap::<u64, Vec<Pair>>::new();
        for ([size, _], round) in &self.rounds {
            if let [Some(old), Some(new)] =
                [0, version].map(|own| round.iter().find(|it| it.0 == own))
            {
                by_size.entry(*size).or_default().push([old.1 as f64, new.1 as f64]);
            }
        }
        let rounds = by_size.values().map(Vec::len).sum();
        let (mut groups, rare): (Vec<_>, Vec<_>) =
            by_size.into_values().partition(|it| it.len() >= FEWEST_ROUNDS);
        groups.push(rare.concat());
        let all: f64 = groups.iter().flatten().map(|it| it[0]).sum();
        let samples: Vec<_> =
            groups.iter().filter(|it| it.len() >= FEWEST_ROUNDS).map(|it| Sample::of(it)).collect();
        let covered: f64 = samples.iter().map(|it| it.weight).sum();
        // Many small launches must not decide for a few large ones.
        (rounds, (covered > all / 2.0).then(|| combine(&samples, covered, doubt)))
    }
}

fn combine(samples: &[Sample], total_weight: f64, doubt: f64) -> Estimate {
    let share = |it: &Sample| it.weight / total_weight;
    let spread = |it: &Sample| share(it).powi(2) * it.variance;
    let mean = samples.iter().map(|it| share(it) * it.mean.exp()).sum::<f64>().ln();
    let variance: f64 = samples.iter().map(spread).sum();
    // This is Welch's and Satterthwaite's formula. It gives no number if nothing varied, and there is then no margin.
    let degrees = variance.powi(2)
        / samples.iter().map(|it| spread(it).powi(2) / it.degrees_of_freedom).sum::<f64>();
    let margin = StudentsT::new(0.0, 1.0, degrees)
        .map_or(0.0, |it| it.inverse_cdf(1.0 - doubt / 2.0) * variance.sqrt());
    Estimate { change: mean.exp_m1(), interval: [mean - margin, mean + margin].map(f64::exp_m1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(rounds: impl IntoIterator<Item = (u64, [u64; 2])>) -> Times {
        let mut times = Times::default();
        for (round, (size, pair)) in (0..).zip(rounds) {
            for (version, nanoseconds) in (0..).zip(pair) {
                times.add(&Launch { size, round, version, nanoseconds, ..Launch::default() });
            }
        }
        times
    }

    #[test]
    fn the_interval_is_yuens() {
        let ratios = [-9.0, -4.0, -3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 5.0, 80.0];
        let rounds = ratios.map(|it: f64| (0, [1_000_000_000, (1e9 * (it / 100.0).exp()) as u64]));
        let Estimate { change, interval } = times(rounds).estimate(1, 0.05).1.unwrap();
        // The clamped squares add up to 42.5, and Student's t for 5 degrees of freedom is 2.5706.
        let margin = 2.5706 * (42.5f64 / 30.0).sqrt();
        for (found, expected) in
            [(change, -0.5), (interval[0], -0.5 - margin), (interval[1], -0.5 + margin)]
        {
            assert!((found.ln_1p() * 100.0 - expected).abs() < 1e-3, "{found}");
        }
    }

    #[test]
    fn sizes_count_by_their_time() {
        let small = vec![(1, [100, 50]); 100];
        let with_large = |rounds| {
            times([&small[..], &vec![(2, [9000, 9900]); rounds]].concat()).estimate(1, 0.05)
        };
        assert!((with_large(10).1.unwrap().change - 0.04).abs() < 1e-9);
        assert!(matches!(with_large(9), (109, None)));
    }

    #[test]
    fn rare_sizes_are_taken_together() {
        let each_once = |count| {
            times((1..=count).map(|size| (size, [size * 100, size * 97]))).estimate(1, 0.05).1
        };
        assert!((each_once(10).unwrap().change + 0.03).abs() < 1e-9 && each_once(9).is_none());
    }
}
