//! The statements of `main`: the instructions, and what OpenGL does before and after them.

use super::Writer;
use super::expressions::{ZEROS, swizzle};
use crate::arb::{Attribute, Fog, Instruction, Opcode, Output, Parameter, Register};

fn saturated(value: &str) -> String {
    format!("clamp({value}, 0.0, 1.0)")
}

impl Writer<'_> {
    pub(super) fn write_statements(&mut self, outputs: &[Output]) {
        let program = self.program;
        if program.options.position_invariant {
            self.fixed_position();
        }
        // Discarding at once would spoil the derivatives of later texture reads.
        let kills = program
            .instructions
            .iter()
            .any(|it| it.opcode == Opcode::Kil);
        let killed = self.names.claim("killed");
        if kills {
            self.locals.push(format!("bool {killed} = false;"));
        }
        let mut remarks = std::mem::take(&mut self.comments.instructions).into_iter();
        for instruction in &program.instructions {
            let remarks = remarks.next().unwrap_or_default();
            let statement = self.statement(instruction, &killed);
            self.statements.extend(remarks.above);
            self.statements.push(match remarks.beside {
                Some(comment) => format!("{statement} {comment}"),
                None => statement,
            });
        }
        self.statements.append(&mut self.comments.closing);
        if let Some(fog) = program.options.fog {
            self.fog(fog);
        }
        for &output in outputs {
            self.finish_output(output);
        }
        if kills {
            self.statements.push(format!("if ({killed}) discard;"));
        }
    }

    fn statement(&self, instruction: &Instruction, killed: &str) -> String {
        let lanes: Vec<_> = instruction.written().collect();
        let mut value = self.result(instruction, &lanes);
        if instruction.saturate {
            value = saturated(&value);
        }
        match &instruction.destination {
            Some(destination) => {
                let name = self.register(&destination.register);
                format!("{name}{} = {value};", swizzle(&lanes))
            }
            // Only KIL has no destination.
            None => format!("{killed} = {killed} || any(lessThan({value}, {ZEROS}));"),
        }
    }

    /// What `ARB_position_invariant` stands for.
    fn fixed_position(&mut self) {
        let position = self.register(&Register::Attribute(self.program.position_attribute()));
        for row in 0..4 {
            let lane = swizzle(&[row.into()]);
            let row = self.register(&Register::Parameter(Parameter::mvp_row(row)));
            let statement = format!("gl_Position{lane} = dot({position}, {row});");
            self.statements.push(statement);
        }
    }

    /// What the `ARB_fog` options stand for.
    fn fog(&mut self, fog: Fog) {
        let fog_color = self.register(&Register::Parameter(Parameter::fog_color()));
        let params = self.register(&Register::Parameter(Parameter::fog_params()));
        let distance = self.register(&Register::Attribute(Attribute::FogCoord));
        let depth = format!("{params}.x * {distance}.x");
        let clearness = saturated(&match fog {
            Fog::Linear => format!("({params}.z - {distance}.x) * {params}.w"),
            Fog::Exp => format!("exp(-{depth})"),
            Fog::Exp2 => format!("exp(-({depth}) * ({depth}))"),
        });
        let color = self.register(&Register::Output(Output::FragmentColor(0)));
        self.statements.extend([
            format!("{color} = {};", saturated(&color)),
            format!("{color}.xyz = mix({fog_color}.xyz, {color}.xyz, {clearness});"),
        ]);
    }

    fn finish_output(&mut self, output: Output) {
        let name = self.register(&Register::Output(output));
        self.statements.push(match output {
            Output::Color { .. } => format!("{name} = {};", saturated(&name)),
            Output::FogCoord => format!("{name}.yzw = vec3(0.0, 0.0, 1.0);"),
            Output::PointSize => format!("gl_PointSize = {name}.x;"),
            Output::Depth => format!("gl_FragDepth = {};", saturated(&format!("{name}.z"))),
            Output::Position | Output::TexCoord(_) | Output::FragmentColor(_) => return,
        });
    }
}
