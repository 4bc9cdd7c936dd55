//! The instructions of both languages, and the shape of each.

use super::ShaderStage;

words! {
    /// An instruction of either language.
    pub enum Opcode {
        Abs = "ABS", Add = "ADD", Arl = "ARL", Cmp = "CMP", Cos = "COS", Dp3 = "DP3",
        Dp4 = "DP4", Dph = "DPH", Dst = "DST", Ex2 = "EX2", Exp = "EXP", Flr = "FLR",
        Frc = "FRC", Kil = "KIL", Lg2 = "LG2", Lit = "LIT", Log = "LOG", Lrp = "LRP",
        Mad = "MAD", Max = "MAX", Min = "MIN", Mov = "MOV", Mul = "MUL", Pow = "POW",
        Rcp = "RCP", Rsq = "RSQ", Scs = "SCS", Sge = "SGE", Sin = "SIN", Slt = "SLT",
        Sub = "SUB", Swz = "SWZ", Tex = "TEX", Txb = "TXB", Txp = "TXP", Xpd = "XPD",
    }
}

impl Opcode {
    /// Whether a kind of program has this instruction.
    pub const fn is_in(self, stage: ShaderStage) -> bool {
        use Opcode::*;
        match stage {
            ShaderStage::Vertex => {
                !matches!(self, Cmp | Cos | Kil | Lrp | Scs | Sin | Tex | Txb | Txp)
            }
            ShaderStage::Fragment => !matches!(self, Arl | Exp | Log),
        }
    }

    /// What it computes from its sources a, b and c.
    pub const fn meaning(self) -> &'static str {
        use Opcode::*;
        match self {
            Abs => "the absolute value of a",
            Add => "a + b",
            Arl => "the floor of a, into an address register",
            Cmp => "b where a < 0, else c",
            Cos => "the cosine of a, in radians",
            Dp3 => "the dot product of three components",
            Dp4 => "the dot product of four components",
            Dph => "the dot product of (a.xyz, 1) and b",
            Dst => "(1, a.y * b.y, a.z, b.w)",
            Ex2 => "2 to the power of a",
            Exp => "(2^floor(a), the fraction of a, 2^a, 1)",
            Flr => "the floor of a",
            Frc => "a minus its floor",
            Kil => "discards the fragment if any component is below 0",
            Lg2 => "the base-2 logarithm of a",
            Lit => "(1, diffuse, specular, 1) from N.L, N.H and the exponent in a.w",
            Log => "(exponent, mantissa, base-2 logarithm, 1) of the absolute value of a",
            Lrp => "a * b + (1 - a) * c",
            Mad => "a * b + c",
            Max => "the greater of a and b",
            Min => "the lesser of a and b",
            Mov => "a",
            Mul => "a * b",
            Pow => "a to the power of b",
            Rcp => "1 / a",
            Rsq => "1 over the square root of the absolute value of a",
            Scs => "the cosine and the sine of a, in x and y",
            Sge => "1 where a >= b, else 0",
            Sin => "the sine of a, in radians",
            Slt => "1 where a < b, else 0",
            Sub => "a - b",
            Swz => "components of a, or 0 or 1, each with its own sign",
            Tex => "a texture's colour at a",
            Txb => "a texture's colour at a, with the mip level moved by a.w",
            Txp => "a texture's colour at a.xyz / a.w",
            Xpd => "the cross product of a and b",
        }
    }

    /// How many registers it reads.
    pub const fn sources(self) -> usize {
        use Opcode::*;
        match self {
            Cmp | Lrp | Mad => 3,
            Add | Dp3 | Dp4 | Dph | Dst | Max | Min | Mul | Pow | Sge | Slt | Sub | Xpd => 2,
            _ => 1,
        }
    }

    /// Whether its sources are single components.
    pub const fn is_scalar(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Arl | Cos | Ex2 | Exp | Lg2 | Log | Pow | Rcp | Rsq | Scs | Sin
        )
    }

    /// Whether it reads a texture.
    pub const fn samples(self) -> bool {
        matches!(self, Self::Tex | Self::Txb | Self::Txp)
    }
}
