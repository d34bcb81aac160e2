from classifier.explain import MAX_TRIALS, driving_words


def marked(text, weights, calls=None):
    def log_odds(variants):
        if calls is not None:
            calls.extend(variants)
        return [sum(w for word, w in weights.items() if word in variant) for variant in variants]

    return [text[start:end] for start, end in driving_words(text, log_odds)]


def test_only_the_words_that_matter_are_marked_and_neighbours_join():
    weights = {"foul": 3, "brutes": 4, "leave": 3, "well": 0.1, "please": -2}
    assert marked("well, you foul brutes must please leave!", weights) == ["foul brutes", "leave"]


def test_a_long_text_is_searched_in_few_trials_yet_word_by_word():
    calls = []
    assert marked("so " * 40 + "brutes " + "so " * 20, {"brutes": 5}, calls) == ["brutes"]
    assert len(calls) <= 2 * (MAX_TRIALS + 1)


def test_a_lone_word_needs_no_trial():
    calls = []
    assert marked("brutes!", {}, calls) == ["brutes"]
    assert marked("?!", {}, calls) == []
    assert not calls
