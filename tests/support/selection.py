"""The pytest plugin behind the options --matrix and --gpu, which choose the tests of a run."""

import pytest

from support.programs import ROOT

GPU_TESTS = ROOT / "tests/kernels"


def in_matrix(*values):
    """A case of a parametrized test that runs only with --matrix."""
    return pytest.param(*values, marks=pytest.mark.matrix)


def pytest_addoption(parser):
    parser.addoption("--matrix", action="store_true", help="add the other versions and packages")
    parser.addoption("--gpu", action="store_true", help="only CuPy's and PyTorch's; none may skip")


def pytest_configure(config):
    config.addinivalue_line("markers", "matrix: runs only with --matrix")
    config.addinivalue_line("markers", "gpu: needs a GPU and its libraries; runs only with --gpu")


def pytest_ignore_collect(collection_path, config):
    """The other folders import packages that a GPU machine's own Python may lack."""
    on_the_way = GPU_TESTS.is_relative_to(collection_path)
    if config.option.gpu and not on_the_way and not collection_path.is_relative_to(GPU_TESTS):
        return True
    return None


def pytest_collection_modifyitems(config, items):
    def is_chosen(item):
        if item.get_closest_marker("matrix") and not config.option.matrix:
            return False
        return bool(item.get_closest_marker("gpu")) == config.option.gpu

    config.hook.pytest_deselected(items=[item for item in items if not is_chosen(item)])
    items[:] = filter(is_chosen, items)


def _fail_a_skip(report, config):
    if config.option.gpu and report.skipped and not hasattr(report, "wasxfail"):
        _, _, reason = report.longrepr
        report.outcome, report.longrepr = "failed", f"No test may skip under --gpu. {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_a_skip((yield), collector.config)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_a_skip((yield), item.config)
