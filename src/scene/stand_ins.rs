//! A map that is opened without its base game lacks most of its materials, and the engine would
//! draw nothing of those. A scene can ask for a plain grey one in their place.

use crate::library::Library;

/// The built-in material that stands in.
pub(super) const STAND_IN: &str = "_studio/stand_in";

/// A material with one of these in its name is taken for one that would not hide what is behind it.
const SEE_THROUGH_WORDS: [&str; 5] = ["decals/", "particles/", "sfx/", "portal_sky", "cobweb"];

/// Whether a name is neither that of a material nor that of an image.
pub(super) fn is_absent(library: &Library, name: &str) -> bool {
    let material = library.material(name);
    let is_missing = |image| library.image_loader().is_missing(image);
    material.place.is_none()
        && !library.is_supplied_material(&material.name)
        && material.images().any(is_missing)
}

/// Whether a surface of this material, by its canonical name, gets the stand-in.
pub(super) fn needs_stand_in(library: &Library, name: &str) -> bool {
    is_absent(library, name) && !SEE_THROUGH_WORDS.iter().any(|word| name.contains(word))
}
