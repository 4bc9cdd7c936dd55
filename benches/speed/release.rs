//! Checking, compressing and packing for a release, timed from outside.

use std::path::PathBuf;
use std::process::Command;

use crate::process::idmtr;
use crate::{games, report, storeys, timed};

/// `IDMTR_GAME`, or else the game of `bench-map` with that map seven times over: 51 MB of text.
fn mission() -> PathBuf {
    const STOREYS: i32 = 7;
    if let Some(game) = std::env::var_os("IDMTR_GAME") {
        return std::path::absolute(game).unwrap();
    }
    let root = games::fresh_mod();
    let source = storeys::game();
    for entry in walkdir::WalkDir::new(&source).into_iter().flatten() {
        if let Ok(bytes) = std::fs::read(entry.path()) {
            let path = entry.path().strip_prefix(&source).unwrap();
            games::write(&root, path.to_str().unwrap(), bytes);
        }
    }
    games::write(&root, "maps/bench.map", storeys::map(STOREYS));
    games::write(&root, "maps/bench.proc", storeys::proc(STOREYS));
    root
}

pub fn all() {
    let root = mission();
    report("idmtr check --unused", || {
        timed(|| idmtr("check").arg(&root).arg("--unused").status().unwrap())
    });

    let archive = games::scratch("release.pk4");
    let mut pack = idmtr("pack");
    pack.arg(&root).arg("--force").arg("-o").arg(&archive);
    let mut zip = Command::new("zip");
    zip.args(["-q", "-r", "-6"])
        .arg(&archive)
        .arg(".")
        .current_dir(&root);
    for (name, command) in [("idmtr pack", &mut pack), ("zip -r -6", &mut zip)] {
        report(name, || {
            _ = std::fs::remove_file(&archive);
            timed(|| assert!(command.status().unwrap().success()))
        });
        println!("    {} bytes", archive.metadata().unwrap().len());
    }
}

/// The image is `IDMTR_IMAGE`, a TGA file, or else a generated one of 2048 by 2048.
pub fn compress() {
    let root = games::fresh_mod();
    let image = match std::env::var_os("IDMTR_IMAGE") {
        Some(path) => std::fs::read(path).unwrap(),
        None => games::image(2048, 1).to_tga(&[]),
    };
    games::write(&root, "a.tga", image);
    for (keyword, dialect, format) in [
        ("diffusemap", "doom3", "-bc1"),
        ("bumpmap", "doom3", "-bc3"),
        ("bumpmap", "darkmod", "-bc5"),
    ] {
        games::write(&root, "materials/a.mtr", format!("a {{ {keyword} a }}"));
        report(&format!("idmtr compress, {keyword} for {dialect}"), || {
            _ = std::fs::remove_dir_all(root.join("dds"));
            let mut compress = idmtr("compress");
            compress.arg(&root).args(["--dialect", dialect]);
            timed(|| assert!(compress.status().unwrap().success()))
        });
        let mut peer = Command::new("nvcompress");
        peer.args([format, "a.tga", "peer.dds"]).current_dir(&root);
        report(&format!("nvcompress {format}"), || {
            timed(|| peer.output().unwrap())
        });
    }
}
