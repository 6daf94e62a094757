"""Makes the plan. What the user asks for is built or refused: never changed, never dropped."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from triarch._backends import CPU
from triarch._backends.machines import load_machines
from triarch._model.arch import Arch
from triarch._model.backend import Backend, GpuBackend
from triarch._model.errors import TriarchError
from triarch._model.machine import Machine, State
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget, NoToolchainError, Toolchain
from triarch._planning import cards, toolchains
from triarch._planning.resolve import ResolvedRequest, resolve

FindToolchain = Callable[[BuildTarget], Toolchain]


class UnbuildableError(TriarchError):
    """No toolchain builds what is called for. `named` says that the user chose the compiler."""

    named = False


def plan_here(request: Request, *, with_toolchain: bool = True) -> Plan:
    """The plan from this machine's compilers, and its hardware or the request's snapshots."""
    find = partial(toolchains.find, request) if with_toolchain else None
    return decide(load_machines(request.snapshots()), request, find)


def decide(machines: Sequence[Machine], given: Request, find: FindToolchain | None) -> Plan:
    """A function of its arguments alone. Without `find`, no toolchain is looked for."""
    request = resolve(given)
    named = request.named
    if named:
        plan = _plan_for_backend(named.backend, machines, request, find, named.reason)
    else:
        plan = _plan_by_hardware(machines, request, find)
    required = request.require_gpu
    if required and required.as_switch() and not plan.target.is_gpu:
        raise TriarchError(
            f"the backend would be cpu ({plan.backend_reason}), but {required.origin} is on.",
            *plan.warnings,
            *plan.notes,
            "Build on a machine with a GPU, or name one in TRIARCH_ARCH or TRIARCH_MACHINE.",
        )
    unused = [
        f"{setting.origin} has no effect, as the backend is {plan.backend}."
        for backend, setting in request.cmake_options.items()
        if backend is not plan.target
    ]
    return plan._replace(
        notes=(*plan.notes, *unused), profiles=request.profiles, host_compiler=request.host_compiler
    )


def _plan_by_hardware(
    machines: Sequence[Machine], request: ResolvedRequest, find: FindToolchain | None
) -> Plan:
    ranked = cards.choices(machines)
    hinted = request.cmake_options
    binding = [choice for choice in ranked if choice.binding]
    eligible = [choice for choice in binding or ranked if not hinted or choice.backend in hinted]
    if hinted and not eligible:
        if len(hinted) > 1 or binding:
            raise TriarchError(
                " and ".join(f"{s.origin} is for {backend.name}" for backend, s in hinted.items())
                + ".",
                f"The hardware calls for {(ranked[0].backend if ranked else CPU).name}.",
                "Set TRIARCH_BACKEND to the one that you mean.",
            )
        ((backend, setting),) = hinted.items()
        return _plan_for_backend(backend, machines, request, find, f"implied by {setting.origin}")

    failures: list[UnbuildableError] = []
    for choice in eligible:
        try:
            plan = _plan_for_backend(choice.backend, machines, request, find, "", eligible)
        except UnbuildableError as failure:
            if failure.named:
                raise
            failures.append(failure)
            continue
        return plan._replace(warnings=(*map(_as_warning, failures), *plan.warnings))
    if failures and (binding or hinted):
        raise failures[0]
    request.architectures(CPU)  # refuses `all`
    plan = cards.plan_for_cpu(machines, "no toolchain builds for the GPU" if failures else "")
    return plan._replace(warnings=tuple(map(_as_warning, failures)), fell_back=True)


def _as_warning(failure: TriarchError) -> str:
    return " ".join([failure.what[0].upper() + failure.what[1:], *failure.details])


def _plan_for_backend(
    backend: Backend,
    machines: Sequence[Machine],
    request: ResolvedRequest,
    find: FindToolchain | None,
    reason: str,
    rivals: Sequence[cards.Choice] = (),
) -> Plan:
    """`reason` says why the user's settings call for this backend; it is empty if the cards do."""
    named = request.architectures(backend)
    if not isinstance(backend, GpuBackend):
        return cards.plan_for_cpu(machines, reason)
    choice = cards.choice_for(backend, machines)
    plan = cards.plan_for(choice, machines, rivals)
    keywords = named.wanted.keywords if named else frozenset(["native"])
    wanted = list(named.wanted.architectures) if named else []
    detected = keywords == {"native"} and not wanted
    if backend.portable_arch and not named and not choice.cards:
        wanted = [Arch(backend.portable_arch)]
        why = f"no {backend.vendor.title} GPU was found, so it is compiled at run time"
        plan = plan._replace(arch_reason=why)
    elif "native" in keywords:
        _require_known_cards(choice, plan)
        wanted += choice.architectures
    if named and not detected:
        plan = plan._replace(arch_reason=f"from {named.origin}")
        if "native" not in keywords:
            plan = plan._replace(warnings=cards.rival_warnings(choice, rivals))

    drivers = [card.driver_version for card in choice.cards if not card.integrated]
    oldest_driver = min(filter(None, drivers), key=lambda v: int(v.partition(".")[0]), default="")
    main = set(backend.arch.MAIN if "all" in keywords else ()) - {arch.name for arch in wanted}
    target = BuildTarget(
        backend.name,
        backend.merged(wanted),
        backend.merged(map(Arch, main)),
        "all" in keywords,
        detected,
        oldest_driver,
        backend.arch.KNOWN,
    )
    plan = plan._replace(backend_reason=reason or plan.backend_reason)
    if not find:
        return plan._replace(architectures=backend.merged([*wanted, *target.optional]))
    try:
        toolchain = find(target)
    except NoToolchainError as cause:
        source = choice.describe() if detected else plan.arch_reason
        raise _unbuildable(target, source, cause, offer_cpu=detected or not reason) from None
    plan = plan._replace(
        architectures=backend.merged(toolchain.architectures),
        toolchain=toolchain,
        notes=plan.notes + toolchain.notes,
        warnings=plan.warnings + toolchain.warnings,
    )
    return _with_uncovered_cards(plan, backend)


