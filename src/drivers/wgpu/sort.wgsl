// One digit of a stable radix sort, with no subgroups and no waiting between workgroups.
// `count` finds each tile's digits, `scan` where they start, and `scatter` moves the keys there.

struct Arguments {
    len: u32,
    tiles: u32,
    shift: u32,
    // The keys lie in so many rows, and are in order column by column. Zero after the first digit.
    rows: u32,
    keys_in: u32,
    keys_out: u32,
    positions_in: u32,
    positions_out: u32,
    state: u32,
}

@group(0) @binding(0) var<uniform> job: Arguments;
@group(0) @binding(1) var<storage, read> keys_in: array<u32>;
@group(0) @binding(2) var<storage, read> positions_in: array<u32>;
@group(0) @binding(3) var<storage, read_write> keys_out: array<u32>;
@group(0) @binding(4) var<storage, read_write> positions_out: array<u32>;
// For each digit, a number for each tile. Then the total of each digit.
@group(0) @binding(5) var<storage, read_write> state: array<u32>;

// A workgroup has a thread for each digit.
const DIGITS = 256u;
const EACH = 15u;
const TILE = DIGITS * EACH;
// A team of threads ranks one run of the tile.
const TEAM = 16u;

// All that WebGPU promises. It holds the teams' counters first, and then a tile and a number for each digit.
var<workgroup> room: array<atomic<u32>, TILE + DIGITS>;

fn digit_of(key: u32) -> u32 {
    return (key >> job.shift) % DIGITS;
}

fn place_of(rank: u32) -> u32 {
    if job.rows <= 1u {
        return rank;
    }
    return rank % job.rows * (job.len / job.rows) + rank / job.rows;
}

// Returns the sum of the lower threads' numbers.
fn sum_before(thread: u32, own: u32) -> u32 {
    atomicStore(&room[thread], own);
    workgroupBarrier();
    var sum = own;
    for (var k = 0u; k < 4u; k++) {
        let step = 1u << (2u * k);
        let before = DIGITS * (k % 2u) + thread;
        if thread >= step { sum += atomicLoad(&room[before - step]); }
        if thread >= 2u * step { sum += atomicLoad(&room[before - 2u * step]); }
        if thread >= 3u * step { sum += atomicLoad(&room[before - 3u * step]); }
        atomicStore(&room[before ^ DIGITS], sum);
        workgroupBarrier();
    }
    return sum - own;
}

@compute @workgroup_size(DIGITS)
fn count(@builtin(workgroup_id) group: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = group.y * groups.x + group.x;
    var keys: array<u32, EACH>;
    for (var k = 0u; k < EACH; k++) {
        keys[k] = keys_in[job.keys_in + place_of(min(tile * TILE + k * DIGITS + thread, job.len - 1u))];
    }
    atomicStore(&room[thread], 0u);
    workgroupBarrier();
    for (var k = 0u; k < EACH; k++) {
        if tile * TILE + k * DIGITS + thread < job.len { atomicAdd(&room[digit_of(keys[k])], 1u); }
    }
    workgroupBarrier();
    if tile < job.tiles {
        state[job.state + thread * job.tiles + tile] = atomicLoad(&room[thread]);
    }
}

// With few tiles, a thread takes one digit.
@compute @workgroup_size(DIGITS)
fn short_scan(@builtin(local_invocation_index) digit: u32) {
    let row = job.state + digit * job.tiles;
    var sum = 0u;
    for (var at = row; at < row + job.tiles; at++) {
        let next = state[at];
        state[at] = sum;
        sum += next;
    }
    state[job.state + DIGITS * job.tiles + digit] = sum;
}

// A workgroup takes one digit.
@compute @workgroup_size(DIGITS)
fn scan(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let each = (job.tiles + DIGITS - 1u) / DIGITS;
    let row = job.state + group.x * job.tiles;
    let start = row + min(thread * each, job.tiles);
    let end = row + min(thread * each + each, job.tiles);
    var own = 0u;
    for (var at = start; at < end; at++) {
        own += state[at];
    }
    var sum = sum_before(thread, own);
    for (var at = start; at < end; at++) {
        let next = state[at];
        state[at] = sum;
        sum += next;
    }
    if thread == DIGITS - 1u {
        state[job.state + DIGITS * job.tiles + group.x] = sum;
    }
}

