#!/usr/bin/env bash
# Optimization switches inlining, registers and some algorithms. This tests what users run: the
# equal bits of every operation, the elementary functions, and the worst errors beside the peers.
set -euo pipefail

cargo test --quiet --release -p alinea -p alinea-peers --test optimized --test worst_errors
