import socket

import pytest

from tests.real_clients.clients import CLIENTS
from tests.real_clients.project import Project


def pytest_addoption(parser):
    parser.addoption("--client", action="append", choices=CLIENTS)


def pytest_configure(config):
    config.addinivalue_line("markers", "cannot(agent, reason): a limit of that client")
    config.addinivalue_line("markers", "only(*agents): the test is about these clients")


def pytest_generate_tests(metafunc):
    names = metafunc.config.getoption("client") or CLIENTS
    metafunc.parametrize("client", [CLIENTS[name] for name in names], ids=names, scope="module")


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if _is_about_its_client(item)]
    for item in items:
        for agent, reason in (mark.args for mark in item.iter_markers("cannot")):
            if agent == _agent(item):
                item.add_marker(
                    pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True)
                )


def _agent(item):
    return item.callspec.params["client"].agent


def _is_about_its_client(item):
    return all(_agent(item) in mark.args for mark in item.iter_markers("only"))


@pytest.fixture(scope="session", autouse=True)
def offline():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("Clients are run only without a network. Use `make test-clients`.", 2)


@pytest.fixture(scope="module")
def project(client, request, tmp_path_factory):
    """A client is slow to start, so a module's tests share one run."""
    topic = request.path.stem.removeprefix("test_")
    return Project(tmp_path_factory.mktemp(f"{client.agent}-{topic}-").resolve(), client)
