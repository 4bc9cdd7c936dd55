//! A material's numbers as they are now, with a plot of those that move.

use egui::{Color32, Label, RichText, Ui, vec2};
use idmtr::expr::Input;
use idmtr::{Inputs, Material, Registers, Value};

use super::widgets::{Curve, color_of, plot, short_number};
use crate::viewer::theme;

/// Plots show this many seconds, in this many steps.
const PLOT_SECONDS: f32 = 4.0;
const PLOT_STEPS: usize = 96;

/// The colours of a row's curves, which suit red, green, blue and alpha.
const CURVE_COLORS: [Color32; 4] = [
    Color32::from_rgb(240, 120, 110),
    theme::GREEN,
    theme::BLUE,
    theme::TEXT,
];

/// The same inputs at another time.
pub fn at_time(inputs: &Inputs, time: f32) -> Inputs {
    let mut inputs = *inputs;
    inputs.time = time;
    inputs
}

pub struct LiveValues {
    now: Registers,
    /// The values over the seconds around now. It is empty unless the material reads the clock.
    history: Vec<Registers>,
    /// How far through those seconds it is now, from 0 to 1.
    phase: f32,
}

impl LiveValues {
    pub fn of(material: &Material, inputs: &Inputs) -> Self {
        let evaluate_at = |time| {
            let mut registers = Registers::default();
            material.evaluate(&at_time(inputs, time), &mut registers);
            registers
        };
        let start = (inputs.time / PLOT_SECONDS).floor() * PLOT_SECONDS;
        let mut history = Vec::new();
        if material.inputs().contains(Input::TIME) {
            let time_of = |step| start + PLOT_SECONDS * step as f32 / PLOT_STEPS as f32;
            history.extend((0..=PLOT_STEPS).map(time_of).map(evaluate_at));
        }
        Self {
            now: evaluate_at(inputs.time),
            history,
            phase: (inputs.time - start) / PLOT_SECONDS,
        }
    }

    pub fn get(&self, value: Value) -> f32 {
        self.now.get(value)
    }

    pub fn row(&self, ui: &mut Ui, label: &str, values: &[Value]) {
        self.row_with_swatch(ui, label, values, None);
    }

    pub fn color_row(&self, ui: &mut Ui, color: [Value; 4]) {
        let [red, green, blue, _] = self.now.all(color);
        self.row_with_swatch(ui, "color", &color, Some(color_of([red, green, blue])));
    }

    fn row_with_swatch(&self, ui: &mut Ui, label: &str, values: &[Value], swatch: Option<Color32>) {
        ui.horizontal(|ui| {
            ui.add_sized(
                [58.0, 14.0],
                Label::new(RichText::new(label).small().weak()),
            );
            if let Some(color) = swatch {
                let (_, rect) = ui.allocate_space(vec2(12.0, 12.0));
                ui.painter().rect_filled(rect, 2, color);
            }
            let numbers: Vec<_> = values
                .iter()
                .map(|&it| short_number(self.get(it)))
                .collect();
            ui.add(Label::new(RichText::new(numbers.join("  ")).monospace()).truncate());
        });

        let mut curves = Vec::new();
        for (&value, &color) in values.iter().zip(CURVE_COLORS.iter().cycle()) {
            let values: Vec<_> = self.history.iter().map(|then| then.get(value)).collect();
            if values.windows(2).any(|pair| pair[0] != pair[1]) {
                curves.push(Curve { values, color });
            }
        }
        if !curves.is_empty() {
            plot(
                ui,
                &format!("Plot of {label}"),
                &curves,
                24.0,
                Some(self.phase),
            );
        }
    }
}
