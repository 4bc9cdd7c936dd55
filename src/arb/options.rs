//! Checks a program's `OPTION` lines.

use super::check::Checker;
use super::failure::{Checked, Failure, fail};
use super::syntax::Word;
use super::{Fog, ShaderStage};

fn known_options(stage: ShaderStage) -> &'static [&'static str] {
    match stage {
        ShaderStage::Vertex => &["ARB_position_invariant"],
        ShaderStage::Fragment => &[
            "ARB_precision_hint_fastest",
            "ARB_precision_hint_nicest",
            "ARB_fragment_program_shadow",
            "ARB_draw_buffers",
            "ATI_draw_buffers",
            "ARB_fragment_coord_origin_upper_left",
            "ARB_fragment_coord_pixel_center_integer",
            "ARB_fog_linear",
            "ARB_fog_exp",
            "ARB_fog_exp2",
        ],
    }
}

fn check_known(name: Word<'_>, stage: ShaderStage) -> Checked<()> {
    let Word { text, span } = name;
    if text.starts_with("NV_") {
        let message = format!("`{text}` is an NVIDIA extension, which other drivers refuse");
        return fail(
            span,
            message,
            "remove the option, and use only instructions of ARB 1.0",
        );
    }
    let known = known_options(stage);
    if !known.contains(&text) {
        let message = format!("`{text}` is not an option of {stage} programs");
        let hint = format!("the options are {}", known.join(", "));
        let choices = known.iter().copied();
        return Err(Failure::misspelt(
            Word { text, span },
            message,
            choices,
            hint,
        ));
    }
    Ok(())
}

/// Records one of several options that exclude each other.
fn choose<T: PartialEq + Copy>(chosen: &mut Option<T>, choice: T, name: Word<'_>) -> Checked<()> {
    if *chosen.get_or_insert(choice) != choice {
        let message = format!("`{}` conflicts with an option above", name.text);
        return fail(name.span, message, "keep one of them");
    }
    Ok(())
}

impl<'s> Checker<'s> {
    pub fn option(&mut self, name: Word<'s>) -> Checked<()> {
        check_known(name, self.stage)?;
        let options = &mut self.options;
        match name.text {
            "ARB_position_invariant" => options.position_invariant = true,
            "ARB_fragment_program_shadow" => options.shadow = true,
            "ARB_draw_buffers" | "ATI_draw_buffers" => options.draw_buffers = true,
            "ARB_fragment_coord_origin_upper_left" => options.origin_upper_left = true,
            "ARB_fragment_coord_pixel_center_integer" => options.pixel_center_integer = true,
            other => match Fog::from_name(other) {
                Some(fog) => choose(&mut options.fog, fog, name)?,
                None => choose(&mut self.precision_hint, other, name)?,
            },
        }
        Ok(())
    }
}
