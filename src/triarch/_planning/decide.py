"""Makes the plan. What the user asks for is built or refused: never changed, never dropped.

The backend is chosen first, then its architectures, and then a toolchain that builds them. A part
that is not installed is no error here. It goes into `Plan.missing`, for whoever needs that part.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from triarch._backends import CPU, GPU_BACKENDS
from triarch._backends.common import commands
from triarch._backends.machines import load_machines
from triarch._model import library
from triarch._model.backend import Backend, GpuBackend
from triarch._model.errors import TriarchError
from triarch._model.machine import Machine
from triarch._model.plan import Plan
from triarch._model.pytorch import PyTorch
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget, NoToolchainError, Toolchain, UnsuitableError
from triarch._planning import (
    architectures,
    cards,
    packaging,
    profiles,
    pytorch,
    toolchains,
    unheeded,
)
from triarch._planning.resolve import ResolvedRequest, resolve

FindToolchain = Callable[[BuildTarget], Toolchain]


def plan_here(request: Request, *, with_toolchain: bool = True) -> Plan:
    """Returns the plan from this machine's compilers, and from its hardware or the snapshots."""
    chosen = profiles.chosen(request)

    def find(target: BuildTarget) -> Toolchain:
        return toolchains.find(request, target, chosen.on(target.backend).flags)

    plan = decide(load_machines(request.snapshots()), request, find if with_toolchain else None)
    plan = plan._replace(profiles=chosen.names, profile_flags=chosen.on(plan.backend).flags)
    return _with_libraries(plan, request)


def decide(machines: Sequence[Machine], given: Request, find: FindToolchain | None) -> Plan:
    """Returns the plan for these machines. Without `find`, no toolchain is looked for."""
    for_others = packaging.kind(given)
    followed = pytorch.to_follow(given)
    request = resolve(given, variables_imply=bool(for_others or followed))
    if for_others:
        if not request.named and not request.cmake_options:
            packaging.refuse_a_guess(given, machines)
        machines = [Machine((), (f"This is {for_others}, so the builder's GPUs do not count.",))]

    planner = _Planner(machines, request, find, followed)
    if request.named:
        if followed:
            pytorch.require_backend(followed, request.named.backend, request.named.origin)
        plan = planner.for_backend(request.named.backend, request.named.reason)
    elif followed:
        plan = planner.by_pytorch(followed, given)
    else:
        plan = planner.by_hardware()

    required = request.require_gpu
    if required and required.as_switch() and not plan.target.is_gpu:
        raise TriarchError(
            f"the backend would be cpu ({plan.backend_reason}), but {required.origin} is on.",
            *plan.warnings,
            *plan.notes,
            "Build on a machine with a GPU, or name one in TRIARCH_ARCH or TRIARCH_MACHINE.",
        )
    unused, host = unheeded.notes(given, request, plan), commands.host_compiler(given)
    return plan._replace(
        notes=plan.notes + unused,
        unheeded=unused,
        host_compiler=host or plan.host_compiler,
        pytorch=followed,
    )


