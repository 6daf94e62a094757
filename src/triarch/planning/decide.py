"""Makes the plan. What the user asks for is built or refused: never changed, never dropped."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from triarch import hardware, toolchains
from triarch.architectures import FAMILIES, Arch, sycl
from triarch.architectures.parse import merged
from triarch.backends import VENDOR_TITLE
from triarch.errors import TriarchError
from triarch.hardware import Machine, State
from triarch.planning import cards, wishes
from triarch.planning.plan import Plan
from triarch.settings import Request
from triarch.toolchains import Need, NoToolchainError, Toolchain

FindToolchain = Callable[[Need], Toolchain]
_EXAMPLE = {"cuda": "sm_90", "hip": "gfx942", "sycl": "pvc"}


class UnbuildableError(TriarchError):
    """No toolchain builds what is called for. `named` says that the user chose the compiler."""

    named = False


def plan_here(request: Request, *, with_toolchain: bool = True) -> Plan:
    """The plan from this machine's compilers, and its hardware or the request's snapshots."""
    find = partial(toolchains.find, request) if with_toolchain else None
    return decide(hardware.machines(request.snapshots()), request, find)


def decide(machines: Sequence[Machine], request: Request, find: FindToolchain | None) -> Plan:
    """A function of its arguments alone. Without `find`, no toolchain is looked for."""
    named = wishes.named_backend(request)
    if named:
        plan = _plan_for_backend(named.backend, machines, request, find, named.reason)
    else:
        plan = _plan_by_hardware(machines, request, find)
    required = request.get("TRIARCH_REQUIRE_GPU")
    if required and required.as_switch() and plan.backend == "cpu":
        raise TriarchError(
            f"the backend would be cpu ({plan.backend_reason}), but {required.origin} is on.",
            *plan.warnings,
            *plan.notes,
            "Build on a machine with a GPU, or name one in TRIARCH_ARCH or TRIARCH_MACHINE.",
        )
    unused = [
        f"{setting.origin} has no effect, as the backend is {plan.backend}."
        for backend, setting in wishes.cmake_options(request).items()
        if backend != plan.backend
    ]
    return plan._replace(notes=(*plan.notes, *unused))


def _plan_by_hardware(
    machines: Sequence[Machine], request: Request, find: FindToolchain | None
) -> Plan:
    ranked = cards.choices(machines)
    hinted = wishes.cmake_options(request)
    binding = [choice for choice in ranked if choice.binding]
    eligible = [choice for choice in binding or ranked if not hinted or choice.backend in hinted]
    if hinted and not eligible:
        if len(hinted) > 1 or binding:
            raise TriarchError(
                " and ".join(f"{s.origin} is for {backend}" for backend, s in hinted.items()) + ".",
                f"The hardware calls for {ranked[0].backend if ranked else 'cpu'}.",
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
    wishes.named_architectures(request, "cpu")  # refuses `all`
    plan = cards.plan_for_cpu(machines, "no toolchain builds for the GPU" if failures else "")
    return plan._replace(warnings=tuple(map(_as_warning, failures)), fell_back=True)


def _as_warning(failure: TriarchError) -> str:
    return " ".join([failure.what[0].upper() + failure.what[1:], *failure.details])


def _plan_for_backend(
    backend: str,
    machines: Sequence[Machine],
    request: Request,
    find: FindToolchain | None,
    reason: str,
    rivals: Sequence[cards.Choice] = (),
) -> Plan:
    """`reason` says why the user's settings call for this backend; it is empty if the cards do."""
    named = wishes.named_architectures(request, backend)
    if backend == "cpu":
        return cards.plan_for_cpu(machines, reason)
    choice = cards.choice_for(backend, machines)
    plan = cards.plan_for(choice, machines, rivals)
    keywords = named.wanted.keywords if named else frozenset(["native"])
    wanted = list(named.wanted.architectures) if named else []
    detected = keywords == {"native"} and not wanted
    if backend == "sycl" and not named and not choice.cards:
        wanted = [Arch(sycl.PORTABLE)]
        plan = plan._replace(arch_reason="no Intel GPU was found, so it is compiled at run time")
    elif "native" in keywords:
        _require_known_cards(choice, plan)
        wanted += choice.architectures
    if named and not detected:
        plan = plan._replace(arch_reason=f"from {named.origin}")
        if "native" not in keywords:
            plan = plan._replace(warnings=cards.rival_warnings(choice, rivals))

    drivers = [card.driver_version for card in choice.cards if not card.integrated]
    oldest_driver = min(filter(None, drivers), key=lambda v: int(v.partition(".")[0]), default="")
    need = Need(backend, merged(backend, wanted), "all" in keywords, detected, oldest_driver)
    plan = plan._replace(backend_reason=reason or plan.backend_reason)
    if not find:
        return plan._replace(architectures=merged(backend, [*wanted, *need.optional()]))
    try:
        toolchain = find(need)
    except NoToolchainError as cause:
        source = choice.describe() if detected else plan.arch_reason
        raise _unbuildable(need, source, cause, offer_cpu=detected or not reason) from None
    plan = plan._replace(
        architectures=toolchain.architectures,
        toolchain=toolchain,
        notes=plan.notes + toolchain.notes,
        warnings=plan.warnings + toolchain.warnings,
    )
    return _with_uncovered_cards(plan)


