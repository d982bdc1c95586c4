//! `if`, `match`, `return` and `Option`.

use alinea::geometry::{Capsule, Obb, Ray, Sphere};
use alinea::{Mat2, Mat3, Vec3, Vec4, formula, vec3, vec4};

use crate::Input;

agree!(nested_ifs early_returns matches_of_all_kinds lazy_logic options solids labelled_block);

#[formula]
fn nested_ifs(Input { mut v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let late;
    if v.x < 0.0 {
        v.y = v.y.sin();
        late = 1.0;
    } else if k > 20 {
        if v.z > v.w {
            v *= 2.0;
        }
        late = v.z.exp();
    } else {
        late = 3.0;
    }
    let (a, b) = if k % 2 == 0 { (v.x, late) } else { (late, v.y) };
    (v.z, v.w) = (v.w + a, v.z - b);
    v
}

#[formula]
fn early_returns(input: Input, _: &[Vec4]) -> Vec4 {
    if input.k == 0 {
        return Vec4::W;
    }
    let scale = if input.n < 0 {
        if input.v.x > 1.0 {
            return input.v.normalize();
        }
        2.0
    } else {
        input.v.y.cos()
    };
    if scale > 0.5 { input.v * scale } else { -Vec4::ONE }
}

const SPECIAL: u32 = 17;

#[formula]
fn matches_of_all_kinds(Input { v, k, n }: Input, _: &[Vec4]) -> Vec4 {
    let x = match k {
        0 | 1 => 10.0,
        SPECIAL => return v,
        small @ 2..=9 if v.x > 0.0 => small as f32,
        30.. => v.y.atan2(v.x),
        other => -(other as f32),
    };
    let y = match (v.x < 0.0, n.signum()) {
        (true, -1) => 1.0,
        (true, _) => 2.0,
        (false, sign) => sign as f32 * 8.0,
    };
    vec4(x, y, matches!(k, 3..20 | 39) as u8 as f32, f32::from((0.0..1.0).contains(&v.w)))
}

#[formula]
fn counted(calls: &mut u32, result: bool) -> bool {
    *calls += 1;
    result
}

#[formula]
fn lazy_logic(Input { v, k, .. }: Input, table: &[Vec4]) -> Vec4 {
    let mut calls = 0;
    let a = (k as usize) < table.len() && table[k as usize].x > 0.0;
    let b = v.x > 0.0 || counted(&mut calls, v.y > 0.0) && !counted(&mut calls, v.z > 0.0);
    vec4(a as u32 as f32, b as u32 as f32, calls as f32, (a == b) as i32 as f32)
}

#[formula]
fn nearest_hit(origin: Vec3, towards: Vec3) -> Option<f32> {
    let ray = Ray::new(origin, towards.try_normalize()?);
    let (near, _) = ray.try_intersect_sphere(Sphere::new(vec3(0.5, 0.0, 0.0), 1.5))?;
    if near < 0.0 { None } else { Some(near) }
}

#[formula]
fn options(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let Some(inverse) = Mat2::from_cols_array(&[v.x, v.y, v.z.floor(), v.w.floor()]).try_inverse()
    else {
        return Vec4::splat(7.0);
    };
    let hit = nearest_hit(v.truncate(), Vec3::X * v.w.trunc());
    let mut out = vec4(inverse.determinant(), hit.unwrap_or(-1.0), 0.0, 0.0);
    if let Some(t) = hit
        && let Some(less) = k.checked_sub(20)
        && t < 1.0
    {
        out.z = t + less as f32;
    } else {
        out.w = hit.map_or(5.0, |t| t * 2.0);
    }
    match hit {
        Some(t) if t > 0.5 => out + hit.unwrap(),
        Some(_) | None => out,
    }
}

#[formula]
fn solids(Input { v, .. }: Input, _: &[Vec4]) -> Vec4 {
    let ray = Ray::new(v.truncate(), vec3(v.w, 0.3, -v.z));
    let obb = Obb::new(Vec3::X, Mat3::from_rotation_z(0.5), vec3(1.0, 2.0, 0.5));
    let (a, b) = ray.try_intersect_obb(obb).unwrap_or((-1.0, -1.0));
    let capsule = Capsule::new(Vec3::NEG_Y, Vec3::Y, 0.8);
    let (c, d) = ray.try_intersect_capsule(capsule).unwrap_or((-1.0, -1.0));
    vec4(a, b, c, d)
}

#[formula]
fn labelled_block(Input { mut v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let w = 'found: {
        if k < 10 {
            break 'found 1.0;
        }
        v.x += 1.0;
        if v.x > 1.0 {
            break 'found v.x.ln();
        }
        v.y = 9.0;
        3.0
    };
    v.with_w(w)
}
