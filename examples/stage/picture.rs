//! Frames of particles, side by side in an SVG file.

use std::collections::BTreeMap;

use alinea::{Vec2, Vec3};

/// A particle's place in a frame, from 0 to 1 with y up, and its shade, from 0 to 1.
pub type Dot = (Vec2, f32);

pub struct Look {
    /// A frame's width and height.
    pub pixels: [usize; 2],
    pub frames_in_a_row: usize,
    /// The colours of the shades 0 and 1.
    pub colours: [Vec3; 2],
}

const SHADES: usize = 8;
const GAP: usize = 4;
/// Particles snap to places this many pixels apart, which bounds the file's size.
const DOT: f32 = 2.0;

impl Look {
    pub fn draw(&self, time: f32, dots: &[Dot]) -> String {
        let [width, height] = self.pixels;
        // A later dot hides an earlier one in its place.
        let mut shade_at = BTreeMap::new();
        for &(place, shade) in
            dots.iter().filter(|(place, _)| place.cmpge(0.0).all() && place.cmple(1.0).all())
        {
            let [x, y] = [place.x * width as f32, (1.0 - place.y) * height as f32]
                .map(|at| (at / DOT) as i32);
            shade_at.insert((y, x), ((shade * SHADES as f32) as usize).min(SHADES - 1));
        }
        let mut frame = format!(r##"<rect width="{width}" height="{height}" fill="#10151f"/>"##);
        for shade in 0..SHADES {
            let (mut path, mut pen) = (String::from("M.5 .5"), (0, 0));
            for (&(y, x), _) in shade_at.iter().filter(|&(_, &own)| own == shade) {
                path += &format!("m{} {}h0", x - pen.0, y - pen.1);
                pen = (x, y);
            }
            let colour = self.colours[0]
                .lerp(self.colours[1], shade as f32 / (SHADES - 1) as f32)
                .as_u8vec3();
            let [red, green, blue] = colour.to_array();
            frame += &format!(
                r#"<path transform="scale({DOT})" stroke="rgb({red},{green},{blue})" d="{path}"/>"#
            );
        }
        frame
            + &format!(
                r##"<text x="{}" y="16" text-anchor="end" fill="#9aa7bd">t = {time:.2}</text>"##,
                width - 6
            )
    }

    pub fn sheet(&self, frames: &[String]) -> String {
        let ([across, down], columns) = (self.pixels.map(|side| side + GAP), self.frames_in_a_row);
        let (width, height) = (columns * across - GAP, frames.len().div_ceil(columns) * down - GAP);
        let place = |(number, frame): (usize, &String)| {
            let (x, y) = (number % columns * across, number / columns * down);
            format!("<g transform=\"translate({x} {y})\">{frame}</g>\n")
        };
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             font-family=\"sans-serif\" font-size=\"12\" stroke-width=\"1.5\" stroke-linecap=\"round\">\n{}</svg>\n",
            frames.iter().enumerate().map(place).collect::<String>()
        )
    }
}
