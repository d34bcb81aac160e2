"""Chapter 5: four classifiers on each of five kinds of features, for hate and for profanity."""

import logging
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.svm import LinearSVC

from training.papers.scoring import Floats, Scores, measure
from training.papers.study import Study
from training.papers.thesis import published
from training.papers.thesis.cleaning import cleaned_tasks
from training.papers.thesis.features import extract

log = logging.getLogger(__name__)

TREES = 100


def run(study: Study) -> None:
    tasks = cleaned_tasks(study)
    features = extract(tasks[0])
    for task in tasks:
        results = []
        for kind, matrices in features.items():
            log.info("Learning %s from %s", task.label, kind)
            for name, model in _models(sparse.issparse(matrices.train)).items():
                model.fit(matrices.train, task.truth(task.train))
                dev, test = _scores(model, matrices.dev), _scores(model, matrices.test)
                scores = Scores(dev, test, model.predict(matrices.test))
                paper = published.CLASSICAL[task.label, kind, name]
                results.append(measure(f"{kind}, {name}", task, scores, paper))
        study.compare(task.label, task.label.capitalize(), task, results, published.HEADING)
    study.note("The thesis seems to give weighted figures: read its column against Always no.")


def _models(has_counts: bool) -> dict[str, Any]:
    """Untuned, as in the thesis."""
    models = (
        LogisticRegression(max_iter=2000),
        RandomForestClassifier(TREES, random_state=0),
        MultinomialNB() if has_counts else GaussianNB(),
        LinearSVC(dual=False),
    )
    return dict(zip(published.MODELS, models, strict=True))


def _scores(model: Any, rows: Any) -> Floats:
    if isinstance(model, RandomForestClassifier):
        return np.asarray(model.predict_proba(rows)[:, 1])
    if isinstance(model, MultinomialNB | GaussianNB):
        return np.asarray(model.predict_joint_log_proba(rows) @ [-1, 1])
    return np.asarray(model.decision_function(rows))
