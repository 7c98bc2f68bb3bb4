"""How the modules of a user's pack are imported.

In the first release the engine was the top-level package `policies`, and packs could import it. Their
modules get an `__import__` of their own for that, so a user's package of the same name is left alone.
"""

import builtins
import re
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

PACKAGE_PREFIX = "clausewalk_pack_"
# For each pack's package: the `x` of `policies.x` → the package that this means there.
_OLD_NAMES: dict[str, dict[str, str]] = {}


def add_package(package: str, folder: Path) -> None:
    """Make the folder importable under this name."""
    spec = ModuleSpec(package, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules.setdefault(package, module_from_spec(spec))
    ours = [path.parent.name for path in Path(__file__).parents[1].glob("*/__init__.py")]
    _OLD_NAMES[package] = {name: f"clausewalk.policies.{name}" for name in ours}
    # A copy of a first-release pack imports its own files by the original's name, as its tools.py shows.
    if (folder / "records.py").is_file() and (folder / "tools.py").is_file():
        for name in re.findall(rb"from policies\.(\w+)\.records ", (folder / "tools.py").read_bytes()):
            _OLD_NAMES[package][name.decode()] = package
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(PACKAGE_PREFIX) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Never from bytecode, which is checked by size and whole seconds and so can miss a quick edit."""
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        own_import = partial(_import, _OLD_NAMES[self.name.partition(".")[0]])
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": own_import}
        super().exec_module(module)


def _import(
    old_names: dict[str, str],
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Sequence[str] = (),
    level: int = 0,
) -> Any:
    top, *below = name.split(".")
    wanted = below[:1] or fromlist or ()
    if level or top != "policies" or old_names.keys().isdisjoint(wanted):
        return __import__(name, globals, locals, fromlist, level)
    if below:
        module = __import__(".".join([old_names[below[0]], *below[1:]]), fromlist=fromlist)
        if fromlist:
            return module
    # `import policies.core.ask` and `from policies import core` both need a `policies` to look in.
    loaded = [each for each in old_names if each in wanted or old_names[each] in sys.modules]
    return SimpleNamespace(**{each: import_module(old_names[each]) for each in loaded})
