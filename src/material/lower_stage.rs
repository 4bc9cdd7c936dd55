//! Applies a stage's keywords in order.

use super::lower::{Lowering, Use};
use super::{
    AlphaFunc, AlphaTest, Blend, Channels, Coverage, DepthTest, ImageRef, Lighting, Stage,
    StageProgram, StageSource, TexGen, Usage,
};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dialect::ProgramLanguage;
use crate::expr::{Input, Operator, Term, Value};
use crate::syntax::Argument;
use crate::syntax::keywords::{ImageOption, Key, Transform};

type Matrix = [[Term; 3]; 2];

/// A stage whose closing brace is still to come.
pub(super) struct OpenStage {
    stage: Stage,
    /// The options so far. They apply to the stage's image wherever they stand.
    options: ImageRef,
    matrix: Option<Matrix>,
    program: Option<Box<StageProgram>>,
    alpha_func: AlphaFunc,
    hidden: bool,
}

fn set_option(image: &mut ImageRef, option: ImageOption) {
    match option {
        ImageOption::Filter(filter) => image.filter = filter,
        ImageOption::Wrap(wrap) => image.wrap = wrap,
        ImageOption::Usage(usage) => image.usage = usage,
        ImageOption::Cube(layout) => image.cube = Some(layout),
        ImageOption::NoPicmip => image.no_picmip = true,
    }
}

/// Sets a slot of a list, growing the list with `gap` as far as needed.
fn set_slot<T: Clone>(list: &mut Vec<T>, statement: Use<'_>, gap: T, value: T) {
    let slot = statement.number(0).unwrap_or(0.0) as usize;
    list.resize(list.len().max(slot + 1), gap);
    list[slot] = value;
}

