//! Resolves the bindings that start with `vertex`, `fragment`, `result`, `program` and `state`.

use std::ops::RangeInclusive;

use smallvec::{SmallVec, smallvec};

use super::failure::{Checked, Failure, fail};
use super::syntax::{Base, Index, Operand, Segment};
use super::{Attribute, Matrix, MatrixForm, Options, Output, Parameter, Register, ShaderStage};
use crate::diagnostic::Span;

// The counts that drivers of the engine's time offer.
pub(super) const GENERIC_ATTRIBUTES: u32 = 16;
pub(super) const TEXTURE_UNITS: u32 = 16;
const TEXTURE_COORDS: u32 = 8;
const LIGHTS: u32 = 8;
const CLIP_PLANES: u32 = 8;
const DRAW_BUFFERS: u32 = 8;
const PROGRAM_MATRICES: u32 = 8;
/// More need ARB_vertex_blend.
const MODELVIEW_MATRICES: u32 = 1;
/// Mesa's count of `program.env`, and of `program.local`.
const PARAMETERS: u32 = 4096;
const MATRIX_ROWS: u32 = 4;

/// What a binding stands for: one register, or in a list perhaps several.
pub(super) type Registers = SmallVec<[Register; 1]>;

/// Where a binding stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Single,
    /// In an array's list, which takes ranges and whole matrices too.
    List,
}

/// Walks the fields and indices after an operand's first word.
pub(super) struct Path<'p, 's> {
    pub rest: &'p [Segment<'s>],
    /// The last part taken.
    last: Span,
    context: Context,
}

impl<'p, 's> Path<'p, 's> {
    pub fn of(operand: &'p Operand<'s>, context: Context) -> Self {
        let last = match operand.base {
            Base::Name(word) => word.span,
            _ => operand.span,
        };
        Self {
            rest: &operand.path,
            last,
            context,
        }
    }

    pub fn advance(&mut self) {
        if let Some(segment) = self.rest.split_off_first() {
            self.last = segment.span();
        }
    }

    /// Checks that nothing is left.
    pub fn finish(&self) -> Checked<()> {
        match self.rest.first() {
            Some(extra) => fail(extra.span(), "this cannot follow here", "remove it"),
            None => Ok(()),
        }
    }

