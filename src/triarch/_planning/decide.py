"""Makes the plan. What the user asks for is built or refused: never changed, never dropped."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from triarch._backends import CPU
from triarch._backends.common import commands
from triarch._backends.machines import load_machines
from triarch._model.arch import Arch
from triarch._model.backend import Backend, GpuBackend
from triarch._model.errors import TriarchError
from triarch._model.machine import Machine, State
from triarch._model.plan import Plan
from triarch._model.request import Request
from triarch._model.toolchain import BuildTarget, NoToolchainError, Toolchain
from triarch._planning import cards, packaging, profiles, toolchains, unheeded
from triarch._planning.arch_list import ArchList
from triarch._planning.resolve import NamedArchitectures, ResolvedRequest, resolve

FindToolchain = Callable[[BuildTarget], Toolchain]


class UnbuildableError(TriarchError):
    """No toolchain builds what is called for. `named` says that the user chose the compiler."""

    named = False


def plan_here(request: Request, *, with_toolchain: bool = True, sorts: bool = True) -> Plan:
    """The plan from this machine's compilers, and its hardware or the request's snapshots."""
    chosen = profiles.chosen(request)

    def find(target: BuildTarget) -> Toolchain:
        return toolchains.find(
            request, target._replace(sorts=sorts), chosen.on(target.backend).flags
        )

    plan = decide(load_machines(request.snapshots()), request, find if with_toolchain else None)
    return plan._replace(profiles=chosen.names, profile_flags=chosen.on(plan.backend).flags)


def decide(machines: Sequence[Machine], given: Request, find: FindToolchain | None) -> Plan:
    """A function of its arguments alone. Without `find`, no toolchain is looked for."""
    for_others = packaging.kind(given)
    request = resolve(given, variables_imply=bool(for_others))
    named = request.named
    if for_others and not named and not request.cmake_options:
        packaging.refuse_a_guess(given, machines)
    if for_others:
        machines = [Machine((), (f"This is {for_others}, so the builder's GPUs do not count.",))]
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
    unused, host = unheeded.notes(given, request, plan), commands.host_compiler(given)
    return plan._replace(
        notes=plan.notes + unused, unheeded=unused, host_compiler=host or plan.host_compiler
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
    request.first_list(CPU)  # refuses `all`
    plan = cards.plan_for_cpu(machines, "no toolchain builds for the GPU" if failures else "")
    return plan._replace(warnings=tuple(map(_as_warning, failures)), fell_back=True)


def _as_warning(failure: TriarchError) -> str:
    return " ".join([failure.what[0].upper() + failure.what[1:], *failure.details])


def _named(
    choice: cards.Choice, request: ResolvedRequest
) -> tuple[NamedArchitectures | None, bool]:
    """The architectures that the settings call for, and whether the cards' are to be added."""
    backend = choice.backend
    _, flags, site = request.arch_settings[backend]
    listed = request.first_list(backend)
    in_flags = [request.architectures(backend, given) for given in flags]
    if in_flags and backend.toolchain.flags_replace_plan:
        last = in_flags[-1]
        if listed and listed.wanted != last.wanted:
            raise TriarchError(
                f"{last.origin} is '{flags[-1].setting.value}', which names other architectures "
                f"than {listed.origin}.",
                "The compiler heeds only one list. Take it out of the flags.",
            )
        return last, False
    if not listed and not in_flags and site and (choice.unknown or not choice.cards):
        return request.architectures(backend, site[0]), False
    parts = [*([listed] if listed else []), *in_flags]
    if not parts:
        return None, False
    architectures = backend.merged(a for part in parts for a in part.wanted.architectures)
    keywords = frozenset(word for part in parts for word in part.wanted.keywords)
    origin = " and ".join(part.origin for part in parts)
    known_cards = bool(choice.cards) and not choice.unknown
    named = NamedArchitectures(ArchList(backend.name, architectures, keywords), origin)
    return named, not listed and known_cards


def _plan_for_backend(
    backend: Backend,
    machines: Sequence[Machine],
    request: ResolvedRequest,
    find: FindToolchain | None,
    reason: str,
    rivals: Sequence[cards.Choice] = (),
) -> Plan:
    """`reason` says why the user's settings call for this backend; it is empty if the cards do."""
    if not isinstance(backend, GpuBackend):
        request.first_list(backend)
        return cards.plan_for_cpu(machines, reason)
    choice = cards.choice_for(backend, machines)
    plan = cards.plan_for(choice, machines, rivals)
    named, with_cards = _named(choice, request)
    keywords = named.wanted.keywords if named else frozenset(["native"])
    keywords |= {"native"} if with_cards else set()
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
        also = "the hardware and " if with_cards else ""
        plan = plan._replace(arch_reason=f"from {also}{named.origin}")
        if "native" not in keywords:
            plan = plan._replace(warnings=cards.rival_warnings(choice, rivals))

    drivers = [card.driver_version for card in choice.cards if not card.integrated]
    oldest_driver = min(filter(None, drivers), key=lambda v: int(v.partition(".")[0]), default="")
    groups, taken = keywords - {"native"}, {backend.arch.base(arch.name) for arch in wanted}
    members = (arch for word in groups for arch in backend.arch.group(word))
    target = BuildTarget(
        backend.name,
        backend.merged(wanted),
        backend.merged(arch for arch in members if backend.arch.base(arch.name) not in taken),
        groups,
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
    names = " ".join([*(arch.name for arch in target.architectures), *sorted(target.groups)])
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
