//! Sets of images that share a name and differ in its ending, and the material that one makes.

use std::collections::BTreeMap;

use super::Library;
use crate::dialect::FileRole;
use crate::files::{self, Files};
use crate::material::Usage;

/// What an image holds, by the ending that authors give its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    Color,
    Normals,
    Highlights,
    Height,
    Glow,
    /// Roughness, metalness and occlusion.
    Rmao,
    Editor,
}

impl Content {
    const ALL: [Self; 7] = [
        Self::Color,
        Self::Normals,
        Self::Highlights,
        Self::Height,
        Self::Glow,
        Self::Rmao,
        Self::Editor,
    ];

    /// The most usual comes first.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Color => &[
                "d",
                "diffuse",
                "dif",
                "diff",
                "col",
                "color",
                "albedo",
                "basecolor",
            ],
            Self::Normals => &["local", "n", "normal", "nm", "norm", "nrm"],
            Self::Highlights => &["s", "spec", "specular"],
            Self::Height => &["h", "height", "bmp", "bump", "disp"],
            Self::Glow => &["add", "glow", "e", "emissive"],
            Self::Rmao => &["rmao"],
            Self::Editor => &["ed", "editor"],
        }
    }

    pub fn for_usage(usage: Usage) -> Option<Self> {
        match usage {
            Usage::Diffuse => Some(Self::Color),
            Usage::Bump => Some(Self::Normals),
            Usage::Specular => Some(Self::Highlights),
            Usage::Default | Usage::High => None,
        }
    }
}

/// A stem such as `stone_local`, as the name of a set of images and what this one of them holds.
#[derive(Clone, Copy)]
pub(super) struct SetMember<'a> {
    pub set: &'a str,
    pub content: Content,
}

impl<'a> SetMember<'a> {
    pub fn of(stem: &'a str) -> Option<Self> {
        let (set, ending) = stem.rsplit_once('_')?;
        let has_ending = |content: &Content| content.endings().contains(&ending);
        let content = Content::ALL.into_iter().find(has_ending)?;
        Some(Self { set, content })
    }

    /// An image with no known ending is the colour of a set of its own name.
    fn or_color(stem: &'a str) -> Self {
        Self::of(stem).unwrap_or(Self {
            set: stem,
            content: Content::Color,
        })
    }
}

/// The images of one name, such as `stone_d` and `stone_local`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageSet {
    /// The name that they share, with its folder.
    pub name: String,
    /// A declaration of that name that uses them all, in the game's dialect.
    pub material: String,
    /// How many they are.
    pub image_count: usize,
}

impl ImageSet {
    /// Whether an image's name ends as those of normal maps do.
    pub fn is_named_like_normals(name: &str) -> bool {
        let stem = files::stem(name).to_ascii_lowercase();
        SetMember::of(&stem).is_some_and(|member| member.content == Content::Normals)
    }
}

/// A name as one token.
fn token(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_/.".contains(&byte);
    if name.bytes().all(is_plain) && !name.starts_with(|first: char| first.is_ascii_digit()) {
        name.to_owned()
    } else {
        format!("\"{}\"", name.replace(['"', '\n', '\r'], "_"))
    }
}

fn material_text(name: &str, images: &BTreeMap<Content, String>, has_rmao: bool) -> String {
    /// The scale that suits most height maps.
    const HEIGHT_SCALE: u32 = 4;

    let image = |content| images.get(&content).map(|name| token(name));
    let height = image(Content::Height).map(|it| format!("heightmap( {it}, {HEIGHT_SCALE} )"));
    let bump = match (image(Content::Normals), height) {
        (Some(normals), Some(height)) => Some(format!("addnormals( {normals}, {height} )")),
        (normals, height) => normals.or(height),
    };
    let rmao = image(Content::Rmao).filter(|_| has_rmao);
    let (color_word, gloss_word) = match rmao {
        Some(_) => ("basecolormap", "rmaomap"),
        None => ("diffusemap", "specularmap"),
    };

    let mut text = format!("{}\n{{\n", token(name));
    for (word, argument) in [
        (
            "qer_editorimage",
            image(Content::Editor).or(image(Content::Color)),
        ),
        ("bumpmap", bump),
        (
            color_word,
            image(Content::Color).or(Some("_white".to_owned())),
        ),
        (gloss_word, rmao.or(image(Content::Highlights))),
    ] {
        if let Some(argument) = argument {
            text += &format!("    {word:<16}{argument}\n");
        }
    }
    if let Some(glow) = image(Content::Glow) {
        text += &format!("    {{\n        blend add\n        map {glow}\n    }}\n");
    }
    text + "}\n"
}

impl Library {
    /// The set that the image at a game path belongs to, or that has this name. `None` if there is
    /// no such image.
    pub fn image_set(&self, path: &str) -> Option<ImageSet> {
        let key = files::key(path)?;
        let stem = files::stem(key.strip_prefix("dds/").unwrap_or(&key));
        let name = SetMember::or_color(stem).set;
        let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);

        let compressed = files::join("dds", folder);
        let mut entries = self.files.list(folder);
        entries.extend(self.files.list(compressed.trim_end_matches('/')));
        entries.sort();
        let rules = &self.dialect().rules().images;
        let mut images = BTreeMap::new();
        for entry in entries.iter().filter(|entry| !entry.is_folder) {
            let path = files::join(folder, &entry.name).to_ascii_lowercase();
            let stem = files::stem(&path);
            let member = SetMember::or_color(stem);
            let is_picture = FileRole::Image.fits(&path) || FileRole::CompressedImage.fits(&path);
            if member.set == name && is_picture {
                let is_found_by_stem = rules
                    .extensions
                    .iter()
                    .any(|it| files::has_extension(&path, it));
                let needs_extension =
                    !is_found_by_stem && self.dialect().reads(FileRole::Image, &path);
                // A name with an ending sorts after the bare one, and says more.
                images.insert(
                    member.content,
                    if needs_extension { &path } else { stem }.to_owned(),
                );
            }
        }
        (!images.is_empty()).then(|| ImageSet {
            name: name.to_owned(),
            material: material_text(name, &images, rules.has_rmao),
            image_count: images.len(),
        })
    }
}
