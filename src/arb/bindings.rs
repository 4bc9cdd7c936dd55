//! Resolves the bindings that start with `vertex`, `fragment`, `result`, `program` and `state`.

use super::syntax::{Index, Segment};
use super::{Attribute, Matrix, MatrixForm, Options, Output, Parameter, Register, ShaderStage};
use crate::diagnostic::{Code, Diagnostic, Span, closest};

/// The counts that drivers of the engine's time offer; that of parameters is Mesa's.
const TEXTURE_COORDS: u32 = 8;
const GENERIC_ATTRIBUTES: u32 = 16;
const PARAMETERS: u32 = 4096;
const LIGHTS: u32 = 8;
pub(super) const TEXTURE_UNITS: u32 = 16;

/// A failed check: where, and what to say.
pub(super) type Failure = (Span, Box<Diagnostic>);
pub(super) type Checked<T> = Result<T, Failure>;

pub(super) fn failure(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Failure {
    (
        span,
        Box::new(Diagnostic::new(Code::BadProgram, message).hint(hint)),
    )
}

/// Walks the fields and indices after a binding's first word.
pub(super) struct Path<'p, 's> {
    pub rest: &'p [Segment<'s>],
    /// The last part taken.
    pub last: Span,
    /// Whether ranges and whole matrices may stand here, as in an array's list.
    pub several: bool,
}

impl Path<'_, '_> {
    fn advance(&mut self) {
        if let [first, rest @ ..] = self.rest {
            (self.last, self.rest) = (first.span(), rest);
        }
    }

