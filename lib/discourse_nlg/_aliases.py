"""Released modules and names that have moved, and the import hook that keeps them working."""

import importlib
import importlib.util
import pkgutil
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_PREFIX = "discourse_nlg."

#: From an old "module" or "module:name" to the new. A name is listed under its module's new path.
ALIASES = {
    "publishing.audit_charts": "plots.charts.audit",
    "publishing.audit_tables": "plots.tables.audit",
    "publishing.charts": "plots.charts.style",
    "publishing.cost_tables": "plots.tables.costs",
    "publishing.fault_report": "plots.faults",
    "publishing.pipeline_charts": "plots.charts.pipeline",
    "publishing.plan_charts": "plots.charts.plans",
    "publishing.realisation_charts": "plots.charts.realisation",
    "publishing.realisation_tables": "plots.tables.realisation",
    "publishing.scoreboard": "plots.scoreboard",
    "publishing.structuring_results": "plots.tables.structuring",
    "publishing.tables": "plots.tables.texts",
    "publishing.training_charts": "plots.charts.training",
    "publishing.tree_charts": "plots.charts.trees",
    "publishing.tree_drawings": "plots.drawings",
    "publishing.tree_tables": "plots.tables.trees",
    "study.audit": "analysis.audit",
    "study.conducting": "study.launching",
    "study.corpus_figures": "analysis.figures.corpus",
    "study.grid": "study.grids.expansion",
    "study.paper_figures": "analysis.figures.papers",
    "study.pipeline_runs": "study.jobs.pipeline",
    "study.realisation_claims": "analysis.claims.realisation",
    "study.realisation_grid": "study.grids.realisation",
    "study.realisation_results": "analysis.results",
    "study.realisation_runs": "study.jobs.realisation",
    "study.scoring": "scoring.files",
    "study.scoring_comparison": "scoring.comparison",
    "study.scoring_outputs": "scoring.outputs",
    "study.scoring_resources": "scoring.resources",
    "study.scoring_tables": "scoring.tables",
    "study.significance": "scoring.significance",
    "study.structuring_claims": "analysis.claims.structuring",
    "study.structuring_figures": "analysis.figures.treebanks",
    "study.structuring_grid": "study.grids.structuring",
    "study.structuring_runs": "study.jobs.structuring",
    "study.verdicts": "analysis.verdicts",
    "analysis.audit:read_figures": "analysis.audit:audit_figures",
    "analysis.claims.realisation:MARGIN": "analysis.claims.realisation:REALISATION_MARGIN",
    "analysis.claims.structuring:MARGIN": "analysis.claims.structuring:STRUCTURING_MARGIN",
    "analysis.figures.corpus:describe": "analysis.figures.corpus:describe_corpus",
    "analysis.figures.corpus:stored_figures": "analysis.figures.corpus:corpus_figures",
    "analysis.figures.treebanks:stored_figures": "analysis.figures.treebanks:treebank_figures",
    "common.settings:token_run": "study.profiles:token_run",
    "plots.charts.pipeline:caption": "plots.tables.pipeline:pipeline_caption",
    "plots.charts.pipeline:extra_faulty": "plots.tables.pipeline:extra_faulty",
    "plots.charts.pipeline:fault_table": "plots.tables.pipeline:fault_table",
    "plots.charts.pipeline:source_table": "plots.tables.pipeline:source_table",
    "plots.charts.training:learning_curves": "plots.charts.training:fine_tuning_curves",
    "plots.tables.trees:caption": "plots.tables.trees:structuring_caption",
    "publishing.site:check_replaceable": "publishing.installing:check_replaceable",
    "structuring.readers.dependencies:blamed": "structuring.readers.dependencies:errors_located",
    "structuring.readers.dependencies:listed": "structuring.readers.dependencies:typed_list",
    "study.launching:conduct": "study.launching:run_study",
    "study.store:digest": "study.identity:digest",
    "study.store:model_checksums": "study.provenance:model_checksums",
    "study.running:follow": "study.running:report_progress",
}
_WITH_OLD_NAMES = {old.partition(":")[0] for old in ALIASES if ":" in old}


class AliasFinder:
    """Goes first in `sys.meta_path`, and answers only for the modules in `ALIASES`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Return how to load the module `name` from `path`, or None to leave it to Python.

        `target` is part of the protocol, and is not used.
        """
        if not name.startswith(_PREFIX):
            return None
        short = name.removeprefix(_PREFIX)
        loader: type[SourceFileLoader]
        if short in ALIASES:
            spec, loader = importlib.util.find_spec(_PREFIX + ALIASES[short]), _MovedModule
        elif short in _WITH_OLD_NAMES:
            spec, loader = PathFinder.find_spec(name, path), _ModuleWithOldNames
        else:
            return None
        assert spec and spec.origin
        return importlib.util.spec_from_loader(name, loader(name, spec.origin))


class _ModuleWithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)

        def by_old_name(name: str) -> Any:
            if new := ALIASES.get(f"{self.name.removeprefix(_PREFIX)}:{name}"):
                return pkgutil.resolve_name(_PREFIX + new)
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = by_old_name


class _MovedModule(SourceFileLoader):
    """An import gives the new module itself, and `python -m` runs the new module's file."""

    def exec_module(self, module: ModuleType) -> None:
        new = _PREFIX + ALIASES[self.name.removeprefix(_PREFIX)]
        sys.modules[self.name] = importlib.import_module(new)
