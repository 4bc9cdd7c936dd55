//! The rules of the timeline and the layout.

use super::*;
use crate::diagnostic::{Code, Origin};

/// A game with one GUI and the built-in font.
struct OneFile<'a>(&'a [u8]);

impl Context for OneFile<'_> {
    fn dialect(&self) -> Dialect {
        Dialect::Doom3
    }

    fn source(&self, path: &str) -> Result<Option<Arc<Source>>, Box<Diagnostic>> {
        Ok(Some(Source::new(Origin::named(path), self.0)))
    }

    fn missing_file(&self, path: &str) -> Diagnostic {
        Diagnostic::new(Code::MissingReference, path)
    }

    fn table(&self, _: &str) -> Option<Arc<Table>> {
        None
    }

    fn suggest_table(&self, _: &str) -> Option<&str> {
        None
    }

    fn font(&self, _: &str) -> Result<Font, FontError> {
        Font::stand_in("fonts").ok_or(FontError::Missing)
    }

    fn suggest_font(&self, _: &str) -> Option<&str> {
        None
    }

    fn stand_in_font(&self) -> Option<Font> {
        None
    }

    fn strings(&self) -> Arc<Strings> {
        let mut strings = Strings::default();
        let source = Source::new(Origin::named("a.lang"), "{ \"#str_1\" \"abc\" }");
        strings.add(&source, Dialect::Doom3);
        Arc::new(strings)
    }
}

struct Player {
    gui: Gui,
    timeline: Timeline,
}

impl Player {
    fn of_file(text: &[u8]) -> Self {
        let gui = compile(
            &OneFile(text),
            "a.gui",
            &GuiState::from_iter([("Seven", "7")]),
        );
        Self {
            timeline: Timeline::new(&gui),
            gui,
        }
    }

    /// A clear desktop with some items.
    fn new(items: &str) -> Self {
        let player =
            Self::of_file(format!("windowDef d {{ rect 0, 0, 640, 480\n{items}\n}}").as_bytes());
        assert!(player.errors().is_empty(), "{:?}", player.gui.findings);
        player
    }

    /// A white window `w` with some items.
    fn bar(items: &str) -> Self {
        Self::new(&format!("windowDef w {{ {items} backcolor 1, 1, 1, 1 }}"))
    }

    fn errors(&self) -> Vec<Code> {
        let errors = self.gui.findings.iter().filter(|it| it.is_error());
        errors.map(|it| it.code).collect()
    }

    fn quads(&mut self, milliseconds: i32) -> Vec<GuiQuad> {
        let inputs = DrawInputs {
            milliseconds,
            hidden_windows: &[],
            image_sizes: &[],
        };
        let mut quads = Vec::new();
        draw(&self.gui, &mut self.timeline, inputs, &mut quads);
        quads
    }

    fn width(&mut self, milliseconds: i32) -> f32 {
        let corners = self.quads(milliseconds)[0].corners;
        corners[1].x - corners[0].x
    }
}

#[test]
fn expressions_have_the_engines_quirks() {
    for (expression, wanted) in [
        ("10 - 3 - 2", 9.0),
        ("5 / 0", 5.0),
        ("time/2", 80.0),
        ("1 + time", 161.0),
        ("1 + \"5\" + nothing + \"GUI::seven\"", 8.0),
        ("1 + ( 0 && 1 ? 5 : 6 )", 1.0),
        ("1 + ( 0 ? 5 : 2 * 3 )", 1.0),
        ("0 ? 5 : time", 160.0),
    ] {
        let width = Player::bar(&format!("rect 0, 0, {expression}, 9")).width(170);
        assert_eq!(width, wanted, "{expression}");
    }
}

#[test]
fn time_is_lost_in_three_ways() {
    assert!(Player::bar("rect 0, 0, time, 9").quads(160).is_empty());
    let mut replaced = Player::bar("visible \"gui::seven\" rect 0, 0, 1 + time, 9");
    assert_eq!(replaced.width(160), 8.0);
    let mut frozen = Player::bar("rect 0, 0, 1 + time, 9 onAction { set rect 0; }");
    assert_eq!(frozen.width(160), 1.0);
}

#[test]
fn a_transition_first_writes_at_the_tick_after_its_script() {
    let mut player = Player::bar(
        "rect 0, 0, 1, 9 onTime 0 { transition rect \"0 0 100 9\" \"0 0 260 9\" 160; }",
    );
    assert_eq!(
        [16, 32, 176, 999].map(|time| player.width(time)),
        [1.0, 116.0, 260.0, 260.0]
    );
}

#[test]
fn an_if_does_not_see_a_set_of_its_own_tick() {
    let mut player = Player::bar(
        "rect 0, 0, 1, 9 onEvent { set \"gui::x\" 1; if ( \"gui::x\" ) { set rect \"0 0 2\"; } }",
    );
    assert_eq!([16, 32].map(|time| player.width(time)), [1.0, 2.0]);
}

