import runpy
import sys

import pytest


@pytest.fixture
def load_backend(qapp, monkeypatch):
    """Return the globals of a back end's module, executed against fake platform modules."""

    def load_backend(name, fake_modules):
        for module_name, module in fake_modules.items():
            monkeypatch.setitem(sys.modules, module_name, module)
        return runpy.run_module(f"adaptivepaste.desktop.{name}")

    return load_backend
