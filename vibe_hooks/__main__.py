"""The `vibe-hooks` command. Hooks and `status --short` leave here before click is loaded."""

import sys


def main() -> int:
    args = sys.argv[1:]
    folder, words = None, args
    if args[:1] == ["-C"] and len(args) > 1:
        folder, words = args[1], args[2:]
    if words[:1] == ["hook"] and words[1:] and "--help" not in args:
        from vibe_hooks.hooks.dispatch import run

        return run(words[1:], folder)
    if words == ["status", "--short"]:
        from vibe_hooks.hooks.prompt import short_status

        if line := short_status(folder or "."):
            sys.stdout.buffer.write(f"{line}\n".encode(sys.stdout.encoding, "replace"))
        return 0

    import gc

    gc.set_threshold(100_000)  # loading modules makes many objects, and next to no garbage
    from vibe_hooks.cli.main import run as run_command

    status = run_command(args)
    gc.freeze()  # spares the last collection, as the process is about to end
    return status


if __name__ == "__main__":
    sys.exit(main())
