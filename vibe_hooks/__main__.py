"""The `vibe-hooks` command. Hooks leave here before click is loaded."""

import sys


def main() -> int:
    args = sys.argv[1:]
    skip = 2 if args[:1] == ["-C"] else 0
    if args[skip : skip + 1] == ["hook"] and args[skip + 1 :] and "--help" not in args:
        from vibe_hooks.hooks.dispatch import run

        return run(args[skip + 1 :], args[1] if skip else None)

    from vibe_hooks.cli.main import run as run_command

    return run_command(args)


if __name__ == "__main__":
    sys.exit(main())
