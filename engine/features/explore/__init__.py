"""Looking at a table before any model: its columns, their correlations, and its rows in order."""

DATA_PAGES = ROWS, COLUMNS, CORRELATIONS = "Table", "Columns", "Correlations"
