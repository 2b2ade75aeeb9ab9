"""Chat templates: what the model reads, and which tokens it is trained on.

`sandbox` renders. `skeleton` finds the messages' words in the result, `framing` and `outline` find
the turns around them, and `findings` says what is likely to go wrong.
"""

from tokweb.chat.conversation import Conversation, read_conversation
from tokweb.chat.errors import ChatError, MaskError, TemplateError
from tokweb.chat.findings import Dropped, Finding
from tokweb.chat.rendered import ChatLayout, ChatSegment, RenderedChat, Turn
from tokweb.chat.renderer import ChatRenderer, render_chat
from tokweb.encoding import IGNORED_LABEL

__all__ = [
    "IGNORED_LABEL",
    "ChatError",
    "ChatLayout",
    "ChatRenderer",
    "ChatSegment",
    "Conversation",
    "Dropped",
    "Finding",
    "MaskError",
    "RenderedChat",
    "TemplateError",
    "Turn",
    "read_conversation",
    "render_chat",
]