    /// Takes the next field if it is one of `names`.
    fn optional_field(&mut self, names: &[&'static str]) -> Option<&'static str> {
        let [Segment::Field(word), ..] = self.rest else {
            return None;
        };
        let name = names.iter().find(|&&name| name == word.text)?;
        self.advance();
        Some(name)
    }

    fn field(&mut self, names: &[&'static str]) -> Checked<&'static str> {
        if let Some(name) = self.optional_field(names) {
            return Ok(name);
        }
        let choices = format!("the choices are {}", names.join(", "));
        let [Segment::Field(word), ..] = self.rest else {
            return fail(self.last, "this binding is not complete", choices);
        };
        let message = format!("`{}` is not a binding here", word.text);
        if matches!(word.text, "weight" | "matrixindex" | "palette") {
            let hint =
                "it needs ARB_vertex_blend or ARB_matrix_palette, which current drivers lack";
            return fail(word.span, message, hint);
        }
        Err(Failure::misspelt(
            *word,
            message,
            names.iter().copied(),
            choices,
        ))
    }

    /// Takes `[a]`, or in a list `[a..b]`, with indices below `count`.
    fn range(&mut self, count: u32, context: Context) -> Checked<RangeInclusive<u32>> {
        let [Segment::Index(index, span), ..] = *self.rest else {
            return fail(
                self.last,
                "an index must follow this",
                "add one, such as `[0]`",
            );
        };
        self.advance();
        let range = match index {
            Index::One(index) => index..=index,
            Index::Range { first, last } if context == Context::List => first..=last,
            Index::Range { .. } => {
                let hint = "ranges are for parameters and matrix rows, in a `PARAM name[]` list";
                return fail(span, "a range cannot stand here", hint);
            }
            Index::Relative(_) => {
                let message = "only a declared array can be indexed by an address register";
                return fail(span, message, "declare one: `PARAM list[] = { ... };`");
            }
        };
        if range.is_empty() || *range.end() >= count {
            let hint = format!("indices here rise from 0 to {}", count - 1);
            return fail(span, "this index is out of range", hint);
        }
        Ok(range)
    }

    fn index(&mut self, count: u32) -> Checked<u8> {
        Ok(*self.range(count, Context::Single)?.start() as u8)
    }

    /// An index that is left out is 0.
    pub fn optional_index(&mut self, count: u32) -> Checked<u8> {
        match self.rest {
            [Segment::Index(..), ..] => self.index(count),
            _ => Ok(0),
        }
    }

    fn face(&mut self) -> &'static str {
        self.optional_field(&["front", "back"]).unwrap_or("front")
    }

    fn is_secondary(&mut self) -> bool {
        self.optional_field(&["primary", "secondary"]) == Some("secondary")
    }

    pub fn attribute(&mut self, stage: ShaderStage) -> Checked<Attribute> {
        let names: &[_] = match stage {
            ShaderStage::Vertex => &[
                "position", "color", "fogcoord", "texcoord", "normal", "attrib",
            ],
            ShaderStage::Fragment => &["position", "color", "fogcoord", "texcoord"],
        };
        Ok(match self.field(names)? {
            "position" => Attribute::Position,
            "color" if self.is_secondary() => Attribute::SecondaryColor,
            "color" => Attribute::Color,
            "fogcoord" => Attribute::FogCoord,
            "texcoord" => Attribute::TexCoord(self.optional_index(TEXTURE_COORDS)?),
            "normal" => Attribute::Normal,
            _ => Attribute::Generic(self.index(GENERIC_ATTRIBUTES)?),
        })
    }

    pub fn output(&mut self, stage: ShaderStage, options: &Options) -> Checked<Output> {
        if stage == ShaderStage::Fragment {
            return Ok(match self.field(&["color", "depth"])? {
                "depth" => Output::Depth,
                _ if options.draw_buffers => {
                    Output::FragmentColor(self.optional_index(DRAW_BUFFERS)?)
                }
                _ => Output::FragmentColor(0),
            });
        }
        let name = self.field(&["position", "color", "fogcoord", "pointsize", "texcoord"])?;
        Ok(match name {
            "position" => Output::Position,
            "color" => Output::Color {
                back: self.face() == "back",
                secondary: self.is_secondary(),
            },
            "fogcoord" => Output::FogCoord,
            "pointsize" => Output::PointSize,
            _ => Output::TexCoord(self.optional_index(TEXTURE_COORDS)?),
        })
    }

    pub fn program_parameters(&mut self) -> Checked<Registers> {
        let parameter = match self.field(&["env", "local"])? {
            "env" => Parameter::Env,
            _ => Parameter::Local,
        };
        let indices = self.range(PARAMETERS, self.context)?;
        let register = |index| Register::Parameter(parameter(index as u16));
        Ok(indices.map(register).collect())
    }

    fn matrix_rows(&mut self) -> Checked<Registers> {
        let matrix = match self.field(&["mvp", "modelview", "projection", "texture", "program"])? {
            "mvp" => Matrix::Mvp,
            "modelview" => {
                self.optional_index(MODELVIEW_MATRICES)?;
                Matrix::ModelView
            }
            "projection" => Matrix::Projection,
            "texture" => Matrix::Texture(self.optional_index(TEXTURE_COORDS)?),
            _ => Matrix::Program(self.index(PROGRAM_MATRICES)?),
        };
        let form = self
            .optional_field(&["inverse", "transpose", "invtrans"])
            .and_then(MatrixForm::from_name)
            .unwrap_or(MatrixForm::Plain);
        let rows = if self.optional_field(&["row"]).is_some() {
            self.range(MATRIX_ROWS, self.context)?
        } else if self.context == Context::List {
            0..=MATRIX_ROWS - 1
        } else {
            let hint = "add `.row[0]`, or declare an array: `PARAM m[4] = { ... };`";
            return fail(self.last, "a whole matrix is four parameters", hint);
        };
        let register = |row| Register::Parameter(Parameter::Matrix(matrix, form, row as u8));
        Ok(rows.map(register).collect())
    }

    pub fn state(&mut self, stage: ShaderStage) -> Checked<Registers> {
        #[rustfmt::skip]
        let groups: &[_] = match stage {
            ShaderStage::Vertex => &[
                "matrix", "material", "light", "lightmodel", "lightprod", "fog", "texgen", "clip",
                "point",
            ],
            ShaderStage::Fragment => &[
                "matrix", "material", "light", "lightmodel", "lightprod", "fog", "texenv", "depth",
            ],
        };
        let group = self.field(groups)?;
        if group == "matrix" {
            return self.matrix_rows();
        }
        let name = format!("state.{group}{}", self.state_within(group)?);
        Ok(smallvec![Register::Parameter(Parameter::State(
            name.into()
        ))])
    }

    /// What follows the name of a group of state, with every default written out.
    fn state_within(&mut self, group: &str) -> Checked<String> {
        Ok(match group {
            "material" => {
                let face = self.face();
                let property =
                    self.field(&["ambient", "diffuse", "specular", "emission", "shininess"])?;
                format!(".{face}.{property}")
            }
            "light" => self.light_state()?,
            "lightmodel" if self.optional_field(&["ambient"]).is_some() => ".ambient".to_owned(),
            "lightmodel" => format!(".{}.{}", self.face(), self.field(&["scenecolor"])?),
            "lightprod" => {
                let light = self.index(LIGHTS)?;
                let face = self.face();
                let color = self.field(&["ambient", "diffuse", "specular"])?;
                format!("[{light}].{face}.{color}")
            }
            "fog" => format!(".{}", self.field(&["color", "params"])?),
            "texgen" => {
                let unit = self.optional_index(TEXTURE_COORDS)?;
                let space = self.field(&["eye", "object"])?;
                let coordinate = self.field(&["s", "t", "r", "q"])?;
                format!("[{unit}].{space}.{coordinate}")
            }
            "clip" => format!("[{}].{}", self.index(CLIP_PLANES)?, self.field(&["plane"])?),
            "point" => format!(".{}", self.field(&["size", "attenuation"])?),
            "texenv" => {
                let unit = self.optional_index(TEXTURE_COORDS)?;
                format!("[{unit}].{}", self.field(&["color"])?)
            }
            _ => format!(".{}", self.field(&["range"])?),
        })
    }

    fn light_state(&mut self) -> Checked<String> {
        #[rustfmt::skip]
        const PROPERTIES: &[&str] =
            &["ambient", "diffuse", "specular", "position", "attenuation", "spot", "half"];
        let light = self.index(LIGHTS)?;
        Ok(match self.field(PROPERTIES)? {
            "spot" => format!("[{light}].spot.{}", self.field(&["direction"])?),
            property => format!("[{light}].{property}"),
        })
    }
}
