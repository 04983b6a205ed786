#!/usr/bin/env bash
# Regenerates the Python module for registry/proto/kexplore.proto.
# Use protoc 3.21 (Debian 12): later ones write a runtime version check, which would
# refuse the older protobuf releases that TensorFlow 2.18 allows.
set -euo pipefail
cd "$(dirname "$0")/../registry/proto"
protoc --python_out=. --pyi_out=. kexplore.proto
