//! Enums, `bool`s, tuples and arrays as elements.

use std::fmt::Debug;

use alinea::aligned::Vec3 as Vec3A;
use alinea::batch::{Aos, Batch, Blocked, Soa, Storage, View, fields};
use alinea::device::Device;
use alinea::{Element, Vec3, formula, fuse, vec3};
use fastrand::Rng;
use support::devices::{Outcome, on_every_device};

#[derive(Clone, Copy, Debug, PartialEq, Element)]
enum Phase {
    Solid,
    Liquid,
    Gas,
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(i16)]
enum Charge {
    Negative = -300,
    Neutral = 0,
    Positive = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(u8)]
enum Narrow {
    Nothing,
    Pair(i8, bool),
    Wide(u16),
}

/// Its variants overlap in numbers of every width, and leave gaps.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(u8)]
enum Event {
    Move(Vec3A) = 3,
    Idle = 0,
    Heat { by: f64, phase: Phase, count: i64 },
    Nested(Narrow, [i16; 3], (bool, f32)) = 200,
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Atom {
    position: Vec3,
    is_fixed: bool,
    charge: Charge,
    event: Event,
}

/// It has no gaps, and so moves as words.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Cell {
    heat: f32,
    flags: [bool; 3],
    phase: Phase,
}

/// It has the size of three floats.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(u32)]
enum Span {
    Empty,
    Between(f32, f32),
}

fn phase(random: &mut Rng) -> Phase {
    [Phase::Solid, Phase::Liquid, Phase::Gas][random.usize(..3)]
}

fn event(random: &mut Rng) -> Event {
    let narrow =
        [Narrow::Nothing, Narrow::Pair(random.i8(..), random.bool()), Narrow::Wide(random.u16(..))];
    match random.u8(..4) {
        0 => Event::Move(Vec3A::new(random.f32(), -random.f32(), 1e-40)),
        1 => Event::Idle,
        2 => Event::Heat { by: random.f64() - 0.5, phase: phase(random), count: random.i64(..) },
        _ => Event::Nested(
            narrow[random.usize(..3)],
            [(); 3].map(|()| random.i16(..)),
            (random.bool(), random.f32()),
        ),
    }
}

fn atom(random: &mut Rng) -> Atom {
    let charge = [Charge::Negative, Charge::Neutral, Charge::Positive][random.usize(..3)];
    Atom {
        position: vec3(random.f32(), 1.0, 2.0),
        is_fixed: random.bool(),
        charge,
        event: event(random),
    }
}

fn many<E>(len: usize, mut one: impl FnMut(&mut Rng) -> E) -> Vec<E> {
    let mut random = Rng::with_seed(len as u64);
    (0..len).map(|_| one(&mut random)).collect()
}

/// Stores, copies, gathers, broadcasts and scatters any elements.
fn moves_whole<E: Element + PartialEq + Debug, S: Storage>(device: &Device, all: &[E]) -> Outcome {
    let (batch, len) = (Batch::<E, S>::from_slice(all), all.len() as u32);
    assert_eq!(batch.iter().collect::<Vec<_>>(), all);
    assert_eq!(all.iter().copied().collect::<Batch<E, S>>().to_vec(), all);
    let (source, mut target) = (device.upload(&batch)?, device.upload(all)?);
    let one = all[5];
    fuse!(|mut target, table source, index i, one, len| {
        if i % 3 == 0 {
            target = source[((i * 7 + 1) % len) as usize];
        } else if i % 5 == 0 {
            target = if i < 20 { one } else { source[2] };
        }
    })?;
    let expected = (0..all.len()).map(|i| match (i % 3, i % 5) {
        (0, _) => all[(i * 7 + 1) % all.len()],
        (_, 0) => all[if i < 20 { 5 } else { 2 }],
        _ => all[i],
    });
    assert_eq!(target.to_vec()?, expected.collect::<Vec<_>>());
    let mut reversed = device.zeros::<E, S>(all.len())?;
    fuse!(|source, index i, len, set reversed| reversed[(len - 1 - i) as usize] = source)?;
    assert!(reversed.to_vec()?.iter().rev().eq(all));

    let mut plain = all.to_vec();
    fuse!(|mut plain, table all, index i, len| plain = all[(len - 1 - i) as usize])?;
    assert!(plain.iter().rev().eq(all));
    Ok(())
}

fn moves_in_every_storage<E: Element + PartialEq + Debug>(one: impl Fn(&mut Rng) -> E) {
    on_every_device(|device| {
        moves_whole::<E, Aos>(device, &many(150, &one))?;
        moves_whole::<E, Soa>(device, &many(29, &one))?;
        moves_whole::<E, Blocked>(device, &many(131, &one))
    });
}

#[test]
fn enums_move_whole() {
    moves_in_every_storage(phase);
    moves_in_every_storage(atom);
    moves_in_every_storage(|random| {
        if random.bool() { Span::Empty } else { Span::Between(random.f32(), -0.5) }
    });
}

