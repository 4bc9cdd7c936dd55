//! Ends a frame's input at a press of a button.
//!
//! egui gives a press to what is under the pointer at the end of the frame. When frames are slow, a
//! quick drag would then start on something else than was pressed.

use egui::Event;

#[derive(Default)]
pub struct Presses {
    held_back: Vec<Event>,
}

impl Presses {
    /// Keeps what follows a press for the next frame, and returns whether that is anything.
    pub fn split(&mut self, events: &mut Vec<Event>) -> bool {
        events.splice(..0, self.held_back.drain(..));
        let is_press = |event: &Event| matches!(event, Event::PointerButton { pressed: true, .. });
        if let Some(press) = events.iter().position(is_press)
            && events[press..]
                .iter()
                .any(|event| matches!(event, Event::PointerMoved(_)))
        {
            self.held_back = events.split_off(press + 1);
        }
        !self.held_back.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use egui::{PointerButton, pos2};

    use super::*;

    #[test]
    fn a_move_after_a_press_waits_for_the_next_frame() {
        let press = Event::PointerButton {
            pos: pos2(1.0, 1.0),
            button: PointerButton::Primary,
            pressed: true,
            modifiers: Default::default(),
        };
        let moved = |x| Event::PointerMoved(pos2(x, 1.0));
        let mut presses = Presses::default();
        let mut events = vec![moved(1.0), press.clone(), moved(50.0)];
        assert!(presses.split(&mut events));
        assert_eq!(events, [moved(1.0), press]);
        let mut events = vec![moved(60.0)];
        assert!(!presses.split(&mut events));
        assert_eq!(events, [moved(50.0), moved(60.0)]);
    }
}
