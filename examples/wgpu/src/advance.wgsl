// `Particle` and `Step` are declared by build.rs.

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<uniform> current: Step;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= arrayLength(&particles) {
        return;
    }
    var particle = particles[id.x];
    particle.velocity += particle.mobility * current.force * (current.seconds / particle.mass);
    particle.position += particle.velocity * current.seconds;
    particles[id.x] = particle;
}
