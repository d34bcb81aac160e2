"""The paper's figures, as printed."""

from training.papers.scoring import Triple

Models = dict[str, Triple]

# Taken by the paper from the literature.
PROB_F, PROB_H = 0.0773, 0.05
# What Table 6 assumes for prob(f) on Davidson's tweets.
DAVIDSON_PROB_F = 0.8

# In per cent: prob(h|f), prob(h and f), prob(h and not f), prob(h|not f).
TABLE_3 = {
    ("Australia", "All"): (45.00, 3.48, 1.52, 1.65),
    ("Australia", "Sexual orientation"): (27.80, 0.84, 4.16, 4.29),
    ("Australia", "Gender"): (6.90, 0.05, 4.95, 4.98),
    ("United States", "All"): (19.40, 1.50, 3.5, 3.79),
    ("United States", "Sexual orientation"): (4.90, 0.10, 0.40, 5.00),
    ("United States", "Gender"): (5.10, 0.07, 4.93, 5.00),
    ("Malaysia", "All"): (23.90, 1.85, 3.15, 3.42),
    ("Malaysia", "Sexual orientation"): (5.80, 0.12, 4.88, 4.98),
    ("Malaysia", "Gender"): (9.30, 0.13, 4.87, 4.94),
}
# Section 3.4 quotes Australia's prob(h and f) so.
QUOTED_AUSTRALIA = 3.84

FIGURE_2 = (0.055, 0.1, 0.2, 0.3, 0.4, 0.5)

DAVIDSON_SCREENED = 19_952
TABLE_6_ORIGINAL = (5.66, 4.56, 1.21, 6.23)
# The hateful tweets in each of three samples of each size.
TABLE_6 = {250: (13, 14, 11), 500: (28, 29, 21), 750: (40, 38, 34), 1000: (50, 49, 51)}

# Section 4.3, on Davidson's screened tweets.
DAVIDSON = {
    "LSTM": Triple(0.21, 0.44, 0.28),
    "BLSTM": Triple(0.52, 0.15, 0.23),
    "BERT": Triple(0.50, 0.40, 0.44),
}
# Table 4, on their own Australian tweets.
AUSTRALIA = {
    "LSTM": Triple(0.93, 0.77, 0.84),
    "BLSTM": Triple(0.90, 0.68, 0.77),
    "BERT": Triple(0.87, 0.76, 0.81),
}
AUSTRALIA_HATE = 0.45
# The LSTM's F1 with hate once (Table 4), twice and three times (Table 5).
OVERSAMPLED = {"Malaysia": (0.47, 0.58, 0.52), "United States": (0.43, 0.50, 0.45)}
