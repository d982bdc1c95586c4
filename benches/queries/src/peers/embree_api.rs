//! The part of Embree 4's C interface that is timed, loaded at run time.

use std::ffi::{c_char, c_void};
use std::path::PathBuf;
use std::ptr::null_mut;

use alinea::geometry::Ray;
use alinea::{UVec3, Vec3};
use libloading::Library;

type Handle = *mut c_void;

/// `RTCRayHit` and its packets. An occlusion query reads only the ray, which comes first.
#[repr(C, align(64))]
pub struct Packet<const N: usize> {
    origin: [[f32; N]; 3],
    near: [f32; N],
    direction: [[f32; N]; 3],
    time: [f32; N],
    pub far: [f32; N],
    mask: [u32; N],
    id_and_flags: [[u32; N]; 2],
    normal_and_weights: [[f32; N]; 5],
    pub triangle: [u32; N],
    geometry_and_instance: [[u32; N]; 3],
}

impl<const N: usize> Packet<N> {
    pub fn new(rays: &[Ray; N]) -> Self {
        Self {
            origin: std::array::from_fn(|axis| std::array::from_fn(|i| rays[i].origin[axis])),
            near: [0.0; N],
            direction: std::array::from_fn(|axis| std::array::from_fn(|i| rays[i].direction[axis])),
            time: [0.0; N],
            far: [f32::INFINITY; N],
            mask: [u32::MAX; N],
            id_and_flags: [[0; N]; 2],
            normal_and_weights: [[0.0; N]; 5],
            triangle: [u32::MAX; N],
            geometry_and_instance: [[u32::MAX; N]; 3],
        }
    }
}

/// `RTCIntersectArguments` and `RTCOccludedArguments`, with room for the field that some builds add.
#[repr(C)]
struct RayOptions {
    flags: u32,
    features: u32,
    context_and_callbacks: [Handle; 3],
    min_width: f32,
}

#[repr(C, align(64))]
struct AllValid([i32; 16]);

#[repr(C, align(16))]
struct PointQuery {
    point: Vec3,
    time: f32,
    radius: f32,
}

#[repr(C, align(16))]
struct PointContext {
    transforms: [f32; 32],
    instance: [u32; 2],
    depth: u32,
}

/// The start of `RTCPointQueryFunctionArguments`.
#[repr(C)]
struct Visit {
    query: *mut PointQuery,
    user: Handle,
    triangle: u32,
}

type CastOne = unsafe extern "C" fn(Handle, Handle, *const RayOptions);
type CastPacket = unsafe extern "C" fn(*const AllValid, Handle, Handle, *const RayOptions);
type Visitor = unsafe extern "C" fn(*const Visit) -> bool;

macro_rules! functions {
    ($($name:ident: $Type:ty,)*) => {
        #[allow(non_snake_case)]
        struct Functions {
            $($name: $Type,)*
        }

        impl Functions {
            /// `library` must be Embree 4, and outlive the result.
            unsafe fn load(library: &Library) -> Result<Self, libloading::Error> {
                // SAFETY: these are the types in Embree 4's headers.
                Ok(unsafe { Self { $($name: *library.get(stringify!($name))?,)* } })
            }
        }
    };
}

