//! The two stages of a pipeline that run a shader.

use std::ops::{Index, IndexMut};

words! {
    /// The two kinds of shader.
    pub enum ShaderStage { Vertex = "vertex", Fragment = "fragment" }
}

impl ShaderStage {
    pub(crate) const fn to_naga(self) -> naga::ShaderStage {
        match self {
            Self::Vertex => naga::ShaderStage::Vertex,
            Self::Fragment => naga::ShaderStage::Fragment,
        }
    }

    /// The name of the entry point in a shader that idmtr has built.
    pub(crate) fn entry_point(self) -> String {
        format!("{self}_main")
    }
}

/// One value for the vertex shader and one for the fragment shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PerStage<T> {
    /// That of the vertex shader.
    pub vertex: T,
    /// That of the fragment shader.
    pub fragment: T,
}

impl<T> PerStage<T> {
    /// Computes the value of each stage, the vertex shader's first.
    pub fn from_fn(mut value: impl FnMut(ShaderStage) -> T) -> Self {
        Self {
            vertex: value(ShaderStage::Vertex),
            fragment: value(ShaderStage::Fragment),
        }
    }

    /// Changes both values, the vertex shader's first.
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> PerStage<U> {
        PerStage {
            vertex: change(self.vertex),
            fragment: change(self.fragment),
        }
    }

    /// Borrows both values.
    pub fn as_ref(&self) -> PerStage<&T> {
        PerStage {
            vertex: &self.vertex,
            fragment: &self.fragment,
        }
    }

    /// Both values, the vertex shader's first.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.vertex, &self.fragment].into_iter()
    }
}

impl<T> Index<ShaderStage> for PerStage<T> {
    type Output = T;

    fn index(&self, stage: ShaderStage) -> &T {
        match stage {
            ShaderStage::Vertex => &self.vertex,
            ShaderStage::Fragment => &self.fragment,
        }
    }
}

impl<T> IndexMut<ShaderStage> for PerStage<T> {
    fn index_mut(&mut self, stage: ShaderStage) -> &mut T {
        match stage {
            ShaderStage::Vertex => &mut self.vertex,
            ShaderStage::Fragment => &mut self.fragment,
        }
    }
}
