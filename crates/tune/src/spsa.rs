//! Simultaneous perturbation stochastic approximation.
//!
//! At each step every parameter gets a random sign. The values plus their signed steps play the
//! values minus them, and all move towards the winner. A step is drawn up a fixed number of steps
//! ahead of the results, so many pairs can be in play, and the order in which they end changes
//! nothing.

use std::collections::VecDeque;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

/// What is tuned, how, and for how long.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The options, in the order given.
    pub parameters: Vec<Parameter>,
    /// Whose formulas are followed.
    pub method: Method,
    /// The pairs of games, which make a whole number of steps.
    pub pairs: u64,
    /// The steps that may be in play at once.
    pub lag: u64,
}

/// An option that is tuned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// As the engine spells it.
    pub name: String,
    /// Whether it takes only whole numbers.
    pub is_whole: bool,
    /// Its first value.
    pub start: f64,
    /// Its least value.
    pub min: f64,
    /// Its greatest value.
    pub max: f64,
    /// What the method scales its steps by: `c_end`, weather-factory's `step`, or our first step.
    pub step: f64,
    /// `r_end`, for the methods that have one.
    pub rate: f64,
}

/// The formulas for steps and moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// Ours: a pair a step. Wide steps find the slope, and narrower ones then the top.
    Plyforge,
    /// Eight pairs a step. Both sides share one random rounding.
    OpenBench,
    /// A pair a step. Each side has its own random rounding.
    Fishtest,
    /// Eight pairs a step, and rounding to the nearest.
    WeatherFactory(Constants),
}

/// weather-factory's `spsa.json`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Constants {
    pub(crate) a: f64,
    pub(crate) c: f64,
    #[serde(rename = "A")]
    pub(crate) stability: f64,
    #[serde(default = "Constants::alpha")]
    pub(crate) alpha: f64,
    #[serde(default = "Constants::gamma")]
    pub(crate) gamma: f64,
}

/// The values so far, and the steps that are in play.
#[derive(Clone, Debug)]
pub struct Spsa {
    plan: Plan,
    random: Rng,
    /// The steps whose results have moved the values.
    steps: u64,
    values: Vec<f64>,
    /// The sums of the squared moves: what the variance of each value would be by chance alone.
    noise: Vec<f64>,
    ahead: VecDeque<Probe>,
    path: Vec<(u64, Vec<f64>)>,
}

/// One step's match.
#[derive(Clone, Debug)]
struct Probe {
    sides: [Vec<f64>; 2],
    /// How far each value moves for each game by which the first side wins.
    moves: Vec<f64>,
    /// Each pair's wins less its losses, once it is played.
    margins: Vec<Option<i8>>,
}

/// What the step sizes and the moves of all parameters are scaled by at one step.
#[derive(Clone, Copy)]
struct Gains {
    c: f64,
    a: f64,
}

/// Any less, and the two sides could be given the same whole number.
pub(crate) const LEAST_WHOLE_STEP: f64 = 0.5;
const PATH_POINTS: u64 = 200;

impl Plan {
    /// A tune of at least this many games.
    pub fn new(parameters: Vec<Parameter>, method: Method, games: u64) -> Self {
        let pairs = games.div_ceil(2).max(1).next_multiple_of(method.pairs_per_step());
        Self { parameters, method, pairs, lag: 1 }.for_concurrency(1)
    }

    /// Lets at least this many pairs be in play at once, with some to spare for a slow one. Stale
    /// values overshoot, so it is never more than an eighth of all.
    #[must_use]
    pub fn for_concurrency(mut self, pairs: u64) -> Self {
        let wanted = (2 * self.pairs.isqrt()).max((2 * pairs).min(self.pairs / 8));
        self.lag = wanted.div_ceil(self.method.pairs_per_step());
        self
    }

    /// The most pairs that can be in play at once.
    pub fn pairs_at_once(&self) -> u64 {
        self.lag * self.method.pairs_per_step()
    }

    /// How many of the first pairs must be known before the one with this index can be played.
    pub fn pairs_needed_by(&self, pair: u64) -> u64 {
        let size = self.method.pairs_per_step();
        (pair / size + 1).saturating_sub(self.lag) * size
    }

    /// The gain, in Elo at 60% draws, of which our own method finds half. It finds most of a
    /// larger one, and a smaller one is lost in noise.
    pub fn resolution(&self) -> f64 {
        // The first figure is from simulation, and the second is a plain match's 95% interval.
        (50.0 * self.parameters.len() as f64).max(430.0) / (2.0 * self.pairs as f64).sqrt()
    }

