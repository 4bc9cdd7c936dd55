//! Marks a TGA file as a bake's own.
//!
//! Invariant: a file whose texels were changed afterwards has no valid stamp.

use crate::image::Image;

/// The image ID field follows a header of this length.
const HEADER_BYTES: usize = 18;
const STAMP_BYTES: usize = "idmtr bake 01234567".len();

fn stamp_of(texels: &[u8]) -> String {
    format!("idmtr bake {:08x}", crc32fast::hash(texels))
}

/// An image as a TGA file with a stamp in its image ID field.
pub fn stamped_tga(image: &Image) -> Vec<u8> {
    let mut file = image.to_tga(&[0; STAMP_BYTES]);
    let (stamp, texels) = file[HEADER_BYTES..].split_at_mut(STAMP_BYTES);
    stamp.copy_from_slice(stamp_of(texels).as_bytes());
    file
}

/// Whether a file is as [`stamped_tga`] made it.
pub fn is_stamped(file: &[u8]) -> bool {
    let after_header = file.get(HEADER_BYTES..).unwrap_or_default();
    let parts = after_header.split_at_checked(STAMP_BYTES);
    parts.is_some_and(|(stamp, texels)| stamp == stamp_of(texels).as_bytes())
}
