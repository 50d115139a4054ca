"""A made-up passenger list in the shape of a well-known exercise: one file to learn from, and one
without answers."""

import csv

import numpy as np

COLUMNS = (
    *("PassengerId", "Survived", "Pclass", "Name", "Sex", "Age"),
    *("SibSp", "Parch", "Ticket", "Fare", "Cabin", "Embarked"),
)
SYLLABLES = ["ba", "dor", "el", "fi", "gan", "lo", "mur", "ne", "pos", "ri", "tal", "vu"]


def passengers(count, first, seed):
    rng, rows = np.random.default_rng(seed), []
    for number in range(first, first + count):
        grade, female = rng.choice([1, 2, 3], p=[0.25, 0.2, 0.55]), rng.random() < 0.36
        age = max(1, round(rng.normal(44 - 6 * grade, 13)))
        odds = 2.2 + 3.4 * female - 1.2 * grade - 0.04 * age
        last, given = ("".join(rng.choice(SYLLABLES, 3)).title() for _ in range(2))
        has_cabin = rng.random() < (0.8 if grade == 1 else 0.06)
        cells = [
            number,
            int(rng.random() < 1 / (1 + np.exp(-odds))),
            grade,
            f"{last}, {'Miss' if female else 'Mr'}. {given}",
            "female" if female else "male",
            age if rng.random() > 0.2 else "",
            rng.poisson(0.5),
            rng.poisson(0.4),
            f"{rng.choice(['', '', 'PC ', 'A/5 '])}{rng.integers(1000, 400_000)}",
            round(rng.lognormal(4.9 - 0.85 * grade, 0.5), 4),
            f"{rng.choice(list('ABCDE'))}{rng.integers(1, 120)}" if has_cabin else "",
            rng.choice(["S", "C", "Q"], p=[0.7, 0.2, 0.1]),
        ]
        rows.append(dict(zip(COLUMNS, cells, strict=True)))
    return rows


def write_voyage(folder, learnt=400, asked=120):
    """The two files, and the answers that the second one lacks."""
    train, test = passengers(learnt, 1, 0), passengers(asked, learnt + 1, 1)
    train[5]["Embarked"] = train[60]["Embarked"] = ""
    test[7]["Fare"], test[11]["Embarked"] = "", "X"
    truth = [row.pop("Survived") for row in test]
    for name, rows in (("train.csv", train), ("test.csv", test)):
        with (folder / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    return folder / "train.csv", folder / "test.csv", truth
