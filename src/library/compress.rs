//! Works out which `.dds` files a mod's materials call for, and makes them.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Library;
use crate::diagnostic::{Code, Diagnostic, Origin, Place, quote};
use crate::files::{self, Files};
use crate::image::{
    DdsEncoding, DdsRecipe, ImageChoice, ImageError, ImageFile, Stamp, is_builtin, is_light_image,
};
use crate::material::{ImageRef, Usage, Wrap};

/// What lies where a `.dds` file belongs, among the game's own files.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DdsState {
    /// Nothing.
    Absent,
    /// One that idmtr made of the sources as they are.
    Current,
    /// One that idmtr made earlier.
    Stale(Origin),
    /// One of another tool.
    Foreign(Origin),
}

/// One `.dds` file to be made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DdsJob {
    /// Its game path.
    pub path: String,
    /// The image that it stands in for.
    pub image: ImageRef,
    /// What is there now.
    pub state: DdsState,
    recipe: DdsRecipe,
    stamp: Stamp,
}

/// The `.dds` files that a game's materials call for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DdsPlan {
    /// Sorted by path.
    pub jobs: Vec<DdsJob>,
    /// Why some images get none.
    pub findings: Vec<Diagnostic>,
}

/// One material's call for a `.dds` file.
struct Wish {
    image: ImageRef,
    recipe: DdsRecipe,
    place: Option<Place>,
}

impl Wish {
    fn report(&self, finding: Diagnostic) -> Box<Diagnostic> {
        Box::new(match &self.place {
            Some(place) => finding.at(place.clone()),
            None => finding,
        })
    }
}

impl Library {
    /// The files that a flat image is made from, but for its own `.dds`. Empty if it has none.
    pub(super) fn sources_of(&self, image: &ImageRef) -> Result<Vec<ImageFile>, ImageError> {
        let loader = self.image_loader().choosing(ImageChoice::Sources);
        let mut sources = loader
            .probe(image)
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        let stand_in = loader.stand_in_for(&image.name).unwrap_or_default();
        sources.retain(|file| !file.origin.path.eq_ignore_ascii_case(&stand_in));
        Ok(sources)
    }

    fn checksum_of(&self, sources: &[ImageFile]) -> Option<u32> {
        let mut checksum = crc32fast::Hasher::new();
        for source in sources {
            checksum.update(&self.files.read(&source.origin.path).ok()??.bytes);
        }
        Some(checksum.finalize())
    }

    /// The first source of an image, if they have changed since a `.dds` got this stamp.
    pub(crate) fn source_newer_than(&self, image: &ImageRef, stamp: Stamp) -> Option<ImageFile> {
        let sources = self.sources_of(image).ok()?;
        let has_changed = self.checksum_of(&sources)? != stamp.sources;
        sources.into_iter().next().filter(|_| has_changed)
    }

    fn recipe_for(&self, image: &ImageRef) -> DdsRecipe {
        let is_bump = self.image_loader().usage_of(image) == Usage::Bump;
        let mut recipe = DdsRecipe::new(self.dialect(), is_bump);
        let has_border = matches!(image.wrap, Wrap::ZeroClamp | Wrap::AlphaZeroClamp)
            && self.dialect().rules().images.paints_borders;
        if has_border {
            recipe.wrap = image.wrap;
        }
        // Blocks would smear a border, and show as bands in a light.
        let needs_all = has_border || image.usage == Usage::High || is_light_image(&image.name);
        if needs_all && !is_bump {
            recipe.encoding = Some(DdsEncoding::Uncompressed);
        }
        recipe
    }

    fn dds_state(&self, path: &str, stamp: Stamp) -> DdsState {
        let start = match self.files.read_start(path, Stamp::WITHIN_BYTES) {
            Ok(Some(file)) if file.origin.layer == 0 => file,
            Ok(_) => return DdsState::Absent,
            Err(_) => return DdsState::Foreign(self.origin_of(path)),
        };
        let probed = self.image_loader().probe_path(path).ok();
        let facts = probed.and_then(|file| file.dds);
        let is_whole = facts.is_some_and(|facts| facts.missing_levels == 0);
        match Stamp::in_file(&start.bytes) {
            Some(found) if found == stamp && is_whole => DdsState::Current,
            Some(_) => DdsState::Stale(start.origin),
            None => DdsState::Foreign(start.origin),
        }
    }