def _require_known_cards(choice: cards.Choice, plan: Plan) -> None:
    example = f"as in TRIARCH_ARCH={choice.backend.example}"
    for card in choice.unknown:
        raise TriarchError(
            f"the architecture of {card.describe()} is unknown.",
            f"{card.remark}." if card.remark else "It is not in Triarch's tables.",
            *plan.notes,
            f"Name it, {example}, or set TRIARCH_BACKEND=cpu.",
        )
    if not choice.cards:
        ours = [
            selection for selection in plan.selections if selection.device.backend == plan.backend
        ]
        raise TriarchError(
            f"cannot tell what to build {plan.backend} for: no usable "
            f"{choice.backend.vendor.title} GPU was found.",
            *(f"{selection.device.describe()}: {selection.reason}." for selection in ours),
            f"Name the architecture, {example}, or point TRIARCH_MACHINE at a snapshot of the "
            "machine that will run it.",
        )


def _unbuildable(
    target: BuildTarget, source: str, cause: NoToolchainError, *, offer_cpu: bool
) -> UnbuildableError:
    names = " ".join(arch.name for arch in target.architectures) or target.backend
    error = UnbuildableError(
        f"cannot build for {names}{f' ({source})' if source else ''}.",
        *cause.reasons,
        f"{cause.fix}, or set TRIARCH_BACKEND=cpu." if offer_cpu else f"{cause.fix}.",
    )
    error.named = cause.named
    return error


def _with_uncovered_cards(plan: Plan, backend: GpuBackend) -> Plan:
    """Warns of the cards here that named architectures leave out."""
    runs_on = backend.arch.runs_on
    selections, warnings = [], list(plan.warnings)
    for selection in plan.selections:
        card = selection.device
        if selection.selected and card.arch and not any(runs_on(n, card.arch) for n in plan.names):
            if any(runs_on(name, card.arch) for name in plan.ptx):
                warnings.append(f"{card.name} is {card.arch}, so its driver must compile the PTX.")
            else:
                selection = selection._replace(
                    selected=False, reason=f"{card.arch} was not asked for"
                )
                if card.state is State.USABLE:
                    warnings.append(
                        f"This build will not run on {card.name} ({card.arch}): the architectures "
                        f"are {plan.arch_reason}. Set TRIARCH_ARCH=native to build for it."
                    )
        selections.append(selection)
    return plan._replace(selections=tuple(selections), warnings=tuple(dict.fromkeys(warnings)))
