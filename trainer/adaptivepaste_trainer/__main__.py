"""The entry point for `torchrun -m adaptivepaste_trainer`."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
