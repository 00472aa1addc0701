def read_reply(response):
    """Gives the message to send back, its text, and its calls as (id, name, arguments)."""
    blocks = response["content"]
    text = "".join(block.get("text", "") for block in blocks)
    calls = [(block["id"], block["name"], block["input"]) for block in blocks if block["type"] == "tool_use"]
    return {"role": "assistant", "content": blocks}, text, calls


def add_results(messages, results):
    if messages[-1]["role"] != "user":
        messages.append({"role": "user", "content": []})
    for call_id, result in results:
        messages[-1]["content"].append({"type": "tool_result", "tool_use_id": call_id, "content": as_text(result)})
