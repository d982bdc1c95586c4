//! The way to a field, such as `Scene.lights[0].color`.

use core::fmt::{self, Display, Formatter};

use super::description::{Description, Kind};
use super::text::Text;

/// How many structs, arrays, matrices and vectors may lie one inside the other.
pub const MAX_DEPTH: usize = 16;

/// The way from a type to one of its parts: a field's index in a struct, 0 in a sequence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Path {
    root: &'static Description,
    steps: [u32; MAX_DEPTH],
    len: u8,
}

impl Path {
    pub const fn new(root: &'static Description) -> Self {
        Self { root, steps: [0; _], len: 0 }
    }

    pub const fn is_full(&self) -> bool {
        self.len as usize == MAX_DEPTH
    }

    pub const fn then(mut self, index: usize) -> Self {
        self.steps[self.len as usize] = index as u32;
        self.len += 1;
        self
    }

    /// Returns the type at the end of the path.
    pub const fn target(&self) -> &'static Description {
        self.after(self.len as usize)
    }

    /// Returns the struct and the index of the last field on the path.
    pub const fn last_field(&self) -> Option<(&'static Description, usize)> {
        let mut step = self.len as usize;
        while step > 0 {
            step -= 1;
            let parent = self.after(step);
            if let Kind::Struct { .. } = parent.kind {
                return Some((parent, self.steps[step] as usize));
            }
        }
        None
    }

    const fn after(&self, steps: usize) -> &'static Description {
        let Some(last) = steps.checked_sub(1) else { return self.root };
        let parent = self.after(last).unwrapped();
        match parent.kind {
            Kind::Repeat { element, .. } => element,
            _ => parent.fields()[self.steps[last] as usize].description,
        }
    }

    pub const fn write(&self, text: &mut Text) {
        text.rust_type(self.root);
        let mut step = 0;
        while step < self.len as usize {
            match self.after(step).fields() {
                [] => text.say("[0]"),
                fields => text.say(".").say(fields[self.steps[step] as usize].name),
            };
            step += 1;
        }
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = Text::new();
        self.write(&mut text);
        f.pad(text.as_str())
    }
}
