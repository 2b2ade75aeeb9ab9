"""The page's conversation, put through a chat template."""

from tokweb.chat import ChatError, ChatRenderer
from tokweb.chat.conversation import conversation_in, read_pasted
from tokweb.checks.render_chat import CheckedChat, render_row
from tokweb.page.inputs import Inputs
from tokweb.tokenizer import Tokenizer


def rendered(tok: Tokenizer, inputs: Inputs, template: str | None) -> CheckedChat:
    """With `template`, or else with the tokenizer's own."""
    if template is None and not tok.spec.chat_templates:
        raise ChatError(
            "This tokenizer has no chat template. Open it together with its "
            "tokenizer_config.json or chat_template.jinja, or write or drop a template."
        )
    if template is not None and "{" not in template:
        raise ChatError("The chat template has no Jinja in it, so it would write no message.")
    row = read_pasted(inputs.conversation)
    prompted = conversation_in(row).add_generation_prompt
    prompted = inputs.generation_prompt if prompted is None else prompted
    return render_row(ChatRenderer(tok, template), row, prompted)
