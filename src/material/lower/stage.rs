//! Applies a stage's keywords in order, as `idMaterial::ParseStage` does.

use super::matrix::Matrix;
use super::{KeywordUse, Lowering};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{VIRTUAL_SCREEN, Value};
use crate::material::{
    AlphaFunc, AlphaTest, Blend, BlendFactor, Channels, Coverage, DepthTest, ImageRef, Lighting,
    Parallax, Stage, StageProgram, StageSource, StageSubview, Subview, TexGen, Usage,
};
use crate::syntax::Argument;
use crate::syntax::keywords::{ImageOption, Key, ParallaxSetting, Shape};

/// A stage whose closing brace is still to come.
pub(super) struct OpenStage {
    stage: Stage,
    /// The options so far. They apply to the stage's image wherever they stand.
    options: ImageRef,
    matrix: Option<Matrix>,
    program: Option<Box<StageProgram>>,
    parallax: Parallax,
    alpha_func: AlphaFunc,
    hidden: bool,
}

pub(super) fn set_option(image: &mut ImageRef, option: ImageOption) {
    match option {
        ImageOption::Filter(filter) => image.filter = filter,
        ImageOption::Wrap(wrap) => image.wrap = wrap,
        ImageOption::Usage(usage) => image.usage = usage,
        ImageOption::Cube(layout) => image.cube = Some(layout),
        ImageOption::NoPicmip => image.no_picmip = true,
    }
}

/// `idMaterial::ParseBlend` overwrites all of a stage's state bits, and so what came before it.
fn set_blend(stage: &mut Stage, blend: Blend) {
    stage.blend = blend;
    stage.masked = Channels::empty();
    stage.depth_write = true;
    stage.depth_test = DepthTest::Equal;
}

fn set_factors(stage: &mut Stage, source: BlendFactor, used: KeywordUse<'_>) {
    if let [Argument::Keyword(second, _)] = used.arguments
        && let Key::Factor(destination, _) = second.key
    {
        let blend = Blend {
            source,
            destination,
        };
        set_blend(stage, blend);
    }
}

fn set_channels(stage: &mut Stage, channels: Channels, value: Value) {
    let order = [
        Channels::RED,
        Channels::GREEN,
        Channels::BLUE,
        Channels::ALPHA,
    ];
    for (slot, channel) in stage.color.iter_mut().zip(order) {
        if channels.contains(channel) {
            *slot = value;
        }
    }
}

fn usual_usage(lighting: Lighting) -> Usage {
    match lighting {
        Lighting::Bump => Usage::Bump,
        Lighting::Diffuse => Usage::Diffuse,
        Lighting::Specular => Usage::Specular,
        Lighting::Parallax => Usage::High,
        Lighting::Ambient => Usage::Default,
    }
}

impl OpenStage {
    /// Joins what the keywords have left apart. `span` is the whole stage.
    fn close(self, span: Span) -> Stage {
        let mut stage = self.stage;
        stage.span = span;
        if let Some(rows) = self.matrix {
            stage.matrix = Some(Box::new(rows.map(|row| row.map(|term| term.value))));
        }
        stage.program = self.program.filter(|program| {
            program.vertex.is_some() || program.fragment.is_some() || program.glsl.is_some()
        });
        if let Some(test) = &mut stage.alpha_test {
            test.function = self.alpha_func;
        }
        if stage.lighting == Lighting::Parallax {
            stage.parallax = Some(Box::new(self.parallax));
        }
        if self.hidden {
            stage.condition = Value::ZERO;
        }
        let mut options = self.options;
        if options.usage == Usage::Default {
            options.usage = usual_usage(stage.lighting);
        }
        let needs_image =
            stage.subview.is_none() && stage.source.is_none() && stage.program.is_none();
        stage.image = match stage.image {
            Some(image) => Some(ImageRef {
                name: image.name,
                span: image.span,
                no_picmip: image.no_picmip || options.no_picmip,
                ..options
            }),
            None if needs_image => Some(ImageRef {
                span,
                ..ImageRef::named("_default")
            }),
            None => None,
        };
        stage
    }
}