def _require_known_cards(choice: cards.Choice, plan: Plan) -> None:
    example = f"as in TRIARCH_ARCH={_EXAMPLE[choice.backend]}"
    for card in choice.unknown:
        raise TriarchError(
            f"the architecture of {card.describe()} is unknown.",
            f"{card.remark}." if card.remark else "It is not in Triarch's tables.",
            *plan.notes,
            f"Name it, {example}, or set TRIARCH_BACKEND=cpu.",
        )
    if not choice.cards:
        ours = [verdict for verdict in plan.verdicts if verdict.device.backend == choice.backend]
        raise TriarchError(
            f"cannot tell what to build {choice.backend} for: no usable "
            f"{VENDOR_TITLE[choice.backend]} GPU was found.",
            *(f"{verdict.device.describe()}: {verdict.reason}." for verdict in ours),
            f"Name the architecture, {example}, or point TRIARCH_MACHINE at a snapshot of the "
            "machine that will run it.",
        )


def _unbuildable(
    need: Need, source: str, cause: NoToolchainError, *, offer_cpu: bool
) -> UnbuildableError:
    target = " ".join(arch.name for arch in need.architectures) or need.backend
    error = UnbuildableError(
        f"cannot build for {target}{f' ({source})' if source else ''}.",
        *cause.reasons,
        f"{cause.fix}, or set TRIARCH_BACKEND=cpu." if offer_cpu else f"{cause.fix}.",
    )
    error.named = cause.named
    return error


def _with_uncovered_cards(plan: Plan) -> Plan:
    """Warns of the cards here that named architectures leave out."""
    runs_on = FAMILIES[plan.backend].runs_on
    verdicts, warnings = [], list(plan.warnings)
    for verdict in plan.verdicts:
        card = verdict.device
        if verdict.selected and card.arch and not any(runs_on(n, card.arch) for n in plan.names):
            if any(runs_on(name, card.arch) for name in plan.ptx):
                warnings.append(f"{card.name} is {card.arch}, so its driver must compile the PTX.")
            else:
                verdict = verdict._replace(selected=False, reason=f"{card.arch} was not asked for")
                if card.state is State.USABLE:
                    warnings.append(
                        f"This build will not run on {card.name} ({card.arch}): the architectures "
                        f"are {plan.arch_reason}. Set TRIARCH_ARCH=native to build for it."
                    )
        verdicts.append(verdict)
    return plan._replace(verdicts=tuple(verdicts), warnings=tuple(dict.fromkeys(warnings)))