#[test]
fn truth_values_tuples_and_arrays_move_whole() {
    moves_in_every_storage(Rng::bool);
    moves_in_every_storage(|random| Cell {
        heat: random.f32(),
        flags: [(); 3].map(|()| random.bool()),
        phase: phase(random),
    });
    moves_in_every_storage(|random| [(); 3].map(|()| random.u32(..)));
    moves_in_every_storage(|random| {
        (random.u8(..), [(random.f64(), random.bool()); 2], Vec3::splat(random.f32()))
    });
}

#[formula]
fn react(atom: &mut Atom) {
    match &mut atom.event {
        Event::Move(by) if !atom.is_fixed => by.x += atom.position.x,
        Event::Move(_) => atom.event = Event::Idle,
        Event::Idle => {
            atom.event = Event::Heat { by: -1.5, phase: Phase::Gas, count: atom.charge as i64 }
        }
        Event::Heat { phase: Phase::Solid, .. } => atom.is_fixed = !atom.is_fixed,
        Event::Heat { by, phase, .. } => (*by, *phase) = (*by * 2.0, Phase::Solid),
        Event::Nested(Narrow::Pair(small, true), three, _) => three[1] = *small as i16,
        Event::Nested(narrow, ..) => *narrow = Narrow::Pair(-3, atom.charge == Charge::Negative),
    }
}

#[test]
fn a_formula_changes_variants_and_their_fields() {
    fn stored_as<S: Storage>(device: &Device) -> Outcome {
        let mut expected = many(203, atom);
        let mut atoms = device.upload(&Batch::<_, S>::from_slice(&expected))?;
        for _ in 0..2 {
            expected.iter_mut().for_each(react);
            fuse!(|mut atoms| react(&mut atoms))?;
            assert_eq!(atoms.to_vec()?, expected);
        }
        fuse!(|i = device.range(0..203_usize), add atoms| atoms[i / 2].position.y += 1.0)?;
        (0..203).for_each(|i| expected[i / 2].position.y += 1.0);
        assert_eq!(atoms.to_vec()?, expected);
        Ok(())
    }
    on_every_device(|device| {
        stored_as::<Aos>(device)?;
        stored_as::<Soa>(device)?;
        stored_as::<Blocked>(device)
    });
}

#[test]
fn a_field_that_is_a_choice_has_a_view() {
    let mut atoms = many(40, atom);
    let expected: Vec<_> =
        atoms.iter().map(|atom| Atom { is_fixed: atom.event == Event::Idle, ..*atom }).collect();
    let (mut is_fixed, event) = fields!(mut atoms, Atom { is_fixed, event });
    fuse!(|mut is_fixed, event| is_fixed = event == Event::Idle).unwrap();
    assert_eq!(atoms, expected);
}

#[test]
fn a_call_still_runs_over_an_array_and_broadcasts_a_tuple() {
    let (numbers, pair) = (Box::new([1.0_f32, 2.0, 4.0]), (10.0_f32, true));
    assert_eq!(
        fuse!(sum | numbers, pair | if pair.1 { [numbers, pair.0] } else { [0.0; 2] }),
        Ok([7.0, 30.0])
    );
}

/// Reading an invalid value would be undefined, so this goes by the bytes that valid ones are stored as.
#[test]
fn any_bytes_make_valid_values_and_the_same_on_lanes() {
    let bytes =
        many(200 * size_of::<Atom>(), |random| if random.bool() { random.u8(..5) } else { 200 });
    let view = View::<Atom, _>::from_bytes(&bytes, 1, size_of::<Atom>(), 199).unwrap();
    let (one_by_one, on_lanes) = (view.iter().collect::<Batch<_, Soa>>(), view.to_batch::<Soa>());
    let stored = |batch: &Batch<Atom, Soa>| batch.to_batch::<Aos>().as_bytes().to_vec();
    assert_eq!(stored(&one_by_one), stored(&on_lanes));
    assert!(view.iter().any(|atom| matches!(atom.event, Event::Nested(Narrow::Pair(_, true), ..))));

    let truths = View::<bool, _>::from_bytes(&[0, 1, 2, 255], 0, 1, 4).unwrap();
    assert_eq!(truths.iter().collect::<Batch<_, Aos>>().as_bytes(), [0, 1, 1, 1]);
    assert_eq!(truths.to_batch::<Aos>().as_bytes(), [0, 1, 1, 1]);
    let mut phases = Batch::<Phase, Soa>::zeros(4);
    phases.as_bytes_mut().copy_from_slice(&[2, 3, 255, 1]);
    let valid = [Phase::Gas, Phase::Solid, Phase::Solid, Phase::Liquid];
    assert_eq!(phases.iter().collect::<Batch<_, Aos>>().as_bytes(), valid.map(|phase| phase as u8));
    on_every_device(|device| {
        let copy = device.upload(&phases)?.view().to_batch::<Aos>()?.download()?;
        assert_eq!(copy.as_bytes(), valid.map(|phase| phase as u8));
        assert_eq!(device.zeros::<Event, Aos>(2)?.to_vec()?, [Event::Idle; 2]);
        Ok(())
    });
}
