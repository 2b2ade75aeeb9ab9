"""The page's conversation, put through a chat template."""

from tokweb.chat import ChatError, RenderedChat, read_conversation, render_chat
from tokweb.page.inputs import Inputs
from tokweb.tokenizer import Tokenizer


def rendered(tok: Tokenizer, inputs: Inputs, template: str | None) -> RenderedChat:
    """With `template`, or else with the tokenizer's own."""
    if template is None and not tok.spec.chat_templates:
        raise ChatError(
            "This tokenizer has no chat template. Open it together with its "
            "tokenizer_config.json or chat_template.jinja, or write or drop a template."
        )
    if template is not None and "{" not in template:
        raise ChatError("The chat template has no Jinja in it, so it would write no message.")
    conversation = read_conversation(inputs.conversation)
    prompted = conversation.add_generation_prompt
    return render_chat(
        tok,
        conversation.messages,
        tools=conversation.tools,
        template=template,
        add_generation_prompt=inputs.generation_prompt if prompted is None else prompted,
        variables=conversation.variables,
    )
