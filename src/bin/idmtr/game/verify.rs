//! What makes a command fail, though the engine would carry on: a name on the command line that the
//! game lacks, and a part of the game that could not be read.

use std::sync::Arc;

use anyhow::bail;
use idmtr::diagnostic::{Code, printable};
use idmtr::dialect::{DeclarationKind, FileRole};
use idmtr::map::{Geometry, Level};
use idmtr::scene::Exhibit;

use super::Game;

/// The end of a message that offers a likely name, if there is one.
fn did_you_mean(likely: Option<String>) -> String {
    match likely {
        Some(likely) => format!("; did you mean `{likely}`?"),
        None => String::new(),
    }
}

impl Game {
    /// Fails if the system kept a folder, an archive or a file of declarations from being read.
    /// What was made without it is not the engine's answer.
    pub fn ensure_all_read(&self) -> anyhow::Result<()> {
        for problem in self.library.problems() {
            if matches!(problem.code, Code::UnreadableFile | Code::OverLimit) {
                bail!(
                    "part of the game could not be read, so the result may be incomplete: {}",
                    problem.message
                );
            }
        }
        Ok(())
    }

    fn declares(&self, kind: DeclarationKind, name: &str) -> bool {
        self.library.definition(kind, name).is_some()
    }

    /// The level at a game path, which may end in `.map` or `.proc`. Fails if there is no such map.
    pub fn level(&self, path: &str, geometry: Geometry) -> anyhow::Result<Arc<Level>> {
        let path = match path.rsplit_once('.') {
            Some((stem, _)) if FileRole::Map.fits(path) => format!("{stem}.map"),
            _ => format!("{path}.map"),
        };
        if !self.has_file(&path) {
            let hint = did_you_mean(self.library.suggest_path(&path));
            bail!("cannot find the map `{}`{hint}", printable(&path));
        }
        Ok(self.library.level(&path, geometry))
    }

    /// Fails for a skin that is not declared.
    pub fn ensure_skin(&self, name: &str) -> anyhow::Result<()> {
        // The engine makes a skin of a material's name.
        if self.declares(DeclarationKind::Skin, name)
            || self.declares(DeclarationKind::Material, name)
        {
            return Ok(());
        }
        let hint = did_you_mean(self.library.suggest(DeclarationKind::Skin, name));
        bail!("cannot find a skin named `{}`{hint}", printable(name))
    }

    /// Fails for a name that is no particle, GUI, declared material or image.
    pub fn ensure_exhibit(&self, name: &str) -> anyhow::Result<()> {
        let library = &self.library;
        let shown = printable(name);
        match Exhibit::named(library, name) {
            Exhibit::Particle(particle) if particle.place.is_none() => {
                let hint = did_you_mean(library.suggest(DeclarationKind::Particle, name));
                bail!("cannot find a particle named `{shown}`{hint}")
            }
            Exhibit::Gui(path) if !self.has_file(&path) => {
                bail!(
                    "cannot find `{shown}`{}",
                    did_you_mean(library.suggest_path(&path))
                )
            }
            Exhibit::Material(_) => self.ensure_material(name),
            _ => Ok(()),
        }
    }

    /// Fails for a name that is neither a declared material nor an image.
    pub fn ensure_material(&self, name: &str) -> anyhow::Result<()> {
        if self.declares(DeclarationKind::Material, name) {
            return Ok(());
        }
        let library = &self.library;
        let loaded = library.load(name);
        let is_missing = |image| library.image_loader().is_missing(image);
        let findings = &loaded.diagnostics;
        let may_be_packed = findings
            .iter()
            .any(|finding| finding.code == Code::NotChecked);
        if loaded.material.place.is_some()
            || may_be_packed
            || !loaded.material.images().any(is_missing)
        {
            return Ok(());
        }
        let likely_image = || {
            findings
                .iter()
                .find_map(|finding| finding.replacement.clone())
        };
        let likely = library
            .suggest(DeclarationKind::Material, name)
            .or_else(likely_image);
        let hint = did_you_mean(likely);
        bail!(
            "cannot find a material or an image named `{}`{hint}",
            printable(name)
        )
    }
}
