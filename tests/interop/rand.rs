// The random functions take each version's generators, and draw what rand itself would.

use alinea::{IVec3, Vec3, glm};

use super::version::distr::{Distribution, StandardUniform};
use super::version::rngs::SmallRng;
use super::version::{Rng, SeedableRng};

#[test]
fn points_come_from_the_generators_own_stream() {
    let [mut ours, mut theirs] = [1, 1].map(SmallRng::seed_from_u64);
    for _ in 0..100 {
        let turns: f64 = StandardUniform.sample(&mut theirs);
        let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
        let point = glm::circular_rand(&mut ours, 2.0);
        assert!(point.abs_diff_eq(alinea::dvec2(cos, sin) * 2.0, 1e-14), "{point}");
    }
}

#[test]
fn generic_code_passes_its_generator_on() {
    fn throw_dice(rng: &mut (impl Rng + ?Sized)) -> IVec3 {
        glm::linear_rand(rng, IVec3::ONE, 6)
    }
    let rng = &mut SmallRng::seed_from_u64(2);
    let mut faces: Vec<i32> = (0..100).flat_map(|_| throw_dice(rng).to_array()).collect();
    faces.sort_unstable();
    faces.dedup();
    assert_eq!(faces, [1, 2, 3, 4, 5, 6]);
    assert!((1.0..=2.0).contains(&glm::linear_rand(rng, 1.0, 2.0)));
    assert!(glm::ball_rand(rng, 3.0_f32).length() <= 3.0);
    assert!(glm::gauss_rand(rng, Vec3::ONE, 0.01).abs_diff_eq(Vec3::ONE, 0.1));
}

#[test]
fn our_generator_is_one_of_theirs() {
    use alinea::random::Rng as Philox;

    let mut rng = Philox::seed_from_u64(5);
    assert_eq!(rng, Philox::new(5, 0));
    let seed = (7_u128 << 64 | 5).to_le_bytes();
    assert_eq!(Philox::from_seed(seed), Philox::new(5, 7));

    let mut plain = rng;
    assert_eq!(Distribution::<u32>::sample(&StandardUniform, &mut rng), plain.next_u32());
    assert_eq!(Distribution::<u64>::sample(&StandardUniform, &mut rng), plain.next_u64());
    // Seeding another takes its bytes from a whole block.
    let (child, words) = (Philox::from_rng(&mut rng), plain.next_block().as_u64vec4());
    assert_eq!(child, Philox::new(words.y << 32 | words.x, words.w << 32 | words.z));
    assert_eq!(rng, plain);
}
