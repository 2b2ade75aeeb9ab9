"""What a row of a data set, or a pasted conversation, means, whatever its shape.

`read_row` tells the shape by the row's fields, and gives a `Row`. `fitted` then puts a conversation
into the form that one template takes. Both list what they repair, and lose nothing unsaid.
"""

from tokweb.rows.fields import find_field, listed
from tokweb.rows.fitting import TemplateForm, fitted
from tokweb.rows.meaning import Conversation, Dropped, Message, Ready, Repair, Row, Sample, Text
from tokweb.rows.shapes import Reading, can_read, is_read, read_row
from tokweb.rows.values import BadRow

__all__ = [
    "BadRow",
    "Conversation",
    "Dropped",
    "Message",
    "Reading",
    "Ready",
    "Repair",
    "Row",
    "Sample",
    "TemplateForm",
    "Text",
    "can_read",
    "find_field",
    "fitted",
    "is_read",
    "listed",
    "read_row",
]
