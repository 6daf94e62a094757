"""The loader's facts about its wheel. The build backend fills in WHEEL in each wheel's copy."""

from __future__ import annotations

import os
from typing import Any

SITE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
WHEEL: dict[str, Any] = {}
