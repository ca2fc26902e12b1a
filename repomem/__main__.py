"""The `repomem` command."""

import atexit
import gc
import io
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # Paths in git and in entries are UTF-8, whatever the locale says.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):  # A pipe gets a code page that lacks Chinese.
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if not {"serve", "ui"} & set(sys.argv):
        # A short run makes many objects and few cycles, so looking for them is wasted time.
        gc.disable()
        atexit.register(gc.freeze)
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        from repomem.clients import hook

        hook.main(sys.argv[2:])
    else:
        from repomem.cli.main import cli

        # On Windows, click would expand `src/**` and `$NAME`, even between quotes.
        cli(windows_expand_args=False)


if __name__ == "__main__":
    main()
