#!/usr/bin/env bash
set -euo pipefail
PYTHONPATH=src "$PYTHON" -m triarch._conda.conda_triarch "$SP_DIR"