    pub(crate) fn is_sound(&self) -> bool {
        let is_in_range = |it: &Parameter| (it.min..=it.max).contains(&it.start) && it.step > 0.0;
        self.parameters.iter().all(is_in_range)
            && (1..=self.pairs.saturating_mul(2)).contains(&self.lag)
            && self.pairs.is_multiple_of(self.method.pairs_per_step())
    }

    /// How far a parameter would go if one side of it scored 60% throughout.
    pub(crate) fn reach(&self, parameter: &Parameter) -> f64 {
        let moves = (0..100).map(|percent| self.gains(self.steps() * percent / 100));
        let moves = moves.map(|gains| self.step_and_move(parameter, parameter.start, gains).1);
        moves.sum::<f64>() / 100.0 * 0.4 * self.pairs as f64
    }

    fn steps(&self) -> u64 {
        self.pairs / self.method.pairs_per_step()
    }

    /// For the step with this index, from zero.
    fn gains(&self, step: u64) -> Gains {
        let (k, n) = (step as f64 + 1.0, self.steps() as f64);
        match self.method {
            // With the rate over the root of the length, chance moves a value equally far in a tune
            // of any length: a sixteenth of its range.
            Method::Plyforge => {
                let done = (k - 1.0) / n;
                Gains { c: 1.0 - done * 2.0 / 3.0, a: 0.4 / n.sqrt() * (1.0 - 0.9 * done) }
            }
            Method::OpenBench | Method::Fishtest => {
                Gains { c: (n / k).powf(0.101), a: (1.1 * n / (0.1 * n + k)).powf(0.602) }
            }
            Method::WeatherFactory(Constants { a, c, stability, alpha, gamma }) => {
                let games = 16.0 * k;
                Gains { c: c / games.powf(gamma), a: a / (games + stability).powf(alpha) }
            }
        }
    }

    /// How far each side is from `value`, and how far that moves for a game won.
    fn step_and_move(&self, parameter: &Parameter, value: f64, gains: Gains) -> (f64, f64) {
        let &Parameter { step, rate, min, max, is_whole, .. } = parameter;
        let (c, least) = (step * gains.c, if is_whole { LEAST_WHOLE_STEP } else { 0.0 });
        match self.method {
            // If a bound cut one side short, the sides would not be centred on the value.
            Method::Plyforge => {
                let room = (value - min).min(max - value);
                (room.clamp(c / 4.0, c).max(least), step * gains.a)
            }
            Method::OpenBench => (c.max(least), rate * step * step * gains.a / c.max(least)),
            Method::Fishtest => (c, rate * step * step * gains.a / c),
            Method::WeatherFactory(_) => (c.max(least), step * gains.a / gains.c),
        }
    }
}

impl Parameter {
    /// With the step of our own method: a quarter of its range, unless that is far beyond the
    /// size of its values, as when an engine declares no real limits.
    pub fn new(name: &str, is_whole: bool, start: f64, [min, max]: [f64; 2]) -> Self {
        let step = ((max - min) / 4.0).min(start.abs().max(100.0));
        let step = if is_whole { step.max(1.0) } else { step };
        Self { name: name.to_owned(), is_whole, start, min, max, step, rate: 0.0 }
    }

    /// With another method's step and rate.
    #[must_use]
    pub fn with_step(self, step: f64, rate: f64) -> Self {
        Self { step, rate, ..self }
    }

    /// The nearest value to give the engine: a whole number, or a fraction without idle digits.
    pub fn rounded(&self, value: f64) -> f64 {
        let decimals = (3.0 - self.step.log10().floor()).clamp(0.0, 300.0) as usize;
        let rounded = match self.is_whole {
            true => value.round(),
            false if value == self.start => value,
            false => format!("{value:.decimals$}").parse().unwrap_or(value),
        };
        // Adding zero takes the sign from a negative zero.
        self.clip(rounded) + 0.0
    }

    fn clip(&self, value: f64) -> f64 {
        value.clamp(self.min, self.max)
    }
}

impl Method {
    /// Whose it is.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plyforge => "Plyforge",
            Self::OpenBench => "OpenBench",
            Self::Fishtest => "fishtest",
            Self::WeatherFactory(_) => "weather-factory",
        }
    }

    fn pairs_per_step(self) -> u64 {
        match self {
            Self::Plyforge | Self::Fishtest => 1,
            Self::OpenBench | Self::WeatherFactory(_) => 8,
        }
    }

    /// What is added to each side's value before it is rounded down.
    fn rounding(self, random: &mut Rng) -> [f64; 2] {
        match self {
            Self::Plyforge | Self::OpenBench => [random.f64(); 2],
            Self::Fishtest => [random.f64(), random.f64()],
            Self::WeatherFactory(_) => [0.5; 2],
        }
    }
}