/// It loops every 496 ms, and beside that follows the time.
const LOOP: &str = "rect 0, 0, 1, 9 + time % 7
    onTime 0 { transition \"Bar::rect\" \"0 0 1 9\" \"0 0 600 9\" 400 0.3 0.3; }
    onTime 490 { resetTime 0; }
    windowDef Bar { noclip 1 backcolor 1, 1, 1, 1 }";

#[test]
fn seeking_gives_what_playing_gives() {
    let counter = "rect 0, 0, 1 + \"w::n\" % 600, 9 float n \"w::n\" + 1";
    let clock = "rect 0, 0, 1, 9 onEvent { if ( time > 30000 ) { set rect \"0 0 2\"; } }";
    for items in [LOOP, counter, clock] {
        let mut player = Player::bar(items);
        let played: Vec<_> = (0..4000).map(|tick| player.quads(tick * 16)).collect();
        let mut seeker = Player::bar(items);
        for tick in [3999, 7, 2500, 2499, 0, 3001] {
            assert_eq!(seeker.quads(tick * 16), played[tick as usize], "{items}");
        }
        assert_ne!(played[7], played[3999]);
    }
}

#[test]
fn a_loop_is_still_exact_after_weeks() {
    let mut player = Player::bar(LOOP);
    let early = player.quads(1200)[1];
    assert_eq!(player.quads(1200 + 496 * 4_000_000)[1], early);
}

#[test]
fn a_child_above_and_left_of_its_parent_is_drawn_in_the_gap() {
    let mut player = Player::new(
        "windowDef p { rect 100, 100, 50, 50
        windowDef c { rect -60, -60, 20, 20 backcolor 1, 1, 1, 1 } }",
    );
    let corners = player.quads(0)[0].corners;
    assert_eq!(
        [corners[0], corners[2]],
        [Vec2::splat(100.0), Vec2::splat(60.0)]
    );
}

#[test]
fn a_plain_child_ends_its_parents_turn() {
    let child = "{ rect 0, 0, 10, 10 backcolor 1, 1, 1, 1 }";
    let items = format!(
        "windowDef p {{ rect 100, 100, 20, 20 rotate 90 windowDef a {child} windowDef b {child} }}"
    );
    let quads = Player::new(&items).quads(0);
    assert_eq!(quads[0].corners[0].round(), Vec2::new(100.0, 120.0));
    assert_eq!(quads[1].corners[0], Vec2::splat(100.0));
}

#[test]
fn text_wraps_at_a_space_and_each_line_starts_in_its_own_colour() {
    let items = "windowDef t { rect 0, 0, 70, 400 textscale 1 text \"^1xx xx\" }";
    let quads = Player::new(items).quads(0);
    let greens: Vec<_> = quads.iter().map(|quad| quad.color[1]).collect();
    assert_eq!(greens, [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(quads[0].corners[0].x, quads[2].corners[0].x);
    assert!(quads[2].corners[0].y > quads[0].corners[3].y);
    assert_eq!(Player::new("text \"#STR_1\"").quads(0).len(), 3);
}

#[test]
fn latin_1_crlf_and_capitals_change_nothing() {
    let text =
        b"#define R \\\r\n RECT 0, 0, 640, 480\r\nwindowDef d { R TEXT \"\xe9\" // \xe9\r\n}";
    let mut player = Player::of_file(text);
    assert_eq!(player.errors(), []);
    assert_eq!(player.quads(0), Player::new("text \"\\xe9\"").quads(0));
    assert_eq!(player.quads(0).len(), 1);
}

/// Released mods have all of these.
#[test]
fn odd_text_that_the_engine_reads_is_no_error() {
    let items = "windowDef w \"{\" rect 0, 0, 1 \"+\" 2, 9 backcolor 1, 1, 1, 1 text :\n/ 2\n}";
    assert_eq!(Player::new(items).width(0), 3.0);
}

#[test]
fn a_mistake_costs_its_own_item() {
    let text = b"windowDef d {\nrotate 1 +, \nrect 0, 0, 9, 9\n\
        onTime 0 { sett a b; }\nbackcolor 1, 1, 1, 1";
    let mut player = Player::of_file(text);
    assert_eq!(
        player.errors(),
        [
            Code::BadExpression,
            Code::UnknownKeyword,
            Code::MissingBrace
        ]
    );
    assert_eq!(player.width(0), 9.0);
}

#[test]
fn every_kind_of_excess_meets_a_limit() {
    let doubling: String = (0..40)
        .map(|n| format!("#define M{} M{n} M{n}\n", n + 1))
        .collect();
    let many = 20_000;
    for text in [
        "windowDef a {".repeat(many),
        format!("windowDef a {{ {} }}", "windowDef b { }".repeat(many)),
        format!("windowDef a {{ rotate {}", "(".repeat(many)),
        format!("windowDef a {{ rotate {}1 }}", "1 + ".repeat(many)),
        format!(
            "windowDef a {{ onEvent {{ {}",
            "if 1 { } else ".repeat(many)
        ),
        format!("#define F(x) x\n{}{}", "F(".repeat(many), ")".repeat(many)),
        format!("#define M0 {}\n{doubling} M40", "x".repeat(999)),
        "#include \"a.gui\"".to_owned(),
    ] {
        let errors = Player::of_file(text.as_bytes()).errors();
        assert_eq!(errors, [Code::OverLimit], "{}", &text[..16]);
    }
}