    /// Takes the next field if it is one of `names`.
    fn optional(&mut self, names: &[&'static str]) -> Option<&'static str> {
        let [Segment::Field(word), ..] = self.rest else {
            return None;
        };
        names
            .iter()
            .copied()
            .find(|name| *name == word.text)
            .inspect(|_| self.advance())
    }

    fn field(&mut self, names: &[&'static str]) -> Checked<&'static str> {
        self.optional(names).ok_or_else(|| {
            let choices = format!("the choices are {}", names.join(", "));
            let [Segment::Field(word), ..] = self.rest else {
                return failure(self.last, "this binding is not complete", choices);
            };
            let likely = closest(word.text, names.iter().copied());
            let hint = match word.text {
                "weight" | "matrixindex" | "palette" => {
                    "it needs ARB_vertex_blend or ARB_matrix_palette, which current drivers lack"
                        .to_owned()
                }
                _ => likely.map_or(choices, |likely| format!("did you mean `{likely}`?")),
            };
            failure(
                word.span,
                format!("`{}` is not a binding here", word.text),
                hint,
            )
        })
    }

    /// Takes `[a]`, or `[a..b]` if `several`, with indices below `count`.
    fn range(
        &mut self,
        count: u32,
        several: bool,
    ) -> Checked<Option<std::ops::RangeInclusive<u32>>> {
        let [Segment::Index(index, span), ..] = *self.rest else {
            return Ok(None);
        };
        self.advance();
        let (first, last) = match index {
            Index::One(index) => (index, index),
            Index::Range(first, last) if several => (first, last),
            Index::Range(..) => {
                return Err(failure(
                    span,
                    "a range cannot stand here",
                    "ranges are for parameters and matrix rows, in a `PARAM name[]` list",
                ));
            }
            Index::Relative(..) => {
                return Err(failure(
                    span,
                    "only a declared array can be indexed by an address register",
                    "declare one: `PARAM list[] = { ... };`",
                ));
            }
        };
        if first > last || last >= count {
            return Err(failure(
                span,
                "this index is out of range",
                format!("indices here rise from 0 to {}", count - 1),
            ));
        }
        Ok(Some(first..=last))
    }

    pub fn optional_index(&mut self, count: u32) -> Checked<u8> {
        Ok(self
            .range(count, false)?
            .map_or(0, |range| *range.start() as u8))
    }

    fn needed_range(
        &mut self,
        count: u32,
        several: bool,
    ) -> Checked<std::ops::RangeInclusive<u32>> {
        self.range(count, several)?.ok_or_else(|| {
            failure(
                self.last,
                "an index must follow this",
                "add one, such as `[0]`",
            )
        })
    }

    fn index(&mut self, count: u32) -> Checked<u8> {
        Ok(*self.needed_range(count, false)?.start() as u8)
    }

    fn face(&mut self) -> &'static str {
        self.optional(&["front", "back"]).unwrap_or("front")
    }

    fn is_secondary(&mut self) -> bool {
        self.optional(&["primary", "secondary"]) == Some("secondary")
    }

    pub fn attribute(&mut self, stage: ShaderStage) -> Checked<Attribute> {
        let names = [
            "position", "color", "fogcoord", "texcoord", "normal", "attrib",
        ];
        Ok(
            match self.field(if stage == ShaderStage::Vertex {
                &names
            } else {
                &names[..4]
            })? {
                "position" => Attribute::Position,
                "color" if self.is_secondary() => Attribute::SecondaryColor,
                "color" => Attribute::Color,
                "fogcoord" => Attribute::FogCoord,
                "texcoord" => Attribute::TexCoord(self.optional_index(TEXTURE_COORDS)?),
                "normal" => Attribute::Normal,
                _ => Attribute::Generic(self.index(GENERIC_ATTRIBUTES)?),
            },
        )
    }

    pub fn output(&mut self, stage: ShaderStage, options: &Options) -> Checked<Output> {
        if stage == ShaderStage::Fragment {
            return Ok(match self.field(&["color", "depth"])? {
                "depth" => Output::Depth,
                _ if options.draw_buffers => Output::FragmentColor(self.optional_index(8)?),
                _ => Output::FragmentColor(0),
            });
        }
        Ok(
            match self.field(&["position", "color", "fogcoord", "pointsize", "texcoord"])? {
                "position" => Output::Position,
                "color" => Output::Color {
                    back: self.face() == "back",
                    secondary: self.is_secondary(),
                },
                "fogcoord" => Output::FogCoord,
                "pointsize" => Output::PointSize,
                _ => Output::TexCoord(self.optional_index(TEXTURE_COORDS)?),
            },
        )
    }

    pub fn program_parameters(&mut self) -> Checked<Vec<Register>> {
        let kind = if self.field(&["env", "local"])? == "env" {
            Parameter::Env
        } else {
            Parameter::Local
        };
        Ok(self
            .needed_range(PARAMETERS, self.several)?
            .map(|index| Register::Parameter(kind(index as u16)))
            .collect())
    }

    fn matrix_rows(&mut self) -> Checked<Vec<Register>> {
        let matrix = match self.field(&["mvp", "modelview", "projection", "texture", "program"])? {
            "mvp" => Matrix::Mvp,
            "modelview" => self.optional_index(1).map(|_| Matrix::ModelView)?,
            "projection" => Matrix::Projection,
            "texture" => Matrix::Texture(self.optional_index(TEXTURE_COORDS)?),
            _ => Matrix::Program(self.index(8)?),
        };
        let form = self
            .optional(&["inverse", "transpose", "invtrans"])
            .and_then(MatrixForm::from_name)
            .unwrap_or(MatrixForm::Plain);
        let rows = match self.optional(&["row"]) {
            Some(_) => self.needed_range(4, self.several)?,
            None if self.several => 0..=3,
            None => {
                return Err(failure(
                    self.last,
                    "a whole matrix is four parameters",
                    "add `.row[0]`, or declare an array: `PARAM m[4] = { ... };`",
                ));
            }
        };
        Ok(rows
            .map(|row| Register::Parameter(Parameter::Matrix(matrix, form, row as u8)))
            .collect())
    }

    pub fn state(&mut self, stage: ShaderStage) -> Checked<Vec<Register>> {
        const COLORS: [&str; 3] = ["ambient", "diffuse", "specular"];
        let groups: &[_] = match stage {
            ShaderStage::Vertex => &[
                "matrix",
                "material",
                "light",
                "lightmodel",
                "lightprod",
                "fog",
                "texgen",
                "clip",
                "point",
            ],
            ShaderStage::Fragment => &[
                "matrix",
                "material",
                "light",
                "lightmodel",
                "lightprod",
                "fog",
                "texenv",
                "depth",
            ],
        };
        let group = self.field(groups)?;
        let rest = match group {
            "matrix" => return self.matrix_rows(),
            "material" => format!(
                ".{}.{}",
                self.face(),
                self.field(&["ambient", "diffuse", "specular", "emission", "shininess"])?
            ),
            "light" => match (
                self.index(LIGHTS)?,
                self.field(&[
                    "ambient",
                    "diffuse",
                    "specular",
                    "position",
                    "attenuation",
                    "spot",
                    "half",
                ])?,
            ) {
                (light, "spot") => format!("[{light}].spot.{}", self.field(&["direction"])?),
                (light, property) => format!("[{light}].{property}"),
            },
            "lightmodel" if self.optional(&["ambient"]).is_some() => ".ambient".to_owned(),
            "lightmodel" => format!(".{}.{}", self.face(), self.field(&["scenecolor"])?),
            "lightprod" => format!(
                "[{}].{}.{}",
                self.index(LIGHTS)?,
                self.face(),
                self.field(&COLORS)?
            ),
            "fog" => format!(".{}", self.field(&["color", "params"])?),
            "texgen" => format!(
                "[{}].{}.{}",
                self.optional_index(TEXTURE_COORDS)?,
                self.field(&["eye", "object"])?,
                self.field(&["s", "t", "r", "q"])?
            ),
            "clip" => format!("[{}].{}", self.index(8)?, self.field(&["plane"])?),
            "point" => format!(".{}", self.field(&["size", "attenuation"])?),
            "texenv" => format!(
                "[{}].{}",
                self.optional_index(TEXTURE_COORDS)?,
                self.field(&["color"])?
            ),
            _ => format!(".{}", self.field(&["range"])?),
        };
        Ok(vec![Register::Parameter(Parameter::State(
            format!("state.{group}{rest}").into(),
        ))])
    }
}
