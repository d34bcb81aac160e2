"""The thesis's figures, as printed. They are from its own 1,500 tweets, which are not public."""

from training.papers.scoring import Triple

HEADING = "Published: different data"
MODELS = ("Logistic regression", "Random forest", "Naive Bayes", "SVM")

# Tables 5.1 and 5.2: precision, recall and F1 in per cent, for each of MODELS.
_CLASSICAL = {
    "hate": {
        "Bag of words": ((85, 88, 85), (75, 86, 80), (79, 65, 70), (96, 96, 95)),
        "TF-IDF": ((75, 89, 80), (88, 91, 87), (79, 59, 66), (83, 87, 83)),
        "Sentiment": ((79, 86, 80), (84, 87, 84), (80, 78, 79), (75, 86, 80)),
        "Doc2Vec": ((75, 86, 80), (78, 86, 80), (82, 86, 81), (75, 86, 80)),
        "Combined": ((84, 87, 84), (87, 89, 86), (78, 66, 70), (87, 88, 87)),
    },
    "profanity": {
        "Bag of words": ((93, 93, 92), (96, 96, 96), (81, 69, 73), (96, 96, 95)),
        "TF-IDF": ((92, 91, 89), (96, 96, 95), (80, 63, 69), (92, 92, 91)),
        "Sentiment": ((85, 88, 85), (88, 89, 88), (86, 82, 83), (83, 87, 83)),
        "Doc2Vec": ((77, 88, 82), (83, 88, 80), (77, 88, 82), (77, 88, 82)),
        "Combined": ((93, 93, 92), (94, 94, 94), (81, 70, 74), (95, 95, 95)),
    },
}
CLASSICAL = {
    (label, features, model): Triple(*(value / 100 for value in figures))
    for label, table in _CLASSICAL.items()
    for features, row in table.items()
    for model, figures in zip(MODELS, row, strict=True)
}

# Tables 6.1 and 6.2.
ATTENTION = {
    "hate": {"Word2Vec": Triple(0.85, 0.85, 0.85), "GloVe": Triple(0.81, 0.47, 0.55)},
    "profanity": {"Word2Vec": Triple(0.90, 0.91, 0.90), "GloVe": Triple(0.95, 0.95, 0.95)},
}

# Chapter 4: the share of tweets with neither hate nor profanity.
NEITHER = 0.8115
