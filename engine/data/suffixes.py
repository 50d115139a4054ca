"""The endings of files that hold tables. The reader itself goes by a file's content."""

# These never hold prose, as a .txt file may.
ONLY_TABLES = (
    *(".csv", ".tsv", ".xlsx", ".xls", ".ods", ".arff", ".tab", ".libsvm", ".svm"),
    *(".mat", ".npy", ".npz", ".gz", ".zip"),
)
TABLE_SUFFIXES = (*ONLY_TABLES, ".txt", ".data", ".dat")
