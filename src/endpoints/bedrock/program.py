def read_reply(response):
    """Gives the message to send back, its text, and its calls as (id, name, arguments)."""
    message = response["output"]["message"]
    blocks = message["content"]
    pieces = [piece for block in blocks for piece in block.get("citationsContent", {}).get("content", [block])]
    uses = [block["toolUse"] for block in blocks if "toolUse" in block]
    calls = [(use["toolUseId"], use["name"], use["input"]) for use in uses if use.get("type") != "server_tool_use"]
    return message, "".join(piece.get("text", "") for piece in pieces), calls


def add_results(messages, results):
    if messages[-1]["role"] != "user":
        messages.append({"role": "user", "content": []})
    for call_id, result in results:
        content = [{"text": as_text(result) or '""'}]
        messages[-1]["content"].append({"toolResult": {"toolUseId": call_id, "content": content}})
