"""All that a plug-in needs. docs/plugins.md is the manual."""

from stylesteer.base.plugins import load_plugins
from stylesteer.base.registry import register
from stylesteer.engine.interventions import Mask, SteeringVector
from stylesteer.engine.rule import DecodingRule
from stylesteer.scores.score import Score
from stylesteer.steering.artefact import Artefact, TrainingData
from stylesteer.steering.component import Component
from stylesteer.steering.ranking import Grid, Ranking, top
from stylesteer.steering.statistics import Statistics

__all__ = [
    "Artefact",
    "Component",
    "DecodingRule",
    "Grid",
    "Mask",
    "Ranking",
    "Score",
    "Statistics",
    "SteeringVector",
    "TrainingData",
    "load_plugins",
    "register",
    "top",
]
