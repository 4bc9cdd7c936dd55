//! Tuning in the source panel, and saving.

use std::sync::Arc;

use egui::{Event, Key, Modifiers, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use idmtr::diagnostic::{Origin, Source, Span};
use idmtr::library::StageDrawing;
use idmtr::{Inputs, Registers};
use tempfile::TempDir;

use super::harness::Window;
use super::{game_with, save, write};
use crate::viewer::editing::{Change, Drafts, Excerpt, Gesture, Version};
use crate::viewer::settings::SettingsFile;

const GLOW: &str = "glow\n{\n\t{\n\t\tmap _white\n\t\tcolor 0.50, 0.2, 0.1, 1\n\t}\n}\n";

fn on_disk(game: &TempDir, path: &str) -> Vec<u8> {
    std::fs::read(game.path().join(path)).unwrap()
}

fn saved(game: &TempDir) -> String {
    String::from_utf8(on_disk(game, "materials/a.mtr")).unwrap()
}

impl Window {
    pub fn source_text(&self) -> String {
        let area = self.harness.query_by_label("Source text");
        area.and_then(|area| area.accesskit_node().value())
            .unwrap_or_default()
    }

    /// The colour of the first stage in the picture, at time 0.
    fn color(&self) -> [f32; 4] {
        let material = self.bench().subject.drawn().unwrap().compiled();
        let mut registers = Registers::default();
        material.evaluate(&Inputs::default(), &mut registers);
        registers.all(material.stages[0].color)
    }

    /// Presses on a widget and moves the pointer, which takes one frame. The button stays down.
    fn pull(&mut self, label: &str, by: Vec2) {
        self.see(label);
        let from = self.harness.get_by_label(label).rect().center();
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.step();
        self.harness.hover_at(from + by);
        self.harness.step();
    }

    fn pull_and_release(&mut self, label: &str, by: Vec2) {
        self.pull(label, by);
        let pointer = self.harness.ctx.pointer_latest_pos().unwrap();
        self.harness.drop_at(pointer);
        self.harness.run_steps(3);
    }

    /// Types at the end of the line of a number.
    fn type_after(&mut self, number: &str, text: &str) {
        self.click(&format!("Drag {number}"));
        self.press(Modifiers::NONE, Key::End);
        self.type_text(text);
    }

    fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.to_owned()));
        self.harness.run_steps(3);
    }

    fn is_unsaved(&self) -> bool {
        self.bench().title().contains("(unsaved)")
    }
}

#[test]
fn a_dragged_number_shows_in_the_same_frame_and_is_one_step_of_undo() {
    let game = game_with(GLOW);
    let mut window = Window::of(&game, "glow");
    window.pull("Drag 0.50", vec2(40.0, 0.0));
    assert_eq!(window.color()[0], 0.7);
    let further = window.harness.ctx.pointer_latest_pos().unwrap() + vec2(-160.0, 0.0);
    window.harness.hover_at(further);
    window.harness.drop_at(further);
    window.harness.run_steps(3);
    assert!(window.source_text().contains("color -0.10, 0.2"));
    assert!(window.is_unsaved() && saved(&game) == GLOW);

    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.color()[0] == 0.5 && !window.is_unsaved());
    window.click("Redo");
    assert_eq!(window.color()[0], -0.1);
    window.click("Revert");
    assert_eq!(window.source_text(), GLOW.trim_end());
    window.click("Undo");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(saved(&game), GLOW.replace("0.50", "-0.10"));
    assert!(window.color()[0] == -0.1 && !window.is_unsaved());
}

