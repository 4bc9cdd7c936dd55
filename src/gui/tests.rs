//! The rules of the timeline and the layout.
