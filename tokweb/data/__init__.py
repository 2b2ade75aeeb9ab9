"""Questions about a data set: `audit` checks its rows, and `chunks` cuts a document to size."""