@compute @workgroup_size(DIGITS)
fn scatter(@builtin(workgroup_id) group: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = group.y * groups.x + group.x;
    if tile >= job.tiles {
        return;
    }
    let first = tile * TILE + thread / TEAM * (TEAM * EACH) + thread % TEAM;
    let len = min(TILE, job.len - tile * TILE);
    // What lies past the end has the last digit, and so stays at the end of the tile.
    var keys: array<u32, EACH>;
    for (var k = 0u; k < EACH; k++) {
        let rank = first + k * TEAM;
        keys[k] = select(0xffffffffu, keys_in[job.keys_in + place_of(min(rank, job.len - 1u))], rank < job.len);
    }
    let total = state[job.state + DIGITS * job.tiles + thread];
    let in_earlier_tiles = state[job.state + thread * job.tiles + tile];
    for (var k = 0u; k < TEAM; k++) {
        atomicStore(&room[k * DIGITS + thread], 0u);
    }
    workgroupBarrier();

    // A counter has the team's keys with its digit so far, above a bit for each thread that has one in this round.
    let counters = thread / TEAM * DIGITS;
    let own_bit = 1u << (thread % TEAM);
    var ranks: array<u32, EACH>;
    for (var k = 0u; k < EACH; k++) {
        let counter = counters + digit_of(keys[k]);
        atomicAdd(&room[counter], own_bit + (1u << TEAM));
        workgroupBarrier();
        let seen = atomicLoad(&room[counter]);
        workgroupBarrier();
        ranks[k] = (seen >> TEAM) - countOneBits(seen & ((1u << TEAM) - own_bit));
        if (seen & (own_bit - 1u)) == 0u { atomicSub(&room[counter], seen % (1u << TEAM)); }
    }
    workgroupBarrier();

    var in_earlier_teams: array<u32, TEAM>;
    var in_tile = 0u;
    for (var k = 0u; k < TEAM; k++) {
        in_earlier_teams[k] = in_tile;
        in_tile += atomicLoad(&room[k * DIGITS + thread]) >> TEAM;
    }
    workgroupBarrier();
    let start_in_tile = sum_before(thread, in_tile);
    let start = sum_before(thread, total) + in_earlier_tiles;
    for (var k = 0u; k < TEAM; k++) {
        atomicStore(&room[k * DIGITS + thread], start_in_tile + in_earlier_teams[k]);
    }
    workgroupBarrier();
    for (var k = 0u; k < EACH; k++) {
        ranks[k] += atomicLoad(&room[counters + digit_of(keys[k])]);
    }
    workgroupBarrier();

    // The tile is sorted here first, so that neighbouring threads write side by side.
    atomicStore(&room[TILE + thread], start - start_in_tile);
    var positions: array<u32, EACH>;
    for (var k = 0u; k < EACH; k++) {
        atomicStore(&room[ranks[k]], keys[k]);
        positions[k] = place_of(min(first + k * TEAM, job.len - 1u));
        if job.rows == 0u { positions[k] = positions_in[job.positions_in + positions[k]]; }
    }
    workgroupBarrier();
    var places: array<u32, EACH>;
    for (var k = 0u; k < EACH; k++) {
        let key = atomicLoad(&room[k * DIGITS + thread]);
        places[k] = atomicLoad(&room[TILE + digit_of(key)]) + k * DIGITS + thread;
        if k * DIGITS + thread < len { keys_out[job.keys_out + places[k]] = key; }
    }
    workgroupBarrier();
    for (var k = 0u; k < EACH; k++) {
        atomicStore(&room[ranks[k]], positions[k]);
    }
    workgroupBarrier();
    for (var k = 0u; k < EACH; k++) {
        if k * DIGITS + thread < len { positions_out[job.positions_out + places[k]] = atomicLoad(&room[k * DIGITS + thread]); }
    }
}
