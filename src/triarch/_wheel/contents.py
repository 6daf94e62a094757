"""What the loader knows of its wheel. The build backend fills in the last line of its copy."""

from __future__ import annotations

import os
from typing import Any

SITE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
WHEEL: dict[str, Any] = {}
