"""The files that configure CI and the commit hooks."""

import pytest
from support.programs import ROOT, run

pytestmark = pytest.mark.slow


def test_the_workflow_passes_actionlint_and_calls_the_ci_script(prefix):
    workflow = ROOT / ".github/workflows/ci.yml"
    run(f"{prefix('checkers')}/bin/actionlint", workflow)
    assert "- run: .ci/run\n" in workflow.read_text()


def test_the_hooks_are_valid(prefix, tmp_path):
    command = [f"{prefix('checkers')}/bin/pre-commit", "validate-config", ".pre-commit-config.yaml"]
    run(*command, cwd=ROOT, env={"PRE_COMMIT_HOME": tmp_path})