#[test]
fn typing_shows_findings_and_a_save_changes_only_the_edited_bytes() {
    let game = game_with("");
    let text = [
        b"// caf\xe9\n",
        GLOW.replace('\n', "\r\n").as_bytes(),
        b"other { }",
    ]
    .concat();
    std::fs::write(game.path().join("materials/a.mtr"), &text).unwrap();
    let mut window = Window::of(&game, "glow");
    window.type_after("0.2", "\nblnd add // é {");
    window.see("did you mean `blend`");
    assert!(window.bench().subject.is_stale() && window.source_text().starts_with("// café\nglow"));
    for _ in "nd add // é {".chars() {
        window.press(Modifiers::NONE, Key::ArrowLeft);
    }
    window.type_text("e");
    assert!(!window.shows("did you mean") && !window.bench().subject.is_stale());

    window.click("Save");
    let at = text.windows(3).position(|it| it == b", 1").unwrap() + 3;
    let expected = [&text[..at], b"\r\nblend add // \xe9 {", &text[at..]].concat();
    assert_eq!(on_disk(&game, "materials/a.mtr"), expected);
}

#[test]
fn a_tables_point_is_dragged() {
    let table = "table pulse { { 0.5, 1 } }\npulsing { { map _white\nrgb pulse[time] } }\n";
    let game = game_with(&format!("{table}{GLOW}"));
    let mut window = Window::of(&game, "pulsing");
    window.pull_and_release("Point 0 of pulse", vec2(0.0, -13.0));
    assert_eq!(window.color()[0], 0.75);
    window.click("Show table pulse");
    assert_eq!(window.source_text(), "table pulse { { 0.75, 1 } }");
}

#[test]
fn a_particle_is_tuned_with_the_quotes_that_it_needs() {
    let game = game_with(GLOW);
    write(
        &game,
        "particles/a.prt",
        "particle p {\n{\nmaterial glow\nspeed 0.2\n}\n}",
    );
    let mut window = Window::of(&game, "p.prt");
    window.pull_and_release("Drag 0.2", vec2(-60.0, 0.0));
    assert!(window.source_text().contains("speed \"-0.1\""));
    assert_eq!(
        window.bench().session.library().particle("p").stages[0]
            .speed
            .from,
        -0.1
    );
    window.click("Show material glow");
    window.pull_and_release("Drag 0.50", vec2(20.0, 0.0));
    assert!(window.selected() == "p.prt" && window.color()[0] == 0.6);
}

#[test]
fn another_programs_save_is_merged_or_else_both_versions_are_kept() {
    let game = game_with(GLOW);
    let mut window = Window::of(&game, "glow");
    window.pull_and_release("Drag 0.50", vec2(40.0, 0.0));
    save(&game, &format!("// theirs\n{GLOW}"));
    window.until(|window| window.source_text().starts_with("// theirs"));
    assert!(window.color()[0] == 0.7 && window.is_unsaved());

    let theirs = GLOW.replace("0.50", "0.9");
    save(&game, &theirs);
    window.see("Another program has saved");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(saved(&game), theirs);
    window.click("Save mine");
    assert_eq!(
        saved(&game),
        format!("// theirs\n{}", GLOW.replace("0.50", "0.70"))
    );
    assert_eq!(on_disk(&game, "materials/a.mtr-001.bak"), theirs.as_bytes());
}

#[test]
fn leaving_with_unsaved_changes_asks() {
    let (game, other) = (game_with(GLOW), game_with("b { }"));
    let mut window = Window::of(&game, "glow");
    window.pull_and_release("Drag 0.50", vec2(40.0, 0.0));
    let viewport = window
        .harness
        .input_mut()
        .viewports
        .entry(egui::ViewportId::ROOT);
    viewport
        .or_default()
        .events
        .push(egui::ViewportEvent::Close);
    window.harness.step();
    let commands = &window.harness.output().viewport_output[&egui::ViewportId::ROOT].commands;
    assert!(commands.contains(&egui::ViewportCommand::CancelClose));
    window.click("Cancel");
    window.press(Modifiers::NONE, Key::F5);
    window.until(|window| window.is_unsaved() && window.color()[0] == 0.7);

    let context = window.harness.ctx.clone();
    let open = crate::viewer::action::Action::Open(other.path().into());
    window.bench_mut().apply(&context, open);
    window.see("Save your changes?");
    assert_eq!(window.selected(), "glow");
    window.click("Save them");
    assert!(saved(&game).contains("0.70") && window.selected() == "b");
}

