use std::time::Duration;

use plyforge_movegen::Color;
use plyforge_rules::{Clock, Speed, TimeControl};

#[test]
fn what_is_read_is_written_back() {
    let standard = ["?", "-", "40/9000", "300", "4500+60", "*180", "40/7200:3600", "40/60:*30"];
    let extended = ["40/5400+30:1800+30", "10+0.1", "300d5", "2/move", "10/4320000"];
    for text in standard.into_iter().chain(extended) {
        assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), text);
    }
}

#[test]
fn other_spellings_are_understood() {
    for (text, written) in [
        ("600+0", "600"),
        (" 3m + 2s ", "180+2"),
        ("15 min. + 10 s. per move", "900+10"),
        ("10 moves in 50 days", "10/4320000"),
        ("500ms per move", "0.5/move"),
    ] {
        assert_eq!(TimeControl::from_tag(text).to_string(), written);
    }
}

/// The first rows are as cutechess-cli's manual defines them: `moves/minutes:seconds+increment`.
#[test]
fn a_flag_takes_the_spellings_of_match_runners_and_of_tags() {
    for (flag, tag) in [
        ("2:30+1", "150+1"),
        ("40/2:30", "40/150"),
        ("40/0:7.5s+0.1", "40/7.5+0.1"),
        ("1:120", "180"),
        ("inf/8s", "8"),
        ("0/60", "60"),
        ("inf", "-"),
        ("0+0", "-"),
        ("0+1", "0+1"),
        ("40/7200:3600", "40/7200:3600"),
        ("40/7200:20/3600:900+30", "40/7200:20/3600:900+30"),
        ("40/60s:30", "40/60:30"),
        ("40/60:30m", "40/60:1800"),
        ("40/90:00+30:30:00+30", "40/5400+30:1800+30"),
        ("0.1/move", "0.1/move"),
    ] {
        assert_eq!(TimeControl::from_flag(flag).unwrap().to_string(), tag, "{flag}");
    }
    for flag in ["", "ten", "10+", "-1", "1e99", "nan", "1/2/3", "hg10", "0/move", "999999:00"] {
        assert!(TimeControl::from_flag(flag).is_err(), "{flag}");
    }
    assert_eq!(TimeControl::from_tag("40/2:30").to_string(), "40/2:30");
}

#[test]
fn an_unreadable_tag_is_unknown_and_sets_no_limit() {
    let huge = "9".repeat(50);
    for text in ["", "fast", "40/", "+5", "1.2.3", "300:60", "0/60", "-5", "５", &huge] {
        assert!(text.parse::<TimeControl>().is_err(), "{text}");
        assert_eq!(TimeControl::from_tag(text), TimeControl::UNKNOWN);
    }
    assert_eq!(Clock::new(TimeControl::UNKNOWN).press(Color::White, Duration::MAX), Ok(()));
}

#[test]
fn the_class_goes_by_the_time_for_sixty_moves() {
    for (text, speed) in [
        ("60", Speed::Bullet),
        ("119+1", Speed::Bullet),
        ("120+1", Speed::Blitz),
        ("300+5", Speed::Blitz),
        ("601", Speed::Rapid),
        ("300d6", Speed::Rapid),
        ("3599", Speed::Rapid),
        ("1800+30", Speed::Classical),
        ("40/5400+30:1800+30", Speed::Classical),
        ("10 moves in 50 days", Speed::Correspondence),
    ] {
        assert_eq!(TimeControl::from_tag(text).speed(), Some(speed), "{text}");
    }
    assert_eq!(TimeControl::UNLIMITED.speed(), None);
}

#[test]
fn any_text_is_refused_or_survives_a_round_trip() {
    let parts = [
        "0",
        "1",
        "40",
        "18446744073709551615",
        ".",
        "/",
        "+",
        ":",
        "*",
        "d",
        "days",
        "/move",
        " ",
        "é",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(1..8)).map(|_| parts[rng.usize(..parts.len())]).collect();
        let control = TimeControl::from_tag(&text);
        assert_eq!(control.to_string().parse().as_ref(), Ok(&control), "{text}");
        assert_eq!(control.speed().is_some(), control != TimeControl::UNKNOWN, "{text}");
        assert_eq!(Clock::new(control).press(Color::White, Duration::ZERO), Ok(()));
    }
}