    /// `None` for an image that has no source among the game's own files.
    fn dds_job(&self, path: String, wishes: &[Wish]) -> Result<Option<DdsJob>, Box<Diagnostic>> {
        let first = &wishes[0];
        let sources = match self.sources_of(&first.image) {
            Ok(sources) if sources.iter().any(|file| file.origin.layer == 0) => sources,
            Ok(_) | Err(ImageError::Missing { .. }) => return Ok(None),
            Err(error) => return Err(first.report(self.explain_image_error(&error))),
        };
        let mut recipe = first.recipe;
        for other in wishes {
            recipe.encoding = recipe.encoding.or(other.recipe.encoding);
            if other.recipe.is_bump != recipe.is_bump
                || other.recipe.wrap != recipe.wrap
                || !other.image.name.eq_ignore_ascii_case(&first.image.name)
            {
                let message = format!("{} would have to hold two different images", quote(&path));
                let mut warning = Diagnostic::new(Code::DdsFormat, message)
                    .note("a `.dds` holds its normals' layout and its border, so none is written")
                    .hint("give each use an image of its own");
                if let Some(place) = &first.place {
                    warning = warning.also(place.clone(), "it is used otherwise here");
                }
                return Err(other.report(warning));
            }
        }
        let Some(checksum) = self.checksum_of(&sources) else {
            let message = format!("cannot read {}", quote(&*first.image.name));
            return Err(first.report(Diagnostic::new(Code::UnreadableFile, message)));
        };
        let encoding = recipe.encoding.map_or("", DdsEncoding::name);
        let how = format!(
            "{} {} {} {encoding}",
            recipe.dialect, recipe.is_bump, recipe.wrap
        );
        let stamp = Stamp::new(checksum, crc32fast::hash(how.as_bytes()));
        Ok(Some(DdsJob {
            state: self.dds_state(&path, stamp),
            image: first.image.clone(),
            path,
            recipe,
            stamp,
        }))
    }

    /// The `.dds` files for all flat images that a material of the game or its bases makes from a
    /// file of the game's own.
    pub fn plan_dds(&self) -> DdsPlan {
        let loader = self.image_loader();
        let mut wishes = BTreeMap::<_, Vec<_>>::new();
        let mut plan = DdsPlan::default();
        for material in self.materials() {
            if material.is_defaulted()
                && let Some(place) = &material.place
                && place.source.origin().layer == 0
            {
                let message = format!(
                    "{} is broken, so it calls for no `.dds`",
                    quote(&material.name)
                );
                let warning = Diagnostic::new(Code::DdsFormat, message).at(place.clone());
                plan.findings.push(warning.hint("`idmtr check` says why"));
            }
            for image in material.images() {
                if image.cube.is_none()
                    && !is_builtin(&image.name, self.dialect())
                    && let Some(path) = loader
                        .stand_in_for(&image.name)
                        .as_deref()
                        .and_then(files::key)
                {
                    wishes.entry(path).or_default().push(Wish {
                        image: image.clone(),
                        recipe: self.recipe_for(image),
                        place: material.at(image.span),
                    });
                }
            }
        }
        let wishes = wishes.into_par_iter();
        let results: Vec<_> = wishes.map(|(path, all)| self.dds_job(path, &all)).collect();
        for result in results {
            match result {
                Ok(job) => plan.jobs.extend(job),
                Err(finding) => plan.findings.push(*finding),
            }
        }
        plan
    }

    /// The bytes of one of the files of [`plan_dds`](Self::plan_dds).
    pub fn make_dds(&self, job: &DdsJob) -> Result<Vec<u8>, ImageError> {
        let loader = self.image_loader().choosing(ImageChoice::Sources);
        Ok(loader
            .run(&job.image.name)?
            .into_dds(job.recipe, Some(job.stamp)))
    }
}
