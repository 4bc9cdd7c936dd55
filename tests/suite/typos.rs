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
    let mut text = text.to_owned();
    text.replace_range(
        finding.place.as_ref()?.span.range(),
        finding.replacement.as_ref()?,
    );
    Some(text)
}

/// Every way to put one typo of each kind into a line.
fn typos_of(line: &str) -> Vec<String> {
    let mut typos = Vec::new();
    for (at, mark) in line.match_indices([',', '(', ')', ']', '{', '}']) {
        typos.push(format!("{} {}", &line[..at], &line[at + mark.len()..]));
    }
    let Some((keyword, arguments)) = line.split_once(' ') else {
        typos.extend(line.contains('}').then(|| format!("{line} }}")));
        return typos;
    };
    // The engine ignores the rest of this keyword's line, so a semicolon there does no harm.
    typos.extend((!keyword.ends_with("qer_editorimage")).then(|| format!("{line};")));
    typos.extend([
        format!("{keyword} = {arguments}"),
        format!("{keyword}x {arguments}"),
    ]);
    for (right, wrong) in [
        ("0.1", "0,1"),
        ("rgb 0.5", "rgb 0,5"),
        ("heightmap", "hightmap"),
        ("gl_one,", "gl_on,"),
        ("* 0.1", "*"),
    ] {
        typos.extend(line.contains(right).then(|| line.replace(right, wrong)));
    }
    typos.extend((!keyword.ends_with("polygonOffset")).then(|| keyword.to_owned()));
    typos
}

#[test]
fn each_typo_draws_one_finding_on_its_line_and_its_edit_repairs_it() {
    assert_none(findings(SOUND).iter().map(ToString::to_string));
    let lines: Vec<_> = SOUND.lines().collect();
    let mut failures = Vec::new();
    let (mut cases, mut edits) = (0, 0);
    for (index, line) in lines
        .iter()
        .enumerate()
        .filter(|(index, line)| line.starts_with('\t') && *index < 27)
    {
        for typo in typos_of(line) {
            let text = [&lines[..index], &[&typo], &lines[index + 1..]]
                .concat()
                .join("\n");
            let found = findings(&text);
            let slack = usize::from(line.contains(['{', '}']));
            let is_near = |finding: &Diagnostic| {
                finding
                    .place
                    .as_ref()
                    .unwrap()
                    .position()
                    .line
                    .abs_diff(index + 1)
                    <= slack
            };
            let after_edit = found
                .first()
                .and_then(|first| repaired(&text, first))
                .map(|text| findings(&text));
            cases += 1;
            edits += usize::from(after_edit.is_some());
            if found.len() != 1
                || !is_near(&found[0])
                || after_edit.is_some_and(|left| !left.is_empty())
            {
                failures.push(format!(
                    "{typo:?}: {:?}",
                    found.iter().map(|it| it.render(false)).collect::<Vec<_>>()
                ));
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
        let left =
            findings(&repaired(wrong, only).unwrap_or_else(|| panic!("{}", only.render(false))));
        assert!(
            left.iter().all(|finding| !finding.is_error()),
            "{wrong}: {left:?}"
        );
    }
    assert!(findings("demo/my wall { }")[0].message.contains("space"));
}
