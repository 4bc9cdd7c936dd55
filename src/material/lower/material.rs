//! Applies the keywords of a material's body, as `idMaterial::ParseMaterial` does.

use std::sync::Arc;

use super::{KeywordUse, Lowering};
use crate::expr::Table;
use crate::material::{
    Contents, CubeLayout, Deform, DeformKind, Details, ImageRef, Reason, Sort, Usage, Wrap,
    lookup_name,
};
use crate::syntax::keywords::{Key, Level};
use crate::syntax::{leading_float, leading_integer};

/// The engine's `SS_BAD`, with which it marks a sort that is not set.
const UNSET_SORT: Sort = Sort(-1.0);

/// What `guiSurf` calls an entity's first, second and third GUI.
const ENTITY_GUIS: [&str; 3] = ["entity", "entity2", "entity3"];

fn unquoted(word: &[u8]) -> &[u8] {
    match word {
        [b'"' | b'\'', inner @ .., _] => inner,
        _ => word,
    }
}

impl Lowering<'_> {
    pub fn material_key(&mut self, key: Key, used: KeywordUse<'_>) {
        let material = &mut self.material;
        match key {
            Key::Flags(flags) => material.flags |= flags,
            Key::Contents(contents) => material.contents |= contents,
            Key::NonSolid => material.contents -= Contents::SOLID,
            Key::Surface(flags) => material.surface_flags |= flags,
            Key::SurfaceType => self.surface_type(used),
            Key::ForceOverlays => self.force_overlays = true,
            Key::Coverage(coverage) => self.set_coverage(coverage, used),
            Key::Cull(cull) => material.cull = cull,
            Key::DefaultWrap(wrap) => self.default_wrap = wrap,
            Key::Light(kind) => material.light |= kind,
            Key::PolygonOffset => material.polygon_offset = Some(used.number(0).unwrap_or(1.0)),
            Key::Sort => self.set_sort(self.named_sort(used), used),
            Key::SortAs(sort) => self.set_sort(sort, used),
            Key::Spectrum => self.material.spectrum = leading_integer(self.first_word(used)),
            Key::Description => {
                let text = String::from_utf8_lossy(self.first_word(used));
                self.details().description = Some(text.into_owned());
            }
            Key::EditorImage => self.material.editor_image = self.named_image(used),
            Key::RenderBump => self.render_bump(used),
            Key::Gui => self.gui(used),
            Key::Falloff => self.falloff(used),
            Key::AmbientDiffuse => self.material.ambient_diffuse = self.ambient_cube(used),
            Key::AmbientSpecular => self.material.ambient_specular = self.ambient_cube(used),
            Key::FogAlpha => material.fog_alpha = used.number(0).unwrap_or(1.0),
            Key::MaterialImage => {
                self.details().material_image = used.text(0).map(|text| self.string(text));
            }
            Key::DecalInfo => self.decal_info(used),
            Key::Deform(kind) => self.deform(kind, used),
            Key::FrobTexture => self.frob_texture(used),
            Key::FrobDiffuse => self.frob_diffuse(used),
            Key::FrobNone => self.frob_none(used),
            Key::InteractionSeparator => self.separators.push(self.stages.len()),
            _ => {}
        }
    }

    fn details(&mut self) -> &mut Details {
        self.material.details.get_or_insert_default()
    }

    /// The surface types share a row, so the spelling tells which it is.
    fn surface_type(&mut self, used: KeywordUse<'_>) {
        let spelling = match self.material.at(used.word) {
            Some(place) => used.keyword.spelling(unquoted(place.text())),
            None => 0,
        };
        self.material.surface_type = Some(used.keyword.names[spelling]);
    }

    /// `idMaterial::ParseSort` gives any word that it does not know to `atof`.
    fn named_sort(&self, used: KeywordUse<'_>) -> Sort {
        let word = self.first_word(used);
        match Level::Sort.find(word, self.tree.dialect).map(|row| row.key) {
            Some(Key::SortAs(sort)) => sort,
            _ => Sort(leading_float(word).unwrap_or(0.0)),
        }
    }

    fn set_sort(&mut self, sort: Sort, used: KeywordUse<'_>) {
        self.sort = if sort == UNSET_SORT { None } else { Some(sort) };
        self.material.sort_reason = Reason::Keyword(used.keyword, used.word);
    }

    fn render_bump(&mut self, used: KeywordUse<'_>) {
        let words = used.texts().map(|text| self.string(text));
        let words: Vec<_> = words.skip_while(String::is_empty).collect();
        self.details().renderbump = words.join(" ");
    }

    fn gui(&mut self, used: KeywordUse<'_>) {
        let word = self.first_word(used);
        let is_word = |name: &&str| name.as_bytes().eq_ignore_ascii_case(word);
        let details = self.details();
        match ENTITY_GUIS.iter().position(is_word) {
            Some(index) => details.entity_gui = Some(index as u8 + 1),
            None if word.is_empty() => details.gui = None,
            None => details.gui = Some(String::from_utf8_lossy(word).into_owned()),
        }
    }

    fn falloff(&mut self, used: KeywordUse<'_>) {
        self.material.falloff_image = used.text(0).map(|text| ImageRef {
            wrap: Wrap::Clamp,
            no_picmip: true,
            ..self.image(text)
        });
    }

    fn ambient_cube(&self, used: KeywordUse<'_>) -> Option<ImageRef> {
        used.text(0).map(|text| ImageRef {
            cube: Some(CubeLayout::Native),
            wrap: Wrap::Clamp,
            usage: Usage::High,
            no_picmip: true,
            ..self.image(text)
        })
    }

    fn decal_info(&mut self, used: KeywordUse<'_>) {
        /// The argument after the two times.
        const FIRST_CHANNEL: usize = 2;
        let milliseconds = |index| (used.number(index).unwrap_or(0.0) * 1000.0) as i32;
        self.details().has_decal_info = true;
        let decal = &mut self.details().decal;
        decal.stay_ms = milliseconds(0);
        // Quake 4's form has no colours, and its second number is an angle.
        if used.arguments.len() <= FIRST_CHANNEL {
            return;
        }
        decal.fade_ms = milliseconds(1);
        for (index, channel) in decal.start.iter_mut().chain(&mut decal.end).enumerate() {
            if let Some(value) = used.number(FIRST_CHANNEL + index) {
                *channel = value;
            }
        }
    }

    fn deform(&mut self, kind: DeformKind, used: KeywordUse<'_>) {
        let name = self.first_word(used);
        let mut deform = Deform {
            kind,
            args: Vec::new(),
            table: None,
            particle: None,
        };
        match kind {
            DeformKind::Turbulent => deform.table = Some(self.deform_table(name)),
            DeformKind::Particle | DeformKind::Particle2 => {
                deform.particle = Some(lookup_name(name))
            }
            _ => {}
        }
        deform.args = self.all_values(used);
        self.material.deform = Some(Box::new(deform));
    }

    /// `idMaterial::ParseDeform` makes a broken table of a name that it does not know.
    fn deform_table(&mut self, name: &[u8]) -> Arc<Table> {
        let table = match self.context.table(name) {
            Some(declared) => declared,
            None => {
                let entry = self.made_up_tables.entry(lookup_name(name));
                Arc::clone(entry.or_insert_with_key(|name| Arc::new(Table::broken(name))))
            }
        };
        self.builder.table(&table);
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expr::Value;
    use crate::material::testing::compiled;

    #[test]
    fn an_unknown_sort_is_zero_and_minus_one_is_none() {
        let sort = |word| compiled(&format!("translucent sort {word}")).sort;
        assert_eq!(sort("\"2.5x\""), Sort(2.5));
        assert_eq!(sort("nonsense"), Sort::OPAQUE);
        assert_eq!(sort("\"-1\""), Sort::MEDIUM);
    }

    #[test]
    fn a_surface_type_is_known_by_any_spelling() {
        assert_eq!(compiled("\"WOOD\"").surface_type, Some("wood"));
    }

    #[test]
    fn a_turbulent_deform_makes_its_table_up_for_later_expressions() {
        let material = compiled("deform turbulent t 1 2 3 { map a red t[time] }");
        assert!(!material.is_defaulted());
        assert_eq!(material.stages[0].color[0], Value::ONE);
    }
}
