//! Networks, against a plain reading of the documented shape and file.

use plyforge_eval::tuning::Threats;
use plyforge_eval::{Network, NetworkError, Neural};
use plyforge_movegen::{Color, PieceKind, Position};

use crate::{afresh, along_random_games};

const NEURONS: usize = 128;

/// The numbers of a file, in its order.
pub(crate) struct Integers {
    version: u32,
    inputs: usize,
    hidden: Vec<i16>,
    outputs: Vec<i8>,
    output_biases: [i16; 8],
}

impl Integers {
    pub(crate) fn random(version: u32) -> Self {
        let mut rng = fastrand::Rng::with_seed(11);
        let inputs = if version == 1 { 768 } else { 2088 };
        Self {
            version,
            inputs,
            hidden: (0..(inputs + 1) * NEURONS).map(|_| rng.i16(-60..=70)).collect(),
            outputs: (0..16 * NEURONS).map(|_| rng.i8(..)).collect(),
            output_biases: [(); 8].map(|()| rng.i16(-300..300)),
        }
    }

    pub(crate) fn network(&self) -> Network {
        Network::from_bytes(&self.file()).unwrap()
    }

    fn file(&self) -> Vec<u8> {
        let mut bytes = b"PLYFNNUE".to_vec();
        bytes.extend(
            [self.version, self.inputs as u32, 128, 8].map(u32::to_le_bytes).as_flattened(),
        );
        bytes.extend(self.hidden.iter().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(self.outputs.iter().map(|weight| weight.cast_unsigned()));
        bytes.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The score in floating point, a neuron at a time.
    fn centipawns(&self, position: &Position) -> f64 {
        let (board, mover) = (position.board(), position.side_to_move());
        let bucket = (board.occupied().len() - 1) / 4;
        let mut output = f64::from(self.output_biases[bucket]) / 255.0;
        for (half, side) in [mover, !mover].into_iter().enumerate() {
            let board = if side == Color::White { *board } else { board.swap_sides() };
            let threats = (self.version == 2 && half == 0).then(|| Threats::of(&board));
            let threats = threats.iter().flat_map(Threats::rows).map(|&row| usize::from(row));
            let board =
                if position.king(side).index() % 8 < 4 { board } else { board.flip_files() };
            let rows = board.iter().map(|(square, piece)| {
                128 * piece.kind.index() + 64 * piece.color.index() + square.index()
            });
            let rows: Vec<_> = rows.chain(threats).chain([self.inputs]).collect();
            for neuron in 0..NEURONS {
                let sum: i16 = rows.iter().map(|row| self.hidden[row * NEURONS + neuron]).sum();
                let weight = f64::from(self.outputs[(2 * bucket + half) * NEURONS + neuron]) / 64.0;
                output += weight * (f64::from(sum) / 255.0).clamp(0.0, 1.0).powi(2);
            }
        }
        400.0 * output
    }
}

#[test]
fn a_file_of_each_version_scores_as_documented_and_is_written_back_unchanged() {
    check_scores(&Integers::random(1));
    check_scores(&Integers::random(2));
}

fn check_scores(integers: &Integers) {
    let mut visits = 0;
    along_random_games(Neural::new(integers.network()), |position, score| {
        // A side with no pawns may be hunted, which is not the network's doing.
        let has_pawns = |side| position.board().pieces(side, PieceKind::Pawn).any();
        visits += 1;
        if visits % 16 == 0 && Color::ALL.into_iter().all(has_pawns) {
            assert!((integers.centipawns(position) - f64::from(score)).abs() <= 1.0, "{position}");
        }
    });
    assert_eq!(integers.network().to_bytes(), integers.file());
}

#[test]
fn a_bad_file_is_refused_with_its_fault() {
    let file = Integers::random(1).file();
    let refusal = |bytes: &[u8]| Network::from_bytes(bytes).unwrap_err();
    let with = |place: usize, byte| [&file[..place], &[byte], &file[place + 1..]].concat();
    for length in [0, 5, 23, 24, 1000, file.len() - 1] {
        assert_eq!(refusal(&file[..length]), NetworkError::Truncated(length));
    }
    assert_eq!(refusal(b"\x20\x2f\xf3\x7a another engine's"), NetworkError::Foreign);
    assert_eq!(refusal(&with(8, 3)), NetworkError::Version(3));
    assert_eq!(refusal(&with(8, 2)), NetworkError::Shape([768, 128, 8], [2088, 128, 8]));
    assert_eq!(refusal(&with(16, 64)), NetworkError::Shape([768, 64, 8], [768, 128, 8]));
    assert_eq!(refusal(&with(5000, !file[5000])), NetworkError::Damaged);
    assert_eq!(refusal(&[&file[..], b"\n"].concat()), NetworkError::Damaged);
}

#[test]
fn the_largest_weights_overflow_nothing() {
    let queens = "QQQQQQrk/QQQQQQpp/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/PQQQQQQQ/KQQQQQQQ w - -";
    let queens = queens.parse().unwrap();
    let mut integers = Integers::random(2);
    integers.hidden.fill(0);
    integers.hidden[integers.inputs * NEURONS..].fill(255);
    integers.outputs.fill(i8::MIN);
    integers.output_biases.fill(0);
    // All 256 neurons are at 1, and each weighs -2.
    assert_eq!(afresh(&mut Neural::new(integers.network()), &queens), 256 * -2 * 400);
    integers.hidden.fill(i16::MAX);
    assert!(afresh(&mut Neural::new(integers.network()), &queens) <= 0);
}

#[test]
fn the_built_in_network_knows_the_order_of_the_pieces() {
    let mut evaluator = Neural::new(Network::built_in());
    let odds = ["rnbqkbnr/pppppppp", "rnbqkbnr/ppppp1pp", "r1bqkbnr/pppppppp", "rnb1kbnr/pppppppp"];
    let scores = odds.map(|black| {
        let fen = format!("{black}/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
        afresh(&mut evaluator, &fen.parse().unwrap())
    });
    assert!(scores[0].abs() < 100 && scores.is_sorted(), "{scores:?}");
}
