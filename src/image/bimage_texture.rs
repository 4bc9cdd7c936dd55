//! From a `.bimage` file to a texture whose channels mean what they do in one made of sources, so
//! that no shader need tell the two apart.

use super::bimage::{Bimage, Channels, Encoding, Record};
use super::bimage_path::Purpose;
use super::converted::Converted;
use super::find::Extent;
use super::raster::Raster;
use super::texture::{painted_border, x_to_alpha};
use super::{ALPHA, GREEN, Image, ImageError, Level, Loader, TexelFormat, Texture, red_and_green};
use crate::dialect::BlockFormat;
use crate::material::{ImageRef, Usage, Wrap};

impl Converted {
    fn records(&self) -> Result<Vec<Vec<Record<'_>>>, ImageError> {
        self.header
            .records(&self.file)
            .map_err(|error| error.of(&self.file))
    }

    fn stored_picture(&self, record: &Record<'_>) -> Result<Image, ImageError> {
        record.bytes().map_err(|error| error.of(&self.file))
    }

    /// The picture in one of its records, with the alpha that a mask has in green.
    fn picture(&self, record: &Record<'_>, mask: Option<&Image>) -> Result<Image, ImageError> {
        let picture = self.header.channels.to_plain(self.stored_picture(record)?);
        let Some(mask) = mask else {
            return Ok(picture);
        };
        Ok(Image::generate(picture.size(), |x, y| {
            let alpha = mask.at(
                x * mask.width / picture.width,
                y * mask.height / picture.height,
            );
            picture.at(x, y) & !ALPHA | (alpha & GREEN) << 16
        }))
    }
}

/// The stored levels of the file that holds a diffuse image's alpha; none without such a file.
fn mask_levels(coverage: Option<&Converted>) -> Result<Vec<Image>, ImageError> {
    let Some(coverage) = coverage else {
        return Ok(Vec::new());
    };
    let faces = coverage.records()?;
    let picture = |record| coverage.stored_picture(record);
    faces[0].iter().map(picture).collect()
}

/// A format of blocks that a GPU samples as they are.
#[derive(Clone, Copy)]
struct Blocks {
    stored: BlockFormat,
    sampled: TexelFormat,
}

impl Blocks {
    fn of(header: &Bimage) -> Option<Self> {
        let (stored, sampled) = match header.encoding {
            Encoding::Bc1 => (BlockFormat::Dxt1, TexelFormat::Bc1),
            Encoding::Bc3 => (BlockFormat::Dxt5, TexelFormat::Bc3),
            _ => return None,
        };
        (header.size.is_whole_blocks() && header.channels == Channels::Plain && !header.is_cube)
            .then_some(Self { stored, sampled })
    }
}

impl Loader<'_> {
    /// The file that holds the alpha of a diffuse image, which is there if a stage tests it.
    fn coverage_of(
        &self,
        converted: &Converted,
        image: &ImageRef,
    ) -> Result<Option<Converted>, ImageError> {
        if converted.purpose != Purpose::Diffuse || image.cube.is_some() {
            return Ok(None);
        }
        self.find_converted(image, Purpose::Coverage, Extent::Whole)
    }

    /// The largest level, as an image editor would save it.
    pub(super) fn converted_picture(
        &self,
        converted: &Converted,
        image: &ImageRef,
    ) -> Result<Image, ImageError> {
        let coverage = self.coverage_of(converted, image)?;
        let masks = mask_levels(coverage.as_ref())?;
        converted.picture(&converted.records()?[0][0], masks.first())
    }

    pub(super) fn converted_texture(
        &self,
        converted: &Converted,
        image: &ImageRef,
    ) -> Result<Texture, ImageError> {
        let rules = &self.dialect.rules().images;
        let header = &converted.header;
        let coverage = self.coverage_of(converted, image)?;
        let masks = mask_levels(coverage.as_ref())?;

        let wrap = if header.is_cube {
            Wrap::Clamp
        } else {
            image.wrap
        };
        let painted = painted_border(wrap).filter(|_| rules.paints_borders);
        let is_bump = !header.is_cube && self.usage_of(image) == Usage::Bump;
        let is_two_channel_normal = is_bump && rules.has_two_channel_normals;
        let is_unchanged = !is_bump && painted.is_none() && masks.is_empty();
        let keeps_floats = is_unchanged && header.encoding.is_high_range();
        let blocks = Blocks::of(header).filter(|_| is_unchanged);

        let level = |(number, record): (usize, &Record<'_>)| {
            if let Some(blocks) = blocks {
                return Ok(Level::from_blocks(
                    blocks.stored,
                    record.size,
                    record.data.to_vec(),
                ));
            }
            if keeps_floats {
                let floats = record.floats().map_err(|error| error.of(&converted.file))?;
                return Ok(Level::from_floats(floats));
            }
            let mut picture = converted.picture(record, masks.get(number).or(masks.last()))?;
            if let Some(texel) = painted {
                picture.paint_border(texel);
            }
            if is_two_channel_normal {
                picture = picture.map(red_and_green);
            } else if is_bump {
                picture = picture.map(x_to_alpha);
            }
            Ok(Level::from_image(picture))
        };
        let mut faces = Vec::new();
        for records in converted.records()? {
            let levels: Result<Vec<_>, ImageError> =
                records.iter().enumerate().map(level).collect();
            faces.push(levels?);
        }
        let format = match blocks {
            Some(blocks) => blocks.sampled,
            None if keeps_floats => TexelFormat::Rgba16Float,
            None => TexelFormat::Rgba8,
        };
        let files = std::iter::once(converted).chain(&coverage);
        Ok(Texture {
            files: files
                .map(|it| self.describe(&it.file))
                .collect::<Result<_, _>>()?,
            has_bump_layout: is_bump && !is_two_channel_normal,
            is_two_channel_normal,
            is_rmao: matches!(converted.purpose, Purpose::Rmao | Purpose::RmaoWithDepth),
            border: super::by_use::border_of(wrap).filter(|_| !rules.paints_borders),
            ..Texture::new(faces, format, wrap, image.filter)
        })
    }
}
