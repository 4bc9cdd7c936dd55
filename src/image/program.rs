//! An image program as a tree of functions over the names of files.

use super::ProgramError;
use crate::dialect::Dialect;
use crate::limits;
use crate::syntax::{ImageFunction, ImageKind, ImageProgram, ImageStep};

/// A program or a part of one. Its text is at most 255 bytes, which bounds the depth.
pub(super) enum Node {
    File(String),
    Call(Call),
}

pub(super) struct Call {
    pub function: ImageFunction,
    pub operands: Vec<Node>,
    pub numbers: [f32; 4],
    /// Its part of the program's text.
    pub text: String,
}

impl Node {
    pub fn parse(text: &str, dialect: Dialect, kind: ImageKind) -> Result<Self, ProgramError> {
        let text = &text[..text.floor_char_boundary(limits::IMAGE_PROGRAM_BYTES)];
        let program = ImageProgram::parse(text.as_bytes(), dialect, kind);
        let mut stack = Vec::new();
        for step in &program.steps {
            let node = match *step {
                ImageStep::File(Some(token)) => {
                    Self::File(String::from_utf8_lossy(&program.lexer.text(token)).into_owned())
                }
                ImageStep::File(None) => return Err(ProgramError::Unfinished(text.to_owned())),
                ImageStep::Call(function, numbers, span) => Self::Call(Call {
                    function,
                    operands: stack.split_off(stack.len().saturating_sub(function.image_count())),
                    numbers,
                    text: text.get(span.range()).unwrap_or(text).to_owned(),
                }),
            };
            stack.push(node);
        }
        stack.pop().ok_or(ProgramError::Empty)
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::File(_) => &[],
            Self::Call(call) => &call.operands,
        }
    }

    /// Its name, if it is only a file.
    pub fn as_file(&self) -> Option<&str> {
        match self {
            Self::File(name) => Some(name),
            Self::Call(_) => None,
        }
    }

    /// This node and all below it, operands first.
    pub fn all(&self) -> Vec<&Self> {
        let below = self.operands().iter().flat_map(Self::all);
        below.chain([self]).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.all().into_iter().filter_map(Self::as_file)
    }

    /// Replaces the name of each file for which `rename` gives another.
    pub fn rename_files(&mut self, rename: &impl Fn(&str) -> Option<String>) {
        match self {
            Self::File(name) => {
                if let Some(other) = rename(name) {
                    *name = other;
                }
            }
            Self::Call(call) => {
                for operand in &mut call.operands {
                    operand.rename_files(rename);
                }
            }
        }
    }

    pub fn makes_normals(&self) -> bool {
        match self {
            Self::File(_) => false,
            Self::Call(call) => {
                call.function.makes_normals() || call.operands.iter().any(Self::makes_normals)
            }
        }
    }
}
