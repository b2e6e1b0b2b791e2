use std::time::Duration;

use plyforge_movegen::Color::{Black, White};
use plyforge_rules::{Clock, TimeControl};

const DAY: u64 = 24 * 60 * 60;

fn clock(control: &str) -> Clock {
    Clock::new(control.parse().unwrap())
}

/// White's seconds after each of these moves, up to a flag fall.
fn readings(control: &str, moves: &[u64]) -> Vec<u64> {
    let mut clock = clock(control);
    let press = |&seconds: &u64| {
        clock.press(White, Duration::from_secs(seconds)).ok()?;
        Some(clock.remaining(White)?.as_secs())
    };
    moves.iter().map_while(press).collect()
}

#[test]
fn each_kind_of_control_keeps_time() {
    assert_eq!(readings("60", &[10, 50, 1]), [50, 0]);
    // The increment does not save a move that came too late.
    assert_eq!(readings("60+5", &[10, 1, 60]), [55, 59]);
    assert_eq!(readings("60d5", &[3, 8, 62, 5, 6]), [60, 57, 0, 0]);
    assert_eq!(readings("10/move", &[1, 10, 11]), [10, 10]);
    assert_eq!(readings("2/100", &[10; 4]), [90, 180, 170, 260]);
    assert_eq!(readings("2/100+3:1/50:20+1", &[10; 5]), [93, 136, 146, 137, 128]);
}

#[test]
fn the_usual_classical_control_adds_half_an_hour_at_move_forty() {
    let readings = readings("40/5400+30:1800+30", &[130; 41]);
    assert_eq!(readings[38..], [1500, 1400 + 1800, 3100]);
}

#[test]
fn correspondence_carries_saved_days_forward() {
    let days = readings("10 moves in 50 days", &[4 * DAY; 10]);
    assert_eq!(days[8..], [14 * DAY, 60 * DAY]);
    assert_eq!(readings("10 moves in 50 days", &[6 * DAY; 10]).len(), 8);
}

#[test]
fn an_hourglass_gives_the_time_to_the_opponent() {
    let mut clock = clock("*60");
    clock.press(White, Duration::from_secs(20)).unwrap();
    clock.press(Black, Duration::from_secs(5)).unwrap();
    let seconds = [White, Black].map(|color| clock.remaining(color).unwrap().as_secs());
    assert_eq!(seconds, [45, 75]);
}

#[test]
fn times_may_be_unequal_or_unlimited() {
    let mut clock = Clock::unequal("300".parse().unwrap(), TimeControl::UNLIMITED);
    assert_eq!(clock.press(Black, Duration::MAX), Ok(()));
    assert_eq!(clock.remaining(Black), None);
    let fall = clock.press(White, Duration::from_secs(302)).unwrap_err();
    assert_eq!(fall.overrun, Duration::from_secs(2));
}

#[test]
fn a_margin_forgives_a_small_overrun() {
    let mut clock = clock("1").with_margin(Duration::from_millis(50));
    assert_eq!(clock.time_to_flag(White), Some(Duration::from_millis(1050)));
    assert!(clock.press(White, Duration::from_millis(1050)).is_ok());
    assert!(clock.press(Black, Duration::from_millis(1051)).is_err());
}
