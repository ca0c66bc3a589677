//! Writes a map as SVG, whose coordinates are the game's X and Z.

use std::collections::BTreeSet;

use super::{Map, Spot, Trail, VoiceTrail, outline, spot};

/// The longer side of what is drawn.
const PIXELS: f64 = 1000.0;
const MARGIN: f64 = 50.0;
/// Walls and trails are rounded to this share of a pixel, which leaves room to zoom in.
const GRAIN: f64 = 0.125;
/// A circle that is so many times wider than all else would shrink that to a dot, and is cut off.
const WIDEST_CIRCLE: f64 = 50.0;
const BLUE: &str = "#1558d6";
const TEAL: &str = "#00838f";

struct Frame {
    low: Spot,
    high: Spot,
}

impl Frame {
    fn hold(&mut self, centre: Spot, radius: f64) {
        self.low = [0, 1].map(|axis| self.low[axis].min(centre[axis] - radius));
        self.high = [0, 1].map(|axis| self.high[axis].max(centre[axis] + radius));
    }

    fn size(&self) -> Spot {
        [0, 1].map(|axis| self.high[axis] - self.low[axis])
    }

    fn longer_side(&self) -> f64 {
        self.size()[0].max(self.size()[1])
    }

    fn around(map: &Map, metre: f64) -> Self {
        let listener = map.listeners.iter().map(|(trail, _)| trail);
        let start = listener.clone().next().map_or([0.0; 2], Trail::end);
        let mut frame = Self {
            low: start,
            high: start,
        };
        frame.hold(start, 2.0 * metre);
        let trails = listener.chain(map.voices.values().map(|voice| &voice.trail));
        let corners = map.triangles.iter().flatten();
        corners
            .map(|corner| spot(corner.map(f32::from_bits)))
            .chain(map.zones.iter().flat_map(|(_, corners)| *corners))
            .chain(map.portals.values().copied())
            .chain(trails.flat_map(|trail| trail.0.iter().copied()))
            .for_each(|spot| frame.hold(spot, 0.0));
        let widest = WIDEST_CIRCLE * frame.longer_side() / 2.0;
        for voice in map.voices.values() {
            let radii = [voice.min, voice.max].map(f64::from).into_iter();
            radii
                .filter(|&radius| radius <= widest)
                .for_each(|radius| frame.hold(voice.trail.end(), radius));
        }
        // The scale needs some width.
        let middle = [0, 1].map(|axis| frame.low[axis].midpoint(frame.high[axis]));
        frame.hold(middle, frame.longer_side() / 4.0);
        frame
    }
}

/// Knows how large a pixel is in the game's units.
#[derive(Clone, Copy)]
struct Pen {
    pixel: f64,
}

