use plyforge_movegen::{Color, Position, Square};
use plyforge_notation::{SvgDiagram, TextDiagram, Tint};

fn position() -> Position {
    "7k/8/8/8/8/8/1P6/K7 w - -".parse().unwrap()
}

#[test]
fn a_text_diagram_turns_with_the_viewpoint() {
    let white = TextDiagram::new(&position()).to_string();
    assert!(white.ends_with("1  ♔  ·  ·  ·  ·  ·  ·  ·\n   a  b  c  d  e  f  g  h"), "{white}");
    let black = TextDiagram::new(&position()).ascii(true).viewpoint(Color::Black).to_string();
    assert!(black.starts_with("1  .  .  .  .  .  .  .  K\n2  .  .  .  .  .  .  P  .\n"), "{black}");
    assert!(black.is_ascii() && black.ends_with("h  g  f  e  d  c  b  a"));
}

#[test]
fn an_svg_places_pieces_and_arrows_and_can_be_inlined() {
    let diagram = SvgDiagram::new(&position()).arrow(Square::B2, Square::B4, Tint::Red);
    let white = diagram.to_string();
    assert!(white.contains("translate(100 600)") && white.contains("(150 650) rotate(-90.0)"));
    let black = diagram.viewpoint(Color::Black).to_string();
    assert!(black.contains("translate(600 100)") && black.contains("(650 150) rotate(90.0)"));
    assert!(white.is_ascii() && !white.contains(" id=") && !white.contains("<style"));
}
