"""The `repomem` command."""

import atexit
import gc
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # Paths in git and in entries are UTF-8, whatever the locale says.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if not {"serve", "ui"} & set(sys.argv):
        # A short run makes many objects and few cycles, so looking for them is wasted time.
        gc.disable()
        atexit.register(gc.freeze)
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        from repomem.clients import hook

        hook.main(sys.argv[2:])
    else:
        from repomem.cli.main import cli

        cli()


if __name__ == "__main__":
    main()