functions! {
    rtcNewDevice: unsafe extern "C" fn(*const c_char) -> Handle,
    rtcGetDeviceError: unsafe extern "C" fn(Handle) -> u32,
    rtcNewScene: unsafe extern "C" fn(Handle) -> Handle,
    rtcSetSceneFlags: unsafe extern "C" fn(Handle, u32),
    rtcSetSceneBuildQuality: unsafe extern "C" fn(Handle, u32),
    rtcCommitScene: unsafe extern "C" fn(Handle),
    rtcReleaseScene: unsafe extern "C" fn(Handle),
    rtcNewGeometry: unsafe extern "C" fn(Handle, u32) -> Handle,
    rtcSetGeometryBuildQuality: unsafe extern "C" fn(Handle, u32),
    rtcSetNewGeometryBuffer: unsafe extern "C" fn(Handle, u32, u32, u32, usize, usize) -> Handle,
    rtcUpdateGeometryBuffer: unsafe extern "C" fn(Handle, u32, u32),
    rtcCommitGeometry: unsafe extern "C" fn(Handle),
    rtcAttachGeometry: unsafe extern "C" fn(Handle, Handle) -> u32,
    rtcReleaseGeometry: unsafe extern "C" fn(Handle),
    rtcIntersect1: CastOne,
    rtcIntersect4: CastPacket,
    rtcIntersect8: CastPacket,
    rtcIntersect16: CastPacket,
    rtcOccluded1: CastOne,
    rtcOccluded4: CastPacket,
    rtcOccluded8: CastPacket,
    rtcOccluded16: CastPacket,
    rtcPointQuery: unsafe extern "C" fn(Handle, *mut PointQuery, *mut PointContext, Visitor, Handle) -> bool,
}

const TRIANGLE_GEOMETRY: u32 = 0;
const INDEX_BUFFER: u32 = 0;
const VERTEX_BUFFER: u32 = 1;
const UINT3: u32 = 0x5003;
const FLOAT3: u32 = 0x9003;
const DYNAMIC: u32 = 1;
const ROBUST: u32 = 4;
const LOW_QUALITY: u32 = 0;
const REFIT_QUALITY: u32 = 3;
const COHERENT: u32 = 1 << 16;
const TRIANGLE_FEATURE: u32 = 2;

/// A device with one thread. It and the library stay until the process ends.
pub struct Device {
    functions: Functions,
    handle: Handle,
}

impl Device {
    pub fn open() -> Result<Self, String> {
        let folder = ["EMBREE_DIR", "CONDA_PREFIX"].into_iter().find_map(std::env::var_os);
        let folder = folder.map_or(PathBuf::new(), |folder| PathBuf::from(folder).join("lib"));
        let path = folder.join(libloading::library_filename("embree4"));
        // SAFETY: a library of this name is Embree 4, and it is never unloaded.
        let functions = unsafe {
            Library::new(&path).and_then(|library| Functions::load(Box::leak(library.into())))
        };
        let functions =
            functions.map_err(|_| format!("cannot load {}; set EMBREE_DIR", path.display()))?;
        let settings = match alinea::batch::instruction_set() {
            alinea::batch::InstructionSet::Avx2 => c"threads=1,max_isa=avx2",
            _ => c"threads=1,frequency_level=simd512",
        };
        // SAFETY: the settings are a C string.
        let handle = unsafe { (functions.rtcNewDevice)(settings.as_ptr()) };
        if handle.is_null() {
            Err("it gave no device".into())
        } else {
            Ok(Self { functions, handle })
        }
    }

    /// Builds a robust tree of the default quality, or the only kind that Embree refits.
    pub fn build(&self, vertices: &[Vec3], triangles: &[UVec3], is_for_refit: bool) -> Tree<'_> {
        let f = &self.functions;
        // SAFETY: the handles are alive, each buffer has room for its copy, and the scenes' indices are in range.
        unsafe {
            let (scene, geometry) =
                ((f.rtcNewScene)(self.handle), (f.rtcNewGeometry)(self.handle, TRIANGLE_GEOMETRY));
            (f.rtcSetSceneFlags)(scene, if is_for_refit { ROBUST | DYNAMIC } else { ROBUST });
            if is_for_refit {
                (f.rtcSetSceneBuildQuality)(scene, LOW_QUALITY);
                (f.rtcSetGeometryBuildQuality)(geometry, REFIT_QUALITY);
            }
            let positions =
                (f.rtcSetNewGeometryBuffer)(geometry, VERTEX_BUFFER, 0, FLOAT3, 12, vertices.len());
            let indices =
                (f.rtcSetNewGeometryBuffer)(geometry, INDEX_BUFFER, 0, UINT3, 12, triangles.len());
            assert_eq!((f.rtcGetDeviceError)(self.handle), 0, "Embree made no buffers");
            positions.cast::<Vec3>().copy_from(vertices.as_ptr(), vertices.len());
            indices.cast::<UVec3>().copy_from(triangles.as_ptr(), triangles.len());
            (f.rtcCommitGeometry)(geometry);
            (f.rtcAttachGeometry)(scene, geometry);
            (f.rtcReleaseGeometry)(geometry);
            (f.rtcCommitScene)(scene);
            assert_eq!((f.rtcGetDeviceError)(self.handle), 0, "Embree built no tree");
            Tree { functions: f, scene, geometry }
        }
    }
}

