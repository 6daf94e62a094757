"""Draws four of the frames that `sph --output FOLDER` wrote:  python plot.py FOLDER flow.png"""

import sys

import numpy as np
from matplotlib.figure import Figure

folder, picture = sys.argv[1:]
figure = Figure(figsize=(9, 4.2), layout="constrained")
panels = figure.subplots(2, 2, sharex=True, sharey=True)
for axes, frame in zip(panels.flat, (0, 3, 6, 10)):
    x, y, u, v, _, wall = np.loadtxt(f"{folder}/frame{frame}.csv", delimiter=",", skiprows=1).T
    water = wall == 0
    axes.scatter(x[~water], y[~water], s=1, c="grey", linewidths=0)
    dots = axes.scatter(
        x[water], y[water], s=1.5, c=np.hypot(u, v)[water], vmin=0, vmax=5, linewidths=0
    )
    axes.set(aspect="equal", ylim=(-0.1, 2), title=f"frame {frame} of 10")
figure.colorbar(dots, ax=panels, label="speed, m/s")
figure.savefig(picture, dpi=100)
