import tomllib
from importlib.metadata import distributions

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from discourse_nlg.common.locations import PROJECT_ROOT


def test_the_lock_installs_on_the_oldest_python_that_we_promise():
    """A pin made on 3.11.7 can shut out 3.11.2, which is Debian 12's."""
    project = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    oldest = project["requires-python"].removeprefix(">=")
    pins = (PROJECT_ROOT / "requirements.lock").read_text("utf-8").split()
    needs = {
        f"{each.name}=={Version(each.version).public}": each.metadata.get("Requires-Python", "")
        for each in distributions()
    }
    locked = {pin: needs[pin] for pin in pins if pin in needs}
    assert locked
    assert {pin: need for pin, need in locked.items() if oldest not in SpecifierSet(need)} == {}


@pytest.mark.parametrize("pin", ["ipykernel==6.17.1", "ipython==7.34.0", "jupyter-client==7.4.9"])
def test_installing_on_colab_leaves_its_kernel_alone(pin):
    project = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    name, version = pin.split("==")
    assert version in wanted[name]