pub struct Tree<'a> {
    functions: &'a Functions,
    scene: Handle,
    geometry: Handle,
}

impl Tree<'_> {
    pub fn refit(&mut self) {
        // SAFETY: the scene keeps its geometry alive.
        unsafe {
            (self.functions.rtcUpdateGeometryBuffer)(self.geometry, VERTEX_BUFFER, 0);
            (self.functions.rtcCommitGeometry)(self.geometry);
            (self.functions.rtcCommitScene)(self.scene);
        }
    }

    /// Sets `far` to the first hit's `t`, or with `any_hit` to minus infinity if there is one.
    pub fn cast<const N: usize>(&self, packet: &mut Packet<N>, any_hit: bool, is_coherent: bool) {
        let (f, packet) = (self.functions, (&raw mut *packet).cast());
        let flags = if is_coherent { COHERENT } else { 0 };
        let options = RayOptions {
            flags,
            features: TRIANGLE_FEATURE,
            context_and_callbacks: [null_mut(); 3],
            min_width: 0.0,
        };
        let functions = match N {
            // SAFETY: the scene is committed, and a packet of one is an `RTCRayHit`.
            1 => {
                return unsafe {
                    [f.rtcIntersect1, f.rtcOccluded1][any_hit as usize](
                        self.scene, packet, &options,
                    )
                };
            }
            4 => [f.rtcIntersect4, f.rtcOccluded4],
            8 => [f.rtcIntersect8, f.rtcOccluded8],
            16 => [f.rtcIntersect16, f.rtcOccluded16],
            _ => panic!("Embree has no packets of {N}"),
        };
        // SAFETY: the scene is committed, and the function is that for the packet's width.
        unsafe { functions[any_hit as usize](&AllValid([-1; 16]), self.scene, packet, &options) }
    }

    /// Calls `visit` on triangles near `point`. It returns the new radius, if it found a closer one.
    pub fn search<F: FnMut(u32) -> Option<f32>>(&self, point: Vec3, mut visit: F) {
        unsafe extern "C" fn forward<F: FnMut(u32) -> Option<f32>>(visit: *const Visit) -> bool {
            // SAFETY: Embree passes on the query and the closure that `search` gave it.
            unsafe {
                let radius = (*(*visit).user.cast::<F>())((*visit).triangle);
                radius.map(|radius| (*(*visit).query).radius = radius).is_some()
            }
        }
        let mut query = PointQuery { point, time: 0.0, radius: f32::INFINITY };
        let mut context = PointContext { transforms: [0.0; 32], instance: [u32::MAX; 2], depth: 0 };
        // SAFETY: the scene is committed, and the pointers outlive the call.
        unsafe {
            (self.functions.rtcPointQuery)(
                self.scene,
                &mut query,
                &mut context,
                forward::<F>,
                (&raw mut visit).cast(),
            )
        };
    }
}

impl Drop for Tree<'_> {
    fn drop(&mut self) {
        // SAFETY: this is the only handle to the scene.
        unsafe { (self.functions.rtcReleaseScene)(self.scene) }
    }
}
