"""What the two parts' descriptions of a system share."""

import pkgutil
from collections.abc import Collection
from typing import Any, ClassVar


class BaseSpec:
    """How a system is found, and which settings bear on it. Each part's spec has these fields."""

    #: The settings that choose the test data, and so bear on every system's scores.
    data_settings: ClassVar[tuple[str, ...]]
    factory: Any
    reads: Collection[str] | None
    ignores: Collection[str]

    @property
    def kind(self) -> Any:
        """The system's class, or whatever else makes it."""
        return pkgutil.resolve_name(self.factory) if isinstance(self.factory, str) else self.factory

    def depends_on(self, setting: str) -> bool:
        """Return whether the setting of this name can change the system's outputs."""
        listed = self.reads is None or setting in (*self.data_settings, *self.reads)
        return listed and setting not in self.ignores
