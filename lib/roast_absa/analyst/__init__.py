"""From your own reviews to opinions, and from your own labels to a model."""

from roast_absa.analyst.extractor import Extractor, load
from roast_absa.analyst.prediction import predict_file
from roast_absa.analyst.results import Result, Results
from roast_absa.analyst.training import train

__all__ = ["Extractor", "Result", "Results", "load", "predict_file", "train"]
