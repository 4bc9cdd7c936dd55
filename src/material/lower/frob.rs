//! The Dark Mod's highlight: stages that show while the player points at an object.

use super::{KeywordUse, Lowering};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::expr::{Input, Operator, Term, Value};
use crate::material::{Blend, BlendFactor, ImageRef, Lighting, Stage, Wrap};
use crate::syntax::{ImageKind, ImageProgram};

/// Adds a share of the picture to itself.
const BRIGHTEN: Blend = Blend {
    source: BlendFactor::DstColor,
    destination: BlendFactor::One,
};

/// The colours of a highlight.
#[derive(Default)]
struct Factors {
    /// Multiplies the highlight's image.
    image: [f32; 3],
    /// Multiplies the lit colour.
    lit: [f32; 3],
}

impl Factors {
    /// What the game gives a material that has no highlight of its own.
    const USUAL: Self = Self {
        image: [0.15; 3],
        lit: [0.4; 3],
    };

    /// The six numbers that start at the argument `first`.
    fn of(used: KeywordUse<'_>, first: usize) -> Self {
        let factor = |index| to_six_decimals(used.number(index).unwrap_or(0.0));
        let color = |red: usize| std::array::from_fn(|at| factor(red + at));
        Self {
            image: color(first),
            lit: color(first + 3),
        }
    }
}

/// The engine prints the stages of a highlight as text, and parses that.
fn to_six_decimals(number: f32) -> f32 {
    format!("{number:.6}").parse().unwrap_or(number)
}

impl Lowering<'_> {
    pub fn frob_texture(&mut self, used: KeywordUse<'_>) {
        let image = used.text(0).map(|text| self.image(text));
        self.add_highlight(image, Factors::of(used, 1), used.word);
    }

    pub fn frob_diffuse(&mut self, used: KeywordUse<'_>) {
        let image = self.diffuse_stages().find_map(|stage| stage.image.clone());
        if image.is_none() {
            let message = "`frobstage_diffuse` needs a diffuse stage above it";
            let error = Diagnostic::new(Code::BadArgument, message);
            self.error(used.word, error.hint("move it below `diffusemap`"));
        }
        self.add_highlight(image, Factors::of(used, 0), used.word);
    }

    /// A highlight that adds nothing keeps the usual one away.
    pub fn frob_none(&mut self, used: KeywordUse<'_>) {
        self.add_highlight(None, Factors::default(), used.word);
    }

    /// Adds the usual highlight to a material that has none of its own.
    pub fn add_implicit_highlight(&mut self, span: Span) {
        let unlit = self.stages.iter().filter(|stage| !stage.is_lit());
        let conditions = unlit.map(|stage| stage.condition);
        if self
            .builder
            .program()
            .inputs_of(conditions)
            .contains(Input::FROB)
        {
            return;
        }
        let last_diffuse = self.diffuse_stages().next_back();
        let image = last_diffuse.and_then(|stage| stage.image.clone());
        // Unlike a written highlight, it ignores the material's `clamp`.
        self.default_wrap = Wrap::Repeat;
        self.add_highlight(image, Factors::USUAL, span);
    }

    fn diffuse_stages(&self) -> impl DoubleEndedIterator<Item = &Stage> {
        let stages = self.stages.iter();
        stages.filter(|stage| stage.lighting == Lighting::Diffuse)
    }

    fn add_highlight(&mut self, image: Option<ImageRef>, factors: Factors, span: Span) {
        self.builder.span = span;
        self.add_highlight_stage(ImageRef::named("_white"), BRIGHTEN, factors.lit, span);
        if let Some(image) = image {
            self.check_unquoted(&image);
            self.add_highlight_stage(image, Blend::ADD, factors.image, span);
        }
    }

    /// The text of a highlight has the image's name without its quotes, where it may fall apart.
    fn check_unquoted(&mut self, image: &ImageRef) {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'/');
        let starts_as_name = !image.name.starts_with(|first: char| first.is_ascii_digit());
        if starts_as_name && image.name.bytes().all(is_plain) {
            return;
        }
        let program =
            ImageProgram::parse(image.name.as_bytes(), self.tree.dialect, ImageKind::Flat);
        if program.has_rest() {
            let name = quote(&*image.name);
            let message = format!("the highlight cannot read the name {name} without its quotes");
            let error = Diagnostic::new(Code::BadArgument, message)
                .note("the engine writes the diffuse image's name into a stage for `parm11 > 0`")
                .hint("rename the image, or add `frobstage_none`");
            self.error(image.span, error);
        }
    }

    fn add_highlight_stage(&mut self, image: ImageRef, blend: Blend, factor: [f32; 3], span: Span) {
        let frob = Term::input(Input::FROB);
        let zero = self.builder.constant(0.0);
        let condition = self.builder.binary(Operator::Greater, frob, zero).value;
        let mut color = [Value::ONE; 4];
        for (channel, factor) in color.iter_mut().zip(factor) {
            *channel = self.builder.scaled(factor, frob).value;
        }
        // Only the name is taken over from a diffuse stage, and none of its options.
        let image = ImageRef {
            wrap: self.default_wrap,
            span: image.span,
            ..ImageRef::named(image.name)
        };
        self.stages.push(Stage {
            condition,
            blend,
            image: Some(image),
            color,
            implicit: true,
            depth_write: true,
            ..Stage::new(span)
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::dialect::Dialect;
    use crate::material::testing::{compiled_in, images};

    #[test]
    fn the_usual_highlight_is_added_unless_a_condition_reads_parm11() {
        let plain = compiled_in(Dialect::DarkMod, "bumpmap n diffusemap d");
        assert_eq!(images(&plain), ["n", "d", "_white", "d"]);
        let own = compiled_in(Dialect::DarkMod, "bumpmap n { if parm11 > 0 map h }");
        assert_eq!(images(&own), ["n", "h"]);
    }
}
