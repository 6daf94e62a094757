#!/usr/bin/env bash
set -euo pipefail
PYTHONPATH=src "$PYTHON" -m triarch.packaging.conda_triarch "$SP_DIR"
