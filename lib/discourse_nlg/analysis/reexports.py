"""What the chapters' own charts and tables need from deep in other packages."""

from discourse_nlg.common.curves import best_epoch as best_epoch
from discourse_nlg.common.curves import steps_after as steps_after
from discourse_nlg.experiments.tuning import TUNED_SYSTEMS as TUNED_SYSTEMS
from discourse_nlg.experiments.tuning import best_trial as best_trial
from discourse_nlg.experiments.tuning import trial_runs as trial_runs
from discourse_nlg.realisation.config import planned_epochs as planned_epochs
from discourse_nlg.realisation.evaluation.facts.checker import MEANINGS as MEANINGS
from discourse_nlg.realisation.evaluation.openings import OUTCOMES as OUTCOMES
from discourse_nlg.realisation.evaluation.scoring import cued_relations as cued_relations
from discourse_nlg.realisation.evaluation.values import VALUE_METRICS as VALUE_METRICS
from discourse_nlg.realisation.plans import Value as Value
from discourse_nlg.realisation.plans import walk as walk
from discourse_nlg.realisation.systems.labels import label_name as label_name
from discourse_nlg.scoring.significance import mean_interval as mean_interval
from discourse_nlg.structuring.systems.registry import REGISTRY as REGISTRY
from discourse_nlg.study.grids.realisation import OTHER_MODELS as OTHER_MODELS
