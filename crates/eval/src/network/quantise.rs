//! Between a trainer's floating point and the integers of a [`Network`].

use std::sync::Arc;

use super::shape::{BUCKETS, HIDDEN, INPUTS};
use super::{Network, Row, Weights};

/// What stands for 1 in the hidden layer, and in the output's biases.
pub(crate) const HIDDEN_ONE: i16 = 255;
/// What stands for 1 in the output's weights.
pub(crate) const OUTPUT_ONE: i16 = 64;
/// An output weight further from zero than this is cut down to it.
pub const MOST_OUTPUT_WEIGHT: f32 = i8::MAX as f32 / OUTPUT_ONE as f32;

/// A network's weights in floating point.
#[derive(Clone, Copy, Debug)]
pub struct Layers<'a> {
    /// From each input to the hidden layer.
    pub inputs: &'a [[f32; HIDDEN]; INPUTS],
    /// Of the hidden layer.
    pub biases: &'a [f32; HIDDEN],
    /// By bucket, from the mover's half of the hidden layer and from the opponent's.
    pub outputs: &'a [[[f32; HIDDEN]; 2]; BUCKETS],
    /// By bucket.
    pub output_biases: &'a [f32; BUCKETS],
}

impl Layers<'_> {
    /// The nearest network in integers.
    pub fn quantise(self) -> Network {
        let round = |weight: f32, one: i16| (weight * f32::from(one)).round() as i16;
        let hidden = |row: &[f32; HIDDEN]| Row(row.map(|weight| round(weight, HIDDEN_ONE)));
        let output = |row: [f32; HIDDEN]| {
            let cut = row.map(|weight| weight.clamp(-MOST_OUTPUT_WEIGHT, MOST_OUTPUT_WEIGHT));
            Row(cut.map(|weight| round(weight, OUTPUT_ONE)))
        };
        Network(Arc::new(Weights {
            sees_threats: true,
            inputs: Box::new(self.inputs.each_ref().map(hidden)),
            biases: hidden(self.biases),
            outputs: self.outputs.map(|halves| halves.map(output)),
            output_biases: self.output_biases.map(|bias| round(bias, HIDDEN_ONE)),
        }))
    }
}

/// A network's weights in the order of [`Layers`], with the output's biases at the start of the last row.
pub fn dequantise(network: &Network) -> Vec<[f32; HIDDEN]> {
    let Weights { inputs, biases, outputs, output_biases, .. } = &*network.0;
    let mut last = Row([0; HIDDEN]);
    last.0[..BUCKETS].copy_from_slice(output_biases);
    let scaled = |one: i16| move |row: &Row| row.0.map(|weight| f32::from(weight) / f32::from(one));
    let hidden = inputs.iter().chain([biases]).map(scaled(HIDDEN_ONE));
    let outputs = outputs.as_flattened().iter().map(scaled(OUTPUT_ONE));
    hidden.chain(outputs).chain([scaled(HIDDEN_ONE)(&last)]).collect()
}