class _Planner:
    """Holds the inputs that every step of the decision reads."""

    def __init__(
        self,
        machines: Sequence[Machine],
        request: ResolvedRequest,
        find: FindToolchain | None,
        followed: PyTorch | None,
    ) -> None:
        self._machines = machines
        self._request = request
        self._find = find
        self._toolkit = followed.toolkit if followed else ""

    def for_backend(self, backend: Backend, reason: str) -> Plan:
        """Plans for the backend that a setting calls for. `reason` names that setting."""
        if not isinstance(backend, GpuBackend):
            return self._for_cpu(reason)
        choice = cards.choice_for(backend, self._machines)
        return self._for_gpu(choice)._replace(backend_reason=reason)

    def by_hardware(self) -> Plan:
        """Plans for the best vendor that has both a card and a toolchain."""
        ranked = cards.choices(self._machines)
        eligible = [choice for choice in ranked if choice.binding] or ranked
        # A variable such as CMAKE_CUDA_ARCHITECTURES leaves only its own vendor in the running.
        if hinted := self._request.cmake_options:
            eligible = [choice for choice in eligible if choice.backend in hinted]
            if not eligible:
                return self._by_cmake_option(ranked)

        plans: list[Plan] = []
        for choice in eligible:
            plans.append(self._for_gpu(choice, rivals=eligible))
            if not plans[-1].missing:
                break
        if buildable := [plan for plan in plans if "compiler" not in plan.missing]:
            best = min(buildable, key=lambda plan: len(plan.missing))
            passed_over = _obstacles(plans[: plans.index(best)])
            return best._replace(warnings=(*passed_over, *best.warnings))
        # The CPU never stands in for a usable discrete card, nor for one that was asked for.
        if hinted or any(choice.binding for choice in eligible):
            return plans[0]
        fallback = self._for_cpu("no toolchain builds for the GPU" if plans else "")
        return fallback._replace(warnings=_obstacles(plans), fell_back=True)

    def by_pytorch(self, followed: PyTorch, given: Request) -> Plan:
        """Plans for PyTorch's vendor if a card or a setting names a GPU, and else for the CPU."""
        own, hinted = GPU_BACKENDS.get(followed.backend), self._request.cmake_options
        for backend, setting in hinted.items() if own not in hinted else ():
            # Container images set the variables of several vendors, so only an option is a request.
            if setting in map(given.option, GPU_BACKENDS[backend.name].arch_options):
                pytorch.require_backend(followed, backend, setting.origin)
        reason = pytorch.describe(followed)
        if own:
            choice = cards.choice_for(own, self._machines)
            if choice.cards or any(self._request.arch_settings[own]):
                return self.for_backend(own, reason)
            reason += f", and no {own.vendor.title} GPU was found"
        unused = (
            f"{choice.describe()} is left unused. Install a PyTorch for "
            f"{choice.backend.toolchain.toolkit_name} to build for it."
            for choice in cards.choices(self._machines)
            if choice.binding
        )
        return self._for_cpu(reason)._replace(warnings=tuple(unused), fell_back=True)

    def _by_cmake_option(self, ranked: Sequence[cards.Choice]) -> Plan:
        """Plans for a vendor that has no card here, but whose architectures CMake was given."""
        hinted = self._request.cmake_options
        if len(hinted) > 1 or any(choice.binding for choice in ranked):
            each = (f"{setting.origin} is for {gpu.name}" for gpu, setting in hinted.items())
            raise TriarchError(
                f"{' and '.join(each)}.",
                f"The hardware calls for {(ranked[0].backend if ranked else CPU).name}.",
                "Set TRIARCH_BACKEND to the one that you mean.",
            )
        ((backend, setting),) = hinted.items()
        return self.for_backend(backend, f"implied by {setting.origin}")

    def _for_cpu(self, reason: str) -> Plan:
        self._request.first_list(CPU)  # This refuses a list that names a GPU, or `all`.
        return cards.plan_for_cpu(self._machines, reason)

    def _for_gpu(self, choice: cards.Choice, rivals: Sequence[cards.Choice] = ()) -> Plan:
        """Plans for one vendor. If the hardware chose it, `rivals` lists all the candidates."""
        plan = cards.plan_for(choice, self._machines, rivals)
        wanted = architectures.wanted(choice, self._request)
        if wanted.native:
            architectures.require_known_cards(choice, plan)
        else:
            # Warnings about the cards are dropped, as this build takes no architecture from them.
            plan = plan._replace(warnings=cards.rival_warnings(choice, rivals))
        target = architectures.build_target(choice, wanted)._replace(toolkit=self._toolkit)
        plan = plan._replace(
            architectures=choice.backend.merged([*target.architectures, *target.optional]),
            arch_reason=wanted.reason,
        )
        if self._find:
            source = choice.describe() if wanted.detected else wanted.reason
            refusal = _Refusal(target, source, offers_cpu=wanted.detected or bool(rivals))
            plan = _with_toolchain(plan, choice.backend, self._find, refusal)
        return architectures.with_uncovered_cards(plan, choice.backend)


class _Refusal(NamedTuple):
    """Makes the error for a target that cannot be built. `source` is the target's origin."""

    target: BuildTarget
    source: str
    offers_cpu: bool

    def error(self, what: str, reasons: Sequence[str], fix: str) -> TriarchError:
        names = [*(arch.name for arch in self.target.architectures), *sorted(self.target.groups)]
        return TriarchError(
            f"{what} for {' '.join(names)}{f' ({self.source})' if self.source else ''}.",
            *reasons,
            f"{fix}, or set TRIARCH_BACKEND=cpu." if self.offers_cpu else f"{fix}.",
        )


def _with_toolchain(
    plan: Plan, backend: GpuBackend, find: FindToolchain, refusal: _Refusal
) -> Plan:
    """Adds the toolchain and its missing parts. Only a compiler the user named must work."""
    try:
        tools = find(refusal.target)
    except NoToolchainError as cause:
        error = refusal.error("cannot build", cause.reasons, cause.fix)
        if cause.named:
            raise error from None
        note = f"No device compiler is usable, so only triarch::openmp is. {cause.reasons[0]}"
        return plan._replace(notes=(*plan.notes, note), missing={"compiler": error})
    plan = plan._replace(
        architectures=backend.merged(tools.architectures),
        toolchain=tools,
        notes=plan.notes + tools.notes,
        warnings=plan.warnings + tools.warnings,
    )
    if obstacle := tools.sort_obstacle:
        error = refusal.error("cannot build triarch::sort", [obstacle.reason], obstacle.fix)
        return plan._replace(missing={"sort": error})
    return plan


def _obstacles(plans: Sequence[Plan]) -> tuple[str, ...]:
    """Returns a warning for each part that these plans lack."""
    return tuple(error.as_sentences() for plan in plans for error in plan.missing.values())


def _with_libraries(plan: Plan, request: Request) -> Plan:
    """Adds the vendor's libraries that the toolchain has, and an error for each of the others."""
    if not plan.toolchain or not isinstance(plan.target, GpuBackend):
        return plan
    found, missing = {}, dict(plan.missing)
    for name in library.NAMES:
        try:
            found[name] = plan.target.libraries.find(name, plan.toolchain, request)
        except UnsuitableError as lack:
            what = f"triarch::{name} is not installed."
            missing[name] = TriarchError(what, lack.reason, f"{lack.fix}.")
    return plan._replace(libraries=found, missing=missing)
