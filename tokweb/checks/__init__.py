"""From a row to its ids and labels, and to what is wrong with them.

`encoder` makes a row's `sequences`, and `table` lists every check on them. `render_chat`, `audit`
and `prepare` all go through `Checker`, so a check that is added to the table shows everywhere.
"""