impl Constants {
    /// What weather-factory advises for so many games.
    pub(crate) fn advised(games: u64) -> Self {
        let stability = games as f64 / 10.0;
        Self { a: 1.0, c: 1.0, stability, alpha: Self::alpha(), gamma: Self::gamma() }
    }

    fn alpha() -> f64 {
        0.601
    }

    fn gamma() -> f64 {
        0.102
    }
}

impl Spsa {
    /// Before the first game.
    pub fn new(plan: Plan, seed: u64) -> Self {
        let values: Vec<_> = plan.parameters.iter().map(|parameter| parameter.start).collect();
        let mut spsa = Self {
            random: Rng::with_seed(seed).fork(),
            steps: 0,
            noise: vec![0.0; values.len()],
            ahead: VecDeque::new(),
            path: vec![(0, values.clone())],
            values,
            plan,
        };
        spsa.draw_up_steps();
        spsa
    }

    /// Its plan.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The pairs that have moved the values.
    pub fn pairs(&self) -> u64 {
        self.steps * self.plan.method.pairs_per_step()
    }

    /// Whether all have.
    pub fn is_finished(&self) -> bool {
        self.pairs() == self.plan.pairs
    }

    /// Each parameter's value, unrounded.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The values of the two sides in the pair with this index, if it is ready and not yet played.
    pub fn sides(&self, pair: u64) -> Option<&[Vec<f64>; 2]> {
        let (step, place) = self.place(pair)?;
        self.ahead[step].margins[place].is_none().then_some(&self.ahead[step].sides)
    }

    /// Takes the first side's wins less its losses in a pair that has [sides](Self::sides).
    pub fn record(&mut self, pair: u64, margin: i8) {
        if let Some((step, place)) = self.place(pair) {
            self.ahead[step].margins[place].get_or_insert(margin);
        }
        while self.ahead.front().is_some_and(|probe| !probe.margins.contains(&None))
            && let Some(probe) = self.ahead.pop_front()
        {
            self.take_step(&probe);
            self.draw_up_steps();
        }
    }

    /// How far a parameter would stray, 19 times in 20, if it had no effect on the games.
    pub fn noise(&self, parameter: usize) -> f64 {
        1.96 * self.noise[parameter].sqrt()
    }

    /// A parameter's value after so many games, at a few hundred points up to the present.
    pub fn path(&self, parameter: usize) -> Vec<(u64, f64)> {
        let earlier = self.path.iter().filter(|(pairs, _)| *pairs < self.pairs());
        let earlier = earlier.map(|(pairs, values)| (2 * pairs, values[parameter]));
        earlier.chain([(2 * self.pairs(), self.values[parameter])]).collect()
    }

    fn place(&self, pair: u64) -> Option<(usize, usize)> {
        let (ahead, size) = (pair.checked_sub(self.pairs())?, self.plan.method.pairs_per_step());
        let place = ((ahead / size) as usize, (ahead % size) as usize);
        (ahead / size < self.ahead.len() as u64).then_some(place)
    }

    fn take_step(&mut self, probe: &Probe) {
        let margin = f64::from(probe.margins.iter().flatten().sum::<i8>());
        for (index, parameter) in self.plan.parameters.iter().enumerate() {
            let change = margin * probe.moves[index];
            self.values[index] = parameter.clip(self.values[index] + change);
            self.noise[index] += change * change;
        }
        self.steps += 1;
        if self.steps.is_multiple_of(self.plan.steps().div_ceil(PATH_POINTS)) {
            self.path.push((self.pairs(), self.values.clone()));
        }
    }

    fn draw_up_steps(&mut self) {
        let end = (self.steps + self.plan.lag).min(self.plan.steps());
        for step in self.steps + self.ahead.len() as u64..end {
            let probe = self.probe(step);
            self.ahead.push_back(probe);
        }
    }

    fn probe(&mut self, step: u64) -> Probe {
        let Self { plan, random, values, .. } = self;
        let (gains, column) = (plan.gains(step), || Vec::with_capacity(values.len()));
        let margins = vec![None; plan.method.pairs_per_step() as usize];
        let mut probe = Probe { sides: [column(), column()], moves: column(), margins };
        for (parameter, &value) in plan.parameters.iter().zip(&*values) {
            let sign = if random.bool() { 1.0 } else { -1.0 };
            let (step, gain) = plan.step_and_move(parameter, value, gains);
            let rounding = plan.method.rounding(random);
            for (side, offset) in [sign * step, -sign * step].into_iter().enumerate() {
                let exact = parameter.clip(value + offset);
                let whole = || parameter.clip((exact + rounding[side]).floor()) + 0.0;
                probe.sides[side].push(if parameter.is_whole { whole() } else { exact });
            }
            probe.moves.push(sign * gain);
        }
        probe
    }
}
