#!/usr/bin/env bash
# Counts the memory traffic of each CUDA kernel of the alignment benchmark, as CSV, with Nsight
# Compute. The arguments are the program and its options:
#
#     gpu/profile.sh target/release/alinea-gpu alignment > profile.csv
set -euo pipefail

metrics=(
    l1tex__t_{requests,sectors}_pipe_lsu_mem_global_op_{ld,st}.sum
    lts__t_sectors_srcunit_tex_op_{read,write}.sum
    dram__bytes_{read,write}.sum
    {l1tex,lts,dram}__throughput.avg.pct_of_peak_sustained_elapsed
    gpu__time_duration.sum
)

# The first launch of each kernel is profiled. Only the CSV is kept, because the profiler distorts
# the times that the program prints.
ncu --clock-control none --kernel-id '::regex:^cuda_:1' --metrics "$(IFS=,; echo "${metrics[*]}")" \
    --csv --page raw --print-units base "$@" | grep '^"'
