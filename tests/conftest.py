import os
import sys
import tempfile

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")

# Blender must never see, or change, the preferences and extensions of whoever runs the tests.
_RESOURCES = tempfile.TemporaryDirectory()
os.environ["BLENDER_USER_RESOURCES"] = _RESOURCES.name


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_cmdline_main(config):
    """`bpy` can crash or hang as Python exits, so leave without that, and with pytest's own status."""
    status = yield
    if "bpy" in sys.modules:
        _RESOURCES.cleanup()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(int(status))
    return status