#[test]
fn changes_that_no_window_can_ask_about_go_beside_their_file() {
    let game = game_with(GLOW);
    let mut window = Window::of(&game, "glow");
    window.pull_and_release("Drag 0.50", vec2(40.0, 0.0));
    let report = window.bench().session.drafts.back_up();
    assert!(report[0].ends_with("a.mtr-001.bak"), "{report:?}");
    let changed = GLOW.replace("0.50", "0.70");
    assert_eq!(
        on_disk(&game, "materials/a.mtr-001.bak"),
        changed.as_bytes()
    );
    assert_eq!(saved(&game), GLOW);
}

#[test]
fn a_declaration_of_the_base_is_copied_to_where_the_engine_prefers_it() {
    let parent = tempfile::tempdir().unwrap();
    let in_base = format!(
        "kept {{ }} table t {{ {{ 1, 2 }} }}\n{}",
        GLOW.replace("0.2", "t[time]")
    );
    write(&parent, "base/materials/01_first.mtr", &in_base);
    write(&parent, "mod/materials/mod.mtr", "own { }");
    let mut window = Window::open(
        Some(&parent.path().join("mod")),
        "glow",
        SettingsFile::default(),
    );
    assert!(!window.shows("Drag 0.50"));
    window.click("Copy into my mod");
    window.pull_and_release("Drag 0.50", vec2(40.0, 0.0));
    window.click("Show table t");
    window.click("Copy into my mod");
    window.see("Point 1 of t");
    window.click("Save");

    let library = idmtr::Library::open(parent.path().join("mod")).unwrap();
    let place = library.material("glow").place.clone().unwrap();
    assert!(String::from_utf8_lossy(place.text()).contains("0.70"));
    assert!(library.material("kept").place.is_some());
    assert_eq!(
        on_disk(&parent, "base/materials/01_first.mtr"),
        in_base.as_bytes()
    );
}

#[test]
fn a_program_is_edited_and_shows_a_temporary() {
    let game = game_with("tinted { { program tint.vfp } }");
    let program = "!!ARBvp1.0 OPTION ARB_position_invariant; END\n!!ARBfp1.0\nTEMP half;\n\
                   MOV half, 0.25;\nADD result.color, half, half;\nEND";
    write(&game, "glprogs/tint.vfp", program);
    let drawn = |window: &Window| match &window.bench().subject.drawn().unwrap().material.stages[0]
        .drawing
    {
        StageDrawing::Programs(programs) => programs.fragment.fingerprint,
        _ => panic!("it draws no program"),
    };
    let mut window = Window::of(&game, "tinted");
    window.click("Show tint.vfp");
    let first = drawn(&window);
    window.pull_and_release("Drag 0.25", vec2(20.0, 0.0));
    let edited = drawn(&window);
    assert_ne!(edited, first);

    window.click("Show as a colour");
    window.click("half");
    window.until(|window| drawn(window) != edited);
    window.click("Save");
    assert_eq!(
        on_disk(&game, "glprogs/tint.vfp"),
        program.replace("0.25", "0.35").as_bytes()
    );
    window.click("Shader");
    window.until(|window| drawn(window) == edited);
}

/// A text with a word added to one of its lines, or as a line of its own.
fn with_word(text: &str, word: &str, random: &mut fastrand::Rng) -> String {
    let ends: Vec<_> = text.match_indices(';').map(|(at, _)| at + 1).collect();
    let at = ends[random.usize(..ends.len())];
    let gap = if random.bool() { " " } else { "\n" };
    format!("{}{gap}{word}{}", &text[..at], &text[at..])
}

