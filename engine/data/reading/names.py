"""What a column's name suggests about it."""

import re

ID_WORDS = {"id", "uuid", "identifier"}
# A first column of different whole numbers under one of these names only numbers the rows.
INDEX_NAMES = {"", "no", "nr", "num", "number", "index", "idx", "row", "obs", "case", "unnamed"}
INDEX_NAMES |= {"rownames", "row names", "row number", "serial no", "s no", "sr no", "sl no"}
# So does any column that counts 1, 2, 3 … under one of these.
COUNTED = (INDEX_NAMES - {""}) | {"point", "day", "instant", "instance", "example", "sample"}
COUNTED |= {"observation", "record", "item", "entry", "line", "serial", "seq", "sno", "counter"}
COUNTED |= {"student", "patient", "person", "subject", "participant", "respondent", "customer"}
COUNTED |= {"object", "house", "pt", "rid", "tid", "ex", "tag", "punkt", "nummer", "lfd"}
# These are measured even where they happen to count 1, 2, 3 …
MEASURES = {"x", "y", "z", "t", "time", "age", "size", "level", "dose", "experience", "distance"}
MEASURES |= {"seconds", "minutes", "hour", "hours", "days", "week", "weeks", "month", "months"}
MEASURES |= {"year", "years", "temperature", "temp", "speed", "length", "depth", "weight"}

CLASS_WORDS = {"class", "classes", "label", "labels", "klasse", "digit", "letter", "lettr"}
CLASS_WORDS |= {"category", "cluster", "species"}
TARGET_NAMES = {"target", "class", "classes", "label", "labels", "outcome", "response", "output"}
TARGET_NAMES |= {"klasse"}
# What courses most often predict. They count where no column is plainly called the target.
OUTCOME_WORDS = {"species", "diagnosis", "survived", "churn", "spam", "play", "price", "mpg"}
OUTCOME_WORDS |= {"playtennis", "playgolf", "saleprice", "purchased", "attrition", "sentiment"}
OUTCOME_WORDS |= {"fraud", "poisonous", "edible", "defaulted"}
# These count only in the first or last column.
KIND_WORDS = CLASS_WORDS | {"type", "kind", "variety", "cultivar", "default", "status", "result"}
LAST_WORDS = TARGET_NAMES | OUTCOME_WORDS | KIND_WORDS | {"y", "z", "quality", "sales", "grade"}
LAST_WORDS |= {"buy", "buys", "bought", "sold", "approved", "demand", "rating", "segment", "group"}
LAST_WORDS |= {"rent", "cost", "salary", "charges", "profit", "cnt", "total", "origin"}
# Over two values, these name what happened in the end.
VERDICTS = {"bad", "default", "defaulted", "delinquent", "approved", "approval", "accepted"}
VERDICTS |= {"admit", "admitted", "exited", "churned", "left", "passed", "failed", "failure"}
VERDICTS |= {"died", "dead", "death", "won", "converted", "clicked", "subscribed", "cancelled"}
STATUS_OF = {"loan", "credit", "claim", "application", "admission", "placement", "booking"}
# These describe a case, and are seldom what is predicted, though they look like classes.
TRAITS = {"sex", "gender", "marital", "married", "rooms", "bedrooms", "children", "cylinders"}
TRAITS |= {"season", "quarter", "weekday", "yr", "site", "batch", "block", "trial", "run"}


def words_of(name: str) -> list[str]:
    """The words of "CustomerID" or "play_tennis", in lower case."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_id_name(name: str) -> bool:
    words = words_of(name)
    return bool(words) and (words[0] in ID_WORDS or words[-1] in ID_WORDS)


def is_verdict(name: str) -> bool:
    """Whether it is a name like "BAD" or "loan_status", and not "default on file"."""
    words = words_of(name)
    if words[1:] == ["status"]:
        return words[0] in STATUS_OF | VERDICTS
    return 0 < len(words) <= 2 and words[-1] in VERDICTS and words[:-1] in ([], ["is"], ["loan"])


def names_classes(name: str) -> bool:
    """Whether it is a name like "label" or "true_class", and not "number of classes"."""
    words = words_of(name)
    if len(words) == 2 and words[1].endswith("s"):
        return False
    return 0 < len(words) <= 2 and words[-1] in CLASS_WORDS