impl Lowering<'_> {
    pub fn open_stage(&mut self, span: Span) -> OpenStage {
        // `idMaterial::ClearStage` takes a slot for the default colour and condition.
        self.builder.constant(1.0);
        // Until the material is finished, `depth_write` means only that `maskDepth` was not given.
        let stage = Stage {
            depth_write: true,
            ..Stage::new(span)
        };
        let options = ImageRef {
            wrap: self.default_wrap,
            ..ImageRef::default()
        };
        OpenStage {
            stage,
            options,
            matrix: None,
            program: None,
            parallax: Parallax::default(),
            alpha_func: AlphaFunc::Greater,
            hidden: false,
        }
    }

    pub fn stage_key(&mut self, key: Key, used: KeywordUse<'_>, open: &mut OpenStage) {
        let stage = &mut open.stage;
        match key {
            Key::Lighting(lighting) => {
                stage.lighting = lighting;
                // A shortcut such as `diffusemap` brings its image along.
                if used.text(0).is_some() {
                    stage.image = self.named_image(used);
                }
            }
            Key::Blend(blend) => set_blend(stage, blend),
            Key::Factor(source, _) => set_factors(stage, source, used),
            Key::Mask(channels) => stage.masked |= channels,
            Key::MaskDepth => stage.depth_write = false,
            Key::IgnoreDepth => stage.depth_test = DepthTest::Always,
            Key::Map => stage.image = self.named_image(used),
            Key::Option(option) => set_option(&mut open.options, option),
            Key::Subview(kind) => stage.subview = Some(self.subview(kind, used)),
            Key::Video => stage.source = self.video(used).map(Box::new),
            Key::SoundMap => {
                let waveform = self.first_word(used).eq_ignore_ascii_case(b"waveform");
                stage.source = Some(Box::new(StageSource::Sound { waveform }));
            }
            Key::Channels(channels) => set_channels(stage, channels, self.value(used)),
            Key::Color => stage.color = self.values(used),
            Key::Colored => stage.color = Value::ENTITY_COLOR,
            Key::VertexColor(mode) => stage.vertex_color = Some(mode),
            Key::Condition => stage.condition = self.value(used),
            Key::Hidden => open.hidden = true,
            Key::AlphaTest => {
                stage.alpha_test = Some(AlphaTest {
                    threshold: self.value(used),
                    function: AlphaFunc::Greater,
                });
                self.set_coverage(Coverage::Perforated, used);
            }
            Key::AlphaFunc(function) => open.alpha_func = function,
            Key::IgnoreAlphaTest => stage.ignore_alpha_test = true,
            Key::PrivateOffset => stage.polygon_offset = used.number(0).unwrap_or(1.0),
            Key::TexGen(texgen) => {
                stage.texgen = Some(texgen);
                stage.reflects_probes = false;
                if texgen == TexGen::WobbleSky {
                    self.material.wobble = Some(self.values(used));
                }
            }
            Key::ReflectsProbes => stage.reflects_probes = true,
            Key::Transform(kind) => self.transform(kind, used, &mut open.matrix),
            Key::Parallax(setting) => self.parallax_setting(setting, used, open),
            _ => self.program_key(key, used, open.program.get_or_insert_default()),
        }
    }

    fn subview(&self, kind: Subview, used: KeywordUse<'_>) -> StageSubview {
        let [mut width, mut height] = VIRTUAL_SCREEN;
        let has_size = used.keyword.shapes.contains(&Shape::Loose);
        if has_size {
            width = used.number(0).unwrap_or(width);
            height = used.number(1).unwrap_or(height);
        }
        StageSubview {
            kind,
            width: width as i32,
            height: height as i32,
            has_size,
            inclusive: !has_size && self.first_word(used).eq_ignore_ascii_case(b"inclusive"),
        }
    }

    fn video(&self, used: KeywordUse<'_>) -> Option<StageSource> {
        let words: Vec<_> = used.texts().map(|text| self.string(text)).collect();
        let (file, switches) = words.split_last()?;
        let has = |switch| {
            switches
                .iter()
                .any(|word| word.eq_ignore_ascii_case(switch))
        };
        let audio = has("withAudio");
        Some(StageSource::Video {
            file: file.clone(),
            // The Dark Mod cannot loop a video with its sound.
            looping: has("loop") && !audio,
            audio,
        })
    }

    fn parallax_setting(
        &mut self,
        setting: ParallaxSetting,
        used: KeywordUse<'_>,
        open: &mut OpenStage,
    ) {
        let parallax = &mut open.parallax;
        let number = used.number(0).unwrap_or(0.0);
        let whole = number as i32;
        match setting {
            ParallaxSetting::Min => parallax.min = self.value(used),
            ParallaxSetting::Max => parallax.max = self.value(used),
            ParallaxSetting::GrazingAngle => parallax.grazing_angle = number,
            ParallaxSetting::LinearSteps => parallax.linear_steps = whole,
            ParallaxSetting::RefineSteps => parallax.refine_steps = whole,
            ParallaxSetting::ShadowSteps => parallax.shadow_steps = whole,
            ParallaxSetting::ShadowSoftness => parallax.shadow_softness = Some(self.value(used)),
            ParallaxSetting::OffsetExternalShadows => parallax.offset_external_shadows = whole > 0,
        }
        if open.stage.lighting != Lighting::Parallax {
            let message = "this keyword belongs in a parallax stage";
            let error = Diagnostic::new(Code::UnknownKeyword, message);
            self.error(used.word, error.hint("put `blend parallaxmap` above it"));
        }
    }

    pub fn close_stage(&mut self, open: OpenStage, span: Span) {
        let keeps_alpha = open.options.usage == Usage::High;
        let mut stage = open.close(span);
        // BFG compresses a diffuse image without its alpha, so it moves the alpha test into a stage
        // that only cuts the holes.
        if self.tree.dialect.rules().splits_alpha_test
            && stage.lighting == Lighting::Diffuse
            && !keeps_alpha
            && stage.alpha_test.is_some()
        {
            self.stages.push(Stage {
                lighting: Lighting::Ambient,
                blend: Blend::NONE,
                implicit: true,
                ..stage.clone()
            });
            stage.alpha_test = None;
        }
        self.stages.push(stage);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::material::Wrap;
    use crate::material::testing::{compiled, images};

    #[test]
    fn a_blend_cancels_the_masks_above_it() {
        let material = compiled("{ maskRed blend add maskBlue }");
        assert_eq!(material.stages[0].masked, Channels::BLUE);
    }

    #[test]
    fn options_apply_wherever_they_stand_and_the_materials_only_to_later_stages() {
        let material = compiled("{ map a } clamp { map b } { map c zeroclamp }");
        let wraps: Vec<_> = material.images().map(|image| image.wrap).collect();
        assert_eq!(wraps, [Wrap::Repeat, Wrap::Clamp, Wrap::ZeroClamp]);
    }

    #[test]
    fn a_stage_with_nothing_to_show_gets_the_default_image() {
        let material = compiled("{ } { videoMap a } { program p }");
        assert_eq!(images(&material), ["_default"]);
    }
}
