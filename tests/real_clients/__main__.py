"""Install the clients, then run their tests where nothing but loopback can be reached."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from tests.real_clients.clients import CLIENTS


def install(client, newest):
    if newest or client.installed_version() != client.version:
        package = f"{client.package}@{'latest' if newest else client.version}"
        options = ["--loglevel=error", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", *options, "--prefix", client.folder, package], check=True)
    print(client.package, client.installed_version(), flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other arguments go to pytest.", allow_abbrev=False
    )
    parser.add_argument("--client", action="append", choices=CLIENTS, help="default: all")
    parser.add_argument("--newest", action="store_true", help="in place of the pinned versions")
    options, for_pytest = parser.parse_known_args()
    names = options.client or list(CLIENTS)
    for client in {CLIENTS[name].package: CLIENTS[name] for name in names}.values():
        install(client, options.newest)
    pytest = [sys.executable, "-m", "pytest", str(Path(__file__).parent), *for_pytest]
    pytest += [f"--client={name}" for name in names]
    as_root = ["--map-root-user"] if os.geteuid() else []
    with_loopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    os.execvp("unshare", ["unshare", "--net", *as_root, *with_loopback, *pytest])


if __name__ == "__main__":
    main()
