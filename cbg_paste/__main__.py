"""The entry point of `cbg-paste` and of `python -m cbg_paste`."""

import gc
import sys


def run() -> None:
    # Next to nothing here forms a cycle, so collecting often is waste. That holds for the imports too.
    gc.set_threshold(2_000_000, 50, 100)
    sys.setswitchinterval(0.00002)  # or the thread that inflates a zip mostly waits for its turn
    from cbg_paste.cli.main import run_and_exit

    run_and_exit()


if __name__ == "__main__":
    run()
