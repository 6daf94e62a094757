"""`triarch detect`, which shows the GPUs and what the hardware alone calls for."""

from __future__ import annotations

import argparse

from triarch._cli import common
from triarch._model import settings
from triarch._planning.cards import detect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_settings(parser, settings.MACHINE)
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    common.show(detect(common.machines(arguments)), as_json=arguments.json)
    return 0
