"""Chat templates: what the model reads, and which tokens it is trained on.

`renderer` chooses the template and `sandbox` runs it. `skeleton` finds the messages' words in the
result, and `framing` and `outline` find the turns around them.
"""

from tokweb.chat.conversation import read_conversation
from tokweb.chat.errors import ChatError, MaskError, TemplateError
from tokweb.chat.rendered import ChatLayout, ChatSegment, RenderedChat, Turn
from tokweb.chat.renderer import ChatRenderer

__all__ = [
    "ChatError",
    "ChatLayout",
    "ChatRenderer",
    "ChatSegment",
    "MaskError",
    "RenderedChat",
    "TemplateError",
    "Turn",
    "read_conversation",
]
