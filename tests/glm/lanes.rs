//! Lanes and the aligned layout give the bits that packed single values do.

use alinea::number::{Lanes, Number};
use alinea::{Aligned, Vector, glm};
use fastrand::Rng;

use support::{bits, uniform};

/// Ordinary values, with a special one in about every fourth place.
fn samples(seed: u64) -> [[f64; 4]; 16] {
    let specials = [
        0.0,
        -0.0,
        1.0,
        -2.5,
        1e-40,
        3e-6,
        65520.0,
        1e30,
        3e38,
        1e308,
        1e-320,
        1.01,
        90.0,
        f64::INFINITY,
        f64::NAN,
    ];
    let mut random = Rng::with_seed(seed);
    let mut sample = |()| {
        specials.get(random.usize(..60)).copied().unwrap_or_else(|| uniform(&mut random, -1.5, 1.5))
    };
    [(); 16].map(|()| [(); 4].map(&mut sample))
}

/// Runs each body, which gives a scalar or a vector, on a 4-vector `v` of each kind.
macro_rules! same_everywhere {
    ($T:ty, |$v:ident| $($body:expr),+ $(,)?) => {$(
        for samples in (0..4).map(samples) {
            let $v: Vector<Lanes<$T>, 4> = Vector::from_fn(|i| Lanes::from_array(samples.map(|v| v[i] as $T)));
            let lanes = glm::Components::to_components($body).to_array();
            for (lane, sample) in samples.into_iter().enumerate() {
                let in_lane = lanes.map(|x| bits(x.cast::<f64>().to_array()[lane]));
                let $v: Vector<$T, 4> = Vector::from_array(sample.map(|x| x as $T));
                let packed = glm::Components::to_components($body).to_array();
                let $v = $v.to_layout::<Aligned>();
                let aligned = glm::Components::to_components($body).to_array();
                for results in [packed, aligned] {
                    assert_eq!(results.map(|x| bits(x.cast::<f64>())), in_lane, "{} of {sample:?}", stringify!($body));
                }
            }
        }
    )+};
}

macro_rules! in_width {
    ($name:ident $T:ty) => {
        #[test]
        fn $name() {
            same_everywhere! {
                $T, |v|
                glm::clamp(v, 0.0, v.w),
                glm::sign(v),
                glm::mix(v, v.wzyx(), 0.25),
                glm::smoothstep(0.0, v.x, v),
                glm::mix_bool(v, -v, glm::less_than(v, 0.5)),
                glm::ldexp(v, glm::frexp(v.wzyx()).1),
                glm::round_multiple(v, 0.25),
                glm::floor_multiple(v, v.w) + glm::ceil_multiple(v, v.x),
                glm::asec(v), glm::acsc(v), glm::acoth(v), glm::asech(v), glm::acsch(v),
                glm::sech(v), glm::csch(v),
                glm::faceforward(v, v.wzyx(), v.yxwz() * v.x),
                glm::perspective_fov(v.x, v.y, v.z, v.w, v.x)[0],
                glm::project(v.xyz(), glm::outer_product(v.wzyx(), v.yxwz()), glm::identity(), v),
                glm::quat_cast(glm::outer_product(v, v.wzyx())).to_vec4(),
                glm::perlin_periodic(v.xy(), v.zw() * v.zw()),
                glm::prev_float_by(v, 3),
                glm::convert_srgb_to_linear(glm::convert_linear_to_srgb(v)),
                glm::unpack_half(glm::pack_half(v)),
                glm::unpack_snorm3x10_1x2(glm::pack_snorm3x10_1x2(v)),
                glm::unpack_unorm4x16(glm::pack_unorm4x16(v)),
                glm::unpack_f2x11_1x10(glm::pack_f2x11_1x10(v.xyz())),
                glm::unpack_f3x9_e1x5(glm::pack_f3x9_e1x5(v.xyz())),
                glm::find_nsb(glm::pack_unorm4x8(v), 3),
                glm::find_msb(glm::iround(v * 99.0)),
                glm::round_power_of_two(glm::iround(v * 99.0)),
                glm::bitfield_interleave(glm::pack_half(v.x), glm::pack_half(v.y)),
                glm::perlin(v.xy()) + glm::perlin_periodic(v.xyz(), 3.0) + glm::perlin(v),
                glm::simplex(v.xy()) + glm::simplex(v.xyz()) + glm::simplex(v),
                glm::rotate(glm::look_at(v.xyz(), v.wzy(), v.yxw()), 0.5, v.zyx()) * v,
                glm::perspective_lh_zo(v.x, v.y, v.z, v.w) * v.to_layout::<alinea::Packed>(),
            }
        }
    };
}
in_width!(single_precision f32);
in_width!(double_precision f64);

#[test]
fn a_fused_body_packs_and_shades_as_single_values_do() {
    #[alinea::formula]
    fn shade(v: glm::vec4) -> u32 {
        glm::pack_unorm4x8(glm::convert_linear_to_srgb(glm::fract(v) * glm::simplex(v.xy())))
    }
    let samples = (0..3).flat_map(samples).take(41);
    let colors: Vec<glm::vec4> = samples.map(|v| Vector::from_array(v).cast::<f32>()).collect();
    let mut packed = vec![0_u32; colors.len()];
    alinea::fuse!(|mut packed, colors| packed = shade(colors)).unwrap();
    assert_eq!(packed, colors.iter().map(|&color| shade(color)).collect::<Vec<_>>());
}

#[test]
#[cfg(feature = "cuda")]
fn a_recorded_body_takes_the_rare_paths_as_single_values_do() {
    #[alinea::formula]
    fn rare(v: glm::vec4) -> glm::vec4 {
        let lens = glm::outer_product(v.wzyx(), v.yxwz());
        let seen = glm::project(v.xyz(), lens, lens, v);
        let facing = glm::faceforward(v, v.wzyx(), v * v.x);
        Vector::from_array([seen.x, facing.y, glm::simplex(v.xy()), glm::asech(v.w)])
    }
    let values: Vec<glm::vec4> =
        (0..8).flat_map(samples).map(|v| Vector::from_array(v).cast::<f32>()).collect();
    let gpu = alinea::cuda::Gpu::simulated();
    let (v, mut out) = (gpu.upload(&values).unwrap(), gpu.upload(&values).unwrap());
    alinea::fuse!(|mut out, v| out = rare(v)).unwrap();
    for (out, v) in out.to_vec().unwrap().into_iter().zip(values) {
        assert_eq!(out.to_array().map(bits), rare(v).to_array().map(bits), "{v}");
    }
}
