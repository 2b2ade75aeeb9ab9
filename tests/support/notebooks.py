"""What a notebook holds after it has run."""

SAVED = "my-tokenizer.json"
"""The file that the second notebook writes."""


def outputs_of(notebook):
    outputs = [o for cell in notebook["cells"] for o in cell.get("outputs", ())]
    assert not [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]
    return outputs


def drawings(notebook):
    data = [output.get("data", {}) for output in outputs_of(notebook)]
    return ["".join(each["text/html"]) for each in data if "text/html" in each]


def printed(notebook):
    return "".join("".join(output.get("text", "")) for output in outputs_of(notebook))