impl Pen {
    /// With no more digits than can be seen.
    fn number(self, value: f64) -> String {
        let digits = (2.0 - self.pixel.log10()).ceil().clamp(1.0, 20.0) as usize;
        let text = format!("{value:.digits$}");
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    fn pixels(self, count: f64) -> String {
        self.number(count * self.pixel)
    }

    /// A group whose content is in pixels from `at`: renderers spoil text in very small sizes.
    fn pinned(self, at: Spot, content: &str) -> String {
        let ([x, y], pixel) = (at.map(|x| self.number(x)), self.pixel as f32);
        format!(r#"<g transform="translate({x} {y}) scale({pixel})">{content}</g>"#)
    }

    fn trail(self, trail: &Trail, attributes: &str) -> String {
        let mut spots = trail.0.clone();
        let least = 4.0 * GRAIN * self.pixel;
        spots.dedup_by(|next, last| (next[0] - last[0]).hypot(next[1] - last[1]) < least);
        if spots.len() < 2 {
            return String::new();
        }
        spots.extend(Some(trail.end()).filter(|end| spots.last() != Some(end)));
        let points = spots.iter().map(|at| at.map(|x| self.number(x)).join(","));
        let points = points.collect::<Vec<_>>().join(" ");
        format!(r#"<polyline points="{points}" fill="none" {attributes}/>"#)
    }

    fn zone(self, name: &str, [low, high]: [Spot; 2]) -> String {
        let [x, y, width, height] =
            [low[0], low[1], high[0] - low[0], high[1] - low[1]].map(|x| self.number(x));
        let label = format!(
            r##"<text x="4" y="15" fill="#6a3fb5">{}</text>"##,
            escape(name)
        );
        format!(
            r##"<g class="zone"><rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#6a3fb5" fill-opacity="0.08" stroke="#6a3fb5" stroke-opacity="0.6"/>{}</g>"##,
            self.pinned(low, &label)
        )
    }

    /// `crowd` is the number of voices: the more, the fainter each, so that the walls show.
    fn voice(self, file: &str, voice: &VoiceTrail, crowd: usize) -> String {
        let [red, green, blue] = voice.colour.map(|share| (255.0 * share).round() as u8);
        let colour = format!("#{red:02x}{green:02x}{blue:02x}");
        let [x, y] = voice.trail.end().map(|x| self.number(x));
        let [min, max] = [voice.min, voice.max].map(|radius| self.number(radius.into()));
        let opacity = (4.0 / (crowd as f64).sqrt()).clamp(0.15, 1.0);
        let fill = 0.12 * opacity;
        format!(
            r#"<g class="voice" stroke="{colour}"><title>{}: {:.0}% blocked</title>{}<circle cx="{x}" cy="{y}" r="{min}" fill="{colour}" fill-opacity="{fill:.3}"/><circle cx="{x}" cy="{y}" r="{max}" fill="none" stroke-opacity="{opacity:.2}"/><path d="M{x} {y}h0" stroke-width="{}"/></g>"#,
            escape(file),
            100.0 * voice.occlusion,
            self.trail(&voice.trail, ""),
            self.pixels(5.0),
        )
    }

    fn portal(self, name: &str, at: Spot) -> String {
        let mark = format!(
            r#"<title>{}</title><path d="M0 -6L6 0L0 6L-6 0Z" fill="white" stroke="{TEAL}" stroke-width="2"/>"#,
            escape(name)
        );
        format!(r#"<g class="portal">{}</g>"#, self.pinned(at, &mark))
    }

    fn way(self, way: &Trail) -> String {
        let [width, dash] = [1.5, 5.0].map(|count| self.pixels(count));
        self.trail(
            way,
            &format!(
                r#"class="way" stroke="{TEAL}" stroke-width="{width}" stroke-dasharray="{dash}""#
            ),
        )
    }

    fn listener(self, trail: &Trail, facing: Spot) -> String {
        let style = format!(r#"stroke="{BLUE}" stroke-width="{}""#, self.pixels(2.0));
        let turn = facing[0].atan2(0.0 - facing[1]).to_degrees();
        let arrow = format!(
            r#"<path d="M0 -9L6 7L0 3L-6 7Z" transform="rotate({turn:.0})" fill="{BLUE}" stroke="white" stroke-width="1"/>"#
        );
        format!(
            r#"<g class="listener"><title>listener</title>{}{}</g>"#,
            self.trail(trail, &style),
            self.pinned(trail.end(), &arrow)
        )
    }

    /// A bar of 1, 2 or 5 times a power of ten metres, and the key to the picture.
    fn scale(self, at: Spot, metre: f64) -> String {
        let most = 120.0 * self.pixel / metre;
        let power = 10_f64.powf(most.log10().floor());
        let mut lengths = [5.0, 2.0].into_iter().map(|digit| digit * power);
        let metres = lengths.find(|&length| length <= most).unwrap_or(power);
        let (bar, metres) = (metres * metre / self.pixel, metres as f32);
        let content = format!(
            r##"<path class="scale" d="M0 25v5h{bar:.1}v-5" fill="none" stroke="black" stroke-width="1.5"/><text x="{:.0}" y="31">{metres} m</text><text x="210" y="31">X to the right, −Z up</text><text x="370" y="31" fill="#00a000">clear</text><text x="412" y="31" fill="red">blocked</text><text x="474" y="31" fill="{BLUE}">listener</text>"##,
            bar + 6.0
        );
        self.pinned(at, &content)
    }
}

pub(super) fn draw(map: &Map, metre: f64) -> String {
    let frame = Frame::around(map, metre);
    let pixel = frame.longer_side() / PIXELS;
    let pen = Pen { pixel };
    let [x, y] = frame.low.map(|x| pen.number(x - MARGIN * pixel));
    let size = frame.size().map(|side| side + 2.0 * MARGIN * pixel);
    let [width, height] = size.map(|side| pen.number(side));
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{:.0}" height="{:.0}" viewBox="{x} {y} {width} {height}" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round" font-family="sans-serif" font-size="13">"#,
            size[0] / pixel,
            size[1] / pixel,
            pen.pixels(1.2),
        ),
        format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="white"/>"#),
    ];
    if !map.triangles.is_empty() {
        // A whole building's lines would run together.
        let thickness = if map.triangles.len() > 1000 { 0.4 } else { 1.5 };
        lines.push(format!(
            r##"<path class="geometry" transform="scale({})" fill="none" stroke="#444" stroke-width="{}" d="{}"/>"##,
            GRAIN * pixel,
            thickness / GRAIN,
            outline::path(&map.triangles, GRAIN * pixel)
        ));
    }
    lines.extend(
        map.zones
            .iter()
            .map(|(name, corners)| pen.zone(name, *corners)),
    );
    // A speaker that repeats would be drawn over itself a thousand times.
    let mut drawn = BTreeSet::new();
    let voices = map.voices.iter();
    let voices = voices.map(|((_, file, _), voice)| pen.voice(file, voice, map.voices.len()));
    let ways = map.ways.values().map(|way| pen.way(way));
    lines.extend(voices.chain(ways).filter(|line| drawn.insert(line.clone())));
    lines.extend(map.portals.iter().map(|(name, at)| pen.portal(name, *at)));
    let listener = map.listeners.iter();
    lines.extend(listener.map(|(trail, facing)| pen.listener(trail, *facing)));
    lines.push(pen.scale([frame.low[0], frame.high[1]], metre));
    lines.join("\n") + "\n</svg>\n"
}

/// XML has no way to write most control characters.
fn escape(text: &str) -> String {
    let is_unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(is_unwritable, "\u{fffd}")
}
