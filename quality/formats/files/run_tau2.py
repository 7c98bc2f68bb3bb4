"""Run this benchmark in τ²-bench. Arguments go to `tau2 run`:

python run_tau2.py --agent-llm openai/gpt-4.1 --user-llm openai/gpt-4.1 --num-trials 4 --save-to first
"""

import os
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main() -> None:
    (domain,) = (folder.name for folder in (HERE / "tau2" / "domains").iterdir() if folder.is_dir())
    os.environ["TAU2_DATA_DIR"] = str(HERE)
    # The data folder beside this file is named like the harness's package.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != HERE]
    try:
        import tau2.utils
        import tau2.utils.utils
    except ModuleNotFoundError as error:
        sys.exit(f"τ²-bench is not installed for this Python ({error}). Install it and run this again.")
    # One build of the harness ignores TAU2_DATA_DIR, and would run its own tasks in silence.
    tau2.utils.DATA_DIR = tau2.utils.utils.DATA_DIR = HERE
    from tau2.cli import main as harness

    sys.argv = ["tau2", "run", "--domain", domain, *sys.argv[1:]]
    harness()


if __name__ == "__main__":
    main()