#[test]
fn no_mix_of_edits_and_saves_loses_a_word() {
    const PATH: &str = "materials/a.mtr";

    let mut conflict_count = 0;
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let game = game_with(
            &(0..30)
                .map(|line| format!("line{line};\r\n"))
                .collect::<Vec<_>>()
                .concat(),
        );
        let origin = Origin::on_disk(PATH, game.path().join(PATH));
        let mut drafts = Drafts::default();
        let mut words = Vec::new();
        for step in 0..80 {
            let word = format!("word{step};");
            match random.u8(..10) {
                0..4 => {
                    let from = drafts.text(PATH).cloned();
                    let from = from.unwrap_or_else(|| Source::new(origin.clone(), saved(&game)));
                    let excerpt = Excerpt::new(from.at(Span::new(0, from.text().len())));
                    let edited = excerpt.edited(&with_word(excerpt.text(), &word, &mut random));
                    let to = Arc::clone(&edited.place().source);
                    drafts
                        .change(Change {
                            from,
                            to,
                            gesture: Gesture::default(),
                        })
                        .unwrap();
                    words.push(word);
                }
                4..6 => {
                    save(&game, &with_word(&saved(&game), &word, &mut random));
                    words.push(word);
                }
                6 => drafts.follow_disk().unwrap(),
                7 => _ = drafts.save().unwrap(),
                8 if drafts.conflicts().next().is_some() => {
                    let keep = if random.bool() {
                        Version::InWindow
                    } else {
                        Version::OnDisk
                    };
                    drafts.resolve(PATH, keep).unwrap();
                    conflict_count += 1;
                }
                _ => {
                    drafts.follow_disk().unwrap();
                    if drafts.can_undo() && drafts.undo().is_ok() {
                        drafts.redo().unwrap();
                    }
                }
            }
            let files = game.path().join("materials").read_dir().unwrap();
            let mut all: Vec<_> = files
                .flat_map(|file| std::fs::read(file.unwrap().path()).unwrap())
                .collect();
            all.extend(drafts.text(PATH).map_or(&[][..], |draft| draft.text()));
            let all = String::from_utf8(all).unwrap();
            let lost = words.iter().find(|word| !all.contains(*word));
            assert_eq!(lost, None, "seed {seed}, step {step}");
        }
    }
    assert!(conflict_count > 10);
}

#[test]
fn a_half_typed_table_stays_under_the_cursor() {
    let game = game_with("m { { map _white\nrgb pulse[time] } }\ntable pulse { { 0.5, 1 } }\n");
    let mut window = Window::of(&game, "m");
    window.click("Show table pulse");
    window.click("Drag 0.5");
    window.press(Modifiers::NONE, Key::Home);
    window.type_text("/");
    window.type_text("/ ");
    assert_eq!(window.source_text(), "// table pulse { { 0.5, 1 } }");
}

#[test]
fn a_colour_is_picked() {
    let game = game_with(GLOW);
    let mut window = Window::of(&game, "glow");
    window.click("Pick colour 0");
    let areas = window.harness.ctx.memory(|memory| {
        let top = memory.areas().top_layer_id(egui::Order::Foreground);
        top.and_then(|layer| memory.area_rect(layer.id))
    });
    let inside = areas.unwrap().center();
    window.harness.hover_at(inside);
    window.harness.drag_at(inside);
    window.harness.drop_at(inside);
    window.harness.run_steps(3);
    let [red, green, blue, _] = window.color();
    assert!(
        red > green && green > blue && red != 0.5,
        "{red} {green} {blue}"
    );
}

#[test]
fn a_models_black_surface_is_selected_and_repaired_with_a_click() {
    let game = game_with("good { { map _white } }\nbad\n{\ntranslucnt\n}");
    let model = "v 0 0 0\nv 9 0 0\nv 0 9 0\nusemtl good\nf 1 2 3\nusemtl bad\nf 3 2 1\n";
    write(&game, "models/a.obj", model);
    let mut window = Window::of(&game, "good");
    window.bench_mut().preview.material_on_model = false;
    window.bench_mut().show_model("models/a.obj").unwrap();
    assert_eq!(window.selected(), "bad");
    window.click("Fix");
    window.click("Save");
    assert!(saved(&game).ends_with("{\ntranslucent\n}"));
}
