// `Sprite` and `Camera` are declared by renderer.rs.

@group(0) @binding(0) var<uniform> camera: Camera;
// Red is 1 inside the water and 0 outside. Green is that times the speed.
@group(0) @binding(1) var field: texture_2d<f32>;

// The field's value at the surface. A lone particle rises just above it.
const SURFACE = 0.19;
const TO_LIGHT = vec2f(-0.34, 0.94);

struct Corner {
    @builtin(position) clip: vec4f,
    // From -1 to 1 across the sprite.
    @location(0) offset: vec2f,
    @location(1) colour: vec4f,
}

fn square(corner: u32) -> vec2f {
    return vec2f(vec2u(corner & 1, corner >> 1)) * 2.0 - 1.0;
}

fn to_clip(place: vec2f) -> vec4f {
    return vec4f((place - camera.corner) / camera.size * 2.0 - 1.0, 0.0, 1.0);
}

@vertex
fn splat_vertex(sprite: Sprite, @builtin(vertex_index) corner: u32) -> Corner {
    let radius = max(2.3 * camera.spacing, 2.0 * camera.pixel);
    // A splat's integral is its particle's area.
    let peak = 4.0 / 3.14159 * pow(camera.spacing / radius, 2.0);
    let offset = square(corner);
    return Corner(to_clip(sprite.position + offset * radius), offset, peak * vec4f(1.0, length(sprite.velocity), 0.0, 0.0));
}

@fragment
fn splat_fragment(corner: Corner) -> @location(0) vec4f {
    let rest = max(1.0 - dot(corner.offset, corner.offset), 0.0);
    return corner.colour * rest * rest * rest;
}

@vertex
fn shade_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(square(corner), 0.0, 1.0);
}

fn field_at(place: vec2f) -> vec2f {
    let from_corner = (place - camera.corner) / camera.pixel;
    let size = vec2f(textureDimensions(field));
    return textureLoad(field, vec2i(clamp(vec2f(from_corner.x, size.y - from_corner.y), vec2f(0.0), size - 1.0)), 0).xy;
}

// The tank's back wall, ruled every quarter of a unit.
fn backdrop(place: vec2f) -> vec3f {
    let to_rule = abs(fract(place * 4.0 + 0.5) - 0.5) / 4.0;
    let rule = 1.0 - smoothstep(0.0, 1.2 * camera.pixel, min(to_rule.x, to_rule.y));
    let height = saturate(place.y / camera.tank.y);
    return mix(vec3f(0.10, 0.14, 0.21), vec3f(0.043, 0.059, 0.09), height) + 0.04 * rule * (1.0 - height);
}

// How much water the light has crossed on its way here.
fn depth_at(place: vec2f) -> f32 {
    var depth = 0.0;
    for (var i = 0.5; i < 32.0; i += 1.0) {
        // The samples lie closest together near the place itself.
        depth += min(field_at(place + TO_LIGHT * i * i / 1024.0).x, 1.0) * i / 512.0;
    }
    return depth;
}

fn water(place: vec2f, here: vec2f, outwards: vec2f) -> vec3f {
    let light = exp(-2.2 * depth_at(place));
    let still = mix(vec3f(0.02, 0.16, 0.42), vec3f(0.07, 0.50, 0.82), light);
    let body = mix(still, vec3f(0.45, 0.88, 0.97), 0.75 * smoothstep(0.3, 3.2, here.y / here.x));
    let rim = 1.0 - smoothstep(SURFACE, 0.62, here.x);
    return mix(body, vec3f(0.85, 0.97, 1.0), rim * (0.4 + 0.4 * dot(outwards, TO_LIGHT)));
}

@fragment
fn shade_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let place = camera.corner + vec2f(0.0, camera.size.y) + pixel.xy * vec2f(1.0, -1.0) * camera.pixel;
    // The floor and the walls.
    let outside = max(max(-place.x, place.x - camera.tank.x), -place.y);
    if outside > 0.0 {
        let glass = vec3f(0.30, 0.38, 0.50) * f32(outside < 0.025) * saturate(1.1 - place.y / camera.tank.y);
        return vec4f(vec3f(0.043, 0.059, 0.09) + glass, 1.0);
    }

    let here = field_at(place);
    var colour = backdrop(place);
    if here.x > 0.01 {
        let across = vec2f(camera.pixel, 0.0);
        let slope = 0.5 * vec2f(
            field_at(place + across).x - field_at(place - across).x,
            field_at(place + across.yx).x - field_at(place - across.yx).x,
        );
        let steepness = length(slope) + 1e-4;
        let cover = saturate((here.x - SURFACE) / steepness + 0.5);
        colour = mix(colour, water(place, here, -slope / steepness) + 0.5 * (colour - 0.12), cover);
    }
    return vec4f(colour, 1.0);
}

// A fleck of foam is stretched along its way.
@vertex
fn foam_vertex(sprite: Sprite, @builtin(vertex_index) corner: u32) -> Corner {
    let along = normalize(sprite.velocity);
    let radius = max(0.6 * camera.spacing, 1.2 * camera.pixel);
    let offset = square(corner);
    let reach = along * offset.x * (1.0 + 0.5 * length(sprite.velocity)) + vec2f(-along.y, along.x) * offset.y;
    return Corner(to_clip(sprite.position + reach * radius), offset, vec4f(sqrt(sprite.froth)));
}

@fragment
fn foam_fragment(corner: Corner) -> @location(0) vec4f {
    return corner.colour * (1.0 - smoothstep(0.3, 1.0, length(corner.offset)));
}