impl Lowering<'_> {
    pub fn open_stage(&mut self, span: Span) -> OpenStage {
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
            alpha_func: AlphaFunc::Greater,
            hidden: false,
        }
    }

    pub fn stage_key(&mut self, key: Key, statement: Use<'_>, open: &mut OpenStage) {
        let stage = &mut open.stage;
        match key {
            Key::Lighting(lighting) => {
                stage.lighting = lighting;
                if statement.text(0).is_some() {
                    self.stage_key(Key::Map, statement, open);
                }
            }
            Key::Blend(blend) => {
                (stage.blend, stage.masked) = (blend, Channels::empty());
                (stage.depth_write, stage.depth_test) = (true, DepthTest::Equal);
            }
            Key::Factor(source, ..) => {
                if let [Argument::Keyword(second, _)] = statement.arguments
                    && let Key::Factor(destination, ..) = second.key
                {
                    self.stage_key(
                        Key::Blend(Blend {
                            source,
                            destination,
                        }),
                        statement,
                        open,
                    );
                }
            }
            Key::Mask(channels) => stage.masked |= channels,
            Key::MaskDepth => stage.depth_write = false,
            Key::IgnoreDepth => stage.depth_test = DepthTest::Always,
            Key::Map => {
                stage.image = statement
                    .text(0)
                    .filter(|&text| !self.tree.text(text).is_empty())
                    .map(|text| self.image(text))
            }
            Key::Option(option) => set_option(&mut open.options, option),
            Key::Subview(kind) => {
                let [whole_width, whole_height] = crate::expr::VIRTUAL_SCREEN;
                let width = statement.number(0).unwrap_or(whole_width) as i32;
                let height = statement.number(1).unwrap_or(whole_height) as i32;
                stage.subview = Some((kind, [width, height]));
            }
            Key::Video => {
                let words: Vec<_> = (0..statement.arguments.len())
                    .filter_map(|index| Some(self.string(statement.text(index)?)))
                    .collect();
                let Some((file, switches)) = words.split_last() else {
                    return;
                };
                let looping = !switches.is_empty()
                    && switches
                        .iter()
                        .all(|word| word.eq_ignore_ascii_case("loop"));
                stage.source = Some(Box::new(StageSource::Video {
                    file: file.clone(),
                    looping,
                }));
            }
            Key::SoundMap => {
                let waveform = statement
                    .text(0)
                    .is_some_and(|text| self.tree.text(text).eq_ignore_ascii_case(b"waveform"));
                stage.source = Some(Box::new(StageSource::Sound { waveform }));
            }
            Key::Channels(channels) => {
                let [term] = self.terms(statement);
                channels.iter().for_each(|channel| {
                    stage.color[channel.bits().trailing_zeros() as usize] = term.value
                });
            }
            Key::Color => stage.color = self.terms(statement).map(|term| term.value),
            Key::Colored => stage.color = [0, 1, 2, 3].map(|parm| Value::input(Input::parm(parm))),
            Key::VertexColor(mode) => stage.vertex_color = Some(mode),
            Key::Condition => [stage.condition] = self.terms(statement).map(|term| term.value),
            Key::Hidden => open.hidden = true,
            Key::AlphaTest => {
                let [threshold] = self.terms(statement).map(|term| term.value);
                stage.alpha_test = Some(AlphaTest {
                    threshold,
                    function: AlphaFunc::Greater,
                });
                self.set_coverage(Coverage::Perforated, statement);
            }
            Key::AlphaFunc(function) => open.alpha_func = function,
            Key::IgnoreAlphaTest => stage.ignore_alpha_test = true,
            Key::PrivateOffset => stage.polygon_offset = statement.number(0).unwrap_or(1.0),
            Key::TexGen(texgen) => {
                stage.texgen = Some(texgen);
                if texgen == TexGen::WobbleSky {
                    self.material.wobble = Some(self.terms(statement).map(|term| term.value));
                }
            }
            Key::Transform(transform) => {
                if let Some(next) = self.transform(transform, statement) {
                    open.matrix = Some(
                        open.matrix
                            .map_or(next, |before| self.multiply(before, next)),
                    );
                }
            }
            Key::ParallaxOnly => {
                self.values(statement);
                if stage.lighting != Lighting::Parallax {
                    let error = Diagnostic::new(
                        Code::UnknownKeyword,
                        "this keyword belongs in a parallax stage",
                    );
                    self.error(
                        statement.word,
                        error.hint("put `blend parallaxmap` above it"),
                    );
                }
            }
            _ => self.program_key(key, statement, open.program.get_or_insert_default()),
        }
    }

    fn program_key(&mut self, key: Key, statement: Use<'_>, program: &mut StageProgram) {
        let file = statement.text(0).map(|text| (self.string(text), text.span));
        match key {
            Key::VertexProgram | Key::FragmentProgram if file.is_some() => {
                let file = file.filter(|(name, _)| self.context.has_program(name));
                // The Dark Mod has one GLSL program for both.
                let both = self.tree.dialect.rules().programs == ProgramLanguage::Glsl;
                if both || key == Key::VertexProgram {
                    program.vertex.clone_from(&file);
                }
                if both || key == Key::FragmentProgram {
                    program.fragment = file;
                }
            }
            Key::GlslProgram => program.glsl = file.map(|(name, _)| name),
            Key::ShaderParm => {
                self.values(statement);
                if program.glsl.is_none() {
                    let message = format!(
                        "`{}` must come after `glslProgram`",
                        statement.keyword.name()
                    );
                    self.error(
                        statement.word,
                        Diagnostic::new(Code::BadArgument, message)
                            .hint("move `glslProgram` above it"),
                    );
                }
            }
            Key::MegaTexture => {
                program.mega_texture = file.map(|(name, _)| name);
                program.vertex = Some(("megaTexture.vfp".to_owned(), statement.word));
                program.fragment.clone_from(&program.vertex);
            }
            Key::VertexParm | Key::FragmentParm => {
                let values = match self.values(statement)[..] {
                    [a] => [a; 4],
                    [a, b] => [a, b, self.builder.constant(0.0).value, Value::ONE],
                    [a, b, c] => [a, b, c, Value::ONE],
                    [a, b, c, d] => [a, b, c, d],
                    _ => return,
                };
                let list = if key == Key::VertexParm {
                    &mut program.vertex_parms
                } else {
                    &mut program.fragment_parms
                };
                // An unset slot names register 0, which is the time.
                set_slot(list, statement, [Value::input(Input::TIME); 4], values);
            }
            Key::FragmentMap => {
                let Some(mut image) = statement
                    .text(statement.arguments.len().saturating_sub(1))
                    .map(|text| self.image(text))
                else {
                    return;
                };
                if statement.number(0) == Some(1.0) {
                    image.usage = Usage::Bump;
                }
                for argument in statement.arguments {
                    if let Argument::Keyword(option, _) = argument
                        && let Key::Option(option) = option.key
                    {
                        set_option(&mut image, option);
                    }
                }
                set_slot(&mut program.fragment_maps, statement, None, Some(image));
            }
            _ => {}
        }
    }

    fn scaled(&mut self, factor: f32, term: Term) -> Term {
        let factor = self.builder.constant(factor);
        self.builder.binary(Operator::Multiply, factor, term)
    }

    fn transform(&mut self, transform: Transform, statement: Use<'_>) -> Option<Matrix> {
        let [a, b] = self.terms(statement);
        let one = self.builder.constant(1.0);
        if transform == Transform::Shear {
            return Some([
                [one, a, self.scaled(-0.5, a)],
                [b, one, self.scaled(-0.5, b)],
            ]);
        }
        let zero = self.builder.constant(0.0);
        Some(match transform {
            Transform::Translate => [[one, zero, a], [zero, one, b]],
            Transform::Scale => [[a, zero, zero], [zero, b, zero]],
            Transform::CenterScale => {
                let [s, t] = [a, b].map(|scale| {
                    let (half, part) = (self.builder.constant(0.5), self.scaled(0.5, scale));
                    self.builder.binary(Operator::Subtract, half, part)
                });
                [[a, zero, s], [zero, b, t]]
            }
            Transform::Rotate | Transform::Shear => {
                let [sin, cos] =
                    ["sinTable", "cosTable"].map(|name| self.table(name.as_bytes()).ok_or(name));
                let (sin, cos) = match sin.and_then(|sin| Ok((sin, cos?))) {
                    Ok((sin, cos)) => (self.builder.lookup(&sin, a), self.builder.lookup(&cos, a)),
                    Err(name) => {
                        self.unknown_table(name.as_bytes(), statement.word);
                        return None;
                    }
                };
                let [s, t] = [(cos, 0.5, sin), (sin, -0.5, cos)].map(|(first, factor, second)| {
                    let (first, second, half) = (
                        self.scaled(-0.5, first),
                        self.scaled(factor, second),
                        self.builder.constant(0.5),
                    );
                    let sum = self.builder.binary(Operator::Add, first, second);
                    self.builder.binary(Operator::Add, sum, half)
                });
                [
                    [cos, self.builder.binary(Operator::Subtract, zero, sin), s],
                    [sin, cos, t],
                ]
            }
        })
    }

    /// `before · next`, so that the transform written last acts on the coordinates first.
    fn multiply(&mut self, before: Matrix, next: Matrix) -> Matrix {
        before.map(|row| {
            std::array::from_fn(|column| {
                let [first, second] = [0, 1].map(|k| {
                    self.builder
                        .binary(Operator::Multiply, row[k], next[k][column])
                });
                let sum = self.builder.binary(Operator::Add, first, second);
                if column == 2 {
                    self.builder.binary(Operator::Add, sum, row[2])
                } else {
                    sum
                }
            })
        })
    }

    pub fn close_stage(&mut self, open: OpenStage, span: Span) {
        let OpenStage {
            mut stage,
            mut options,
            matrix,
            program,
            alpha_func,
            hidden,
        } = open;
        stage.span = span;
        stage.matrix = matrix.map(|matrix| Box::new(matrix.map(|row| row.map(|term| term.value))));
        stage.program = program.filter(|program| {
            program.vertex.is_some() || program.fragment.is_some() || program.glsl.is_some()
        });
        stage
            .alpha_test
            .iter_mut()
            .for_each(|test| test.function = alpha_func);
        if hidden {
            stage.condition = Value::ZERO;
        }
        if options.usage == Usage::Default {
            options.usage = match stage.lighting {
                Lighting::Bump => Usage::Bump,
                Lighting::Diffuse => Usage::Diffuse,
                Lighting::Specular => Usage::Specular,
                Lighting::Ambient | Lighting::Parallax => Usage::Default,
            };
        }
        let needs_image =
            stage.subview.is_none() && stage.source.is_none() && stage.program.is_none();
        stage.image = match stage.image {
            Some(ImageRef {
                name,
                no_picmip,
                span,
                ..
            }) => Some(ImageRef {
                name,
                no_picmip: no_picmip || options.no_picmip,
                span,
                ..options
            }),
            None => needs_image.then(|| ImageRef {
                span,
                ..ImageRef::named("_default")
            }),
        };
        // BFG moves a diffuse stage's alpha test into a stage that only cuts the holes.
        if self.tree.dialect.rules().splits_alpha_test
            && stage.lighting == Lighting::Diffuse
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
