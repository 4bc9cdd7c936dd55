//! One typo draws one message, at the typo, with the edit that repairs it.

use idmtr::check::Checker;
use idmtr::{Diagnostic, Dialect};

use crate::support::*;

const SOUND: &str = "demo/wall
{
\tqer_editorimage textures/gallery/panel_d
\tpolygonOffset 0.5
\tbumpmap addnormals(textures/gallery/panel_local, heightmap(textures/gallery/panel_h, 4))
\t{
\t\tblend diffusemap
\t\tmap textures/gallery/panel_d
\t\trgb 0.5
\t}
\tspecularmap textures/gallery/panel_s
\t{
\t\tblend gl_one, gl_one
\t\tscroll time * 0.1, (parm4 + 1)
\t\talpha sinTable[time]
\t\tmap makeAlpha(textures/gallery/spark)
\t}
\t{
\t\tvertexProgram heatHaze.vfp
\t\tfragmentProgram heatHaze.vfp
\t\tvertexParm 0 time, 0
\t\tvertexParm 1 0.5
\t\tfragmentMap 0 _currentRender
\t\tfragmentMap 1 _flat
\t}
\tlightFalloffImage makeIntensity(textures/gallery/falloff)
}

demo/after
{
\tdiffusemap _white
}
";

fn findings(text: &str) -> Vec<Diagnostic> {
    Checker::default().check_file(&game(Dialect::Doom3, text), "materials/a.mtr")
}

fn repaired(text: &str, finding: &Diagnostic) -> Option<String> {
    let place = finding.place.as_ref()?;
    let mut text = text.to_owned();
    text.replace_range(place.span.range(), finding.replacement.as_ref()?);
    Some(text)
}

/// Every way to put one typo of each kind into a line.
fn typos_of(line: &str) -> Vec<String> {
    let mut typos = Vec::new();
    for (at, mark) in line.match_indices([',', '(', ')', ']', '{', '}']) {
        typos.push(format!("{} {}", &line[..at], &line[at + mark.len()..]));
    }
    let Some((keyword, arguments)) = line.split_once(' ') else {
        if line.contains('}') {
            typos.push(format!("{line} }}"));
        }
        return typos;
    };
    // The engine ignores the rest of this keyword's line, so a semicolon there does no harm.
    if keyword.trim() != "qer_editorimage" {
        typos.push(format!("{line};"));
    }
    typos.push(format!("{keyword} = {arguments}"));
    typos.push(format!("{keyword}x {arguments}"));
    for (right, wrong) in [
        ("0.1", "0,1"),
        ("rgb 0.5", "rgb 0,5"),
        ("heightmap", "hightmap"),
        ("gl_one,", "gl_on,"),
        ("* 0.1", "*"),
    ] {
        if line.contains(right) {
            typos.push(line.replace(right, wrong));
        }
    }
    // This keyword's argument may be left out.
    if keyword.trim() != "polygonOffset" {
        typos.push(keyword.to_owned());
    }
    typos
}

#[test]
fn each_typo_draws_one_finding_on_its_line_and_its_edit_repairs_it() {
    assert_none(findings(SOUND).iter().map(ToString::to_string));
    let lines: Vec<_> = SOUND.lines().collect();
    let first_material = lines.iter().take_while(|line| !line.is_empty());
    let mut failures = Vec::new();
    let mut cases = 0;
    let mut edits = 0;
    for (index, line) in first_material.enumerate() {
        if !line.starts_with('\t') {
            continue;
        }
        // A missing brace is marked after the token before it, or before the next.
        let slack = if line.contains(['{', '}']) { 1 } else { 0 };
        for typo in typos_of(line) {
            cases += 1;
            let mut mistyped = lines.clone();
            mistyped[index] = &typo;
            let text = mistyped.join("\n");
            let found = findings(&text);
            let [only] = &found[..] else {
                failures.push(format!("{typo:?} draws {found:?}"));
                continue;
            };
            let marked_line = only.place.as_ref().unwrap().position().line;
            if marked_line.abs_diff(index + 1) > slack {
                failures.push(format!("{typo:?} is marked elsewhere: {only}"));
            }
            if let Some(text) = repaired(&text, only) {
                edits += 1;
                if !findings(&text).is_empty() {
                    failures.push(format!("{typo:?} is not repaired: {only}"));
                }
            }
        }
    }
    assert_none(failures);
    assert!(cases > 90 && edits > 65, "{edits} edits for {cases} typos");
}

#[test]
fn a_message_says_what_was_expected_and_what_was_found() {
    let report = findings("m {\n bumpmap heightmap( textures/wall_h 4 )\n}")[0].render(false);
    assert!(
        report.contains("expected `,` before the scale of `heightmap`, found `4`"),
        "{report}"
    );
    assert!(
        report.contains("^ add `,`") && report.contains("default material"),
        "{report}"
    );
    let report = findings("m {\n diffusemap _white\n specularmap\n}")[0].render(false);
    assert!(
        report.contains("expected an image after `specularmap`"),
        "{report}"
    );
}

#[test]
fn quake_3s_words_are_translated() {
    for (wrong, right) in [
        (
            "{ map _white\nblendFunc GL_ONE GL_ONE }",
            "{ map _white\nblend gl_one, gl_one }",
        ),
        (
            "{ map _white\ntcMod scroll 0.5 -1 }",
            "{ map _white\nscroll time * 0.5, time * -1 }",
        ),
        ("surfaceparm nonsolid", "nonsolid"),
        ("cull none", "twoSided"),
    ] {
        let text = format!("m {{\n{wrong}\n}}");
        let [only] = &findings(&text)[..] else {
            panic!("{wrong}")
        };
        assert!(only.message.contains("Quake 3"));
        assert_eq!(repaired(&text, only).unwrap(), format!("m {{\n{right}\n}}"));
    }
}

#[test]
fn colours_that_one_line_replaces_are_one_mistake() {
    assert_eq!(
        findings("m { { map _white\nred 1\ngreen 0\nblue 0\ncolored } }").len(),
        1
    );
}

#[test]
fn habits_get_their_fix() {
    for wrong in [
        "demo/m\n\tdiffusemap _white\n\t{\n\t\tmap _white\n\t}\n}\ndemo/n { }",
        "m {\nnormalmap _flat\n}",
        "m {\ndiffuse _white\n}",
        "m {\n# wall\n}",
        "m { { map _white\nalphaFunc GE128\n} }",
        "m { { map _white\nrgb time/2\n} }",
        "m { diffusemap base/textures/gallery/fan.tga }",
        "m { { program glprogs/gallery_hologram.vfp } }",
    ] {
        let [only] = &findings(wrong)[..] else {
            panic!("{wrong}: {:?}", findings(wrong))
        };
        let Some(text) = repaired(wrong, only) else {
            panic!("no edit is offered: {}", only.render(false))
        };
        let left = findings(&text);
        assert!(
            left.iter().all(|finding| !finding.is_error()),
            "{wrong}: {left:?}"
        );
    }
    assert!(findings("demo/my wall { }")[0].message.contains("space"));
}
